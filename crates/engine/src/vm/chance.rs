//! Instructions that wait for chance. Each outcome that they wait for is equally likely.

use scn_diagnostic::Code;
use scn_ir::*;

use super::changes::LOG_STEPS;
use super::{Flow, Machine, Registers};
use crate::bytecode::{Pc, Reg};
use crate::fault::{Fault, fault, nothing_there};
use crate::journal::Tone;
use crate::state::{Chance, Lists, Pending};

impl Machine<'_> {
    #[inline]
    pub(super) fn throw(
        &mut self,
        r: &mut Registers<'_>,
        dst: Reg,
        index: u32,
        args: Reg,
        purpose: Option<RuleId>,
    ) -> Result<Flow, Fault> {
        let pool = &self.rules.code.pools[index as usize];
        let throw = &mut self.context.throw;
        match (self.context.answer.take(), r.values(args)) {
            (Some(side), _) => throw.add(pool, pool.die.face(side as usize)),
            (None, [count @ ..=MAX_DICE, threshold]) => {
                throw.begin(
                    count.max(0) as usize,
                    if pool.successes.is_some() { threshold } else { 0 },
                );
            }
            (None, [count, _]) => {
                return Err(fault(
                    Code::BadDice,
                    format!("this throws {count} dice, and the most is {MAX_DICE}"),
                    "add up several throws",
                ));
            }
        }
        let Some(total) = throw.total(pool) else {
            self.spend(1)?;
            return Ok(Flow::Wait(Pending::Chance(Chance::Die { pool: index })));
        };
        r[dst] = total;
        self.spend(LOG_STEPS)?;
        if self.journal.is_read() && !self.context.throw.faces.is_empty() {
            let line = self.describe_throw(pool, total, purpose);
            self.note(self.context.manner.audience, Tone::Dice, |_| Some(line.clone()));
        }
        Ok(Flow::Next)
    }

    /// "morale: 2d6 rolls 3, 4 = 7".
    fn describe_throw(&self, pool: &Pool, total: i64, purpose: Option<RuleId>) -> String {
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
        format!("{purpose}{count}{pool}{threshold} rolls {}{result}", faces.join(", "))
    }

    pub(super) fn draw(
        &mut self,
        r: &mut Registers<'_>,
        dst: Reg,
        list: Reg,
        ty: u32,
    ) -> Result<Flow, Fault> {
        self.spend(LOG_STEPS)?;
        let (items, item_type) =
            (self.context.lists.get(r[list]), &self.rules.code.types[ty as usize]);
        let index = match self.context.answer.take() {
            None if items.len() > 1 => {
                return Ok(Flow::Wait(Pending::Chance(Chance::Draw { list: r[list], ty })));
            }
            answer => answer.unwrap_or(0),
        };
        let was_open = items.len() > 1;
        let drawn = items.get(index as usize).copied().or(item_type.is_optional().then_some(NONE));
        let drawn = drawn.ok_or_else(|| nothing_there("something to draw"))?;
        r[dst] = drawn;
        if was_open {
            self.note(self.context.manner.audience, Tone::Dice, |namer| {
                Some(format!("drawn by lot: {}", namer.show(item_type, drawn)))
            });
        }
        Ok(Flow::Next)
    }

    /// One step of a Fisher-Yates shuffle. `cursor` is the part of the list not yet settled.
    pub(super) fn stir(&mut self, cursor: &mut i64, done: Pc) -> Result<Flow, Fault> {
        self.spend(1)?;
        let unsettled = self.context.lists.get_mut(*cursor);
        let count = unsettled.len();
        Ok(match self.context.answer.take() {
            _ if count < 2 => Flow::Jump(done),
            None => Flow::Wait(Pending::Chance(Chance::Shuffle { count: count as u32 })),
            Some(index) => {
                unsettled.swap(index as usize % count, count - 1);
                *cursor = Lists::handle(Lists::range(*cursor).start, count - 1);
                Flow::Next
            }
        })
    }
}
