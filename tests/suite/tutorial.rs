//! A newcomer's first minutes: the tutorial, `scn new` and shell completions.

use crate::support::*;

const FILE: &str = "hill.scn";

/// With brief lessons, so what hangs on the bots' skill is not compared.
#[test]
fn every_step_of_the_tutorial_works() {
    follow_tutorial(false);
}

#[test]
#[ignore = "it takes a minute; run it after a change to how bots learn"]
fn every_step_of_the_tutorial_gives_the_output_shown() {
    follow_tutorial(true);
}

/// Adds each `scn add` block to the file, applies each `diff`, and runs each `console` block.
fn follow_tutorial(learns_fully: bool) {
    let page = read("docs/tutorial.md");
    let mut folder = Folder::new();
    for block in page.split("```").skip(1).step_by(2) {
        let (kind, body) = block.split_once('\n').unwrap();
        let text = match kind {
            "scn add" => format!("{}\n{body}", folder.read(FILE)),
            "diff" => edited(&folder.read(FILE), &side(body, '-'), &side(body, '+')),
            "console" => {
                body.split("$ scn ").skip(1).for_each(|step| run_step(&folder, step, learns_fully));
                continue;
            }
            _ => panic!("a `{kind}` block is not tested"),
        };
        folder = folder.with(FILE, text);
    }
    folder.run("check hill.scn --deny-warnings --play 4").succeeds();
    folder.run("fmt --check hill.scn").succeeds();
}

fn side(diff: &str, sign: char) -> String {
    diff.split_inclusive('\n').filter_map(|line| line.strip_prefix(sign)).collect()
}

/// A command and its output, in which a line `...` stands for any lines.
fn run_step(folder: &Folder, step: &str, learns_fully: bool) {
    let (command, shown) = step.split_once('\n').unwrap();
    let words: Vec<&str> = command.split(' ').collect();
    let run = match ["run", "sim", "learn", "sweep"].contains(&words[0]) {
        true if learns_fully => {
            folder.command(&words).env_remove("SCN_BUDGET").output().unwrap().into()
        }
        true => return drop(folder.run(command).succeeds()),
        false => folder.run(&command.replace('"', "'")),
    };
    let output = format!("{}{}", run.stderr, run.stdout);
    let mut passages = shown.split("...\n");
    let mut rest = output.strip_prefix(passages.next().unwrap());
    for passage in passages {
        rest = rest.and_then(|rest| match passage {
            "" => Some(""),
            _ => rest.split_once(passage).map(|(_, after)| after),
        });
    }
    assert!(rest == Some(""), "scn {command} gives:\n{output}");
}

#[test]
fn the_starter_is_sound_under_any_name() {
    for (name, file, title) in [
        ("river-raid", "river-raid.scn", "River raid"),
        ("ford.scn", "ford.scn", "Ford"),
        ("games/été à Ligny", "games/été à Ligny.scn", "Été à Ligny"),
    ] {
        let folder = Folder::new();
        let run = folder.run(&format!("new '{name}'")).succeeds();
        assert!(folder.read(file).contains(&format!("scenario \"{title}\"\n")));
        let suggested: Vec<&str> = (run.stdout.lines())
            .filter_map(|line| line.strip_prefix("  scn ")?.split("  ").next())
            .collect();
        assert_eq!(suggested.len(), 4);
        for command in suggested {
            folder.run(&command.replace('"', "'")).succeeds();
        }
        folder.run("check . --deny-warnings --play 4").succeeds();
        folder.run("fmt --check .").succeeds();
    }
}

#[test]
fn every_kind_of_game_starts_sound() {
    let help = scn(&["new", "--help"]).succeeds().stdout;
    let kinds = help.lines().filter_map(|line| line.trim().strip_prefix("- ")?.split(':').next());
    let kinds: Vec<&str> = kinds.collect();
    assert!(kinds.contains(&"basic"));
    for kind in kinds {
        let folder = Folder::new();
        folder.run(&format!("new 'my game' --kind {kind}")).succeeds();
        assert!(folder.read("my game.scn").contains("scenario \"My game\"\n"), "{kind}");
        for command in ["check . --deny-warnings --play 2", "test .", "fmt --check ."] {
            folder.run(command).succeeds();
        }
    }
}

