//! What the optimiser needs to know of each routine as it was lowered.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::graph::{END, Graph, Node, NodeId};
use super::liveness::Liveness;
use super::registers::{Access, RegisterSet};
use crate::instr::{Code, Control, Exit, Instr, Operand, Pc, Read, Reg, SINK};

/// Each is studied when it is first asked for.
pub struct Routines<'a> {
    code: &'a Code,
    studied: Vec<OnceCell<Routine>>,
    /// By routine's start: how many instructions name it.
    callers: FxHashMap<Pc, u32>,
    /// Whether any rule says `end turn`.
    pub ends_turns: bool,
}

pub struct Routine {
    /// In the order of the source, so a loop's nodes are all between its head and its end.
    pub graph: Graph,
    pub live: Liveness,
    /// By node: whether anything jumps to it.
    pub is_target: Vec<bool>,
    /// By head.
    pub loops: FxHashMap<NodeId, Loop>,
    /// The highest register that it names.
    pub top: Reg,
    pub keeps_lists: bool,
    pub has_one_caller: bool,
    pub reads_phase: bool,
    /// Whether `end turn` unwinds to its frame.
    pub needs_frame: bool,
}

#[derive(Clone, Copy)]
pub struct Loop {
    /// The first node after it.
    pub end: NodeId,
    pub writes: RegisterSet,
}

impl<'a> Routines<'a> {
    pub fn of(code: &'a Code) -> Self {
        let (mut callers, mut ends_turns) = (FxHashMap::default(), false);
        for mut instr in code.packets.iter().map(|packet| packet.instr) {
            ends_turns |= matches!(instr, Instr::Control(Control::EndTurn { .. }));
            instr.routine_mut().into_iter().for_each(|to| *callers.entry(*to).or_default() += 1);
        }
        let studied = code.routines.iter().map(|_| OnceCell::new()).collect();
        Self { code, studied, callers, ends_turns }
    }

    pub fn is_game(&self, start: Pc) -> bool {
        start == self.code.entries.game
    }

    pub fn at(&self, start: Pc) -> &Routine {
        let index = self.code.routines.partition_point(|&other| other < start);
        let end = self.code.routines.get(index + 1).copied();
        self.studied[index]
            .get_or_init(|| self.study(start, end.unwrap_or(self.code.packets.len() as Pc)))
    }

    fn study(&self, start: Pc, end: Pc) -> Routine {
        let node = |pc: Pc| {
            let packet = &self.code.packets[pc as usize];
            let (next, exit) = packet.successors(pc);
            Node {
                next: next.map_or(END, |next| next - start),
                exit: exit.map(|exit| Exit { to: exit.to - start, ..exit }),
                ..Node::new(packet.dst, packet.instr, self.code.source_map.packets[pc as usize])
            }
        };
        let graph: Graph = (start..end).map(node).collect();
        let (mut is_target, mut ends, mut top) =
            (vec![false; graph.len()], FxHashMap::default(), 0);
        for (id, node) in graph.iter().enumerate() {
            for next in node.successors().filter(|&next| next != id + 1) {
                is_target[next] = true;
                ends.extend((next <= id).then_some((next, id + 1)));
            }
            top = top.max(if node.dst == SINK { 0 } else { node.dst });
            { node.instr }.operands(|operand| top = top.max(*Operand::first(operand)));
        }
        // A loop ends no sooner than those inside it, whose ends may jump straight to its head.
        let mut loops: Vec<(usize, usize)> = ends.into_iter().collect();
        loops.sort_unstable_by(|one, other| other.cmp(one));
        for outer in 0..loops.len() {
            for inner in (0..outer).rev() {
                if loops[inner].0 >= loops[outer].1 {
                    break;
                }
                loops[outer].1 = loops[outer].1.max(loops[inner].1);
            }
        }
        let accesses: Vec<Access> = graph.iter().map(Access::of).collect();
        let measure = |(head, end): (usize, usize)| {
            let writes = accesses[head..end].iter().map(|access| access.writes);
            let writes = writes.fold(RegisterSet::default(), |all, more| all | more);
            (head as NodeId, Loop { end: end as NodeId, writes })
        };
        let has = |test: fn(&Instr) -> bool| graph.iter().any(|node| test(&node.instr));
        Routine {
            live: Liveness::of(&graph, &accesses),
            is_target,
            loops: loops.into_iter().map(measure).collect(),
            top,
            keeps_lists: has(|instr| matches!(instr, Instr::Return { keeps_lists: true, .. })),
            has_one_caller: self.callers.get(&start) == Some(&1),
            reads_phase: has(|instr| matches!(instr, Instr::Read(Read::Phase))),
            needs_frame: self.ends_turns
                && has(|instr| matches!(instr, Instr::Control(Control::CatchEndTurn(true)))),
            graph,
        }
    }
}
