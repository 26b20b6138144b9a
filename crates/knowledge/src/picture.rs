//! All that one seat knows of the world at one moment, as data that another world can be held to.
//!
//! Units go by the seat's numbers, so a picture means the same in any game that looks alike. A
//! game keeps one for each step, so each shares what has not changed with the one before.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use scn_bytecode::{FieldLayout, RowLayout, Rules};
use scn_ir::*;
use scn_machine::state::{Life, Observer, SeenPiles, Visibility};

/// The facts of so many sides or places are shared together.
const BLOCK: usize = 64;

/// The owners of fields, apart from units.
pub(crate) const FIXTURES: [Owner; 3] = [Owner::Game, Owner::Side, Owner::Place];

#[derive(Debug, PartialEq, Eq)]
pub struct Picture {
    pub(crate) map: i64,
    pub(crate) players: Vec<u8>,
    /// By secret: whether the seat knows it.
    pub(crate) secrets: Vec<bool>,
    /// For each party, the points that the seat knows of.
    pub(crate) scores: Vec<Fraction>,
    /// For each of [`FIXTURES`], in blocks: by owner and then by stored field.
    facts: [Vec<Arc<[Fact]>>; 3],
    /// By rising handle, with those that the seat saw removed.
    pub(crate) units: Vec<Arc<SeenUnit>>,
    pub(crate) piles: SeenPiles,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct SeenUnit {
    pub figure: Figure,
    /// By stored field. A removed unit has none.
    pub facts: Vec<Fact>,
}

/// A unit as it looks, apart from its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Figure {
    pub handle: u32,
    /// Its mask's, unless it `is_known`.
    pub kind: i64,
    pub is_known: bool,
    pub side: i32,
    pub at: i64,
    pub facing: u16,
    pub visibility: Visibility,
    pub is_removed: bool,
}

/// The value of one field. A unit is its handle, or 0 for none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fact {
    Unknown,
    One(i64),
    Many(Box<[i64]>),
    /// In words, since a text's number would tell how many have been typed in secret.
    Texts(Box<[Option<String>]>),
}

impl Picture {
    /// Gives `earlier` itself if nothing has changed.
    pub fn of(seen: Observer<'_>, earlier: Option<&Arc<Self>>) -> Arc<Self> {
        let Observer { rules, world, viewpoint } = seen;
        let score = |side: SideId| world.score(side.index(), viewpoint.mask);
        let picture = Self {
            map: world.map,
            players: world.players.clone(),
            secrets: world.knowers.iter().map(|knowers| knowers & viewpoint.mask != 0).collect(),
            scores: rules.parties().map(|side| score(side).unwrap_or(Fraction::ZERO)).collect(),
            facts: [0, 1, 2].map(|sort| {
                blocks(seen, FIXTURES[sort], earlier.map_or(&[], |it| &it.facts[sort]))
            }),
            units: units(seen, earlier.map_or(&[], |it| &it.units)),
            piles: world.piles.seen_by(&world.sight, viewpoint.mask),
        };
        earlier.filter(|earlier| ***earlier == picture).cloned().unwrap_or_else(|| picture.into())
    }

    /// The facts of each owner of the sort with this index in [`FIXTURES`].
    pub(crate) fn rows(&self, rules: &Rules, sort: usize) -> impl Iterator<Item = &[Fact]> {
        let width = rules.layout.stored(FIXTURES[sort]).count().max(1);
        self.facts[sort].iter().flat_map(move |block| block.chunks(width))
    }

    /// About how many values it holds.
    pub fn size(&self) -> usize {
        let of_units = self.units.iter().map(|unit| 4 + unit.facts.len());
        self.facts.iter().flatten().map(|block| block.len()).chain(of_units).sum::<usize>()
            + self.piles.size()
    }

    /// Hashes what a view shows, which leaves out the units that have been removed.
    pub(crate) fn hash_view(&self, hasher: &mut impl Hasher) {
        (self.map, &self.players, &self.secrets, &self.facts, &self.piles).hash(hasher);
        self.scores.iter().for_each(|score| score.pack().hash(hasher));
        self.units.iter().filter(|it| !it.figure.is_removed).for_each(|unit| unit.hash(hasher));
    }
}

/// How many owners of fields there are of one sort.
pub(crate) fn owner_count(seen: Observer<'_>, owner: Owner) -> usize {
    let Observer { rules, world, .. } = seen;
    match owner {
        Owner::Game => 1,
        Owner::Side => world.players.len(),
        Owner::Unit => world.units.len(),
        Owner::Place => world.board(rules).map_or(0, |board| board.place_count()),
        Owner::Doctrine | Owner::Record => 0,
    }
}

