//! Copies a routine in one pass, with what is known at each point worked in.
//!
//! Ways that meet with different constants are kept apart for a while, so that a test of a flag
//! just set goes straight to its outcome. Callees are followed as if they were written in place.

use std::collections::BTreeMap;

use super::facts::{Facts, Known};
use super::folding::Folder;
use super::graph::{END, Graph, Node, NodeId};
use super::registers::RegisterSet;
use super::routines::{Loop, Routine, Routines};
use crate::instr::{Change, Control, Exit, Instr, Origin, Pc, Reg, SINK};

/// The most copies of one stretch, and how many instructions long it may be.
const MAX_WAYS: usize = 4;
const MAX_APART: u32 = 40;

/// A callee this small is inlined until the copy has `MAX_NODES`; a larger one, until `FEW_NODES`.
const SMALL_CALLEE: usize = 48;
const FEW_NODES: usize = 800;
const MAX_NODES: usize = 3000;
const MAX_DEPTH: usize = 12;

/// A loop over a constant list is written out if that comes to no more than this.
const MAX_UNROLLED: usize = 100;

/// A way through the routine.
#[derive(Clone, Default)]
struct Way {
    facts: Facts,
    /// The edges that lead to its next node: each a node, and whether it is that one's exit.
    loose_ends: Vec<(NodeId, bool)>,
    /// For how many instructions it has run beside another.
    apart: u32,
}

/// One routine as it is being followed.
struct Visit<'r> {
    routine: &'r Routine,
    /// Where its frame starts in the copy's.
    base: Reg,
    /// If it is inlined: the register that takes its result, and till then its mark.
    result: Option<Reg>,
    /// If it is inlined: the call that it replaces.
    inlined_at: Option<u32>,
    /// By node: the ways that have come to it.
    waiting: BTreeMap<NodeId, Vec<Way>>,
    returned: Vec<Way>,
}

struct Specialiser<'r, 'a> {
    routines: &'r Routines<'a>,
    folder: &'r mut Folder<'a>,
    /// Each call that has been inlined, for the source map.
    calls: &'r mut Vec<Origin>,
    graph: Graph,
    inlining: Vec<Pc>,
    is_game: bool,
    effort_left: &'r mut usize,
    /// How many registers past a frame's last may be filled with an option's or an event's values.
    margin: usize,
}

pub fn specialise<'a>(
    start: Pc,
    routines: &Routines<'a>,
    folder: &mut Folder<'a>,
    calls: &mut Vec<Origin>,
    effort_left: &mut usize,
) -> Graph {
    let (graph, margin) = (Graph::new(), folder.widest_row);
    let is_game = routines.is_game(start);
    let mut specialiser = Specialiser {
        routines,
        folder,
        calls,
        graph,
        inlining: Vec::new(),
        is_game,
        effort_left,
        margin,
    };
    let mut way = Way::default();
    specialiser.add(&mut way, Node::new(SINK, Instr::IDLE, Origin::default()));
    specialiser.visit(routines.at(start), 0, None, vec![way]);
    specialiser.graph
}

