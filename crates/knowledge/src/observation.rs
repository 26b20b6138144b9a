//! What a seat observes, as numbers that can be compared between games.
//!
//! Two games look the same to a seat if they agree, step by step, on the steps that it witnesses
//! and on its view and log just before each.

use std::hash::{Hash, Hasher};

use scn_ir::*;
use serde_json::Value;

use scn_bytecode::sides::{REFEREE, Reader};
use scn_machine::Runtime;
use scn_machine::state::{Asked, Chance, Lists, Pending, Viewpoint};

use crate::gate::{KnownDecision, is_witnessed};
use crate::order::{add_order, decode_picks};

/// Digests of a reader's log so far and of its view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Impression {
    pub log: u64,
    pub view: u64,
}

/// A step that a seat witnessed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sighting {
    pub before: Impression,
    pub look: u64,
    /// An order with an open pick, which another world may not list. Units go by the witness's
    /// numbers.
    order: Option<(ActionId, Vec<Value>)>,
}

/// All that one seat has observed of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Observations<'a> {
    pub seat: SideId,
    pub steps: &'a [Sighting],
    pub now: Impression,
}

/// Adds an order that was seen in another world to the options here, if it is legal here.
pub fn copy_order(game: &mut Runtime, reader: Reader, seen: &Sighting) -> Option<usize> {
    let (action, written) = seen.order.as_ref()?;
    let viewpoint = game.state.world.viewpoint(reader);
    let (values, lists) = decode_picks(game, viewpoint, *action, written).ok()?;
    let index = add_order(game, *action, &values, &lists).ok()?;
    (appearance(game, reader, index) == Some(seen.look)).then_some(index)
}

/// How taking this option or outcome would look to a reader, or none if it would not see it.
pub fn appearance(game: &Runtime, reader: Reader, index: usize) -> Option<u64> {
    let (viewpoint, context) = (game.state.world.viewpoint(reader), &game.state.thread.context);
    let mut digest = Digest::new(game, viewpoint);
    if let Some(asked) = game.asked() {
        if !is_witnessed(asked, index, viewpoint) {
            return None;
        }
        (asked.question.side, asked.topic(index)).hash(&mut digest.hasher);
        for (ty, value) in asked.subject().into_iter().chain(asked.values(index)) {
            digest.value(ty, value, &context.options.lists);
        }
        return Some(digest.finish());
    }
    match context.pending {
        _ if viewpoint.mask & (context.manner.audience | REFEREE) == 0 => return None,
        Pending::Chance(Chance::Die { pool }) => {
            digest.number(game.rules.code.pools[pool as usize].die.face(index))
        }
        Pending::Chance(Chance::Draw { list, ty }) => {
            digest.value(
                &game.rules.code.types[ty as usize],
                *context.lists.get(list).get(index)?,
                &context.lists,
            );
        }
        _ => digest.number(index as i64),
    }
    Some(digest.finish())
}

/// `log` is the digest of what the reader has read.
pub fn impression(game: &Runtime, reader: Reader, log: u64) -> Impression {
    let (rules, world) = (&*game.rules, &game.state.world);
    let viewpoint = world.viewpoint(reader);
    let mut digest = Digest::new(game, viewpoint);
    (
        world.turn,
        KnownDecision::waiting_for(game, reader).1,
        world.map,
        &world.players,
        world.is_over,
    )
        .hash(&mut digest.hasher);
    world.knowers.iter().for_each(|knowers| digest.number((knowers & viewpoint.mask != 0).into()));
    digest.fields(Owner::Game, 0..1);
    digest.fields(Owner::Side, 0..world.players.len() as i64);
    digest
        .fields(Owner::Place, 0..world.board(rules).map_or(0, |board| board.place_count() as i64));
    let roster = || world.numbering(viewpoint).roster.iter().map(|&id| i64::from(id));
    digest.fields(Owner::Unit, roster());
    for (id, unit) in roster().map(|id| (id, &world.units[id as usize])) {
        (
            world.handle(viewpoint, id),
            viewpoint.kind_of(rules, unit),
            unit.side,
            unit.at,
            unit.facing,
            unit.visibility as u8,
        )
            .hash(&mut digest.hasher);
    }
    for side in rules.parties() {
        digest.number(world.score(side.index(), viewpoint.mask).map_or(0, Fraction::pack));
    }
    if let Some(asked) = game.asked().filter(|asked| viewpoint.mask >> asked.question.side & 1 == 1)
    {
        (0..asked.context.options.entries.len())
            .for_each(|index| appearance(game, reader, index).hash(&mut digest.hasher));
    }
    Impression { log, view: digest.finish() }
}

