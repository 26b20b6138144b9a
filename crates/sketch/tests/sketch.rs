//! Each gesture's text is compared whole, so these also show that all else stays as it was.

#![allow(clippy::unwrap_used)]

use std::sync::Arc;

use scn_engine::{Journal, Reader, Rules, View};
use scn_ir::MapId;
use scn_playtest::{Lineup, Match};
use scn_sketch::{Edit, Sheet, Thing, set_option};
use scn_testing::{compile, edited};
use serde_json::{Value, json};

const RULES: &str = r#"scenario "Sketch"
side Red, Blue
unit Foot
terrain Field { going: int = 1 }
terrain Wood: Field
terrain Wall { drawn as wall }
terrain Door { drawn as door }
turn { day }
phase day { nothing }
victory { ending "Dusk" after 1 turns }
"#;

const HEXES: &str = r#"map Vale of hexes {
  | . . w
  // the ridge
  |  . H .
  | . . .
  ".": Field // most of it
  "w": Wood
  "H": Field Top
}
"#;

const TABLE: &str = r#"map Yard of 24in by 24in {
  /// Dense.
  Wood circle (5, 5in) radius 2 // by the road
  Field Fort box (10, 10) to (16, 18)
    walled by Wall with Door at (10, 12), Door at (13, 18)
  Wall line (0, 20) (6, 20) (6, 23)
}
"#;

fn set_up(rules: &Arc<Rules>) -> View {
    let mut table = Match::new(&Lineup::standard(rules.clone()).unwrap(), Journal::full());
    table.position_after(1, 0).unwrap().unwrap().view(Reader::Referee)
}

