//! Takes out instructions that make no difference.

use super::graph::{Graph, Node, bypass_idle};
use super::liveness::{Liveness, is_unused};
use super::registers::{Access, RegisterSet};
use crate::instr::{Instr, SINK};

/// The marks that one round drops would hide outer ones from it.
const ROUNDS: usize = 2;

/// Gives the liveness of what is left.
pub fn prune(graph: &mut Graph, makes_lists: impl Fn(&Instr) -> bool) -> Liveness {
    let mut accesses: Vec<Access> = graph.iter().map(Access::of).collect();
    let mut live = drop_unused(graph, &mut accesses);
    for _ in 0..ROUNDS {
        if !drop_releases(graph, &mut accesses, &makes_lists) {
            break;
        }
        live = drop_unused(graph, &mut accesses);
    }
    live
}

/// Drops the values that are never used. Gives the liveness, which that leaves as it was.
fn drop_unused(graph: &mut Graph, accesses: &mut [Access]) -> Liveness {
    let live = Liveness::of(graph, accesses);
    for (node, access) in graph.iter_mut().zip(accesses) {
        let after = live.after(node);
        if is_unused(node, after) {
            node.make_idle();
            *access = Access::default();
        } else if !after.contains(node.dst) && matches!(node.instr, Instr::Copy { .. }) {
            node.dst = SINK;
            *access = Access::of(node);
        }
    }
    bypass_idle(graph);
    live
}

/// Drops each `Release` that comes with no new list since its `ListTop`. Gives whether any did.
fn drop_releases(
    graph: &mut Graph,
    accesses: &mut [Access],
    makes_lists: impl Fn(&Instr) -> bool,
) -> bool {
    if !graph.iter().any(|node| matches!(node.instr, Instr::Release { .. })) {
        return false;
    }
    let all = ListTops { at_top: RegisterSet::ALL, latest: RegisterSet::ALL };
    let mut marks = vec![all; graph.len()];
    marks[0] = ListTops::default();
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for (id, node) in graph.iter().enumerate() {
            let after = marks[id].after(node, accesses[id].writes, makes_lists(&node.instr));
            for next in node.successors() {
                let met = ListTops {
                    at_top: marks[next].at_top & after.at_top,
                    latest: marks[next].latest & after.latest,
                };
                is_settled &= std::mem::replace(&mut marks[next], met) == met || next > id;
            }
        }
    }
    let mut has_dropped = false;
    for ((node, access), marks) in graph.iter_mut().zip(accesses).zip(marks) {
        if matches!(node.instr, Instr::Release { mark } if marks.at_top.contains(mark)) {
            node.make_idle();
            (*access, has_dropped) = (Access::default(), true);
        }
    }
    has_dropped
}

/// What is sure on the way in to a node.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct ListTops {
    /// The registers that hold the number of list items.
    at_top: RegisterSet,
    /// Those that hold what the last `ListTop` gave.
    latest: RegisterSet,
}

impl ListTops {
    fn after(self, node: &Node, writes: RegisterSet, makes_lists: bool) -> Self {
        let (at_top, latest) = (self.at_top - writes, self.latest - writes);
        match node.instr {
            Instr::ListTop => {
                let at_top = at_top | RegisterSet::only(node.dst);
                Self { at_top, latest: at_top }
            }
            Instr::Release { mark } if at_top.contains(mark) => Self { at_top, latest },
            Instr::Release { mark } if latest.contains(mark) => Self { at_top: latest, latest },
            Instr::Release { mark } => Self { at_top: RegisterSet::only(mark), latest },
            _ if makes_lists => Self { at_top: RegisterSet::default(), latest },
            _ => Self { at_top, latest },
        }
    }
}
