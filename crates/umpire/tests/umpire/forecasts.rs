//! What a preview says of a whole order. The odds here were worked out by hand.

use std::collections::BTreeSet;

use scn_umpire::Preview;
use serde_json::json;

use super::*;

const RAID: &str = include_str!("raid.scn");
const AMBUSH: &str = include_str!("ambush.scn");
const LORD: u32 = 2;
const THRALL: u32 = 3;

fn preview(source: &str, action: &str, picks: Value) -> Preview {
    let mut umpire = start(source, 1);
    umpire.preview(who(&umpire, "Red"), &order(action, picks)).unwrap()
}

/// Of an action with this body, added to the raid with some more rules.
fn trial(body: &str, rules: &str) -> Preview {
    preview(&format!("{RAID}{rules}\naction \"Try\" by Red {{\n{body}\n}}"), "Try", json!([]))
}

fn lines(preview: &Preview) -> Vec<String> {
    let line = |it: &scn_engine::Consequence| format!("{:.2} {}", it.percent, it.text);
    preview.forecast.consequences.iter().map(line).collect()
}

#[track_caller]
fn percent(preview: &Preview, words: &str) -> f64 {
    let found = preview.forecast.consequences.iter().find(|it| it.text.contains(words));
    found.unwrap_or_else(|| panic!("no {words:?} in {:#?}", lines(preview))).percent
}

#[track_caller]
fn assert_chance(preview: &Preview, words: &str, chance: f64) {
    assert!(preview.forecast.exact, "{:?}", preview.forecast.notes);
    let given = percent(preview, words);
    assert!((given - 100.0 * chance).abs() < 1e-4, "{words}: {given}, not {chance}");
}

/// Each of three dice hits and is not saved one time in three. Two or more do so 7 times in 27.
#[test]
fn it_goes_through_saves_collapses_points_and_the_ending() {
    let shot = preview(RAID, "Shoot", json!([LORD]));
    let expected = [
        "25.93 The game ends (\"Rout\"), won by Red.",
        "25.93 5 of the units of Blue are removed from play.",
        "25.93 Lord #2 is killed.",
        "25.93 3 points are scored for Red.",
        "44.44 Lord #2 loses 1 wound.",
        "29.63 Nothing comes of it.",
    ];
    assert_eq!(lines(&shot), expected);
    assert_chance(&shot, "is killed", 7.0 / 27.0);
    assert_eq!(shot.forecast.notes, ["Exact odds."]);
    assert!(!shot.forecast.depends_on_secret && !shot.forecast.routine && shot.shifts.is_empty());

    let bounty = preview(RAID, "Shoot", json!([THRALL]));
    assert_chance(&bounty, "Your gold goes from 5 to 7.", 19.0 / 27.0);
}

#[test]
fn what_is_certain_is_said_once_for_all_the_units_that_it_befalls() {
    let expected = ["100.00 5 units (thrall) are removed from play."];
    assert_eq!(lines(&trial("remove Thrall", "")), expected);
    let doubled = format!("{RAID}var looted: int\nextend action \"Loot\" {{ actor.gold += 3 }}");
    assert_eq!(
        lines(&preview(&doubled, "Loot", json!([]))),
        ["100.00 Your gold goes from 5 to 11."]
    );
}

#[test]
fn a_roll_that_is_made_until_it_is_decided_is_exact() {
    let duel = trial(
        "let lead = 0\nwhile lead == 0 { lead = d6 + 1 - d6 }\nif lead > 0 { actor.gold += 1 }",
        "",
    );
    assert_chance(&duel, "gold", 21.0 / 31.0);
}

/// A thrall lives through twelve throws with a chance of 0.9 to the twelfth.
#[test]
fn too_many_branches_are_sampled_and_always_alike() {
    let body = "repeat 12 times { for t in Thrall {\nactor.gold += d20\nif d10 == 1 { remove t }\n} }\n\
                if count(Thrall) >= 3 { remove the Archer }";
    let storm = trial(body, "");
    let (lives, falls) = (0.9_f64.powi(12), 1.0 - 0.9_f64.powi(12));
    let three_live =
        10.0 * lives.powi(3) * falls.powi(2) + 5.0 * lives.powi(4) * falls + lives.powi(5);
    assert!((percent(&storm, "Archer #1 is removed") - 100.0 * three_live).abs() < 3.0);
    let trials = storm.forecast.trials.unwrap();
    assert!(!storm.forecast.exact && trials >= 1000, "{trials}");
    assert_eq!(storm.forecast.notes, [format!("Estimated from {trials} trials.")]);
    assert_eq!(trial(body, ""), storm);
}

