//! names, types and effects
