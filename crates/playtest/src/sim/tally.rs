//! What a batch of games came to. Its size does not grow with their number.

use std::collections::BTreeMap;

use scn_diagnostic::Diagnostic;
use scn_engine::{Fault, Game, Outcome, Rules, Seed};
use scn_ir::{Fraction, SideId};
use serde::{Deserialize, Serialize};

use super::Heat;
use crate::stats::{Estimate, Spread, Sum};
use crate::{Lineup, Searched};

/// How many faulty games are kept to be shown.
const FAULTS_KEPT: usize = 3;

/// The games at the start of a batch that examples are picked from.
const SAMPLED_GAMES: u64 = 300;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub games: u64,
    pub errors: u64,
    pub turn_limit_games: u64,
    pub draws: u64,
    pub turns: Spread,
    pub decisions: u64,
    /// By ending.
    pub endings: Vec<u64>,
    /// By side: the results of the player who went by it.
    pub seats: Vec<SeatTally>,
    /// By measure.
    pub measures: Vec<Spread>,
    /// By table of grades: what sides were graded on.
    pub marks: Vec<Spread>,
    /// By rule.
    pub fired: Vec<u64>,
    /// The games that the baseline finished too.
    pub pairs: u64,
    pub heat: Heat,
    /// Both are in the order of their games.
    pub samples: Vec<Sample>,
    pub faults: Vec<Faulty>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SeatTally {
    pub games: u64,
    pub wins: u64,
    pub score: Spread,
    /// By title.
    pub grades: BTreeMap<String, u64>,
    /// By rule.
    pub points: BTreeMap<u32, Sum>,
    /// By doctrine: the side's games with it, and how many of them its player won.
    pub doctrines: BTreeMap<u32, (u64, u64)>,
    /// Of the paired games: its wins in the baseline, and those that it won only here or only there.
    pub baseline_wins: u64,
    pub gained: u64,
    pub lost: u64,
    pub searched: Searched,
}

/// One game in brief.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub number: u64,
    pub turns: i64,
    pub ending: u32,
    /// Each player's side, score, and whether it won.
    pub standings: Vec<(u32, f64, bool)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Faulty {
    pub number: u64,
    pub message: String,
    /// The file and line.
    pub place: Option<String>,
    /// It is good only beside the sources.
    #[serde(skip)]
    pub diagnostic: Option<Diagnostic>,
}

impl SeatTally {
    pub fn win_rate(&self) -> Estimate {
        Estimate::rate(self.wins, self.games)
    }

    fn merge(&mut self, other: &Self) {
        self.games += other.games;
        self.wins += other.wins;
        self.baseline_wins += other.baseline_wins;
        self.gained += other.gained;
        self.lost += other.lost;
        self.searched.merge(other.searched);
        self.score.merge(&other.score);
        for (grade, count) in &other.grades {
            *self.grades.entry(grade.clone()).or_default() += count;
        }
        other
            .points
            .iter()
            .for_each(|(&rule, sum)| self.points.entry(rule).or_default().merge(sum));
        for (&doctrine, (games, wins)) in &other.doctrines {
            let own = self.doctrines.entry(doctrine).or_default();
            *own = (own.0 + games, own.1 + wins);
        }
    }
}

impl Tally {
    pub fn new(rules: &Rules) -> Self {
        let program = &rules.program;
        Self {
            endings: vec![0; program.endings.len()],
            seats: vec![SeatTally::default(); program.sides.len()],
            measures: vec![Spread::default(); program.measures.len()],
            marks: vec![Spread::default(); program.grades.len()],
            fired: vec![0; program.rules.len()],
            ..Self::default()
        }
    }

    /// The games that reached an ending, which every rate and mean is taken over.
    pub fn finished(&self) -> u64 {
        self.games - self.errors
    }

    /// The players, by the sides that they went by.
    pub fn players(&self) -> impl Iterator<Item = (SideId, &SeatTally)> {
        (0..).map(SideId).zip(&self.seats).filter(|(_, seat)| seat.games > 0)
    }

