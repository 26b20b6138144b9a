//! Bold changes to a policy, tried one at a time for a whole game, and adopted whole if they pay.
//!
//! Small steps cannot find them: a side that half means to carry a thing home does worse than one that
//! never starts.

use std::collections::{BTreeMap, BTreeSet};

use scn_ir::Topic;
use serde::{Deserialize, Serialize};

use crate::policy::{Block, Condition, Line, Policy};
use crate::probe::{Book, Entry};

/// The least that a gambit changes a weight by. It is more where that would not change what is done.
const BOLD: f32 = 6.0;
/// The logarithm of the odds that it aims for.
const SURE: f32 = 3.0;
/// An aim that a full move toward weighs more than this is part of the plan.
const DRAWN: f32 = 2.5;
/// A dash is first tried with so many turns to spare, for what may get in the way or remain to be
/// done. Once it is adopted, it is tried with these others.
const TURNS_TO_SPARE: u8 = 3;
const OTHER_TIMINGS: [u8; 4] = [0, 1, 3, 6];
/// What a full move weighs in a dash. That is more than several quests.
const HEADLONG: f32 = 8.0 * BOLD;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Gambit {
    /// Going all out for an aim, and giving one up.
    Quest(usize),
    Abandon(usize),
    /// Doing without a topic, and taking every chance of one.
    Vow(usize),
    Zeal(usize),
    /// Making no move.
    Stand,
    /// Dropping everything for an aim once a gauge says that there are only so many turns to spare.
    Dash {
        gauge: usize,
        spare: u8,
    },
    /// No longer doing so.
    Dawdle,
}

/// The kinds of gambit that may be tried only at some times.
#[derive(Clone, Copy)]
pub struct Leave {
    pub to_stand: bool,
    pub to_dash: bool,
    pub to_dawdle: bool,
}

/// What is added to the weight of a line, which need not be there yet.
struct Change {
    topic: usize,
    slot: usize,
    condition: Option<Condition>,
    amount: f32,
}

impl Change {
    fn always(topic: usize, slot: usize, amount: f32) -> Self {
        Self { topic, slot, condition: None, amount }
    }

    fn undoing((topic, Line { slot, condition, weight, .. }): (usize, Line)) -> Self {
        Self { topic, slot, condition, amount: -weight }
    }
}

/// How one side uses a topic in a game.
#[derive(Clone, Copy)]
pub struct Usage {
    pub chances: f32,
    pub taken: f32,
    /// The logarithm of its usual odds of being taken.
    pub odds: f32,
}

/// The lines that draw a move to an aim whatever the case, each as a topic and an index, with the aim.
pub fn journeys(book: &Book, policy: &Policy) -> Vec<(usize, usize, usize)> {
    let mut found = Vec::new();
    for (topic, block) in policy.blocks.iter().enumerate() {
        for (index, line) in block.lines.iter().enumerate() {
            let term = &book.terms[block.slots[line.slot].term].it;
            let is_journey = term.stride.is_some() && line.condition.is_none();
            found.extend(term.aim.filter(|_| is_journey).map(|aim| (topic, index, aim)));
        }
    }
    found
}

/// By aim: the most that a full move toward it weighs.
fn pulls(book: &Book, policy: &Policy) -> BTreeMap<usize, f32> {
    let mut pulls = BTreeMap::new();
    for (topic, index, aim) in journeys(book, policy) {
        let (block, pull) = (&policy.blocks[topic], pulls.entry(aim).or_insert(f32::MIN));
        *pull = pull.max(block.lines[index].weight * block.slots[block.lines[index].slot].scale);
    }
    pulls
}

/// Those to one aim, each with its topic and the length of a full move.
fn journeys_to(book: &Book, policy: &Policy, aim: usize) -> Vec<(usize, Line, f32)> {
    let look_up = |(topic, index, _): (usize, usize, usize)| {
        let Block { slots, lines } = &policy.blocks[topic];
        (topic, lines[index], slots[lines[index].slot].scale)
    };
    journeys(book, policy).into_iter().filter(|it| it.2 == aim).map(look_up).collect()
}

/// While time is short, the move that comes nearest to the gauge's aim is taken, unless the errand
/// can be done already.
fn dash(book: &Book, policy: &Policy, gauge: usize, spare: u8) -> Vec<Change> {
    let Some(aim) = book.gauges[gauge].it.aim else { return Vec::new() };
    let condition = Some(Condition { gauge, limit: spare.into(), is_above: false });
    let change = |topic, slot, amount| Change { topic, slot, condition, amount };
    let own = journeys_to(book, policy, aim);
    let longest = own.iter().map(|it| it.2).fold(1.0, f32::max);
    let moves = own.iter().map(|(topic, line, _)| change(*topic, line.slot, HEADLONG / longest));
    let errand = book.aims[aim].it.errand;
    moves.chain(errand.map(|topic| change(topic, 0, 1.5 * HEADLONG))).collect()
}

