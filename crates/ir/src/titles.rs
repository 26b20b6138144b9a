//! Names and plain values as a player reads them.

use scn_diagnostic::join_and;
use scn_space::table::Point;

use crate::*;

/// `gate_work` as "gate work", and `OldMill` as "Old Mill".
pub fn spaced(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut words = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let starts_word = index > 0
            && letter.is_uppercase()
            && (letters[index - 1].is_lowercase()
                || (letters[index - 1].is_uppercase()
                    && letters.get(index + 1).is_some_and(|next| next.is_lowercase())));
        words.extend(starts_word.then_some(' '));
        words.push(if letter == '_' { ' ' } else { letter });
    }
    words
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "10 1/2", where a rule would write 21/2.
fn mixed(fraction: Fraction) -> String {
    match fraction.parts() {
        (above, below) if below > 1 && above.abs() > below => {
            format!("{} {}/{below}", above / below, above.abs() % below)
        }
        _ => fraction.to_string(),
    }
}

impl Rule {
    /// Its title as it reads in the middle of a sentence.
    pub fn term(&self) -> String {
        if self.title == capitalised(&spaced(&self.name)) {
            spaced(&self.name)
        } else {
            self.title.clone()
        }
    }
}

impl Program {
    /// For a side, kind, map or place that has none. Stored games have digests of their logs.
    pub fn default_title(&self, name: &str) -> String {
        if self.edition < Edition::CONCISE_LOG { name.to_owned() } else { spaced(name) }
    }

    pub fn title_of(&self, rule: RuleId) -> &str {
        &self[rule].title
    }

    /// That of a type's value, if it has a title or a doc comment.
    pub fn variant_rule(&self, id: EnumId, value: i64) -> Option<RuleId> {
        *self[id].variant_rules.get(value as usize)?
    }

    /// A value that means the same in every game.
    pub fn in_words(&self, ty: &Type, value: i64) -> String {
        let index = value as usize;
        let title = match ty {
            Type::Bool => return if value == 0 { "no" } else { "yes" }.to_owned(),
            Type::Fraction => return mixed(Fraction::unpack(value)),
            Type::Point if let Some(point) = Point::unpack(value) => {
                let inches = |length: i32| (f64::from(length) / INCH as f64 * 10.0).round() / 10.0;
                return format!("({}, {})", inches(point.x), inches(point.y));
            }
            Type::Text => self.texts.get(index),
            Type::Kind => self.kinds.get(index).map(|kind| &kind.title),
            Type::Side => self.sides.get(index).map(|side| &side.title),
            Type::Map => self.maps.get(index).map(|map| &map.title),
            Type::Enum(id) => match self.variant_rule(*id, value) {
                Some(rule) => Some(&self[rule].title),
                None => return spaced(&show_plain(self, ty, value)),
            },
            _ => None,
        };
        title.cloned().unwrap_or_else(|| show_plain(self, ty, value))
    }

    /// A list reads "a, b and c".
    pub fn settled_in_words(&self, ty: &Type, value: &Settled) -> String {
        let ty = ty.element().unwrap_or(ty);
        match value.items() {
            [] => "none".to_owned(),
            items => join_and(items.iter().map(|&item| self.in_words(ty, item))),
        }
    }
}

impl Settler<'_> {
    /// What a row is for, such as "2 to 4, 6 or more". None if that is not settled.
    pub fn patterns_in_words(&self, patterns: &[Pattern]) -> Option<String> {
        let program = self.program();
        let value = |value: &Expr| Some(program.in_words(&value.ty, self.number(value)?));
        let limit = |limit: &Expr| Some(value(limit)?.trim_end_matches('+').to_owned());
        let pattern = |pattern: &Pattern| match pattern {
            Pattern::Equal(equal) => value(equal),
            Pattern::Between(Some(low), Some(high)) => {
                Some(format!("{} to {}", limit(low)?, limit(high)?))
            }
            Pattern::Between(Some(low), None) => Some(format!("{} or more", limit(low)?)),
            Pattern::Between(None, high) => Some(format!("{} or less", limit(high.as_ref()?)?)),
            Pattern::Kind(kind) => Some(program[*kind].title.clone()).filter(|it| !it.is_empty()),
        };
        Some(patterns.iter().map(pattern).collect::<Option<Vec<_>>>()?.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::spaced;

    #[test]
    fn a_name_is_parted_where_its_words_meet() {
        let names = ["gate_work", "OldMill", "HMSVictory", "Player1", "HQ", "ÉliteGarde"];
        let words = ["gate work", "Old Mill", "HMS Victory", "Player1", "HQ", "Élite Garde"];
        assert_eq!(names.map(spaced), words);
    }
}
