//! Text to a syntax tree. Parsing always gives a tree, with the errors beside it.
//!
//! Internal to `scn`: nothing here is a stable API.

pub mod ast;
mod braces;
mod build;
mod expected;
mod marks;
mod run_on;
mod slips;

pub use slips::advise;

use pest::Parser as _;
use scn_diagnostic::{Code, Diagnostic, Span};
use scn_grammar::{Grammar, Rule};
use unicode_normalization::UnicodeNormalization as _;

use crate::build::Builder;

/// The largest source file, in bytes.
pub const MAX_FILE_SIZE: usize = 4 << 20;

/// Parses the source with index `file`.
pub fn parse(text: &str, file: u32) -> (ast::File, Vec<Diagnostic>) {
    let mut builder = Builder::new(text, file);
    let tree = match start(Rule::file, text, file) {
        Ok(pair) => builder.file(pair),
        Err(error) => return (ast::File::unreadable(), vec![*error]),
    };
    (tree, builder.diagnostics)
}

/// Parses an expression by itself.
pub fn parse_expression(text: &str, file: u32) -> Result<ast::Expr, Vec<Diagnostic>> {
    let mut builder = Builder::new(text, file);
    let pair = start(Rule::lone_query, text, file).map_err(|error| vec![*error])?;
    let expression = builder.lone_query(pair);
    if builder.diagnostics.is_empty() { Ok(expression) } else { Err(builder.diagnostics) }
}

/// Words as they are kept and compared, however they were typed: with accents joined to their
/// letters, and with plain spaces for no-break ones.
pub fn normalised(words: &str) -> String {
    if words.is_ascii() {
        return words.to_owned();
    }
    words.nfc().map(|c| if matches!(c, '\u{a0}' | '\u{202f}') { ' ' } else { c }).collect()
}

fn start(rule: Rule, text: &str, file: u32) -> Result<build::Pair<'_>, Box<Diagnostic>> {
    let whole = Span::new(file, 0, 0);
    if text.len() > MAX_FILE_SIZE {
        let message = format!("this file is larger than {} MB", MAX_FILE_SIZE >> 20);
        let hint = "split it, and join the parts with `use`";
        return Err(Diagnostic::error(Code::TooBig, message).at(whole).hint(hint).into());
    }
    braces::check(text, file)?;
    let mut pairs =
        Grammar::parse(rule, text).map_err(|error| expected::explain(&error, rule, text, whole))?;
    pairs.next().ok_or_else(|| Diagnostic::error(Code::Syntax, "nothing to read").at(whole).into())
}
