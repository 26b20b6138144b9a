//! Lowers the IR to bytecode, with the options folded in.
//!
//! A routine is lowered the first time that something refers to it.

mod actions;
mod conditions;
mod doctrines;
mod emit;
mod events;
mod expr;
mod flow;
mod gates;
mod lists;
mod movement;
mod nearest;
mod rehearsal;
mod rulings;
mod shortcuts;
mod stmt;
mod tests;

use rustc_hash::FxHashMap;
use scn_diagnostic::{Code as ErrorCode, Span};
use scn_ir::*;

use crate::bytecode::*;
use crate::fault::{Fault, fault};
use crate::rules::{Board, Constants, StateLayout};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Routine {
    Game,
    Turns,
    Setup,
    SetupBlock(usize),
    Turn,
    TurnBody,
    Phase(PhaseId),
    PhaseBody(PhaseId),
    CheckEndings,
    Finish,
    Function(FunctionId),
    Modified(FieldId),
    /// All of an event: `before` handlers, body, `on` handlers.
    Dispatch(EventId),
    EventBody(EventId),
    /// An event's `on` handlers.
    Notify(EventId),
    Handler(usize),
    Drain,
    /// The timers that are due.
    Timers,
    Timer(TimerId),
    SetTrack(FieldId),
    Step,
    Remove,
    Reveal,
    Walk(MovementId),
    /// A walk across an open table.
    Cross(MovementId, Site),
    Toll(MovementId),
    Ground(MovementId),
    Traffic(MovementId),
    Gate(MovementId),
    Sight,
    /// The actions of the current phase that have a subject, or that have none.
    Offers(bool),
    Offer(ActionId),
    Validate(ActionId),
    Perform(ActionId),
    Plans(DoctrineId, bool),
    Plan(DoctrineId, usize),
    Weigh(DoctrineId, Topic),
    Ruling(RulingKind),
    Test(usize),
    Closure(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Play,
    /// Games between bots, whose code is optimised.
    Playouts,
    Rehearsal,
}

struct Lowerer<'a> {
    purpose: Use,
    program: &'a Program,
    options: &'a [i64],
    layout: &'a StateLayout,
    boards: &'a [Board],
    code: Code,
    /// By label: where it stands.
    labels: Vec<Pc>,
    routines: FxHashMap<Routine, Pc>,
    waiting: Vec<Routine>,
    /// The `play` steps of tests.
    closures: Vec<&'a Closure>,
    /// Where a rule ran out of registers.
    too_big: Option<Span>,
    frame: FrameState,
}

/// What is known about the routine being lowered.
#[derive(Default)]
struct FrameState {
    span: Span,
    /// The first free register.
    top: usize,
    locals: FxHashMap<LocalId, Reg>,
    inlining: Vec<FunctionId>,
    /// The innermost loop's exit, and how many manners were saved when it began.
    loop_exit: Option<(Pc, usize)>,
    /// The registers that hold the manner from before each enclosing `secretly` or `quietly`.
    manners: Vec<Reg>,
    /// The named roll or table that dice are thrown for.
    purpose: Option<RuleId>,
    returns_list: bool,
    /// How many parameters the caller reads back.
    hands_back: u8,
    /// Whether this is part of a roll, which a rehearsal does not stop inside.
    in_roll: bool,
}

pub fn lower(
    purpose: Use,
    constants: Constants<'_>,
    layout: &StateLayout,
    boards: &[Board],
) -> Result<Code, Fault> {
    let mut lowerer = Lowerer {
        purpose,
        program: constants.program,
        options: constants.options,
        layout,
        boards,
        code: Code::default(),
        labels: Vec::new(),
        routines: FxHashMap::default(),
        waiting: Vec::new(),
        closures: Vec::new(),
        too_big: None,
        frame: FrameState::default(),
    };
    // The first pass asks for the entries, and the second reads off where they came to stand.
    lowerer.entries(Lowerer::routine);
    while let Some(routine) = lowerer.waiting.pop() {
        lowerer.lower_routine(routine);
    }
    lowerer.code.entries = lowerer.entries(|this, routine| {
        let label = this.routine(routine);
        this.labels[label as usize]
    });
    if let Some(span) = lowerer.too_big {
        let hint = "move a part of it into a `procedure` or a `define`";
        return Err(fault(ErrorCode::TooBig, "this rule keeps too many values at once", hint)
            .at(span)
            .into());
    }
    lowerer.resolve_labels();
    Ok(lowerer.code)
}

