//! The log gives a roll with its sum and what it needed, as far as its reader could work them out.

use scn_engine::{Game, Journal, Reader, Step, Tone};
use scn_testing::*;

/// Plays one turn of `body` with these dice. The first option is always taken.
fn play(rules: &str, body: &str, dice: &[i64], journal: Journal) -> Game {
    let source = format!(
        r#"scenario "Drill"
        side Red, Blue
        unit Man "man" {{ skill: int = 2, armour: target, punch: dice = d3 + 1 }}
        var outcome: int
        setup {{ create Man for Red; create Man for Blue }}
        turn {{ drill }}
        phase drill {{
          let red = first(Man of Red)
          let blue = first(Man of Blue)
          {body}
        }}
        victory {{ ending "Dusk" after 1 turns drawn }}
        {rules}"#
    );
    let (mut game, mut dice) = (Game::new(compile(&source), journal), dice.iter());
    game.start().unwrap();
    while game.outcome().is_none() {
        let is_die = matches!(game.step(), Step::Chance { .. });
        let side = is_die.then(|| game.die_showing(*dice.next().unwrap()).unwrap().1.unwrap());
        game.advance(side.unwrap_or(0)).unwrap();
    }
    assert_eq!(dice.next(), None, "a die was not thrown");
    game
}

fn lines(game: &Game, seat: Option<&str>) -> Vec<String> {
    let entries = game.journal().entries().filter(|entry| entry.tone == Tone::Dice);
    entries.filter_map(|entry| entry.text_for(seat)).map(String::from).collect()
}

#[track_caller]
fn reads(rules: &str, body: &str, dice: &[i64], expected: &[&str]) {
    assert_eq!(lines(&play(rules, body, dice, Journal::full()), Some("Red")), expected);
}

#[test]
fn a_test_gives_its_modifiers_its_sum_and_its_target() {
    let rules =
        "roll steady(nerve: int, led: bool, losses: int) = 2d6 + (2 when led) - losses >= nerve";
    let made = "Steady: 2d6 rolls 3, 4 + 2 (led) - 1 (losses) = 8, needing 8 or more (nerve): yes";
    reads(rules, "if steady(8, true, 1) { nothing }", &[3, 4], &[made]);
    let missed = "Steady: 2d6 rolls 3, 4 = 7, needing 8 or more (nerve): no";
    reads(rules, "if steady(8, false, 0) { nothing }", &[3, 4], &[missed]);
}

#[test]
fn the_dice_come_first_whichever_side_they_are_written_on() {
    let line = "Drill: d6 rolls 2, needing 2 or less (skill): yes";
    reads("", "if red.skill >= d6 { nothing }", &[2], &[line]);
}

#[test]
fn a_test_for_failure_does_not_read_as_a_success() {
    let body = "if d6 < red.armour { nothing }
        red.armour = 5+
        repeat 2 times { if d6 < red.armour { nothing } }";
    let expected = [
        "Drill: d6 rolls 3, with no chance",
        "Drill: d6 rolls 2, which is below 5 (armour)",
        "Drill: d6 rolls 5, which is not below 5 (armour)",
    ];
    reads("", body, &[3, 2, 5], &expected);
}

#[test]
fn both_sides_of_a_contest_are_one_line() {
    let rules = "roll attack_wins(attack: int, defence: int) = 2d6 + attack > 2d6 + defence
        roll contest(attack: int, defence: int) = d6 + attack - d6 - defence";
    let expected = [
        "Attack wins: 2d6 rolls 1, 2 + 5 (attack) = 8, against 2d6 rolls 2, 4 + 3 (defence) = 9: no",
        "Contest: d6 rolls 6 + 1 (attack) = 7, against d6 rolls 2 + 2 (defence) = 4: ahead by 3",
    ];
    let body = "if attack_wins(5, 3) { nothing }; outcome = contest(1, 2)";
    reads(rules, body, &[1, 2, 2, 4, 6, 2], &expected);
}

