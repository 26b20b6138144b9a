//! The limit on the arithmetic of exact odds.

use num_bigint::BigUint;
use scn_diagnostic::{Code, Diagnostic};
use scn_engine::Fault;

/// About a second of arithmetic, counted in operations on one machine word.
pub const MAX_WORK: u64 = 400_000_000;

pub fn words(number: &BigUint) -> u64 {
    number.bits() / 64 + 1
}

/// The arithmetic done or about to be done.
pub struct Work(pub u64);

impl Work {
    pub fn spend(&mut self, amount: u64) -> Result<(), Fault> {
        self.0 = self.0.saturating_add(amount);
        if self.0 > MAX_WORK { Err(too_long()) } else { Ok(()) }
    }
}

pub fn too_long() -> Fault {
    too_much("the exact odds of this would take too long to work out")
}

pub fn too_much(message: &str) -> Fault {
    let hint = "use fewer or smaller dice, throw them as one pool such as `10d6`, or estimate it with `scn sim`";
    Diagnostic::error(Code::TooBig, message).hint(hint).into()
}
