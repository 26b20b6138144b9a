//! Bars and histograms.

use maud::{Markup, html};
use scn_engine::Seed;
use scn_playtest::stats::{Estimate, Spread};

use crate::words::{count, number, percent};

pub const NEUTRAL: &str = "#6f7d8c";

const MOST_COLUMNS: f64 = 32.0;

pub struct Bar<'a> {
    pub label: &'a str,
    pub figure: String,
    /// Of the width, from 0 to 1.
    pub length: f64,
    pub interval: Option<Estimate>,
    pub colour: &'a str,
    /// It is a part of the bar above.
    pub is_minor: bool,
    /// One of the games that it counts, for a reader who can watch it.
    pub game: Option<Seed>,
}

impl<'a> Bar<'a> {
    pub fn share(label: &'a str, share: f64, colour: &'a str) -> Self {
        Self {
            label,
            figure: percent(share),
            length: share,
            interval: None,
            colour,
            is_minor: false,
            game: None,
        }
    }
}

/// The studio opens the game when this is clicked.
pub fn watch(seed: Seed, words: &str) -> Markup {
    html! { button.watch type="button" data-seed=(seed) title="Watch such a game" { (words) } }
}

pub fn bars<'a>(bars: impl IntoIterator<Item = Bar<'a>>) -> Markup {
    let span =
        |from: f64, to: f64| format!("left:{:.1}%;width:{:.1}%", 100.0 * from, 100.0 * (to - from));
    html! {
        table.bars { @for bar in bars {
            tr.minor[bar.is_minor] {
                th scope="row" { (bar.label) }
                td { div.track {
                    span style={ (span(0.0, bar.length)) ";opacity:.75;background:" (bar.colour) } {}
                    @if let Some(it) = bar.interval { span.interval style=(span(it.low, it.high)) {} }
                } }
                td.figure { @match bar.game {
                    Some(seed) => (watch(seed, &bar.figure)),
                    None => (bar.figure),
                } }
            }
        } }
    }
}

pub fn histogram(title: &str, spread: &Spread, colour: &str) -> Markup {
    let (low, high) = (spread.quantile(0.0), spread.values().next_back().map_or(0.0, |it| it.0));
    let are_whole = spread.values().all(|(value, _)| value.fract() == 0.0);
    let width = round_step((high - low) / MOST_COLUMNS).max(if are_whole { 1.0 } else { 0.01 });
    let start = (low / width).floor() * width;
    let mut columns = vec![0; ((high - start) / width) as usize + 1];
    let last = columns.len() - 1;
    spread.values().for_each(|(value, games)| {
        columns[(((value - start) / width) as usize).min(last)] += games
    });
    let (tallest, pitch) =
        (columns.iter().copied().max().unwrap_or(1).max(1), 290.0 / columns.len() as f64);
    let labelled = round_step(columns.len() as f64 / 7.0).max(1.0).ceil();
    let value_of = |index: usize| start + index as f64 * width;
    let remark = format!("mean {}, median {}", number(spread.mean()), number(spread.quantile(0.5)));
    html! {
        figure {
            figcaption { (title) " " small { (remark) } }
            svg.chart viewBox="0 0 320 112" role="img" aria-label={ (title) ": " (remark) } {
                @for (index, &games) in columns.iter().enumerate() {
                    @let (x, height) = (15.0 + pitch * index as f64, 86.0 * games as f64 / tallest as f64);
                    rect x=(number(x + pitch * 0.06)) y=(number(94.0 - height)) width=(number(pitch * 0.88))
                        height=(number(height)) fill=(colour) opacity=".75" {
                        title { (number(value_of(index))) @if width != 1.0 { " and up" } ": " (count(games)) }
                    }
                    @if (value_of(index) / width).round() % labelled == 0.0 {
                        text x=(number(if width == 1.0 { x + pitch / 2.0 } else { x })) y="108" text-anchor="middle" {
                            (number(value_of(index)))
                        }
                    }
                }
                path d="M15 94.5H305" stroke="#a9a18f" {}
            }
        }
    }
}

/// The least of 1, 2 and 5 times a power of ten that is at least `size`.
fn round_step(size: f64) -> f64 {
    let power = 10_f64.powf(size.max(1e-9).log10().floor());
    [1.0, 2.0, 5.0]
        .map(|it| it * power)
        .into_iter()
        .find(|step| *step >= size)
        .unwrap_or(10.0 * power)
}
