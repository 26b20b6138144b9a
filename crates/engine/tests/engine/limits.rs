//! The budget of steps grows with the game, and still stops a runaway.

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
