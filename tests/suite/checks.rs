//! `scn check`, `scn explain` and `scn graph`.

use std::error::Error;

use scn_diagnostic::{Code, Example};
use scn_testing::cases::{cases_in, codes};

use crate::diagnostics::folder_of;
use crate::support::*;

/// The folder of the design checks' case that starts with these words.
fn prepare(heading: &str) -> Folder {
    let mut cases = cases_in("crates/check/tests").into_iter();
    folder_of(&cases.find(|case| case.text.starts_with(heading)).unwrap().framed())
}

#[test]
fn a_gap_between_range_bands_is_reported_before_a_game_falls_into_it() {
    let folder = prepare("gap: range bands in");
    let report = folder.run("check case.scn --deny-warnings").exits(1).stderr;
    assert!(report.contains("between 5in and 6in"));
    let fault = folder.run("run case.scn --seed 1").exits(1).stderr;
    assert!(codes(&fault) == ["no-row"] && fault.contains("5.6in"), "{fault}");
}

#[test]
fn the_command_that_comes_with_a_fault_shows_it_again() {
    let folder = prepare("arithmetic, dead-end, runaway");
    let report = folder.run("check case.scn --play 30 --json").exits(1).json();
    let faults = report["diagnostics"].as_array().unwrap();
    assert_eq!(faults.len(), 3);
    for fault in faults {
        let hint = fault["hints"].as_array().unwrap().last().unwrap().as_str().unwrap();
        let command = hint.split_once("`scn ").unwrap().1.trim_end_matches('`');
        let again = folder.run(&format!("{command} --json")).exits(1).stderr;
        assert_eq!(codes(&again), [fault["code"].as_str().unwrap()], "{command}");
    }
}

/// The messages that an example draws.
fn tried(example: &Example) -> String {
    let source = example.source.join("\n");
    if let [line] = example.rust[..] {
        let choice = line.split_once("r#\"").unwrap().1.split_once("\"#").unwrap().0;
        let mut game = scn::Scenario::compile(&source).unwrap().start(1, &[]).unwrap();
        let error = game.choose(&serde_json::from_str(choice).unwrap()).err();
        return error.map_or(String::new(), |error| format!("error[{}]", error.code()));
    }
    let folder =
        Folder::new().with("example.scn", source).with("army.csv", example.sheet.join("\n"));
    example.commands.iter().map(|command| folder.run(command).stderr).collect()
}

#[test]
fn every_code_is_explained_by_an_example_that_shows_it_and_one_that_mends_it() {
    let mut wrong = Vec::new();
    for code in Code::ALL {
        let explanation = code.explanation().unwrap_or_else(|| panic!("{}", code.name()));
        let (shown, mended) = (tried(&explanation.mistake), tried(&explanation.mend));
        if codes(&shown) != [code.name()] || !codes(&mended).is_empty() {
            wrong.push(format!("=== {}\n{shown}--- mended\n{mended}", code.name()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn explain_lists_the_codes_shows_one_and_suggests_one() {
    let list = scn(&["explain"]).succeeds().stdout;
    assert!(Code::ALL.iter().all(|code| list.contains(code.summary())));
    insta::assert_snapshot!(scn(&["explain", "warning[gap]"]).succeeds().stdout);
    assert!(scn(&["explain", "never-rased"]).exits(1).stderr.contains("mean `never-raised`?"));
}

const CHARTED: &str = r#"scenario "Tom & <Jerry>"
side Red, Blue
option guns: bool = false
turn { moving, shooting }
phase moving { Red may act }
phase shooting when guns { raise hit }
phase pursuit { nothing }
action "Charge </text>" in moving { charge() }
procedure charge() { after 1 turns { raise hit } }
event hit
on hit when d() { play pursuit }
before hit "Luck" { end "Rout" }
define d() = turn > 1
victory {
  points "Hits" to sides on hit: 1
  ending "Rout"
}
"#;

#[test]
fn graph_gives_an_outline_of_what_can_be_reached() {
    let folder = Folder::new().with("a.scn", CHARTED);
    insta::assert_snapshot!(folder.run("graph a.scn").succeeds().stdout);
    assert!(!folder.run("graph a.scn --set guns=false").succeeds().stdout.contains("shooting"));
}

#[test]
fn graph_writes_a_picture_in_which_names_stay_text() -> Result<(), Box<dyn Error>> {
    let folder = Folder::new().with("a.scn", CHARTED);
    folder.run("graph a.scn -o a.svg").succeeds();
    let picture = folder.read("a.svg");
    let picture = roxmltree::Document::parse(&picture)?;
    let texts: Vec<&str> = picture.descendants().filter_map(|node| node.text()).collect();
    assert!(texts.contains(&"Tom & <Jerry>") && texts.contains(&"action \"Charge </text>\""));
    folder.run("graph a.scn -o a.dot").succeeds();
    insta::assert_snapshot!(folder.read("a.dot"));
    assert!(folder.run("graph a.scn -o a.png").exits(2).stderr.contains(".svg or .dot"));
    Ok(())
}
