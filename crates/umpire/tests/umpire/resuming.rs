//! A game that is taken up again is the same game.

use scn_engine::Stream;
use scn_umpire::Until;
use serde_json::json;

use super::*;

const AMBUSH: &str = include_str!("ambush.scn");

/// The record of one person's first moves against bots, with a restart after every `gap` of them.
fn record_of(rules: &Arc<Rules>, bot: &str, moves: usize, gap: usize) -> String {
    let people = rules.players().take(1).collect();
    let seating = Seating { lineup: lineup(rules, bot), people, real_dice: false };
    let (mut umpire, mut stream) = (Umpire::start(seating, 1).unwrap(), Stream::new(1));
    let mut file = String::new();
    for number in 1..=moves {
        umpire.play_bots();
        let Some(who) = umpire.asked_people().next() else { break };
        let scene = umpire.scene(who);
        let (ticket, options) = (scene.ticket, scene.view.decision.unwrap().options);
        let command = match number % 5 {
            0 => Command::Delegate { ticket },
            _ => Command::Choose {
                ticket,
                choice: options[stream.below(options.len())].choice.clone(),
            },
        };
        umpire.command(who, &command).unwrap();
        if number % gap == 0 {
            file += &umpire.take_unsaved();
            let mut later = reopened(&umpire, &file);
            assert_eq!(later.scene(who), umpire.scene(who));
            umpire = later;
        }
    }
    file + &umpire.take_unsaved()
}

#[test]
fn bots_keep_their_memory_and_their_dice() {
    let searching = [("classics/pig", "search:8"), ("thief", "search:2")];
    let by_doctrine = scenarios().map(|(name, _)| (name, "doctrine"));
    for (name, bot) in by_doctrine.chain(searching).chain([("classics/connect-four", "random")]) {
        let [whole, in_parts] = [usize::MAX, 5].map(|gap| record_of(scenario(name), bot, 12, gap));
        assert!(whole == in_parts, "{name} with {bot}");
    }
}

#[test]
fn moves_can_be_taken_back_after_a_restart_as_far_as_before_it() {
    let mut umpire = start(&edited(AMBUSH, "by Blue on drawn", "by Blue on game_end"), 1);
    choose(&mut umpire, "Red", order("Pray", json!([]))).unwrap();
    let before = umpire.game().state().clone();
    for action in [order("Draw", json!([])), order("Buy", json!([2]))] {
        choose(&mut umpire, "Red", action).unwrap();
    }
    let mut file = umpire.take_unsaved();
    for _ in 0..2 {
        let (red, ticket) = (who(&umpire, "Red"), umpire.scene(who(&umpire, "Red")).ticket);
        umpire = reopened(&umpire, &file);
        umpire.command(red, &Command::Undo { ticket }).unwrap();
        file += &umpire.take_unsaved();
    }
    let mut umpire = reopened(&umpire, &file);
    assert!(*umpire.game().state() == before);
    assert!(undo(&mut umpire, "Red").is_err(), "the roll stands");
}

#[test]
fn a_standing_pass_and_its_withdrawal_outlast_a_restart() {
    let mut umpire = start(&edited(AMBUSH, "[1, 2]", "[1, 2, 3]"), 1);
    let (blue, mut file) = (who(&umpire, "Blue"), String::new());
    choose(&mut umpire, "Red", order("Draw", json!([]))).unwrap();
    for (until, is_asked) in [(Some(Until::GameEnd), false), (None, true)] {
        umpire.command(blue, &Command::Stand { action: "Jeer".to_owned(), until }).unwrap();
        file += &umpire.take_unsaved();
        umpire = reopened(&umpire, &file);
        umpire.play_bots();
        choose(&mut umpire, "Red", order("Draw", json!([]))).unwrap();
        umpire.play_bots();
        assert_eq!(umpire.asked_people().eq([blue]), is_asked);
    }
}
