//! What the fuzz targets share with each other and with the test suite.

#[path = "../../suite/damage/mutants.rs"]
pub mod mutants;
#[path = "../../suite/damage/trials.rs"]
pub mod trials;

use scn_engine::Stream;

/// Mutates mostly by `damage`, since few changes of bytes leave an input that loads.
pub fn mutate(
    data: &mut [u8],
    size: usize,
    max_size: usize,
    seed: u32,
    damage: impl Fn(&str, &mut Stream) -> Option<String>,
) -> usize {
    let mut stream = Stream::new(seed.into());
    let text = str::from_utf8(&data[..size]).ok().filter(|_| stream.below(3) > 0);
    match text.and_then(|text| damage(text, &mut stream)) {
        Some(mutant) if mutant.len() <= max_size => {
            data[..mutant.len()].copy_from_slice(mutant.as_bytes());
            mutant.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}
