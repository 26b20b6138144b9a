//! Takes out instructions that make no difference.

use super::graph::{Graph, Node, bypass_idle};
use super::liveness::{Liveness, is_unused};
use super::registers::{Access, RegisterSet};
use crate::instr::{Instr, SINK};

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

/// Drops each `Release` that comes with no new list since its `ListTop`.
pub fn drop_releases(graph: &mut Graph, makes_lists: impl Fn(&Instr) -> bool) {
    let all = ListTops { at_top: RegisterSet::ALL, latest: RegisterSet::ALL };
    let mut marks = vec![all; graph.len()];
    marks[0] = ListTops::default();
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for (id, node) in graph.iter().enumerate() {
            let after = marks[id].after(node, makes_lists(&node.instr));
            for next in node.successors() {
                let met = ListTops {
                    at_top: marks[next].at_top & after.at_top,
                    latest: marks[next].latest & after.latest,
                };
                is_settled &= std::mem::replace(&mut marks[next], met) == met || next > id;
            }
        }
    }
    for (node, marks) in graph.iter_mut().zip(marks) {
        if matches!(node.instr, Instr::Release { mark } if marks.at_top.contains(mark)) {
            node.make_idle();
        }
    }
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
    fn after(self, node: &Node, makes_lists: bool) -> Self {
        let writes = Access::of(node).writes;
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
