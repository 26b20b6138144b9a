//! What scripts rely on: JSON keys, exit statuses, streams and encodings.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

const COIN: &str = r#"scenario "Café"
option limit: int in 1..9 = 2
side Red, Blue
turn { toss }
roll heads() = d2 == 1
phase toss {
  if heads() { award 1/2 to Red for "Heads" } else { award 1 to Blue for "Tails" }
  say "Tossed."
}
victory { ending "Time" after limit turns }
measure lead = score(Red) - score(Blue)
test "heads score" { dice 1; play toss; expect score(Red) == 1/2 }
"#;

fn coin() -> Folder {
    Folder::new().with("coin.scn", COIN)
}

#[track_caller]
fn assert_keys(value: &Value, keys: &str) {
    for key in keys.split(' ') {
        assert!(value.get(key).is_some(), "no `{key}` in {value}");
    }
}

#[test]
fn list_names_every_scenario_and_describes_one() {
    let listed = scn(&["list"]).succeeds().stdout;
    scenarios().for_each(|(name, _)| assert!(listed.contains(name), "{name}"));
    assert!(coin().run("list coin.scn").succeeds().stdout.contains("limit=2"));
}

#[test]
fn check_gives_each_diagnostic_a_place_counted_in_characters() {
    let folder = Folder::new().with("a/bad.scn", "side Red\nsetup { say \"é\"; nobody = 1 }\n");
    let run = folder.run("check a --json").exits(1);
    let found = &run.json()["diagnostics"][0];
    assert_keys(found, "message hints");
    let place = ["severity", "code", "file", "line", "column"].map(|key| &found[key]);
    assert_eq!(json!(place), json!(["error", "unknown-name", "a/bad.scn", 2, 18]));
    assert_eq!(folder.run("check a").exits(1).stdout, "Checked 1 file: 1 error, 0 warnings.\n");
}

#[test]
fn a_warning_fails_only_when_denied() {
    let folder = Folder::new().with("coin.scn", format!("{COIN}event e\non e {{ nothing }}\n"));
    let report = folder.run("check coin.scn --json").succeeds().json();
    assert_eq!(report["diagnostics"][0]["severity"], "warning");
    folder.run("check coin.scn --deny-warnings").exits(1);
}

#[test]
fn test_reads_the_files_beside_a_scenario() {
    let folder = coin()
        .with("coin.test.scn", "test \"beside\" { expect limit == 2 }")
        .with("coin/more.test.scn", "test \"below\" { expect limit == 3 }");
    let expected = json!([
        { "file": "coin.scn", "name": "heads score", "passed": true },
        { "file": "coin.test.scn", "name": "beside", "passed": true },
        { "file": "coin/more.test.scn", "name": "below", "passed": false },
    ]);
    assert_eq!(folder.run("test coin.scn --json").exits(1).json()["tests"], expected);
    for command in ["test coin.scn --only beside --json", "test coin.test.scn --json"] {
        assert_eq!(folder.run(command).succeeds().json()["tests"], json!([expected[1]]));
    }
}

#[test]
fn a_built_file_and_a_record_need_no_source() {
    let folder = coin();
    folder.run("build coin.scn -o coin.json").succeeds();
    let result = folder.run("run coin.scn --seed 5 --set limit=3 --save a.game --json").succeeds();
    assert_keys(&result.json(), "seed turns ending winners scores digest");
    assert_eq!(result.json()["turns"], 3);
    assert!(result.json()["scores"]["Red"].is_string());

    let elsewhere = Folder::new()
        .with("coin.json", folder.read("coin.json"))
        .with("a.game", folder.read("a.game"));
    for command in ["run coin.json --seed 5 --set limit=3 --json", "replay a.game --json"] {
        assert_eq!(elsewhere.run(command).succeeds().stdout, result.stdout, "{command}");
    }
    assert_eq!(elsewhere.run("odds coin.json heads() --json").succeeds().json()["mean"], "1/2");
}

#[test]
fn a_made_up_seed_is_reported_and_gives_the_same_game_again() {
    let first = scn(&["run", "classics/pig", "--json"]).succeeds().json();
    let again = scn(&["run", "classics/pig", "--json", "--seed", &first["seed"].to_string()]);
    assert_eq!(again.succeeds().json(), first);
}

#[test]
fn sim_reports_figures_that_add_up() {
    let run = coin().run("sim coin.scn --games 200 --seed 1 --json").succeeds();
    assert_eq!(run.stderr, "", "there is no progress bar off a terminal");
    let report = run.json();
    let counts = ["games", "errors", "turn_limit_games", "endings"].map(|key| &report[key]);
    assert_eq!(json!(counts), json!([200, 0, 200, { "Time": 200 }]));

    let number = |path: &str| report.pointer(path).and_then(Value::as_f64).expect(path);
    assert_eq!(number("/seats/Red/wins") + number("/seats/Blue/wins"), 200.0);
    let rate = number("/seats/Red/win_rate");
    assert_eq!(rate, number("/seats/Red/wins") / 200.0);
    assert!(
        number("/seats/Red/win_interval/0") < rate && rate < number("/seats/Red/win_interval/1")
    );
    let lead = number("/seats/Red/mean_score") - number("/seats/Blue/mean_score");
    assert!((number("/measures/lead/mean") - lead).abs() < 1e-9);
    let heads = report["rules"].as_array().unwrap().iter().find(|rule| rule["name"] == "heads");
    assert_eq!(heads.unwrap()["fired"], 400);
}

#[test]
fn the_interval_is_wilsons_at_95_percent() {
    let (low, high) = scn_playtest::stats::wilson_interval(50, 100);
    assert!((low - 0.4038).abs() < 1e-4 && (high - 0.5962).abs() < 1e-4, "{low} to {high}");
}

