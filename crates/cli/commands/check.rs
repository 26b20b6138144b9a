use std::collections::HashSet;
use std::sync::Arc;

use crate::internal::{diagnostic_json, parts};
use clap::Args;
use scn_check::Request;
use scn_compile::Compilation;
use scn_diagnostic::{Code, Diagnostic, Source, plural};
use scn_engine::Rules;
use scn_ir::Program;
use scn_rulebook::{Survey, Wordless, wordless};
use serde_json::json;

use crate::cli::args::{Learning, Settings};
use crate::cli::output::{Failure, Output, Style};
use crate::cli::progress::attach_lesson;
use crate::cli::roots::compile_all;

#[derive(Args)]
pub struct Check {
    /// Files, folders or bundled names
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<String>,
    /// Fail on warnings too
    #[arg(long)]
    pub deny_warnings: bool,
    /// Also play this many games, and look for faults, dead ends, endless games and leaks
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub play: u64,
    /// Also warn of each rule that a player will meet, and that has no doc comment
    #[arg(long)]
    pub words: bool,
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub learning: Learning,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: &Check, out: &mut Output) -> Result<(), Failure> {
    let (mut listed, mut files) = (Vec::new(), HashSet::new());
    let (mut errors, mut warnings) = (0, 0);
    for root in compile_all(&args.paths)? {
        let (mut diagnostics, sources) = examine(root.compilation, args);
        files.extend(sources.iter().map(|source| source.name.clone()));
        // A pack's mistake is met once for each scenario that uses it.
        diagnostics.retain(|diagnostic| !listed.contains(&diagnostic_json(diagnostic, &sources)));
        listed.extend(diagnostics.iter().map(|diagnostic| diagnostic_json(diagnostic, &sources)));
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

impl scn_check::Teacher for Learning {
    /// The games at random show any fault that keeps a lesson from being given.
    fn attach(&self, rules: &Arc<Rules>) -> Option<(Arc<Rules>, String)> {
        let budget = self.for_game();
        Some((attach_lesson(rules, budget).ok()?, format!("--budget {}", budget.units())))
    }
}

fn examine(compilation: Compilation, args: &Check) -> (Vec<Diagnostic>, Vec<Source>) {
    let fixed = compilation.program.as_ref().map(|program| args.settings.parse(program));
    let fixed = match fixed.transpose() {
        Ok(fixed) => fixed.unwrap_or_default(),
        Err(error) => return (parts(&error).0.to_vec(), compilation.sources),
    };
    let request = Request { fixed: &fixed, games: args.play, teacher: Some(&args.learning) };
    let mut found = scn_check::check_with(&compilation, request);
    let Compilation { program, mut diagnostics, sources, own_files, .. } = compilation;
    // Some mistakes show only when the constants are worked out and the code is laid out.
    let lower = |program: Program| {
        let mut options = program.default_options();
        for (option, value) in fixed {
            options[option.index()] = value;
        }
        Rules::for_brief_use(Arc::new(program), options)
    };
    match program.map(lower) {
        Some(Err(fault)) => {
            found.retain(|it| fault.labels != it.labels);
            diagnostics.push(*fault);
        }
        // Only a scenario has files of its own.
        Some(Ok(rules)) if args.words && !own_files.is_empty() => {
            found.extend(wordless(&Survey::of(&rules)).into_iter().map(lacks_words));
        }
        _ => {}
    }
    diagnostics.append(&mut found);
    (diagnostics, sources)
}

fn lacks_words(Wordless { what, title, span, .. }: Wordless) -> Diagnostic {
    let message = format!("players will meet the {what} \"{title}\", which has no words");
    let hint = "write a `///` comment above it; or put `unlisted` before its declaration if players need not read of it";
    Diagnostic::warning(Code::NoWords, message).at(span).hint(hint)
}
