//! Unit types, traits and terrain, and the modifiers of their fields.

use scn_diagnostic::Code;
use scn_ir::*;
use scn_syntax::ast::{self, Member};

use super::{art, fields, inheritance, triggers};
use crate::draft::Draft;
use crate::entries::Entry;
use crate::errors::Checked;
use crate::expr::{ExprChecker, nones};
use crate::scope::{InScope, Purpose};
use crate::symbols::Global;
use crate::types::{Ty, Typed, all_of};

/// Of all kinds together. Each keeps a starting value for every field that it has or inherits.
const MAX_KIND_FIELDS: usize = 200_000;

pub fn declare_kinds(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for (entry, kind) in each!(entries, Kind) {
        draft.declare(&kind.name, Global::Kind(KindId::new(draft.program.kinds.len())));
        let rule = draft.rule(RuleClass::Kind, &kind.name, entry);
        let title = each!(entry.parts(), Kind).filter_map(|(_, part)| part.title.as_ref()).last();
        draft.program.kinds.push(Kind {
            rule,
            title: draft.title(title, &kind.name),
            class: match kind.class {
                ast::KindClass::Unit => KindClass::Unit,
                ast::KindClass::Trait => KindClass::Trait,
                ast::KindClass::Record | ast::KindClass::Card | ast::KindClass::Chit => {
                    KindClass::Record
                }
                ast::KindClass::Terrain => KindClass::Terrain,
            },
            unique: kind.unique,
            lineage: Vec::new(),
            mask: None,
            starts_hidden: false,
            look: None,
            picture: None,
            values: Vec::new(),
            parts: Vec::new(),
        });
    }
    let names: Vec<_> = each!(entries, Kind).map(|(_, kind)| &kind.name).collect();
    let mut parents: Vec<Vec<usize>> = Vec::new();
    for (index, (entry, _)) in each!(entries, Kind).enumerate() {
        let id = KindId::new(index);
        let part = |(part, kind): (&Entry<'_>, &ast::Kind)| KindPart {
            secret: entry.secret_of(part),
            title: kind.title.as_ref().map(|title| title.text.clone()),
            parents: kind.parents.iter().filter_map(|name| parent(draft, id, name).ok()).collect(),
            ..KindPart::default()
        };
        let parts: Vec<KindPart> = each!(entry.parts(), Kind).map(part).collect();
        parents.push(parts.iter().flat_map(|it| &it.parents).map(|it| it.index()).collect());
        draft.program.kinds[index].parts = parts;
    }
    for (index, lineage) in
        inheritance::lineages(draft.errors, &names, &parents).into_iter().enumerate()
    {
        draft.program.kinds[index].lineage = lineage.into_iter().map(KindId::new).collect();
    }
}

fn parent(draft: &mut Draft<'_>, child: KindId, name: &ast::Name) -> Checked<KindId> {
    let parent = draft
        .lookup()
        .kind_named(name)
        .inspect_err(|_| draft.symbols.fields.orphans.push(child))?;
    if draft.types().field_owner(parent) != draft.types().field_owner(child) {
        let is_record = |kind| draft.types().field_owner(kind) == Owner::Record;
        let (message, hint) = if is_record(parent) || is_record(child) {
            (
                "a record inherits only from records, and only a record can inherit from one",
                "to give a unit a record, put it in a field, as in `weapon: Weapon = Rifle`",
            )
        } else {
            (
                "units and terrain cannot inherit from each other",
                "a unit inherits from units and traits, and terrain from terrain",
            )
        };
        return draft.errors.refuse(Code::WrongType, name.span, message, hint);
    }
    Ok(parent)
}

pub fn declare_kind_fields(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for (index, (entry, _)) in each!(entries, Kind).enumerate() {
        let owner = draft.types().field_owner(KindId::new(index));
        for (position, (part, kind)) in each!(entry.parts(), Kind).enumerate() {
            for member in &kind.members {
                if let Member::Field(field) = member {
                    let field = fields::add_field(draft, owner, field, part.secret);
                    draft.program.kinds[index].parts[position].fields.extend(field);
                }
            }
        }
    }
    let fields = &mut draft.symbols.fields;
    let changed = each!(entries, Modifier).flat_map(|(_, modifier)| &modifier.changes);
    fields.modified = changed
        .filter_map(|(name, ..)| fields.by_name.get(&(Owner::Unit, name.text.clone())).copied())
        .collect();
    let mut count = 0;
    for kind in &draft.program.kinds {
        let parts = kind.lineage.iter().flat_map(|&ancestor| &draft.program[ancestor].parts);
        let inherited = parts.flat_map(|part| &part.fields);
        let fields: Vec<FieldId> = inherited.take(MAX_KIND_FIELDS - count).copied().collect();
        count += fields.len();
        draft.symbols.fields.of_kind.push(fields);
    }
    if let Some(last) = draft.program.kinds.last().filter(|_| count == MAX_KIND_FIELDS) {
        let hint = format!("all together have fewer than {MAX_KIND_FIELDS}, with those inherited");
        let message = "the units and terrain have too many fields";
        draft.errors.error(Code::TooBig, draft.program[last.rule].span, message, &hint);
    }
}

