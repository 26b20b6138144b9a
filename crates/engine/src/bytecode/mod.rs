//! The instruction set. It is made afresh on each load and never stored, so it is free to change.

mod code;
mod rare;

pub use code::*;
pub use rare::*;

use scn_ir::*;

/// A register of the current frame. A frame has 256, so no index can be out of range.
pub type Reg = u8;
pub const FRAME: usize = 256;

/// An instruction's index. While lowering, a label that will become one.
pub type Pc = u32;

/// The frequent instructions, which the main loop runs in line.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub enum Instr {
    Const { dst: Reg, value: i64 },
    Copy { dst: Reg, src: Reg },
    Add { dst: Reg, a: Reg, b: Reg },
    AddConst { dst: Reg, a: Reg, value: i64 },
    MultiplyConst { dst: Reg, a: Reg, value: i64 },
    Math { dst: Reg, op: Math, a: Reg, b: Reg },

    Jump { to: Pc },
    JumpIf { test: Comparison, a: Reg, b: Reg, to: Pc },
    JumpIfConst { test: Comparison, a: Reg, value: i64, to: Pc },
    JumpIfKind { family: Family, value: Reg, kind: KindId, is: bool, to: Pc },
    JumpIfRemoved { unit: Reg, to: Pc },
    /// The callee's frame starts at `args`, so its parameters are already in place.
    Call { to: Pc, args: Reg, result: Reg },
    Return { src: Reg, keeps_lists: bool },

    /// Spends a step of the budget. Every loop has one of these three at its head.
    Tick,
    /// Takes the first item off the list in `cursor`.
    Next { item: Reg, cursor: Reg, done: Pc },
    Count { counter: Reg, last: Reg, done: Pc },

    LoadCell { dst: Reg, cell: u32 },
    StoreCell { src: Reg, cell: u32 },
    /// A public field of a side or a place.
    LoadRow { dst: Reg, owner: Reg, rows: Rows, offset: u16 },
    StoreRow { src: Reg, owner: Reg, rows: Rows, offset: u16 },
    /// A field of a unit that is not secret in itself. With no offset, it never changes.
    LoadUnit { dst: Reg, unit: Reg, offset: Option<u16>, field: FieldId },
    /// A field of a place that never changes.
    LoadGround { dst: Reg, place: Reg, field: FieldId },
    SideOf { dst: Reg, unit: Reg },
    PlaceOf { dst: Reg, unit: Reg },
    Gap { dst: Reg, a: Reg, b: Reg, sites: (Site, Site) },
    Distance { dst: Reg, a: Reg, b: Reg },
    Neighbour { dst: Reg, place: Reg, direction: Reg },
    Units { dst: Reg, kind: Option<KindId>, side: Option<Reg>, at: Option<Reg> },

    /// Notes how many temporary lists there are, so that `Release` can drop the newer ones.
    Mark { dst: Reg },
    Release { mark: Reg },
    /// Adds an option, whose values are in the registers from `args`.
    Offer { action: ActionId, args: Reg, count: u8, has_lists: bool },
    /// Counts that a rule took effect.
    Fire { rule: RuleId },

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
    pub fn targets_mut(&mut self) -> [Option<&mut Pc>; 2] {
        match self {
            Instr::Control(Control::Decide { done, again, .. }) => [Some(done), Some(again)],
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
                | Control::BeginRound { next: to }
                | Control::BeginInterrupt { unseen: to, .. }
                | Control::Stir { done: to, .. }
                | Control::Ask { again: to, .. }
                | Control::Foresee { past: to, .. },
            ) => [Some(to), None],
            _ => [None, None],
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
