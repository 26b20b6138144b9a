//! A program, and the things that it describes: sides, kinds, fields and maps.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use scn_diagnostic::Span;
use scn_space::coordinates::Notation;
use scn_space::grid::Tiling;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::*;

/// Knowledge is a bit for each side, one for a spectator and one for the referee.
pub const MAX_SIDES: usize = 30;

/// The most columns, and the most rows, of a grid.
pub const MAX_GRID_SPAN: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Program {
    pub title: String,
    pub story: String,
    /// The text that it was compiled from, so that a fault in play can show its line.
    #[serde(skip)]
    pub sources: Vec<scn_diagnostic::Source>,
    pub packs: Vec<Pack>,
    /// How the sources were read. Older than the current one only if they were stored.
    #[serde(skip)]
    pub edition: Edition,
    /// What values of type `text` index.
    pub texts: Vec<String>,
    /// The dice in values of type `dice`.
    pub handfuls: Vec<Handful>,
    pub rules: Vec<Rule>,
    /// What the story, the briefs and each rule's `doc` are made from. A reader's copy has none.
    pub wordings: Vec<Wording>,
    pub sections: Vec<Section>,
    pub secrets: Vec<Secret>,
    pub options: Vec<GameOption>,
    pub enums: Vec<Enum>,
    /// The type `region`, whose values are named after the regions of the maps that are no secret.
    pub region_type: Option<EnumId>,
    pub sides: Vec<Side>,
    pub teams: Vec<Team>,
    pub kinds: Vec<Kind>,
    pub cards: Vec<CardKind>,
    pub fields: Vec<Field>,
    pub maps: Vec<Map>,
    pub pictures: Vec<Picture>,
    pub place_names: Vec<String>,
    pub functions: Vec<Function>,
    /// The [`Happening`]s come first.
    pub events: Vec<Event>,
    /// In source order.
    pub handlers: Vec<Handler>,
    pub timers: Vec<Timer>,
    /// In source order.
    pub modifiers: Vec<Modifier>,
    pub movements: Vec<Movement>,
    /// Conditions on a place, local 0, any of which makes it block sight.
    pub sight_blockers: Vec<Expr>,
    pub setup: Vec<Block>,
    pub schedules: Vec<Schedule>,
    pub turn: Vec<PhaseCall>,
    pub phases: Vec<Phase>,
    pub actions: Vec<Action>,
    pub questions: Vec<Question>,
    pub announcements: Announcements,
    pub briefs: Vec<Brief>,
    pub endings: Vec<Ending>,
    pub grades: Vec<Grades>,
    /// Who wins where the ending does not say. Without it, the grades say, or else the points.
    pub winner: Option<Expr>,
    pub measures: Vec<Measure>,
    pub doctrines: Vec<Doctrine>,
    pub tests: Vec<Test>,
}

/// A pack that the scenario uses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pack {
    pub title: String,
    /// The source that has its heading.
    pub file: u32,
}

/// An entry of the rulebook: the name, text and place of a declaration or a table's row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub class: RuleClass,
    pub name: String,
    /// What players call it.
    pub title: String,
    /// Its words for players. Only a [`KnownProgram`] has them filled in for the options in force.
    pub doc: String,
    /// Otherwise it is bookkeeping, which players are not shown.
    pub is_listed: bool,
    /// The `section` that it stands under.
    pub section: Option<RuleId>,
    pub span: Span,
    pub secret: Option<SecretId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum RuleClass {
    Option,
    Side,
    Kind,
    Field,
    Map,
    Definition,
    Roll,
    Table,
    Row,
    Event,
    Trigger,
    Timer,
    Modifier,
    Movement,
    Setup,
    Schedule,
    Phase,
    Action,
    Points,
    PointsRow,
    Award,
    Ending,
    Grades,
    Measure,
    Turn,
    Sight,
    Winner,
    Victory,
    Section,
    Type,
    Value,
}

impl RuleClass {
    /// Whether games count how often such a rule fires.
    pub fn is_counted(self) -> bool {
        use RuleClass::*;
        matches!(self, Roll | Row | Trigger | Timer | Action | PointsRow | Award | Ending)
    }
}

