//! Diagnostics, and the edits that mend a file: quick fixes and formatting.

use scn_testing::edited;
use serde_json::{Value, json};

use super::editor::Editor;
use super::{RAID, TESTS, UNITS, raid};
use crate::folder::Folder;

fn errors(editor: &mut Editor, name: &str, text: &str) -> Vec<String> {
    let all = editor.check(name, text).into_iter().filter(|found| found["severity"] == 1);
    all.map(|error| text[editor.bytes(text, &error["range"])].to_owned()).collect()
}

fn fixes(editor: &mut Editor, name: &str, diagnostic: &Value) -> Value {
    let (document, context) = (editor.document(name), json!({ "diagnostics": [diagnostic] }));
    editor.ask(
        "textDocument/codeAction",
        json!({ "textDocument": document, "range": diagnostic["range"], "context": context }),
    )
}

#[test]
fn mistakes_show_as_they_are_typed_and_go_when_mended() {
    let mut editor = raid();
    let broken =
        edited(&edited(RAID, "fires > 2", "fiers > 2"), "let bonus = injury(2)", "let bonus = = 2");
    assert_eq!(errors(&mut editor, "raid.scn", &broken), ["=", "fiers"]);
    assert_eq!(errors(&mut editor, "raid.scn", RAID), [""; 0]);
}

#[test]
fn a_mistake_in_a_sheet_shows_on_its_use() {
    let folder = Folder::new().with("army.csv", "name,wounds\nArcher,1.5\n");
    let mut editor = Editor::start(folder);
    let pack = "pack \"Army\"\nunit Soldier { wounds: int }\nuse \"army.csv\" as Soldier\n";
    assert_eq!(errors(&mut editor, "army.scn", pack), ["\"army.csv\""]);
    let message = editor.check("army.scn", pack)[0]["message"].clone();
    assert!(message.as_str().unwrap().starts_with("army.csv, row 2, column B: "), "{message}");
    assert_eq!(errors(&mut editor, "army.scn", &edited(pack, "int", "fraction")), [""; 0]);
}

#[test]
fn parts_and_tests_are_read_with_their_scenario() {
    let mut editor = raid();
    assert_eq!(errors(&mut editor, "raid.test.scn", TESTS), [""; 0]);
    assert_eq!(errors(&mut editor, "raid.test.scn", &edited(TESTS, "Archer", "Archr")), ["Archr"]);
    assert_eq!(
        errors(&mut editor, "raid/new.test.scn", &edited(TESTS, "for Red", "for Rde")),
        ["Rde"]
    );

    let scenario = "scenario \"S\"\nuse \"maps/shared.scn\"\nside Red\nturn { p }\nphase p {}\n";
    let mut editor = Editor::start(Folder::new().with("s.scn", scenario));
    assert_eq!(errors(&mut editor, "maps/shared.scn", "define who = Red\ndefine x = y\n"), ["y"]);
}

#[test]
fn an_unsaved_part_can_break_a_file_that_is_not_open() {
    let mut editor = raid();
    editor.set("raid/units.scn", &edited(UNITS, "wounds", "hurts"));
    assert!(
        editor.published("raid.scn")["diagnostics"][0]["message"]
            .as_str()
            .unwrap()
            .contains("wounds")
    );
    editor.tell(
        "textDocument/didClose",
        json!({ "textDocument": editor.document("raid/units.scn") }),
    );
    assert_eq!(editor.published("raid.scn")["diagnostics"], json!([]));
}

#[test]
fn a_misspelt_name_has_a_quick_fix() {
    let mut editor = raid();
    for (right, wrong) in [("fires > 2", "fiers > 2"), ("prefer \"Attack", "prefer \"Atack")] {
        let errors = editor.check("raid.scn", &edited(RAID, right, wrong));
        let fixes = fixes(&mut editor, "raid.scn", &errors[0]);
        assert_eq!(editor.changed(&fixes[0]["edit"])["raid.scn"], RAID);
    }
}

#[test]
fn a_design_warning_can_be_allowed() {
    let mut editor = raid();
    let text = format!("{RAID}event unheard\n/// Never runs.\non unheard {{ fires = 0 }}\n")
        .replace('\n', "\r\n");
    let is_wanted = |found: &&Value| found["code"] == scn_diagnostic::Code::NeverRaised.name();
    let warning = editor.check("raid.scn", &text).iter().find(is_wanted).unwrap().clone();
    assert_eq!(warning["severity"], 2);
    let fixes = fixes(&mut editor, "raid.scn", &warning);
    let allowed = editor.changed(&fixes[0]["edit"])["raid.scn"].clone();
    assert_eq!(allowed.matches('\n').count(), allowed.matches("\r\n").count());
    assert_eq!(editor.check("raid.scn", &allowed).iter().find(is_wanted), None);
}

#[test]
fn formatting_keeps_line_ends_and_leaves_a_broken_file_alone() {
    let mut editor = raid();
    let options = json!({ "tabSize": 8, "insertSpaces": false });
    let params = json!({ "textDocument": editor.document("a.scn"), "options": options });
    editor.set("a.scn", "\u{feff}define  é=1\r\ndefine b = 2\r\n");
    let edits = editor.ask("textDocument/formatting", params.clone());
    assert_eq!(editor.edited("a.scn", &edits), "\u{feff}define é = 1\r\ndefine b = 2\r\n");
    assert_eq!(edits[0]["range"]["end"]["line"], 1);
    editor.set("a.scn", "define  a = = 1\n");
    assert_eq!(editor.ask("textDocument/formatting", params), Value::Null);
}
