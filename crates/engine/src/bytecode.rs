//! The instruction set. It is made afresh on each load and never stored, so it is free to change.

use scn_diagnostic::Span;
use scn_ir::*;

/// A register of the current frame. A frame has 256, so no index can be out of range.
pub type Reg = u8;
pub const FRAME: usize = 256;

/// An instruction's index. While lowering, a label that will become one.
pub type Pc = u32;

/// The frequent instructions, which the main loop runs in line.
#[derive(Clone, Copy, Debug)]
pub enum Instr {
    Const {
        dst: Reg,
        value: i64,
    },
    Copy {
        dst: Reg,
        src: Reg,
    },
    Add {
        dst: Reg,
        a: Reg,
        b: Reg,
    },
    AddConst {
        dst: Reg,
        a: Reg,
        value: i64,
    },
    MultiplyConst {
        dst: Reg,
        a: Reg,
        value: i64,
    },
    Math {
        dst: Reg,
        op: Math,
        a: Reg,
        b: Reg,
    },

    Jump {
        to: Pc,
    },
    JumpIf {
        test: Comparison,
        a: Reg,
        b: Reg,
        to: Pc,
    },
    JumpIfConst {
        test: Comparison,
        a: Reg,
        value: i64,
        to: Pc,
    },
    JumpIfKind {
        family: Family,
        value: Reg,
        kind: KindId,
        is: bool,
        to: Pc,
    },
    JumpIfRemoved {
        unit: Reg,
        to: Pc,
    },
    /// The callee's frame starts at `args`, so its parameters are already in place.
    Call {
        to: Pc,
        args: Reg,
        result: Reg,
    },
    Return {
        src: Reg,
        keeps_lists: bool,
    },

    /// Spends a step of the budget. Every loop has one of these three at its head.
    Tick,
    /// Takes the first item off the list in `cursor`.
    Next {
        item: Reg,
        cursor: Reg,
        done: Pc,
    },
    Count {
        counter: Reg,
        last: Reg,
        done: Pc,
    },

    LoadCell {
        dst: Reg,
        cell: u32,
    },
    StoreCell {
        src: Reg,
        cell: u32,
    },
    /// A public field of a side or a place.
    LoadRow {
        dst: Reg,
        owner: Reg,
        rows: Rows,
        offset: u16,
    },
    StoreRow {
        src: Reg,
        owner: Reg,
        rows: Rows,
        offset: u16,
    },
    /// A field of a unit that is not secret in itself. With no offset, it never changes.
    LoadUnit {
        dst: Reg,
        unit: Reg,
        offset: Option<u16>,
        field: FieldId,
    },
    /// A field of a place that never changes.
    LoadGround {
        dst: Reg,
        place: Reg,
        field: FieldId,
    },
    SideOf {
        dst: Reg,
        unit: Reg,
    },
    PlaceOf {
        dst: Reg,
        unit: Reg,
    },
    Gap {
        dst: Reg,
        a: Reg,
        b: Reg,
        sites: (Site, Site),
    },
    Distance {
        dst: Reg,
        a: Reg,
        b: Reg,
    },
    Neighbour {
        dst: Reg,
        place: Reg,
        direction: Reg,
    },
    Units {
        dst: Reg,
        kind: Option<KindId>,
        side: Option<Reg>,
        at: Option<Reg>,
    },

    /// Notes how many temporary lists there are, so that `Release` can drop the newer ones.
    Mark {
        dst: Reg,
    },
    Release {
        mark: Reg,
    },
    /// Adds an option, whose values are in the registers from `args`.
    Offer {
        action: ActionId,
        args: Reg,
        count: u8,
        has_lists: bool,
    },
    /// Counts that a rule took effect.
    Fire {
        rule: RuleId,
    },

