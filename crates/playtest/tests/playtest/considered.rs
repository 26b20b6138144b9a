//! Options that a doctrine adds to an open pick.

use scn_playtest::{Lineup, leaks};
use scn_testing::compile;

#[test]
fn the_leak_hunt_follows_a_game_whose_bot_considers_values_of_its_own() {
    let rules = compile(
        r#"scenario "Sealed"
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
        victory { ending "Sold" after 3 turns drawn }"#,
    );
    let findings = leaks::hunt(&Lineup::standard(rules).unwrap(), 1, 4).unwrap();
    assert!(findings.comparisons > 0 && findings.leaks.is_empty(), "{findings:?}");
}