/// What a reader would see of the step with this index, if anything. `log` is as for [`impression`].
pub fn sighting(game: &Runtime, reader: Reader, index: usize, log: u64) -> Option<Sighting> {
    let look = appearance(game, reader, index)?;
    let order = game.asked().and_then(|asked| open_order(asked, reader, index));
    Some(Sighting { before: impression(game, reader, log), look, order })
}

fn open_order(asked: Asked<'_>, reader: Reader, index: usize) -> Option<(ActionId, Vec<Value>)> {
    let Topic::Action(action) = asked.topic(index) else { return None };
    let is_open = asked.rules.program[action].picks().any(|pick| pick.valid.is_some());
    let seen = is_open.then(|| KnownDecision::seen_from(asked, asked.world.viewpoint(reader)))?;
    let values = seen.option(index)?.values.into_iter();
    Some((action, values.map(|(ty, value)| seen.state.encode(ty, value)).collect()))
}

/// A hasher that is quick on numbers, and in which small changes do not cancel.
struct Mixer(u64);

impl Hasher for Mixer {
    #[inline]
    fn write_u64(&mut self, number: u64) {
        let product = u128::from(self.0 ^ number) * 0x9e37_79b9_7f4a_7c15;
        self.0 = (product as u64 ^ (product >> 64) as u64).wrapping_add(0x2545_f491_4f6c_dd1d);
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for word in bytes.chunks(8) {
            self.write_u64(word.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)));
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

struct Digest<'a> {
    game: &'a Runtime,
    viewpoint: Viewpoint,
    hasher: Mixer,
}

impl<'a> Digest<'a> {
    fn new(game: &'a Runtime, viewpoint: Viewpoint) -> Self {
        Self { game, viewpoint, hasher: Mixer(0x2545_f491_4f6c_dd1d) }
    }

    #[inline]
    fn number(&mut self, number: i64) {
        self.hasher.write_u64(number as u64);
    }

    fn value(&mut self, ty: &Type, value: i64, lists: &Lists) {
        let world = &self.game.state.world;
        match ty {
            Type::Unit => self.number(world.handle(self.viewpoint, value).unwrap_or(0).into()),
            Type::Text => world.text(&self.game.rules.program, value).hash(&mut self.hasher),
            Type::List(element) => {
                lists.get(value).iter().for_each(|&item| self.value(element, item, lists));
                self.number(i64::MIN);
            }
            _ => self.number(value),
        }
    }

    fn fields(&mut self, owner: Owner, owners: impl Iterator<Item = i64> + Clone) {
        let (rules, world, viewpoint) = (&*self.game.rules, &self.game.state.world, self.viewpoint);
        let no_lists = &Lists::default();
        for (id, field, offset) in rules.layout.stored(owner) {
            let ty = &rules.program[id].ty;
            for one in owners.clone() {
                let unit = world.units.get(one as usize).filter(|_| owner == Owner::Unit);
                match ty.element() {
                    None if field.is_plain() && unit.is_some_and(|unit| viewpoint.knows(unit)) => {
                        let cell = rules.layout.units.row(one as usize) + offset;
                        self.value(ty, world.store.cells[cell], no_lists)
                    }
                    // A stand-in says no more than the kind that the unit is taken for.
                    None if field.is_plain() && unit.is_some() && !field.shown => {}
                    None if owner == Owner::Place && field.is_plain() => {
                        self.value(
                            ty,
                            world.store.cells[rules.layout.places.row(one as usize) + offset],
                            no_lists,
                        );
                    }
                    None => {
                        self.value(ty, world.read(rules, viewpoint, id, one).unwrap_or(0), no_lists)
                    }
                    Some(element) => {
                        world
                            .read_list(rules, viewpoint, id, one)
                            .into_iter()
                            .flatten()
                            .for_each(|item| self.value(element, item, no_lists));
                        self.number(i64::MIN);
                    }
                }
                if field.secret_to.is_some() {
                    self.number(
                        world
                            .knows_field(rules, viewpoint, id, one)
                            .is_ok_and(|known| known)
                            .into(),
                    );
                }
            }
        }
    }

    fn finish(self) -> u64 {
        self.hasher.finish()
    }
}
