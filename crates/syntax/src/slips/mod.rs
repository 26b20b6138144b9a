//! What word processors, web pages and other countries' habits put into a file. None of it is
//! guessed at: each gets a message that names it, and a fix.

mod characters;

use std::collections::HashSet;
use std::sync::LazyLock;

use pest::Parser as _;
use pest::error::InputLocation;
use scn_diagnostic::{Code, Diagnostic, Span};
use scn_grammar::{Grammar, Rule};

use crate::marks::line;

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
        let slip = characters::explain(self).or_else(|| self.curly_end());
        slip.or_else(|| self.wrong_case()).or_else(|| self.decimal_comma())
    }

    /// The line that parsing failed on, and where it starts.
    pub fn line(&self) -> (usize, &str) {
        let start = self.text[..self.offset].rfind('\n').map_or(0, |newline| newline + 1);
        (start, line(&self.text[start..]))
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
