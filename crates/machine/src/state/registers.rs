//! The registers of one frame, as a window on a thread's stack.

use scn_bytecode::fault::{Fault, overflow};
use scn_bytecode::instr::{FRAME, Reg};

#[repr(transparent)]
pub struct Registers<'s>(pub &'s mut [i64; FRAME]);

#[cold]
fn grow(stack: &mut Vec<i64>, length: usize) {
    stack.resize(length, 0);
}

impl<'s> Registers<'s> {
    #[inline(always)]
    pub fn at(stack: &'s mut Vec<i64>, base: u32) -> Result<Self, Fault> {
        let base = base as usize;
        if stack.len() < base + FRAME {
            grow(stack, base + FRAME);
        }
        (&mut stack[base..base + FRAME]).try_into().map(Self).map_err(|_| overflow())
    }

    #[inline(always)]
    pub fn get(&self, register: Option<Reg>) -> Option<i64> {
        register.map(|register| self[register])
    }

    /// `count` registers in a row, or as many as there are.
    #[inline(always)]
    pub fn row(&self, first: Reg, count: u8) -> &[i64] {
        &self.0[usize::from(first)..FRAME.min(usize::from(first) + usize::from(count))]
    }

    pub fn fill(&mut self, first: Reg, values: impl IntoIterator<Item = i64>) {
        for (register, value) in self.0[usize::from(first)..].iter_mut().zip(values) {
            *register = value;
        }
    }
}

impl std::ops::Index<Reg> for Registers<'_> {
    type Output = i64;

    #[inline(always)]
    fn index(&self, register: Reg) -> &i64 {
        &self.0[usize::from(register)]
    }
}

impl std::ops::IndexMut<Reg> for Registers<'_> {
    #[inline(always)]
    fn index_mut(&mut self, register: Reg) -> &mut i64 {
        &mut self.0[usize::from(register)]
    }
}
