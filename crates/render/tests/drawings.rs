//! Drawings of small scenarios, checked for what they say rather than against snapshots.

// The helpers here are test code too, though clippy only sees that of `#[test]` functions.
#![allow(clippy::unwrap_used, clippy::panic)]

use std::sync::Arc;

use roxmltree::Document;
use scn_compile::{Request, compile};
use scn_diagnostic::Source;
use scn_engine::{Game, Journal, Reader, Rules, View};
use scn_ir::{TERRAIN_LOOKS, UNIT_LOOKS};
use scn_render::{svg, text};

const RULES: &str = r#"
scenario "Test"
side Red, Blue
terrain Field "field"
terrain Wood "wood" { drawn as wood }
terrain Town "town" { drawn as town }
terrain Road "road" { drawn as road }
terrain Wall "wall" { drawn as wall }
terrain Gate "gate" { drawn as door, open: bool }
unit Man "man"
unit Stranger "stranger"
unique unit Spy "the Spy" { masked as Stranger }
unit Trap "pitfall" { hidden }
turn { waiting }
phase waiting { Red acts }
action "Wait" { say "Time passes." }
victory { ending "Dusk" after 1 turns drawn }
"#;

const TABLE: &str = r#"
map Farm of 36in by 24in {
  Wood circle (8, 8) radius 4
  Field HomeYard box (20, 8) to (30, 16)
    walled by Wall with Gate at (20, 12), Gate at (30, 12) { open }
}
sight(ground) blocked when ground is Wall or (ground is Gate and not ground.open)
setup {
  repeat 12 times { create Man for Blue at point(14in, 20in) }
  create Spy for Red at point(4in, 20in)
  create Trap for Red at point(33in, 3in)
}
"#;

const HEXES: &str = r#"
map Vale of hexes with hexsides {
  | . = A   f
  |
  |   .   .   .
  ".": Field
  "f": Wood
  "=": Road
  "A": Town Ashby
}
setup {
  repeat 3 times { create Man for Blue at Ashby }
  create Spy for Red at first(places)
  create Trap for Red at first(places)
}
"#;

const AREAS: &str = r#"
map Shire of areas {
  Town Ashby at (0, 0)
  Wood Holt at (3, 1)
  Field Isle at (1, 3)
  link Ashby to Holt by Road
}
setup {
  create Spy for Red at Holt
  create Trap for Red at Isle
}
"#;

fn view(map: &str, seat: Option<&str>) -> View {
    let request = Request { entry: Some("test.scn"), must_be_scenario: true, ..Request::default() };
    let compiled = compile(request, &vec![Source::new("test.scn", &format!("{RULES}{map}"))]);
    let program = compiled.program.unwrap_or_else(|| panic!("{:#?}", compiled.diagnostics));
    let mut game = Game::new(Rules::new(Arc::new(program), Vec::new()).unwrap(), Journal::off());
    game.start().unwrap();
    game.view(seat.map_or(Reader::Referee, |seat| game.reader_named(seat).unwrap()))
}

/// All the words in a picture, which must be well formed.
fn words(picture: &str) -> Vec<String> {
    let document = Document::parse(picture).unwrap();
    let texts = document.descendants().filter(|node| node.is_text());
    texts.filter_map(|node| node.text()).map(String::from).collect()
}

#[test]
fn a_picture_names_its_terrain_places_and_forces() {
    let table = ["gate (shut)", "gate (open)", "Home Yard", "man ×12", "the Spy", "hidden"];
    let hexes = ["road", "wood", "Ashby", "C2", "man ×3", "masked"];
    for (map, expected) in [(TABLE, table), (HEXES, hexes)] {
        let picture = svg::draw(&view(map, None), "A title");
        let words = words(&picture);
        for word in expected.iter().chain(&["A title", "Red", "Blue"]) {
            assert!(words.iter().any(|found| found == word), "{word} is not in {words:?}");
        }
        assert_eq!(picture, svg::draw(&view(map, None), "A title"));
    }
}

