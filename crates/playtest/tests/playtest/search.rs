//! The search bot is fair and strong. The long trials of its strength are in a benchmark.

use std::sync::Arc;

use scn_engine::{Game, Journal, Reader, Rules, Ruling, Step, Stream, View};
use scn_playtest::leaks::hunt;
use scn_playtest::sampler::Sampler;
use scn_playtest::sim::{Batch, BatchRunner};
use scn_playtest::{Bots, Lineup, MOST_WORK, Match};

use scn_testing::*;

/// How many steps of a long game are looked at.
const OPENING: usize = 160;

fn observed(lineup: &Lineup, course: &[usize]) -> Option<Game> {
    let mut game = Game::new(lineup.rules().clone(), lineup.journal(Journal::off()));
    game.start().ok()?;
    course.iter().try_for_each(|&index| game.advance(index)).ok().map(|()| game)
}

/// Two games that differ in fact, and look the same to the seat that must now decide.
fn twins(lineup: &Lineup, seed: u64) -> Option<[Game; 2]> {
    let course = course(&Lineup::standard(lineup.rules().clone()).unwrap(), seed);
    let mut game = observed(lineup, &[])?;
    let mut forks: Vec<(scn_ir::SideId, usize, usize)> = Vec::new();
    for (at, &index) in course.iter().enumerate().take(20 * OPENING) {
        if let Step::Decision { seat, options: 2.., .. } = game.step()
            && !game.is_choosing_order()
        {
            for (_, fork, other) in forks.extract_if(.., |(whose, ..)| *whose == seat).take(12) {
                let changed = [&course[..fork], &[other], &course[fork + 1..at]].concat();
                let twin = observed(lineup, &changed).filter(|twin| {
                    twin.observations(seat) == game.observations(seat)
                        && twin.state() != game.state()
                });
                if let Some(twin) = twin {
                    return Some([game, twin]);
                }
            }
        }
        for seat in lineup.rules().players() {
            let look = |index| game.appearance(Reader::Seat(seat), index);
            let mut alike =
                (0..game.step().branches()).filter(|&it| it != index && look(it) == look(index));
            forks.extend(alike.next().map(|other| (seat, at, other)));
        }
        game.advance(index).unwrap();
    }
    None
}

fn has_secrets(rules: &Arc<Rules>) -> bool {
    // A quiet die looks the same however it falls, but leaves nothing hidden.
    if rules.analysis.reads_alike_for_all() {
        return false;
    }
    let lineup = lineup(rules, "doctrine");
    let mut table = Match::new(&lineup, Journal::off());
    table.start(0).unwrap();
    while let Some(index) = table.choose().unwrap() {
        let mut seats = rules.players().map(Reader::Seat);
        if seats.any(|seat| {
            let look = |index| table.game.appearance(seat, index);
            (0..table.game.step().branches()).any(|it| it != index && look(it) == look(index))
        }) {
            return true;
        }
        table.game.advance(index).unwrap();
    }
    false
}

#[test]
fn two_games_that_a_seat_cannot_tell_apart_get_the_same_move() {
    let mut compared = 0;
    for (name, rules) in scenarios().filter(|(_, rules)| has_secrets(rules)) {
        let lineup = lineup(rules, "search:8");
        let games = (0..8).find_map(|seed| twins(&lineup, seed));
        let [real, twin] =
            games.unwrap_or_else(|| panic!("{name} has no twins")).map(|mut game| {
                [1, 2].map(|seed| Bots::new(lineup.clone(), seed).decide(&mut game).unwrap())
            });
        assert_eq!(real, twin, "{name}");
        compared += 1;
    }
    assert!(compared >= 8, "only {compared} scenarios were compared");
}

/// The start of a game of random play, which no doctrine expects, with a ruling now and then.
#[test]
fn worlds_are_found_for_each_decision_and_give_the_seat_its_true_view() {
    let (mut decisions, mut supplied) = (0, 0);
    for (name, rules) in scenarios() {
        let expected = lineups(rules).pop().unwrap();
        let journal = lineup(rules, "search").journal(Journal::off());
        let mut table = Match::new(&lineup(rules, "random"), journal);
        let mut samplers: Vec<_> =
            rules.players().take(2).map(|it| Sampler::new(&expected, it, 2)).collect();
        let (mut world, mut stream) = (Game::new(rules.clone(), Journal::off()), Stream::new(1));
        table.start(1).unwrap();
        for step in 1..OPENING {
            let units = table.game.units(Reader::Referee);
            if let Some(unit) = units.get(stream.below(units.len())).filter(|_| step % 20 == 0) {
                let unit = unit.handle;
                let ruling = [Ruling::Remove { unit }, Ruling::Reveal { unit }];
                table.game.rule(&ruling[stream.below(2)]).ok();
            }
            let game = &table.game;
            if let Step::Decision { seat, .. } = game.step()
                && let Some(sampler) = samplers.iter_mut().find(|it| it.seat() == seat)
            {
                let (worlds, _) = sampler.update(&game.observations(seat), &mut stream, 100_000);
                (decisions, supplied) = (decisions + 1, supplied + usize::from(!worlds.is_empty()));
                let view = |game: &Game| {
                    let mut view = View { decision: None, ..game.view(Reader::Seat(seat)) };
                    // A mended world has the right points, but not the rules that they came from.
                    view.progress.scores.iter_mut().for_each(|score| score.sources.clear());
                    view
                };
                for imagined in worlds {
                    world.set_state(imagined.state);
                    assert_eq!(view(&world), view(game), "{name}");
                }
            }
            let Some(index) = table.choose().unwrap() else { break };
            table.game.advance(index).unwrap();
        }
    }
    assert!(decisions > 500 && 100 * supplied >= 99 * decisions, "{supplied} of {decisions}");
}

