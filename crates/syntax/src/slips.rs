//! What word processors, web pages and other countries' habits put into a file. None of it is
//! guessed at: each gets a message that names it, and a fix.

use std::collections::HashSet;
use std::sync::LazyLock;

use pest::Parser as _;
use pest::error::InputLocation;
use scn_diagnostic::{Code, Diagnostic, Span};
use scn_grammar::{Grammar, Rule};

use crate::marks::line;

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

/// Each is tried by parsing again, so only the nearest few are.
const MAX_TRIED: usize = 6;

/// Where parsing failed.
pub struct Failure<'a> {
    pub rule: Rule,
    /// What was parsed, and where that starts in its file.
    pub text: &'a str,
    pub origin: Span,
    pub offset: usize,
}

impl Failure<'_> {
    pub fn span(&self, start: usize, length: usize) -> Span {
        let start = self.origin.start as usize + start;
        Span::new(self.origin.file, start, start + length)
    }

    pub fn slip(&self) -> Option<Diagnostic> {
        let slip = self.odd_character().or_else(|| self.curly_end());
        slip.or_else(|| self.wrong_case()).or_else(|| self.decimal_comma())
    }

    /// The line that parsing failed on, and where it starts.
    pub fn line(&self) -> (usize, &str) {
        let start = self.text[..self.offset].rfind('\n').map_or(0, |newline| newline + 1);
        (start, line(&self.text[start..]))
    }

    fn odd_character(&self) -> Option<Diagnostic> {
        let rest = line(&self.text[self.offset..]);
        let odd = rest.chars().next()?;
        let after = &rest[odd.len_utf8()..];
        let follows_number = self.text[..self.offset].ends_with(|c: char| c.is_ascii_digit());
        let span = self.span(self.offset, odd.len_utf8());
        let error = |message: String| Diagnostic::error(Code::Syntax, message).at(span);
        Some(match odd {
            '”' | '“' | '″' | '\'' | '’' | '′' if follows_number => {
                let is_double = "'’′".contains(odd) && after.starts_with(odd);
                let span = self.span(self.offset, odd.len_utf8() * (1 + usize::from(is_double)));
                let unit = if is_double || "”“″".contains(odd) { "in" } else { "ft" };
                Diagnostic::error(Code::Syntax, "this mark is not a unit of length")
                    .at(span)
                    .hint(format!("write `{unit}` in its place, as in `8{unit}`"))
                    .fix(span, unit)
            }
            _ if CURLY_QUOTES.contains(&odd) => {
                let sort = if odd == '\'' { "single" } else { "word processor's" };
                let error = error(format!("`{odd}` is a {sort} quote"))
                    .hint("put text between straight double quotes: \"like this\"");
                let Some((words, length)) = up_to_closing_quote(after) else { return Some(error) };
                error.fix(self.span(self.offset, odd.len_utf8() + length), format!("\"{words}\""))
            }
            _ if DASHES.contains(&odd) => {
                let error = error(format!("`{odd}` is a typographic dash, not the plain `-`"));
                let error = error.hint("write a minus with the plain hyphen: -").fix(span, "-");
                if !follows_number {
                    return Some(error);
                }
                error.hint("write a range with two dots: 1..3").fix(span, "..")
            }
            _ if is_invisible(odd) => {
                error(format!("there is an invisible character here, U+{:04X}", u32::from(odd)))
                    .hint("it may have come with pasted text; delete it, or type a plain space")
                    .fix(span, if odd.is_whitespace() { " " } else { "" })
            }
            _ => {
                let (_, plain) = SIGNS.iter().find(|(sign, _)| *sign == odd)?;
                let error = error(format!("`{odd}` is a typographic sign"));
                if odd.is_numeric() && follows_number {
                    return Some(error.hint("write the number with a decimal point, as in `1.5`"));
                }
                error.hint(format!("write `{plain}`")).fix(span, *plain)
            }
        })
    }

    /// A text that ends in a curly quote runs on to the start of the next text.
    fn curly_end(&self) -> Option<Diagnostic> {
        let (start, _) = self.line();
        let end = start + self.text[start..self.offset].find('”')?;
        let quote = start + self.text[start..end].rfind('"')?;
        let text = &self.text[quote..end + '”'.len_utf8()];
        self.is_mended(end, "\"  ").then(|| open_text(text, self.span(quote, text.len())))
    }

    fn wrong_case(&self) -> Option<Diagnostic> {
        let (start, line) = self.line();
        let words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
        let words = words.map(|word| (start + (word.as_ptr().addr() - line.as_ptr().addr()), word));
        let suspects: Vec<_> = (words.take_while(|(at, _)| *at <= self.offset))
            .filter(|(_, word)| word.contains(char::is_uppercase))
            .filter(|(_, word)| word.starts_with(char::is_numeric) || is_keyword_in_capitals(word))
            .collect();
        let mut nearest = suspects.into_iter().rev().take(MAX_TRIED);
        let (at, word) =
            nearest.find(|(at, word)| self.is_mended(*at, &word.to_ascii_lowercase()))?;
        let span = self.span(at, word.len());
        let error = Diagnostic::error(Code::Syntax, format!("`{word}` is in the wrong case"));
        Some(lower_case(error.at(span), word, span))
    }

    fn decimal_comma(&self) -> Option<Diagnostic> {
        let (start, line) = self.line();
        let suspects: Vec<_> =
            decimal_commas(line).take_while(|(at, _)| start + at <= self.offset).collect();
        let mut nearest = suspects.into_iter().rev().take(MAX_TRIED);
        let (at, number) =
            nearest.find(|(at, number)| self.is_mended(start + at, &number.replace(',', ".")))?;
        let span = self.span(start + at, number.len());
        let error = Diagnostic::error(Code::Syntax, "a number cannot have a comma in it");
        Some(without_comma(error.at(span), number, span))
    }

    /// Whether parsing gets further with `mended` in place of as many bytes at `at`.
    fn is_mended(&self, at: usize, mended: &str) -> bool {
        let (start, line) = self.line();
        let (after, end) = (at + mended.len(), start + line.len());
        let text = format!("{}{mended}{}\n", &self.text[..at], &self.text[after..end]);
        Grammar::parse(self.rule, &text).err().is_none_or(|error| {
            let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
            offset > self.offset && offset >= after
        })
    }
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

