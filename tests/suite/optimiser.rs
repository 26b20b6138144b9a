//! The optimised code that playouts run must play the same games as the code as it was written.

use std::sync::Arc;

use scn::internal::compile_file;
use scn_compile::Request;
use scn_engine::{Journal, Reader, Rules};
use scn_playtest::sim::{Batch, BatchRunner};
use scn_playtest::testing::Tester;
use scn_playtest::{Lineup, Match};

use crate::support::*;

#[track_caller]
fn assert_same_games(name: &str, rules: &Arc<Rules>, steps: usize) {
    let seeds = seeds(rules, steps);
    for plain in lineups(rules) {
        let quick = plain.for_playouts();
        assert!(!Arc::ptr_eq(plain.rules(), quick.rules()), "{name} was not optimised");
        // Unread, a game takes its own dice and random choices, and keeps its caches for the next.
        let mut unread = Match::new(&quick, Journal::off());
        let mut fired = vec![0; rules.program.rules.len()];
        for seed in seeds.clone() {
            let (expected, found) = (played(&plain, seed), played(&quick, seed));
            assert_eq!(found.summary(seed), expected.summary(seed), "{name}, seed {seed}");
            assert!(found.record(seed) == expected.record(seed), "{name}, seed {seed}");
            assert_eq!(found.fired(), expected.fired(), "{name}, seed {seed}");

            unread.play(seed).or_explain(rules);
            let views = [&unread.game, &expected].map(|game| game.view(Reader::Referee));
            assert!(views[0] == views[1], "{name}, seed {seed}");
            let mut slow = Match::new(&plain, Journal::off());
            slow.play(seed).or_explain(rules);
            fired.iter_mut().zip(slow.game.fired()).for_each(|(all, more)| *all += more);
            assert_eq!(unread.game.fired(), fired, "{name}, seed {seed}");
        }
    }
}

#[test]
fn every_bundled_scenario_gives_the_same_digests_and_records() {
    for (name, rules) in scenarios() {
        let variants = variants(rules);
        for variant in &variants {
            assert_same_games(name, variant, 4000 / variants.len());
        }
    }
}

#[test]
fn the_examples_in_the_manual_do_too() {
    for (page, source) in crate::docs::examples() {
        assert_same_games(&page.to_string_lossy(), &compile(&source), 1000);
    }
}

#[test]
fn the_tests_written_in_the_language_pass_when_optimised() {
    let mut files = [files_in("tests/language", "scn"), files_in("tests/pitfalls", "scn")].concat();
    files.retain(|file| read(file).contains("\ntest \""));
    for file in files {
        let request = Request { entry: file.to_str(), ..Request::default() };
        let program = Arc::new(compile_file(request).unwrap().0);
        assert!(!program.tests.is_empty(), "{}", file.display());
        let mut tester = Tester::new(program.clone()).optimising();
        for (index, test) in program.tests.iter().enumerate() {
            let fault = tester.run(index).err().map(|fault| fault.message);
            assert_eq!(fault, None, "{}: {}", file.display(), test.name);
        }
    }
}

#[test]
fn a_batch_shows_a_fault_as_a_single_game_does() {
    let rules = compile(
        r#"scenario "Shares"
        side Red
        var pot: int
        define share(among: int) = round(12 / among)
        procedure divide() { pot = share(d2 - 1) }
        turn { sharing }
        phase sharing { divide() }
        victory { ending "Done" after 3 turns drawn }"#,
    );
    let lineup = Lineup::standard(rules).unwrap();
    let tally = BatchRunner::new(scn_playtest::sim::ThisThread).play(Batch::new(&lineup, 1, 20));
    let faulty = &tally.faults[0];
    let seed = scn_playtest::sim::game_seed(1, faulty.number);
    let alone = Match::new(&lineup, Journal::off()).play(seed).unwrap_err();
    assert!(alone.labels.len() > 1, "it shows the calls that led there");
    assert_eq!(faulty.diagnostic.as_ref(), Some(&*alone));
}

#[test]
fn a_loop_without_end_is_still_stopped() {
    for body in ["while true { }", "while pot >= 0 { Red may act }"] {
        let rules = compile(&format!(
            "scenario \"Stuck\"\nside Red\nvar pot: int\nturn {{ waiting }}\nphase waiting {{ {body} }}"
        ));
        let lineup = Lineup::standard(rules).unwrap().for_playouts();
        let fault = Match::new(&lineup, Journal::off()).play(1).unwrap_err();
        assert!(fault.message.contains("without reaching a decision"), "{}", fault.message);
    }
}

#[test]
fn a_search_skips_only_the_conditions_that_cannot_hold() {
    let conditions = [
        "stop when any(foes(u, to))",
        "blocked when to is Wood and any(foes(u, to) where it is Scout)",
        "stop when any(foes(u, from))",
        "stop when no(units at to) and to is Wood",
        "blocked when to is Wood and u is not Scout and to.burning",
        "stop when any(units at to) or to.burning",
        "blocked when any(units within 1 of to where it.side != u.side)",
    ];
    for condition in conditions {
        let rules = compile(&format!(
            r#"scenario "Traffic"
            side Red, Blue
            unit Foot
            unit Scout
            terrain Field
            terrain Wood {{ burning: bool }}
            map Land of squares {{
              | . . w . . .
              | . w w . w .
              | . . . w . .
              | . w . . w .
              ".": Field
              "w": Wood
            }}
            define foes(u: unit, there: place) = units at there where it.side != u.side
            movement walking(u, from, to) {{
              {condition}
            }}
            setup {{
              for s in sides {{ for sort in [Foot, Scout] {{ create sort for s at random(Field) }} }}
            }}
            turn {{ moves(Red), moves(Blue), fire }}
            phase moves(s: side) {{ for u in units of s {{ s may act with u }} }}
            phase fire {{
              let lit = random(Wood where not it.burning)
              for wood in Wood where wood.burning {{ wood.burning = d2 == 1 }}
              lit.burning = true
            }}
            action "Move" with u: unit in moves {{
              pick to from reach(u, 3, walking)
              move u to to by walking
            }}
            victory {{ ending "Dusk" after 5 turns drawn }}"#
        ));
        assert_same_games(condition, &rules, 1000);
    }
}
