//! Exact odds, against every way that play can go and against figures worked out by hand.

use std::collections::BTreeMap;

use num_rational::BigRational;
use num_traits::{One as _, Pow as _};
use scn_engine::{Game, Journal, Reader};
use serde_json::Value;

use crate::support::*;

type Distribution = BTreeMap<String, BigRational>;

const RULES: &str = r#"
scenario "Dice"
side Red
var result: int
turn { throwing }
victory { ending "Done" drawn }
table wounds(bonus: int) by d4 + bonus { ..2: 0; 3, 4: d2; else: 5 }
roll volley(shots: int): int = if shots == 0 then 0 else volley(shots - 1) + wounds(shots)
roll streak() {
  let run = 0
  while run < 4 and d3 > 1 { run += 1 }
  return run
}
"#;

fn ratio(text: &str) -> BigRational {
    text.parse().unwrap()
}

fn odds(expression: &str) -> Value {
    let folder = Folder::new().with("dice.scn", format!("{RULES}phase throwing {{ nothing }}"));
    folder.run(&format!("odds dice.scn '{expression}' --json")).succeeds().json()
}

fn distribution(odds: &Value) -> Distribution {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let outcomes = odds["outcomes"].as_array().unwrap().iter();
    outcomes.map(|outcome| (text(&outcome["value"]), ratio(&text(&outcome["p"])))).collect()
}

/// Plays every branch, one die at a time. This shares no arithmetic with `scn odds`.
fn enumerate(expression: &str) -> Distribution {
    fn visit(game: &mut Game, chance: BigRational, results: &mut Distribution) {
        let (count, state) = (game.step().branches(), game.state().clone());
        if count == 0 {
            let result = game.view(Reader::Referee).variables["result"].to_string();
            *results.entry(result).or_default() += &chance;
        }
        for index in 0..count {
            game.restore(&state, &Journal::off());
            follow(game, &[index]);
            visit(game, &chance / BigRational::from_integer(count.into()), results);
        }
    }
    let phase = format!("phase throwing {{ result = {expression}; end \"Done\" }}");
    let (mut game, mut results) = (after(&compile(&format!("{RULES}{phase}")), &[]), [].into());
    visit(&mut game, BigRational::one(), &mut results);
    results
}

#[test]
fn symbols_kept_dice_and_worked_out_targets() {
    let odds = |expression: &str| {
        let report = scn(&["odds", "tests/language/dice-values.scn", expression, "--json"]);
        let outcomes = report.succeeds().json()["outcomes"].as_array().unwrap().clone();
        let shown = outcomes.iter().map(|it| format!("{} {}", it["value"], it["p"]));
        shown.collect::<Vec<_>>().join(", ").replace('"', "")
    };
    assert_eq!(odds("count(battle(2) where it == infantry)"), "0 9/25, 1 12/25, 2 4/25");
    assert_eq!(odds("2d[infantry, flag] ro==flag == [flag, flag]"), "false 15/16, true 1/16");
    assert_eq!(odds("twice(Bow.damage + 1)"), "4 1/9, 5 2/9, 6 1/3, 7 2/9, 8 1/9");
    assert_eq!(odds("d6 ro<Fighter.skill cs>=to_wound(1, 2)"), "0 1/2, 1 1/2");
    assert_eq!(odds("d4rr<(2 * d3)"), "1 1/12, 2 7/36, 3 7/36, 4 19/36");
}

#[test]
fn odds_agree_with_play_for_each_form() {
    let forms = "d6; 2D8; 3d4 - d6; d%; d66; 2d66; d[2, 3, 3, 4, 4, 5]; 3d[-1, 0, 1]; (d3)d4; \
        (d2 - 1)d6; 4d4kh3; 3d6kl1; 4d4dh1; 4d4dl2; 3d[5, 1, 1, 3]kh2; 2d6ro1; 2d4ro<=2; 2d4ro>3; \
        d6!; 2d3!; d[1, 4, 4]!; 4d4cs>=3; 3d6cs==6; 3d6cs<3; 2d3!cs>=2; \
        2d3!kh1; 3d4ro1kh2; d3ro1!; 3d4ro1cs>=3; max(d6, d6) * d2; \
        if d6 is 4+ then d4 else 0; random([1, 2, 2, 7]); first(shuffled([1, 2, 3])) + d2; \
        sum(d3 for 1..3); wounds(1); volley(3); streak()";
    for form in forms.split("; ") {
        assert_eq!(distribution(&odds(form)), enumerate(form), "{form}");
    }
}

/// Play can reroll without end, so these are compared with dice that lack the faces.
#[test]
fn rerolling_until_another_face_shows_is_a_die_without_that_face() {
    let forms = [
        ("2d6rr<=2", "2d[3, 4, 5, 6]"),
        ("3d4rr4dl1", "3d3dl1"),
        ("3d4rr1cs>=3", "3d[2, 3, 4]cs>=3"),
    ];
    for (form, plain) in forms {
        assert_eq!(distribution(&odds(form)), enumerate(plain), "{form}");
    }
}

