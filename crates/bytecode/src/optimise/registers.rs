//! Sets of registers, and those that an instruction reads and writes.

use std::ops::{BitAnd, BitOr, Sub};

use super::graph::Node;
use crate::instr::{Operand, Reg};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegisterSet([u128; 2]);

impl RegisterSet {
    pub const ALL: Self = Self([u128::MAX; 2]);

    pub fn only(register: Reg) -> Self {
        let bit = 1 << (register % 128);
        Self(if register < 128 { [bit, 0] } else { [0, bit] })
    }

    pub fn from(first: Reg) -> Self {
        let bits = u128::MAX << (first % 128);
        Self(if first < 128 { [bits, u128::MAX] } else { [0, bits] })
    }

    fn row(first: Reg, count: u8) -> Self {
        Self::from(first) - Self::from(first.saturating_add(count))
    }

    /// The same registers of a frame that starts at `base`.
    pub fn shifted(self, base: Reg) -> Self {
        let ([low, high], by) = (self.0, u32::from(base));
        Self(match by.checked_sub(128) {
            Some(more) => [0, low << more],
            None => [low << by, high << by | low.unbounded_shr(128 - by)],
        })
    }

    pub fn contains(self, register: Reg) -> bool {
        self.0[usize::from(register / 128)] >> (register % 128) & 1 == 1
    }
}

impl BitOr for RegisterSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }
}

impl BitAnd for RegisterSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }
}

impl Sub for RegisterSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self([self.0[0] & !other.0[0], self.0[1] & !other.0[1]])
    }
}

#[derive(Clone, Copy)]
pub struct Access {
    pub reads: RegisterSet,
    pub writes: RegisterSet,
}

impl Access {
    pub fn of(node: &Node) -> Self {
        let (mut reads, mut writes) = (RegisterSet::default(), RegisterSet::only(node.dst));
        { node.instr }.operands(|operand| match operand {
            Operand::Value(&mut register) => reads = reads | RegisterSet::only(register),
            Operand::Row(&mut first, count) => reads = reads | RegisterSet::row(first, count),
            Operand::Written(&mut register) => writes = writes | RegisterSet::only(register),
            Operand::Updated(&mut register) => {
                reads = reads | RegisterSet::only(register);
                writes = writes | RegisterSet::only(register);
            }
            Operand::Frame(&mut first, count) => {
                reads = reads | RegisterSet::row(first, count);
                writes = writes | RegisterSet::from(first);
            }
        });
        Self { reads, writes }
    }
}
