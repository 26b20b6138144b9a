//! Source text and places in it.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};

const ATTACHED: &str = "<learned ";

/// One file of a scenario or pack.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// It is a pack from one of the user's library folders, which a record must find again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub from_library: bool,
    #[serde(default, skip_serializing_if = "Form::is_rules")]
    pub form: Form,
}

/// What the text of a source is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// The scenario language.
    #[default]
    Rules,
    /// Rows of cells, as in a CSV file. A workbook's sheet is named `FILE#SHEET`.
    Sheet,
    /// Any bytes, in base64.
    Binary,
}

impl Form {
    pub fn is_rules(&self) -> bool {
        *self == Self::Rules
    }
}

/// A range of bytes in the `file`th source.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(from = "[u32; 3]", into = "[u32; 3]")]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Source {
    /// Line ends become `\n` and a byte order mark is dropped, so nothing later meets them.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let text = match text.contains('\r') {
            true => text.replace("\r\n", "\n").replace('\r', "\n"),
            false => text.to_owned(),
        };
        Self { name: name.into(), text, from_library: false, form: Form::Rules }
    }

    /// A file that is not text, such as a picture.
    pub fn binary(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self { text: BASE64_STANDARD.encode(bytes), form: Form::Binary, ..Self::new(name, "") }
    }

    /// What [`Source::binary`] was given. None for a text, and in a damaged file.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        (self.form == Form::Binary).then(|| BASE64_STANDARD.decode(&self.text).ok())?
    }

    /// The name of the file that it was read from, which for a sheet may be a workbook.
    pub fn path(&self) -> &str {
        let lower = self.name.to_ascii_lowercase();
        let end = |ending: &str| Some(lower.rfind(ending)? + ending.len() - 1);
        match end(".xlsx#").or_else(|| end(".ods#")) {
            Some(end) if self.form == Form::Sheet => &self.name[..end],
            _ => &self.name,
        }
    }

    /// Bots that are added to a scenario, as the `number`th such source. Nothing has to `use` it.
    pub fn attached(number: usize, text: &str) -> Self {
        Self::new(format!("{ATTACHED}{number}>"), text)
    }

    pub fn is_attached(&self) -> bool {
        self.name.starts_with(ATTACHED) && self.name.ends_with('>')
    }

    /// The text under `span`, or nothing if the span does not fit this file.
    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or("")
    }

    pub fn position(&self, offset: u32) -> Position {
        let before = &self.text[..self.text.floor_char_boundary(offset as usize)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Position {
            line: before.bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
        }
    }
}

impl Span {
    pub fn new(file: u32, start: usize, end: usize) -> Self {
        Self { file, start: start as u32, end: end as u32 }
    }

    /// From the start of this span to the end of `last`.
    #[must_use]
    pub fn to(self, last: Span) -> Self {
        Self { end: last.end, ..self }
    }

    /// Whether all of `inner` lies within this span.
    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    /// `file:line`, for messages that cannot show the source itself.
    pub fn describe(self, sources: &[Source]) -> String {
        sources.get(self.file as usize).map_or_else(String::new, |source| {
            format!("{}:{}", source.name, source.position(self.start).line)
        })
    }
}

impl From<[u32; 3]> for Span {
    fn from([file, start, end]: [u32; 3]) -> Self {
        Self { file, start, end }
    }
}

impl From<Span> for [u32; 3] {
    fn from(span: Span) -> Self {
        [span.file, span.start, span.end]
    }
}

/// How the lines of a text end before it becomes a [`Source`]. The first line stands for all.
pub fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_come_back_as_they_were() {
        let bytes = b"\xef\xbb\xbf\x89PNG\r\n\x1a\n\0";
        assert_eq!(Source::binary("map.png", bytes).bytes().unwrap(), bytes);
        assert_eq!(Source::new("rules.scn", "abcd").bytes(), None);
    }

    #[test]
    fn a_sheet_knows_its_workbook() {
        let sheet = |name| Source { form: Form::Sheet, ..Source::new(name, "") };
        assert_eq!(sheet("no#1/Army.XLSX#Squad #2").path(), "no#1/Army.XLSX");
        assert_eq!(sheet("no#1/army.csv").path(), "no#1/army.csv");
    }
}
