//! Picks the few effects of an order that matter most, and says what they rest on.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use scn_diagnostic::{join_and, plural};
use scn_ir::*;
use scn_machine::state::Lists;
use serde::Serialize;
use ts_rs::TS;

use super::effects::{Change, Effect, Subject};
use super::futility;
use super::phrases::Phrases;
use super::prospects::{Prospects, Spread};
use super::rehearsal::Rehearsal;
use super::witness::Doubts;
use crate::gate::KnownState;

const MAX_CONSEQUENCES: usize = 8;
/// If more of a side's units than this may meet one fate, they are counted and not named.
const MAX_NAMED: usize = 3;
const MAX_SECRETS_NAMED: usize = 3;

/// What a whole order would do, as far as its seat can tell.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Forecast {
    /// The most important first. Each has its own chance, so they need not add up to 100.
    pub consequences: Vec<Consequence>,
    /// Whether every way that the order could go was followed to its end.
    pub exact: bool,
    /// How many times it was tried, if the chances are estimates.
    pub trials: Option<usize>,
    /// Whether something that the seat does not know could make it go otherwise.
    pub depends_on_secret: bool,
    /// The first consequence then says so.
    pub achieves_nothing: bool,
    /// Whether it surely does no more than move or mark the side's own units.
    pub routine: bool,
    /// Sentences on what the chances rest on.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Consequence {
    pub text: String,
    pub percent: f64,
}

/// From what matters most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Futility,
    Ending,
    Loss,
    Allegiance,
    Points,
    Harm,
    State,
    Stores,
    News,
    Shove,
    OwnMove,
    OwnMark,
}

struct Line {
    rank: Rank,
    percent: f64,
    text: String,
}

impl Default for Forecast {
    /// For a pass or an answer, of which nothing is foretold.
    fn default() -> Self {
        Self {
            consequences: Vec::new(),
            exact: true,
            trials: None,
            depends_on_secret: false,
            achieves_nothing: false,
            routine: true,
            notes: Vec::new(),
        }
    }
}

impl Forecast {
    pub fn of(rehearsal: &Rehearsal, prospects: &Prospects, is_sampled: bool) -> Self {
        let (lists, order) = (&Lists::default(), &rehearsal.order);
        let before = rehearsal.known(&order.world, lists);
        let read = |field, owner| {
            order.world.read(&rehearsal.game.rules, order.seat, field, owner).unwrap_or(0)
        };
        let program = before.program();
        let phrases =
            Phrases { program: &program, namer: before.namer(), read: &read, side: order.side };
        let mut lines =
            Wording { prospects, phrases, before: &before, target: order.target }.lines();

        // Where only answers tell the branches apart, a chance would mean nothing.
        if !prospects.has_chance {
            lines.retain(|line| line.percent == 100.0);
        }
        let futility = futility::of(rehearsal, prospects).filter(|_| !is_sampled);
        let achieves_nothing = futility.is_some();
        lines.extend(futility.map(|text| Line { rank: Rank::Futility, percent: 100.0, text }));
        if lines.iter().all(|line| line.rank == Rank::OwnMark) {
            let said = rehearsal.said.iter().take(MAX_NAMED).cloned();
            lines.extend(said.map(|text| Line { rank: Rank::OwnMove, percent: 100.0, text }));
        }
        lines.sort_by(|a, b| a.rank.cmp(&b.rank).then(b.percent.total_cmp(&a.percent)));
        let routine = prospects.branches() == 1
            && prospects.cut.branches == 0
            && lines.iter().all(|line| line.rank >= Rank::OwnMove);

        let blank = blank(prospects, order.side, lines.iter().any(|line| line.percent == 100.0));
        let room = MAX_CONSEQUENCES - usize::from(blank.is_some());
        let left_out =
            lines.drain(room.min(lines.len())..).filter(|it| it.rank < Rank::OwnMove).count();
        let sentences = lines
            .into_iter()
            .map(|line| Consequence { text: sentence(&line.text), percent: line.percent });
        let trials = is_sampled.then_some(prospects.branches());
        let mut notes = notes(rehearsal, prospects, trials);
        notes.extend(
            (left_out > 0).then(|| format!("Left out: {}.", plural(left_out, "lesser effect"))),
        );
        Self {
            consequences: sentences.chain(blank).collect(),
            exact: !is_sampled && prospects.cut.branches == 0,
            trials,
            depends_on_secret: !rehearsal.secrets().is_empty()
                || rehearsal.witness.doubts != Doubts::default(),
            achieves_nothing,
            routine,
            notes,
        }
    }
}

