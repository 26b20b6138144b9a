//! Expressions and statements.

use scn_diagnostic::Span;
use serde::{Deserialize, Serialize};

use crate::*;

/// The most turns in a game.
pub const MAX_TURNS: i64 = 10_000;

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
    Coordinate(scn_space::coordinates::Coordinate),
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
    /// What a value of type `dice` comes to when it is thrown.
    Throw(Box<Expr>),
    /// One of a list, each as likely.
    Random(Box<Expr>),
    /// A list in random order.
    Shuffled(Box<Expr>),
    Choose(Box<Choose>),
    /// A kind, a side and a place.
    Create(Box<[Expr; 3]>),
    /// The side of the pile that they come from, that of the pile that they go to, and their
    /// number or their list. It gives the last card that is moved.
    Cards(CardAct, Box<[Expr; 3]>),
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
        /// The side is asked even if all that it can do is pass.
        regardless: bool,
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
    SetTurn(Expr),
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