#[test]
fn it_says_what_it_assumes_of_decisions() {
    let wager = "let stake = choose \"Stake\" by Red from [1, 3]\n";
    let blind = trial(&format!("{wager}if d6 <= stake {{ actor.gold += 1 }}"), "");
    assert_chance(&blind, "gold", 1.0 / 3.0);
    assert!(blind.forecast.notes[0].contains("any answer to \"Stake\" is as likely as another"));

    let free =
        trial(&format!("{wager}actor.gold -= stake\nif stake == 3 {{ remove the Lord }}"), "");
    assert_eq!(lines(&free), ["100.00 Your gold goes from 5 to 2 or 4."]);
    assert_eq!(free.forecast.notes, ["The rest depends on the answer to \"Stake\"."]);

    let parry = "action \"Parry\" by Blue before killed(victim) { cancel }";
    let shot = preview(&format!("{RAID}{parry}"), "Shoot", json!([LORD]));
    assert_chance(&shot, "is killed", 7.0 / 27.0);
    assert_eq!(shot.forecast.notes[0], "This assumes that nobody interrupts with \"Parry\".");

    let again = trial("actor.gold -= 1\nRed acts\nremove the Lord", "");
    assert_eq!(lines(&again), ["100.00 Your gold goes from 5 to 4."]);
    assert_eq!(again.forecast.notes, ["It leads on to more play, which is left out."]);
}

#[test]
fn an_endless_order_is_given_up() {
    let endless = trial("while (choose \"Again?\" by Red) or true { actor.gold += d6 }", "");
    assert!(endless.forecast.notes.contains(&"It cannot be worked out to its end.".to_owned()));
}

#[test]
fn an_order_that_would_achieve_nothing_says_so() {
    let first = |action, picks| {
        let preview = preview(RAID, action, picks);
        preview.forecast.achieves_nothing.then(|| preview.forecast.consequences[0].text.clone())
    };
    assert_eq!(first("Rest", json!([])), None, "it is meant as a pass");
    let idle = trial("if actor.gold > 9 { actor.gold -= 1 }", "");
    assert_eq!(lines(&idle), ["100.00 This order would achieve nothing."]);
    let short = "This order would achieve nothing against lord #2.";
    assert_eq!(first("Charge", json!([LORD])).unwrap(), short);
    assert_eq!(first("Walk", json!(["B1"])), None);
    assert!(preview(RAID, "Walk", json!(["B1"])).forecast.routine);
    assert!(!trial("orders_given += 1", "").forecast.achieves_nothing);
    assert_eq!(lines(&trial("say \"{actor} jeers.\"", "")), ["100.00 Red jeers."]);
}

#[test]
fn it_stops_at_a_secret_and_tells_nothing_of_it() {
    let hoard = |value: i64| format!("var hoard: int secret to Blue\nsetup {{ hoard = {value} }}");
    let raid = |value| trial("reveal hoard\nactor.gold += max(hoard, 3)", &hoard(value));
    assert_eq!(lines(&raid(6)), ["100.00 You learn hoard."]);
    assert_eq!(raid(6).forecast.notes, ["The outcome rests on what you do not know: hoard."]);
    assert!(raid(6).forecast.depends_on_secret && !raid(6).forecast.exact);
    assert_eq!(raid(6), raid(1));

    let gamble = trial("if d4 == 1 { actor.gold += hoard } else { actor.gold -= 1 }", &hoard(6));
    assert_eq!(lines(&gamble), ["75.00 Your gold goes from 5 to 4."]);
    assert!(gamble.forecast.notes[0].starts_with("In 25% of cases"));
}

#[test]
fn no_way_into_a_secret_block_shows_what_is_in_it() {
    let uses = [
        "on moved when toll() > 3 { Red.gold -= 1 }",
        "victory { points \"Toll\" to Red on moved: toll() }",
        "victory { ending \"Ruin\" when toll() > 3 and (the Archer).place == B1 }",
        "secret plot to Blue { victory { ending \"Ruin\" when toll() > 3 and (the Archer).place == B1 } }",
        "extend action \"Walk\" { if toll() > 3 { end turn } }",
        "extend action \"Walk\" { charge() }",
    ];
    for rule in uses {
        let walk = |toll: i64| {
            let secret = format!(
                "secret dues to Blue {{\ndefine toll() = {toll}\nprocedure charge() {{ Red.gold -= toll() }}\n}}"
            );
            preview(&format!("{RAID}{secret}\n{rule}"), "Walk", json!(["B1"])).forecast
        };
        assert_eq!(walk(1), walk(6), "{rule}");
    }
}

