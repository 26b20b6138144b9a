//! A policy by the words of its lines, so that a lesson under other options can start from it.

use scn_ir::Program;
use serde::{Deserialize, Serialize};

use crate::coach::Coach;
use crate::policy::{Condition, Line, Slot};
use crate::probe::Book;
use crate::topics;
use crate::trial::Start;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    sides: Vec<String>,
    lines: Vec<Remembered>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Remembered {
    topic: String,
    term: String,
    centre: f32,
    scale: f32,
    /// The gauge's words, and the condition on it.
    condition: Option<(String, Condition)>,
    weight: f32,
}

impl Memory {
    pub fn of(program: &Program, Coach { book, policy, .. }: &Coach<'_>) -> Self {
        let remember = |(slot, line): (&Slot, &Line)| Remembered {
            topic: topics::written(program, book.terms[slot.term].it.topic),
            term: book.terms[slot.term].it.words.clone(),
            centre: slot.centre,
            scale: slot.scale,
            condition: line
                .condition
                .map(|it| (book.gauges[it.gauge].it.reading.words().to_owned(), it)),
            weight: line.weight,
        };
        let sides = book.sides.iter().map(|&side| program.side_name(side).to_owned()).collect();
        Self { sides, lines: policy.lines().map(remember).collect() }
    }

    pub fn is_for(&self, program: &Program, book: &Book) -> bool {
        book.sides.iter().any(|&side| self.sides.iter().any(|name| name == program.side_name(side)))
    }

    /// Gives a policy those of the lines that its book has words for, each times `share`.
    pub fn recall(
        &self,
        program: &Program,
        book: &Book,
        Start { policy, .. }: &mut Start,
        share: f32,
    ) {
        // What it had no line for has not earned one.
        policy
            .blocks
            .iter_mut()
            .flat_map(|block| block.lines.iter_mut().skip(1))
            .for_each(|line| line.weight = 0.0);
        for it in &self.lines {
            let mut topics = topics::all(program).enumerate();
            let Some((index, topic)) =
                topics.find(|(_, topic)| topics::written(program, *topic) == it.topic)
            else {
                continue;
            };
            let term = book.terms.iter().position(|term| {
                term.is_sound && term.it.topic == topic && term.it.words == it.term
            });
            let condition = it.condition.as_ref().map(|(words, condition)| {
                let gauge = book
                    .gauges
                    .iter()
                    .position(|gauge| gauge.is_sound && gauge.it.reading.words() == words)?;
                Some(Condition { gauge, ..*condition })
            });
            let (Some(term), None | Some(Some(_)), block) =
                (term, condition, &mut policy.blocks[index])
            else {
                continue;
            };
            let condition = condition.flatten();
            let aims = book.terms[term]
                .it
                .aim
                .into_iter()
                .chain(condition.and_then(|it| book.gauges[it.gauge].it.aim));
            if block.slots.is_empty() || aims.clone().any(|aim| !book.aims[aim].is_sound) {
                continue;
            }
            aims.for_each(|aim| include(&mut policy.aims, aim));
            for (id, proposal) in
                book.proposals.iter().enumerate().filter(|(_, proposal)| proposal.is_sound)
            {
                if proposal.it.aim.is_some() && proposal.it.aim == book.terms[term].it.aim {
                    include(&mut policy.proposals, id);
                }
            }
            let recalled = Slot::new(term, it.centre, it.scale);
            let slot = block.slots.iter().position(|slot| slot.term == term).unwrap_or_else(|| {
                block.add(recalled, None);
                block.slots.len() - 1
            });
            block.slots[slot] = recalled;
            let Some(line) = policy.line_for(index, slot, condition) else { continue };
            line.weight = share * it.weight;
            if book.aim_of_dash(line).is_some() {
                line.hunch = line.weight;
            }
        }
        policy.proposals.sort_unstable();
    }
}

fn include(ids: &mut Vec<usize>, id: usize) {
    if !ids.contains(&id) {
        ids.push(id);
    }
}
