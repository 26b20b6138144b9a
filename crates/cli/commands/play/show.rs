//! What a player is shown, apart from the map, the log and the menus.

use scn_engine::{Fact, Reader, ScoreView, SideView, UnitView, View, Visibility};
use scn_ir::{SideRole, Type};
use scn_rulebook::Book;
use scn_umpire::{Scene, Umpire, Who};
use serde_json::Value;

use super::piles;
use super::words::plain;
use crate::cli::output::{Output, Style};
use crate::cli::{rulebook, standing};

pub const WIDTH: usize = 80;

/// The time, and the values that bear on a decision: with no map, all of them.
pub fn situation(out: &mut Output, umpire: &Umpire, who: Who, scene: &Scene) {
    let (view, program) = (&scene.view, &*umpire.game().rules().program);
    out.styled(Style::Dim, format!("\n{}", standing::time(view)));
    flowed("  ", standing::gauges(view)).iter().for_each(|line| out.styled(Style::Dim, line));
    let Some(decision) = &view.decision else { return };
    // While a unit is given its orders, a hand would only push them off the screen.
    if !view.piles.is_empty()
        && decision.unit.is_none()
        && decision.answer.as_deref() != Some("unit")
    {
        piles::at_a_glance(out, &umpire.rulebook(who).cards, view, &decision.side);
    }
    if program.maps.is_empty() {
        return sides(out, umpire, view);
    }
    for side in view.sides.iter().filter(|side| side.name == decision.side) {
        list(out, &side.title, side_values(umpire, view, side));
    }
    for unit in view.units.iter().filter(|unit| Some(unit.handle) == decision.unit) {
        out.line(format!("  {} {}", unit.name, whereabouts(unit)));
    }
}

/// All that bears on winning.
pub fn score(out: &mut Output, umpire: &Umpire, view: &View) {
    sides(out, umpire, view);
    for side in &view.sides {
        let Some(score) = score_of(umpire, view, side) else { continue };
        let sources = standing::sources(umpire.game(), &score.sources);
        list(out, &format!("Points of {}", side.title), sources);
        score
            .grade
            .iter()
            .for_each(|it| out.line(format!("  Grade of {} so far: {it}", side.title)));
    }
    for goal in &view.progress.goals {
        out.line(format!("  {}: {}. {}", goal.title, goal.words, goal.meaning));
    }
}

fn sides(out: &mut Output, umpire: &Umpire, view: &View) {
    let rules = umpire.game().rules();
    for (side, id) in view.sides.iter().zip(rules.parties()) {
        if rules.program[id].role != SideRole::Seat {
            list(out, &side.title, side_values(umpire, view, side));
        }
    }
    flowed("  ", facts(&view.card)).iter().for_each(|line| out.line(line));
}

/// Points that go to a seat with no side of its own are shown with the side that it plays.
fn score_of<'v>(umpire: &Umpire, view: &'v View, side: &SideView) -> Option<&'v ScoreView> {
    let rules = umpire.game().rules();
    let is_seat =
        |name| rules.party_named(name).is_ok_and(|id| rules.program[id].role == SideRole::Seat);
    let of = |name: &str| view.progress.scores.iter().find(|score| score.side == name);
    let own = of(&side.name).filter(|_| !is_seat(&side.name))?;
    of(&side.player).filter(|_| is_seat(&side.player) && own.sources.is_empty()).or(Some(own))
}

fn side_values(umpire: &Umpire, view: &View, side: &SideView) -> Vec<String> {
    let points =
        score_of(umpire, view, side).filter(|_| umpire.game().rules().program.keeps_score());
    let points = points.map(|it| format!("points {}", standing::points(umpire.game(), &it.total)));
    points.into_iter().chain(facts(&side.card)).collect()
}

fn facts(card: &[Fact]) -> Vec<String> {
    card.iter().map(|Fact(title, words)| format!("{title} {words}").trim_end().to_owned()).collect()
}

pub fn in_words(view: &View, ty: &Type, value: &Value) -> String {
    match (ty, value) {
        (Type::List(element), Value::Array(items)) => {
            items.iter().map(|item| in_words(view, element, item)).collect::<Vec<_>>().join(" / ")
        }
        (Type::Unit, _) => (view.units.iter().find(|unit| *value == unit.handle))
            .map_or(format!("#{value}"), |unit| unit.name.clone()),
        (_, Value::String(text)) => text.replace('_', " "),
        (_, Value::Array(parts)) => {
            let number = |index: usize| parts.get(index).and_then(Value::as_f64).unwrap_or(0.0);
            spot((number(0), number(1)), number(2) as u8)
        }
        _ => value.to_string(),
    }
}

fn spot((x, y): (f64, f64), level: u8) -> String {
    let level = if level > 0 { format!(", level {level}") } else { String::new() };
    format!("({}, {}{level})", (x * 10.0).round() / 10.0, (y * 10.0).round() / 10.0)
}

