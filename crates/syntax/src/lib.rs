//! Text to a lossless [`Tree`], and from that to the typed [`ast`] that the compiler reads.
//! Parsing always gives a tree, with the errors beside it.
//!
//! Internal to `scn`: nothing here is a stable API.

pub mod ast;
mod build;
mod errors;
mod heading;
mod token;
mod tree;

pub use ast::normalised;
pub use errors::advise;
pub use heading::{Heading, heading};
pub use scn_grammar::Rule;
pub use token::{Token, TokenKind, code_tokens, is_word_char, tokens};
pub use tree::{Node, Tree};

use scn_diagnostic::{Diagnostic, Span};

use crate::build::Builder;

/// The largest source file, in bytes.
pub const MAX_FILE_SIZE: usize = 4 << 20;

/// A source with all that is known of it from its text alone.
pub struct Parsed<'a> {
    pub tree: Tree<'a>,
    pub file: ast::File,
    pub errors: Vec<Diagnostic>,
}

impl<'a> Parsed<'a> {
    /// Parses the source with index `file`.
    pub fn new(text: &'a str, file: u32) -> Self {
        let (tree, failure) = read(Rule::file, text, file);
        let start = Span::new(file, 0, 0);
        let (file, mut errors) = match failure {
            Some(error) => (ast::File { unreadable: true, ..ast::File::default() }, vec![error]),
            None => Builder::file(&tree),
        };
        if !errors.is_empty() && text.contains('\0') {
            errors = vec![errors::not_text(start)];
        }
        Self { tree, file, errors }
    }
}

/// As [`Parsed::new`], for those who need only the declarations.
pub fn parse(text: &str, file: u32) -> (ast::File, Vec<Diagnostic>) {
    let Parsed { file, errors, .. } = Parsed::new(text, file);
    (file, errors)
}

/// Parses an expression by itself.
pub fn parse_expression(text: &str, file: u32) -> Result<ast::Expr, Vec<Diagnostic>> {
    match read(Rule::lone_query, text, file) {
        (tree, None) => Builder::lone_query(&tree),
        (_, Some(error)) => Err(vec![error]),
    }
}

/// The tree of `text`, and the mistake that kept it from having more than tokens, if there is one.
fn read(rule: Rule, text: &str, file: u32) -> (Tree<'_>, Option<Diagnostic>) {
    if text.len() > MAX_FILE_SIZE {
        return (
            Tree::flat("", file),
            Some(errors::too_large(Span::new(file, 0, 0), MAX_FILE_SIZE)),
        );
    }
    let mut tree = Tree::flat(text, file);
    let failure = errors::unpaired_or_too_deep(&tree)
        .or_else(|| tree.parse(rule).err().map(|error| errors::explain(&tree, rule, 0, &error)));
    (tree, failure)
}
