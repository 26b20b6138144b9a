//! From the bytes of a workbook to the text of its sheets.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Data, Ods, Reader as _, SheetType, Xlsx};

use crate::limits::{Extent, bearable_archive, damaged};
use crate::ods_survey;

/// Stands for a date or a time, which is what a spreadsheet makes of `1/2` or `3-4`.
pub const DATE: &str = "#DATE!";

/// Stands for a formula that was saved without its result.
pub const NO_RESULT: &str = "#FORMULA!";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkbookFormat {
    Xlsx,
    Ods,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sheet {
    pub name: String,
    /// As CSV, with each cell in its own row and column.
    pub text: String,
}

/// A cell whose value also stands for those below it. All count from 0.
pub struct Merged {
    pub row: u32,
    pub column: u32,
    pub last_row: u32,
}

/// By row and column, both from 0.
type Cells = BTreeMap<(u32, u32), String>;

impl WorkbookFormat {
    /// The sheets that have something in them, or why the file cannot be read.
    pub fn read(self, bytes: &[u8]) -> Result<Vec<Sheet>, String> {
        let (mut archive, mut sheets) = (bearable_archive(bytes)?, Sheets::default());
        match self {
            Self::Xlsx => read_xlsx(bytes, &mut sheets)?,
            Self::Ods => read_ods(bytes, ods_survey::survey(&mut archive)?, &mut sheets)?,
        }
        Ok(sheets.finished)
    }
}

/// Each name may stand for the same large part of the file.
const MAX_SHEETS: usize = 100;

fn read_xlsx(bytes: &[u8], sheets: &mut Sheets) -> Result<(), String> {
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let listed = book.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet);
    let names: Vec<String> = listed.map(|sheet| sheet.name.clone()).collect();
    if names.len() > MAX_SHEETS {
        return Err(format!("it has more than {MAX_SHEETS} sheets"));
    }
    for name in names {
        let mut reader = book.worksheet_cells_reader(&name).map_err(damaged)?;
        while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
            sheets.add(cell.pos, text_of(&cell.value.into(), cell.formula.is_some()))?;
        }
        drop(reader);
        let merged = book.merge_cells_by_sheet_name(&name).map_err(damaged)?.into_iter();
        let merged =
            merged.map(|it| Merged { row: it.start.0, column: it.start.1, last_row: it.end.0 });
        sheets.finish(name, merged)?;
    }
    Ok(())
}

fn read_ods(bytes: &[u8], merged: Vec<Vec<Merged>>, sheets: &mut Sheets) -> Result<(), String> {
    if merged.len() > MAX_SHEETS {
        return Err(format!("it has more than {MAX_SHEETS} sheets"));
    }
    let mut book = Ods::new(Cursor::new(bytes)).map_err(damaged)?;
    for (name, merged) in book.sheet_names().into_iter().zip(merged) {
        let formulas = book.worksheet_formula(&name).map_err(damaged)?;
        let (top, left) = formulas.start().unwrap_or_default();
        let values = book.worksheet_range(&name).map_err(damaged)?;
        for (row, column, _) in formulas.used_cells() {
            let position = (top + row as u32, left + column as u32);
            sheets
                .add(position, text_of(values.get_value(position).unwrap_or(&Data::Empty), true))?;
        }
        let (top, left) = values.start().unwrap_or_default();
        for (row, column, value) in values.used_cells() {
            sheets.add((top + row as u32, left + column as u32), text_of(value, false))?;
        }
        sheets.finish(name, merged)?;
    }
    Ok(())
}

fn text_of(value: &Data, has_formula: bool) -> String {
    match value {
        Data::Empty if has_formula => NO_RESULT.to_owned(),
        // A spreadsheet shows 15 digits. Those after them are the noise of binary sums.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => DATE.to_owned(),
        other => other.to_string(),
    }
}

/// The sheets that have been read, and the cells of the one that is being read.
#[derive(Default)]
struct Sheets {
    finished: Vec<Sheet>,
    cells: Cells,
    extent: Extent,
}

impl Sheets {
    fn add(&mut self, (row, column): (u32, u32), text: String) -> Result<(), String> {
        if !text.is_empty() {
            self.extent.add(u64::from(row) + 1, u64::from(column) + 1, text.len() as u64)?;
            self.cells.insert((row, column), text);
        }
        Ok(())
    }

    fn finish(
        &mut self,
        name: String,
        merged: impl IntoIterator<Item = Merged>,
    ) -> Result<(), String> {
        for Merged { row, column, last_row } in merged {
            let Some(text) = self.cells.get(&(row, column)).cloned() else { continue };
            (row..last_row).try_for_each(|above| self.add((above + 1, column), text.clone()))?;
        }
        self.extent.next_sheet();
        let cells = std::mem::take(&mut self.cells);
        if !cells.is_empty() {
            self.finished.push(Sheet { name, text: as_csv(&cells).map_err(damaged)? });
        }
        Ok(())
    }
}

fn as_csv(cells: &Cells) -> csv::Result<String> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in 0..=cells.last_key_value().map_or(0, |((row, _), _)| *row) {
        let mut record = Vec::new();
        for (&(_, column), text) in cells.range((row, 0)..=(row, u32::MAX)) {
            record.resize(column as usize, "");
            record.push(text);
        }
        writer.write_record(record)?;
    }
    writer.flush()?;
    Ok(String::from_utf8_lossy(writer.get_ref()).into_owned())
}
