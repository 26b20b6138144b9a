//! A position as a row of numbers. This is the referee's view: it judges games, and no bot reads it.

use scn_bytecode::{Board, Rules};
use scn_engine::Game;
use scn_ir::*;
use scn_machine::state::{Life, Store, Unit};
use scn_space::table::Point;

use crate::probe::Probe;
use crate::sparring::{Manner, Player};
use crate::survey::{Survey, number_of};
use crate::vocabulary::Landmark;

/// The turn and its square.
const CLOCK: usize = 2;
/// For each side, to say who is playing it.
const MANNERS: usize = 5;
/// For the units of all sides together.
const MOST_OF_UNITS: usize = 220;
const MOST_VALUES: usize = 60;
const MOST_LANDMARKS: usize = 6;
/// The places of one landmark.
const MOST_SPOTS: usize = 10;
/// With more values on the map than this, they are added up only once a turn.
const FEW_PLACE_VALUES: usize = 400;

/// What one unit adds to its side's numbers.
#[derive(Clone, Copy)]
enum Trait {
    Counted,
    Kind(KindId),
    Field(FieldId, usize),
    Spot(Measure),
    /// The same, only while a field is set: a loaded figure has its own way to go.
    SpotWhile(FieldId, usize, Measure),
}

#[derive(Clone, Copy)]
enum Measure {
    East,
    South,
    WayTo(usize),
    Closeness(usize),
}

/// Which numbers there are. In order: the clock, by side who decides, its score and how old a self it is, the
/// values of the game and of sides, those of places, the milestones, and those of units.
pub struct Features {
    turns: f32,
    sides: usize,
    /// A field and its cell.
    values: Vec<(FieldId, usize)>,
    /// A field, its offset, and for one that holds a side the side that is counted.
    place_values: Vec<(FieldId, usize, Option<i64>)>,
    pub milestones: Vec<RuleId>,
    /// By side, and last for nobody: where its numbers start, and what they are.
    traits: Vec<(usize, Vec<Trait>)>,
    /// By map, then by landmark: cells, or points.
    landmarks: Vec<Vec<Vec<i64>>>,
    pub count: usize,
}

impl Features {
    pub fn new(probe: &Probe, survey: &Survey) -> Self {
        let (rules, program) = (&*probe.rules, &*probe.rules.program);
        let changing = |owner| rules.layout.stored(owner).filter(|(_, field, _)| field.is_written);
        let mut values: Vec<_> = changing(Owner::Game).map(|(id, _, cell)| (id, cell)).collect();
        for (id, _, offset) in changing(Owner::Side) {
            values.extend(
                rules.sides().map(|side| (id, rules.layout.sides.row(side.index()) + offset)),
            );
        }
        values.truncate(MOST_VALUES);
        let mut place_values = Vec::new();
        for (id, _, offset) in changing(Owner::Place).take(8) {
            match program[id].ty {
                Type::Side => {
                    place_values.extend(rules.sides().map(|it| (id, offset, Some(it.0.into()))))
                }
                _ => place_values.push((id, offset, None)),
            }
        }
        let is_milestone = |rule: &RuleId| {
            use RuleClass::*;
            matches!(program[*rule].class, Action | Trigger | Timer | PointsRow | Award)
                && survey.fired[rule.index()] < 0.8
        };
        let milestones: Vec<RuleId> = (0..survey.fired.len())
            .map(RuleId::new)
            .filter(is_milestone)
            .take(MOST_VALUES)
            .collect();

        let mut aims: Vec<_> =
            probe.books.iter().flat_map(|book| &book.aims).map(|aim| &aim.it).collect();
        aims.sort_by(|a, b| b.priority.total_cmp(&a.priority));
        let mut marks: Vec<&Landmark> = Vec::new();
        for mark in aims.iter().flat_map(|aim| &aim.landmark) {
            marks.extend((!marks.contains(&mark) && marks.len() < MOST_LANDMARKS).then_some(mark));
        }
        let landmarks = rules
            .boards
            .iter()
            .map(|board| marks.iter().map(|mark| spots(board, mark)).collect())
            .collect();

        let sides = program.sides.len();
        let mut count =
            CLOCK + (2 + MANNERS) * sides + values.len() + place_values.len() + milestones.len();
        let each =
            MOST_OF_UNITS / survey.kinds.iter().filter(|kinds| !kinds.is_empty()).count().max(1);
        let traits = survey.kinds.iter().map(|kinds| {
            let mut traits = traits(rules, &Vec::from_iter(kinds.iter().copied()), marks.len());
            traits.truncate(each);
            count += traits.len();
            (count - traits.len(), traits)
        });
        let traits = traits.collect();
        Self {
            turns: survey.turns.max(1.0),
            sides,
            values,
            place_values,
            milestones,
            traits,
            landmarks,
            count,
        }
    }