fn sentence(text: &str) -> String {
    let stop = if text.ends_with(['.', '!', '?']) { "" } else { "." };
    format!("{}{stop}", capitalised(text))
}

/// The chance that nothing happens but what is certain to.
fn blank(prospects: &Prospects, side: i64, follows_others: bool) -> Option<Consequence> {
    let is_certain = |(effect, spread): &(&Effect, &Spread)| {
        effect.is_outcome(side) && prospects.is_certain(spread.share)
    };
    let weight = prospects.by_count.get(&prospects.effects.iter().filter(is_certain).count())?;
    let percent = prospects.percent(*weight);
    let text = if follows_others { "Nothing more comes of it." } else { "Nothing comes of it." };
    (prospects.has_chance && percent < 100.0)
        .then(|| Consequence { text: text.to_owned(), percent })
}

fn notes(rehearsal: &Rehearsal, prospects: &Prospects, trials: Option<usize>) -> Vec<String> {
    let (mut notes, doubts) = (Vec::new(), rehearsal.witness.doubts);
    let secrets = join_and(rehearsal.secrets().iter().take(MAX_SECRETS_NAMED));
    if !secrets.is_empty() && prospects.is_certain(prospects.cut) {
        notes.push(format!("The outcome rests on what you do not know: {secrets}."));
    } else if !secrets.is_empty() && prospects.has_chance {
        let percent = prospects.percent(prospects.cut.weight).round().clamp(1.0, 99.0);
        notes.push(format!(
            "In {percent}% of cases the rest turns on what you do not know, and is left out: {secrets}."
        ));
    } else if !secrets.is_empty() {
        notes.push(format!("The outcome may rest on what you do not know: {secrets}."));
    }
    if rehearsal.has_failed {
        notes.push("It cannot be worked out to its end.".to_owned());
    }

    let mut assumed: Vec<String> = [
        (doubts.units, "no hidden or masked unit makes a difference"),
        (doubts.rules, "a secret rule that it sets off does nothing"),
        (doubts.points, "there are no secret points"),
    ]
    .into_iter()
    .filter(|&(is_doubted, _)| is_doubted)
    .map(|(_, clause)| clause.to_owned())
    .chain(rehearsal.assumptions.iter().cloned())
    .collect();
    match join_and(&rehearsal.questions) {
        questions if questions.is_empty() => {}
        questions if prospects.has_chance => {
            assumed.push(format!("any answer to {questions} is as likely as another"))
        }
        questions => notes.push(format!("The rest depends on the answer to {questions}.")),
    }
    if !assumed.is_empty() {
        notes.push(format!("This assumes that {}.", assumed.join(", and that ")));
    }
    if prospects.leads_to_orders {
        notes.push("It leads on to more play, which is left out.".to_owned());
    }
    match trials {
        Some(trials) => notes.push(format!("Estimated from {}.", plural(trials, "trial"))),
        None if prospects.has_chance && prospects.cut.branches == 0 => {
            notes.push("Exact odds.".to_owned())
        }
        None => {}
    }
    notes
}

/// Makes a line of each effect, with units that fare alike taken together.
struct Wording<'a> {
    prospects: &'a Prospects,
    phrases: Phrases<'a>,
    before: &'a KnownState<'a>,
    target: Option<i64>,
}

