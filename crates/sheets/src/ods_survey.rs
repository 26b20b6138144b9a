//! A look through an `.ods` file for what calamine does not tell. One short element can repeat a
//! cell a billion times, which calamine would lay out in memory; and it passes over merged cells.

use std::io::BufReader;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::limits::{Archive, Extent, damaged};
use crate::workbook::Merged;

/// Where the survey is in a sheet.
#[derive(Default)]
struct Position {
    /// How many rows and columns it has come through, with the row and the cell that it is in.
    rows: u64,
    columns: u64,
    /// How many rows and columns those two stand for.
    height: u64,
    width: u64,
}

/// The cells of each sheet that are merged down a column, unless the sheets are too large.
pub fn survey(archive: &mut Archive<'_>) -> Result<Vec<Vec<Merged>>, String> {
    let content = archive.by_name("content.xml").map_err(damaged)?;
    let (mut reader, mut buffer) = (Reader::from_reader(BufReader::new(content)), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    let (mut extent, mut at, mut sheets) = (Extent::default(), Position::default(), Vec::new());
    // Some inside a cell that has a value: how many elements deep.
    let mut depth: Option<u32> = None;
    loop {
        buffer.clear();
        let size = match (reader.read_event_into(&mut buffer).map_err(damaged)?, &mut depth) {
            (Event::Eof, _) => return Ok(sheets),
            (Event::End(_), _) => {
                depth = depth.and_then(|depth| depth.checked_sub(1));
                continue;
            }
            (Event::Start(element), Some(depth)) => {
                *depth += 1;
                if is_named(&element, "table:table-cell") || is_named(&element, "table:table-row") {
                    return Err(damaged("a cell has cells inside it"));
                }
                count(&element, "text:c")
            }
            (Event::Start(element), None) => {
                if is_named(&element, "table:table") {
                    extent.next_sheet();
                    sheets.push(Vec::new());
                    at = Position::default();
                }
                let Some(size) = at.enter(&element) else { continue };
                let (row, column) = (at.rows.saturating_sub(1) as u32, (at.columns - 1) as u32);
                let height = count(&element, "table:number-rows-spanned") as u32;
                if let Some(merged) = sheets.last_mut().filter(|_| height > 1) {
                    merged.push(Merged { row, column, last_row: row.saturating_add(height - 1) });
                }
                depth = Some(0);
                size
            }
            (event, Some(_)) => event.len() as u64,
            (_, None) => continue,
        };
        extent.add(at.rows, at.columns, size.saturating_mul(at.height.max(1) * at.width))?;
    }
}

impl Position {
    /// Moves into a row or a cell. For a cell with a value, gives the size of that so far.
    fn enter(&mut self, element: &BytesStart<'_>) -> Option<u64> {
        if is_named(element, "table:table-row") {
            self.height = count(element, "table:number-rows-repeated");
            (self.rows, self.columns) = (self.rows + self.height, 0);
        }
        if !is_named(element, "table:table-cell") && !is_named(element, "table:covered-table-cell")
        {
            return None;
        }
        self.width = count(element, "table:number-columns-repeated");
        self.columns += self.width;
        let mut attributes = element.attributes();
        let values = attributes.with_checks(false).flatten().filter(|attribute| {
            let key = attribute.key.as_ref();
            key.starts_with("office:") || key.starts_with("calcext:") || key == "table:formula"
        });
        values.map(|attribute| attribute.value.len() as u64).reduce(|all, more| all + more)
    }
}

fn is_named(element: &BytesStart<'_>, name: &str) -> bool {
    element.name().as_ref() == name
}

/// The number in an attribute that repeats something.
fn count(element: &BytesStart<'_>, name: &str) -> u64 {
    let mut attributes = element.attributes();
    let found = attributes.with_checks(false).flatten().find(|it| it.key.as_ref() == name);
    let most = 1 << 24;
    found.map_or(1, |attribute| attribute.value.parse().unwrap_or(most).clamp(1, most))
}
