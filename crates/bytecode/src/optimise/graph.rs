//! A routine as a graph of instructions, which can be changed without regard to their order.

use crate::instr::{Exit, Instr, Operand, Origin, Reg, SINK};

pub type NodeId = u32;

/// What comes after a return.
pub const END: NodeId = NodeId::MAX;

/// It is entered at its first node. Only the way round a loop leads to an earlier one.
pub type Graph = Vec<Node>;

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub instr: Instr,
    pub dst: Reg,
    pub next: NodeId,
    pub exit: Option<Exit>,
    pub origin: Origin,
}

impl Node {
    pub fn new(dst: Reg, instr: Instr, origin: Origin) -> Self {
        Self { instr, dst, next: END, exit: None, origin }
    }

    pub fn successors(&self) -> impl Iterator<Item = usize> + use<> {
        let all = [self.next, self.exit.map_or(END, |exit| exit.to)];
        all.into_iter().filter(|&id| id != END).map(|id| id as usize)
    }

    pub fn is_idle(&self) -> bool {
        matches!(self, Node { instr: Instr::Const { .. }, dst: SINK, exit: None, .. })
    }

    pub fn make_idle(&mut self) {
        (self.instr, self.dst, self.exit) = (Instr::IDLE, SINK, None);
    }

    /// The same, in a frame that starts `base` registers further on.
    pub fn shifted(mut self, base: Reg) -> Self {
        self.dst = self.dst.saturating_add(base);
        self.instr.operands(|operand| {
            let register = Operand::first(operand);
            *register = register.saturating_add(base);
        });
        self
    }
}

/// Makes every edge lead past idle nodes.
pub fn bypass_idle(graph: &mut Graph) {
    let past_idle = |graph: &Graph, mut id: NodeId| {
        // Every loop spends steps or waits, so none is wholly idle.
        while let Some(idle) = graph.get(id as usize).filter(|node| node.is_idle()) {
            id = idle.next;
        }
        id
    };
    for id in (0..graph.len()).rev() {
        let next = past_idle(graph, graph[id].next);
        let exit = graph[id].exit.map(|exit| Exit { to: past_idle(graph, exit.to), ..exit });
        (graph[id].next, graph[id].exit) = (next, exit.filter(|exit| exit.to != next));
    }
}

/// By node: how many edges lead to it from nodes that are not idle, or from the entry.
pub fn entrances(graph: &Graph) -> Vec<u32> {
    let mut counts = vec![0; graph.len()];
    let used = graph.iter().enumerate().filter(|(id, node)| *id == 0 || !node.is_idle());
    used.flat_map(|(_, node)| node.successors()).for_each(|id| counts[id] += 1);
    counts
}