fn blocks(seen: Observer<'_>, sort: Owner, earlier: &[Arc<[Fact]>]) -> Vec<Arc<[Fact]>> {
    let rows = Rows::new(seen, sort);
    let (width, count) = (rows.columns.len(), owner_count(seen, sort));
    let block = |(index, first): (usize, usize)| {
        let owners = first..count.min(first + BLOCK);
        let is_current = |facts: &&Arc<[Fact]>| {
            facts.len() == width * owners.len()
                && owners
                    .clone()
                    .zip(facts.chunks(width))
                    .all(|(one, row)| rows.has(one, true, row))
        };
        let kept = earlier.get(index).filter(is_current).cloned();
        kept.unwrap_or_else(|| owners.flat_map(|one| rows.facts(one)).collect())
    };
    (0..if width == 0 { 0 } else { count }).step_by(BLOCK).enumerate().map(block).collect()
}

fn units(seen: Observer<'_>, earlier: &[Arc<SeenUnit>]) -> Vec<Arc<SeenUnit>> {
    let (rows, mut units) = (Rows::new(seen, Owner::Unit), Vec::with_capacity(earlier.len()));
    let handles = seen.world.numbering(seen.viewpoint).handles.iter().copied();
    let mut in_view: Vec<(u32, usize)> = handles.zip(0..).filter(|it| it.0 > 0).collect();
    in_view.sort_unstable();
    let mut earlier = earlier.iter().peekable();
    for (handle, id) in in_view {
        let Some(figure) = Figure::of(seen, id) else { continue };
        while earlier.next_if(|old| old.figure.handle < handle).is_some() {}
        let kept = earlier.next_if(|old| {
            old.figure == figure && (figure.is_removed || rows.has(id, figure.is_known, &old.facts))
        });
        units.push(kept.cloned().unwrap_or_else(|| {
            let facts = rows.facts(id).take_while(|_| !figure.is_removed).collect();
            Arc::new(SeenUnit { figure, facts })
        }));
    }
    units
}

/// Reads the stored fields of one sort of owner.
struct Rows<'a> {
    seen: Observer<'a>,
    layout: RowLayout,
    /// Each field, with its offset if whoever knows the owner reads it just as it is stored.
    columns: Vec<(FieldId, Option<usize>)>,
}

impl<'a> Rows<'a> {
    fn new(seen: Observer<'a>, sort: Owner) -> Self {
        let Rules { program, layout, .. } = seen.rules;
        let column = |(id, field, offset): (FieldId, &FieldLayout, usize)| {
            let is_number = !matches!(program[id].ty, Type::Unit | Type::Text);
            (id, (field.is_plain() && is_number).then_some(offset))
        };
        let rows = match sort {
            Owner::Side => layout.sides,
            Owner::Unit => layout.units,
            Owner::Place => layout.places,
            Owner::Game | Owner::Doctrine | Owner::Record => RowLayout::default(),
        };
        Self { seen, layout: rows, columns: layout.stored(sort).map(column).collect() }
    }

    fn facts(&self, owner: usize) -> impl Iterator<Item = Fact> {
        self.columns.iter().map(move |&(field, _)| Fact::of(self.seen, field, owner as i64))
    }

    /// Whether these are an owner's facts. It is asked at every step of every imagined game.
    fn has(&self, owner: usize, is_known: bool, facts: &[Fact]) -> bool {
        let row = &self.seen.world.store.cells[self.layout.row(owner)..];
        self.columns.iter().zip(facts).all(|(&(field, offset), fact)| match (offset, fact) {
            (Some(offset), &Fact::One(value)) if is_known => row[offset] == value,
            _ => Fact::of(self.seen, field, owner as i64) == *fact,
        })
    }
}

impl Figure {
    /// None if the unit is not seen.
    pub fn of(seen: Observer<'_>, id: usize) -> Option<Self> {
        let Observer { rules, world, viewpoint } = seen;
        let (handle, unit) = (world.handle(viewpoint, id as i64)?, &world.units[id]);
        Some(Self {
            handle,
            kind: viewpoint.kind_of(rules, unit),
            is_known: viewpoint.knows(unit),
            side: unit.side,
            at: unit.at,
            facing: unit.facing,
            visibility: unit.visibility,
            is_removed: unit.life == Life::Removed,
        })
    }
}

impl Fact {
    pub fn of(seen: Observer<'_>, field: FieldId, owner: i64) -> Self {
        let Observer { rules, world, viewpoint } = seen;
        if !world.knows_field(rules, viewpoint, field, owner).is_ok_and(|known| known) {
            return Self::Unknown;
        }
        let words = |text| world.text(&rules.program, text).map(String::from);
        let handle = |unit| world.handle(viewpoint, unit).map_or(0, i64::from);
        let value = || world.read(rules, viewpoint, field, owner).unwrap_or(NONE);
        let items = || world.read_list(rules, viewpoint, field, owner).into_iter().flatten();
        let ty = &rules.program[field].ty;
        match (ty, ty.element()) {
            (Type::Text, _) => Self::Texts([words(value())].into()),
            (Type::Unit, _) => Self::One(handle(value())),
            (_, None) => Self::One(value()),
            (_, Some(Type::Text)) => Self::Texts(items().map(words).collect()),
            (_, Some(Type::Unit)) => Self::Many(items().map(handle).collect()),
            (_, Some(_)) => Self::Many(items().collect()),
        }
    }
}
