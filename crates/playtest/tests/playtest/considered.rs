//! Options that a doctrine adds to an open pick.

use scn_playtest::{Lineup, leaks};
use scn_testing::compile;

const SEALED: &str = r#"scenario "Sealed"
side Buyer { bid: int }
side Seller { reserve: int secret }
turn { auction }
phase auction {
  Buyer acts
  secretly to Seller { Seller.reserve = d6 }
}
action "Bid" {
  pick sum: int where sum <= 9 suggest [0, 1]
  actor.bid = sum
}
doctrine Bold for Buyer {
  consider "Bid" with sum from [9]
  prefer "Bid" by sum
}
victory { ending "Sold" after 3 turns drawn }"#;

fn hunted(source: &str) -> leaks::Findings {
    leaks::hunt(&Lineup::standard(compile(source)).unwrap(), 1, 4).unwrap()
}

#[test]
fn the_leak_hunt_follows_a_game_whose_bot_considers_values_of_its_own() {
    let findings = hunted(SEALED);
    assert!(findings.comparisons > 0 && findings.leaks.is_empty(), "{findings:?}");
}

#[test]
fn it_finds_a_leak_that_only_such_a_value_opens() {
    let leaky = "actor.bid = if sum == 9 then Seller.reserve else sum";
    assert!(!hunted(&SEALED.replace("actor.bid = sum", leaky)).leaks.is_empty());
}
