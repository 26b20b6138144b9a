//! Finds the best account of what happened between two steps that a seat witnessed.

use std::sync::Arc;

use scn_engine::mending::{Surplus, plant};
use scn_engine::{Observations, Stream};

use super::guess::Lead;
use super::walk::{Outset, Stop, Walker};

/// What is tried, in order, until a walk fits. Legal play comes first.
const REMEDIES: [Remedy; 9] = {
    use {Remedy::*, Surplus::*};
    let (elsewhere, never) = (Plant(HidesElsewhere), Plant(NeverWas));
    [GuessAgain, GuessAgain, elsewhere, never, GuessAgain, elsewhere, GuessAgain, GuessAgain, never]
};

/// So many of those are tried however little work is left for them.
const ALWAYS_TRIED: usize = 3;

#[derive(Clone, Copy)]
enum Remedy {
    /// Steered by what was wrong with the walks so far.
    GuessAgain,
    /// The best walk again, with what came to light put in place beforehand.
    Plant(Surplus),
}

pub struct Account {
    pub stop: Stop,
    /// How many secrets were changed to get there.
    pub planted: usize,
    /// What was wrong with each walk that was tried.
    pub leads: Vec<Lead>,
    /// How many walks with guesses of their own it is the best of.
    pub tries: usize,
}

/// None if the game cannot be brought to any moment that was observed. The walker stops trying for
/// a better account once its work is past `limit`.
pub fn explain(
    walker: &mut Walker,
    first: Outset,
    observed: &Observations<'_>,
    stream: &mut Stream,
    limit: u64,
) -> Option<Account> {
    let stop = walker.walk(&first, observed);
    let (mut has_guessed, mut outset) = (stop.trail.has_guessed, first.clone());
    let mut best = Account { stop, planted: 0, leads: Vec::new(), tries: 1 };
    note_leads(&mut best.leads, &best.stop, observed);
    for (index, remedy) in REMEDIES.into_iter().enumerate() {
        if best.stop.is_exact() || (index >= ALWAYS_TRIED && walker.work > limit) {
            break;
        }
        let (other, planted) = match remedy {
            Remedy::GuessAgain if has_guessed => {
                best.tries += 1;
                let leads = [&first.leads[..], &best.leads].concat();
                (Outset { seed: stream.seed(), leads, ..first.clone() }, 0)
            }
            Remedy::Plant(surplus) if best.stop.mended.is_some() => {
                let (wrong, wanted) = (&best.stop.state.world, observed.situation(first.goal));
                let (mut right, mut state) = (wrong.clone(), (*outset.state).clone());
                walker.mend(&mut right, &outset, wanted, surplus);
                match plant(walker.game.rules(), walker.reader(), &mut state.world, [wrong, &right])
                {
                    0 => continue,
                    count => {
                        (Outset { state: Arc::new(state), ..outset.clone() }, best.planted + count)
                    }
                }
            }
            _ => continue,
        };
        let stop = walker.walk(&other, observed);
        has_guessed |= stop.trail.has_guessed;
        note_leads(&mut best.leads, &stop, observed);
        if (stop.rank(), planted) < (best.stop.rank(), best.planted) {
            (best.stop, best.planted, outset) = (stop, planted, other);
        }
    }
    if best.stop.is_astray {
        best.stop = walker.rejoin(&outset, observed)?;
    }
    Some(best)
}

fn note_leads(leads: &mut Vec<Lead>, stop: &Stop, observed: &Observations<'_>) {
    /// A world that differs in more than this has gone wrong in a way that no one guess explains.
    const MOST: usize = 48;
    let (step, turn) = (stop.goal, observed.situation(stop.goal.saturating_sub(1)).moment.turn);
    for clue in &stop.mends.clues {
        if leads.len() < MOST && leads.iter().all(|lead| lead.clue != *clue) {
            leads.push(Lead { clue: clue.clone(), step, turn });
        }
    }
}
