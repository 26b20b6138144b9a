//! Checks each sort of declaration. A `declare_` pass enters names and types; the matching
//! `define_` pass, which runs after all of those, checks values and code.

use crate::draft::Draft;
use crate::expr::write_back;
use crate::symbols::Global;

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
mod art;
mod cards;
mod constants;
mod costs;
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
mod matrices;
mod movement;
mod open_table;
mod pictures;
mod regions;
mod resets;
mod schedules;
mod several;
mod sides;
mod tables;
mod tests;
mod triggers;
mod turn;
mod victory;
mod words;

pub use costs::define_costs;
pub use functions::{define_function, lone_expression};
pub use heading::LANGUAGE_VERSION;

/// Names first, then types, then constants, then code, so that the order of declarations in a file
/// never matters. Says whether they make a scenario, and gives the warnings about their words.
pub fn check_all<'a>(
    draft: &mut Draft<'a>,
    declarations: &'a [scn_syntax::ast::Declaration],
) -> (bool, Vec<scn_diagnostic::Diagnostic>) {
    let (entries, secrets, dropped) =
        crate::entries::gather(declarations, draft.program.edition, draft.sources, draft.errors);
    draft.symbols.dropped = dropped;
    let entries = &entries;
    if let Some(recorder) = draft.recorder {
        recorder.borrow_mut().declare_all(declarations, entries);
    }
    for (name, secret) in secrets {
        draft.declare(name, Global::Secret(scn_ir::SecretId::new(draft.program.secrets.len())));
        draft.program.secrets.push(secret);
    }
    let is_scenario = heading::declare_heading(draft, entries);
    heading::declare_enums(draft, entries);
    sides::declare_sides(draft, entries);
    kinds::declare_kinds(draft, entries);
    cards::declare_cards(draft, entries);
    maps::declare_map_names(draft, entries);
    heading::declare_options(draft, entries);
    fields::declare_variables(draft, entries);
    sides::declare_side_fields(draft, entries);
    cards::declare_piles(draft, entries);
    kinds::declare_kind_fields(draft, entries);
    functions::declare_functions(draft, entries);
    events::declare_events(draft, entries);
    turn::declare_phases_and_movements(draft, entries);
    victory::declare_endings(draft, entries);
    heading::define_options(draft, entries);
    sides::define_secrets_and_briefs(draft, entries);
    fields::define_variables(draft, entries);
    sides::define_sides(draft, entries);
    kinds::define_kinds(draft, entries);
    cards::define_cards(draft, entries);
    maps::define_maps(draft, entries);
    functions::define_functions(draft);
    resets::define_resets(draft);
    events::define_events(draft, entries);
    kinds::define_modifiers(draft, entries);
    movement::define_movements(draft, entries);
    turn::define_turn(draft, entries);
    schedules::define_schedules(draft, entries);
    actions::define_actions(draft, entries);
    victory::define_victory(draft, entries);
    // These two refer to actions, and to the questions that all the code above asks.
    doctrines::define_doctrines(draft, entries);
    tests::define_tests(draft, entries);
    heading::declare_nameless_rules(draft, entries);
    events::check_cancelled_timers(draft);
    if draft.errors.is_empty() && draft.errors.is_all_read() {
        movement::check_travel(&draft.program, draft.errors);
        maps::refuse_idle_questions(&draft.program, draft.errors);
        write_back::check_calls(draft);
    }
    (is_scenario, words::define_words(draft, declarations, entries))
}
