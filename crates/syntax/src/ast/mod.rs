//! The typed syntax tree. It holds what was written, with spans; nothing is resolved.

mod cards;
mod declaration;
mod doc;
mod expression;
mod map;
mod matrix;
mod member;
mod schedule;
mod statement;

pub use cards::*;
pub use declaration::*;
pub use doc::*;
pub use expression::*;
pub use map::*;
pub use matrix::*;
pub use member::*;
pub use schedule::*;
pub use statement::*;

use scn_diagnostic::{Diagnostic, Span};
use unicode_normalization::UnicodeNormalization as _;

#[derive(Clone, Debug, Default)]
pub struct File {
    pub declarations: Vec<Declaration>,
    /// Words in the parts that did not parse. Any of them might have been declared there, so a
    /// use of one is not worth a second error.
    pub broken_words: Vec<String>,
    /// One of those parts is of a sort that rules depend on without naming it, such as a map. Any
    /// other error might follow from that.
    pub lacks_groundwork: bool,
    /// What parses, but could have been meant otherwise. These are errors in a source that is being
    /// written, and not in one that a record or a compiled file carries.
    pub ambiguities: Vec<Diagnostic>,
    /// The paths of the files that it needs and that are not text, such as pictures.
    pub carried: Vec<Name>,
    /// Nothing of the file could be read.
    pub unreadable: bool,
}

/// Words as they are kept and compared, however they were typed: with accents joined to their
/// letters, and with plain spaces for no-break ones.
pub fn normalised(words: &str) -> String {
    if words.is_ascii() {
        return words.to_owned();
    }
    words.nfc().map(|c| if matches!(c, '\u{a0}' | '\u{202f}') { ' ' } else { c }).collect()
}

/// The words between a pair of quotes.
pub(crate) fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let escaped = chars.next_if(|next| c == '\\' && "\"\\{}".contains(*next));
        plain.push(escaped.unwrap_or(c));
    }
    normalised(&plain)
}

/// The words of a doc comment, whose lines each start with `///`.
pub(crate) fn doc_text<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let lines = lines.into_iter().map(|line| {
        let line = &line["///".len()..];
        line.strip_prefix(' ').unwrap_or(line).trim_end()
    });
    normalised(&lines.collect::<Vec<_>>().join("\n"))
}

/// An identifier, or a text in quotes that names something.
#[derive(Clone, Debug, Default)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// `int`, `Archer`, `list of place`, `kind of Archer`.
#[derive(Clone, Debug)]
pub struct TypeName {
    pub list: bool,
    pub kind: bool,
    pub name: Name,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Name,
    pub ty: Option<TypeName>,
}

/// `name` or `name(arguments)`, for a phase or an event.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub name: Name,
    pub arguments: Vec<Expr>,
}
