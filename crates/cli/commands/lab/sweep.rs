use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use scn::internal::error_in;
use scn_diagnostic::{Code, Diagnostic};
use scn_playtest::sim::Batch;
use scn_playtest::sweep::{OptionSpace, Setting};
use scn_report::{Invocation, Results, Study, SweepRow, SweptValue, page, words};

use super::adapting::Adapter;
use super::summary::BAR_WIDTH;
use super::{BatchArgs, MAX_GAMES, check_output, conclude};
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
    if let Some(csv) = args.csv.as_deref() {
        let sources = space.base.program.sources.iter().map(|source| Path::new(source.path()));
        scn_files::check_not_among(csv, sources).map_err(crate::output::plain)?;
    }
    if space.size() > MAX_SETTINGS {
        let message = format!(
            "that is {} settings, and the most is {MAX_SETTINGS}",
            words::count(space.size())
        );
        let hint =
            "take longer steps, as in `--vary gold=0..100:10`, or let `scn tune` search them";
        return Err(error_in(&[], [Diagnostic::error(Code::TooBig, message).hint(hint)]).into());
    }
    let progress = args.batch_args.progress()?;
    progress.expect_games(args.games.saturating_mul(space.size()));
    let (teacher, budget) = (&progress.teacher, args.batch_args.budget());
    let adapter = Adapter::new(teacher, &space, budget, space.size());
    let settings = space.grid(|axis| (0..axis.values.len()).collect());
    // Bots adapt best in small steps, so the settings are played outward from the usual one.
    let mut order: Vec<(usize, &Setting)> = settings.iter().enumerate().collect();
    let distance = |setting: &Setting| space.distance(&space.base.options, &space.options(setting));
    order.sort_by(|one, other| distance(one.1).total_cmp(&distance(other.1)));

    let (mut sweep, mut found) = (scn_report::Sweep::default(), Vec::new());
    for (index, setting) in order {
        let taught = args.batch_args.lineup(&space, setting).and_then(|it| adapter.teach(it));
        let lineup = match taught {
            Ok(taught) if !teacher.runner.is_stopped() => taught.lineup,
            Err(fault) if !teacher.runner.is_stopped() || sweep.rows.is_empty() => {
                found.push(*fault);
                if teacher.runner.is_stopped() { break } else { continue }
            }
            _ => break,
        };
        let batch = Batch::new(&lineup, seed, args.games);
        let tally = teacher.runner.play(batch);
        found.extend(adapter.faults(setting, &lineup, &tally));
        let study = Study::new(&batch, &Default::default(), Invocation::default(), None);
        sweep.add(index, values(&space, setting), &Results { study, tally, checks: None });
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

fn values(space: &OptionSpace, setting: &[usize]) -> Vec<(String, SweptValue)> {
    let numbers = (space.axes.iter().zip(setting))
        .map(|(axis, &index)| space.number(axis, axis.values[index]));
    let value = |((name, text), number)| (name, SweptValue { text, number });
    space.words(setting).into_iter().zip(numbers).map(value).collect()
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
