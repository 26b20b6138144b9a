//! `thing.field`.

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Name};

use crate::checker::{Checked, Checker, Reported};
use crate::index::Sort;
use crate::scope::Global;
use crate::types::{Ty, Typed};

/// What each sort of thing has without its being declared.
pub fn properties(owner: Owner, is_table: bool) -> &'static [&'static str] {
    match owner {
        Owner::Unit if is_table => &["side", "place", "kind", "position", "facing", "level"],
        Owner::Place if is_table => &["terrain", "position", "part_of"],
        Owner::Unit => &["side", "place", "kind"],
        Owner::Place => &["terrain", "column", "row"],
        Owner::Side => &["player"],
        Owner::Game | Owner::Doctrine => &[],
    }
}

impl Checker<'_> {
    pub fn access(&mut self, owner: &ast::Expr, name: &Name) -> Checked<Typed> {
        let names_kind = matches!(&owner.kind, ExprKind::Name(kind) if matches!(self.global(kind), Some(Global::Kind(_))));
        let context = if names_kind { Type::Kind } else { Type::Place };
        let thing = self.expr(owner, Some(&context.into()))?;
        let span = owner.span.to(name.span);
        let built_in = match thing.expr.ty {
            Type::Unit => properties(Owner::Unit, self.is_table),
            Type::Place => properties(Owner::Place, self.is_table),
            Type::Side => properties(Owner::Side, self.is_table),
            Type::Point => &["x", "y", "level", "place"],
            _ => &[],
        };
        if built_in.contains(&name.text.as_str()) {
            self.note_built_in(Sort::Field, &name.text, name.span);
        }
        self.offer_fields(&name.text, &[], built_in);
        if self.is_table
            && let Some(value) = self.table_property(&thing, &name.text, span)?
        {
            return Ok(value);
        }
        let property = |builtin, ty: Ty| {
            Ok(Typed::new(Op::Builtin(builtin, vec![thing.expr.clone()]), ty, span))
        };
        let kind_of_thing = Ty { base: Type::Kind, kind: thing.kind };
        let holder = match (&thing.expr.ty, name.text.as_str()) {
            (Type::Unit, "side") => return property(Builtin::SideOf, Type::Side.into()),
            (Type::Unit, "place") => return property(Builtin::PlaceOf, Type::Place.into()),
            (Type::Unit, "kind") => return property(Builtin::KindOf, kind_of_thing),
            (Type::Place, "terrain") => return property(Builtin::TerrainOf, kind_of_thing),
            (Type::Place, "column") if !self.is_table => {
                return property(Builtin::Column, Type::Int.into());
            }
            (Type::Place, "row") if !self.is_table => {
                return property(Builtin::Row, Type::Int.into());
            }
            (Type::Side, "player") => return property(Builtin::PlayerOf, Type::Side.into()),
            (Type::Unit, _) => Owner::Unit,
            (Type::Place, _) => Owner::Place,
            (Type::Side, _) => Owner::Side,
            (Type::Kind, _) => return self.kind_field(thing, name, span),
            (Type::List(_), _) => {
                let hint = format!("for a list of each one's, write `(it.{} for ...)`", name.text);
                return Err(self.expected("one unit, place or side", &thing, &hint));
            }
            _ => {
                return Err(self.expected(
                    "a unit, a place or a side",
                    &thing,
                    "only those have fields",
                ));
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
        let field = self.field_among(&fields, &[], name, &self.describe(&kind.ty()), "a kind has the starting values of its fields; for a unit of that kind, write `the KIND`")?;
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
            properties(owner, self.is_table),
            name,
            &self.describe(&Ty { base, kind }),
            &hint,
        )
    }

    pub fn field_among(
        &mut self,
        fields: &[FieldId],
        built_in: &[&str],
        name: &Name,
        subject: &str,
        hint: &str,
    ) -> Checked<FieldId> {
        self.offer_fields(&name.text, fields, built_in);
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
                .suggest(&name.text, fields.iter().map(name_of).chain(built_in.iter().copied()))
                .or_hint(hint);
        Err(self.report(error))
    }
}
