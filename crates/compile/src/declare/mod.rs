//! Checks each sort of declaration. A `declare_` pass enters names and types; the matching
//! `define_` pass, which runs after all of those, checks values and code.

/// The entries of one sort, each with its syntax.
macro_rules! each {
    ($entries:expr, $variant:ident) => {
        $entries.into_iter().filter_map(|entry| match entry.kind() {
            scn_syntax::ast::DeclarationKind::$variant(inner) => Some((entry, inner)),
            _ => None,
        })
    };
}

mod actions;
mod areas;
mod doctrines;
mod drawing;
mod events;
mod fields;
mod functions;
mod grids;
mod heading;
mod inheritance;
mod kinds;
mod maps;
mod movement;
mod open_table;
mod resets;
mod sides;
mod tables;
mod tests;
mod turn;
mod victory;

pub use functions::FunctionState;
