//! Plays an imagined game from one step that its seat witnessed to the next, and says how it fits.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use scn_engine::mending::{Mender, Mends, Mention, Surplus, cards};
use scn_engine::*;
use scn_ir::{SideId, Topic};

use super::guess::{Lead, Priors, draw, fraction, guess};
use crate::Lineup;
use crate::work::Tariff;

/// The most steps of one walk.
const MAX_STEPS: usize = 20_000;

/// So many values of a picture take one unit of work to compare, or to copy with their world.
const VALUES_PER_WORK: u64 = 8;

/// The work of holding the smallest world to a picture.
const STOPPING: u64 = 40;

/// Where a walk sets out from, and all that decides its guesses.
#[derive(Clone, Debug)]
pub struct Outset {
    pub state: Arc<State>,
    /// The witnessed step that is taken first.
    pub option: Option<usize>,
    /// The digest of what the seat had read.
    pub log: u64,
    /// The index of the observation to reach.
    pub goal: usize,
    /// Says which doctrine each side follows.
    pub plans: u64,
    pub seed: u64,
    pub leads: Vec<Lead>,
}

/// What a walk has guessed so far.
#[derive(Clone, Debug, Default)]
pub struct Trail {
    /// The logarithm of its weight, by the chances of the steps taken.
    pub likelihood: f64,
    /// Whether it could have gone another way.
    pub has_guessed: bool,
    pub mentions: Vec<Mention>,
    /// Those that no guess has explained.
    pub leads: Vec<Lead>,
}

/// A place where a walk could end.
#[derive(Debug)]
pub struct Stop {
    pub state: State,
    /// The index of the observation that it is held to.
    pub goal: usize,
    /// Its world as it should be, if that is different.
    pub mended: Option<World>,
    pub mends: Mends,
    /// Whether the game is waiting for something else than it was seen to.
    pub is_astray: bool,
    /// The mends, a log that differs and a step that cannot be taken, counted together.
    pub misfit: usize,
    pub trail: Trail,
}

impl Stop {
    /// The least is the best.
    pub fn rank(&self) -> (bool, usize) {
        (self.is_astray, self.misfit)
    }

    pub fn is_exact(&self) -> bool {
        self.rank() == (false, 0)
    }
}

#[derive(Debug)]
pub struct Walker {
    pub game: Game,
    pub seat: SideId,
    pub priors: Priors,
    /// All that it has done.
    pub work: u64,
    tariff: Tariff,
    /// For the seat, with nothing in it but a digest.
    journal: Journal,
}

impl Walker {
    pub fn new(expected: &Lineup, seat: SideId) -> Self {
        let journal = Journal::digests(Reader::Seat(seat).bit());
        Self {
            game: Game::new(expected.rules().clone(), journal.clone()),
            seat,
            priors: Priors::new(expected.clone(), seat),
            work: 0,
            tariff: Tariff::new(expected),
            journal,
        }
    }

    pub fn reader(&self) -> Reader {
        Reader::Seat(self.seat)
    }

    pub fn load(&mut self, state: &State, log: u64) {
        self.journal.set_digest(self.reader(), log);
        self.game.restore(state, &self.journal);
    }

    /// Of several decisions that are waiting, takes up this side's.
    pub fn attend(&mut self, side: Option<SideId>) {
        if let Some(side) = side {
            self.game.attend(side);
        }
    }

    /// Puts in place the cards that the seat saw when it had witnessed so many steps, but for the
    /// first few, which this game has shown already. Gives those that the waiting step may name.
    pub fn deal_ahead(
        &mut self,
        observed: &Observations<'_>,
        step: usize,
        shown: usize,
        stream: &mut Stream,
    ) -> Vec<ShownCard> {
        let later = &observed.cards[observed.cards.partition_point(|it| it.step < step)..];
        let later = &later[shown.min(later.partition_point(|it| it.step == step))..];
        if later.is_empty() {
            return Vec::new();
        }
        let expected = cards::expected(&self.game, self.reader(), later, step);
        if let Some(world) = cards::dealt_for(&self.game, self.reader(), &expected, stream) {
            let (before, decider) = (self.game.state().clone(), self.game.waiting().next());
            self.work += STOPPING + world.piles.count() as u64;
            // With other cards, an offer can break a rule that the true one did not.
            if self.game.replace_world(world).is_err() {
                self.game.set_state(&before);
            }
            self.attend(decider.map(|(_, side)| side));
        }
        expected
    }

