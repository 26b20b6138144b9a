//! Text with separators, as rows of cells that know where they are written.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};

#[derive(Clone, Debug)]
pub struct Grid {
    pub separator: u8,
    /// Those that have something in them.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// From 1, as a spreadsheet shows it.
    pub number: usize,
    /// Those that have something in them.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug)]
pub struct Cell {
    /// From 0.
    pub column: usize,
    /// Without its quotes, or spaces at its ends.
    pub text: String,
    /// Its bytes in the text.
    pub range: Range<usize>,
    /// It opens a quote and does not end by closing it, so it may have swallowed other cells.
    pub is_unclosed: bool,
}

impl Grid {
    /// Reads no more than `most_rows` rows of a text whose lines end in `\n`.
    pub fn read(text: &str, separator: u8, most_rows: usize) -> Self {
        let mut reader = ReaderBuilder::new().delimiter(separator).build();
        let (input, mut output) = (text.as_bytes(), vec![0; text.len() + 1]);
        let (mut rows, mut cells) = (Vec::new(), Vec::new());
        let (mut at, mut number, mut column) = (0, 1, 0);
        while rows.len() < most_rows {
            // The reader would not count an empty line, nor see a quote that follows a space.
            while let Some(&byte) =
                input.get(at).filter(|&&it| it == b' ' || (it, column) == (b'\n', 0))
            {
                (at, number) = (at + 1, number + usize::from(byte == b'\n'));
            }
            let (mut result, read, length) = reader.read_field(&input[at..], &mut output);
            let mut end = (at + read).saturating_sub(1).max(at);
            if result == ReadFieldResult::InputEmpty {
                (result, end) = (reader.read_field(&[], &mut output[length..]).0, at + read);
            }
            let ReadFieldResult::Field { record_end } = result else { break };
            let written = text.get(at..end).unwrap_or_default().trim_end();
            let content = String::from_utf8_lossy(&output[..length]).trim().to_owned();
            if !content.is_empty() {
                let inner = written.strip_prefix('"').map(|rest| rest.replace("\"\"", ""));
                let is_unclosed =
                    inner.is_some_and(|it| it.find('"').map(|at| at + 1) != Some(it.len()));
                cells.push(Cell {
                    column,
                    text: content,
                    range: at..at + written.len(),
                    is_unclosed,
                });
            }
            (at, column) = (at + read, column + 1);
            if record_end {
                rows.extend(
                    (!cells.is_empty()).then(|| Row { number, cells: std::mem::take(&mut cells) }),
                );
                (number, column) = (number + 1, 0);
            }
        }
        Self { separator, rows }
    }

    /// The cell that is written at this byte, with its row.
    pub fn cell_at(&self, offset: usize) -> Option<(&Row, &Cell)> {
        let mut cells =
            self.rows.iter().flat_map(|row| row.cells.iter().map(move |cell| (row, cell)));
        cells.find(|(_, cell)| cell.range.contains(&offset))
    }
}

impl Row {
    pub fn cell(&self, column: usize) -> Option<&Cell> {
        self.cells.get(self.cells.binary_search_by_key(&column, |cell| cell.column).ok()?)
    }
}

/// `A` for column 0, and `AA` for 26.
pub fn column_letters(column: usize) -> String {
    let earlier = (column / 26).checked_sub(1).map(column_letters).unwrap_or_default();
    format!("{earlier}{}", char::from(b'A' + (column % 26) as u8))
}
