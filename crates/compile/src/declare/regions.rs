//! The named regions of a grid or a map of areas.

use std::collections::BTreeSet;

use scn_diagnostic::{Code, Diagnostic};
use scn_ir::*;
use scn_space::coordinates::Coordinate;
use scn_syntax::ast::{self, Extent, Name};

use crate::draft::Draft;
use crate::errors::Checked;
use crate::expr::coordinates::how_cells_are_named;
use crate::symbols::Global;

pub fn declare_regions(draft: &mut Draft<'_>, map: &ast::Map, secret: Option<SecretId>) {
    let names = || map.regions.iter().map(|region| &region.name);
    draft.errors.report_repeats(names().map(|name| (&*name.text, name.span)));
    for name in names() {
        if !matches!(draft.symbols.global(&name.text), Some(Global::Region(_))) {
            draft.declare(name, Global::Region(PlaceNameId::new(draft.program.place_names.len())));
            draft.program.place_names.push(name.text.clone());
        }
        // All the values of a type are known to whoever knows the type.
        if secret.is_none() {
            add_value(&mut draft.program, &name.text);
        }
    }
}

/// Makes a name a value of the type `region`.
fn add_value(program: &mut Program, name: &str) {
    let id = *program.region_type.get_or_insert_with(|| {
        let (variants, rule, variant_rules, secret) = Default::default();
        program.enums.push(Enum { name: "region".into(), variants, rule, variant_rules, secret });
        EnumId::new(program.enums.len() - 1)
    });
    let Enum { variants, variant_rules, .. } = &mut program.enums[id.index()];
    if variants.iter().all(|known| known != name) {
        variants.push(name.to_owned());
        variant_rules.push(None);
    }
}

/// Adds its regions to a grid whose cells have been read. `secret` is that of the map.
pub fn define_regions(
    draft: &mut Draft<'_>,
    map: &ast::Map,
    secret: Option<SecretId>,
    mut grid: GridLayout,
) -> GridLayout {
    for region in &map.regions {
        let finder = CellFinder { draft, map, grid: &grid };
        let extents: Vec<_> = region.extents.iter().map(|extent| finder.cells(extent)).collect();
        let cells: BTreeSet<u32> = extents.into_iter().flatten().flatten().collect();
        let Some(Global::Region(name)) = draft.symbols.global(&region.name.text) else { continue };
        let rule = draft.add_rule(RuleClass::Map, &region.name, secret);
        draft.described.add(Worded::Rule(rule), secret, &region.doc);
        if let Some((id, value)) = draft.types().region_value(&region.name.text)
            && secret.is_none()
        {
            draft.program.enums[id.index()].variant_rules[value].get_or_insert(rule);
        }
        grid.regions.push(Region {
            rule,
            name,
            title: draft.title(region.title.as_ref(), &region.name),
            cells: cells.into_iter().collect(),
        });
    }
    grid
}

struct CellFinder<'f, 'a> {
    draft: &'f Draft<'a>,
    map: &'f ast::Map,
    grid: &'f GridLayout,
}

impl CellFinder<'_, '_> {
    fn cells(&self, extent: &Extent) -> Checked<Vec<u32>> {
        let all = 0..self.grid.cells.len() as u32;
        Ok(match extent {
            Extent::Cell(name) => vec![self.cell(name)?],
            Extent::Around { reach, centre } => {
                let (centre, grid) = (self.cell(centre)?, self.grid.grid());
                all.filter(|&cell| i64::from(grid.distance(cell, centre)) <= *reach).collect()
            }
            Extent::Block(one, other) if self.grid.links.is_some() => {
                let message = "a map of areas has no columns and rows";
                let hint = "list the areas, with commas between them";
                let span = one.span.to(other.span);
                return self.draft.errors.refuse(Code::BadMap, span, message, hint);
            }
            Extent::Block(one, other) => {
                let (one, other) = (self.cell(one), self.cell(other));
                let [a, b] = [one?, other?].map(|cell| self.grid.cells[cell as usize]);
                let columns = a.column.min(b.column)..=a.column.max(b.column);
                let rows = a.row.min(b.row)..=a.row.max(b.row);
                let is_inside =
                    |cell: &Cell| columns.contains(&cell.column) && rows.contains(&cell.row);
                all.filter(|&cell| is_inside(&self.grid.cells[cell as usize])).collect()
            }
        })
    }

    fn cell(&self, name: &Name) -> Checked<u32> {
        let name_of = |cell: &Cell| self.map.legend[cell.entry as usize].name.as_ref();
        let is_named = |cell: &Cell| name_of(cell).is_some_and(|it| it.text == name.text);
        if let Some(index) = self.grid.cells.iter().position(is_named) {
            self.draft.notes().global(&name.text, name.span);
            return Ok(index as u32);
        }
        let has_coordinates = self.grid.links.is_none();
        let coordinate = Coordinate::parse(&name.text).filter(|_| has_coordinates);
        coordinate.and_then(|it| self.grid.cell_at(it)).ok_or_else(|| {
            let message = format!("{} is not on this map", name.text);
            let names = self.grid.cells.iter().filter_map(name_of).map(|it| it.text.as_str());
            let error = Diagnostic::error(Code::UnknownName, message).at(name.span);
            self.draft.errors.report(error.suggest(&name.text, names).or_hint(
                match has_coordinates {
                    true => how_cells_are_named(self.grid),
                    false => "name one of its areas".to_owned(),
                },
            ))
        })
    }
}
