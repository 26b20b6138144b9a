//! Finds a sheet's row of headings, and what each column is for.

use scn_diagnostic::{Code, Diagnostic, Span, closest, join_or};
use scn_sheets::{Cell, Grid, Row};
use scn_syntax::ast::LengthUnit;

use super::catalogue::Field;
use super::keywords;
use super::names::loosely;

/// The headings are among so many rows that have something in them.
const ROWS_SEARCHED: usize = 50;

pub const MAX_ROWS: usize = 2000;

/// A cell in a later column has no heading.
const MAX_COLUMNS: usize = 200;

/// The headings of columns that are for the author's eyes.
const REMARKS: [&str; 6] = ["note", "notes", "remark", "remarks", "comment", "comments"];

/// A sheet, read with the separator that gives it the best row of headings.
pub struct Table {
    pub grid: Grid,
    /// The position of that row in the grid.
    pub header: usize,
}

pub struct Column {
    pub index: usize,
    pub heading: Span,
    pub role: Role,
    /// That of `Range (cm)`.
    pub unit: Option<LengthUnit>,
}

#[derive(Clone)]
pub enum Role {
    Name,
    Field(Field),
    /// The text for the rulebook.
    Description,
    /// More to inherit from.
    Traits,
    /// Words that each set a field.
    Keywords,
    Look,
    Hidden,
    /// How many of a card there are.
    Copies,
    Ignored,
}

impl Table {
    /// None if there is nothing in the text.
    pub fn find(text: &str, fields: &[Field]) -> Option<Self> {
        let best_row = |separator: u8| {
            let rows = Grid::read(text, separator, ROWS_SEARCHED).rows;
            let scores = rows.iter().map(|row| (matches(row, fields), row.cells.len()));
            let (header, score) = scores.enumerate().rev().max_by_key(|(_, score)| *score)?;
            Some((score, separator, header))
        };
        let best = [b'\t', b';', b','].into_iter().filter_map(best_row).max_by_key(|it| it.0);
        let (_, separator, header) = best?;
        Some(Self { grid: Grid::read(text, separator, header + MAX_ROWS + 2), header })
    }

    /// Whether at least half of the headings, besides that of the names, are these fields.
    pub fn is_mostly(&self, fields: &[Field]) -> bool {
        let headings = &self.grid.rows[self.header].cells;
        let known =
            headings.iter().take(MAX_COLUMNS).filter_map(|it| field_for(it, fields)).count();
        known > 0 && 2 * known + 1 >= headings.len()
    }

    /// The column of names is headed `Name` or after the kind. Failing that it is the first, or if
    /// that one means something else, the only one of words that means nothing.
    fn name_column(&self, kind: &str, fields: &[Field]) -> usize {
        let headings = &self.grid.rows[self.header].cells;
        let free = || headings.iter().take(MAX_COLUMNS).filter(|it| role_of(it, fields).is_none());
        let headed = |word: String| free().find(|it| key(it) == word);
        let is_of_words = |heading: &&Cell| {
            let rows = self.grid.rows[self.header + 1..].iter();
            let cells = Vec::from_iter(rows.filter_map(|row| row.cell(heading.column)));
            let is_word = |it: &&&Cell| it.text.chars().filter(|c| c.is_alphabetic()).count() > 2;
            cells.iter().filter(is_word).count() * 2 > cells.len()
        };
        let is_first_taken = role_of(&headings[0], fields).is_some()
            && ![loosely(kind), "name".into()].contains(&key(&headings[0]));
        let stray = || match Vec::from_iter(free().filter(is_of_words))[..] {
            [only] if is_first_taken => Some(only),
            _ => None,
        };
        let words = ["name".to_owned(), loosely(kind), loosely(kind) + "s"];
        words.into_iter().find_map(headed).or_else(stray).unwrap_or(&headings[0]).column
    }

