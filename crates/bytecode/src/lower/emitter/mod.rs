//! Lowers expressions into the routine that is being written.

mod conditions;
mod dice;
mod lists;
mod narrowing;
mod nearest;
mod notes;
mod scope;
mod values;

use rustc_hash::FxHashMap;
use scn_ir::*;

pub use self::lists::seeks_the_removed;
pub use self::narrowing::needs_other_side;
use self::nearest::DeferredList;
pub use self::nearest::is_bound_in;
use super::assembler::Assembler;
use super::index::Index;
use super::remembered::Remembered;
use crate::commentary::Hooks;
use crate::instr::{Pc, Reg};
use crate::rules::Rules;

pub struct Emitter<'a> {
    pub rules: &'a Rules,
    pub program: &'a Program,
    pub index: &'a Index<'a>,
    pub remembered: &'a Remembered,
    pub hooks: &'a Hooks<'a>,
    /// Whether common shapes get the instructions that do the work of a whole loop.
    pub takes_shortcuts: bool,
    pub asm: Assembler,
    pub scope: Scope,
    pub deferred: Option<DeferredList<'a>>,
    /// The `play` steps of tests.
    pub closures: Vec<&'a Closure>,
}

/// What is known about the routine being lowered.
#[derive(Default)]
pub struct Scope {
    pub locals: FxHashMap<LocalId, Reg>,
    /// How many definitions deep the inlining is.
    pub inlined: usize,
    /// The innermost loop's exit, and how many manners were saved when it began.
    pub loop_exit: Option<(Pc, usize)>,
    /// The registers that hold the manner from before each enclosing `secretly` or `quietly`.
    pub manners: Vec<Reg>,
    /// The named roll or table that dice are thrown for.
    pub purpose: Option<RuleId>,
    pub returns_list: bool,
    /// How many parameters the caller reads back.
    pub hands_back: u8,
    /// Whether this is part of a roll, which a preview does not stop inside.
    pub in_roll: bool,
    /// Whether this is inside a selection that could change the game from one item to the next.
    pub in_acting_selection: bool,
}

/// Lowers what is done with one item. It may jump to the label to go on to the next.
pub type Body<'b, 'a> = &'b mut dyn FnMut(&mut Emitter<'a>, Reg, Pc);

/// Whether a function is a named roll or a table.
pub fn is_roll(program: &Program, function: FunctionId) -> bool {
    matches!(program[program[function].rule].class, RuleClass::Roll | RuleClass::Table)
}
