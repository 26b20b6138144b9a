//! What stands between two tokens on one line.

use scn_grammar::Rule;

use crate::tokens::Tokens;

/// A comment that keeps the spaces within the lines of what follows it.
const KEEP: &str = "// fmt: keep";

pub struct Joint {
    pub semicolon: bool,
    pub spaces: usize,
    /// The author's spacing stands here, and no line is broken.
    pub is_kept: bool,
}

/// The joint before each token.
pub fn joints(tokens: &Tokens<'_>) -> Vec<Joint> {
    let (mut kept_until, mut is_asked) = (0, false);
    let joint = |token: usize| {
        let gap = &tokens.all[token].before;
        is_asked |= gap.comments.iter().any(|comment| comment.text == KEEP);
        if is_asked && !tokens.is(token, Rule::doc_line) {
            is_asked = false;
            if tokens.starts_item(token) {
                kept_until = kept_until.max(tokens.item(token).end);
            }
        }
        let is_kept = token < kept_until;
        let spaces = match token > 0 && is_spaced(tokens, token) {
            true if is_kept => gap.space.columns.max(1),
            false if is_kept && matches!(tokens.text(token), ":" | ",") => gap.space.columns,
            is_spaced => usize::from(is_spaced),
        };
        Joint { semicolon: gap.has_semicolon && tokens.starts_item(token), spaces, is_kept }
    };
    (0..tokens.all.len()).map(joint).collect()
}

fn is_spaced(tokens: &Tokens<'_>, token: usize) -> bool {
    let (previous, parent) = (token - 1, tokens.parent(token));
    match (tokens.text(previous), tokens.text(token)) {
        ("(" | "[" | ".", _) | (_, ")" | "]" | "," | ":" | ".") | ("{", "}") => false,
        _ if tokens.is(previous, Rule::negate) => false,
        ("..", _) => tokens.parent(previous).end == token,
        (_, "..") => parent.start == token,
        (_, "(") => matches!(parent.rule, Some(Rule::group | Rule::spot)),
        (")", _) => parent.rule != Some(Rule::group),
        ("/", _) => !is_fraction(tokens, previous),
        (_, "/") => !is_fraction(tokens, token),
        _ => true,
    }
}

/// `2/3` is written as one number, but not within `width * 2 / 3` or `12 / 2 / 3`.
fn is_fraction(tokens: &Tokens<'_>, slash: usize) -> bool {
    let before = slash.checked_sub(2).and_then(|token| tokens.rule(token));
    tokens.is(slash - 1, Rule::whole)
        && tokens.is(slash + 1, Rule::whole)
        && !matches!(before, Some(Rule::times | Rule::divided | Rule::k_mod))
        && !tokens.is(slash + 2, Rule::divided)
}
