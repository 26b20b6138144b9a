//! The messages of commands, of games and of files that cannot be read. The cases are in
//! `tests/diagnostics/`; the compiler and the design checks have their own.

use scn_diagnostic::Code;
use scn_testing::cases::{Case, cases_in, jargon, verified};

use crate::support::*;

/// A folder with the files of a case.
pub fn folder_of(case: &Case) -> Folder {
    case.files.iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text))
}

#[test]
fn each_case_reports_its_own_mistakes_and_no_others() {
    let run = |case: &Case| {
        let command = case.command.as_deref().unwrap_or("check case.scn --deny-warnings");
        folder_of(case).run(command).exits(1).stderr
    };
    for (topic, shown) in verified(&cases_in("tests/diagnostics"), run) {
        insta::assert_snapshot!(topic, shown, topic);
    }
}

#[test]
fn every_code_has_a_case() {
    let folders = ["tests/diagnostics", "crates/compile/tests", "crates/check/tests"];
    let cases: Vec<Case> = folders.into_iter().flat_map(cases_in).collect();
    // Only a program can make an illegal move, so the facade's tests show these.
    for code in Code::ALL.iter().filter(|code| **code != Code::IllegalMove) {
        let is_shown = cases.iter().any(|case| case.expected_codes().contains(&code.name()));
        assert!(is_shown, "no case shows `{}`", code.name());
    }
}

#[test]
fn a_name_from_the_grammar_or_from_rust_counts_as_jargon() {
    assert_eq!(jargon("expected k_of or line_end", "unit of"), Some("k_of"));
    assert_eq!(jargon("expected Unit, found Some(3)", ""), Some("Unit"));
}
