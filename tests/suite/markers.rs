//! A marker is planted in every kind of secret, and sought in all that each reader can be shown.

use std::collections::BTreeMap;

use scn_engine::{Choice, Reader};
use scn_ir::Clearance;
use scn_playtest::Lineup;
use scn_rulebook::Shelf;
use scn_umpire::{Seating, Umpire, Who};
use serde_json::json;

use crate::support::*;

const SOURCE: &str = include_str!("../leaks/markers.scn");

fn has_marker(text: &str) -> bool {
    text.to_lowercase().contains("okapi") || text.contains("7171")
}

/// By where it was shown: all that a reader is given now, and all that it can ask for.
fn look(umpire: &mut Umpire, who: Who, shown: &mut BTreeMap<&str, String>) {
    let mut note = |place, text: String| shown.entry(place).or_default().push_str(&text);
    let scene = umpire.scene(who);
    note("scene", json!(scene).to_string());
    note("rulebook", json!(*umpire.rulebook(who)).to_string());
    note("log", json!(umpire.log(who, who).unwrap()).to_string());
    note("picture", scn_render::svg::draw(&scene.view, ""));
    note("picture", scn_render::text::draw(&scene.view).concat());
    note("program", format!("{:?}", umpire.game().known_state(umpire.reader(who)).program()));
    for offer in scene.view.decision.iter().flat_map(|decision| &decision.options) {
        note("preview", format!("{:?}", umpire.preview(who, &offer.choice)));
    }
    for form in &scene.forms {
        note("picks", format!("{:?}", umpire.next_pick(who, &form.action, &[])));
        note(
            "refusal",
            format!("{:?}", umpire.preview(who, &Choice::Action(form.action.clone(), vec![]))),
        );
    }
    // A near miss must not be answered with the name that was meant.
    note("refusal", format!("{:?}", umpire.next_pick(who, "Okap action", &[])));
}

/// What one reader is shown in the course of several games, up to the end of each.
fn shown_to(name: &str) -> BTreeMap<&'static str, String> {
    let (rules, mut shown) = (compile(SOURCE), BTreeMap::new());
    for seed in 0..6 {
        let lineup = Lineup::standard(rules.clone()).unwrap();
        let seating = Seating { lineup, people: rules.players().collect(), real_dice: false };
        let mut umpire = Umpire::start(seating, seed).unwrap();
        let (reader, mut choices) =
            (umpire.who_named(name).unwrap(), scn_engine::Stream::new(seed));
        loop {
            let Some(asked) = umpire.asked_people().next() else { break };
            look(&mut umpire, reader, &mut shown);
            let options = umpire.scene(asked).view.decision.unwrap().options;
            umpire.choose(asked, &options[choices.below(options.len())].choice).unwrap();
        }
        assert!(umpire.game().outcome().is_some(), "{:?}", umpire.fault());
        // The end makes the secret rows of points known, and nothing else.
        let log = json!(umpire.log(reader, reader).unwrap()).to_string();
        let rulebook = json!(*umpire.rulebook(reader)).to_string();
        let row = ["Okapi points", "Okapi: a secret row", "71714"];
        let at_the_end = row.iter().fold(log + &rulebook, |text, part| text.replace(part, ""));
        shown.entry("end").or_default().push_str(&at_the_end);
    }
    shown
}

#[test]
fn no_marker_reaches_another_seat_or_a_spectator() {
    for name in ["Red", "spectator"] {
        for (place, text) in shown_to(name) {
            let found: Vec<_> =
                text.split(['"', '\n']).filter(|it| has_marker(it)).take(5).collect();
            assert!(found.is_empty(), "{name}'s {place} has {found:?}");
        }
    }
}

#[test]
fn the_seat_that_knows_the_secrets_is_shown_markers_in_all_the_same_places() {
    for (place, text) in shown_to("Blue") {
        assert!(has_marker(&text), "{place}");
    }
}

#[test]
fn only_the_sheets_of_those_who_know_have_markers() {
    let pages = scn_handouts::pages(&compile(SOURCE)).unwrap();
    let marked = pages.iter().filter(|page| has_marker(&page.html)).map(|page| page.file.as_str());
    let secret_map = ["referee-map-secret.html", "referee-map-secret-tiles.html"];
    assert_eq!(Vec::from_iter(marked), [secret_map, ["seat-blue.html", "referee.html"]].concat());
}

/// Otherwise the tests above would pass for a marker that the compiler had dropped.
#[test]
fn the_referee_knows_every_marked_doc_comment_and_text() {
    let everything = format!("{:?}", {
        let mut program = scn_ir::Program::clone(&compile(SOURCE).known_to(Clearance::referee()));
        program.sources.clear();
        program
    });
    let marked = SOURCE.split(['"', '\n', '{']).filter_map(|it| it.split_once("Okapi: "));
    let lost: Vec<_> =
        marked.filter(|(_, words)| !everything.contains(words)).map(|it| it.1).collect();
    assert_eq!(lost, ["a doc comment on a secret."]);
}

#[test]
fn a_secret_is_shown_to_a_seat_from_when_it_is_revealed() {
    let source = format!("{SOURCE}\non turn_end {{ reveal okapi_secret to Red }}");
    let game = played(&lineup(&compile(&source), "random"), 1);
    let knows = |reader| {
        json!(*Shelf::default().rulebook(&game, reader))
            .to_string()
            .contains("an extension of an action")
    };
    assert!(knows(seat(game.rules(), "Red")) && !knows(Reader::Spectator));
}

#[test]
fn a_seat_reads_a_secret_field_as_declared_and_not_as_its_kind_starts_it() {
    let rules = "phase counting { say \"{as Red: (the Hoard).gold}, {as Blue: (the Hoard).gold}\" }\n\
                 setup { play counting }";
    let game = played(&lineup(&compile(&format!("{SOURCE}\n{rules}")), "random"), 1);
    assert!(game.journal().entries().any(|entry| entry.text == "0, 71712"));
}

#[test]
fn the_raiders_of_egypt_read_nothing_of_the_ambush() {
    let rules = scenario("egypt-raid");
    let rulebook =
        json!(*Shelf::default().rulebook(&after(rules, &[]), seat(rules, "Sherden"))).to_string();
    let pages = scn_handouts::pages(rules).unwrap();
    let has_it = |text: &str| {
        ["in the ruin", "at the ruin", "of the ruin"].iter().any(|it| text.contains(it))
    };
    let told = pages.iter().filter(|page| has_it(&page.html)).map(|page| page.file.as_str());
    assert_eq!(Vec::from_iter(told), ["seat-dead.html", "referee.html"]);
    assert!(!rulebook.contains("ruin"), "{rulebook}");
}