    /// Guesses unseen steps, and gives the place on the way that looks most like the observation.
    pub fn walk(&mut self, outset: &Outset, observed: &Observations<'_>) -> Stop {
        let (wanted, reader) = (observed.situation(outset.goal), self.reader());
        let (mut trail, mut stream) = self.set_out(outset);
        let mut best: Option<Stop> = None;
        for _ in 0..MAX_STEPS {
            if self.game.step() == Step::Over || self.game.turn() > wanted.moment.turn {
                break;
            }
            self.attend(wanted.moment.decider);
            let mut is_right = false;
            if wanted.moment.admits(Moment::of(&self.game, reader)) {
                self.deal_ahead(observed, outset.goal + 1, 0, &mut stream);
                let stop = self.stop(outset, outset.goal, observed, &trail);
                is_right = stop.is_exact();
                if is_right || best.as_ref().is_none_or(|best| stop.rank() < best.rank()) {
                    best = Some(stop);
                }
            }
            let goes_on = match (&mut best, observed.steps.get(outset.goal)) {
                (Some(stop), Some(seen)) if is_right => {
                    self.goes_past(&seen.taken, outset, [&mut stop.trail, &mut trail], &mut stream)
                }
                (Some(stop), _) if stop.is_exact() => {
                    !is_right && self.game.journal().digest(reader) == wanted.log
                }
                _ => true,
            };
            if !goes_on
                || self.step_unseen(outset, observed, is_right, &mut trail, &mut stream).is_none()
            {
                break;
            }
        }
        best.unwrap_or_else(|| {
            // What is wrong shows best either before the guesses or after them.
            let last = self.stop(outset, outset.goal, observed, &trail);
            let trail = Trail { has_guessed: trail.has_guessed, ..self.set_out(outset).0 };
            let first = self.stop(outset, outset.goal, observed, &trail);
            if last.rank() < first.rank() { last } else { first }
        })
    }

    /// For a game that has gone another way than the true one. Takes steps that were not seen to
    /// happen and passes over some that were, as few as will bring the two to one moment again.
    pub fn rejoin(&mut self, outset: &Outset, observed: &Observations<'_>) -> Option<Stop> {
        let goals = (outset.goal..=observed.steps.len()).rev();
        let goals: FxHashMap<_, _> = goals.map(|at| (observed.situation(at).moment, at)).collect();
        self.work += goals.len() as u64;
        let (mut trail, mut stream) = self.set_out(outset);
        let (mut best, mut least, mut extra) = (None, usize::MAX, 0);
        for _ in 0..MAX_STEPS {
            let turn = self.game.turn();
            if self.game.step() == Step::Over || turn > observed.now.moment.turn || extra >= least {
                break;
            }
            let own = self.game.waiting().find(|&(seat, _)| seat == self.seat);
            self.attend(own.map(|(_, side)| side));
            let moment = Moment::of(&self.game, self.reader());
            let as_now = observed.now.moment.admits(moment).then_some(observed.steps.len());
            if let Some(goal) = goals.get(&moment).copied().or(as_now)
                && extra + goal - outset.goal < least
            {
                least = extra + goal - outset.goal;
                best = Some((self.game.state().clone(), goal, trail.clone()));
            }
            if self.step_unseen(outset, observed, false, &mut trail, &mut stream).is_some() {
                continue;
            }
            extra += 1;
            if self.step_idly(outset, &mut stream).is_none() {
                break;
            }
        }
        let (state, goal, trail) = best?;
        self.load(&state, observed.situation(goal).log);
        let stop = self.stop(outset, goal, observed, &trail);
        Some(Stop { misfit: stop.misfit + least.max(1), ..stop })
    }

    /// The game as it stands, held to an observation.
    fn stop(
        &mut self,
        outset: &Outset,
        goal: usize,
        observed: &Observations<'_>,
        trail: &Trail,
    ) -> Stop {
        let (wanted, reader) = (observed.situation(goal), self.reader());
        self.work += wanted.picture.size() as u64 / VALUES_PER_WORK + STOPPING;
        let is_astray = !wanted.moment.admits(Moment::of(&self.game, reader));
        let is_barred = (observed.steps.get(goal))
            .is_some_and(|seen| seen.taken.find(&mut self.game, reader).is_empty());
        let state = self.game.state().clone();
        let (mut mended, mut mends) = (None, Mends::default());
        if !Arc::ptr_eq(&picture(&self.game, reader, Some(&wanted.picture)), &wanted.picture) {
            let world = mended.insert(state.world.clone());
            mends = self.mend(world, outset, wanted, Surplus::HidesElsewhere);
        }
        let reads_otherwise = self.game.journal().digest(reader) != wanted.log;
        let misfit = mends.count + 2 * usize::from(is_barred) + usize::from(reads_otherwise);
        Stop { state, goal, mended, mends, is_astray, misfit, trail: trail.clone() }
    }

