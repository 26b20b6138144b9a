//! The design checks, `scn explain` and `scn graph`.
//!
//! A file in `tests/checks/` holds cases in the form of those in `tests/diagnostics/`. One that is
//! headed `=== silent:` comes near to a mistake, and must draw no message. What a case lacks to be
//! a whole scenario is added after it.

use std::error::Error;

use scn_diagnostic::{Code, Example};

use crate::diagnostics::jargon;
use crate::support::*;

/// Each line, and the words that start a line which takes its place.
const FRAME: [(&str, &[&str]); 5] = [
    ("scenario \"Case\"", &["scenario "]),
    ("side Red, Blue", &["side "]),
    ("turn { only }", &["turn "]),
    ("phase only { nothing }", &["phase only", "turn "]),
    ("victory { ending \"Dusk\" after 3 turns drawn }", &["victory "]),
];

fn whole(source: &str) -> String {
    let has = |start: &&str| source.lines().any(|line| line.starts_with(start));
    let missing = FRAME.iter().filter(|(_, starts)| !starts.iter().any(has) && !has(&"pack "));
    missing.fold(format!("{}\n", source.trim_end()), |text, (line, _)| text + line + "\n")
}

/// The folder of a case, and its command.
fn prepare(case: &str) -> (Folder, &str) {
    let (files, command) =
        case.split_once("$ scn ").unwrap_or((case, "check case.scn --deny-warnings"));
    let mut files = files.split("\n--- ").map(|file| file.split_once('\n').unwrap());
    let folder = Folder::new().with("case.scn", whole(files.next().unwrap().1));
    (files.fold(folder, |folder, (name, text)| folder.with(name, text)), command.trim())
}

fn codes(messages: &str) -> Vec<&str> {
    let headings = messages.lines().filter_map(|line| line.strip_suffix(']')?.split_once('['));
    headings.filter(|(word, _)| ["error", "warning"].contains(word)).map(|(_, code)| code).collect()
}

#[test]
fn each_case_draws_its_own_messages_and_no_others() {
    let (mut wrong, mut snapshots, mut covered) = (Vec::new(), Vec::new(), Vec::new());
    for file in files_in("tests/checks", "cases") {
        let mut shown = Vec::new();
        for case in format!("\n{}", read(&file)).split("\n=== ").skip(1) {
            let (folder, command) = prepare(case);
            let run = folder.run(command);
            let mut expected: Vec<&str> = case.split_once(':').unwrap().0.split(", ").collect();
            expected.retain(|code| *code != "silent");
            let both = format!("=== {}\n\n{}\n", case.trim_end(), run.stderr.trim_end());
            let status = Some((!expected.is_empty()).into());
            if codes(&run.stderr) != expected || run.status != status {
                wrong.push(both.clone());
            }
            assert_eq!(jargon(&run.stderr, case), None, "{both}");
            shown.extend((!expected.is_empty()).then_some(both));
            covered.extend(expected.into_iter().filter_map(Code::named));
        }
        snapshots.push((file.file_stem().unwrap().display().to_string(), shown.join("\n")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    for code in Code::ALL.iter().filter(|code| code.is_warning()) {
        assert!(covered.contains(code), "no case shows `{}`", code.name());
    }
    for (topic, shown) in snapshots {
        insta::assert_snapshot!(topic.as_str(), shown, &topic);
    }
}

#[test]
fn a_gap_between_range_bands_is_reported_before_a_game_falls_into_it() {
    let cases = read("tests/checks/tables.cases");
    let case = cases.split("\n=== ").find(|case| case.starts_with("gap: range bands in")).unwrap();
    let (folder, command) = prepare(case);
    assert!(folder.run(command).exits(1).stderr.contains("between 5in and 6in"));
    let fault = folder.run("run case.scn --seed 1").exits(1).stderr;
    assert!(codes(&fault) == ["no-row"] && fault.contains("5.6in"), "{fault}");
}

#[test]
fn the_command_that_comes_with_a_fault_shows_it_again() {
    let cases = read("tests/checks/playing.cases");
    let (folder, command) = prepare(cases.split("\n=== ").next().unwrap());
    let report = folder.run(&format!("{command} --json")).exits(1).json();
    let faults = report["diagnostics"].as_array().unwrap();
    assert_eq!(faults.len(), 3);
    for fault in faults {
        let hint = fault["hints"].as_array().unwrap().last().unwrap().as_str().unwrap();
        let command = hint.split_once("`scn ").unwrap().1.trim_end_matches('`');
        let again = folder.run(&format!("{command} --json")).exits(1).stderr;
        assert_eq!(codes(&again), [fault["code"].as_str().unwrap()], "{command}");
    }
}

/// The checks see through the packs, procedures and switches of a real scenario.
#[test]
fn holes_that_are_cut_in_the_bundled_scenarios_are_found() {
    let cuts = [
        ("thief", "d6 <= units", "d6 <= 0", "never-succeeds"),
        ("thief", "vanishing, production, ", "vanishing, ", "unreachable-phase"),
        ("thief", "{ came_out = true }", "{ nothing }", "never-set"),
        ("pike-block", "won by Defenders", "won by Attackers", "cannot-win"),
        ("brain-harvest", "(limit - school.spent) / each", "limit / each", "over-budget"),
        ("expedition", "Column.budget >= Trackers.price", "Column.budget >= 0", "over-budget"),
        ("palantir", "\nsetup {", "\nsetup { say \"{stones_taken}\" }\nsetup {", "secret-said"),
    ];
    for (name, from, to, code) in cuts {
        let mut sources = scenario(name).program.sources.clone();
        let source = sources.iter_mut().find(|source| source.text.contains(from)).expect(from);
        source.text = source.text.replace(from, to);
        let entry = Some(sources[0].name.as_str());
        let request = scn_compile::Request { entry, ..Default::default() };
        let found = scn_check::check(&scn_compile::compile(request, &sources));
        assert!(found.iter().any(|it| it.code.name() == code), "{name}, {from}: {found:#?}");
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
    let folder = Folder::new().with("example.scn", source);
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
