//! Which registers hold a value that is still to be used.

use super::effects::is_removable;
use super::graph::{Graph, Node};
use super::registers::{Access, RegisterSet};

/// By node: the registers that are live on the way in.
pub struct Liveness(Vec<RegisterSet>);

impl Liveness {
    /// `accesses` is by node.
    pub fn of(graph: &Graph, accesses: &[Access]) -> Self {
        let mut is_loop_head = vec![false; graph.len()];
        for (id, node) in graph.iter().enumerate() {
            node.successors().for_each(|next| is_loop_head[next] |= next <= id);
        }
        let mut live = Self(vec![RegisterSet::default(); graph.len()]);
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for (id, node) in graph.iter().enumerate().rev() {
                let (after, Access { reads, writes }) = (live.after(node), accesses[id]);
                let before = if is_unused(node, after) { after } else { (after - writes) | reads };
                is_settled &=
                    std::mem::replace(&mut live.0[id], before) == before || !is_loop_head[id];
            }
        }
        live
    }

    pub fn before(&self, id: usize) -> RegisterSet {
        self.0[id]
    }

    pub fn after(&self, node: &Node) -> RegisterSet {
        node.successors().fold(RegisterSet::default(), |live, next| live | self.0[next])
    }
}

/// Whether a node does nothing but give a value that is not among the `live`.
pub fn is_unused(node: &Node, live: RegisterSet) -> bool {
    node.exit.is_none() && !live.contains(node.dst) && is_removable(&node.instr)
}
