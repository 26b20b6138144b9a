//! Where units are put, how they move, and where the rules want them.

use scn_ir::*;

use super::*;

impl<'a> Survey<'a> {
    pub(super) fn written_spot(&mut self, spot: Spot, span: Span) -> Values {
        self.trace.spot = Some(span);
        self.spots.number(spot)
    }

    /// Whether a movement always bars a kind of unit from a step. Its places are entries of a
    /// map's legend: on a grid the cell left, if that is known, the cell entered and the hexside
    /// crossed; on a table, just the piece.
    pub fn bars(&mut self, movement: MovementId, kind: KindId, map: MapId, step: Crossing) -> bool {
        let mut entry = |entry: usize| self.spots.number(Spot::Entry(map, entry));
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
        let is_reached = |this: &Self| this.spots.listed(&values[0]) == Some(vec![Spot::Reached]);
        let spot = match builtin {
            Builtin::Region(name) => Spot::Region(name),
            Builtin::Edge => Spot::Edge(values[0].single()? as usize),
            Builtin::Table(Point) => {
                let [x, y, level] = [0, 1, 2].map(|index| values[index].single());
                Spot::Point { x: x?, y: y?, level: level? }
            }
            Builtin::Table(Centre | Spots | Closest) => return Some(values[0].clone()),
            Builtin::Hexside if arguments.iter().all(|it| matches!(it.op, Op::Local(_))) => {
                let is_step = values.iter().all(|place| self.spots.entry(place).is_some());
                return self.crossing.clone().filter(|_| is_step);
            }
            Builtin::TerrainOf => {
                return Some(Values::one(self.spots.entry(&values[0])?.terrain.0.into()));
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

    pub(super) fn unit_source(&mut self, source: &'a UnitSource, span: Span) -> Values {
        let kinds = self.scenario.units(source.kind);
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
            _ if self.spots.listed(values) == Some(vec![Spot::Reached]) => {
                self.scenario.units(None)
            }
            _ => return,
        };
        self.want(kinds, Values::any(), places, span);
    }

    fn want(&mut self, kinds: Values, sides: Values, places: &Values, span: Span) {
        let spots =
            self.spots.listed(places).filter(|it| !it.is_empty() && !it.contains(&Spot::Reached));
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
        let (spots, span) = (self.spots.listed(&values), trace.spot.unwrap_or(at.span));
        self.facts.placings.push(Placing { kinds, sides, spots, is_new, span });
    }
}

/// A step, by the entries of a map's legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Crossing {
    pub from: Option<usize>,
    pub to: usize,
    pub hexside: Option<usize>,
}
