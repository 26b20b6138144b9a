//! Makes one packet of an instruction and a copy or a test of its value that comes next.

use super::graph::{Graph, Node, bypass_idle, entrances};
use super::liveness::Liveness;
use crate::instr::{Instr, SINK};

pub fn fuse(graph: &mut Graph, live: &Liveness) {
    let entrances = entrances(graph);
    for id in 0..graph.len() {
        while let first @ Node { next, exit: None, .. } = graph[id]
            && first.dst != SINK
            && entrances.get(next as usize) == Some(&1)
            && let Some(fused) = fused(first, graph[next as usize], live)
        {
            graph[id] = fused;
            graph[next as usize].make_idle();
        }
    }
    // A value that is only tested need not be kept.
    for node in graph.iter_mut().filter(|node| node.exit.is_some()) {
        if !live.after(node).contains(node.dst) {
            node.dst = SINK;
        }
    }
    bypass_idle(graph);
}

fn fused(first: Node, second: Node, live: &Liveness) -> Option<Node> {
    let copies_it = matches!(second.instr, Instr::Copy { src } if src == first.dst);
    if !copies_it || first.instr.may_call() && second.exit.is_some() {
        return None;
    }
    let dst = if second.dst == SINK { first.dst } else { second.dst };
    let is_still_needed = dst != first.dst && live.after(&second).contains(first.dst);
    (!is_still_needed).then_some(Node { dst, next: second.next, exit: second.exit, ..first })
}
