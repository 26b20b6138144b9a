//! The rules that have a doc comment and no other section: those of each pack, then the scenario's.

use std::collections::BTreeMap;

use maud::{Markup, html};
use scn_ir::*;

use crate::layout::{paragraphs, section};
use crate::sheet::Sheet;

pub fn rules(sheet: Sheet<'_>) -> Markup {
    let program = sheet.program;
    let is_variable = |rule: RuleId| {
        program.fields.iter().any(|it| {
            it.rule == rule && it.pile.is_none() && matches!(it.owner, Owner::Game | Owner::Side)
        })
    };
    let belongs = |&rule: &RuleId| match program[rule].class {
        RuleClass::Definition | RuleClass::Modifier | RuleClass::Movement | RuleClass::Event => {
            true
        }
        RuleClass::Trigger => {
            handler(program, rule).is_some_and(|it| matches!(it.reaction, Reaction::Block(_)))
        }
        RuleClass::Field => is_variable(rule),
        _ => false,
    };
    let all = (0..program.rules.len()).map(RuleId::new);
    let mut rules: Vec<RuleId> =
        all.filter(|&it| sheet.shows(it) && !program[it].doc.is_empty()).filter(belongs).collect();
    rules.sort_by_key(|&rule| program[rule].span);

    // A pack's parts are in a folder of its own name.
    let stem = |pack: &Pack| {
        program.sources.get(pack.file as usize)?.name.rsplit_once('.').map(|(stem, _)| stem)
    };
    let packs: Vec<_> =
        program.packs.iter().filter_map(|it| Some((stem(it)?, &*it.title))).collect();
    let mut chapters: BTreeMap<usize, Vec<RuleId>> = BTreeMap::new();
    for rule in rules {
        let source = program.sources.get(program[rule].span.file as usize);
        let is_from = |&(stem, _): &(&str, &str)| {
            let rest = source.and_then(|source| source.name.strip_prefix(stem));
            rest.is_some_and(|rest| rest.eq_ignore_ascii_case(".scn") || rest.starts_with('/'))
        };
        chapters
            .entry(packs.iter().position(is_from).unwrap_or(packs.len()))
            .or_default()
            .push(rule);
    }
    html! {
        @for (chapter, rules) in chapters {
            @let heading = packs.get(chapter).map(|(_, title)| format!("Basic rules: {title}"));
            @let entries = html! { @for rule in rules { (entry(sheet, rule)) } };
            (section(heading.as_deref().unwrap_or("Special rules"), entries))
        }
    }
}

/// What the doc comments of secret extensions add to the rules that everyone knows.
pub fn additions(sheet: Sheet<'_>) -> Markup {
    let common = sheet.common();
    let addition = |rule: RuleId| {
        let added = sheet.program[rule].doc.strip_prefix(&common.program[rule].doc)?.trim();
        (common.shows(rule) && !added.is_empty())
            .then(|| html! { div.entry { h3 { (sheet.title(rule)) } (paragraphs(added)) } })
    };
    let all = (0..sheet.program.rules.len()).map(RuleId::new).filter_map(addition);
    section("Added to the common rules", html! { @for entry in all { (entry) } })
}

fn handler(program: &Program, rule: RuleId) -> Option<&Handler> {
    program.handlers.iter().find(|handler| handler.rule == rule)
}

/// The compiler calls a handler that has no name after its event and its place in the source.
pub fn handler_title(sheet: Sheet<'_>, rule: RuleId) -> Option<String> {
    let name = sheet.program.name(rule);
    let is_made_up =
        (name.starts_with("on ") || name.starts_with("before ")) && name.ends_with(')');
    (!is_made_up).then(|| sheet.title(rule))
}

fn entry(sheet: Sheet<'_>, rule: RuleId) -> Markup {
    let trigger =
        handler(sheet.program, rule).filter(|_| sheet.program[rule].class == RuleClass::Trigger);
    let title = handler_title(sheet, rule).or_else(|| {
        let bare = Handler { when: None, reaction: Reaction::Block(Vec::new()), ..*trigger? };
        Some(sheet.words().occasion(&bare).0)
    });
    html! { div.run-in { (sheet.entry(rule, &title.unwrap_or_default(), "", &html! {})) } }
}
