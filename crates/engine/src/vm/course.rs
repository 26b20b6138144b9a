//! Instructions for the course of a game: turns, phases, points and the result.

use scn_diagnostic::{Code, join_and};
use scn_ir::*;

use super::changes::LOG_STEPS;
use super::{Machine, Registers, STEP_BUDGET};
use crate::bytecode::Reg;
use crate::fault::{Fault, fault, overflow};
use crate::journal::Tone;
use crate::outcome::Outcome;
use crate::state::{Credit, EVERYONE, REFEREE, bit, sides_in};

const MAX_TURNS: i64 = 10_000;

impl Machine<'_> {
    pub(super) fn begin_turn(&mut self) -> Result<(), Fault> {
        if self.world.turn >= MAX_TURNS {
            let hint = "give it a turn limit, as in: ending \"Nightfall\" after 20 turns";
            return Err(fault(
                Code::Runaway,
                format!("this game has not ended after {MAX_TURNS} turns"),
                hint,
            ));
        }
        self.journal.checkpoint(self.rules, self.world);
        self.world.turn += 1;
        // A turn with no decision in it earns only a little more of the budget.
        self.context.fuel = STEP_BUDGET.min(self.context.fuel + STEP_BUDGET / 100);
        let turn = self.world.turn;
        self.note(EVERYONE, Tone::Turn, |_| Some(format!("Turn {turn}")));
        Ok(())
    }

    /// Gives the phase that it was.
    #[inline(always)]
    pub(super) fn enter_phase(
        &mut self,
        phase: PhaseId,
        r: &Registers<'_>,
        args: Reg,
        count: u8,
    ) -> i64 {
        let outer = std::mem::replace(&mut self.world.phase, phase.0.into());
        self.context.fuel -= LOG_STEPS;
        if self.journal.is_read() {
            self.note_phase(phase, r.row(args, count));
        }
        outer
    }

    #[inline(never)]
    fn note_phase(&mut self, phase: PhaseId, values: &[i64]) {
        let phase = &self.rules.program[phase];
        self.note(self.context.manner.audience, Tone::Phase, |namer| {
            let values = phase
                .parameters
                .iter()
                .zip(values)
                .map(|(parameter, &value)| namer.show(&parameter.ty, value));
            Some(crate::naming::with_values(&phase.title, values))
        });
    }

    pub(super) fn use_map(&mut self, map: i64) -> Result<(), Fault> {
        self.end_walk();
        self.caches.forget_world();
        self.world.lay_out(self.rules, map)?;
        self.spend(LOG_STEPS + self.world.occupants.len() as i64)?;
        self.note(EVERYONE, Tone::Effect, |namer| {
            Some(format!("{} is laid out", namer.show(&Type::Map, map)))
        });
        Ok(())
    }

    /// Shares points exactly among a list of sides. A side listed twice gets two shares.
    pub(super) fn award(&mut self, rule: RuleId, [points, sides]: [i64; 2]) -> Result<(), Fault> {
        let (mut listed, mut shares) = (0, 0);
        for own in self.context.lists.get(sides).iter().map(|&side| bit(side) & self.rules.present)
        {
            (listed, shares) = (listed | own, shares + i64::from(own != 0));
        }
        let (numerator, denominator) = Fraction::unpack(points).parts();
        if shares == 0 || numerator == 0 {
            return Ok(());
        }
        let audience = self.context.manner.audience | REFEREE;
        for side in sides_in(listed).map(|side| i64::from(side.0)) {
            let own =
                self.context.lists.get(sides).iter().filter(|&&listed| listed == side).count();

            let share =
                Fraction::new(numerator * own as i64, denominator * shares).ok_or_else(overflow)?;
            self.spend(LOG_STEPS)?;
            let credit = Credit { side: SideId(side as u32), rule, audience, points: share.pack() };
            match self
                .world
                .ledger
                .iter_mut()
                .find(|old| Credit { points: credit.points, ..**old } == credit)
            {
                Some(old) => {
                    old.points =
                        Fraction::unpack(old.points).checked_add(share).ok_or_else(overflow)?.pack()
                }
                None => self.world.ledger.push(credit),
            }
            let rule = &self.rules.program[rule];
            let reason = if rule.class == RuleClass::Side { "by the referee" } else { &rule.name };
            self.note(audience, Tone::Points, |namer| {
                Some(format!("{} scores {share} ({reason})", namer.show(&Type::Side, side)))
            });
        }
        Ok(())
    }

    /// With no list of sides the grades decide, or else the most points, unless all have the same.
    pub(super) fn set_winners(&mut self, sides: Option<i64>) -> Result<(), Fault> {
        if let Some(sides) = sides {
            self.world.winners =
                self.context.lists.get(sides).iter().fold(0, |mask, &side| mask | bit(side));
            return Ok(());
        }
        if !self.world.grades.is_empty() {
            let wins = self.world.grades.iter().filter(|(_, grade)| grade.is_win);
            self.world.winners = wins.fold(0, |mask, (side, _)| mask | 1 << side.0);
            return Ok(());
        }
        let (mut best, mut leaders, mut all) = (None, 0, 0_u32);
        for seat in self.rules.players() {
            let score = Some(self.world.seat_score(seat.index(), REFEREE).ok_or_else(overflow)?);
            all |= 1 << seat.0;
            if score > best {
                (best, leaders) = (score, 0);
            }
            leaders |= u32::from(score == best) << seat.0;
        }
        self.world.winners = if leaders == all && all.count_ones() > 1 { 0 } else { leaders };
        Ok(())
    }

    /// In a draw nobody loses.
    pub(super) fn losers(&mut self) -> Result<i64, Fault> {
        let world = &*self.world;
        let losers =
            self.rules.players().filter(|seat| world.winners != 0 && !world.has_won(seat.index()));
        self.context.lists.add(losers.map(|seat| seat.0.into()))
    }

    pub(super) fn finish(&mut self) {
        self.world.is_over = true;
        self.journal.disclose(EVERYONE);
        self.note(EVERYONE, Tone::End, |namer| {
            let outcome = Outcome::of(namer.rules, namer.world)?;
            let winners: Vec<_> = outcome
                .standings()
                .filter(|standing| standing.won)
                .map(|standing| standing.title)
                .collect();
            Some(match winners.len() {
                0 => format!("{}. Nobody wins.", outcome.ending_name()),
                1 => format!("{}. Winner: {}.", outcome.ending_name(), winners[0]),
                _ => format!("{}. Winners: {}.", outcome.ending_name(), join_and(winners)),
            })
        });
    }
}
