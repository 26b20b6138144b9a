//! What players read: sections, titles, and doc comments with their values.

mod phrases;
mod titles;

use std::collections::HashMap;

use scn_diagnostic::{Diagnostic, Span};
use scn_ir::*;
use scn_syntax::ast::{self, Declaration, DeclarationKind as D, Name, OptionType};

use super::constants;
use crate::draft::Draft;
use crate::entries::Entry;
use crate::symbols::Global;

/// Gives a warning for each pair of braces that cannot be filled in.
pub fn define_words(
    draft: &mut Draft<'_>,
    declarations: &[Declaration],
    entries: &[Entry<'_>],
) -> Vec<Diagnostic> {
    declare_types(draft, entries);
    declare_sections(draft, declarations, entries);
    titles::make_up_the_rest(&mut draft.program);
    let warnings = phrases::check_all(draft);
    if draft.errors.is_empty() {
        let program = &mut draft.program;
        lend_to_cards(program);
        let options = program.default_options();
        let settler = Settler::new(program, &options, None).for_words();
        let is_its_own = |wording: &&Wording| match wording.about {
            Worded::Rule(rule) => wording.secret == program[rule].secret,
            _ => true,
        };
        let own = program.wordings.iter().filter(is_its_own);
        program.set_words(own.map(|it| (it.about, it.filled_in(&settler))).collect());
    }
    warnings
}

/// A type or one of its values is a rule only if something is written for players.
fn declare_types(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for entry in entries {
        let (name, variants) = match entry.kind() {
            D::Enum { name, variants } => (name, variants),
            D::Option(option) if let Some(OptionType::OneOf(variants)) = entry.option_form().0 => {
                (&option.name, variants)
            }
            _ => continue,
        };
        let id = match draft.symbols.global(&name.text) {
            Some(Global::Enum(id)) => id,
            Some(Global::Option(option)) if let Type::Enum(id) = draft.program[option].ty => id,
            _ => continue,
        };
        let has_words = !entry.doc().is_empty() || variants.iter().any(|it| !it.doc.is_empty());
        if has_words && matches!(entry.kind(), D::Enum { .. }) {
            draft.program.enums[id.index()].rule = Some(draft.rule(RuleClass::Type, name, entry));
        }
        let rule = |ast::Variant { doc, name, title }: &ast::Variant| {
            (title.is_some() || !doc.is_empty()).then(|| {
                let rule = draft.add_rule(RuleClass::Value, name, entry.secret);
                draft.described.add(Worded::Rule(rule), entry.secret, doc);
                let title = title.as_ref().map_or(spaced(&name.text), |title| title.text.clone());
                draft.program.rules[rule.index()].title = title;
                rule
            })
        };
        let rules = variants.iter().map(rule).collect();
        draft.program.enums[id.index()].variant_rules = rules;
    }
}

/// Enters the sections, and puts each rule in the one that it stands under.
fn declare_sections(draft: &mut Draft<'_>, declarations: &[Declaration], entries: &[Entry<'_>]) {
    let mut by_title = HashMap::new();
    for entry in entries {
        let D::Section { name, when } = entry.kind() else { continue };
        let rule = draft.rule(RuleClass::Section, name, entry);
        let when = when.as_ref().and_then(|it| constants::constant(draft, it, Type::Bool).ok());
        draft.program.sections.push(Section { rule, when });
        by_title.insert(&*name.text, rule);
    }
    let mut reaches = Vec::new();
    find_reaches(declarations, u32::MAX, &mut reaches);
    let section_at = |span: Span| {
        let (_, title) = reaches.iter().rfind(|(reach, _)| reach.contains(span))?;
        by_title.get(&*title.text).copied()
    };
    for rule in draft.program.rules.iter_mut().filter(|it| it.class != RuleClass::Section) {
        rule.section = section_at(rule.span);
    }
    for (rule, replaced) in &draft.described.replaced {
        let section = &mut draft.program.rules[rule.index()].section;
        *section = section.or_else(|| replaced.iter().rev().find_map(|&span| section_at(span)));
    }
}

/// Each `section` line reaches to the end of its file or its `secret` block, unless a later one does.
fn find_reaches<'d>(within: &'d [Declaration], end: u32, found: &mut Vec<(Span, &'d Name)>) {
    for declaration in within {
        match &declaration.kind {
            D::Section { name, .. } => found.push((Span { end, ..declaration.span }, name)),
            D::Secret { rules, .. } => find_reaches(rules, declaration.extent.end, found),
            _ => {}
        }
    }
}

/// A card with no doc comment has that of its nearest ancestor, with its own values.
fn lend_to_cards(program: &mut Program) {
    let mut by_rule: HashMap<RuleId, Vec<Wording>> = HashMap::new();
    for wording in program.wordings.iter().filter(|it| it.own_fields.is_some()) {
        if let Worded::Rule(rule) = wording.about {
            by_rule.entry(rule).or_default().push(wording.clone());
        }
    }
    for index in 0..program.cards.len() {
        let kind = program.cards[index].kind;
        let about = Worded::Rule(program[kind].rule);
        let mut lineage = program[kind].lineage.iter().rev();
        let Some(wordings) = lineage.find_map(|&it| by_rule.get(&program[it].rule)) else {
            continue;
        };
        for wording in wordings {
            let fields = wording.own_fields.iter().flat_map(|(_, fields)| fields).copied();
            let fields: Vec<FieldId> = fields.collect();
            for phrase in wording.passages.iter().flat_map(|passage| &passage.phrases) {
                if let Phrase::Value(Expr { op: Op::Local(local), .. }) = phrase {
                    program.cards[index].worded.extend(fields.get(local.0 as usize));
                }
            }
            if wording.about != about {
                let own_fields = Some((kind, fields));
                program.wordings.push(Wording { about, own_fields, ..wording.clone() });
            }
        }
    }
}
