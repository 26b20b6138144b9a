//! Slips that one small edit mends. Each edit is tried before it is advised, so the advice works.

use pest::Parser as _;
use scn_diagnostic::{Diagnostic, Span};
use scn_grammar::{Grammar, Rule};

use crate::errors::failure::Failure;
use crate::token::{Token, TokenKind, is_keyword};

/// Each try parses the line again, so only the nearest few places are tried.
pub const MAX_TRIED: usize = 8;

/// The most tokens in dice that have been written with spaces, as in `5 d6 cs >= 4`.
const MAX_DICE_TOKENS: usize = 6;

/// Signs from other languages, or typed the wrong way round, and what each could mean.
const FOREIGN_SIGNS: [(&str, &str); 16] = [
    ("=>", ">="),
    ("=>", ":"),
    ("->", ":"),
    ("=<", "<="),
    ("<>", "!="),
    ("=!", "!="),
    ("~=", "!="),
    ("!==", "!="),
    ("===", "=="),
    ("==", "="),
    (":=", "="),
    ("=+", "+="),
    ("=*", "*="),
    ("++", " += 1"),
    ("--", " -= 1"),
    ("...", ".."),
];

/// The words that start a clause, which it would be as natural to put elsewhere in the line.
const CLAUSE_WORDS: &str =
    "about at before by for from in of on once priority quietly secretly to when where with within";

pub fn wrong_case(failure: &Failure<'_>) -> Option<Diagnostic> {
    let read = failure.line.iter().rev().filter(|word| word.start <= failure.offset);
    let word = read
        .filter(|word| word.text.contains(char::is_uppercase))
        .filter(|word| word.kind == TokenKind::Number || is_keyword_in_capitals(word.text))
        .take(MAX_TRIED)
        .find(|word| failure.is_helped(word.range(), &word.text.to_ascii_lowercase()))?;
    let error = failure.error(format!("`{}` is in the wrong case", word.text), word.range());
    Some(lower_case(error, word.text, failure.tree.span(word.range())))
}

pub fn is_keyword_in_capitals(word: &str) -> bool {
    !is_keyword(word) && is_keyword(&word.to_ascii_lowercase())
}

pub fn lower_case(error: Diagnostic, word: &str, span: Span) -> Diagnostic {
    let lower = word.to_ascii_lowercase();
    error.hint(format!("the language's own words are in lower case: `{lower}`")).fix(span, lower)
}

pub fn foreign_sign(failure: &Failure<'_>) -> Option<Diagnostic> {
    let is_operator = |it: &Token<'_>| it.kind == TokenKind::Sign && !"()[]{},;".contains(it.text);
    let runs = failure.line.chunk_by(|a, b| is_operator(a) && is_operator(b) && a.end() == b.start);
    let mut runs = runs.map(|run| run[0].start..run[run.len() - 1].end());
    let place = runs.rfind(|run| {
        run.start <= failure.offset && run.len() > 1 && {
            FOREIGN_SIGNS.iter().any(|(foreign, _)| *foreign == &failure.tree.text()[run.clone()])
        }
    })?;
    let written = &failure.tree.text()[place.clone()];
    let (_, meant) = FOREIGN_SIGNS
        .iter()
        .find(|(foreign, meant)| *foreign == written && failure.is_mended(place.clone(), meant))?;
    let error = failure.error(format!("`{written}` does not fit here"), place.clone());
    Some(error.hint(format!("write `{}`", meant.trim())).fix(failure.tree.span(place), *meant))
}

pub fn spaced_dice(failure: &Failure<'_>) -> Option<Diagnostic> {
    let (line, read) = (&failure.line, failure.tokens_read());
    let starts = read.saturating_sub(MAX_DICE_TOKENS - 1)..read;
    let mut stretches = starts.flat_map(|start| {
        (read + 1..=line.len().min(start + MAX_DICE_TOKENS)).rev().map(move |end| &line[start..end])
    });
    stretches.find_map(|tokens| {
        let joined: String = tokens.iter().map(|token| token.text).collect();
        let place = tokens.first()?.start..tokens.last()?.end();
        let is_dice = Grammar::parse(Rule::dice, &joined).is_ok_and(|it| it.as_str() == joined);
        (is_dice && joined.len() < place.len() && failure.is_helped(place.clone(), &joined)).then(
            || {
                (failure.error("dice are written without spaces", place.clone()))
                    .hint(format!("write `{joined}`"))
                    .fix(failure.tree.span(place), joined)
            },
        )
    })
}

