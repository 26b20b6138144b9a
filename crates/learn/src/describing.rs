//! A policy in plain sentences.

use scn_diagnostic::{join_and, join_or};
use scn_ir::{Program, Topic};

use crate::coach::Coach;
use crate::policy::Condition;
use crate::probe::Book;
use crate::topics;
use crate::vocabulary::Reading;

/// Of the lines that earn most.
const MOST_SENTENCES: usize = 8;

pub fn sentences(program: &Program, coach: &Coach<'_>) -> Vec<String> {
    let mut lines: Vec<_> = coach.lines().collect();
    lines.sort_by(|a, b| coach.earnings(b.0, b.1).total_cmp(&coach.earnings(a.0, a.1)));
    // How an action is taken does not matter if it hardly ever is.
    lines.retain(|&(topic, _)| coach.records[topic].taken > 0.03 * coach.records[topic].decisions);
    lines.truncate(MOST_SENTENCES);
    lines.sort_by_key(|&(topic, line)| coach.policy.blocks[topic].lines[line].condition.is_some());
    let mut sentences = habits(program, coach);
    sentences.extend(lines.into_iter().map(|(topic, line)| sentence(program, coach, topic, line)));
    sentences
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
    let (often, seldom) = (those(|share| share > 0.7), those(|share| share < 0.02));
    let often =
        (!often.is_empty()).then(|| format!("It takes {} at most chances.", join_and(&often)));
    let seldom =
        (!seldom.is_empty()).then(|| format!("It hardly ever takes {}.", join_or(&seldom)));
    often.into_iter().chain(seldom).collect()
}

fn sentence(program: &Program, coach: &Coach<'_>, topic: usize, line: usize) -> String {
    let (block, book) = (&coach.policy.blocks[topic], coach.book);
    let line = &block.lines[line];
    let (term, is_liked) = (&book.terms[block.slots[line.slot].term].it, line.weight > 0.0);
    let either = |liked, disliked| if is_liked { liked } else { disliked };
    let (name, words) = (topics::written(program, term.topic), &term.words);
    let clause = match (term.topic, &term.amount, &term.when) {
        _ if term.stride.is_some() && line.condition.is_some() => {
            format!("it is {} drawn toward {words} with {name}", either("more", "less"))
        }
        _ if term.stride.is_some() => {
            format!("with {name} it {} {words}", either("makes for", "keeps away from"))
        }
        (_, None, None) => format!("it is {} keen on {name}", either("more", "less")),
        (Topic::Answer(_), None, _) => {
            format!("asked {name}, it {} that {words}", either("prefers", "avoids"))
        }
        (Topic::Answer(_), ..) => {
            format!("asked {name}, it wants {words} {}", either("high", "low"))
        }
        (_, None, _) => format!("it is {} keen on {name} if {words}", either("more", "less")),
        _ => format!("it likes {name} better with {words} {}", either("high", "low")),
    };
    match line.condition {
        Some(condition) => format!("When {}, {clause}.", occasion(book, condition)),
        None => format!("{}{}.", clause[..1].to_uppercase(), &clause[1..]),
    }
}

fn occasion(book: &Book, Condition { gauge, limit, is_above }: Condition) -> String {
    match &book.gauges[gauge].it.reading {
        Reading::Flag { words_yes, words_no, .. } => {
            if is_above { words_yes } else { words_no }.clone()
        }
        Reading::Number { words, is_length, .. } => {
            let inches = if *is_length { "in" } else { "" };
            format!("{words} is {} {limit}{inches}", if is_above { "more than" } else { "at most" })
        }
    }
}
