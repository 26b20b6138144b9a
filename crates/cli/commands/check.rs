use std::collections::HashSet;
use std::sync::Arc;

use clap::Args;
use scn::internal::parts;
use scn_diagnostic::{Code, Diagnostic, Source, plural};
use scn_engine::{Fault, Journal, Rules};
use scn_playtest::{Lineup, Match, leaks};
use serde_json::{Value, json};

use crate::args::Settings;
use crate::output::{Failure, Output, Style};
use crate::roots::compile_all;

#[derive(Args)]
pub struct Check {
    /// Files, folders or bundled names
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<String>,
    /// Fail on warnings too
    #[arg(long)]
    pub deny_warnings: bool,
    /// Also play this many games, and look for faults and for secrets that leak
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub play: u64,
    #[command(flatten)]
    pub settings: Settings,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: &Check, out: &mut Output) -> Result<(), Failure> {
    let (mut listed, mut files) = (Vec::new(), HashSet::new());
    let (mut errors, mut warnings) = (0, 0);
    for root in compile_all(&args.paths)? {
        let mut findings = scn_check::check(&root.compilation);
        let (mut diagnostics, sources) = (root.compilation.diagnostics, root.compilation.sources);
        diagnostics.append(&mut findings);
        // Some mistakes show only when the constants are worked out and the code is laid out.
        if let Some(program) = root.compilation.program {
            let is_playable = !program.turn.is_empty() && !program.endings.is_empty();
            diagnostics.extend(match args.settings.apply(Arc::new(program)) {
                Ok(rules) => play(&rules, if is_playable { args.play } else { 0 })
                    .unwrap_or_else(|fault| vec![*fault]),
                Err(error) => parts(&error).0.to_vec(),
            });
        }
        files.extend(sources.iter().map(|source| source.name.clone()));
        // A pack's mistake is met once for each scenario that uses it.
        diagnostics.retain(|diagnostic| !listed.contains(&to_json(diagnostic, &sources)));
        listed.extend(diagnostics.iter().map(|diagnostic| to_json(diagnostic, &sources)));
        errors += diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        warnings += diagnostics.iter().filter(|diagnostic| !diagnostic.is_error()).count();
        if !args.json {
            out.report(&diagnostics, &sources);
        }
    }
    let fails = errors > 0 || (args.deny_warnings && warnings > 0);
    if args.json {
        out.json(&json!({ "diagnostics": listed }));
    } else {
        let found = if listed.is_empty() {
            "no problems".to_owned()
        } else {
            format!("{}, {}", plural(errors, "error"), plural(warnings, "warning"))
        };
        out.styled(
            if fails { Style::Bad } else { Style::Good },
            format!("Checked {}: {found}.", plural(files.len(), "file")),
        );
    }
    if fails { Err(Failure::Reported) } else { Ok(()) }
}

/// Plays random and doctrine games by turns, and stops at the first fault or leak.
fn play(rules: &Arc<Rules>, games: u64) -> Result<Vec<Diagnostic>, Fault> {
    const TWINS: usize = 4;
    for seed in 0..games {
        let bot = if seed % 2 == 0 { "doctrine" } else { "random" };
        let lineup = Lineup::new(rules.clone(), &[bot])?;
        Match::new(&lineup, Journal::off())
            .play(seed)
            .map_err(|fault| fault.hint(format!("and `--bot {bot}`")))?;
        if let Some(leak) = leaks::hunt(&lineup, seed, TWINS)?.leaks.first() {
            let seat = rules.program.side_name(leak.seat);
            let warning = Diagnostic::warning(
                Code::Leak,
                format!("a secret reaches {seat} in turn {}: {}", leak.turn, leak.what),
            )
            .hint(format!("this was found from the game with `--seed {seed} --bot {bot}`"))
            .hint("put what depends on the secret inside `secretly`, or `reveal` it first");
            return Ok(vec![warning]);
        }
    }
    Ok(Vec::new())
}

fn to_json(diagnostic: &Diagnostic, sources: &[Source]) -> Value {
    let place = diagnostic.span().and_then(|span| {
        sources.get(span.file as usize).map(|source| (source, source.position(span.start)))
    });
    json!({
        "severity": diagnostic.severity,
        "code": diagnostic.code.name(),
        "message": diagnostic.message,
        "file": place.map(|(source, _)| &source.name),
        "line": place.map(|(_, position)| position.line),
        "column": place.map(|(_, position)| position.column),
        "hints": diagnostic.hints,
    })
}
