//! `use "army.csv" as KIND`. Each row becomes the declaration that an author would have written,
//! with the spans of its cells, so the rest of the compiler knows nothing of spreadsheets.

mod catalogue;
mod cells;
mod columns;
mod keywords;
mod names;
mod numbers;
mod rows;
mod words_for_numbers;

use scn_diagnostic::{Code, Diagnostic, Source, Span, join_and};
use scn_sheets::{Grid, WorkbookFormat, column_letters};
use scn_syntax::ast::{Declaration, DeclarationKind, SheetUse};

use self::catalogue::Catalogue;
use self::columns::Table;
use self::names::{Spellings, loosely};
use self::rows::Rows;
use crate::namesakes::{self, FullNames};

/// What sort of file a name's ending says that it is.
#[derive(Clone, Copy)]
pub enum SheetFormat {
    Text,
    Workbook(WorkbookFormat),
}

impl SheetFormat {
    pub fn of(name: &str) -> Option<Self> {
        Some(match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "csv" | "tsv" => Self::Text,
            "xlsx" => Self::Workbook(WorkbookFormat::Xlsx),
            "ods" => Self::Workbook(WorkbookFormat::Ods),
            _ => return None,
        })
    }
}

/// A sheet that has been read.
pub struct ReadSheet {
    pub file: u32,
    /// The path in its `use`.
    pub used_at: Span,
    grid: Grid,
}

/// The sheets of one scenario, while they are turned into declarations.
pub struct Sheets {
    catalogue: Catalogue,
    spellings: Spellings,
    lists: Vec<Rows>,
    pub mistakes: Vec<Diagnostic>,
}

