//! Small helpers for the wording of messages.

use std::borrow::Cow;

/// In bytes, as is the next.
const MAX_WORD: usize = 200;
const MAX_MESSAGE: usize = 2000;

/// The known name that `written` is most likely a slip for.
pub fn closest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing two names takes the product of their lengths.
    if written.len() > MAX_WORD {
        return None;
    }
    let lower = written.to_lowercase();
    let length = lower.chars().count();
    let allowed = (length / 3).min(3);
    known
        .into_iter()
        .filter(|name| *name != written && name.chars().count().abs_diff(length) <= allowed)
        .map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|&(distance, name)| (distance, strsim::osa_distance(written, name), name))
        .map(|(_, name)| name)
}

/// "a, b or c".
pub fn join_or(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    join(items, " or ")
}

/// "a, b and c".
pub fn join_and(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    join(items, " and ")
}

fn join(items: impl IntoIterator<Item = impl AsRef<str>>, last_joint: &str) -> String {
    let mut text = String::new();
    let mut items = items.into_iter().peekable();
    while let Some(item) = items.next() {
        if !text.is_empty() {
            text.push_str(if items.peek().is_some() { ", " } else { last_joint });
        }
        text.push_str(item.as_ref());
    }
    text
}

/// "1 value", "2 values".
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Replaces control characters, so that a scenario's text cannot drive the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(is_unprintable) {
        text.replace(is_unprintable, "\u{fffd}").into()
    } else {
        text.into()
    }
}

pub fn is_unprintable(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Leaves out the middle of each word that no line could hold, and then of a text that is too long.
pub fn shortened(text: String) -> String {
    if text.len() <= MAX_WORD {
        return text;
    }
    let words = text.split_inclusive([' ', '\n']).map(|word| without_middle(word, MAX_WORD));
    without_middle(&words.collect::<String>(), MAX_MESSAGE).into_owned()
}

fn without_middle(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most {
        return text.into();
    }
    let start = &text[..text.floor_char_boundary(most / 2)];
    let end = &text[text.ceil_char_boundary(text.len() - most / 2)..];
    format!("{start}...{end}").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_near_names() {
        assert_eq!(closest("glod", ["gold", "good"]), Some("gold"));
        assert_eq!(closest("archer", ["Archer", "Archers"]), Some("Archer"));
        assert_eq!(closest("x", ["y"]), None);
        assert_eq!(closest("morale", ["speed"]), None);
    }

    #[test]
    fn escapes_cannot_reach_a_terminal() {
        assert_eq!(printable("a\u{1b}[2Jb\n"), "a\u{fffd}[2Jb\n");
    }
}
