//! What a seat observes, as numbers that can be compared between games.
//!
//! Two games look the same to a seat if they agree, step by step, on the steps that it witnesses
//! and on its view and log just before each.

use std::hash::{Hash, Hasher};

use scn_ir::*;
use serde_json::Value;

use crate::decision::Asked;
use crate::game::Game;
use crate::state::{Chance, Eyes, Lists, Pending, REFEREE, Reader};
use crate::values::Codec;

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

impl Game {
    /// The game's journal must be observing this seat.
    pub fn observations(&self, seat: SideId) -> Observations<'_> {
        let steps = self.journal.sightings.get(seat.index()).map_or(&[][..], Vec::as_slice);
        Observations { seat, steps, now: self.impression(Reader::Seat(seat)) }
    }

    /// Notes a step that is about to be taken, for each observing seat that sees it.
    pub(crate) fn observe(&mut self, index: usize) {
        for seat in 0..self.journal.sightings.len() {
            let reader = Reader::Seat(SideId::new(seat));
            let is_observing = self.journal.observers & reader.bit() != 0;
            let Some(look) = is_observing.then(|| self.appearance(reader, index)).flatten() else {
                continue;
            };
            let order = self.asked().and_then(|asked| open_order(asked, reader, index));
            let sighting = Sighting { before: self.impression(reader), look, order };
            self.journal.sightings[seat].push(sighting);
        }
    }

    /// Adds an order that was seen in another world to the options here, if it is legal here.
    pub fn copy_order(&mut self, reader: Reader, seen: &Sighting) -> Option<usize> {
        let (action, written) = seen.order.as_ref()?;
        let eyes = self.state.world.eyes(reader);
        let (values, lists) = self.decode_picks(eyes, *action, written).ok()?;
        let index = self.order(*action, &values, &lists).ok()?;
        (self.appearance(reader, index) == Some(seen.look)).then_some(index)
    }

    /// How taking this option or outcome would look to a reader, or none if it would not see it.
    pub fn appearance(&self, reader: Reader, index: usize) -> Option<u64> {
        let (eyes, context) = (self.state.world.eyes(reader), &self.state.thread.context);
        let mut digest = Digest::new(self, eyes);
        if let Some(asked) = self.asked() {
            if !asked.is_witnessed(index, eyes) {
                return None;
            }
            (asked.question.side, asked.topic(index)).hash(&mut digest.hasher);
            for (ty, value) in asked.subject().into_iter().chain(asked.values(index)) {
                digest.value(ty, value, &context.options.lists);
            }
            return Some(digest.finish());
        }
        match context.pending {
            _ if eyes.mask & (context.manner.audience | REFEREE) == 0 => return None,
            Pending::Chance(Chance::Die { pool }) => {
                digest.number(self.rules.code.pools[pool as usize].die.face(index))
            }
            Pending::Chance(Chance::Draw { list, ty }) => {
                digest.value(
                    &self.rules.code.types[ty as usize],
                    *context.lists.get(list).get(index)?,
                    &context.lists,
                );
            }
            _ => digest.number(index as i64),
        }
        Some(digest.finish())
    }

    /// The log's part is 0 unless the journal follows that reader.
    pub fn impression(&self, reader: Reader) -> Impression {
        let (rules, world) = (&*self.rules, &self.state.world);
        let eyes = world.eyes(reader);
        let mut digest = Digest::new(self, eyes);
        (world.turn, self.phase_known_to(reader), world.map, &world.players, world.is_over)
            .hash(&mut digest.hasher);
        world.knowers.iter().for_each(|knowers| digest.number((knowers & eyes.mask != 0).into()));
        digest.fields(Owner::Game, 0..1);
        digest.fields(Owner::Side, 0..world.players.len() as i64);
        digest.fields(
            Owner::Place,
            0..world.board(rules).map_or(0, |board| board.place_count() as i64),
        );
        let roster = || world.lookout(eyes).roster.iter().map(|&id| i64::from(id));
        digest.fields(Owner::Unit, roster());
        for (id, unit) in roster().map(|id| (id, &world.units[id as usize])) {
            (
                world.handle(eyes, id),
                eyes.kind_of(rules, unit),
                unit.side,
                unit.at,
                unit.facing,
                unit.visibility as u8,
            )
                .hash(&mut digest.hasher);
        }
        for side in rules.parties() {
            digest.number(world.score(side.index(), eyes.mask).map_or(0, Fraction::pack));
        }
        if let Some(asked) = self.asked().filter(|asked| eyes.mask >> asked.question.side & 1 == 1)
        {
            (0..asked.context.options.entries.len())
                .for_each(|index| self.appearance(reader, index).hash(&mut digest.hasher));
        }
        Impression { log: self.journal.digest(reader), view: digest.finish() }
    }

    /// Whether a rule has shown this reader a secret since the last time that this was asked.
    pub fn take_disclosure(&mut self, reader: Reader) -> bool {
        self.journal.take_disclosed() & self.state.world.eyes(reader).mask != 0
    }
}

fn open_order(asked: Asked<'_>, reader: Reader, index: usize) -> Option<(ActionId, Vec<Value>)> {
    let Topic::Action(action) = asked.topic(index) else { return None };
    let codec = Codec { rules: asked.rules, eyes: Some(asked.world.eyes(reader)) };
    let is_open = asked.rules.program[action].picks().any(|pick| pick.valid.is_some());
    is_open.then(|| (action, asked.encoded(index, codec).collect()))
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
    game: &'a Game,
    eyes: Eyes,
    hasher: Mixer,
}

impl<'a> Digest<'a> {
    fn new(game: &'a Game, eyes: Eyes) -> Self {
        Self { game, eyes, hasher: Mixer(0x2545_f491_4f6c_dd1d) }
    }

    #[inline]
    fn number(&mut self, number: i64) {
        self.hasher.write_u64(number as u64);
    }

    fn value(&mut self, ty: &Type, value: i64, lists: &Lists) {
        let world = &self.game.state.world;
        match ty {
            Type::Unit => self.number(world.handle(self.eyes, value).unwrap_or(0).into()),
            Type::Text => world.text(&self.game.rules.program, value).hash(&mut self.hasher),
            Type::List(element) => {
                lists.get(value).iter().for_each(|&item| self.value(element, item, lists));
                self.number(i64::MIN);
            }
            _ => self.number(value),
        }
    }

    fn fields(&mut self, owner: Owner, owners: impl Iterator<Item = i64> + Clone) {
        let (rules, world, eyes) = (&*self.game.rules, &self.game.state.world, self.eyes);
        let no_lists = &Lists::default();
        for (id, field, offset) in rules.layout.stored(owner) {
            let ty = &rules.program[id].ty;
            for one in owners.clone() {
                let unit = world.units.get(one as usize).filter(|_| owner == Owner::Unit);
                match ty.element() {
                    None if field.is_plain() && unit.is_some_and(|unit| eyes.knows(unit)) => {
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
                    None => self.value(ty, world.read(rules, eyes, id, one).unwrap_or(0), no_lists),
                    Some(element) => {
                        world
                            .read_list(rules, eyes, id, one)
                            .into_iter()
                            .flatten()
                            .for_each(|item| self.value(element, item, no_lists));
                        self.number(i64::MIN);
                    }
                }
                if field.secret_to.is_some() {
                    self.number(
                        world.knows_field(rules, eyes, id, one).is_ok_and(|known| known).into(),
                    );
                }
            }
        }
    }

    fn finish(self) -> u64 {
        self.hasher.finish()
    }
}
