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
        let mut preferences: Vec<Preference> = Vec::new();
        for new in said.map(|line| Preference::of(book, topic, &block.slots[line.slot], line)) {
            // A term can say what a condition does.
            match preferences.iter_mut().find(|it| it.amount == new.amount && it.when == new.when) {
                Some(alike) => alike.points += new.points,
                None => preferences.push(new),
            }
        }
        lines.extend(preferences.iter().filter_map(|it| it.written(program, topic)));
    }

    let mut text: String = doc.iter().flat_map(|sentence| ["/// ", sentence, "\n"]).collect();
    let sides: Vec<&str> = book.sides.iter().map(|&side| program.side_name(side)).collect();
    writeln!(text, "learned doctrine {name} for {} {{", sides.join(", ")).ok();
    text.extend(lines.iter().flat_map(|line| ["  ", line, "\n"]));
    text + "}\n"
}

/// A `prefer` line.
struct Preference {
    points: f32,
    /// What the points are for each 1 of, and by about how much that differs among options.
    amount: Option<String>,
    scale: f32,
    when: Vec<String>,
}

impl Preference {
    fn of(book: &Book, topic: Topic, slot: &Slot, line: &Line) -> Self {
        let term = &book.terms[slot.term].it;
        let centred = |amount: &String| {
            if slot.centre == 0.0 || matches!(topic, Topic::Answer(_)) {
                return amount.clone();
            }
            let (sign, inches) =
                (if slot.centre < 0.0 { '+' } else { '-' }, if term.is_length { "in" } else { "" });
            format!("({amount} {sign} {}{inches})", slot.centre.abs())
        };
        let gauge = line.condition.map(|condition| &book.gauges[condition.gauge].it);
        let guard = gauge.filter(|it| it.needs_subject && topic == Topic::Pass);
        let mut when = Vec::from_iter(guard.map(|_| "$ is not none".to_owned()));
        when.extend(
            line.condition.map(|it| condition(book, it)).into_iter().chain(term.when.clone()),
        );
        when.dedup();
        Self {
            points: line.weight * DOUBLING as f32 / std::f32::consts::LN_2,
            amount: term.amount.as_ref().map(centred),
            scale: slot.scale,
            when,
        }
    }

    /// None if it would make no difference.
    fn written(&self, program: &Program, topic: Topic) -> Option<String> {
        let weight = match &self.amount {
            None => rounded(self.points.round()),
            Some(amount) => format!("{} * {amount}", rounded(self.points)),
        };
        let when = (!self.when.is_empty()).then(|| self.when.join(" and "));
        ((self.points * self.scale).abs() >= 0.5)
            .then(|| text::preference(program, topic, &weight, when.as_deref()))
    }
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