    pub fn mend(
        &mut self,
        world: &mut World,
        outset: &Outset,
        wanted: &Situation,
        surplus: Surplus,
    ) -> Mends {
        self.work += 4 * wanted.picture.size() as u64 / VALUES_PER_WORK + STOPPING;
        let (rules, reader, before) = (self.game.rules(), self.reader(), &outset.state.world);
        let (stream, mends) = (&mut Stream::new(!outset.seed), Mends::default());
        Mender { rules, reader, world, before, surplus, stream, mends }.mend(&wanted.picture)
    }

    fn set_out(&mut self, outset: &Outset) -> (Trail, Stream) {
        self.load(&outset.state, outset.log);
        // A mended world can break a rule that no true one would. It then does without the step.
        if outset.option.is_some_and(|option| self.advance(option).is_none()) {
            self.load(&outset.state, outset.log);
        }
        (Trail { leads: outset.leads.clone(), ..Trail::default() }, Stream::new(outset.seed))
    }

    fn advance(&mut self, index: usize) -> Option<()> {
        self.work += self.tariff.of(&self.game);
        self.game.advance(index).ok()
    }

    fn unseen_ways(&self, without_pass: bool) -> Vec<usize> {
        let is_way = |&index: &usize| {
            self.game.appearance(self.reader(), index).is_none()
                && !(without_pass && self.is_pass(index))
        };
        (0..self.game.step().branches()).filter(is_way).collect()
    }

    fn is_pass(&self, index: usize) -> bool {
        self.game.asked().is_some_and(|asked| asked.topic(index) == Topic::Pass)
    }

    /// Where the step that was seen could be taken now, draws whether something unseen came first.
    /// The trails are those of stopping here and of going on.
    fn goes_past(
        &mut self,
        seen: &Look,
        outset: &Outset,
        trails: [&mut Trail; 2],
        stream: &mut Stream,
    ) -> bool {
        if self.unseen_ways(true).is_empty() {
            return false;
        }
        self.work += self.tariff.of(&self.game);
        let (reader, chances) =
            (self.reader(), self.priors.chances(&mut self.game, outset.plans, stream));
        let odds = [seen.find(&mut self.game, reader), self.unseen_ways(true)]
            .map(|ways| ways.iter().filter_map(|&way| chances.get(way)).sum::<f64>());
        let drawn = draw(&odds, fraction(stream));
        trails[drawn].likelihood += libm::log((odds[0] + odds[1]) / odds[drawn]);
        trails[1].has_guessed = true;
        drawn == 1
    }

    /// None if there is no such step, or it leads to a fault. One that comes before a step which
    /// was seen at this same decision is `without_pass`, since a pass would close the decision.
    fn step_unseen(
        &mut self,
        outset: &Outset,
        observed: &Observations<'_>,
        without_pass: bool,
        trail: &mut Trail,
        stream: &mut Stream,
    ) -> Option<()> {
        // While sides act simultaneously, the others need not wait for the seat.
        let other = self.game.waiting().find(|&(seat, _)| seat != self.seat);
        self.attend(other.filter(|_| !without_pass).map(|(_, side)| side));
        self.unseen_ways(without_pass).first()?;
        let shown = self.game.journal().cards_shown(self.seat).len();
        let expected = self.deal_ahead(observed, outset.goal, shown, stream);
        let chances = self.priors.chances(&mut self.game, outset.plans, stream);
        let mut ways = self.unseen_ways(without_pass);
        cards::keep_likeliest(&self.game, &expected, &mut ways);
        ways.first()?;
        let guess = guess(&self.game, self.reader(), &ways, &chances, &mut trail.leads, stream);
        trail.likelihood += libm::log(guess.weight);
        if ways.len() > 1 {
            trail.has_guessed = true;
            trail.mentions.extend(guess.mentions);
        }
        self.advance(guess.index)
    }

    /// Passes if it can, since what happens in the open here did not happen.
    fn step_idly(&mut self, outset: &Outset, stream: &mut Stream) -> Option<()> {
        let pass = (0..self.game.step().branches()).find(|&index| self.is_pass(index));
        let index = pass.unwrap_or_else(|| {
            draw(&self.priors.chances(&mut self.game, outset.plans, stream), fraction(stream))
        });
        self.advance(index)
    }
}
