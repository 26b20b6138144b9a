//! Tickets, written orders, standing passes, deputies, real dice, rulings and messages.

use scn_engine::Ruling;
use scn_umpire::Until;
use serde_json::json;

use super::*;

const AMBUSH: &str = include_str!("ambush.scn");

fn rule(umpire: &mut Umpire, ruling: Ruling) -> Result<(), Refusal> {
    let ticket = umpire.scene(Who::Referee).ticket;
    umpire.command(Who::Referee, &Command::Rule { ticket, ruling })
}

#[test]
fn a_stale_repeated_or_illegal_move_is_refused_and_changes_nothing() {
    let mut umpire = start(AMBUSH, 1);
    let (red, blue) = (who(&umpire, "Red"), who(&umpire, "Blue"));
    let buy =
        Command::Choose { ticket: umpire.scene(red).ticket, choice: order("Buy", json!([1])) };
    umpire.command(red, &buy).unwrap();
    assert!(umpire.command(red, &buy).unwrap_err().reason.contains("sent twice"));
    undo(&mut umpire, "Red").unwrap();
    umpire.take_unsaved();
    let state = umpire.game().state().clone();

    assert!(umpire.command(red, &buy).is_err() && umpire.command(blue, &buy).is_err());
    let refused = choose(&mut umpire, "Red", order("Buy", json!([3]))).unwrap_err();
    assert_eq!(refused.reason, "\"Buy\" is not allowed: the rules do not allow that as the number");
    assert_eq!(
        choose(&mut umpire, "Blue", Choice::Pass).unwrap_err().reason,
        "it is not your move"
    );
    assert!(choose(&mut umpire, "spectator", Choice::Pass).is_err());
    assert!(*umpire.game().state() == state && umpire.take_unsaved().is_empty());
}

#[test]
fn written_orders_come_in_any_order_unnoticed_and_replay() {
    let mut umpire = start(&read("tests/language/rounds.scn"), 1);
    assert_eq!(umpire.asked_people().count(), 3);
    let red = who(&umpire, "Red");
    let before = umpire.scene(red);
    for (name, number) in [("Green", 3), ("Blue", 1), ("Green", 2)] {
        choose(&mut umpire, name, Choice::Answer(json!(number))).unwrap();
        assert_eq!(umpire.scene(red), before);
    }
    choose(&mut umpire, "Red", Choice::Answer(json!(1))).unwrap();
    assert_eq!(umpire.game().turn(), 2);
    let file = umpire.take_unsaved();
    assert_eq!(reopened(&umpire, &file).record(), umpire.record());
}

#[test]
fn a_standing_pass_answers_an_interrupt_until_it_is_withdrawn() {
    let mut umpire = start(&edited(AMBUSH, "[1, 2]", "[1, 2, 3]"), 1);
    let blue = who(&umpire, "Blue");
    let stand = |until| Command::Stand { action: "Jeer".to_owned(), until };
    let draw_asks_blue = |umpire: &mut Umpire| {
        umpire.play_bots();
        choose(umpire, "Red", order("Draw", json!([]))).unwrap();
        umpire.play_bots();
        umpire.asked_people().eq([blue])
    };
    assert!(draw_asks_blue(&mut umpire));
    umpire.command(blue, &stand(Some(Until::GameEnd))).unwrap();
    assert!(!draw_asks_blue(&mut umpire));
    umpire.command(blue, &stand(None)).unwrap();
    assert!(draw_asks_blue(&mut umpire));
}

#[test]
fn a_doctrine_finishes_one_turn_and_no_more() {
    let mut seating = seating(scenario("thief"));
    let empire = seating.lineup.rules().party_named("Empire").unwrap();
    seating.people = vec![empire];
    let (mut umpire, empire) = (Umpire::start(seating, 3).unwrap(), Who::Player(empire));
    for turn in 0..3 {
        umpire.play_bots();
        let scene = umpire.scene(empire);
        assert_eq!((scene.view.turn, &*scene.view.decision.unwrap().side), (turn, "Empire"));
        umpire.command(empire, &Command::Delegate { ticket: scene.ticket }).unwrap();
    }
}

#[test]
fn a_seat_gets_no_brief_for_a_side_that_it_may_not_keep() {
    let mut umpire = Umpire::start(seating(scenario("thief")), 1).unwrap();
    let briefs = |umpire: &Umpire| {
        ["North", "South"].map(|it| umpire.rulebook(who(umpire, it)).briefs.clone())
    };
    assert_eq!(briefs(&umpire)[0], briefs(&umpire)[1]);
    for _ in 0..2 {
        let who = umpire.asked_people().next().unwrap();
        let scene = umpire.scene(who);
        let choice = scene.view.decision.unwrap().options.remove(0).choice;
        umpire.command(who, &Command::Choose { ticket: scene.ticket, choice }).unwrap();
    }
    assert_ne!(briefs(&umpire)[0], briefs(&umpire)[1]);
}

