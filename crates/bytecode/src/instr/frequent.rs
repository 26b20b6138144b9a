//! The instructions that the main loop runs in line.

use scn_ir::*;

use super::rare::{Change, Control, Read};
use super::registers::{Pc, Reg};

/// What a decision gives after a referee's ruling, so that its options are worked out anew.
pub const ASK_AGAIN: i64 = -2;

pub const MAX_REMEMBERED_ARGUMENTS: usize = 3;

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
#[rustfmt::skip]
pub enum Instr {
    Const { value: i64 },
    Copy { src: Reg },
    Add { a: Reg, b: Reg },
    AddConst { a: Reg, value: i64 },
    MultiplyConst { a: Reg, value: i64 },
    Math { op: Math, a: Reg, b: Reg },
    /// Gives -1, 0 or 1.
    Compare { a: Reg, b: Reg },
    IsKind { family: Family, value: Reg, kind: KindId },
    IsRemoved { unit: Reg },

    /// The callee's frame starts at `args`, so its parameters are already in place. Nothing that
    /// calls takes its exit on the way back.
    Call { to: Pc, args: Reg, count: u8 },
    /// Carries out the action whose index is in `action`.
    Perform { action: Reg, args: Reg },
    /// The caller reads the first `hands_back` parameters, which may have been changed.
    Return { src: Reg, keeps_lists: bool, hands_back: u8 },

    /// Puts in `answer` what a definition gave for these values, and gives none. If that is not
    /// remembered, gives how many steps have been spent.
    Recollect { args: Reg, count: u8, answer: Reg, function: FunctionId },
    /// `began` is what `Recollect` gave.
    Remember { args: Reg, count: u8, answer: Reg, began: Reg, function: FunctionId },
    /// Follows a change to a field that some remembered definition reads.
    ForgetAnswers,

    /// Spends a step of the budget. Every loop has one of these three at its head.
    Tick,
    /// Takes the first item off the list in `cursor`, and gives whether there was one.
    Next { item: Reg, cursor: Reg },
    /// Adds one to `counter` unless it has reached `last`, and gives whether it did.
    Count { counter: Reg, last: Reg },

    LoadCell { cell: u32 },
    StoreCell { src: Reg, cell: u32 },
    /// A public field of a side or a place.
    LoadRow { owner: Reg, rows: Rows, offset: u16 },
    StoreRow { src: Reg, owner: Reg, rows: Rows, offset: u16 },
    /// A field of a unit that is not secret in itself. With no offset, it never changes.
    LoadUnit { unit: Reg, offset: Option<u16>, field: FieldId },
    /// A field of a place that never changes.
    LoadGround { place: Reg, field: FieldId },
    SideOf { unit: Reg },
    PlaceOf { unit: Reg },
    Gap { a: Reg, b: Reg, sites: (Site, Site), gauge: Gauge },
    Distance { a: Reg, b: Reg },
    Neighbour { place: Reg, direction: Reg },
    Column { place: Reg },
    Row { place: Reg },
    Units { kind: Option<KindId>, side: Option<Reg>, at: Option<Reg> },

    /// Gives how many temporary list items there are, so that `Release` can drop the newer ones.
    ListTop,
    Release { mark: Reg },
    BeginList,
    Push { src: Reg },
    EndList { mark: Reg },

    BeginOptions,
    /// Adds an option, whose values are in the registers from `args`.
    Offer { action: ActionId, args: Reg, count: u8, has_lists: bool },
    /// Gives the index of the action chosen, with its values from `picks` on; or none, on a pass or
    /// if there is no action to take; or [`ASK_AGAIN`].
    Decide { side: Reg, subject: Option<Reg>, picks: Reg, may_pass: bool },
    /// Registers from `live` on are dead afterwards.
    Throw { count: Reg, threshold: Option<Reg>, live: Reg, pool: u32, purpose: Option<RuleId> },

    /// Counts that a rule took effect.
    Fire { rule: RuleId },
    Create { kind: Reg, side: Reg, at: Reg },
    BeginTurn,
    /// Gives the phase that it was.
    EnterPhase { phase: PhaseId, args: Reg, count: u8 },
    LeavePhase { saved: Reg },
    /// Gives whether endings are to be tested now.
    CanEnd,
    
    /// A new list with the items of one of `Code::constants`.
    Constants { list: u32 },

    // Each of the rest does the work of several others.
    MathConst { op: Math, a: Reg, value: i64 },
    ReturnConst { value: i64 },
    /// A list without its first item.
    Rest { list: Reg },
    SetCell { cell: u32, value: i64 },
    /// A doctrine's memory of anything but a list or a unit that could be concealed.
    Recall { cell: u16 },
    /// The neighbour of a place on a scenario's only map.
    Toward { place: Reg, direction: u8 },
    /// The first unit in a cell, or none.
    Occupant { at: Reg, side: Option<Reg>, kind: Option<KindId> },
    /// `Units` from anywhere, remembered until some unit comes, goes or is seen anew.
    Roster { side: Option<Reg>, kind: Option<KindId> },
    CountUnits { side: Option<Reg>, kind: Option<KindId> },
    OfferBare { action: ActionId },
    /// With one value, `b` is `a`.
    OfferPair { a: Reg, b: Reg, count: u8, action: ActionId },
    /// Offers each item of a list.
    OfferEach { list: Reg, action: ActionId },
    OfferConstants { list: u32, action: ActionId },
    /// One die that is read as it falls.
    ThrowOne { pool: u32, purpose: Option<RuleId> },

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

impl Instr {
    /// For a packet that only jumps.
    pub const IDLE: Self = Self::Const { value: 0 };

    pub fn is_return(&self) -> bool {
        matches!(self, Instr::Return { .. } | Instr::ReturnConst { .. })
    }

    /// If so, the packet after it is where the call comes back to.
    pub fn may_call(&self) -> bool {
        use Control::*;
        matches!(
            self,
            Instr::Call { .. }
                | Instr::Perform { .. }
                | Instr::Control(Raise { .. } | CallQueued { .. } | CallTimer { .. } | End { .. })
        )
    }

    /// If so, it may be run again when there is an answer.
    pub fn may_wait(&self) -> bool {
        use Control::*;
        match self {
            Instr::Control(control) => matches!(
                control,
                Draw { .. } | Stir { .. } | Ask { .. } | BeginRound | EndRound | JoinRounds
            ),
            _ => {
                matches!(self, Instr::Decide { .. } | Instr::Throw { .. } | Instr::ThrowOne { .. })
            }
        }
    }

    /// The routine that it may run.
    pub fn routine_mut(&mut self) -> Option<&mut Pc> {
        match self {
            Instr::Call { to, .. }
            | Instr::Control(
                Control::Raise { to, .. }
                | Control::EndTurn { drain: to }
                | Control::End { finish: to, .. },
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
