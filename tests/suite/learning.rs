//! Bots that teach themselves, in every command, on a scenario whose best play is known: Red aims,
//! Blue steps back, and Red then hits on one more than `needed` with two dice.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::play::typed;
use crate::support::*;

const BUDGET: &str = "--budget 0.5";

/// `archery.scn` has doctrines, and `bare.scn` has none.
fn range() -> Folder {
    let written = edited(&read("tests/lab/archery.scn"), "action \"Sulk", "// action \"Sulk");
    let bare = written.split("doctrine Careful").next().unwrap();
    Folder::new().with("bare.scn", bare).with("archery.scn", &written)
}

/// Runs with a cache of its own, in the folder.
fn cached(folder: &Folder, line: &str) -> Run {
    let mut command = folder.command(&line.split(' ').collect::<Vec<_>>());
    command.env("SCN_CACHE", folder.path().join("cache")).output().unwrap().into()
}

fn cache_files(folder: &Folder) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder.path().join("cache/lessons")).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn red(figures: &Value) -> f64 {
    figures["seats"]["Red"]["win_rate"].as_f64().unwrap()
}

#[track_caller]
fn assert_near(rate: f64, in_36: f64) {
    assert!((rate - in_36 / 36.0).abs() < 0.07, "{rate} is not {in_36} in 36");
}

#[test]
fn rules_alone_get_good_play_and_a_verdict_and_random_play_gets_none() {
    let folder = range();
    let sim = format!("sim bare.scn --set needed=5 --seed 1 {BUDGET}");
    let learned = folder.run(&format!("{sim} --json --report out.html")).succeeds().json();
    assert_eq!(learned["bots"], json!({ "Red": ["learned"], "Blue": ["learned"] }));
    assert_near(red(&learned), 26.0);
    assert!(learned["verdict"]["summary"].as_str().unwrap().starts_with("It favours"));
    let page = folder.read("out.html");
    let places = ["It favours", "How the bots play", "The learning curve", "Findings"];
    assert!(places.map(|words| page.find(words).unwrap()).is_sorted());
    assert!(!page.contains("<i>"));

    let random = folder.run(&format!("{sim} --bot Blue=random")).succeeds().stdout;
    assert!(random.contains("No verdict.") && !random.contains("favours"), "{random}");
}

#[test]
fn written_doctrines_are_firm_only_once_the_learner_has_failed_to_overturn_them() {
    let verdict = |more: &str| {
        let sim = format!("sim archery.scn --set needed=5 --seed 1 --json {more}");
        range().run(&sim).succeeds().json()["verdict"].clone()
    };
    let unchallenged = verdict("--bot Careful --bot Shy");
    let reason = unchallenged["reasons"][0].as_str().unwrap();
    assert_eq!(unchallenged["trust"], "tentative");
    assert!(reason.contains("--bot Careful --bot Shy --challenge`"), "{reason}");
    let overturned = verdict(&format!("--bot Hasty --bot Shy --challenge {BUDGET}"));
    assert!(overturned["trust"] == "none" && overturned.to_string().contains("overturns"));
    let upheld = verdict("--bot Careful --bot Shy --challenge --budget 70").to_string();
    assert!(upheld.contains("the result stands") && !upheld.contains("--challenge"), "{upheld}");
}

#[test]
fn a_result_is_the_same_whatever_the_threads_and_the_state_of_the_cache() {
    let (folder, sim) = (range(), "sim bare.scn --seed 1 --json");
    let first = cached(&folder, &format!("{sim} --threads 1")).succeeds().stdout;
    assert!(cache_files(&folder).len() >= 2);
    assert_eq!(cached(&folder, sim).succeeds().stdout, first);
    cache_files(&folder).iter().for_each(|path| std::fs::write(path, "damaged").unwrap());
    assert_eq!(cached(&folder, &format!("{sim} --threads 3")).succeeds().stdout, first);
    let blocked = range().with("cache", "a file, where a folder is needed");
    assert_eq!(cached(&blocked, sim).succeeds().stdout, first);
}

#[test]
fn the_commands_that_sim_prints_show_its_very_games() {
    let folder = range();
    folder.run("sim bare.scn --seed 1 --set arrows=3 --budget 0.02 --report out.html").succeeds();
    let page = folder.read("out.html");
    let examples: Vec<&str> = page.split("game: </strong>").skip(1).collect();
    assert_eq!(examples.len(), 3);
    for example in examples {
        let (summary, rest) = example.split_once("<code class=\"command\">scn ").unwrap();
        let command = rest.split_once('<').unwrap().0;
        assert!(command.contains("--bot Red=learned --bot Blue=learned --budget 0.02"));
        let game = folder.run(&format!("{command} --json")).succeeds().json();
        assert!(summary.contains(&format!("of {} for", game["scores"]["Red"].as_str().unwrap())));
    }
}

#[test]
fn shards_merge_only_with_the_same_lesson() {
    let sim = "sim bare.scn --seed 1 --games 200 --json";
    let shard = |words: &str| range().run(&format!("{sim} --shard {words}")).succeeds().stdout;
    let folder = range().with("1", shard("1/2")).with("2", shard("2/2"));
    let folder = folder.with("other", shard("2/2 --budget 0.02"));
    assert_eq!(folder.run("merge 2 1 --json").succeeds().stdout, folder.run(sim).succeeds().stdout);
    assert!(folder.run("merge 1 other").exits(1).stderr.contains("different learned bots"));
}