#[test]
fn real_dice_are_asked_for_unless_they_are_secret() {
    let source = edited(AMBUSH, "{ omen += 1 } }", "{ omen += 1 }; secretly { let luck = d6 } }");
    let seating = Seating { real_dice: true, ..seating(&compile(&source)) };
    let mut umpire = Umpire::start(seating, 1).unwrap();
    let red = who(&umpire, "Red");
    choose(&mut umpire, "Red", order("Pray", json!([]))).unwrap();
    assert_eq!(umpire.scene(red).die.unwrap().faces, [1, 2, 3, 4, 5, 6]);
    assert!(umpire.command(red, &Command::Throw { face: 7 }).is_err());
    for face in [5, 6] {
        umpire.command(red, &Command::Throw { face }).unwrap();
    }
    let scene = umpire.scene(red);
    assert_eq!((scene.die, &scene.view.variables["omen"]), (None, &json!(1)));
}

#[test]
fn rulings_fire_their_handlers_renew_the_options_and_replay() {
    let mut umpire = start(AMBUSH, 1);
    rule(&mut umpire, Ruling::Move { unit: 1, to: json!("C1") }).unwrap();
    rule(&mut umpire, Ruling::Reveal { unit: 2 }).unwrap();
    rule(&mut umpire, Ruling::Remove { unit: 2 }).unwrap();
    rule(&mut umpire, Ruling::Award { side: "Red".to_owned(), points: "1/2".to_owned() }).unwrap();
    assert!(rule(&mut umpire, Ruling::Remove { unit: 2 }).is_err());
    assert!(rule(&mut umpire, Ruling::Move { unit: 1, to: json!("Z9") }).is_err());

    let told = log(&umpire, "Red");
    rule(&mut umpire, Ruling::Move { unit: 3, to: json!("A1") }).unwrap();
    assert_eq!(log(&umpire, "Red"), told, "the lurker is hidden");
    assert!(told.contains("revealed: knight") && told.contains("1/2 (by the referee)"), "{told}");
    let scene = umpire.scene(who(&umpire, "Red"));
    assert_eq!(scene.view.sides[0].score, "3/2");
    assert!(!json!(scene.view.decision).to_string().contains("Strike"));

    for choice in [order("Walk", json!(["E1"])), Choice::Pass] {
        choose(&mut umpire, "Red", choice).unwrap();
    }
    choose(&mut umpire, "Blue", Choice::Pass).unwrap();
    let file = umpire.take_unsaved();
    assert_eq!(reopened(&umpire, &file).record(), umpire.record());
    let mut resumed = reopened(&umpire, &file).game().at(umpire
        .record()
        .lines
        .iter()
        .rev()
        .find_map(|line| line.checkpoint())
        .unwrap());
    assert_eq!(resumed.take().unwrap().view(scn_engine::Reader::Referee).sides[0].score, "3/2");
}

#[test]
fn messages_reach_only_those_addressed_and_outlast_an_undo() {
    let mut umpire = start(&read("tests/language/rounds.scn"), 1);
    choose(&mut umpire, "Red", Choice::Answer(json!(3))).unwrap();
    let whisper = Command::Message { to: vec!["blue".to_owned()], text: "Bid low.".to_owned() };
    umpire.command(who(&umpire, "Red"), &whisper).unwrap();
    assert!(umpire.command(Who::Spectator, &whisper).is_err());
    undo(&mut umpire, "Red").unwrap();
    let file = umpire.take_unsaved();
    for umpire in [&reopened(&umpire, &file), &umpire] {
        let count = |name| umpire.messages(who(umpire, name)).count();
        assert_eq!(["Red", "Blue", "Green", "spectator", "referee"].map(count), [1, 1, 0, 0, 1]);
    }
}

#[test]
fn a_spectator_sees_what_all_see_and_other_views_wait_for_the_end() {
    let mut umpire = start(AMBUSH, 1);
    let seen = json!(umpire.scene(Who::Spectator)).to_string() + &log(&umpire, "spectator");
    assert!(seen.contains("scout") && seen.contains("shape #2"), "{seen}");
    assert!(!seen.contains("knight") && !seen.contains("lurker"), "{seen}");
    assert!(umpire.log(Who::Spectator, Who::Referee).is_err());
    let (red, blue) = (who(&umpire, "Red"), who(&umpire, "Blue"));
    assert!(
        umpire.moment(red, blue, (red, 1)).is_err() && umpire.moment(red, red, (blue, 1)).is_err()
    );
    for name in ["Red", "Blue", "Red", "Blue"] {
        choose(&mut umpire, name, Choice::Pass).unwrap();
    }
    assert_eq!(
        umpire.moment(Who::Spectator, Who::Referee, (Who::Referee, 1)).unwrap().view.units.len(),
        3
    );
}

/// A watched file starts a new game with the same seed, and so with the same log.
#[test]
fn the_opening_ticket_of_the_game_before_is_refused() {
    let [mut earlier, mut later] = [1, 2].map(|number| {
        let mut umpire = start(include_str!("ambush.scn"), 1);
        umpire.set_game_number(number);
        umpire
    });
    let red = who(&earlier, "Red");
    let pass = Command::Choose { ticket: earlier.scene(red).ticket, choice: Choice::Pass };
    assert!(later.command(red, &pass).is_err());
    earlier.command(red, &pass).unwrap();
}
