//! Numbered hexes, regions, tables with two axes and schedules, as the commands show them.

use serde_json::json;

use crate::play::typed;
use crate::support::*;

const FERRY: &str = r#"
scenario "Ferry"
side Red, Blue
unit Foot "foot"
unit Spy "spy" { masked as Foot }
terrain Clear "clear"

map Bank of flat hexes, numbered from 0901 {
  | .   .
  |   .
  | .   .
  |   F
  ".": Clear
  "F": Clear Landing
  /// Mind the <tide>.
  region Shore "the <shore>": 0901 to 1002
}
movement walking(unit, from, to) { cost 1/2 }

table storm(odds: fraction, shift: int) by d6 across odds shifted by shift {
       1:2 | 3:2 | 10:1
  ..4: -   | 1   | 2
  5+:  1   | 2   | d2
}

schedule "Red's boats" for Red {
  start: Foot at 0901
  turn 2: 2 Foot at Landing, Spy at 1102
}
secret Plot to Blue {
  schedule "Ambush" for Blue { turn 2: 3 Foot at Shore }
}

turn { orders }
phase orders { Red acts with the Foot }
action "March" with f: Foot {
  pick to from reach(f, 1, walking)
  move f to to by walking
  let wind = storm(2, 0)
}
victory { ending "Dusk" after 2 turns }
"#;

fn folder() -> Folder {
    Folder::new().with("ferry.scn", FERRY)
}

#[test]
fn a_hex_is_typed_by_its_number_and_never_taken_for_a_line_of_the_menu() {
    let play =
        |keys: &str| typed(&folder(), "play ferry.scn --bot Blue=random --seed 1", keys).stdout;
    assert!(play("march 1101\n").contains("moves to 1101"));
    assert!(play("1002\n").contains("moves to Landing"));
    assert!(!play("0002\n").contains("moves to"));
}

#[test]
fn the_terminal_shows_the_map_its_regions_and_the_tables() {
    let shown = typed(&folder(), "play ferry.scn --bot Blue=random", "map\nrules storm\n").stdout;
    let rows = ["     09  10  11", " 01 [R]      .", "         .", " 02  .       .", "         F"];
    assert!(shown.contains(&rows.join("\n")), "{shown}");
    assert!(shown.contains("the <shore>: 0901 to 1002"), "{shown}");
    let lines: Vec<Vec<&str>> = shown.lines().map(|it| it.split_whitespace().collect()).collect();
    assert!(lines.contains(&vec!["d6", "1:2", "3:2", "10:1", "Chance"]), "{shown}");
    assert!(lines.contains(&vec!["5", "or", "more", "1", "2", "d2", "33%"]), "{shown}");
}

#[test]
fn a_picture_has_each_number_and_each_region() {
    let folder = folder();
    folder.run("draw ferry.scn --bot random --turn 0 -o ferry.svg").succeeds();
    let picture = folder.read("ferry.svg");
    for words in [">0901<", ">1002<", ">1102<", ">THE &lt;SHORE&gt;<"] {
        assert!(picture.contains(words), "{words}");
    }
}

#[test]
fn a_look_up_has_exact_odds() {
    let outcomes = |lookup: &str| {
        let odds = folder().run(&format!("odds ferry.scn '{lookup}' --json")).succeeds().json();
        odds["outcomes"].clone()
    };
    let expected = json!([{ "value": "1", "p": "1/6" }, { "value": "2", "p": "5/6" }]);
    assert_eq!(outcomes("storm(3/2, 1)"), expected);
    let expected = json!([{ "value": "0", "p": "2/3" }, { "value": "1", "p": "1/3" }]);
    assert_eq!(outcomes("storm(149/100, 0)"), expected);
}

#[test]
fn printed_tables_are_grids_and_schedules_keep_their_secrets() {
    let folder = folder();
    folder.run("print ferry.scn -o out").succeeds();
    let page = |name: &str| {
        let html = folder.read(&format!("out/{name}.html"));
        html.replace(" class=\"figure\"", "").replace(" class=\"\"", "")
    };
    let (rules, common) = (page("rules"), page("rules") + &page("reference"));
    assert!(rules.contains("<th>d6</th><th>1:2</th><th>3:2</th><th>10:1</th><th>Chance</th>"));
    assert!(rules.contains("<td>4 or less</td><td>–</td><td>1</td><td>2</td><td>67%"));
    assert!(rules.contains("<td>2</td><td>2 × foot</td><td>Landing</td>"));
    assert!(!common.contains("<td>1102") && !common.contains("Ambush"));
    assert!(page("seat-red").contains("<td>spy</td><td>1102</td>"));
    assert!(!page("seat-red").contains("Ambush") && !page("seat-blue").contains("<td>1102"));
    assert!(page("seat-blue").contains("<td>3 × foot</td><td>the &lt;shore&gt;</td>"));
    assert!(page("map-bank").contains("(0901 to 1002). Mind the &lt;tide&gt;."));
}

#[test]
fn the_formatter_lines_up_a_table() {
    let table = &FERRY[FERRY.find("table").unwrap()..FERRY.find("\nschedule").unwrap()];
    let squeezed = table.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    let squeezed = squeezed.collect::<Vec<_>>().join("\n").replace(" | ", "|");
    let folder = Folder::new().with("table.scn", squeezed);
    folder.run("fmt table.scn").succeeds();
    assert_eq!(folder.read("table.scn"), table);
}
