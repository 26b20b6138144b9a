//! A history is one way that a game could have gone, kept abreast of what a seat observes.

use std::sync::Arc;

use scn_engine::mending::{Mention, cards};
use scn_engine::{Moment, Observations, State, Stream};

use super::explain::{Account, explain};
use super::guess::{Lead, draw, fraction, names};
use super::walk::{Outset, Walker};
use super::weights::Credence;

/// How many forks are kept from the start of a game, and how many in all.
const FIRST_FORKS: usize = 8;
const MAX_FORKS: usize = 32;

const MAX_LEADS: usize = 64;

/// How often a history is played again after it had to be mended, and after it only had secrets
/// planted.
const RETRIES_IF_MENDED: u8 = 3;
const RETRIES_IF_PLANTED: u8 = 1;

#[derive(Clone, Debug)]
pub struct History {
    pub head: Position,
    /// The seed that says which doctrine each side follows in it.
    pub plans: u64,
    /// Where it could have gone another way, oldest first.
    forks: Vec<Arc<Fork>>,
    /// What has been wrong with it, for when it is played again.
    leads: Vec<Lead>,
    /// How many more times it is worth playing again.
    pub retries: u8,
}

/// A game that looks as the true one did at an observation.
#[derive(Clone, Debug)]
pub struct Position {
    pub state: Arc<State>,
    /// The step that was seen to be taken from here, if this game can take it.
    option: Option<usize>,
    log: u64,
    /// How many observed steps lie behind, that one included.
    pub steps: usize,
    pub credence: Credence,
    /// How many lay behind when it last had to be mended.
    pub mended_at: Option<usize>,
}

#[derive(Debug)]
struct Fork {
    position: Position,
    /// What the guesses that followed it named.
    mentions: Vec<Mention>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It looks as the game does now.
    Abreast,
    /// The work ran out first.
    Behind,
    /// It has ended, or gone past all that was observed.
    Lost,
}

/// When to stop, by the walker's count of work.
#[derive(Clone, Copy)]
pub struct Limits {
    pub for_remedies: u64,
    pub for_all: u64,
}

impl History {
    /// None if the game cannot be started.
    pub fn begin(walker: &mut Walker, stream: &mut Stream) -> Option<Self> {
        walker.game.start().ok()?;
        let head = Position {
            state: Arc::new(walker.game.state().clone()),
            option: None,
            log: walker.game.journal().digest(walker.reader()),
            steps: 0,
            credence: Credence::default(),
            mended_at: None,
        };
        let forks = vec![Arc::new(Fork { position: head.clone(), mentions: Vec::new() })];
        Some(Self { head, plans: stream.seed(), forks, leads: Vec::new(), retries: 0 })
    }

    pub fn catch_up(
        &mut self,
        walker: &mut Walker,
        observed: &Observations<'_>,
        stream: &mut Stream,
        limits: Limits,
    ) -> Progress {
        let mut leads = self.leads.clone();
        while walker.work < limits.for_all {
            let Position { state, option, log, steps: goal, .. } = self.head.clone();
            leads.retain(|lead| lead.step >= goal);
            let (plans, seed) = (self.plans, stream.seed());
            let outset = Outset { state, option, log, goal, plans, seed, leads };
            let Some(mut account) = explain(walker, outset, observed, stream, limits.for_remedies)
            else {
                return Progress::Lost;
            };
            leads = std::mem::take(&mut account.stop.trail.leads);
            self.remember(&mut account);
            if let Some(progress) = self.accept(account, walker, observed, stream) {
                return progress;
            }
        }
        Progress::Behind
    }

    fn remember(&mut self, account: &mut Account) {
        if account.stop.trail.has_guessed {
            let mentions = std::mem::take(&mut account.stop.trail.mentions);
            if self.forks.len() == MAX_FORKS {
                self.forks.remove(FIRST_FORKS);
            }
            self.forks.push(Arc::new(Fork { position: self.head.clone(), mentions }));
        }
        let retries = match (account.stop.misfit, account.planted) {
            (0, 0) => return,
            (0, _) => RETRIES_IF_PLANTED,
            _ => RETRIES_IF_MENDED,
        };
        self.retries = self.retries.max(retries);
        account.leads.retain(|lead| !self.leads.contains(lead));
        self.leads.append(&mut account.leads);
        self.leads.drain(..self.leads.len().saturating_sub(MAX_LEADS));
    }

