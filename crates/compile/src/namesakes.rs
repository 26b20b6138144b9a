//! Two kinds that may rightly have one name: a unit and the weapon or card that is called after it,
//! or an imported map's terrain and a pack's. Each pair is settled before any name is resolved.

use std::collections::{HashMap, HashSet};

use scn_syntax::ast::{Declaration, DeclarationKind as D, Kind, KindClass, Member, Mode};

/// By the name that it shares: the full name of a record or a card.
pub type FullNames = HashMap<String, String>;

/// Gives each record or card that shares its name with a unit or a terrain its parent's name as well,
/// as in `FlamerWeapon`. `rows` are kinds that are not yet among the declarations.
pub fn tell_apart<'k>(
    declarations: &'k mut [Declaration],
    rows: impl Iterator<Item = &'k mut Kind>,
) -> FullNames {
    let mut kinds: Vec<(Mode, &mut Kind)> = rows.map(|row| (Mode::New, row)).collect();
    let (mut piles, mut taken_out) = (Vec::new(), HashSet::new());
    for declaration in flattened(declarations) {
        match &mut declaration.kind {
            D::Kind(kind) => kinds.push((declaration.mode, kind)),
            D::Pile(pile) => piles.push(&mut pile.of),
            D::Without(parts) => taken_out.extend(parts.iter().map(|it| it.name.text.clone())),
            _ => {}
        }
    }
    let (mut records, others): (Vec<_>, Vec<_>) = kinds.into_iter().partition(|(_, kind)| {
        matches!(kind.class, KindClass::Record | KindClass::Card | KindClass::Chit)
    });
    let others = others.iter().filter(|(mode, _)| *mode == Mode::New).map(|it| &it.1.name.text);
    let taken: HashSet<&String> = others.filter(|name| !taken_out.contains(*name)).collect();
    let mut full_names = FullNames::new();
    for (_, record) in records.iter_mut().filter(|(mode, _)| *mode == Mode::New) {
        let name = &record.name.text;
        if let Some(parent) = record.parents.first().filter(|_| taken.contains(name)) {
            full_names.entry(name.clone()).or_insert_with(|| format!("{name}{}", parent.text));
        }
    }
    for (mode, record) in &mut records {
        if *mode != Mode::Extend && full_names.contains_key(&record.name.text) {
            record.title.get_or_insert_with(|| record.name.clone());
        }
    }
    let names = records.into_iter().flat_map(|(_, it)| it.parents.iter_mut().chain([&mut it.name]));
    for name in names.chain(piles) {
        full_names.get(&name.text).into_iter().for_each(|full| name.text.clone_from(full));
    }
    full_names
}

/// A `default terrain` whose name another has only adds to that one the fields that it lacks.
pub fn give_way(declarations: &mut [Declaration]) {
    let terrains = flattened(declarations).into_iter().filter_map(|it| match &mut it.kind {
        D::Kind(kind) if kind.class == KindClass::Terrain => Some((&mut it.mode, kind)),
        _ => None,
    });
    let (defaults, others): (Vec<_>, Vec<_>) =
        terrains.partition(|(mode, kind)| kind.is_default && **mode == Mode::New);
    let field = |member: &Member| match member {
        Member::Field(field) => Some(field.name.text.clone()),
        _ => None,
    };
    let fields: HashSet<_> = others.iter().flat_map(|it| &it.1.members).filter_map(field).collect();
    let declared = others.iter().filter(|(mode, _)| **mode == Mode::New);
    let mut taken: HashSet<String> = declared.map(|(_, kind)| kind.name.text.clone()).collect();
    for (mode, kind) in defaults {
        if !taken.insert(kind.name.text.clone()) {
            (*mode, kind.title, kind.parents) = (Mode::Extend, None, Vec::new());
            kind.members.retain(|member| field(member).is_some_and(|it| !fields.contains(&it)));
        }
    }
}

/// With those in `secret` blocks in the place of their blocks.
fn flattened(declarations: &mut [Declaration]) -> Vec<&mut Declaration> {
    let mut all = Vec::new();
    for declaration in declarations {
        match declaration {
            Declaration { kind: D::Secret { rules, .. }, .. } => all.extend(rules),
            _ => all.push(declaration),
        }
    }
    all
}
