//! Maps that are graphs: named areas, and the links between them.

use scn_diagnostic::Code;
use scn_ir::{Cell, GridLayout, GridSpans, Hexside, MAX_GRID_SPAN, Type};
use scn_space::grid::{MAX_AREAS, MAX_LINKS};
use scn_syntax::ast;

use crate::checker::{Checked, Checker};

impl Checker<'_> {
    pub fn areas(&mut self, map: &ast::Map, written: &ast::Areas) -> Checked<GridLayout> {
        if !(1..=MAX_AREAS).contains(&written.areas.len()) {
            let message = format!("a map has from 1 to {MAX_AREAS} areas");
            return Err(self.error(
                Code::BadMap,
                map.name.span,
                &message,
                "an area looks like `Plain Ashford at (2, 3)`",
            ));
        }
        let mut cells: Vec<Cell> = Vec::new();
        let mut spans = GridSpans::default();
        for (entry, spot) in &written.areas {
            let (column, row) = (self.area_position(&spot[0])?, self.area_position(&spot[1])?);
            if cells.iter().any(|cell| (cell.column, cell.row) == (column, row)) {
                return Err(self.error(
                    Code::BadMap,
                    spot[0].span,
                    "another area is drawn at this spot",
                    "move one of them",
                ));
            }
            cells.push(Cell { column, row, entry: *entry as u32 });
            spans.cells.push(map.legend[*entry].span);
        }

        let name_of = |(entry, _): &(usize, ast::Spot)| {
            map.legend[*entry].name.clone().unwrap_or_default().text
        };
        let names: Vec<String> = written.areas.iter().map(name_of).collect();
        let (mut links, mut hexsides) = (Vec::<[u32; 2]>::new(), Vec::new());
        for link in &written.links {
            let from = self.find("area", &link.from, &names)? as u32;
            for name in &link.to {
                let between = [from, self.find("area", name, &names)? as u32];
                if between[0] == between[1]
                    || links.iter().any(|old| between.iter().all(|end| old.contains(end)))
                {
                    return Err(self.error(
                        Code::BadMap,
                        name.span,
                        "these areas are linked already",
                        "a link goes both ways, so write it once",
                    ));
                }
                if between
                    .iter()
                    .any(|end| links.iter().filter(|old| old.contains(end)).count() == MAX_LINKS)
                {
                    return Err(self.error(
                        Code::TooBig,
                        name.span,
                        &format!("an area has at most {MAX_LINKS} links"),
                        "split it in two",
                    ));
                }
                links.push(between);
                spans.links.push(name.span);
                spans.hexsides.extend(link.entry.map(|_| name.span));
                hexsides.extend(link.entry.map(|entry| Hexside { between, entry: entry as u32 }));
            }
        }
        Ok(GridLayout { hexes: false, cells, hexsides, links: Some(links), spans })
    }

    fn area_position(&mut self, written: &ast::Expr) -> Checked<u8> {
        let position = self.literal(written, &Type::Int.into())?;
        u8::try_from(position)
            .ok()
            .filter(|&position| usize::from(position) < MAX_GRID_SPAN)
            .ok_or_else(|| {
                let message =
                    format!("an area is drawn at whole numbers from 0 to {}", MAX_GRID_SPAN - 1);
                self.error(
                    Code::BadMap,
                    written.span,
                    &message,
                    "only the links matter to play, so any rough sketch will do",
                )
            })
    }
}
