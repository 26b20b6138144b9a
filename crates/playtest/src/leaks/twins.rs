//! Two games that have parted at a step which one seat did not see.

use scn_engine::{Fault, Game, Impression, Journal, Look, Reader, Step, Stream};
use scn_ir::SideId;
use serde_json::json;

use super::course::Move;
use super::findings::{Findings, Leak};
use super::screen::{difference, previews, shown};
use crate::bots::Bots;
use crate::lineup::Lineup;

/// How many visible steps a twin is followed for.
const HORIZON: usize = 40;
/// At how many of the seat's decisions previews are compared, since they take long.
const PREVIEWED: usize = 2;

pub struct Twins<'a> {
    lineup: &'a Lineup,
    seat: SideId,
    real: Watched,
    twin: Watched,
    previewed: usize,
}

/// A game, and where the seat has seen it stand still.
struct Watched {
    game: Game,
    waits: Vec<Wait>,
}

/// A time when the game waits for a player. The seat is not told whom for, but it sees its screen
/// stay as it is. So it cannot tell one wait from several with the same screen.
struct Wait {
    screen: Impression,
    /// In words.
    moment: String,
}

impl Watched {
    fn note_wait(&mut self, seat: SideId) {
        let game = &self.game;
        let Step::Decision { seat: asked, .. } = game.step() else { return };
        // A side that nobody plays decides at once, and a seat that is asked itself is not waiting.
        if game.rules().players().all(|player| player != asked)
            || (asked != seat && game.waiting().any(|(waited_for, _)| waited_for == seat))
        {
            return;
        }
        let screen = game.impression(Reader::Seat(seat));
        if self.waits.last().is_none_or(|last| last.screen != screen) {
            let name = game.rules().program.side_name(asked);
            let phase = game.view(Reader::Referee).phase.map(|title| format!(" in \"{title}\""));
            self.waits
                .push(Wait { screen, moment: format!("{name}{}", phase.unwrap_or_default()) });
        }
    }
}

impl<'a> Twins<'a> {
    /// Both play `course`, and then the real game takes `step` and its twin the `other`.
    pub fn fork(
        lineup: &'a Lineup,
        seat: SideId,
        course: &[Move],
        step: &Move,
        other: usize,
    ) -> Result<Self, Fault> {
        let [mut real, mut twin] = [(); 2].map(|()| Watched {
            game: Game::new(lineup.rules().clone(), lineup.journal(Journal::full())),
            waits: Vec::new(),
        });
        real.game.start()?;
        course.iter().try_for_each(|step| step.make(&mut real.game))?;
        real.game.take_disclosure(Reader::Seat(seat));
        twin.game.restore(real.game.state(), real.game.journal());
        let steps = [step.index_in(&mut real.game), other];
        for (watched, step) in [&mut real, &mut twin].into_iter().zip(steps) {
            watched.note_wait(seat);
            watched.game.advance(step)?;
        }
        Ok(Self { lineup, seat, real, twin, previewed: 0 })
    }

    /// Takes the real game through the rest of its course, and the twin through the same visible
    /// steps, until they differ or can no longer be compared.
    pub fn follow(
        &mut self,
        course: &[Move],
        stream: &mut Stream,
        findings: &mut Findings,
    ) -> Result<(), Fault> {
        let reader = Reader::Seat(self.seat);
        let (mut compared, mut unseen, mut was_told) = (0, Vec::new(), false);
        // After the last step there is the final state to compare.
        for step in course.iter().map(Some).chain([None]) {
            self.real.note_wait(self.seat);
            let index = step.map(|step| step.index_in(&mut self.real.game));
            let look = index.and_then(|index| self.real.game.appearance(reader, index));
            if let (Some(index), None) = (index, look) {
                unseen.push(self.real.game.appearance(Reader::Referee, index));
                self.real.game.advance(index)?;
                continue;
            }
            let truth = index.and_then(|index| self.real.game.appearance(Reader::Referee, index));
            let added = index.filter(|_| step.is_some_and(Move::is_added));
            let added = added.and_then(|index| Look::of(&self.real.game, reader, index));
            let same_step = self.catch_up([look, truth], added.as_ref(), &mut unseen, stream)?;
            let [real, twin] =
                [&self.real, &self.twin].map(|it| it.game.journal().cards_shown(self.seat));
            was_told |= real.iter().zip(twin).any(|(real, twin)| real.card != twin.card);
            was_told |= self.real.game.take_disclosure(reader);
            was_told |= self.twin.game.take_disclosure(reader);
            let is_own = [&self.real, &self.twin].iter().all(
                |it| matches!(it.game.step(), Step::Decision { seat, .. } if seat == self.seat),
            );
            let is_abreast = self.twin.game.turn() == self.real.game.turn()
                && (same_step.is_some() || self.have_ended_alike());
            // Another seat may simply be unable to make the same move with other secrets.
            let difference = if is_own || is_abreast {
                findings.comparisons +=
                    usize::from(self.real.game.state() != self.twin.game.state());
                self.difference(is_own)?
            } else {
                self.telltale_die()
            };
            if let Some(what) = difference {
                let leak = Leak { seat: self.seat, turn: self.real.game.turn(), what };
                findings.leaks.extend((!was_told).then_some(leak));
                break;
            }
            // What a reveal explains may show only after the dice that follow it.
            was_told &= matches!(self.real.game.step(), Step::Chance { .. });
            compared += 1;
            let goes_on = (is_own || is_abreast) && compared < HORIZON;
            let Some((index, twin_index)) = index.zip(same_step).filter(|_| goes_on) else { break };
            self.real.game.advance(index)?;
            self.twin.game.advance(twin_index)?;
        }
        Ok(())
    }

