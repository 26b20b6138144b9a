//! What playouts have come to, by the steps that the searching seat would see.

use rustc_hash::FxHashMap;
use scn_engine::Stream;

/// How much an option that is seldom tried is favoured.
const EXPLORATION: f64 = 0.8;

pub type NodeId = u32;

const ABOVE_THE_ROOTS: NodeId = NodeId::MAX;

#[derive(Debug, Default)]
pub struct Tree {
    nodes: Vec<Node>,
    children: FxHashMap<(NodeId, u64), NodeId>,
}

#[derive(Debug, Default)]
struct Node {
    visits: u32,
    /// How often it could have been chosen, since the options differ from world to world.
    chances: u32,
    /// For whoever chose it.
    worth: f64,
}

impl Tree {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.children.clear();
    }

    /// The node that follows one of the searching seat's options.
    pub fn root(&mut self, option: usize) -> NodeId {
        self.child(ABOVE_THE_ROOTS, option as u64).0
    }

    /// Also gives whether it is new.
    pub fn child(&mut self, parent: NodeId, key: u64) -> (NodeId, bool) {
        let next = self.nodes.len() as NodeId;
        let child = *self.children.entry((parent, key)).or_insert(next);
        if child == next {
            self.nodes.push(Node { chances: 1, ..Node::default() });
        }
        (child, child == next)
    }

    pub fn visits(&self, node: NodeId) -> u32 {
        self.nodes[node as usize].visits
    }

    pub fn credit(&mut self, node: NodeId, worth: f64) {
        let node = &mut self.nodes[node as usize];
        (node.visits, node.worth) = (node.visits + 1, node.worth + worth);
    }

    /// The index of the key to follow: one not yet tried, or else the most promising.
    pub fn select(&mut self, parent: NodeId, keys: &[u64], stream: &mut Stream) -> usize {
        let (mut best, mut best_promise, start) = (0, f64::MIN, stream.below(keys.len()));
        for index in (start..keys.len()).chain(0..start) {
            let child = self.children.get(&(parent, keys[index]));
            let promise = child.map_or(f64::MAX, |&child| self.nodes[child as usize].promise());
            if promise > best_promise {
                (best, best_promise) = (index, promise);
            }
        }
        best
    }
}

impl Node {
    /// An upper confidence bound. Its logarithm is a whole one, which is the same on any machine.
    fn promise(&mut self) -> f64 {
        self.chances += 1;
        let (visits, doubt) = (f64::from(self.visits.max(1)), f64::from(self.chances.ilog2()));
        self.worth / visits + EXPLORATION * (std::f64::consts::LN_2 * doubt / visits).sqrt()
    }
}
