//! Turns a value of any type into conditions and numbers.

use scn_ir::{Program, Type};

use super::Reading;

/// Of a type with more values than this, only the order is used.
const MOST_VARIANTS: usize = 12;

/// `words` names the value, as in "the unit's wounds".
pub fn of_value(program: &Program, value: &str, ty: &Type, words: &str) -> Vec<Reading> {
    let is = |other: &str, said: &str| equal(value, other, words, said);
    match ty {
        Type::Bool => vec![truth(value, words)],
        Type::Int | Type::Fraction | Type::Length => {
            vec![number(value, *ty == Type::Length, words)]
        }
        Type::Dice => {
            vec![number(&format!("average({value})"), false, &format!("{words}, on average,"))]
        }
        Type::Target => vec![number(&format!("min(20, {value} + 0)"), false, words)],
        Type::Enum(id) if program[*id].variants.len() <= MOST_VARIANTS => {
            program[*id].variants.iter().map(|it| is(it, &spaced(it))).collect()
        }
        Type::Side => vec![is("actor", "its own side"), is_set(value, words)],
        Type::Unit | Type::Place | Type::Point | Type::Kind => vec![is_set(value, words)],
        Type::List(_) => {
            vec![number(&format!("count({value})"), false, &format!("the number in {words}"))]
        }
        Type::Enum(_) | Type::Text | Type::Map | Type::Nothing => Vec::new(),
    }
}

pub fn number(value: &str, is_length: bool, words: &str) -> Reading {
    Reading::Number { value: value.to_owned(), is_length, words: words.to_owned() }
}

pub fn equal(value: &str, other: &str, words: &str, said: &str) -> Reading {
    flag(format!("{value} == {other}"), format!("{value} != {other}"), words, said)
}

pub fn of_kind(value: &str, kind: &str, words: &str, title: &str) -> Reading {
    let said = format!("{}{title}", article(title));
    flag(format!("{value} is {kind}"), format!("{value} is not {kind}"), words, &said)
}

pub fn is_set(value: &str, words: &str) -> Reading {
    let (yes, no) = (format!("{value} is not none"), format!("{value} is none"));
    let Some((owner, field)) = possessed(words) else { return flag(yes, no, words, "set") };
    let (words_yes, words_no) =
        (format!("{owner} has {}{field}", article(field)), format!("{owner} has no {field}"));
    Reading::Flag { yes, no, words_yes, words_no }
}

/// A field such as `ready` or `has_key` says something of its owner.
fn truth(value: &str, words: &str) -> Reading {
    let (words_yes, words_no) = match possessed(words) {
        Some((owner, field)) => {
            let (verb, denial, rest) = match field.split_once(' ') {
                Some(("has", rest)) if is_participle(rest) => ("has", "has not", rest),
                Some(("has", rest)) => ("has", "has no", rest),
                Some(("can", rest)) => ("can", "cannot", rest),
                Some(("is", rest)) => ("is", "is not", rest),
                _ => ("is", "is not", field),
            };
            (format!("{owner} {verb} {rest}"), format!("{owner} {denial} {rest}"))
        }
        None => (format!("{words} is true"), format!("{words} is false")),
    };
    Reading::Flag { yes: value.to_owned(), no: format!("not {value}"), words_yes, words_no }
}

/// Whether words such as "fired" or "seen the foe" follow "has" as a deed, and not as a thing.
fn is_participle(words: &str) -> bool {
    let word = words.split(' ').next().unwrap_or_default();
    let is_regular = word.ends_with("ed") && !word.ends_with("eed") && word.len() > 4;
    const IRREGULAR: &str = "been done fled fought found gone heard held lost made met run seen \
        spoken struck taken won";
    is_regular || IRREGULAR.split(' ').any(|it| it == word)
}

/// The owner and the field, of words such as "the unit's load".
fn possessed(words: &str) -> Option<(&str, &str)> {
    words.rsplit_once("'s ").or_else(|| Some(("it", words.strip_prefix("its ")?)))
}

/// A title such as "the ball" is that of one thing.
pub fn nearest(adjective: &str, title: &str) -> String {
    if title.starts_with("the ") {
        title.to_owned()
    } else {
        format!("the nearest {adjective}{title}")
    }
}

fn article(noun: &str) -> &'static str {
    match noun.chars().next() {
        Some(first) if first.is_uppercase() || noun.starts_with("the ") => "",
        Some('a' | 'e' | 'i' | 'o' | 'u') => "an ",
        _ => "a ",
    }
}

/// The words say that something is, or is not, as `said`.
pub fn flag(yes: String, no: String, words: &str, said: &str) -> Reading {
    let (words_yes, words_no) = (format!("{words} is {said}"), format!("{words} is not {said}"));
    Reading::Flag { yes, no, words_yes, words_no }
}

/// A name as it would be said.
pub fn spaced(name: &str) -> String {
    name.replace('_', " ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_field_that_starts_with_has_is_denied_as_a_deed_or_as_a_thing() {
        let denial = |words| match super::truth("x", words) {
            super::Reading::Flag { words_no, .. } => words_no,
            super::Reading::Number { .. } => String::new(),
        };
        assert_eq!(denial("its has robbed"), "it has not robbed");
        assert_eq!(denial("its has heard"), "it has not heard");
        assert_eq!(denial("the unit's has seed"), "the unit has no seed");
    }
}
