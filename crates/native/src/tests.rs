//! Machine code against the interpreter, on the same bytecode.

use std::sync::Arc;

use scn_bytecode::Rules;
use scn_bytecode::fault::Fault;
use scn_machine::{Attendants, Luck, Runtime, Step, Stream};
use scn_testing::{compile, scenario};

use crate::driver::compile_those;
use crate::{accelerated, compile_everything, compiled_packets};

/// Plays at random. With an odd seed the game stops at each step, and is entered again there.
fn play(game: &mut Runtime, seed: u64) -> Result<(), Fault> {
    let (mut dice, mut streams) = (Stream::new(seed), vec![Stream::new(!seed); 8]);
    game.enter_game();
    for _ in 0..400 {
        let luck = match seed % 2 {
            0 => Luck {
                dice: Some(&mut dice),
                streams: &mut streams,
                guessers: !0,
                ..Luck::default()
            },
            _ => Luck::default(),
        };
        game.run(Attendants { luck, ..Attendants::default() })?;
        match game.step() {
            Step::Over | Step::Decision { options: 0, .. } => break,
            step => game.answer(dice.below(step.branches()))?,
        }
    }
    Ok(())
}

/// Gives the faults that there were.
#[track_caller]
fn assert_alike(rules: &Arc<Rules>, games: u64) -> Vec<String> {
    let (mut expected, mut found) =
        (Runtime::new(rules.clone()), accelerated(Runtime::new(rules.clone())));
    let mut faults = Vec::new();
    for seed in 0..games {
        let result = play(&mut expected, seed);
        assert_eq!(play(&mut found, seed), result, "seed {seed}");
        assert_eq!(found.state.world, expected.state.world, "seed {seed}");
        assert_eq!(found.fired(), expected.fired(), "seed {seed}");
        let budgets = [&found, &expected].map(|game| {
            let context = &game.state.thread.context;
            (context.fuel, context.length, &context.frames, &context.lists, &context.options)
        });
        assert_eq!(budgets[0], budgets[1], "seed {seed}");
        faults.extend(result.err().map(|fault| fault.message));
    }
    faults
}

/// Rules of their own, so that no other test compiles any of them.
fn fresh(name: &str) -> Arc<Rules> {
    let shared = scenario(name);
    Rules::new(shared.program.clone(), shared.options.clone()).unwrap()
}

fn doing(declarations: &str, body: &str) -> Arc<Rules> {
    let rules = compile(&format!(
        "scenario \"Sums\"\nside Red\n{declarations}\nturn {{ work }}\nphase work {{ {body} }}\n\
         victory {{ ending \"Done\" after 2 turns drawn }}"
    ));
    compile_everything(&rules);
    assert!(compiled_packets(&rules) > 0);
    rules
}

#[test]
fn any_share_of_the_code_may_be_compiled() {
    for name in ["classics/othello", "classics/connect-four", "classics/leduc-poker", "thief"] {
        for left_out in [2, 10, 1000] {
            let (rules, mut stream) = (fresh(name), Stream::new(left_out as u64));
            compile_those(&rules, || stream.below(left_out) > 0);
            assert!(compiled_packets(&rules) > 50);
            assert_eq!(assert_alike(&rules, 6), [""; 0], "{name}");
        }
    }
}

#[test]
fn a_few_games_compile_nothing_and_many_share_what_is_compiled() {
    let rules = fresh("classics/connect-four");
    assert_alike(&rules, 5);
    assert_eq!(compiled_packets(&rules), 0);
    assert_alike(&rules, 3000);
    assert!(compiled_packets(&rules) > 50);
    let later = accelerated(Runtime::new(rules.clone())).acceleration.unwrap();
    assert!(later.countdowns.into_iter().any(|countdown| countdown.into_inner() == 0));
}

#[test]
fn sums_agree_up_to_the_ends_of_the_range() {
    let declarations = "var big: int = 3037000500\nvar result: int\n\
        define extreme(n: int) = item([0, 1, -1, 2, -2, 7, -7, big, -big, big * 3037000499,\n\
          -4611686018 * 1000000000 * 2 - 854775808, 4611686018 * 1000000000 * 2 + 854775807], n)";
    let cannot_fail = ["min(a, b)", "max(a, b)", "(1 when a >= b)"];
    let can_fail = [
        "a + b",
        "a - b",
        "a * b",
        "abs(a)",
        "a mod b",
        "a mod 3 + (b - 1) mod 4",
        "round_down(a / b)",
        "round_up(a / b)",
        "round_down(a / 3 + b / 4)",
        "(1 when a / 3 < b / 7)",
    ];
    for sum in cannot_fail.into_iter().chain(can_fail) {
        let body = format!("let a = extreme(d12)\nlet b = extreme(d12)\nresult = {sum}");
        let faults = assert_alike(&doing(declarations, &body), 600).len();
        assert_eq!(faults > 0, can_fail.contains(&sum), "{sum}");
        assert!(faults < 590, "{sum}");
    }
}

#[test]
fn every_limit_is_met_at_the_same_point() {
    let declarations = "var total: int\n\
        define deeper(n: int): int {\nif n < 0 { return 0 }\nreturn 1 + deeper(n + 1)\n}\n\
        action \"Count\" { pick n from 1..200000 where it > total }";
    for (body, message) in [
        ("total = deeper(d2)", "deep"),
        ("while total >= 0 { total += 1 }", "without reaching a decision"),
        ("while total >= 0 { say \"Again.\" }", "without reaching a decision"),
        ("Red acts", "options"),
    ] {
        let faults = assert_alike(&doing(declarations, body), 2);
        assert!(faults.len() == 2 && faults[0].contains(message), "{body}: {faults:?}");
    }
}
