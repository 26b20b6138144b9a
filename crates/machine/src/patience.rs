//! Keeps a learned doctrine from taking, for ever, an action that costs nothing.

use scn_ir::Topic;

use crate::runtime::Runtime;

/// Orders in a row, in one turn and to one unit or to none.
const MOST_ORDERS: u32 = 100;

#[derive(Clone, Copy, Debug, Default)]
pub struct Patience {
    turn: i64,
    subject: i64,
    orders: u32,
}

impl Patience {
    /// Counts the waiting decision, and gives its pass if the side has given too many orders.
    pub fn runs_out(&mut self, game: &Runtime) -> Option<usize> {
        let asked = game.asked().filter(|asked| asked.question.asked.is_none())?;
        let (turn, subject) = (game.turn(), asked.question.subject);
        let orders = if (turn, subject) == (self.turn, self.subject) { self.orders + 1 } else { 1 };
        *self = Self { turn, subject, orders };
        if orders <= MOST_ORDERS || asked.context.options.interrupt.is_some() {
            return None;
        }
        self.orders = 0;
        asked.context.options.entries.iter().position(|option| option.topic == Topic::Pass)
    }
}