impl Sheets {
    /// `texts` are the sources that may name a row.
    pub fn new<'s>(declarations: &[Declaration], texts: impl Iterator<Item = &'s str>) -> Self {
        let (catalogue, spellings) = (Catalogue::new(declarations), Spellings::new(texts));
        Self { catalogue, spellings, lists: Vec::new(), mistakes: Vec::new() }
    }

    pub fn has_kind(&self, name: &str) -> bool {
        self.catalogue.class_of(name).is_some()
    }

    /// The one of a file's sheets that a `use` means.
    pub fn choose(
        &self,
        usage: &SheetUse,
        sheets: Vec<Source>,
    ) -> Result<(Source, Table), Box<Diagnostic>> {
        let (path, kind) = (&usage.path.text, &usage.kind.text);
        if !self.has_kind(kind) {
            let message = format!("there is no unit, record or terrain `{kind}`");
            let error = Diagnostic::error(Code::UnknownName, message).at(usage.kind.span);
            let hint = format!(
                "declare the fields that the columns set, as in `unit {kind} {{ speed: int }}`"
            );
            return Err(error.suggest(kind, self.catalogue.kinds()).or_hint(hint).into());
        }
        let fields = self.catalogue.fields_of(kind);
        let read = |source: Source| Table::find(&source.text, &fields).map(|table| (source, table));
        let mut found: Vec<(Source, Table)> = sheets.into_iter().filter_map(read).collect();
        let names: Vec<String> = found.iter().map(|it| sheet_name(&it.0).to_owned()).collect();
        let error = |message: String| Diagnostic::error(Code::BadSheet, message);
        if let Some(wanted) = &usage.sheet {
            let Some(index) = names.iter().position(|it| loosely(it) == loosely(&wanted.text))
            else {
                let message = format!("{path} has no sheet `{}` with anything in it", wanted.text);
                let error = error(message)
                    .at(wanted.span)
                    .suggest(&wanted.text, names.iter().map(String::as_str));
                return Err(error.or_hint(format!("it has {}", quoted(&names))).into());
            };
            return Ok(found.swap_remove(index));
        }
        if found.len() > 1 {
            found.retain(|(_, table)| table.is_mostly(&fields));
        }
        let likely = found.first().map(|it| sheet_name(&it.0).to_owned());
        if found.len() > 1 {
            let is_named = |name: String| [loosely(kind), loosely(kind) + "s"].contains(&name);
            found.retain(|(source, _)| is_named(loosely(sheet_name(source))));
        }
        let (message, hint) = match (found.pop(), likely.as_ref().or(names.first())) {
            (Some(only), _) if found.is_empty() => return Ok(only),
            (_, None) => (
                format!("{path} is empty"),
                "it needs a row of headings, and under it a row for each kind".to_owned(),
            ),
            (_, Some(first)) => (
                format!(
                    "it is not clear which sheet of {path} is meant: it has {}",
                    quoted(&names)
                ),
                format!("name it, as in: use \"{path}\" sheet \"{first}\" as {kind}"),
            ),
        };
        Err(error(message).at(usage.path.span).hint(hint).into())
    }

    /// Enters the names of a sheet's rows, which the cells of any sheet may then refer to.
    /// False if not all could be read.
    pub fn add(&mut self, usage: SheetUse, file: u32, table: Table) -> bool {
        let before = self.mistakes.len();
        let rows =
            Rows::read(usage, file, table, &self.catalogue, &self.spellings, &mut self.mistakes);
        rows.kinds().for_each(|kind| self.catalogue.add_kind(kind));
        self.lists.push(rows);
        self.mistakes.len() == before
    }

    /// Call once all the sheets have been added.
    pub fn tell_apart(&mut self, declarations: &mut [Declaration]) -> FullNames {
        let rows = self.lists.iter_mut().flat_map(Rows::kinds_mut);
        let full_names = namesakes::tell_apart(declarations, rows);
        self.catalogue = Catalogue::new(declarations);
        self.lists.iter().flat_map(Rows::kinds).for_each(|kind| self.catalogue.add_kind(kind));
        full_names
    }

    /// Puts each sheet's rows in the place of its `use`. Without all the names, a cell that gives one
    /// is passed over: it may be in what could not be read.
    pub fn declare(
        &mut self,
        declarations: &mut Vec<Declaration>,
        has_all_names: bool,
    ) -> Vec<ReadSheet> {
        let mut read = Vec::new();
        for rows in std::mem::take(&mut self.lists) {
            let (file, used_at) = (rows.file, rows.usage.path.span);
            let is_use = |it: &Declaration| matches!(&it.kind, DeclarationKind::Sheet(usage) if usage.path.span == used_at);
            let (declared, grid) = rows.declare(&self.catalogue, has_all_names, &mut self.mistakes);
            if let Some(position) = declarations.iter().position(is_use) {
                declarations.splice(position..=position, declared);
            }
            read.push(ReadSheet { file, used_at, grid });
        }
        declarations.retain(|it| !matches!(it.kind, DeclarationKind::Sheet(_)));
        read
    }
}

/// Starts the message of a mistake in a cell with where a spreadsheet shows that cell.
pub fn locate(mistake: &mut Diagnostic, sheets: &[ReadSheet], sources: &[Source]) {
    let place = mistake.span().and_then(|span| {
        let sheet = sheets.iter().find(|sheet| sheet.file == span.file)?;
        let (row, cell) = sheet.grid.cell_at(span.start as usize)?;
        let source = sources.get(span.file as usize)?;
        let sheet = match source.path() == source.name {
            true => sheet_name(source).to_owned(),
            false => format!("sheet \"{}\"", sheet_name(source)),
        };
        Some(format!("{sheet}, row {}, column {}: ", row.number, column_letters(cell.column)))
    });
    mistake.message.insert_str(0, &place.unwrap_or_default());
}

/// Its name in its workbook, or else that of its file.
fn sheet_name(source: &Source) -> &str {
    let in_workbook = source.name[source.path().len()..].strip_prefix('#');
    in_workbook.or(source.name.rsplit('/').next()).unwrap_or_default()
}

fn quoted(names: &[String]) -> String {
    let list = join_and(names.iter().map(|name| format!("\"{name}\"")));
    if list.is_empty() { "none".to_owned() } else { list }
}
