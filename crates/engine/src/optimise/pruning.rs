//! Takes out instructions that make no difference.

use super::graph::{Graph, bypass_idle};
use super::liveness::{Liveness, is_unused};
use super::registers::{Access, RegisterSet};
use crate::bytecode::{Instr, SINK};

/// Drops the values that are never used. Gives the liveness, which that leaves as it was.
pub fn drop_unused(graph: &mut Graph) -> Liveness {
    let live = Liveness::of(graph);
    for node in graph.iter_mut() {
        let after = live.after(node);
        if is_unused(node, after) {
            node.make_idle();
        } else if !after.contains(node.dst) && matches!(node.instr, Instr::Copy { .. }) {
            node.dst = SINK;
        }
    }
    bypass_idle(graph);
    live
}

/// Drops each `Release` that comes with no new list since its `Mark`.
pub fn drop_releases(graph: &mut Graph, makes_lists: impl Fn(&Instr) -> bool) {
    // By node: the registers that surely hold the number of list items, on the way in.
    let mut marks = vec![RegisterSet::ALL; graph.len()];
    marks[0] = RegisterSet::default();
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for (id, node) in graph.iter().enumerate() {
            let after = match node.instr {
                Instr::Mark => marks[id] | RegisterSet::only(node.dst),
                Instr::Release { mark } if !marks[id].contains(mark) => RegisterSet::only(mark),
                ref instr if makes_lists(instr) => RegisterSet::default(),
                _ => marks[id] - Access::of(node).writes,
            };
            for next in node.successors() {
                let met = marks[next] & after;
                is_settled &= std::mem::replace(&mut marks[next], met) == met || next > id;
            }
        }
    }
    for (node, marks) in graph.iter_mut().zip(marks) {
        if matches!(node.instr, Instr::Release { mark } if marks.contains(mark)) {
            node.make_idle();
        }
    }
}
