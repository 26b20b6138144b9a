//! The rows under a sheet's headings, as declarations.

use scn_diagnostic::{Diagnostic, Span};
use scn_sheets::{Cell, DATE, Grid, NO_RESULT, Row};
use scn_syntax::ast::*;

use super::catalogue::{Catalogue, Field};
use super::cells::{self, CellReader, mistake};
use super::columns::{Column, MAX_ROWS, Role, Table, span_of};
use super::names::{Spellings, loosely};
use super::{keywords, words_for_numbers};

type Read<T> = Result<T, Box<Diagnostic>>;

/// In characters. A longer one is a remark that has strayed into the column.
const LONGEST_NAME: usize = 60;

/// Past this many, more mistakes say nothing new.
const MAX_MISTAKES: usize = 100;

pub struct Rows {
    pub usage: SheetUse,
    pub file: u32,
    grid: Grid,
    columns: Vec<Column>,
    /// Each with its row's position in the grid. They have no members yet.
    kinds: Vec<(usize, Kind)>,
}

impl Rows {
    /// Reads the headings and the names.
    pub fn read(
        usage: SheetUse,
        file: u32,
        table: Table,
        catalogue: &Catalogue,
        spellings: &Spellings,
        mistakes: &mut Vec<Diagnostic>,
    ) -> Self {
        let (parent, before) = (&usage.kind, mistakes.len());
        let columns =
            table.columns(file, &parent.text, &catalogue.fields_of(&parent.text), mistakes);
        let class = catalogue.class_of(&parent.text).filter(|class| *class != KindClass::Trait);
        let names = columns.iter().find(|column| matches!(column.role, Role::Name));
        let (Table { grid, header, .. }, mut kinds) = (table, Vec::new());
        for (index, row) in grid.rows.iter().enumerate().skip(header + 1) {
            let Some(names) = names.filter(|_| mistakes.len() < MAX_MISTAKES) else { break };
            let cell = row.cell(names.index);
            let is_total =
                cell.is_some_and(|it| ["total", "totals", "sum"].contains(&&*loosely(&it.text)));
            if row.cells[0].text.starts_with("//") || (is_total && index + 1 == grid.rows.len()) {
                continue;
            }
            if index > header + MAX_ROWS {
                let message = format!("a sheet has at most {MAX_ROWS} rows");
                mistakes.push(*mistake(
                    span_of(file, &row.cells[0]),
                    message,
                    "divide it among several files",
                ));
                break;
            }
            match named(row, cell, file, spellings) {
                Ok((name, title)) => kinds.push((
                    index,
                    Kind {
                        class: class.unwrap_or(KindClass::Unit),
                        unique: false,
                        is_default: false,
                        name,
                        title: Some(title),
                        parents: vec![parent.clone()],
                        members: Vec::new(),
                    },
                )),
                Err(error) => mistakes.push(*error),
            }
        }
        if let Some(first) =
            columns.first().filter(|_| kinds.is_empty() && mistakes.len() == before)
        {
            let message = "there are no rows under these headings".to_owned();
            mistakes.push(*mistake(
                first.heading,
                message,
                "give each kind a row, with its name first",
            ));
        }
        Self { usage, file, grid, columns, kinds }
    }

    pub fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.kinds.iter().map(|(_, kind)| kind)
    }

    pub fn kinds_mut(&mut self) -> impl Iterator<Item = &mut Kind> {
        self.kinds.iter_mut().map(|(_, kind)| kind)
    }

    /// Reads the other cells.
    pub fn declare(
        self,
        catalogue: &Catalogue,
        has_all_names: bool,
        mistakes: &mut Vec<Diagnostic>,
    ) -> (Vec<Declaration>, Grid) {
        let Self { file, grid, columns, kinds, usage } = self;
        let mut flags = catalogue.fields_of(&usage.kind.text);
        let with_reader = |field: &Field| {
            let column = Column {
                index: 0,
                heading: usage.kind.span,
                role: Role::Field(field.clone()),
                unit: None,
            };
            (field.clone(), reader(&column, catalogue, grid.separator))
        };
        let fields = Vec::from_iter(flags.iter().map(with_reader));
        flags.retain(|field| field.ty.name.text == "bool" && !field.ty.list);
        let readers: Vec<CellReader> =
            columns.iter().map(|column| reader(column, catalogue, grid.separator)).collect();
        let declare = |(index, kind): (usize, Kind)| {
            let (row, span) = (&grid.rows[index], kind.name.span);
            let mut declared =
                Declared { doc: String::new(), kind, flags: &flags, fields: &fields };
            for cell in &row.cells {
                let span = span_of(file, cell);
                let read = match columns.binary_search_by_key(&cell.column, |column| column.index) {
                    _ if mistakes.len() >= MAX_MISTAKES => break,
                    Ok(at) if !has_all_names && readers[at].choices.is_some() => continue,
                    Ok(at) => declared.add(cell, span, &columns[at], &readers[at]),
                    Err(_) => Err(mistake(
                        span,
                        format!("`{}` is in a column with no heading", cell.text),
                        "give the column a heading; in a CSV file, put quotes round a cell that has the separator in it",
                    )),
                };
                mistakes.extend(read.err().map(|error| *error));
            }
            let kind = DeclarationKind::Kind(declared.kind);
            let (doc, mode) = (scn_syntax::ast::Doc::plain(declared.doc), Mode::New);
            Declaration { doc, title: None, is_unlisted: false, mode, kind, span, extent: span }
        };
        (kinds.into_iter().map(declare).collect(), grid)
    }
}

