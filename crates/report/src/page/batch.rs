//! The report of one batch.

use maud::{Markup, html};
use scn_engine::Seed;
use scn_playtest::sim::{Sample, game_seed};
use scn_playtest::stats::Estimate;

use super::charts::{Bar, NEUTRAL, bars, histogram, watch};
use super::{document, heat, lesson, options, prose};
use crate::words::{games, number, percent, rate};
use crate::{Results, RuleEntry, Trust, Verdict};

pub fn report(results: &Results) -> String {
    let Results { study, tally, .. } = results;
    let of = if tally.games < study.games {
        format!(" of the {} asked for", study.games)
    } else {
        String::new()
    };
    let body = html! {
        (verdict(&results.verdict()))
        p.note { "Bots. " (study.bots()) }
        @if let Some(it) = &study.lesson { (lesson::section(results, it)) }
        h2 { "Findings" }
        ul.findings { @for finding in results.findings() { li { (finding) } } }
        @if tally.finished() > 0 {
            (wins(results))
            (points(results))
            (course(results))
            (heat::section(results))
            (unseen(results))
        }
        (examples(results))
        (options("Options in force", &study.options))
    };
    document(
        "Playtest report",
        &study.title,
        &format!("{}{of}, seed {}", games(tally.games), study.seed),
        body,
    )
}

fn verdict(verdict: &Verdict) -> Markup {
    let class = |trust: Trust| match trust {
        Trust::None => "none",
        Trust::Tentative => "tentative",
        Trust::Firm => "firm",
    };
    html! {
        section.verdict.(class(verdict.trust)) {
            p.kind { (verdict.heading()) }
            p.summary { (verdict.summary) }
            ul { @for reason in &verdict.reasons { li.(class(reason.allows)) { (prose(&reason.text)) } } }
        }
    }
}

fn rate_bar<'a>(label: &'a str, estimate: Estimate, colour: &'a str, is_minor: bool) -> Bar<'a> {
    Bar {
        figure: rate(estimate),
        interval: Some(estimate),
        is_minor,
        ..Bar::share(label, estimate.value, colour)
    }
}

/// For the studio: the first game of some sort, if one is among those that were sampled.
fn game_where(results: &Results, is_one: impl Fn(&Sample) -> bool) -> Option<Seed> {
    let found = results.tally.samples.iter().find(|sample| is_one(sample));
    results.study.either(None, found.map(|sample| game_seed(results.study.seed, sample.number)))
}

fn wins(results: &Results) -> Markup {
    let Results { study, tally, .. } = results;
    let mut rows = Vec::new();
    for ((side, seat), (id, _)) in results.players().zip(tally.players()) {
        let is_won = |game: &Sample| game.standings.iter().any(|it| it.0 == id.0 && it.2);
        let bar = rate_bar(&side.title, seat.win_rate(), &side.colour, false);
        rows.push(Bar { game: game_where(results, is_won), ..bar });
        for (&doctrine, &(games, wins)) in
            seat.doctrines.iter().filter(|_| seat.doctrines.len() > 1)
        {
            rows.push(rate_bar(
                &study.doctrines[doctrine as usize],
                Estimate::rate(wins, games),
                &side.colour,
                true,
            ));
        }
    }
    let draws = Estimate::rate(tally.draws, tally.finished());
    let game = game_where(results, |game| game.standings.iter().all(|it| !it.2));
    rows.extend(
        (tally.draws > 0).then(|| Bar { game, ..rate_bar("Nobody", draws, NEUTRAL, false) }),
    );
    let graded = || results.players().filter(|(_, seat)| !seat.grades.is_empty());
    html! {
        h2 { "Who wins" }
        (bars(rows))
        @if graded().next().is_some() {
            div.panels { @for (side, seat) in graded() { div {
                h3 { "Grades: " (side.title) }
                (bars(results.grades(seat).into_iter().map(|(title, count)| Bar::share(title, results.per_game(count), &side.colour))))
            } } }
        }
        @for thresholds in results.thresholds() {
            h3 { "Thresholds that would spread \"" (thresholds.table) "\" evenly" }
            table.ruled { @for band in &thresholds.bands { tr {
                td { code { (band.row) ": " @if let Some(grade) = &band.grade { "\"" (grade) "\"" } } }
                td { (percent(band.share)) " of results" }
            } } }
        }
    }
}

fn points(results: &Results) -> Markup {
    let scorers = || results.players().filter(|(_, seat)| !seat.points.is_empty());
    let sources = scorers().flat_map(|(_, seat)| results.sources_of_points(seat));
    let most = sources.map(|(_, mean)| mean.abs()).fold(f64::MIN_POSITIVE, f64::max);
    html! {
        @if scorers().next().is_some() {
            h2 { "Scores" }
            div.panels { @for (side, seat) in scorers() { (histogram(&side.title, &seat.score, &side.colour)) } }
            h2 { "Where the points come from" }
            p.note { "The mean for a game." }
            div.panels.wide { @for (side, seat) in scorers() { div {
                h3 { (side.title) }
                (bars(results.sources_of_points(seat).into_iter().map(|(name, mean)| Bar {
                    figure: number(mean),
                    ..Bar::share(name, mean.abs() / most, if mean < 0.0 { NEUTRAL } else { &side.colour })
                })))
            } } }
        }
    }
}

fn course(results: &Results) -> Markup {
    let Results { study, tally, .. } = results;
    html! {
        h2 { "Length and endings" }
        div.panels.wide {
            (histogram("Turns", &tally.turns, NEUTRAL))
            div {
                h3 { "Endings" }
                (bars((0..).zip(results.endings()).map(|(ending, (name, count))| Bar {
                    game: game_where(results, |game| game.ending == ending),
                    ..Bar::share(name, results.per_game(count), NEUTRAL)
                })))
            }
        }
        @if !study.measures.is_empty() {
            h2 { "Measures" }
            div.panels { @for (name, spread) in study.measures.iter().zip(&tally.measures) {
                (histogram(&name.replace('_', " "), spread, NEUTRAL))
            } }
        }
    }
}

fn unseen(results: &Results) -> Markup {
    let unseen = results.rules().filter(|(_, fired)| *fired == 0).map(|(rule, _)| rule);
    let (packs, own): (Vec<&RuleEntry>, Vec<_>) = unseen.partition(|rule| rule.is_from_pack);
    let table = |rules: &[&RuleEntry]| {
        html! {
            table.ruled { @for rule in rules { tr {
                td { (rule.name) }
                td { code { (rule.text) } br; small { (rule.file) ":" (rule.line) } }
            } } }
        }
    };
    html! {
        h2 { "Rules not seen in these games" }
        @if own.is_empty() {
            p { "Every action, trigger, row and ending of the scenario's own came up." }
        } @else {
            p.note { "Each is out of reach, too rare, or not tried by these bots. Rules that the options switch off are left out." }
            (table(&own))
        }
        @if !packs.is_empty() { details { summary { "In the rule packs: " (packs.len()) } (table(&packs)) } }
    }
}

fn examples(results: &Results) -> Markup {
    html! {
        h2 { (results.study.either("Games to read", "Games to watch")) }
        @for example in results.examples() {
            p {
                strong { "A " (example.kind) " game: " } (example.summary) "."
                (results.study.either(html! { code.command { (example.command) } }, html! { " " (watch(example.seed, "Watch it")) }))
            }
        }
    }
}
