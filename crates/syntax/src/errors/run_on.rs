//! A line that lacks its end runs on into the next, and parsing fails only there. Indentation
//! tells where the author meant to stop.

use std::ops::Range;

use scn_diagnostic::Diagnostic;
use scn_grammar::Rule;

use super::failure::Failure;
use crate::token::{Token, TokenKind};

/// After these, a line goes on.
const DANGLING_SIGNS: [&str; 10] = ["=", ",", ":", "+", "-", "*", "/", "<", ">", "."];
const DANGLING_WORDS: [&str; 12] =
    ["and", "or", "otherwise", "is", "not", "in", "mod", "then", "else", "where", "by", "of"];

/// The mistake on an earlier line, if there is one.
pub fn cause(failure: &Failure<'_>) -> Option<Diagnostic> {
    let Failure { tree, origin, offset, .. } = *failure;
    let wants_more =
        [Rule::value, Rule::last_value, Rule::whole].into_iter().any(|it| failure.wants(it));
    let tokens = tree.tokens_in(origin..offset + 1);
    let (mut brackets, mut depth) = (Vec::<&Token<'_>>::new(), 0_usize);
    let mut previous: Option<usize> = None;
    // The only comment that parsing can fail at is a doc comment.
    let matters =
        |it: &Token<'_>| it.is_code() || (it.kind == TokenKind::Comment && it.start == offset);
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| matters(token)) {
        if let Some(previous) = previous.replace(index).filter(|_| token.starts_line) {
            let is_closer = matches!(token.text, ")" | "]");
            let is_outside = |of: &Token<'_>| token.indent <= of.indent && !is_closer;
            if let Some(place) = dangling(&tokens[..=previous]) {
                let last = &tree.text()[place.clone()];
                let starts_anew = depth == 0 && is_outside(&tokens[0]);
                if starts_anew || (token.start == offset && wants_more && last != ",") {
                    return Some(
                        failure.error(format!("something is missing after this `{last}`"), place),
                    );
                }
            }
            if let Some(open) = brackets.last().filter(|open| is_outside(open))
                && !matches!(tokens[previous].text, "," | "(" | "[")
            {
                return Some(unclosed(failure, open, tokens[previous].end()));
            }
        }
        match token.text {
            "(" | "[" => brackets.push(token),
            ")" | "]" => drop(brackets.pop()),
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}

fn unclosed(failure: &Failure<'_>, open: &Token<'_>, end: usize) -> Diagnostic {
    let closer = if open.text == "(" { ")" } else { "]" };
    (failure.error(format!("a `{closer}` is missing by the end of this line"), end..end))
        .label(failure.tree.span(open.range()), "opened here")
        .fix(failure.tree.span(end..end), closer)
}

/// The last word or run of signs, if it calls for more.
fn dangling(tokens: &[Token<'_>]) -> Option<Range<usize>> {
    let last = tokens.last()?;
    let signs = tokens.iter().rev().take_while(|it| DANGLING_SIGNS.contains(&it.text)).count();
    let (before, signs) = tokens.split_at(tokens.len() - signs);
    let touches_value = before.last().is_some_and(|token| token.kind != TokenKind::Space);
    match signs {
        [] => DANGLING_WORDS.contains(&last.text).then(|| last.range()),
        // A target, or a range with no end.
        [Token { text: "+", .. }] | [Token { text: ".", .. }, Token { text: ".", .. }]
            if touches_value =>
        {
            None
        }
        [first, ..] => Some(first.start..last.end()),
    }
}
