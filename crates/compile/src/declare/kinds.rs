//! Unit types, traits and terrain, and the modifiers of their fields.

use std::collections::BTreeMap;

use scn_diagnostic::Code;
use scn_ir::*;
use scn_syntax::ast::{self, Member};

use crate::checker::{Checked, Checker};
use crate::entries::Entry;
use crate::scope::{Global, Setting};
use crate::types::{Ty, Typed, all_of};

/// Of all kinds together. Each keeps a starting value for every field that it has or inherits.
const MAX_KIND_FIELDS: usize = 200_000;

/// What one declaration and its extensions say, before inheritance.
#[derive(Default)]
struct Own {
    values: Vec<(FieldId, Expr)>,
    mask: Option<KindId>,
    hidden: bool,
    look: Option<String>,
}

impl<'a> Checker<'a> {
    pub fn declare_kinds(&mut self, entries: &[Entry<'a>]) {
        for (entry, kind) in each!(entries, Kind) {
            self.declare(&kind.name, Global::Kind(KindId::new(self.program.kinds.len())));
            let rule = self.rule(RuleClass::Kind, &kind.name, entry);
            let title =
                each!(entry.parts(), Kind).filter_map(|(_, part)| part.title.as_ref()).last();
            self.program.kinds.push(Kind {
                rule,
                title: title.unwrap_or(&kind.name).text.clone(),
                class: match kind.class {
                    ast::KindClass::Unit => KindClass::Unit,
                    ast::KindClass::Trait => KindClass::Trait,
                    ast::KindClass::Terrain => KindClass::Terrain,
                },
                unique: kind.unique,
                lineage: Vec::new(),
                mask: None,
                starts_hidden: false,
                look: None,
                values: Vec::new(),
            });
        }
        let names: Vec<_> = each!(entries, Kind).map(|(_, kind)| &kind.name).collect();
        let parents: Vec<Vec<usize>> = (each!(entries, Kind).enumerate())
            .map(|(index, (entry, _))| {
                let written = each!(entry.parts(), Kind).flat_map(|(_, part)| &part.parents);
                written.filter_map(|name| self.parent(KindId::new(index), name).ok()).collect()
            })
            .collect();
        for (index, lineage) in self.lineages(&names, &parents).into_iter().enumerate() {
            self.program.kinds[index].lineage = lineage.into_iter().map(KindId::new).collect();
        }
    }

    fn parent(&mut self, child: KindId, name: &ast::Name) -> Checked<usize> {
        let parent = self.kind_named(name).inspect_err(|_| self.orphans.push(child))?;
        if self.field_owner(parent) != self.field_owner(child) {
            let message = "units and terrain cannot inherit from each other";
            return Err(self.error(
                Code::WrongType,
                name.span,
                message,
                "a unit inherits from units and traits, and terrain from terrain",
            ));
        }
        Ok(parent.index())
    }

    pub fn field_owner(&self, kind: KindId) -> Owner {
        if self.program[kind].class == KindClass::Terrain { Owner::Place } else { Owner::Unit }
    }

    pub fn declare_kind_fields(&mut self, entries: &[Entry<'a>]) {
        let mut own: Vec<Vec<FieldId>> = Vec::new();
        for (index, (entry, _)) in each!(entries, Kind).enumerate() {
            let owner = self.field_owner(KindId::new(index));
            let mut fields = Vec::new();
            for (part, kind) in each!(entry.parts(), Kind) {
                for member in &kind.members {
                    if let Member::Field(field) = member {
                        fields.extend(self.add_field(owner, field, part.secret));
                    }
                }
            }
            own.push(fields);
        }
        let mut count = 0;
        for kind in &self.program.kinds {
            let inherited = kind.lineage.iter().flat_map(|ancestor| &own[ancestor.index()]);
            let fields: Vec<FieldId> = inherited.take(MAX_KIND_FIELDS - count).copied().collect();
            count += fields.len();
            self.kind_fields.push(fields);
        }
        if let Some(last) = self.program.kinds.last().filter(|_| count == MAX_KIND_FIELDS) {
            let hint =
                format!("all together have fewer than {MAX_KIND_FIELDS}, with those inherited");
            let message = "the units and terrain have too many fields";
            self.error(Code::TooBig, self.program[last.rule].span, message, &hint);
        }
    }

    pub fn define_kinds(&mut self, entries: &[Entry<'a>]) {
        if self.kind_fields.iter().map(Vec::len).sum::<usize>() == MAX_KIND_FIELDS {
            return;
        }
        let own: Vec<Own> = (each!(entries, Kind).enumerate())
            .map(|(index, (entry, _))| self.own_members(KindId::new(index), entry))
            .collect();
        for index in 0..own.len() {
            let span = self.program[self.program.kinds[index].rule].span;
            let blank =
                |&field: &FieldId| (field, Expr::blank(self.program[field].ty.clone(), span));
            let mut values: BTreeMap<_, _> = self.kind_fields[index].iter().map(blank).collect();
            let kind = &mut self.program.kinds[index];
            for ancestor in kind.lineage.iter().map(|ancestor| &own[ancestor.index()]) {
                values.extend(ancestor.values.iter().cloned());
                kind.mask = ancestor.mask.or(kind.mask);
                kind.starts_hidden |= ancestor.hidden;
                kind.look = ancestor.look.clone().or(kind.look.take());
            }
            kind.values = values.into_iter().collect();
        }
    }

    fn own_members(&mut self, id: KindId, entry: &Entry<'a>) -> Own {
        let mut own = Own::default();
        // A trait sets fields of whatever it is mixed into.
        let is_open = self.program[id].class == KindClass::Trait
            || self.orphans.iter().any(|&orphan| self.program.is_a(id, orphan));
        for (_, part) in each!(entry.parts(), Kind) {
            own.values.extend(self.member_values(
                self.field_owner(id),
                &part.members,
                (!is_open).then_some(id),
            ));
            for member in &part.members {
                match member {
                    Member::MaskedAs(name) => {
                        own.mask = self.parent(id, name).ok().map(KindId::new)
                    }
                    Member::DrawnAs(name) => {
                        let looks: &[&str] = if self.field_owner(id) == Owner::Place {
                            &TERRAIN_LOOKS
                        } else {
                            &UNIT_LOOKS
                        };
                        let looks: Vec<String> =
                            looks.iter().map(|&look| look.to_owned()).collect();
                        own.look = self.find("look", name, &looks).ok().map(|_| name.text.clone());
                    }
                    Member::Setting(name, None) if name.text == "hidden" => own.hidden = true,
                    _ => {}
                }
            }
        }
        own
    }

    pub fn define_modifiers(&mut self, entries: &[Entry<'a>]) {
        for (entry, modifier) in each!(entries, Modifier) {
            let rule = self.rule(RuleClass::Modifier, &modifier.name, entry);
            let checked = self.in_rule(Setting::Condition, entry.secret, &Vec::new(), |this| {
                this.modifier(modifier, rule)
            });
            self.program.modifiers.extend(checked);
        }
    }

    fn modifier(&mut self, modifier: &ast::Modifier, rule: RuleId) -> Checked<Modifier> {
        let (unit, is_kind) = self.narrowed(&modifier.subject, Some(&Type::Unit.into()))?;
        let so_far = self.unnamed_local();
        let when = self.optional_condition(modifier.when.as_ref());
        let mut changes = Vec::new();
        for (name, how, value) in &modifier.changes {
            let Ok(field) = self.field_of(Owner::Unit, unit.kind, name) else { continue };
            let ty: Ty = self.field_types[field.index()].clone();
            let value = self.scoped(|this| {
                this.bind_as(&name.text, so_far, Some(ty.clone()));
                this.note_alias(field);
                this.assigned_value(Typed::new(Op::Local(so_far), ty, name.span), *how, value)
            });
            changes.extend(value.map(|value| (field, value)));
        }
        let when = all_of(is_kind.into_iter().chain(when?));
        Ok(Modifier { rule, priority: modifier.priority, when, changes })
    }
}
