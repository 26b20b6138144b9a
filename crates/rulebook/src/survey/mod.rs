//! What is worked out from the whole program before any rulebook is made.
//!
//! This is the only part of the crate that is handed the whole program. It gives the rest ids,
//! numbers and views, and each reader's own [`KnownProgram`].

mod answers;
mod dead;
mod fold;
mod live;
mod openings;
mod reached;

use std::sync::Arc;

use scn_engine::{Fault, Game, Journal, Reader, Rules, View};
use scn_ir::*;

pub use self::answers::{About, Answers};
pub use self::dead::without_dead;
pub use self::fold::Folder;
pub use self::live::Live;
use self::openings::Openings;
pub use self::openings::{Force, Forces, reader_of};

pub struct Survey {
    rules: Arc<Rules>,
    openings: Openings,
    pub facts: Facts,
}

/// What holds for every reader.
pub struct Facts {
    pub live: Live,
    pub answers: Answers,
    /// The sides and seats that take part.
    pub parties: Vec<SideId>,
    /// A spectator's, with the sides but no map and no units.
    pub bare_view: View,
}

impl Survey {
    pub fn of(rules: &Arc<Rules>) -> Self {
        let live = reached::search(rules);
        let (answers, parties) = (Answers::of(rules, &live), rules.parties().collect());
        let view = Game::new(rules.clone(), Journal::off()).view(Reader::Spectator);
        let bare_view = View { map: None, units: Vec::new(), ..view };
        let facts = Facts { live, answers, parties, bare_view };
        Self { rules: rules.clone(), openings: Openings::of(rules), facts }
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn known_to(&self, clearance: Clearance) -> KnownProgram {
        self.rules.program.known_to(clearance, &self.rules.options)
    }

    /// Whether its author has written words for it, even if these options leave them out.
    pub(crate) fn is_worded(&self, rule: RuleId) -> bool {
        self.rules.program.wordings.iter().any(|wording| wording.about == Worded::Rule(rule))
    }

    /// Each side's as a reader sees it when set-up ends.
    pub fn forces(&self, known: &KnownProgram) -> Forces {
        let mut sides = known.clearance().sides.iter().copied();
        self.openings.forces(known, sides.find(|&side| known[side].role != SideRole::Seat))
    }

    /// That of whoever plays these sides.
    pub fn clearance(&self, sides: &[SideId]) -> Clearance {
        let own = Clearance::at_start(&self.rules.program, sides.iter().copied());
        let point_rows = self.rows_told_to(&own).collect();
        Clearance { point_rows, own_kinds: self.openings.kinds_of(sides), ..own }
    }

    /// The secret rows of points that are this reader's in every game.
    pub(crate) fn rows_told_to(&self, reader: &Clearance) -> impl Iterator<Item = RuleId> + use<> {
        let is_told = |&row: &RuleId| {
            self.facts.answers.sides(About::Knowers(row)).is_some_and(|to| reader.is_among(&to))
        };
        let rows = (0..self.rules.program.rules.len()).map(RuleId::new);
        rows.filter(is_told).collect::<Vec<_>>().into_iter()
    }

    /// A map as a spectator sees it, with no units.
    pub fn empty_map(&self, map: MapId) -> Result<View, Fault> {
        // A game that has not begun has its first map laid out.
        let mut program = Program::clone(&self.rules.program);
        program.maps.swap(0, map.index());
        let rules = Rules::for_brief_use(Arc::new(program), self.rules.options.clone())?;
        Ok(View { units: Vec::new(), ..Game::new(rules, Journal::off()).view(Reader::Spectator) })
    }

    /// The units that everyone sees start on the same spot of a map in every game.
    pub fn placed_on(&self, map: MapId, known: &KnownProgram) -> Vec<scn_engine::UnitView> {
        self.openings.placed_on(known, &known[map].title)
    }
}
