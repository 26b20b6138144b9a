//! The names by which declarations are overridden, extended and taken out.

use scn_syntax::ast::{DeclarationKind as D, Name};

/// What a declaration is, and the name that it can be overridden by.
pub fn key(kind: &D) -> Option<(&'static str, &str)> {
    let (what, name): (_, &Name) = match kind {
        D::Option(option) => ("option", &option.name),
        D::Enum { name, .. } => ("type", name),
        D::Kind(kind) => ("unit or terrain", &kind.name),
        // Each side's deck may have a declaration of its own.
        D::Pile(pile) if pile.owners.as_ref().is_none_or(Vec::is_empty) => ("pile", &pile.name),
        D::Variable(field) => ("variable", &field.name),
        D::Track(track) => ("track", &track.name),
        D::Function(function) => ("definition", &function.name),
        D::RandomEvent(event) => ("random event", &event.name),
        D::Event(event) => ("event", &event.name),
        D::Handler(handler) => ("trigger", handler.name.as_ref()?),
        D::Modifier(modifier) => ("modifier", &modifier.name),
        D::Movement(movement) => ("movement", &movement.name),
        D::Map(map) => ("map", &map.name),
        D::Schedule(schedule) => ("schedule", &schedule.name),
        D::Phase(phase) => ("phase", &phase.name),
        D::Action(action) => ("action", &action.name),
        D::Points(points) => ("points table", &points.name),
        D::Ending(ending) => ("ending", &ending.name),
        D::Grades(grades) => ("table of grades", &grades.name),
        D::Section { name, .. } => ("section", name),
        D::Measure { name, .. } => ("measure", name),
        D::Doctrine(doctrine) => ("doctrine", &doctrine.name),
        D::Setup(setup) => ("set-up", setup.name.as_ref()?),
        D::Turn(_) => return Some(("turn sequence", "turn")),
        D::Winner(_) => return Some(("rule for who wins", "winner")),
        _ => return None,
    };
    Some((what, &name.text))
}

/// Whether it is of a sort that an `override` replaces though it has no name.
pub fn has_no_name(kind: &D) -> bool {
    matches!(kind, D::Setup(_) | D::Brief { .. } | D::Sight { .. }) && key(kind).is_none()
}
