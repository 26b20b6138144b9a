//! An editor is sent only what it has said that it understands.

use scn_testing::edited;
use serde_json::{Value, json};

use super::editor::Editor;
use super::{RAID, folder};

fn plain_editor(capabilities: Value) -> (Editor, Value) {
    let mut editor = Editor::new(folder());
    let offer = editor.ask("initialize", json!({ "capabilities": capabilities }));
    (editor, offer["capabilities"].clone())
}

#[test]
fn hovers_and_completions_are_plain_text_unless_markdown_is_preferred() {
    let hover = json!({ "contentFormat": ["troff", "plaintext", "markdown"] });
    let (mut editor, _) = plain_editor(json!({ "textDocument": { "hover": hover } }));
    let hover = editor.ask("textDocument/hover", editor.cursor("raid.scn", "if h^its(f"));
    let text = hover["contents"]["value"].as_str().unwrap();
    assert_eq!(hover["contents"]["kind"], "plaintext");
    assert!(text.contains("A fighter hits on its <b>skill</b>.") && !text.contains("```"));

    let items = editor.ask("textDocument/completion", editor.cursor("raid.scn", "== d^ry"));
    let items = items.as_array().unwrap();
    assert!(items.iter().any(|item| item["label"] == "wet"));
    for item in items {
        assert!(!item["documentation"].is_object() && item["kind"].as_u64() <= Some(18), "{item}");
    }
}

#[test]
fn the_outline_is_flat_and_of_the_first_kinds() {
    let (mut editor, offer) = plain_editor(json!({}));
    let params = json!({ "textDocument": editor.document("raid.scn") });
    let symbols = editor.ask("textDocument/documentSymbol", params);
    let symbols = symbols.as_array().unwrap();
    assert!(symbols.iter().all(|it| it["location"].is_object() && it["kind"].as_u64() <= Some(18)));
    assert!(symbols.iter().any(|it| it["name"] == "Rout" && it["containerName"] == "victory"));
    assert_eq!(
        (&offer["renameProvider"], &offer["codeActionProvider"]),
        (&json!(true), &json!(false))
    );
}

#[test]
fn a_quick_fix_is_a_command_that_has_the_editor_apply_the_edit() {
    let (mut editor, offer) = plain_editor(json!({ "workspace": { "applyEdit": true } }));
    let errors = editor.check("raid.scn", &edited(RAID, "fires > 2", "fiers > 2"));
    let (document, context) = (editor.document("raid.scn"), json!({ "diagnostics": errors }));
    let params =
        json!({ "textDocument": document, "range": errors[0]["range"], "context": context });
    let command = editor.ask("textDocument/codeAction", params)[0].clone();
    assert_eq!(offer["executeCommandProvider"]["commands"], json!([command["command"]]));

    editor.ask("workspace/executeCommand", command);
    let request = editor.heard.last().unwrap();
    assert_eq!(request["method"], "workspace/applyEdit");
    assert_eq!(editor.changed(&request["params"]["edit"])["raid.scn"], RAID);
}
