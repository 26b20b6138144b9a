use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use scn_lab::MAX_GAMES;
use scn_report::{SweepRow, page, words};

use super::summary::BAR_WIDTH;
use super::{BatchArgs, check_output, conclude};
use crate::cli::output::{Failure, Output, Style, bar, save};

#[derive(Args)]
pub struct Sweep {
    #[command(flatten)]
    batch_args: BatchArgs,
    /// An option to vary: OPTION=A..B, OPTION=A..B:STEP, OPTION=X,Y, or OPTION for all its values
    #[arg(long, required = true, value_name = "OPTION=VALUES")]
    vary: Vec<String>,
    /// How many games to play for each setting
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: u64,
    /// Also write charts as a web page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Also write the figures for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

pub fn run(args: &Sweep, out: &mut Output) -> Result<(), Failure> {
    let conditions = args.batch_args.start.conditions()?;
    [&args.report, &args.csv].into_iter().try_for_each(|file| check_output(file.as_deref()))?;
    if let Some(csv) = args.csv.as_deref() {
        let sources =
            conditions.rules.program.sources.iter().map(|source| Path::new(source.path()));
        scn_files::check_not_among(csv, sources).map_err(crate::cli::output::plain)?;
    }
    let progress = args.batch_args.progress()?;
    let study = scn_lab::sweep::Sweep { vary: args.vary.clone(), games: args.games };
    let finished =
        progress.wait_for(study.run(&conditions, &progress.teacher), &conditions.rules)?;
    let sweep = &finished.found;
    if args.batch_args.json {
        out.json(&sweep.to_json())
    } else {
        print(sweep, args.games, out)
    }
    args.report.iter().try_for_each(|path| save(path, &page::sweep(sweep)))?;
    args.csv.iter().try_for_each(|path| save(path, &sweep.to_csv()))?;
    conclude(finished, &progress)
}

fn print(sweep: &scn_report::Sweep, games: u64, out: &mut Output) {
    let each = words::games(games);
    out.styled(
        Style::Bold,
        format!("{}: {each} for each setting, seed {}", sweep.title, sweep.seed),
    );
    out.line(&sweep.bots);
    out.line("");
    let players = || sweep.players.iter().map(|(name, _)| name);
    let mut head = sweep.options.clone();
    let has_draws = sweep.has_draws();
    head.extend(players().cloned().chain(has_draws.then(|| "nobody".to_owned())));
    head.extend(["turns".to_owned()].into_iter().chain(sweep.measures.iter().cloned()));
    head.extend(players().next().map(|name| format!("wins for {name}")));
    let line = |row: &SweepRow| {
        let mut cells: Vec<String> = row.values.iter().map(|value| value.text.clone()).collect();
        cells.extend(
            players().map(|name| row.seat(name).map_or(String::new(), |(it, _)| words::rate(it))),
        );
        cells.extend(has_draws.then(|| words::rate(row.draw_rate())));
        cells.push(format!("{:.1}", row.mean_turns));
        cells.extend(row.measures.iter().map(|mean| format!("{mean:.2}")));
        let first = players().next().and_then(|name| row.seat(name));
        cells.push(bar(first.map_or(0.0, |(rate, _)| rate.value), BAR_WIDTH));
        cells.extend((row.errors > 0).then(|| format!("{} with errors", words::games(row.errors))));
        cells
    };
    let numbers = sweep.options.len() + sweep.players.len() + usize::from(has_draws);
    let right: Vec<usize> = (numbers..=numbers + sweep.measures.len()).collect();
    let rows = sweep.sorted_rows().into_iter().map(line);
    out.table(&[head].into_iter().chain(rows).collect::<Vec<_>>(), &right);
    out.line("");
    sweep.advice().into_iter().for_each(|advice| out.styled(Style::Bold, advice));
    out.line(&sweep.caveat);
}