#[test]
fn a_masked_unit_stays_masked_whatever_the_order_does_to_it() {
    for body in ["reveal foe", "foe.side = Red", "remove foe"] {
        let rules = format!(
            "action \"Try\" by Red {{\npick foe from Shape\n{body}\nif foe is Knight {{ actor.purse += 1 }}\n}}"
        );
        let against = |kind: &str| {
            let source = edited(AMBUSH, "create Knight", &format!("create {kind}"));
            preview(&format!("{source}{rules}"), "Try", json!([2]))
        };
        assert_eq!(against("Knight"), against("Page"), "{body}");
        assert!(against("Knight").forecast.depends_on_secret, "{body}");
    }
}

#[test]
fn an_ending_that_only_seems_to_have_come_is_not_foretold() {
    let source = format!("{AMBUSH}victory {{ ending \"Cleared\" when no(Lurker) won by Red }}");
    assert_eq!(
        lines(&preview(&source, "Buy", json!([1]))),
        ["100.00 Your purse goes from 5 to 3."]
    );
}

/// The skirmish pack's table gives 1 to a shove, 2 or 3 to a wound, and more to a kill.
#[test]
fn a_shot_in_the_skirmish_pack_has_the_odds_of_its_table() {
    let source = "scenario \"Butts\"\nuse skirmish\nside Red, Blue\n\
        unit Archer \"archer\": Figure { range 24in, aim 3 }\n\
        map Field of 24in by 24in { Zone Lane box (0, 0) to (4, 24) }\n\
        setup {\ncreate Archer for Red at point(5in, 5in)\ncreate Archer for Blue at point(10in, 5in)\n}\n\
        turn { orders(Red) }\nvictory { ending \"Dusk\" after 1 turns }";
    let shot = preview(source, "Shoot", json!([2, [1]]));
    assert_chance(&shot, "Archer #2 is killed", 6.0 / 36.0);
    assert_chance(&shot, "Archer #2 gains 1 wound", 9.0 / 36.0);
    assert_chance(&shot, "Archer #2 moves 1in", 6.0 / 36.0);
}

/// Three of the four cards are blanks, and two are drawn.
#[test]
fn cards_are_drawn_by_what_the_seat_has_seen() {
    let cards = "card Omen\ncard Blank: Omen { copies 3 }\ncard Jackpot: Omen\ndeck of Omen\n\
                 hand of Omen";
    let draw = trial(
        "draw 2 from deck to actor.hand\nif Jackpot is in actor.hand { actor.gold += 1 }",
        cards,
    );
    assert_chance(&draw, "gold", 0.5);
}

/// Lets the doctrines play for the people, and previews each kind of order once in three turns.
fn tour(rules: &Arc<Rules>, decisions: usize, mut look: impl FnMut(&Preview)) {
    let (mut umpire, mut seen) = (Umpire::start(seating(rules), 1).unwrap(), BTreeSet::new());
    for _ in 0..decisions {
        let Some(who) = umpire.asked_people().next() else {
            umpire.play_bot();
            continue;
        };
        let scene = umpire.scene(who);
        for offer in scene.view.decision.unwrap().options {
            let Choice::Action(action, _) = &offer.choice else { continue };
            if seen.insert((action.clone(), scene.view.turn / 3)) {
                look(&umpire.preview(who, &offer.choice).unwrap());
            }
        }
        umpire.command(who, &Command::Delegate { ticket: scene.ticket }).unwrap();
        umpire.play_bot();
    }
}

#[test]
fn no_preview_of_a_bundled_scenario_shows_code_or_an_inner_name() {
    for (name, rules) in scenarios() {
        tour(rules, 60, |preview| {
            let texts = preview.forecast.consequences.iter().map(|it| &it.text);
            let roll = preview.roll.iter().map(|roll| &roll.name);
            for text in texts.chain(&preview.forecast.notes).chain(roll) {
                let letters: Vec<char> = text.chars().collect();
                let is_code = letters.windows(2).any(|pair| {
                    pair[0].is_lowercase() && (pair[1].is_uppercase() || pair[1] == '(')
                        || pair[0] == '.' && pair[1].is_alphabetic()
                });
                assert!(!is_code && !text.contains(['_', '{', '`']), "{name}: {text}");
            }
            assert!(preview.forecast.consequences.len() <= 8, "{name}");
        });
    }
}
