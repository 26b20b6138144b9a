//! Between the compiler's byte offsets and an editor's lines and columns.

use lsp_types::{Position, PositionEncodingKind, Range};
use scn_diagnostic::Span;
use serde::Deserialize;

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// What an editor counts columns in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Encoding {
    #[serde(rename = "utf-8")]
    Utf8,
    #[default]
    #[serde(rename = "utf-16")]
    Utf16,
    #[serde(rename = "utf-32")]
    Utf32,
}

impl Encoding {
    pub fn name(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
            Self::Utf32 => PositionEncodingKind::UTF32,
        }
    }

    fn width_of(self, c: char) -> u32 {
        match self {
            Self::Utf8 => c.len_utf8() as u32,
            Self::Utf16 => c.len_utf16() as u32,
            Self::Utf32 => 1,
        }
    }

    pub fn width(self, text: &str) -> u32 {
        text.chars().map(|c| self.width_of(c)).sum()
    }
}

/// A text as the compiler has it. Its line ends differ from the editor's, but not its lines.
pub struct Lines {
    pub text: String,
    starts: Vec<usize>,
    encoding: Encoding,
    /// The columns of a byte order mark that the editor counts, and the compiler has dropped.
    first_margin: u32,
}

impl Lines {
    pub fn new(text: &str, encoding: Encoding, has_bom: bool) -> Self {
        let starts = [0].into_iter().chain(text.match_indices('\n').map(|(end, _)| end + 1));
        let first_margin = if has_bom { encoding.width(BYTE_ORDER_MARK) } else { 0 };
        Self { text: text.to_owned(), starts: starts.collect(), encoding, first_margin }
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let column = self.encoding.width(&self.text[self.starts[line]..offset]);
        Position::new(line as u32, column + self.margin(line))
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start as usize), self.position(span.end as usize))
    }

    /// A position past the end of a line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let line = position.line as usize;
        let Some(&start) = self.starts.get(line) else { return self.text.len() };
        let (text, mut column) = (&self.text[self.line_around(start)], self.margin(line));
        let reached = text.char_indices().find(|&(_, c)| {
            column += self.encoding.width_of(c);
            column > position.character
        });
        start + reached.map_or(text.len(), |(at, _)| at)
    }

    /// The line that `offset` is on, without its end.
    pub fn line_around(&self, offset: usize) -> std::ops::Range<usize> {
        let next = self.starts.partition_point(|&start| start <= offset);
        self.starts[next - 1]..self.starts.get(next).map_or(self.text.len(), |start| start - 1)
    }

    fn margin(&self, line: usize) -> u32 {
        if line == 0 { self.first_margin } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_and_offsets_agree_in_every_encoding() {
        let text = "é🎲x\n\nжx";
        for (encoding, column) in [(Encoding::Utf8, 9), (Encoding::Utf16, 4), (Encoding::Utf32, 3)]
        {
            let lines = Lines::new(text, encoding, true);
            assert_eq!(lines.position(6), Position::new(0, column));
            for (offset, _) in text.char_indices() {
                assert_eq!(lines.offset(lines.position(offset)), offset);
            }
            assert_eq!(lines.offset(Position::new(0, u32::MAX)), 7);
            assert_eq!(lines.offset(Position::new(u32::MAX, 0)), text.len());
        }
    }
}
