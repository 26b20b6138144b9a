//! Maps and their legends.

use scn_diagnostic::{Code, Diagnostic};
use scn_ir::*;
use scn_syntax::ast::{self, Member, Name};

use super::{areas, art, fields, grids, open_table, pictures, regions};
use crate::draft::Draft;
use crate::entries::Entry;
use crate::errors::{Checked, Errors};
use crate::lookup::Lookup;
use crate::symbols::Global;

pub fn declare_map_names(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    // With no map yet, a pack's movement or its points say which sort it is written for.
    let is_point = |member: &ast::Member| matches!(member, ast::Member::Field(field) if field.ty.name.text == "point");
    draft.is_table = each!(entries, Movement).any(|(_, it)| it.parameters.len() == 2)
        || each!(entries, Kind).any(|(_, kind)| kind.members.iter().any(is_point));
    for (entry, map) in each!(entries, Map) {
        draft.declare(&map.name, Global::Map(MapId::new(draft.program.maps.len())));
        let rule = draft.rule(RuleClass::Map, &map.name, entry);
        let title = draft.title(map.title.as_ref(), &map.name);
        let is_table = matches!(map.ground, ast::Ground::Table(_));
        if draft.program.maps.is_empty() {
            draft.is_table = is_table;
        } else if is_table != draft.is_table {
            let message = "a scenario's maps are all grids or all open tables";
            let hint = "distances mean different things on the two, so make two scenarios";
            draft.errors.error(Code::BadMap, map.name.span, message, hint);
        }
        // A hex's number can be written before its map has been read.
        let notation = match &map.ground {
            ast::Ground::Grid(grid) => grids::notation(draft.errors, grid),
            _ => Default::default(),
        };
        regions::declare_regions(draft, map, entry.secret);
        draft.program.maps.push(Map {
            rule,
            title,
            layout: Layout::Grid(GridLayout { notation, ..GridLayout::default() }),
            backdrop: None,
            legend: Vec::new(),
        });
        let names = map.legend.iter().filter_map(|entry| entry.name.as_ref());
        // A drawing has its own check, since two symbols of one name do no harm unless both are drawn.
        if !matches!(map.ground, ast::Ground::Grid(_)) {
            draft.errors.report_repeats(names.clone().map(|name| (&*name.text, name.span)));
        }
        for name in names {
            // Two maps may each have a place of one name.
            if !matches!(draft.symbols.global(&name.text), Some(Global::Place(_))) {
                draft.declare(
                    name,
                    Global::Place(PlaceNameId::new(draft.program.place_names.len())),
                );
                draft.program.place_names.push(name.text.clone());
            }
        }
    }
}

pub fn define_maps(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for (index, (entry, map)) in each!(entries, Map).enumerate() {
        let backdrop = map.backdrop.as_ref().and_then(|it| pictures::backdrop(draft, it).ok());
        draft.program.maps[index].backdrop = backdrop;
        let legend: Vec<_> = map.legend.iter().map(|entry| legend_entry(draft, entry)).collect();
        let legend: Checked<Vec<LegendEntry>> = legend.into_iter().collect();
        let laid = match &map.ground {
            ast::Ground::Grid(grid) => {
                let notation = draft.program.maps[index].grid().map(|it| it.notation);
                grids::read_grid(draft.errors, map, grid, notation.unwrap_or_default())
                    .map(|grid| regions::define_regions(draft, map, entry.secret, grid))
                    .and_then(|grid| Ok((Layout::Grid(grid), legend?)))
            }
            ast::Ground::Areas(areas) => areas::read_areas(draft, map, areas)
                .map(|grid| regions::define_regions(draft, map, entry.secret, grid))
                .and_then(|grid| Ok((Layout::Grid(grid), legend?))),
            ast::Ground::Table(table) => {
                open_table::read_table(draft, map, table).and_then(|(table, entries)| {
                    Ok((Layout::Table(table), by_piece(&legend?, &entries)))
                })
            }
        };
        if let Ok((layout, legend)) = laid {
            let map = &mut draft.program.maps[index];
            (map.layout, map.legend) = (layout, legend);
        }
    }
}

fn legend_entry(draft: &mut Draft<'_>, entry: &ast::LegendEntry) -> Checked<LegendEntry> {
    let terrain = kind_of_class(draft.lookup(), &entry.terrain, KindClass::Terrain)?;
    for member in &entry.members {
        if let Member::Field(field) = member {
            let hint =
                format!("declare it in the terrain, and here write `{} VALUE`", field.name.text);
            draft.errors.misplaced(field.name.span, "a legend cannot declare a field", &hint);
        }
    }
    let unit = match &entry.unit {
        Some((kind, side)) => Some((
            kind_of_class(draft.lookup(), kind, KindClass::Unit)?,
            draft.lookup().side_named(side)?,
        )),
        None => None,
    };
    let name = entry.name.as_ref().and_then(|name| match draft.symbols.global(&name.text) {
        Some(Global::Place(id)) => Some(id),
        _ => None,
    });
    art::refuse_looks(draft.errors, &entry.members);
    let values = fields::member_values(draft, Owner::Place, &entry.members, Some(terrain));
    let default_title = entry.name.as_ref().and_then(|name| {
        Some(draft.program.default_title(&name.text)).filter(|title| *title != name.text)
    });
    Ok(LegendEntry {
        symbol: entry.symbol.text.clone(),
        terrain,
        name,
        title: entry.title.as_ref().map(|title| title.text.clone()).or(default_title),
        values,
        unit,
        span: entry.span,
    })
}

pub fn kind_of_class(lookup: Lookup<'_>, name: &Name, class: KindClass) -> Checked<KindId> {
    let kind = lookup.kind_named(name)?;
    if lookup.program[kind].class == class {
        return Ok(kind);
    }
    let word = if class == KindClass::Terrain { "terrain" } else { "unit" };
    let message = format!("`{}` is not a {word}", name.text);
    let hint = format!("name something declared with `{word}`");
    lookup.errors.refuse(Code::WrongType, name.span, &message, &hint)
}

/// An entry for each piece of a table. Where openings cut a line, its name goes to the first part.
fn by_piece(legend: &[LegendEntry], entries: &[usize]) -> Vec<LegendEntry> {
    let entry = |(piece, &index): (usize, &usize)| {
        let is_first = piece == 0 || entries[piece - 1] != index;
        LegendEntry { name: legend[index].name.filter(|_| is_first), ..legend[index].clone() }
    };
    entries.iter().enumerate().map(entry).collect()
}

/// Refuses the questions that this scenario's maps could only give a chance answer to.
pub fn refuse_idle_questions(program: &Program, errors: &Errors) {
    let is_areas = |map: &Map| matches!(&map.layout, Layout::Grid(grid) if grid.links.is_some());
    let has_only_areas = !program.maps.is_empty() && program.maps.iter().all(is_areas);
    if !has_only_areas && !program.is_on_table() {
        return;
    }
    program.walk(&mut |node| {
        let Node::Expr(Expr { op: Op::Builtin(builtin, _), span, .. }) = node else { return };
        let (message, hint) = match builtin {
            Builtin::Neighbour => {
                ("a map of areas has no directions", "use `neighbours(...)`, or name the area")
            }
            Builtin::Hexsides if !has_only_areas => {
                ("an open table has no hexsides", "select its walls by their terrain")
            }
            _ => return,
        };
        errors.report_new(Diagnostic::error(Code::Misplaced, message).at(*span).hint(hint));
    });
}