#[test]
fn a_seat_is_not_shown_what_is_masked_or_hidden_from_it() {
    for map in [TABLE, HEXES, AREAS] {
        let both = |seat| {
            let view = view(map, Some(seat));
            [svg::draw(&view, "Test"), text::draw(&view).join("\n")]
        };
        for drawing in both("Red") {
            assert!(drawing.contains("the Spy") && drawing.contains("pitfall"), "{drawing}");
        }
        for drawing in both("Blue") {
            assert!(drawing.contains("stranger"), "{drawing}");
            assert!(!drawing.contains("Spy") && !drawing.contains("pitfall"), "{drawing}");
        }
    }
}

#[test]
fn hostile_text_stays_text() {
    let hostile = "</text><script a='\"'>&x;]]>\0\u{1b}\u{ffff}";
    for map in [TABLE, HEXES, AREAS] {
        let mut view = view(map, None);
        view.phase = Some(hostile.into());
        view.sides.iter_mut().for_each(|side| side.title = hostile.into());
        for unit in &mut view.units {
            unit.name = hostile.into();
            (unit.title, unit.look) = (Some(hostile.into()), Some(hostile.into()));
        }
        let map = view.map.as_mut().unwrap();
        map.title = hostile.into();
        for place in &mut map.places {
            (place.title, place.terrain) = (hostile.into(), hostile.into());
            place.look = Some(hostile.into());
        }
        let picture = svg::draw(&view, hostile);
        assert!(!picture.contains("<script"));
        assert!(words(&picture).contains(&"</text><script a='\"'>&x;]]>���".to_owned()));
    }
}

#[test]
fn every_look_makes_a_self_contained_picture() {
    for map in [TABLE, HEXES, AREAS] {
        let mut view = view(map, None);
        for (terrain, figure) in TERRAIN_LOOKS.into_iter().zip(UNIT_LOOKS.into_iter().cycle()) {
            view.units.iter_mut().for_each(|unit| unit.look = Some(figure.into()));
            for place in &mut view.map.as_mut().unwrap().places {
                place.look = Some(terrain.into());
            }
            let picture = svg::draw(&view, "Test");
            Document::parse(&picture).unwrap();
            assert!(!picture.contains("NaN") && !picture.contains("inf"), "{terrain}");
            for reference in picture.split("url(#").skip(1) {
                let id = reference.split(')').next().unwrap();
                assert!(picture.contains(&format!("id=\"{id}\"")), "{id} is not defined");
            }
        }
    }
}

#[test]
fn a_table_of_any_shape_fits_the_page() {
    for size in ["1in by 1in", "400in by 1in", "1in by 400in"] {
        let view = view(&format!("map Strip of {size} {{ Wood box (0, 0) to (1, 1) }}"), None);
        Document::parse(&svg::draw(&view, "Test")).unwrap();
        let lines = text::draw(&view);
        assert!(lines.len() < 48 && lines.iter().all(|line| line.chars().count() <= 96));
    }
}

#[test]
fn with_no_map_there_is_only_a_heading() {
    let view = view("", None);
    assert!(words(&svg::draw(&view, "Cards")).contains(&"Cards".to_owned()));
    assert!(text::draw(&view).is_empty());
}

#[test]
fn a_table_in_text_counts_its_figures() {
    let lines = text::draw(&view(TABLE, None));
    for expected in ["a Home Yard", "[R] Red: the Spy (4, 20), pitfall", "[B] Blue: man ×12"] {
        assert!(lines.iter().any(|line| line == expected), "{}", lines.join("\n"));
    }
    assert!(lines.iter().any(|line| line.contains('+') && line.contains('/')));
}

#[test]
fn an_occupied_town_in_text_keeps_its_symbol() {
    let lines = text::draw(&view(HEXES, None));
    assert_eq!(lines[2], "  1 [R]=B@A  f");
}

