//! The parser and the compiler, and then a few steps of play.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use scn::internal::Encoding;
use scn_fuzz::{mutants, mutate, trials};

fuzz_target!(|bytes: &[u8]| {
    let Ok((text, _)) = Encoding::decode(bytes.to_vec()) else { return };
    if let Ok(program) = trials::compile_source(&text) {
        trials::exercise(program, 1);
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed, |text, stream| Some(mutants::damaged_text(text, stream)))
});
