//! Reports, matchups, sweeps, tuning and shards, on a scenario whose odds are known.

use serde_json::{Value, json};

use crate::support::*;

/// A careful archer against a butt that stands still hits on `needed` or more with two dice.
const BOTS: &str = "--bot Careful --bot Still --seed 1";

fn range() -> Folder {
    Folder::new().with("archery.scn", read("tests/lab/archery.scn"))
}

fn covers(interval: &Value, value: f64) -> bool {
    (interval[0].as_f64().unwrap()..=interval[1].as_f64().unwrap()).contains(&value)
}

#[test]
fn shards_merge_to_the_same_bytes_in_any_order() {
    for (name, games) in [("archery.scn --forbid Red=Aim", 700), ("thief", 25), ("troy", 4)] {
        let sim = format!("sim {name} --games {games} --seed 3 --json");
        let mut folder = range();
        let whole = folder.run(&format!("{sim} --threads 2 --report whole.html")).succeeds().stdout;
        for index in 1..=3 {
            let shard =
                folder.run(&format!("{sim} --threads 1 --shard {index}/3")).succeeds().stdout;
            folder = folder.with(&format!("{index}.json"), shard);
        }
        for order in ["1.json 2.json 3.json", "3.json 1.json 2.json"] {
            let merged =
                folder.run(&format!("merge {order} --json --report merged.html")).succeeds();
            assert!(merged.stdout == whole, "{name}, {order}");
            assert!(folder.read("merged.html") == folder.read("whole.html"), "{name}, {order}");
        }
    }
}