impl<'r> Specialiser<'r, '_> {
    /// Gives the ways on which it returns.
    fn visit(
        &mut self,
        routine: &'r Routine,
        base: Reg,
        call: Option<Node>,
        ways: Vec<Way>,
    ) -> Vec<Way> {
        self.calls.extend(call.map(|call| call.origin));
        let (result, inlined_at) = call.map(|call| (call.dst, self.calls.len() as u32 - 1)).unzip();
        let waiting = BTreeMap::from([(0, ways)]);
        let mut visit = Visit { routine, base, result, inlined_at, waiting, returned: Vec::new() };
        self.follow_all(&mut visit, 0, END);
        visit.returned
    }

    /// Taking the nodes in order means that all the ways to one have come before it is copied.
    fn follow_all(&mut self, visit: &mut Visit<'r>, first: NodeId, end: NodeId) {
        while let Some((&id, _)) = visit.waiting.range(first..end).next() {
            match visit.routine.loops.get(&id) {
                Some(&extent) => self.follow_loop(visit, id, extent),
                None => {
                    let ways = visit.take(id, MAX_WAYS);
                    self.follow(visit, id, ways);
                }
            }
        }
    }

    fn follow_loop(&mut self, visit: &mut Visit<'r>, head: NodeId, extent: Loop) {
        let first = visit.node(head);
        while let Some(mut way) = visit.take(head, 1).pop() {
            let mut top = None;
            if self.unrolls(&first, &way.facts, (extent.end - head) as usize) {
                self.take_item(visit, first, way);
            } else {
                way.facts.forget(extent.writes.shifted(visit.base));
                (way.facts.are_endings_tested, way.facts.has_acted) = (false, false);
                top = Some(self.add(&mut way, Node::new(SINK, Instr::IDLE, first.origin)));
                self.follow(visit, head, vec![way]);
            }
            self.follow_all(visit, head + 1, extent.end);
            if let Some(top) = top {
                for mut way in visit.take(head, 1) {
                    // A round with a decision in it counts against the limit on those instead.
                    if matches!(first.instr, Instr::Tick) && !way.facts.has_acted {
                        self.add(&mut way, first);
                    }
                    self.tie(&mut way, top);
                }
            }
        }
    }

    fn unrolls(&self, head: &Node, facts: &Facts, size: usize) -> bool {
        let Instr::Next { cursor, .. } = head.instr else { return false };
        let Some(Known::Items { list, .. }) = facts.value(cursor) else { return false };
        self.has_room(MAX_NODES) && self.folder.items(list).len() * size <= MAX_UNROLLED
    }

    /// Does what the head of a loop over a known list would.
    fn take_item(&mut self, visit: &mut Visit<'r>, head: Node, mut way: Way) {
        let Instr::Next { item, cursor } = head.instr else { return };
        let Some(Known::Items { list, skipped }) = way.facts.value(cursor) else { return };
        let first = self.folder.items(list).get(skipped).copied();
        if let Some(value) = first {
            self.add_folded(&mut way, Node::new(item, Instr::Const { value }, head.origin));
            let rest = Node::new(cursor, Instr::Rest { list: cursor }, head.origin);
            self.add(&mut way, rest);
            way.facts.learn(&rest, Some(Known::Items { list, skipped: skipped + 1 }), None);
        }
        let exit = head.exit.filter(|exit| exit.band.holds(first.is_some().into()));
        visit.send(exit.map_or(head.next, |exit| exit.to), [way]);
    }

    /// Takes some ways side by side, as far as the next node that others may come to.
    fn follow(&mut self, visit: &mut Visit<'r>, mut id: NodeId, mut ways: Vec<Way>) {
        while !ways.is_empty() {
            let node = visit.node(id);
            *self.effort_left = self.effort_left.saturating_sub(ways.len());
            let callee = self.callee_to_inline(&node, &ways);
            if let Some((start, args)) = callee {
                let live = visit.routine.live.before(id as usize);
                ways.iter_mut().for_each(|way| way.facts.keep_live(live, visit.base));
                ways = self.inline(start, args, node, ways);
            } else {
                let apart = u32::from(ways.len() > 1);
                ways.retain_mut(|way| {
                    way.apart += apart;
                    self.step(visit, node, way)
                });
            }
            if node.next == END {
                return;
            }
            if callee.is_some() || visit.routine.is_target[node.next as usize] {
                return visit.send(node.next, ways);
            }
            id = node.next;
        }
    }

    /// Gives whether the way goes on to the next node.
    fn step(&mut self, visit: &mut Visit<'r>, node: Node, way: &mut Way) -> bool {
        match (node.instr, visit.result) {
            (Instr::Return { src, keeps_lists, .. }, Some(result)) => {
                if !keeps_lists {
                    self.add(way, Node::new(SINK, Instr::Release { mark: result }, node.origin));
                }
                self.add_folded(way, Node::new(result, Instr::Copy { src }, node.origin));
                visit.returned.push(std::mem::take(way));
                return false;
            }
            (Instr::Control(Control::CatchEndTurn(_)), _) if !self.routines.ends_turns => {
                return true;
            }
            // It moves to the end of its loop.
            (Instr::Tick, _) => return true,
            _ => {}
        }
        match self.add_folded(way, node) {
            (Some(Exit { band, to }), Some(Known::Const(value))) if band.holds(value) => {
                visit.send(to, [std::mem::take(way)]);
                return false;
            }
            (None, _) | (_, Some(Known::Const(_))) => {}
            (Some(exit), _) => {
                let id = self.graph.len() - 1;
                self.graph[id].exit = Some(exit);
                let (facts, loose_ends) = (way.facts.clone(), vec![(id as NodeId, true)]);
                visit.send(exit.to, [Way { facts, loose_ends, apart: way.apart }]);
            }
        }
        true
    }

    /// Adds what a node comes to, without its exit. Gives that, and its value if it is known.
    fn add_folded(&mut self, way: &mut Way, mut node: Node) -> (Option<Exit>, Option<Known>) {
        let copied = |node: &Node, facts: &Facts| match node.instr {
            Instr::Copy { src } => Some(facts.original(src)),
            _ => None,
        };
        let (written, twin) = (node.instr, copied(&node, &way.facts));
        let value = self.folder.fold(&mut node, &way.facts);
        let (twin, exit) = (twin.or(copied(&node, &way.facts)), node.exit.take());
        let (value, phase) = match node.instr {
            Instr::EnterPhase { phase, .. } => {
                (way.facts.phase.map(Known::Const), Some(phase.0.into()))
            }
            Instr::LeavePhase { saved } => (value, way.facts.constant(saved)),
            _ => (value, way.facts.phase),
        };
        if !node.is_idle() {
            self.add(way, node);
        }
        way.facts.learn(&node, value, twin);
        way.facts.phase = phase;
        way.facts.are_endings_tested |= matches!(written, Instr::CanEnd);
        // An ending never comes back to the routine of the game itself.
        way.facts.can_end |= self.is_game && matches!(written, Instr::Change(Change::EndSetup));
        (exit, value)
    }

    fn add(&mut self, way: &mut Way, node: Node) -> NodeId {
        let id = self.graph.len() as NodeId;
        self.tie(way, id);
        self.graph.push(Node { next: END, exit: None, ..node });
        way.loose_ends.push((id, false));
        id
    }

    fn tie(&mut self, way: &mut Way, to: NodeId) {
        for (from, is_exit) in way.loose_ends.drain(..) {
            let node = &mut self.graph[from as usize];
            *node.exit.as_mut().filter(|_| is_exit).map_or(&mut node.next, |exit| &mut exit.to) =
                to;
        }
    }

    fn has_room(&self, limit: usize) -> bool {
        *self.effort_left > 0 && self.graph.len() < limit
    }

    /// Its start, and where its frame would begin.
    fn callee_to_inline(&self, node: &Node, ways: &[Way]) -> Option<(Pc, Reg)> {
        let Instr::Call { to, args, .. } = node.instr else { return None };
        let callee = self.routines.at(to);
        let is_worth_it = callee.graph.len() <= SMALL_CALLEE
            || callee.reads_phase && ways.iter().all(|way| way.facts.phase.is_some())
            || callee.has_one_caller && self.has_room(FEW_NODES);
        let fits = node.dst < args
            && usize::from(args) + usize::from(callee.top) + self.margin < usize::from(SINK)
            && self.inlining.len() < MAX_DEPTH
            && !self.inlining.contains(&to)
            && !callee.needs_frame;
        (is_worth_it && fits && self.has_room(MAX_NODES)).then_some((to, args))
    }

    fn inline(&mut self, start: Pc, args: Reg, call: Node, mut ways: Vec<Way>) -> Vec<Way> {
        for way in &mut ways {
            self.add_folded(way, Node::new(call.dst, Instr::ListTop, call.origin));
        }
        self.inlining.push(start);
        let ways = self.visit(self.routines.at(start), args, Some(call), ways);
        self.inlining.pop();
        ways
    }
}

