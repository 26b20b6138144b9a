//! Ways of writing what a side must do, each of which a bot has to make out.

use scn_testing::compile;

use crate::{played, taught, win_rate};

/// A bot in the first seat must beat random play, and say something of its plan.
#[track_caller]
fn assert_learns(source: &str, budget: f64, plan: &str) {
    let rules = compile(source);
    let learned = taught(&rules, budget);
    let wins = win_rate(&played(&rules, &learned, &[&learned.plans[0].side], 100));
    assert!(wins > 0.85, "{wins}\n{}", learned.source);
    assert!(learned.plans[0].sentences.concat().contains(plan), "{}", learned.source);
}

#[test]
fn it_crosses_a_line_that_is_written_as_a_coordinate() {
    assert_learns(include_str!("../../benches/unseen/breakout.scn"), 3.0, "east of `46in`");
}

#[test]
fn it_shares_its_units_out_among_the_places_that_score() {
    let markers = include_str!("../../benches/unseen/markers.scn");
    assert_learns(markers, 2.0, "the nearest marker that no friend holds");
}

#[test]
fn it_tells_the_enemys_camp_from_its_own_by_a_field_that_the_map_sets() {
    let pips = include_str!("../../benches/unseen/pips.scn");
    assert_learns(pips, 3.0, "Camp whose owner is not its side");
}

#[test]
fn it_comes_late_to_a_place_that_is_dangerous_to_stay_in() {
    assert_learns(include_str!("../../benches/unseen/knoll.scn"), 4.0, "When time is short");
}

#[test]
fn it_works_while_there_is_time_and_is_home_by_the_deadline() {
    let cockles = include_str!("../../benches/unseen/cockles.scn");
    assert_learns(cockles, 2.0, "When time is short, it hurries to");
}

#[test]
fn it_moves_on_from_a_place_that_no_longer_allows_its_action() {
    let orchard = r#"
scenario "Orchard"
side Gang
unit Picker
terrain Lane
terrain Tree { apples: int = 1 }
map Farm of squares {
  | t . . . . . t
  | . . . p . . .
  | t . . . . . t
  ".": Lane
  "t": Tree
  "p": Lane with Picker for Gang
}
turn { day }
phase day { Gang may act with the Picker }
action "Walk" with picker: Picker {
  pick to from neighbours(picker)
  move picker to to
}
action "Pick" with picker: Picker {
  requires picker.place is Tree and picker.place.apples > 0
  picker.place.apples -= 1
}
victory {
  ending "Bare" when sum(it.apples for Tree) == 0 won by Gang
  ending "Dusk" after 19 turns drawn
}
"#;
    assert_learns(orchard, 1.0, "where it can \"Pick\"");
}

#[test]
fn rivals_of_one_team_do_not_all_leave_the_common_task_to_each_other() {
    let rules = compile(
        r#"
scenario "Salvage"
team Divers { side Diver numbered 1..3 }
unit Boat { coins: int }
terrain Sea
map Sound of squares {
  | p . . . . . w
  "p": Sea Pump
  ".": Sea
  "w": Sea Wreck
}
var pumped: bool
setup { for diver in Divers { create Boat for diver at Wreck } }
turn { dive }
phase dive { for boat in Boat { boat.side may act with boat } }
action "Row" with boat: Boat {
  pick to from neighbours(boat)
  move boat to to
}
action "Dive" with boat: Boat {
  requires boat.place == Wreck
  award d3 to actor for "Coins"
}
action "Pump" with boat: Boat {
  requires boat.place == Pump and not pumped
  pumped = true
}
victory {
  ending "Dusk" after 16 turns
  winner Divers where pumped and score(it) == max(score(diver) for diver in Divers)
}
measure saved = if pumped then 1 else 0
"#,
    );
    let learned = taught(&rules, 2.0);
    let tally = played(&rules, &learned, &["Diver1", "Diver2", "Diver3"], 100);
    assert!(tally.measures[0].mean() > 0.9, "{}", learned.source);
    assert!(tally.seats[0].score.mean() > 6.0, "{}", learned.source);
}
