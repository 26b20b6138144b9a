//! How a branch has left the world, set against how the order found it.

use scn_bytecode::Rules;
use scn_ir::*;
use scn_machine::state::{Life, Lists, Namer, Observer, Unit, Viewpoint, Visibility, World};

use super::witness::Trail;

/// An event with one of these titles says how its unit came to be removed.
const FATES: [&str; 8] =
    ["killed", "slain", "destroyed", "eliminated", "sunk", "wrecked", "routed", "captured"];

/// One thing that happens. An amount goes with it, which may differ from branch to branch.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Effect {
    pub change: Change,
    pub subject: Subject,
}

impl Effect {
    /// Whether it is news in itself: neither a sum of others, nor a mark that one of the ordering
    /// side's units loses by acting.
    pub fn is_outcome(&self, ordering_side: i64) -> bool {
        match (&self.change, self.subject) {
            (_, Subject::UnitsOf(_)) => false,
            (Change::Becomes(_, None), Subject::Unit(side, _)) => side != ordering_side,
            _ => true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Game,
    Side(i64),
    Place(i64),
    /// A unit's side before the order, and the seat's number for it.
    Unit(i64, u32),
    /// Some of a side's units. The amount is how many.
    UnitsOf(i64),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// The ending, and its winners in words if the seat can tell.
    Ends(EndingId, Option<String>),
    Removed(Option<&'static str>),
    Joins(i64),
    /// The side comes to be played by this seat.
    Passes(i64),
    /// Whether it is a gain. The amount is how many points, as a fraction.
    Scores(bool),
    /// Whether it is a rise. The amount is by how much for a unit, and otherwise the new value.
    Shifts(FieldId, bool),
    /// The new value in words, unless it is none or false.
    Becomes(FieldId, Option<String>),
    /// The amount is how many.
    Created(i64),
    Learnt(String),
    Revealed,
    Hidden,
    Masked,
    /// A card comes into a pile. The amount is how many copies.
    CardGained(usize, KindId),
    CardLost(usize, KindId),
    /// The amount is where to, or on a table how far.
    Moves,
    Enters,
    Leaves,
    EndsTurn,
}

/// Lists the effects of one branch.
pub struct Comparison<'a> {
    pub rules: &'a Rules,
    pub seat: Viewpoint,
    pub before: &'a World,
    pub after: &'a World,
    pub trail: &'a Trail,
    pub effects: Vec<(Effect, i64)>,
}

impl Comparison<'_> {
    pub fn into_effects(mut self) -> Vec<(Effect, i64)> {
        let (rules, before) = (self.rules, self.before);
        for &id in &before.numbering(self.seat).roster {
            self.unit(id.into());
        }
        self.newcomers();
        for side in rules.parties() {
            self.side(side);
        }
        self.fields(Subject::Game, Owner::Game, 0);
        if before.map == self.after.map && rules.layout.places.stride > 0 {
            for place in 0..before.board(rules).map_or(0, |board| board.place_count()) as i64 {
                self.fields(Subject::Place(place), Owner::Place, place);
            }
        }
        self.cards();
        self.course();
        self.effects
    }

    fn add(&mut self, subject: Subject, change: Change, amount: i64) {
        self.effects.push((Effect { change, subject }, amount));
    }

    /// Adds one to the amount of an effect.
    fn count(&mut self, subject: Subject, change: Change) {
        let effect = Effect { change, subject };
        match self.effects.iter_mut().find(|(other, _)| *other == effect) {
            Some((_, count)) => *count += 1,
            None => self.effects.push((effect, 1)),
        }
    }

    fn unit(&mut self, id: i64) {
        let (was, is) = (&self.before.units[id as usize], &self.after.units[id as usize]);
        let (side, first) = (i64::from(was.side), self.effects.len());
        let subject = Subject::Unit(side, self.before.handle(self.seat, id).unwrap_or(0));
        if is.life == Life::Removed {
            self.add(subject, Change::Removed(self.fate(id)), 0);
        } else {
            if is.side != was.side {
                self.add(subject, Change::Joins(is.side.into()), 0);
            }
            match is.visibility {
                same if same == was.visibility => {}
                Visibility::Public => self.add(subject, Change::Revealed, 0),
                Visibility::Masked => self.add(subject, Change::Masked, 0),
                Visibility::Hidden => self.add(subject, Change::Hidden, 0),
            }
            if is.at != was.at && self.seat.sees(is) {
                let (change, amount) = self.movement(was, is);
                self.add(subject, change, amount);
            }
            self.fields(subject, Owner::Unit, id);
        }
        for index in first..self.effects.len() {
            self.count(Subject::UnitsOf(side), self.effects[index].0.change.clone());
        }
    }

    fn fate(&self, id: i64) -> Option<&'static str> {
        let program = &self.rules.program;
        let events = self.trail.events.iter().rev().filter(|(unit, _)| *unit == id);
        let mut titles = events.map(|&(_, event)| program.title_of(program[event].rule));
        titles.find_map(|title| FATES.into_iter().find(|fate| fate.eq_ignore_ascii_case(title)))
    }

    fn movement(&self, was: &Unit, is: &Unit) -> (Change, i64) {
        match (was.at, is.at) {
            (_, NONE) => (Change::Leaves, 0),
            (NONE, to) => (Change::Enters, to),
            (_, to) if self.before.crowds.is_empty() => (Change::Moves, to),
            (from, to) => {
                let seat = Observer { rules: self.rules, world: self.after, viewpoint: self.seat };
                (Change::Moves, seat.gap((Site::Point, from), (Site::Point, to), Gauge::Exact))
            }
        }
    }

