//! The actions: who may take each, with what, and when.

use scn_diagnostic::join_or;
use scn_ir::*;

use crate::book::{Chapter, Entry, Paragraph, Subject};
use crate::reading::Reading;

pub fn chapter(reading: Reading<'_>) -> Chapter {
    let actions = reading.program.actions.iter().filter(|action| reading.shows(action.rule));
    let actions: Vec<(&Action, String)> = actions.map(|it| (it, phases(reading, it))).collect();
    let count = |phases: &String| actions.iter().filter(|(_, other)| other == phases).count();
    let is_usual =
        |phases: &&String| !phases.is_empty() && count(phases) * 2 > actions.len().max(3);
    let usual = actions.iter().map(|(_, phases)| phases).find(is_usual);
    let text = usual.filter(|usual| count(usual) < actions.len()).map(|usual| {
        Paragraph::plain(format!("An order that names no phase is given in this one: {usual}."))
    });
    let entry = |(action, phases): &(&Action, String)| {
        let phases = match usual {
            Some(usual) if usual == phases => None,
            Some(_) if action.phases.is_empty() && action.interrupts.is_none() => Some("any"),
            _ => Some(phases.as_str()).filter(|it| !it.is_empty()),
        };
        entry(reading, action, phases)
    };
    let chapter = Chapter::new(Subject::Orders, "Orders", actions.iter().map(entry).collect());
    Chapter { text: Vec::from_iter(text), ..chapter }
}

fn phases(reading: Reading<'_>, action: &Action) -> String {
    let rules = action.phases.iter().map(|&phase| reading.program[phase].rule);
    join_or(rules.filter(|&rule| reading.shows(rule)).map(|rule| reading.title(rule)))
}

fn entry(reading: Reading<'_>, action: &Action, phases: Option<&str>) -> Entry {
    let program = reading.program;
    let by = action.by.as_ref().and_then(|by| reading.sides(by));
    let by = by.map(|sides| format!("{} only", reading.names(&sides)));
    let is_one_of_all = |kind: KindId| {
        let actions = program.actions.iter().filter(|it| reading.shows(it.rule));
        actions.filter_map(|it| it.subject.as_ref()?.kind).all(|it| program.is_a(it, kind))
            && program[kind].lineage.len() == 1
    };
    let kind = action.subject.as_ref().and_then(|subject| subject.kind);
    let kind = kind.filter(|&kind| reading.may_show(program[kind].rule) && !is_one_of_all(kind));
    let with = kind.map(|kind| format!("unit: {}", program[kind].title));
    let notes = [
        by,
        with,
        phases.map(|phases| format!("phase: {phases}")),
        action.interrupts.map(|_| "a reaction".to_owned()),
        action.is_secret.then(|| "given in secret".to_owned()),
    ];
    let mut entry = reading.entry(action.rule, notes.into_iter().flatten());
    if entry.text.is_empty() {
        entry.text.extend(action.offer.iter().filter_map(|clause| refusal(reading, clause)));
    }
    entry
}

/// An action with no words may still have its author's reasons for refusing it.
fn refusal(reading: Reading<'_>, clause: &Clause) -> Option<Paragraph> {
    let Clause::Requires { condition, reason } = clause else { return None };
    let [TextPart::Words(words)] = &reason[..] else { return None };
    let is_the_authors = !words.ends_with('`') && reading.folder().value(condition).is_none();
    is_the_authors
        .then(|| Paragraph::item(format!("Not allowed if {}.", words.trim_end_matches('.'))))
}
