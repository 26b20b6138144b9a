//! What a seat observes of a game, in a form that means the same in any other game.
//!
//! Two games look the same to a seat if they agree on each step that it witnesses, and on how
//! things stood just before each.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use scn_ir::*;
use serde_json::Value;

use scn_bytecode::sides::{REFEREE, Reader};
use scn_machine::Runtime;
use scn_machine::state::{Asked, Chance, Lists, Observer, Pending, Viewpoint};

use crate::gate::{KnownDecision, is_veiled, is_witnessed};
use crate::order::{add_order, decode_picks};
use crate::picture::Picture;

/// All that one seat has observed of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observations<'a> {
    pub seat: SideId,
    pub steps: &'a [Sighting],
    pub now: Situation,
    pub cards: &'a [ShownCard],
}

/// A card that has come into a seat's sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShownCard {
    /// How many steps the seat had witnessed.
    pub step: usize,
    /// The index of the pile that it lay in.
    pub pile: usize,
    pub card: KindId,
}

/// A step that a seat witnessed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sighting {
    pub before: Situation,
    pub taken: Look,
}

/// How things stand for a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Situation {
    pub moment: Moment,
    pub picture: Arc<Picture>,
    /// A digest of all that it has read.
    pub log: u64,
}

/// Where a game has got to, as one who witnesses its next step can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Moment {
    pub turn: i64,
    phase: Option<PhaseId>,
    pub decider: Option<SideId>,
    /// A digest of what is asked or thrown. None if the seat is not told what the game waits for.
    occasion: Option<u64>,
}

/// An option or outcome, as a seat sees it taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Look {
    appearance: u64,
    /// An order with an open pick, which another world may not list. Units go by the witness's
    /// numbers.
    order: Option<(ActionId, Vec<Value>)>,
}

/// Digests of a reader's log so far and of its view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Impression {
    pub log: u64,
    pub view: u64,
}

impl Observations<'_> {
    /// How things stood before the step with this index, or after the last how they stand now.
    pub fn situation(&self, index: usize) -> &Situation {
        self.steps.get(index).map_or(&self.now, |step| &step.before)
    }
}

impl Sighting {
    /// What a reader would see of the step with this index, if anything. `log` is the digest of
    /// what it has read, and `last` the step that it saw before.
    pub fn of(
        game: &Runtime,
        reader: Reader,
        index: usize,
        log: u64,
        last: Option<&Self>,
    ) -> Option<Self> {
        let taken = Look::of(game, reader, index)?;
        let picture = picture(game, reader, last.map(|last| &last.before.picture));
        Some(Self { before: Situation { moment: Moment::of(game, reader), picture, log }, taken })
    }
}

impl Situation {
    /// Before any step is taken, a reader knows what the game waits for only if it is asked itself.
    pub fn now(game: &Runtime, reader: Reader, log: u64) -> Self {
        let (mut moment, viewpoint) =
            (Moment::of(game, reader), game.state.world.viewpoint(reader));
        if game.asked().is_none_or(|asked| viewpoint.mask >> asked.question.side & 1 == 0) {
            (moment.decider, moment.occasion) = (None, None);
        }
        Self { moment, picture: picture(game, reader, None), log }
    }
}

impl Moment {
    pub fn of(game: &Runtime, reader: Reader) -> Self {
        let (viewpoint, context) = (game.state.world.viewpoint(reader), &game.state.thread.context);
        let (mut digest, asked) = (Digest::new(game, viewpoint), game.asked());
        match (asked, context.pending) {
            (Some(asked), _) => {
                (asked.question.asked, context.options.interrupt).hash(&mut digest.hasher);
                if let Some((ty, subject)) =
                    asked.subject().filter(|&it| !is_veiled(asked, it, viewpoint))
                {
                    digest.value(ty, subject, &context.options.lists);
                }
            }
            (_, Pending::Chance(Chance::Card { pile, seers, .. })) => {
                (pile, viewpoint.mask & seers != 0).hash(&mut digest.hasher)
            }
            _ if viewpoint.mask & (context.manner.audience | REFEREE) == 0 => {}
            (_, Pending::Chance(Chance::Die { pool })) => {
                digest.number(game.rules.code.pools[pool as usize].die.sides() as i64)
            }
            _ => digest.number(NONE),
        }
        Self {
            turn: game.turn(),
            phase: KnownDecision::waiting_for(game, reader).1,
            decider: asked.map(|asked| SideId(asked.question.side.into())),
            occasion: Some(digest.finish()),
        }
    }

    /// Whether a game at the `other` moment could be the one that was observed at this.
    pub fn admits(self, other: Self) -> bool {
        match self.occasion {
            Some(_) => self == other,
            None => (self.turn, self.phase) == (other.turn, other.phase),
        }
    }
}

impl Look {
    /// None if the reader would not see it.
    pub fn of(game: &Runtime, reader: Reader, index: usize) -> Option<Self> {
        let appearance = appearance(game, reader, index)?;
        let order = game.asked().and_then(|asked| open_order(asked, reader, index));
        Some(Self { appearance, order })
    }

    /// The options or outcomes that look like this. A legal order that is not listed is added.
    pub fn find(&self, game: &mut Runtime, reader: Reader) -> Vec<usize> {
        let is_alike = |game: &_, index| appearance(game, reader, index) == Some(self.appearance);
        let listed: Vec<_> = (0..game.step().branches()).filter(|&it| is_alike(game, it)).collect();
        let Some((action, written)) = self.order.as_ref().filter(|_| listed.is_empty()) else {
            return listed;
        };
        let viewpoint = game.state.world.viewpoint(reader);
        let added = decode_picks(game, viewpoint, *action, written)
            .and_then(|(values, lists)| add_order(game, *action, &values, &lists));
        added.into_iter().filter(|&index| is_alike(game, index)).collect()
    }
}

/// Gives `earlier` itself if the game looks just like it.
pub fn picture(game: &Runtime, reader: Reader, earlier: Option<&Arc<Picture>>) -> Arc<Picture> {
    let (rules, world) = (&*game.rules, &game.state.world);
    Picture::of(Observer { rules, world, viewpoint: world.viewpoint(reader) }, earlier)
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
        let values = asked.subject().into_iter().chain(asked.values(index));
        for (ty, value) in values.filter(|&it| !is_veiled(asked, it, viewpoint)) {
            digest.value(ty, value, &context.options.lists);
        }
        return Some(digest.finish());
    }
    match context.pending {
        Pending::Chance(Chance::Card { pile, seers, .. }) => {
            let stack = &game.state.world.piles.stacks[pile as usize];
            let card =
                stack.cards[stack.top()].get(index).filter(|_| viewpoint.mask & seers != 0)?;
            digest.number(card.kind.0.into())
        }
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
    let (world, phase) = (&game.state.world, KnownDecision::waiting_for(game, reader).1);
    let viewpoint = world.viewpoint(reader);
    let mut digest = Digest::new(game, viewpoint);
    (world.turn, phase, world.is_over).hash(&mut digest.hasher);
    picture(game, reader, None).hash_view(&mut digest.hasher);
    if let Some(asked) = game.asked().filter(|asked| viewpoint.mask >> asked.question.side & 1 == 1)
    {
        (0..asked.context.options.entries.len())
            .for_each(|index| appearance(game, reader, index).hash(&mut digest.hasher));
    }
    Impression { log, view: digest.finish() }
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

    fn finish(self) -> u64 {
        self.hasher.finish()
    }
}
