use crate::internal::error_in;
use clap::Args;
use scn_diagnostic::{Code, Diagnostic, Example};

use crate::cli::output::{Failure, Output, Style};

#[derive(Args)]
pub struct Explain {
    /// The word in square brackets at the top of a message [default: list them all]
    pub code: Option<String>,
}

pub fn run(args: &Explain, out: &mut Output) -> Result<(), Failure> {
    let Some(written) = &args.code else {
        list(out);
        return Ok(());
    };
    // It may have been copied whole, as in `warning[gap]`.
    let name = written.rsplit('[').next().unwrap_or(written).trim_end_matches(']').to_lowercase();
    let found = Code::named(&name).and_then(|code| Some((code, code.explanation()?)));
    let Some((code, explanation)) = found else {
        let error = Diagnostic::error(Code::UnknownName, format!("there is no code `{written}`"))
            .suggest(&name, Code::ALL.iter().map(|code| code.name()))
            .hint("`scn explain` lists the codes");
        return Err(error_in(&[], [error]).into());
    };
    let severity = if code.is_warning() { "warning" } else { "error" };
    out.styled(Style::Bold, format!("{severity}[{name}]: {}", code.summary()));
    out.line(format!("\n{}", explanation.text));
    show(out, ("This shows it:", Style::Bad), &explanation.mistake, &explanation.mend);
    show(out, ("This mends it:", Style::Good), &explanation.mend, &explanation.mistake);
    if code.is_warning() && code != Code::BadAllow {
        let line = if code == Code::Leak { "the `scenario` line" } else { "the line" };
        out.line(format!("\nIf it is as you intend, write `// allow {name}` before {line}."));
    }
    Ok(())
}

fn list(out: &mut Output) {
    for (heading, is_warning) in [("Errors", false), ("\nWarnings", true)] {
        out.styled(Style::Bold, heading);
        let codes = Code::ALL.iter().filter(|code| code.is_warning() == is_warning);
        let rows = codes.map(|code| vec![code.name().to_owned(), code.summary().to_owned()]);
        out.table(&rows.collect::<Vec<_>>(), &[]);
    }
    out.line("\n`scn explain CODE` says more of one, with an example.");
}

/// The lines that the other example lacks are marked.
fn show(out: &mut Output, (heading, style): (&str, Style), example: &Example, other: &Example) {
    out.styled(Style::Bold, format!("\n{heading}"));
    let parts = [
        ("", &example.source, &other.source),
        ("army.csv: ", &example.sheet, &other.sheet),
        ("$ scn ", &example.commands, &other.commands),
        ("", &example.rust, &other.rust),
    ];
    for (prompt, lines, others) in parts.into_iter().filter(|(_, lines, _)| !lines.is_empty()) {
        out.line("");
        for (index, line) in lines.iter().enumerate() {
            let times = |lines: &[&str]| lines.iter().filter(|it| *it == line).count();
            match times(&lines[..=index]) > times(others) {
                true => out.styled(style, format!("  > {prompt}{line}")),
                false => out.line(format!("    {prompt}{line}")),
            }
        }
    }
}
