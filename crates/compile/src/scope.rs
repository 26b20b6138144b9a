//! The local names of the rule that is being checked, and what that rule may do.

use std::collections::HashMap;

use scn_diagnostic::{Code, Span};
use scn_ir::*;

use crate::errors::{Checked, Errors, Reported};
use crate::types::{ModifiedRead, Ty, Typed};

/// What sort of rule some code belongs to, which decides what it may do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Condition,
    Constant,
    /// A value in a text.
    Message,
    /// A value in a doc comment or a brief.
    Words,
    Definition,
    Roll,
    Doctrine,
    Play,
    Test,
}

impl Purpose {
    /// What code here may do besides reading.
    fn allows(self) -> Effects {
        match self {
            Self::Play | Self::Test => Effects::all(),
            Self::Roll | Self::Doctrine => Effects::CHANCE,
            Self::Condition | Self::Constant | Self::Message | Self::Words | Self::Definition => {
                Effects::empty()
            }
        }
    }
}

/// What is known inside the rule being checked.
#[derive(Debug, Default)]
pub struct Scope {
    pub purpose: Purpose,
    pub secret: Option<SecretId>,
    pub locals: Vec<Local>,
    pub next_local: u32,
    pub throws_dice: bool,
    /// What `return` gives, once that is known.
    pub result: Option<Ty>,
    /// The function that this one overrides.
    pub previous: Option<FunctionId>,
    pub can_return_value: bool,
    pub can_cancel: bool,
    /// It is asked about from outside the scenario.
    pub is_lone_expression: bool,
    pub stand_ins: StandIns,
    pub in_loop: bool,
    /// The selection of the loop that is being begun, whose body may use its name.
    pub loop_head: Option<Span>,
    /// The lists of units that an enclosing `while` waits to see emptied.
    pub dwindling: Vec<LocalId>,
    /// Inside `simultaneously`: how many locals are outside it.
    pub round: Option<usize>,
    /// Whether local 0 is a side that answers a `choose` with no `by`.
    pub has_actor: bool,
    /// The doctrine memory in scope.
    pub memory: Vec<FieldId>,
    /// The reads of modified fields that have gone into each local, and into the result.
    pub modified_reads: HashMap<LocalId, Vec<ModifiedRead>>,
    pub returned_reads: Vec<ModifiedRead>,
    /// The reads that say whether they are `modified`.
    pub meant_reads: Vec<Span>,
    /// For each enclosing timer: how many locals are outside it, and which of them it uses.
    pub closures: Vec<(usize, Vec<(LocalId, Type)>)>,
}

/// The units that are made only for a question about odds.
#[derive(Debug, Default)]
pub struct StandIns {
    pub all: Vec<StandIn>,
    /// The last of several, unless it is in a list.
    pub defender: Option<LocalId>,
    /// The last place that the question names, or unit that it gives one.
    pub centre: Option<Typed>,
}

#[derive(Debug)]
pub struct StandIn {
    pub local: LocalId,
    pub kind: KindId,
    pub side: Option<Expr>,
    pub at: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Local {
    pub name: String,
    pub id: LocalId,
    pub ty: Option<Ty>,
    pub mutable: bool,
    pub is_read: bool,
    /// Its symbol in the index, if one is being made.
    pub symbol: Option<usize>,
}

impl Scope {
    /// A rule of its own, with `parameters` as its first locals.
    pub fn new(
        purpose: Purpose,
        secret: Option<SecretId>,
        parameters: &[(String, Option<Ty>)],
    ) -> Self {
        let mut scope = Self { purpose, secret, ..Self::default() };
        for (name, ty) in parameters {
            scope.bind(name, ty.clone());
        }
        scope
    }

    pub fn bind(&mut self, name: &str, ty: Option<Ty>) -> LocalId {
        let id = self.unnamed_local();
        self.bind_as(name, id, ty);
        id
    }

    pub fn bind_as(&mut self, name: &str, id: LocalId, ty: Option<Ty>) {
        let name = name.to_owned();
        self.locals.push(Local { name, id, ty, mutable: false, is_read: false, symbol: None });
    }

    pub fn unnamed_local(&mut self) -> LocalId {
        self.next_local += 1;
        LocalId(self.next_local - 1)
    }

