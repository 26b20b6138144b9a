//! `thing.field`.

use scn_diagnostic::Span;
use scn_ir::builtins::{Meaning, TypeSpec};
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Name};

use super::ExprChecker;
use crate::errors::Checked;
use crate::symbols::Global;
use crate::types::{Ty, Typed, applied, properties};

impl ExprChecker<'_, '_> {
    pub fn access(&mut self, owner: &ast::Expr, name: &Name) -> Checked<Typed> {
        let names_kind = matches!(&owner.kind, ExprKind::Name(kind) if matches!(self.draft.symbols.global(kind), Some(Global::Kind(_))));
        let context = if names_kind { Type::Kind } else { Type::Place };
        let context = Ty { base: context, kind: self.record_with(owner, name) };
        let thing = self.expr(owner, Some(&context))?;
        let span = owner.span.to(name.span);
        self.draft.notes().offer_fields(&name.text, &[], &thing.expr.ty);
        let row = properties(&thing.expr.ty, self.draft.is_table).find(|row| row.name == name.text);
        if let Some(row) = row {
            self.draft.notes().row(row, name.span);
            let (kind, point) = (thing.kind, Type::Point.into());
            let Meaning::Plain(builtin) = row.meaning else {
                return Ok(Typed { expr: self.types().convert(thing, &point)?, kind: None });
            };
            let is_spot = row.parameters[0].1 == TypeSpec::UnitOrPoint;
            let expr = if is_spot { self.types().convert(thing, &point)? } else { thing.expr };
            return Ok(applied(builtin, vec![Typed { expr, kind }], span));
        }
        let holder = match thing.expr.ty {
            Type::Unit => Owner::Unit,
            Type::Place => Owner::Place,
            Type::Side => Owner::Side,
            Type::Kind => return self.kind_field(thing, name, span),
            Type::List(_) => {
                let hint = format!("for a list of each one's, write `(it.{} for ...)`", name.text);
                return Err(self.types().expected("one unit, place or side", &thing, &hint));
            }
            ref other => {
                let hint = match other {
                    Type::Point => "a point has only `x`, `y`, `level` and `place`",
                    _ => "only those have fields",
                };
                return Err(self.types().expected("a unit, a place or a side", &thing, hint));
            }
        };
        let field = self.lookup().field_of(holder, thing.kind, name)?;
        Ok(self.lookup().read(Slot { field, of: Some(Box::new(thing.expr)) }, span))
    }

    /// Where a unit and a record share a name: the record, if only it has this field.
    fn record_with(&self, owner: &ast::Expr, field: &Name) -> Option<KindId> {
        let (ExprKind::Name(name), symbols) = (&owner.kind, &self.draft.symbols) else {
            return None;
        };
        let (record, Global::Kind(other)) = (symbols.namesake(name)?, symbols.global(name)?) else {
            return None;
        };
        let program = &self.draft.program;
        let is_it = |&id: &FieldId| program.name(program[id].rule) == field.text;
        let has_it = |kind: KindId| symbols.fields.of_kind[kind.index()].iter().any(is_it);
        (has_it(record) && !has_it(other)).then_some(record)
    }

    fn kind_field(&mut self, kind: Typed, name: &Name, span: Span) -> Checked<Typed> {
        let has_it = |owner: &Owner| {
            self.draft.symbols.fields.by_name.contains_key(&(*owner, name.text.clone()))
        };
        let guess = [Owner::Unit, Owner::Record].into_iter().find(has_it).unwrap_or(Owner::Place);
        let owner = kind.kind.map_or(guess, |kind| self.types().field_owner(kind));
        let fields = self.lookup().fields_of(owner, kind.kind);
        let hint = match owner {
            Owner::Record => format!("declare it in the `record` or `card`, as in `{}: int = 0`", name.text),
            _ => "a kind has the starting values of its fields; for a unit of that kind, write `the KIND`".to_owned(),
        };
        let subject = self.types().describe(&kind.ty());
        let field = self.lookup().field_among(&fields, &Type::Kind, name, &subject, &hint)?;
        Ok(Typed::new(
            Op::KindValue(field, Box::new(kind.expr)),
            self.draft.symbols.fields.types[field.index()].clone(),
            span,
        ))
    }

    /// The one secret that `written` names, or else the list of units that it selects.
    ///
    /// A secret variable that holds a unit stands for the unit, which is the more common need.
    pub fn secreted(&mut self, written: &ast::Expr) -> Checked<Result<Secreted, Expr>> {
        if let ExprKind::Name(name) = &written.kind
            && let Some(Global::Secret(secret)) =
                self.draft.symbols.global(name).filter(|_| !self.scope.has_local(name))
        {
            self.draft.notes().global(name, written.span);
            return Ok(Ok(Secreted::Rules(secret)));
        }
        let value = self.unthrown(written)?;
        match &value.expr.op {
            _ if value.is(&Type::Unit) => Ok(Ok(Secreted::Unit(value.expr))),
            _ if value.is(&Type::Unit.list()) => Ok(Err(value.expr)),
            Op::Field(slot) if self.draft.program[slot.field].secret_to.is_some() => {
                Ok(Ok(Secreted::Value(slot.clone())))
            }
            _ => Err(self.types().expected(
                "a unit, a secret value or the name of a secret",
                &value,
                "a variable or field is secret if it is declared with `secret`",
            )),
        }
    }
}
