//! Mends a history that has stopped fitting, by changing its guesses.

use scn_engine::{Observations, Stream};

use super::history::{Guess, History, HistoryBuilder, Position};

/// How many changes in a row may fail to get further before a history is begun afresh.
const PATIENCE: usize = 400;

impl HistoryBuilder {
    /// Gives whether the history fits all the observations before the steps run out.
    pub fn catch_up(
        &mut self,
        history: &mut History,
        observed: Observations<'_>,
        stream: &mut Stream,
    ) -> bool {
        let (mut stalled, mut suspects) = (0, Vec::new());
        if history.conflict.is_none() {
            self.extend(history, observed, stream);
        }
        while history.conflict.is_some() && self.steps_left > 0 {
            self.steps_left -= 1;
            if stalled == PATIENCE || history.guesses.is_empty() {
                let Some(fresh) = self.begin(stream) else { break };
                (*history, stalled) = (fresh, 0);
                self.extend(history, observed, stream);
                continue;
            }
            let (changed, other) = self.changed(history, &suspects, observed, stream);
            stalled += 1;
            if other.progress() > history.progress() {
                stalled = 0;
                suspects.clear();
            } else if other.progress() < history.progress() {
                continue;
            } else if other.conflict != history.conflict && !suspects.contains(&changed) {
                // A guess that changes how the conflict looks is likely to be its cause.
                suspects.push(changed);
            }
            *history = other;
        }
        history.conflict.is_none()
    }

    /// Changes a history that fits, if the change leaves it fitting.
    pub fn vary(&mut self, history: &mut History, observed: Observations<'_>, stream: &mut Stream) {
        if history.guesses.iter().any(|guess| !guess.is_slight) && self.steps_left > 0 {
            let (_, other) = self.changed(history, &[], observed, stream);
            if other.conflict.is_none() {
                *history = other;
            }
        }
    }

    /// The first guess that was changed, and the history that comes of it.
    fn changed(
        &mut self,
        history: &History,
        suspects: &[Position],
        observed: Observations<'_>,
        stream: &mut Stream,
    ) -> (Position, History) {
        let mut picked = vec![pick(&history.guesses, suspects, stream)];
        // Guesses that share a budget, such as purchases, can only be put right in pairs.
        if stream.below(2) == 0 {
            picked.push(pick(&history.guesses, &[], stream));
        }
        let positions: Vec<_> = picked.iter().map(|guess| guess.position).collect();
        let earliest = picked.iter().min_by_key(|guess| guess.position).unwrap_or(&picked[0]);
        (positions[0], self.replay(history, &earliest.snapshot, &positions, observed, stream))
    }
}

/// The guess to change: a suspect, a recent one or any, but seldom a slight one.
fn pick<'a>(guesses: &'a [Guess], suspects: &[Position], stream: &mut Stream) -> &'a Guess {
    const RECENT: usize = 5;
    let weighty = || guesses.iter().filter(|guess| !guess.is_slight);
    let among: Vec<&Guess> = match stream.below(20) {
        0 => Vec::new(),
        1..8 if !suspects.is_empty() => {
            guesses.iter().filter(|guess| suspects.contains(&guess.position)).collect()
        }
        8..13 => weighty().rev().take(RECENT).collect(),
        _ => weighty().collect(),
    };
    match among.len() {
        0 => &guesses[stream.below(guesses.len())],
        count => among[stream.below(count)],
    }
}