/// A group of rules that only some sides know of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Secret {
    pub name: String,
    pub known_to: Vec<SideId>,
    /// Its `secret` blocks. Every expression and statement within them is part of the secret,
    /// whichever rule an extension or inheritance has put it in.
    pub blocks: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameOption {
    pub rule: RuleId,
    pub ty: Type,
    pub default: i64,
    pub range: Option<(i64, i64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enum {
    pub name: String,
    pub variants: Vec<String>,
    /// Only a type or a value that has words for players is a rule.
    pub rule: Option<RuleId>,
    pub variant_rules: Vec<Option<RuleId>>,
    pub secret: Option<SecretId>,
}

/// The built-in type `direction`.
pub const DIRECTION: EnumId = EnumId(0);

/// A side, a seat, or as usual both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Side {
    pub rule: RuleId,
    pub title: String,
    pub role: SideRole,
    /// What it is `drawn as`.
    pub colour: Option<String>,
    /// A constant: whether it takes part under the chosen options.
    pub when: Option<Expr>,
    pub values: Vec<(FieldId, Expr)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SideRole {
    /// A side with a player of its own.
    Played,
    /// A side that decides for itself but is nobody's to win with.
    Unplayed,
    /// A side run from the seat that this constant gives, which may be its own.
    PlayedBy(Expr),
    /// A player with no side of their own.
    Seat,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Team {
    pub name: String,
    pub sides: Vec<SideId>,
    pub secret: Option<SecretId>,
}

/// A type of unit, a trait, a record or a terrain, with its inheritance worked out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kind {
    pub rule: RuleId,
    pub title: String,
    pub class: KindClass,
    /// There is only one, so it needs no number after its name.
    pub unique: bool,
    /// Itself and everything that it inherits from.
    pub lineage: Vec<KindId>,
    /// What others take it for while it is masked.
    pub mask: Option<KindId>,
    pub starts_hidden: bool,
    /// One of the words that `drawn as` takes.
    pub look: Option<String>,
    pub picture: Option<PictureId>,
    /// Every field that it has, with a constant to start from.
    pub values: Vec<(FieldId, Expr)>,
    /// Its declaration and then its extensions, from which the above are worked out.
    pub parts: Vec<KindPart>,
}

impl Kind {
    /// Whether a new unit of it is hidden or masked.
    pub fn is_concealed(&self) -> bool {
        self.starts_hidden || self.mask.is_some()
    }
}

/// What one declaration or extension of a kind says, before inheritance.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KindPart {
    pub secret: Option<SecretId>,
    pub title: Option<String>,
    pub parents: Vec<KindId>,
    pub mask: Option<KindId>,
    pub starts_hidden: bool,
    pub look: Option<String>,
    pub picture: Option<PictureId>,
    pub counter: Option<Counter>,
    /// The fields that it declares.
    pub fields: Vec<FieldId>,
    pub values: Vec<(FieldId, Expr)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KindClass {
    Unit,
    Trait,
    /// Values that never change, such as a weapon's. The kind itself is all that there is of it.
    Record,
    Terrain,
}

/// A variable, or a value that each side, unit or place has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub rule: RuleId,
    pub owner: Owner,
    pub ty: Type,
    /// A constant. A side's or a kind's own `values` come before it.
    pub default: Option<Expr>,
    /// Who knows the value besides its owner, if it is secret.
    pub secret_to: Option<Vec<SideId>>,
    /// Seen even on a masked unit.
    pub shown: bool,
    pub track: Option<Track>,
    pub pile: Option<Pile>,
    /// For a number that the rules ask `is none` of: the flag that is set while it is not. The
    /// number itself is 0 meanwhile.
    pub given: Option<FieldId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    Game,
    Side,
    Unit,
    Place,
    /// A doctrine's private memory, which is no part of the game's state.
    Doctrine,
    /// A record, which has only starting values.
    Record,
}

/// The limits of a variable, and the event `(from, to)` that each change of it raises.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Track {
    pub low: Expr,
    pub high: Expr,
    pub event: EventId,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Map {
    pub rule: RuleId,
    pub title: String,
    pub layout: Layout,
    pub backdrop: Option<Backdrop>,
    pub legend: Vec<LegendEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    Grid(GridLayout),
    Table(TableLayout),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GridLayout {
    pub tiling: Tiling,
    pub notation: Notation,
    pub cells: Vec<Cell>,
    pub hexsides: Vec<Hexside>,
    pub regions: Vec<Region>,
    /// Makes it a graph of areas, in which only these pairs of cells are neighbours.
    pub links: Option<Vec<[u32; 2]>>,
    #[serde(default)]
    pub spans: GridSpans,
}

/// Where each part of a grid is written, in the order of the layout's own lists.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GridSpans {
    /// The lines of the drawing, each without its `|`.
    pub rows: Vec<Span>,
    /// A symbol of the drawing, or an area's line.
    pub cells: Vec<Span>,
    /// A symbol of the drawing, or the far end's name in a `link`.
    pub hexsides: Vec<Span>,
    /// The far end's name in a `link`.
    pub links: Vec<Span>,
}

/// `entry` indexes the map's legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    pub column: u8,
    pub row: u8,
    pub entry: u32,
}