/// A space inside a sign or a number, round the dot of a field, or before the `(` of a call.
pub fn stray_space(failure: &Failure<'_>) -> Option<Diagnostic> {
    let nearby = failure.line.array_windows().skip(failure.tokens_read().saturating_sub(1));
    nearby.take(2).find_map(|[left, right]| {
        let belong_together = match (left.kind, right.kind) {
            (TokenKind::Number, TokenKind::Number) => {
                right.text.len() == 3 && right.text.parse::<u16>().is_ok()
            }
            (TokenKind::Sign, TokenKind::Sign) => true,
            _ => left.text == "." || right.text == "." || (right.text == "(" && !left.is_keyword()),
        };
        let space = left.end()..right.start;
        (belong_together && !space.is_empty() && failure.is_mended(space.clone(), "")).then(|| {
            (failure.error("there can be no space here", space.clone()))
                .hint(format!("join `{}` to `{}`", right.text, left.text))
                .fix(failure.tree.span(space), "")
        })
    })
}

/// A clause that belongs earlier in its line, as `for Red` does in `create Cart at A1 for Red`.
pub fn late_clause(failure: &Failure<'_>) -> Option<Diagnostic> {
    let (read, rest) = statement(failure)?;
    let keyword = rest.first().filter(|it| CLAUSE_WORDS.split(' ').any(|word| word == it.text))?;
    if failure.wants(Rule::value) || failure.wants(Rule::last_value) {
        return None;
    }
    let ends = rest.iter().enumerate().filter(|(index, _)| {
        rest.get(index + 1).is_none_or(|next| next.is_keyword() || matches!(next.text, ")" | "]"))
    });
    let text = failure.tree.text();
    ends.take(MAX_TRIED / 2).find_map(|(_, last)| {
        let clause = &text[keyword.start..last.end()];
        let starts_word = |it: &&Token<'_>| it.is_keyword() || it.kind == TokenKind::Text;
        read.iter().rev().filter(starts_word).take(MAX_TRIED).find_map(|first| {
            let passed = text[first.start..keyword.start].trim_end();
            let (place, mended) = (first.start..last.end(), format!("{clause} {passed}"));
            failure.is_mended(place.clone(), &mended).then(|| {
                (failure
                    .error(format!("`{clause}` goes before `{passed}`"), keyword.start..last.end()))
                .hint(format!("write `{mended}`"))
                .fix(failure.tree.span(place), mended)
            })
        })
    })
}

/// `let bonus = 2 when charging`. After `x = 2`, a `when` could as well be meant for the whole line.
pub fn bare_when(failure: &Failure<'_>) -> Option<Diagnostic> {
    let (read, rest) = statement(failure)?;
    if rest.first()?.text != "when" || !matches!(read.first()?.text, "let" | "define") {
        return None;
    }
    let first = read.get(1 + read.iter().position(|token| token.text == "=")?)?;
    let place = first.start..rest.last()?.end();
    let mended = format!("({})", &failure.tree.text()[place.clone()]);
    failure.is_mended(place.clone(), &mended).then(|| {
        (failure.error("a value with `when` needs brackets round it", place.clone()))
            .hint(format!("write `{mended}`"))
            .fix(failure.tree.span(place), mended)
    })
}

/// `award 2 to Red`, with no `for`.
pub fn bare_award(failure: &Failure<'_>) -> Option<Diagnostic> {
    const REASON: &str = " for \"a reason\"";
    let (read, rest) = statement(failure)?;
    let (first, end) = (read.first().filter(|it| it.text == "award")?, read.last()?.end());
    (rest.is_empty() && failure.is_mended(end..end, REASON)).then(|| {
        (failure.error("an award needs a reason, which the score sheet shows", first.start..end))
            .hint(format!("end it with `{}`", REASON.trim_start()))
    })
}

/// The tokens of the statement that failed: those that were read, and the rest.
fn statement<'a>(failure: &'a Failure<'_>) -> Option<(&'a [Token<'a>], &'a [Token<'a>])> {
    let (read, rest) = failure.line.split_at(failure.tokens_read());
    let is_brace = |token: &Token<'_>| matches!(token.text, "{" | "}" | ";");
    Some((read.rsplit(is_brace).next()?, rest.split(is_brace).next()?))
}