#[test]
fn means_and_chances_worked_out_by_hand() {
    let means = [
        ("2d6", "7"),
        ("d%", "101/2"),
        ("d66", "77/2"),
        ("4d6kh3", "15869/1296"),
        ("2d20kl1", "287/40"),
        ("d6ro1", "47/12"),
        ("d6rr1", "4"),
        ("5d6cs>=5", "5/3"),
        ("2d6 >= 8", "5/12"),
        ("d6 / 2", "7/4"),
        ("d6 * 2in", "7"),
    ];
    for (expression, mean) in means {
        assert_eq!(odds(expression)["mean"], mean, "{expression}");
    }
}

#[test]
fn big_pools_are_exact() {
    let one_in = |sides: &str, dice: u32| ratio(sides).recip().pow(dice);
    let sum = odds("50d6");
    assert_eq!(sum["mean"], "175");
    assert_eq!(distribution(&sum)["299"], one_in("6", 50) * ratio("50"));

    let best = distribution(&odds("10d10kh3"));
    assert_eq!(best["3"], one_in("10", 10));
    // At least three tens: all but 9^10 + 10 * 9^9 + 45 * 9^8 of the throws.
    assert_eq!(best["30"], one_in("10", 10) * ratio("701908264"));
    assert_eq!(best.values().sum::<BigRational>(), BigRational::one());

    assert_eq!(odds("100d6cs>=5")["mean"], "100/3");
    assert_eq!(odds("sum(d6 for 1..30)")["outcomes"], odds("30d6")["outcomes"]);
}

#[test]
fn exploding_dice_state_their_cut_off() {
    let exploding = odds("d6!");
    assert_eq!(exploding["explosion_limit"], 10);
    assert_eq!(distribution(&exploding)["66"], ratio("1/6").pow(11_u32));
    assert!(!distribution(&exploding).contains_key("6"));
    assert!(scn(&["odds", "d6!"]).succeeds().stdout.contains("at most 10 times"));
}

#[test]
fn the_chart() {
    insta::assert_snapshot!(scn(&["odds", "2d4"]).succeeds().stdout);
}

#[test]
fn odds_use_what_set_up_fixes_and_name_what_they_assume() {
    let source = r#"scenario "Volleys"
side Red
var bonus: int
var smoke: int
unit Archer { skill: target = 3+ }
setup { bonus = 2; smoke = 1; create Archer for Red }
turn { volley }
phase volley { smoke += 1 }
victory { ending "Dusk" after 2 turns drawn }
"#;
    let folder = Folder::new().with("a.scn", source);
    let asked = |expression: &str| {
        let odds = folder.run(&format!("odds a.scn '{expression}' --json")).succeeds().json();
        (odds["mean"].clone(), odds["assumed"].to_string())
    };
    assert_eq!(asked("d6 + bonus >= 6"), ("1/2".into(), "[]".into()));
    assert_eq!(asked("d6 + bonus - smoke >= 6"), ("1/3".into(), r#"["`smoke` = 1"]"#.into()));
    let (mean, assumed) = asked("d6 is (the Archer).skill");
    assert!(mean == "2/3" && assumed.contains("the units in play"), "{mean} {assumed}");
    let chart = folder.run("odds a.scn 'd6 + smoke'").succeeds().stdout;
    assert!(chart.contains("This assumes `smoke` = 1, as when set-up ends"), "{chart}");
}

#[test]
fn a_kind_stands_for_a_fresh_unit_of_it() {
    let source = r#"scenario "Assault"
side Red, Blue
terrain Clear { cover: int }
terrain Woods { cover: int = 2 }
map Field of squares {
  | . w w
  ".": Clear, "w": Woods
}
unit Foot { strength: int = 2 }
unit Guard: Foot { strength 5 }
setup { create Guard for Blue at B1 }
roll attack(all: list of Foot, hex: place) =
  d6 + sum(it.strength for all) - sum(it.strength for Foot at hex where it.side == Blue) - hex.cover
roll duel(one: Foot, other: Foot) = d6 + one.strength - other.strength + (9 when one.side == other.side)
roll scaled(odds: fraction) = d6 * odds
table tight(n: int) by n {
  1:2
  when n > 3:4
  else:0
}
roll touch(all: list of Foot, hex: place) = count(all of Red where distance(it, hex) == 1)
procedure fight() { remove Foot }
turn { war }
phase war { fight() }
victory { ending "Dusk" after 2 turns drawn }
"#;
    let folder = Folder::new().with("a.scn", source);
    for (question, mean) in [
        ("duel(Guard, Foot)", "13/2"),
        ("duel(Guard of Blue, Foot)", "31/2"),
        ("attack([Foot, Foot], Foot at Woods)", "7/2"),
        ("attack([Guard], Foot at A1)", "13/2"),
        ("attack(Guard, A1)", "17/2"),
        ("tight(1) + tight(5)", "6"),
        ("touch([Foot, Foot], Guard at A1)", "2"),
        ("touch([Foot, Foot], C1)", "2"),
        ("scaled(3:2)", "21/4"),
    ] {
        let odds = folder.run(&format!("odds a.scn '{question}' --json")).succeeds().json();
        assert_eq!(odds["mean"], mean, "{question}");
    }
    assert!(folder.run("odds a.scn 'fight()'").stderr.contains("`attack(all, hex)`"));
    let folder =
        folder.with("b.scn", format!("{source}on created(it: Foot) {{ it.strength = d6 }}"));
    assert!(folder.run("odds b.scn 'duel(Foot, Foot)'").stderr.contains("making a unit can throw"));
}
