//! Definitions, references, the outline and highlighting.

use scn_testing::read;
use serde_json::{Value, json};

use super::editor::Editor;
use super::{RAID, raid};
use crate::folder::Folder;

fn places(editor: &mut Editor, method: &str, name: &str, passage: &str) -> Vec<String> {
    let mut params = editor.cursor(name, passage);
    params["context"] = json!({ "includeDeclaration": false });
    let found = editor.ask(&format!("textDocument/{method}"), params);
    found.as_array().unwrap().iter().map(|location| editor.show(location)).collect()
}

#[test]
fn definitions_are_found_even_beside_errors() {
    let mut editor = raid();
    editor.set("raid.scn", &format!("{RAID}define broken = = 1\nuse missing\n"));
    for (passage, expected) in [
        ("f.sk^ill", "raid/units.scn:4 skill"),
        ("d6 >= sk^ill", "raid.scn:10 skill"),
        ("when vic^tim", "raid.scn:17 victim"),
        ("on al^arm", "raid.scn:7 alarm"),
        ("3 - f^oe", "raid.scn:28 foe"),
        ("act with f^", "raid.scn:24 f"),
        ("{bo^nus}", "raid.scn:29 bonus"),
        ("prefer \"Gl^oat", "raid.scn:31 Gloat?"),
        ("end \"R^out", "raid.scn:36 Rout"),
        ("use \"ra^id", "raid/units.scn:1 "),
    ] {
        assert_eq!(places(&mut editor, "definition", "raid.scn", passage), [expected], "{passage}");
    }
}

#[test]
fn references_reach_parts_and_tests() {
    let mut editor = raid();
    let attack = places(&mut editor, "references", "raid.scn", "action \"^Attack");
    assert_eq!(attack, ["raid.scn:41 Attack", "raid.test.scn:4 Attack"]);
    let wounds = places(&mut editor, "references", "raid/units.scn", "wo^unds");
    assert_eq!(wounds, ["raid.scn:17 wounds", "raid.scn:18 wounds", "raid.scn:41 wounds"]);
}

#[test]
fn a_bundled_pack_opens_as_a_copy() {
    let mut editor =
        Editor::start(Folder::new().with("a.scn", "pack \"A\"\nuse fire\nunit Pyre: Fire\n"));
    let found = editor.ask("textDocument/definition", editor.cursor("a.scn", ": Fi^re"));
    assert!(editor.show(&found[0]).ends_with(" Fire"));
    let uri = found[0]["uri"].as_str().unwrap();
    let copy = editor.name_of(uri);
    assert_eq!(editor.text(&copy), read("scenarios/lib/fire.scn"));

    let onward = places(&mut editor, "definition", &copy, "extend unit Fig^ure");
    assert!(onward[0].contains("/lib/skirmish") && onward[0].ends_with(" Figure"), "{onward:?}");
}

#[test]
fn the_outline_nests() {
    fn show(symbols: &Value) -> String {
        let each = symbols.as_array().into_iter().flatten().map(|symbol| {
            let (name, inside) = (symbol["name"].as_str().unwrap(), show(&symbol["children"]));
            if inside.is_empty() { name.to_owned() } else { format!("{name} [{inside}]") }
        });
        each.collect::<Vec<_>>().join(", ")
    }
    let mut editor = raid();
    let mut outline =
        |name| {
            show(&editor.ask(
                "textDocument/documentSymbol",
                json!({ "textDocument": editor.document(name) }),
            ))
        };
    assert_eq!(outline("raid/units.scn"), "Fighter [skill, wounds], Archer");
    assert_eq!(
        outline("raid.scn"),
        "scenario \"Raid\", weather [dry, wet], Red, Blue, fires, alarm, hits, charge, injury, harmed, \
         on harmed when victim.wounds > 1, on alarm, setup, turn, orders, Attack, victory [Rout, Dusk], Bold"
    );
}

#[test]
fn colours_follow_meaning() {
    let mut editor = Editor::new(Folder::new());
    let offer = editor.ask("initialize", json!({ "capabilities": {} }));
    let legend = &offer["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"];
    let text = "var move: int // 🎲\r\nprocedure p(u: unit) { say \"🎲 {move}\"; move u to none; move = 2d6 }";
    editor.set("a.scn", text);
    let tokens = editor.ask(
        "textDocument/semanticTokens/full",
        json!({ "textDocument": editor.document("a.scn") }),
    );
    let data: Vec<usize> = serde_json::from_value(tokens["data"].clone()).unwrap();
    let (mut line, mut column, mut shown) = (0, 0, Vec::new());
    for token in data.chunks(5) {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        let [start, end] =
            [column, column + token[2]].map(|at| json!({ "line": line, "character": at }));
        let word = &text[editor.bytes(text, &json!({ "start": start, "end": end }))];
        shown.push(format!("{word}={}", legend[token[3]].as_str().unwrap()));
    }
    assert_eq!(
        shown.join(" "),
        "var=keyword move=variable int=type // 🎲=comment procedure=keyword p=function u=variable \
         unit=type say=keyword \"🎲 {=string move=variable }\"=string move=keyword u=variable \
         to=keyword none=keyword move=variable 2d6=number"
    );
}
