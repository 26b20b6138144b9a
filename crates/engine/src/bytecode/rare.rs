//! The instructions that the main loop hands to a function of their own.

use scn_ir::*;

use super::{Pc, Reg};

/// The rarer instructions that leave the game as it is.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub enum Read {
    Builtin { dst: Reg, builtin: Builtin, args: Reg },
    Field { dst: Reg, field: FieldId, owner: Reg },
    Known { dst: Reg, field: FieldId, owner: Reg },
    KindValue { dst: Reg, field: FieldId, kind: Reg },
    /// A place that differs from map to map, by its index in `Code::locations`.
    Locate { dst: Reg, location: u32 },
    LastCell { dst: Reg },
    PlacesOf { dst: Reg, terrain: KindId },
    /// Keeps the units of the list in `list` that are within `reach` of `centre`.
    KeepWithin { list: Reg, reach: Reg, centre: Reg },
    /// Drops from the list in `list` the units that are removed, and `unit`.
    KeepOthers { list: Reg, unit: Option<Reg> },
    Phase { dst: Reg },
    /// The units on a table that are within `reach` of `centre`, or with none inside it.
    UnitsNear {
        dst: Reg, kind: Option<KindId>, side: Option<Reg>,
        reach: Option<Reg>, centre: Reg, site: Site,
    },
    /// The steps of a move. `args` holds the unit, the goal and the allowance.
    Way { dst: Reg, movement: MovementId, site: Site, args: Reg },
    /// Shifts the point in `spot` to the nearest where the unit has room.
    Room { spot: Reg, unit: Reg, movement: Option<MovementId> },
    Length { dst: Reg, list: Reg },
    Contains { dst: Reg, item: Reg, list: Reg },
    ListsEqual { dst: Reg, a: Reg, b: Reg },
    BeginList { mark: Reg },
    Push { src: Reg },
    EndList { dst: Reg, mark: Reg },
    /// Like `EndList`, for pushed pairs of an item and its key.
    EndSorted { dst: Reg, mark: Reg, by_fraction: bool },
    /// Whether an open pick's value is something that the one who is looking can name.
    Nameable { dst: Reg, value: Reg, ty: u32 },
    /// Starts reading as a side's seat would, unless some seat is already looking.
    LookAs { side: Reg, saved: Reg },
    LookBack { saved: Reg },
    MaskOf { dst: Reg, sides: Reg },
    Knowers { dst: Reg, secret: SecretId },
    Fail { why: Failure, value: Reg },
}

#[derive(Clone, Copy, Debug)]
pub enum Failure {
    EmptyList,
    /// The type of the value that no row matched.
    NoRow(u32),
}

/// The rarer instructions that change the game or the log.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub enum Change {
    Field { src: Reg, field: FieldId, owner: Reg },
    NoteTrack { field: FieldId },
    SetSide { unit: Reg, side: Reg },
    SetPlayer { side: Reg, seat: Reg },
    Create { dst: Reg, args: Reg },
    Relocate { unit: Reg, to: Reg },
    Face { unit: Reg, bearing: Reg },
    /// Writes the steps taken so far into the log as one move.
    EndWalk,
    /// Gives false if the unit is gone or already going.
    Doom { dst: Reg, unit: Reg },
    Spare { unit: Reg },
    Erase { unit: Reg },
    /// Gives whether revealing the unit to these sides would tell anyone anything.
    IsNews { dst: Reg, unit: Reg, to: Reg },
    RevealUnit { unit: Reg, to: Reg },
    Conceal { unit: Reg, wholly: bool },
    RevealField { field: FieldId, owner: Reg, to: Reg },
    HideField { field: FieldId, owner: Reg },
    RevealRules { secret: SecretId, to: Reg },
    HideRules { secret: SecretId },
    /// Gives the sides that know what every one of the units is.
    Insiders { dst: Reg, units: Reg },
    DealHandles { units: Reg },
    UseMap { map: Reg },
    /// `args` holds the points and the list of sides.
    Award { rule: RuleId, args: Reg },
    /// Points from the referee.
    Grant { points: Reg, side: Reg },
    /// `args` holds the delay, the owner and the captured values.
    SetTimer { timer: TimerId, args: Reg },
    CancelTimer { timer: TimerId },
    /// Gives whether a `once` trigger is still to fire, and spends it.
    SpendOnce { dst: Reg, rule: RuleId },
    Trigger { rule: RuleId },
    /// The audience and the quiet flag, as one value.
    SaveManner { dst: Reg },
    RestoreManner { saved: Reg },
    SetAudience { mask: Reg },
    NarrowAudience { mask: Reg },
    Hush(bool),
    IsRead { dst: Reg },
    Say { message: u32, args: Reg },
    BeginSetup,
    EndSetup,
    BeginTurn,
    EnterPhase { phase: PhaseId, args: Reg, saved: Reg },
    LeavePhase { saved: Reg },
    /// Gives whether endings are to be tested now.
    CanEnd { dst: Reg },
    SetGrade { side: Reg, grade: Grade },
    NoteMark { table: u32, src: Reg },
    SetWinners { sides: Option<Reg> },
    Losers { dst: Reg },
    SetMeasure { src: Reg },
    Finish,
}

/// The rarer instructions that may call, jump or wait.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub enum Control {
    /// Calls `to`, or queues the call if an `on` handler is running.
    Raise { to: Pc, args: Reg, count: u8 },
    BeginHandling { was: Reg },
    /// Calls what is first in the queue, or ends the handling and jumps.
    CallQueued { done: Pc },
    CallTimer { done: Pc },
    /// Makes the current routine the one that `end turn` leaves, or none.
    CatchEndTurn(bool),
    /// Leaves that routine by way of `drain`, so that no queued event is lost.
    EndTurn { drain: Pc },
    End { ending: EndingId, finish: Pc },

    /// `args` holds the count and the threshold. Registers from `args` on are dead afterwards.
    Throw { dst: Reg, pool: u32, args: Reg, purpose: Option<RuleId> },
    Draw { dst: Reg, list: Reg, ty: u32, live: Reg },
    /// One step of shuffling the list in `cursor` in place.
    Stir { cursor: Reg, done: Pc },

    /// Starts one side's round of a `simultaneously`, while the loop itself goes on at `next`.
    BeginRound { next: Pc },
    EndRound,
    /// Waits until all the rounds have ended.
    JoinRounds,

    BeginOptions,
    /// Begins the options of an interrupt for the side in `args`, with the event's values after it.
    /// Jumps if that side does not see the event.
    BeginInterrupt { action: ActionId, args: Reg, unseen: Pc },
    /// Notes that a person could name a value that no option lists.
    OpenPick,
    /// `args` holds the side and the subject. Jumps if there is no action to take, or on a pass.
    /// After a ruling, the options are worked out anew from `again`.
    Decide { args: Reg, may_pass: bool, done: Pc, again: Pc },
    /// `args` holds the side, what the question is about, and the list of answers.
    Ask { dst: Reg, question: QuestionId, args: Reg, again: Pc },
    /// In a rehearsal: waits to be told whether to make this roll for its odds, or to jump past.
    Foresee { site: u32, past: Pc },
    /// Ends a rehearsal.
    Halt,
    /// Hands over to whoever runs a test, by an index into `Code::requests`.
    Request { dst: Reg, request: u32, args: Reg },
}