    /// A result that turns on a secret is no leak, so only games with the same result are compared.
    fn have_ended_alike(&self) -> bool {
        let [real, twin] = [&self.real, &self.twin].map(|it| {
            let summary = it.game.summary(0)?;
            Some((summary.ending, summary.winners, summary.scores, summary.grades))
        });
        real.is_some() && real == twin
    }

    /// A die that the seat sees thrown in one game, where the other has gone on to a decision.
    fn telltale_die(&self) -> Option<String> {
        let is_at_decision = matches!(self.twin.game.step(), Step::Decision { .. });
        let (die, roll) = self.real.game.waiting_die().filter(|_| is_at_decision)?;
        let die = roll.map_or(format!("a {die}"), |roll| format!("the dice of `{roll}`"));
        Some(format!(
            "it sees {die} thrown in one game and not in another that should look the same"
        ))
    }

    /// Takes the twin through unseen steps, the same ones as the real game where it can, until it
    /// can take a step with this look. Of several, it takes one that the referee would find alike.
    /// `added` is the step, if a bot thought of it.
    fn catch_up(
        &mut self,
        [look, truth]: [Option<u64>; 2],
        added: Option<&Look>,
        unseen: &mut Vec<Option<u64>>,
        stream: &mut Stream,
    ) -> Result<Option<usize>, Fault> {
        let reader = Reader::Seat(self.seat);
        loop {
            self.twin.note_wait(self.seat);
            let twin = &mut self.twin.game;
            if let Some(added) = added {
                added.find(twin, reader);
            }
            let all = 0..twin.step().branches();
            let hidden: Vec<usize> =
                all.clone().filter(|&index| twin.appearance(reader, index).is_none()).collect();
            let as_real = (hidden.iter())
                .find(|&&index| unseen.first() == Some(&twin.appearance(Reader::Referee, index)));
            let visible = (all
                .filter(|&index| look.is_some() && twin.appearance(reader, index) == look))
            .min_by_key(|&index| twin.appearance(Reader::Referee, index) != truth);
            let next = match (as_real, visible) {
                (Some(&index), _) => index,
                (None, None) if !hidden.is_empty() => hidden[stream.below(hidden.len())],
                _ => {
                    unseen.clear();
                    return Ok(visible);
                }
            };
            unseen.drain(..unseen.len().min(1));
            twin.advance(next)?;
        }
    }

    fn difference(&mut self, is_own_decision: bool) -> Result<Option<String>, Fault> {
        let is_previewed = is_own_decision
            && self.previewed < PREVIEWED
            && self.real.game.action_of(0).is_some()
            && self.real.game.state() != self.twin.game.state();
        self.previewed += usize::from(is_previewed);
        let [real, twin] = [&mut self.real.game, &mut self.twin.game].map(|game| {
            let mut parts = shown(game, self.seat);
            parts.extend(is_own_decision.then(|| ("list of actions", json!(game.forms().ok()))));
            parts.extend(is_previewed.then(|| ("preview", previews(game, self.seat))));
            parts
        });
        if let Some(what) = difference(&real, &twin).or_else(|| self.telltale_wait()) {
            return Ok(Some(what));
        }
        let bot_move = |game: &mut Game| Bots::new(self.lineup.clone(), 0).decide(game);
        let differs =
            is_own_decision && bot_move(&mut self.real.game)? != bot_move(&mut self.twin.game)?;
        Ok(differs.then(|| "its bot moves differently".to_owned()))
    }

    fn telltale_wait(&self) -> Option<String> {
        let (real, twin) = (&self.real.waits, &self.twin.waits);
        let mut both = real.iter().map(|it| (it, twin)).chain(twin.iter().map(|it| (it, real)));
        let (wait, _) =
            both.find(|(wait, others)| others.iter().all(|it| it.screen != wait.screen))?;
        Some(format!(
            "it sees the game wait for {} in one game and not in another that should look the \
             same; ask in both, as `may act regardless` does",
            wait.moment
        ))
    }
}