    /// By feature: how unlikely it is to matter. Points always do, and few of a unit's fields.
    pub fn doubts(&self) -> Vec<f32> {
        let mut doubts = vec![0.05; CLOCK + (2 + MANNERS) * self.sides];
        doubts.resize(doubts.len() + self.values.len() + self.place_values.len(), 0.7);
        doubts.resize(doubts.len() + self.milestones.len(), 0.7);
        doubts.extend(self.traits.iter().flat_map(|(_, traits)| traits).map(|it| match it {
            Trait::Counted => 0.1,
            Trait::Spot(_) => 0.7,
            Trait::Kind(_) | Trait::Field(..) => 1.0,
            Trait::SpotWhile(..) => 2.0,
        }));
        doubts
    }
}

fn spots(board: &Board, mark: &Landmark) -> Vec<i64> {
    let places: Vec<i64> = match mark {
        Landmark::Named(name) => board.place_named(name).into_iter().collect(),
        Landmark::Terrain(kind) => {
            board.places_of(*kind).iter().map(|&place| place.into()).collect()
        }
    };
    let spot = |place: i64| match &board.table {
        Some(table) => Some(table.features().get(place as usize)?.shape.centre().pack()),
        None => board.cell(place).map(i64::from),
    };
    places.into_iter().filter_map(spot).take(MOST_SPOTS).collect()
}

/// For a side with units of these kinds, the most telling first.
fn traits(rules: &Rules, kinds: &[KindId], landmarks: usize) -> Vec<Trait> {
    let program = &*rules.program;
    let has = |field: FieldId| {
        kinds.iter().any(|&kind| program[kind].values.iter().any(|it| it.0 == field))
    };
    let fields =
        || rules.layout.stored(Owner::Unit).filter(|(id, field, _)| field.is_written && has(*id));
    let ways = || (0..landmarks).map(Measure::WayTo).chain([Measure::East, Measure::South]);
    let mut traits = Vec::from_iter(kinds.first().map(|_| Trait::Counted));
    if !kinds.is_empty() {
        traits.extend(ways().chain((0..landmarks).map(Measure::Closeness)).map(Trait::Spot));
    }
    traits.extend(fields().map(|(id, _, offset)| Trait::Field(id, offset)));
    traits.extend(kinds.iter().skip(1).take(10).map(|&kind| Trait::Kind(kind)));
    for ty in [Type::Unit, Type::Bool] {
        for (id, _, offset) in fields().filter(|(id, ..)| program[*id].ty == ty) {
            traits.extend(ways().map(|measure| Trait::SpotWhile(id, offset, measure)));
        }
    }
    traits
}

