use crate::Error;
use crate::internal::error_in;
use clap::{Args, value_parser};
use scn_diagnostic::{Code, Diagnostic, join_or};
use scn_ir::{Program, SideId};
use scn_lab::{Conditions, Finished, MAX_GAMES, Stage, faults};
use scn_playtest::Lineup;
use scn_playtest::matchups::{Matchup, contenders};
use scn_playtest::sim::Batch;
use scn_report::words;
use serde_json::{Value, json};

use super::{BatchArgs, conclude, plain};
use crate::cli::output::{Failure, Output, Style};

/// With more sides than this, only the first two meet unless others are named.
const MOST_SIDES: usize = 4;

#[derive(Args)]
pub struct Matchups {
    #[command(flatten)]
    batch_args: BatchArgs,
    /// How many games to play for each pair of doctrines
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: u64,
    /// Only these two sides [default: each pair of sides]
    #[arg(long, value_name = "SIDE", num_args = 2)]
    between: Vec<String>,
}

pub fn run(args: &Matchups, out: &mut Output) -> Result<(), Failure> {
    let conditions = args.batch_args.start.conditions()?;
    let Conditions { rules, seed, budget, .. } = &conditions;
    let (lineup, seed) = (conditions.lineup(rules.clone()).map_err(plain)?, *seed);
    // A misspelt side is reported before any time goes on learning.
    for name in &args.between {
        lineup.rules().party_named(name).map_err(plain)?;
    }
    let progress = args.batch_args.progress()?;
    let taught = pollster::block_on(progress.teacher.teach(lineup, *budget))
        .map_err(|fault| error_in(&rules.program.sources, [*fault]))?;
    let lineup = &taught.lineup;
    let (program, pairs) = (&lineup.rules().program, pairs(lineup, &args.between)?);
    let cells = |pair: &[SideId; 2]| {
        pair.iter().map(|&side| lineup.doctrines(side).len() as u64).product::<u64>()
    };
    (progress.teacher.on_stage)(Stage::Games(
        args.games.saturating_mul(pairs.iter().map(cells).sum()),
    ));
    let play = |sides| {
        Matchup::play(&progress.teacher.crew.runner, Batch::new(lineup, seed, args.games), sides)
    };
    let matchups: Vec<Matchup> = pairs.into_iter().map(play).collect();
    progress.end();

    if args.batch_args.json {
        let all = matchups.iter().map(|matchup| to_json(program, matchup));
        out.json(&json!({ "seed": seed, "matchups": Value::from_iter(all) }));
    } else {
        let each = words::games(args.games);
        out.styled(
            Style::Bold,
            format!("{}: {each} for each pair of doctrines, seed {seed}", program.title),
        );
        matchups
            .iter()
            .for_each(|matchup| (0..2).for_each(|side| print(program, matchup, side, out)));
        if args.between.is_empty() && contenders(lineup).len() > MOST_SIDES {
            out.line("\nThere are more sides: name any two with `--between`.");
        }
    }
    let found = matchups.iter().flat_map(|matchup| {
        matchup.cells().flat_map(|(cell, tally)| {
            let flags = [0, 1].map(|side| {
                let doctrine = &program[matchup.doctrines[side][cell[side]]].name;
                format!("--bot {}={doctrine}", program.side_name(matchup.sides[side]))
            });
            let is_learned = matchup.sides.iter().any(|&side| lineup.learns(side));
            let hint = "and the plans that `scn learn -o` writes";
            let found = faults(tally, &flags.join(" ")).into_iter();
            found.map(move |fault| if is_learned { fault.hint(hint) } else { fault })
        })
    });
    conclude(Finished::new((), lineup.rules(), found), &progress)
}

fn pairs(lineup: &Lineup, named: &[String]) -> Result<Vec<[SideId; 2]>, Error> {
    let (rules, mut sides) = (lineup.rules(), contenders(lineup));
    let refuse = |message: &str, hint: String| {
        error_in(&[], [Diagnostic::error(Code::Incomplete, message).hint(hint)])
    };
    if sides.len() < 2 {
        let hint =
            "each must play to win, by doctrines that are written or learned; or use `scn sim`"
                .to_owned();
        return Err(refuse("a matchup needs two sides that follow doctrines", hint));
    }
    if let [one, other, ..] = named {
        let pair =
            [rules.party_named(one).map_err(plain)?, rules.party_named(other).map_err(plain)?];
        if pair[0] == pair[1] || !pair.iter().all(|side| sides.contains(side)) {
            let names = join_or(sides.iter().map(|&side| rules.program.side_name(side)));
            return Err(refuse(
                "these are not two sides with doctrines",
                format!("each could be {names}"),
            ));
        }
        return Ok(vec![pair]);
    }
    sides.truncate(if sides.len() > MOST_SIDES { 2 } else { MOST_SIDES });
    let later =
        |(index, &one): (usize, &SideId)| sides[index + 1..].iter().map(move |&other| [one, other]);
    Ok(sides.iter().enumerate().flat_map(later).collect())
}

fn print(program: &Program, matchup: &Matchup, side: usize, out: &mut Output) {
    let [own, other] = [side, 1 - side].map(|side| program.side_name(matchup.sides[side]));
    let names = |side: usize| matchup.doctrines[side].iter().map(|&id| program[id].name.clone());
    out.line(format!("\nWins for {own}, against {other} as:"));
    let mut rows = vec![[String::new()].into_iter().chain(names(1 - side)).collect::<Vec<_>>()];
    for (index, name) in names(side).enumerate() {
        let rates = (0..matchup.doctrines[1 - side].len())
            .map(|foe| words::rate(matchup.win_rate(side, index, foe)));
        rows.push([name].into_iter().chain(rates).collect());
    }
    out.table(&rows, &[]);
    match matchup.dominant(side) {
        Some(id) => {
            let name = &program[id].name;
            out.styled(
                Style::Bad,
                format!("  {name} is a dominant plan: it does best whatever it meets."),
            )
        }
        None if rows.len() > 2 => out.line("  No plan is clearly the best against all."),
        None => {}
    }
}

fn to_json(program: &Program, matchup: &Matchup) -> Value {
    let by_side = |value: &dyn Fn(usize) -> Value| -> Value {
        let entries =
            (0..2).map(|side| (program.side_name(matchup.sides[side]).to_owned(), value(side)));
        entries.collect::<serde_json::Map<_, _>>().into()
    };
    let cells = matchup.cells().map(|(cell, tally)| {
        let seats = by_side(&|side| {
            let rate = matchup.win_rate(side, cell[side], cell[1 - side]);
            let doctrine = &program[matchup.doctrines[side][cell[side]]].name;
            json!({ "doctrine": doctrine, "win_rate": rate.value, "win_interval": [rate.low, rate.high] })
        });
        json!({ "games": tally.games, "errors": tally.errors, "seats": seats })
    });
    let dominant = by_side(&|side| json!(matchup.dominant(side).map(|id| &program[id].name)));
    json!({ "cells": Value::from_iter(cells), "dominant": dominant })
}
