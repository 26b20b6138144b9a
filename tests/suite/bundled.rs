//! What must hold of every bundled scenario. A new one is found without being listed here.

use std::sync::Arc;

use scn_engine::{Journal, Rules};
use scn_ir::{CompiledFile, RuleClass};
use scn_playtest::Match;

use crate::support::*;

#[test]
fn scenarios_and_packs_check_without_warnings() {
    scn(&["check", "scenarios", "--deny-warnings"]).succeeds();
}

#[test]
fn scenarios_and_packs_have_tests_that_pass() {
    let report = scn(&["test", "scenarios", "--json"]).succeeds().json();
    let tests = report["tests"].as_array().unwrap();
    for (name, _) in scn::internal::bundled("scenario").chain(scn::internal::bundled("pack")) {
        let stem = format!("scenarios/{name}");
        let is_own = |test: &serde_json::Value| {
            let rest = test["file"].as_str().unwrap().strip_prefix(&stem);
            rest.is_some_and(|rest| rest.starts_with(['.', '/']))
        };
        assert!(tests.iter().any(is_own), "{name} has no test");
    }
}

#[test]
fn every_variant_plays_to_an_ending() {
    for (name, rules) in scenarios() {
        let variants = variants(rules);
        let seeds = seeds(rules, 20_000 / variants.len());
        for lineup in variants.iter().flat_map(lineups) {
            let mut table = Match::new(&lineup, Journal::off());
            for seed in seeds.clone() {
                table.play(seed).or_explain(lineup.rules());
                assert!(table.game.outcome().is_some(), "{name}, seed {seed}");
            }
        }
    }
}

/// A roll that play never calls would give odds for a rule that is not in the game.
#[test]
fn every_named_roll_is_called_in_play() {
    for (name, rules) in scenarios() {
        let program = &rules.program;
        let mut uncalled: Vec<_> = program.rules.iter().enumerate().collect();
        uncalled.retain(|(_, rule)| {
            let file = program.sources.get(rule.span.file as usize);
            rule.class == RuleClass::Roll && file.is_some_and(|file| !file.name.contains("lib/"))
        });
        let lineups: Vec<_> = variants(rules).iter().flat_map(lineups).collect();
        for (seed, lineup) in (0..300).zip(lineups.iter().cycle()) {
            if uncalled.is_empty() {
                break;
            }
            let mut table = Match::new(lineup, Journal::off());
            table.play(seed).or_explain(lineup.rules());
            uncalled.retain(|(index, _)| table.game.fired()[*index] == 0);
        }
        let uncalled: Vec<_> = uncalled.iter().map(|(_, rule)| &rule.name).collect();
        assert!(uncalled.is_empty(), "{name} never calls {uncalled:?}");
    }
}

#[test]
fn a_compiled_file_holds_the_same_program_and_plays_the_same_game() {
    for (name, rules) in scenarios() {
        let program = CompiledFile::read(&CompiledFile::write(&rules.program, "a"), "a");
        let program = program.or_explain(rules).cached.expect(name);
        assert!(program == *rules.program, "{name}");
        let loaded = Rules::new(Arc::new(program), rules.options.clone()).or_explain(rules);
        let [first, second] = [rules, &loaded].map(|rules| played(&lineup(rules, "doctrine"), 1));
        assert!(first.record(1) == second.record(1), "{name}");
    }
}

/// `scn sim` keeps no log and reuses one game's memory, yet its seeds must work in `scn run`.
#[test]
fn neither_a_log_nor_an_earlier_game_changes_a_game() {
    for (name, rules) in scenarios() {
        let lineup = lineup(rules, "doctrine");
        let mut reused = Match::new(&lineup, Journal::off());
        for seed in seeds(rules, 2000).chain([99]) {
            reused.play(seed).or_explain(rules);
            let fresh = played(&lineup, seed);
            let reader = scn_engine::Reader::Referee;
            assert!(reused.game.view(reader) == fresh.view(reader), "{name}, seed {seed}");
        }
    }
}

#[test]
fn narrated_games() {
    const HEAD: usize = 150;
    const TAIL: usize = 15;
    for (name, rules) in scenarios() {
        // A learned bot would tell another story after each change to the learner.
        let bot = if rules.program.doctrines.is_empty() { "random" } else { "doctrine" };
        let story = scn(&["run", name, "--seed", "1", "--bot", bot]).succeeds().stdout;
        let mut lines: Vec<&str> = story.lines().collect();
        if lines.len() > HEAD + TAIL {
            lines.splice(HEAD..lines.len() - TAIL, ["[...]"]);
        }
        insta::assert_snapshot!(name.replace('/', "-"), lines.join("\n"), name);
    }
}