    Read(Read),
    Change(Change),
    Control(Control),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rows {
    Sides,
    Places,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Unit,
    Place,
    Kind,
}

/// The rarer instructions that leave the game as it is.
#[derive(Clone, Copy, Debug)]
pub enum Read {
    Builtin {
        dst: Reg,
        builtin: Builtin,
        args: Reg,
    },
    Field {
        dst: Reg,
        field: FieldId,
        owner: Reg,
    },
    Known {
        dst: Reg,
        field: FieldId,
        owner: Reg,
    },
    KindValue {
        dst: Reg,
        field: FieldId,
        kind: Reg,
    },
    /// A place that differs from map to map, by its index in `Code::locations`.
    Locate {
        dst: Reg,
        location: u32,
    },
    LastCell {
        dst: Reg,
    },
    PlacesOf {
        dst: Reg,
        terrain: KindId,
    },
    /// Keeps the units of the list in `list` that are within `reach` of `centre`.
    KeepWithin {
        list: Reg,
        reach: Reg,
        centre: Reg,
    },
    /// Drops from the list in `list` the units that are removed, and `unit`.
    KeepOthers {
        list: Reg,
        unit: Option<Reg>,
    },
    Phase {
        dst: Reg,
    },
    /// The units on a table that are within `reach` of `centre`, or with none inside it.
    UnitsNear {
        dst: Reg,
        kind: Option<KindId>,
        side: Option<Reg>,
        reach: Option<Reg>,
        centre: Reg,
        site: Site,
    },
    /// The steps of a move. `args` holds the unit, the goal and the allowance.
    Way {
        dst: Reg,
        movement: MovementId,
        site: Site,
        args: Reg,
    },
    /// Shifts the point in `spot` to the nearest where the unit has room.
    Room {
        spot: Reg,
        unit: Reg,
        movement: Option<MovementId>,
    },
    Length {
        dst: Reg,
        list: Reg,
    },
    Contains {
        dst: Reg,
        item: Reg,
        list: Reg,
    },
    ListsEqual {
        dst: Reg,
        a: Reg,
        b: Reg,
    },
    BeginList {
        mark: Reg,
    },
    Push {
        src: Reg,
    },
    EndList {
        dst: Reg,
        mark: Reg,
    },
    /// Like `EndList`, for pushed pairs of an item and its key.
    EndSorted {
        dst: Reg,
        mark: Reg,
        by_fraction: bool,
    },
    /// Whether an open pick's value is something that the one who is looking can name.
    Nameable {
        dst: Reg,
        value: Reg,
        ty: u32,
    },
    /// Starts reading as a side's seat would, unless some seat is already looking.
    LookAs {
        side: Reg,
        saved: Reg,
    },
    LookBack {
        saved: Reg,
    },
    MaskOf {
        dst: Reg,
        sides: Reg,
    },
    Knowers {
        dst: Reg,
        secret: SecretId,
    },
    Fail {
        why: Failure,
        value: Reg,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Failure {
    EmptyList,
    /// The type of the value that no row matched.
    NoRow(u32),
}

/// The rarer instructions that change the game or the log.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    Field {
        src: Reg,
        field: FieldId,
        owner: Reg,
    },
    NoteTrack {
        field: FieldId,
    },
    SetSide {
        unit: Reg,
        side: Reg,
    },
    SetPlayer {
        side: Reg,
        seat: Reg,
    },
    Create {
        dst: Reg,
        args: Reg,
    },
    Relocate {
        unit: Reg,
        to: Reg,
    },
    Face {
        unit: Reg,
        bearing: Reg,
    },
    /// Writes the steps taken so far into the log as one move.
    EndWalk,
    /// Gives false if the unit is gone or already going.
    Doom {
        dst: Reg,
        unit: Reg,
    },
    Spare {
        unit: Reg,
    },
    Erase {
        unit: Reg,
    },
    /// Gives whether revealing the unit to these sides would tell anyone anything.
    IsNews {
        dst: Reg,
        unit: Reg,
        to: Reg,
    },
    RevealUnit {
        unit: Reg,
        to: Reg,
    },
    Conceal {
        unit: Reg,
        wholly: bool,
    },
    RevealField {
        field: FieldId,
        owner: Reg,
        to: Reg,
    },
    HideField {
        field: FieldId,
        owner: Reg,
    },
    RevealRules {
        secret: SecretId,
        to: Reg,
    },
    HideRules {
        secret: SecretId,
    },
    /// Gives the sides that know what every one of the units is.
    Insiders {
        dst: Reg,
        units: Reg,
    },
    DealHandles {
        units: Reg,
    },
    UseMap {
        map: Reg,
    },
    /// `args` holds the points and the list of sides.
    Award {
        rule: RuleId,
        args: Reg,
    },
    /// `args` holds the delay, the owner and the captured values.
    SetTimer {
        timer: TimerId,
        args: Reg,
    },
    CancelTimer {
        timer: TimerId,
    },
    /// Gives whether a `once` trigger is still to fire, and spends it.
    SpendOnce {
        dst: Reg,
        rule: RuleId,
    },
    Trigger {
        rule: RuleId,
    },
    /// The audience and the quiet flag, as one value.
    SaveManner {
        dst: Reg,
    },
    RestoreManner {
        saved: Reg,
    },
    SetAudience {
        mask: Reg,
    },
    NarrowAudience {
        mask: Reg,
    },
    Hush,
    IsRead {
        dst: Reg,
    },
    Say {
        message: u32,
        args: Reg,
    },
    BeginSetup,
    EndSetup,
    BeginTurn,
    EnterPhase {
        phase: PhaseId,
        args: Reg,
        saved: Reg,
    },
    LeavePhase {
        saved: Reg,
    },
    /// Gives whether endings are to be tested now.
    CanEnd {
        dst: Reg,
    },
    SetGrade {
        side: Reg,
        grade: Grade,
    },
    SetWinners {
        sides: Option<Reg>,
    },
    Losers {
        dst: Reg,
    },
    SetMeasure {
        src: Reg,
    },
    Finish,
}

/// The rarer instructions that may call, jump or wait.
#[derive(Clone, Copy, Debug)]
pub enum Control {
    /// Calls `to`, or queues the call if an `on` handler is running.
    Raise {
        to: Pc,
        args: Reg,
        count: u8,
    },
    BeginHandling {
        was: Reg,
    },
    /// Calls what is first in the queue, or ends the handling and jumps.
    CallQueued {
        done: Pc,
    },
    CallTimer {
        done: Pc,
    },
    /// Makes the current routine the one that `end turn` leaves, or none.
    CatchEndTurn(bool),
    /// Leaves that routine by way of `drain`, so that no queued event is lost.
    EndTurn {
        drain: Pc,
    },
    End {
        ending: EndingId,
        finish: Pc,
    },

