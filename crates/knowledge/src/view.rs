//! A game as one reader may know it.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use scn_ir::*;
use scn_space::coordinates::Notation;
use scn_space::grid::Tiling;
use scn_space::table::{Point, Role, Shape};
use serde::Serialize;
use serde_json::{Map as Fields, Value};
use ts_rs::TS;

use scn_machine::state::Visibility;

use crate::cards::{PileView, piles};
use crate::codec::inches;
use crate::decision::{Decision, describe};
use crate::facts::{self, Fact, RouteView};
use crate::gate::{
    BackdropView, CounterView, KnownDecision, KnownMap, KnownPlace, KnownSide, KnownState,
    KnownUnit, KnownValue, PictureView,
};
use crate::progress::{ProgressView, progress};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct View {
    pub turn: i64,
    pub phase: Option<String>,
    pub progress: ProgressView,
    pub variables: Fields<String, Value>,
    /// The variables that a player is shown.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub card: Vec<Fact>,
    pub sides: Vec<SideView>,
    pub map: Option<MapView>,
    /// By rising handle.
    pub units: Vec<UnitView>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub routes: Vec<RouteView>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub piles: Vec<PileView>,
    /// Only this reader's own. Nobody is told that another seat is being asked.
    pub decision: Option<Decision>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct SideView {
    pub name: String,
    pub title: String,
    pub player: String,
    /// What it is `drawn as`, if the scenario says.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub colour: Option<String>,
    /// The points that this reader knows of.
    pub score: String,
    pub fields: Fields<String, Value>,
    /// The fields that a player is shown.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub card: Vec<Fact>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct MapView {
    pub title: String,
    pub hexes: bool,
    /// The hexes have flat tops and stand in columns. Otherwise they are pointed and lie in rows.
    pub flat_topped: bool,
    /// Every second row is set half a hex to the east, or every second column to the south. This
    /// says that the first is one of those.
    pub shifts_first: bool,
    /// If the cells have numbers such as 0712: those of the first column and the first row.
    pub numbered_from: Option<(u8, u8)>,
    pub regions: Vec<RegionView>,
    /// On a map of areas: the pairs of places that are linked.
    pub links: Option<Vec<[u32; 2]>>,
    /// The width and depth of an open table, in inches like every length in a view.
    pub table: Option<(f64, f64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub backdrop: Option<BackdropView>,
    pub places: Vec<PlaceView>,
}

impl MapView {
    pub fn tiling(&self) -> Tiling {
        let hexes = Tiling::Hexes { is_flat: self.flat_topped, shifts_first: self.shifts_first };
        if self.hexes { hexes } else { Tiling::Squares }
    }

    pub fn notation(&self) -> Notation {
        self.numbered_from.map_or(Notation::Letters, |first| Notation::Numbers { first })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct RegionView {
    pub name: String,
    pub title: String,
    /// Positions in the map's list of places.
    pub places: Vec<u32>,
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
    /// The fields that a player is shown.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub card: Vec<Fact>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub picture: Option<PictureView>,
    /// If it is drawn as a square counter.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub counter: Option<CounterView>,
    /// Its cell on a grid.
    pub place: Option<String>,
    pub base: Option<BaseView>,
    pub visibility: Visibility,
    pub fields: Fields<String, Value>,
    /// The fields that a player is shown.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub card: Vec<Fact>,
    /// Such as "wanted" or "alarmed".
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub states: Vec<String>,
    /// The handle of the unit that it follows, such as its banner.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub leader: Option<u32>,
}

impl View {
    /// Those of its map and its units, with repeats.
    pub fn pictures(&self) -> impl Iterator<Item = &PictureView> {
        let of_map = self.map.iter().flat_map(|map| &map.backdrop).map(|it| &it.picture);
        of_map.chain(self.units.iter().flat_map(|unit| &unit.picture))
    }
}

pub fn view(
    state: &KnownState<'_>,
    decision: Option<&KnownDecision<'_>>,
    phase: Option<PhaseId>,
) -> View {
    let stored = |of, owner| fields(state, state.fields(of, owner).map(|(id, _)| id), owner);
    let card = |of, owner| card_of(state, state.fields(of, owner).map(|(id, _)| id), owner);
    let (units, routes) = described_units(state);
    let side = |side: KnownSide<'_>| SideView {
        name: side.name.to_owned(),
        title: side.title.to_owned(),
        player: side.player.to_owned(),
        colour: side.colour.map(String::from),
        score: side.score.to_string(),
        fields: if side.is_seat { Fields::new() } else { stored(Owner::Side, side.id.0.into()) },
        card: if side.is_seat { Vec::new() } else { card(Owner::Side, side.id.0.into()) },
    };
    View {
        turn: state.turn(),
        phase: phase.and_then(|id| state.phase(id)).map(|(title, _)| title.to_owned()),
        progress: progress(state),
        variables: stored(Owner::Game, 0),
        card: card(Owner::Game, 0),
        sides: state.sides().map(side).collect(),
        map: KnownMap::of(state).map(|map| map_view(state, &map)),
        units,
        routes,
        piles: piles(state),
        decision: decision.map(describe),
    }
}

fn described_units(state: &KnownState<'_>) -> (Vec<UnitView>, Vec<RouteView>) {
    let values = |KnownUnit { id, kind, .. }: KnownUnit<'_>| {
        let fields = kind.into_iter().flat_map(|kind| state.fields_of(kind, id));
        fields.filter_map(|field| KnownValue::of(state, field, id)).collect::<Vec<_>>()
    };
    let known: Vec<_> = state.units().map(|unit| (unit, values(unit))).collect();
    let mut views = units(state);
    for (view, (unit, values)) in views.iter_mut().zip(&known) {
        view.card = facts::card(state, values);
        view.states = facts::states(state, unit.id, values);
        view.leader = facts::leader(state, *unit, values).map(|leader| leader.handle);
    }
    // Two units that name each other are partners, and neither leads.
    let followers: BTreeSet<_> =
        views.iter().filter_map(|it| it.leader.and(Some(it.handle))).collect();
    for view in &mut views {
        view.leader.take_if(|leader| followers.contains(leader));
    }
    (views, facts::routes(state, &known))
}

fn card_of(state: &KnownState<'_>, ids: impl Iterator<Item = FieldId>, owner: i64) -> Vec<Fact> {
    facts::card(state, &ids.filter_map(|id| KnownValue::of(state, id, owner)).collect::<Vec<_>>())
}

/// The units of a view without their cards, states and leaders, which is far less work than the whole.
pub fn units(state: &KnownState<'_>) -> Vec<UnitView> {
    let map = KnownMap::of(state);
    let is_on_table = *state.position_type() == Type::Point;
    let view = |unit @ KnownUnit { id, kind, .. }: KnownUnit<'_>, art: Art<'_>| UnitView {
        handle: unit.handle,
        name: state.namer().unit(id),
        kind: kind.map(|kind| kind.name.to_owned()),
        side: unit.side.map(|side| state.side_name(side).to_owned()),
        title: kind.map(|kind| kind.title.to_owned()),
        look: art.look.map(String::from),
        picture: art.picture.map(PictureView::from),
        counter: art.counter.map(|counter| state.counter(&counter, id)),
        place: map.as_ref().and_then(|map| map.cell_name(unit.at)).map(String::from),
        base: Point::unpack(unit.at).filter(|_| is_on_table).map(|at| BaseView {
            centre: spot(&at),
            level: at.level,
            radius: inches(unit.radius),
            facing: unit.facing,
        }),
        visibility: unit.visibility,
        fields: fields(state, kind.into_iter().flat_map(|kind| state.fields_of(kind, id)), id),
        card: Vec::new(),
        states: Vec::new(),
        leader: None,
    };
    let art = |unit: KnownUnit<'_>| unit.kind.map(|kind| state.art(kind)).unwrap_or_default();
    state.units().map(|unit| view(unit, art(unit))).collect()
}

fn fields(
    state: &KnownState<'_>,
    ids: impl Iterator<Item = FieldId>,
    owner: i64,
) -> Fields<String, Value> {
    ids.filter_map(|id| state.field(id, owner)).map(|(name, it)| (name.to_owned(), it)).collect()
}

fn map_view(state: &KnownState<'_>, map: &KnownMap<'_, '_>) -> MapView {
    let place = |place: KnownPlace<'_>| PlaceView {
        name: place.name.to_owned(),
        terrain: place.terrain.title.to_owned(),
        symbol: place.symbol.to_owned(),
        is_named: place.is_named,
        title: place.title.to_owned(),
        look: place.terrain.look.map(String::from),
        piece: place.feature.map(|feature| PieceView {
            shape: match &feature.shape {
                Shape::Polygon(corners) => ShapeView::Polygon(corners.iter().map(spot).collect()),
                Shape::Line(corners) => ShapeView::Line(corners.iter().map(spot).collect()),
                Shape::Circle { centre, radius } => {
                    ShapeView::Circle { centre: spot(centre), radius: inches(*radius) }
                }
            },
            level: feature.level,
            is_stairs: feature.role == Role::Stairs,
            is_opening: place.is_opening,
            blocks_sight: map.blocks_sight(place.id),
        }),
        fields: fields(state, state.fields_of(place.terrain, place.id), place.id),
        card: card_of(state, state.fields_of(place.terrain, place.id), place.id),
        cells: place.cells,
    };
    let region = |(name, region): (&str, &Region)| RegionView {
        name: name.to_owned(),
        title: region.title.clone(),
        places: region.cells.clone(),
    };
    MapView {
        title: map.title().to_owned(),
        hexes: map.tiling() != Tiling::Squares,
        flat_topped: map.tiling().is_flat(),
        shifts_first: map.tiling().shifts_first(),
        numbered_from: match map.notation() {
            Notation::Numbers { first } => Some(first),
            Notation::Letters => None,
        },
        regions: map.regions().map(region).collect(),
        links: map.links().map(<[_]>::to_vec),
        table: map.table_size().map(|(width, depth)| (inches(width), inches(depth))),
        backdrop: map.backdrop(),
        places: map.places().map(place).collect(),
    }
}

fn spot(point: &Point) -> (f64, f64) {
    (inches(point.x.into()), inches(point.y.into()))
}
