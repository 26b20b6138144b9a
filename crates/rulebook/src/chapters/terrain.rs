//! Terrain, maps, movement and sight.

use scn_ir::*;

use super::profiles::{self, Profile};
use crate::book::{Chapter, Entry, Subject, Tabulation};
use crate::reading::Reading;

pub fn chapter(reading: Reading<'_>) -> Chapter {
    let program = reading.program;
    let kinds = reading.kinds(KindClass::Terrain);
    let mut rows: Vec<Profile> = kinds.iter().map(|&id| Profile::of_kind(reading, id)).collect();
    add_costs(reading, &kinds, &mut rows);
    for (&kind, row) in kinds.iter().zip(&mut rows) {
        let ground = vec![(LocalId(0), Settled::Typical(kind))];
        let blocks = |it: &Expr| program.settler().settle(it, &ground) == Some(Settled::One(1));
        // Where a field says so, it is in the table already.
        let blockers = program.sight_blockers.iter().filter(|it| !reads_a_field(reading, it));
        row.marks.extend(blockers.into_iter().any(blocks).then(|| "blocks sight".to_owned()));
    }
    let table = profiles::table("Terrain", rows);
    let mut entries = profiles::entries(reading, "What terrain does", &kinds, table);
    let movements =
        program.movements.iter().map(|movement| movement.rule).filter(|&it| reading.shows(it));
    let others = movements.chain(reading.of_class(RuleClass::Sight));
    entries.extend(others.map(|rule| reading.entry(rule, [])));
    for map in program.maps.iter().filter(|map| reading.shows(map.rule)) {
        entries.push(Entry { table: named_places(reading, map), ..reading.entry(map.rule, []) });
        entries.extend(map.regions().iter().map(|region| reading.entry(region.rule, [])));
    }
    entries.retain(Entry::says_something);
    Chapter::new(Subject::Terrain, "Terrain", entries)
}

fn reads_a_field<'a>(reading: Reading<'a>, expr: &'a Expr) -> bool {
    let is_shown = |node: Node<'_>| matches!(node, Node::Expr(Expr { op: Op::Field(slot), .. }) if reading.shows_field(slot.field));
    reading.nodes([expr]).into_iter().any(is_shown)
}

/// On a grid: what it costs to enter each terrain, where that is all that the cost depends on.
fn add_costs(reading: Reading<'_>, kinds: &[KindId], rows: &mut [Profile]) {
    let program = reading.program;
    let mut movements = program.movements.iter().filter(|movement| reading.shows(movement.rule));
    let (Some(movement), None, false) = (movements.next(), movements.next(), program.is_on_table())
    else {
        return;
    };
    let is_of_a_cell = |kind: KindId| {
        let has = |map: &Map| {
            map.grid().is_some_and(|grid| {
                grid.cells.iter().any(|it| map.legend[it.entry as usize].terrain == kind)
            })
        };
        program.maps.iter().any(has)
    };
    for (&kind, row) in kinds.iter().zip(rows).filter(|(kind, _)| is_of_a_cell(**kind)) {
        let entered = vec![(LocalId(2), Settled::Typical(kind))];
        let settle = |value: &Expr| program.settler().settle(value, &entered);
        let mut blocks = movement.blocked.iter().filter(|it| !reads_a_field(reading, it));
        if blocks.any(|it| settle(it) == Some(Settled::One(1))) {
            row.marks.push("cannot be entered".to_owned());
        } else if !matches!(movement.cost.op, Op::Field(_) | Op::Const(_)) {
            let cost =
                settle(&movement.cost).filter(|cost| cost.items() != [movement.cost.ty.blank()]);
            let cost = cost.map(|cost| program.settled_in_words(&movement.cost.ty, &cost));
            row.values.extend(cost.map(|cost| ("cost to enter".to_owned(), cost)));
        }
    }
}

/// The values that a map gives to its named places.
fn named_places(reading: Reading<'_>, map: &Map) -> Option<Tabulation> {
    let profile = |entry: &LegendEntry| {
        let title = entry.title.as_ref().or(entry.name.map(|name| &reading.program[name]))?;
        Some(Profile::of(reading, title, &entry.values))
    };
    profiles::table("Place", map.legend.iter().filter_map(profile).collect())
}
