//! Messages, each beside the source that draws it.
//!
//! A `.cases` file holds many cases. Each starts with `=== CODES: what is wrong`, naming all that
//! must be reported, in order; `silent` in place of the codes means nothing. Its text is `case.scn`
//! until a line `--- NAME` starts another file. A line `$ scn ...` gives a command to run on it.

use std::sync::LazyLock;

use scn_compile::{Compilation, Request};
use scn_diagnostic::Source;

use crate::{BUNDLED_SOURCES, files_in, read};

pub struct Case {
    /// The name of its file.
    pub topic: String,
    /// As written, from its heading on.
    pub text: String,
    pub files: Vec<(String, String)>,
    pub command: Option<String>,
}

/// Each line, and the words that start a line which takes its place.
const FRAME: [(&str, &[&str]); 5] = [
    ("scenario \"Case\"", &["scenario "]),
    ("side Red, Blue", &["side "]),
    ("turn { only }", &["turn "]),
    ("phase only { nothing }", &["phase only", "turn "]),
    ("victory { ending \"Dusk\" after 3 turns drawn }", &["victory "]),
];

/// A source, followed by what it lacks to be a whole scenario.
pub fn framed(source: &str) -> String {
    let has = |start: &&str| source.lines().any(|line| line.starts_with(start));
    let missing = FRAME.iter().filter(|(_, starts)| !starts.iter().any(has) && !has(&"pack "));
    missing.fold(format!("{}\n", source.trim_end()), |text, (line, _)| text + line + "\n")
}

/// The cases in a folder of the repository.
pub fn cases_in(folder: &str) -> Vec<Case> {
    let mut cases = Vec::new();
    for file in files_in(folder, "cases") {
        let topic = file.file_stem().unwrap().display().to_string();
        let text = format!("\n{}", read(&file));
        cases.extend(text.split("\n=== ").skip(1).map(|text| Case::new(&topic, text.trim_end())));
    }
    cases
}

impl Case {
    fn new(topic: &str, text: &str) -> Self {
        let (mut files, mut command) = (vec![("case.scn".to_owned(), String::new())], None);
        for line in text.lines().skip(1) {
            if let Some(name) = line.strip_prefix("--- ") {
                files.push((name.to_owned(), String::new()));
            } else if let Some(line) = line.strip_prefix("$ scn ") {
                command = Some(line.to_owned());
            } else {
                files.last_mut().unwrap().1 += &format!("{line}\n");
            }
        }
        Self { topic: topic.to_owned(), text: text.to_owned(), files, command }
    }

    #[must_use]
    pub fn framed(mut self) -> Self {
        self.files[0].1 = framed(&self.files[0].1);
        self
    }

    pub fn expected_codes(&self) -> Vec<&str> {
        self.text.split_once(':').unwrap().0.split(", ").filter(|code| *code != "silent").collect()
    }

    /// As `scn check` compiles it.
    pub fn compile(&self) -> Compilation {
        let own = self.files.iter().map(|(name, text)| Source::new(name, text));
        let sources: Vec<Source> = own.chain(BUNDLED_SOURCES.iter().cloned()).collect();
        let request = Request { entry: Some("case.scn"), with_tests: true, ..Request::default() };
        scn_compile::compile(request, &sources)
    }
}

/// Asserts that each case draws its own messages and no others, in an author's words. Gives each
/// topic with its cases and their messages, to compare with a snapshot.
#[track_caller]
pub fn verified(cases: &[Case], messages: impl Fn(&Case) -> String) -> Vec<(&str, String)> {
    let (mut wrong, mut topics) = (Vec::new(), Vec::new());
    for cases in cases.chunk_by(|a, b| a.topic == b.topic) {
        let mut shown = Vec::new();
        for case in cases {
            let messages = messages(case);
            let both = format!("=== {}\n\n{}\n", case.text, messages.trim_end());
            if codes(&messages) != case.expected_codes() || jargon(&messages, &case.text).is_some()
            {
                wrong.push(both);
            } else if !case.expected_codes().is_empty() {
                shown.push(both);
            }
        }
        topics.push((cases[0].topic.as_str(), shown.join("\n")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    topics
}

/// The code of each error and warning.
pub fn codes(messages: &str) -> Vec<&str> {
    let headings = messages.lines().filter_map(|line| line.strip_suffix(']')?.split_once('['));
    headings.filter(|(word, _)| ["error", "warning"].contains(word)).map(|(_, code)| code).collect()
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
