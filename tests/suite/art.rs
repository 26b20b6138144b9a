//! Counters, pictures and imported maps, as a user meets them.

use base64::prelude::{BASE64_STANDARD, Engine as _};

use crate::support::*;

const PICTURES: &str = r#"
scenario "Gallery"
side Red, Blue
terrain Field
unit Stranger { drawn as "art/stranger.svg" }
unit Hero { drawn as "art/hero.svg", counter { factors "9" } }
unit Squire: Hero { drawn as horse }
secret plot to Red {
  unit Spy { masked as Stranger, drawn as "art/spy.svg" }
  extend unit Squire { drawn as "art/traitor.svg" }
}
map Vale of squares {
  drawn as "art/vale.svg" box (2, 2) to (18, 10)
  | . .
  ".": Field
}
setup { for k in [Hero, Squire, Spy] { create k for Red at A1 } }
turn { waiting }
phase waiting { Red may act }
action "Wait" { nothing }
victory { ending "Dusk" after 2 turns drawn }
"#;
const NAMES: [&str; 5] = ["vale", "stranger", "hero", "spy", "traitor"];

fn picture(name: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 20 12'><desc>{name}</desc></svg>")
}

pub fn gallery() -> Folder {
    let with = |folder: Folder, name| folder.with(&format!("art/{name}.svg"), picture(name));
    NAMES.into_iter().fold(Folder::new().with("gallery.scn", PICTURES), with)
}

/// The pictures that a text holds. None may be there twice, or by the name of its file.
pub fn pictures_in(text: &str) -> Vec<&'static str> {
    assert!(!text.contains("art/"));
    let count = |name: &str| text.matches(&BASE64_STANDARD.encode(picture(name))).count();
    assert!(NAMES.iter().all(|name| count(name) < 2));
    NAMES.into_iter().filter(|name| count(name) == 1).collect()
}

#[test]
fn a_drawing_and_a_page_hold_only_the_pictures_that_their_reader_may_see() {
    let folder = gallery();
    let drawn = |seat: &str| {
        folder.run(&format!("draw gallery.scn --bot random --as {seat} -o a.svg")).succeeds();
        let drawing = folder.read("a.svg");
        roxmltree::Document::parse(&drawing).unwrap();
        pictures_in(&drawing)
    };
    assert_eq!(drawn("Red"), ["vale", "hero", "spy", "traitor"]);
    assert_eq!(drawn("Blue"), ["vale", "stranger", "hero"]);

    folder.run("print gallery.scn -o out").succeeds();
    let printed = |page: &str| folder.read(&format!("out/{page}.html"));
    assert_eq!(pictures_in(&printed("map-vale")), ["vale", "stranger", "hero"]);
    assert_eq!(pictures_in(&printed("map-vale-tiles")), ["vale"]);
    assert_eq!(pictures_in(&printed("counters")), ["hero"]);
    assert_eq!(pictures_in(&printed("seat-blue")), [""; 0]);
    assert!(pictures_in(&printed("cards")).iter().all(|it| ["stranger", "hero"].contains(it)));
    assert!(printed("seat-red").contains(&BASE64_STANDARD.encode(picture("traitor"))));
}

#[test]
fn a_compiled_file_carries_its_pictures_with_or_without_its_cache() {
    let folder = gallery();
    folder.run("build gallery.scn -o gallery.json").succeeds();
    let compiled = folder.read("gallery.json");
    for text in [compiled.replace("\"cache_key\":\"", "\"cache_key\":\"0"), compiled] {
        let elsewhere = Folder::new().with("a.json", text);
        elsewhere.run("draw a.json --bot random -o a.svg").succeeds();
        assert_eq!(pictures_in(&elsewhere.read("a.svg")), ["vale", "hero", "spy", "traitor"]);
    }
}

#[test]
fn a_picture_that_cannot_be_shown_is_refused_where_it_is_named() {
    let script = picture("x").replace("<desc>", "<script>alert(1)</script><desc>");
    for (folder, cause) in [
        (gallery().with("art/hero.svg", script), "cannot show art/hero.svg: it has a script in it"),
        (gallery().with("art/hero.svg", "%PDF-1.7"), "it is not a PNG, JPEG, GIF, WebP or SVG"),
        (gallery().with("art/hero.svg", vec![0; 17 << 20]), "larger than 16 MB"),
        (gallery().with("gallery.scn", PICTURES.replace("art/hero", "art/herro")), "art/hero.svg"),
        (gallery().with("gallery.scn", PICTURES.replace("art/hero", "../hero")), "cannot leave"),
        (gallery().with("gallery.scn", PICTURES.replace("(18, 10)", "(21, 10)")), "20 by 12"),
    ] {
        let refused = folder.run("check gallery.scn").exits(1);
        let said = refused.stdout + &refused.stderr;
        assert!(said.contains(cause) && said.contains("gallery.scn:"), "{said}");
    }
}

#[test]
fn an_imported_map_can_be_used_and_never_replaces_a_file() {
    let map = r#"{
      "resolution": {"map_size": {"x": 4, "y": 3}},
      "line_of_sight": [[{"x": 1, "y": 0}, {"x": 1, "y": 3}]],
      "image": "R0lGODlhAgACAAAAADsAAAAAAAA="
    }"#;
    let scenario = scn_testing::cases::framed("use \"maps/inn.scn\"");
    let folder = Folder::new()
        .with("inn.dd2vtt", map)
        .with("a.scn", scenario)
        .with("maps/taken.gif", "mine");
    folder.run("import inn.dd2vtt -o maps/inn.scn").succeeds();
    folder.run("fmt maps/inn.scn --check").succeeds();
    folder.run("draw a.scn --bot random -o a.svg").succeeds();
    assert!(folder.read("a.svg").contains("data:image/gif;base64,R0lGODlh"));

    for output in ["a.scn", "maps/taken.scn"] {
        let refused = folder.run(&format!("import inn.dd2vtt -o {output}")).exits(1);
        assert!(refused.stderr.contains("already exists"), "{}", refused.stderr);
    }
    assert_eq!(folder.read("maps/taken.gif"), "mine");
    assert!(
        !folder.path().join("maps/taken.scn").exists() && !folder.path().join("a.gif").exists()
    );
    folder.run("import inn.dd2vtt -o maps/taken.scn --no-picture").succeeds();
    assert!(folder.run("import inn.dd2vtt -o inn.dd2vtt").exits(1).stderr.contains("`.scn`"));
}

/// The manual's picture of the symbols is what the program draws.
#[test]
fn the_picture_of_the_symbols_is_current() {
    let looks = [&scn_ir::NATO_SYMBOLS[..], &scn_ir::PERIOD_SYMBOLS].concat();
    let kind = |look| {
        format!(
            "unique unit U{look} \"{look}\" {{ drawn as {look} }}\nsetup {{ create U{look} for Blue }}\n"
        )
    };
    let source = scn_testing::cases::framed(&looks.iter().map(kind).collect::<String>());
    let game = after(&compile(&source), &[]);
    let faces = scn_render::svg::board(&game.view(scn_engine::Reader::Referee)).faces;
    assert_eq!(faces.len(), looks.len());
    let placed = faces.iter().enumerate().map(|(index, face)| {
        format!("<g transform=\"translate({} {})\">{face}</g>\n", index % 11 * 23, index / 11 * 23)
    });
    let sheet = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"-12 -12 255 71\" width=\"1020\" \
         font-family=\"Helvetica,Arial,sans-serif\" stroke-linejoin=\"round\">\n{}</svg>\n",
        placed.collect::<String>()
    );
    scn_testing::assert_generated("docs/gallery/symbols.svg", &sheet);
}
