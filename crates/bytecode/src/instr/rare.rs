//! The instructions that the main loop hands to a function of their own.

use scn_ir::*;

use super::{Pc, Reg};

/// The rarer instructions that leave the game as it is.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
#[rustfmt::skip]
pub enum Read {
    /// It reads as many of `args` as the function takes.
    Builtin { args: [Reg; 3], builtin: Builtin },
    Field { owner: Reg, field: FieldId },
    Known { owner: Reg, field: FieldId },
    KindValue { kind: Reg, field: FieldId },
    /// A place that differs from map to map, by its index in `Code::locations`.
    Locate { location: u32 },
    LastCell,
    PlacesOf { terrain: KindId },
    /// Shortens a new list in place, to the units that are within `reach` of `centre`.
    KeepWithin { list: Reg, reach: Reg, centre: Reg },
    /// Shortens a new list in place, by the units that are removed and by `unit`.
    KeepOthers { list: Reg, unit: Reg },
    Phase,
    /// The units on a table that are within `reach` of `centre`, or with none inside it.
    UnitsNear {
        among: Among, reach: Option<Reg>, centre: Reg, site: Site, kind: Option<KindId>,
    },
    /// The steps of a move. `args` holds the unit, the goal and the allowance.
    Way { args: [Reg; 3], movement: MovementId, site: Site },
    /// The nearest point to `spot` where the unit has room.
    Room { spot: Reg, unit: Reg, movement: Option<MovementId> },
    /// Whether another base stands on the unit's.
    IsCovered { unit: Reg },
    Length { list: Reg },
    Contains { item: Reg, list: Reg },
    ListsEqual { a: Reg, b: Reg },
    /// Like `EndList`, for pushed pairs of an item and its key.
    EndSorted { mark: Reg, by_fraction: bool },
    /// Whether an open pick's value is something that the one who is looking can name.
    Nameable { value: Reg, ty: u32 },
    /// Starts reading as a side's seat would, unless some seat is already looking. Gives who was.
    LookAs { side: Reg },
    LookBack { saved: Reg },
    MaskOf { sides: Reg },
    Knowers { secret: SecretId },
    Fail { value: Reg, why: Failure },

    // Each of the rest is a shortcut for a loop.
    FirstUnit { side: Option<Reg>, kind: Option<KindId> },
    /// Some of the units on a table, the nearest first. `args` holds how many to leave out, how many
    /// to give with those, the centre, and how far to look.
    Nearest { args: Reg, site: Site, among: Among, kind: Option<KindId> },
    /// Those of some units that are not as they were when they last met a condition, which is
    /// given by its index in `Code::watched_cells`.
    Changed { list: Reg, condition: u32 },
    /// Shortens a new list in place by the `failed` units, and notes that the others that had
    /// `changed` meet the condition. All three are in the same order.
    KeepPassed { list: Reg, changed: Reg, failed: Reg, condition: u32 },
    /// Sorts a new list in place by distance from `centre`, and shortens it to `count` items.
    /// `sites` says what the items are, and what the centre is.
    KeepNearest { list: Reg, count: Reg, centre: Reg, sites: (Site, Site), gauge: Gauge },
}

/// The units that a search of the table looks among. The last two only spare a selection's
/// condition the units that would fail its first term.
#[derive(Clone, Copy, Debug)]
pub enum Among {
    All,
    Side(Reg),
    /// The register holds a unit.
    OtherSidesThan(Reg),
    Hidden,
}

impl Among {
    pub fn side(self) -> Option<Reg> {
        if let Self::Side(side) = self { Some(side) } else { None }
    }

    pub(super) fn register(&mut self) -> Option<&mut Reg> {
        match self {
            Self::Side(register) | Self::OtherSidesThan(register) => Some(register),
            Self::All | Self::Hidden => None,
        }
    }
}

