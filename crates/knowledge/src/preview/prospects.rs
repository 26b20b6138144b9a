//! The effects of an order, added up over its branches.

use std::collections::BTreeMap;

use scn_ir::Owner;

use super::effects::{Comparison, Effect, row};
use super::rehearsal::Rehearsal;

#[derive(Debug, Default)]
pub struct Prospects {
    pub(super) effects: BTreeMap<Effect, Spread>,
    pub(super) all: Share,
    /// The branches that end at a secret or a fault.
    pub(super) cut: Share,
    /// By how many outcomes they have: the weight of the other branches.
    pub(super) by_count: BTreeMap<usize, f64>,
    // Each of these holds if it does of any branch.
    pub(super) has_chance: bool,
    pub(super) has_sought_way: bool,
    pub(super) touches_target: bool,
    pub(super) leads_to_orders: bool,
}

/// Some branches. Their number tells exactly whether they are all, which a sum of floats could not.
#[derive(Clone, Copy, Debug, Default)]
pub struct Share {
    pub weight: f64,
    pub branches: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Spread {
    pub share: Share,
    /// The weight of each amount.
    pub amounts: BTreeMap<i64, f64>,
}

impl Share {
    fn add(&mut self, weight: f64) {
        (self.weight, self.branches) = (self.weight + weight, self.branches + 1);
    }
}

impl Prospects {
    /// Adds the branch that a rehearsal has come to the end of.
    pub fn add(&mut self, rehearsal: &mut Rehearsal, weight: f64) {
        rehearsal.witness.work += rehearsal.branch_work();
        let (order, trail) = (&rehearsal.order, &rehearsal.witness.trail);
        let (rules, before, after) = (&*rehearsal.game.rules, &order.world, rehearsal.world());
        let comparison =
            Comparison { rules, seat: order.seat, before, after, trail, effects: Vec::new() };
        let effects = comparison.into_effects();

        self.all.add(weight);
        self.has_chance |= trail.has_chance;
        self.has_sought_way |= trail.has_sought_way;
        self.touches_target |= order.target.is_some_and(|unit| is_touched(rehearsal, unit));
        self.leads_to_orders |= trail.leads_to_orders;
        if rehearsal.witness.cut.is_some() {
            self.cut.add(weight);
        } else {
            let count = effects.iter().filter(|it| it.0.is_outcome(order.side)).count();
            *self.by_count.entry(count).or_default() += weight;
        }
        rehearsal.witness.work += 10 * effects.len() as u64;
        for (effect, amount) in effects {
            let spread = self.effects.entry(effect).or_default();
            spread.share.add(weight);
            *spread.amounts.entry(amount).or_default() += weight;
        }
    }

    pub fn branches(&self) -> usize {
        self.all.branches
    }

    pub(super) fn is_certain(&self, share: Share) -> bool {
        share.branches == self.all.branches
    }

    /// Rounded to a millionth, which hides the noise of floats.
    pub(super) fn percent(&self, weight: f64) -> f64 {
        (1e8 * weight / self.all.weight).round() / 1e6
    }
}

fn is_touched(rehearsal: &Rehearsal, unit: i64) -> bool {
    let cells = row(&rehearsal.game.rules, Owner::Unit, unit);
    let [was, is] = [&rehearsal.order.world, rehearsal.world()].map(|world| {
        let state = world.unit(unit).ok().map(|it| (it.at, it.side, it.life, it.visibility));
        (state, &world.store.cells[cells.clone()])
    });
    was != is
}