    /// Moves its head to where an account ends. Gives none if there is further to go.
    fn accept(
        &mut self,
        Account { stop, planted, tries, .. }: Account,
        walker: &mut Walker,
        observed: &Observations<'_>,
        stream: &mut Stream,
    ) -> Option<Progress> {
        let (wanted, seen) = (observed.situation(stop.goal), observed.steps.get(stop.goal));
        let (reader, mut state, mut is_there) = (walker.reader(), stop.state, true);
        walker.load(&state, wanted.log);
        if let Some(world) = stop.mended {
            if walker.game.replace_world(world).is_err() {
                return Some(Progress::Lost);
            }
            walker.attend(wanted.moment.decider);
            is_there = wanted.moment.admits(Moment::of(&walker.game, reader));
        }
        let (mut likelihood, mut option) = (stop.trail.likelihood - libm::log(tries as f64), None);
        let ways = seen.filter(|_| is_there).map(|seen| {
            let expected = walker.deal_ahead(observed, stop.goal + 1, 0, stream);
            let mut ways = seen.taken.find(&mut walker.game, reader);
            cards::keep_likeliest(&walker.game, &expected, &mut ways);
            ways
        });
        state.clone_from(walker.game.state());
        if let Some(ways) = ways.filter(|ways| !ways.is_empty()) {
            let chances = walker.priors.chances(&mut walker.game, self.plans, stream);
            let odds: Vec<f64> = ways.iter().map(|&way| chances[way]).collect();
            likelihood += libm::log(odds.iter().sum());
            option = Some(ways[draw(&odds, fraction(stream))]);
        }
        let head = &mut self.head;
        head.credence.age(state.world.turn - head.state.world.turn);
        head.credence.add(likelihood, stop.misfit, planted);
        head.mended_at = (stop.misfit > 0).then_some(stop.goal).or(head.mended_at);
        head.steps = stop.goal + usize::from(is_there && seen.is_some());
        (head.state, head.option, head.log) = (Arc::new(state), option, wanted.log);
        (is_there && seen.is_none()).then_some(Progress::Abreast)
    }

    /// A copy from before the guess that its latest leads point to, or else before any guess if the
    /// mistake has been no more than patched over.
    pub fn before_mistake(&self, stream: &mut Stream) -> Option<Self> {
        let latest = self.leads.last().map(|lead| lead.step);
        let leads = || self.leads.iter().filter(|lead| Some(lead.step) == latest);
        let is_blamed = |fork: &Arc<Fork>| {
            let Fork { position, mentions } = &**fork;
            leads().any(|lead @ Lead { clue, .. }| {
                position.steps < lead.step
                    && lead.reaches(position.state.world.turn)
                    && (names(mentions, clue, &clue.imagined) || names(mentions, clue, &clue.unit))
            })
        };
        let is_current = latest >= self.head.mended_at;
        match self.forks.iter().rposition(is_blamed).filter(|_| is_current) {
            Some(fork) => Some(self.taken_back_to(fork)),
            None => self.head.mended_at.map(|step| self.before_some_guess(step, stream)),
        }
    }

    /// A copy from before a guess that came before this step, most often a recent one.
    pub fn before_some_guess(&self, step: usize, stream: &mut Stream) -> Self {
        let count = self.forks.partition_point(|fork| fork.position.steps <= step).max(1);
        let back = match stream.below(4) {
            0 => stream.below(count),
            _ => stream.seed().trailing_zeros() as usize,
        };
        self.taken_back_to((count - 1).saturating_sub(back))
    }

    fn taken_back_to(&self, fork: usize) -> Self {
        let (head, forks) = (self.forks[fork].position.clone(), self.forks[..fork.max(1)].to_vec());
        Self { head, forks, retries: 0, ..self.clone() }
    }
}
