//! Single characters that look right and are not.

use scn_diagnostic::{Code, Diagnostic, Span};

use crate::errors::failure::Failure;
use crate::token::TokenKind;

const CURLY_QUOTES: [char; 9] = ['“', '”', '„', '«', '»', '‘', '’', '‚', '\''];
const DASHES: [char; 6] = ['−', '–', '—', '‐', '‑', '‒'];
const SIGNS: [(char, &str); 9] = [
    ('×', "*"),
    ('÷', "/"),
    ('…', ".."),
    ('≤', "<="),
    ('≥', ">="),
    ('≠', "!="),
    ('½', "1/2"),
    ('¼', "1/4"),
    ('¾', "3/4"),
];

/// The mistake, if parsing failed at one of them.
pub fn look_alike(failure: &Failure<'_>) -> Option<Diagnostic> {
    let (before, rest) = failure.tree.text().split_at(failure.offset);
    let mut line = rest.lines().next()?.chars();
    let (odd, after) = (line.next()?, line.as_str());
    let follows_number = before.ends_with(|c: char| c.is_ascii_digit());
    let span = failure.tree.span(failure.offset..failure.offset + odd.len_utf8());
    Some(match odd {
        '”' | '“' | '″' | '\'' | '’' | '′' if follows_number => {
            unit_of_length(odd, after, span)
        }
        '\'' | '’' if before.ends_with(char::is_alphabetic) => {
            error("a name cannot have an apostrophe in it", span)
                .hint("leave it out; a title in quotes can have one: side OBrien \"O'Brien\"")
                .fix(span, "")
        }
        '.' if !follows_number && after.starts_with(|c: char| c.is_ascii_digit()) => {
            let error = error("a number starts with a digit", span);
            error.hint("put a 0 before the point").fix(span, "0.")
        }
        _ if CURLY_QUOTES.contains(&odd) => quote(odd, after, span),
        _ if DASHES.contains(&odd) => dash(odd, follows_number, span),
        _ if is_invisible(odd) => {
            error(format!("there is an invisible character here, U+{:04X}", u32::from(odd)), span)
                .hint("it may have come with pasted text; delete it, or type a plain space")
                .fix(span, if odd.is_whitespace() { " " } else { "" })
        }
        _ => sign(odd, follows_number, span)?,
    })
}

/// A text that ends in a curly quote runs on to the start of the next text.
pub fn curly_end(failure: &Failure<'_>) -> Option<Diagnostic> {
    let mut texts = failure.line[..failure.tokens_read()].iter();
    let (start, length) = texts.find_map(|text| Some((text.start, text.text.find('”')?)))?;
    let curly = start + length..start + length + '”'.len_utf8();
    let written = &failure.tree.text()[start..curly.end];
    let span = failure.tree.span(start..curly.end);
    failure.is_helped(curly, "\"").then(|| open_text(written, span))
}

/// The parser has come to the end of the line inside a text.
pub fn last_text_is_open(failure: &Failure<'_>) -> Option<Diagnostic> {
    let is_text = |kind| matches!(kind, TokenKind::Text | TokenKind::OpenText);
    let text = failure.line.iter().rfind(|token| is_text(token.kind))?;
    Some(open_text(text.text, failure.tree.span(text.range())))
}

/// `rest` is the line from a quote that nothing closes, and `span` is its place.
pub fn open_text(rest: &str, span: Span) -> Diagnostic {
    let error = Diagnostic::error(Code::Syntax, "this text has no closing `\"`");
    let Some((at, quote)) = rest.rmatch_indices(['”', '“', '»']).next() else {
        return error.at(span).hint("a text ends on the line where it starts");
    };
    let start = span.start as usize + at;
    let span = Span::new(span.file, start, start + quote.len());
    let error = error.label(span, "this is a word processor's quote");
    error.hint("end it with a straight one").fix(span, "\"")
}

fn error(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error(Code::Syntax, message).at(span)
}

fn longer(span: Span, by: usize) -> Span {
    Span { end: span.end + by as u32, ..span }
}

fn unit_of_length(quote: char, after: &str, span: Span) -> Diagnostic {
    let is_single = "'’′".contains(quote);
    let (unit, span) = match is_single {
        true if after.starts_with(quote) => ("in", longer(span, quote.len_utf8())),
        true => ("ft", span),
        false => ("in", span),
    };
    let hint = format!("write `{unit}` in its place, as in `8{unit}`");
    error("this mark is not a unit of length", span).hint(hint).fix(span, unit)
}

fn quote(quote: char, after: &str, span: Span) -> Diagnostic {
    let sort = if quote == '\'' { "single" } else { "word processor's" };
    let error = error(format!("`{quote}` is a {sort} quote"), span)
        .hint("put text between straight double quotes: \"like this\"");
    match up_to_closing_quote(after) {
        Some((words, length)) => error.fix(longer(span, length), format!("\"{words}\"")),
        None => error,
    }
}

fn dash(dash: char, follows_number: bool, span: Span) -> Diagnostic {
    let error = error(format!("`{dash}` is a typographic dash, not the plain `-`"), span)
        .hint("write a minus with the plain hyphen: -")
        .fix(span, "-");
    if follows_number {
        error.hint("write a range with two dots: 1..3").fix(span, "..")
    } else {
        error
    }
}

fn sign(sign: char, follows_number: bool, span: Span) -> Option<Diagnostic> {
    let (_, plain) = SIGNS.iter().find(|(known, _)| *known == sign)?;
    let error = error(format!("`{sign}` is a typographic sign"), span);
    Some(if sign.is_numeric() && follows_number {
        error.hint("write the number with a decimal point, as in `1.5`")
    } else {
        error.hint(format!("write `{plain}`")).fix(span, *plain)
    })
}

/// The words before the quote that ends a text, and their length with it. A curly single quote
/// inside a word is an apostrophe.
fn up_to_closing_quote(rest: &str) -> Option<(&str, usize)> {
    let mut quotes = rest.match_indices(|c| c == '"' || CURLY_QUOTES.contains(&c));
    let (at, quote) =
        quotes.find(|(at, quote)| !rest[at + quote.len()..].starts_with(char::is_alphabetic))?;
    Some((&rest[..at], at + quote.len()))
}

/// The spaces that the grammar takes as such are not among them.
fn is_invisible(c: char) -> bool {
    ((c.is_whitespace() || c.is_control()) && !" \t\u{a0}\u{202f}".contains(c))
        || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}')
}
