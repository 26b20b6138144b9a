use scn_testing::edited;
use serde_json::{Value, json};

use super::editor::Editor;
use super::{RAID, folder, raid};
use crate::folder::Folder;

#[test]
fn a_session_has_a_start_and_an_end() {
    let mut editor = Editor::new(Folder::new());
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32002);
    editor.initialize(
        json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } }),
    );
    assert_eq!(editor.ask("shutdown", Value::Null), Value::Null);
    assert_eq!(editor.heard[0]["method"], "client/registerCapability");
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32600);
    editor.tell("exit", Value::Null);
    assert!(editor.server.work() && editor.server.has_exited() && editor.server.is_shut_down());
}

#[test]
fn bad_messages_get_errors_and_the_server_goes_on() {
    let mut editor = raid();
    assert_eq!(editor.request("scn/unheardOf", json!({}))["error"]["code"], -32601);
    assert_eq!(
        editor.request("textDocument/hover", json!({ "position": 3 }))["error"]["code"],
        -32602
    );
    for (body, id, code) in [
        ("{ not JSON", Value::Null, -32700),
        ("[]", Value::Null, -32600),
        (r#"{"id": 77, "method": 5}"#, json!(77), -32600),
        (r#"{"id": 1.5, "method": "shutdown"}"#, json!(1.5), -32600),
    ] {
        editor.server.receive(body.as_bytes());
        assert_eq!(editor.answer_to(&id)["error"]["code"], code, "{body}");
    }
    editor.tell("textDocument/didOpen", json!({ "textDocument": 1 }));
    editor.tell("scn/unheardOf", json!({}));
    for name in ["raid.scn", "missing.scn"] {
        let far = json!({ "line": u32::MAX, "character": u32::MAX });
        let params = json!({ "textDocument": editor.document(name), "position": far });
        assert_eq!(editor.ask("textDocument/hover", params), Value::Null);
    }
    assert!(editor.ask("textDocument/hover", editor.cursor("raid.scn", "roll h^its")).is_object());
}

#[test]
fn a_burst_of_keystrokes_is_not_checked_one_by_one() {
    let mut editor = raid();
    for typed in 0..200 {
        editor.set("raid.scn", &format!("{RAID}// {typed}\n"));
    }
    let errors = editor.check("raid.scn", &edited(RAID, "fires > 2", "fiers > 2"));
    assert_eq!(errors.len(), 1);
    assert_eq!(editor.heard.len(), 1);
}

#[test]
fn positions_are_right_in_every_encoding_and_with_every_line_end() {
    let text = "define größe = 1 // 🎲\npack \"é\"\ndefine всё = (1 when \"🎲🎲\" == \"ж\") + größe + größa\n";
    for (encoding, end, mark) in [
        ("utf-8", "\r\n", "\u{feff}"),
        ("utf-16", "\r", "\u{feff}"),
        ("utf-16", "\r\n", ""),
        ("utf-32", "\n", "\u{feff}"),
    ] {
        let mut editor = Editor::new(Folder::new());
        editor.initialize(
            json!({ "general": { "positionEncodings": ["ebcdic", encoding, "utf-16"] } }),
        );
        assert_eq!(editor.encoding, encoding);
        let (name, text) = ("le café.scn", format!("{mark}{}", text.replace('\n', end)));
        let errors = editor.check(name, &text);
        assert_eq!(&text[editor.bytes(&text, &errors[0]["range"])], "größa");
        let found = editor.ask("textDocument/definition", editor.cursor(name, "+ grö^ße"));
        assert_eq!(editor.show(&found[0]), "le café.scn:1 größe");
    }
}

#[test]
fn no_request_fails_on_a_file_that_is_half_typed() {
    let mut editor = Editor::start(folder());
    for end in (0..RAID.len()).step_by(13) {
        editor.set("raid.scn", &RAID[..end]);
        let mut params = editor.cursor_at("raid.scn", end);
        params["context"] = json!({ "includeDeclaration": true, "diagnostics": [] });
        params["range"] = json!({ "start": params["position"], "end": params["position"] });
        params["options"] = json!({ "tabSize": 2, "insertSpaces": true });
        let methods = "completion hover definition references documentHighlight documentSymbol \
            semanticTokens/full formatting codeAction";
        for method in methods.split(' ') {
            editor.ask(&format!("textDocument/{method}"), params.clone());
        }
    }
}

#[test]
fn a_request_that_is_cancelled_while_it_waits_is_not_carried_out() {
    let mut editor = raid();
    editor.server.receive(br#"{"id": "late", "method": "shutdown"}"#);
    editor.tell("$/cancelRequest", json!({ "id": "late" }));
    assert_eq!(editor.answer_to(&json!("late"))["error"]["code"], -32800);
    assert!(!editor.server.is_shut_down());
}

#[test]
fn an_address_with_unescaped_brackets_is_answered_as_it_was_spelt() {
    let mut editor = Editor::new(Folder::new().with("[old] {1}/part.scn", "var gold: int\n"));
    editor.ask("initialize", json!({ "rootUri": "file:///games/[old]", "capabilities": {} }));
    let (name, text) = ("[old] {1}/a.scn", "pack \"A\"\nuse \"part.scn\"\ndefine x = gold\n");
    let errors = editor.check(name, &edited(text, "gold", "glod"));
    assert_eq!((errors.len(), &errors[0]["code"]), (1, &json!("unknown-name")));

    editor.set(name, text);
    let mut cursor = editor.cursor(name, "define ^x");
    cursor["newName"] = json!("y");
    let edit = editor.ask("textDocument/rename", cursor);
    assert_eq!(editor.changed(&edit)[name], edited(text, " x ", " y "));
}