#[test]
fn there_is_a_lesson_only_if_a_bot_will_play_by_it() {
    let cases = [
        ("run bare.scn --bot random", false),
        ("run archery.scn", false),
        ("draw bare.scn -o map.svg", false),
        ("play bare.scn", false),
        ("pipe archery.scn --as Red --bot Red=learned", false),
        ("check bare.scn", false),
        ("run bare.scn", true),
        ("run archery.scn --bot Red=learned", true),
        ("run bare.scn --bot search:2", true),
        ("draw bare.scn --turn 1 -o map.svg", true),
        ("pipe bare.scn --as Red", true),
        ("check bare.scn --play 2", true),
    ];
    for (command, learns) in cases {
        let folder = range();
        cached(&folder, command).succeeds();
        assert_eq!(!cache_files(&folder).is_empty(), learns, "{command}");
    }
}

#[test]
fn a_saved_game_holds_its_bots() {
    let folder = range();
    folder.run("pipe bare.scn --as Blue --save a.game").succeeds();
    let resumed = cached(&folder, "pipe bare.scn --as Blue --save a.game --budget 9").succeeds();
    assert!(resumed.stderr.is_empty() && cache_files(&folder).is_empty(), "{}", resumed.stderr);
    typed(&folder, "play a.game --as Blue", "1\n").succeeds();
    assert_eq!(folder.run("replay a.game --json").succeeds().json()["ending"], "Done");
}

#[test]
fn a_person_can_hand_a_turn_to_a_bot_that_has_yet_to_learn() {
    let folder = range();
    let play = format!("play bare.scn --set arrows=3 --save a.game --seed 1 {BUDGET}");
    typed(&folder, &play, "1\nauto\n").succeeds();
    let story = folder.run("replay a.game").succeeds().stdout;
    assert_eq!(story.matches(": Aim").count(), 3, "{story}");
}

/// The library finds its cache through the environment, so this runs itself again with one set.
#[test]
fn the_library_gives_a_seat_to_a_learned_bot() {
    let folder = range();
    if std::env::var_os("SCN_CACHE").is_none() {
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.args(["--exact", "learning::the_library_gives_a_seat_to_a_learned_bot"]);
        again.env("SCN_CACHE", folder.path().join("cache"));
        Run::from(again.output().unwrap()).succeeds();
        return assert_eq!(cache_files(&folder).len(), 1);
    }
    let scenario = scn::Scenario::compile(&folder.read("bare.scn")).unwrap();
    let mut game = scenario.start(1, &[("arrows", "3"), ("needed", "5")]).unwrap();
    game.give_to_bot("Red", "learned").unwrap();
    game.choose(&scn::Choice::action("Stand", [])).unwrap();
    let loaded = scn::Game::load(&game.save()).unwrap();
    assert_eq!(loaded.log(None).unwrap().iter().filter(|it| it.contains(": Aim")).count(), 3);
}

#[test]
fn learn_writes_the_doctrines_that_play() {
    let folder = range();
    let learn = format!("learn bare.scn -o plans.scn {BUDGET} --json");
    let lesson = folder.run(&learn).succeeds().json();
    assert!(lesson["games"].as_u64().unwrap() > 0);
    let whole = folder.read("bare.scn") + "use \"plans.scn\"\n";
    let folder = folder.with("whole.scn", whole);
    let sim = |name: &str| folder.run(&format!("sim {name} --seed 1 {BUDGET} --json")).json();
    let (learned, written) = (sim("bare.scn"), sim("whole.scn"));
    assert_eq!(written["bots"], lesson["doctrines"]);
    assert_eq!(written["seats"], learned["seats"]);

    folder.run("fmt --check plans.scn").succeeds();
    folder.run(&learn).succeeds();
    assert!(folder.run("learn bare.scn -o whole.scn").exits(1).stderr.contains("did not write it"));
    assert!(folder.run("learn bare.scn --for Rad").exits(1).stderr.contains("did you mean `Red`?"));
    folder.run("learn bare.scn --against random").exits(2);
    folder.run("learn bare.scn --budget 0").exits(2);
}

#[test]
fn learn_finds_a_sides_best_answer() {
    let against = "--for Red --against Hasty --against Still --games 1000";
    let learn = format!("learn archery.scn --set needed=5 {against} {BUDGET} --json");
    let lesson = range().run(&learn).succeeds().json();
    let rate = |when: &str| lesson["seats"]["Red"][when]["win_rate"].as_f64().unwrap();
    assert_near(rate("before"), 1.0);
    assert_near(rate("after"), 30.0);
    assert_eq!(Vec::from_iter(lesson["doctrines"].as_object().unwrap().keys()), ["Red"]);
}

/// Once a snap shot is the better one, Red must give up aiming.
#[test]
fn bots_adapt_to_each_setting_of_a_sweep_or_a_tuning() {
    let snap = edited(&range().read("bare.scn"), "d6 == 6 and d6 == 6", "d6 >= 4");
    let folder = range().with("snap.scn", snap);
    let run = |words: &str| {
        let command = format!("{words} snap.scn --set needed=3 --seed 1 --budget 2 --json");
        cached(&range().with("snap.scn", folder.read("snap.scn")), &command).succeeds().json()
    };
    let sweep = run("sweep --vary needed=12,3 --threads 1");
    assert_near(red(&sweep["settings"][0]), 18.0);
    assert_near(red(&sweep["settings"][1]), 33.0);
    assert_eq!(sweep["most_even"], json!({ "needed": "12" }));
    assert_eq!(run("sweep --vary needed=12,3 --threads 3"), sweep);
    let tuned = run("tune --vary needed=12,3 --target Red=50%~8");
    assert_eq!((&tuned["reached"], &tuned["best"]["options"]), (&json!(true), &sweep["most_even"]));
}