#[test]
fn dice_that_are_counted_kept_or_thrown_again_say_so_in_words() {
    let rules = "roll saves(blows: int, armour: target) = (blows)d6cs>=armour";
    let counted = "Saves: 3d6 rolls 1, 5, 6, each needing 5 or more: 2 successes";
    reads(rules, "outcome = saves(3, 5+)", &[1, 5, 6], &[counted]);
    let hopeless = "Saves: d6 rolls 6, with no chance: no successes";
    reads(rules, "outcome = saves(1, blue.armour)", &[6], &[hopeless]);
    reads(rules, "outcome = saves(0, 5+)", &[], &[]);
    let kept = "Drill: 2d8 rolls 7, 8 (keeping the lowest) + 2 (skill) = 9";
    reads("", "outcome = 2d8kl1 + red.skill", &[7, 8], &[kept]);
    reads("", "outcome = d6ro1", &[1, 4], &["Drill: d6 rolls 1, 4 (rerolling 1) = 4"]);
    reads("", "outcome = red.punch", &[2], &["Drill (punch): d3 rolls 2 + 1 = 3"]);
    reads(
        "",
        "outcome = max(0, d6 - d4)",
        &[1, 3],
        &["Drill: d6 rolls 1 - d4 rolls 3, but at least 0 = 0"],
    );
}

#[test]
fn a_result_that_is_tested_later_gets_a_line_for_that() {
    let rules = "roll earshot(noise: int) = d8 + noise
        roll heard(gap: length, noise: int) = gap <= earshot(noise) * 1in";
    let expected = [
        "Earshot: d8 rolls 7 + 3 (noise) = 10",
        "Heard: 10in (earshot), needing 9in or more (gap): yes",
    ];
    reads(rules, "if heard(9in, 3) { nothing }", &[7], &expected);
    let expected =
        ["Drill (charge): d6 rolls 5 + 2 (skill) = 7", "Drill: 7 (charge), needing 8 or more: no"];
    reads("", "let charge = d6 + red.skill; if charge >= 8 { nothing }", &[5], &expected);
}

#[test]
fn a_table_gives_its_column_its_shift_and_its_result() {
    let rules = "type Result: one of NE, DR, DE
        table combat(odds: fraction, shift: int, ground: int) by d6 + ground across odds shifted by shift {
               1:1 | 2:1 | 3:1
          ..3: NE  | NE  | DR
          4+:  DR  | DR  | DE
        }";
    let line = "Combat: 10 1/2 (odds) gives column 3:1, shifted 1 left to 2:1; d6 rolls 4 - 1 (ground) = 3: NE";
    reads(rules, "let result = combat(21/2, -1, -1)", &[4], &[line]);
    let line = "Combat: 1 (odds) gives column 1:1, which cannot shift further left; d6 rolls 4: DR";
    reads(rules, "let result = combat(1, -2, 0)", &[4], &[line]);
}

