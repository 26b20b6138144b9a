//! Distance, sight and paths.

pub mod table;
