//! Instructions that wait for chance. Each outcome that they wait for is equally likely.
//! Each gives nothing if it must wait.

use scn_diagnostic::Code;
use scn_ir::*;

use super::Machine;
use super::changes::LOG_STEPS;
use crate::fault::{Fault, fault, nothing_there};
use crate::journal::Tone;
use crate::state::{Chance, Lists, Pending};

impl Machine<'_> {
    /// The outcome that has been given, or else one from luck.
    #[inline(always)]
    fn outcome(&mut self, chance: Chance, outcomes: usize) -> Option<usize> {
        if let Some(answer) = self.context.answer.take() {
            return Some(answer as usize);
        }
        let outcome = self.luck.dice.as_mut().map(|dice| dice.below(outcomes));
        if outcome.is_none() {
            self.context.pending = Pending::Chance(chance);
        }
        outcome
    }

    #[inline(never)]
    pub(super) fn throw(
        &mut self,
        count: i64,
        threshold: i64,
        index: u32,
        purpose: Option<RuleId>,
    ) -> Result<Option<i64>, Fault> {
        let pool = &self.rules.code.pools[index as usize];
        if self.context.answer.is_none() {
            if count > MAX_DICE {
                return Err(too_many_dice(count));
            }
            let threshold = if pool.successes.is_some() { threshold } else { 0 };
            self.context.throw.begin(count.max(0) as usize, threshold);
        }
        let total = loop {
            if let Some(total) = self.context.throw.total(pool) {
                break total;
            }
            if self.context.answer.is_none() {
                self.spend(1)?;
            }
            let Some(side) = self.outcome(Chance::Die { pool: index }, pool.die.sides()) else {
                return Ok(None);
            };
            self.context.throw.add(pool, pool.die.face(side));
        };
        self.spend(LOG_STEPS)?;
        if self.journal.is_read() && !self.context.throw.faces.is_empty() {
            self.note_throw(pool, total, purpose);
        }
        Ok(Some(total))
    }

    #[inline(always)]
    pub(super) fn throw_one(
        &mut self,
        pool: u32,
        purpose: Option<RuleId>,
    ) -> Result<Option<i64>, Fault> {
        // Luck is given only where nobody reads the log.
        let (Some(dice), None) = (&mut self.luck.dice, self.context.answer) else {
            return self.throw(1, 0, pool, purpose);
        };
        let die = &self.rules.code.pools[pool as usize].die;
        let face = die.face(dice.below(die.sides()));
        self.spend(1 + LOG_STEPS).map(|()| Some(face))
    }

    /// "morale: 2d6 rolls 3, 4 = 7".
    #[inline(never)]
    fn note_throw(&mut self, pool: &Pool, total: i64, purpose: Option<RuleId>) {
        let throw = &self.context.throw;
        let purpose = purpose.map_or(String::new(), |rule| {
            format!("{}: ", self.rules.program.name(rule).replace('_', " "))
        });
        let count = if throw.count == 1 { String::new() } else { throw.count.to_string() };
        let faces: Vec<String> = throw.faces.iter().map(i64::to_string).collect();
        let (threshold, result) = match pool.successes {
            Some(_) => (
                throw.threshold.to_string(),
                format!(": {total} {}", if total == 1 { "success" } else { "successes" }),
            ),
            None if faces.len() == 1 => Default::default(),
            None => (String::new(), format!(" = {total}")),
        };
        let line = format!("{purpose}{count}{pool}{threshold} rolls {}{result}", faces.join(", "));
        self.note(self.context.manner.audience, Tone::Dice, |_| Some(line.clone()));
    }

    pub(super) fn draw(&mut self, list: i64, ty: u32) -> Result<Option<i64>, Fault> {
        if self.context.answer.is_none() {
            self.spend(LOG_STEPS)?;
        }
        let count = self.context.lists.get(list).len();
        let index =
            if count > 1 { self.outcome(Chance::Draw { list, ty }, count) } else { Some(0) };
        let Some(index) = index else { return Ok(None) };
        let (items, item_type) =
            (self.context.lists.get(list), &self.rules.code.types[ty as usize]);
        let drawn = items.get(index).copied().or(item_type.is_optional().then_some(NONE));
        let drawn = drawn.ok_or_else(|| nothing_there("something to draw"))?;
        if count > 1 {
            self.note(self.context.manner.audience, Tone::Dice, |namer| {
                Some(format!("drawn by lot: {}", namer.show(item_type, drawn)))
            });
        }
        Ok(Some(drawn))
    }

    /// One step of a Fisher-Yates shuffle. `cursor` is the part of the list not yet settled.
    pub(super) fn stir(&mut self, cursor: &mut i64) -> Result<Option<i64>, Fault> {
        let count = self.context.lists.get(*cursor).len();
        if count < 2 {
            return Ok(Some(0));
        }
        let Some(index) = self.outcome(Chance::Shuffle { count: count as u32 }, count) else {
            return Ok(None);
        };
        self.spend(2)?;
        self.context.lists.get_mut(*cursor).swap(index % count, count - 1);
        *cursor = Lists::handle(Lists::range(*cursor).start, count - 1);
        Ok(Some(1))
    }
}

#[cold]
fn too_many_dice(count: i64) -> Fault {
    let message = format!("this throws {count} dice, and the most is {MAX_DICE}");
    fault(Code::BadDice, message, "add up several throws")
}
