//! The one way in which `scn` writes files. Each is written whole or not at all, and none ever takes
//! the place of a source, a saved game, or a file that is locked or read-only.
//!
//! Internal to `scn`: nothing here is a stable API.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod cache;
mod contents;
mod disk;
mod names;
mod output;
mod record_file;
#[cfg(test)]
mod tests;

pub use cache::{Cache, cache_folder};
pub use contents::is_record;
pub use disk::write_cached_copy;
pub use names::{links_path, unportable};
pub use output::{
    check_not_among, check_output, check_part, create_sources, rewrite_source, write_links,
    write_output, write_part,
};
pub use record_file::{RecordFile, read_record};
