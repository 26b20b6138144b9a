//! Sets of registers, and those that an instruction reads and writes.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Sub};

use super::graph::Node;
use crate::instr::{Operand, Reg};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegisterSet([u64; 4]);

impl RegisterSet {
    pub const ALL: Self = Self([u64::MAX; 4]);

    #[inline]
    pub fn only(register: Reg) -> Self {
        let (word, bit) = (usize::from(register / 64), 1 << (register % 64));
        Self(from_fn(|index| if index == word { bit } else { 0 }))
    }

    #[inline]
    pub fn from(first: Reg) -> Self {
        let skipped = |index: usize| u32::from(first).saturating_sub(64 * index as u32);
        Self(from_fn(|index| u64::MAX.unbounded_shl(skipped(index))))
    }

    #[inline]
    fn row(first: Reg, count: u8) -> Self {
        Self::from(first) - Self::from(first.saturating_add(count))
    }

    /// The same registers of a frame that starts at `base`.
    pub fn shifted(self, base: Reg) -> Self {
        let (words, bits) = (usize::from(base / 64), u32::from(base % 64));
        let before = |index: usize, by: usize| index.checked_sub(by).map_or(0, |it| self.0[it]);
        Self(from_fn(|index| {
            before(index, words) << bits | before(index, words + 1).unbounded_shr(64 - bits)
        }))
    }

    #[inline]
    pub fn contains(self, register: Reg) -> bool {
        self.0[usize::from(register / 64)] >> (register % 64) & 1 == 1
    }
}

impl BitOr for RegisterSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl BitAnd for RegisterSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl Sub for RegisterSet {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(from_fn(|index| self.0[index] & !other.0[index]))
    }
}

#[derive(Clone, Copy, Default)]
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
