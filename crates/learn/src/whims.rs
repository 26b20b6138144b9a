//! Each side plays each game with its weights a little off, at random, and they are then moved toward
//! the whims that did well. A whim holds for a whole game, so it tries plans that no run of lots would
//! come upon, such as marching everyone to one place. For a decision that comes up hundreds of times it
//! also says far more than the lots do.

use scn_engine::Stream;
use scn_ir::Topic;

use crate::policy::Policy;
use crate::probe::Book;
use crate::weighing::uniform;

/// A topic that a side meets oftener than this in a game has whims, and an action that it meets
/// oftener than that can be forsworn.
pub const FREQUENT: f32 = 3.0;
const RARE: f32 = 0.5;
/// What a whim adds to the weight of a full move toward an aim, and to that of another line.
const AIM: f32 = 2.0;
const LINE: f32 = 1.8;
/// So many whims at once make a quest.
const QUEST: f32 = 4.0;
/// How many vows there are for each quest.
const VOWS: f32 = 0.5;

/// The ways in which one school's policy may be off in a round.
#[derive(Clone, Default)]
pub struct Whims {
    /// Each is some lines, by topic and index, with what it adds to them.
    ways: Vec<Vec<(usize, usize, f32)>>,
    /// How many of the first are those of aims.
    aims: usize,
    /// Those that are an action's own weight, where it is no move.
    deeds: Vec<usize>,
}

impl Whims {
    /// An aim's lines go together, whichever action moves toward it.
    pub fn of(book: &Book, policy: &Policy, frequencies: &[f32]) -> Self {
        let mut ways = vec![Vec::new(); book.aims.len()];
        // In a game of a few decisions, lots try everything, and a vow would only mislead the rival.
        let (mut deeds, is_long) = (Vec::new(), frequencies.iter().any(|&times| times > FREQUENT));
        for (topic, block) in policy.blocks.iter().enumerate() {
            let terms = || block.slots.iter().map(|slot| &book.terms[slot.term].it);
            let is_deed = is_long
                && frequencies[topic] > RARE
                && terms().next().is_some_and(|it| matches!(it.topic, Topic::Action(_)))
                && terms().all(|it| it.stride.is_none() || it.hunch.is_none());
            deeds.extend(is_deed.then_some(ways.len()));
            let swayed = if frequencies[topic] > FREQUENT { usize::MAX } else { is_deed.into() };
            for (index, line) in block.lines.iter().enumerate().take(swayed) {
                let (slot, term) =
                    (&block.slots[line.slot], &book.terms[block.slots[line.slot].term].it);
                match term.aim.filter(|_| term.stride.is_some() && line.condition.is_none()) {
                    Some(aim) => ways[aim].push((topic, index, AIM / slot.scale)),
                    None if index == 0 && matches!(term.topic, Topic::Answer(_)) => {}
                    None => ways.push(vec![(topic, index, LINE / slot.scale)]),
                }
            }
        }
        let aims = ways[..book.aims.len()].iter().filter(|lines| !lines.is_empty()).count();
        ways.retain(|lines| !lines.is_empty());
        deeds.iter_mut().for_each(|way| *way -= book.aims.len() - aims);
        Self { ways, aims, deeds }
    }

    pub fn count(&self) -> usize {
        self.ways.len()
    }

    /// Gives a policy some whims, and says how much of each way. With the chance `quests`, one
    /// aim gets much. Now and then it also vows to do without an action: lots only ever put one off
    /// for a turn, which seldom shows that it was better left alone.
    pub fn indulge(
        &self,
        policy: &mut Policy,
        strength: f32,
        quests: f32,
        stream: &mut Stream,
    ) -> Vec<f32> {
        let mut signs: Vec<f32> =
            self.ways.iter().map(|_| [-1.2, 0.0, 0.0, 0.0, 0.0, 1.2][stream.below(6)]).collect();
        if self.aims > 0 && uniform(stream) < quests {
            signs[stream.below(self.aims)] = QUEST;
        }
        if !self.deeds.is_empty() && uniform(stream) < VOWS * quests {
            signs[self.deeds[stream.below(self.deeds.len())]] = -QUEST;
        }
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
