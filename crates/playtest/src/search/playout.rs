//! Plays on in a sampled world: down the tree, then by doctrine, to the end or to a horizon.

use scn_engine::*;
use scn_ir::SideId;

use super::evaluation::Evaluator;
use super::tree::{NodeId, Tree};
use crate::Lineup;
use crate::doctrine_bots::DoctrineBots;
use crate::sampler::Possibility;
use crate::work::Tariff;

/// A game that lasts longer than so many steps is judged at the end of the turn that passes them.
const HORIZON_STEPS: u64 = 700;

/// A playout is judged after so many steps, wherever it is.
const MAX_STEPS: u64 = 4 * HORIZON_STEPS;

/// The same two limits, as one part in so many of the budget.
const HORIZON_PARTS: u64 = 48;
const LONGEST_PARTS: u64 = 16;

/// The work of making ready for a playout, and of judging it.
const SETTING_UP: u64 = 20;

#[derive(Debug)]
pub struct Lookahead {
    game: Game,
    bots: DoctrineBots,
    tree: Tree,
    reader: Reader,
    /// The searching side's own doctrine, with its memory.
    player: Option<DoctrinePlayer>,
    /// The last turn that is played.
    horizon: i64,
    /// The nodes of this playout, each with the seat whose choice led to it.
    path: Vec<(NodeId, Option<SideId>)>,
    tariff: Tariff,
    /// The work for this decision's playouts, and what they have taken.
    budget: u64,
    work: u64,
}

/// A world, and the index that each option to be tried has in it.
pub struct Start {
    state: State,
    plans: u64,
    options: Vec<usize>,
}

impl Lookahead {
    pub fn new(expected: &Lineup) -> Self {
        Self {
            game: Game::new(expected.rules().clone(), Journal::off()),
            bots: DoctrineBots::new(expected.clone(), 0),
            tree: Tree::default(),
            reader: Reader::Spectator,
            player: None,
            horizon: i64::MAX,
            path: Vec::new(),
            tariff: Tariff::new(expected),
            budget: 0,
            work: 0,
        }
    }

    /// Starts on a decision, with this much work for all of its playouts.
    pub fn begin(&mut self, seat: SideId, player: Option<DoctrinePlayer>, budget: u64) {
        (self.reader, self.player, self.horizon) = (Reader::Seat(seat), player, i64::MAX);
        (self.budget, self.work) = (budget, 0);
        self.tree.clear();
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    /// None unless each of these options can be taken in the world.
    pub fn prepare(&mut self, world: &Possibility<'_>, looks: &[Look]) -> Option<Start> {
        self.game.set_state(world.state);
        let find = |look: &Look| look.find(&mut self.game, self.reader).first().copied();
        let options = looks.iter().map(find).collect::<Option<_>>()?;
        Some(Start { state: self.game.state().clone(), plans: world.plans, options })
    }

    /// Settles by one playout how far the others go, and gives the work that it took.
    pub fn find_horizon(&mut self, start: &Start, seed: u64) -> u64 {
        self.playout(start, 0, seed, true);
        self.work
    }

    /// What an option comes to for the searching seat, from 0 to 1. None if the budget has no room
    /// for another playout.
    pub fn play(&mut self, start: &Start, arm: usize, seed: u64) -> Option<f64> {
        let has_room = self.budget.saturating_sub(self.work) > self.budget / LONGEST_PARTS;
        has_room.then(|| self.playout(start, arm, seed, false))
    }

    fn playout(&mut self, start: &Start, arm: usize, seed: u64, sets_horizon: bool) -> f64 {
        self.game.set_state(&start.state);
        self.work += SETTING_UP;
        let (option, Step::Decision { seat, side, .. }) = (start.options[arm], self.game.step())
        else {
            return 0.5;
        };
        self.bots.reset(start.plans);
        self.bots.reseed(seed);
        if let Some(player) = &self.player {
            self.bots.set_player(side, player.brought_into(&self.game));
        }
        let mut evaluator = Evaluator::new(&self.game);
        self.path.clear();
        self.path.push((self.tree.root(arm), None));
        // A fault in the rules says nothing about who is ahead.
        if self.play_on(option, seed, sets_horizon, &mut evaluator).is_err() {
            return 0.5;
        }
        for &(node, chooser) in &self.path {
            self.tree.credit(node, chooser.map_or(0.0, |seat| evaluator.worth(&self.game, seat)));
        }
        evaluator.worth(&self.game, seat)
    }

    fn play_on(
        &mut self,
        option: usize,
        seed: u64,
        sets_horizon: bool,
        evaluator: &mut Evaluator,
    ) -> Result<(), Fault> {
        let (mut turn, mut dice) = (self.game.turn(), Stream::new(seed));
        let (mut node, mut is_timed) = (Some(self.path[0].0), false);
        let start = self.work;
        self.work += self.tariff.of(&self.game);
        self.game.advance(option)?;
        for steps in 1..2 * MAX_STEPS {
            let work = self.work - start;
            // Options are compared on the same dice, which part within a turn and meet again here.
            if std::mem::replace(&mut turn, self.game.turn()) != turn {
                dice = Stream::new(derive_seed(seed, turn as u64));
                self.bots.reseed(dice.seed());
            }
            if sets_horizon && (steps >= HORIZON_STEPS || work > self.budget / HORIZON_PARTS) {
                self.horizon = self.horizon.min(turn);
            }
            if !is_timed
                && (turn > self.horizon || steps > MAX_STEPS || work > self.budget / LONGEST_PARTS)
                && self.game.step() != Step::Over
            {
                (is_timed, node) = (true, None);
                evaluator.stop_early(&self.game);
                if !self.game.call_time()? {
                    break;
                }
            }
            let (index, chooser) = match self.game.step() {
                Step::Over => break,
                Step::Chance { outcomes } => (dice.below(outcomes), None),
                Step::Decision { seat, side, .. } => {
                    (self.decide(node, side, &mut dice)?, Some(seat))
                }
            };
            if let Some(parent) = node {
                let (child, is_new) = self.tree.child(parent, self.key(index));
                self.path.push((child, chooser));
                node = Some(child).filter(|_| !is_new);
            }
            self.work += self.tariff.of(&self.game);
            self.game.advance(index)?;
        }
        Ok(())
    }

    /// Steps that look alike to the searching seat lead to one node.
    fn key(&self, index: usize) -> u64 {
        self.game.appearance(self.reader, index).unwrap_or(0)
    }

    /// In the tree, a side looks beyond its doctrine's choice the more often it has been here.
    fn decide(
        &mut self,
        node: Option<NodeId>,
        side: SideId,
        stream: &mut Stream,
    ) -> Result<usize, Fault> {
        let usual = self.bots.decide(&mut self.game)?;
        let Some(node) = node else { return Ok(usual) };
        let mut options = self.bots.lineup().allowed(&self.game);
        if let Some(weights) = self.bots.weights(side) {
            let width = 1 + (self.tree.visits(node) / 64).isqrt() as usize;
            if width == 1 {
                return Ok(usual);
            }
            options.sort_by_key(|&index| std::cmp::Reverse((index == usual, weights.get(index))));
            options.truncate(width);
        }
        let keys: Vec<u64> = options.iter().map(|&index| self.key(index)).collect();
        Ok(options[self.tree.select(node, &keys, stream)])
    }
}
