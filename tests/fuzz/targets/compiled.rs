//! The loader of compiled files, and then a few steps of play.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use scn_fuzz::{mutants, mutate, trials};

fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    trials::compiled_file(&text, 1);
    trials::cache(&text, 1);
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed, |text, stream| {
        Some(mutants::damaged_json(&serde_json::from_str(text).ok()?, stream).to_string())
    })
});
