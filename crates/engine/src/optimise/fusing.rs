//! Makes one packet of an instruction and the next, where the second only uses the first's value.

use super::graph::{Graph, Node, bypass_idle, entrances};
use super::liveness::Liveness;
use crate::bytecode::{Instr, SINK};

pub fn fuse(graph: &mut Graph, live: &Liveness) {
    let entrances = entrances(graph);
    for id in 0..graph.len() {
        while let first @ Node { exit: None, next, .. } = graph[id]
            && first.dst != SINK
            && entrances.get(next as usize) == Some(&1)
        {
            let second = graph[next as usize];
            let is_needed = first.dst != second.dst && live.after(&second).contains(first.dst);
            let Some(fused) = fused(first, second, is_needed) else { break };
            graph[id] = fused;
            graph[next as usize].make_idle();
        }
    }
    bypass_idle(graph);
}

/// `is_needed` says whether anything after the second uses the first's value.
fn fused(first: Node, second: Node, is_needed: bool) -> Option<Node> {
    use Instr::*;
    let (held, mut dst) = (first.dst, second.dst);
    let instr = match (first.instr, second.instr) {
        (instr, _) if instr.may_call() && second.exit.is_some() => return None,
        (instr, Copy { src }) if src == held && dst == SINK => {
            dst = held;
            instr
        }
        _ if is_needed => return None,
        (instr, Copy { src }) if src == held => instr,
        (PlaceOf { unit }, Toward { place, direction }) if place == held => {
            Beside { unit, direction }
        }
        (LoadCell { cell }, AddConst { a, value }) if a == held => CellPlusConst { cell, value },
        (LoadCell { cell }, Add { a, b }) if (a == held) != (b == held) => {
            CellPlus { cell, a: if a == held { b } else { a } }
        }
        (CellPlusConst { cell, value }, StoreCell { src, cell: to })
            if (src, to) == (held, cell) =>
        {
            AddToCell { cell, value }
        }
        _ => return None,
    };
    Some(Node { instr, dst, next: second.next, exit: second.exit, span: first.span })
}
