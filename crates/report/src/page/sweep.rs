//! The report of a sweep: the last option runs along each chart, and the others make the charts.

use maud::{Markup, html};

use super::document;
use crate::words::{count, games, number, rate};
use crate::{Sweep, SweepRow};

/// So that lines differ by more than their colours.
const DASHES: [&str; 4] = ["none", "7 4", "2 4", "10 3 2 3"];

pub fn sweep(sweep: &Sweep) -> String {
    let fixed = |row: &SweepRow| row.values.len().saturating_sub(1);
    let charts =
        sweep.rows.chunk_by(|one, other| one.values[..fixed(one)] == other.values[..fixed(one)]);
    let body = html! {
        p.note { "Bots. " (sweep.bots) }
        h2 { "Who wins" }
        div.panels.wide { @for rows in charts { (chart(sweep, rows)) } }
        h2 { "All figures" }
        div.scroll { (table(sweep)) }
    };
    let each = games(sweep.rows.first().map_or(0, |row| row.games));
    document("Sweep", &sweep.title, &format!("{each} for each setting, seed {}", sweep.seed), body)
}

fn chart(sweep: &Sweep, rows: &[SweepRow]) -> Markup {
    let Some((along, others)) = sweep.options.split_last() else { return html! {} };
    let fixed =
        others.iter().zip(&rows[0].values).map(|(name, value)| format!(", with {name}={value}"));
    let caption = format!("By {along}{}", fixed.collect::<String>());
    let x = |index: usize| number(40.0 + 330.0 * (index as f64 + 0.5) / rows.len() as f64);
    let y = |share: f64| number(210.0 - 200.0 * share);
    html! {
        figure {
            figcaption { (caption) }
            svg.chart viewBox="0 0 460 234" role="img" aria-label=(caption) {
                @for quarter in 0..=4 {
                    @let share = f64::from(quarter) / 4.0;
                    path d={ "M40 " (y(share)) "H370" } stroke=(if quarter == 2 { "#a9a18f" } else { "#e6dfcf" }) {}
                    text x="34" y=(y(share)) dy="4" text-anchor="end" { (25 * quarter) "%" }
                }
                @for (index, row) in rows.iter().enumerate().step_by(rows.len().div_ceil(12)) {
                    text x=(x(index)) y="228" text-anchor="middle" { (row.values[others.len()]) }
                }
                @for (number, (name, colour)) in sweep.players.iter().enumerate() {
                    @let rates: Vec<_> = rows.iter().enumerate().filter_map(|(at, row)| Some((x(at), row.seat(name)?.0))).collect();
                    @let (dashes, key) = (DASHES[number % DASHES.len()], 16 + 26 * number);
                    g stroke=(colour) fill=(colour) {
                        polyline fill="none" stroke-width="2" stroke-dasharray=(dashes)
                            points={ @for (x, it) in &rates { (x) "," (y(it.value)) " " } } {}
                        @for (x, it) in &rates {
                            path d={ "M" (x) " " (y(it.low)) "V" (y(it.high)) } {}
                            circle cx=(x) cy=(y(it.value)) r="2.5" { title { (name) ": " (rate(*it)) } }
                        }
                        path d={ "M380 " (key + 6) "h34" } stroke-width="2" stroke-dasharray=(dashes) {}
                    }
                    text x="380" y=(key) { (name) }
                }
            }
        }
    }
}

fn table(sweep: &Sweep) -> Markup {
    let has_errors = sweep.rows.iter().any(|row| row.errors > 0);
    html! {
        table.ruled {
            tr {
                @for name in &sweep.options { th { (name) } }
                @for (name, _) in &sweep.players { th { (name) } }
                th { "turns" }
                @for name in &sweep.measures { th { (name.replace('_', " ")) } }
                @if has_errors { th { "errors" } }
            }
            @for row in &sweep.rows { tr {
                @for value in &row.values { td { (value) } }
                @for (name, _) in &sweep.players { td { @if let Some((it, _)) = row.seat(name) { (rate(it)) } } }
                td { (number(row.mean_turns)) }
                @for mean in &row.measures { td { (number(*mean)) } }
                @if has_errors { td { (count(row.errors)) } }
            } }
        }
    }
}