#[test]
fn a_new_spin_off_plays_as_its_base_does_and_lists_its_parts() {
    let folder = Folder::new();
    folder.run("new games/hill").succeeds();
    for (name, base) in
        [("siege", "troy"), ("games/knoll", "games/hill.scn"), ("p", "classics/pig")]
    {
        folder.run(&format!("new {name} --based-on {base}")).succeeds();
        let result = |name: &str| folder.run(&format!("run {name} --seed 1 --bot random --json"));
        assert_eq!(result(&format!("{name}.scn")).succeeds().json(), result(base).json());
        for command in ["check --deny-warnings", "test", "fmt --check"] {
            folder.run(&format!("{command} {name}.scn")).succeeds();
        }
    }
    let siege = folder.read("siege.scn");
    assert!(siege.contains(r#""The heroes""#) && !siege.contains(r#""Pick up""#), "{siege}");
    let refusal = folder.run("new away/hill --based-on games/hill.scn").exits(1).stderr;
    assert!(refusal.contains("cannot be based on"), "{refusal}");
}

#[test]
fn a_spin_off_travels_with_its_base() {
    let folder = Folder::new();
    for command in ["new hill", "new knoll --based-on hill.scn", "new away/copy --from knoll.scn"] {
        folder.run(command).succeeds();
    }
    let play = "--seed 1 --bot random --json";
    let result = folder.run(&format!("run away/copy.scn {play} --save a.game")).succeeds().json();
    folder.run("build knoll.scn -o knoll.json").succeeds();
    let folder = folder.with("hill.scn", "gone").with("away/hill.scn", "gone");
    assert_eq!(folder.run("replay a.game --json").succeeds().json(), result);
    assert_eq!(folder.run(&format!("run knoll.json {play}")).succeeds().json(), result);
}

#[test]
fn new_refuses_bad_names_and_never_overwrites() {
    let folder = Folder::new().with("mine.scn", "mine").with("raid/maps.scn", "mine");
    for name in ["games/", ".scn", "..", "a:b", "a\"b", "raid.test", "mine.scn/a"] {
        assert!(
            folder.run(&format!("new {name}")).exits(1).stderr.contains("unwritable"),
            "{name}"
        );
    }
    assert!(folder.run("new mine").exits(1).stderr.contains("mine.scn already exists"));
    assert!(folder.run("new raid --from thief").exits(1).stderr.contains("raid/maps.scn already"));
    assert_eq!([folder.read("mine.scn"), folder.read("raid/maps.scn")], ["mine", "mine"]);
    assert!(folder.run("check raid.scn").exits(1).stderr.contains("there is no file"));
}

#[test]
fn a_copy_of_a_bundled_scenario_plays_and_tests_alike() {
    let folder = Folder::new();
    for (original, copy) in [("thief", "a/my raid"), ("pike-block", "pikes"), ("classics/pig", "p")]
    {
        folder.run(&format!("new '{copy}' --from {original}")).succeeds();
        for (command, flags) in [("run", "--seed 1 --json"), ("test", "")] {
            let output =
                |name: &str| folder.run(&format!("{command} '{name}' {flags}")).succeeds().stdout;
            assert_eq!(output(&format!("{copy}.scn")), output(original));
        }
    }
    assert!(folder.read("a/my raid.scn").contains("use \"my raid/maps.scn\""));
    assert!(folder.run("new thief").succeeds().stdout.contains("`thief` is the bundled one"));
}

#[test]
fn a_copy_has_its_own_parts_and_shares_packs() {
    const RULES: &str =
        "turn { wait }\nphase wait {}\nvictory { ending \"Dusk\" after 1 turns drawn }\n";
    let folder = (Folder::new())
        .with("old.scn", "scenario \"Old\"\nuse house\nuse \"./sides.scn\"\nuse \"old/turn.scn\"\n")
        .with("sides.scn", "use \"old/numbers.scn\"\nside Red\n")
        .with("old/turn.scn", RULES)
        .with("old/numbers.scn", "define two = one + 1\n")
        .with("old.test.scn", "test \"adds\" { expect two == 2 }\n")
        .with("lib/house.scn", "pack \"House\"\nuse \"house/one.scn\"\n")
        .with("lib/house/one.scn", "define one = 1\n");
    let written = |name: &str| {
        let run = folder.run(&format!("new {name} --from old.scn")).succeeds();
        assert!(folder.run(&format!("test {name}.scn")).succeeds().stdout.contains("1 passed"));
        let files = run.stdout.lines().filter_map(|line| line.strip_prefix("Wrote "));
        files.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(written("new"), "new.scn new/sides.scn new/numbers.scn new/turn.scn new.test.scn");
    assert!(written("away/new").contains("away/lib/house.scn away/lib/house/one.scn"));
}

#[test]
fn a_copy_has_its_own_sheets_as_they_were_saved() {
    const SHEET: &str = "\u{feff}Name;Skill\r\nScout;3\r\n";
    let old = "scenario \"Old\"\nuse \"men.csv\" as Man\nunit Man { skill: int }\nside Red\n\
        turn { wait }\nphase wait {}\ntest \"reads\" { expect Scout.skill == 3 }\n";
    let folder = Folder::new().with("old.scn", old).with("men.csv", SHEET);
    folder.run("new away/new --from old.scn").succeeds();
    assert_eq!(folder.read("away/new/men.csv"), SHEET);
    folder.run("test away/new.scn").succeeds();
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = scn(&["completions", shell]).succeeds().stdout;
        assert!(script.contains("odds") && script.contains("deny-warnings"), "{shell}");
    }
    scn(&["completions", "dos"]).exits(2);
}
