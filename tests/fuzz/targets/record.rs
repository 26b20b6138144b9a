//! The loader of records, and then a few steps of play.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use scn_fuzz::{mutants, mutate, trials};

fuzz_target!(|bytes: &[u8]| {
    trials::record(&String::from_utf8_lossy(bytes));
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed, mutants::damaged_record)
});
