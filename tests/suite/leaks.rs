//! Change only what a seat cannot know, and all that it is given stays the same.

use std::sync::Arc;

use scn_compile::Request;
use scn_engine::Rules;
use scn_ir::KindId;
use scn_playtest::leaks::{Findings, hunt};

use crate::support::*;

fn findings(rules: &Arc<Rules>, steps: usize) -> Findings {
    let mut all = Findings::default();
    for (seed, lineup) in seeds(rules, steps).zip(lineups(rules).iter().rev().cycle()) {
        let found = hunt(lineup, seed, 4).or_explain(rules);
        all.comparisons += found.comparisons;
        all.searches += found.searches;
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
fn no_bundled_scenario_leaks_under_any_switch() {
    for (name, rules) in scenarios() {
        let mut looked = 0;
        for variant in variants(rules) {
            let found = findings(&variant, 1000);
            assert!(found.leaks.is_empty(), "{name} {:?}: {:#?}", variant.options, found.leaks);
            // Secret rules with no unseen die or choice give no twins, only words to search for.
            looked += found.comparisons + found.searches;
        }
        assert!(looked > 0 || !has_secrets(rules), "{name}: nothing was compared");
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
fn a_handle_is_caught() {
    assert_caught("shuffle units of Hider", "", "tell shell #1, shell #2 and shell #3 apart");
}

#[test]
fn a_handle_that_gives_away_a_secret_place_is_caught_unless_it_is_shuffled() {
    let spread = "secretly to Hider { quietly {
        move the Pea to random(places)
        for b in Blank { move b to none }
        for b in Blank { move b to first(places where no(units at it)) }
    } }";
    assert_caught("shuffle units of Hider", spread, "its view");

    let shuffled = edited(
        &read("tests/leaks/sound.scn"),
        "shuffle units",
        &format!("{spread}; shuffle units"),
    );
    let found = findings(&compile(&shuffled), 100);
    assert!(found.leaks.is_empty(), "{found:#?}");
}

#[test]
fn either_missing_shuffle_in_the_thief_raid_is_caught() {
    let sources = &scenario("thief").program.sources;
    let shuffles = sources[0].text.match_indices("shuffle Shadow");
    assert_eq!(shuffles.clone().count(), 2);
    for (at, line) in shuffles {
        let mut sources = sources.clone();
        sources[0].text.replace_range(at..at + line.len(), "");
        let request = Request { entry: Some(&sources[0].name), ..Request::default() };
        let (program, _) = scn::internal::compile(request, &sources).unwrap();
        let rules = scn::internal::rules_with(Arc::new(program), []).unwrap();
        let leaks = findings(&rules, 300).leaks;
        assert!(leaks.iter().any(|leak| leak.what.contains("apart")), "{at}: {leaks:#?}");
    }
}

/// Each time that the hero is masked again, the Empire must lose track of him until it is told.
#[test]
fn the_empire_is_never_told_which_block_is_the_hero_before_he_is_revealed() {
    let program = &scenario("thief").program;
    let hero = program.kinds.iter().position(|kind| program.name(kind.rule) == "Hero").unwrap();
    let heroes = program.kinds.iter().filter(|kind| kind.lineage.contains(&KindId::new(hero)));
    let titles: Vec<&str> = heroes.map(|kind| kind.title.as_str()).collect();
    let names_hero = |line: &str| titles.iter().any(|title| line.contains(title));
    let mut reveals = 0;
    for seed in 0..8 {
        let command = format!("run thief --as Empire --maps --seed {seed}");
        let story = Folder::new().run(&command).succeeds().stdout;
        let mut is_revealed = false;
        // Which hero the thief has picked is public, and the brief speaks of him.
        for line in story.lines().skip_while(|line| !line.contains("The thief arrives")) {
            if line.contains("is revealed") && names_hero(line) {
                (is_revealed, reveals) = (true, reveals + 1);
            }
            is_revealed &= !line.contains("after a shuffle");
            assert!(is_revealed || !names_hero(line), "seed {seed}: {line}");
        }
    }
    assert!(reveals > 8);
}

#[test]
fn a_doc_comment_is_caught() {
    assert_caught("The cups go round.", "The third cup has a false bottom.", "false bottom");
}

#[test]
fn the_name_of_a_secret_is_caught() {
    assert_caught("The cups go round.", "Mind the marked deck.", "marked deck");
}

#[test]
fn a_pause_is_caught_unless_the_side_is_asked_regardless() {
    let sly = "Hider may act }\nphase pointing { Seeker acts }\n\
               action \"Palm\" by Hider secretly { requires code > 3";
    let source = edited(&read("tests/leaks/sound.scn"), "Seeker acts", sly);
    let source = edited(&source, "turn { guessing }", "turn { guessing, pointing }");
    let source = edited(&source, "action \"Point\"", "action \"Point\" by Seeker");
    let leaks = findings(&compile(&source), 100).leaks;
    assert!(
        leaks.iter().any(|it| it.what.contains("wait for Hider in \"Guessing\"")),
        "{leaks:#?}"
    );

    let found = findings(&compile(&edited(&source, "may act", "may act regardless")), 100);
    assert!(found.leaks.is_empty() && found.comparisons > 0, "{found:#?}");
}

#[test]
fn a_leak_after_the_last_decision_is_caught() {
    assert_caught("Seeker acts", "Seeker acts; if turn == 3 { notice = code }", "notice");
}

#[test]
fn the_thief_raid_leaks_if_it_does_not_wait_for_a_decoy() {
    let waits = [("it)) regardless", "it))", "Raid"), ("with b regardless", "with b", "Combat")];
    for (with, without, phase) in waits {
        let mut sources = scenario("thief").program.sources.clone();
        sources[0].text = edited(&sources[0].text, with, without);
        let request = Request { entry: Some(&sources[0].name), ..Request::default() };
        let (program, _) = scn::internal::compile(request, &sources).unwrap();
        let rules = scn::internal::rules_with(Arc::new(program), []).unwrap();
        let finds_it = |seed| {
            let leaks = hunt(&lineup(&rules, "doctrine"), seed, 40).or_explain(&rules).leaks;
            leaks.iter().any(|leak| leak.what.contains(&format!("in \"{phase}\"")))
        };
        assert!((0..30).any(finds_it), "{phase}");
    }
}
