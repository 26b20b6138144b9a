//! Where a kind of unit can stand and go on a map. Ground counts as blocked only if it always is,
//! so a door that a rule may open is open here.

use rustc_hash::FxHashMap;
use scn_ir::*;
use scn_space::grid::Grid;
use scn_space::table::{Going, Length, Point, Router, Table};

use crate::scenario::Scenario;
use crate::survey::{Crossing, Spot, Survey};

/// How far apart the points of an area are that stand for it.
const SPACING: i64 = 2 * INCH;
const MAX_POINTS: usize = 40;

/// The maps, laid out when they are first needed. Their paths serve every setting.
#[derive(Default)]
pub struct Routes(FxHashMap<MapId, Option<Laid>>);

enum Laid {
    Grid(Grid, FxHashMap<[u32; 2], usize>),
    Table(Box<(Table, Router)>),
}

/// A cell of a grid, or a point of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Position {
    Cell(u32),
    Point(Point),
}

pub struct Ground<'g, 'a> {
    program: &'a Program,
    map: MapId,
    laid: &'g mut Laid,
    survey: &'g mut Survey<'a>,
    barred: FxHashMap<(KindId, Crossing), bool>,
}

impl Routes {
    pub fn ground<'g, 'a>(
        &'g mut self,
        scenario: &Scenario<'a>,
        survey: &'g mut Survey<'a>,
        map: MapId,
    ) -> Option<Ground<'g, 'a>> {
        let program = scenario.program;
        let laid = self.0.entry(map).or_insert_with(|| lay_out(&program[map])).as_mut()?;
        Some(Ground { program, map, laid, survey, barred: FxHashMap::default() })
    }
}

fn lay_out(map: &Map) -> Option<Laid> {
    match &map.layout {
        Layout::Grid(drawn) => {
            let hexsides = drawn.hexsides.iter().flat_map(|&Hexside { between: [a, b], entry }| {
                [([a, b], entry as usize), ([b, a], entry as usize)]
            });
            Some(Laid::Grid(drawn.grid(), hexsides.collect()))
        }
        Layout::Table(laid) => {
            let features = laid.pieces.iter().map(|piece| piece.feature.clone()).collect();
            let table = Table::new(Length(laid.width), Length(laid.depth), features).ok()?;
            Some(Laid::Table(Box::new((table, Router::new()))))
        }
    }
}

impl Ground<'_, '_> {
    /// Where a spot is on this map: nowhere, if the map has no such place. The middle of an area
    /// comes first.
    pub fn positions(&self, spot: Spot) -> Vec<Position> {
        let map = &self.program[self.map];
        let is_it = |index: usize| match spot {
            Spot::Named(name) => map.legend[index].name == Some(name),
            Spot::Terrain(terrain) => self.program.is_a(map.legend[index].terrain, terrain),
            _ => spot == Spot::Entry(self.map, index),
        };
        match (&*self.laid, &map.layout, spot) {
            (_, Layout::Grid(drawn), Spot::Cell(name)) => {
                drawn.cell_at(name).map(Position::Cell).into_iter().collect()
            }
            (_, _, Spot::Region(name)) => {
                let cells = map.region(name).into_iter().flat_map(|region| &region.cells);
                cells.copied().map(Position::Cell).collect()
            }
            (Laid::Grid(grid, _), _, Spot::Edge(side)) => {
                grid.edge(side & 7).map(Position::Cell).collect()
            }
            (_, Layout::Grid(drawn), _) => (0..drawn.cells.len())
                .filter(|&cell| is_it(drawn.cells[cell].entry as usize))
                .map(|cell| Position::Cell(cell as u32))
                .collect(),
            (_, Layout::Table(laid), Spot::Point { x, y, level }) => {
                let is_on = (0..=laid.width).contains(&x) && (0..=laid.depth).contains(&y);
                let point = is_on.then(|| Point::new(x, y).on(level.clamp(0, 7) as u8));
                point.map(Position::Point).into_iter().collect()
            }
            (_, Layout::Table(laid), _) => (laid.pieces.iter().enumerate())
                .filter(|(index, _)| is_it(*index))
                .flat_map(|(_, piece)| points_of(piece))
                .collect(),
        }
    }

    /// The movements that a kind of unit uses.
    pub fn movements(&self, kind: KindId) -> Vec<MovementId> {
        let walkers = self.survey.facts.walkers.iter();
        walkers.filter(|(_, kinds)| kinds.contains(kind.0.into())).map(|(id, _)| *id).collect()
    }