pub fn whereabouts(unit: &UnitView) -> String {
    match (&unit.place, &unit.base) {
        (Some(place), _) => format!("at {place}"),
        (_, Some(base)) => format!("at {}", spot(base.centre, base.level)),
        _ => "off the map".to_owned(),
    }
}

/// A unique unit's name lacks the number that an order takes.
fn roll_call(view: &View, unit: &UnitView) -> String {
    let number = format!(" #{}", unit.handle);
    let visibility = match unit.visibility {
        Visibility::Public => None,
        Visibility::Masked => Some("masked".to_owned()),
        Visibility::Hidden => Some("hidden".to_owned()),
    };
    let leader =
        unit.leader.map(|handle| format!("with {}", in_words(view, &Type::Unit, &handle.into())));
    let routes = view.routes.iter().filter(|route| route.unit == unit.handle);
    let orders = routes.filter_map(|it| Some(format!("{} {}", it.title.as_ref()?, it.words)));
    let notes: Vec<_> =
        visibility.into_iter().chain(unit.states.clone()).chain(leader).chain(orders).collect();
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join("; ")) };
    format!("{}{number} {}{notes}", unit.name.trim_end_matches(&number), whereabouts(unit))
}

pub fn units(out: &mut Output, view: &View, word: &str) -> Result<(), String> {
    let mut found = false;
    for side in view.sides.iter().map(Some).chain([None]) {
        let (name, title) = (side.map(|it| &it.name), side.map_or("No side", |it| &it.title));
        let units = view.units.iter().filter(|unit| unit.side.as_ref() == name);
        let units = units.map(|unit| roll_call(view, unit));
        let is_wanted = |unit: &String| plain(&format!("{title} {unit}")).contains(&plain(word));
        let units: Vec<String> = units.filter(is_wanted).collect();
        found |= !units.is_empty();
        list(out, title, units);
    }
    found.then_some(()).ok_or_else(|| "you see no such units".to_owned())
}

/// With no word, that of the unit which is to act.
pub fn card(
    out: &mut Output,
    umpire: &Umpire,
    who: Who,
    view: &View,
    word: &str,
) -> Result<(), String> {
    let acting = view.decision.as_ref().and_then(|decision| decision.unit);
    let is_meant = |unit: &&UnitView| match word.trim_start_matches('#').parse::<u32>() {
        Ok(handle) => unit.handle == handle,
        Err(_) if word.is_empty() => Some(unit.handle) == acting,
        Err(_) => plain(&unit.name).contains(&plain(word)),
    };
    let unit =
        view.units.iter().find(is_meant).ok_or("name a unit that you see, as in `unit #3`")?;
    let side = view.sides.iter().find(|side| Some(&side.name) == unit.side.as_ref());
    let side = side.map(|side| format!(", of {}", side.title)).unwrap_or_default();
    out.styled(Style::Bold, format!("{}{side}", roll_call(view, unit)));
    let rulebook = umpire.rulebook(who);
    let kind = rulebook.kinds.iter().filter(|kind| Some(&kind.name) == unit.kind.as_ref());
    kind.flat_map(|kind| kind.doc.lines()).for_each(|line| out.line(format!("  {line}")));
    flowed("  ", facts(&unit.card)).iter().for_each(|line| out.line(line));
    Ok(())
}

/// With no word, the contents.
pub fn rules(out: &mut Output, book: &Book, word: &str) -> Result<(), String> {
    match word {
        "" => {
            rulebook::contents(out, book);
            out.styled(
                Style::Dim,
                "`rules WORD` gives a chapter or a rule, and `rules all` the whole.",
            );
        }
        "all" => rulebook::whole(out, book),
        _ if rulebook::look_up(out, book, word) => {}
        _ => return Err(format!("no rule that you know of mentions \"{word}\"")),
    }
    Ok(())
}

pub fn result(out: &mut Output, umpire: &Umpire) {
    let Some(outcome) = umpire.game().outcome() else { return };
    out.styled(Style::Bold, format!("\nGame over: {}", outcome.ending_name()));
    standing::result(out, umpire.game(), Reader::Spectator);
}

fn list(out: &mut Output, title: &str, items: Vec<String>) {
    flowed(&format!("  {title}: "), items).iter().for_each(|line| out.line(line));
}

/// Items with commas between them, in lines that break only there. None if there are no items.
pub fn flowed(start: &str, items: Vec<String>) -> Vec<String> {
    let (mut lines, mut line, count) = (Vec::new(), start.to_owned(), items.len());
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 && line.chars().count() + item.chars().count() >= WIDTH {
            lines.push(std::mem::replace(&mut line, "    ".to_owned()));
        }
        line += &item;
        if index + 1 < count { line += ", " } else { lines.push(std::mem::take(&mut line)) }
    }
    lines
}
