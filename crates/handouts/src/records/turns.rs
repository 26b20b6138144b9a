//! The forms that go by turns: the turn track, written orders and hidden moves.

use maud::{Markup, html};
use scn_ir::*;

use super::Form;
use crate::code;
use crate::layout::section;
use crate::sheet::Sheet;

/// The boxes of a game that has no turn limit.
const OPEN_ENDED_TURNS: i64 = 30;
const MOST_BOXES: i64 = 120;
/// So many rows and a heading fill a page.
const ROWS_OF_A_LOG: usize = 28;

/// The ending that stops every game that lasts so long, and its turn.
fn limit(sheet: Sheet<'_>) -> Option<(i64, RuleId)> {
    let folder = sheet.folder();
    let endings = sheet.program.endings.iter().filter(|ending| {
        sheet.is_live(ending.rule) && ending.when.iter().all(|it| folder.value(it) == Some(1))
    });
    endings.filter_map(|it| Some((folder.value(it.after_turns.as_ref()?)?, it.rule))).min()
}

/// Each box says who gets new units then, and the last names the ending.
pub fn track(sheet: Sheet<'_>) -> Markup {
    let (program, limit) = (sheet.program, limit(sheet));
    let options = program.option_values();
    let notes = |turn: i64| {
        let is_due = |arrival: &Arrival| {
            let mut turns = arrival.turns.iter().filter_map(|it| code::turns(program, options, it));
            turns.any(|turns| turns.contains(&turn)) && sheet.folder().may_hold(&arrival.when)
        };
        let due = sheet.sides().filter(|&side| {
            let schedules = program.schedules.iter().filter(|it| it.side == side);
            schedules.flat_map(|it| &it.arrivals).any(is_due)
        });
        let ending =
            limit.filter(|(last, _)| *last == turn).map(|(_, rule)| program.title_of(rule));
        due.map(|side| format!("+ {}", program[side].title))
            .chain(ending.map(String::from))
            .collect()
    };
    html! {
        (boxes(1, limit.map_or(OPEN_ENDED_TURNS, |(last, _)| last), notes))
        @if limit.is_none() { p.note { "There is no turn limit. Go round again if need be." } }
        @if program.schedules.iter().flat_map(|it| &it.arrivals).any(|it| !it.turns.is_empty()) {
            p.note { "A plus marks a turn on which that side’s schedule brings units on." }
        }
    }
}

/// Each is large enough for a marker.
pub fn boxes(low: i64, high: i64, notes: impl Fn(i64) -> Vec<String>) -> Markup {
    let last = high.min(low.saturating_add(MOST_BOXES - 1));
    html! {
        div.boxes { @for number in low..=last { div { b { (number) } @for note in notes(number) { small { (note) } } } } }
        @if last < high { p.note { "And so on, to " (high) "." } }
    }
}

/// For a player: where the sides decide at the same time, and where their own units can hide.
pub fn private_logs(sheet: Sheet<'_>) -> Markup {
    let program = sheet.program;
    let is_round =
        |node: &Node<'_>| matches!(node, Node::Stmt(Stmt { act: Act::Simultaneously { .. }, .. }));
    let writes_orders =
        code::in_play(program, program.option_values(), sheet.live).iter().any(is_round);
    let has_hidden = sheet.pieces().iter().any(|piece| piece.is_hidden);
    let log = |heading: &str, advice: &str, columns: &[&str]| {
        let mut form = Form::new("Turn", columns.iter().copied());
        (0..ROWS_OF_A_LOG).for_each(|_| form.add_blank(""));
        html! { div.log { (section(heading, html! { p.note { (advice) } (form.render()) })) } }
    };
    html! {
        @if writes_orders {
            (log("Written orders", "Write all your orders before anyone shows theirs.", &["Unit", "Order", "Where, or at whom"]))
        }
        @if has_hidden {
            (log("Hidden units", "Note where each hidden unit is whenever you place it or move it.", &["Unit", "Where it is", "Notes"]))
        }
    }
}