    /// Those of a list of units that have not been removed, which is what any selection gives.
    pub fn still_in_play(&mut self, units: Expr) -> Expr {
        let (ty, span) = (units.ty.clone(), units.span);
        let selection = Selection::all(Source::List(Box::new(units)), self.unnamed_local());
        Expr::new(Op::Select(Box::new(selection)), ty, span)
    }

    pub fn has_local(&self, name: &str) -> bool {
        self.locals.iter().any(|local| local.name == name)
    }

    /// The position of the innermost local of this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.locals.iter().rposition(|local| local.name == name)
    }

    /// Reads a local. A timer that reads one from outside keeps a copy.
    pub fn read(&mut self, errors: &Errors, position: usize, span: Span) -> Checked<Typed> {
        self.locals[position].is_read = true;
        let Local { name, id, ty, .. } = &self.locals[position];
        let ty = ty.clone().ok_or(Reported)?;
        for (_, captures) in self.closures.iter_mut().filter(|(outside, _)| position < *outside) {
            if ty.base.is_list() {
                let message = format!("the list `{name}` cannot be kept for later");
                let hint = "select again inside the block, or store the list in a `var`";
                return Err(errors.misplaced(span, &message, hint));
            }
            if !captures.iter().any(|(captured, _)| captured == id) {
                captures.push((*id, ty.base.clone()));
            }
        }
        Ok(Typed::new(Op::Local(*id), ty, span))
    }

    /// Whether a local can be given a new value here. A timer's copy cannot.
    pub fn can_change(&self, name: &str) -> bool {
        let is_own =
            |position: usize| self.closures.iter().all(|(outside, _)| position >= *outside);
        self.position(name)
            .is_some_and(|position| self.locals[position].mutable && is_own(position))
    }

    pub fn only_in_tests(&self, errors: &Errors, span: Span) -> Checked<()> {
        if self.purpose == Purpose::Test {
            return Ok(());
        }
        let hint = "put it directly inside `test \"...\" { ... }`";
        Err(errors.misplaced(span, "only a test can do this", hint))
    }

    /// Notes what some code does, and refuses what this rule may not do.
    pub fn needs(&mut self, errors: &Errors, effects: Effects, span: Span) -> Checked<()> {
        self.throws_dice |= effects.intersects(Effects::CHANCE);
        let refused = (effects & (Effects::CHANCE | Effects::ACTS)) - self.purpose.allows();
        let is_chance = Effects::CHANCE.contains(refused);
        let deed = match refused {
            _ if refused.is_empty() => return Ok(()),
            _ if is_chance => "throw dice",
            Effects::ASKS => "ask a player",
            _ => "change the game",
        };
        let (subject, hint) = match self.purpose {
            Purpose::Play | Purpose::Test => return Ok(()),
            Purpose::Condition => (
                "a condition",
                "conditions are checked many times and must give the same answer each time; do this in the rule's body",
            ),
            Purpose::Constant if refused == Effects::THROWS_DICE => (
                "a starting value",
                "for dice to throw later, make its type `dice`; or throw them once, in `setup`",
            ),
            Purpose::Constant => {
                ("a starting value", "it is settled before the game starts; do this in `setup`")
            }
            Purpose::Words => ("a value in a doc comment", "write dice as words, with no braces"),
            Purpose::Message => (
                "a value in a text",
                "a game that nobody reads skips its text; work the value out with `let` on the line before",
            ),
            Purpose::Definition if is_chance => {
                ("a definition", "write `roll` in place of `define`")
            }
            Purpose::Definition => ("a definition", "write `procedure` in place of `define`"),
            Purpose::Roll => (
                "a roll",
                "a roll only reads and throws dice, so that it has exact odds; do this where the roll is used",
            ),
            Purpose::Doctrine => {
                ("a doctrine", "a doctrine can change only what it declares with `remember`")
            }
        };
        errors.refuse(Code::NotPure, span, &format!("{subject} cannot {deed}"), hint)
    }
}

/// Something that checks code in a scope, and can change that scope for a while.
pub trait InScope: Sized {
    fn scope(&mut self) -> &mut Scope;

    /// Runs `check`, then forgets the locals that it bound.
    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope().locals.len();
        let result = check(self);
        self.scope().locals.truncate(outer);
        result
    }

    fn with_purpose<T>(&mut self, purpose: Purpose, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope().purpose, purpose);
        let result = check(self);
        self.scope().purpose = outer;
        result
    }
}
