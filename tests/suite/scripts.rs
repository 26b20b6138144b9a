//! The tests that are written in the language itself.

use crate::support::*;

#[test]
fn language() {
    all_pass("tests/language");
}

#[test]
fn pitfalls() {
    all_pass("tests/pitfalls");
}

fn all_pass(folder: &str) {
    // Much in them is set off only by their tests, which draws warnings.
    scn(&["check", folder]).succeeds();
    let report = scn(&["test", folder, "--json"]).succeeds().json();
    let written: usize = (files_in(folder, "scn").iter())
        .map(|file| read(file).lines().filter(|line| line.starts_with("test \"")).count())
        .sum();
    assert_eq!(report["tests"].as_array().unwrap().len(), written);
}