fn with_sheet<T>(text: &str, work: impl FnOnce(&Sheet<'_>, &str) -> T) -> T {
    let whole = format!("{RULES}{text}");
    let rules = compile(&whole);
    work(&Sheet::new(&rules.program, MapId(0), &set_up(&rules)), &whole)
}

/// The result must compile.
fn attempt(text: &str, gesture: Value) -> Result<String, String> {
    with_sheet(text, |sheet, whole| {
        let edits = sheet.edits(&serde_json::from_value(gesture).unwrap())?;
        let after = Edit::apply(&edits, 0, whole);
        compile(&after);
        Ok(after.replace(RULES, ""))
    })
}

#[track_caller]
fn check(text: &str, gesture: Value, changes: &[(&str, &str)]) {
    let expected = changes.iter().fold(text.to_owned(), |text, (from, to)| edited(&text, from, to));
    assert_eq!(attempt(text, gesture).unwrap(), expected);
}

fn handles(text: &str) -> Vec<u32> {
    set_up(&compile(&format!("{RULES}{text}"))).units.iter().map(|unit| unit.handle).collect()
}

#[test]
fn painting_changes_symbols_and_adds_to_the_legend() {
    let paint = |cells: &[usize], brush| json!({ "do": "paint", "cells": cells, "brush": brush });
    check(HEXES, paint(&[0, 3], "Wood"), &[("| . . w", "| w . w"), ("|  . H", "|  w H")]);
    check(HEXES, paint(&[8], "Wall"), &[("| . . .", "| . . W"), ("Top\n", "Top\n  \"W\": Wall\n")]);
    check(HEXES, paint(&[4], "Wood"), &[("Field Top", "Wood Top")]);
    check(HEXES, paint(&[2], "Wood"), &[]);
}

#[test]
fn the_first_hexside_makes_room_for_itself() {
    let gesture =
        json!({ "do": "paint_hexsides", "between": [[0, 1], [1, 4], [0, 8]], "brush": "Wall" });
    let changes = [
        ("of hexes", "of hexes with hexsides"),
        ("| . . w\n", "| . ~ .   w\n  |      ~\n"),
        ("|  . H .\n", "|   .   H   .\n  |\n"),
        ("| . . .\n", "| .   .   .\n"),
        ("Top\n", "Top\n  \"~\": Wall\n"),
    ];
    check(HEXES, gesture.clone(), &changes);
    let rub = json!({ "do": "paint_hexsides", "between": [[4, 1]], "brush": null });
    check(&attempt(HEXES, gesture).unwrap(), rub, &[("|      ~", "|")]);
}

#[test]
fn every_tiling_can_be_grown_and_walled_all_round() {
    let drawings = [
        ("squares", "| . . .\n| . . |\n| . . ."),
        ("hexes", "| . . .\n|  . . .\n| . . ."),
        ("pointed hexes", "|  . . .\n| . . .\n|  . . ."),
        ("flat hexes", "| .   .\n|   .\n| .   .\n|   ."),
        ("flat hexes", "|   .   .\n| .   .\n|   .   .\n| .   ."),
    ];
    for (tiling, drawing) in drawings {
        let layout =
            |text: &str| compile(&format!("{RULES}{text}")).program.maps[0].grid().unwrap().clone();
        let extent = |text: &str| {
            let cells = layout(text).cells;
            (
                cells.iter().map(|it| it.column).max().unwrap(),
                cells.iter().map(|it| it.row).max().unwrap(),
            )
        };
        let mut text = format!("map Vale of {tiling} {{\n{drawing}\n\".\": Field\n}}\n");
        for round in 0..2 {
            let (columns, rows) = extent(&text);
            text = attempt(&text, json!({ "do": "add_column" })).unwrap();
            text = attempt(&text, json!({ "do": "add_row" })).unwrap();
            assert_eq!(extent(&text), (columns + 1, rows + 1), "{text}");
            let (before, count) = (layout(&text), layout(&text).cells.len() as u32);
            let pairs = (0..count).flat_map(|one| (0..one).map(move |other| [other, one]));
            let pairs: Vec<_> = pairs.collect();
            text = attempt(
                &text,
                json!({ "do": "paint_hexsides", "between": pairs, "brush": "Wall" }),
            )
            .unwrap();
            let is_side = |&&[a, b]: &&[u32; 2]| {
                let [one, other] = [a, b].map(|cell| before.cells[cell as usize]);
                before.grid().direction(a, b).is_some()
                    && (tiling != "squares" || one.row == other.row || one.column == other.column)
            };
            assert_eq!(layout(&text).cells, before.cells, "{round}: {text}");
            assert_eq!(
                layout(&text).hexsides.len(),
                pairs.iter().filter(is_side).count(),
                "{text}"
            );
        }
    }
}

fn outline(form: &str, spots: Value, radius: f64) -> Value {
    json!({ "form": form, "spots": spots, "radius": radius })
}

#[test]
fn a_piece_is_reshaped_number_by_number_and_takes_its_doors_along() {
    let reshape = |place, outline| json!({ "do": "reshape", "place": place, "outline": outline });
    check(
        TABLE,
        reshape(0, outline("circle", json!([[7.5, 5]]), 3.0)),
        &[("(5, 5in) radius 2", "(7.5, 5in) radius 3")],
    );
    let moved = [
        ("(10, 10) to (16, 18)", "(12, 10) to (22, 18)"),
        ("(10, 12)", "(12, 12)"),
        ("(13, 18)", "(17, 18)"),
    ];
    check(TABLE, reshape(1, outline("box", json!([[12, 10], [22, 18]]), 0.0)), &moved);
    let line = with_sheet(TABLE, |sheet, _| sheet.marks().pieces[2].places[0]);
    let longer = outline("line", json!([[0, 20], [3, 19], [6, 20], [6, 23]]), 0.0);
    check(TABLE, reshape(line, longer), &[("(0, 20)", "(0, 20) (3, 19)")]);
    check(
        TABLE,
        reshape(line, outline("line", json!([[6, 20], [6, 23]]), 0.0)),
        &[("(0, 20) ", "")],
    );
}

#[test]
fn pieces_and_doors_are_added_and_deleted() {
    let pieces = with_sheet(TABLE, |sheet, _| sheet.marks().pieces);
    let (doors, line) = (&pieces[1].openings, pieces[2].places[0]);
    let add = json!({ "do": "add_piece", "terrain": "Field", "outline": outline("box", json!([[1, 1], [3, 2.5]]), 0.0), "walls": "Wall" });
    check(TABLE, add, &[("23)\n", "23)\n  Field box (1, 1) to (3, 2.5) walled by Wall\n")]);
    let cut = |place, at| json!({ "do": "cut", "place": place, "at": at, "terrain": "Door" });
    check(TABLE, cut(line, [3.0, 19.5]), &[("(6, 23)", "(6, 23) with Door at (3, 20)")]);
    check(TABLE, cut(1, [15.5, 14.0]), &[("(13, 18)", "(13, 18), Door at (16, 14)")]);
    check(
        TABLE,
        cut(0, [9.0, 5.0]),
        &[("radius 2", "radius 2 walled by Wall with Door at (7, 5)")],
    );
    check(
        TABLE,
        json!({ "do": "move_opening", "place": doors[0], "to": [9, 15] }),
        &[("(10, 12)", "(10, 15)")],
    );

    let delete = |place| json!({ "do": "delete_piece", "place": place });
    check(TABLE, delete(0), &[("/// Dense.\n  Wood circle (5, 5in) radius 2 ", "")]);
    check(TABLE, delete(line), &[("  Wall line (0, 20) (6, 20) (6, 23)\n", "")]);
    check(TABLE, delete(doors[0]), &[("Door at (10, 12), ", "")]);
    let one_door = edited(TABLE, ", Door at (13, 18)", "");
    let door = with_sheet(&one_door, |sheet, _| sheet.marks().pieces[1].openings[0]);
    check(&one_door, delete(door), &[(" with Door at (10, 12)", "")]);
}

#[test]
fn a_table_in_centimetres_is_written_in_them() {
    let table = "map Yard of 60cm by 60cm { Wood circle (20, 20) radius 5 }\n";
    let add = json!({ "do": "add_piece", "terrain": "Wall", "outline": outline("line", json!([[0, 0], [10, 5]]), 0.0), "walls": null });
    let opened = "{\n  Wood circle (20, 20) radius 5\n  Wall line (0, 0) (25.4, 12.7)\n}";
    check(table, add, &[("{ Wood circle (20, 20) radius 5 }", opened)]);
    let place =
        json!({ "do": "place_unit", "kind": "Foot", "side": "Red", "at": { "point": [5, 10] } });
    check(
        table,
        place,
        &[("}\n", "}\n\nsetup {\n  create Foot for Red at point(12.7cm, 25.4cm)\n}\n")],
    );
}

#[test]
fn a_number_that_is_worked_out_is_left_to_the_text() {
    let table =
        "define wide = 4in\nmap Yard of 24in by 24in {\n  Wood circle (5, 5) radius wide\n}\n";
    let gesture =
        json!({ "do": "reshape", "place": 0, "outline": outline("circle", json!([[6, 5]]), 4.0) });
    assert!(attempt(table, gesture).unwrap_err().starts_with("`wide` is worked out"));
}

#[test]
fn units_are_placed_moved_and_deleted_by_their_own_lines() {
    let setup = "setup {\n  create Foot for Red at A1 // scout\n  create Foot for Red at B2\n  repeat 2 times { create Foot for Blue at C3 }\n}\n";
    let text = &format!("{HEXES}{setup}");
    let units = handles(text);
    let place = json!({ "do": "place_unit", "kind": "Foot", "side": "Blue", "at": { "cell": 4 } });
    check(text, place, &[("at B2\n", "at B2\n  create Foot for Blue at Top\n")]);
    check(
        text,
        json!({ "do": "move_unit", "unit": units[1], "to": { "cell": 2 } }),
        &[("at B2", "at C1")],
    );
    check(
        text,
        json!({ "do": "delete_unit", "unit": units[0] }),
        &[("create Foot for Red at A1 ", "")],
    );
    let refusal = attempt(text, json!({ "do": "delete_unit", "unit": units[2] })).unwrap_err();
    assert!(refusal.contains("only in the text"));
    with_sheet(text, |sheet, whole| {
        let written = |thing| {
            let span = sheet.source_of(thing).unwrap();
            &whole[span.start as usize..span.end as usize]
        };
        assert_eq!(written(Thing::Unit(units[3])), "create Foot for Blue at C3");
        assert_eq!(written(Thing::Place(4)), "H");
    });
}

#[test]
fn one_unit_leaves_a_schedules_stack_and_the_others_stay() {
    let text = &format!(
        "{HEXES}unit Horse\nschedule \"Army\" for Red {{\n  start: Horse, 3 Foot at A1, Horse at A3\n}}\n"
    );
    let units = handles(text);
    let moved = json!({ "do": "move_unit", "unit": units[1], "to": { "cell": 1 } });
    check(text, moved, &[("Horse, 3 Foot at A1", "Horse at A1, 2 Foot at A1, Foot at B1")]);
    check(text, json!({ "do": "delete_unit", "unit": units[4] }), &[(", Horse at A3", "")]);
}

#[test]
fn a_unit_is_found_by_the_number_of_its_hex() {
    let map = edited(HEXES, "of hexes", "of hexes, numbered");
    let text = &format!(
        "{map}schedule \"Army\" for Red {{\n  start: Foot at 0101, Foot at 0103\n  turn 2: Foot\n}}\n"
    );
    let moved = json!({ "do": "move_unit", "unit": handles(text)[1], "to": { "cell": 1 } });
    check(text, moved, &[("0103", "0201")]);
}

#[test]
fn a_new_terrain_has_the_fields_of_the_commonest() {
    let declare = |title| json!({ "do": "declare_terrain", "title": title, "look": "water" });
    let line = "door }\nterrain MillRace \"mill race\": Field { drawn as water }\n";
    assert!(attempt(HEXES, declare("Mill race")).unwrap().contains(line));
    assert_eq!(attempt(HEXES, declare("wood")).unwrap_err(), "Something is called Wood already.");
}

#[test]
fn any_option_of_a_scenario_or_its_pack_can_be_given_its_value() {
    let text = format!(
        "{}option days: int in 1..9 = 3 // long enough\n",
        scn_testing::read("crates/facade/starting/templates/hex-and-counter/untitled.scn")
    );
    let set = |name, value| {
        let after =
            Edit::apply(&[set_option(&compile(&text).program, name, value).unwrap()], 0, &text);
        assert!(compile(&after).settings().any(|it| it == (name, value.to_owned())));
        after
    };
    assert_eq!(set("days", "5"), edited(&text, "= 3 //", "= 5 //"));
    assert!(set("zones_of_control", "locking").starts_with(&text));
}

#[test]
fn a_new_setup_is_in_the_standard_style() {
    for text in [HEXES, TABLE] {
        let place = |at| json!({ "do": "place_unit", "kind": "Foot", "side": "Red", "at": at });
        let at = if text == HEXES { json!({ "cell": 0 }) } else { json!({ "point": [1, 1] }) };
        let after = attempt(&attempt(text, place(at.clone())).unwrap(), place(at)).unwrap();
        assert_eq!(scn_format::format(&after).unwrap(), after);
    }
}
