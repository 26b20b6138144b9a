//! Heat maps of where units go, and where they leave play.

use std::collections::BTreeMap;

use maud::{Markup, PreEscaped, html};
use scn_playtest::sim::{SQUARE_INCHES, Trace};

use crate::Results;
use crate::study::{MAPS_SHOWN, MapEntry};
use crate::words::{games, number};

/// With more sides than this, all are drawn together.
const MOST_SIDES: usize = 4;

const COLOURS: [&str; 2] = ["#1746a2", "#c01616"];

pub fn section(results: &Results) -> Markup {
    let heat = &results.tally.heat;
    let mut maps: Vec<&MapEntry> = results.study.maps.iter().collect();
    maps.sort_by_key(|map| std::cmp::Reverse(heat.games.get(&map.id)));
    maps.truncate(MAPS_SHOWN);
    html! {
        @if !heat.counts.is_empty() {
            h2 { "On the map" }
            p.note {
                "Blue shows where units stood at the end of a turn in which they had moved, and red where "
                "they left play, by death or otherwise. Deeper is more; each picture has its own scale."
            }
            @for map in maps { (pictures(results, map)) }
        }
    }
}

fn pictures(results: &Results, map: &MapEntry) -> Markup {
    let heat = &results.tally.heat;
    let played = heat.games.get(&map.id).copied().unwrap_or(1);
    let traces = || heat.counts.iter().filter(|(trace, _)| trace.map == map.id);
    let mut sides: Vec<Option<u32>> = traces().map(|(trace, _)| Some(trace.side)).collect();
    sides.sort_unstable();
    sides.dedup();
    if sides.len() > MOST_SIDES {
        sides = vec![None];
    }
    let panel = |side: Option<u32>, is_loss: bool| {
        let mut counts = BTreeMap::new();
        let is_wanted =
            |trace: &Trace| trace.is_loss == is_loss && side.is_none_or(|it| it == trace.side);
        for (trace, count) in traces().filter(|(trace, _)| is_wanted(trace)) {
            *counts.entry(trace.at).or_default() += count;
        }
        let whose = side.map_or("All sides", |side| &results.study.sides[side as usize].title);
        picture(map, whose, is_loss, &counts, played)
    };
    html! {
        h3 { (map.title) " " small { "in " (games(played)) } }
        svg.unseen aria-hidden="true" { defs { g id={ "map-" (map.id) } { (PreEscaped(&map.markup)) } } }
        div.panels.wide { @for side in sides { (panel(side, false)) (panel(side, true)) } }
    }
}

fn picture(
    map: &MapEntry,
    whose: &str,
    is_loss: bool,
    counts: &BTreeMap<(u32, u32), u64>,
    played: u64,
) -> Markup {
    // The very busiest spots, such as where a side starts, would wash out all the rest.
    let mut sorted: Vec<u64> = counts.values().copied().collect();
    sorted.sort_unstable();
    let full = sorted.get(sorted.len() * 97 / 100).copied().unwrap_or(1) as f64;
    let side = map.scale * f64::from(SQUARE_INCHES);
    let (caption, total) =
        (if is_loss { "losses and exits" } else { "movement" }, sorted.iter().sum::<u64>());
    let frame = format!("-22 -20 {} {}", map.size.0 + 30.0, map.size.1 + 28.0);
    html! {
        figure {
            figcaption { (whose) ": " (caption) " " @if is_loss { small { (number(total as f64 / played as f64)) " a game" } } }
            svg viewBox=(frame) role="img" aria-label={ (whose) ": " (caption) } stroke-linejoin="round" {
                use.ground href={ "#map-" (map.id) } {}
                g.heat fill=(COLOURS[usize::from(is_loss)]) { @for (&(x, y), &count) in counts {
                    g opacity=(number(0.03 + 0.67 * (count as f64 / full).min(1.0).powf(0.75))) {
                        title { (number(count as f64 / played as f64)) " a game" }
                        @match map.cells.get(x as usize) {
                            Some(outline) => (PreEscaped(outline)),
                            None => rect x=(number(side * f64::from(x))) y=(number(side * f64::from(y))) width=(number(side)) height=(number(side)) {},
                        }
                    }
                } }
            }
        }
    }
}
