//! One module for each command.

pub mod build;
pub mod check;
pub mod draw;
pub mod list;
pub mod odds;
pub mod run;
pub mod sim;
pub mod test;
pub mod tree;
