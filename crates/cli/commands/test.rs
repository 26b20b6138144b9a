use std::sync::Arc;

use clap::Args;
use scn_playtest::testing::Tester;
use serde_json::json;

use crate::cli::output::{Failure, Output, Style};
use crate::cli::roots::compile_all;

#[derive(Args)]
pub struct Test {
    /// Files, folders or bundled names
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<String>,
    /// Run only the tests whose names contain this
    #[arg(long, value_name = "TEXT")]
    pub only: Option<String>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: &Test, out: &mut Output) -> Result<(), Failure> {
    let mut results = Vec::new();
    let (mut failed, mut is_broken) = (0, false);
    for root in compile_all(&args.paths)? {
        let Some(program) = root.compilation.program.map(Arc::new) else {
            out.report(&root.compilation.diagnostics, &root.compilation.sources);
            is_broken = true;
            continue;
        };
        let mut tester = Tester::new(program.clone());
        for (index, test) in program.tests.iter().enumerate() {
            let file =
                program.sources.get(test.span.file as usize).map_or("", |source| &source.name);
            let is_asked =
                root.asked.as_ref().is_none_or(|files| files.iter().any(|asked| asked == file));
            if !is_asked || args.only.as_ref().is_some_and(|only| !test.name.contains(only)) {
                continue;
            }
            let result = tester.run(index);
            results.push(json!({ "file": file, "name": test.name, "passed": result.is_ok() }));
            match (&result, args.json) {
                (_, true) => {}
                (Ok(()), _) => out.line(format!("ok    {}", test.name)),
                (Err(_), _) => out.styled(Style::Bad, format!("FAIL  {}", test.name)),
            }
            if let Err(fault) = result {
                failed += 1;
                out.report(&[*fault], &program.sources);
            }
        }
    }
    if args.json {
        out.json(&json!({ "tests": results }));
    } else if !results.is_empty() {
        out.styled(
            if failed > 0 { Style::Bad } else { Style::Good },
            format!("{} passed, {failed} failed", results.len() - failed),
        );
    } else if !is_broken {
        out.line("No tests were found.");
    }
    if failed > 0 || is_broken { Err(Failure::Reported) } else { Ok(()) }
}
