//! Everything that the language has built in: one row for each, with its name, signature, effects
//! and documentation. The compiler, the analysis, the editor and `docs/builtins.md` read it.
//!
//! A row is its documentation, then
//! `Variant = Form "name"(parameter: Type, ...) -> Type, Ground, EFFECT | ...;`.

#[macro_use]
mod notation;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::notation::{Form, Ground, TypeSpec};
use crate::{Effects, EndingId, FieldId, Gauge, MovementId, PlaceNameId, SecretId, Site, TeamId};

builtins! {
    /// The operations that the interpreter carries out, on any map or on a grid.
    Builtin {
        /// The number of this turn.
        Turn = Value "turn"() -> Int, Any, READS_COURSE;
        /// The sides that take part.
        Sides = Value "sides"() -> Sides, Any;
        /// Those who decide.
        Seats = Value "seats"() -> Sides, Any;
        /// The other of the two sides that people play, or none for any other side. If more can be
        /// played, the two are those with no `played by`.
        Rival = Function "rival"(side: Side) -> Side, Any;
        /// The members of a team that take part.
        Team(TeamId) = Unnamed() -> Sides, Any;
        /// The sides that have won. After a win on points, their seats.
        Winners = Value "winners"() -> Sides, Any, READS_COURSE;
        /// Whether the game is over.
        IsOver = Function "ended"() -> Bool, Any, READS_COURSE;
        /// Whether the game ended in that way.
        EndedBy(EndingId) = Function "ended"(ending: Ending) -> Bool, Any, READS_COURSE;
        /// A value of the event that an interrupt is offered at, by its position.
        Occasion(u8) = Unnamed() -> Item, Any, READS_COURSE;
        /// Its victory points.
        Score = Function "score"(side: Side) -> Fraction, Any, READS_SCORES | FAILS;
        /// The title of its grade.
        GradeOf = Function "grade"(side: Side) -> Text, Any, READS_COURSE;
        /// The seat that runs the side. It can be set.
        PlayerOf = Property "player"(side: Side) -> Side, Any, READS_COURSE | FAILS_ON_NONE;
        /// Whether the one who is looking knows a secret's rules.
        KnowsSecret(SecretId) = Unnamed() -> Bool, Any, READS_KNOWLEDGE;
        /// The side that owns the unit. It can be set.
        SideOf = Property "side"(unit: Unit) -> Side, Any, READS_UNIT | FAILS_ON_NONE;
        /// The cell that the unit is in, or none.
        PlaceOf = Property "place"(unit: Unit) -> Place, Grid, READS_UNIT;
        /// The unit's kind.
        KindOf = Property "kind"(unit: Unit) -> Kind, Any, READS_KIND | FAILS_ON_NONE;
        /// Whether a kind is another, or inherits from it.
        Inherits = Unnamed(kind: Kind, ancestor: Kind) -> Bool, Any;
        /// Whether the unit has been removed.
        IsRemoved = State "removed"(unit: Unit) -> Bool, Any, READS_UNIT;
        /// Whether other sides take the unit for its mask.
        IsMasked = State "masked"(unit: Unit) -> Bool, Any, READS_UNIT;
        /// Whether the unit is out of other sides' sight.
        IsHidden = State "hidden"(unit: Unit) -> Bool, Any, READS_UNIT;
        /// Whether the one who is looking knows what a unit is.
        IsKnown = Unnamed(unit: Unit) -> Bool, Any, READS_KNOWLEDGE | READS_KIND;
        /// The map in use.
        MapInUse = Value "map"() -> Map, Any, READS_MAP;
        /// The place's kind.
        TerrainOf = Property "terrain"(place: Place) -> Kind, Any, READS_MAP;
        /// The cell's column, from 1 on the left.
        Column = Property "column"(place: Place) -> Int, Grid, READS_MAP | FAILS;
        /// The cell's row, from 1 at the top.
        Row = Property "row"(place: Place) -> Int, Grid, READS_MAP | FAILS;
        /// The steps between two cells.
        Distance = Unnamed(from: Place, to: Place) -> Int, Grid, READS_MAP | FAILS;
        /// The adjacent cells.
        Neighbours = Function "neighbours"(place: Place) -> Places, Grid, READS_MAP | FAILS;
        /// The adjacent cell that way, or none.
        Neighbour = Function "neighbour"(place: Place, direction: Direction) -> Place,
            Grid, READS_MAP;
        /// The other way: south for north.
        Opposite = Function "opposite"(direction: Direction) -> Direction, Any;
        /// The hexside drawn between two cells, or none. A hexside is a place, with fields. Between
        /// squares that share a corner it is the one that cannot be got round.
        Hexside = Function "hexside"(from: Place, to: Place) -> Place, Grid, READS_MAP;
        /// All the hexsides that are drawn.
        Hexsides = Value "hexsides"() -> Places, Any, READS_MAP;
        /// The cells of the outermost row or column.
        Edge = Function "edge"(direction: Direction) -> Places, Grid, READS_MAP;
        /// The cells of a region, if the map in use has it.
        Region(PlaceNameId) = Unnamed() -> Places, Grid, READS_MAP;
        /// The same for a value of the type `region`.
        CellsOf = Unnamed(region: Item) -> Places, Grid, READS_MAP;
        /// Whether no cell or hexside between them blocks sight. A line along a hexside or through
        /// a corner is clear if it is clear a hair to either side, so both ends agree.
        Sees = Function "sees"(from: Place, to: Place) -> Bool, Grid, USES_SIGHT | FAILS;
        /// Where the unit could end a move, other than where it is. If the movement's costs are
        /// fractions, the allowance can be one.
        Reach(MovementId) = Function "reach"(unit: Unit, allowance: Int, movement: Movement)
            -> Places, Grid, USES_MOVEMENT | FAILS;
        /// The cells of the cheapest way, or an empty list.
        Path(MovementId) = Function "path"(unit: Unit, goal: Place, movement: Movement) -> Places,
            Grid, USES_MOVEMENT | FAILS;
        /// What the cheapest way would cost, or 1000000 if there is none. It heeds `cost` lines, and
        /// `blocked` lines as far as they do not look for other units. A `stop` only ends one move.
        /// It is a fraction if the costs are.
        Travel(MovementId) = Function "travel"(unit: Unit, from: Place, to: Place, movement: Movement)
            -> Int, Grid, USES_MOVEMENT | FAILS;
        /// How many cards a pile has, which everyone knows. A shared pile's side is none.
        PileSize(FieldId) = Unnamed(side: Side) -> Int, Any, READS_FIELDS | READS_KNOWLEDGE | FAILS;
        /// The chance that the next card drawn from a pile is of a kind.
        DrawChance(FieldId) = Unnamed(card: Kind, side: Side) -> Fraction,
            Any, READS_FIELDS | READS_KNOWLEDGE | FAILS;
        /// The item at a position, counting from 1.
        Item = Function "item"(list: List, position: Int) -> Item, Any, FAILS;
        /// The first few items, or all if there are fewer.
        Take = Function "first"(count: Int, list: List) -> List, Any;
        /// `list + other`.
        Join = Unnamed(list: List, other: List) -> List, Any;
        /// `list - other`: each item of the other takes away its first copy.
        Without = Unnamed(list: List, other: List) -> List, Any;
        /// The list without its repeats.
        Distinct = Function "distinct"(list: List) -> List, Any;
        /// The list from its last item to its first.
        Reversed = Function "reversed"(list: List) -> List, Any;
        /// What the dice come to on average. They are not thrown.
        Average = Function "average"(dice: Dice) -> Fraction, Any, FAILS;
        /// The symbols that a throw has tallied, with so many bits for each.
        Faces = Unnamed(tally: Int, width: Int) -> List, Any;
        and Table(Geometry)
    }

    /// The operations of an open table.
    Geometry {
        /// From the west edge to the east.
        Width = Value "table_width"() -> Length, Table, READS_MAP;
        /// From the north edge to the south.
        Depth = Value "table_depth"() -> Length, Table, READS_MAP;
        /// How far it is from the west edge.
        X = Property "x"(point: Point) -> Length, Table, READS_MAP | FAILS_ON_NONE;
        /// How far it is from the north edge.
        Y = Property "y"(point: Point) -> Length, Table, READS_MAP | FAILS_ON_NONE;
        /// How high a unit or point stands. The ground is level 0.
        Level = Property "level"(spot: UnitOrPoint) -> Int, Table, READS_MAP;
        /// Degrees clockwise from north. It can be set.
        Facing = Property "facing"(unit: Unit) -> Int, Table, READS_MAP | READS_UNIT;
        /// The area whose wall or opening it is.
        PartOf = Property "part_of"(place: Place) -> Place, Table, READS_MAP;
        /// The middle of the place.
        Centre = Property "position"(place: Place) -> Point, Table, READS_MAP;
        /// The smallest area at a unit or point, or none.
        Under = Property "place"(spot: UnitOrPoint) -> Place, Table, READS_MAP;
        /// All the areas at a point.
        PlacesAt = Unnamed(point: Point) -> Places, Table, READS_MAP;
        /// The length between the edges of two sites.
        Gap(Site, Site, Gauge) = Unnamed(from: Site, to: Site) -> Length, Table,
            READS_MAP | READS_UNIT;
        /// Whether a point is in a place.
        Inside = Unnamed(point: Point, place: Place) -> Bool, Table, READS_MAP;
        /// The terrain that the line touches.
        Between = Function "between"(from: Point, to: Point) -> Places, Table, READS_MAP;
        /// The other units whose bases the line crosses.
        Along = Function "along"(from: Point, to: Point) -> Units,
            Table, READS_UNITS | FAILS_ON_NONE;
        /// Whether nothing between them blocks sight.
        Sees = Function "sees"(from: Point, to: Point) -> Bool, Table, USES_SIGHT | FAILS;
        /// Degrees clockwise from north.
        Bearing = Function "bearing"(from: Point, to: Point) -> Int,
            Table, READS_MAP | FAILS_ON_NONE;
        /// Evenly spread points in the place.
        Spots = Function "spots"(place: Place, spacing: Length) -> Points,
            Table, READS_MAP | FAILS_ON_NONE;
        /// The nearest point of the place.
        Closest = Function "closest"(place: Place, point: Point) -> Point,
            Table, READS_MAP | FAILS_ON_NONE;
        /// The corners of the way, or an empty list. There is no way to a point where the base
        /// does not fit. It goes through figures, and takes far longer than `distance`.
        Route(MovementId) = Function "path"(unit: Unit, goal: Point, movement: Movement) -> Points,
            Table, USES_MOVEMENT | FAILS;
        /// How far the unit gets in a straight line.
        Straight(MovementId) = Function "straight"(unit: Unit, goal: Point, movement: Movement)
            -> Point, Table, USES_MOVEMENT | FAILS;
        /// Whether the unit's base fits the terrain there.
        CanStand(MovementId) = Function "can_stand"(unit: Unit, point: Point, movement: Movement)
            -> Bool, Table, USES_MOVEMENT | FAILS;
        /// A point on a level. Points are kept on the table.
        Point = Function "point"(east: Length, south: Length, level: Int) -> Point,
            Table, READS_MAP;
        /// The point so far along the line, or with a negative length away from `to`.
        Toward = Function "toward"(from: Point, to: Point, length: Length) -> Point,
            Table, READS_MAP | FAILS_ON_NONE;
        /// The point so far off on a bearing.
        Ahead = Function "ahead"(from: Point, bearing: Int, length: Length) -> Point,
            Table, READS_MAP | FAILS_ON_NONE;
        /// Whether the target is in an arc of so many degrees, centred on the unit's facing.
        InArc = Function "in_arc"(unit: Unit, degrees: Int, target: Point) -> Bool,
            Table, READS_MAP | READS_UNIT;
        /// What the way of `path` would cost from there, or 100000in if there is none.
        Travel(MovementId) = Function "travel"(unit: Unit, from: Point, to: Point, movement: Movement)
            -> Length, Table, USES_MOVEMENT | FAILS;
    }

    /// What the compiler builds from other parts of the IR, whose effects these then have.
    Composed {
        /// How many there are.
        Count = Function "count"(list: List) -> Int, Any;
        /// Whether there are any.
        Any = Function "any"(list: List) -> Bool, Any;
        /// Whether there are none.
        No = Function "no"(list: List) -> Bool, Any;
        /// Whether every one holds, as in `all(it.tired for units)`.
        All = Function "all"(conditions: List) -> Bool, Any;
        /// The total.
        Sum = Function "sum"(list: List) -> Number, Any;
        /// The least item. Follow it with `otherwise` if the list can be empty.
        Least = Function "min"(list: List) -> Item, Any;
        /// The lesser of the two.
        Lesser = Function "min"(a: Number, b: Number) -> Number, Any;
        /// The greatest item. Follow it with `otherwise` if the list can be empty.
        Greatest = Function "max"(list: List) -> Item, Any;
        /// The greater of the two.
        Greater = Function "max"(a: Number, b: Number) -> Number, Any;
        /// The first item. The first of no units is none.
        First = Function "first"(list: List) -> Item, Any;
        /// The first of the nearest items.
        Nearest = Function "nearest"(list: List, place: Site) -> Item, Any;
        /// The nearest few, nearest first.
        NearestFew = Function "nearest"(count: Int, list: List, place: Site) -> List, Any;
        /// One item, by lot.
        Random = Function "random"(list: List) -> Item, Any, DRAWS_LOTS;
        /// The items in an order that no seat sees.
        Shuffled = Function "shuffled"(list: List) -> List, Any, DRAWS_LOTS;
        /// The chance that the next card drawn from a [pile](cards.md#odds) is that card or an heir of
        /// it, as far as the one who is looking can tell.
        Chance = Function "chance"(card: Kind, pile: List) -> Fraction, Any;
        /// The number without its sign.
        Abs = Function "abs"(number: Number) -> Number, Any;
        /// The nearest whole number. Halves go up.
        Round = Function "round"(number: Number) -> Int, Any;
        /// The whole number at or above it.
        RoundUp = Function "round_up"(number: Number) -> Int, Any;
        /// The whole number at or below it.
        RoundDown = Function "round_down"(number: Number) -> Int, Any;
        /// On a grid, the steps between them, whatever the terrain. On a table, the length from
        /// edge to edge of bases and terrain, whatever their height; it is 0in between things
        /// that touch, and 100000in to something off the table.
        Distance = Function "distance"(from: Site, to: Site) -> Number, Any;
        /// Whether the one who is looking knows a unit, a secret value or secret rules.
        Known = Function "known"(secret: Secret) -> Bool, Any;
        /// A unit's field as it is stored, without its modifiers.
        Unmodified = Function "unmodified"(field: Field) -> Field, Any;
        /// A unit's field with its modifiers, where you mean to store what they add.
        Modified = Function "modified"(field: Field) -> Field, Any;
        /// The heading of the column that a look-up in a [table with two axes](boards.md#tables-with-two-axes)
        /// would use, as in `column(combat(odds, shift))`. It throws no dice.
        ColumnUsed = Function "column"(lookup: Item) -> Text, Any;
        /// In a test, whether the game waits for that side.
        Asked = Function "asked"(side: Side) -> Bool, Any;
        /// In a test, whether the side's log has those words.
        Told = Function "told"(side: Side, text: Text) -> Bool, Any;
        /// A point on the ground, measured from the north-west corner.
        GroundPoint = Function "point"(east: Length, south: Length) -> Point, Table;
        /// The point where the unit stands, or none.
        Position = Property "position"(unit: Unit) -> Point, Table;
        /// All the units in play.
        Units = Value "units"() -> Units, Any;
        /// All the places of the map.
        Places = Value "places"() -> Places, Any;
        /// Every side and seat.
        Everyone = Value "everyone"() -> Sides, Any;
        /// All the maps.
        Maps = Value "maps"() -> List, Any;
        /// North, northeast and the rest.
        Directions = Value "directions"() -> List, Any;
    }
}

