//! text to a syntax tree