fn number(program: &Program, store: &Store, field: FieldId, cell: usize) -> f32 {
    let value = store.cells[cell];
    let number = match &program[field].ty {
        Type::List(_) => store.list(cell).len() as f32,
        Type::Length => value as f32 / (6 * INCH) as f32,
        Type::Fraction => number_of(Fraction::unpack(value)),
        Type::Dice => program.dice_average(value).map_or(0.0, |it| number_of(Fraction::unpack(it))),
        Type::Bool | Type::Int | Type::Target | Type::Enum(_) => value as f32,
        _ => f32::from(value != NONE),
    };
    number.clamp(-300.0, 300.0)
}

/// Keeps the numbers of one game up to date, working a unit's out again only when it has changed.
pub struct Tracker<'a> {
    features: &'a Features,
    pub row: Vec<f32>,
    /// By unit: as it last was, and what it added to which side's numbers.
    units: Vec<(Option<Unit>, usize, Vec<f32>)>,
    cells: Vec<i64>,
    /// By milestone: how often it had fired before this game.
    fired: Vec<u64>,
    turn: i64,
}

impl<'a> Tracker<'a> {
    /// For a game that is about to start.
    pub fn new(features: &'a Features, game: &Game, players: &[Player]) -> Self {
        let fired = features.milestones.iter().map(|rule| game.fired()[rule.index()]).collect();
        let mut row = vec![0.0; features.count];
        for Player { side, manner, .. } in players {
            let first = CLOCK + 2 * features.sides + MANNERS * side.index();
            row[first..][..MANNERS].copy_from_slice(&match manner {
                Manner::Pupil => [0.0; MANNERS],
                Manner::Veteran { stage, is_sure } => {
                    [1.0, 1.0 / (1 + stage) as f32, f32::from(*is_sure), 0.0, 0.0]
                }
                Manner::Random => [0.0, 0.0, 0.0, 1.0, 0.0],
                Manner::Idle => [0.0, 0.0, 0.0, 0.0, 1.0],
            });
        }
        let (units, cells) = Default::default();
        Self { features, row, units, cells, fired, turn: NONE }
    }

    /// By milestone.
    pub fn reached(&self, game: &Game) -> impl Iterator<Item = bool> {
        let now = self.features.milestones.iter().map(|rule| game.fired()[rule.index()]);
        now.zip(&self.fired).map(|(now, before)| now > *before)
    }

    pub fn look(&mut self, game: &Game) {
        let Features { turns, sides, values, place_values, milestones, .. } = self.features;
        let (rules, world) = (&*game.rules, &game.state.world);
        let (clock, rest) = self.row.split_at_mut(CLOCK + (2 + MANNERS) * sides);
        let time = world.turn as f32 / turns;
        clock[..CLOCK + 2 * sides].fill(0.0);
        clock[..CLOCK].copy_from_slice(&[time, time * time]);
        if let Some(asked) = game.asked() {
            clock[CLOCK + usize::from(asked.question.side)] = 1.0;
        }
        for (credit, &points) in &world.ledger {
            clock[CLOCK + sides + credit.side.index()] += number_of(Fraction::unpack(points));
        }
        let (own, rest) = rest.split_at_mut(values.len());
        for (number_here, &(field, cell)) in own.iter_mut().zip(values) {
            *number_here = number(&rules.program, &world.store, field, cell);
        }
        let (own, rest) = rest.split_at_mut(place_values.len());
        let places = world.board(rules).map_or(0, Board::place_count);
        if std::mem::replace(&mut self.turn, world.turn) != world.turn
            || places * own.len() <= FEW_PLACE_VALUES
        {
            for (total, &(field, offset, side)) in own.iter_mut().zip(place_values) {
                let value = |cell: usize| match side {
                    Some(side) => f32::from(world.store.cells[cell] == side),
                    None => number(&rules.program, &world.store, field, cell),
                };
                *total =
                    (0..places).map(|place| value(rules.layout.places.row(place) + offset)).sum();
            }
        }
        for ((flag, rule), before) in rest.iter_mut().zip(milestones).zip(&self.fired) {
            *flag = f32::from(game.fired()[rule.index()] > *before);
        }
        self.look_at_units(game);
    }

