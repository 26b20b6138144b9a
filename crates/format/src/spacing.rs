//! What stands between two words on one line.

use scn_syntax::Rule;

use crate::words::Words;

/// A comment that keeps the spaces within the lines of what follows it.
const KEEP: &str = "// fmt: keep";

pub struct Joint {
    pub semicolon: bool,
    pub spaces: usize,
    /// How much further the word is set in, if it starts a line.
    pub lead: usize,
    /// The author's spacing stands here, and no line is broken.
    pub is_kept: bool,
}

/// The joint before each word.
pub fn joints(words: &Words<'_>) -> Vec<Joint> {
    let (mut kept_until, mut is_asked) = (0, false);
    let joint = |word: usize| {
        let gap = &words.all[word].before;
        is_asked |= gap.comments.iter().any(|comment| comment.text == KEEP);
        if is_asked && !words.is(word, Rule::doc_line) {
            is_asked = false;
            if words.starts_item(word) {
                kept_until = kept_until.max(words.item(word).end);
            }
        }
        let is_kept = word < kept_until;
        let spaces = match word > 0 && is_spaced(words, word) {
            true if is_kept => gap.space.columns.max(1),
            false if is_kept && matches!(words.text(word), ":" | ",") => gap.space.columns,
            is_spaced => usize::from(is_spaced),
        };
        Joint { semicolon: gap.has_semicolon && words.starts_item(word), spaces, lead: 0, is_kept }
    };
    (0..words.all.len()).map(joint).collect()
}

fn is_spaced(words: &Words<'_>, word: usize) -> bool {
    let (previous, parent) = (word - 1, words.parent(word));
    match (words.text(previous), words.text(word)) {
        ("(" | "[" | ".", _) | (_, ")" | "]" | "," | ":" | ".") | ("{", "}") => false,
        _ if words.is(previous, Rule::negate) => false,
        ("..", _) => words.parent(previous).end == word,
        (_, "..") => parent.start == word,
        (_, "(") => matches!(parent.rule, Some(Rule::group | Rule::spot)),
        (")", _) => parent.rule != Some(Rule::group),
        ("/", _) => !is_fraction(words, previous),
        (_, "/") => !is_fraction(words, word),
        _ => true,
    }
}

/// `2/3` is written as one number, but not within `width * 2 / 3` or `12 / 2 / 3`.
fn is_fraction(words: &Words<'_>, slash: usize) -> bool {
    let before = slash.checked_sub(2).and_then(|word| words.rule(word));
    words.is(slash - 1, Rule::whole)
        && words.is(slash + 1, Rule::whole)
        && !matches!(before, Some(Rule::times | Rule::divided | Rule::k_mod))
        && !words.is(slash + 2, Rule::divided)
}
