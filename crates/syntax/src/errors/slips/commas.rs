//! Commas between digits: `1,5` for a decimal point, and `1,000` for thousands.

use std::ops::Range;

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_grammar::Rule;

use super::edits::MAX_TRIED;
use crate::errors::failure::Failure;
use crate::token::{Token, TokenKind, is_word_char};
use crate::tree::Node;

/// The comma in a number, if that is why parsing failed.
pub fn in_number(failure: &Failure<'_>) -> Option<Diagnostic> {
    let text = failure.tree.text();
    let suspects: Vec<_> =
        between_digits(&failure.line).take_while(|it| it.start <= failure.offset).collect();
    let place = (suspects.into_iter().rev().take(MAX_TRIED))
        .find(|it| failure.is_helped(it.clone(), &text[it.clone()].replace(',', ".")))?;
    let error = failure.error("a number cannot have a comma in it", place.clone());
    Some(without_comma(error, &text[place.clone()], failure.tree.span(place)))
}

/// Each comma that touches a number on both sides, with the digits around it.
pub fn between_digits<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = Range<usize>> {
    tokens.array_windows().filter_map(|[left, comma, right]| {
        let are_numbers = [left.kind, right.kind] == [TokenKind::Number; 2];
        let (before, after) = (digits(left.text.chars().rev()), digits(right.text.chars()));
        (comma.text == "," && are_numbers && left.end() + 1 == right.start && before > 0)
            .then(|| comma.start - before..right.start + after)
    })
}

fn digits(chars: impl Iterator<Item = char>) -> usize {
    chars.take_while(char::is_ascii_digit).count()
}

pub fn without_comma(error: Diagnostic, number: &str, span: Span) -> Diagnostic {
    let (decimal, whole) = (number.replace(',', "."), number.replace(',', ""));
    let hint = format!("if `{number}` has a decimal comma, write it with a point: {decimal}");
    let error = error.hint(hint).fix(span, decimal);
    if number.rsplit(',').next().is_some_and(|digits| digits.len() == 3) {
        error.hint(format!("if the comma marks thousands, leave it out: {whole}")).fix(span, whole)
    } else {
        error
    }
}

/// The likes of `1,500` in a list, which parse as two numbers and could be meant as one.
pub fn ambiguous_comma(list: Node<'_>) -> Option<Diagnostic> {
    let tree = list.tree();
    first_ambiguous_in(list).map(|place| {
        let (number, span) = (&tree.text()[place.clone()], tree.span(place));
        let (one, several) = (number.replace(',', ""), number.replace(',', ", "));
        Diagnostic::error(Code::Syntax, format!("`{number}` could be one number or a list of them"))
            .at(span)
            .hint(format!("for one number, leave out the comma: {one}"))
            .hint(format!("for a list, put a space after each comma: {several}"))
            .fix(span, one)
            .fix(span, several)
    })
}

fn first_ambiguous_in(list: Node<'_>) -> Option<Range<usize>> {
    let text = list.tree().text();
    let commas = list.children().filter(|part| part.rule() == Rule::p_comma);
    let commas = commas.map(|comma| comma.range().start);
    let unspaced = commas.clone().filter(|at| !text[at + 1..].starts_with(char::is_whitespace));
    let mut groups = unspaced.clone().filter_map(|comma| thousands(text, comma));
    let first = groups.next().filter(|_| list.rule() != Rule::spot)?;
    let number = groups.fold(first, |number, next| match next.start < number.end {
        true => number.start..next.end,
        false => number,
    });
    // As one number, the two arguments of `max(1,500)` would be too few.
    let is_pair = list.rule() == Rule::arguments && commas.count() == 1;
    // In `[5,50,500]`, the first comma shows how the author writes a list.
    let is_habit = unspaced.into_iter().any(|comma| thousands(text, comma).is_none());
    (text[number.clone()].contains(",0") || !(is_pair || is_habit)).then_some(number)
}

/// The digits round a comma, if it stands where a comma for thousands would.
fn thousands(text: &str, comma: usize) -> Option<Range<usize>> {
    let start = comma - digits(text[..comma].chars().rev());
    let before = &text[..start];
    let is_whole =
        !before.ends_with(is_word_char) && (!before.ends_with('.') || before.ends_with(".."));
    let is_group = digits(text[comma + 1..].chars()) == 3 && (1..=3).contains(&(comma - start));
    (is_whole && is_group && &text[start..comma] != "0").then_some(start..comma + 4)
}