pub fn define_kinds(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    if draft.symbols.fields.of_kind.iter().map(Vec::len).sum::<usize>() == MAX_KIND_FIELDS {
        return;
    }
    for (index, (entry, _)) in each!(entries, Kind).enumerate() {
        let mut parts = std::mem::take(&mut draft.program.kinds[index].parts);
        for (part, (_, kind)) in parts.iter_mut().zip(each!(entry.parts(), Kind)) {
            define_part(draft, KindId::new(index), part, &kind.members);
        }
        draft.program.kinds[index].parts = parts;
    }
    draft.program.inherit();
}

fn define_part(draft: &mut Draft<'_>, id: KindId, part: &mut KindPart, members: &[Member]) {
    // A trait sets fields of whatever it is mixed into.
    let is_open = draft.program[id].class == KindClass::Trait
        || draft.symbols.fields.orphans.iter().any(|&orphan| draft.program.is_a(id, orphan));
    let owner = draft.types().field_owner(id);
    part.values = fields::member_values(draft, owner, members, (!is_open).then_some(id));
    art::define_art(draft, id, part, members);
    if owner == Owner::Record {
        return;
    }
    for member in members {
        match member {
            Member::MaskedAs(name) => part.mask = parent(draft, id, name).ok(),
            Member::Setting(name, None) if name.text == "hidden" => part.starts_hidden = true,
            _ => {}
        }
    }
}

pub fn define_modifiers(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for (entry, modifier) in each!(entries, Modifier) {
        let rule = draft.rule(RuleClass::Modifier, &modifier.name, entry);
        let checked = ExprChecker::in_rule(draft, Purpose::Condition, entry.secret, &[], |exprs| {
            check_modifier(exprs, modifier, rule)
        });
        draft.program.modifiers.extend(checked);
    }
}

fn check_modifier(
    exprs: &mut ExprChecker<'_, '_>,
    modifier: &ast::Modifier,
    rule: RuleId,
) -> Checked<Modifier> {
    let (unit, is_kind) =
        triggers::bind_narrowed(exprs, &modifier.subject, Some(&Type::Unit.into()))?;
    let so_far = exprs.scope.unnamed_local();
    let when = exprs.optional_condition(modifier.when.as_ref());
    let mut changes = Vec::new();
    for (name, how, value) in &modifier.changes {
        let Ok(field) = exprs.lookup().field_of(Owner::Unit, unit.kind, name) else {
            continue;
        };
        let ty: Ty = exprs.draft.symbols.fields.types[field.index()].clone();
        let value = exprs.scoped(|exprs| {
            exprs.scope.bind_as(&name.text, so_far, Some(ty.clone()));
            exprs.draft.notes().alias(exprs.scope, field);
            let unit = Expr::new(Op::Local(LocalId(0)), Type::Unit, name.span);
            let slot = Slot { field, of: Some(Box::new(unit)) };
            nones::change(exprs, &slot, Typed::new(Op::Local(so_far), ty, name.span), *how, value)
        });
        let Ok((value, flag)) = value else { continue };
        if let Some((_, is_given)) = &flag
            && reads_local(is_given, so_far)
        {
            let message =
                format!("whether `{}` is none cannot depend on its value so far", name.text);
            exprs.errors.error(Code::Circular, is_given.span, &message, "test another field");
        }
        changes.extend([(field, value)].into_iter().chain(flag));
    }
    let when = all_of(is_kind.into_iter().chain(when?));
    Ok(Modifier { rule, priority: modifier.priority, when, changes })
}

fn reads_local(value: &Expr, local: LocalId) -> bool {
    let mut reads = false;
    value.walk(&mut |node| reads |= matches!(node, Node::Expr(it) if it.op == Op::Local(local)));
    reads
}
