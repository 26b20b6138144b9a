//! What is worked out from the whole program before any page is made.
//!
//! This is the only part of the crate that is handed the whole program. It gives the pages ids,
//! numbers and views, and each reader's own [`KnownProgram`].

mod answers;
mod arrivals;
mod dead;
mod fold;
mod live;
mod openings;
mod reached;

use std::sync::Arc;

use scn_engine::{Fault, Game, Journal, Reader, Rules, View};
use scn_ir::*;

pub use self::answers::{About, Answers};
use self::arrivals::Arrivals;
pub use self::arrivals::Piece;
pub use self::fold::Folder;
pub use self::live::Live;
pub use self::openings::{Force, Forces};
use self::openings::{Openings, reader_of};

pub struct Survey {
    rules: Arc<Rules>,
    openings: Openings,
    arrivals: Arrivals,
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

/// What one reader knows before play.
pub struct Papers {
    pub program: KnownProgram,
    pub forces: Forces,
    /// The counters to print.
    pub pieces: Vec<Piece>,
}

impl Survey {
    pub fn of(rules: &Arc<Rules>) -> Self {
        let live = reached::search(rules);
        let (answers, parties) = (Answers::of(rules, &live), rules.parties().collect());
        let arrivals = Arrivals::of(rules, &live.kinds);
        let view = Game::new(rules.clone(), Journal::off()).view(Reader::Spectator);
        let bare_view = View { map: None, units: Vec::new(), ..view };
        let facts = Facts { live, answers, parties, bare_view };
        Self { rules: rules.clone(), openings: Openings::of(rules), arrivals, facts }
    }

    pub fn papers(&self, clearance: Clearance, first_side: Option<SideId>) -> Papers {
        let program = self.rules.program.known_to(clearance, &self.rules.options);
        let pieces = self.arrivals.pieces(&program, |game| reader_of(game, &program, first_side));
        Papers { pieces, forces: self.openings.forces(&program, first_side), program }
    }

    /// That of whoever plays these sides.
    pub fn clearance(&self, sides: &[SideId]) -> Clearance {
        let program = &self.rules.program;
        let own = Clearance::at_start(program, sides.iter().copied());
        let is_told = |&row: &RuleId| {
            self.facts.answers.sides(About::Knowers(row)).is_some_and(|to| own.is_among(&to))
        };
        let point_rows = (0..program.rules.len()).map(RuleId::new).filter(is_told).collect();
        Clearance { point_rows, own_kinds: self.openings.kinds_of(sides), ..own }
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
