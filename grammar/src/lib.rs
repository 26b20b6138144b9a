//! the pest grammar
