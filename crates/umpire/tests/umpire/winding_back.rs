//! The referee can take back any move or ruling, and a player the move that led to a fault.

use scn_engine::Ruling;
use serde_json::json;

use super::*;

const SHARES: &str = r#"scenario "Shares"
    side Red, Blue
    unit Man
    var pot: int
    setup { create Man for Blue }
    turn { sharing }
    phase sharing { Red acts; Blue acts }
    action "Share" { pick among from [0, 3]; pot += d100; pot += round(12 / among) }
    victory {
      ending "Gone" when no(Man) won by Red
      ending "Dusk" after 9 turns drawn
    }"#;

fn rule(umpire: &mut Umpire, ruling: Ruling) {
    let ticket = umpire.scene(Who::Referee).ticket;
    umpire.command(Who::Referee, &Command::Rule { ticket, ruling }).unwrap();
}

#[test]
fn a_stopped_game_goes_on_from_before_the_move_that_stopped_it() {
    let share = |among| order("Share", json!([among]));
    let [mut stopped, mut sound] = [(); 2].map(|()| start(SHARES, 1));
    for umpire in [&mut stopped, &mut sound] {
        choose(umpire, "Red", share(3)).unwrap();
    }
    assert!(undo(&mut stopped, "Red").is_err(), "a roll has been made");
    choose(&mut stopped, "Blue", share(0)).unwrap();
    let scene = stopped.scene(who(&stopped, "Red"));
    assert!(scene.stopped && scene.can_undo);
    assert!(undo(&mut stopped, "spectator").is_err());

    undo(&mut stopped, "Red").unwrap();
    for umpire in [&mut stopped, &mut sound] {
        choose(umpire, "Blue", share(3)).unwrap();
    }
    assert!(stopped.record() == sound.record(), "the same dice are thrown");
    let file = stopped.take_unsaved();
    assert!(reopened(&stopped, &file).record() == sound.record());
}

#[test]
fn the_referee_takes_back_a_ruling_even_if_it_ended_the_game() {
    let mut umpire = start(SHARES, 1);
    assert!(!umpire.scene(Who::Referee).can_undo);
    choose(&mut umpire, "Red", order("Share", json!([3]))).unwrap();
    let (before, told) = (umpire.record(), log(&umpire, "Blue"));
    rule(&mut umpire, Ruling::Remove { unit: 1 });
    assert!(umpire.scene(Who::Referee).result.is_some());
    let mut file = umpire.take_unsaved();
    assert!(undo(&mut umpire, "Blue").is_err());

    undo(&mut umpire, "referee").unwrap();
    assert!(umpire.record() == before && umpire.scene(Who::Referee).result.is_none());
    assert_eq!(log(&umpire, "Blue"), told);
    file += &umpire.take_unsaved();
    assert!(reopened(&umpire, &file).record() == before);

    undo(&mut umpire, "referee").unwrap();
    assert_eq!(umpire.asked_people().collect::<Vec<_>>(), [who(&umpire, "Red")]);
}

#[test]
fn a_player_is_told_a_side_only_once_it_is_theirs() {
    let mut umpire = Umpire::start(seating(scenario("thief")), 1).unwrap();
    let knows = |umpire: &mut Umpire| {
        ["North", "South"].map(|seat| umpire.scene(who(umpire, seat)).knows_side)
    };
    assert_eq!(knows(&mut umpire), [false; 2]);
    // The map, the side, the hero and the army.
    for _ in 0..4 {
        let asked = umpire.asked_people().next().unwrap();
        let choice = umpire.scene(asked).view.decision.unwrap().options.remove(0).choice;
        umpire.choose(asked, &choice).unwrap();
    }
    assert_eq!(knows(&mut umpire), [true; 2]);
}
