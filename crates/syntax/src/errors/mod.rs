//! Says what is wrong with a text that does not parse, in an author's terms.
//!
//! The likeliest cause is looked for first: braces that do not pair, then a slip that one edit
//! mends, then an earlier line that runs on. Only then is the parser's own list put into words.

mod ambiguities;
mod braces;
mod expected;
mod failure;
mod run_on;
mod slips;

pub use ambiguities::ambiguities;
pub use braces::unpaired_or_too_deep;
pub use slips::advise;

use pest::Parser as _;
use pest::error::{Error, ErrorVariant};
use scn_diagnostic::{Code, Diagnostic, Span};
use scn_grammar::{Grammar, Rule};

use self::failure::Failure;
use crate::token::TokenKind;
use crate::tree::{Node, Tree};

/// What a further line of a value can start with.
const JOINTS: [&str; 7] = ["and", "or", "otherwise", "where", "+", "-", "*"];

/// Parses a `broken` node again by the `strict` rule, which does not recover.
pub fn explain_broken(node: Node<'_>, strict: Rule) -> Diagnostic {
    let tree = node.tree();
    // The rest of the file is offered, since the mistake may be on a continuation line.
    let from = |rule: Rule, origin: usize| {
        let error = Grammar::parse(rule, &tree.text()[origin..]).err()?;
        Some(explain(tree, rule, origin, &error))
    };
    // If it goes on from the line above, that was read without it for a mistake further on.
    let further_on = match node.tokens() {
        [joint, space, ..] if JOINTS.contains(&joint.text) && space.kind == TokenKind::Space => {
            from(Rule::lone_statement, space.end())
        }
        _ => None,
    };
    further_on.or_else(|| from(strict, node.range().start)).unwrap_or_else(|| {
        Diagnostic::error(Code::Syntax, "this line cannot be read").at(node.span())
    })
}

/// `rule` failed on the text from `origin` on.
pub fn explain(tree: &Tree<'_>, rule: Rule, origin: usize, error: &Error<Rule>) -> Diagnostic {
    let offset = origin + failure::offset_of(error);
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        return Diagnostic::error(Code::TooBig, "this is nested too deeply to read")
            .at(tree.span(offset..offset))
            .hint("give the inner part a name with `define`");
    };
    let failure = Failure::new(tree, rule, origin, offset, positives);
    slips::explain(&failure)
        .or_else(|| run_on::cause(&failure))
        .unwrap_or_else(|| expected::explain(&failure))
}

pub fn too_large(start: Span, limit: usize) -> Diagnostic {
    Diagnostic::error(Code::TooBig, format!("this file is larger than {} MB", limit >> 20))
        .at(start)
        .hint("split it, and join the parts with `use`")
}

/// For a file with zero bytes in it, where every line would otherwise be a mistake.
pub fn not_text(start: Span) -> Diagnostic {
    Diagnostic::error(Code::Unreadable, "this file is not UTF-8 text")
        .at(start)
        .hint("save it as plain text, with the encoding UTF-8")
}
