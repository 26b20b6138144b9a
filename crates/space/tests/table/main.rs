//! Tests of the open table, through its public API.

// The helpers here are test code too, though clippy only sees that of `#[test]` functions.
#![allow(clippy::unwrap_used)]

mod crowds;
mod extremes;
mod layouts;
mod levels;
mod paths;
mod scatter;
mod shapes;
mod sight;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use scn_space::table::{INCH, Point};

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// A point on a table of this many inches. Half are on whole inches, where walls and corners are.
fn point_on(width: i64, depth: i64) -> impl Strategy<Value = Point> {
    prop_oneof![
        (0..=width, 0..=depth).prop_map(|(x, y)| Point::new(x * INCH, y * INCH)),
        (0..=width * INCH, 0..=depth * INCH).prop_map(|(x, y)| Point::new(x, y)),
    ]
}

#[track_caller]
fn assert_about(length: i64, expected: f64, tolerance: f64) {
    let actual = length as f64 / INCH as f64;
    assert!((actual - expected).abs() <= tolerance, "{actual}in is not about {expected}in");
}
