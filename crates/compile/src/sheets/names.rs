//! Names as people type them in cells.

use std::collections::{BTreeSet, HashMap};

use scn_syntax::{TokenKind, code_tokens, is_word_char, normalised};

/// What is left of a name without its letter case, spaces and punctuation.
pub fn loosely(name: &str) -> String {
    let letters =
        normalised(name).chars().filter(|&c| is_word_char(c) && c != '_').collect::<String>();
    letters.to_lowercase()
}

/// The words of the scenario, by what is left of them loosely.
pub struct Spellings(HashMap<String, BTreeSet<String>>);

impl Spellings {
    pub fn new<'s>(texts: impl Iterator<Item = &'s str>) -> Self {
        let mut spellings: HashMap<_, BTreeSet<_>> = HashMap::new();
        for word in texts.flat_map(code_tokens).filter(|token| token.kind == TokenKind::Word) {
            spellings.entry(loosely(word.text)).or_default().insert(normalised(word.text));
        }
        Self(spellings)
    }

    /// The name in the rules of the row with this title: `HeavyGunner` for "heavy gunner". Where the
    /// rules spell it another way, such as `Heavy_gunner`, theirs holds. So retyping a cell in
    /// capitals breaks nothing.
    pub fn name_for(&self, title: &str) -> Option<String> {
        let title = title.replace(['\'', '’'], "");
        let words = title.split(|c| !is_word_char(c) || c == '_');
        let joined: String = words.flat_map(capitalised).collect();
        let usual =
            if joined.chars().next()?.is_alphabetic() { joined } else { format!("_{joined}") };
        let Some(used) = self.0.get(&loosely(&usual)).filter(|used| !used.contains(&usual)) else {
            return Some(usual);
        };
        let is_like_a_kind =
            |word: &&String| word.starts_with(|c: char| c.is_uppercase() || c == '_');
        Some(used.iter().find(is_like_a_kind).cloned().unwrap_or(usual))
    }
}

fn capitalised(word: &str) -> impl Iterator<Item = char> {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_gives_a_name() {
        let spellings = Spellings::new(["create Squad_Leader // MEDIC\nlet medic = 1"].into_iter());
        for (title, name) in [
            ("heavy gunner", "HeavyGunner"),
            ("HMG team (elite)", "HMGTeamElite"),
            ("King's guard", "KingsGuard"),
            ("88mm gun", "_88mmGun"),
            ("épéiste", "Épéiste"),
            ("SQUAD LEADER", "Squad_Leader"),
            ("medic", "Medic"),
        ] {
            assert_eq!(spellings.name_for(title).as_deref(), Some(name));
        }
        assert_eq!(spellings.name_for("- - -"), None);
    }
}
