//! Every message, beside the source that draws it.
//!
//! A file in `tests/diagnostics/` holds many cases. Each starts with `=== CODES: what is wrong`,
//! naming all that must be reported, in order. Its text is `case.scn` until a line `--- NAME`
//! starts another file. A line `$ scn ...` gives the command, which is otherwise `scn check`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use scn_diagnostic::Code;

use crate::support::*;

struct Case {
    topic: String,
    /// As written, from its heading on.
    text: String,
    output: String,
}

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let mut cases = Vec::new();
    for file in files_in("tests/diagnostics", "cases") {
        for text in format!("\n{}", read(&file)).split("\n=== ").skip(1) {
            let topic = file.file_stem().unwrap().display().to_string();
            cases.push(Case { topic, text: text.trim_end().to_owned(), output: run(text) });
        }
    }
    cases
});

fn run(case: &str) -> String {
    let mut files = vec![("case.scn", String::new())];
    let mut command = "check case.scn --deny-warnings";
    for line in case.trim_end().lines().skip(1) {
        if let Some(name) = line.strip_prefix("--- ") {
            files.push((name, String::new()));
        } else if let Some(line) = line.strip_prefix("$ scn ") {
            command = line;
        } else {
            files.last_mut().unwrap().1 += &format!("{line}\n");
        }
    }
    let folder = files.iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text));
    let run = folder.run(command);
    match run.status {
        Some(1) => run.stderr,
        status => format!("exit status {status:?}\n{}", run.stderr),
    }
}

impl Case {
    fn expected_codes(&self) -> Vec<&str> {
        self.text.split_once(':').unwrap().0.split(", ").collect()
    }

    fn reported_codes(&self) -> Vec<&str> {
        (self.output.lines())
            .filter_map(|line| line.strip_prefix("error[").or(line.strip_prefix("warning[")))
            .map(|rest| rest.trim_end_matches(']'))
            .collect()
    }

    fn shown(&self) -> String {
        format!("=== {}\n\n{}\n", self.text, self.output.trim_end())
    }
}

#[test]
fn each_case_reports_its_own_mistakes_and_no_others() {
    let wrong = CASES.iter().filter(|case| case.reported_codes() != case.expected_codes());
    let wrong: Vec<String> = wrong.map(Case::shown).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn messages() {
    for cases in CASES.chunk_by(|a, b| a.topic == b.topic) {
        let shown: Vec<String> = cases.iter().map(Case::shown).collect();
        insta::assert_snapshot!(cases[0].topic.as_str(), shown.join("\n"), &cases[0].topic);
    }
}

#[test]
fn every_code_has_a_case() {
    let mut covered: BTreeSet<&str> = CASES.iter().flat_map(Case::reported_codes).collect();
    // Only a program can make an illegal move, so the facade's tests show these.
    covered.insert(Code::IllegalMove.name());
    // The warnings have their cases in `tests/checks/`.
    for code in Code::ALL.iter().filter(|code| !code.is_warning()) {
        assert!(covered.contains(code.name()), "no case shows `{}`", code.name());
    }
}

#[test]
fn no_message_shows_a_name_from_the_grammar_or_from_rust() {
    for case in CASES.iter() {
        assert_eq!(jargon(&case.output, &case.text), None, "{}", case.shown());
    }
    assert_eq!(jargon("expected k_of or line_end", "unit of"), Some("k_of"));
    assert_eq!(jargon("expected Unit, found Some(3)", ""), Some("Unit"));
}

/// A word of a message that only a programmer of scn would know, unless the author wrote it.
pub fn jargon<'a>(message: &'a str, source: &str) -> Option<&'a str> {
    static RULES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let grammar: String = files_in("grammar", "pest").iter().map(read).collect();
        let names = grammar.lines().filter_map(|line| Some(line.split_once('=')?.0.trim()));
        // The other rules are plain words, such as `value`.
        names.filter(|name| name.contains('_')).map(String::from).collect()
    });
    const RUST: [&str; 16] = [
        "EOI", "SOI", "NEWLINE", "Some", "None", "Vec", "String", "Expr", "Span", "Int", "Bool",
        "Unit", "Enum", "i64", "u32", "usize",
    ];
    let mut words = message.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.find(|word| {
        let is_rule = RULES.iter().any(|rule| rule == word);
        (is_rule || RUST.contains(word) || word.ends_with("Id")) && !source.contains(word)
    })
}
