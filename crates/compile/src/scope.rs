//! What names mean, and what the rule being checked may do.

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::*;
use scn_syntax::ast::Name;

use crate::checker::{Checked, Checker, Reported, Signature};
use crate::types::Ty;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Global {
    Option(OptionId),
    Variable(FieldId),
    Function(FunctionId),
    Side(SideId),
    Team(TeamId),
    Kind(KindId),
    Enum(EnumId),
    Map(MapId),
    Place(PlaceNameId),
    Secret(SecretId),
    /// Its declaration had an error.
    Broken,
}

/// What sort of rule some code belongs to, which decides what it may do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Setting {
    #[default]
    Condition,
    Constant,
    /// A value in a text.
    Message,
    Definition,
    Roll,
    Doctrine,
    Play,
    Test,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Dice,
    Choice,
    Change,
}

/// What is known inside the rule being checked.
#[derive(Debug, Default)]
pub struct Body {
    pub setting: Setting,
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
    pub in_loop: bool,
    /// Inside `simultaneously`: how many locals are outside it.
    pub round: Option<usize>,
    /// Whether local 0 is a side that answers a `choose` with no `by`.
    pub has_actor: bool,
    /// The doctrine memory in scope.
    pub memory: Vec<FieldId>,
    /// For each enclosing timer: how many locals are outside it, and which of them it uses.
    pub closures: Vec<(usize, Vec<(LocalId, Type)>)>,
}

#[derive(Clone, Debug)]
pub struct Local {
    pub name: String,
    pub id: LocalId,
    pub ty: Option<Ty>,
    pub mutable: bool,
    /// Its symbol in the index, if one is being made.
    pub symbol: Option<usize>,
}

impl Checker<'_> {
    pub fn declare(&mut self, name: &Name, global: Global) {
        if let Some(&(_, first)) = self.globals.get(&name.text) {
            self.report(
                Diagnostic::error(
                    Code::DuplicateName,
                    format!("two things are called `{}`", name.text),
                )
                .label(name.span, "again here")
                .label(first, "first here")
                .hint("give one of them another name"),
            );
        } else {
            self.globals.insert(name.text.clone(), (global, name.span));
        }
    }

    pub fn global(&self, name: &str) -> Option<Global> {
        self.globals.get(name).map(|(global, _)| *global)
    }

    /// Runs `check` as a rule of its own, with `parameters` as its first locals.
    pub fn in_rule<T>(
        &mut self,
        setting: Setting,
        secret: Option<SecretId>,
        parameters: &Signature,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.body, Body { setting, secret, ..Body::default() });
        for (name, ty) in parameters {
            self.bind(name, ty.clone());
        }
        let result = check(self);
        self.body = outer;
        result
    }

    /// Runs `check`, then forgets the locals that it bound.
    pub fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.body.locals.len();
        let result = check(self);
        self.body.locals.truncate(outer);
        result
    }

    pub fn in_setting<T>(&mut self, setting: Setting, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.body.setting, setting);
        let result = check(self);
        self.body.setting = outer;
        result
    }

    pub fn bind(&mut self, name: &str, ty: Option<Ty>) -> LocalId {
        let id = self.unnamed_local();
        self.bind_as(name, id, ty);
        id
    }

    pub fn bind_as(&mut self, name: &str, id: LocalId, ty: Option<Ty>) {
        self.body.locals.push(Local {
            name: name.to_owned(),
            id,
            ty,
            mutable: false,
            symbol: None,
        });
    }

    pub fn unnamed_local(&mut self) -> LocalId {
        self.body.next_local += 1;
        LocalId(self.body.next_local - 1)
    }

    /// The innermost local of this name. A timer that reads one from outside keeps a copy.
    pub fn local(&mut self, name: &str, span: Span) -> Option<Checked<Local>> {
        let index = self.body.locals.iter().rposition(|local| local.name == name)?;
        self.note_local(index, span);
        let mut local = self.body.locals[index].clone();
        let Some(ty) = local.ty.clone() else { return Some(Err(Reported)) };
        for (_, captures) in self.body.closures.iter_mut().filter(|(outside, _)| index < *outside) {
            if ty.base.is_list() {
                let message = format!("the list `{name}` cannot be kept for later");
                let hint = "select again inside the block, or store the list in a `var`";
                return Some(Err(self.misplaced(span, &message, hint)));
            }
            local.mutable = false;
            if !captures.iter().any(|(id, _)| *id == local.id) {
                captures.push((local.id, ty.base.clone()));
            }
        }
        Some(Ok(local))
    }

    pub fn has_local(&self, name: &str) -> bool {
        self.body.locals.iter().any(|local| local.name == name)
    }

    /// Reports an effect that the current rule may not have.
    pub fn needs(&mut self, effect: Effect, span: Span) -> Checked<()> {
        self.body.throws_dice |= effect == Effect::Dice;
        let (subject, hint) = match (self.body.setting, effect) {
            (Setting::Play | Setting::Test, _)
            | (Setting::Roll | Setting::Doctrine, Effect::Dice) => {
                return Ok(());
            }
            (Setting::Condition, _) => (
                "a condition",
                "conditions are checked many times and must give the same answer each time; do this in the rule's body",
            ),
            (Setting::Constant, _) => {
                ("a starting value", "it is settled before the game starts; do this in `setup`")
            }
            (Setting::Message, _) => (
                "a value in a text",
                "a game that nobody reads skips its text; work the value out with `let` on the line before",
            ),
            (Setting::Definition, Effect::Dice) => {
                ("a definition", "write `roll` in place of `define`")
            }
            (Setting::Definition, _) => ("a definition", "write `procedure` in place of `define`"),
            (Setting::Roll, _) => (
                "a roll",
                "a roll only reads and throws dice, so that it has exact odds; do this where the roll is used",
            ),
            (Setting::Doctrine, _) => {
                ("a doctrine", "a doctrine can change only what it declares with `remember`")
            }
        };
        let deed = match effect {
            Effect::Dice => "throw dice",
            Effect::Choice => "ask a player",
            Effect::Change => "change the game",
        };
        Err(self.error(Code::NotPure, span, &format!("{subject} cannot {deed}"), hint))
    }
}
