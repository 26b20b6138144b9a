//! Parsing, without the compiler. Whole messages are shown in `tests/diagnostics/`.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod ast;
mod errors;
mod tree;
