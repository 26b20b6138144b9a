//! What a seat knows now, as an array of a fixed size. It reads the game only through the gate.

use scn_engine::{Game, KnownMap, Reader, Rules};
use scn_ir::{FieldId, INCH, KindClass, KindId, Owner, Program, SideId, Type};
use scn_knowledge::gate::{KnownDecision, KnownState, KnownUnit};
use scn_space::table::Point;
use serde_json::Value;

use crate::columns::{Columns, fraction};

/// The columns that every unit has, before those of its side, its kind and its fields.
const UNIT: [&str; 6] = ["in_play", "acting", "on_map", "east", "south", "facing"];

/// Where each part starts, and how wide a row of it is.
#[derive(Clone, Copy, Default)]
struct Part {
    start: usize,
    width: usize,
}

#[derive(Default)]
pub struct Layout {
    /// One for each number.
    pub names: Vec<String>,
    parties: Vec<SideId>,
    unit_kinds: Vec<KindId>,
    unit_rows: usize,
    /// Those that a rule can change: of the game, of a side, of a place and of a unit.
    fields: [Vec<Columns>; 4],
    /// By map, then by place: its way east and south.
    spots: Vec<Vec<[f32; 2]>>,
    phases: Part,
    questions: Part,
    maps: Part,
    game: Part,
    sides: Part,
    piles: Part,
    /// Each pile's name and side.
    pile_names: Vec<(String, Option<String>)>,
    card_names: Vec<String>,
    places: Part,
    units: Part,
}

const HEAD: [&str; 4] = ["turn", "deciding", "page", "units_left_out"];

impl Layout {
    /// `game` is any of these rules that has started.
    pub fn new(game: &Game, unit_rows: usize) -> Self {
        let (rules, program) = (game.rules(), &*game.rules().program);
        let stored =
            |owner| rules.layout.stored(owner).map(|(id, ..)| Columns::new(program, id)).collect();
        let kinds = (0..program.kinds.len()).map(KindId::new);
        let piles = game.view(Reader::Referee).piles;
        let cards =
            kinds.clone().filter(|&it| !piles.is_empty() && program[it].class == KindClass::Record);
        let mut layout = Self {
            names: HEAD.map(String::from).into(),
            parties: rules.parties().collect(),
            unit_kinds: kinds.filter(|&kind| program[kind].class == KindClass::Unit).collect(),
            unit_rows,
            fields: [Owner::Game, Owner::Side, Owner::Place, Owner::Unit].map(stored),
            spots: (0..program.maps.len()).map(|map| spots(game, map)).collect(),
            card_names: cards.map(|kind| program.name(program[kind].rule).to_owned()).collect(),
            pile_names: piles.into_iter().map(|pile| (pile.name, pile.side)).collect(),
            ..Self::default()
        };
        layout.name_parts(rules);
        layout
    }

