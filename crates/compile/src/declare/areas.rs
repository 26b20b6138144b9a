//! Maps that are graphs: named areas, and the links between them.

use scn_diagnostic::Code;
use scn_ir::{Cell, GridLayout, GridSpans, Hexside, MAX_GRID_SPAN, Type};
use scn_space::grid::{MAX_AREAS, MAX_LINKS};
use scn_syntax::ast;

use super::constants;
use crate::draft::Draft;
use crate::errors::Checked;

pub fn read_areas(
    draft: &mut Draft<'_>,
    map: &ast::Map,
    written: &ast::Areas,
) -> Checked<GridLayout> {
    if !(1..=MAX_AREAS).contains(&written.areas.len()) {
        let message = format!("a map has from 1 to {MAX_AREAS} areas");
        let hint = "an area looks like `Plain Ashford at (2, 3)`";
        return draft.errors.refuse(Code::BadMap, map.name.span, &message, hint);
    }
    let mut cells: Vec<Cell> = Vec::new();
    let mut spans = GridSpans::default();
    for (entry, spot) in &written.areas {
        let (column, row) = (area_position(draft, &spot[0])?, area_position(draft, &spot[1])?);
        if cells.iter().any(|cell| (cell.column, cell.row) == (column, row)) {
            let message = "another area is drawn at this spot";
            let hint = "move one of them";
            return draft.errors.refuse(Code::BadMap, spot[0].span, message, hint);
        }
        cells.push(Cell { column, row, entry: *entry as u32 });
        spans.cells.push(map.legend[*entry].span);
    }

    let name_of =
        |(entry, _): &(usize, ast::Spot)| map.legend[*entry].name.clone().unwrap_or_default().text;
    let names: Vec<String> = written.areas.iter().map(name_of).collect();
    let (mut links, mut hexsides) = (Vec::<[u32; 2]>::new(), Vec::new());
    for link in &written.links {
        let from = draft.lookup().find("area", &link.from, &names)? as u32;
        for name in &link.to {
            let between = [from, draft.lookup().find("area", name, &names)? as u32];
            if between[0] == between[1]
                || links.iter().any(|old| between.iter().all(|end| old.contains(end)))
            {
                let message = "these areas are linked already";
                let hint = "a link goes both ways, so write it once";
                return draft.errors.refuse(Code::BadMap, name.span, message, hint);
            }
            if between
                .iter()
                .any(|end| links.iter().filter(|old| old.contains(end)).count() == MAX_LINKS)
            {
                let message = format!("an area has at most {MAX_LINKS} links");
                let hint = "split it in two";
                return draft.errors.refuse(Code::TooBig, name.span, &message, hint);
            }
            links.push(between);
            spans.links.push(name.span);
            spans.hexsides.extend(link.entry.map(|_| name.span));
            hexsides.extend(link.entry.map(|entry| Hexside { between, entry: entry as u32 }));
        }
    }
    Ok(GridLayout { cells, hexsides, links: Some(links), spans, ..GridLayout::default() })
}

fn area_position(draft: &mut Draft<'_>, written: &ast::Expr) -> Checked<u8> {
    let position = constants::literal(draft, written, Type::Int)?;
    u8::try_from(position)
        .ok()
        .filter(|&position| usize::from(position) < MAX_GRID_SPAN)
        .ok_or_else(|| {
            let message =
                format!("an area is drawn at whole numbers from 0 to {}", MAX_GRID_SPAN - 1);
            let hint = "only the links matter to play, so any rough sketch will do";
            draft.errors.error(Code::BadMap, written.span, &message, hint)
        })
}
