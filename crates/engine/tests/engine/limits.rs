//! Large games play as small ones do, and a runaway is still stopped.

use scn_diagnostic::Code;
use scn_engine::Journal;
use scn_playtest::{Lineup, Match};
use scn_testing::*;

fn on_a_large_map(setup: &str) -> Match {
    let rows = format!("|{}\n", " .".repeat(200)).repeat(200);
    let source = format!(
        "scenario \"Wide\"\nside Red\nunit Man\nterrain Open\n\
         map Plain of squares {{\n{rows}\".\": Open\n}}\nsetup {{\n{setup}\n}}\n\
         turn {{ go }}\nphase go {{ nothing }}\nvictory {{ ending \"Dusk\" after 1 turns drawn }}"
    );
    Match::new(&Lineup::standard(compile(&source)).unwrap(), Journal::off())
}

#[test]
fn an_army_can_be_scattered_over_the_largest_map() {
    for setup in [
        "repeat 140 times { create Man for Red at random(places where no(units at it)) }",
        "repeat 140 times { create Man for Red }\nfor man in Man { move man to random(places) }",
    ] {
        let mut table = on_a_large_map(setup);
        table.play(1).unwrap();
        assert_eq!(table.game.census().filter(|(spot, _)| spot.is_some()).count(), 140);
    }
}

#[test]
fn a_loop_without_end_is_stopped_there_too() {
    let mut table =
        on_a_large_map("repeat 10 times { create Man for Red }\nwhile true { nothing }");
    assert_eq!(table.play(1).unwrap_err().code, Code::Runaway);
}

#[test]
fn among_many_actions_each_phase_offers_its_own_in_the_order_written() {
    let phases: Vec<String> = (0..45).map(|number| format!("step_{number}")).collect();
    let mut source = format!("scenario \"Many\"\nside Red\nturn {{ {} }}\n", phases.join(", "));
    source += "action \"First\" { nothing }\n";
    for (phase, next) in phases.iter().zip(&phases[1..]) {
        source += &format!("action \"From {phase}\" in {next}, {phase} {{ nothing }}\n");
    }
    source += "action \"Last\" { nothing }\nvictory { ending \"Dusk\" after 1 turns drawn }\n";
    source.extend(phases.iter().map(|phase| format!("phase {phase} {{ Red acts }}\n")));
    let mut game = after(&compile(&source), &[]);
    for number in 0..45_usize {
        let own = (number.saturating_sub(1)..=number.min(43)).map(|it| format!("From step_{it}"));
        let expected: Vec<_> =
            ["First".to_owned()].into_iter().chain(own).chain(["Last".to_owned()]).collect();
        let offered: Vec<_> =
            game.decision().unwrap().options.into_iter().map(|it| it.label).collect();
        assert_eq!(offered, expected);
        game.advance(0).unwrap();
    }
}
