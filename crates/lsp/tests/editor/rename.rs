use std::collections::HashMap;

use scn_compile::{BUNDLED, Compilation, Loader, Request};
use scn_testing::BUNDLED_SOURCES;
use serde_json::{Value, json};

use super::editor::Editor;
use super::{RAID, TESTS, raid};
use crate::folder::Folder;

fn rename(
    editor: &mut Editor,
    mut cursor: Value,
    new: &str,
) -> Result<HashMap<String, String>, String> {
    cursor["newName"] = json!(new);
    let response = editor.request("textDocument/rename", cursor);
    match response.get("result") {
        Some(edit) => Ok(editor.changed(edit)),
        None => Err(response["error"]["message"].as_str().unwrap().to_owned()),
    }
}

fn rename_at(
    editor: &mut Editor,
    name: &str,
    passage: &str,
    new: &str,
) -> Result<HashMap<String, String>, String> {
    rename(editor, editor.cursor(name, passage), new)
}

#[test]
fn a_name_changes_in_every_file_and_its_namesakes_stay() {
    let mut editor = raid();
    let changed = rename_at(&mut editor, "raid.test.scn", "\"At^tack", "Fall on them").unwrap();
    assert_eq!(changed["raid.scn"], RAID.replace("\"Attack", "\"Fall on them"));
    assert_eq!(changed["raid.test.scn"], TESTS.replace("\"Attack", "\"Fall on them"));
    let changed = rename_at(&mut editor, "raid/units.scn", "wo^unds", "раны").unwrap();
    assert_eq!(changed["raid.scn"], RAID.replace(".wounds", ".раны"));
}

#[test]
fn a_pack_of_your_own_is_renamed_in_every_scenario_that_uses_it() {
    let user = "scenario \"S\"\nuse mine\nside Red\nturn { p }\nphase p { tally += 1 }\n";
    let folder = Folder::new().with("lib/mine.scn", "pack \"Mine\"\nvar tally: int\n");
    let mut editor = Editor::start(folder.with("a.scn", user).with("b.scn", user));
    let changed = rename_at(&mut editor, "a.scn", "ta^lly", "total").unwrap();
    assert_eq!((changed.len(), &changed["b.scn"]), (3, &user.replace("tally", "total")));
}

#[test]
fn a_part_of_a_base_is_renamed_in_its_spin_offs() {
    let base = "scenario \"S\"\nside Red\nturn { p, dusk }\nphase p {}\nphase dusk {}\n";
    let spin_off = "scenario \"T\" based on \"a\"\nwithout dusk\n";
    let mut editor = Editor::start(Folder::new().with("a.scn", base).with("b.scn", spin_off));
    let changed = rename_at(&mut editor, "a.scn", "phase du^sk", "night").unwrap();
    assert_eq!(changed["b.scn"], spin_off.replace("dusk", "night"));
}

#[test]
fn a_refusal_gives_its_reason() {
    let mut editor = raid();
    for (passage, new, reason) in [
        ("var fi^res", "where", "`where` is a reserved word"),
        ("var fi^res", "two words", "is no name"),
        ("var fi^res", "", "is no name"),
        ("var fi^res", "d6", "would be read as dice"),
        ("var fi^res", "hits", "two things are called `hits`"),
        ("let bo^nus", "f", "raid.scn:30"),
        ("pick f^oe", "actor", "would clash"),
        ("ending \"R^out", "Dusk", "declared twice"),
        ("ending \"R^out", "a \" b", "plain words"),
        ("f.si^de", "army", "part of the language"),
        ("  pi^ck", "take", "no name here"),
    ] {
        let refusal = rename_at(&mut editor, "raid.scn", passage, new).unwrap_err();
        assert!(refusal.contains(reason), "{new}: {refusal}");
    }
    for (text, reason) in [
        (
            "pack \"A\"\nvar speed: int\ndefine f(n: int) = n + speed\n",
            "already means something else",
        ),
        ("pack \"A\"\nvar speed: int\ndefine f = = speed\n", "mend the error at"),
        ("pack \"A\"\nuse skirmish\ndefine f(u: Figure) = u.speed\n", "bundled file lib/skirmish"),
    ] {
        editor.set("a.scn", text);
        let refusal = rename_at(&mut editor, "a.scn", "sp^eed", "n").unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

fn compiled(entry: &str, loader: &dyn Loader) -> Compilation {
    let request =
        Request { entry: Some(entry), with_tests: true, with_index: true, ..Request::default() };
    scn_compile::compile(request, loader)
}

/// The compiled game with only the lengths of its texts, which a name as long as the old keeps.
fn shape(compilation: Compilation) -> Value {
    fn blank(value: &mut Value) {
        match value {
            Value::String(text) => *value = json!(text.len()),
            Value::Array(items) => items.iter_mut().for_each(blank),
            Value::Object(fields) => fields.values_mut().for_each(blank),
            _ => {}
        }
    }
    let mut program =
        json!(compilation.program.unwrap_or_else(|| panic!("{:?}", compilation.diagnostics)));
    blank(&mut program);
    program
}

fn bundled_scenarios() -> Vec<String> {
    let mut names = BUNDLED_SOURCES.list(BUNDLED);
    names.retain(|name| name.ends_with(".scn"));
    assert!(names.len() >= 12);
    names
}

#[test]
fn renaming_in_the_bundled_scenarios_gives_the_same_game() {
    // One name in so many, to keep the suite quick.
    const STRIDE: usize = 149;
    let mut renamed = 0;
    for entry in bundled_scenarios() {
        let mut sources = compiled(&format!("{BUNDLED}{entry}"), &*BUNDLED_SOURCES).sources;
        let mut folder = Folder::new();
        for source in &mut sources {
            source.name = source.name.replace(BUNDLED, "");
            folder = folder.with(&source.name, &source.text);
        }
        let (mut editor, before) = (Editor::start(folder), compiled(&entry, &sources));
        let (index, expected) = (before.index.clone(), shape(before));
        let is_in_sheet = |symbol: usize| {
            index.mentions_of(symbol).any(|it| !sources[it.span.file as usize].form.is_rules())
        };
        let declarations =
            index.mentions.iter().filter(|it| it.declares && !is_in_sheet(it.symbol));
        for mention in declarations.step_by(STRIDE) {
            let source = &sources[mention.span.file as usize];
            let (old, cursor) = (
                source.slice(mention.span),
                editor.cursor_at(&source.name, mention.span.start as usize),
            );
            let changed = rename(&mut editor, cursor, &"Q".repeat(old.len()))
                .unwrap_or_else(|why| panic!("{old} in {}: {why}", source.name));
            let mut after = sources.clone();
            for source in &mut after {
                source.text = changed.get(&source.name).unwrap_or(&source.text).clone();
            }
            assert!(
                after != sources && shape(compiled(&entry, &after)) == expected,
                "{old} in {}",
                source.name
            );
            renamed += 1;
        }
    }
    assert!(renamed >= 30, "{renamed}");
}
