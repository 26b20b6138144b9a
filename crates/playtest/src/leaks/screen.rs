//! All that a seat is given, and where two such screens differ.

use scn_engine::{Foresight, Game, Reader, Rehearsal, Step, Tone};
use scn_ir::{KnownProgram, Rule, RuleClass, SideId};
use serde_json::{Value, json};

use crate::forecast;

/// How many orders are previewed at a decision, and the work that each may take.
const PREVIEWS: usize = 3;
const PREVIEW_EFFORT: u64 = forecast::FULL_EFFORT / 200;

pub fn shown(game: &Game, seat: SideId) -> Vec<(&'static str, Value)> {
    let reader = Reader::Seat(seat);
    // The end of a game makes known how everyone scored.
    let is_compared = |tone: Tone| tone != Tone::Points || game.outcome().is_none();
    let entries = game.journal().entries().filter(|entry| is_compared(entry.tone));
    let log: Vec<&str> = entries.filter_map(|it| it.text_for(game.seat_name(reader))).collect();
    vec![
        ("log", json!(log)),
        ("view", json!(game.view(reader))),
        ("rulebook", words(&game.known_state(reader).program())),
    ]
}

/// What the seat would be told beforehand of a few of its options. They differ from turn to turn.
pub fn previews(game: &mut Game, seat: SideId) -> Value {
    let (state, progress) = (game.state().clone(), game.journal().progress());
    let mut actions: Vec<usize> =
        (0..game.step().branches()).filter(|&it| game.action_of(it).is_some()).collect();
    actions.dedup_by_key(|option| game.action_of(*option));
    let skipped = game.turn() as usize % actions.len().max(1);
    actions.rotate_left(skipped);
    let mut rehearsal = Rehearsal::new(game.rules().clone());
    let preview = |option: usize| {
        rehearsal.take_up(game, option);
        let Foresight { walks, shifts, roll, .. } = Foresight::of(&mut rehearsal);
        let forecast = forecast::of(&mut rehearsal, PREVIEW_EFFORT);
        let (_, exposure) = game.watching(Reader::Seat(seat), |game| game.try_out(option));
        let is_chance = matches!(game.step(), Step::Chance { .. });
        let warning = exposure.map_or(json!(is_chance), |it| json!(format!("{it:?}")));
        game.take_disclosure(Reader::Seat(seat));
        game.rewind(&state, &progress);
        let roll = roll.map(|roll| roll.name);
        json!({ "walks": walks, "shifts": shifts, "roll": roll, "forecast": forecast, "warning": warning })
    };
    actions.into_iter().take(PREVIEWS).map(preview).collect()
}

/// A rulebook is made from the known program alone, so these stand for it.
fn words(program: &KnownProgram) -> Value {
    use RuleClass::{Action, Ending, Grades, Points, PointsRow};
    let is_read = |rule: &&Rule| {
        !rule.doc.is_empty() || matches!(rule.class, Action | Ending | Grades | Points | PointsRow)
    };
    let rules = program.rules.iter().filter(is_read);
    json!({
        "story": program.story,
        "briefs": Vec::from_iter(program.briefs.iter().map(|brief| &brief.text)),
        "rules": Vec::from_iter(rules.map(|rule| json!({ "name": rule.title, "doc": rule.doc }))),
    })
}

/// The first difference between what two games show, in words.
pub fn difference(real: &[(&str, Value)], twin: &[(&str, Value)]) -> Option<String> {
    let ((part, real), (_, twin)) = real.iter().zip(twin).find(|(real, twin)| real != twin)?;
    let mut path = Vec::new();
    let [real, twin] = first_difference(real, twin, &mut path);
    let place = if path.is_empty() { String::new() } else { format!(" ({})", path.join(", ")) };
    Some(format!(
        "its {part}{place} has {real} in one game and {twin} in another that should look the same"
    ))
}

/// Where two unequal values first differ, as the names that lead there, and what each has there.
fn first_difference(a: &Value, b: &Value, path: &mut Vec<String>) -> [String; 2] {
    let keys = [a, b].into_iter().filter_map(Value::as_object).flat_map(|fields| fields.keys());
    if let Some(key) = keys.into_iter().find(|&key| a[key] != b[key]) {
        path.extend((key != "fields").then(|| key.clone()));
        return first_difference(&a[key], &b[key], path);
    }
    if let (Value::Array(these), Value::Array(those)) = (a, b) {
        let at = these.iter().zip(those).take_while(|(this, that)| this == that).count();
        path.extend(a[at]["name"].as_str().or(b[at]["name"].as_str()).map(String::from));
        return first_difference(&a[at], &b[at], path);
    }
    [a, b].map(|value| if value.is_null() { "nothing".to_owned() } else { value.to_string() })
}