    /// A heading that means nothing is reported, and its column ignored.
    pub fn columns(
        &self,
        file: u32,
        kind: &str,
        fields: &[Field],
        mistakes: &mut Vec<Diagnostic>,
    ) -> Vec<Column> {
        let headings = &self.grid.rows[self.header].cells;
        let name = self.name_column(kind, fields);
        let mut columns: Vec<Column> = Vec::new();
        for cell in headings.iter().take(MAX_COLUMNS) {
            let heading = span_of(file, cell);
            let error = |message: String| Diagnostic::error(Code::BadSheet, message).at(heading);
            let earlier = headings.iter().take_while(|it| it.column < cell.column).find(|it| {
                field_for(it, fields).map(|it| &it.name)
                    == field_for(cell, fields).map(|it| &it.name)
                    && key(it) == key(cell)
            });
            let role = match role_of(cell, fields) {
                Some(Role::Field(field))
                    if cell.column == name
                        && ![loosely(kind), "name".into()].contains(&key(cell)) =>
                {
                    let message = format!(
                        "the first column names each row, but this one is the field `{}`",
                        field.name
                    );
                    Err(error(message).hint("put the names first, or head their column `name`"))
                }
                _ if cell.column == name => Ok(Role::Name),
                Some(Role::Ignored) => Ok(Role::Ignored),
                Some(_) if let Some(earlier) = earlier => {
                    let error = error(format!("two columns are headed `{}`", cell.text));
                    Err(error
                        .label(span_of(file, earlier), "first here")
                        .hint("keep the one that you mean"))
                }
                Some(role) => Ok(role),
                None => Err(unknown_heading(
                    error(format!("`{kind}` has no field `{}`", cell.text)),
                    cell,
                    fields,
                )),
            };
            let role = role.map_err(|error| mistakes.push(error)).unwrap_or(Role::Ignored);
            let unit = parts(cell).1.and_then(length_unit);
            columns.push(Column { index: cell.column, heading, role, unit });
        }
        columns
    }
}

pub fn span_of(file: u32, cell: &Cell) -> Span {
    Span::new(file, cell.range.start, cell.range.end)
}

pub fn length_unit(text: &str) -> Option<LengthUnit> {
    Some(match text.trim().trim_end_matches('.').to_lowercase().as_str() {
        "in" | "inch" | "inches" | "\"" | "”" | "“" | "″" | "''" | "’’" => {
            LengthUnit::Inch
        }
        "ft" | "foot" | "feet" => LengthUnit::Foot,
        "cm" => LengthUnit::Centimetre,
        "mm" => LengthUnit::Millimetre,
        _ => return None,
    })
}

/// A heading, and what it has in brackets at its end.
fn parts(heading: &Cell) -> (&str, Option<&str>) {
    let bracketed = heading.text.strip_suffix([')', ']']).and_then(|it| it.rsplit_once(['(', '[']));
    bracketed.map_or((&heading.text, None), |(name, inside)| (name, Some(inside)))
}

fn key(heading: &Cell) -> String {
    loosely(parts(heading).0)
}

/// `Range (long)` is `range_long` if there is such a field, and otherwise `range`.
fn field_for<'f>(heading: &Cell, fields: &'f [Field]) -> Option<&'f Field> {
    let named = |key: String| fields.iter().find(|field| loosely(&field.name) == key);
    let exact = fields.iter().find(|field| field.name == heading.text);
    exact.or_else(|| named(loosely(&heading.text))).or_else(|| named(key(heading)))
}

fn matches(row: &Row, fields: &[Field]) -> usize {
    let is_match = |cell: &&Cell| field_for(cell, fields).is_some() || key(cell) == "name";
    row.cells.iter().take(MAX_COLUMNS).filter(is_match).count()
}

fn role_of(heading: &Cell, fields: &[Field]) -> Option<Role> {
    if heading.text.starts_with("//") || heading.text == "#" {
        return Some(Role::Ignored);
    }
    Some(match key(heading).as_str() {
        _ if let Some(field) = field_for(heading, fields) => Role::Field(field.clone()),
        "description" => Role::Description,
        "traits" => Role::Traits,
        "drawnas" => Role::Look,
        "hidden" => Role::Hidden,
        "copies" => Role::Copies,
        special if keywords::HEADINGS.contains(&special) => Role::Keywords,
        remark if REMARKS.contains(&remark) => Role::Ignored,
        _ => return None,
    })
}

fn unknown_heading(error: Diagnostic, heading: &Cell, fields: &[Field]) -> Diagnostic {
    let names = || fields.iter().map(|field| field.name.as_str());
    let error = match closest(&parts(heading).0.trim().to_lowercase(), names()) {
        Some(name) => error.hint(format!("did you mean `{name}`?")),
        None if fields.is_empty() => error,
        None => error
            .hint(format!("it could be {}", join_or(names().take(30).map(|it| format!("`{it}`"))))),
    };
    error.hint("for a column that the rules do not use, start its heading with `//`")
}
