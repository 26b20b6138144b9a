//! A history is one way that a game could have gone: a guess for each step that a seat did not see.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use scn_engine::*;
use scn_ir::SideId;

use crate::Lineup;

/// The fewest steps between two copies of the game.
const SNAPSHOT_GAP: usize = 10;

/// How many observed steps lie behind, and how many unobserved ones since the last of them.
pub type Position = (usize, usize);

#[derive(Clone, Debug)]
pub struct History {
    pub guesses: Vec<Guess>,
    /// Where it is taken up again: its end, or if it has a conflict some way before that.
    pub latest: Arc<Snapshot>,
    pub conflict: Option<Conflict>,
    /// Says which doctrine each side follows in it.
    pub seed: u64,
}

/// A step at which there was more than one way to go on.
#[derive(Clone, Debug)]
pub struct Guess {
    pub position: Position,
    /// What was taken, as the referee sees it. So a guess survives a change in the other options.
    look: u64,
    /// Whether the only other way was most likely a pass, which is seldom the mistake.
    pub is_slight: bool,
    /// The last one before it.
    pub snapshot: Arc<Snapshot>,
}

#[derive(Debug)]
pub struct Snapshot {
    position: Position,
    guesses: usize,
    state: State,
    journal: Journal,
}

/// Where a history stopped looking right, and what it looked like there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict {
    matched: usize,
    /// The log is right, and only the view is wrong.
    is_close: bool,
    pub impression: Impression,
}

impl History {
    pub fn state(&self) -> &State {
        &self.latest.state
    }

    pub fn progress(&self) -> (usize, bool) {
        self.conflict.map_or((usize::MAX, true), |conflict| (conflict.matched, conflict.is_close))
    }
}

/// Plays histories, within a budget.
#[derive(Debug)]
pub struct HistoryBuilder {
    game: Game,
    reader: Reader,
    priors: Option<Lineup>,
    pub steps_left: u64,
    /// The options that could have been taken: those that look right, and then the unseen ones.
    ways: Vec<usize>,
}

impl HistoryBuilder {
    pub fn new(rules: &Arc<Rules>, seat: SideId, priors: Option<Lineup>) -> Self {
        let reader = Reader::Seat(seat);
        let game = Game::new(rules.clone(), Journal::digests(reader.bit()));
        Self { game, reader, priors, steps_left: 0, ways: Vec::new() }
    }

    pub fn into_game(mut self, history: &History) -> Game {
        self.game.restore(&history.latest.state, &history.latest.journal);
        self.game
    }

