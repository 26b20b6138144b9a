//! The decisions that people have left to the umpire.

use scn_engine::Instruction;

use crate::standing::{StandingAnswer, StandingPass, Until};

#[derive(Debug, Default)]
pub struct Instructions {
    /// The latest on each matter.
    instructions: Vec<Instruction>,
    /// The place in the journal of each step that a standing answer or pass has taken.
    pub steps: Vec<usize>,
}

impl Instructions {
    /// It takes the place of an earlier one on the same matter.
    pub fn add(&mut self, instruction: &Instruction) {
        self.instructions.retain(|earlier| matter(earlier) != matter(instruction));
        self.instructions.push(instruction.clone());
    }

    /// Whether a seat's doctrine plays this turn.
    pub fn delegates(&self, name: &str, now: i64) -> bool {
        self.instructions.iter().any(
            |it| matches!(it, Instruction::Delegate { seat, turn } if seat == name && *turn == now),
        )
    }

    /// Whether a seat's doctrine plays this turn or a later one.
    pub fn delegates_from(&self, name: &str, now: i64) -> bool {
        self.instructions.iter().any(
            |it| matches!(it, Instruction::Delegate { seat, turn } if seat == name && *turn >= now),
        )
    }

    /// The interrupts that a seat passes at in this turn.
    pub fn passes(&self, name: &str, now: i64) -> impl Iterator<Item = StandingPass> {
        self.instructions.iter().filter_map(move |instruction| match instruction {
            Instruction::Pass { seat, action, last_turn }
                if seat == name && last_turn.is_none_or(|last| now <= last) =>
            {
                Some(StandingPass { action: action.clone(), until: Until::of(*last_turn) })
            }
            _ => None,
        })
    }

    /// The answers that stand for a seat in this turn.
    pub fn answers(&self, name: &str, now: i64) -> impl Iterator<Item = StandingAnswer> {
        self.instructions.iter().filter_map(move |instruction| match instruction {
            Instruction::Answer { seat, question, choice, label, last_turn }
                if seat == name && last_turn.is_none_or(|last| now <= last) =>
            {
                Some(StandingAnswer {
                    question: question.clone(),
                    choice: choice.clone(),
                    label: label.clone(),
                    until: Until::of(*last_turn),
                })
            }
            _ => None,
        })
    }

    /// Whether anyone has given a standing answer or pass.
    pub fn has_standing(&self) -> bool {
        let stands = |it| matches!(it, &Instruction::Pass { .. } | &Instruction::Answer { .. });
        self.instructions.iter().any(stands)
    }

    /// For when the journal has been cut back.
    pub fn forget_steps_from(&mut self, end: usize) {
        self.steps.retain(|&step| step < end);
    }

    /// Whether a seat has ever said what to do at an interrupt.
    pub fn mentions(&self, seat: &str, action: &str) -> bool {
        self.instructions.iter().any(|it| matter(it) == (seat, Matter::Interrupt(action)))
    }
}

#[derive(PartialEq)]
enum Matter<'a> {
    Turn,
    Interrupt(&'a str),
    Question(&'a str),
}

/// The seat, and what the instruction is about.
fn matter(instruction: &Instruction) -> (&str, Matter<'_>) {
    match instruction {
        Instruction::Delegate { seat, .. } | Instruction::Reclaim { seat } => (seat, Matter::Turn),
        Instruction::Pass { seat, action, .. } | Instruction::Ask { seat, action } => {
            (seat, Matter::Interrupt(action))
        }
        Instruction::Answer { seat, question, .. } | Instruction::Withdraw { seat, question } => {
            (seat, Matter::Question(question))
        }
    }
}
