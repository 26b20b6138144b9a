//! The end-to-end tests, in one binary so that they are linked once. All are seeded and none is
//! timed.
//!
//! After a deliberate change to a message or a scenario, `INSTA_UPDATE=always cargo test` rewrites
//! the snapshots; read their diff before committing it.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod army_lists;
mod art;
mod boards;
mod bundled;
mod checks;
mod classics;
mod cli;
mod damage;
mod diagnostics;
mod docs;
mod facade;
mod following;
mod format;
mod lab;
mod leaks;
mod learning;
mod limits;
mod lsp;
mod markers;
mod odds;
mod optimiser;
mod pipe;
mod pitfalls;
mod plain_words;
mod play;
mod print;
mod releases;
mod saved_files;
mod saves;
mod scripts;
mod server;
mod support;
mod tables;
mod tutorial;
