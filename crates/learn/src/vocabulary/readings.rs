//! Turns a value of any type into conditions and numbers.

use scn_ir::{Program, Type};

use super::Reading;

/// Of a type with more values than this, only the order is used.
const MOST_VARIANTS: usize = 12;

/// `words` names the value, as in "the unit's wounds".
pub fn of_value(program: &Program, value: &str, ty: &Type, words: &str) -> Vec<Reading> {
    let is = |other: &str, said: &str| equal(value, other, words, said);
    match ty {
        Type::Bool => vec![Reading::Flag {
            yes: value.to_owned(),
            no: format!("not {value}"),
            words_yes: format!("{words} is true"),
            words_no: format!("{words} is false"),
        }],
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
    let article = match title.chars().next() {
        Some(first) if first.is_uppercase() || title.starts_with("the ") => "",
        Some('a' | 'e' | 'i' | 'o' | 'u') => "an ",
        _ => "a ",
    };
    let said = format!("{article}{title}");
    flag(format!("{value} is {kind}"), format!("{value} is not {kind}"), words, &said)
}

pub fn is_set(value: &str, words: &str) -> Reading {
    flag(format!("{value} is not none"), format!("{value} is none"), words, "there")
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
