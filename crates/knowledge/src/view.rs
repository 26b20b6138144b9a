//! A game as one reader may know it. Everything that leaves the engine for a seat is in here.

use schemars::JsonSchema;
use scn_ir::*;
use scn_space::table::{Point, Role, Shape};
use serde::Serialize;
use serde_json::{Map as Fields, Value};
use ts_rs::TS;

use scn_bytecode::Board;
use scn_bytecode::instr::Pc;
use scn_bytecode::sides::Reader;
use scn_machine::state::{Asked, Lists, Namer, Viewpoint, Visibility};
use scn_machine::{Runtime, Scratch};

use crate::codec::{Codec, inches};
use crate::decision::{Decision, describe};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct View {
    pub turn: i64,
    pub phase: Option<String>,
    pub variables: Fields<String, Value>,
    pub sides: Vec<SideView>,
    pub map: Option<MapView>,
    /// By rising handle.
    pub units: Vec<UnitView>,
    /// Only this reader's own. Nobody is told that another seat is being asked.
    pub decision: Option<Decision>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct SideView {
    pub name: String,
    pub title: String,
    pub player: String,
    /// The points that this reader knows of.
    pub score: String,
    pub fields: Fields<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct MapView {
    pub title: String,
    pub hexes: bool,
    /// On a map of areas: the pairs of places that are linked.
    pub links: Option<Vec<[u32; 2]>>,
    /// The width and depth of an open table, in inches like every length in a view.
    pub table: Option<(f64, f64)>,
    pub places: Vec<PlaceView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct PlaceView {
    pub name: String,
    pub terrain: String,
    pub symbol: String,
    pub is_named: bool,
    /// What narration calls it.
    pub title: String,
    /// What its terrain is `drawn as`.
    pub look: Option<String>,
    pub piece: Option<PieceView>,
    /// The column and row of its cell, or of the two cells that a hexside lies between.
    pub cells: Vec<(i32, i32)>,
    pub fields: Fields<String, Value>,
}

/// A piece of terrain on an open table.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct PieceView {
    pub shape: ShapeView,
    pub level: u8,
    pub is_stairs: bool,
    pub is_opening: bool,
    /// As things stand, so a door that blocks sight is shut.
    pub blocks_sight: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum ShapeView {
    Polygon(Vec<(f64, f64)>),
    Line(Vec<(f64, f64)>),
    Circle { centre: (f64, f64), radius: f64 },
}

/// A unit's base on an open table.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct BaseView {
    pub centre: (f64, f64),
    pub level: u8,
    /// 0 for something that takes no room.
    pub radius: f64,
    pub facing: u16,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct UnitView {
    pub handle: u32,
    pub name: String,
    /// What it is, or what it is masked as.
    pub kind: Option<String>,
    pub side: Option<String>,
    /// Its kind in words, and what that is `drawn as`.
    pub title: Option<String>,
    pub look: Option<String>,
    /// Its cell on a grid.
    pub place: Option<String>,
    pub base: Option<BaseView>,
    pub visibility: Visibility,
    pub fields: Fields<String, Value>,
}

pub fn view(game: &Runtime, reader: Reader) -> View {
    let (rules, world) = (&*game.rules, &game.state.world);
    let (program, viewpoint) = (&*rules.program, world.viewpoint(reader));
    let mut viewer = Viewer { game, viewpoint, workbench: None };
    let side = |side: SideId| SideView {
        name: program.side_name(side).to_owned(),
        title: program[side].title.clone(),
        player: program.side_name(SideId(world.players[side.index()].into())).to_owned(),
        score: world.score(side.index(), viewpoint.mask).unwrap_or(Fraction::ZERO).to_string(),
        fields: viewer.fields(
            viewer.all_fields(Owner::Side).filter(|_| program[side].role != SideRole::Seat),
            side.0.into(),
        ),
    };
    let sides = rules.parties().map(side).collect();
    View {
        turn: world.turn,
        phase: phase_known_to(game, reader).map(|phase| program[phase].title.clone()),
        variables: viewer.fields(viewer.all_fields(Owner::Game), 0),
        sides,
        map: world.board(rules).ok().map(|board| viewer.map(board)),
        units: world.numbering(viewpoint).roster.iter().map(|&id| viewer.unit(id)).collect(),
        decision: asked_of(game, reader).map(|(asked, _)| describe(asked)),
    }
}

/// The first decision that waits for a reader. The referee reads anyone's.
fn asked_of(game: &Runtime, reader: Reader) -> Option<(Asked<'_>, i64)> {
    let viewpoint = game.state.world.viewpoint(reader);
    game.all_asked().find(|(asked, _)| reader == Reader::Referee || asked.viewpoint() == viewpoint)
}

pub fn phase_known_to(game: &Runtime, reader: Reader) -> Option<PhaseId> {
    let world = &game.state.world;
    let index = asked_of(game, reader).map_or(world.phase, |(_, phase)| phase);
    let phase = game.rules.program.phases.get(index as usize)?;
    game.state
        .world
        .knows_rule(&game.rules, world.viewpoint(reader), phase.rule)
        .then_some(PhaseId(index as u32))
}

struct Viewer<'a> {
    game: &'a Runtime,
    viewpoint: Viewpoint,
    /// Modifiers and sight are code, which needs a world of its own to run in.
    workbench: Option<Box<Scratch>>,
}

impl<'a> Viewer<'a> {
    fn all_fields(&self, owner: Owner) -> impl Iterator<Item = FieldId> + use<'a> {
        self.game.rules.layout.stored(owner).map(|(id, ..)| id)
    }

    /// Those of `fields` that the reader knows.
    fn fields(
        &mut self,
        fields: impl Iterator<Item = FieldId>,
        owner: i64,
    ) -> Fields<String, Value> {
        let (rules, world, viewpoint) = (&*self.game.rules, &self.game.state.world, self.viewpoint);
        let codec = Codec { rules, viewpoint: Some(viewpoint) };
        let known = fields
            .filter(|&id| world.knows_field(rules, viewpoint, id, owner).is_ok_and(|known| known));
        let entry = |id: FieldId| {
            let field = &rules.program[id];
            let value = match field.ty.element() {
                Some(element) => codec.encode_list(
                    world,
                    element,
                    world.read_list(rules, viewpoint, id, owner).ok()?,
                ),
                None => codec.encode(
                    world,
                    &field.ty,
                    self.modified(id, owner).or(world.read(rules, viewpoint, id, owner).ok())?,
                ),
            };
            Some((rules.program.name(field.rule).to_owned(), value))
        };
        known.filter_map(entry).collect()
    }

    fn modified(&mut self, field: FieldId, unit: i64) -> Option<i64> {
        self.ask(self.game.rules.code.entries.modified[field.index()]?, unit)
    }

    fn piece(&mut self, board: &Board, index: usize) -> Option<PieceView> {
        let feature = board.table.as_ref()?.features().get(index)?;
        Some(PieceView {
            shape: match &feature.shape {
                Shape::Polygon(corners) => ShapeView::Polygon(corners.iter().map(spot).collect()),
                Shape::Line(corners) => ShapeView::Line(corners.iter().map(spot).collect()),
                Shape::Circle { centre, radius } => {
                    ShapeView::Circle { centre: spot(centre), radius: inches(*radius) }
                }
            },
            level: feature.level,
            is_stairs: feature.role == Role::Stairs,
            is_opening: board.is_opening(index),
            blocks_sight: self.ask(self.game.rules.code.entries.sight, index as i64) == Some(1),
        })
    }

    /// Runs one of the rules' routines on a value.
    fn ask(&mut self, routine: Pc, about: i64) -> Option<i64> {
        let scratch = self.workbench.get_or_insert_with(|| Box::new(Scratch::of(self.game)));
        scratch.ask(&self.game.rules, routine, about, self.viewpoint)
    }

    fn unit(&mut self, id: u32) -> UnitView {
        let (rules, world, viewpoint) = (&*self.game.rules, &self.game.state.world, self.viewpoint);
        let (program, unit) = (&*rules.program, &world.units[id as usize]);
        let kind = program.kinds.get(viewpoint.kind_of(rules, unit) as usize);
        UnitView {
            handle: world.handle(viewpoint, id.into()).unwrap_or(0),
            name: Namer::new(rules, world, viewpoint, &Lists::default()).unit(id.into()),
            kind: kind.map(|kind| program.name(kind.rule).to_owned()),
            side: program
                .sides
                .get(unit.side as usize)
                .map(|side| program.name(side.rule).to_owned()),
            title: kind.map(|kind| kind.title.clone()),
            look: kind.and_then(|kind| kind.look.clone()),
            place: world
                .board(rules)
                .ok()
                .filter(|board| board.table.is_none())
                .and_then(|board| board.name(unit.at))
                .map(String::from),
            base: Point::unpack(unit.at).filter(|_| !world.crowds.is_empty()).map(|at| BaseView {
                centre: spot(&at),
                level: at.level,
                radius: inches(unit.radius.into()),
                facing: unit.facing,
            }),
            visibility: unit.visibility,
            fields: self.fields(
                kind.iter().flat_map(|kind| &kind.values).map(|(field, _)| *field),
                id.into(),
            ),
        }
    }

    fn map(&mut self, board: &Board) -> MapView {
        let program = &self.game.rules.program;
        let map = &program.maps[self.game.state.world.map as usize];
        let place = |index: usize| {
            let entry = &map.legend[board.entries[index] as usize];
            // Two symbols for one terrain may differ in a secret, so the first serves for both.
            let shown = map
                .legend
                .iter()
                .find(|other| other.terrain == entry.terrain && other.name == entry.name)
                .unwrap_or(entry);
            let cells = match index.checked_sub(board.grid.cell_count()) {
                _ if board.table.is_some() => Vec::new(),
                Some(hexside) => board.between[hexside].to_vec(),
                None => vec![index as u32],
            };
            PlaceView {
                name: board.name(index as i64).unwrap_or("").to_owned(),
                terrain: program[entry.terrain].title.clone(),
                symbol: shown.symbol.clone(),
                is_named: entry.name.is_some() || entry.title.is_some(),
                title: board.title(index as i64).unwrap_or("").to_owned(),
                look: program[entry.terrain].look.clone(),
                piece: self.piece(board, index),
                cells: cells.into_iter().map(|cell| board.grid.position(cell)).collect(),
                fields: self.fields(
                    program[entry.terrain].values.iter().map(|(field, _)| *field),
                    index as i64,
                ),
            }
        };
        MapView {
            title: map.title.clone(),
            hexes: board.grid.is_hexes(),
            links: match &map.layout {
                Layout::Grid(grid) => grid.links.clone(),
                Layout::Table(_) => None,
            },
            table: board
                .table
                .as_ref()
                .map(|table| (inches(table.width().0), inches(table.depth().0))),
            places: (0..board.place_count()).map(place).collect(),
        }
    }
}

fn spot(point: &Point) -> (f64, f64) {
    (inches(point.x.into()), inches(point.y.into()))
}
