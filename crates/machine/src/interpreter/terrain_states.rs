//! What the rules of movement and sight make of a table's terrain, for each state that it has been in.
//!
//! Doors open and shut, and each game of a batch begins with them as the last did. So answers are
//! kept under all the values that they could depend on, and not merely until the next change.

use rustc_hash::FxHashMap;
use scn_bytecode::Rules;
use scn_bytecode::sides::Mask;
use scn_ir::{KindId, MovementId};
use scn_space::table::ProfileId;

use crate::state::World;

/// The most values in all the states that are remembered, before they are forgotten.
const MAX_VALUES: usize = 200_000;
const MAX_STATES: usize = 1000;

/// All that a fixed rule of movement can tell about a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mover {
    pub movement: Option<MovementId>,
    pub kind: KindId,
    /// Whose knowledge the answer depends on, and whether they know the unit's kind.
    pub mask: Mask,
    pub is_known: bool,
}

/// What has been found out about the terrain in one state.
#[derive(Debug, Default)]
pub struct Answers {
    pub profiles: Vec<(Mover, ProfileId)>,
    /// For whose knowledge it depends on: which features block sight.
    pub opaque: Vec<(Mask, Vec<bool>)>,
}

#[derive(Debug, Default)]
pub struct TerrainStates {
    /// The edition that was last looked at, and the index of its answers.
    current: Option<(u64, usize)>,
    indexes: FxHashMap<Vec<i64>, usize>,
    answers: Vec<Answers>,
    state: Vec<i64>,
}

impl TerrainStates {
    /// The answers for the terrain as it is. `edition` must differ whenever that may have changed.
    #[inline]
    pub fn answers(&mut self, rules: &Rules, world: &World, edition: u64) -> &mut Answers {
        let index = match self.current {
            Some((seen, index)) if seen == edition => index,
            _ => self.look_up(rules, world),
        };
        self.current = Some((edition, index));
        &mut self.answers[index]
    }

    #[inline(never)]
    fn look_up(&mut self, rules: &Rules, world: &World) -> usize {
        describe(rules, world, &mut self.state);
        if let Some(&index) = self.indexes.get(&self.state) {
            return index;
        }
        if self.answers.len() >= MAX_STATES.min(MAX_VALUES / self.state.len()) {
            self.indexes.clear();
            self.answers.clear();
        }
        self.indexes.insert(self.state.clone(), self.answers.len());
        self.answers.push(Answers::default());
        self.answers.len() - 1
    }
}

/// Replaces `state` with the values of the places that the rules could read, and who knows them.
fn describe(rules: &Rules, world: &World, state: &mut Vec<i64>) {
    let (layout, store) = (&rules.layout, &world.store);
    state.clear();
    state.push(world.map);
    for field in rules.code.entries.terrain_fields.iter().map(|id| &layout.fields[id.index()]) {
        let Some(offset) = field.offset else { continue };
        state.extend(field.secret_rules.map(|secret| i64::from(world.knowers[secret.index()])));
        for place in 0..world.board(rules).map_or(0, |board| board.place_count()) {
            let cell = layout.places.row(place) + usize::from(offset);
            if field.is_list {
                state.push(store.list(cell).len() as i64);
                state.extend(store.list(cell));
            } else {
                state.push(store.cells[cell]);
            }
            state.extend(field.secret_to.map(|_| store.cells[cell + 1]));
        }
    }
}
