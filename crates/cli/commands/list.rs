use crate::internal::{bundled, program_of, rules_with};
use crate::{Error, Scenario};
use clap::Args;
use scn_engine::allowed_values;
use scn_playtest::Lineup;

use crate::cli::output::{Failure, Output, Style, plain};

#[derive(Args)]
pub struct List {
    /// A .scn file, a compiled file or a bundled name
    pub scenario: Option<String>,
}

pub fn run(args: &List, out: &mut Output) -> Result<(), Failure> {
    if let Some(scenario) = &args.scenario {
        return Ok(describe(scenario, out)?);
    }
    for (heading, title) in
        [("scenario", "Scenarios, for `scn run NAME`"), ("pack", "\nRule packs, for `use NAME`")]
    {
        let mut files: Vec<_> =
            bundled(heading).map(|(name, text)| (name.trim_start_matches("lib/"), text)).collect();
        files.sort_by_key(|(name, _)| name.contains('/'));
        out.styled(Style::Bold, title);
        out.table(
            &files
                .iter()
                .map(|(name, text)| vec![(*name).to_owned(), first_sentence(&story(text))])
                .collect::<Vec<_>>(),
            &[],
        );
    }
    Ok(())
}

fn story(text: &str) -> String {
    scn_syntax::heading(text).map(|heading| heading.doc).unwrap_or_default()
}

fn first_sentence(doc: &str) -> String {
    doc.replace('\n', " ").split_inclusive(". ").next().unwrap_or("").trim().to_owned()
}

fn describe(scenario: &str, out: &mut Output) -> Result<(), Error> {
    let rules = rules_with(program_of(Scenario::open(scenario)?), [])?;
    let program = &rules.program;
    out.styled(Style::Bold, &program.title);
    out.line(&program.story);

    if !program.options.is_empty() {
        out.styled(Style::Bold, "\nOptions, for `--set OPTION=VALUE`");
    }
    for (option, (name, value)) in program.options.iter().zip(rules.settings()) {
        out.line(format!("  {name}={value}  ({})", allowed_values(program, option)));
        program[option.rule]
            .doc
            .lines()
            .for_each(|line| out.styled(Style::Dim, format!("      {line}")));
    }

    out.styled(Style::Bold, "\nBots, for `--bot SEAT=KIND`");
    let lineup = Lineup::standard(rules.clone()).map_err(plain)?;
    let doc = |name: &str| {
        program
            .doctrines
            .iter()
            .find(|doctrine| doctrine.name == name)
            .map(|doctrine| first_sentence(&doctrine.doc))
    };
    let rows = lineup.describe().flat_map(|(side, bots)| {
        bots.into_iter().map(move |bot| {
            let usual = || (bot == "learned").then(|| "Teaches itself from the rules.".to_owned());
            vec![format!("{side}={bot}"), doc(bot).or_else(usual).unwrap_or_default()]
        })
    });
    out.table(&rows.collect::<Vec<_>>(), &[]);
    Ok(())
}
