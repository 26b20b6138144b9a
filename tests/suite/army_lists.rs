//! Army lists give the same game however they are saved, and travel with it.

use std::path::Path;

use crate::support::*;

const RULES: &str = r#"scenario "Muster"
side Red, Blue
record Weapon { damage: dice }
unit Soldier {
  speed: length, skill: target, hit_points: int = 1, cost: fraction, scout: bool
  weapons: list of Weapon = [Knife]
}
use "weapons.csv" as Weapon
use "troops.csv" as Soldier
setup {
  for it in [Rifleman, SquadLeader] {
    say "{it.speed} {it.skill} {it.hit_points} {it.cost} {it.scout} {it.weapons}."
  }
  for it in kinds of Weapon { say "{it} does {it.damage}." }
  say "{count(kinds of Soldier)} sorts."
}
turn { battle }
phase battle { nothing }
victory { ending "Dusk" after 1 turns drawn }
"#;

const WEAPONS: &str = "name,damage\nKnife,1\nLong rifle,d3+1\n";

const TROOPS: &str = "name,speed,skill,hit_points,cost,scout,weapons
Rifleman,6in,4+,,10,no,\"LongRifle, Knife\"
Squad leader,5.5in,3+,2,12.5,yes,-
";

const TOLD: [&str; 5] = [
    "6in 4+ 1 10 no Long rifle and Knife.",
    "5.5in 3+ 2 12 1/2 yes none.",
    "Knife does 1.",
    "Long rifle does d3+1.",
    "2 sorts.",
];

fn with_troops(troops: impl AsRef<[u8]>) -> Folder {
    Folder::new().with("game.scn", RULES).with("weapons.csv", WEAPONS).with("troops.csv", troops)
}

fn with_workbook(name: &str) -> Folder {
    let book = std::fs::read(Path::new(ROOT).join("tests/sheets").join(name)).unwrap();
    let rules = RULES.replace("weapons.csv", name).replace("troops.csv", name);
    Folder::new().with("game.scn", rules).with(name, book)
}

#[track_caller]
fn assert_tells_all(folder: &Folder, command: &str) {
    let story = folder.run(command).succeeds().stdout;
    assert!(TOLD.iter().all(|line| story.contains(line)), "{story}");
}

#[test]
fn a_list_as_people_save_it_gives_the_same_game() {
    let continental = "sep=;\r\nThe army, second draft;;\r\n;;\r\n\
        Name;Speed;SKILL;Hit Points;Cost (pts);Scout;Weapons;\r\n\
        RIFLEMAN;\"6\"\"\";4;;10,0;;long rifle / knife;\r\n\r\n// Officers\r\n\
        squad  leader ;5,5”;3+;2;12,5;x;none;\r\nTotal;;;3;22,5\r\n";
    let reordered = "Weapons\tNotes\tScout\tCost\tHit points\tSkill\tSpeed (in)\tName\n\
        \"Long rifle\nKnife\"\tcheck\tFALSE\t1E1\t\t4+\t6\tRifleman\n\
        –\t\tTRUE\t12½\t2.0\t3+\t5 1/2\tSquadLeader";
    let utf16 = format!("\u{feff}{reordered}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spaced = TROOPS.replace(",\"", ", \"").replace("in,", "\" , ");
    let saved: [Vec<u8>; 5] = [
        TROOPS.into(),
        format!("\u{feff}{continental}").into(),
        reordered.into(),
        utf16,
        spaced.into(),
    ];
    for troops in saved {
        assert_tells_all(&with_troops(troops), "run game.scn");
    }
}

#[test]
fn saved_games_and_compiled_files_hold_the_sheets_that_were_used_and_no_others() {
    for folder in [with_troops(TROOPS), with_workbook("army.xlsx"), with_workbook("army.ods")] {
        assert_tells_all(&folder, "run game.scn --save a.game");
        folder.run("build game.scn -o a.json").succeeds();
        let (record, compiled) = (folder.read("a.game"), folder.read("a.json"));
        assert!(!record.contains("Private") && !compiled.contains("Private"));
        // With a wrong key, the sources are compiled again.
        let stale = edited(&compiled, "\"cache_key\":\"", "\"cache_key\":\"x");
        let elsewhere = Folder::new().with("a.game", record).with("a.json", stale);
        assert_tells_all(&elsewhere, "replay a.game");
        assert_tells_all(&elsewhere, "run a.json");
    }
}

#[test]
fn a_mistake_in_a_workbook_names_its_sheet_row_and_column() {
    for name in ["army.xlsx", "army.ods"] {
        let folder = with_workbook(name);
        let rules = folder.read("game.scn");
        let folder = folder.with("game.scn", edited(&rules, "cost: fraction", "cost: int"));
        let message = folder.run("check game.scn").exits(1).stderr;
        assert!(
            message.contains("sheet \"Troops\", row 6, column F: `12.5` is not a whole"),
            "{message}"
        );
        let folder =
            folder.with("game.scn", edited(&rules, "as Weapon", "sheet \"Weapon\" as Weapon"));
        assert!(folder.run("check game.scn").exits(1).stderr.contains("did you mean `Weapons`?"));
    }
}

