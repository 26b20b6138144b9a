//! How many of its decisions the search bot really makes, how strong it is, and how long it thinks.
//!
//! `cargo bench --bench search -- thief` runs only the trials whose names contain `thief`. They are
//! `classics`, `strength-SIDE`, `share-SCENARIO` and `thinking-SCENARIO`.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use scn::Scenario;
use scn::internal::{bundled, program_of, rules_with};
use scn_engine::{Journal, Rules, Step};
use scn_playtest::sim::{Batch, BatchRunner};
use scn_playtest::stats::Estimate;
use scn_playtest::{Bots, Lineup, Match, Searched};

type Outcome<T> = Result<T, Box<dyn Error>>;

const CLASSIC_GAMES: u64 = 20;
const RAIDS: u64 = 40;
const RAID_BOT: &str = "search:60";

/// Playouts take the time, and finding worlds is what can fail. With so few playouts the sides also
/// stray far from their doctrines, which makes their secrets harder to guess.
const HASTY_BOT: &str = "search:2";

/// The least share of its decisions that search must make, in every seat.
const LEAST_SHARE: f64 = 0.9;

/// Games are played until they have this many decisions for each seat.
const DECISIONS: u64 = 10;

/// Which decisions of a game are timed.
const TIMED: [usize; 2] = [1, 20];

fn main() -> Outcome<()> {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let runner = scn::internal::batch_runner(0)?;
    let named = |trial: &'static str| {
        let (names, filter) = (bundled("scenario").map(|(name, _)| name), &filter);
        names.filter(move |name| format!("{trial}-{name}").contains(filter))
    };
    let least = named("share").try_fold(1.0, |least, name| share(name).map(|it| it.min(least)))?;
    named("thinking").try_for_each(thinking)?;
    if "classics".contains(&filter) {
        against_random(&runner, "classics/tic-tac-toe")?;
        against_random(&runner, "classics/connect-four")?;
    }
    for side in ["Thief", "Empire"] {
        if format!("strength-{side}").contains(&filter) {
            against_its_doctrine(&runner, side)?;
        }
    }
    if least < LEAST_SHARE {
        return Err(
            format!("in one seat search made only {:.0}% of its decisions", 100.0 * least).into()
        );
    }
    Ok(())
}

fn open(name: &str) -> Outcome<Arc<Rules>> {
    Ok(rules_with(program_of(Scenario::open(name)?), [])?)
}

fn lineup(rules: &Arc<Rules>, bots: &[&str]) -> Outcome<Lineup> {
    Ok(Lineup::new(rules.clone(), bots).map_err(|fault| fault.message)?)
}

fn against_random(runner: &BatchRunner, name: &str) -> Outcome<()> {
    for (index, seat) in ["First", "Second"].into_iter().enumerate() {
        let lineup = lineup(&open(name)?, &["random", &format!("{seat}=search:1000")])?;
        let tally = runner.play(Batch::new(&lineup, 1, CLASSIC_GAMES));
        let [won, lost] = [index, 1 - index].map(|seat| tally.seats[seat].wins);
        println!("{name}, as {seat}: won {won}, drew {}, lost {lost}", tally.draws);
    }
    Ok(())
}

fn against_its_doctrine(runner: &BatchRunner, side: &str) -> Outcome<()> {
    let (rules, start) = (open("thief")?, Instant::now());
    let (searching, usual) =
        (lineup(&rules, &[&format!("{side}={RAID_BOT}")])?, lineup(&rules, &[])?);
    let tally = runner.play(Batch { baseline: Some(&usual), ..Batch::new(&searching, 1, RAIDS) });
    let seat = &tally.seats[rules.party_named(side).map_err(|fault| fault.message)?.index()];
    let change = Estimate::paired_change(seat.gained, seat.lost, tally.pairs);
    let [change, low, high] = [change.value, change.low, change.high].map(|it| 100.0 * it);
    println!(
        "thief, as {side}: doctrine won {} and {RAID_BOT} won {} of {}: {change:+.1} points \
         ({low:+.1} to {high:+.1}), in {:.0} s",
        seat.baseline_wins,
        seat.wins,
        tally.pairs,
        start.elapsed().as_secs_f64()
    );
    Ok(())
}

/// Has search play every seat, and gives the least share of a seat's decisions that it made.
fn share(name: &str) -> Outcome<f64> {
    let (rules, start) = (open(name)?, Instant::now());
    let mut table = Match::new(&lineup(&rules, &[HASTY_BOT])?, Journal::off());
    let mut seats: Vec<_> = rules.players().map(|seat| (seat, Searched::default())).collect();
    for seed in 1..=DECISIONS {
        table.play(seed).map_err(|fault| fault.message)?;
        for (seat, total) in &mut seats {
            table.bots.searched().filter(|it| it.0 == *seat).for_each(|it| total.merge(it.1));
        }
        if seats.iter().map(|(_, it)| it.asked).sum::<u64>() >= DECISIONS * seats.len() as u64 {
            break;
        }
    }
    let counts = seats.iter().map(|(seat, Searched { asked, made, .. })| {
        format!("{} {made} of {asked}", rules.program.side_name(*seat))
    });
    let counts = counts.collect::<Vec<_>>().join(", ");
    println!("{name}: search decided for {counts}, in {:.0} s", start.elapsed().as_secs_f64());
    Ok(seats.iter().filter_map(|(_, it)| it.share()).fold(1.0, f64::min))
}

/// Follows a game between the usual bots, and now and then asks a search bot that is new to it.
fn thinking(name: &str) -> Outcome<()> {
    let rules = open(name)?;
    let searching = lineup(&rules, &["search"])?;
    let mut table = Match::new(&lineup(&rules, &[])?, searching.journal(Journal::off()));
    let (mut asked, mut longest) = (0, Duration::ZERO);
    table.start(1).map_err(|fault| fault.message)?;
    while let Some(index) = table.choose().map_err(|fault| fault.message)? {
        if let Step::Decision { seat, options: 2.., .. } = table.game.step()
            && rules.players().any(|player| player == seat)
            && !table.game.is_choosing_order()
        {
            asked += 1;
            if TIMED.contains(&asked) {
                let start = Instant::now();
                Bots::new(searching.clone(), 1).decide(&mut table.game).map_err(|it| it.message)?;
                longest = longest.max(start.elapsed());
            }
        }
        table.game.advance(index).map_err(|fault| fault.message)?;
    }
    println!("{name}: a decision took at most {:.2} s", longest.as_secs_f64());
    Ok(())
}
