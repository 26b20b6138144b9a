//! Every doctrine of one side against every doctrine of another, on the same seeds.

use scn_engine::{Game, Journal};
use scn_ir::{DoctrineId, SideId, SideRole};

use crate::Lineup;
use crate::sim::{Batch, BatchRunner, Tally};
use crate::stats::Estimate;

#[derive(Debug)]
pub struct Matchup {
    pub sides: [SideId; 2],
    pub doctrines: [Vec<DoctrineId>; 2],
    /// By the first side's doctrine, then by the second's.
    pub tallies: Vec<Vec<Tally>>,
}

/// The sides that have doctrines and that someone plays to win with, those with a choice first.
pub fn contenders(lineup: &Lineup) -> Vec<SideId> {
    let (rules, game) = (lineup.rules(), Game::new(lineup.rules().clone(), Journal::off()));
    let role = |side: SideId| &rules.program[side].role;
    let contends = |&side: &SideId| {
        let seat = game.seat_of(side);
        let is_borrowed = seat != side && *role(seat) != SideRole::Seat;
        !lineup.doctrines(side).is_empty() && *role(side) != SideRole::Unplayed && !is_borrowed
    };
    let mut sides: Vec<SideId> = rules.parties().filter(contends).collect();
    sides.sort_by_key(|&side| lineup.doctrines(side).len() == 1);
    sides
}

impl Matchup {
    /// The other sides play as the batch's lineup has them.
    pub fn play(runner: &BatchRunner, batch: Batch<'_>, sides: [SideId; 2]) -> Self {
        let doctrines = sides.map(|side| batch.lineup.doctrines(side).to_vec());
        let cell = |first: DoctrineId, second: DoctrineId| {
            let mut lineup = batch.lineup.clone();
            lineup.set_doctrine(sides[0], first);
            lineup.set_doctrine(sides[1], second);
            runner.play(Batch { lineup: &lineup, ..batch })
        };
        let row = |&first| doctrines[1].iter().map(|&second| cell(first, second)).collect();
        Self { sides, tallies: doctrines[0].iter().map(row).collect(), doctrines }
    }

    /// Each side's doctrine by its place among that side's, and their games.
    pub fn cells(&self) -> impl Iterator<Item = ([usize; 2], &Tally)> {
        self.tallies.iter().enumerate().flat_map(|(first, row)| {
            row.iter().enumerate().map(move |(second, tally)| ([first, second], tally))
        })
    }

    /// How often one of the two sides wins with its `own` doctrine against the other's.
    pub fn win_rate(&self, side: usize, own: usize, other: usize) -> Estimate {
        let tally = if side == 0 { &self.tallies[own][other] } else { &self.tallies[other][own] };
        let results = &tally.seats[self.sides[side].index()].doctrines;
        let (games, wins) = results.get(&self.doctrines[side][own].0).copied().unwrap_or_default();
        Estimate::rate(wins, games)
    }

    /// The side's doctrine that is never worse than another of its own, whatever it meets, and is
    /// somewhere better than each by more than chance.
    pub fn dominant(&self, side: usize) -> Option<DoctrineId> {
        let (own, met) = (0..self.doctrines[side].len(), 0..self.doctrines[1 - side].len());
        let beats = |one: usize, other: usize| {
            let rates = met.clone().map(|foe| [one, other].map(|it| self.win_rate(side, it, foe)));
            rates.clone().all(|[one, other]| one.value >= other.value)
                && rates.into_iter().any(|[one, other]| one.is_above(other))
        };
        let best =
            own.clone().find(|&one| own.clone().all(|other| one == other || beats(one, other)));
        best.filter(|_| own.len() > 1).map(|index| self.doctrines[side][index])
    }
}
