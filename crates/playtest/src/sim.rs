//! Many games, on several threads. The tally is the same however the games are shared out.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use scn_diagnostic::{Code, Diagnostic};
use scn_engine::{Fault, Journal, Outcome, Rules, derive_seed};

use crate::stats::Sum;
use crate::{Lineup, Match};

/// How many faulty games are kept to be shown.
const FAULTS_KEPT: usize = 3;

/// The seed of one game of a batch. It is small enough for any JSON reader to keep exactly.
pub fn game_seed(batch_seed: u64, game: u64) -> u64 {
    derive_seed(batch_seed, game) >> 11
}

/// Its size does not grow with the number of games.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub games: u64,
    pub errors: u64,
    pub turn_limit_games: u64,
    pub draws: u64,
    pub turns: u64,
    pub decisions: u64,
    /// By ending.
    pub endings: Vec<u64>,
    /// By side: the results of the player who went by it.
    pub seats: Vec<SeatTally>,
    /// By measure.
    pub measures: Vec<Sum>,
    /// By rule.
    pub fired: Vec<u64>,
    /// The earliest faulty games, by their number in the batch.
    pub faults: Vec<(u64, Diagnostic)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SeatTally {
    pub games: u64,
    pub wins: u64,
    pub score: Sum,
    /// By title.
    pub grades: BTreeMap<String, u64>,
}

/// Plays `games` games. `threads` of 0 means one for each core. `progress` is told of each few
/// games finished.
pub fn simulate(
    lineup: &Lineup,
    seed: u64,
    games: u64,
    threads: usize,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<Tally, Fault> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| {
        Diagnostic::error(Code::TooBig, format!("cannot start {threads} threads: {error}"))
            .hint("ask for fewer")
    })?;
    let stride = (games / 500).clamp(1, 1000);
    let next = AtomicU64::new(0);
    let tallies = pool.broadcast(|_| {
        let (mut tally, mut table) =
            (Tally::new(lineup.rules()), Match::new(lineup, Journal::off()));
        loop {
            let first = next.fetch_add(stride, Ordering::Relaxed);
            if first >= games {
                tally.fired = table.game.fired().to_vec();
                return tally;
            }
            let share = first..games.min(first + stride);
            for number in share.clone() {
                tally.games += 1;
                match table.play(game_seed(seed, number)) {
                    Ok(()) => {
                        table.game.outcome().into_iter().for_each(|outcome| tally.add(outcome))
                    }
                    Err(fault) => tally.add_fault(number, *fault),
                }
            }
            progress(share.end - share.start);
        }
    });
    Ok(tallies.iter().fold(Tally::new(lineup.rules()), Tally::merged))
}

impl Tally {
    fn new(rules: &Rules) -> Self {
        let program = &rules.program;
        Self {
            endings: vec![0; program.endings.len()],
            seats: vec![SeatTally::default(); program.sides.len()],
            measures: vec![Sum::default(); program.measures.len()],
            fired: vec![0; program.rules.len()],
            ..Self::default()
        }
    }

    /// The games that reached an ending, which every rate and mean is taken over.
    pub fn finished(&self) -> u64 {
        self.games - self.errors
    }

    fn add(&mut self, outcome: Outcome<'_>) {
        self.turn_limit_games += u64::from(outcome.is_turn_limit());
        self.turns += outcome.turns() as u64;
        self.decisions += u64::from(outcome.decisions());
        self.endings[outcome.ending.index()] += 1;
        let mut is_draw = true;
        for standing in outcome.standings() {
            let seat = &mut self.seats[standing.side.index()];
            seat.games += 1;
            seat.wins += u64::from(standing.won);
            seat.score.add(standing.score);
            if let Some(grade) = standing.grade {
                *seat.grades.entry(grade.to_owned()).or_default() += 1;
            }
            is_draw &= !standing.won;
        }
        self.draws += u64::from(is_draw);
        self.measures
            .iter_mut()
            .zip(outcome.measures())
            .for_each(|(sum, (_, value))| sum.add(value));
    }

    fn add_fault(&mut self, number: u64, fault: Diagnostic) {
        self.errors += 1;
        if self.faults.len() < FAULTS_KEPT {
            self.faults.push((number, fault));
        }
    }

    fn merged(mut self, other: &Self) -> Self {
        self.games += other.games;
        self.errors += other.errors;
        self.turn_limit_games += other.turn_limit_games;
        self.draws += other.draws;
        self.turns += other.turns;
        self.decisions += other.decisions;
        for (counts, more) in [(&mut self.endings, &other.endings), (&mut self.fired, &other.fired)]
        {
            counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
        }
        for (seat, more) in self.seats.iter_mut().zip(&other.seats) {
            seat.games += more.games;
            seat.wins += more.wins;
            seat.score.merge(&more.score);
            for (grade, count) in &more.grades {
                *seat.grades.entry(grade.clone()).or_default() += count;
            }
        }
        self.measures.iter_mut().zip(&other.measures).for_each(|(sum, more)| sum.merge(more));
        self.faults.extend(other.faults.iter().cloned());
        self.faults.sort_by_key(|(number, _)| *number);
        self.faults.truncate(FAULTS_KEPT);
        self
    }
}
