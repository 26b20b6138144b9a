use crate::internal::locate;
use clap::{Args, value_parser};
use scn_diagnostic::plural;
use scn_lab::tune::{FEWEST_GAMES, Tuned, Tuning};
use scn_lab::{MAX_GAMES, set_flags};
use scn_report::words;

use super::{BatchArgs, conclude, summary};
use crate::cli::output::{Failure, Output, Style};

const TRIALS_SHOWN: usize = 8;

#[derive(Args)]
pub struct Tune {
    #[command(flatten)]
    batch_args: BatchArgs,
    /// An option to search: OPTION=A..B, OPTION=A..B:STEP, OPTION=X,Y, or OPTION for all its values
    #[arg(long, required = true, value_name = "OPTION=VALUES")]
    vary: Vec<String>,
    /// What to aim for: SEAT=50%, MEASURE=3 or turns=12; add ~2 to say how far off is near enough
    #[arg(long, required = true, value_name = "NAME=VALUE")]
    target: Vec<String>,
    /// The most games to play in all
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = value_parser!(u64).range(FEWEST_GAMES..=MAX_GAMES))]
    games: u64,
}

pub fn run(args: &Tune, out: &mut Output) -> Result<(), Failure> {
    let conditions = args.batch_args.start.conditions()?;
    let compilation = crate::cli::roots::compile(&locate(&conditions.invocation.scenario)?);
    let (vary, targets) = (args.vary.clone(), args.target.clone());
    let tune = scn_lab::tune::Tune { vary, targets, games: args.games };
    let progress = args.batch_args.progress()?;
    let study = tune.run(&conditions, &compilation, &progress.teacher);
    let finished = progress.wait_for(study, &conditions.rules)?;
    match args.batch_args.json {
        true => out.json(&finished.found.to_json()),
        false => print(&finished.found, out),
    }
    conclude(finished, &progress)
}

fn print(tuned: &Tuned, out: &mut Output) {
    let Tuned { space, targets, seed, tuning, .. } = tuned;
    let Tuning { confirmation, confirming_seed, unsound, .. } = tuning;
    let games = words::games(tuned.tried().map(|trial| trial.tally.games).sum());
    let (title, results) = (&space.base.program.title, tuned.confirmation());
    let (tried, all) = (tuned.tried().count(), words::count(space.size()));
    out.styled(Style::Bold, format!("{title}: {games} on {tried} of {all} settings, seed {seed}"));
    out.line(results.study.bots());

    let rows = tuned.table(TRIALS_SHOWN);
    out.line("");
    out.table(&rows, &[rows[0].len() - 1]);
    if let Some((setting, fault)) = unsound.first() {
        let (count, flags) = (plural(unsound.len(), "setting"), set_flags(&space.words(setting)));
        out.line(format!(
            "\nPassed over {count} that `scn check` finds fault with. With {flags}: {}.",
            fault.message
        ));
    }
    if confirmation.games == 0 {
        return;
    }

    out.line("");
    let is_about_balance = targets.iter().any(|target| target.player().is_some());
    let (is_random, best) = (results.study.random_play().is_some(), set_flags(&tuned.best()));
    match tuned.is_reached() {
        true if is_about_balance && is_random => {
            out.line(format!("Random play meets the target with {best}"))
        }
        true => out.styled(Style::Good, format!("Use {best}")),
        false => out.styled(
            Style::Bad,
            format!("No setting tried reaches the target. The nearest is {best}"),
        ),
    }
    let fresh = words::games(confirmation.games);
    out.line(format!("In {fresh} on fresh seeds (--seed {confirming_seed}):"));
    targets.iter().for_each(|target| out.line(format!("  {}", target.beside(confirmation))));
    if !tuned.is_reached() {
        out.line("Widen the ranges, vary another option, or allow more games.");
    }
    if is_about_balance {
        out.line(results.study.caveat());
    }
    summary::thresholds(&results, out);
}
