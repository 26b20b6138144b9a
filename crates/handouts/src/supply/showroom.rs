//! A game with every unit that is to be printed in it, so that each reader can be shown them.

use std::collections::{BTreeMap, BTreeSet};

use scn_engine::{Game, Journal, Reader, Rules, UnitView, Visibility, World};
use scn_ir::*;
use scn_rulebook::reader_of;

use super::trials::lots;
use super::{Basis, Lot, Piece};

pub struct Showroom {
    /// With the units at full strength, and with them reduced.
    sides: [Game; 2],
    /// So many of its units are from the set-up.
    first_units: usize,
}

impl Showroom {
    /// Adds to the units that a game starts with until there are enough of each lot.
    pub fn of(
        mut game: Game,
        counts: impl Iterator<Item = (Lot, usize)>,
        hidden: &BTreeSet<Lot>,
    ) -> Self {
        let rules = game.rules().clone();
        let world = game.edit_world();
        // A secret that one set-up happened to reveal is nobody's to know beforehand.
        world.knowers = Game::new(rules.clone(), Journal::off()).state().world.knowers.clone();
        let there = lots(world, 0);
        for (lot @ (side, kind), count) in counts {
            let held = (0..).zip(&there).filter(|&(id, it)| *it == lot && world.is_in_play(id));
            for _ in held.count()..count {
                let side = side.map_or(NONE, |side| side.0.into());
                if let Ok(id) = world.create(&rules, kind.0.into(), side, NONE)
                    && hidden.contains(&lot)
                {
                    world.units[id as usize].set_visibility(Visibility::Hidden);
                    world.update_numberings(id as u32);
                }
            }
        }
        let turned = |to_back: bool| {
            let mut copy = Game::new(rules.clone(), Journal::off());
            copy.restore(game.state(), game.journal());
            for id in 0..copy.state().world.units.len() as i64 {
                turn_over(copy.edit_world(), &rules, id, to_back);
            }
            copy
        };
        Self { sides: [false, true].map(turned), first_units: there.len() }
    }

    /// The units that a reader sees for what they are. Their numbers and bases are left to fill in.
    pub fn seen_by(
        &self,
        known: &KnownProgram,
        first_side: Option<SideId>,
    ) -> BTreeMap<Lot, Vec<Piece>> {
        let [game, turned] = &self.sides;
        let reader = reader_of(game, known, first_side);
        let (fronts, backs) = (faces(game, reader), faces(turned, reader));
        let (world, masks) = (&game.state().world, faces(game, Reader::Spectator));
        let mut seen: BTreeMap<Lot, Vec<Piece>> = BTreeMap::new();
        for (id, (unit, (side, kind))) in world.units.iter().zip(lots(world, 0)).enumerate() {
            let is_open = unit.visibility == Visibility::Public;
            let is_own = known.clearance().is_among(side.as_slice());
            let Some(front) = fronts.get(&id) else { continue };
            if known.knows(known[kind].rule) && (is_open || is_own) {
                seen.entry((side, kind)).or_default().push(Piece {
                    side,
                    kind,
                    number: 0,
                    basis: Basis::Stated,
                    front: front.clone(),
                    reduced: backs.get(&id).filter(|back| *back != front).cloned(),
                    mask: masks.get(&id).filter(|_| !is_open).cloned(),
                    is_hidden: unit.visibility == Visibility::Hidden,
                    opening_values: (id < self.first_units)
                        .then(|| values(game, known, reader, id as i64)),
                });
            }
        }
        seen
    }
}

/// Those of a unit's values that the reader knows, and that mean the same outside this game.
fn values(game: &Game, known: &KnownProgram, reader: Reader, id: i64) -> BTreeMap<FieldId, i64> {
    let (rules, world) = (game.rules(), &game.state().world);
    let viewpoint = world.viewpoint(reader);
    let value = |(field, start): &(FieldId, Expr)| {
        use Type::*;
        let is_plain = matches!(start.ty, Bool | Int | Target | Fraction | Length | Dice | Enum(_));
        let is_known = world.knows_field(rules, viewpoint, *field, id).ok()?;
        let value = (is_plain && is_known).then(|| world.read(rules, viewpoint, *field, id))?;
        Some((*field, value.ok()?))
    };
    known[world.units[id as usize].kind].values.iter().filter_map(value).collect()
}

/// By unit: only what is printed on it.
fn faces(game: &Game, reader: Reader) -> BTreeMap<usize, UnitView> {
    let printed = |unit: UnitView| UnitView {
        handle: 0,
        name: unit.title.clone().unwrap_or_default(),
        place: None,
        base: None,
        visibility: Visibility::Public,
        fields: Default::default(),
        ..unit
    };
    let ids: Vec<usize> = game.known_state(reader).units().map(|unit| unit.id as usize).collect();
    ids.into_iter().zip(game.units(reader).into_iter().map(printed)).collect()
}

/// Nothing happens if no rule can reduce the unit.
fn turn_over(world: &mut World, rules: &Rules, id: i64, to_back: bool) -> Option<()> {
    let kind = world.unit(id).ok()?.kind;
    let reduced = rules.program.art_of(kind, |_| true).counter?.reduced?;
    let cell = world.cell(rules, reduced.field, id).ok()??;
    let value = &mut world.store.cells[cell];
    if to_back {
        *value = (*value).max(reduced.low).min(reduced.high);
    } else if reduced.holds_at(*value) {
        *value = rules.layout.kind_value(kind.0.into(), reduced.field);
    }
    Some(())
}