#[test]
fn a_die_is_told_before_a_choice_that_is_added_to_it() {
    let game =
        play("", r#"outcome = d6 + choose "Spend" by Red from [0, 1]"#, &[4], Journal::full());
    let tones: Vec<_> = game.journal().entries().map(|entry| entry.tone).collect();
    let at = |tone| tones.iter().position(|&it| it == tone).unwrap();
    assert!(at(Tone::Dice) < at(Tone::Order));
}

#[test]
fn a_quiet_roll_is_not_told() {
    reads("", "outcome = quietly (d6 + red.skill); outcome = d4", &[6, 2], &["Drill: d4 rolls 2"]);
}

/// Red must read the same whatever `SECRET` is, and the referee must not.
#[track_caller]
fn keeps_secret(rules: &str, body: &str, expected: &str) {
    let [one, other] = ["0", "3"].map(|secret| {
        let [rules, body] = [rules, body].map(|text| text.replace("SECRET", secret));
        play(&rules, &body, &[4], Journal::full())
    });
    assert_eq!(lines(&one, Some("Red")), [expected]);
    assert_eq!(lines(&other, Some("Red")), [expected]);
    assert_eq!(lines(&one, Some("*")), lines(&other, Some("*")));
    assert_ne!(lines(&one, None), lines(&other, None));
}

const TEST: &str = "roll check(bonus: int) = d6 + bonus >= 6\n";
const WITHHELD: &str = "Check: d6 rolls 4 + a secret number, needing 6 or more";

#[test]
fn a_secret_value_stays_out_of_a_sum_however_it_gets_there() {
    let rules = format!(
        "{TEST}extend side {{ luck: int secret }}
        setup {{ Blue.luck = SECRET }}
        define fortune(army: side) = army.luck
        procedure attempt(bonus: int) {{ if check(bonus) {{ nothing }} }}
        event tried(bonus: int) {{ attempt(bonus) }}"
    );
    for body in [
        "if check(Blue.luck) { nothing }",
        "attempt(fortune(Blue))",
        "let bonus = Blue.luck; Blue.luck = 0; attempt(bonus)",
        "let bonus = 0; if Blue.luck > 0 { bonus = 1 }; attempt(bonus)",
        "if Blue.luck > 0 { attempt(1) } else { attempt(0) }",
        "raise tried(Blue.luck)",
    ] {
        keeps_secret(&rules, body, WITHHELD);
    }
    let game = play(&rules.replace("SECRET", "3"), "attempt(fortune(Blue))", &[4], Journal::full());
    assert_eq!(
        lines(&game, Some("Blue")),
        ["Check: d6 rolls 4 + 3 (bonus) = 7, needing 6 or more: yes"]
    );
}

#[test]
fn a_secret_target_is_withheld_with_the_answer() {
    let rules = "var lock: int secret to Blue\nsetup { lock = 3 + SECRET }";
    keeps_secret(rules, "if d6 >= lock { nothing }", "Drill: d6 rolls 4, against a secret number");
    keeps_secret(rules, "outcome = d6cs>=lock", "Drill: d6 rolls 4");
    keeps_secret(
        rules,
        "if (if lock > 3 then d6 >= 5 else d6 >= 2) { nothing }",
        "Drill: d6 rolls 4",
    );
}

#[test]
fn what_rests_on_a_secret_rule_or_a_concealed_unit_is_withheld() {
    let modifier = r#"secret charm to Blue { modifier "Charm" for m: Man { skill += SECRET } }"#;
    keeps_secret(&format!("{TEST}{modifier}"), "if check(red.skill) { nothing }", WITHHELD);
    let masked = format!("{TEST}unit Spy: Man {{ masked as Man, skill SECRET }}");
    keeps_secret(
        &masked,
        "let spy = create Spy for Blue; if check(spy.skill) { nothing }",
        WITHHELD,
    );
    let hidden = format!(
        "{TEST}unit Snare {{ hidden }}\nsetup {{ repeat SECRET times {{ create Snare for Blue }} }}"
    );
    keeps_secret(&hidden, "if check(count(Snare)) { nothing }", WITHHELD);
}

#[test]
fn a_known_unit_is_told_of_in_full_beside_concealed_ones() {
    let rules = format!(
        "{TEST}unit Spy: Man {{ masked as Man }}
        unit Snare {{ hidden }}
        setup {{ create Spy for Blue; create Snare for Blue }}"
    );
    let line = "Check: d6 rolls 4 + 2 (bonus) = 6, needing 6 or more: yes";
    reads(&rules, "if check(blue.skill) { nothing }", &[4], &[line]);
    reads(
        &rules,
        "if check(count(units of Blue where it is not hidden)) { nothing }",
        &[4],
        &[line],
    );
}

#[test]
fn what_has_been_said_or_cannot_apply_is_no_secret() {
    let rules = format!(
        r#"{TEST}var luck: int secret to Blue
        setup {{ luck = 2 }}
        unit Hero: Man
        modifier "Lucky" for h: Hero {{ skill += luck }}
        procedure announced(bonus: int): int {{ say "Blue adds {{bonus}}."; return bonus }}"#
    );
    let line = "Check: d6 rolls 4 + 2 (bonus) = 6, needing 6 or more: yes";
    reads(&rules, "if check(blue.skill) { nothing }", &[4], &[line]);
    reads(&rules, "if check(announced(luck)) { nothing }", &[4], &[line]);
    reads(&rules, r#"let n = luck; say "It is {n}."; if check(n) { nothing }"#, &[4], &[line]);
    let whispered =
        r#"let n = luck; secretly to Blue { say "It is {n}." }; if check(n) { nothing }"#;
    reads(&rules, whispered, &[4], &[WITHHELD]);
    reads(
        &rules,
        "let hero = create Hero for Blue; if check(hero.skill) { nothing }",
        &[4],
        &[WITHHELD],
    );
}

#[test]
fn bots_are_told_the_same_with_or_without_a_log_for_people() {
    let digest = |journal| {
        let game = play(TEST, "if check(red.skill) { nothing }", &[4], journal);
        game.journal().digest(Reader::Seat(game.rules().party_named("Red").unwrap()))
    };
    assert_eq!(digest(Journal::full()), digest(Journal::digests(1)));
}
