use std::path::PathBuf;

use clap::{Args, value_parser};
use scn::internal::error_in;
use scn_diagnostic::{Code, Diagnostic};
use scn_playtest::sim::Batch;
use scn_report::{Results, Study, SweepRow, page, words};

use super::summary::BAR_WIDTH;
use super::{BatchArgs, MAX_GAMES, check_output, conclude, faults, set_flags};
use crate::output::{Failure, Output, Style, bar, save};

const MAX_SETTINGS: u64 = 2000;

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
    let (space, seed) = args.batch_args.space(&args.vary)?;
    [&args.report, &args.csv].into_iter().try_for_each(|file| check_output(file.as_deref()))?;
    if space.size() > MAX_SETTINGS {
        let message = format!(
            "that is {} settings, and the most is {MAX_SETTINGS}",
            words::count(space.size())
        );
        let hint =
            "take longer steps, as in `--vary gold=0..100:10`, or let `scn tune` search them";
        return Err(error_in(&[], [Diagnostic::error(Code::TooBig, message).hint(hint)]).into());
    }
    let progress = args.batch_args.progress(args.games.saturating_mul(space.size()))?;
    let (mut sweep, mut found) = (scn_report::Sweep::default(), Vec::new());
    for setting in space.grid(|axis| (0..axis.values.len()).collect()) {
        let lineup = match args.batch_args.lineup(&space, &setting) {
            _ if progress.runner.is_stopped() => break,
            Ok(lineup) => lineup,
            Err(fault) => {
                found.push(*fault);
                continue;
            }
        };
        let batch = Batch::new(&lineup, seed, args.games);
        let tally = progress.runner.play(batch);
        found.extend(faults(&tally, &set_flags(&space.words(&setting))));
        let study = Study::new(&batch, &Default::default(), Vec::new());
        sweep.add(space.words(&setting), &Results { study, tally });
    }
    let was_stopped = progress.end();
    if let (true, Some(fault)) = (sweep.rows.is_empty(), found.first()) {
        return Err(error_in(&space.base.program.sources, [fault.clone()]).into());
    }

    if args.batch_args.json {
        out.json(&sweep.to_json())
    } else {
        print(&sweep, args.games, out)
    }
    args.report.iter().try_for_each(|path| save(path, &page::sweep(&sweep)))?;
    args.csv.iter().try_for_each(|path| save(path, &sweep.to_csv()))?;
    conclude(&space.base, found, was_stopped)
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
    head.extend(
        players().cloned().chain(["turns".to_owned()]).chain(sweep.measures.iter().cloned()),
    );
    head.extend(players().next().map(|name| format!("wins for {name}")));
    let line = |row: &SweepRow| {
        let mut cells = row.values.clone();
        cells.extend(
            players().map(|name| row.seat(name).map_or(String::new(), |(it, _)| words::rate(it))),
        );
        cells.push(format!("{:.1}", row.mean_turns));
        cells.extend(row.measures.iter().map(|mean| format!("{mean:.2}")));
        let first = players().next().and_then(|name| row.seat(name));
        cells.push(bar(first.map_or(0.0, |(rate, _)| rate.value), BAR_WIDTH));
        cells.extend((row.errors > 0).then(|| format!("{} with errors", words::games(row.errors))));
        cells
    };
    let numbers = sweep.options.len() + sweep.players.len();
    let right: Vec<usize> = (numbers..=numbers + sweep.measures.len()).collect();
    out.table(&[head].into_iter().chain(sweep.rows.iter().map(line)).collect::<Vec<_>>(), &right);
}
