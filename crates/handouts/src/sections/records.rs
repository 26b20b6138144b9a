//! Forms for the referee to fill in during the game.

use maud::{Markup, html};
use scn_ir::*;

use super::victory::prizes;
use crate::layout::{section, table};
use crate::sheet::Sheet;

/// The boxes of a game that has no turn limit.
const OPEN_ENDED_TURNS: i64 = 30;
const MOST_BOXES: i64 = 200;

pub fn records(sheet: Sheet<'_>) -> Markup {
    let program = sheet.program;
    let endings = program
        .endings
        .iter()
        .filter(|it| sheet.is_live(it.rule) && sheet.words().proviso(&it.when).is_none());
    let limit = endings.filter_map(|it| sheet.folder().value(it.after_turns.as_ref()?)).min();
    html! {
        (section("Turn record", boxes(1, limit.unwrap_or(OPEN_ENDED_TURNS))))
        (section("Tracks", tracks(sheet)))
        (section("Score sheet", scores(sheet)))
        (section("To keep note of", variables(sheet)))
    }
}

fn boxes(low: i64, high: i64) -> Markup {
    let last = high.min(low.saturating_add(MOST_BOXES - 1));
    html! {
        div.boxes { @for number in low..=last { span { (number) } } }
        @if last < high { p.note { "And so on, to " (high) "." } }
    }
}

fn tracks(sheet: Sheet<'_>) -> Markup {
    let track = |field: &Field| {
        let (track, folder) = (field.track.as_ref()?, sheet.folder());
        let boxes = boxes(folder.value(&track.low)?, folder.value(&track.high)?);
        let start = field.default.iter().map(|it| format!("Starts at {}", sheet.words().of(it)));
        Some(sheet.entry(field.rule, &sheet.title(field.rule), &start.collect::<String>(), &boxes))
    };
    let live = sheet.program.fields.iter().filter(|it| {
        it.track.as_ref().is_some_and(|track| sheet.is_live(sheet.program[track.event].rule))
    });
    html! { @for entry in live.filter_map(track) { (entry) } }
}

fn form(first: &str, columns: &[String], rows: Vec<Markup>) -> Markup {
    let headings: Vec<&str> =
        [first].into_iter().chain(columns.iter().map(String::as_str)).collect();
    let rows =
        rows.into_iter().map(|name| html! { td { (name) } @for _ in columns { td.blank {} } });
    let form = table(&headings, rows);
    html! { @if !form.0.is_empty() { div.form { (form) } } }
}

fn sides(sheet: Sheet<'_>, is_wanted: impl Fn(&SideRole) -> bool) -> Vec<String> {
    let sides = sheet.parties().map(|side| &sheet.program[side]);
    sides.filter(|side| is_wanted(&side.role)).map(|side| side.title.clone()).collect()
}

fn scores(sheet: Sheet<'_>) -> Markup {
    let (program, everyone) = (sheet.program, sheet.common());
    let is_scored =
        |it: &&Handler| !prizes(sheet, it).is_empty() || !prizes(everyone, it).is_empty();
    let awards = (0..program.rules.len()).map(RuleId::new);
    let awards = awards.filter(|&it| program[it].class == RuleClass::Award && sheet.is_live(it));
    let rules = program.handlers.iter().filter(is_scored).map(|it| it.rule).chain(awards);
    let mut rows: Vec<Markup> = rules.map(|rule| html! { (sheet.title(rule)) }).collect();
    if !rows.is_empty() {
        rows.push(html! { b { "Total" } });
    }
    form(
        "Scored for",
        &sides(sheet, |role| !matches!(role, SideRole::Unplayed | SideRole::Seat)),
        rows,
    )
}

/// The values that rules both change and read.
fn variables(sheet: Sheet<'_>) -> Markup {
    let program = sheet.program;
    let rows = |owner: Owner| {
        let fields = sheet.facts.live.changed.iter().map(|&id| &program[id]);
        let kept =
            fields.filter(|it| it.owner == owner && it.track.is_none() && sheet.is_live(it.rule));
        kept.map(|field| html! { (sheet.title(field.rule)) (sheet.knowers(field.rule)) }).collect()
    };
    html! {
        (form("For the game", &["Value".to_owned()], rows(Owner::Game)))
        (form("For each side", &sides(sheet, |role| *role != SideRole::Seat), rows(Owner::Side)))
    }
}
