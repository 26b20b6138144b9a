//! What a game was worth to a side: its result, with a little for points, and early on for losses and
//! for things seldom done, which lead the way where results say nothing yet.

use scn_engine::Game;
use scn_ir::{Op, RuleClass, RuleId, SideId};
use scn_machine::state::Life;

use crate::survey::number_of;

#[derive(Clone)]
pub struct Rewards {
    pub is_for_stakes: bool,
    /// The usual lead in points.
    pub spread: f32,
    /// What a usual lead in points is worth, and what losing nothing while the others lose all is.
    pub points: f32,
    pub losses: f32,
    /// By side: what a milestone that is never reached would be worth.
    pub novelty: Vec<f32>,
    /// By milestone: the share of games that reach it.
    pub frequency: Vec<f32>,
}

/// How a finished game went for one side.
pub struct Showing {
    pub has_won: bool,
    /// Its points, less the mean of the other players'.
    pub lead: f32,
    pub worth: f32,
}

impl Rewards {
    /// `reached` has the milestones of this game, and `taken` the rules of the side's own actions.
    pub fn of(
        &self,
        game: &Game,
        side: SideId,
        reached: &[(usize, RuleId)],
        taken: &[RuleId],
    ) -> Showing {
        let (rules, world) = (&*game.rules, &game.state.world);
        let Some(outcome) = game.outcome() else {
            return Showing { has_won: false, lead: 0.0, worth: 0.0 };
        };
        let seat = SideId(world.players[side.index()].into());
        let (players, has_won) = (rules.players().count() as f32, outcome.has_won(seat));
        let score = |seat| number_of(game.fortunes(seat).0);
        let others: f32 = rules.players().filter(|&other| other != seat).map(score).sum();
        let lead = score(seat) - others / (players - 1.0).max(1.0);
        if self.is_for_stakes {
            return Showing { has_won, lead, worth: 0.5 * lead / self.spread };
        }

        // A draw is shared. Where the rules name the winners and name none, all have lost.
        let is_draw = match &rules.program[outcome.ending].won_by {
            Some(winners) => winners.op == Op::List(Vec::new()),
            None => rules.program.winner.is_none() && rules.program.grades.is_empty(),
        };
        let is_shared =
            is_draw && players > 1.0 && !rules.players().any(|seat| outcome.has_won(seat));
        let mut worth = if is_shared { 1.0 / players } else { f32::from(has_won) };
        worth += self.points * (lead / self.spread).clamp(-3.0, 3.0);

        let lost = |is_own: bool| {
            let units = || {
                world
                    .units
                    .iter()
                    .filter(move |it| it.side >= 0 && (it.side as u32 == side.0) == is_own)
            };
            units().filter(|unit| unit.life == Life::Removed).count() as f32
                / units().count().max(1) as f32
        };
        worth += self.losses * (lost(false) - lost(true));
        for &(milestone, rule) in reached {
            if rules.program[rule].class != RuleClass::Action || taken.contains(&rule) {
                let rarity = 1.0 - self.frequency[milestone];
                worth += self.novelty[side.index()] * rarity * rarity * rarity;
            }
        }
        Showing { has_won, lead, worth }
    }
}
