//! Optimised code plays the same games as the code as it is written, read or unread, faults and all.
//! A game that nobody reads runs as machine code, of which the interpreter is thus the reference.

mod generated;
mod remembered;
mod tables;

use std::collections::BTreeSet;
use std::sync::Arc;

use scn::internal::compile_file;
use scn_compile::Request;
use scn_engine::{Journal, Reader, Rules, Ruling, Step};
use scn_native::compile_everything;
use scn_playtest::sim::{Batch, BatchRunner};
use scn_playtest::testing::Tester;
use scn_playtest::{Lineup, Match};

use crate::support::*;

#[track_caller]
fn assert_same_games(name: &str, rules: &Arc<Rules>, steps: usize) {
    let seeds = seeds(rules, steps);
    for quick in lineups(rules) {
        let plain = quick.unoptimised().unwrap();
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
        compile_everything(&variants[0]);
        for variant in &variants {
            assert_same_games(name, variant, 4000 / variants.len());
        }
    }
}

#[test]
fn the_examples_in_the_manual_do_too() {
    for (page, source) in crate::docs::examples() {
        let rules = compile(&source);
        compile_everything(&rules);
        assert_same_games(&page.to_string_lossy(), &rules, 1000);
    }
}

#[test]
fn the_tests_written_in_the_language_pass_unoptimised_too() {
    let mut files = [files_in("tests/language", "scn"), files_in("tests/pitfalls", "scn")].concat();
    files.retain(|file| read(file).contains("\ntest \""));
    for file in files {
        let request = Request { entry: file.to_str(), ..Request::default() };
        let program = Arc::new(compile_file(request).unwrap().0);
        assert!(!program.tests.is_empty(), "{}", file.display());
        let mut tester = Tester::new(program.clone()).unoptimised();
        for (index, test) in program.tests.iter().enumerate() {
            let fault = tester.run(index).err().map(|fault| fault.message);
            assert_eq!(fault, None, "{}: {}", file.display(), test.name);
        }
    }
}

#[test]
fn generated_scenarios_end_or_fault_alike_however_they_are_run() {
    let (mut finished, mut faults) = (0, BTreeSet::new());
    for number in 0..200 {
        let source = generated::scenario(number);
        let program = try_compile(&source).unwrap_or_else(|error| panic!("{error}\n{source}"));
        let options = program.default_options();
        let quick = Lineup::standard(Rules::new(program, options).unwrap()).unwrap();
        let plain = quick.unoptimised().unwrap();
        compile_everything(quick.rules());
        // As in a batch, this one keeps its caches from game to game.
        let mut unread = Match::new(&quick, Journal::off());
        for seed in 0..6 {
            let play =
                |table: &mut Match| (table.play(seed).err(), table.game.view(Reader::Referee));
            let [mut expected, mut read] =
                [&plain, &quick].map(|it| Match::new(it, Journal::full()));
            let result = play(&mut expected);
            assert_eq!(play(&mut read), result, "seed {seed} of\n{source}");
            assert_eq!(play(&mut unread), result, "seed {seed} of\n{source}");
            assert!(
                read.game.record(seed) == expected.game.record(seed),
                "seed {seed} of\n{source}"
            );
            match result.0 {
                Some(fault) => drop(faults.insert(fault.message.replace(char::is_numeric, ""))),
                None => finished += 1,
            }
        }
    }
    assert!((200..1000).contains(&finished), "{finished} of 1200 games finished");
    assert!(faults.len() >= 5, "only {faults:?}");
}

#[test]
fn a_fault_counts_in_words_that_nobody_reads_and_in_a_unit_that_is_not_the_nearest() {
    for statement in [
        "say \"{12 / far.hp}\"",
        "remove nearest(Man of Blue where 12 / it.hp > 1, near)",
        "remove nearest(Man of Blue where it.hp > 0 or nobody.hp > 0, near)",
    ] {
        let rules = compile(&format!(
            r#"scenario "Near and far"
            side Red, Blue
            unit Man {{ hp: int = 1 }}
            map Field of 48in by 48in {{}}
            setup {{
              let near = create Man for Blue at point(4in, 4in)
              let far = create Man for Blue at point(44in, 44in)
              let nobody = first(Man of Red)
              far.hp = 0
              {statement}
            }}
            turn {{ waiting }}
            phase waiting {{ nothing }}
            victory {{ ending "Dusk" after 1 turns drawn }}"#
        ));
        let lineup = Lineup::standard(rules).unwrap();
        for journal in [Journal::off(), Journal::full()] {
            assert!(Match::new(&lineup, journal).play(1).is_err(), "{statement}");
        }
    }
}

#[test]
fn a_ruling_at_any_decision_leads_to_the_same_game() {
    for (name, rules) in scenarios() {
        let quick = Lineup::standard(rules.clone()).unwrap();
        let side = rules.program.side_name(rules.players().next().unwrap()).to_owned();
        // Points that were given could win the game.
        let award = Ruling::Award { side, points: "-1".to_owned() };
        let records = [quick.unoptimised().unwrap(), quick].map(|lineup| {
            let mut table = Match::new(&lineup, Journal::full());
            table.start(1).or_explain(rules);
            for _ in 0..300 {
                let before = BTreeSet::from_iter(table.game.waiting());
                if !before.is_empty() {
                    table.game.rule(&award).or_explain(rules);
                    assert_eq!(BTreeSet::from_iter(table.game.waiting()), before, "{name}");
                }
                if table.game.step() != Step::Over {
                    let index = table.game.turn() as usize % table.game.step().branches();
                    table.game.advance(index).or_explain(rules);
                }
            }
            table.game.record(1)
        });
        assert!(records[0] == records[1], "{name}");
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
    let seed = scn_playtest::sim::game_seed(1.into(), faulty.number);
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
        let lineup = Lineup::standard(rules).unwrap();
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
        "blocked when to is Wood and u.is_heavy",
        "stop when to is Wood and u.kind == Rider",
        "blocked when any(units within 1 of to where it.side != u.side)",
    ];
    for condition in conditions {
        let rules = compile(&format!(
            r#"scenario "Traffic"
            side Red, Blue
            unit Foot {{ is_heavy: bool }}
            unit Scout: Foot
            unit Rider: Foot {{ is_heavy }}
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
            movement walking(u: Foot, from, to) {{
              {condition}
            }}
            setup {{
              for s in sides {{ for sort in [Foot, Scout, Rider] {{ create sort for s at random(Field) }} }}
            }}
            turn {{ moves(Red), moves(Blue), fire }}
            phase moves(s: side) {{ for u in Foot of s {{ s may act with u }} }}
            phase fire {{
              let lit = random(Wood where not it.burning)
              for wood in Wood where wood.burning {{ wood.burning = d2 == 1 }}
              lit.burning = true
            }}
            action "Move" with u: Foot in moves {{
              pick to from reach(u, 3, walking)
              move u to to by walking
            }}
            victory {{ ending "Dusk" after 5 turns drawn }}"#
        ));
        compile_everything(&rules);
        assert_same_games(condition, &rules, 1000);
    }
}