/// The lines of a policy's dash, each with its topic.
fn dashes(book: &Book, policy: &Policy) -> impl Iterator<Item = (usize, Line)> {
    let blocks = policy.blocks.iter().enumerate();
    let lines = blocks.flat_map(|(topic, block)| block.lines.iter().map(move |&it| (topic, it)));
    lines.filter(|(_, line)| book.aim_of_dash(line).is_some())
}

impl Gambit {
    /// Those that would change how a policy plays. `usage` is by topic.
    pub fn all(book: &Book, policy: &Policy, usage: &[Usage], leave: Leave) -> Vec<Self> {
        let (mut gambits, pulls) = (Vec::new(), pulls(book, policy));
        for (&aim, &pull) in &pulls {
            gambits.extend((pull < 2.0 * BOLD).then_some(Self::Quest(aim)));
            gambits.extend((pull > DRAWN).then_some(Self::Abandon(aim)));
        }
        gambits.extend((!gambits.is_empty() && leave.to_stand).then_some(Self::Stand));
        let dash = dashes(book, policy).find_map(|(_, line)| line.condition);
        if let Some(Condition { gauge, limit, .. }) = dash {
            let is_new =
                |&it: &u8| f32::from(it) > limit || f32::from(it) < limit && leave.to_dawdle;
            let timings = OTHER_TIMINGS.into_iter().filter(is_new);
            gambits.extend(timings.map(|spare| Self::Dash { gauge, spare }));
            gambits.extend(leave.to_dawdle.then_some(Self::Dawdle));
        }
        for (gauge, Entry { it, is_sound, .. }) in book.gauges.iter().enumerate() {
            let is_open = *is_sound && it.aim.is_some_and(|aim| pulls.contains_key(&aim));
            let is_free = dash.is_none_or(|it| leave.to_dawdle && it.gauge != gauge);
            if leave.to_dash && it.is_time_to_spare && is_open && is_free {
                gambits.push(Self::Dash { gauge, spare: TURNS_TO_SPARE });
            }
        }
        for (topic, (block, usage)) in policy.blocks.iter().zip(usage).enumerate() {
            let Some(bias) = block.slots.first() else { continue };
            let (is_used, is_missed) = (usage.taken > 0.15, usage.taken < 0.6 * usage.chances);
            if matches!(book.terms[bias.term].it.topic, Topic::Action(_)) {
                gambits
                    .extend((is_used && usage.taken < usage.chances).then_some(Self::Vow(topic)));
                gambits.extend((is_missed && usage.chances > 0.15).then_some(Self::Zeal(topic)));
            }
        }
        gambits
    }

    fn changes(self, book: &Book, policy: &Policy, usage: &[Usage]) -> Vec<Change> {
        let zeal = |topic: usize| (SURE - usage[topic].odds).max(BOLD);
        let vow = |topic: usize| Change::always(topic, 0, -(SURE + usage[topic].odds).max(BOLD));
        match self {
            Self::Quest(aim) => {
                let rivals = pulls(book, policy).into_iter().filter(|it| it.0 != aim);
                let pull = BOLD + 0.6 * rivals.map(|it| it.1).fold(0.0, f32::max);
                let own = journeys_to(book, policy, aim);
                let pull = pull.max(own.iter().map(|it| zeal(it.0)).fold(f32::MAX, f32::min));
                let draw = |(topic, line, stride): (usize, Line, f32)| {
                    Change::always(topic, line.slot, pull / stride)
                };
                own.into_iter().map(draw).collect()
            }
            Self::Abandon(aim) => {
                let own = journeys_to(book, policy, aim).into_iter();
                own.map(|(topic, line, _)| Change::undoing((topic, line))).collect()
            }
            Self::Vow(topic) => vec![vow(topic)],
            Self::Zeal(topic) => vec![Change::always(topic, 0, zeal(topic))],
            Self::Stand => {
                let topics = BTreeSet::from_iter(journeys(book, policy).iter().map(|it| it.0));
                topics.into_iter().map(vow).collect()
            }
            Self::Dash { gauge, spare } => dashes(book, policy)
                .map(Change::undoing)
                .chain(dash(book, policy, gauge, spare))
                .collect(),
            Self::Dawdle => dashes(book, policy).map(Change::undoing).collect(),
        }
    }

    pub fn apply(self, book: &Book, policy: &mut Policy, usage: &[Usage]) {
        for Change { topic, slot, condition, amount } in self.changes(book, policy, usage) {
            let Some(line) = policy.line_for(topic, slot, condition) else { continue };
            line.shift(amount);
            if line.weight == 0.0 {
                line.hunch = 0.0;
            }
        }
    }
}
