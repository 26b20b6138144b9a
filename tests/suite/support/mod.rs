//! What the topics share.

mod command;

pub use command::{Folder, Run, command, scn};
pub use scn_testing::*;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
