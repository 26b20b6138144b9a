//! A view says how the game stands and what is marked on its map, and a result says why.

use scn_engine::{Fact, Game, Journal, Reader, View};
use scn_testing::*;

/// The game at Red's first decision, which is to pass.
fn begun(rules: &str) -> Game {
    let source = format!(
        r#"scenario "Drill"
        side Red, Blue
        terrain Field
        map Strip of squares {{
          | . . . .
          ".": Field
        }}
        unit Man "man"
        turn {{ drill }}
        phase drill {{ Red may act regardless }}
        {rules}"#
    );
    let mut game = Game::new(compile(&source), Journal::full());
    game.start().unwrap();
    game
}

fn view(game: &Game, name: &str) -> View {
    game.view(seat(game.rules(), name))
}

fn goals(game: &Game, name: &str) -> Vec<String> {
    view(game, name).progress.goals.iter().map(|it| format!("{}: {}", it.title, it.words)).collect()
}

fn finished(mut game: Game) -> Game {
    while game.outcome().is_none() {
        game.advance(0).unwrap();
    }
    game
}

const HEIST: &str = r#"option par: int = 27
    extend side { gold: int secret }
    setup { Red.gold = 12; award 1/2 to Red for "nerve" }
    event reckoning { reveal Red.gold }
    on game_end { raise reckoning }
    define victor() = if score(Red) >= par then Red else Blue
    victory {
      points "Gold" to Red on reckoning: Red.gold
      ending "Dawn" after 3 turns won by victor()
    }"#;

#[test]
fn points_that_are_due_at_the_end_count_for_those_who_can_work_them_out() {
    let game = begun(HEIST);
    let (own, other) = (view(&game, "Red").progress, view(&game, "Blue").progress);
    assert_eq!((own.turn_limit, own.scores[0].total.as_str()), (Some(3), "25/2"));
    assert_eq!(goals(&game, "Red"), ["Red's points: 12 1/2 of 27"]);
    assert_eq!(own.goals[0].meaning, "At 27 or more (par) when the game ends, it is won by Red.");
    assert_eq!((other.scores[0].total.as_str(), other.has_unknown_points), ("1/2", true));
    assert_eq!(goals(&game, "Blue"), ["Red's points: ? of 27"]);
    assert_eq!(view(&begun(&HEIST.replace("= 12", "= 30")), "Blue"), view(&game, "Blue"));
}

#[test]
fn points_that_depend_on_how_it_ends_are_not_due() {
    let game = begun(
        r#"setup { award 5 to Red for "kills" }
        on game_end when not ended("Sacked") { award -score(Red) to Red for "failure" }
        victory { ending "Sacked"; ending "Dawn" after 3 turns }"#,
    );
    assert_eq!(view(&game, "Red").progress.scores[0].total, "5");
}

#[test]
fn a_result_says_why_and_where_the_points_came_from() {
    let account = finished(begun(HEIST)).account(Reader::Spectator).unwrap();
    assert_eq!(
        account.reasons,
        ["Turn 3 was the last.", "Red's points: 12 1/2, needing 27 or more (par)."]
    );
    let sources =
        account.sources[0].sources.iter().map(|it| (it.title.as_str(), it.points.as_str()));
    assert_eq!(sources.collect::<Vec<_>>(), [("Nerve", "1/2"), ("Gold", "12")]);

    let rules = r#"setup { award 1 to Blue for "luck" }
        victory {
          /// Nobody is left.
          ending "Empty" when no(Man)
        }"#;
    let account = finished(begun(rules)).account(Reader::Spectator).unwrap();
    assert_eq!(account.reasons, ["Nobody is left.", "The most points win."]);
}

