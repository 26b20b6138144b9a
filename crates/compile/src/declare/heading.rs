//! What a file says about itself: its language, title, options and types.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_space::grid::DIRECTIONS;
use scn_syntax::ast::{self, DeclarationKind as D, Name, OptionType};

use super::constants;
use crate::draft::Draft;
use crate::entries::Entry;
use crate::errors::Checked;
use crate::symbols::Global;
use crate::types::Ty;

/// The version of the language that this compiler reads.
pub const LANGUAGE_VERSION: i64 = 1;

/// Says whether it is a scenario.
pub fn declare_heading(draft: &mut Draft<'_>, entries: &[Entry<'_>]) -> bool {
    let mut is_scenario = false;
    for entry in entries {
        let span = entry.declaration.span;
        match entry.kind() {
            D::Language(version) if *version != LANGUAGE_VERSION => {
                let message = format!(
                    "this file is written in language {version}, and this scn reads language {LANGUAGE_VERSION}"
                );
                let hint = "update scn, or correct the number";
                draft.errors.error(Code::LanguageVersion, span, &message, hint);
            }
            D::Title { is_pack: false, .. } if is_scenario => {
                let hint = "a file that others `use` starts with `pack`, or with no heading; to build on a whole scenario, write `based on` after your title";
                draft.errors.misplaced(span, "a scenario has one `scenario` line", hint);
            }
            D::Title { is_pack: true, title, .. } if span.file != 0 => {
                draft.program.packs.push(Pack { title: title.text.clone(), file: span.file });
            }
            D::Title { is_pack, title, .. } => {
                is_scenario |= !is_pack;
                draft.program.title.clone_from(&title.text);
                draft.described.words.retain(|(about, ..)| *about != Worded::Story);
                draft.described.add(Worded::Story, None, entry.doc());
            }
            _ => {}
        }
    }
    is_scenario
}

pub fn declare_enums(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    let directions = DIRECTIONS.map(|name| Name { text: name.to_owned(), span: Span::default() });
    add_enum(draft, "direction", directions.iter().collect(), None);
    for entry in entries {
        if let D::Enum { name, variants } = entry.kind() {
            let id = add_enum(draft, &name.text, names_of(variants), entry.secret);
            draft.declare(name, Global::Enum(id));
        }
    }
}

fn names_of(variants: &[ast::Variant]) -> Vec<&Name> {
    variants.iter().map(|variant| &variant.name).collect()
}

fn add_enum(
    draft: &mut Draft<'_>,
    name: &str,
    variants: Vec<&Name>,
    secret: Option<SecretId>,
) -> EnumId {
    let id = EnumId::new(draft.program.enums.len());
    for (value, variant) in variants.iter().enumerate() {
        let meanings = draft.symbols.variants.entry(variant.text.clone()).or_default();
        let repeated = meanings.iter().any(|(owner, _)| *owner == id);
        meanings.push((id, value as i64));
        if repeated {
            let message = format!("`{}` is listed twice", variant.text);
            draft.errors.error(Code::DuplicateName, variant.span, &message, "remove one");
        }
    }
    let variants = variants.iter().map(|variant| variant.text.clone()).collect();
    let (name, rule, variant_rules) = (name.to_owned(), None, Vec::new());
    draft.program.enums.push(Enum { name, variants, rule, variant_rules, secret });
    id
}

pub fn declare_options(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for (entry, option) in each!(entries, Option) {
        let Ok(ty) = option_type(draft, option, entry) else {
            draft.declare(&option.name, Global::Broken);
            continue;
        };
        draft.declare(&option.name, Global::Option(OptionId::new(draft.program.options.len())));
        let rule = draft.rule(RuleClass::Option, &option.name, entry);
        draft.program.options.push(GameOption { rule, default: ty.blank(), ty, range: None });
    }
}

fn option_type(
    draft: &mut Draft<'_>,
    option: &ast::OptionDecl,
    entry: &Entry<'_>,
) -> Checked<Type> {
    let Name { text: name, span } = &option.name;
    let written = match entry.option_form().0 {
        Some(OptionType::OneOf(variants)) => {
            return Ok(Type::Enum(add_enum(draft, name, names_of(variants), entry.secret)));
        }
        Some(OptionType::Named(written)) => written,
        None => {
            let hint = format!("write it after a colon, as in `option {name}: int = 3`");
            return draft.errors.refuse(Code::Incomplete, *span, "this option needs a type", &hint);
        }
    };
    match draft.lookup().resolve_type(written)?.base {
        ty @ (Type::Bool
        | Type::Int
        | Type::Target
        | Type::Fraction
        | Type::Length
        | Type::Enum(_)
        | Type::Map) => Ok(ty),
        _ => draft.errors.refuse(
            Code::WrongType,
            written.name.span,
            "an option cannot have this type",
            "an option is a bool, int, target, fraction, length, map, or `one of` some names",
        ),
    }
}

pub fn define_options(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for (entry, option) in each!(entries, Option) {
        let Some(Global::Option(id)) = draft.symbols.global(&option.name.text) else { continue };
        if let Some(range) = entry.option_form().1 {
            draft.program.options[id.index()].range = option_range(draft, id, range).ok();
        }
        if let Ok(default) = option_value(draft, id, &option.default) {
            draft.program.options[id.index()].default = default;
        }
    }
}

fn option_range(draft: &mut Draft<'_>, id: OptionId, range: &ast::Expr) -> Checked<(i64, i64)> {
    let ty = draft.program[id].ty.clone();
    if !matches!(ty, Type::Int | Type::Target | Type::Length) {
        let message = "only whole numbers and lengths can be given a range";
        return draft.errors.refuse(Code::WrongType, range.span, message, "leave out the `in ...`");
    }
    let (low, high) = constants::range_ends(draft, range)?;
    let ty = Ty::from(ty);
    Ok((constants::literal(draft, low, &ty)?, constants::literal(draft, high, &ty)?))
}

/// A value for an option, which must be within its range.
pub fn option_value(draft: &mut Draft<'_>, id: OptionId, written: &ast::Expr) -> Checked<i64> {
    let GameOption { ty, range, rule, .. } = draft.program[id].clone();
    let value = constants::literal(draft, written, ty.clone())?;
    if range.is_some_and(|(low, high)| !(low..=high).contains(&value))
        || (ty.is_optional() && value == NONE)
    {
        let message = format!("the option `{}` cannot have this value", draft.program.name(rule));
        let hint = "keep to the option's range, or widen it";
        return draft.errors.refuse(Code::BadOption, written.span, &message, hint);
    }
    Ok(value)
}

/// Enters the declarations that have no name. Each rule spans the code that it is about.
pub fn declare_nameless_rules(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for entry in entries {
        let (class, name) = match entry.kind() {
            D::Turn(_) => (RuleClass::Turn, "The turn"),
            D::Sight { .. } => (RuleClass::Sight, "Sight"),
            D::Victory(_) => (RuleClass::Victory, "How to win"),
            D::Winner(_) => (RuleClass::Winner, "Who wins"),
            _ => continue,
        };
        draft.rule(class, &Name { text: name.to_owned(), span: entry.declaration.extent }, entry);
    }
}
