//! Change only what a seat cannot know, and all that it is given stays the same.

use std::sync::Arc;

use scn_engine::Rules;
use scn_playtest::leaks::{Findings, hunt};

use crate::support::*;

fn findings(rules: &Arc<Rules>, steps: usize) -> Findings {
    let mut all = Findings::default();
    for (seed, lineup) in seeds(rules, steps).zip(lineups(rules).iter().rev().cycle()) {
        let found = hunt(lineup, seed, 4).or_explain(rules);
        all.comparisons += found.comparisons;
        all.leaks.extend(found.leaks);
    }
    all
}

fn has_secrets(rules: &Rules) -> bool {
    let program = &rules.program;
    !program.secrets.is_empty()
        || program.fields.iter().any(|field| field.secret_to.is_some())
        || program.kinds.iter().any(|kind| kind.mask.is_some() || kind.starts_hidden)
}

#[test]
fn no_bundled_scenario_leaks() {
    let secretive: Vec<_> = scenarios().filter(|(_, rules)| has_secrets(rules)).collect();
    assert!(!secretive.is_empty());
    for (name, rules) in secretive {
        let found = findings(rules, 2000);
        assert!(found.leaks.is_empty(), "{name}: {:#?}", found.leaks);
        assert!(found.comparisons > 0, "{name}: nothing was compared");
    }
}

#[test]
fn the_scenario_that_leaks_are_planted_in_has_none() {
    let found = findings(&compile(&read("tests/leaks/sound.scn")), 100);
    assert!(found.leaks.is_empty() && found.comparisons > 0, "{found:#?}");
}

#[track_caller]
fn assert_caught(from: &str, to: &str, evidence: &str) {
    let rules = compile(&edited(&read("tests/leaks/sound.scn"), from, to));
    let leaks = findings(&rules, 100).leaks;
    assert!(leaks.iter().any(|leak| leak.what.contains(evidence)), "{leaks:#?}");
    assert!(leaks.iter().all(|leak| rules.program.side_name(leak.seat) == "Seeker"), "{leaks:#?}");
}

#[test]
fn a_copied_variable_is_caught() {
    assert_caught("Seeker acts", "notice = code; Seeker acts", "notice");
}

#[test]
fn a_message_is_caught() {
    assert_caught("Seeker acts", "say \"Psst: {code}\"; Seeker acts", "Psst");
}

#[test]
fn a_doc_comment_is_caught() {
    assert_caught("The cups go round.", "The third cup has a false bottom.", "false bottom");
}

#[test]
fn the_name_of_a_secret_is_caught() {
    assert_caught("The cups go round.", "Mind the marked deck.", "marked deck");
}
