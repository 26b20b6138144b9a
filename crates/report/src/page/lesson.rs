//! The plans that the bots learned, and how the learning went.

use maud::{Markup, html};
use scn_playtest::stats::Estimate;

use super::charts::NEUTRAL;
use super::lines::{Line, Tick, chart};
use super::prose;
use crate::words::{count, games};
use crate::{Lesson, Results, Stage};

pub fn section(results: &Results, lesson: &Lesson) -> Markup {
    html! {
        h2 { "How the bots play" }
        p.note { "They taught themselves from the rules, in " (games(lesson.games)) " against each other." }
        div.panels.wide { @for (sides, plan) in lesson.distinct_plans() { div {
            h3 { (sides) " " small { (plan.doctrine) } }
            ul.plan { @for sentence in &plan.sentences { li { (prose(sentence)) } } }
        } } }
        @if lesson.curve.len() > 1 { (curve(results, &lesson.curve)) }
    }
}

fn curve(results: &Results, stages: &[Stage]) -> Markup {
    let tick = |stage: &Stage| Tick { label: count(stage.games), value: stage.games as f64 };
    let ticks: Vec<Tick> = stages.iter().map(tick).collect();
    let exact = |value: f64| Estimate { value, low: value, high: value };
    let wins = results.players().map(|(side, _)| {
        let rate = |stage: &Stage| Some(exact(stage.wins.iter().find(|it| it.0 == side.name)?.1));
        Line { name: &side.title, colour: &side.colour, rates: stages.iter().map(rate).collect() }
    });
    let rates = stages.iter().map(|stage| Some(exact(stage.change))).collect();
    let change = Line { name: "The most that a side gained in the stage", colour: NEUTRAL, rates };
    html! {
        h2 { "The learning curve" }
        p.note { "Lines that flatten show a result that no longer hangs on skill. The bots try things out while they learn, so these rates are rough." }
        div.panels.wide {
            (chart("Who won, by games played", &ticks, &wins.collect::<Vec<_>>()))
            (chart("How much was still being learned", &ticks, &[change]))
        }
    }
}