/// As how far `Nearest` is to look: even at the units that are off the table.
pub const ANY_REACH: i64 = i64::MAX;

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
    Relocate { unit: Reg, to: Reg },
    Face { unit: Reg, bearing: Reg },
    /// Writes the steps taken so far into the log as one move.
    EndWalk,
    /// Gives false if the unit is gone or already going.
    Doom { unit: Reg },
    Spare { unit: Reg },
    Erase { unit: Reg },
    /// Gives whether revealing the unit to these sides would tell anyone anything.
    IsNews { unit: Reg, to: Reg },
    RevealUnit { unit: Reg, to: Reg },
    Conceal { unit: Reg, wholly: bool },
    RevealField { field: FieldId, owner: Reg, to: Reg },
    HideField { field: FieldId, owner: Reg },
    RevealRules { secret: SecretId, to: Reg },
    HideRules { secret: SecretId },
    /// Gives the sides that know what every one of the units is.
    Insiders { units: Reg },
    DealHandles { units: Reg },
    UseMap { map: Reg },
    Award { rule: RuleId, points: Reg, sides: Reg },
    /// Points from the referee.
    Grant { points: Reg, side: Reg },
    /// `args` holds the delay, the owner and the captured values.
    SetTimer { timer: TimerId, args: Reg, count: u8 },
    CancelTimer { timer: TimerId },
    /// Gives whether a `once` trigger is still to fire, and spends it.
    SpendOnce { rule: RuleId },
    Trigger { rule: RuleId },
    /// Gives the audience and the quiet flag, as one value.
    SaveManner,
    RestoreManner { saved: Reg },
    SetAudience { mask: Reg },
    NarrowAudience { mask: Reg },
    SetQuiet(bool),
    Say { message: u32, args: Reg, count: u8 },
    /// Shows a value to whoever reads the log, by an index into `Commentary::notes`.
    Note { note: u32, src: Reg },
    BeginSetup,
    EndSetup,
    SetGrade { side: Reg, grade: Grade },
    /// Keeps the value that a table of grades goes by.
    NoteGraded { table: u32, src: Reg },
    SetWinners { sides: Option<Reg> },
    Losers,
    SetMeasure { src: Reg },
    Finish,
}

/// The rarer instructions that may call, unwind or wait.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub enum Control {
    /// Calls `to`, or queues the call if an `on` handler is running.
    Raise { to: Pc, args: Reg, count: u8 },
    /// Gives whether an `on` handler was already running.
    BeginHandling,
    /// Calls what is first in the queue, or ends the handling and gives false.
    CallQueued { args: Reg },
    /// Calls the first timer that is due, or gives false.
    CallTimer { args: Reg },
    /// Makes the current routine the one that `end turn` leaves, or none.
    CatchEndTurn(bool),
    /// Leaves that routine by way of `drain`, so that no queued event is lost.
    EndTurn { drain: Pc },
    End { ending: EndingId, finish: Pc },

    /// Registers from `live` on are dead afterwards.
    Draw { list: Reg, ty: u32, live: Reg },
    /// One step of shuffling the list in `cursor` in place. Gives false if there is none left.
    Stir { cursor: Reg },
    /// Moves or shows cards, by an index into `Code::card_acts`. `args` holds its three values.
    Cards { act: u32, args: Reg },
    /// The referee moves a card. `args` holds it and the indices of two piles, any of which may be none.
    PutCard { args: Reg },

    /// Gives true in one side's round of a `simultaneously`, and false in the loop that goes on.
    BeginRound,
    EndRound,
    /// Waits until all the rounds have ended.
    JoinRounds,

    /// Begins the options of an interrupt for the side in `args`, with the event's values after it.
    /// Gives false if that side does not see the event.
    BeginInterrupt { action: ActionId, args: Reg, count: u8 },
    /// Has the side asked even if no option is listed, as when a person could name another value.
    OpenPick,
    /// Gives false, with no answer, if the question is to be put again after a ruling.
    Ask { question: QuestionId, side: Reg, subject: Reg, answers: Reg, answer: Reg },
    /// Ends a ruling. The decision that it came in at is put again.
    AskAgain,
    // In play these five do nothing and give false, so the optimiser takes them out.
    /// Gives whether an order is only being previewed.
    IsPreview,
    /// Waits to be told whether the preview wants this roll for its odds.
    BeginRoll { site: u32 },
    /// Ends the preview with the value of the roll that it wanted.
    EndRoll { src: Reg },
    /// Ends the preview, where the order leads on to other orders.
    EndPreview,
    /// A preview has come to a secret rule that its seat does not know. It can go on without a
    /// procedure, but not without a value.
    MeetSecret { ends_preview: bool },
    
    /// Hands over to whoever runs a test, by an index into `Code::requests`.
    Request { request: u32, args: Reg, count: u8 },
}
