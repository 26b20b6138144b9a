//! The report of a sweep: the last option runs along each chart, and the others make the charts.

use maud::{Markup, html};

use super::charts::NEUTRAL;
use super::lines::{Line, Tick, chart};
use super::{document, options, prose};
use crate::words::{count, games, number, rate};
use crate::{Sweep, SweepRow};

pub fn sweep(sweep: &Sweep) -> String {
    let rows = sweep.sorted_rows();
    let fixed = sweep.options.len().saturating_sub(1);
    let charts = rows.chunk_by(|one, other| one.values[..fixed] == other.values[..fixed]);
    let body = html! {
        section.verdict {
            @if let Some(sentence) = sweep.advice() { p.summary { (prose(&sentence)) } }
            p { (prose(&sweep.caveat)) }
        }
        p.note { "Bots. " (sweep.bots) }
        h2 { "Who wins" }
        div.panels.wide { @for rows in charts { (wins(sweep, rows)) } }
        h2 { "All figures" }
        div.scroll { (table(sweep, &rows)) }
        (options("The other options", &sweep.fixed))
    };
    let each = games(sweep.rows.first().map_or(0, |row| row.games));
    document("Sweep", &sweep.title, &format!("{each} for each setting, seed {}", sweep.seed), body)
}

fn wins(sweep: &Sweep, rows: &[&SweepRow]) -> Markup {
    let Some((along, others)) = sweep.options.split_last() else { return html! {} };
    let fixed = (others.iter().zip(&rows[0].values))
        .map(|(name, value)| format!(", with {name}={}", value.text));
    let tick = |(index, row): (usize, &&SweepRow)| {
        let value = &row.values[others.len()];
        Tick { label: value.text.clone(), value: value.number.unwrap_or(index as f64) }
    };
    let ticks: Vec<Tick> = rows.iter().enumerate().map(tick).collect();
    let mut lines = Vec::new();
    for (name, colour) in &sweep.players {
        let rates = rows.iter().map(|row| row.seat(name).map(|(rate, _)| rate));
        lines.push(Line { name, colour, rates: rates.collect() });
    }
    if sweep.has_draws() {
        let rates = rows.iter().map(|row| Some(row.draw_rate()));
        lines.push(Line { name: "Nobody", colour: NEUTRAL, rates: rates.collect() });
    }
    chart(&format!("By {along}{}", fixed.collect::<String>()), &ticks, &lines)
}

fn table(sweep: &Sweep, rows: &[&SweepRow]) -> Markup {
    let has_errors = sweep.rows.iter().any(|row| row.errors > 0);
    let (has_draws, best) = (sweep.has_draws(), sweep.most_even().map(|row| &row.values));
    html! {
        table.ruled {
            tr {
                @for name in &sweep.options { th { (name) } }
                @for (name, _) in &sweep.players { th { (name) } }
                @if has_draws { th { "nobody" } }
                th { "turns" }
                @for name in &sweep.measures { th { (name.replace('_', " ")) } }
                @if has_errors { th { "errors" } }
            }
            @for row in rows { tr.best[best == Some(&row.values)] {
                @for value in &row.values { td { (value.text) } }
                @for (name, _) in &sweep.players { td { @if let Some((it, _)) = row.seat(name) { (rate(it)) } } }
                @if has_draws { td { (rate(row.draw_rate())) } }
                td { (number(row.mean_turns)) }
                @for mean in &row.measures { td { (number(*mean)) } }
                @if has_errors { td { (count(row.errors)) } }
            } }
        }
    }
}
