//! Variables, tracks, and the fields of sides, units and places.

use scn_diagnostic::{Code, Diagnostic};
use scn_ir::*;
use scn_syntax::ast::{self, DeclarationKind as D, Member, Name, TypeName};

use crate::checker::{Checked, Checker, Reported};
use crate::entries::Entry;
use crate::expr::properties;
use crate::scope::{Global, Setting};
use crate::types::Ty;

impl<'a> Checker<'a> {
    pub fn declare_variables(&mut self, entries: &[Entry<'a>]) {
        for entry in entries {
            let field = match entry.kind() {
                D::Variable(field) => ast::Field { doc: entry.doc.to_owned(), ..field.clone() },
                D::Track(track) => ast::Field {
                    doc: entry.doc.to_owned(),
                    name: track.name.clone(),
                    ty: TypeName {
                        list: false,
                        kind: false,
                        name: Name { text: "int".to_owned(), span: track.name.span },
                    },
                    default: None,
                    each_turn: false,
                    secrecy: track.secrecy.clone(),
                    shown: false,
                },
                _ => continue,
            };
            let id = self.add_field(Owner::Game, &field, entry.secret);
            self.declare(&field.name, id.map_or(Global::Broken, Global::Variable));
        }
    }

    /// Enters a field. Units of different kinds share a field of one name, as do sides and places.
    pub fn add_field(
        &mut self,
        owner: Owner,
        field: &ast::Field,
        secret: Option<SecretId>,
    ) -> Checked<FieldId> {
        let name = &field.name;
        let holder = match owner {
            Owner::Unit => Type::Unit,
            Owner::Place => Type::Place,
            Owner::Side => Type::Side,
            Owner::Game | Owner::Doctrine => Type::Nothing,
        };
        if properties(&holder, self.is_table).any(|row| row.name == name.text) {
            let message = format!("`{}` is built in here", name.text);
            return Err(self.error(
                Code::DuplicateName,
                name.span,
                &message,
                "give this field another name",
            ));
        }
        let key = (owner, name.text.clone());
        let ty = self.resolve_type(&field.ty).inspect_err(|_| {
            self.broken_fields.insert(name.text.clone());
        })?;
        let secret_to = field.secrecy.as_ref().map(|secrecy| self.named_sides(&secrecy.to));
        if field.shown && owner != Owner::Unit {
            self.misplaced(
                name.span,
                "only a unit's field can be `shown`",
                "other values are public unless they are `secret`",
            );
        }
        if let Some(&id) =
            self.fields.get(&key).filter(|_| !matches!(owner, Owner::Game | Owner::Doctrine))
        {
            let first = &self.program[id];
            let span = self.program[first.rule].span;
            if (&first.ty, &first.secret_to, first.shown) != (&ty.base, &secret_to, field.shown) {
                let error = Diagnostic::error(
                    Code::DuplicateName,
                    format!("`{}` is declared in two different ways", name.text),
                )
                .label(name.span, "here")
                .label(span, "and here")
                .hint("fields of one name must agree in type and secrecy; rename one");
                self.report(error);
            } else if self.field_types[id.index()].kind != ty.kind {
                self.field_types[id.index()].kind = None;
            }
            return Ok(id);
        }
        let id = FieldId::new(self.program.fields.len());
        let rule = self.add_rule(RuleClass::Field, name, &field.doc, secret);
        let shown = field.shown;
        self.program.fields.push(Field {
            rule,
            owner,
            ty: ty.base.clone(),
            default: None,
            secret_to,
            shown,
            track: None,
        });
        self.field_types.push(ty);
        self.fields.insert(key, id);
        if field.each_turn {
            self.reset_each_turn(id, name.span);
        }
        Ok(id)
    }

    pub fn define_variables(&mut self, entries: &[Entry<'a>]) {
        for (_, variable) in each!(entries, Variable) {
            if let Some(Global::Variable(id)) = self.global(&variable.name.text) {
                self.define_default(id, variable.default.as_ref());
            }
        }
        for (_, track) in each!(entries, Track) {
            self.define_track(track).ok();
        }
    }

    pub fn define_default(&mut self, field: FieldId, default: Option<&ast::Expr>) {
        let ty = self.field_types[field.index()].clone();
        self.program.fields[field.index()].default =
            default.and_then(|d| self.constant(d, &ty).ok());
    }

    fn define_track(&mut self, track: &ast::Track) -> Checked<()> {
        let Some(Global::Variable(id)) = self.global(&track.name.text) else {
            return Err(Reported);
        };
        let (low, high) = self.range_ends(&track.range)?;
        self.define_default(id, track.start.as_ref().or(Some(low)));
        let int = Type::Int.into();
        let (low, high) = (self.constant(low, &int), self.constant(high, &int));
        let event = self.event_named(&track.name)?;
        self.program.fields[id.index()].track = Some(Track { low: low?, high: high?, event });
        Ok(())
    }

    /// The starting values that some members give. `kind` limits which fields may be set.
    pub fn member_values(
        &mut self,
        owner: Owner,
        members: &[Member],
        kind: Option<KindId>,
    ) -> Vec<(FieldId, Expr)> {
        let mut values = Vec::new();
        for member in members {
            let (name, value) = match member {
                Member::Field(field)
                    if self.fields.contains_key(&(owner, field.name.text.clone())) =>
                {
                    let Some(default) = &field.default else { continue };
                    (&field.name, default.clone())
                }
                Member::Setting(name, None) if name.text == "hidden" && owner == Owner::Unit => {
                    continue;
                }
                Member::Setting(name, value) => {
                    let yes = ast::Expr { kind: ast::ExprKind::Bool(true), span: name.span };
                    (name, value.clone().unwrap_or(yes))
                }
                Member::MaskedAs(name) if owner != Owner::Unit => {
                    self.misplaced(
                        name.span,
                        "only a unit can be masked",
                        "make the value `secret` instead",
                    );
                    continue;
                }
                Member::Field(_) | Member::MaskedAs(_) | Member::DrawnAs(_) => continue,
            };
            let Ok(field) = self.settable_field(owner, name, kind) else { continue };
            let ty = self.field_types[field.index()].clone();
            values.extend(self.constant(&value, &ty).map(|value| (field, value)));
        }
        values
    }

    fn settable_field(
        &mut self,
        owner: Owner,
        name: &Name,
        kind: Option<KindId>,
    ) -> Checked<FieldId> {
        let fields = match kind {
            Some(kind) => self.kind_fields[kind.index()].clone(),
            None => self.fields_of(owner, None),
        };
        let subject =
            kind.map_or("this", |kind| self.program.name(self.program[kind].rule)).to_owned();
        let hint = format!("to give it a new field, write `{}: TYPE = VALUE`", name.text);
        self.field_among(&fields, &Type::Kind, name, &subject, &hint)
    }

    /// A value that is settled before a game starts: literals, options, and sums of them.
    pub fn constant(&mut self, written: &ast::Expr, ty: &Ty) -> Checked<Expr> {
        let expr =
            self.in_rule(Setting::Constant, None, &Vec::new(), |this| this.expr_as(written, ty))?;
        let options = self.program.default_options();
        if self.program.constant(&expr, &options).is_some()
            || self.program.constant_list(&expr, &options).is_some()
        {
            return Ok(expr);
        }
        let message = "this must be a value that can be worked out before the game starts";
        let hint = "use numbers, names and options here, and set anything else in `setup`";
        Err(self.error(Code::NotConstant, written.span, message, hint))
    }
}
