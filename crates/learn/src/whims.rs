//! Each side plays each game with its weights a little off, at random, and they are then moved toward
//! the whims that did well. A whim holds for a whole game, so it tries plans that no run of lots would
//! come upon, such as marching everyone to one place. For a decision that comes up hundreds of times it
//! also says far more than the lots do.

use scn_engine::Stream;
use scn_ir::Topic;

use crate::gambits::journeys;
use crate::policy::Policy;
use crate::probe::Book;

/// A topic that a side meets oftener than this in a game has whims.
pub const FREQUENT: f32 = 3.0;
/// What a whim adds to the weight of a full move toward an aim, and to that of another line.
const AIM: f32 = 2.0;
const LINE: f32 = 1.8;

/// The ways in which one school's policy may be off in a round.
#[derive(Clone, Default)]
pub struct Whims {
    /// Each is some lines, by topic and index, with what it adds to them.
    ways: Vec<Vec<(usize, usize, f32)>>,
}

impl Whims {
    /// An aim's lines go together, whichever action moves toward it.
    pub fn of(book: &Book, policy: &Policy, is_frequent: &[bool]) -> Self {
        let (mut ways, journeys) = (vec![Vec::new(); book.aims.len()], journeys(book, policy));
        for (topic, block) in policy.blocks.iter().enumerate().filter(|it| is_frequent[it.0]) {
            for (index, line) in block.lines.iter().enumerate() {
                let slot = &block.slots[line.slot];
                let is_question = matches!(book.terms[slot.term].it.topic, Topic::Answer(_));
                match journeys.iter().find(|it| (it.0, it.1) == (topic, index)) {
                    Some(&(.., aim)) => ways[aim].push((topic, index, AIM / slot.scale)),
                    None if index == 0 && is_question => {}
                    None => ways.push(vec![(topic, index, LINE / slot.scale)]),
                }
            }
        }
        ways.retain(|lines| !lines.is_empty());
        Self { ways }
    }

    pub fn count(&self) -> usize {
        self.ways.len()
    }

    /// Gives a policy some whims, and says how much of each way.
    pub fn indulge(&self, policy: &mut Policy, strength: f32, stream: &mut Stream) -> Vec<f32> {
        let signs: Vec<f32> =
            self.ways.iter().map(|_| [-1.2, 0.0, 0.0, 0.0, 0.0, 1.2][stream.below(6)]).collect();
        for (lines, sign) in self.ways.iter().zip(&signs) {
            for &(topic, line, amount) in lines {
                policy.blocks[topic].lines[line].weight += sign * strength * amount;
            }
        }
        signs
    }

    /// `errors` says of each way by how many standard errors its games did better. A weight is also
    /// drawn toward zero, where it stays unless the games keep speaking for it.
    pub fn follow(&self, policy: &mut Policy, errors: &[f32], pace: f32, drag: f32) {
        for (lines, errors) in self.ways.iter().zip(errors) {
            for &(topic, line, amount) in lines {
                let drag = if line == 0 { 0.0 } else { drag * pace * amount };
                let weight = &mut policy.blocks[topic].lines[line].weight;
                let moved = *weight + pace * errors.clamp(-3.0, 3.0) * amount;
                *weight = moved.signum() * (moved.abs() - drag).max(0.0);
            }
        }
    }
}