/// `between` indexes the grid's cells, and `entry` the map's legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hexside {
    pub between: [u32; 2],
    pub entry: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LegendEntry {
    pub symbol: String,
    pub terrain: KindId,
    pub name: Option<PlaceNameId>,
    pub title: Option<String>,
    pub values: Vec<(FieldId, Expr)>,
    /// A unit that starts on each such place.
    pub unit: Option<(KindId, SideId)>,
    /// The entry as written. On an open table, that is the piece, its `walled by` or an opening.
    #[serde(default)]
    pub span: Span,
}

impl Program {
    pub fn name(&self, rule: RuleId) -> &str {
        &self[rule].name
    }

    /// Some of the source, on one line.
    pub fn source_words(&self, span: Span) -> String {
        let source = self.sources.get(span.file as usize);
        let text =
            source.and_then(|source| source.text.get(span.start as usize..span.end as usize));
        text.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The value of something never set. In the first edition, a target of 0+.
    pub fn blank(&self, ty: &Type) -> i64 {
        if *ty == Type::Target && self.edition == Edition::FIRST { 0 } else { ty.blank() }
    }

    /// How its rules measure on a table.
    pub fn gauge(&self) -> Gauge {
        if self.edition == Edition::FIRST { Gauge::Exact } else { Gauge::Ruler }
    }

    pub fn blank_expr(&self, ty: Type, span: Span) -> Expr {
        if ty.is_list() {
            Expr::blank(ty, span)
        } else {
            Expr::new(Op::Const(self.blank(&ty)), ty, span)
        }
    }

    /// The secret in whose block something is written.
    pub fn secret_at(&self, span: Span) -> Option<SecretId> {
        let holds = |secret: &Secret| secret.blocks.iter().any(|block| block.contains(span));
        self.secrets.iter().position(holds).map(SecretId::new)
    }

    /// Works out each kind's title, mask, look and values from the parts of its lineage.
    pub fn inherit(&mut self) {
        for index in 0..self.kinds.len() {
            let kind = &self.kinds[index];
            let rule = &self[kind.rule];
            let parts = || kind.lineage.iter().flat_map(|&ancestor| &self[ancestor].parts);
            let blank = |&id: &FieldId| (id, self.blank_expr(self[id].ty.clone(), rule.span));
            let mut values: BTreeMap<_, _> = parts().flat_map(|it| &it.fields).map(blank).collect();
            values.extend(parts().flat_map(|part| part.values.iter().cloned()));
            let title = kind.parts.iter().rev().find_map(|part| part.title.as_ref());
            self.kinds[index] = Kind {
                title: title.cloned().unwrap_or_else(|| self.default_title(&rule.name)),
                mask: parts().rev().find_map(|part| part.mask),
                starts_hidden: parts().any(|part| part.starts_hidden),
                look: parts().rev().find_map(|part| part.look.clone()),
                picture: parts().rev().find(|part| part.is_drawn()).and_then(|part| part.picture),
                values: values.into_iter().collect(),
                lineage: kind.lineage.clone(),
                parts: kind.parts.clone(),
                ..*kind
            };
        }
    }

    pub fn side_name(&self, side: SideId) -> &str {
        self.name(self[side].rule)
    }

    /// The two sides that play against each other, if it is plain which they are. Where more than
    /// two can be played, they are those that always have seats of their own.
    pub fn rivals(&self) -> Option<[SideId; 2]> {
        let two_that = |test: fn(&SideRole) -> bool| {
            let sides = (0..self.sides.len()).map(SideId::new);
            sides.filter(|&side| test(&self[side].role)).collect::<Vec<_>>().try_into().ok()
        };
        two_that(|role| matches!(role, SideRole::Played | SideRole::PlayedBy(_)))
            .or_else(|| two_that(|role| *role == SideRole::Played))
    }

    /// Whether it is played on open tables. A scenario's maps are all tables or all grids.
    pub fn is_on_table(&self) -> bool {
        self.maps.first().is_some_and(|map| matches!(map.layout, Layout::Table(_)))
    }

    /// The field that gives the width of a unit's base on an open table.
    pub fn base_field(&self) -> Option<FieldId> {
        let is_base = |field: &Field| {
            field.owner == Owner::Unit
                && field.ty == Type::Length
                && self.name(field.rule) == "base"
        };
        self.fields.iter().position(is_base).map(FieldId::new)
    }

    /// The movement whose obstacles a figure keeps clear of when it is put on a table.
    pub fn first_movement(&self) -> Option<MovementId> {
        (!self.movements.is_empty()).then_some(MovementId(0))
    }

    /// Whether any rule gives points.
    pub fn keeps_score(&self) -> bool {
        self.rules.iter().any(|rule| matches!(rule.class, RuleClass::Points | RuleClass::Award))
    }

    pub fn is_a(&self, kind: KindId, ancestor: KindId) -> bool {
        self[kind].lineage.contains(&ancestor)
    }
}
