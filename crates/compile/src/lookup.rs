//! Finds what has been declared by its name, or reports that there is no such thing.

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::*;
use scn_syntax::ast::{self, Name, TypeName};

use crate::errors::{Checked, Errors, Reported};
use crate::index::{Notes, Sort};
use crate::symbols::{Global, Symbols};
use crate::type_rules::TypeRules;
use crate::types::{Signature, Ty, Typed, properties};

const BUILT_IN: [(&str, Type); 13] = [
    ("bool", Type::Bool),
    ("int", Type::Int),
    ("target", Type::Target),
    ("fraction", Type::Fraction),
    ("length", Type::Length),
    ("dice", Type::Dice),
    ("text", Type::Text),
    ("side", Type::Side),
    ("unit", Type::Unit),
    ("kind", Type::Kind),
    ("place", Type::Place),
    ("point", Type::Point),
    ("map", Type::Map),
];

/// The declarations so far, to read only.
#[derive(Clone, Copy)]
pub struct Lookup<'c> {
    pub program: &'c Program,
    pub symbols: &'c Symbols<'c>,
    pub is_table: bool,
    pub errors: &'c Errors,
    pub notes: Notes<'c>,
}

impl<'c> Lookup<'c> {
    pub fn types(self) -> TypeRules<'c> {
        TypeRules { program: self.program, is_table: self.is_table, errors: self.errors }
    }
}

