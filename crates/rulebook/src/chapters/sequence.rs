//! Setting up, and the turn.

use std::collections::BTreeSet;

use scn_diagnostic::join_and;
use scn_ir::*;

use crate::book::{Chapter, Entry, Subject};
use crate::reading::Reading;

/// Phases that play one another may go on for ever.
const MAX_DEPTH: u8 = 4;

/// The two chapters, and the phases with words that neither lists.
pub fn chapters(reading: Reading<'_>) -> ([Chapter; 2], Vec<Entry>) {
    let program = reading.program;
    let mut steps = Steps { reading, described: BTreeSet::new(), entries: Vec::new() };
    let mut setup = Chapter::new(Subject::Setup, "Setting up", Vec::new());
    let mut blocks = program.setup.iter().peekable();
    for rule in reading.of_class(RuleClass::Setup) {
        let is_own =
            |block: &Block| block.iter().any(|stmt| program[rule].span.contains(stmt.span));
        if blocks.clone().any(is_own) {
            while let Some(earlier) = blocks.next_if(|block| !is_own(block)) {
                steps.add(calls_in(earlier), 1);
            }
        }
        match reading.entry(rule, []) {
            entry if entry.text.is_empty() => {}
            entry if program.name(rule) == "Set-up" && entry.secret.is_none() => {
                setup.text.extend(entry.text)
            }
            entry => steps.entries.push(entry),
        }
    }
    steps.add(blocks.flat_map(calls_in), 1);
    setup.entries = std::mem::take(&mut steps.entries);
    steps.add(&program.turn, 1);
    let text = reading.of_class(RuleClass::Turn).flat_map(|rule| reading.text(rule)).collect();
    let turn = Chapter { text, ..Chapter::new(Subject::Turn, "The turn", steps.entries) };
    let others = (0..program.phases.len()).map(PhaseId::new).filter(|&id| {
        let rule = program[id].rule;
        !steps.described.contains(&id) && reading.shows(rule) && reading.has_words(rule)
    });
    let others = others.map(|id| reading.entry(program[id].rule, orders_in(reading, id)));
    ([setup, turn], others.collect())
}

fn calls_in(block: &Block) -> Vec<&PhaseCall> {
    let mut calls = Vec::new();
    for stmt in block {
        stmt.walk(&mut |node| {
            if let Node::Stmt(Stmt { act: Act::Play(call), .. }) = node {
                calls.push(call);
            }
        });
    }
    calls
}

fn orders_in(reading: Reading<'_>, phase: PhaseId) -> Option<String> {
    let actions = reading.program.actions.iter().filter(|it| it.phases.contains(&phase));
    let titles = actions.filter(|it| reading.shows(it.rule)).map(|it| reading.title(it.rule));
    Some(join_and(titles)).filter(|it| !it.is_empty()).map(|titles| format!("orders: {titles}"))
}

/// A phase that is played several times is described the first time.
struct Steps<'a> {
    reading: Reading<'a>,
    described: BTreeSet<PhaseId>,
    entries: Vec<Entry>,
}

impl<'a> Steps<'a> {
    fn add(&mut self, calls: impl IntoIterator<Item = &'a PhaseCall>, depth: u8) {
        let (reading, program) = (self.reading, self.reading.program);
        for call in calls {
            let phase = &program[call.phase];
            if !program.knows(phase.rule) || !reading.is_live(phase.rule) || depth > MAX_DEPTH {
                continue;
            }
            let is_new = self.described.insert(call.phase);
            let mut entry =
                Entry { depth, ..reading.entry(phase.rule, orders_in(reading, call.phase)) };
            let settled =
                |value: &Expr| {
                    Some(program.settled_in_words(
                        &value.ty,
                        &program.settler().settle(value, &Vec::new())?,
                    ))
                };
            let values: Vec<_> = call.arguments.iter().filter_map(settled).collect();
            let tells = entry.says_something() && (is_new || !values.is_empty());
            let is_step = program[phase.rule].is_listed && (depth == 1 || tells);
            if !values.is_empty() {
                entry.title = format!("{} ({})", entry.title, values.join(", "));
            }
            if !is_new && (entry.says_something() || !calls_in(&phase.body).is_empty()) {
                (entry.note, entry.text) = ("As above".to_owned(), Vec::new());
            }
            self.entries.extend(Some(entry).filter(|_| is_step));
            if is_new {
                self.add(calls_in(&phase.body), depth + u8::from(is_step));
            }
        }
    }
}