    /// `args` holds the count and the threshold. Registers from `args` on are dead afterwards.
    Throw {
        dst: Reg,
        pool: u32,
        args: Reg,
        purpose: Option<RuleId>,
    },
    Draw {
        dst: Reg,
        list: Reg,
        ty: u32,
        live: Reg,
    },
    /// One step of shuffling the list in `cursor` in place.
    Stir {
        cursor: Reg,
        done: Pc,
    },

    BeginOptions,
    /// Notes that a person could name a value that no option lists.
    OpenPick,
    /// `args` holds the side and the subject. Jumps if there is no action to take, or on a pass.
    Decide {
        args: Reg,
        may_pass: bool,
        done: Pc,
    },
    /// `args` holds the side, what the question is about, and the list of answers.
    Ask {
        dst: Reg,
        question: QuestionId,
        args: Reg,
    },
    /// Hands over to whoever runs a test, by an index into `Code::requests`.
    Request {
        dst: Reg,
        request: u32,
        args: Reg,
    },
}

/// A lowered program.
#[derive(Debug, Default)]
pub struct Code {
    pub instrs: Vec<Instr>,
    /// By instruction.
    pub spans: Vec<Span>,
    pub pools: Vec<Pool>,
    pub types: Vec<Type>,
    pub messages: Vec<Vec<Piece>>,
    /// Each has a place for each map.
    pub locations: Vec<Vec<i64>>,
    pub requests: Vec<TestRequest>,
    pub entries: Entries,
}

#[derive(Clone, Debug)]
pub enum Piece {
    Words(String),
    Value(Type),
}

/// A test's step, with the types of the values that go with it.
#[derive(Clone, Debug)]
pub enum TestRequest {
    Dice(usize),
    RandomDice,
    /// The index of the routine in `Entries::closures`, and its number of values.
    Start(usize, usize),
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
#[derive(Debug, Default)]
pub struct Entries {
    pub game: Pc,
    /// Turn after turn, from the start of one.
    pub turns: Pc,
    pub sight: Pc,
    /// Whether `sight` depends only on the terrain and its fields.
    pub sight_is_settled: bool,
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
}

#[derive(Debug)]
pub struct ActionEntries {
    /// Gives -1 for a legal order, else the index of the clause that refuses it.
    pub validate: Pc,
    pub perform: Pc,
}

#[derive(Debug)]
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
}

#[derive(Debug)]
pub struct DoctrineEntries {
    pub each_turn: Option<Pc>,
    pub each_decision: Option<Pc>,
    /// By `topic_index`.
    pub weights: Vec<Option<Pc>>,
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

impl Instr {
    pub fn target_mut(&mut self) -> Option<&mut Pc> {
        match self {
            Instr::Jump { to }
            | Instr::JumpIf { to, .. }
            | Instr::JumpIfConst { to, .. }
            | Instr::JumpIfKind { to, .. }
            | Instr::JumpIfRemoved { to, .. }
            | Instr::Call { to, .. }
            | Instr::Next { done: to, .. }
            | Instr::Count { done: to, .. }
            | Instr::Control(
                Control::Raise { to, .. }
                | Control::CallQueued { done: to }
                | Control::CallTimer { done: to }
                | Control::EndTurn { drain: to }
                | Control::End { finish: to, .. }
                | Control::Stir { done: to, .. }
                | Control::Decide { done: to, .. },
            ) => Some(to),
            _ => None,
        }
    }
}

impl From<Read> for Instr {
    fn from(read: Read) -> Self {
        Instr::Read(read)
    }
}

impl From<Change> for Instr {
    fn from(change: Change) -> Self {
        Instr::Change(change)
    }
}

impl From<Control> for Instr {
    fn from(control: Control) -> Self {
        Instr::Control(control)
    }
}
