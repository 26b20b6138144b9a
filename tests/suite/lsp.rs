//! `scn lsp` as a process. What it answers has its tests in `crates/lsp`.

use std::fs;
use std::io::{BufRead as _, BufReader, Write as _};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::*;

fn start(folder: &Folder, messages: &[Value]) -> Child {
    let mut command = folder.command(&["lsp"]);
    command.env("SCN_CACHE", folder.path().join("cache/scn"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut server = command.spawn().unwrap();
    send(
        &mut server,
        &[json!({ "id": 0, "method": "initialize", "params": { "capabilities": {} } })],
    );
    send(&mut server, messages);
    server
}

fn send(server: &mut Child, messages: &[Value]) {
    for body in messages.iter().map(Value::to_string) {
        let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        server.stdin.as_mut().unwrap().write_all(framed.as_bytes()).unwrap();
    }
}

fn opening(text: &str) -> Value {
    let document = json!({ "uri": "untitled:a", "languageId": "scn", "version": 1, "text": text });
    json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } })
}

#[test]
fn diagnostics_come_unasked_and_an_orderly_end_is_a_success() {
    let folder = Folder::new();
    let mut server = start(&folder, &[opening("pack \"A\"\ndefine x = glod\n")]);
    let mut output = BufReader::new(server.stdout.take().unwrap());
    let mut pieces = (&mut output).split(b'}').map(|piece| String::from_utf8(piece.unwrap()));
    assert!(pieces.any(|piece| piece.unwrap().contains("`glod`")));
    send(&mut server, &[json!({ "id": 1, "method": "shutdown" }), json!({ "method": "exit" })]);
    assert_eq!(server.wait().unwrap().code(), Some(0));
}

#[test]
fn any_other_end_is_a_failure_with_its_reason() {
    let folder = Folder::new();
    let run = Run::from(start(&folder, &[json!({ "method": "exit" })]).wait_with_output().unwrap());
    assert!(run.exits(1).stderr.contains("without shutting the server down"));

    let mut server = start(&folder, &[]);
    server.stdin.as_mut().unwrap().write_all(b"Content-Length: 99999999999999\r\n\r\n").unwrap();
    let run = Run::from(server.wait_with_output().unwrap()).exits(1);
    assert!(run.stdout.contains("capabilities") && run.stderr.contains("Content-Length"));
}

#[test]
fn a_bundled_pack_opens_as_a_read_only_file() {
    let folder = Folder::new();
    let position = json!({ "line": 1, "character": 5 });
    let cursor = json!({ "textDocument": { "uri": "untitled:a" }, "position": position });
    let request = json!({ "id": 1, "method": "textDocument/definition", "params": cursor });
    let server = start(&folder, &[opening("pack \"A\"\nuse fire\n"), request]);
    let copy = format!("cache/scn/{}/lib/fire.scn", env!("CARGO_PKG_VERSION"));
    assert!(Run::from(server.wait_with_output().unwrap()).stdout.contains(&copy));
    assert_eq!(folder.read(&copy), read("scenarios/lib/fire.scn"));
    assert!(fs::metadata(folder.path().join(copy)).unwrap().permissions().readonly());
}
