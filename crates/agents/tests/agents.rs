#![allow(clippy::unwrap_used)]

use std::collections::BTreeSet;
use std::sync::Arc;

use scn_agents::{Arena, Episode, Payoff, Turn};
use scn_testing::{compile, scenario};

fn arena(name: &str) -> Arc<Arena> {
    Arc::new(Arena::new(scenario(name).clone(), None).unwrap())
}

fn after(episode: &Episode, actions: &[usize]) -> Episode {
    let mut next = episode.clone();
    actions.iter().for_each(|&action| next.apply(action).unwrap());
    next
}

fn walk(episode: &Episode, visit: &mut impl FnMut(&Episode)) {
    visit(episode);
    let branches = match episode.turn() {
        Turn::Chance(outcomes) => (0..outcomes).collect(),
        _ => Vec::from_iter(episode.legal_actions()),
    };
    branches.into_iter().for_each(|action| walk(&after(episode, &[action]), visit));
}

fn named(arena: &Arena, episode: &Episode, player: usize, name: &str) -> f32 {
    episode.observation(player)[arena.observation_names().iter().position(|it| it == name).unwrap()]
}

#[test]
fn kuhn_poker_has_its_twelve_information_states_and_is_played_for_chips() {
    let (kuhn, mut states, mut payoffs) =
        (arena("classics/kuhn-poker"), BTreeSet::new(), BTreeSet::new());
    walk(&Episode::explicit(kuhn.clone()).unwrap(), &mut |episode| match episode.turn() {
        Turn::Player(player) => states.extend([episode.information_state(player)]),
        Turn::Over => payoffs.extend([episode.payoffs()[0] as i64]),
        Turn::Chance(_) => {}
    });
    assert_eq!(states.len(), 12);
    assert_eq!((kuhn.payoff, kuhn.is_zero_sum), (Payoff::Points, true));
    assert_eq!(Vec::from_iter(payoffs), [-2, -1, 1, 2]);
}

#[test]
fn an_observation_has_the_seats_own_card_and_not_its_rivals() {
    let kuhn = arena("classics/kuhn-poker");
    let start = Episode::explicit(kuhn.clone()).unwrap();
    let [against_queen, against_king] = [0, 1].map(|second| after(&start, &[0, second]));
    assert_eq!(against_queen.observation(0), against_king.observation(0));
    assert_ne!(against_queen.observation(1), against_king.observation(1));
    let seen = ["First.card=jack", "First.card.known", "Second.card.known", "deciding"];
    assert_eq!(seen.map(|name| named(&kuhn, &against_king, 0, name)), [1.0, 1.0, 0.0, 1.0]);
}

#[test]
fn a_column_of_connect_four_keeps_its_number_when_another_is_full() {
    let board = arena("classics/connect-four");
    let start = Episode::seeded(board.clone(), 1, false).unwrap();
    let full = after(&start, &[0; 6]);
    assert_eq!(full.described_actions(), start.described_actions()[1..]);
    assert!(full.clone().apply(0).is_err());
    assert_eq!(after(&start, &[0, 1, 0, 1, 0, 1, 0]).payoffs(), [1.0, -1.0]);
}

/// The survey never meets the long list or the crowd, which come once in a billion games.
const RARE: &str = r#"scenario "Rare"
side Red
unit Ant
var picked: int
turn { day }
phase day {
  let most = if d1000 + d1000 + d1000 == 3 then 30 else 2
  repeat most times { create Ant for Red }
  picked = choose "Which?" by Red from 1..most
}
victory { ending "Dusk" after 1 turns }"#;

#[test]
fn options_and_units_beyond_the_surveys_are_not_lost_in_silence() {
    let rare = Arc::new(Arena::new(compile(RARE), None).unwrap());
    let long = after(&Episode::explicit(rare.clone()).unwrap(), &[0, 0, 0]);
    assert_eq!(named(&rare, &long, 0, "units_left_out"), 27.0);
    let (mut picked, mut pages) = (Vec::new(), BTreeSet::new());
    walk(&long, &mut |episode| match episode.turn() {
        Turn::Over => picked.push(named(&rare, episode, 0, "picked") as i64),
        _ => pages.extend([episode.information_state(0)]),
    });
    assert_eq!(picked, Vec::from_iter(1..=30));
    assert_eq!((pages.len(), rare.action_count()), (4, 11));
}
