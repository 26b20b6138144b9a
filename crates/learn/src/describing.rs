//! A policy in plain sentences.

use std::collections::{BTreeMap, BTreeSet};

use scn_diagnostic::{join_and, join_or};
use scn_ir::{Program, Topic};

use crate::coach::Coach;
use crate::policy::{Condition, Line};
use crate::probe::Book;
use crate::topics;
use crate::vocabulary::{Reading, Term};

/// Of the lines that earn most.
const MOST_LINES: usize = 7;
/// A line or an aim that counts for less than this share of the foremost is no part of the plan.
const SLIGHT: f32 = 0.25;
/// Of the aims that it makes for, and of those that it keeps from.
const MOST_AIMS: usize = 3;

pub fn sentences(program: &Program, coach: &Coach<'_>) -> Vec<String> {
    let dash_of =
        |&(topic, line): &(usize, usize)| coach.book.aim_of_dash(line_at(coach, topic, line).0);
    let dash = coach.lines().find_map(|it| dash_of(&it)).map(|aim| &coach.book.aims[aim].it.words);
    let mut lines: Vec<_> = coach.lines().filter(|it| dash_of(it).is_none()).collect();
    lines.sort_by(|a, b| coach.earnings(b.0, b.1).total_cmp(&coach.earnings(a.0, a.1)));
    // How an action is taken does not matter if it hardly ever is.
    lines.retain(|&(topic, _)| {
        let share = coach.records[topic].taken / coach.records[topic].decisions;
        share > 0.01 && share * coach.frequency(topic) > 0.2
    });
    let least = lines.first().map_or(0.0, |it| 0.5 * SLIGHT * coach.earnings(it.0, it.1));
    lines.retain(|&(topic, line)| coach.earnings(topic, line) >= least);
    let (journeys, mut others): (Vec<_>, Vec<_>) = lines.into_iter().partition(|&(topic, line)| {
        let (line, term) = line_at(coach, topic, line);
        term.stride.is_some() && line.condition.is_none()
    });
    // Several curves of one number, each told by itself, would seem to contradict each other.
    let mut curves = BTreeSet::new();
    others.retain(|&(topic, line)| {
        let (line, term) = line_at(coach, topic, line);
        let is_curve = term.gist.is_some() && term.amount.is_some() && !term.is_product;
        !is_curve || curves.insert((topic, line.condition.map(|it| it.gauge)))
    });
    others.truncate(MOST_LINES);
    others.sort_by_key(|&(topic, line)| line_at(coach, topic, line).0.condition.is_some());

    let mut sentences = headings(coach, &journeys);
    sentences.extend(dash.map(|aim| format!("When time is short, it hurries to {aim}.")));
    sentences.extend(habits(program, coach));
    for (topic, line) in others {
        let (line, term) = line_at(coach, topic, line);
        let sentence = sentence(program, coach.book, line, term);
        sentences.extend((!sentences.contains(&sentence)).then_some(sentence));
    }
    sentences
}

fn line_at<'a>(coach: &'a Coach<'_>, topic: usize, line: usize) -> (&'a Line, &'a Term) {
    let block = &coach.policy.blocks[topic];
    (&block.lines[line], &coach.book.terms[block.slots[block.lines[line].slot].term].it)
}

/// Where its units go, whichever action takes them there.
fn headings(coach: &Coach<'_>, journeys: &[(usize, usize)]) -> Vec<String> {
    let mut pulls = BTreeMap::<&str, f32>::new();
    for &(topic, index) in journeys {
        let (line, term) = line_at(coach, topic, index);
        *pulls.entry(&term.words).or_default() +=
            line.weight * term.stride.unwrap_or(1.0) * coach.records[topic].taken.sqrt();
    }
    let mut pulls = Vec::from_iter(pulls);
    pulls.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let least = pulls.first().map_or(0.0, |it| SLIGHT * it.1.abs());
    let sentence = |(sign, verb): (f32, &str)| {
        let aims = pulls.iter().filter(|it| sign * it.1 > least).map(|it| it.0);
        let aims = Vec::from_iter(aims.take(MOST_AIMS));
        (!aims.is_empty()).then(|| format!("It {verb} {}.", join_and(&aims)))
    };
    [(1.0, "makes for"), (-1.0, "keeps away from")].into_iter().filter_map(sentence).collect()
}

/// What it nearly always does, and nearly never, from its last games.
fn habits(program: &Program, coach: &Coach<'_>) -> Vec<String> {
    let those = |wanted: fn(f32) -> bool| -> Vec<String> {
        let records = topics::all(program).zip(&coach.records);
        let actions = records.filter(|(topic, record)| {
            matches!(topic, Topic::Action(_)) && record.decisions >= 20.0
        });
        let chosen = actions.filter(|(_, record)| wanted(record.taken / record.decisions));
        chosen.map(|(topic, _)| topics::written(program, topic)).collect()
    };
    // An action that is all there is to do says nothing of the plan.
    let (often, seldom) = (those(|share| (0.7..1.0).contains(&share)), those(|share| share < 0.01));
    let often = (!often.is_empty())
        .then(|| format!("It seldom lets a chance of {} go by.", join_or(&often)));
    let seldom = (!seldom.is_empty()).then(|| format!("It hardly ever uses {}.", join_or(&seldom)));
    often.into_iter().chain(seldom).collect()
}

fn sentence(program: &Program, book: &Book, line: &Line, term: &Term) -> String {
    let either = |liked, disliked| if line.weight > 0.0 { liked } else { disliked };
    let (name, words) = (topics::written(program, term.topic), &term.words);
    let is_question = matches!(term.topic, Topic::Answer(_));
    let mut occasions = Vec::from_iter(line.condition.map(|it| occasion(book, it)));
    let clause = match (&term.gist, &term.amount) {
        _ if term.stride.is_some() => {
            format!("It is {} drawn to {words}", either("more", "less"))
        }
        (Some([liked, disliked]), _) if is_question => {
            format!("Asked {name}, it {}", either(liked, disliked))
        }
        (Some([liked, disliked]), _) => format!("With {name} it {}", either(liked, disliked)),
        (None, Some(_)) if is_question => {
            format!("Asked {name}, it wants {words} to be {}", either("great", "small"))
        }
        (None, Some(_)) => {
            format!("The {} {words}, the more it favours {name}", either("greater", "smaller"))
        }
        (None, None) if is_question => {
            format!("Asked {name}, it {} that {words}", either("prefers", "dislikes"))
        }
        (None, None) => {
            occasions.extend(term.when.as_ref().map(|_| words.clone()));
            format!("It {} {name}", either("favours", "avoids"))
        }
    };
    match occasions.is_empty() {
        true => format!("{clause}."),
        false => format!("{clause} when {}.", occasions.join(" and ")),
    }
}

fn occasion(book: &Book, Condition { gauge, limit, is_above }: Condition) -> String {
    match &book.gauges[gauge].it.reading {
        Reading::Flag { words_yes, words_no, .. } => {
            if is_above { words_yes } else { words_no }.clone()
        }
        Reading::Number { words, is_length, .. } => {
            let inches = if *is_length { "in" } else { "" };
            let bound = match (is_above, limit == 0.0) {
                (true, _) => "more than ",
                (false, true) if words.starts_with("the number") => "",
                (false, _) => "at most ",
            };
            format!("{words} is {bound}{limit}{inches}")
        }
    }
}
