//! A lowered program: its instructions, the tables that they index, and the ways in.

use std::ops::Range;
use std::sync::Arc;

use scn_diagnostic::Span;
use scn_ir::*;

use super::{Exit, Instr, Packet, Pc, SINK, SourceMap};
use crate::commentary::Commentary;

/// A lowered program.
#[derive(Clone, Debug, Default)]
pub struct Code {
    pub packets: Vec<Packet>,
    pub source_map: SourceMap,
    /// Where each routine starts, in rising order.
    pub routines: Vec<Pc>,
    /// Where each optimised copy starts, in rising order, and then where the last one ends.
    pub optimised: Vec<Pc>,
    /// The lists that never change.
    pub constants: Vec<Vec<i64>>,
    pub pools: Vec<Pool>,
    pub types: Vec<Type>,
    pub messages: Vec<Vec<TextPart>>,
    /// Each has a place for each map.
    pub locations: Vec<Vec<i64>>,
    /// For each condition that reads only one unit: the cells of its row that it reads.
    pub watched_cells: Vec<Vec<u16>>,
    pub requests: Vec<TestRequest>,
    pub card_acts: Vec<CardAct>,
    /// Where a preview stops.
    pub rolls: Vec<RollSite>,
    pub commentary: Arc<Commentary>,
    pub entries: Entries,
    /// The same routines before optimising, which keeps them for previews.
    pub as_written: Entries,
}

impl Code {
    /// The packets of the optimised routine that `pc` is in, if it is in one.
    pub fn optimised_at(&self, pc: Pc) -> Option<Range<Pc>> {
        let next = self.optimised.partition_point(|&start| start <= pc);
        Some(self.optimised[next.checked_sub(1)?]..*self.optimised.get(next)?)
    }

    /// Makes the number of packets a power of two, as the main loop needs.
    pub fn pad(&mut self) {
        let filler = Packet::new(Instr::ReturnConst { value: 0 }, SINK, Exit::none(0));
        self.packets.resize(self.packets.len().next_power_of_two(), filler);
    }
}

#[derive(Clone, Debug)]
pub struct RollSite {
    /// None for dice that are written out where they are thrown.
    pub rule: Option<RuleId>,
    pub span: Span,
    pub ty: Type,
}

/// The ways in which a referee can step in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RulingKind {
    Move,
    Remove,
    Reveal,
    Award,
    Card,
}

impl RulingKind {
    pub const ALL: [Self; 5] = [Self::Move, Self::Remove, Self::Reveal, Self::Award, Self::Card];
}

/// A test's step, with the types of the values that go with it.
#[derive(Clone, Debug)]
pub enum TestRequest {
    Dice(usize),
    RandomDice,
    SetTurn,
    Start {
        /// The index of the routine in `Entries::closures`.
        closure: usize,
        values: usize,
        begins_turn: bool,
    },
    Autoplay,
    Answer {
        answer: AnswerShape,
        expected: Option<bool>,
    },
    /// The type of the two sides, if it is a comparison.
    Expect(Option<Type>),
    Probe(Probe),
}

#[derive(Clone, Debug)]
pub enum AnswerShape {
    Does(ActionId, usize),
    Picks(Type),
    Passes,
}

/// The routines that are entered from outside.
#[derive(Clone, Debug, Default)]
pub struct Entries {
    pub game: Pc,
    /// Turn after turn, from the start of one.
    pub turns: Pc,
    pub finish: Pc,
    /// Tests the endings that have a condition, as is done after each order.
    pub check_endings: Pc,
    /// The events that have a body and take a unit first, and where each is raised to.
    pub unit_events: Vec<(EventId, Pc)>,
    /// By `RulingKind`. Each takes a unit and where it goes, points and a side, or a card and two piles.
    pub rulings: [Pc; RulingKind::ALL.len()],
    pub sight: Pc,
    /// Whether `sight` depends only on the terrain and its fields.
    pub sight_is_settled: bool,
    /// The fields of places that the rules of sight and movement read.
    pub terrain_fields: Vec<FieldId>,
    /// Whether any handler waits for a unit to move.
    pub watches_moves: bool,
    pub functions: Vec<Pc>,
    pub timers: Vec<Pc>,
    pub tests: Vec<Pc>,
    pub closures: Vec<Pc>,
    pub actions: Vec<ActionEntries>,
    pub movements: Vec<MovementEntries>,
    pub doctrines: Vec<DoctrineEntries>,
    /// By field: the routine that applies its modifiers, if it has any.
    pub modified: Vec<Option<Pc>>,
    /// By the commentary's readings.
    pub readings: Vec<Pc>,
    /// Gives the last points of a game, and does not end it.
    pub reckoning: Pc,
}