/// The name and the title of a row's kind.
fn named(row: &Row, cell: Option<&Cell>, file: u32, spellings: &Spellings) -> Read<(Name, Name)> {
    let hint = "give it a name; for a row that is only a remark, start its first cell with `//`";
    let Some(cell) = cell else {
        return Err(mistake(span_of(file, &row.cells[0]), "this row has no name".to_owned(), hint));
    };
    let span = span_of(file, cell);
    check_quotes(cell, span)?;
    check_result(cell, span)?;
    let title = cells::words(&cell.text, span)?;
    // A row can inherit all its values, but so would a footnote or a subheading.
    let is_remark = title.starts_with(['*', '#', '(', '†', '-']) || title.ends_with([':', '.']);
    let is_name = title.chars().count() <= LONGEST_NAME && !(is_remark && row.cells.len() == 1);
    match spellings.name_for(&title).filter(|_| is_name) {
        Some(name) => Ok((Name { text: name, span }, Name { text: title, span })),
        None => Err(mistake(span, format!("`{title}` is not a name"), hint)),
    }
}

fn reader(column: &Column, catalogue: &Catalogue, separator: u8) -> CellReader {
    let named = |text: &str, list| TypeName {
        list,
        kind: false,
        name: Name { text: text.to_owned(), span: column.heading },
    };
    let (ty, choices) = match &column.role {
        Role::Field(field) => (field.ty.clone(), catalogue.choices(&field.ty)),
        Role::Traits => (named("trait", true), Some(catalogue.parents())),
        _ => (named("int", false), None),
    };
    CellReader { ty, choices, unit: column.unit, has_decimal_point: separator == b',' }
}

/// What a row says so far.
struct Declared<'f> {
    doc: String,
    kind: Kind,
    /// The yes-or-no fields, which a word among numbers can set.
    flags: &'f [Field],
    /// All that a keyword can set.
    fields: &'f [(Field, CellReader)],
}

impl Declared<'_> {
    fn add(&mut self, cell: &Cell, span: Span, column: &Column, reader: &CellReader) -> Read<()> {
        check_quotes(cell, span)?;
        let (text, members) = (&cell.text, &mut self.kind.members);
        let name = |text: &str| Name { text: text.to_owned(), span };
        match &column.role {
            Role::Name | Role::Ignored => {}
            _ if let Err(error) = check_result(cell, span) => return Err(error),
            Role::Field(field) if cells::is_nothing(text) && reader.is_of_one_number() => {
                let none = Expr { kind: ExprKind::None, span };
                members.push(Member::Setting(name(&field.name), Some(none)));
            }
            Role::Field(field) => {
                let (value, flag) =
                    reader.read(text, span).map(|value| (value, None)).or_else(|error| {
                        words_for_numbers::read(text, span, field, self.flags, reader)
                            .unwrap_or(Err(error))
                    })?;
                members.push(Member::Setting(name(&field.name), Some(value)));
                members.extend(flag.map(|flag| Member::Setting(name(&flag.name), None)));
            }
            Role::Copies => {
                members.push(Member::Setting(name("copies"), Some(reader.read(text, span)?)))
            }
            _ if cells::is_nothing(text) => {}
            Role::Description => self.doc = cells::words(text, span)?,
            Role::Keywords => members.extend(keywords::read(text, span, self.fields)?),
            Role::Look if text.contains('.') => members.push(Member::Picture(name(text))),
            Role::Look => {
                members.push(Member::DrawnAs(name(&text.to_lowercase().replace(' ', "_"))))
            }
            Role::Hidden => {
                members.extend(
                    cells::truth(text, span)?.then(|| Member::Setting(name("hidden"), None)),
                );
            }
            Role::Traits => {
                let ExprKind::List(traits) = reader.read(text, span)?.kind else { return Ok(()) };
                self.kind.parents.extend(traits.iter().filter_map(|it| match &it.kind {
                    ExprKind::Name(parent) => Some(name(parent)),
                    _ => None,
                }));
            }
        }
        Ok(())
    }
}

fn check_quotes(cell: &Cell, span: Span) -> Read<()> {
    if !cell.is_unclosed {
        return Ok(());
    }
    let message = "this cell opens a quote, and does not end by closing it".to_owned();
    let hint = "inside quotes, a quote is written twice, as in \"6\"\"\"";
    Err(mistake(Span { end: span.start + 1, ..span }, message, hint))
}

/// Refuses what a spreadsheet shows in place of a value.
fn check_result(cell: &Cell, span: Span) -> Read<()> {
    let is_error = |text: &str| {
        text == "#N/A"
            || (text.starts_with('#') && text.ends_with(['!', '?']) && !text.contains(' '))
    };
    let (message, hint) = match cell.text.as_str() {
        DATE => (
            "this cell is a date or a time".to_owned(),
            "a spreadsheet takes `1/2` for a date; format the column as text, and type the value again",
        ),
        NO_RESULT => (
            "this formula was saved without its result".to_owned(),
            "open the workbook in a spreadsheet program, and save it again",
        ),
        text if is_error(text) => {
            (format!("this cell shows the error `{text}`"), "mend its formula, or type the value")
        }
        _ => return Ok(()),
    };
    Err(mistake(span, message, hint))
}
