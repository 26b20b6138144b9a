use std::path::PathBuf;

use crate::Scenario;
use crate::internal::program_of;
use clap::Args;
use scn_check::chart::Chart;

use crate::cli::args::Settings;
use crate::cli::output::{Failure, Output, Style, save};

#[derive(Args)]
pub struct Graph {
    /// A .scn file, a compiled file or a bundled name
    pub scenario: String,
    #[command(flatten)]
    pub settings: Settings,
    /// Write a picture (.svg), or a file for Graphviz (.dot)
    #[arg(short, long, value_name = "FILE", value_parser = picture_file)]
    pub output: Option<PathBuf>,
}

fn picture_file(text: &str) -> Result<PathBuf, &'static str> {
    let is_known = [".svg", ".dot"].iter().any(|ending| text.to_lowercase().ends_with(ending));
    is_known.then(|| text.into()).ok_or("the name must end in .svg or .dot")
}

pub fn run(args: &Graph, out: &mut Output) -> Result<(), Failure> {
    let program = program_of(Scenario::open(&args.scenario)?);
    let chart = Chart::of(&program, &args.settings.parse(&program)?);
    let Some(path) = &args.output else {
        for (is_heading, line) in chart.outline() {
            out.styled(if is_heading { Style::Bold } else { Style::Plain }, line);
        }
        return Ok(());
    };
    let is_dot = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("dot"));
    Ok(save(path, &if is_dot { chart.dot() } else { chart.svg() })?)
}
