//! Maps and their legends.

use scn_diagnostic::Code;
use scn_ir::*;
use scn_syntax::ast::{self, Member, Name};

use crate::checker::{Checked, Checker};
use crate::entries::Entry;
use crate::scope::Global;

impl<'a> Checker<'a> {
    pub fn declare_map_names(&mut self, entries: &[Entry<'a>]) {
        // With no map yet, a pack's movement or its points say which sort it is written for.
        let is_point = |member: &ast::Member| matches!(member, ast::Member::Field(field) if field.ty.name.text == "point");
        self.is_table = each!(entries, Movement).any(|(_, it)| it.parameters.len() == 2)
            || each!(entries, Kind).any(|(_, kind)| kind.members.iter().any(is_point));
        for (entry, map) in each!(entries, Map) {
            self.declare(&map.name, Global::Map(MapId::new(self.program.maps.len())));
            let rule = self.rule(RuleClass::Map, &map.name, entry);
            let title = map.title.as_ref().unwrap_or(&map.name).text.clone();
            let is_table = matches!(map.ground, ast::Ground::Table(_));
            if self.program.maps.is_empty() {
                self.is_table = is_table;
            } else if is_table != self.is_table {
                self.error(
                    Code::BadMap,
                    map.name.span,
                    "a scenario's maps are all grids or all open tables",
                    "distances mean different things on the two, so make two scenarios",
                );
            }
            self.program.maps.push(Map {
                rule,
                title,
                layout: Layout::Grid(GridLayout::default()),
                legend: Vec::new(),
            });
            for name in map.legend.iter().filter_map(|entry| entry.name.as_ref()) {
                // Two maps may each have a place of one name.
                if !matches!(self.global(&name.text), Some(Global::Place(_))) {
                    self.declare(
                        name,
                        Global::Place(PlaceNameId::new(self.program.place_names.len())),
                    );
                    self.program.place_names.push(name.text.clone());
                }
            }
        }
    }

    pub fn define_maps(&mut self, entries: &[Entry<'a>]) {
        for (index, (_, map)) in each!(entries, Map).enumerate() {
            let legend: Vec<_> = map.legend.iter().map(|entry| self.legend_entry(entry)).collect();
            let legend: Checked<Vec<LegendEntry>> = legend.into_iter().collect();
            let laid = match &map.ground {
                ast::Ground::Grid(grid) => {
                    self.grid(map, grid).and_then(|grid| Ok((Layout::Grid(grid), legend?)))
                }
                ast::Ground::Areas(areas) => {
                    self.areas(map, areas).and_then(|grid| Ok((Layout::Grid(grid), legend?)))
                }
                ast::Ground::Table(table) => {
                    self.open_table(map, table).and_then(|(table, entries)| {
                        Ok((Layout::Table(table), by_piece(&legend?, &entries)))
                    })
                }
            };
            if let Ok((layout, legend)) = laid {
                let map = &mut self.program.maps[index];
                (map.layout, map.legend) = (layout, legend);
            }
        }
    }

    fn legend_entry(&mut self, entry: &ast::LegendEntry) -> Checked<LegendEntry> {
        let terrain = self.kind_of_class(&entry.terrain, KindClass::Terrain)?;
        for member in &entry.members {
            if let Member::Field(field) = member {
                let hint = format!(
                    "declare it in the terrain, and here write `{} VALUE`",
                    field.name.text
                );
                self.misplaced(field.name.span, "a legend cannot declare a field", &hint);
            }
        }
        let unit = match &entry.unit {
            Some((kind, side)) => {
                Some((self.kind_of_class(kind, KindClass::Unit)?, self.side_named(side)?))
            }
            None => None,
        };
        let name = entry.name.as_ref().and_then(|name| match self.global(&name.text) {
            Some(Global::Place(id)) => Some(id),
            _ => None,
        });
        let values = self.member_values(Owner::Place, &entry.members, Some(terrain));
        Ok(LegendEntry {
            symbol: entry.symbol.text.clone(),
            terrain,
            name,
            title: entry.title.as_ref().map(|title| title.text.clone()),
            values,
            unit,
            span: entry.span,
        })
    }

    fn kind_of_class(&mut self, name: &Name, class: KindClass) -> Checked<KindId> {
        let kind = self.kind_named(name)?;
        if self.program[kind].class == class {
            return Ok(kind);
        }
        let word = if class == KindClass::Terrain { "terrain" } else { "unit" };
        let message = format!("`{}` is not a {word}", name.text);
        Err(self.error(
            Code::WrongType,
            name.span,
            &message,
            &format!("name something declared with `{word}`"),
        ))
    }
}

/// An entry for each piece of a table. Where openings cut a line, its name goes to the first part.
fn by_piece(legend: &[LegendEntry], entries: &[usize]) -> Vec<LegendEntry> {
    let entry = |(piece, &index): (usize, &usize)| {
        let is_first = piece == 0 || entries[piece - 1] != index;
        LegendEntry { name: legend[index].name.filter(|_| is_first), ..legend[index].clone() }
    };
    entries.iter().enumerate().map(entry).collect()
}
