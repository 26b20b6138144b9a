use scn_diagnostic::Span;

use super::Name;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Whole(i64),
    Decimal(Decimal),
    Length(Decimal, LengthUnit),
    /// `4+`
    Target(i64),
    Bool(bool),
    None,
    Text(Vec<TextPart>),
    Dice(Box<Dice>),
    Name(String),
    /// `the Captain`
    The(Name),
    List(Vec<Expr>),
    Field(Box<Expr>, Name),
    Call(Name, Vec<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    If(Box<[Expr; 3]>),
    /// `(value when condition)`
    When(Box<Expr>, Box<Expr>),
    Quietly(Box<Expr>),
    /// `value rounded up`, which is true, or `value rounded down`.
    Rounded(Box<Expr>, bool),
    /// `the side with most heads, then least losses`
    Leader(Vec<Merit>),
    Select(Box<Selection>),
    Choose(Box<Choose>),
    Create(Box<Create>),
    Draw(Box<super::Transfer>),
    /// `as Side: value`
    Viewed(Box<Expr>, Box<Expr>),
    /// Stands for something already reported.
    Error,
}

/// What sides are ranked by.
#[derive(Clone, Debug)]
pub struct Merit {
    pub key: Expr,
    pub is_most: bool,
}

/// `digits / scale`, where the scale is a power of ten.
#[derive(Clone, Copy, Debug)]
pub struct Decimal {
    pub digits: i64,
    pub scale: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LengthUnit {
    Inch,
    Foot,
    Centimetre,
    Millimetre,
}

#[derive(Clone, Debug)]
pub enum TextPart {
    Words(String),
    Value(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Is,
    IsIn,
    Compare(Comparison),
    Otherwise,
    Range,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Debug)]
pub struct Dice {
    pub count: Option<Expr>,
    pub faces: Faces,
    pub rules: Vec<DiceRule>,
    /// The text as written, if it could also be a map coordinate such as `D6`.
    pub coordinate: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Faces {
    Numbered(i64),
    Percent,
    Listed(Vec<i64>),
    Symbols(Vec<Name>),
}

/// `kh3`, `!`, `cs>=4`.
#[derive(Clone, Debug)]
pub struct DiceRule {
    pub name: Name,
    pub comparison: Option<Comparison>,
    pub value: Option<Expr>,
}

/// `mapped for binder in source of owner at place where filter sorted by order`.
#[derive(Clone, Debug)]
pub struct Selection {
    pub binder: Option<Name>,
    pub source: Expr,
    pub of: Option<Expr>,
    pub at: Option<Expr>,
    /// A reach, and what it is measured from.
    pub within: Option<(Expr, Expr)>,
    pub filter: Option<Expr>,
    pub order: Option<Expr>,
    pub mapped: Option<Expr>,
}

impl Selection {
    /// Everything in `source`.
    pub fn all(source: Expr) -> Self {
        Self {
            binder: None,
            source,
            of: None,
            at: None,
            within: None,
            filter: None,
            order: None,
            mapped: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Choose {
    pub prompt: Name,
    pub by: Option<Expr>,
    pub about: Option<Expr>,
    /// Without a list, the question is yes or no.
    pub from: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Create {
    pub kind: Expr,
    pub side: Option<Expr>,
    pub at: Option<Expr>,
}
