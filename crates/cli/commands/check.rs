use std::collections::HashSet;
use std::sync::Arc;

use scn_diagnostic::{Diagnostic, Source, plural};
use scn_engine::Rules;
use serde_json::{Value, json};

use crate::args::Check;
use crate::output::{Failure, Output, Style};
use crate::roots::compile_all;

pub fn run(args: &Check, out: &mut Output) -> Result<(), Failure> {
    let (mut listed, mut files) = (Vec::new(), HashSet::new());
    let (mut errors, mut warnings) = (0, 0);
    for root in compile_all(&args.paths)? {
        let (mut diagnostics, sources) = (root.compilation.diagnostics, root.compilation.sources);
        // Some mistakes show only when the constants are worked out and the code is laid out.
        if let Some(program) = root.compilation.program {
            let options = program.default_options();
            diagnostics.extend(Rules::new(Arc::new(program), options).err().map(|fault| *fault));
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
