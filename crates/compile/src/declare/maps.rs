//! Maps and their legends.

use scn_diagnostic::Code;
use scn_ir::*;
use scn_syntax::ast::{self, Member, Name};

use crate::checker::{Checked, Checker};
use crate::entries::Entry;
use crate::scope::Global;

impl<'a> Checker<'a> {
    pub fn declare_map_names(&mut self, entries: &[Entry<'a>]) {
        for (entry, map) in each!(entries, Map) {
            self.declare(&map.name, Global::Map(MapId::new(self.program.maps.len())));
            let rule = self.rule(RuleClass::Map, &map.name, entry);
            let title = map.title.as_ref().unwrap_or(&map.name).text.clone();
            let empty = GridLayout { hexes: map.hexes, cells: Vec::new(), hexsides: Vec::new() };
            self.program.maps.push(Map {
                rule,
                title,
                layout: Layout::Grid(empty),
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
            let grid = self.grid(map);
            if let (Ok(legend), Ok(grid)) = (legend.into_iter().collect(), grid) {
                self.program.maps[index].legend = legend;
                self.program.maps[index].layout = Layout::Grid(grid);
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
        Ok(LegendEntry { symbol: entry.symbol.text.clone(), terrain, name, values, unit })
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
