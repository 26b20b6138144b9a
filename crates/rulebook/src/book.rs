//! A rulebook as plain text and tables, for a front end to set.

use schemars::JsonSchema;
use scn_ir::{FieldId, Owner, RuleId};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Book {
    /// In the order in which to read them. None is empty.
    pub chapters: Vec<Chapter>,
    /// The fields and variables that a player is shown. Any other is bookkeeping.
    pub terms: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Chapter {
    pub subject: Subject,
    pub title: String,
    pub text: Vec<Paragraph>,
    pub entries: Vec<Entry>,
    /// For a secret section, who knows it at first.
    pub secret: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Victory,
    Setup,
    Turn,
    Orders,
    /// One of the author's own.
    Section,
    Special,
    Forces,
    Terrain,
    Cards,
    Tables,
    Options,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema, TS)]
pub struct Entry {
    /// None if it gathers several.
    #[serde(skip)]
    #[ts(skip)]
    pub rule: Option<RuleId>,
    pub title: String,
    /// Short facts from the rules, such as who may give an order.
    pub note: String,
    pub text: Vec<Paragraph>,
    pub table: Option<Tabulation>,
    /// 1 for a step of the set-up or the turn, 2 for a step within that, and so on. Otherwise 0.
    pub depth: u8,
    /// For a secret rule, who knows it at first.
    pub secret: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Paragraph {
    pub style: Style,
    /// One line of plain text.
    pub words: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    Plain,
    /// Of a list.
    Item,
    /// A worked example, which starts with that word.
    Example,
}

/// The first cell of each row is its heading.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Tabulation {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// How to read it.
    pub note: String,
}

/// A field or a variable.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Term {
    #[serde(skip)]
    #[ts(skip)]
    pub field: FieldId,
    /// Its key in a view.
    pub name: String,
    pub owner: Owner,
    pub title: String,
    pub doc: String,
    /// Where its values are names: how each reads.
    #[ts(type = "Record<string, string>")]
    pub values: std::collections::BTreeMap<String, String>,
}

impl Paragraph {
    pub fn plain(words: impl Into<String>) -> Self {
        Self { style: Style::Plain, words: words.into() }
    }

    pub fn item(words: impl Into<String>) -> Self {
        Self { style: Style::Item, words: words.into() }
    }

    /// Those of a doc comment, a story or a brief, whose lines were broken to fit a source file.
    pub fn all_of(text: &str) -> Vec<Self> {
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        let is_item = |line: &str| line.starts_with("- ") || line.starts_with("* ");
        let blocks = lines.split(|line| line.is_empty());
        let paragraph = |lines: &[&str]| match lines.join(" ") {
            words if is_item(&words) => Self::item(words[2..].trim_start()),
            words if words.starts_with("Example:") => Self { style: Style::Example, words },
            words => Self::plain(words),
        };
        blocks.flat_map(|block| block.chunk_by(|_, next| !is_item(next))).map(paragraph).collect()
    }
}

impl Tabulation {
    /// It leaves out each column that is empty in every row. None if there are no rows.
    pub(crate) fn of(headings: Vec<String>, rows: Vec<Vec<String>>, note: String) -> Option<Self> {
        let is_filled = |column: usize| column == 0 || rows.iter().any(|it| !it[column].is_empty());
        let filled: Vec<usize> = (0..headings.len()).filter(|&column| is_filled(column)).collect();
        let cells = |row: &Vec<String>| filled.iter().map(|&column| row[column].clone()).collect();
        let table =
            Self { headings: cells(&headings), rows: rows.iter().map(cells).collect(), note };
        (!rows.is_empty()).then_some(table)
    }
}

impl Entry {
    pub(crate) fn says_something(&self) -> bool {
        !self.text.is_empty() || !self.note.is_empty() || self.table.is_some()
    }

    /// None if it adds nothing.
    fn beyond(&self, common: &Self) -> Option<Self> {
        let mut more = self.clone();
        more.text.retain(|paragraph| !common.text.contains(paragraph));
        if let (Some(table), Some(common)) = (&mut more.table, &common.table) {
            // A row is new if it has a cell that the common one lacks, whatever the columns are.
            let says = |old: &Vec<String>, row: &Vec<String>| {
                let has = |(heading, cell): (&String, &String)| {
                    let column = common.headings.iter().position(|it| it == heading);
                    column.map_or(matches!(&**cell, "" | "–"), |column| old[column] == *cell)
                };
                table.headings.iter().zip(row).all(has)
            };
            let rows =
                table.rows.iter().filter(|row| !common.rows.iter().any(|old| says(old, row)));
            table.rows = rows.cloned().collect();
        }
        more.table.take_if(|table| table.rows.is_empty());
        (!more.text.is_empty() || more.table.is_some() || more.note != common.note).then_some(more)
    }
}

impl Book {
    /// Only the entries, paragraphs and rows that another lacks.
    pub fn beyond(&self, common: &Self) -> Self {
        let chapter = |chapter: &Chapter| {
            let is_same =
                |it: &&Chapter| (it.subject, &it.title) == (chapter.subject, &chapter.title);
            let Some(common) = common.chapters.iter().find(is_same) else { return chapter.clone() };
            let entry = |entry: &Entry| {
                let is_same = |it: &&Entry| (it.rule, &it.title) == (entry.rule, &entry.title);
                let mut more = common.entries.iter().filter(is_same).map(|it| entry.beyond(it));
                more.try_fold(entry.clone(), |_, more| more)
            };
            Chapter {
                subject: chapter.subject,
                title: chapter.title.clone(),
                secret: chapter.secret.clone(),
                text: chapter.text.iter().filter(|it| !common.text.contains(it)).cloned().collect(),
                entries: chapter.entries.iter().filter_map(entry).collect(),
            }
        };
        Self {
            chapters: self.chapters.iter().map(chapter).filter(|it| !it.is_empty()).collect(),
            terms: self.terms.iter().filter(|it| !common.terms.contains(it)).cloned().collect(),
        }
    }
}

impl Chapter {
    pub(crate) fn new(subject: Subject, title: &str, entries: Vec<Entry>) -> Self {
        Self { subject, title: title.to_owned(), text: Vec::new(), entries, secret: None }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.text.is_empty() && self.entries.is_empty()
    }
}
