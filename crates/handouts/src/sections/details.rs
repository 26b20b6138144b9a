//! Every rule step by step, for settling what a doc comment leaves open.

use maud::{Markup, html};
use scn_ir::*;

use super::special::handler_title;
use crate::layout::{inline, section, steps};
use crate::sheet::{Audience, Sheet};
use crate::words::{Step, Words, capitalised, listed, spaced};

#[derive(PartialEq)]
struct Detail {
    rule: RuleId,
    title: String,
    note: String,
    steps: Vec<Step>,
}

type Chapter = fn(Sheet<'_>) -> Vec<Detail>;

const CHAPTERS: [(&str, Chapter); 4] = [
    ("Phases", phases),
    ("What actions do", actions),
    ("What sets off what", triggers),
    ("Terms and procedures, A to Z", terms),
];

/// On a secret sheet, those rules of which its reader may read more than everyone does.
pub fn details(sheet: Sheet<'_>) -> Markup {
    let everyone = sheet.common();
    let readable = |sheet: Sheet<'_>, chapter: Chapter| {
        let mut details = chapter(sheet);
        details.retain(|it| sheet.is_live(it.rule) && sheet.knows(it.rule) && !it.steps.is_empty());
        details
    };
    let chapter = |(heading, chapter): (&str, Chapter)| {
        let mut details = readable(sheet, chapter);
        if sheet.audience != Audience::Everyone {
            let common = readable(everyone, chapter);
            details.retain(|detail| !common.contains(detail));
        }
        let entries = html! {
            @for Detail { rule, title, note, steps: list } in details {
                "\n"
                div.entry.long[list.iter().map(|step| 1 + step.inner.len()).sum::<usize>() > 12] {
                    h3 { (inline(&title)) (sheet.knowers(rule)) }
                    @if !note.is_empty() { p.note { (inline(&note)) } }
                    (steps(&list))
                }
            }
        };
        match sheet.audience {
            Audience::Everyone => section(heading, entries),
            _ => entries,
        }
    };
    html! {
        @for each in CHAPTERS { (chapter(each)) }
    }
}

fn phases(sheet: Sheet<'_>) -> Vec<Detail> {
    let detail = |phase: &Phase| {
        let words = sheet.words().with_parameters(&phase.parameters);
        let (title, steps) = (capitalised(&spaced(&phase.title)), words.steps(&phase.body, false));
        Detail { rule: phase.rule, title, note: given(&words), steps }
    };
    sheet.program.phases.iter().map(detail).collect()
}

fn actions(sheet: Sheet<'_>) -> Vec<Detail> {
    let detail = |(action, as_all_know): (&Action, &Action)| {
        let words = sheet.words().in_action(action);
        let mut steps = words.steps(&action.body, false);
        let common = sheet.common().words().in_action(as_all_know);
        if sheet.program[action.rule].secret.is_none()
            && common.offer(as_all_know) != words.offer(action)
        {
            steps.splice(..0, words.offer(action));
        }
        Detail { rule: action.rule, title: sheet.title(action.rule), note: String::new(), steps }
    };
    sheet.program.actions.iter().zip(&sheet.common().program.actions).map(detail).collect()
}

fn triggers(sheet: Sheet<'_>) -> Vec<Detail> {
    let detail = |handler: &Handler| {
        let Reaction::Block(block) = &handler.reaction else { return None };
        let (occasion, words) = sheet.words().occasion(handler);
        let (title, note) = match handler_title(sheet, handler.rule) {
            Some(title) => (title, occasion),
            None => (occasion, String::new()),
        };
        Some(Detail { rule: handler.rule, title, note, steps: words.steps(block, false) })
    };
    let is_no_schedule = |it: &&Handler| sheet.program[it.rule].class != RuleClass::Schedule;
    sheet.program.handlers.iter().filter(is_no_schedule).filter_map(detail).collect()
}

fn terms(sheet: Sheet<'_>) -> Vec<Detail> {
    let (program, words) = (sheet.program, sheet.words());
    let detail = |rule, note, steps| Detail { rule, title: sheet.title(rule), note, steps };
    // The compiler makes a definition, "column of TABLE", that only repeats the table's headings.
    let is_term = |rule: &Rule| rule.class == RuleClass::Definition && !rule.name.contains(' ');
    let functions = program.functions.iter().filter(|it| is_term(&program[it.rule]));
    let functions = functions.map(|function| {
        let words = words.with_parameters(&function.parameters);
        let title = capitalised(&words.term(function.rule).replace('`', ""));
        Detail { title, ..detail(function.rule, given(&words), function_steps(&words, function)) }
    });
    let events = program.events.iter().map(|event| {
        let words = words.with_parameters(&event.parameters);
        detail(event.rule, given(&words), words.steps(&event.body, false))
    });
    let modifiers = (program.modifiers.iter())
        .map(|it| detail(it.rule, String::new(), vec![Step::plain(words.changes(it))]));
    let movements =
        program.movements.iter().map(|it| detail(it.rule, String::new(), words.movement(it)));
    let mut all: Vec<Detail> = functions.chain(events).chain(modifiers).chain(movements).collect();
    all.sort_by_key(|detail| detail.title.to_lowercase());
    all
}

pub fn given(words: &Words<'_>) -> String {
    let names = listed(words.parameter_names(), "and");
    if names.is_empty() { names } else { format!("Given {names}") }
}

pub fn function_steps(words: &Words<'_>, function: &Function) -> Vec<Step> {
    match &function.body {
        FunctionBody::Value(value) => {
            let text = words.of(value);
            let is_claim = value.ty == Type::Bool && !["yes", "no"].contains(&text.as_str());
            vec![Step::plain(if is_claim { format!("yes, if {text}") } else { text })]
        }
        FunctionBody::Block(block) => words.steps(block, false),
        FunctionBody::Table(_) | FunctionBody::Matrix(_) => Vec::new(),
    }
}
