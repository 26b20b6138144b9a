//! Set-up, the turn and the actions.

use std::collections::BTreeSet;

use maud::{Markup, html};
use scn_ir::*;

use crate::layout::{paragraphs, section, steps};
use crate::sheet::{Audience, Sheet};
use crate::words::listed;

pub fn sequence(sheet: Sheet<'_>) -> Markup {
    let program = sheet.program;
    let mut phases = Phases { sheet, described: BTreeSet::new() };
    let is_common = sheet.audience == Audience::Everyone;
    let set_up = html! {
        @for rule in sheet.rules_of(RuleClass::Setup) { (paragraphs(&rule.doc)) }
        @if is_common { (phases.list(program.setup.iter().flat_map(calls_in))) }
    };
    let turn = html! {
        @for rule in sheet.rules_of(RuleClass::Turn) { (paragraphs(&rule.doc)) (phases.list(&program.turn)) }
    };
    let others = (0..program.phases.len()).map(PhaseId::new);
    let others: Vec<_> = (others.filter(|it| !phases.described.contains(it)))
        .filter(|&it| sheet.shows(program[it].rule) && !program[program[it].rule].doc.is_empty())
        .map(|phase| PhaseCall { phase, arguments: Vec::new() })
        .collect();
    html! {
        (section("Setting up", set_up))
        (section("The turn", turn))
        (section("Played when called for", html! { @for call in &others { (phases.phase(call)) } }))
    }
}

fn calls_in(block: &Block) -> Vec<&PhaseCall> {
    let mut calls = Vec::new();
    for stmt in block {
        match &stmt.act {
            Act::Play(call) => calls.push(call),
            Act::If { branches, otherwise } => {
                let bodies = branches.iter().map(|(_, body)| body).chain([otherwise]);
                calls.extend(bodies.flat_map(calls_in));
            }
            Act::For { body, .. }
            | Act::While { body, .. }
            | Act::Simultaneously { body, .. }
            | Act::Quietly(body) => calls.extend(calls_in(body)),
            _ => {}
        }
    }
    calls
}

/// A phase that is played several times is described the first time.
struct Phases<'a> {
    sheet: Sheet<'a>,
    described: BTreeSet<PhaseId>,
}

impl Phases<'_> {
    fn list<'c>(&mut self, calls: impl IntoIterator<Item = &'c PhaseCall>) -> Markup {
        let sheet = self.sheet;
        let is_played = |rule: RuleId| sheet.is_live(rule) && sheet.knows(rule);
        let calls = calls.into_iter().filter(|call| is_played(sheet.program[call.phase].rule));
        let items: Vec<Markup> = calls.map(|call| self.phase(call)).collect();
        html! { @if !items.is_empty() { ol.phases { @for item in items { li { (item) } } } } }
    }

    fn phase(&mut self, call: &PhaseCall) -> Markup {
        let (sheet, phase) = (self.sheet, &self.sheet.program[call.phase]);
        let title = sheet.words().phase(call);
        if !self.described.insert(call.phase) {
            return html! { div.entry { h3 { (crate::layout::inline(&title)) } } };
        }
        let words = sheet.words().with_parameters(&phase.parameters);
        let note = words.proviso(&phase.when).map(|when| format!("Only if {when}"));
        let actions = (sheet.program.actions.iter())
            .filter(|action| action.phases.contains(&call.phase) && sheet.shows(action.rule));
        let actions = listed(actions.map(|it| sheet.program.name(it.rule).to_owned()), "and");
        let more = html! {
            @if sheet.program[phase.rule].doc.is_empty() { (steps(&words.steps(&phase.body, false))) }
            @if !actions.is_empty() { p.note { "Actions: " (actions) } }
        };
        html! {
            (sheet.entry(phase.rule, &title, &note.unwrap_or_default(), &more))
            (self.list(calls_in(&phase.body)))
        }
    }
}

pub fn actions(sheet: Sheet<'_>) -> Markup {
    let entry = |action: &Action| {
        let words = sheet.words().in_action(action);
        let mut terms = words.offer(action);
        if sheet.program[action.rule].doc.is_empty() {
            terms.extend(words.steps(&action.body, false));
        }
        let name = sheet.program.name(action.rule);
        sheet.entry(action.rule, name, &words.availability(action), &steps(&terms))
    };
    let actions = sheet.program.actions.iter().filter(|action| sheet.shows(action.rule));
    section("Actions", html! { @for action in actions { (entry(action)) } })
}
