//! drawings of a view
