//! The drawing of a grid, as rows of characters that can be written on.

use scn_diagnostic::Span;
use scn_syntax::{Node, Rule, normalised};

use crate::Edit;
use crate::text::{children, line_after_span};

/// A column and a line.
pub type Spot = (usize, usize);

pub struct Canvas<'a> {
    /// As they are written, each with its `|`.
    written: Vec<Node<'a>>,
    rows: Vec<Row>,
}

#[derive(Clone, Default)]
struct Row {
    symbols: Vec<char>,
    /// It ends in a `|`, to say that it is meant to end there.
    is_closed: bool,
    /// The written row that it is, or else comes after.
    origin: usize,
}

impl<'a> Canvas<'a> {
    /// `is_symbol` says whether a span of the drawing is a cell or a hexside.
    pub fn new(map: Node<'a>, is_symbol: impl Fn(Span) -> bool) -> Self {
        let written = children(map, Rule::drawing_row);
        let row = |(origin, node): (usize, &Node<'_>)| {
            let text = node.text()[1..].trim_end();
            let end = node.range().start + 1 + text.len();
            let is_closed = text.ends_with('|') && !is_symbol(node.tree().span(end - 1..end));
            let symbols =
                normalised(&text[..text.len() - usize::from(is_closed)]).chars().collect();
            Row { symbols, is_closed, origin }
        };
        Self { rows: written.iter().enumerate().map(row).collect(), written }
    }

    /// Where a symbol stood when the canvas was made.
    pub fn spot_of(&self, symbol: Span) -> Spot {
        let line = self.written.partition_point(|row| row.span().start <= symbol.start).max(1) - 1;
        let row = self.written[line];
        let before = &row.tree().text()[row.range().start + 1..symbol.start as usize];
        (normalised(before).chars().count(), line)
    }

    pub fn set(&mut self, (column, line): Spot, symbol: char) {
        if self.rows.len() <= line {
            self.rows.resize(line + 1, Row { origin: self.written.len() - 1, ..Row::default() });
        }
        let Row { symbols, is_closed, .. } = &mut self.rows[line];
        if symbols.len() <= column {
            symbols.resize(column + 1 + usize::from(*is_closed), ' ');
        }
        symbols[column] = symbol;
    }

    pub fn is_closed(&self, line: usize) -> bool {
        self.rows.get(line).is_some_and(|row| row.is_closed)
    }

    pub fn close(&mut self, line: usize) {
        self.rows[line].symbols.push(' ');
        self.rows[line].is_closed = true;
    }

    /// Puts a line between any two rows, and makes the columns so many times as far apart. Gives
    /// where a spot has gone.
    pub fn spread(&mut self, across: usize) -> impl Fn(Spot) -> Spot + use<> {
        let blank = |row: &Row| row.symbols.iter().position(|symbol| !symbol.is_whitespace());
        let margin = self.rows.iter().filter_map(blank).min().unwrap_or(0);
        let moved = move |(column, line): Spot| (margin + (column - margin) * across, 2 * line);
        let old = std::mem::take(&mut self.rows);
        let bare = |row: &Row| Row { origin: row.origin, ..Row::default() };
        for row in &old {
            let symbols = row.symbols.iter().copied().take(margin).collect();
            self.rows.extend([Row { symbols, ..row.clone() }, bare(row)]);
        }
        self.rows.pop();
        for (line, row) in old.iter().enumerate() {
            for (column, &symbol) in row.symbols.iter().enumerate().skip(margin) {
                self.set(moved((column, line)), symbol);
            }
        }
        moved
    }

    pub fn edits(&self) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (rows, &node) in self.rows.chunk_by(|a, b| a.origin == b.origin).zip(&self.written) {
            let (old, new) = (node.text().trim_end(), rows[0].text());
            let same = |(a, b): &(char, char)| a == b;
            let length = |(symbol, _): (char, char)| symbol.len_utf8();
            let head: usize = old.chars().zip(new.chars()).take_while(same).map(length).sum();
            let tails = old[head..].chars().rev().zip(new[head..].chars().rev());
            let tail: usize = tails.take_while(same).map(length).sum();
            let start = node.range().start;
            // An accent that is written apart from its letter is no reason to touch a row.
            if normalised(old) != new {
                let span = node.tree().span(start + head..start + old.len() - tail);
                edits.push(Edit::new(span, &new[head..new.len() - tail]));
            }
            if rows.len() > 1 {
                let added: Vec<String> = rows[1..].iter().map(Row::text).collect();
                edits.push(line_after_span(node, node.span(), &added.join("\n")));
            }
        }
        edits
    }
}

impl Row {
    fn text(&self) -> String {
        let symbols = String::from_iter(&self.symbols);
        match self.is_closed {
            true => format!("|{symbols}|"),
            false => format!("|{}", symbols.trim_end()),
        }
    }
}
