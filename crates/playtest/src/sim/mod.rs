//! Many games, on the caller's threads. The tally is the same however the games are shared out.

mod heat;
mod tally;

pub use heat::{Heat, SQUARE_INCHES, Trace};
pub use tally::{Faulty, Sample, SeatTally, Tally};

use std::pin::Pin;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use scn_engine::{Journal, Seed, derive_seed};

use self::heat::Tracker;
use crate::{Lineup, Match};

/// The games at the start of a batch that are followed on the map.
pub const TRACKED_GAMES: u64 = 1000;

/// The seed of one game of a batch. It is small enough for any JSON reader to keep exactly.
pub fn game_seed(batch_seed: Seed, game: u64) -> Seed {
    Seed::from_random(derive_seed(batch_seed.0, game))
}

#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    pub lineup: &'a Lineup,
    /// Other bots that play each seed too, to compare with.
    pub baseline: Option<&'a Lineup>,
    pub seed: Seed,
    /// The games are numbered from `first` to below `end`, `step` apart.
    pub first: u64,
    pub step: u64,
    pub end: u64,
}

impl<'a> Batch<'a> {
    pub fn new(lineup: &'a Lineup, seed: impl Into<Seed>, games: u64) -> Self {
        let seed = seed.into();
        Self { lineup, baseline: None, seed, first: 0, step: 1, end: games }
    }

    pub fn games(&self) -> u64 {
        self.end.saturating_sub(self.first).div_ceil(self.step)
    }

    /// One of so many parts, counting from 0, that take the games in turn.
    #[must_use]
    pub fn share(self, index: u64, of: u64) -> Self {
        Self { first: self.first + index * self.step, step: of * self.step, ..self }
    }
}

/// Whatever can run some work in several places at once. This crate starts no thread itself.
pub trait Threads: Sync {
    /// Calls `work` once on each thread, and waits for them all.
    fn broadcast(&self, work: &(dyn Fn() + Sync));
}

/// Programs that share no memory, but all do the same things in the same order. So each can play a
/// share of the games, and they need tell each other only what came of them.
pub trait Peers {
    fn count(&self) -> u64;

    /// Which of them this is, from 0.
    fn rank(&self) -> u64;

    /// Sends these bytes to the others, and waits for theirs. Gives all of them, by rank.
    fn exchange(&self, own: Vec<u8>) -> Pin<Box<dyn Future<Output = Vec<Vec<u8>>> + '_>>;
}

/// Only the thread that asks for the batch.
pub struct ThisThread;

impl Threads for ThisThread {
    fn broadcast(&self, work: &(dyn Fn() + Sync)) {
        work();
    }
}

/// Shares the games of a batch out among threads.
pub struct BatchRunner {
    threads: Box<dyn Threads>,
    /// Once it is set, batches end after the games in hand.
    pub stop: Arc<AtomicBool>,
    /// Is told of each few games finished.
    pub progress: Box<dyn Fn(u64) + Send + Sync>,
}

impl BatchRunner {
    pub fn new(threads: impl Threads + 'static) -> Self {
        Self { threads: Box::new(threads), stop: Arc::default(), progress: Box::new(|_| {}) }
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// Calls `work` once on each thread, and gives what the calls returned, in any order.
    pub fn on_each_thread<T: Send>(&self, work: impl Fn() -> T + Sync) -> Vec<T> {
        let results = Mutex::new(Vec::new());
        self.threads.broadcast(&|| {
            let result = work();
            results.lock().unwrap_or_else(PoisonError::into_inner).push(result);
        });
        results.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn play(&self, batch: Batch<'_>) -> Tally {
        let (games, next) = (batch.games(), AtomicU64::new(0));
        let stride = (games / 500).clamp(1, 1000);
        let tallies = self.on_each_thread(|| {
            let mut worker = Worker::new(batch);
            loop {
                let first = next.fetch_add(stride, Ordering::Relaxed);
                if first >= games || self.is_stopped() {
                    return worker.finish();
                }
                let share = (first..games.min(first + stride)).take_while(|_| !self.is_stopped());
                let played = share.inspect(|index| worker.play(batch.first + index * batch.step));
                (self.progress)(played.count() as u64);
            }
        });
        tallies.iter().fold(Tally::new(batch.lineup.rules()), Tally::merged)
    }
}

/// One thread's part of a batch.
struct Worker<'a> {
    batch: Batch<'a>,
    table: Match,
    baseline: Option<Match>,
    tracker: Tracker,
    tally: Tally,
}

impl<'a> Worker<'a> {
    fn new(batch: Batch<'a>) -> Self {
        let table = |lineup: &Lineup| Match::new(lineup, Journal::off());
        Self {
            batch,
            table: table(batch.lineup),
            baseline: batch.baseline.map(table),
            tracker: Tracker::default(),
            tally: Tally::new(batch.lineup.rules()),
        }
    }

    fn play(&mut self, number: u64) {
        let Self { batch, table, baseline, tracker, tally } = self;
        let seed = game_seed(batch.seed, number);
        let is_tracked = number < TRACKED_GAMES && !batch.lineup.rules().boards.is_empty();
        let played = if is_tracked { tracker.follow(table, seed) } else { table.play(seed) };
        tally.add(batch.lineup, &table.game, number, seed, played.err());
        for (seat, searched) in table.bots.searched() {
            tally.seats[table.game.label(seat).index()].searched.merge(searched);
        }
        if let Some(baseline) = baseline
            && baseline.play(seed).is_ok()
        {
            tally.compare(&baseline.game, &table.game);
        }
    }

    fn finish(self) -> Tally {
        Tally { fired: self.table.game.fired().to_vec(), heat: self.tracker.finish(), ..self.tally }
    }
}