impl Visit<'_> {
    /// One of the routine's nodes, as it stands in the copy.
    fn node(&self, id: NodeId) -> Node {
        let mut node = self.routine.graph[id as usize].shifted(self.base);
        node.origin.inlined_at = self.inlined_at;
        node
    }

    fn send(&mut self, to: NodeId, ways: impl IntoIterator<Item = Way>) {
        self.waiting.entry(to).or_default().extend(ways);
    }

    /// The ways that have come to a node, merged into at most `most`.
    fn take(&mut self, id: NodeId, most: usize) -> Vec<Way> {
        let (live, mut kept): (RegisterSet, Vec<Way>) =
            (self.routine.live.before(id as usize), Vec::new());
        for mut way in self.waiting.remove(&id).unwrap_or_default() {
            way.facts.keep_live(live, self.base);
            match kept.iter_mut().find(|other| other.facts.has_same_values(&way.facts)) {
                Some(other) => other.absorb(way),
                None => kept.push(way),
            }
        }
        if kept.len() > most || kept.iter().any(|way| way.apart > MAX_APART) {
            let others = kept.split_off(1);
            others.into_iter().for_each(|way| kept[0].absorb(way));
        }
        if let [only] = &mut kept[..] {
            only.apart = 0;
        }
        kept
    }
}

impl Way {
    fn absorb(&mut self, other: Self) {
        self.facts.meet(&other.facts);
        self.loose_ends.extend(other.loose_ends);
        self.apart = self.apart.max(other.apart);
    }
}