#[test]
fn merging_refuses_shards_that_do_not_belong_together() {
    let folder = range().with("other.scn", edited(&read("tests/lab/archery.scn"), "2d6", "2d8"));
    let shard = |words: &str| folder.run(&format!("sim {words} --json")).succeeds().stdout;
    let first = shard("archery.scn --seed 1 --games 9 --shard 1/2");
    let cases = [
        (first.clone(), "both shard 1 of 2"),
        (shard("other.scn --seed 1 --games 9 --shard 2/2"), "different sources"),
        (shard("archery.scn --seed 1 --games 9 --shard 2/2 --set arrows=2"), "different options"),
        (shard("archery.scn --seed 1 --games 9 --shard 2/2 --bot Hasty"), "different bots"),
        (shard("archery.scn --seed 1 --games 9 --shard 2/2 --bot search:2"), "different bots"),
        (shard("archery.scn --seed 2 --games 9 --shard 2/2"), "different seeds"),
        (shard("archery.scn --seed 1 --games 8 --shard 2/2"), "different numbers of games"),
        (shard("archery.scn --seed 1 --games 9 --shard 2/3"), "different numbers of shards"),
        (shard("archery.scn --seed 1 --games 9"), "not the whole output of a shard"),
        (first[..first.len() / 2].to_owned(), "not the whole output of a shard"),
        (edited(&first, r#"\"games\":5"#, r#"\"games\":6"#), "is damaged"),
    ];
    let mut folder = folder.with("first.json", &first);
    for (second, why) in cases {
        folder = folder.with("second.json", second);
        let run = folder.run("merge first.json second.json --json").exits(1);
        assert!(run.stdout.is_empty() && run.stderr.contains(why), "{why}: {}", run.stderr);
    }
    let partial = folder.run("merge first.json --json").exits(1);
    assert!(partial.json()["games"] == 5 && partial.stderr.contains("not given are 2"));
    folder.run("sim archery.scn --shard 1/2 --json").exits(2);
    folder.run("sim archery.scn --shard 0/2 --json --seed 1").exits(2);
}

#[test]
fn the_short_form() {
    let run = range().run("sim archery.scn --games 2000 --seed 1 --set arrows=3").succeeds();
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn the_page_stands_alone_keeps_text_as_text_and_its_commands_show_their_games() {
    let folder = range();
    folder.run("sim archery.scn --seed 1 --set arrows=3 --report out.html").succeeds();
    let page = folder.read("out.html");
    for markup in ["<script", "<b>", "<i>", "src=", "href=\"http"] {
        assert!(!page.contains(markup), "{markup}");
    }
    for words in
        ["Who wins: ", "Sulk &lt;script&gt;", "archery.scn:27", "Blue: movement", "Blue: losses"]
    {
        assert!(page.contains(words), "{words}");
    }
    let examples: Vec<&str> = page.split("game: </strong>").skip(1).collect();
    assert_eq!(examples.len(), 3);
    for example in examples {
        let (summary, rest) = example.split_once("<code class=\"command\">scn ").unwrap();
        let game =
            folder.run(&format!("{} --json", rest.split_once('<').unwrap().0)).succeeds().json();
        assert_eq!(
            summary.contains("won by Blue"),
            game["winners"] == json!(["Blue"]),
            "{summary}"
        );
        assert!(summary.contains(&format!(
            "scores of {} for &lt;i&gt;Red",
            game["scores"]["Red"].as_str().unwrap()
        )));
    }
    assert!(folder.run("sim archery.scn --report nowhere/out.html").exits(1).stdout.is_empty());
}

#[test]
fn forbidding_an_action_shows_what_it_is_worth() {
    let sim =
        |more: &str| range().run(&format!("sim archery.scn {BOTS} --games 3000 --json {more}"));
    let report = sim("--forbid Red=Aim").succeeds().json();
    assert!(covers(&report["seats"]["Red"]["change_interval"], 1.0 / 36.0 - 10.0 / 36.0));
    let aim = report["rules"].as_array().unwrap().iter().find(|rule| rule["name"] == "Aim");
    assert_eq!(aim.unwrap()["fired"], 0);
    assert_eq!(sim("--forbid Red=Snap").succeeds().json()["seats"]["Red"]["change"], 0.0);
    sim("--forbid Red=Aim --forbid Red=Snap").succeeds();
    assert!(sim("--forbid Red=Aimm").exits(1).stderr.contains("did you mean `Aim`?"));
}

#[test]
fn matchups_find_the_dominant_plans() {
    let folder = range();
    let matchup = &folder
        .run("matchups archery.scn --games 2000 --seed 1 --json")
        .succeeds()
        .json()["matchups"][0];
    assert_eq!(matchup["dominant"], json!({ "Red": "Careful", "Blue": "Shy" }));
    for (cell, hits) in matchup["cells"].as_array().unwrap().iter().zip([10.0, 6.0, 1.0, 1.0]) {
        assert!(covers(&cell["seats"]["Red"]["win_interval"], hits / 36.0), "{cell}");
    }
    let even = folder.run("matchups archery.scn --seed 1 --set needed=12 --bot Still --json");
    assert_eq!(
        even.succeeds().json()["matchups"][0]["dominant"],
        json!({ "Red": null, "Blue": null })
    );
    assert!(folder.run("matchups classics/pig --bot random").exits(1).stderr.contains("two sides"));
}

#[test]
fn a_sweep_is_a_sim_for_each_setting() {
    let folder = range();
    let sweep =
        format!("sweep archery.scn {BOTS} --games 300 --vary windy --vary needed=3..9:3,12");
    let settings = &folder
        .run(&format!("{sweep} --json --csv out.csv --report out.html"))
        .succeeds()
        .json()["settings"];
    assert_eq!(settings[5]["options"], json!({ "windy": "true", "needed": "6" }));
    let sim = folder.run(&format!("sim archery.scn {BOTS} --games 300 --set needed=6 --json"));
    assert_eq!(
        settings[5]["seats"]["Red"]["win_rate"],
        sim.succeeds().json()["seats"]["Red"]["win_rate"]
    );
    assert_eq!(folder.read("out.html").matches("<polyline").count(), 4);
    insta::assert_snapshot!(
        folder.run(&sweep).succeeds().stdout + &folder.read("out.csv").replace('\r', "")
    );

    let refusals = [
        ("neded=2..3", "did you mean `needed`?"),
        ("needed=1..3", "it takes 2 to 12"),
        ("needed=5..3", "not a range"),
        ("needed=3..5:0", "not a range"),
        ("windy --vary windy", "varied twice"),
    ];
    for (vary, why) in refusals {
        assert!(
            folder.run(&format!("sweep archery.scn --vary {vary}")).exits(1).stderr.contains(why),
            "{vary}"
        );
    }
}

#[test]
fn the_page_of_a_sweep_is_in_order_and_to_scale_and_names_the_best_setting() {
    let rain = "ending \"Rain\" when any(Butt at C1) drawn\n  ending \"Done\"";
    let drawn = edited(&read("tests/lab/archery.scn"), "ending \"Done\"", rain);
    let folder = Folder::new().with("a.scn", drawn);
    let sweep = "sweep a.scn --bot Careful --seed 1 --set windy=true --vary needed=12,8,2,3";
    folder.run(&format!("{sweep} --report out.html")).succeeds();
    let page = folder.read("out.html");
    for words in
        ["setting is <code>--set needed=8", "<code>windy=true", "Nobody</li>", "<th>nobody"]
    {
        assert!(page.contains(words), "{words}");
    }
    let points = page.split("points=\"").nth(1).unwrap().split('"').next().unwrap();
    let across = points.split_whitespace().map(|point| point.split(',').next().unwrap());
    assert_eq!(Vec::from_iter(across), ["56", "94", "284", "436"]);
    assert!(!folder.run(&format!("{sweep} --bot random")).succeeds().stdout.contains("most even"));
}

#[test]
fn the_typical_game_has_the_usual_ending_though_its_winners_vary() {
    const RACE: &str = r#"
scenario "Race"
side A, B, C
var die: int
turn { race }
phase race { die = d4 }
victory {
  ending "Rain" when die == 4 drawn
  ending "Home" after 1 turns won by if die == 1 then A else if die == 2 then B else C
}
"#;
    let folder = Folder::new().with("race.scn", RACE);
    for seed in 1..=8 {
        let sim = folder.run(&format!("sim race.scn --bot random --seed {seed} --json")).json();
        let run = format!("run race.scn --seed {} --json", sim["example_seeds"]["typical"]);
        assert_eq!(folder.run(&run).succeeds().json()["ending"], "Home");
    }
}

#[test]
fn json_has_the_rates_by_doctrine_and_the_sources_of_points() {
    let sim = range().run("sim archery.scn --bot Still --seed 1 --games 4000 --json").json();
    let red = &sim["seats"]["Red"];
    assert!(covers(&red["doctrines"]["Careful"]["win_interval"], 10.0 / 36.0));
    assert!(covers(&red["doctrines"]["Hasty"]["win_interval"], 1.0 / 36.0));
    assert_eq!(red["points"], json!({ "Hits": red["mean_score"] }));
}

#[test]
fn tuning_finds_the_setting_spends_its_games_there_and_confirms_it() {
    let tune = |words: &str| range().run(&format!("tune archery.scn {BOTS} {words}"));
    // Eight or more comes up 15 times in 36, and its neighbours 10 and 21 times.
    let found = tune("--vary needed --target Red=42% --json").succeeds().json();
    assert_eq!(
        (&found["reached"], &found["best"]["options"]["needed"]),
        (&json!(true), &json!("8"))
    );
    assert_ne!(found["best"]["seed"], found["seed"]);
    let tried = found["tried"].as_array().unwrap();
    let games = |needed: &str| {
        tried.iter().find(|it| it["options"]["needed"] == needed).unwrap()["games"].as_u64()
    };
    assert!(games("8") > games("2") && games("8") > games("12"), "{tried:?}");

    let by_measure =
        tune("--vary needed --vary arrows --target hits_made=2.5 --target Red=100%~2 --json");
    assert_eq!(
        by_measure.succeeds().json()["best"]["options"],
        json!({ "needed": "5", "arrows": "3" })
    );
}

#[test]
fn tuning_says_so_when_no_setting_reaches_the_target() {
    let tune = |words: &str| range().run(&format!("tune archery.scn {BOTS} --vary needed {words}"));
    assert!(
        tune("--target Red=50%").succeeds().stdout.contains("No setting tried reaches the target")
    );
    assert_eq!(tune("--target Red=50% --json").succeeds().json()["reached"], false);
    for (target, why) in
        [("Rad=50%", "did you mean `Red`?"), ("Red=0.5", "from 0% to 100%"), ("Red", "no `=`")]
    {
        assert!(tune(&format!("--target {target}")).exits(1).stderr.contains(why), "{target}");
    }
}

/// Sends Ctrl-C to a command that would go on for hours.
#[cfg(target_os = "linux")]
fn interrupted(line: &str) -> Run {
    use std::process::{Command, Stdio};

    let folder = range();
    let mut command = folder.command(&line.split(' ').collect::<Vec<_>>());
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // Its handler is set once the kernel lists the second signal among those caught.
    let is_listening = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() & 2 != 0
    };
    while !is_listening() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    Run::from(child.wait_with_output().unwrap()).exits(1)
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_prints_the_results_so_far() {
    let run = interrupted("sim archery.scn --games 1000000000000 --json");
    assert!(run.json()["games"].as_u64().unwrap() < 1_000_000_000 && run.stderr.contains("so far"));
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_stops_a_lesson() {
    let run = interrupted("sim thief --bot learned --budget 10000");
    assert!(run.stdout.is_empty() && run.stderr.contains("`--budget`"), "{}", run.stderr);
}

const LEVY: &str = r#"
scenario "Levy"
option guards: int in 0..9 = 1
option budget: int = 6
side Red, Blue
unit Guard { price: int = 2 }
setup { repeat guards times { create Guard for Red } }
turn { wait }
phase wait { nothing }
victory { ending "Dusk" after 1 turns drawn }
measure strength = guards
measure dust = guards / 100
"#;

#[test]
fn tuning_passes_over_settings_that_check_finds_fault_with() {
    let folder = Folder::new().with("levy.scn", LEVY);
    folder.run("check levy.scn --set guards=4 --deny-warnings").exits(1);
    let tuned = folder.run("tune levy.scn --vary guards --target strength=5 --games 2000 --json");
    let tuned = tuned.succeeds().json();
    assert_eq!(
        (&tuned["best"]["options"]["guards"], &tuned["reached"]),
        (&json!("3"), &json!(false))
    );
}

#[test]
fn a_small_target_has_a_tolerance_as_small() {
    let folder = Folder::new().with("levy.scn", LEVY);
    let is_reached = |target: &str| {
        let command =
            format!("tune levy.scn --vary guards=2,3 --target {target} --games 400 --json");
        folder.run(&command).succeeds().json()["reached"] == true
    };
    assert!(!is_reached("dust=0.01") && is_reached("dust=0.0205"));
    assert!(!is_reached("strength=4~10%") && is_reached("strength=4~25%"));
}

#[test]
fn sim_and_run_say_how_many_decisions_search_made() {
    let (folder, game) =
        (range(), "classics/kuhn-poker --seed 1 --bot random --bot First=search:4");
    let seats = &folder.run(&format!("sim {game} --games 5 --json")).succeeds().json()["seats"];
    assert_eq!(seats["First"]["searched"], 1.0);
    assert!(seats["Second"].get("searched").is_some_and(|share| share.is_null()));

    let says = |command: &str| {
        let text = folder.run(&format!("{command} {game}")).succeeds().stdout;
        text.contains("Decisions made by search: 100% for First (")
    };
    assert!(says("sim --games 5") && says("run") && says("run --as First"));
    assert!(!says("run --as Second"));
}
