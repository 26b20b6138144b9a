//! What a lesson may not draw on.

use scn_testing::compile;

use crate::{ERRAND, taught};

#[test]
fn written_doctrines_and_their_definitions_change_nothing() {
    let helped = format!(
        "{ERRAND}
define next_stop(page: Page) = if page.has_key then Vault else Smithy
doctrine Direct for Runner {{ prefer \"Walk\" by -distance(to, next_stop(page)) }}"
    );
    assert_eq!(taught(&compile(&helped), 0.3).source, taught(&compile(ERRAND), 0.3).source);
}

#[test]
fn a_doctrine_names_nothing_of_a_secret_that_its_side_does_not_know() {
    let learned = taught(
        &compile(
            r#"
scenario "Buried"
side Digger, Warden
unit Man
terrain Sand
map Beach of squares {
  | a . . . b
  | . . x . .
  ".": Sand
  "a": Sand with Man for Digger
  "b": Sand with Man for Warden
  "x": Sand
}
turn { day(Digger), day(Warden) }
phase day(army: side) { army may act with first(Man of army) }
action "Walk" with man: Man {
  pick to from neighbours(man)
  move man to to
}
secret chart to Digger {
  define hoard() = C2
  victory { points "Gold" to Digger on turn_end when any(Man of Digger at hoard()): 1 }
}
victory { ending "Dusk" after 4 turns }
"#,
        ),
        0.5,
    );
    let (digger, warden) = learned.source.split_once("learned doctrine WardenLearned").unwrap();
    let names_it =
        |text: &str| text.contains("hoard") || text.contains("= C2\n") && text.contains("at_c2");
    assert!(names_it(digger) || digger.contains("to == C2"), "{digger}");
    assert!(!names_it(warden), "{warden}");
}
