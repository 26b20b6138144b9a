//! The examples in the README and under `docs/` work.

use std::path::{Path, PathBuf};

use scn_diagnostic::Code;

use crate::support::*;

#[test]
fn the_examples_of_each_page_make_one_sound_scenario() {
    let examples = examples();
    assert!(examples.len() >= 3);
    for (page, source) in examples {
        let file = format!("{}.scn", page.file_stem().unwrap().display());
        let folder = Folder::new().with(&file, &source);
        folder.run(&format!("check {file} --deny-warnings --play 2")).succeeds();
        folder.run(&format!("test {file}")).succeeds();
        for lineup in variants(&compile(&source)).iter().flat_map(lineups) {
            for seed in seeds(lineup.rules(), 2000) {
                assert!(played(&lineup, seed).outcome().is_some(), "{file}, seed {seed}");
            }
        }
    }
}

#[test]
fn the_example_commands_run() {
    let page = read("docs/commands.md") + &read("docs/lab.md");
    let folder = Folder::new();
    let commands: Vec<&str> = (blocks(&page, "sh").flat_map(str::lines))
        .map(|line| line.split(" #").next().unwrap().strip_prefix("scn ").unwrap())
        .collect();
    assert!(!commands.is_empty());
    for command in commands {
        folder.run(command).succeeds();
    }
}

#[test]
fn the_guide_to_built_ins_shows_the_real_code() {
    let page = read("docs/adding-a-built-in.md");
    let shown = blocks(&page, "rust").chain(blocks(&page, "text"));
    let files = [
        "crates/ir/src/builtins.rs",
        "crates/machine/src/interpreter/queries/builtins.rs",
        "tests/language/lists.scn",
    ];
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_real: Vec<bool> =
        shown.zip(files).map(|(code, file)| words(&read(file)).contains(&words(code))).collect();
    assert_eq!(is_real, [true; 3]);
}

/// With fewer games, since only the commands are being tested.
#[test]
fn the_steps_of_the_guide_to_balancing_run() {
    let (page, mut folder) = (read("docs/balancing.md"), Folder::new());
    for block in page.split("```").skip(1).step_by(2) {
        if let Some(lines) = block.strip_prefix("scn add\n") {
            let source = folder.read("mutiny.scn") + lines;
            folder = folder.with("mutiny.scn", source);
        }
        for command in block.lines().filter_map(|line| line.strip_prefix("$ scn ")) {
            let command = command.replace("games 2000", "games 2").replace("games 1000", "games 2");
            let limit = if command.starts_with("tune") { "--games 200" } else { "" };
            folder.run(&format!("{command} {limit}")).succeeds();
        }
    }
    assert!(folder.read("mutiny.scn").contains("option share"));
}

#[test]
fn every_command_flag_and_code_is_in_the_reference() {
    let page = read("docs/commands.md");
    let help = scn(&["--help"]).succeeds().stdout;
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<&str> = commands.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"check"));
    for command in commands.into_iter().filter(|command| *command != "help") {
        assert!(page.contains(&format!("`scn {command}")), "{command}");
        let help = scn(&[command, "--help"]).succeeds().stdout;
        for flag in
            help.split_whitespace().filter(|word| word.starts_with("--") && !word.ends_with('`'))
        {
            assert!(page.contains(flag), "{command} {flag}");
        }
    }
    let page = read("docs/checks.md");
    for code in Code::ALL {
        let row = format!("| `{}` | {} |", code.name(), code.summary());
        assert!(page.contains(&row), "{row}");
    }
}

/// Each page that has `scn` blocks, and those joined.
pub fn examples() -> Vec<(PathBuf, String)> {
    let readme = Some(Path::new(ROOT).join("README.md")).filter(|readme| readme.exists());
    (readme.into_iter().chain(files_in("docs", "md")))
        .map(|page| {
            let source = blocks(&read(&page), "scn").collect::<Vec<_>>().join("\n");
            (page, source)
        })
        .filter(|(_, source)| !source.is_empty())
        .collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}
