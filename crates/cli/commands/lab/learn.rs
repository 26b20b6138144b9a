use std::path::PathBuf;

use crate::internal::error_in;
use clap::{Args, value_parser};
use scn_diagnostic::Source;
use scn_engine::Seed;
use scn_lab::plans::Plans;
use scn_lab::{Conditions, MAX_GAMES};
use scn_report::{Invocation, words};

use super::conclude;
use crate::cli::args::{Learning, Settings};
use crate::cli::output::{Failure, Output, Style, plain};
use crate::cli::progress::Progress;

#[derive(Args)]
pub struct Learn {
    /// A .scn file, a compiled file or a bundled name
    scenario: String,
    /// Write what was learned as doctrines, for `use "PART.scn"`
    #[arg(short, long, value_name = "PART.scn")]
    output: Option<PathBuf>,
    /// Look only for this side's best answer to the others' bots [default: all learn together]
    #[arg(long = "for", value_name = "SIDE")]
    side: Option<String>,
    /// The bots to answer, as for --bot [default: their doctrines, or else learned]
    #[arg(long, value_name = "[SEAT=]KIND", requires = "side")]
    against: Vec<String>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    learning: Learning,
    /// Another seed gives another lesson [default: the one that all commands use]
    #[arg(long, value_name = "N")]
    seed: Option<Seed>,
    /// How many games measure each win rate [default: as many as a small part of the budget allows]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Learn, out: &mut Output) -> Result<(), Failure> {
    let conditions = Conditions {
        rules: args.settings.open(&args.scenario)?,
        invocation: Invocation { bots: args.against.clone(), ..Invocation::default() },
        seed: args.seed.unwrap_or_default(),
        budget: args.learning.for_verdict(),
    };
    args.output.iter().try_for_each(|path| scn_files::check_part(path)).map_err(plain)?;
    let mut progress = Progress::new(args.threads)?.catch_interrupt();
    progress.teacher.seed = conditions.seed.0;
    let learn = scn_lab::plans::Learn { side: args.side.clone(), games: args.games };
    let finished =
        progress.wait_for(learn.run(&conditions, &progress.teacher), &conditions.rules)?;
    match args.json {
        true => out.json(&finished.found.to_json()),
        false => print(&finished.found, out),
    }
    if let Some(path) = &args.output {
        let source = &finished.found.learned.source;
        let text = scn_format::format(source).map_err(|errors| {
            error_in(&[Source::new(path.display().to_string(), source)], errors)
        })?;
        scn_files::write_part(path, &text).map_err(plain)?;
        if !args.json {
            let name = path.file_name().unwrap_or_default().display();
            out.line(format!(
                "\nWrote {}. With `use \"{name}\"` in a scenario beside it, these are its own doctrines.",
                path.display()
            ));
        }
    }
    conclude(finished, &progress)
}

fn print(plans: &Plans, out: &mut Output) {
    let (title, lesson) = (&plans.rules.program.title, plans.lesson());
    let games = words::games(lesson.games);
    out.styled(Style::Bold, format!("{title}: {games} of {}", plans.opponents));
    out.line(match lesson.levelled_off {
        true => "Learning had levelled off.".to_owned(),
        false => format!("It was still improving: try `--budget {}`.", lesson.longer_budget()),
    });
    for (sides, plan) in lesson.distinct_plans() {
        out.styled(Style::Bold, format!("\n{sides} ({})", plan.doctrine));
        plan.sentences.iter().for_each(|sentence| out.item('-', sentence));
    }
    out.line(format!("\nWins in {} each, on fresh seeds:", words::games(plans.games)));
    out.table(&plans.table(), &[]);
}
