//! A small workbook can unpack to a huge one, so it is measured before it is opened.

use std::io::{self, Cursor, Read as _};

use zip::ZipArchive;

/// Of the file, and of all that it holds once that is unpacked.
const MAX_UNPACKED: u64 = 32 << 20;
const MAX_PARTS: usize = 5000;

/// Of all the sheets together, each from A1 to its furthest row and column.
const MAX_CELLS: u64 = 1_000_000;
const MAX_TEXT: u64 = 8 << 20;

pub type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Opens a zip file, if all of it together unpacks to a bearable size.
pub fn bearable_archive(bytes: &[u8]) -> Result<Archive<'_>, String> {
    let too_large = || format!("it unpacks to more than {} MB", MAX_UNPACKED >> 20);
    if bytes.len() as u64 > MAX_UNPACKED {
        return Err(too_large());
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(
        |_| "it is not a workbook, or is damaged, or has a password; save it again without one",
    )?;
    if archive.len() > MAX_PARTS {
        return Err(format!("it has more than {MAX_PARTS} parts"));
    }
    // The sizes that the file states need not be true.
    let mut room = MAX_UNPACKED;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let size = io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(damaged)?;
        room = room.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(archive)
}

pub fn damaged(why: impl std::fmt::Display) -> String {
    format!("it is damaged, or is not the sort of file that its name says ({why})")
}

/// Counts what a workbook's sheets hold, and refuses too much.
#[derive(Default)]
pub struct Extent {
    earlier_cells: u64,
    rows: u64,
    columns: u64,
    text: u64,
}

impl Extent {
    pub fn next_sheet(&mut self) {
        self.earlier_cells += std::mem::take(&mut self.rows) * std::mem::take(&mut self.columns);
    }

    /// Takes in some bytes of text that reach as far as this row and column, both from 1.
    pub fn add(&mut self, row: u64, column: u64, text: u64) -> Result<(), String> {
        (self.rows, self.columns) = (self.rows.max(row), self.columns.max(column));
        self.text = self.text.saturating_add(text);
        if self.rows.saturating_mul(self.columns) > MAX_CELLS - self.earlier_cells {
            Err(format!("its sheets spread over more than {MAX_CELLS} cells"))
        } else if self.text > MAX_TEXT {
            Err(format!("its cells hold more than {} MB of text", MAX_TEXT >> 20))
        } else {
            Ok(())
        }
    }
}
