//! The decisions that people have left to the umpire.

use scn_engine::Instruction;

#[derive(Debug, Default)]
pub struct Instructions {
    /// The latest on each matter.
    instructions: Vec<Instruction>,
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

    /// The interrupts that a seat passes at in this turn, each with the last turn if it has one.
    pub fn passes(&self, name: &str, now: i64) -> impl Iterator<Item = (&str, Option<i64>)> {
        self.instructions.iter().filter_map(move |instruction| match instruction {
            Instruction::Pass { seat, action, last_turn }
                if seat == name && last_turn.is_none_or(|last| now <= last) =>
            {
                Some((action.as_str(), *last_turn))
            }
            _ => None,
        })
    }

    /// Whether a seat has ever said what to do at an interrupt.
    pub fn mentions(&self, seat: &str, action: &str) -> bool {
        self.instructions.iter().any(|it| matter(it) == (seat, Some(action)))
    }
}

/// The seat, and the interrupt if it is about one.
fn matter(instruction: &Instruction) -> (&str, Option<&str>) {
    match instruction {
        Instruction::Delegate { seat, .. } | Instruction::Reclaim { seat } => (seat, None),
        Instruction::Pass { seat, action, .. } | Instruction::Ask { seat, action } => {
            (seat, Some(action))
        }
    }
}