    fn look_at_units(&mut self, game: &Game) {
        let (rules, world) = (&*game.rules, &game.state.world);
        let (stride, cells) =
            (rules.layout.units.stride, &world.store.cells[rules.layout.units.base..]);
        self.units.resize(world.units.len(), (None, 0, Vec::new()));
        self.cells.resize(world.units.len() * stride, 0);
        let key = |unit: &Unit| (unit.at, unit.side, unit.life);
        for (id, (unit, (last, start, added))) in
            world.units.iter().zip(&mut self.units).enumerate()
        {
            let (own, old) =
                (&cells[id * stride..][..stride], &mut self.cells[id * stride..][..stride]);
            if last.as_ref().map(key) == Some(key(unit)) && own == old {
                continue;
            }
            old.copy_from_slice(own);
            crate::algebra::add_scaled(&mut self.row[*start..], -1.0, added);
            let owner = usize::try_from(unit.side).unwrap_or(self.features.sides);
            let (first, traits) = &self.features.traits[owner];
            (*last, *start) = (Some(*unit), *first);
            added.clear();
            if unit.life != Life::Removed {
                let site = Site::of(self.features, game, unit.at);
                let field = |field, offset| {
                    number(&rules.program, &world.store, field, rules.layout.units.row(id) + offset)
                };
                added.extend(traits.iter().map(|&it| match it {
                    Trait::Counted => 1.0,
                    Trait::Kind(kind) => f32::from(unit.kind == kind),
                    Trait::Field(id, offset) => field(id, offset),
                    Trait::Spot(measure) => site.measure(measure),
                    Trait::SpotWhile(id, offset, measure) => {
                        field(id, offset) * site.measure(measure)
                    }
                }));
            }
            crate::algebra::add_scaled(&mut self.row[*start..], 1.0, added);
        }
    }
}

/// Where a unit is, in what are about full moves. Off the map it is nowhere in particular.
#[derive(Default)]
struct Site {
    east: f32,
    south: f32,
    /// By landmark.
    ways: [Option<f32>; MOST_LANDMARKS],
}

impl Site {
    fn of(features: &Features, game: &Game, at: i64) -> Self {
        let (world, mut site) = (&game.state.world, Self::default());
        let Ok(board) = world.board(&game.rules) else { return site };
        let marks = site.ways.iter_mut().zip(&features.landmarks[world.map as usize]);
        let moves = |length: i64| length as f32 / (6 * INCH) as f32;
        if let (Some(table), Some(at)) = (&board.table, Point::unpack(at)) {
            let way = |spot: &i64| {
                Point::unpack(*spot).map(|spot| scn_space::table::distance(at, spot).0)
            };
            marks.for_each(|(nearest, spots)| {
                *nearest = spots.iter().filter_map(way).min().map(moves)
            });
            site.east = moves(i64::from(at.x) - table.width().0 / 2);
            site.south = moves(i64::from(at.y) - table.depth().0 / 2);
        } else if let Some(at) = board.cell(at) {
            let way = |spot: &i64| board.grid.distance(at, *spot as u32).min(40);
            marks.for_each(|(nearest, spots)| {
                *nearest = spots.iter().map(way).min().map(|way| way as f32 / 2.0)
            });
            let ((column, row), (columns, rows)) = (board.grid.position(at), board.grid.size());
            site.east = (column as f32 - columns as f32 / 2.0) / 2.0;
            site.south = (row as f32 - rows as f32 / 2.0) / 2.0;
        }
        site
    }

    fn measure(&self, measure: Measure) -> f32 {
        match measure {
            Measure::East => self.east,
            Measure::South => self.south,
            Measure::WayTo(mark) => self.ways[mark].map_or(0.0, |way| way - 3.0),
            Measure::Closeness(mark) => {
                self.ways[mark].map_or(0.0, |way| 1.0 / (1.0 + 2.0 * way * way))
            }
        }
    }
}
