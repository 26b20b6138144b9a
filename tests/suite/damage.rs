//! Damaged sources, compiled files and records give an error or a game, never a panic or a hang.
//!
//! `SCN_MUTATIONS=20` makes each test try twenty times as many.

mod mutants;
mod slips;
mod trials;

use std::panic::{AssertUnwindSafe, catch_unwind};

use scn_engine::Stream;
use scn_testing::cases::jargon;
use serde_json::Value;

use self::mutants::*;

use crate::docs;
use crate::support::*;

/// The manual's examples are short, and use nearly all of the language.
fn originals() -> Vec<(String, String)> {
    let files = files_in("tests/language", "scn").into_iter().map(|file| (read(&file), file));
    let stands_alone = |text: &str| !text.contains("\nuse ") && !text.contains(" based on \"");
    let files = files.filter(|(text, _)| text.contains("scenario \"") && stands_alone(text));
    (docs::examples().into_iter().chain(files.map(|(text, file)| (file, text))))
        .map(|(path, text)| (path.file_name().unwrap().display().to_string(), text))
        .collect()
}

fn scale() -> u64 {
    std::env::var("SCN_MUTATIONS").map_or(1, |scale| scale.parse().unwrap())
}

/// Tries `count` mutants of each original. `attempt` says whether one was accepted, and some must
/// be, or the damage would never get past the first check.
fn mutate<T>(count: u64, prepare: impl Fn(&str) -> T, attempt: impl Fn(&T, &mut Stream) -> bool) {
    let (mut accepted, mut refused, mut panicked) = (0, 0, Vec::new());
    for (index, (name, source)) in (0..).zip(originals()) {
        let original = prepare(&source);
        for seed in 0..count * scale() {
            let mut stream = Stream::new(index << 32 | seed);
            match catch_unwind(AssertUnwindSafe(|| attempt(&original, &mut stream))) {
                Ok(true) => accepted += 1,
                Ok(false) => refused += 1,
                Err(_) => panicked.push(format!("{name}, mutant {seed}")),
            }
        }
    }
    assert!(panicked.is_empty(), "{panicked:#?}");
    assert!(accepted > 20 && refused > 20, "{accepted} accepted, {refused} refused");
}

#[test]
fn sources() {
    mutate(60, str::to_owned, |source, stream| {
        let mutant = damaged_text(source, stream);
        match trials::compile_source(&mutant) {
            Ok(program) => trials::exercise(program, stream.seed()),
            Err(message) => {
                assert_eq!(jargon(&message, &mutant), None, "{message}");
                false
            }
        }
    });
}

#[test]
fn compiled_files() {
    let build = |source: &str| -> Value {
        serde_json::from_str(&scn::internal::compiled_file(&compile(source).program)).unwrap()
    };
    mutate(50, build, |file: &Value, stream| {
        trials::cache(&damaged_json(file, stream).to_string(), stream.seed())
    });
    // With the cache there, nearly all the damage would fall on it.
    let without_cache = |source: &str| {
        let mut file: Value = build(source);
        file["cache"] = Value::Null;
        file
    };
    mutate(20, without_cache, |file, stream| {
        trials::compiled_file(&damaged_json(file, stream).to_string(), stream.seed())
    });
}

#[test]
fn records() {
    let record = |source: &str| trials::short_record(compile(source).program.clone()).unwrap();
    mutate(25, record, |record, stream| trials::record(&damaged_record(record, stream).unwrap()));
}
