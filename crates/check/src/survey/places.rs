//! Where units are put, how they move, and where the rules want them.

use scn_ir::*;

use super::*;

/// A longer list of places is taken to be anywhere.
const MAX_SPOTS: usize = 200;

impl<'a> Survey<'a> {
    pub(super) fn spot(&mut self, spot: Spot) -> Values {
        let spots = &mut self.facts.spots;
        Values::one(*self.spot_numbers.entry(spot).or_insert_with(|| {
            spots.push(spot);
            spots.len() as i64 - 1
        }))
    }

    pub(super) fn written_spot(&mut self, spot: Spot, span: Span) -> Values {
        self.trace.spot = Some(span);
        self.spot(spot)
    }

    fn spots(&self, places: &Values) -> Option<Vec<Spot>> {
        let numbers = places.listed(MAX_SPOTS)?.into_iter().filter(|&number| number != NONE);
        numbers.map(|number| self.facts.spots.get(number as usize).copied()).collect()
    }

    /// The entry of a legend that a place is known to be drawn with.
    pub(super) fn entry(&self, place: &Values) -> Option<&'a LegendEntry> {
        let Spot::Entry(map, entry) = self.facts.spots.get(place.single()? as usize)? else {
            return None;
        };
        self.program[*map].legend.get(*entry)
    }

    pub(super) fn is_terrain(&self, place: &Values, terrain: KindId) -> Values {
        match self.entry(place) {
            Some(entry) => Values::one(self.program.is_a(entry.terrain, terrain).into()),
            None => Values::truth(place.single() != Some(NONE), true),
        }
    }

    pub(super) fn same_place(&self, a: &Values, b: &Values) -> Values {
        let other = b.single().map(|number| self.facts.spots.get(number as usize));
        match (self.entry(a), other) {
            (Some(entry), Some(Some(Spot::Named(name)))) => {
                Values::one((entry.name == Some(*name)).into())
            }
            (Some(_), Some(None)) => Values::one(0),
            _ => self.anything(&Type::Bool),
        }
    }

    /// Whether a movement always bars a kind of unit from a step. Its places are entries of a
    /// map's legend: on a grid the cell left, if that is known, the cell entered and the hexside
    /// crossed; on a table, just the piece.
    pub fn bars(&mut self, movement: MovementId, kind: KindId, map: MapId, step: Crossing) -> bool {
        let mut entry = |entry: usize| self.spot(Spot::Entry(map, entry));
        let (to, from) = (entry(step.to), step.from.map(&mut entry));
        let hexside = step.hexside.map_or(Values::one(NONE), entry);
        let unit = Values::one(kind.0.into());
        self.crossing = from.is_some().then_some(hexside);
        let locals = match self.program.is_on_table() {
            true => [unit, to, Values::any()],
            false => [unit, from.unwrap_or_else(Values::any), to],
        };
        let program = self.program;
        program[movement].blocked.iter().any(|blocked| !self.truth(blocked, &locals).may_fail())
    }

    /// The built-in functions that give places, as far as those are known.
    pub(super) fn locate(
        &mut self,
        builtin: Builtin,
        arguments: &[Expr],
        values: &[Values],
        expr: &Expr,
    ) -> Option<Values> {
        use Geometry::{Ahead, Centre, Closest, Point, Spots, Straight, Toward, Under};
        let is_reached = |this: &Self| this.spots(&values[0]) == Some(vec![Spot::Reached]);
        let spot = match builtin {
            Builtin::Edge => Spot::Edge(values[0].single()? as usize),
            Builtin::Table(Point) => {
                let [x, y, level] = [0, 1, 2].map(|index| values[index].single());
                Spot::Point { x: x?, y: y?, level: level? }
            }
            Builtin::Table(Centre | Spots | Closest) => return Some(values[0].clone()),
            Builtin::Hexside if arguments.iter().all(|it| matches!(it.op, Op::Local(_))) => {
                let is_step = values.iter().all(|place| self.entry(place).is_some());
                return self.crossing.clone().filter(|_| is_step);
            }
            Builtin::TerrainOf => {
                return Some(Values::one(self.entry(&values[0])?.terrain.0.into()));
            }
            Builtin::Reach(movement)
            | Builtin::Path(movement)
            | Builtin::Table(Straight(movement)) => {
                self.facts.walkers.entry(movement).or_default().add(&values[0]);
                Spot::Reached
            }
            Builtin::PlaceOf if self.program.is_on_table() => Spot::Reached,
            Builtin::Table(Toward | Ahead | Under) if is_reached(self) => Spot::Reached,
            _ => return None,
        };
        Some(self.written_spot(spot, expr.span))
    }

    /// The kinds that a selection of one kind may hold.
    pub(super) fn units(&self, kind: Option<KindId>) -> Values {
        let all = || Values::between(0, self.program.kinds.len() as i64 - 1).roughly();
        kind.map_or_else(all, |kind| self.scenario.lookalikes(kind).clone())
    }

    pub(super) fn unit_source(&mut self, source: &'a UnitSource, span: Span) -> Values {
        let kinds = self.units(source.kind);
        let sides = source.side.as_ref().map_or(Values::any(), |side| self.value(side));
        self.visit(source.within.iter().flatten());
        if let Some(at) = &source.at {
            let places = self.value(at);
            self.want(kinds.clone(), sides, &places, span);
        }
        kinds
    }

    /// Notes a test of whether `position`, if that is where a unit stands, is among some places.
    pub(super) fn note_objective(
        &mut self,
        position: &'a Expr,
        values: &Values,
        places: &Values,
        span: Span,
    ) {
        let is_place = matches!(position.ty, Type::Place | Type::Point);
        if self.context.wanted != Some(true) || !is_place {
            return;
        }
        let kinds = match &position.op {
            Op::Builtin(Builtin::Table(Geometry::Under), point) => {
                return self.note_objective(&point[0], values, places, span);
            }
            Op::Builtin(Builtin::PlaceOf, unit) => self.known(&unit[0]).values,
            _ if self.spots(values) == Some(vec![Spot::Reached]) => self.units(None),
            _ => return,
        };
        self.want(kinds, Values::any(), places, span);
    }

    fn want(&mut self, kinds: Values, sides: Values, places: &Values, span: Span) {
        let spots = self.spots(places).filter(|it| !it.is_empty() && !it.contains(&Spot::Reached));
        if let (Some(spots), Some(true)) = (spots, self.context.wanted) {
            self.facts.objectives.push(Objective { kinds, sides, spots, span });
        }
    }

    pub(super) fn create(&mut self, [kind, side, at]: &'a [Expr; 3]) -> Values {
        let (kinds, sides) = (self.known(kind).values, self.known(side).values);
        let kinds = kinds.without(&Values::one(NONE));
        self.put(kinds.clone(), sides, at, true);
        self.raise(Happening::Created.id());
        kinds
    }

    pub(super) fn move_unit(&mut self, unit: &'a Expr, to: &'a Expr, by: Option<MovementId>) {
        let kinds = self.value(unit);
        match by {
            Some(movement) => {
                self.value(to);
                self.facts.walkers.entry(movement).or_default().add(&kinds);
            }
            None => self.put(kinds, Values::any(), to, false),
        }
        self.raise(Happening::Moved.id());
    }

    fn put(&mut self, kinds: Values, sides: Values, at: &'a Expr, is_new: bool) {
        let Known { values, trace } = self.known(at);
        let (spots, span) = (self.spots(&values), trace.spot.unwrap_or(at.span));
        self.facts.placings.push(Placing { kinds, sides, spots, is_new, span });
    }

    /// The units that are drawn on the maps.
    pub(super) fn legends(&mut self) {
        for (map, drawn) in self.program.maps.iter().enumerate() {
            for (index, entry) in drawn.legend.iter().enumerate() {
                let Some((kind, side)) = entry.unit else { continue };
                self.facts.placings.push(Placing {
                    kinds: Values::one(kind.0.into()),
                    sides: Values::one(side.0.into()),
                    spots: Some(vec![Spot::Entry(MapId::new(map), index)]),
                    is_new: true,
                    span: self.program[drawn.rule].span,
                });
                self.raise(Happening::Created.id());
            }
        }
    }
}

/// A step, by the entries of a map's legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Crossing {
    pub from: Option<usize>,
    pub to: usize,
    pub hexside: Option<usize>,
}
