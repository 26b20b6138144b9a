//! `thing.field`.

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::builtins::{Definition, Form, Meaning, TypeSpec};
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Name};

use super::builtins::applied;
use crate::checker::{Checked, Checker, Reported};

use crate::scope::Global;
use crate::types::{Ty, Typed};

/// What a thing of this type has without its being declared.
pub fn properties(ty: &Type, is_table: bool) -> impl Iterator<Item = &'static Definition> {
    builtins::available(Form::Property, is_table).filter(move |row| match row.parameters[0].1 {
        TypeSpec::UnitOrPoint => matches!(ty, Type::Unit | Type::Point),
        owner => owner.fixed().as_ref() == Some(ty),
    })
}

impl Checker<'_> {
    pub fn access(&mut self, owner: &ast::Expr, name: &Name) -> Checked<Typed> {
        let names_kind = matches!(&owner.kind, ExprKind::Name(kind) if matches!(self.global(kind), Some(Global::Kind(_))));
        let context = if names_kind { Type::Kind } else { Type::Place };
        let thing = self.expr(owner, Some(&context.into()))?;
        let span = owner.span.to(name.span);
        self.offer_fields(&name.text, &[], &thing.expr.ty);
        let row = properties(&thing.expr.ty, self.is_table).find(|row| row.name == name.text);
        if let Some(row) = row {
            self.note_built_in_row(row, name.span);
            let (kind, point) = (thing.kind, Type::Point.into());
            let Meaning::Plain(builtin) = row.meaning else {
                return Ok(Typed { expr: self.convert(thing, &point)?, kind: None });
            };
            let is_spot = row.parameters[0].1 == TypeSpec::UnitOrPoint;
            let expr = if is_spot { self.convert(thing, &point)? } else { thing.expr };
            return Ok(applied(builtin, vec![Typed { expr, kind }], span));
        }
        let holder = match thing.expr.ty {
            Type::Unit => Owner::Unit,
            Type::Place => Owner::Place,
            Type::Side => Owner::Side,
            Type::Kind => return self.kind_field(thing, name, span),
            Type::List(_) => {
                let hint = format!("for a list of each one's, write `(it.{} for ...)`", name.text);
                return Err(self.expected("one unit, place or side", &thing, &hint));
            }
            ref other => {
                let hint = match other {
                    Type::Point => "a point has only `x`, `y`, `level` and `place`",
                    _ => "only those have fields",
                };
                return Err(self.expected("a unit, a place or a side", &thing, hint));
            }
        };
        let field = self.field_of(holder, thing.kind, name)?;
        Ok(self.read(Slot { field, of: Some(Box::new(thing.expr)) }, span))
    }

    fn kind_field(&mut self, kind: Typed, name: &Name, span: Span) -> Checked<Typed> {
        let of_units = self.fields.contains_key(&(Owner::Unit, name.text.clone()));
        let guess = if of_units { Owner::Unit } else { Owner::Place };
        let owner = kind.kind.map_or(guess, |kind| self.field_owner(kind));
        let fields = self.fields_of(owner, kind.kind);
        let field = self.field_among(&fields, &Type::Kind, name, &self.describe(&kind.ty()), "a kind has the starting values of its fields; for a unit of that kind, write `the KIND`")?;
        Ok(Typed::new(
            Op::KindValue(field, Box::new(kind.expr)),
            self.field_types[field.index()].clone(),
            span,
        ))
    }

    pub fn read(&self, slot: Slot, span: Span) -> Typed {
        let ty = self.field_types[slot.field.index()].clone();
        Typed::new(Op::Field(slot), ty, span)
    }

    /// The fields that something known to be of `kind` might have.
    pub fn fields_of(&self, owner: Owner, kind: Option<KindId>) -> Vec<FieldId> {
        let program = &self.program;
        let is_settled = |&kind: &KindId| {
            program[kind].class != KindClass::Trait
                && !self.orphans.iter().any(|&orphan| program.is_a(kind, orphan))
        };
        let Some(kind) = kind.filter(is_settled) else {
            return (0..program.fields.len())
                .map(FieldId::new)
                .filter(|&field| program[field].owner == owner)
                .collect();
        };
        let related = program.kinds.iter().zip(&self.kind_fields).filter(|(other, _)| {
            other.lineage.contains(&kind)
                || (other.class == KindClass::Trait && owner == Owner::Unit)
        });
        related.flat_map(|(_, fields)| fields).copied().collect()
    }

    pub fn field_of(
        &mut self,
        owner: Owner,
        kind: Option<KindId>,
        name: &Name,
    ) -> Checked<FieldId> {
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
            &self.describe(&Ty { base, kind }),
            &hint,
        )
    }

    pub fn field_among(
        &mut self,
        fields: &[FieldId],
        holder: &Type,
        name: &Name,
        subject: &str,
        hint: &str,
    ) -> Checked<FieldId> {
        self.offer_fields(&name.text, fields, holder);
        let name_of = |field: &FieldId| self.program.name(self.program[*field].rule);
        if let Some(field) = fields.iter().find(|field| name_of(field) == name.text) {
            self.note_field(*field, name.span);
            return Ok(*field);
        }
        if self.was_broken(&name.text) || self.broken_fields.contains(&name.text) {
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
        Err(self.report(error))
    }
}
