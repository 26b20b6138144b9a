//! What a seat observes, as numbers that can be compared between games.
//!
//! Two games look the same to a seat if they agree, step by step, on the steps that it witnesses
//! and on its view and log just before each.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use scn_ir::*;

use crate::game::Game;
use crate::random::derive_seed;
use crate::state::{Chance, Eyes, Lists, Pending, REFEREE, Reader};

impl Game {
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

    /// A digest of a reader's view, and of its log so far if the journal follows that.
    pub fn view_digest(&self, reader: Reader) -> u64 {
        let (rules, world) = (&*self.rules, &self.state.world);
        let eyes = world.eyes(reader);
        let mut digest = Digest::new(self, eyes);
        (
            self.journal.digest(reader),
            world.turn,
            self.phase_known_to(reader),
            world.map,
            &world.players,
            world.is_over,
        )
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
        digest.finish()
    }

    /// Whether a rule has shown this reader a secret since the last time that this was asked.
    pub fn take_disclosure(&mut self, reader: Reader) -> bool {
        self.journal.take_disclosed() & self.state.world.eyes(reader).mask != 0
    }
}

struct Digest<'a> {
    game: &'a Game,
    eyes: Eyes,
    hasher: FxHasher,
}

impl<'a> Digest<'a> {
    fn new(game: &'a Game, eyes: Eyes) -> Self {
        Self { game, eyes, hasher: FxHasher::with_seed(1) }
    }

    #[inline]
    fn number(&mut self, number: i64) {
        // The hasher is linear in its input, so small changes that cancel must be scrambled first.
        self.hasher.write_u64(derive_seed(number as u64, 0));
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
                match ty.element() {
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
