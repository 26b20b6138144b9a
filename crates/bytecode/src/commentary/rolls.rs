//! How a roll is made up, and the notes by which running code reports its terms.

use rustc_hash::{FxHashMap, FxHashSet};
use scn_ir::*;

use super::grounds::Grounds;
use super::labels::Label;

/// Some dice, with all that is added to them and compared with them. It gets one line in the log.
#[derive(Clone, Debug)]
pub struct Roll {
    /// What it is for.
    pub purpose: Option<RuleId>,
    /// The name that its result is given.
    pub name: Option<Label>,
    /// What it rests on that this roll is made, and not another with the same dice.
    pub grounds: Grounds,
    pub formula: Formula,
    pub terms: Vec<Term>,
    /// The term that a table gives for it.
    pub result: Option<usize>,
    pub columns: Option<Columns>,
    /// The terms that running code reports, in the order in which it does.
    pub reported: Vec<usize>,
}

/// How a table with two axes found its column. The first three are terms.
#[derive(Clone, Debug)]
pub struct Columns {
    pub by: Option<usize>,
    pub found: usize,
    pub shift: Option<usize>,
    /// From the left.
    pub headings: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Formula {
    Term(usize),
    Math(Math, Type, Box<[Formula; 2]>),
    Compare(Comparison, Box<[Formula; 2]>),
}

#[derive(Clone, Debug)]
pub struct Term {
    pub sort: Sort,
    pub ty: Type,
    pub constant: Option<i64>,
    pub label: Option<Label>,
    /// For dice, those of their number and their targets.
    pub grounds: Grounds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Dice,
    /// What an earlier line of the log came to.
    Rolled,
    Value,
}

/// A call of something that throws dice, with what each of its values rests on.
#[derive(Clone, Debug)]
pub struct Handover {
    pub function: FunctionId,
    pub grounds: Vec<Grounds>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// A local that the grounds of the next roll or handover are about.
    Local {
        local: LocalId,
        is_list: bool,
    },
    Term {
        roll: usize,
        term: usize,
    },
    Handover(usize),
}

/// Where in the code each note goes.
#[derive(Default)]
pub struct Notes {
    list: Vec<Note>,
    /// Expressions are told apart by address, since several can be made from the same words.
    after: FxHashMap<*const Expr, Vec<u32>>,
    before_call: FxHashMap<*const Expr, Vec<u32>>,
    column: FxHashMap<*const Matrix, u32>,
    /// The sums that only apply a roll to a value, as in `wounds -= d3`.
    pub(super) changes: FxHashSet<*const Expr>,
    /// By note: the local that it reports in place of the expression's value.
    locals: Vec<Option<LocalId>>,
}

impl Notes {
    /// Each note that follows an expression, with the local that it reports if it is not the value.
    pub fn after(&self, expr: &Expr) -> impl Iterator<Item = (u32, Option<LocalId>)> + use<'_> {
        self.each(self.after.get(&std::ptr::from_ref(expr)))
    }

    /// The same, for those between working out a call's values and making the call.
    pub fn before_call(
        &self,
        call: &Expr,
    ) -> impl Iterator<Item = (u32, Option<LocalId>)> + use<'_> {
        self.each(self.before_call.get(&std::ptr::from_ref(call)))
    }

    /// Whether it applies a roll to the value that it replaces, and so is no part of that roll.
    pub fn is_change(&self, sum: &Expr) -> bool {
        self.changes.contains(&std::ptr::from_ref(sum))
    }

    /// The one that reports a table's column, before any shift.
    pub fn column(&self, matrix: &Matrix) -> Option<u32> {
        self.column.get(&std::ptr::from_ref(matrix)).copied()
    }

    fn each<'n>(
        &'n self,
        notes: Option<&'n Vec<u32>>,
    ) -> impl Iterator<Item = (u32, Option<LocalId>)> + use<'n> {
        notes.into_iter().flatten().map(|&note| (note, self.locals[note as usize]))
    }

    fn number(&mut self, note: Note) -> u32 {
        self.list.push(note);
        self.locals.push(if let Note::Local { local, .. } = note { Some(local) } else { None });
        self.list.len() as u32 - 1
    }

    pub(super) fn add_after(&mut self, expr: &Expr, note: Note) {
        let note = self.number(note);
        self.after.entry(expr).or_default().push(note);
    }

    pub(super) fn add_before_call(&mut self, call: &Expr, note: Note) {
        let note = self.number(note);
        self.before_call.entry(call).or_default().push(note);
    }

    pub(super) fn add_column(&mut self, matrix: &Matrix, note: Note) {
        let note = self.number(note);
        self.column.insert(matrix, note);
    }

    pub(super) fn take_list(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.list)
    }
}

impl Formula {
    pub fn terms(&self) -> Vec<usize> {
        match self {
            Self::Term(term) => vec![*term],
            Self::Math(_, _, pair) | Self::Compare(_, pair) => {
                pair.iter().flat_map(Self::terms).collect()
            }
        }
    }
}