#[test]
fn a_copy_of_a_scenario_has_its_lists() {
    for folder in [with_troops(TROOPS), with_workbook("army.xlsx")] {
        folder.run("new copies/other --from game.scn").succeeds();
        assert_tells_all(&folder, "run copies/other.scn");
    }
}

#[test]
fn a_sweep_does_not_write_its_figures_over_a_list() {
    let folder = with_troops(TROOPS).with("game.scn", format!("{RULES}option n: int in 1..2 = 1"));
    folder.run("sweep game.scn --vary n=1..2 --games 1 --bot random --csv ./troops.csv").exits(1);
    assert_eq!(folder.read("troops.csv"), TROOPS);
}

#[test]
fn the_manual_shows_the_game_that_scn_new_writes() {
    let (page, folder) = (read("docs/army-lists.md"), Folder::new());
    folder.run("new untitled --kind squad").succeeds();
    for file in ["untitled.scn", "untitled/weapons.csv", "untitled/troops.csv"] {
        let blocks = page.split("```").filter_map(|block| block.split_once('\n'));
        let shown = blocks.filter(|(top, _)| top.ends_with(&format!(" {file}"))).map(|it| it.1);
        assert_eq!(shown.collect::<Vec<_>>().join("\n"), folder.read(file));
    }
    folder.run("check untitled.scn --deny-warnings --play 2").succeeds();
    folder.run("test untitled.scn").succeeds();
}

#[test]
fn words_stand_among_numbers_and_a_unit_shares_its_name_with_a_weapon() {
    let rules = r#"scenario "Muster"
side Red
record Weapon { range: length = 9in, s: int = 9, ap: int = 9, user: bool }
unit Soldier { save: target = 2+, weapons: list of Weapon }
use "weapons.csv" as Weapon
use "troops.csv" as Soldier
setup {
  for it in kinds of Weapon { say "{it}: {it.range} {it.s} {it.ap} {it.user}." }
  say "{Flamer.weapons} {Flamer.save is none} {Flamer is in Flamer.weapons}."
}
turn { battle }
phase battle { nothing }
victory { ending "Dusk" after 1 turns drawn }
"#;
    let weapons = "Name,Range,S,AP\nFlamer,12in,4,-\nSword,Melee,User,N/A\nAxe,melee,User + 2,-1\n";
    let folder = (Folder::new().with("a.scn", rules).with("weapons.csv", weapons))
        .with("troops.csv", "Name,Save,Weapons\nFlamer,n/a,\"Flamer, Axe\"\n");
    let log = folder.run("run a.scn --bot random").succeeds().stdout;
    for line in [
        "Flamer: 12in 4 0 no.",
        "Sword: 0in 0 0 yes.",
        "Axe: 0in 2 -1 yes.",
        "Flamer and Axe yes yes.",
    ] {
        assert!(log.contains(line), "{line} is not in {log}");
    }
}

#[test]
fn cells_have_range_bands_quantities_and_special_rules() {
    let rules = r#"scenario "Muster"
side Red
record Weapon { range: list of length, blast: length, one_use: bool, heavy: bool }
unit Soldier { weapons: list of Weapon }
use "weapons.csv" as Weapon
use "troops.csv" as Soldier
setup {
  for it in kinds of Weapon { say "{it}: {it.range}; {it.blast} {it.one_use} {it.heavy}." }
  for it in kinds of Soldier { say "{it}: {count(it.weapons where it == Grenade)}." }
}
turn { battle }
phase battle { nothing }
victory { ending "Dusk" after 1 turns drawn }
"#;
    let weapons =
        "Name;Range;Special Rules\nRifle;12in/24in;heavy\nGrenade;6in;Blast (2in), One use\n";
    let troops = "Name;Weapons\nSergeant;Rifle, 2x Grenade\nBomber;Grenade x3\n";
    let folder = Folder::new().with("a.scn", rules).with("troops.csv", troops);
    let folder = folder.with("weapons.csv", weapons);
    let log = folder.run("run a.scn --bot random").succeeds().stdout;
    for line in [
        "Rifle: 12in and 24in; 0in no yes.",
        "Grenade: 6in; 2in yes no.",
        "Sergeant: 2.",
        "Bomber: 3.",
    ] {
        assert!(log.contains(line), "{line} is not in {log}");
    }
}

#[test]
fn the_names_can_stand_in_any_column_under_any_heading() {
    for heading in ["Soldier", "Troop type"] {
        let troops = format!(
            "speed,skill,{heading},hit_points,cost,scout,weapons\n\
            6in,4+,Rifleman,,10,no,\"LongRifle, Knife\"\n5.5in,3+,Squad leader,2,12.5,yes,-\n"
        );
        assert_tells_all(&with_troops(troops), "run game.scn");
    }
}

#[test]
fn a_dash_or_an_empty_cell_is_none_and_a_zero_is_not() {
    let rules = cases::framed(
        "unit Man { limit: int }\nuse \"men.csv\" as Man\n\
        setup { say \"No limit: {kinds of Man where it.limit is none}.\" }",
    );
    let men = "Name,Limit\nBoss,1\nGanger,-\nHero,0\nDeputy,\n";
    let folder = Folder::new().with("game.scn", rules).with("men.csv", men);
    let story = folder.run("run game.scn --bot random").succeeds().stdout;
    assert!(story.contains("No limit: Ganger and Deputy."), "{story}");
}
