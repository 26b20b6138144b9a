//! What was stored with a release still opens, whole. Never change or remake the files in
//! `tests/releases/`: for a new version of a format, add a folder.

use std::collections::BTreeSet;
use std::path::Path;

use scn::internal::{open_compiled, reopen};
use scn_engine::Record;
use scn_ir::Edition;
use serde_json::Value;

use crate::support::*;

const FOLDER: &str = "tests/releases";

fn lines(file: &Path) -> Vec<Value> {
    read(file).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_stored_record_replays_to_its_own_result() {
    for file in files_in(FOLDER, "game") {
        let (name, stored) = (file.to_string_lossy(), lines(&file));
        let record = Record::parse(&read(&file)).unwrap();
        let (game, divergence) = reopen(&record).unwrap();
        assert_eq!(divergence, None, "{name}");
        let result = scn(&["replay", &name, "--json"]).succeeds().json();
        let stored_result = stored.iter().find_map(|line| line.get("result"));
        assert_eq!(stored_result.map_or(&Value::Null, |it| &it["digest"]), &result["digest"]);
        assert_eq!(game.outcome().is_some(), stored_result.is_some(), "{name}");
    }
}

#[test]
fn a_stored_game_is_told_as_it_was() {
    let record = Record::parse(&read(format!("{FOLDER}/1/thief.game"))).unwrap();
    let (game, _) = reopen(&record).unwrap();
    let stored: Vec<_> = record.lines.iter().filter_map(|line| line.entry()).collect();
    let texts = |entries: Vec<&scn_engine::Entry>| -> Vec<String> {
        entries.iter().map(|entry| entry.text.clone()).collect()
    };
    let set_up = |texts: Vec<String>| texts.into_iter().take_while(|text| text != "Turn 1");
    let told: Vec<_> = set_up(texts(game.journal().entries().collect())).collect();
    assert!(told.iter().any(|text| text.contains("enters play")));
    assert_eq!(told, set_up(texts(stored)).collect::<Vec<_>>());
}

#[test]
fn the_stored_records_have_every_kind_of_line() {
    let all = files_in(FOLDER, "game").into_iter().flat_map(|file| lines(&file).split_off(1));
    let kinds: BTreeSet<String> =
        all.flat_map(|line| line.as_object().unwrap().clone()).map(|it| it.0).collect();
    let expected = [
        "checkpoint",
        "choice",
        "die",
        "instruction",
        "log",
        "lot",
        "message",
        "result",
        "ruling",
        "undo",
    ];
    assert_eq!(kinds, expected.map(str::to_owned).into());
}

#[test]
fn a_stored_unfinished_game_goes_on() {
    let record = read(format!("{FOLDER}/1/hosted.game"));
    let mut game = scn::Game::load(&record).unwrap();
    let scn::Step::Decision { options, .. } = game.step() else { panic!("it is over") };
    game.choose(&options[0].choice).unwrap();
    assert!(game.log(None).unwrap().iter().any(|line| line.contains("The referee steps in")));
}

/// Beside each is the record of the game that its source played with seed 1.
#[test]
fn a_stored_compiled_file_loads_whole_and_plays_its_game() {
    for file in files_in(FOLDER, "json") {
        let (program, _) = open_compiled(&read(&file), None).unwrap();
        let header = Record::parse(&read(file.with_extension("game"))).unwrap().header;
        assert!((program.edition, program.sources) == (header.edition, header.sources));
        let result =
            command(ROOT.as_ref(), &["run", &file.to_string_lossy(), "--seed", "1", "--json"])
                .args(["--bot", "random", "--bot", "doctrine"])
                .output()
                .unwrap();
        let result = Run::from(result).succeeds().json();
        let stored = lines(&file.with_extension("game")).pop().unwrap();
        assert_eq!(result["digest"], stored["result"]["digest"], "{}", file.display());
    }
}

#[test]
fn what_is_made_from_a_stored_file_keeps_its_edition() {
    let folder = Folder::new().with("old.json", read(format!("{FOLDER}/1/thief.json")));
    folder.run("build old.json -o new.json").succeeds();
    folder.run("run new.json --save new.game").succeeds();
    assert_eq!(Record::parse(&folder.read("new.game")).unwrap().header.edition, Edition::FIRST);
}

#[test]
fn a_compiled_file_means_what_its_sources_say_whatever_its_cache_holds() {
    let folder = Folder::new();
    folder.run("build classics/pig -o pig.json").succeeds();
    let title = |from: &str, to: &str| {
        open_compiled(&edited(&folder.read("pig.json"), from, to), None).unwrap().0.title
    };
    assert_eq!(title(r#"scenario \"Pig\""#, r#"scenario \"Hog\""#), "Hog");
    assert_eq!(title(r#""title":"Pig""#, r#""title":"Hog""#), "Pig");
    assert_eq!(title(r#""cache":{"title""#, r#""cache":{"heading""#), "Pig");
}

#[test]
fn a_stored_standing_pass_still_stands() {
    let folder = Folder::new().with("old.game", read(format!("{FOLDER}/2/standing.game")));
    let sent = folder.run("pipe old.game --as Blue").succeeds().stdout;
    assert!(sent.contains(r#""standing":[{"action":"Jeer","until":"game_end"}]"#), "{sent}");
}
