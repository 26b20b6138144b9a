//! A policy as the source of a doctrine.

use std::fmt::Write as _;

use scn_ir::{Program, Topic};
use scn_machine::DOUBLING;

use crate::coach::Coach;
use crate::policy::{Condition, Line, Slot};
use crate::probe::Book;
use crate::text::{self, rounded};
use crate::topics;
use crate::vocabulary::Reading;

pub fn doctrine(program: &Program, coach: &Coach<'_>, name: &str, doc: &[String]) -> String {
    let (book, policy) = (coach.book, &coach.policy);
    let mut lines: Vec<String> =
        policy.aims.iter().map(|&aim| text::memory(program, &book.aims[aim].it)).collect();
    if !policy.aims.is_empty() {
        lines.push("plan each decision {".to_owned());
        lines.push(format!("  if {} {{", text::on_map(program)));
        lines.extend(
            policy.aims.iter().map(|&aim| format!("    {}", text::sighting(&book.aims[aim].it))),
        );
        lines.extend(["  }", "}"].map(String::from));
    }
    let proposals: Vec<_> = policy.proposals.iter().map(|&id| &book.proposals[id].it).collect();
    for alike in proposals.chunk_by(|a, b| (a.action, &a.pick) == (b.action, &b.pick)) {
        let items: Vec<&str> = alike.iter().map(|it| &it.list[1..it.list.len() - 1]).collect();
        lines.push(text::proposal(program, alike[0], &format!("[{}]", items.join(", "))));
    }
    for ((topic, block), record) in topics::all(program).zip(&policy.blocks).zip(&coach.records) {
        // All the answers to a question get the same from a line with no term.
        let says_something = |line: &&Line| line.slot != 0 || !matches!(topic, Topic::Answer(_));
        let said = block.lines.iter().filter(says_something).filter(|_| record.all_decisions > 0.0);
        lines.extend(
            said.filter_map(|line| preference(program, book, topic, &block.slots[line.slot], line)),
        );
    }

    let mut text: String = doc.iter().flat_map(|sentence| ["/// ", sentence, "\n"]).collect();
    let sides: Vec<&str> = book.sides.iter().map(|&side| program.side_name(side)).collect();
    writeln!(text, "learned doctrine {name} for {} {{", sides.join(", ")).ok();
    text.extend(lines.iter().flat_map(|line| ["  ", line, "\n"]));
    text + "}\n"
}

fn preference(
    program: &Program,
    book: &Book,
    topic: Topic,
    slot: &Slot,
    line: &Line,
) -> Option<String> {
    let (term, points) =
        (&book.terms[slot.term].it, line.weight * DOUBLING as f32 / std::f32::consts::LN_2);
    if (points * slot.scale).abs() < 0.5 {
        return None;
    }
    let weight = match &term.amount {
        None => rounded(points.round()),
        Some(amount) if slot.centre == 0.0 || matches!(topic, Topic::Answer(_)) => {
            format!("{} * {amount}", rounded(points))
        }
        Some(amount) => {
            let (sign, inches) =
                (if slot.centre < 0.0 { '+' } else { '-' }, if term.is_length { "in" } else { "" });
            format!("{} * ({amount} {sign} {}{inches})", rounded(points), slot.centre.abs())
        }
    };
    let gauge = line.condition.map(|condition| &book.gauges[condition.gauge].it);
    let guard = gauge
        .filter(|it| it.needs_subject && topic == Topic::Pass)
        .map(|_| "$ is not none".to_owned());
    let when: Vec<String> = guard
        .into_iter()
        .chain(line.condition.map(|it| condition(book, it)))
        .chain(term.when.clone())
        .collect();
    Some(text::preference(
        program,
        topic,
        &weight,
        Some(&*when.join(" and ")).filter(|it| !it.is_empty()),
    ))
}

fn condition(book: &Book, Condition { gauge, limit, is_above }: Condition) -> String {
    match &book.gauges[gauge].it.reading {
        Reading::Flag { yes, no, .. } => if is_above { yes } else { no }.clone(),
        Reading::Number { value, is_length, .. } => {
            format!(
                "{value} {} {limit}{}",
                if is_above { ">" } else { "<=" },
                if *is_length { "in" } else { "" }
            )
        }
    }
}
