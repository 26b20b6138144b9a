//! Unit types, traits and terrain, and the modifiers of their fields.

use scn_diagnostic::Code;
use scn_ir::*;
use scn_syntax::ast::{self, Member};

use crate::checker::{Checked, Checker};
use crate::entries::Entry;
use crate::scope::{Global, Setting};
use crate::types::{Ty, Typed, all_of};

/// Of all kinds together. Each keeps a starting value for every field that it has or inherits.
const MAX_KIND_FIELDS: usize = 200_000;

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
                parts: Vec::new(),
            });
        }
        let names: Vec<_> = each!(entries, Kind).map(|(_, kind)| &kind.name).collect();
        let mut parents: Vec<Vec<usize>> = Vec::new();
        for (index, (entry, _)) in each!(entries, Kind).enumerate() {
            let id = KindId::new(index);
            let part = |(part, kind): (&Entry<'a>, &ast::Kind)| KindPart {
                secret: entry.secret_of(part),
                title: kind.title.as_ref().map(|title| title.text.clone()),
                parents: kind
                    .parents
                    .iter()
                    .filter_map(|name| self.parent(id, name).ok())
                    .collect(),
                ..KindPart::default()
            };
            let parts: Vec<KindPart> = each!(entry.parts(), Kind).map(part).collect();
            parents.push(parts.iter().flat_map(|it| &it.parents).map(|it| it.index()).collect());
            self.program.kinds[index].parts = parts;
        }
        for (index, lineage) in self.lineages(&names, &parents).into_iter().enumerate() {
            self.program.kinds[index].lineage = lineage.into_iter().map(KindId::new).collect();
        }
    }

    fn parent(&mut self, child: KindId, name: &ast::Name) -> Checked<KindId> {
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
        Ok(parent)
    }

    pub fn field_owner(&self, kind: KindId) -> Owner {
        if self.program[kind].class == KindClass::Terrain { Owner::Place } else { Owner::Unit }
    }

    pub fn declare_kind_fields(&mut self, entries: &[Entry<'a>]) {
        for (index, (entry, _)) in each!(entries, Kind).enumerate() {
            let owner = self.field_owner(KindId::new(index));
            for (position, (part, kind)) in each!(entry.parts(), Kind).enumerate() {
                for member in &kind.members {
                    if let Member::Field(field) = member {
                        let field = self.add_field(owner, field, part.secret);
                        self.program.kinds[index].parts[position].fields.extend(field);
                    }
                }
            }
        }
        let mut count = 0;
        for kind in &self.program.kinds {
            let parts = kind.lineage.iter().flat_map(|&ancestor| &self.program[ancestor].parts);
            let inherited = parts.flat_map(|part| &part.fields);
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
        for (index, (entry, _)) in each!(entries, Kind).enumerate() {
            let mut parts = std::mem::take(&mut self.program.kinds[index].parts);
            for (part, (_, kind)) in parts.iter_mut().zip(each!(entry.parts(), Kind)) {
                self.define_part(KindId::new(index), part, &kind.members);
            }
            self.program.kinds[index].parts = parts;
        }
        self.program.inherit();
    }

    fn define_part(&mut self, id: KindId, part: &mut KindPart, members: &[Member]) {
        // A trait sets fields of whatever it is mixed into.
        let is_open = self.program[id].class == KindClass::Trait
            || self.orphans.iter().any(|&orphan| self.program.is_a(id, orphan));
        let owner = self.field_owner(id);
        part.values = self.member_values(owner, members, (!is_open).then_some(id));
        for member in members {
            match member {
                Member::MaskedAs(name) => part.mask = self.parent(id, name).ok(),
                Member::DrawnAs(name) => {
                    let looks: &[&str] =
                        if owner == Owner::Place { &TERRAIN_LOOKS } else { &UNIT_LOOKS };
                    let looks: Vec<String> = looks.iter().map(|&look| look.to_owned()).collect();
                    part.look = self.find("look", name, &looks).ok().map(|_| name.text.clone());
                }
                Member::Setting(name, None) if name.text == "hidden" => part.starts_hidden = true,
                _ => {}
            }
        }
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
