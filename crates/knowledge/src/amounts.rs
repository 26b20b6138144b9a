//! Numbers, limits and their names, as a player says them.

use scn_bytecode::commentary::Label;
use scn_ir::{Comparison, OUT_OF_REACH, Type};

use crate::gate::{KnownState, title_of};

/// A target is given as the bare number, since the words around it say "or more".
pub fn amount(state: &KnownState<'_>, ty: &Type, value: i64) -> String {
    let is_number = *ty == Type::Target && value < OUT_OF_REACH;
    state.namer().show(if is_number { &Type::Int } else { ty }, value)
}

/// "4 or more", and the like.
pub fn compared(how: Comparison, amount: &str) -> String {
    match how {
        Comparison::GreaterOrEqual => format!("{amount} or more"),
        Comparison::LessOrEqual => format!("{amount} or less"),
        Comparison::Greater => format!("more than {amount}"),
        Comparison::Less => format!("less than {amount}"),
        Comparison::Equal => format!("exactly {amount}"),
        Comparison::NotEqual => format!("anything but {amount}"),
    }
}

/// The same for a value. Among whole numbers, more than 3 is 4 or more.
pub fn bound(state: &KnownState<'_>, how: Comparison, ty: &Type, limit: i64) -> String {
    let (how, limit) = match (ty, how) {
        (Type::Int, Comparison::Greater) => (Comparison::GreaterOrEqual, limit.saturating_add(1)),
        (Type::Int, Comparison::Less) => (Comparison::LessOrEqual, limit.saturating_sub(1)),
        _ => (how, limit),
    };
    compared(how, &amount(state, ty, limit))
}

/// As it reads in the middle of a sentence. None if the reader does not know the rule.
pub fn label_words(state: &KnownState<'_>, label: &Label) -> Option<String> {
    match label {
        Label::Rule(rule) => title_of(state, *rule).map(in_sentence),
        Label::Words(words) => Some(words.clone()),
    }
}

/// A title without its capital, unless it is a name or an abbreviation.
pub fn in_sentence(title: &str) -> String {
    let has_more_capitals = title.chars().skip(1).any(char::is_uppercase);
    if has_more_capitals { title.to_owned() } else { title.to_lowercase() }
}
