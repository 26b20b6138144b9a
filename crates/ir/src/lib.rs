//! the compiled scenario as data