impl Wording<'_> {
    fn lines(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        for (Effect { change, subject }, spread) in &self.prospects.effects {
            match *subject {
                Subject::Unit(..) => {}
                Subject::UnitsOf(side) => lines.extend(self.of_units(side, change, spread)),
                _ => {
                    let text = self.phrases.of_other(*subject, change, &spread.amounts);
                    lines.push(self.line(rank(change, None, true), spread, text));
                }
            }
        }
        lines
    }

    fn line(&self, rank: Rank, spread: &Spread, text: String) -> Line {
        Line { rank, percent: self.prospects.percent(spread.share.weight), text }
    }

    fn of_units(&self, side: i64, change: &Change, counts: &Spread) -> Vec<Line> {
        let befallen = self.before.units().filter_map(|unit| {
            let effect =
                Effect { change: change.clone(), subject: Subject::Unit(side, unit.handle) };
            let title = unit.kind.map_or("something", |kind| kind.title);
            Some(((unit.id, title), self.prospects.effects.get(&effect)?))
        });
        let (sure, unsure): (Vec<_>, Vec<_>) =
            befallen.partition(|(_, it)| self.prospects.is_certain(it.share));
        let (is_own, mut lines) = (Some(side == self.phrases.side), Vec::new());
        let unsure_rank = rank(change, is_own, false);
        let is_counted = unsure.len() > MAX_NAMED || unsure.len() > 1 && unsure_rank > Rank::Points;
        if let Some((_, first)) = sure.first().filter(|_| !is_counted) {
            let (units, mut amounts) =
                (Vec::from_iter(sure.iter().map(|it| it.0)), BTreeMap::new());
            for (&amount, weight) in sure.iter().flat_map(|(_, spread)| &spread.amounts) {
                *amounts.entry(amount).or_default() += weight;
            }
            let text = self.phrases.of_units(&units, change, &amounts);
            let is_fixed = sure.iter().all(|(_, spread)| spread.amounts.len() == 1);
            lines.push(self.line(rank(change, is_own, is_fixed), first, text));
        }
        if is_counted {
            let text = self.phrases.of_some_units(side, change, &counts.amounts);
            lines.push(self.line(unsure_rank, counts, text));
        }
        for (unit, spread) in unsure {
            if !is_counted || self.target == Some(unit.0) && unsure_rank <= Rank::State {
                lines.push(self.line(
                    unsure_rank,
                    spread,
                    self.phrases.of_units(&[unit], change, &spread.amounts),
                ));
            }
        }
        lines
    }
}

/// `is_own` says of a unit whether it is on the side that gives the order.
fn rank(change: &Change, is_own: Option<bool>, is_certain: bool) -> Rank {
    match change {
        Change::Ends(..) => Rank::Ending,
        Change::Removed(_) => Rank::Loss,
        Change::Joins(_) | Change::Passes(_) => Rank::Allegiance,
        Change::Scores(_) => Rank::Points,
        Change::Shifts(..) | Change::Becomes(..) if is_own == Some(true) && is_certain => {
            Rank::OwnMark
        }
        Change::Becomes(_, None) if is_own == Some(true) => Rank::OwnMark,
        Change::Shifts(..) | Change::Becomes(..) if is_own.is_none() => Rank::Stores,
        Change::Shifts(..) => Rank::Harm,
        Change::Becomes(..) => Rank::State,
        Change::Created(_) | Change::Leaves => Rank::Stores,
        Change::Learnt(_) | Change::Revealed | Change::Hidden | Change::Masked => Rank::News,
        Change::CardGained(..) | Change::CardLost(..) | Change::EndsTurn => Rank::News,
        Change::Moves | Change::Enters if is_own == Some(true) && is_certain => Rank::OwnMove,
        Change::Moves | Change::Enters => Rank::Shove,
    }
}
