//! What an order would do, as it is shown before the player goes ahead.

use scn_engine::{Consequence, View};
use scn_ir::Type;
use scn_umpire::Preview;

use super::show::in_words;
use crate::cli::output::{Output, Style};

/// The most units whose end points, and the most results of a roll, are listed.
const MOST_LISTED: usize = 8;

pub fn show(out: &mut Output, preview: &Preview, view: &View) {
    let consequences = &preview.forecast.consequences;
    let has_chances = consequences.iter().any(|it| it.percent < 100.0);
    for Consequence { text, percent } in consequences {
        let chance =
            if has_chances { format!("{:>6}  ", rounded(*percent)) } else { String::new() };
        out.line(format!("  {chance}{text}"));
    }
    // On a table, how far a figure moves does not say where it ends up.
    for walk in preview.walks.iter().filter(|walk| walk.to.is_array()).take(MOST_LISTED) {
        let unit = in_words(view, &Type::Unit, &walk.unit.into());
        out.line(format!("  {unit} would be at {}", in_words(view, &Type::Point, &walk.to)));
    }
    let roll = preview
        .roll
        .iter()
        .filter(|it| consequences.is_empty() && it.outcomes.len() <= MOST_LISTED);
    for chance in roll.flat_map(|roll| &roll.outcomes) {
        out.line(format!("  {:>6}  The roll gives {}.", rounded(chance.percent), chance.value));
    }
    preview.forecast.notes.iter().for_each(|note| out.styled(Style::Dim, format!("  {note}")));
    if let Some(reason) = &preview.irreversible {
        out.styled(Style::Bold, format!("  It cannot be taken back: {reason}."));
    }
}

/// What can happen is never rounded to what cannot, nor to what must.
fn rounded(percent: f64) -> String {
    match percent {
        100.0 => "100%".to_owned(),
        ..0.05 => "<0.1%".to_owned(),
        99.95.. => ">99.9%".to_owned(),
        _ => format!("{percent:.1}%"),
    }
}
