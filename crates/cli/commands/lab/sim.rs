use std::path::{Path, PathBuf};

use crate::internal::read_text;
use clap::{Args, value_parser};
use scn_diagnostic::{Code, Diagnostic, join_and};
use scn_lab::MAX_GAMES;
use scn_report::{Merged, Results, Shard, page, words};

use super::{BatchArgs, check_output, conclude, plain, summary};
use crate::cli::output::{Failure, Output, save};

#[derive(Args)]
pub struct Sim {
    #[command(flatten)]
    batch_args: BatchArgs,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: u64,
    /// Also write the findings, charts and heat maps as a web page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Give the learner a whole budget to overturn the result, as written doctrines need for a firm verdict
    #[arg(long)]
    challenge: bool,
    /// Play only this part of the games, for `scn merge`
    #[arg(long, value_name = "I/N", value_parser = shard, requires = "seed", requires = "json")]
    shard: Option<Shard>,
}

#[derive(Args)]
pub struct Merge {
    /// What each `scn sim --shard I/N --json` printed
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also write the findings, charts and heat maps as a web page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn shard(text: &str) -> Result<Shard, String> {
    let numbers =
        text.split_once('/').and_then(|(index, of)| index.parse().ok().zip(of.parse().ok()));
    (numbers.map(|(index, of)| Shard { index, of }))
        .filter(|shard| (1..=shard.of).contains(&shard.index) && shard.of <= Shard::MOST)
        .ok_or_else(|| {
            format!("write it as in 2/8, counting from 1, with at most {} shards", Shard::MOST)
        })
}

pub fn run(args: &Sim, out: &mut Output) -> Result<(), Failure> {
    let conditions = args.batch_args.start.conditions()?;
    check_output(args.report.as_deref())?;
    let Sim { games, challenge, shard, .. } = *args;
    // A shard may become a page.
    let with_maps = args.report.is_some() || shard.is_some();
    let progress = args.batch_args.progress()?;
    let sim = scn_lab::sim::Sim { games, challenge, shard, with_maps };
    let finished = progress.wait_for(sim.run(&conditions, &progress.teacher), &conditions.rules)?;
    let results = &finished.found.results;
    match shard {
        Some(shard) => out.json(&shard.pack(results)),
        None => show(results, args.batch_args.json, out),
    }
    write_report(results, args.report.as_deref())?;
    conclude(finished, &progress)
}

pub fn merge(args: &Merge, out: &mut Output) -> Result<(), Failure> {
    let read = |path: &PathBuf| {
        let name = path.display().to_string();
        let unreadable =
            |error| Diagnostic::error(Code::Unreadable, format!("cannot read {name}: {error}"));
        let text = read_text(path).map_err(unreadable)?;
        Ok((name, text))
    };
    let Merged { results, missing } =
        scn_report::merge(args.files.iter().map(read)).map_err(plain)?;
    show(&results, args.json, out);
    write_report(&results, args.report.as_deref())?;
    let (played, asked) = (results.tally.games, results.study.games);
    if played < asked {
        let mut listed: Vec<String> = missing.iter().take(12).map(u64::to_string).collect();
        listed.extend((missing.len() > 12).then(|| "more".to_owned()));
        let cause = match missing.len() {
            0 => "a shard was stopped early".to_owned(),
            _ => format!("the shards not given are {}", join_and(listed)),
        };
        let message =
            format!("these are {} of the {} asked for", words::games(played), words::count(asked));
        out.report(&[Diagnostic::error(Code::Incomplete, message).hint(cause)], &[]);
    }
    if played < asked || results.tally.errors > 0 { Err(Failure::Reported) } else { Ok(()) }
}

fn show(results: &Results, json: bool, out: &mut Output) {
    if json { out.json(&results.to_json()) } else { summary::print(results, out) }
}

fn write_report(results: &Results, path: Option<&Path>) -> Result<(), crate::Error> {
    path.map_or(Ok(()), |path| save(path, &page::report(results)))
}
