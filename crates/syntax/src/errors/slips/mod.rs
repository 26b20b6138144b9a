//! What word processors, other languages and other countries' habits put into a file. None of it is
//! guessed at: each gets a message that names it, and a fix.

mod characters;
mod commas;
mod edits;

pub use characters::open_text;
pub use commas::ambiguous_comma;

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_grammar::Rule;

use super::failure::Failure;
use crate::token::{Token, code_tokens};

/// A mistake on a longer line gets no advice, since a line can hold thousands of mistakes.
const MAX_LINE_ADVISED: usize = 1000;

/// The slip that parsing failed at, if it was one.
pub fn explain(failure: &Failure<'_>) -> Option<Diagnostic> {
    if failure.wants(Rule::p_quote) {
        return characters::last_text_is_open(failure);
    }
    let slips = [
        characters::look_alike,
        characters::curly_end,
        edits::wrong_case,
        commas::in_number,
        edits::foreign_sign,
        edits::spaced_dice,
        edits::stray_space,
        edits::bare_when,
        edits::bare_award,
        edits::late_clause,
    ];
    slips.iter().find_map(|slip| slip(failure))
}

/// Adds advice to a mistake that was found after parsing, if a slip could be its cause.
pub fn advise(mistake: Diagnostic, text: &str) -> Diagnostic {
    let Some(span) = mistake.span().filter(|_| mistake.fixes.is_empty()) else { return mistake };
    let (start, end) = (span.start as usize, span.end as usize);
    let Some(written) = text.get(start..end) else { return mistake };
    match mistake.code {
        Code::UnknownName if edits::is_keyword_in_capitals(written) => {
            edits::lower_case(mistake, written, span)
        }
        Code::WrongType | Code::WrongArguments => {
            let start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
            let line = text[start..].lines().next().filter(|line| line.len() <= MAX_LINE_ADVISED);
            let tokens: Vec<Token<'_>> = code_tokens(line.unwrap_or_default()).collect();
            let Some(number) = commas::between_digits(&tokens).next() else { return mistake };
            let (start, end) = (start + number.start, start + number.end);
            commas::without_comma(mistake, &text[start..end], Span::new(span.file, start, end))
        }
        _ => mistake,
    }
}
