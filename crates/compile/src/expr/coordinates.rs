//! Cells that are written by their coordinates, as `C4` or `0304`.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_space::coordinates::{Coordinate, Notation};

use crate::draft::Draft;
use crate::errors::{Checked, Errors};
use crate::types::{Ty, Typed};

fn grids(program: &Program) -> impl Iterator<Item = &GridLayout> {
    program.maps.iter().filter_map(Map::grid)
}

fn numbered_grid(program: &Program) -> Option<&GridLayout> {
    grids(program).find(|grid| grid.notation != Notation::Letters)
}

/// A map that has not been read yet, or that had an error, may have any cell.
fn may_be_on_a_map(program: &Program, coordinate: Coordinate) -> bool {
    grids(program).any(|grid| {
        grid.notation.position(coordinate).is_some()
            && (grid.cells.is_empty() || grid.cell_at(coordinate).is_some())
    })
}

/// The place with a coordinate, in a scenario that is played on grids.
pub fn cell(program: &Program, errors: &Errors, name: Coordinate, span: Span) -> Checked<Typed> {
    if may_be_on_a_map(program, name) {
        return Ok(Typed::new(Op::Coordinate(name), Type::Place, span));
    }
    let alike = grids(program).find(|grid| grid.notation.position(name).is_some());
    let hint = alike.or(grids(program).next()).map(how_cells_are_named).unwrap_or_default();
    errors.refuse(Code::UnknownName, span, &format!("{name} is not on the map"), &hint)
}

pub fn how_cells_are_named(grid: &GridLayout) -> String {
    let last = |part: fn(&Cell) -> u8| grid.cells.iter().map(part).max().map_or(0, i32::from);
    match grid.notation {
        Notation::Letters => {
            "columns are lettered from A on the left, and rows numbered from 1 at the top"
                .to_owned()
        }
        numbers => format!(
            "write two digits for the column and two for the row, from {} to {}",
            numbers.name((0, 0)),
            numbers.name((last(|cell| cell.column), last(|cell| cell.row))),
        ),
    }
}

/// The digits of the whole number at `span`, with its leading zeros.
fn digits<'a>(draft: &'a Draft<'_>, span: Span) -> &'a str {
    draft.sources.text(span).trim_matches(|c: char| !c.is_ascii_digit())
}

/// Whether the whole number at `span` is also the number of a cell.
pub fn could_be_cell(draft: &Draft<'_>, span: Span) -> bool {
    let program = &draft.program;
    let coordinate = numbered_grid(program).and_then(|_| Coordinate::parse(digits(draft, span)));
    coordinate.is_some_and(|it| may_be_on_a_map(program, it))
}

/// What the whole number at `span` stands for, if it is meant as a cell. It is where a place is
/// wanted, and wherever it has four digits of which the first is 0.
pub fn numbered_cell(draft: &Draft<'_>, want: Option<&Ty>, span: Span) -> Option<Checked<Typed>> {
    let (program, digits) = (&draft.program, digits(draft, span));
    let wants_place = want.is_some_and(|ty| ty.base == Type::Place);
    match (numbered_grid(program), Coordinate::parse(digits)) {
        (Some(_), Some(name)) if wants_place || digits.starts_with('0') => {
            Some(cell(program, draft.errors, name, span))
        }
        (Some(grid), None) if wants_place => {
            let message = format!("{digits} is not the number of a hex or square");
            Some(draft.errors.refuse(Code::WrongType, span, &message, &how_cells_are_named(grid)))
        }
        (None, Some(_)) if wants_place && grids(program).any(|grid| grid.links.is_none()) => {
            let message = "this map's cells have letters and numbers, such as `C4`";
            let hint = "to number them instead, put `numbered` before the map's `{`";
            Some(draft.errors.refuse(Code::WrongType, span, message, hint))
        }
        _ => None,
    }
}