#[test]
fn endings_give_their_goals() {
    let game = begun(
        r#"option duel: bool = false
        extend side { escaped: int }
        setup { repeat 3 times { create Man for Blue at A1 }; award 2 to Blue for "luck" }
        victory {
          ending "Rout" when any(sides where score(it) >= 5)
          ending "Away" when 2 * Red.escaped >= 7 won by Red
          ending "Wiped out" when no(Man of Blue) won by Red
          ending "First blood" when Blue.escaped >= 1 and duel
        }"#,
    );
    let expected = [
        "Red's points: 0 of 5",
        "Blue's points: 2 of 5",
        "Red's escaped: 0 of 4",
        "Wiped out: 3 to go",
    ];
    assert_eq!(goals(&game, "Red"), expected);
}

#[test]
fn a_secret_ending_or_a_hidden_count_gives_no_goal_to_others() {
    let game = begun(
        r#"unit Spy { hidden }
        var kegs: int
        setup { create Spy for Blue at A1 }
        victory { ending "Caught" when no(Spy) }
        secret plot to Blue { victory { ending "Landed" when kegs >= 3; ending "Tide" after 4 turns } }"#,
    );
    assert_eq!((goals(&game, "Red"), view(&game, "Red").progress.turn_limit), (vec![], None));
    assert_eq!(
        (goals(&game, "Blue"), view(&game, "Blue").progress.turn_limit),
        (vec!["Kegs: 0 of 3".to_owned()], Some(4))
    );
}

#[test]
fn tracks_and_announced_timers_are_shown() {
    let game = begun(
        r#"track alarm in 0..3
        var trap: bool secret to Blue
        setup { alarm = 2; trap = true }
        on turn_start "Relief" once { say "Help is sent for."; after march() turns { nothing } }
        define march() = 4
        secret plan to Blue { define delay() = 3 }
        on turn_start "Ambush" once { say "All is still."; after delay() turns { nothing } }
        on turn_start "Fuse" once when trap { after 2 turns { nothing } }
        on turn_start "Plot" once { secretly to Blue { say "Soon."; after 1 turns { nothing } } }
        victory { ending "Dawn" after 9 turns }"#,
    );
    let timers = |name| {
        view(&game, name)
            .progress
            .timers
            .into_iter()
            .map(|it| (it.title, it.due))
            .collect::<Vec<_>>()
    };
    assert_eq!(timers("Red"), [("Relief".to_owned(), 5)]);
    assert_eq!(timers("Blue"), [("Plot".to_owned(), 2), ("Relief".to_owned(), 5)]);
    let track = &view(&game, "Red").progress.tracks[0];
    assert_eq!((track.title.as_str(), track.value, track.high), ("Alarm", 2, 3));
}

#[test]
fn a_card_has_no_bookkeeping_and_a_unit_shows_its_states_orders_and_leader() {
    let game = begun(
        r#"type Mood: one of calm, on_edge
        unit Flag "flag" { heading: place secret }
        extend unit Man {
          speed: int = 3
          wounds: int
          held_on: int = -1
          unlisted tally: int
          wanted: bool
          mood: Mood = calm
          flag: Flag
        }
        modifier "Limping" for m: Man when m.wounds > 0 { speed -= 1 }
        setup {
          let flag = create Flag for Red at A1
          let man = create Man for Red at A1
          flag.heading = C1
          man.flag = flag; man.wanted = true; man.mood = on_edge
          man.wounds = 1; man.tally = 7; man.held_on = turn
        }
        victory { ending "Dawn" after 9 turns }"#,
    );
    let own = view(&game, "Red");
    let man = &own.units[1];
    let card: Vec<_> =
        man.card.iter().map(|Fact(title, words)| format!("{title} {words}")).collect();
    assert_eq!(card, ["speed 2", "wounds 1", "wanted ", "mood on edge", "flag flag #1"]);
    assert_eq!(
        (&man.states, man.leader),
        (&["wanted", "on edge", "limping"].map(String::from).to_vec(), Some(1))
    );
    assert_eq!((own.routes[0].unit, own.routes[0].words.as_str()), (1, "C1"));
    assert_eq!(view(&game, "Blue").routes, []);
}
