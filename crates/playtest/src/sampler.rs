//! Draws worlds that agree with everything a seat has observed.
//!
//! The sampler is given the seat's observations and the rules, and never the true game, so its
//! worlds cannot depend on a true secret. It plays a new game from the start. At a step that the
//! seat witnessed it takes an option that looks the same; at any other it guesses. When the new
//! game stops looking like the old, it changes an earlier guess or two, keeps the rest, and goes on
//! if that gets at least as far. Every world is reached by legal play, so frames, timers and queued
//! events all fit its secrets.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use scn_engine::{Game, Journal, Reader, Rules, State, Stream, derive_seed};

/// How many changes in a row may fail to get further before all guesses are made afresh.
const PATIENCE: usize = 400;

/// All that one seat has observed of a game. Its journal must follow that seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observations {
    reader: Reader,
    /// For each step that it witnessed: a digest of its view before, and how the step looked.
    steps: Vec<(u64, u64)>,
    /// A digest of its view now.
    now: u64,
}

impl Observations {
    /// Begins with a game that has just been started.
    pub fn new(game: &Game, reader: Reader) -> Self {
        Self { reader, steps: Vec::new(), now: game.view_digest(reader) }
    }

    /// Takes a step of the game, and notes what the seat sees of it.
    pub fn advance(&mut self, game: &mut Game, index: usize) -> Result<(), scn_engine::Fault> {
        self.steps.extend(game.appearance(self.reader, index).map(|look| (self.now, look)));
        game.advance(index)?;
        self.now = game.view_digest(self.reader);
        Ok(())
    }
}

/// A game that the seat cannot tell from the one observed, or none if `max_steps` game steps
/// were not enough to find one.
pub fn sample(
    rules: &Arc<Rules>,
    observed: &Observations,
    stream: &mut Stream,
    max_steps: u64,
) -> Option<Game> {
    let game = Game::new(rules.clone(), Journal::digests(observed.reader.bit()));
    let mut search =
        Search { game, observed, salt: 0, changed: FxHashMap::default(), steps_left: max_steps };
    while search.steps_left > 0 {
        if search.attempt(stream) {
            return Some(search.game);
        }
    }
    None
}

/// How many observed steps lie behind, and how many unobserved ones since the last of them.
type Position = (usize, usize);

/// A step at which there was more than one way to go on.
struct Guess {
    position: Position,
    state: State,
    journal: Journal,
    /// Whether the only other way was most likely a pass, which is seldom the mistake.
    is_slight: bool,
}

/// Where a game stopped looking right, and what it looked like there.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Conflict {
    matched: usize,
    view: u64,
}

struct Search<'a> {
    game: Game,
    observed: &'a Observations,
    /// Decides every guess that has not been changed.
    salt: u64,
    changed: FxHashMap<Position, u64>,
    steps_left: u64,
}

impl Search<'_> {
    /// One search from fresh guesses. True if the game now fits all the observations.
    fn attempt(&mut self, stream: &mut Stream) -> bool {
        self.salt = stream.seed();
        self.changed.clear();
        self.steps_left -= 1;
        let mut guesses = Vec::new();
        if self.game.start().is_err() {
            return false;
        }
        let Some(mut conflict) = self.play((0, 0), &mut guesses) else { return true };
        let (mut stalled, mut suspect) = (0, None);
        while stalled < PATIENCE && self.steps_left > 0 && !guesses.is_empty() {
            let index = pick(&guesses, suspect, stream);
            let Guess { position, state, journal, .. } = &guesses[index];
            let (position, mut later) = (*position, Vec::new());
            let mut undo = vec![(position, self.changed.insert(position, stream.seed()))];
            // Guesses that share a budget, such as purchases, can only be put right in pairs.
            let rest = &guesses[index + 1..];
            if !rest.is_empty() && stream.below(5) < 3 {
                let second = rest[pick(rest, None, stream)].position;
                undo.push((second, self.changed.insert(second, stream.seed())));
            }
            self.game.restore(state, journal);
            let Some(next) = self.play(position, &mut later) else { return true };
            stalled = if next.matched > conflict.matched { 0 } else { stalled + 1 };
            if next.matched < conflict.matched {
                for (position, before) in undo {
                    self.changed.remove(&position);
                    self.changed.extend(before.map(|salt| (position, salt)));
                }
                continue;
            }
            // A guess that changes how the conflict looks is likely to be its cause.
            if next != conflict {
                suspect = (next.matched == conflict.matched).then_some(index);
            }
            conflict = next;
            guesses.splice(index.., later);
        }
        false
    }

    /// Plays on while the game fits the observations. None if it fits them all.
    fn play(&mut self, mut position: Position, guesses: &mut Vec<Guess>) -> Option<Conflict> {
        let Observations { reader, steps, now } = self.observed;
        let (mut matching, mut unseen) = (Vec::new(), Vec::new());
        loop {
            let view = self.game.view_digest(*reader);
            if position.0 == steps.len() && view == *now {
                return None;
            }
            let wanted =
                steps.get(position.0).filter(|(before, _)| *before == view).map(|(_, look)| *look);
            let count = self.game.step().branches();
            matching.clear();
            unseen.clear();
            for index in 0..count {
                match self.game.appearance(*reader, index) {
                    None => unseen.push(index),
                    look if look == wanted => matching.push(index),
                    Some(_) => {}
                }
            }
            let is_slight = matching.len() == 1 && unseen.len() == 1;
            if matching.len() + unseen.len() > 1 {
                guesses.push(Guess {
                    position,
                    state: self.game.state().clone(),
                    journal: self.game.journal().clone(),
                    is_slight,
                });
            }
            let guess = match self.changed.get(&position) {
                Some(&salt) => self.draw(matching.iter().chain(&unseen), salt),
                None if is_slight => matching.first().copied(),
                None => self.draw(
                    matching.iter().chain(&unseen),
                    derive_seed(self.salt, (position.0 << 16 | position.1) as u64),
                ),
            };
            self.steps_left = self.steps_left.saturating_sub(1);
            let Some(index) =
                guess.filter(|&index| self.steps_left > 0 && self.game.advance(index).is_ok())
            else {
                return Some(Conflict { matched: position.0, view });
            };
            position = if matching.contains(&index) {
                (position.0 + 1, 0)
            } else {
                (position.0, position.1 + 1)
            };
        }
    }

    /// Draws by what each option is, not by its index, so that a guess survives a change in the
    /// options around it.
    fn draw<'i>(&self, options: impl Iterator<Item = &'i usize>, salt: u64) -> Option<usize> {
        options.copied().min_by_key(|&index| {
            derive_seed(salt, self.game.appearance(Reader::Referee, index).unwrap_or(0))
        })
    }
}

/// The guess to change: the suspect, a recent one or any, but seldom a slight one.
fn pick(guesses: &[Guess], suspect: Option<usize>, stream: &mut Stream) -> usize {
    const RECENT: usize = 5;
    let weighty: Vec<usize> =
        (0..guesses.len()).filter(|&index| !guesses[index].is_slight).collect();
    match (suspect.filter(|&index| index < guesses.len()), stream.below(20)) {
        (_, draw) if draw == 0 || weighty.is_empty() => stream.below(guesses.len()),
        (Some(index), 1..4) => index,
        (_, 4..9) => weighty[weighty.len() - 1 - stream.below(weighty.len().min(RECENT))],
        _ => weighty[stream.below(weighty.len())],
    }
}