    fn newcomers(&mut self) {
        let after = self.after;
        for unit in &after.units[self.before.units.len()..] {
            if unit.life != Life::Removed && self.seat.sees(unit) {
                let kind = self.seat.kind_of(self.rules, unit);
                self.count(Subject::Side(unit.side.into()), Change::Created(kind));
            }
        }
    }

    fn side(&mut self, side: SideId) {
        let (index, subject) = (side.index(), Subject::Side(side.0.into()));
        let score = |world: &World| world.score(index, self.seat.mask).unwrap_or(Fraction::ZERO);
        let (was, is) = (score(self.before), score(self.after));
        let gap = Math::SubtractFractions.apply(was.max(is).pack(), was.min(is).pack());
        if let Some(gap) = gap.filter(|_| was != is) {
            self.add(subject, Change::Scores(is > was), gap);
        }
        if self.after.players[index] != self.before.players[index] {
            self.add(subject, Change::Passes(self.after.players[index].into()), 0);
        }
        self.fields(subject, Owner::Side, side.0.into());
    }

    fn fields(&mut self, subject: Subject, of: Owner, owner: i64) {
        let (rules, before, after, seat) = (self.rules, self.before, self.after, self.seat);
        let row = row(rules, of, owner);
        if before.store.cells[row.clone()] == after.store.cells[row.clone()] {
            return;
        }
        for (id, field, offset) in rules.layout.stored(of) {
            let (declared, cell) = (&rules.program[id], row.start + offset);
            let is_known =
                |world: &World| world.knows_field(rules, seat, id, owner).unwrap_or(false);
            if before.store.cells[cell] == after.store.cells[cell]
                || field.is_list
                || declared.ty == Type::Point
                || !rules.program[declared.rule].is_listed
                || !(is_known(before) && is_known(after))
            {
                continue;
            }
            let [was, is] =
                [before, after].map(|it| it.read(rules, seat, id, owner).unwrap_or(NONE));
            match &declared.ty {
                _ if was == is => {}
                Type::Int if of == Owner::Unit => self.add(
                    subject,
                    Change::Shifts(id, is > was),
                    is.saturating_sub(was).saturating_abs(),
                ),
                Type::Int | Type::Length if of != Owner::Unit => {
                    self.add(subject, Change::Shifts(id, is > was), is)
                }
                Type::Fraction if of != Owner::Unit => {
                    let is_rise = Fraction::unpack(is) > Fraction::unpack(was);
                    self.add(subject, Change::Shifts(id, is_rise), is)
                }
                ty => {
                    let is_blank = *ty == Type::Bool && is == 0 || ty.is_optional() && is == NONE;
                    let words = || Namer::new(rules, after, seat, &Lists::default()).show(ty, is);
                    self.add(subject, Change::Becomes(id, (!is_blank).then(words)), 0)
                }
            }
        }
    }

    /// Only those that come to a side or leave it: the deck and the discards follow from that.
    fn cards(&mut self) {
        for (pile, placed) in self.rules.layout.piles.iter().enumerate() {
            let Some(side) = placed.side.filter(|_| placed.sort == PileSort::Hand) else {
                continue;
            };
            let seen = |world: &World| -> Vec<KindId> {
                let cards = world.piles.stacks[pile].seen(self.seat.mask);
                cards.map(|card| card.unwrap_or(placed.family)).collect()
            };
            let (mut lost, gained, subject) =
                (seen(self.before), seen(self.after), Subject::Side(side.0.into()));
            for card in gained {
                match lost.iter().position(|&other| other == card) {
                    Some(index) => drop(lost.swap_remove(index)),
                    None => self.count(subject, Change::CardGained(pile, card)),
                }
            }
            lost.into_iter().for_each(|card| self.count(subject, Change::CardLost(pile, card)));
        }
    }

    fn course(&mut self) {
        let (rules, after, trail) = (self.rules, self.after, self.trail);
        for learnt in &trail.learnt {
            self.add(Subject::Game, Change::Learnt(learnt.clone()), 0);
        }
        if let Some(ending) = after.ending {
            let is_known = after.knows_rule(rules, self.seat, rules.program[ending].rule);
            let named = || named_winners(rules, ending).filter(|_| is_known);
            let winners = if after.is_over { Some(after.winners) } else { named() };
            let words = |mask| Namer::new(rules, after, self.seat, &Lists::default()).sides(mask);
            self.add(Subject::Game, Change::Ends(ending, winners.map(words)), 0);
        } else if trail.ends_turn {
            self.add(Subject::Game, Change::EndsTurn, 0);
        }
    }
}

/// The cells of the store that hold the fields of one owner.
pub fn row(rules: &Rules, of: Owner, owner: i64) -> std::ops::Range<usize> {
    let rows = match of {
        Owner::Side => rules.layout.sides,
        Owner::Place => rules.layout.places,
        Owner::Unit => rules.layout.units,
        _ => return 0..rules.layout.game_size,
    };
    rows.row(owner as usize)..rows.row(owner as usize + 1)
}

/// The sides that an ending names as its winners whatever has happened.
fn named_winners(rules: &Rules, ending: EndingId) -> Option<u32> {
    let Op::List(sides) = &rules.program[ending].won_by.as_ref()?.op else { return None };
    sides.iter().try_fold(0, |mask, side| match side.op {
        Op::Const(side) => Some(mask | scn_bytecode::sides::bit(side)),
        _ => None,
    })
}