/// One row of the table.
#[derive(Clone, Copy, Debug)]
pub struct Definition {
    pub form: Form,
    pub name: &'static str,
    pub parameters: &'static [(&'static str, TypeSpec)],
    pub result: TypeSpec,
    pub ground: Ground,
    pub effects: Effects,
    /// With a space before each of its lines.
    doc: &'static str,
    pub meaning: Meaning,
}

/// What the compiler makes of a use of a built-in.
#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    Plain(Builtin),
    /// Its last argument names a movement.
    ByMovement(fn(MovementId) -> Builtin),
    /// Its last argument names an ending.
    ByEnding(fn(EndingId) -> Builtin),
    Composed(Composed),
    /// It has no name: some other part of the language stands for it.
    Indirect,
}

/// Every row.
pub fn all() -> impl Iterator<Item = &'static Definition> + Clone {
    [Composed::ROWS, Builtin::ROWS, Geometry::ROWS].into_iter().flatten()
}

/// The rows of one form that a scenario has, on open tables or else on grids.
pub fn available(form: Form, is_table: bool) -> impl Iterator<Item = &'static Definition> + Clone {
    all().filter(move |it| it.form == form && it.ground.includes(is_table))
}

impl Builtin {
    /// How many values it is given in play.
    pub fn arity(self) -> usize {
        self.definition().parameters.iter().filter(|(_, ty)| !ty.is_a_name()).count()
    }

    pub fn effects(self) -> Effects {
        self.definition().effects
    }
}

impl From<Geometry> for Builtin {
    fn from(operation: Geometry) -> Self {
        Self::Table(operation)
    }
}

impl Definition {
    pub fn doc(&self) -> &'static str {
        self.doc.trim_start()
    }

    /// How it is written, as in `reach(unit, allowance: int, movement)` or `unit.side`.
    pub fn written(&self) -> String {
        let parameter = |&(name, ty): &(&str, TypeSpec)| match ty.name() {
            same if same == name => same.to_owned(),
            ty => format!("{name}: {ty}"),
        };
        let (name, owner) = (self.name, self.parameters.first().map_or("", |(name, _)| name));
        match self.form {
            Form::Function => {
                let parameters: Vec<String> = self.parameters.iter().map(parameter).collect();
                format!("{name}({})", parameters.join(", "))
            }
            Form::Property => format!("{owner}.{name}"),
            Form::State => format!("{owner} is {name}"),
            Form::Value | Form::Unnamed => name.to_owned(),
        }
    }
}
