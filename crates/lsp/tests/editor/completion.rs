use scn_testing::read;
use serde_json::Value;

use super::editor::Editor;
use super::{RAID, raid};

/// What is offered at the `^` of a line, typed before the line of the scenario that has `anchor`.
fn items(editor: &mut Editor, anchor: &str, line: &str) -> Vec<Value> {
    let start = RAID[..RAID.find(anchor).unwrap()].rfind('\n').unwrap() + 1;
    editor.set(
        "raid.scn",
        &format!("{}{}\n{}", &RAID[..start], line.replace('^', ""), &RAID[start..]),
    );
    let cursor = editor.cursor_at("raid.scn", start + line.find('^').unwrap());
    editor.ask("textDocument/completion", cursor).as_array().cloned().unwrap_or_default()
}

fn labels(editor: &mut Editor, anchor: &str, line: &str) -> Vec<String> {
    items(editor, anchor, line)
        .iter()
        .map(|item| item["label"].as_str().unwrap().to_owned())
        .collect()
}

const TOP: &str = "setup {";
const ACTION: &str = "if hits";
const DOCTRINE: &str = "prefer \"Gloat";

#[test]
fn just_these_fit() {
    const FIGHTER: &[&str] = &["skill", "wounds", "side", "place", "kind"];
    let mut editor = raid();
    let cases: &[(&str, &str, &[&str])] = &[
        (ACTION, "  foe.^", FIGHTER),
        (TOP, "/// Hits on {Fighter.^", &["skill", "wounds"]),
        (TOP, "/// Hits on {Fighter.skill} or ^", &[]),
        (ACTION, "  if foe.wo^", FIGHTER),
        (ACTION, "  if count(Fighter where it.^", FIGHTER),
        (ACTION, "  if foe.^ > 1 {", FIGHTER),
        (ACTION, "  say \"é {foe.^", FIGHTER),
        (ACTION, "  raise harmed(1, 2, f.^)", FIGHTER),
        (ACTION, "  let x = foe.side.^", &["player"]),
        (ACTION, "  end \"^", &["Rout", "Dusk"]),
        (ACTION, "  end ^", &["\"Rout\"", "\"Dusk\""]),
        (ACTION, "  if ended(\"R^\")", &["Rout", "Dusk"]),
        (ACTION, "  play ^", &["orders"]),
        (ACTION, "  say \"plain ^words\"", &[]),
        (ACTION, "  // foe.^", &[]),
        (ACTION, "  let ^", &[]),
        (TOP, "extend action \"^\"", &["Attack"]),
        (TOP, "without \"At^", &["Attack", "Rout", "Dusk"]),
        (TOP, "unit Scout: ^", &["Fighter", "Archer"]),
        (TOP, "use \"^\"", &["raid/units.scn"]),
        (DOCTRINE, "  prefer \"^\"", &["Attack", "Gloat?"]),
        (DOCTRINE, "  prefer \"Attack\" by foe.^", FIGHTER),
        (DOCTRINE, "  ^", &["prefer", "remember", "plan", "consider"]),
    ];
    for (anchor, line, expected) in cases {
        assert_eq!(labels(&mut editor, anchor, line), *expected, "{line}");
    }
}

#[test]
fn these_fit_and_those_do_not() {
    let mut editor = raid();
    for (anchor, line, offered, left_out) in [
        (TOP, "^", "unit action on", "fires let"),
        (TOP, "on ^", "harmed alarm turn_start", "fires orders"),
        (TOP, "use ^", "skirmish blocks", "raid skirmish.test"),
        (TOP, "var x: ^", "int Fighter", "fires"),
        (ACTION, "  ^", "bonus foe actor fires let requires count", "army victim unit expect"),
        (ACTION, "  let x = 1 + fi^", "bonus fires weather wet not", "x let skill"),
        (ACTION, "  let x = Fighter ^", "where within", "bonus"),
        (ACTION, "  if foe is ^", "Archer removed", "bonus"),
        ("let bonus", "  let x = ^", "foe", "bonus"),
    ] {
        let labels = labels(&mut editor, anchor, line);
        let has = |word| labels.iter().any(|label| label == word);
        assert!(offered.split(' ').all(has) && !left_out.split(' ').any(has), "{line}: {labels:?}");
    }
}

#[test]
fn every_built_in_name_has_its_meaning() {
    let mut editor = raid();
    for map in ["", "map M of 4ft by 4ft {}\n"] {
        for line in [
            "define x = ^",
            "define x(u: unit) = u.^",
            "define x(p: place) = p.^",
            "var x: ^",
            "on ^",
        ] {
            let text = format!("pack \"P\"\n{map}{line}");
            editor.set("p.scn", &text.replace('^', ""));
            let items =
                editor.ask("textDocument/completion", editor.cursor_at("p.scn", text.len() - 1));
            assert!(items.as_array().unwrap().len() >= 3, "{text}");
            for item in items.as_array().unwrap() {
                // Directions and this pack's own names speak for themselves.
                let is_plain = item["kind"] == 20 || item["label"] == "x" || item["label"] == "M";
                assert!(is_plain || item["documentation"].is_object(), "{item}");
            }
        }
    }
}

#[test]
fn every_keyword_has_its_meaning() {
    let glossary = read("crates/lsp/src/glossary.txt");
    let words: Vec<&str> =
        glossary.lines().filter_map(|line| line.split([' ', '(']).next()).collect();
    let grammar = read("grammar/words.pest");
    let keywords: Vec<&str> =
        grammar.lines().filter_map(|line| line.strip_prefix("k_")?.split('"').nth(1)).collect();
    assert!(keywords.contains(&"unit"));
    let missing: Vec<_> = keywords.iter().filter(|keyword| !words.contains(keyword)).collect();
    assert!(missing.is_empty(), "crates/lsp/src/glossary.txt lacks {missing:?}");
}
