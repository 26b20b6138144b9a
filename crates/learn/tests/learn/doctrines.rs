//! The parts of the language that learned doctrines use.

use scn_playtest::Lineup;
use scn_playtest::sim::{Batch, BatchRunner, Tally, ThisThread};
use scn_testing::{compile, try_compile};

const BIDS: &str = r#"
scenario "Bids"
side Buyer
var bid: int
var nobody: unit
turn { auction }
phase auction { Buyer acts }
action "Bid" {
  pick sum: int where sum <= 5 suggest [0, 1]
  pick loud from [true]
  bid = sum
}
victory { ending "Sold" after 1 turns }
measure paid = bid
"#;

fn played(doctrine: &str) -> Tally {
    let lineup = Lineup::standard(compile(&format!("{BIDS}{doctrine}"))).unwrap();
    BatchRunner::new(ThisThread).play(Batch::new(&lineup, 1, 6000))
}

fn paid(doctrine: &str) -> f64 {
    played(doctrine).measures[0].mean()
}

#[test]
fn ten_more_is_twice_as_likely() {
    for (weight, share) in [(0, 0.5), (10, 2.0 / 3.0), (-30, 1.0 / 9.0), (900, 1.0)] {
        let paid =
            paid(&format!("learned doctrine D for Buyer {{ prefer \"Bid\" by {weight} * sum }}"));
        assert!((paid - share).abs() < 0.02, "{paid} at {weight}");
    }
}

#[test]
fn a_line_that_fails_counts_for_nothing_only_in_a_learned_doctrine_and_its_heirs() {
    let lines =
        "{ prefer \"Bid\" by -999 when nobody.side == actor\n prefer \"Bid\" by 900 * sum }";
    assert_eq!(paid(&format!("learned doctrine D {lines}\ndoctrine Heir: D for Buyer {{}}")), 1.0);
    assert_eq!(played(&format!("doctrine D for Buyer {lines}")).errors, 6000);
}

#[test]
fn consider_adds_each_legal_value_once() {
    let considering = "doctrine D for Buyer { consider \"Bid\" with sum from [1, 5, 5, 9]";
    assert_eq!(paid(&format!("{considering}\n prefer \"Bid\" by sum }}")), 5.0);
    assert!((paid(&format!("{considering} }}")) - 2.0).abs() < 0.1);
}

#[test]
fn consider_is_refused_where_it_could_do_nothing() {
    let refusal =
        |line: &str| try_compile(&format!("{BIDS}doctrine D for Buyer {{ {line} }}")).unwrap_err();
    assert!(
        refusal("consider \"Bid\" with loud from [false]").contains("this pick is from a list")
    );
    assert!(refusal("consider \"Bid\" with sun from [2]").contains("`sum`"));
}
