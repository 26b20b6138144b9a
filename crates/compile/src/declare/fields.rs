//! Variables, tracks, and the fields of sides, units and places.

use scn_diagnostic::{Code, Diagnostic};
use scn_ir::*;
use scn_syntax::ast::{self, DeclarationKind as D, Member, Name, TypeName};

use super::{cards, constants, resets};
use crate::draft::Draft;
use crate::entries::Entry;
use crate::errors::{Checked, Reported};
use crate::expr::nones::Stored;
use crate::lookup::Lookup;
use crate::none_numbers::is_number;
use crate::symbols::Global;
use crate::types::properties;

pub fn declare_variables(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for entry in entries {
        let field = match entry.kind() {
            D::Variable(field) => field.clone(),
            D::Track(track) => ast::Field {
                doc: ast::Doc::default(),
                title: None,
                is_unlisted: false,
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
        let id = add_field(draft, Owner::Game, &field, entry.secret);
        id.iter().for_each(|&id| draft.describe(draft.program[id].rule, entry));
        draft.declare(&field.name, id.map_or(Global::Broken, Global::Variable));
    }
}

/// Enters a field. Units of different kinds share a field of one name, as do sides and places.
pub fn add_field(
    draft: &mut Draft<'_>,
    owner: Owner,
    field: &ast::Field,
    secret: Option<SecretId>,
) -> Checked<FieldId> {
    let name = &field.name;
    let holder = match owner {
        Owner::Unit => Type::Unit,
        Owner::Place => Type::Place,
        Owner::Side => Type::Side,
        Owner::Game | Owner::Doctrine | Owner::Record => Type::Nothing,
    };
    if properties(&holder, draft.is_table).any(|row| row.name == name.text) {
        let message = format!("`{}` is built in here", name.text);
        let hint = "give this field another name";
        return draft.errors.refuse(Code::DuplicateName, name.span, &message, hint);
    }
    let key = (owner, name.text.clone());
    let ty = draft.lookup().resolve_type(&field.ty).inspect_err(|_| {
        draft.symbols.fields.broken.insert(name.text.clone());
    })?;
    let secret_to = field.secrecy.as_ref().map(|secrecy| draft.lookup().named_sides(&secrecy.to));
    if owner == Owner::Record && (field.each_turn || field.secrecy.is_some()) {
        let message = "a record's field never changes, and is known to all who know the record";
        let hint = "keep what changes or is secret in a field of the unit";
        draft.symbols.fields.broken.insert(name.text.clone());
        return Err(draft.errors.misplaced(name.span, message, hint));
    }
    if field.shown && owner != Owner::Unit {
        let hint = "other values are public unless they are `secret`";
        draft.errors.misplaced(name.span, "only a unit's field can be `shown`", hint);
    }
    if let Some(&id) = draft
        .symbols
        .fields
        .by_name
        .get(&key)
        .filter(|_| !matches!(owner, Owner::Game | Owner::Doctrine))
    {
        let first = &draft.program[id];
        let span = draft.program[first.rule].span;
        if (&first.ty, &first.secret_to, first.shown) != (&ty.base, &secret_to, field.shown) {
            let error = Diagnostic::error(
                Code::DuplicateName,
                format!("`{}` is declared in two different ways", name.text),
            )
            .label(name.span, "here")
            .label(span, "and here")
            .hint("fields of one name must agree in type and secrecy; rename one");
            draft.errors.report(error);
            return Ok(id);
        }
        if field.each_turn != draft.symbols.fields.resets.contains(&id) {
            let message =
                format!("`{}` starts afresh each turn in only one of its declarations", name.text);
            let error = Diagnostic::error(Code::DuplicateName, message).label(name.span, "here");
            let hint = "write `each turn` on both or on neither, or rename one";
            draft.errors.report_new(error.label(span, "and here").hint(hint));
        }
        if draft.symbols.fields.types[id.index()].kind != ty.kind {
            draft.symbols.fields.types[id.index()].kind = None;
        }
        describe(draft, draft.program[id].rule, field, secret);
        return Ok(id);
    }
    let id = FieldId::new(draft.program.fields.len());
    let rule = draft.add_rule(RuleClass::Field, name, secret);
    describe(draft, rule, field, secret);
    let shown = field.shown;
    draft.program.fields.push(Field {
        rule,
        owner,
        ty: ty.base.clone(),
        default: None,
        secret_to,
        shown,
        track: None,
        pile: None,
        given: None,
    });
    let needs_flag = is_number(&ty.base)
        && owner != Owner::Doctrine
        && draft.symbols.nones.needs_flag(owner, &name.text);
    draft.symbols.fields.types.push(ty);
    draft.symbols.fields.by_name.insert(key, id);
    if field.each_turn {
        resets::reset_each_turn(draft, id, name.span);
    }
    if needs_flag {
        draft.program.fields[id.index()].given =
            Some(add_field(draft, owner, &flag_for(field), secret)?);
    }
    Ok(id)
}

/// What tells a number's `none` from its 0. No text can name it, and it reads as what it answers.
fn flag_for(number: &ast::Field) -> ast::Field {
    let name = |text: String| Name { text, span: number.name.span };
    ast::Field {
        doc: ast::Doc::default(),
        name: name(format!("{} is not none", number.name.text)),
        title: None,
        is_unlisted: true,
        ty: TypeName { list: false, kind: false, name: name("bool".to_owned()) },
        default: None,
        ..number.clone()
    }
}

/// Of the declarations that share a field, the first with a title or with words gives them.
fn describe(draft: &mut Draft<'_>, id: RuleId, field: &ast::Field, secret: Option<SecretId>) {
    let (rule, about) = (&mut draft.program.rules[id.index()], Worded::Rule(id));
    if secret == rule.secret {
        rule.is_listed &= !field.is_unlisted;
        if let Some(title) = field.title.as_ref().filter(|_| rule.title.is_empty()) {
            rule.title.clone_from(&title.text);
        }
    }
    if !field.doc.is_empty() && draft.described.words.iter().all(|(other, ..)| *other != about) {
        draft.described.add(about, secret, &field.doc);
    }
}

pub fn define_variables(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for (_, variable) in each!(entries, Variable) {
        if let Some(Global::Variable(id)) = draft.symbols.global(&variable.name.text) {
            define_default(draft, id, variable.default.as_ref());
        }
    }
    for (_, track) in each!(entries, Track) {
        define_track(draft, track).ok();
    }
}

pub fn define_default(draft: &mut Draft<'_>, field: FieldId, default: Option<&ast::Expr>) {
    let values = default.and_then(|it| starting_values(draft, field, it).ok());
    for (field, value) in values.unwrap_or_default() {
        draft.program.fields[field.index()].default = Some(value);
    }
}

/// That of a field, and of its flag if it has one.
fn starting_values(
    draft: &mut Draft<'_>,
    field: FieldId,
    written: &ast::Expr,
) -> Checked<Vec<(FieldId, Expr)>> {
    let ty = draft.symbols.fields.types[field.index()].clone();
    let stored = Stored::of(&ty.base, written);
    let value = constants::constant(draft, &stored.written, &ty)?;
    let flag = stored.flag(draft, field, &value)?;
    Ok([(field, value)].into_iter().chain(flag).collect())
}

fn define_track(draft: &mut Draft<'_>, track: &ast::Track) -> Checked<()> {
    let Some(Global::Variable(id)) = draft.symbols.global(&track.name.text) else {
        return Err(Reported);
    };
    let (low, high) = constants::range_ends(draft, &track.range)?;
    define_default(draft, id, track.start.as_ref().or(Some(low)));
    let int = Type::Int.into();
    let (low, high) =
        (constants::constant(draft, low, &int), constants::constant(draft, high, &int));
    let options = draft.program.default_options();
    let value = |expr: Option<&Expr>| draft.program.constant(expr?, &options);
    let values =
        [low.as_ref().ok(), draft.program[id].default.as_ref(), high.as_ref().ok()].map(value);
    if let [Some(low), Some(start), Some(high)] = values
        && !(low..=high).contains(&start)
    {
        let error = Diagnostic::error(
            Code::Misplaced,
            format!("this track would start at {start}, which is not in {low}..{high}"),
        );
        let hint = "write the lower end first, and start it within them";
        draft.errors.report_new(error.at(track.range.span).hint(hint));
    }
    let event = draft.lookup().event_named(&track.name)?;
    draft.program.fields[id.index()].track = Some(Track { low: low?, high: high?, event });
    Ok(())
}

/// The starting values that some members give. `kind` limits which fields may be set.
pub fn member_values(
    draft: &mut Draft<'_>,
    owner: Owner,
    members: &[Member],
    kind: Option<KindId>,
) -> Vec<(FieldId, Expr)> {
    draft.errors.report_repeats(members.iter().map(|member| match member {
        Member::Field(field) => (&*field.name.text, field.name.span),
        Member::Setting(name, _) => (&*name.text, name.span),
        Member::MaskedAs(name) => ("masked as", name.span),
        Member::DrawnAs(name) | Member::Picture(name) => ("drawn as", name.span),
        Member::Counter(span, _) => ("counter {}", *span),
    }));
    let is_card = kind.is_some_and(|kind| draft.program.card(kind.0.into()).is_some());
    let mut values = Vec::new();
    for member in members {
        let (name, value) = match member {
            Member::Field(field)
                if draft.symbols.fields.by_name.contains_key(&(owner, field.name.text.clone())) =>
            {
                let Some(default) = &field.default else { continue };
                (&field.name, default.clone())
            }
            Member::Setting(name, None) if name.text == "hidden" && owner == Owner::Unit => {
                continue;
            }
            Member::Setting(name, _) if name.text == cards::COPIES && is_card => continue,
            Member::Setting(name, value) => {
                let yes = ast::Expr { kind: ast::ExprKind::Bool(true), span: name.span };
                (name, value.clone().unwrap_or(yes))
            }
            Member::MaskedAs(name) if owner != Owner::Unit => {
                let hint = "make the value `secret` instead";
                draft.errors.misplaced(name.span, "only a unit can be masked", hint);
                continue;
            }
            Member::Field(_)
            | Member::MaskedAs(_)
            | Member::DrawnAs(_)
            | Member::Picture(_)
            | Member::Counter(..) => continue,
        };
        let Ok(field) = settable_field(draft.lookup(), owner, name, kind) else { continue };
        values.extend(starting_values(draft, field, &value).unwrap_or_default());
    }
    values
}

fn settable_field(
    lookup: Lookup<'_>,
    owner: Owner,
    name: &Name,
    kind: Option<KindId>,
) -> Checked<FieldId> {
    let fields = match kind {
        Some(kind) => lookup.symbols.fields.of_kind[kind.index()].clone(),
        None => lookup.fields_of(owner, None),
    };
    let subject =
        kind.map_or("this", |kind| lookup.program.name(lookup.program[kind].rule)).to_owned();
    let hint = format!("to give it a new field, write `{}: TYPE = VALUE`", name.text);
    lookup.field_among(&fields, &Type::Kind, name, &subject, &hint)
}