impl Lowerer<'_> {
    /// The label of a routine.
    fn routine(&mut self, routine: Routine) -> Pc {
        if let Some(&label) = self.routines.get(&routine) {
            return label;
        }
        let label = self.label();
        self.routines.insert(routine, label);
        self.waiting.push(routine);
        label
    }

    fn entries(&mut self, at: fn(&mut Self, Routine) -> Pc) -> Entries {
        let program = self.program;
        let mut each = |count: usize, routine: fn(usize) -> Routine| -> Vec<Pc> {
            (0..count).map(|index| at(self, routine(index))).collect()
        };
        let functions = each(program.functions.len(), |id| Routine::Function(FunctionId::new(id)));
        let timers = each(program.timers.len(), |id| Routine::Timer(TimerId::new(id)));
        let tests = each(program.tests.len(), Routine::Test);
        Entries {
            game: at(self, Routine::Game),
            finish: at(self, Routine::Finish),
            turns: at(self, Routine::Turns),
            rulings: RulingKind::ALL.map(|kind| at(self, Routine::Ruling(kind))),
            sight: at(self, Routine::Sight),
            sight_is_settled: program.sight_blockers.iter().all(|blocker| self.is_fixed(blocker)),
            watches_moves: program
                .handlers
                .iter()
                .any(|handler| handler.event == Happening::Moved.id()),
            functions,
            timers,
            tests,
            closures: (0..self.closures.len())
                .map(|index| at(self, Routine::Closure(index)))
                .collect(),
            actions: (0..program.actions.len())
                .map(ActionId::new)
                .map(|id| ActionEntries {
                    validate: at(self, Routine::Validate(id)),
                    perform: at(self, Routine::Perform(id)),
                })
                .collect(),
            movements: (0..program.movements.len())
                .map(MovementId::new)
                .map(|id| MovementEntries {
                    ground: at(self, Routine::Ground(id)),
                    toll: at(self, Routine::Toll(id)),
                    is_fixed: self.has_fixed_ground(id),
                    traffic: self.has_traffic(id).then(|| at(self, Routine::Traffic(id))),
                    gate: self.has_gate(id).then(|| at(self, Routine::Gate(id))),
                })
                .collect(),
            doctrines: (0..program.doctrines.len())
                .map(|id| self.doctrine_entries(DoctrineId::new(id), at))
                .collect(),
            modified: (0..program.fields.len())
                .map(FieldId::new)
                .map(|id| self.is_modified(id).then(|| at(self, Routine::Modified(id))))
                .collect(),
        }
    }

    fn lower_routine(&mut self, routine: Routine) {
        self.frame = FrameState::default();
        let label = self.routine(routine);
        self.place(label);
        self.code.routines.push(self.code.packets.len() as Pc);
        match routine {
            Routine::Game => self.game(),
            Routine::Turns => self.turns(),
            Routine::Setup => self.setup(),
            Routine::SetupBlock(index) => self.block(&self.program.setup[index]),
            Routine::Timers => self.calling_all(|args| Control::CallTimer { args }),
            Routine::Turn => self.turn(),
            Routine::TurnBody => self.turn_body(),
            Routine::Phase(id) => self.phase(id),
            Routine::PhaseBody(id) => {
                self.body(self.program[id].parameters.len(), &self.program[id].body)
            }
            Routine::CheckEndings => self.check_endings(),
            Routine::Finish => self.finish(),
            Routine::Function(id) => self.function(id),
            Routine::Modified(id) => self.modified(id),
            Routine::Dispatch(id) => self.dispatch(id),
            Routine::EventBody(id) => {
                self.body(self.program[id].parameters.len(), &self.program[id].body)
            }
            Routine::Notify(id) => self.notify(id),
            Routine::Handler(index) => self.handler(index),
            Routine::Drain => self.drain(),
            Routine::Timer(id) => self.timer(id),
            Routine::SetTrack(id) => self.set_track(id),
            Routine::Step => self.step(),
            Routine::Remove => self.removal(),
            Routine::Reveal => self.revelation(),
            Routine::Walk(id) => self.walk(id),
            Routine::Cross(id, site) => self.cross(id, site),
            Routine::Toll(id) => self.toll(id),
            Routine::Ground(id) if self.program.is_on_table() => self.going(id),
            Routine::Ground(id) => self.ground(id),
            Routine::Traffic(id) => self.traffic(id),
            Routine::Gate(id) => self.gate(id),
            Routine::Sight => self.sight(),
            Routine::Offers(with_subject) => self.offers(with_subject),
            Routine::Offer(id) => self.offer(id),
            Routine::Validate(id) => self.validate(id),
            Routine::Perform(id) => self.perform(id),
            Routine::Plans(id, each_decision) => self.plans(id, each_decision),
            Routine::Plan(id, index) => self.body(2, &self.program[id].plans[index].body),
            Routine::Weigh(id, topic) => self.weigh(id, topic),
            Routine::Ruling(kind) => self.ruling(kind),
            Routine::Test(index) => self.body(0, &self.program.tests[index].body),
            Routine::Closure(index) => self.test_closure(index),
        }
        self.return_const(0);
    }
}