#[test]
fn the_leak_hunt_finds_that_search_moves_alike_in_twin_games() {
    for rules in [
        &compile(&read("tests/leaks/sound.scn")),
        scenario("classics/kuhn-poker"),
        scenario("thief"),
    ] {
        let found = hunt(&lineup(rules, "search:2"), 1, 1).or_explain(rules);
        assert!(found.leaks.is_empty() && found.comparisons > 0, "{found:#?}");
    }
}

/// Each decision has 400 options, and a game takes thousands of them.
#[test]
fn a_decision_keeps_to_its_budget_however_long_and_wide_the_game_is() {
    let work = |turns: u32| {
        let rules = compile(&format!(
            r#"scenario "Counting"
            side Odd, Even
            var total: int
            turn {{ counting }}
            phase counting {{ for s in sides {{ for round in 1..50 {{ s acts }} }} }}
            action "Add" {{ pick n from 1..400; total += n }}
            victory {{ ending "End" after {turns} turns won by if total > 99 then Odd else Even }}"#
        ));
        let lineup = Lineup::new(rules, &["random", "search"]).unwrap();
        let (mut game, mut bots) = (observed(&lineup, &[]).unwrap(), Bots::new(lineup, 1));
        bots.decide(&mut game).unwrap();
        let (_, searched) = bots.searched().next().unwrap();
        assert_eq!(searched.made, 1);
        searched.work
    };
    let [short, long] = [1, 100].map(work);
    assert!(short <= MOST_WORK && long < short, "{short} and {long}");
}

#[test]
fn a_world_follows_an_order_that_no_menu_lists() {
    let rules = compile(&read("crates/umpire/tests/umpire/ambush.scn"));
    let mut game = observed(&lineup(&rules, "search"), &[]).unwrap();
    for choice in
        [scn_engine::Choice::Action("Buy".into(), vec![2.into()]), scn_engine::Choice::Pass]
    {
        let index = game.resolve(&choice).unwrap();
        game.advance(index).unwrap();
    }
    let blue = rules.party_named("Blue").unwrap();
    let mut sampler = Sampler::new(&lineup(&rules, "random"), blue, 1);
    let (worlds, _) = sampler.update(&game.observations(blue), &mut Stream::new(1), 10_000);
    assert!(worlds[0].is_explained);
}

/// The wins of a searching seat and of its random opponent.
fn against_random(name: &str, seat: usize, games: u64) -> [u64; 2] {
    let rules = scenario(name);
    let request = format!("{}=search:1000", ["First", "Second"][seat]);
    let lineup = Lineup::new(rules.clone(), &["random", &request]).unwrap();
    let tally = BatchRunner::new(scn_playtest::sim::ThisThread).play(Batch::new(&lineup, 1, games));
    [seat, 1 - seat].map(|seat| tally.seats[seat].wins)
}

#[test]
fn it_does_not_lose_tic_tac_toe_and_wins_connect_four() {
    for seat in 0..2 {
        assert_eq!(against_random("classics/tic-tac-toe", seat, 20)[1], 0);
        assert_eq!(against_random("classics/connect-four", seat, 2), [2, 0]);
    }
}

#[test]
fn it_leaves_a_doctrine_that_is_clearly_wrong() {
    let source = read("scenarios/classics/kuhn-poker.scn");
    let timid = "doctrine Timid for First { prefer \"Call\" by -9 }";
    let rules = compile(&(source + timid));
    let decide = |bots: &[&str]| {
        let lineup = Lineup::new(rules.clone(), bots).unwrap();
        // First holds the king, checks, and faces a bet.
        let mut game = observed(&lineup, &[2, 0, 0, 1]).unwrap();
        let index = Bots::new(lineup, 1).decide(&mut game).unwrap();
        game.decision().unwrap().options.swap_remove(index).label
    };
    assert_eq!(decide(&["First=Timid"]), "Fold");
    assert_eq!(decide(&["First=Timid", "First=search:100"]), "Call");
}