#[test]
fn areas_in_text_are_listed_with_their_links() {
    let lines = text::draw(&view(AREAS, None));
    assert_eq!(
        lines[2..4],
        ["  Holt (wood) leads to Ashby by road", "  Isle (field) leads to nowhere"]
    );
}

#[test]
fn a_board_has_a_site_for_each_place_and_a_token_for_each_unit_seen() {
    for map in [TABLE, HEXES, AREAS] {
        let (all, blue) = (view(map, None), view(map, Some("Blue")));
        for view in [&all, &blue] {
            let board = svg::board(view);
            let ground = board.ground.unwrap();
            assert_eq!(ground.sites.len(), view.map.as_ref().unwrap().places.len());
            let mut handles: Vec<u32> = board.tokens.iter().map(|token| token.handle).collect();
            handles.sort();
            assert_eq!(handles, view.units.iter().map(|unit| unit.handle).collect::<Vec<_>>());
            for token in &board.tokens {
                assert!(token.at.0 < ground.size.0 && token.at.1 < ground.size.1);
                Document::parse(&board.faces[token.face]).unwrap();
            }
            Document::parse(&ground.markup).unwrap();
        }
        assert_eq!(svg::board(&all).ground, svg::board(&blue).ground);
    }
}

const COUNTERS: &str = r#"
unit Rifles "rifles" {
  attack: int = 4
  morale: int = 7 secret
  steps: int = 2
  range: length = 6in
  elite: bool = true
  drawn as infantry
  counter {
    factors "{attack}-{morale}"
    left "{range}"
    right "{elite}"
    size division
    reduced when steps < 2
  }
}
unit Tanks "tanks": Rifles { attack 9, drawn as armour, counter { size brigade } }
unit Untried "untried": Rifles
unit Guards "guards": Rifles { attack 6, masked as Untried }
trait Marked { counter { right "spy" } }
secret plot to Red {
  extend unit Tanks: Marked { drawn as headquarters, counter { name "Traitors" } }
}
modifier "Reduced" for u: Rifles when u.steps < 2 { attack -= 1 }
map Vale of hexes {
  | . .
  ".": Field
}
setup {
  let worn = create Rifles for Red at A1
  worn.steps = 1
  create Tanks for Red at A1
  create Guards for Red at B1
}
"#;

/// The words on each counter, from the first unit on.
fn counters(view: &View) -> Vec<String> {
    let board = svg::board(view);
    board
        .tokens
        .iter()
        .map(|token| words(&board.faces[token.face]).join(" ").trim().to_owned())
        .collect()
}

#[test]
fn a_counter_prints_its_fields_with_their_modifiers_and_inherits_line_by_line() {
    let view = view(COUNTERS, Some("Red"));
    assert_eq!(
        counters(&view),
        ["rifles XX 6″ E 3-7", "Traitors HQ X 6″ spy 9-7", "guards XX 6″ E 6-7"]
    );
    let text = text::draw(&view).join(" ");
    assert!(text.contains("rifles #1 (3-7 reduced) at A1, tanks #2 (9-7) at A1"), "{text}");
    let key: Vec<String> = svg::board(&view).key.into_iter().map(|entry| entry.words).collect();
    assert_eq!(key, ["field", "attack-morale", "reduced", "masked"]);
}

#[test]
fn a_counter_shows_no_secret_field_no_secret_extension_and_nothing_behind_a_mask() {
    assert_eq!(
        counters(&view(COUNTERS, Some("Blue"))),
        ["rifles XX 6″ E 3-?", "tanks X 6″ E 9-?", "untried XX ? ? ?-?"]
    );
}

#[test]
fn a_side_has_the_colour_that_it_asks_for_and_no_other_side_takes_it() {
    let colours = |map: &str| -> Vec<_> {
        svg::board(&view(map, None)).liveries.iter().map(|it| it.colour).collect()
    };
    let [red, blue] = colours("")[..] else { panic!() };
    assert_eq!(colours("extend side Red { drawn as blue }"), [blue, red]);
}
