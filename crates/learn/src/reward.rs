//! What a game was worth to a side: its result, with a little for points, and early on for losses and
//! for things seldom done, which lead the way where results say nothing yet.

use scn_engine::Game;
use scn_ir::{Op, RuleClass, RuleId, SideId};
use scn_machine::state::Life;

use crate::probe::Entry;
use crate::survey::number_of;
use crate::vocabulary::Margin;

/// What it is worth that one of a side's team has won.
const TEAM: f32 = 0.5;

/// What the best grade is worth above the worst, besides any win.
const GRADE: f32 = 0.6;

#[derive(Clone)]
pub struct Rewards {
    pub is_for_stakes: bool,
    /// The usual lead in points.
    pub spread: f32,
    /// What a usual lead in points is worth, and what losing nothing while the others lose all is.
    pub points: f32,
    pub losses: f32,
    /// What a milestone that is never reached would be worth to a side in despair.
    pub novelty: f32,
    /// By side, from 0 to 1: how near it is to never winning. Such a side would otherwise learn to
    /// hide and lose by little, so it is paid only for what it achieves.
    pub despair: Vec<f32>,
    /// What it is worth to come one standard deviation nearer to an ending that one wins.
    pub nearness: f32,
    /// By margin: its mean and that of its square.
    pub margins: Vec<[f32; 2]>,
    /// By milestone: the share of games that reach it.
    pub frequency: Vec<f32>,
}

/// How a finished game went for one side.
#[derive(Default)]
pub struct Showing {
    pub has_won: bool,
    /// How many of its team have won.
    pub team_winners: f32,
    /// Its points, less the mean of the other players'.
    pub lead: f32,
    pub worth: f32,
}

impl Rewards {
    /// What a side gets for how near a game came to its own endings, and how far it kept from others'.
    pub fn of_margins(&self, margins: &[Entry<Margin>], values: &[f32], side: SideId) -> f32 {
        let (mut total, mut count) = (0.0, 0.0_f32);
        for ((margin, value), [mean, square]) in margins.iter().zip(values).zip(&self.margins) {
            let spread = (square - mean * mean).max(0.0).sqrt().max(0.5);
            let share = if margin.it.winners.contains(&side) {
                1.0
            } else {
                self.despair[side.index()] - 1.0
            };
            total += if value.is_nan() {
                0.0
            } else {
                share * ((value - mean) / spread).clamp(-3.0, 3.0)
            };
            count += share * share;
        }
        self.nearness * total / count.max(1.0).sqrt()
    }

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
            return Showing::default();
        };
        let seat = SideId(world.players[side.index()].into());
        let (players, has_won) = (rules.players().count() as f32, outcome.has_won(seat));
        let score = |seat| number_of(game.fortunes(seat).0);
        let others: f32 = rules.players().filter(|&other| other != seat).map(score).sum();
        let lead = score(seat) - others / (players - 1.0).max(1.0);
        if self.is_for_stakes {
            return Showing { has_won, lead, worth: 0.5 * lead / self.spread, team_winners: 0.0 };
        }

        // A draw is shared. Where the rules name the winners and name none, all have lost.
        let is_draw = match &rules.program[outcome.ending].won_by {
            Some(winners) => winners.op == Op::List(Vec::new()),
            None => rules.program.winner.is_none() && rules.program.grades.is_empty(),
        };
        let is_shared =
            is_draw && players > 1.0 && !rules.players().any(|seat| outcome.has_won(seat));
        let mut worth = if is_shared { 1.0 / players } else { f32::from(has_won) };
        let despair = self.despair[side.index()];
        let achieved = lead + despair * (score(seat) - lead);
        worth += self.points * (achieved / self.spread).clamp(-3.0, 3.0);
        worth += GRADE * grade_rank(game, side);
        // What a team needs done by somebody would otherwise be left to the others by all.
        let mates = rules
            .program
            .teams
            .iter()
            .filter(|team| team.sides.contains(&side))
            .flat_map(|team| &team.sides);
        let has_mate_won =
            |mate: &&SideId| outcome.has_won(SideId(world.players[mate.index()].into()));
        let team_winners = mates.filter(has_mate_won).count() as f32;
        worth += TEAM * team_winners.min(1.0);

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
        worth += self.losses * (lost(false) - (1.0 - despair) * lost(true));
        for &(milestone, rule) in reached {
            if rules.program[rule].class != RuleClass::Action || taken.contains(&rule) {
                let rarity = 1.0 - self.frequency[milestone];
                worth += self.novelty * despair * rarity * rarity * rarity;
            }
        }
        Showing { has_won, team_winners, lead, worth }
    }
}

/// From 0 for the worst grade of its table to 1 for the best, which is at the end with the wins.
fn grade_rank(game: &Game, side: SideId) -> f32 {
    let Some((_, grade)) = game.state.world.grades.iter().rfind(|(graded, _)| *graded == side)
    else {
        return 0.0;
    };
    let rank = |(table, _): &(u32, i64)| {
        let rows = &game.rules.program.grades[*table as usize].table.rows;
        let (first, last) = (rows.first()?.result.is_win, rows.last()?.result.is_win);
        let share = rows.iter().position(|row| row.result == *grade)? as f32
            / (rows.len() - 1).max(1) as f32;
        (first != last).then_some(if last { share } else { 1.0 - share })
    };
    game.state.world.graded.iter().find_map(rank).unwrap_or(0.0)
}
