//! What each of a few choices would cost, found by trying them out.

use scn_bytecode::sides::Reader;
use scn_knowledge::decision::about::{self, About, Holdings};
use scn_knowledge::decision::{Choice, Decision};
use scn_knowledge::forms::Candidate;
use scn_knowledge::gate::{KnownDecision, KnownState};
use scn_knowledge::preview::{Foresight, Rehearsal};
use scn_machine::state::{Lists, World};
use serde_json::Value;

use crate::game::Game;

/// A longer list is of places or numbers, and would take long to try.
const MOST_TRIED: usize = 32;

/// Describes the answers to the question that is the game's step.
pub(crate) fn describe_answers(game: &mut Game, reader: Reader, decision: &mut Decision) {
    let is_described = |ty: &str| !matches!(ty, "unit" | "place" | "point");
    if !decision.answer.as_deref().is_some_and(is_described) {
        return;
    }
    let count = Some(decision.options.len()).filter(|&count| count <= MOST_TRIED).unwrap_or(0);
    let trials: Vec<About> = (0..count).map(|index| trial(game, reader, index)).collect();
    // What follows from every answer is the price of none.
    let own = |part: fn(&About) -> &Vec<String>, index: usize| {
        let is_own = |it: &&String| !trials.iter().all(|trial| part(trial).contains(it));
        trials.get(index).into_iter().flat_map(part).filter(is_own).cloned().collect::<Vec<_>>()
    };
    let words =
        game.asked().map(|asked| about::answers(&KnownDecision::own(asked))).unwrap_or_default();
    for (index, (offer, about)) in decision.options.iter_mut().zip(words).enumerate() {
        let mut about = about.unwrap_or_default();
        // That a kind brings one of itself goes without saying.
        let gains = own(|trial| &trial.facts, index).into_iter();
        about.facts.extend(gains.filter(|gain| *gain != format!("{} ×1", offer.label)));
        about.price = own(|trial| &trial.price, index);
        offer.about = about.if_any();
    }
}

/// The rules after a question may hold secrets, so an answer is tried on the game itself. It is
/// told only if it could be taken back: the seat could then find out as much by undoing it.
fn trial(game: &mut Game, reader: Reader, index: usize) -> About {
    let (state, progress) = (game.state().clone(), game.journal().progress());
    let (before, turn) = (Holdings::of(&game.known_state(reader)), game.turn());
    let (taken, exposure) = game.watching(reader, |game| game.try_out(index));
    // What a new turn brings is no part of a price.
    let is_told = taken.is_ok() && exposure.is_none() && (turn == 0 || game.turn() == turn);
    let after = is_told.then(|| Holdings::of(&game.known_state(reader)));
    game.rewind(&state, &progress);
    after.map_or_else(About::default, |after| About {
        doc: String::new(),
        facts: after.gained_since(&before),
        price: after.spent_since(&before),
    })
}

/// Gives each candidate for a pick the price of the first order on offer that has it.
pub(crate) fn price_candidates(
    game: &Game,
    (action, picks): (&str, &[Value]),
    candidates: &mut [Candidate],
) {
    let offers = game.decision().map(|decision| decision.options).unwrap_or_default();
    let (viewpoint, lists) = (game.deciding_viewpoint(), &Lists::default());
    let holdings =
        |world: &World| Holdings::of(&KnownState::new(game.rules(), world, viewpoint, lists));
    let (before, mut rehearsal) =
        (holdings(&game.state().world), Rehearsal::new(game.rules().clone()));
    for candidate in candidates.iter_mut().take(MOST_TRIED) {
        let has_it = |choice: &Choice| {
            matches!(choice, Choice::Action(name, values) if name == action
                && values.starts_with(picks)
                && values.get(picks.len()) == Some(&candidate.value))
        };
        let Some(option) = offers.iter().position(|offer| has_it(&offer.choice)) else { continue };
        // There are none if they would rest on a secret.
        if !rehearsal.take_up(game, option) || Foresight::of(&mut rehearsal).shifts.is_empty() {
            continue;
        }
        let price = holdings(rehearsal.world()).spent_since(&before);
        candidate.about = About { price, ..candidate.about.take().unwrap_or_default() }.if_any();
    }
}
