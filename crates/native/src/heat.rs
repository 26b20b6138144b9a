//! How often the interpreter has run each packet, and from that what is worth compiling.
//!
//! Code is compiled once interpreting it has taken about as long as compiling it will. So a short
//! run loses nothing, and no run loses more than the time that its hot code had already taken.

use std::ops::Range;

/// How many times the interpreter runs a packet in the time that it takes to compile one.
const PAYBACK: u64 = 4000;
/// What any compilation takes, in packets.
const OVERHEAD: u64 = 12;
/// Leaving machine code for a packet and coming back costs several packets' time.
const DETOUR: u64 = 3;
/// A packet is compiled with its routine if it has run this often, or a share of the hottest's runs.
const WARM: u32 = 200;
const SHARE_OF_HOTTEST: u32 = 256;
/// Cranelift's time and memory grow faster than a function does.
const MAX_PACKETS: u64 = 5000;

pub struct Heat {
    /// By packet: its runs in the interpreter, while it was not compiled.
    runs: Vec<u32>,
    /// By packet.
    pub is_compiled: Vec<bool>,
}

impl Heat {
    pub fn new(packets: usize) -> Self {
        Self { runs: vec![0; packets], is_compiled: vec![false; packets] }
    }

    pub fn runs(&self) -> &[u32] {
        &self.runs
    }

    pub fn add(&mut self, pc: usize, runs: u16) {
        if !self.is_compiled[pc] {
            self.runs[pc] = self.runs[pc].saturating_add(runs.into());
        }
    }

    /// Marks more of a routine as compiled, if compiling it now would pay. Gives whether it has.
    pub fn promote(&mut self, routine: Range<usize>) -> bool {
        let (runs, is_compiled) = (&self.runs[routine.clone()], &mut self.is_compiled[routine]);
        let interpreted = || runs.iter().zip(&*is_compiled).filter(|it| !it.1).map(|it| *it.0);
        let least = (interpreted().max().unwrap_or(0) / SHARE_OF_HOTTEST).clamp(1, WARM);
        let warm = || interpreted().filter(|&runs| runs >= least);
        let compiled = is_compiled.iter().filter(|&&it| it).count() as u64;
        let spent = warm().map(u64::from).sum::<u64>() * if compiled > 0 { DETOUR } else { 1 };
        let size = compiled + warm().count() as u64;
        let pays = size <= MAX_PACKETS && spent >= PAYBACK * (OVERHEAD + size);
        if pays {
            is_compiled.iter_mut().zip(runs).for_each(|(it, &runs)| *it |= runs >= least);
        }
        pays
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(heat: &mut Heat, packets: Range<usize>, times: u16) {
        packets.for_each(|pc| heat.add(pc, times));
    }

    #[test]
    fn a_hot_loop_is_compiled_without_the_cold_code_round_it() {
        let mut heat = Heat::new(1000);
        run(&mut heat, 0..1000, 5);
        run(&mut heat, 500..520, 1000);
        assert!(!heat.promote(0..1000));
        run(&mut heat, 500..520, 30_000);
        assert!(heat.promote(0..1000));
        assert!((0..1000).all(|pc| heat.is_compiled[pc] == (500..520).contains(&pc)));
    }

    #[test]
    fn a_routine_is_compiled_again_only_when_what_was_left_out_has_paid_for_all_of_it() {
        let mut heat = Heat::new(200);
        run(&mut heat, 0..190, 30_000);
        assert!(heat.promote(0..200));
        run(&mut heat, 0..200, 10_000);
        assert!(!heat.promote(0..200));
        run(&mut heat, 190..200, 60_000);
        assert!(heat.promote(0..200));
        assert!(heat.is_compiled.iter().all(|&it| it));
    }
}