/// Adds advice to a mistake that was found after parsing, if a slip could be its cause.
pub fn advise(mistake: Diagnostic, text: &str) -> Diagnostic {
    let Some(span) = mistake.span().filter(|_| mistake.fixes.is_empty()) else { return mistake };
    let (start, end) = (span.start as usize, span.end as usize);
    let Some(written) = text.get(start..end) else { return mistake };
    match mistake.code {
        Code::UnknownName if is_keyword_in_capitals(written) => lower_case(mistake, written, span),
        Code::WrongType | Code::WrongArguments => {
            let start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
            let Some((at, number)) = decimal_commas(line(&text[start..])).next() else {
                return mistake;
            };
            let span = Span::new(span.file, start + at, start + at + number.len());
            without_comma(mistake, number, span)
        }
        _ => mistake,
    }
}

fn lower_case(error: Diagnostic, word: &str, span: Span) -> Diagnostic {
    let lower = word.to_ascii_lowercase();
    error.hint(format!("the language's own words are in lower case: `{lower}`")).fix(span, lower)
}

fn without_comma(error: Diagnostic, number: &str, span: Span) -> Diagnostic {
    let (decimal, whole) = (number.replace(',', "."), number.replace(',', ""));
    let hint = format!("if `{number}` has a decimal comma, write it with a point: {decimal}");
    let error = error.hint(hint).fix(span, decimal);
    if number.rsplit(',').next().is_some_and(|digits| digits.len() == 3) {
        error.hint(format!("if the comma marks thousands, leave it out: {whole}")).fix(span, whole)
    } else {
        error
    }
}

/// Each comma between two digits: where the digits around it start, and their text.
fn decimal_commas(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_digit = |c: char| c.is_ascii_digit();
    line.match_indices(',').filter_map(move |(comma, _)| {
        let start = line[..comma].trim_end_matches(is_digit).len();
        let end = line.len() - line[comma + 1..].trim_start_matches(is_digit).len();
        (start < comma && end > comma + 1).then(|| (start, &line[start..end]))
    })
}

fn is_keyword_in_capitals(word: &str) -> bool {
    static KEYWORDS: LazyLock<HashSet<String>> = LazyLock::new(|| {
        let names = Rule::all_rules().iter().map(|rule| format!("{rule:?}"));
        names.filter_map(|name| name.strip_prefix("k_").map(String::from)).collect()
    });
    !KEYWORDS.contains(word) && KEYWORDS.contains(&word.to_ascii_lowercase())
}

/// The words before the quote that ends a text, and their length with it. A curly single quote
/// inside a word is an apostrophe.
fn up_to_closing_quote(rest: &str) -> Option<(&str, usize)> {
    let mut quotes = rest.match_indices(|c| c == '"' || CURLY_QUOTES.contains(&c));
    let (at, quote) =
        quotes.find(|(at, quote)| !rest[at + quote.len()..].starts_with(char::is_alphabetic))?;
    Some((&rest[..at], at + quote.len()))
}

fn is_invisible(c: char) -> bool {
    c.is_whitespace()
        || c.is_control()
        || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}')
}
