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
