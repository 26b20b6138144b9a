//! The routines that a program can be lowered to.

use scn_ir::*;

use crate::instr::RulingKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Routine {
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
    Barrier(MovementId),
    Sight,
    /// The actions of the current phase that have a subject, or that have none.
    Offers(bool),
    Offer(ActionId),
    /// The legal candidates for an action's first pick.
    FirstPicks(ActionId),
    /// An action's options, given those candidates.
    OfferWith(ActionId),
    Validate(ActionId),
    Perform(ActionId),
    Plan(DoctrineId, usize),
    Propose(DoctrineId, usize),
    Weigh(DoctrineId, Topic),
    /// One `prefer` line.
    Line(DoctrineId, usize),
    Ruling(RulingKind),
    Reading(usize),
    Reckoning,
    Test(usize),
    Closure(usize),
}
