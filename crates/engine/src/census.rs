//! What a playtest counts in a game. All of it is the referee's knowledge.

use scn_ir::*;
use scn_space::table::Point;

use scn_bytecode::sides::Reader;
use scn_knowledge::view::View;
use scn_machine::state::Life;
use scn_record::Journal;

use crate::game::Game;

/// Where a unit stands, or last stood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    /// The index of a place on the map.
    Cell(u32),
    /// Whole inches east and south on a table.
    Inches(u32, u32),
}

impl Game {
    pub fn map_in_use(&self) -> Option<MapId> {
        u32::try_from(self.state.world.map).ok().map(MapId)
    }

    /// Every unit that there has been, in order: its side and spot if it has both, and whether it
    /// has been removed.
    pub fn census(&self) -> impl Iterator<Item = (Option<(SideId, Spot)>, bool)> {
        let world = &self.state.world;
        let inches = |length: i32| (i64::from(length) / INCH) as u32;
        world.units.iter().map(move |unit| {
            let spot = match world.crowds.is_empty() {
                true => u32::try_from(unit.at).ok().map(Spot::Cell),
                false => Point::unpack(unit.at).map(|at| Spot::Inches(inches(at.x), inches(at.y))),
            };
            (u32::try_from(unit.side).ok().map(SideId).zip(spot), unit.life == Life::Removed)
        })
    }

    /// A map as it is laid out, before any set-up.
    pub fn bare_map(&self, map: MapId) -> Option<View> {
        let mut game = Game::new(self.rules.clone(), Journal::off());
        game.state.world.lay_out(&self.rules, map.0.into()).ok()?;
        Some(game.view(Reader::Referee))
    }
}