impl Entries {
    /// Those that a game or a doctrine can enter. These are the ones that are optimised.
    pub fn of_play(&mut self) -> impl Iterator<Item = &mut Pc> {
        let movements = self.movements.iter_mut().flat_map(|it| {
            [&mut it.ground, &mut it.toll].into_iter().chain(&mut it.traffic).chain(&mut it.barrier)
        });
        let doctrines = self.doctrines.iter_mut().flat_map(|it| {
            let plans = [&mut it.each_turn, &mut it.each_decision, &mut it.proposals];
            plans.into_iter().chain(&mut it.weights).flatten()
        });
        // The last are optimised first, so that many doctrines leave the game no slower.
        doctrines
            .chain([&mut self.game, &mut self.turns, &mut self.finish, &mut self.sight])
            .chain(self.timers.iter_mut().chain(&mut self.closures))
            .chain(self.actions.iter_mut().map(|action| &mut action.perform))
            .chain(movements)
    }
}

#[derive(Clone, Debug)]
pub struct ActionEntries {
    /// Takes the actor, the subject, the picks and how many of those are given. Gives -1 for a
    /// legal order, else the index of the clause that refuses it or wants the next pick.
    pub validate: Pc,
    pub perform: Pc,
}

#[derive(Clone, Debug)]
pub struct MovementEntries {
    /// Gives -1 for a step that is never allowed, else twice its cost, plus 1 if it ends the move.
    /// On a table: -1 for terrain that blocks, else its cost as a percentage.
    pub ground: Pc,
    pub toll: Pc,
    /// Whether `ground` depends only on the unit's kind and the map; on a table, also on the
    /// fields of its terrain.
    pub is_fixed: bool,
    /// The rest of the rule, which changes in play: gives 0 to go on, 1 to stop, 2 if blocked.
    pub traffic: Option<Pc>,
    /// On a table: whether `traffic` never stops a figure at one of its own side.
    pub passes_own_side: bool,
    /// On a grid: gives a step's [`Gate`], which never changes for a kind of unit.
    pub gate: Option<Pc>,
    /// On a grid: whether a step is blocked by what changes in play, other units aside.
    pub barrier: Option<Pc>,
    /// Whether what `travel` finds stays true for a kind of unit.
    pub has_fixed_travel: bool,
    /// Whether the rule asks what a step crosses.
    pub minds_hexsides: bool,
    /// By kind: one for which `ground`, `gate` and a fixed `barrier` give the same.
    pub likenesses: Vec<KindId>,
}

/// When `traffic` could hinder a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    Never,
    IfOccupied,
    Always,
}

impl Gate {
    pub const ALL: [Self; 3] = [Self::Never, Self::IfOccupied, Self::Always];
}

#[derive(Clone, Debug, Default)]
pub struct DoctrineEntries {
    pub each_turn: Vec<Pc>,
    pub each_decision: Vec<Pc>,
    pub proposals: Vec<Pc>,
    /// By `topic_index`: the routines whose results add up to an option's weight. A learned
    /// doctrine has one for each line, so that each can fail by itself.
    pub weights: Vec<Vec<Pc>>,
}

/// What `validate` gives for an action that is not this side's, this unit's or this phase's.
pub const NOT_OFFERED: i64 = i64::MAX;

pub fn topic_index(program: &Program, topic: Topic) -> usize {
    match topic {
        Topic::Pass => 0,
        Topic::Action(action) => 1 + action.index(),
        Topic::Answer(question) => 1 + program.actions.len() + question.index(),
    }
}