    fn bars(&mut self, kind: KindId, step: Crossing) -> bool {
        if let Some(&known) = self.barred.get(&(kind, step)) {
            return known;
        }
        let movements = self.movements(kind);
        let bars = |&movement: &MovementId| self.survey.bars(movement, kind, self.map, step);
        let is_barred = !movements.is_empty() && movements.iter().all(bars);
        self.barred.insert((kind, step), is_barred);
        is_barred
    }

    fn entry(&self, cell: u32) -> usize {
        let Layout::Grid(drawn) = &self.program[self.map].layout else { return 0 };
        drawn.cells[cell as usize].entry as usize
    }

    /// The terrain at a position, if a kind of unit could never enter it.
    pub fn obstacle(&mut self, kind: KindId, at: Position) -> Option<KindId> {
        let mut entries = Vec::new();
        match (at, &*self.laid) {
            (Position::Cell(cell), _) => entries.push(self.entry(cell)),
            (Position::Point(point), Laid::Table(laid)) => laid.0.features_at(point, &mut entries),
            _ => {}
        }
        let bars = |&to: &usize| self.bars(kind, Crossing { from: None, to, hexside: None });
        entries.into_iter().find(bars).map(|entry| self.program[self.map].legend[entry].terrain)
    }

    /// Whether a unit may get from one of some positions to one of some others.
    pub fn connects(
        &mut self,
        kind: KindId,
        radius: i64,
        from: &[Position],
        to: &[Position],
    ) -> bool {
        match self.laid {
            Laid::Grid(..) => self.floods(kind, from, to),
            Laid::Table(_) => self.routes(kind, radius, from, to),
        }
    }

    fn floods(&mut self, kind: KindId, from: &[Position], to: &[Position]) -> bool {
        let Laid::Grid(grid, _) = &*self.laid else { return true };
        let mut is_reached = vec![false; grid.cell_count()];
        let mut waiting: Vec<u32> = from.iter().filter_map(|at| at.cell()).collect();
        waiting.iter().for_each(|&cell| is_reached[cell as usize] = true);
        while let (Some(cell), Laid::Grid(grid, _)) = (waiting.pop(), &*self.laid) {
            for (_, next) in grid.neighbours(cell) {
                if !is_reached[next as usize] && !self.bars(kind, self.step(cell, next)) {
                    is_reached[next as usize] = true;
                    waiting.push(next);
                }
            }
        }
        to.iter().filter_map(|at| at.cell()).any(|cell| is_reached[cell as usize])
    }

    fn step(&self, from: u32, to: u32) -> Crossing {
        let hexside = match &*self.laid {
            Laid::Grid(_, hexsides) => hexsides.get(&[from, to]).copied(),
            Laid::Table(_) => None,
        };
        Crossing { from: Some(self.entry(from)), to: self.entry(to), hexside }
    }

    fn routes(&mut self, kind: KindId, radius: i64, from: &[Position], to: &[Position]) -> bool {
        let pieces = 0..self.program[self.map].legend.len();
        let going = |to: usize| match self.bars(kind, Crossing { from: None, to, hexside: None }) {
            true => Going::Blocked,
            false => Going::Free,
        };
        let goings: Vec<Going> = pieces.map(going).collect();
        let Laid::Table(laid) = self.laid else { return true };
        let (table, router) = &mut **laid;
        let profile = router.profile(table, &goings, Length(radius));
        let standing = |all: &[Position]| -> Vec<Point> {
            let points = all.iter().filter_map(|at| at.point());
            points.filter(|&it| router.can_stand(table, profile, it)).collect()
        };
        let (starts, goals) = (standing(from), standing(to));
        // A unit with no room is set down nearby, and a base may fit where no point was tried.
        if starts.is_empty() || goals.is_empty() {
            return starts.is_empty() || to.iter().any(|&at| self.obstacle(kind, at).is_none());
        }
        let pairs =
            || goals.iter().flat_map(|&goal| starts.iter().map(move |&start| (start, goal)));
        pairs()
            .take(MAX_POINTS)
            .any(|(start, goal)| router.straight(table, profile, start, goal) == goal)
            || pairs().any(|(start, goal)| router.cost(table, profile, start, goal).is_some())
    }
}

impl Position {
    fn cell(self) -> Option<u32> {
        if let Self::Cell(cell) = self { Some(cell) } else { None }
    }

    fn point(self) -> Option<Point> {
        if let Self::Point(point) = self { Some(point) } else { None }
    }
}

fn points_of(piece: &TerrainPiece) -> Vec<Position> {
    let (feature, mut points) = (&piece.feature, Vec::new());
    feature.shape.spots(Length(SPACING), &mut points);
    let spread = points.iter().copied().step_by(points.len() / MAX_POINTS + 1);
    let points = [feature.shape.centre()].into_iter().chain(spread);
    points.map(|point| Position::Point(point.on(feature.level))).collect()
}