    /// A history that has not taken a step yet.
    pub fn begin(&mut self, stream: &mut Stream) -> Option<History> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        self.game.start().ok()?;
        let latest = self.snapshot((0, 0), 0);
        Some(History { guesses: Vec::new(), latest, conflict: None, seed: stream.seed() })
    }

    /// Plays a history on as far as it fits, and gives whether that is to the end.
    pub fn extend(
        &mut self,
        history: &mut History,
        observed: Observations<'_>,
        stream: &mut Stream,
    ) -> bool {
        *history = self.replay(history, &history.latest, &[], observed, stream);
        history.conflict.is_none()
    }

    /// Plays a history again from a snapshot, with other guesses at the `changed` positions.
    pub fn replay(
        &mut self,
        old: &History,
        from: &Arc<Snapshot>,
        changed: &[Position],
        observed: Observations<'_>,
        stream: &mut Stream,
    ) -> History {
        let (kept, later) = old.guesses.split_at(from.guesses);
        let earlier: FxHashMap<_, _> = later.iter().map(|it| (it.position, it.look)).collect();
        let mut history = History {
            guesses: kept.to_vec(),
            latest: from.clone(),
            conflict: None,
            seed: old.seed,
        };
        self.game.restore(&from.state, &from.journal);
        let (mut position, mut since_snapshot, mut first_wrong) = (from.position, 0, None);
        loop {
            let seen = observed.steps.get(position.0);
            let wanted = seen.map_or(observed.now, |seen| seen.before);
            let impression = self.game.impression(self.reader);
            if seen.is_none() && impression == wanted {
                history.latest = self.snapshot(position, history.guesses.len());
                return history;
            }
            let matching = self.find_ways(seen.filter(|_| impression == wanted));
            let is_close = impression.log == wanted.log;
            let conflict = Conflict { matched: position.0, is_close, impression };
            // Passes are unseen, so a history can wander on past the place where it went wrong.
            if first_wrong.is_none_or(|first: Conflict| is_close && !first.is_close) {
                first_wrong = Some(conflict).filter(|_| is_close || self.looks_due(seen));
            }
            let mut index = self.ways.first().copied().filter(|_| self.steps_left > 0);
            if index.is_some() && self.ways.len() > 1 {
                if since_snapshot >= SNAPSHOT_GAP {
                    (history.latest, since_snapshot) =
                        (self.snapshot(position, history.guesses.len()), 0);
                }
                let is_slight = matching == 1 && self.ways.len() == 2;
                let (before, is_changed) =
                    (earlier.get(&position).copied(), changed.contains(&position));
                let guess = self.guess(before, is_changed, is_slight, history.seed, stream);
                let (look, snapshot) = (self.true_look(guess), history.latest.clone());
                history.guesses.push(Guess { position, look, is_slight, snapshot });
                index = Some(guess);
            }
            let Some(index) = index.filter(|&index| self.game.advance(index).is_ok()) else {
                return History { conflict: first_wrong.or(Some(conflict)), ..history };
            };
            (self.steps_left, since_snapshot) = (self.steps_left - 1, since_snapshot + 1);
            (position, first_wrong) = match self.ways[..matching].contains(&index) {
                true => ((position.0 + 1, 0), None),
                false => ((position.0, position.1 + 1), first_wrong),
            };
        }
    }

    fn snapshot(&self, position: Position, guesses: usize) -> Arc<Snapshot> {
        let (state, journal) = (self.game.state().clone(), self.game.journal().clone());
        Arc::new(Snapshot { position, guesses, state, journal })
    }

    /// Fills `ways`, and gives how many of them look like the step that was seen.
    fn find_ways(&mut self, seen: Option<&Sighting>) -> usize {
        let (mut matching, wanted) = (0, seen.map(|seen| seen.look));
        self.ways.clear();
        for index in 0..self.game.step().branches() {
            match self.game.appearance(self.reader, index) {
                None => self.ways.push(index),
                look if look == wanted => {
                    self.ways.insert(matching, index);
                    matching += 1;
                }
                Some(_) => {}
            }
        }
        let unlisted = seen.filter(|_| matching == 0);
        let Some(index) = unlisted.and_then(|seen| self.game.copy_order(self.reader, seen)) else {
            return matching;
        };
        self.ways.insert(0, index);
        1
    }

    /// Whether the step that was seen is on offer, though the game may not look right.
    fn looks_due(&self, seen: Option<&Sighting>) -> bool {
        let mut options = 0..self.game.step().branches();
        seen.is_some_and(|seen| {
            options.any(|index| self.game.appearance(self.reader, index) == Some(seen.look))
        })
    }

    fn true_look(&self, index: usize) -> u64 {
        self.game.appearance(Reader::Referee, index).unwrap_or(0)
    }

    /// One of `ways`: as `before` if that is still a way, or if the guess `is_changed` any other.
    fn guess(
        &mut self,
        before: Option<u64>,
        is_changed: bool,
        is_slight: bool,
        seed: u64,
        stream: &mut Stream,
    ) -> usize {
        let is_same = |index: &usize| before.is_some_and(|look| look == self.true_look(*index));
        let (same, mut others): (Vec<usize>, Vec<usize>) =
            self.ways.iter().copied().partition(is_same);
        match same.first() {
            Some(&index) if !is_changed || others.is_empty() => return index,
            None if is_slight => return self.ways[0],
            _ => {}
        }
        if stream.below(4) < if is_changed { 1 } else { 3 } {
            self.keep_favourites(&mut others, seed, stream);
        }
        others[stream.below(others.len())]
    }

    /// Keeps the options that the deciding side's doctrine, with no memory, likes best.
    fn keep_favourites(&mut self, options: &mut Vec<usize>, seed: u64, stream: &mut Stream) {
        let (Step::Decision { side, .. }, Some(priors)) = (self.game.step(), &self.priors) else {
            return;
        };
        let Some(doctrine) = priors.doctrine(side, seed) else { return };
        let mut player = DoctrinePlayer::new(priors.rules().clone(), doctrine);
        if player.decide(&mut self.game, stream).is_ok() {
            let best = options.iter().map(|&index| player.weights().get(index)).max();
            options.retain(|&index| Some(player.weights().get(index)) == best);
        }
    }
}
