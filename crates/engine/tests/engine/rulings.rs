//! The referee can step in at any decision.

use scn_engine::{Game, Journal, Reader, Ruling};
use scn_ir::SideId;
use scn_testing::*;

const VOLLEY: &str = r#"scenario "Volley"
    side Red, Blue, Green
    unit Man
    setup { for s in sides { create Man for s } }
    turn { orders }
    phase orders { for s in sides simultaneously { s may act } }
    action "Aim" { pick target from Man where it.side != actor and it.side != Green }
    victory { ending "Dusk" after 1 turns drawn }"#;

#[test]
fn while_sides_give_orders_at_once_each_is_asked_again() {
    let rules = compile(VOLLEY);
    let records = [0, 1, 2].map(|last_to_look| {
        let mut game = Game::new(rules.clone(), Journal::full());
        game.start().unwrap();
        game.attend(SideId(last_to_look));
        // Red loses its only target, and Green one of two.
        game.rule(&Ruling::Remove { unit: 2 }).unwrap();
        let options =
            |side| game.view(Reader::Seat(SideId(side))).decision.map(|it| it.options.len());
        assert_eq!([0, 1, 2].map(options), [None, Some(2), Some(2)]);
        while game.outcome().is_none() {
            game.advance(0).unwrap();
        }
        game.record(1)
    });
    assert!(records.iter().all(|record| *record == records[0]));
    Game::new(rules, Journal::full()).replay(&records[0]).unwrap();
}

#[test]
fn the_campaign_takes_a_ruling_at_every_decision() {
    let rules = scenario("scouting-campaign");
    let award = Ruling::Award { side: "Corvane".to_owned(), points: "1".to_owned() };
    let mut game = Game::new(rules.clone(), Journal::full());
    game.start().unwrap();
    let mut most_waiting = 0;
    for _ in 0..100 {
        if game.decision().is_some() {
            let waiting = game.waiting().count();
            game.rule(&award).unwrap();
            assert_eq!(game.waiting().count(), waiting);
            most_waiting = most_waiting.max(waiting);
        }
        game.advance(game.step().branches() - 1).unwrap();
    }
    assert!(most_waiting > 1);
    Game::new(rules.clone(), Journal::full()).replay(&game.record(1)).unwrap();
}

#[test]
fn the_unit_that_is_to_act_can_be_removed_but_not_taken_off_the_map() {
    let rules = compile(
        r#"scenario "Drill"
        side Red
        unit Man
        map Yard of 12in by 12in {}
        setup { repeat 2 times { create Man for Red at point(6in, 6in) } }
        turn { drill }
        phase drill { Red acts with first(Man) }
        action "Face" with man: Man { man.facing = bearing(man, point(1in, 1in)) }
        victory { ending "Dusk" after 1 turns drawn }"#,
    );
    let mut game = Game::new(rules, Journal::full());
    game.start().unwrap();
    let off_the_map = |unit| Ruling::Move { unit, to: serde_json::Value::Null };
    assert!(game.rule(&off_the_map(1)).is_err());
    game.rule(&off_the_map(2)).unwrap();
    game.rule(&Ruling::Remove { unit: 1 }).unwrap();
    assert!(game.outcome().is_some());
}

const PLOT: &str = r#"scenario "Plot"
    side Red, Blue
    card Order { force: int }
    card March: Order { copies 2 }
    secret plot to Red {
      /// Your enemy loses {force} men.
      card Traitor: Order { force 7 }
      card Poison: Order
    }
    card Weather
    deck of Order
    hand of Order
    discards of Order
    bag of Weather
    turn { orders }
    phase orders { Red may act }
    action "Wait" { nothing }
    victory { ending "Dusk" after 1 turns drawn }"#;

fn plot() -> Game {
    let mut game = Game::new(compile(PLOT), Journal::full());
    game.start().unwrap();
    game
}

/// Rules on a card, with a side's pile written as in the rules. Gives the refusal, if there is one.
fn put(game: &mut Game, card: Option<&str>, from: &str, to: &str) -> Option<String> {
    let [from, to] = [from, to].map(|pile| match pile.split_once('.') {
        Some((side, name)) => serde_json::json!({"name": name, "side": side}),
        None if pile.is_empty() => serde_json::Value::Null,
        None => serde_json::json!({"name": pile}),
    });
    let ruling = serde_json::json!({"card": {"card": card, "from": from, "to": to}});
    let refusal = game.rule(&serde_json::from_value(ruling).unwrap()).err();
    if game.decision().is_none() {
        game.advance(0).unwrap();
    }
    refusal.map(|fault| fault.message.clone())
}

fn pile_sizes(game: &Game) -> Vec<usize> {
    game.view(Reader::Spectator).piles.iter().map(|pile| pile.cards.len()).collect()
}

#[test]
fn the_referee_moves_deals_adds_and_removes_cards() {
    let mut game = plot();
    assert_eq!(put(&mut game, Some("Traitor"), "deck", "Red.hand"), None);
    assert_eq!(put(&mut game, None, "deck", "Blue.hand"), None);
    assert_eq!(put(&mut game, Some("March"), "", "discards"), None);
    assert_eq!(put(&mut game, None, "bag", ""), None);
    assert_eq!(pile_sizes(&game), [2, 1, 1, 1, 0]);
    for (card, from, to, why) in [
        (Some("Traitor"), "deck", "discards", "that pile has no such card"),
        (None, "bag", "", "that pile has no such card"),
        (Some("Traitor"), "Red.hand", "bag", "that pile holds other cards"),
        (Some("Joker"), "deck", "", "there is no card `Joker`"),
        (None, "hand", "", "there is no such pile as `hand`"),
    ] {
        assert_eq!(put(&mut game, card, from, to).as_deref(), Some(why));
    }
    let hears = |seat| {
        let mut lines = game.journal().entries().filter_map(|entry| entry.text_for(Some(seat)));
        lines.any(|line| line.contains("Traitor"))
    };
    assert_eq!(["Red", "Blue"].map(hears), [true, false]);
    let mut again = Game::new(compile(PLOT), Journal::full());
    again.replay(&game.record(1)).unwrap();
    assert_eq!(pile_sizes(&again), pile_sizes(&game));
}

#[test]
fn a_card_from_a_secret_is_unknown_until_it_is_seen() {
    let mut game = plot();
    let told = |game: &Game, side| {
        let reader = Reader::Seat(SideId(side));
        let faces =
            scn_engine::CardFace::all(&game.known_state(reader).program()).collect::<Vec<_>>();
        serde_json::json!([game.view(reader), faces]).to_string()
    };
    assert!(told(&game, 0).contains("Traitor") && told(&game, 0).contains("Poison"));
    assert!(!told(&game, 1).contains("Traitor") && !told(&game, 1).contains("loses"));
    let deck = game.view(Reader::Seat(SideId(1))).piles.remove(0);
    let odds: Vec<_> = deck.odds.iter().map(|it| (&*it.card, &*it.p)).collect();
    assert_eq!(odds, [("Order", "1/2"), ("March", "1/2")]);

    put(&mut game, Some("Traitor"), "deck", "Blue.hand");
    assert!(
        told(&game, 1).contains("Your enemy loses 7 men") && !told(&game, 1).contains("Poison")
    );
}
