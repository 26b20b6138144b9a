//! Expressions and statements.

use scn_diagnostic::Span;
use serde::{Deserialize, Serialize};

use crate::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expr {
    pub op: Op,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Op {
    Const(i64),
    Option(OptionId),
    Local(LocalId),
    /// A field with its modifiers applied.
    Field(Slot),
    /// A field as it is stored.
    Unmodified(Slot),
    /// Whether the one who is looking knows a field's value.
    Known(Slot),
    /// A kind's starting value for a field.
    KindValue(FieldId, Box<Expr>),
    NamedPlace(PlaceNameId),
    Coordinate {
        column: u8,
        row: u8,
    },
    Not(Box<Expr>),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    /// The first, unless it is none.
    Otherwise(Box<[Expr; 2]>),
    Compare(Comparison, Box<[Expr; 2]>),
    Math(Math, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    /// Whether a unit, place or kind is of a kind.
    Is(Box<Expr>, KindId),
    Call(FunctionId, Vec<Expr>),
    Builtin(Builtin, Vec<Expr>),
    List(Vec<Expr>),
    Select(Box<Selection>),
    Reduce(Reduction, Box<Expr>),
    /// Whether a value is in a list.
    Contains(Box<[Expr; 2]>),
    /// The second, worked out from what the side given by the first knows.
    Viewed(Box<[Expr; 2]>),
    /// A value whose dice and choices are left out of the log.
    Quietly(Box<Expr>),
    Dice(Box<Dice>),
    /// One of a list, each as likely.
    Random(Box<Expr>),
    /// A list in random order.
    Shuffled(Box<Expr>),
    Choose(Box<Choose>),
    /// A kind, a side and a place.
    Create(Box<[Expr; 3]>),
    /// Only in tests.
    Probe(Probe, Vec<Expr>),
}

/// Where a value is kept: a field, and whose it is unless it is the game's or a doctrine's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub field: FieldId,
    pub of: Option<Box<Expr>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    pub source: Source,
    pub binder: LocalId,
    pub filter: Option<Expr>,
    /// Ascending. Equal ones keep their order.
    pub order: Option<Expr>,
    pub mapped: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Units(Box<UnitSource>),
    /// The cells of the map in use; with a terrain, everything of it, hexsides too.
    Places(Option<KindId>),
    Range(Box<[Expr; 2]>),
    List(Box<Expr>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UnitSource {
    pub kind: Option<KindId>,
    pub side: Option<Expr>,
    pub at: Option<Expr>,
    /// A reach, and what it is measured from.
    pub within: Option<[Expr; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reduction {
    Count,
    Any,
    All,
    Sum,
    Min,
    Max,
    First,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choose {
    pub question: QuestionId,
    pub side: Expr,
    pub about: Option<Expr>,
    pub from: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Builtin {
    Turn,
    Sides,
    Seats,
    Team(TeamId),
    Winners,
    EndedBy(EndingId),
    IsOver,
    /// A value of the event that an interrupt is offered at, by its position.
    Occasion(u8),
    Score,
    GradeOf,
    PlayerOf,
    KnowsSecret(SecretId),
    SideOf,
    PlaceOf,
    KindOf,
    IsRemoved,
    IsMasked,
    IsHidden,
    /// Whether the one who is looking knows what a unit is.
    IsKnown,
    MapInUse,
    TerrainOf,
    Column,
    Row,
    Distance,
    Neighbours,
    Neighbour,
    Hexside,
    Hexsides,
    Edge,
    Sees,
    /// Unit, allowance.
    Reach(MovementId),
    /// Unit, goal.
    Path(MovementId),
    /// Unit, from, to: the cost over the ground alone.
    Travel(MovementId),
    /// List, position from 1.
    Item,
    /// How many, list.
    Take,
    Join,
    Without,
    Distinct,
    Table(Geometry),
}

impl Builtin {
    pub fn effects(self) -> Effects {
        use Builtin::*;
        use Effects as E;
        use Geometry as G;
        match self {
            Sides | Seats | Team(_) | Take | Join | Without | Distinct => E::empty(),
            Item => E::FAILS,
            Turn | Winners | EndedBy(_) | IsOver | Occasion(_) | GradeOf => E::READS_COURSE,
            PlayerOf => E::READS_COURSE | E::FAILS_ON_NONE,
            Score => E::READS_SCORES | E::FAILS,
            KnowsSecret(_) => E::READS_KNOWLEDGE,
            IsKnown => E::READS_KNOWLEDGE | E::READS_KIND,
            KindOf => E::READS_KIND | E::FAILS_ON_NONE,
            SideOf => E::READS_UNIT | E::FAILS_ON_NONE,
            PlaceOf | IsRemoved | IsMasked | IsHidden => E::READS_UNIT,
            MapInUse | TerrainOf | Neighbour | Hexside | Hexsides | Edge => E::READS_MAP,
            Column | Row | Distance | Neighbours => E::READS_MAP | E::FAILS,
            Sees | Table(G::Sees) => E::USES_SIGHT | E::FAILS,
            Reach(_) | Path(_) | Travel(_) => E::USES_MOVEMENT | E::FAILS,
            Table(G::Route(_) | G::Straight(_) | G::CanStand(_) | G::Travel(_)) => {
                E::USES_MOVEMENT | E::FAILS
            }
            Table(G::Width | G::Depth | G::Level | G::PartOf | G::Centre | G::Point) => {
                E::READS_MAP
            }
            Table(G::Under | G::PlacesAt | G::Inside | G::Between) => E::READS_MAP,
            Table(G::X | G::Y | G::Bearing | G::Spots | G::Closest | G::Toward | G::Ahead) => {
                E::READS_MAP | E::FAILS_ON_NONE
            }
            Table(G::Facing | G::InArc | G::Gap(..)) => E::READS_MAP | E::READS_UNIT,
            Table(G::Along) => E::READS_UNITS | E::FAILS_ON_NONE,
        }
    }

    pub fn arity(self) -> usize {
        use Builtin::*;
        match self {
            Turn | Sides | Seats | Team(_) | Winners | EndedBy(_) | IsOver | MapInUse
            | Hexsides | KnowsSecret(_) | Occasion(_) => 0,
            Score | GradeOf | PlayerOf | IsKnown | SideOf | PlaceOf | KindOf | IsRemoved
            | IsMasked | IsHidden | TerrainOf | Column | Row | Neighbours | Edge | Distinct => 1,
            Distance | Neighbour | Hexside | Sees | Reach(_) | Path(_) | Item | Take | Join
            | Without => 2,
            Travel(_) => 3,
            Table(operation) => operation.arity(),
        }
    }
}

/// What a test can ask about the game that it is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Probe {
    /// Side.
    Asked,
    /// Side, text.
    Told,
}

pub type Block = Vec<Stmt>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stmt {
    pub act: Act,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    /// Gives a local its first value or a new one.
    Let(LocalId, Expr),
    Set(Slot, Expr),
    SetSide {
        unit: Expr,
        side: Expr,
    },
    SetPlayer {
        side: Expr,
        seat: Expr,
    },
    Evaluate(Expr),
    If {
        branches: Vec<(Expr, Block)>,
        otherwise: Block,
    },
    For {
        binder: LocalId,
        list: Expr,
        order: Option<(QuestionId, Expr)>,
        body: Block,
    },
    /// A round for each of a list of sides. All the rounds wait for their decisions at once.
    Simultaneously {
        binder: LocalId,
        sides: Expr,
        body: Block,
    },
    While {
        condition: Expr,
        body: Block,
    },
    Stop,
    Return(Option<Expr>),
    /// `to` is a list of sides.
    Secretly {
        to: Expr,
        body: Block,
    },
    Quietly(Block),
    Acts {
        side: Expr,
        how: Acting,
        with: Option<Expr>,
    },
    Say {
        to: Option<Expr>,
        parts: Vec<TextPart>,
    },
    Raise(EventId, Vec<Expr>),
    CancelEvent,
    After {
        timer: TimerId,
        turns: Expr,
        owner: Option<Expr>,
    },
    CancelTimers(String),
    Remove(Expr),
    /// On a table, a walk can make for a unit or a place as well as a point.
    Move {
        unit: Expr,
        to: Expr,
        by: Option<MovementId>,
        allowance: Option<Expr>,
    },
    Face {
        unit: Expr,
        bearing: Expr,
    },
    /// `to` is a list of sides, or everyone.
    Reveal {
        what: Secreted,
        to: Option<Expr>,
    },
    Hide(Secreted),
    Mask(Expr),
    /// Deals new handles to a list of units.
    Shuffle(Expr),
    Award {
        rule: RuleId,
        points: Expr,
        to: Expr,
    },
    End(EndingId),
    EndTurn,
    Play(PhaseCall),
    UseMap(Expr),
    Test(TestStep),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Acting {
    Must,
    May,
    Repeatedly,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TextPart {
    Words(String),
    Value(Expr),
}

impl TextPart {
    pub fn value(&self) -> Option<&Expr> {
        if let TextPart::Value(value) = self { Some(value) } else { None }
    }
}

/// Something that can be revealed or hidden.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Secreted {
    Unit(Expr),
    Value(Slot),
    Rules(SecretId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TestStep {
    Dice(Vec<Expr>),
    RandomDice,
    /// Starts the game's side of the test.
    Start(Closure),
    PlaySetup,
    PlayTurn,
    /// Turn after turn until the game ends.
    PlayOn,
    Autoplay,
    Answer {
        side: Expr,
        answer: Answer,
    },
    Expect(Expr),
    ExpectOffered {
        side: Expr,
        answer: Answer,
        offered: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// With fewer values than picks, the rest may be anything.
    Does(ActionId, Vec<Expr>),
    Picks(Expr),
    Passes,
}

impl Selection {
    /// Everything in `source`, as it comes.
    pub fn all(source: Source, binder: LocalId) -> Self {
        Self { source, binder, filter: None, order: None, mapped: None }
    }
}

impl Expr {
    pub fn new(op: Op, ty: Type, span: Span) -> Self {
        Self { op, ty, span }
    }

    /// Zero, false, none or the empty list.
    pub fn blank(ty: Type, span: Span) -> Self {
        let op = if ty.is_list() { Op::List(Vec::new()) } else { Op::Const(ty.blank()) };
        Self { op, ty, span }
    }
}