impl Lookup<'_> {
    pub fn action_named(self, name: &Name) -> Checked<ActionId> {
        let rules = self.program.actions.iter().map(|action| action.rule).collect();
        self.find_rule("action", name, rules).map(ActionId::new)
    }

    pub fn event_named(self, name: &Name) -> Checked<EventId> {
        let rules = self.program.events.iter().map(|event| event.rule).collect();
        self.find_rule("event", name, rules).map(EventId::new)
    }

    pub fn movement_named(self, name: &Name) -> Checked<MovementId> {
        let rules = self.program.movements.iter().map(|movement| movement.rule).collect();
        self.find_rule("movement", name, rules).map(MovementId::new)
    }

    pub fn side_named(self, name: &Name) -> Checked<SideId> {
        if self.symbols.global(&name.text) == Some(Global::Broken) {
            return Err(Reported);
        }
        let rules = self.program.sides.iter().map(|side| side.rule).collect();
        self.find_rule("side", name, rules).map(SideId::new)
    }

    /// The sides that some names of sides and teams stand for.
    pub fn named_sides<'e>(self, written: impl IntoIterator<Item = &'e ast::Expr>) -> Vec<SideId> {
        let mut sides = Vec::new();
        for expr in written {
            let ast::ExprKind::Name(text) = &expr.kind else {
                let message = "expected the name of a side or a team";
                let hint = "this cannot change during a game";
                self.errors.error(Code::NotConstant, expr.span, message, hint);
                continue;
            };
            match self.symbols.global(text) {
                Some(Global::Team(team)) => {
                    self.notes.global(text, expr.span);
                    sides.extend(&self.program[team].sides);
                }
                _ => sides.extend(self.side_named(&Name { text: text.clone(), span: expr.span })),
            }
        }
        sides
    }

    pub fn phase_named(self, name: &Name) -> Checked<PhaseId> {
        let rules = self.program.phases.iter().map(|phase| phase.rule).collect();
        self.find_rule("phase", name, rules).map(PhaseId::new)
    }

    pub fn ending_named(self, name: &Name) -> Checked<EndingId> {
        let rules = self.program.endings.iter().map(|ending| ending.rule).collect();
        self.find_rule("ending", name, rules).map(EndingId::new)
    }

    pub fn read(self, slot: Slot, span: Span) -> Typed {
        let ty = self.symbols.fields.types[slot.field.index()].clone();
        Typed::new(Op::Field(slot), ty, span)
    }

    /// The fields that something known to be of `kind` might have.
    pub fn fields_of(self, owner: Owner, kind: Option<KindId>) -> Vec<FieldId> {
        let program = &self.program;
        let is_settled = |&kind: &KindId| {
            program[kind].class != KindClass::Trait
                && !self.symbols.fields.orphans.iter().any(|&orphan| program.is_a(kind, orphan))
        };
        let Some(kind) = kind.filter(is_settled) else {
            return (0..program.fields.len())
                .map(FieldId::new)
                .filter(|&field| program[field].owner == owner)
                .collect();
        };
        let related =
            program.kinds.iter().zip(&self.symbols.fields.of_kind).filter(|(other, _)| {
                other.lineage.contains(&kind)
                    || (other.class == KindClass::Trait && owner == Owner::Unit)
            });
        related.flat_map(|(_, fields)| fields).copied().collect()
    }

    pub fn field_of(self, owner: Owner, kind: Option<KindId>, name: &Name) -> Checked<FieldId> {
        let (base, place) = match owner {
            Owner::Unit => (Type::Unit, "`unit`"),
            Owner::Place => (Type::Place, "`terrain`"),
            _ => (Type::Side, "`side`"),
        };
        let hint = format!("declare it in the {place}, as in `{}: int = 0`", name.text);
        self.field_among(
            &self.fields_of(owner, kind),
            &base.clone(),
            name,
            &self.types().describe(&Ty { base, kind }),
            &hint,
        )
    }

    pub fn field_among(
        self,
        fields: &[FieldId],
        holder: &Type,
        name: &Name,
        subject: &str,
        hint: &str,
    ) -> Checked<FieldId> {
        self.notes.offer_fields(&name.text, fields, holder);
        let name_of = |field: &FieldId| self.program.name(self.program[*field].rule);
        if let Some(field) = fields.iter().find(|field| name_of(field) == name.text) {
            self.notes.field(*field, name.span);
            return Ok(*field);
        }
        if self.errors.was_broken(&name.text) || self.symbols.fields.broken.contains(&name.text) {
            return Err(Reported);
        }
        let error =
            Diagnostic::error(Code::UnknownField, format!("{subject} has no `{}`", name.text))
                .at(name.span)
                .suggest(
                    &name.text,
                    fields
                        .iter()
                        .map(name_of)
                        .chain(properties(holder, self.is_table).map(|row| row.name)),
                )
                .or_hint(hint);
        Err(self.errors.report(error))
    }

    /// Where a unit and a record share a name: the record, if a value of type `ty` could be it.
    pub fn namesake(self, name: &Name, ty: &Ty) -> Option<KindId> {
        let (record, wanted) = (self.symbols.namesake(&name.text)?, ty.kind?);
        (self.types().field_owner(wanted) == Owner::Record).then(|| {
            self.notes.global(self.program.name(self.program[record].rule), name.span);
            record
        })
    }

    /// What is wanted of a value that stands beside one of type `ty`.
    pub fn beside(self, ty: Ty) -> Ty {
        let settles_namesakes = |kind: &KindId| {
            !self.symbols.full_names.is_empty() && self.types().field_owner(*kind) == Owner::Record
        };
        let kind = ty.kind.filter(settles_namesakes);
        self.types().widened(Ty { kind, ..ty })
    }

    /// The kind called `name`, if a value of type `ty` could be of it.
    pub fn tested_kind(self, name: &Name, ty: &Ty) -> Checked<KindId> {
        if matches!(&*name.text, "revealed" | "visible")
            && self.symbols.global(&name.text).is_none()
        {
            let message = format!("a unit cannot be asked whether it is `{}`", name.text);
            let hint = "write `is not hidden`, or `is not masked`";
            return self.errors.refuse(Code::UnknownName, name.span, &message, hint);
        }
        let kind = self.namesake(name, ty).map_or_else(|| self.kind_named(name), Ok)?;
        if ty.base == Type::Kind || ty.base == self.types().instance_of(kind).base {
            return Ok(kind);
        }
        let message = format!("{} is never `{}`", self.types().describe(ty), name.text);
        let hint = if ty.base == Type::Unit {
            "to ask where a unit stands, write `UNIT.place is ...`"
        } else {
            "only units have kinds, and only places have terrain"
        };
        self.errors.refuse(Code::WrongType, name.span, &message, hint)
    }

    /// The position of `name` among `known`, or an error that says there is no such `what`.
    pub fn find(self, what: &str, name: &Name, known: &[String]) -> Checked<usize> {
        if let Some(index) = known.iter().position(|known| *known == name.text) {
            self.notes.found(what, name);
            return Ok(index);
        }
        self.notes.offer_known(&name.text, what, known);
        if self.errors.was_broken(&name.text) {
            return Err(Reported);
        }
        let code = if what == "event" { Code::UnknownEvent } else { Code::UnknownName };
        let mut error = Diagnostic::error(code, format!("there is no {what} `{}`", name.text))
            .at(name.span)
            .suggest(&name.text, known.iter().map(String::as_str));
        if (1..=20).contains(&known.len()) {
            let known = scn_diagnostic::join_or(known.iter().map(|name| format!("`{name}`")));
            error = error.or_hint(format!("it could be {known}"));
        }
        Err(self.errors.report(error.or_hint("check the spelling, or declare it")))
    }

    /// Like [`Self::find`], among the names of some rules.
    pub fn find_rule(self, what: &str, name: &Name, rules: Vec<RuleId>) -> Checked<usize> {
        if let Some(index) = rules.iter().position(|&rule| self.program.name(rule) == name.text) {
            self.notes.found(what, name);
            return Ok(index);
        }
        let names: Vec<String> = rules.iter().map(|&rule| self.program.name(rule).into()).collect();
        self.find(what, name, &names)
    }

    pub fn resolve_type(self, written: &TypeName) -> Checked<Ty> {
        let ty = if written.kind {
            Ty { base: Type::Kind, kind: Some(self.kind_named(&written.name)?) }
        } else {
            self.named_type(&written.name)?
        };
        Ok(if written.list { ty.list() } else { ty })
    }

    fn named_type(self, name: &Name) -> Checked<Ty> {
        let declared = match self.symbols.global(&name.text) {
            Some(Global::Kind(kind)) => Some(self.types().instance_of(kind)),
            Some(Global::Enum(id)) => Some(Type::Enum(id).into()),
            _ => None,
        };
        if let Some(ty) = declared {
            self.notes.global(&name.text, name.span);
            return Ok(ty);
        }
        let mut types: Vec<(String, Type)> =
            BUILT_IN.map(|(name, ty)| (name.to_owned(), ty)).into();
        let made = [DIRECTION].into_iter().chain(self.program.region_type);
        types.extend(made.map(|id| (self.program[id].name.clone(), Type::Enum(id))));
        if let Some((_, ty)) = types.iter().find(|(known, _)| *known == name.text) {
            self.notes.built_in(Sort::Type, &name.text, name.span);
            return Ok(ty.clone().into());
        }
        self.notes.offer_types(&name.text, self.symbols, types.iter().map(|(name, _)| name));
        if self.errors.was_broken(&name.text) {
            return Err(Reported);
        }
        let declared = self
            .symbols
            .globals
            .iter()
            .filter(|(_, (g, _))| matches!(g, Global::Kind(_) | Global::Enum(_)));
        let known = types.iter().map(|(name, _)| name).chain(declared.map(|(name, _)| name));
        let error =
            Diagnostic::error(Code::UnknownName, format!("there is no type `{}`", name.text))
                .at(name.span)
                .suggest(&name.text, known.map(String::as_str))
                .or_hint(match name.text.as_str() {
                    "region" => "it comes with the first `region` line in a map that is no secret",
                    _ => "the usual types are int, bool, fraction, length, side, unit and place",
                });
        Err(self.errors.report(error))
    }

    pub fn kind_named(self, name: &Name) -> Checked<KindId> {
        if let Some(Global::Kind(kind)) = self.symbols.global(&name.text) {
            self.notes.global(&name.text, name.span);
            return Ok(kind);
        }
        let rules = self.program.kinds.iter().map(|kind| kind.rule).collect();
        self.find_rule("unit, trait or terrain", name, rules).map(KindId::new)
    }

    pub fn signature(self, written: &[ast::Parameter]) -> Signature {
        let mut signature = Signature::new();
        for ast::Parameter { name, ty } in written {
            if signature.iter().any(|(earlier, _)| *earlier == name.text) {
                let message = format!("two parameters are called `{}`", name.text);
                let hint = "give one of them another name";
                self.errors.error(Code::DuplicateName, name.span, &message, hint);
            }
            let ty = match ty {
                Some(ty) => self.resolve_type(ty),
                None => {
                    let hint = format!("write it after a colon, as in `{}: int`", name.text);
                    let message = "this parameter needs a type";
                    self.errors.refuse(Code::Incomplete, name.span, message, &hint)
                }
            };
            signature.push((name.text.clone(), ty.ok()));
        }
        signature
    }
}