    fn name_parts(&mut self, rules: &Rules) {
        let program = &*rules.program;
        let fields = |sort: usize| {
            let named = self.fields[sort].iter().flat_map(|columns| {
                let name = program.name(program[columns.field].rule);
                columns.suffixes.iter().map(move |suffix| format!("{name}{suffix}"))
            });
            named.collect::<Vec<_>>()
        };
        let fixed = |names: &[&str]| names.iter().map(|&it| it.to_owned()).collect::<Vec<_>>();
        let each = |what: &str, names: &[String]| {
            names.iter().map(|it| format!("{what}={it}")).collect::<Vec<_>>()
        };
        let numbered = |what: &str, count: usize| {
            (1..=count).map(|it| format!("{what}[{it}].")).collect::<Vec<_>>()
        };
        let names = |rules: Vec<_>| {
            rules.into_iter().map(|it| program.name(it).to_owned()).collect::<Vec<_>>()
        };
        let sides: Vec<String> =
            self.parties.iter().map(|&it| program.side_name(it).to_owned()).collect();
        let questions: Vec<String> =
            (1..=program.questions.len()).map(|it| it.to_string()).collect();
        let on_cells = if program.is_on_table() { Vec::new() } else { each("units", &sides) };
        let kinds = names(self.unit_kinds.iter().map(|&kind| program[kind].rule).collect());
        let pile = |(name, side): &(String, Option<String>)| {
            side.as_ref().map_or(format!("{name}."), |side| format!("{side}.{name}."))
        };
        let places = self.spots.iter().map(Vec::len).max().unwrap_or(0);
        let one = || vec![String::new()];
        let parts = [
            (one(), each("phase", &names(program.phases.iter().map(|it| it.rule).collect()))),
            (one(), each("question", &questions)),
            (one(), each("map", &names(program.maps.iter().map(|it| it.rule).collect()))),
            (one(), fields(0)),
            (
                sides.iter().map(|it| format!("{it}.")).collect(),
                [fixed(&["is_mine", "score"]), fields(1)].concat(),
            ),
            (
                self.pile_names.iter().map(pile).collect(),
                [fixed(&["count"]), each("card", &self.card_names)].concat(),
            ),
            (numbered("place", places), [on_cells, fields(2)].concat()),
            (
                numbered("unit", self.unit_rows),
                [fixed(&UNIT), each("side", &sides), each("kind", &kinds), fields(3)].concat(),
            ),
        ];
        [
            self.phases,
            self.questions,
            self.maps,
            self.game,
            self.sides,
            self.piles,
            self.places,
            self.units,
        ] = parts.map(|(rows, columns)| {
            let part = Part { start: self.names.len(), width: columns.len() };
            self.names.extend(
                rows.iter().flat_map(|row| columns.iter().map(move |it| format!("{row}{it}"))),
            );
            part
        });
    }

    /// `page` is that of the waiting decision's options.
    pub fn observe(&self, game: &Game, seat: SideId, page: usize) -> Vec<f32> {
        let (reader, program) = (Reader::Seat(seat), &*game.rules().program);
        let (known, (decision, phase)) =
            (game.known_state(reader), KnownDecision::waiting_for(game, reader));
        let map = KnownMap::of(&known).and(game.map_in_use()).map(|map| map.index());
        let units: Vec<KnownUnit<'_>> = known.units().collect();
        let spots = map.map_or(&[][..], |map| &self.spots[map]);
        let mut writer = Writer {
            program,
            known: &known,
            units: &units,
            spots,
            out: vec![0.0; self.names.len()],
        };

        let left_out = units.len().saturating_sub(self.unit_rows);
        let (is_asked, page) = decision.as_ref().map_or((0, 0), |_| (1, page));
        writer.out[..HEAD.len()].copy_from_slice(
            &[known.turn() as usize, is_asked, page, left_out].map(|it| it as f32),
        );
        let question = decision.as_ref().and(game.asked()).and_then(|asked| asked.question.asked);
        for (part, index) in [
            (self.phases, phase.map(|it| it.index())),
            (self.questions, question.map(|it| it.index())),
            (self.maps, map),
        ] {
            index.into_iter().for_each(|index| writer.out[part.start + index] = 1.0);
        }
        writer.fields(&self.fields[0], 0, self.game.start, |_| true);
        for (row, side) in known.sides().enumerate() {
            let start = self.sides.row(row);
            writer.out[start..start + 2]
                .copy_from_slice(&[f32::from(side.is_own), fraction(side.score)]);
            writer.fields(&self.fields[1], side.id.0.into(), start + 2, |_| true);
        }
        if !self.pile_names.is_empty() {
            self.write_piles(game, reader, &mut writer.out);
        }
        let counts = if program.is_on_table() { 0 } else { self.parties.len() };
        for place in (0..spots.len()).filter(|_| !self.fields[2].is_empty()) {
            writer.fields(&self.fields[2], place as i64, self.places.row(place) + counts, |_| true);
        }
        let acting = decision.and_then(|it| it.subject()).filter(|(ty, _)| **ty == Type::Unit);
        for (row, unit) in units.iter().enumerate() {
            let side = self.parties.iter().position(|&side| Some(side) == unit.side);
            if let (Some(side), Ok(cell), 1..) = (side, usize::try_from(unit.at), counts) {
                writer.out[self.places.row(cell) + side] += 1.0;
            }
            if row < self.unit_rows {
                self.write_unit(
                    &mut writer,
                    self.units.row(row),
                    unit,
                    side,
                    acting.is_some_and(|it| it.1 == unit.id),
                );
            }
        }
        writer.out
    }

