//! Points and wins go to the player who earned them.

use scn_engine::{Game, Journal, Ruling};
use scn_testing::*;

fn game_of(rules: &str) -> Game {
    let source = format!(
        "scenario \"Swap\"\nseat North, South\nside Fox played by North\nside Hound played by South\n\
         turn {{ chase }}\naction \"Run\" {{ nothing }}\n{rules}"
    );
    let mut game = Game::new(compile(&source), Journal::full());
    game.start().unwrap();
    game
}

fn result(game: &mut Game) -> Vec<String> {
    while game.outcome().is_none() {
        game.advance(0).unwrap();
    }
    let standings = game.outcome().unwrap().standings();
    standings
        .map(|it| format!("{} {}{}", it.name, it.score, if it.won { " wins" } else { "" }))
        .collect()
}

#[test]
fn players_who_swap_sides_go_by_their_seats_and_keep_what_they_scored() {
    for (scorer, verdict, expected) in [
        ("Fox.player", "", ["North 17 wins", "South 16"]),
        ("Fox", "", ["North 17 wins", "South 16"]),
        ("Fox", "won by Fox", ["North 17", "South 16 wins"]),
    ] {
        let mut game = game_of(&format!(
            r#"phase chase {{
              Fox acts
              if turn < 3 {{ award 18 - turn to {scorer} for "Hens" }}
              if turn == 1 {{ Fox.player = South; Hound.player = North }}
            }}
            victory {{ ending "Dusk" after 3 turns {verdict} }}"#
        ));
        assert_eq!(result(&mut game), expected);
        let program = &game.rules().program;
        let credits = game.outcome().unwrap().credits();
        let credits: Vec<_> = credits
            .map(|(who, _, points)| format!("{} {points}", program.side_name(who)))
            .collect();
        assert_eq!(credits, ["North 17", "South 16"]);

        let mut resumed = Game::new(game.rules().clone(), Journal::full());
        resumed.resume(&game.record(1).lines).unwrap();
        assert_eq!(result(&mut resumed), expected, "from its last checkpoint");
    }
}

#[test]
fn an_award_counts_whether_the_rules_ask_about_the_side_or_its_seat() {
    for (awarded, asked) in
        [("Fox", "Fox.player"), ("Fox", "Fox"), ("North", "Fox"), ("North", "North")]
    {
        let mut game = game_of(&format!(
            r#"phase chase {{ Fox acts }}
            victory {{ ending "Dusk" after 1 turns won by (if score({asked}) == 30 then Fox else Hound) }}"#
        ));
        game.rule(&Ruling::Award { side: awarded.to_owned(), points: "30".to_owned() }).unwrap();
        assert_eq!(result(&mut game), ["Fox 30 wins", "Hound 0"], "{awarded}, {asked}");
    }
}

#[test]
fn a_rule_is_out_of_play_if_only_switched_off_rules_could_bring_it_about() {
    let rules = scenario("thief");
    let live: Vec<&str> = rules.live_rules().into_iter().map(|it| rules.program.name(it)).collect();
    assert!(live.contains(&"The hero is dead") && live.contains(&"Slip away"));
    assert!(!live.contains(&"Charm") && !live.contains(&"The match is over"));
}
