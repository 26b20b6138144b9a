//! Finds the lines of the log that a reader can do without: the list of what set-up has put on the
//! map, and a move or a removal that an order or a `say` has just told them of.
//!
//! It goes only by what that reader has witnessed, with units under the reader's own numbers. So a
//! line that is left out tells no more than one that is kept.

use scn_bytecode::Rules;
use scn_ir::{Announcements, NONE, SideId, TextPart, Type};
use scn_knowledge::gate::{KnownDecision, KnownState, KnownUnit, Order};
use scn_machine::Event;

/// What one reader has been told since the last order or heading.
#[derive(Clone, Debug, Default)]
pub struct Repeats {
    moves: Vec<ToldMove>,
    /// The reader's numbers for the units whose removal has been announced.
    removals: Vec<u32>,
    /// A ruling or a quiet order is being carried out, and only its effects will tell of it.
    is_unexplained: bool,
}

/// Some words about a unit that will stand for its next move, if that fits them.
#[derive(Clone, Debug)]
struct ToldMove {
    unit: u32,
    /// The places and points that they name.
    goals: Vec<i64>,
    /// The points that it is sent to, as the reader is told them.
    spots: Vec<String>,
    words: Words,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Words {
    Said,
    Order,
    /// An order that names another unit too, which on a table is something to make for.
    OrderWithOthers,
}

impl Repeats {
    /// Takes note of an order, if the reader sees it given.
    pub fn note_order(&mut self, decision: &KnownDecision<'_>, index: usize) {
        let Some(option) = decision.option(index) else { return };
        let is_unexplained = !option.is_narrated && matches!(option.order, Order::Action(..));
        *self = Self { is_unexplained, ..Self::default() };
        if !option.is_narrated {
            return;
        }
        let values = || option.values.iter().copied().chain(decision.subject());
        let mut units: Vec<_> = units_among(&decision.state, values()).collect();
        units.sort_unstable_by_key(|unit| unit.handle);
        units.dedup_by_key(|unit| unit.handle);
        let words = if units.len() > 1 { Words::OrderWithOthers } else { Words::Order };
        // An order does not say how its victim gives ground.
        let obeys = |side: Option<SideId>| side.is_none_or(|side| side == decision.side());
        let goals = goals_among(values());
        let points = values().filter(|(ty, _)| **ty == Type::Point);
        let spots = Vec::from_iter(points.map(|(_, it)| decision.state.namer().position(it)));
        // Of a group, the figure that takes the order shows how far they all get.
        let leads = |unit: &KnownUnit<'_>| {
            units.len() == 1 || decision.subject() == Some((&Type::Unit, unit.id))
        };
        let told = |unit: &KnownUnit<'_>| ToldMove {
            unit: unit.handle,
            goals: goals.clone(),
            spots: if leads(unit) { spots.clone() } else { Vec::new() },
            words,
        };
        self.moves.extend(units.iter().filter(|unit| obeys(unit.side)).map(told));
    }

    /// Takes note of an event that the reader hears of, and says whether its line can be left out.
    pub fn spares(&mut self, rules: &Rules, state: &KnownState<'_>, event: &Event<'_>) -> bool {
        let is_scenery = state.is_in_setup() && !self.is_unexplained;
        match *event {
            Event::TurnBegun | Event::PhaseBegun { .. } => *self = Self::default(),
            Event::Ruled => *self = Self { is_unexplained: true, ..Self::default() },
            Event::Said { parts, values } => {
                self.note_words(&rules.program.announcements, state, parts, values);
            }
            Event::Created(_) | Event::Concealed { .. } => return is_scenery,
            Event::Moved { unit, from } => {
                let is_table = rules.program.is_on_table();
                let spot = |at| state.namer().position(at);
                let is_told = state
                    .unit(unit)
                    .is_some_and(|it| self.take_move(it, from, is_table.then(|| spot(it.at))));
                let is_too_short =
                    is_table && state.unit(unit).is_some_and(|it| spot(it.at) == spot(from));
                return is_told || is_scenery || is_too_short;
            }
            Event::Removed(unit) => {
                let is_told = state.unit(unit).is_some_and(|it| self.removals.contains(&it.handle));
                return is_told || is_scenery;
            }
            _ => {}
        }
        false
    }

    fn note_words(
        &mut self,
        announced: &Announcements,
        state: &KnownState<'_>,
        parts: &[TextPart],
        values: &[i64],
    ) {
        let blanks = || parts.iter().filter_map(TextPart::value).zip(values.iter().copied());
        for (blank, value) in blanks().filter(|(blank, _)| blank.ty == Type::Unit) {
            let Some(unit) = state.unit(value).map(|unit| unit.handle) else { continue };
            if announced.moves.contains(&blank.span) {
                let goals = goals_among(blanks().map(|(blank, value)| (&blank.ty, value)));
                self.moves.retain(|earlier| earlier.unit != unit);
                self.moves.push(ToldMove { unit, goals, spots: Vec::new(), words: Words::Said });
            }
            if announced.removals.contains(&blank.span) {
                self.removals.push(unit);
            }
        }
    }

    /// Whether a move has been told. Words stand for one move only. On a table, `spot` is where it ends.
    fn take_move(&mut self, unit: KnownUnit<'_>, from: i64, spot: Option<String>) -> bool {
        let Some(index) = self.moves.iter().position(|told| told.unit == unit.handle) else {
            return false;
        };
        let ToldMove { goals, spots, words, .. } = self.moves.swap_remove(index);
        let Some(spot) = spot else {
            // Players follow a game on a grid by its cells, so a move that ends elsewhere is news.
            return goals.contains(&unit.at) || (words == Words::Said && unit.at == NONE);
        };
        match words {
            // An order that names a point would read as if the figure had got there.
            _ if !spots.is_empty() => spots.contains(&spot),
            Words::Said => true,
            Words::Order => !goals.is_empty(),
            Words::OrderWithOthers => !goals.is_empty() || from != NONE,
        }
    }
}

/// The units that some values name, alone or in lists, as far as the reader sees them.
fn units_among<'a, 't>(
    state: &KnownState<'a>,
    values: impl Iterator<Item = (&'t Type, i64)>,
) -> impl Iterator<Item = KnownUnit<'a>> {
    let ids = values.flat_map(|(ty, value)| match ty {
        Type::Unit => vec![value],
        Type::List(item) if **item == Type::Unit => state.list(value).to_vec(),
        _ => Vec::new(),
    });
    ids.filter_map(|id| state.unit(id))
}

fn goals_among<'t>(values: impl Iterator<Item = (&'t Type, i64)>) -> Vec<i64> {
    let goals = values.filter(|(ty, _)| matches!(ty, Type::Place | Type::Point));
    goals.map(|(_, goal)| goal).collect()
}
