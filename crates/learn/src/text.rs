//! The lines of a doctrine, as source.

use scn_ir::{Program, Topic};

use crate::topics;
use crate::vocabulary::{Aim, Proposal};

pub fn memory(program: &Program, aim: &Aim) -> String {
    format!("remember {}: {}", aim.name, if program.is_on_table() { "point" } else { "place" })
}

/// The condition under which a plan finds the aims.
pub fn on_map(program: &Program) -> String {
    let whereabouts = if program.is_on_table() { "position" } else { "place" };
    format!("subject is not none and subject.{whereabouts} is not none")
}

pub fn sighting(aim: &Aim) -> String {
    format!("{} = {}", aim.name, aim.spot.replace('$', "subject"))
}

pub fn proposal(program: &Program, Proposal { action, pick, .. }: &Proposal, list: &str) -> String {
    let topic = Topic::Action(*action);
    let list = list.replace('$', topics::subject_name(program, topic));
    format!("consider {} with {pick} from {list}", topics::written(program, topic))
}

pub fn preference(program: &Program, topic: Topic, weight: &str, when: Option<&str>) -> String {
    let when = when.map(|condition| format!(" when {condition}")).unwrap_or_default();
    let rest = format!("{weight}{when}").replace('$', topics::subject_name(program, topic));
    format!("prefer {} by {rest}", topics::written(program, topic))
}

/// The text with some whole words changed, each from the first of a pair to the second.
pub fn replacing_words(text: &str, changes: &[(&str, &str)]) -> String {
    let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let pieces = text.split_inclusive(is_gap).flat_map(|piece| {
        let word = piece.trim_end_matches(is_gap);
        [changes.iter().find(|it| it.0 == word).map_or(word, |it| it.1), &piece[word.len()..]]
    });
    pieces.collect()
}

/// To two figures, or to the nearest whole number if that has more.
pub fn rounded(number: f32) -> String {
    let decimals = [10.0, 1.0, 0.1, 0.01].iter().take_while(|&&size| number.abs() < size).count();
    let text = format!("{number:.decimals$}");
    let text = if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0" } else { text }.to_owned()
}