#[test]
fn sim_is_the_same_on_any_number_of_threads() {
    for (name, rules) in scenarios() {
        let games = 2 + seeds(rules, 5000).end;
        let [one, two] = [1, 2].map(|threads| {
            let command = format!("sim {name} --games {games} --threads {threads} --seed 3 --json");
            Folder::new().run(&command).succeeds().stdout
        });
        assert_eq!(one, two, "{name}");
    }
}

#[test]
fn sim_counts_faulty_games_and_gives_seeds_that_show_them() {
    let folder = Folder::new().with("coin.scn", edited(COIN, "d2 == 1", "1 / (d6 - 1) == 1"));
    let report = folder.run("sim coin.scn --games 50 --seed 1 --json").exits(1).json();
    assert!((1..50).contains(&report["errors"].as_u64().unwrap()));
    let again = folder.run(&format!("run coin.scn --seed {}", report["error_seeds"][0])).exits(1);
    assert!(again.stderr.contains("divides by zero"));
}

#[test]
fn wrong_usage_exits_with_2_and_wrong_input_with_1() {
    let usage = ["", "fly", "run", "run coin.scn --seed x", "run coin.scn --set limit"];
    let counts = ["sim coin.scn --games 0", "sim coin.scn --threads 0", "tree coin.scn --depth 0"];
    for command in usage.into_iter().chain(counts) {
        assert_eq!(coin().run(command).exits(2).stdout, "", "{command}");
    }
    for command in ["run nowhere", "run coin.scn --set limit=0", "replay coin.scn", "odds 2d"] {
        let run = coin().run(command).exits(1);
        assert!(run.stdout.is_empty() && run.stderr.starts_with("error["), "{command}");
    }
}

#[test]
fn nothing_is_written_over_a_source() {
    let folder = coin();
    folder.run("build coin.scn -o coin.scn").exits(1);
    folder.run("run coin.scn --save coin.scn").exits(1);
    assert_eq!(folder.read("coin.scn"), COIN);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::new();
    let mut command = folder.command(&["run", "classics/pig", "--seed", "1"]);
    let run = Run::from(command.stdout(Stdio::from(writer)).output().unwrap());
    assert_eq!(run.succeeds().stderr, "");
}

#[test]
fn control_characters_in_a_scenario_never_reach_the_terminal() {
    const NOISE: &str = "\u{1b}[2J\u{7}\u{9b}\u{202e}";
    let noisy = ["Café", "Tossed.", "Time", "heads score"]
        .iter()
        .fold(COIN.to_owned(), |text, words| edited(&text, words, &format!("{words}{NOISE}")));
    let folder = Folder::new()
        .with("coin.scn", &noisy)
        .with("bad.scn", format!("setup {{ end \"{NOISE}\" }}\n{NOISE}"));
    for command in ["run coin", "sim coin --games 2", "list coin", "test coin", "check bad"] {
        let run = folder.run(command).exits(i32::from(command == "check bad"));
        let output = run.stdout + &run.stderr;
        assert!(output.contains("[2J"), "{command}");
        assert!(!output.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']), "{output:?}");
    }
}

#[test]
fn no_command_loses_a_saved_game() {
    let folder = Folder::new();
    folder.run("pipe classics/pig --seed 1 --save camp.game").succeeds();
    let saved = folder.read("camp.game");
    for command in [
        "build thief -o",
        "draw thief -o",
        "sim thief --report",
        "sweep thief --vary detection --csv",
    ] {
        let run = folder.run(&format!("{command} camp.game")).exits(1);
        assert!(run.stderr.contains("holds a saved game"), "{}", run.stderr);
    }
    let run = folder.run("run classics/tic-tac-toe --save camp.game").succeeds();
    assert!(run.stderr.contains("camp.1.game") && folder.read("camp.1.game") == saved);
}

#[test]
fn a_mistake_in_todays_scenario_does_not_keep_a_saved_game_from_opening() {
    let folder = Folder::new().with("pig.scn", read("scenarios/classics/pig.scn"));
    folder.run("pipe pig.scn --save pig.game").succeeds();
    let run = folder.with("pig.scn", "scenario {{").run("pipe pig.scn --save pig.game").succeeds();
    assert!(run.stderr.contains("cannot be opened now") && run.stdout.contains("decision"));
}

#[test]
fn new_refuses_a_name_that_windows_cannot_have() {
    let folder = Folder::new();
    for name in ["con", "Aux.scn", "com1/raid"] {
        assert!(folder.run(&format!("new {name}")).exits(1).stderr.contains("Windows"), "{name}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn narration_keeps_an_authors_first_word_as_it_was_typed() {
    let source = r#"scenario "Spelling"
        side Red
        unit Man "man"
        setup { let man = create Man for Red; say "d6 wounds {man}"; say "{man} falls" }
        turn { go }
        phase go { nothing }
        victory { ending "Dusk" after 1 turns drawn }"#;
    let told = Folder::new().with("s.scn", source).run("run s.scn").succeeds().stdout;
    assert!(told.contains("d6 wounds man #1") && told.contains("Man #1 falls"), "{told}");
}

#[test]
fn a_secret_doctrine_is_named_only_to_those_who_know_of_it() {
    let source = r#"scenario "Plans"
        side Red, Blue
        turn { go }
        phase go { Blue acts }
        action "Wait" { nothing }
        secret plot to Blue { doctrine Pounce for Blue { prefer "Wait" by 1 } }
        victory { ending "Dusk" after 1 turns drawn }"#;
    let folder = Folder::new().with("s.scn", source);
    let is_told =
        |seat| folder.run(&format!("run s.scn --as {seat}")).succeeds().stdout.contains("Pounce");
    assert_eq!(["Red", "Blue"].map(is_told), [false, true]);
}
