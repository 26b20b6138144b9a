//! How strong the search bot is, and how long it thinks.
//!
//! `cargo bench --bench search -- thief` runs only the trials whose names contain `thief`.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use scn::Scenario;
use scn::internal::{bundled, program_of, rules_with};
use scn_engine::{Journal, Rules, Step, Stream};
use scn_playtest::sampler::Sampler;
use scn_playtest::sim::{Batch, BatchRunner};
use scn_playtest::stats::Estimate;
use scn_playtest::{Lineup, Match};

type Outcome<T> = Result<T, Box<dyn Error>>;

const CLASSIC_GAMES: u64 = 100;
const RAIDS: u64 = 40;
const RAID_BOT: &str = "search:200";

/// How many of a game's decisions are timed, spread evenly over it.
const TIMED: usize = 6;

fn main() -> Outcome<()> {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let runner = scn::internal::batch_runner(0)?;
    if "classics".contains(&filter) {
        against_random(&runner, "classics/tic-tac-toe")?;
        against_random(&runner, "classics/connect-four")?;
    }
    for side in ["Thief", "Empire"] {
        if format!("thief-{side}").contains(&filter) {
            against_its_doctrine(&runner, side)?;
        }
    }
    if "thinking".contains(&filter) {
        println!("{:<24}{:>24}{:>18}", "", "decisions with worlds", "longest, seconds");
        bundled("scenario").try_for_each(|(name, _)| thinking(name))?;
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

/// Follows a game between doctrines from its first seat, and now and then asks the search bot.
fn thinking(name: &str) -> Outcome<()> {
    let rules = open(name)?;
    let (usual, searching) = (lineup(&rules, &[])?, lineup(&rules, &["search"])?);
    let seat = rules.players().next().ok_or("nobody plays")?;
    let mut table = Match::new(&usual, Journal::off());
    table.play(1).map_err(|fault| fault.message)?;
    let gap =
        table.game.outcome().map_or(1, |outcome| outcome.decisions() as usize / TIMED / 3 + 1);

    let mut table = Match::new(&usual, searching.journal(Journal::off()));
    let (mut sampler, mut stream) = (Sampler::new(&usual, seat), Stream::new(1));
    let (mut asked, mut answered, mut longest) = (0, 0, Duration::ZERO);
    table.start(1).map_err(|fault| fault.message)?;
    while let Some(index) = table.choose().map_err(|fault| fault.message)? {
        if matches!(table.game.step(), Step::Decision { seat: asked, options: 2.., .. } if asked == seat)
            && !table.game.is_choosing_order()
        {
            let worlds = sampler.update(table.game.observations(seat), 4, &mut stream, 20_000);
            answered += usize::from(!worlds.is_empty());
            if asked % gap == 0 && asked / gap < TIMED {
                let start = Instant::now();
                let mut bots = scn_playtest::Bots::new(searching.clone(), 1);
                bots.decide(&mut table.game).map_err(|fault| fault.message)?;
                longest = longest.max(start.elapsed());
            }
            asked += 1;
        }
        table.game.advance(index).map_err(|fault| fault.message)?;
    }
    println!("{name:<24}{:>24}{:>18.2}", format!("{answered} of {asked}"), longest.as_secs_f64());
    Ok(())
}