    pub(super) fn wants_faults(&self) -> bool {
        self.faults.len() < FAULTS_KEPT
    }

    pub(super) fn add(
        &mut self,
        lineup: &Lineup,
        game: &Game,
        number: u64,
        seed: Seed,
        fault: Option<Fault>,
    ) {
        self.games += 1;
        let Some(outcome) = game.outcome().filter(|_| fault.is_none()) else {
            self.errors += 1;
            let sources = &game.rules().program.sources;
            self.faults.extend(fault.filter(|_| self.wants_faults()).map(|fault| Faulty {
                number,
                message: fault.message.clone(),
                place: fault.span().map(|span| span.describe(sources)),
                diagnostic: Some(*fault),
            }));
            return;
        };
        self.add_outcome(outcome);
        for (player, rule, points) in outcome.credits() {
            self.seats[player.index()].points.entry(rule.0).or_default().add(points);
        }
        for side in game.rules().parties() {
            if let Some(doctrine) = lineup.doctrine(side, seed.0) {
                let (games, wins) =
                    self.seats[side.index()].doctrines.entry(doctrine.0).or_default();
                (*games, *wins) =
                    (*games + 1, *wins + u64::from(outcome.has_won(game.seat_of(side))));
            }
        }
        self.samples.extend((number < SAMPLED_GAMES).then(|| Sample::of(outcome, number)));
    }

    fn add_outcome(&mut self, outcome: Outcome<'_>) {
        self.turn_limit_games += u64::from(outcome.is_turn_limit());
        self.turns.add(Fraction::new(outcome.turns(), 1).unwrap_or(Fraction::ZERO));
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
            .for_each(|(all, (_, value))| all.add(value));
        outcome.graded_values().for_each(|(table, mark)| self.marks[table].add(mark));
    }

    pub(super) fn compare(&mut self, baseline: &Game, game: &Game) {
        let Some((before, after)) = baseline.outcome().zip(game.outcome()) else { return };
        self.pairs += 1;
        for standing in after.standings() {
            let had_won = before.standings().any(|other| other.side == standing.side && other.won);
            let seat = &mut self.seats[standing.side.index()];
            seat.baseline_wins += u64::from(had_won);
            seat.gained += u64::from(standing.won && !had_won);
            seat.lost += u64::from(had_won && !standing.won);
        }
    }

    /// Both must be of the same rules.
    pub fn merged(mut self, other: &Self) -> Self {
        self.games += other.games;
        self.errors += other.errors;
        self.turn_limit_games += other.turn_limit_games;
        self.draws += other.draws;
        self.decisions += other.decisions;
        self.pairs += other.pairs;
        self.turns.merge(&other.turns);
        self.heat.merge(&other.heat);
        for (counts, more) in [(&mut self.endings, &other.endings), (&mut self.fired, &other.fired)]
        {
            counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
        }
        for (spreads, more) in
            [(&mut self.measures, &other.measures), (&mut self.marks, &other.marks)]
        {
            spreads.iter_mut().zip(more).for_each(|(spread, more)| spread.merge(more));
        }
        self.seats.iter_mut().zip(&other.seats).for_each(|(seat, more)| seat.merge(more));
        self.samples.extend(other.samples.iter().cloned());
        self.samples.sort_by_key(|sample| sample.number);
        self.faults.extend(other.faults.iter().cloned());
        self.faults.sort_by_key(|fault| fault.number);
        self.faults.truncate(FAULTS_KEPT);
        self
    }
}

impl Sample {
    fn of(outcome: Outcome<'_>, number: u64) -> Self {
        let standings = outcome.standings().map(|standing| {
            let (numerator, denominator) = standing.score.parts();
            (standing.side.0, numerator as f64 / denominator as f64, standing.won)
        });
        Self {
            number,
            turns: outcome.turns(),
            ending: outcome.ending.0,
            standings: standings.collect(),
        }
    }
}
