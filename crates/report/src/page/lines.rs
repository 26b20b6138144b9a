//! Charts of rates along an axis.

use maud::{Markup, html};
use scn_playtest::stats::Estimate;

use crate::words::{number, percent, rate};

/// So that lines differ by more than their colours.
const DASHES: [&str; 4] = ["none", "7 4", "2 4", "10 3 2 3"];

const LEFT: f64 = 56.0;
const WIDTH: f64 = 380.0;

/// About the width of a character in a label.
const LETTER: f64 = 6.5;

/// A place on the axis.
pub struct Tick {
    pub label: String,
    pub value: f64,
}

pub struct Line<'a> {
    pub name: &'a str,
    pub colour: &'a str,
    /// By tick. One whose interval is empty is drawn without it.
    pub rates: Vec<Option<Estimate>>,
}

/// The ticks are in rising order, and stand as far apart as their values.
pub fn chart(caption: &str, ticks: &[Tick], lines: &[Line<'_>]) -> Markup {
    let [first, last] = [ticks.first(), ticks.last()].map(|tick| tick.map_or(0.0, |it| it.value));
    let x = |tick: &Tick| {
        LEFT + WIDTH * if last > first { (tick.value - first) / (last - first) } else { 0.5 }
    };
    let y = |share: f64| number(210.0 - 200.0 * share);
    let mut free_from = f64::MIN;
    let labelled = ticks.iter().filter(|tick| {
        let half = LETTER * (tick.label.chars().count() + 1) as f64 / 2.0;
        let fits = x(tick) - half >= free_from;
        free_from = if fits { x(tick) + half } else { free_from };
        fits
    });
    let dashed = || lines.iter().zip(DASHES.iter().cycle());
    html! {
        figure {
            figcaption { (caption) }
            svg.chart viewBox="0 0 460 234" role="img" aria-label=(caption) {
                @for quarter in 0..=4 {
                    @let share = f64::from(quarter) / 4.0;
                    path d={ "M40 " (y(share)) "H452" } stroke=(if quarter == 2 { "#a9a18f" } else { "#e6dfcf" }) {}
                    text x="34" y=(y(share)) dy="4" text-anchor="end" { (25 * quarter) "%" }
                }
                @for tick in labelled {
                    text x=(number(x(tick))) y="228" text-anchor="middle" { (tick.label) }
                }
                @for (line, dashes) in dashed() {
                    @let points = || ticks.iter().zip(&line.rates).filter_map(|(tick, it)| Some((number(x(tick)), tick, (*it)?)));
                    g stroke=(line.colour) fill=(line.colour) {
                        polyline fill="none" stroke-width="2" stroke-dasharray=(dashes)
                            points={ @for (x, _, it) in points() { (x) "," (y(it.value)) " " } } {}
                        @for (x, tick, it) in points() {
                            path d={ "M" (x) " " (y(it.low)) "V" (y(it.high)) } {}
                            circle cx=(x) cy=(y(it.value)) r="2.5" {
                                title { (line.name) " at " (tick.label) ": " (if it.low < it.high { rate(it) } else { percent(it.value) }) }
                            }
                        }
                    }
                }
            }
            ul.legend { @for (line, dashes) in dashed() { li {
                svg viewBox="0 0 34 8" aria-hidden="true" {
                    path d="M0 4h34" stroke=(line.colour) stroke-width="2" stroke-dasharray=(dashes) {}
                }
                (line.name)
            } } }
        }
    }
}