    fn write_unit(
        &self,
        writer: &mut Writer<'_, '_>,
        start: usize,
        unit: &KnownUnit<'_>,
        side: Option<usize>,
        is_acting: bool,
    ) {
        let spot = writer.spot(unit.at);
        let [east, south] = spot.unwrap_or_default();
        let own =
            [1.0, f32::from(is_acting), f32::from(spot.is_some()), east, south, unit.facing.into()];
        writer.out[start..start + UNIT.len()].copy_from_slice(&own);
        let kind =
            self.unit_kinds.iter().position(|&it| unit.kind.is_some_and(|kind| kind.id == it));
        for index in side.into_iter().chain(kind.map(|kind| self.parties.len() + kind)) {
            writer.out[start + UNIT.len() + index] = 1.0;
        }
        if let Some(kind) = unit.kind.filter(|_| !self.fields[3].is_empty()) {
            let own: Vec<FieldId> = writer.known.fields_of(kind, unit.id).collect();
            let start = start + UNIT.len() + self.parties.len() + self.unit_kinds.len();
            writer.fields(&self.fields[3], unit.id, start, |field| own.contains(&field));
        }
    }

    fn write_piles(&self, game: &Game, reader: Reader, out: &mut [f32]) {
        for pile in game.view(reader).piles {
            let row = self.pile_names.iter().position(|it| it.0 == pile.name && it.1 == pile.side);
            let Some(start) = row.map(|row| self.piles.row(row)) else { continue };
            out[start] = pile.cards.len() as f32;
            let seen = pile
                .cards
                .iter()
                .flatten()
                .filter_map(|card| self.card_names.iter().position(|it| it == card));
            seen.for_each(|index| out[start + 1 + index] += 1.0);
        }
    }
}

impl Part {
    fn row(self, index: usize) -> usize {
        self.start + index * self.width
    }
}

/// By place: its column and row, from 1. A table's places have none.
fn spots(game: &Game, map: usize) -> Vec<[f32; 2]> {
    let view = game.bare_map(scn_ir::MapId::new(map)).and_then(|view| view.map);
    let cells = view.into_iter().flat_map(|map| map.places).map(|it| it.cells.first().copied());
    cells
        .map(|cell| {
            cell.map_or([0.0; 2], |(column, row)| [column + 1, row + 1].map(|it| it as f32))
        })
        .collect()
}

struct Writer<'a, 'g> {
    program: &'a Program,
    known: &'a KnownState<'g>,
    units: &'a [KnownUnit<'g>],
    spots: &'a [[f32; 2]],
    out: Vec<f32>,
}

impl Writer<'_, '_> {
    fn spot(&self, at: i64) -> Option<[f32; 2]> {
        match self.known.position_type() {
            Type::Point => {
                Point::unpack(at).map(|at| [at.x, at.y].map(|it| it as f32 / INCH as f32))
            }
            _ => self.spots.get(usize::try_from(at).ok()?).copied(),
        }
    }

    fn locate(&self, ty: &Type, value: &Value) -> [f32; 2] {
        let found = match ty {
            Type::Unit => self
                .units
                .iter()
                .position(|it| *value == it.handle)
                .map(|it| [it as f32 + 1.0, 0.0]),
            _ => self.known.position(value).and_then(|at| self.spot(at)),
        };
        found.unwrap_or_default()
    }

    /// What the seat does not know stays zero.
    fn fields(
        &mut self,
        all: &[Columns],
        owner: i64,
        mut start: usize,
        has: impl Fn(FieldId) -> bool,
    ) {
        let mut out = std::mem::take(&mut self.out);
        for columns in all {
            let own = &mut out[start..start + columns.suffixes.len()];
            start += own.len();
            if let Some((_, value)) =
                has(columns.field).then(|| self.known.field(columns.field, owner)).flatten()
            {
                columns.write(self.program, &value, &|ty, value| self.locate(ty, value), own);
            }
        }
        self.out = out;
    }
}
