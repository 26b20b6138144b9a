//! What stands between the braces of a kind, a side or a place.

use scn_diagnostic::Span;

use super::{Doc, Expr, Name, TypeName};

#[derive(Clone, Debug)]
pub enum Member {
    Field(Box<Field>),
    MaskedAs(Name),
    DrawnAs(Name),
    /// `drawn as "FILE"`
    Picture(Name),
    /// The span is that of the word `counter`.
    Counter(Span, Vec<CounterLine>),
    /// `speed 6in`, or a bare `flying`.
    Setting(Name, Option<Expr>),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub doc: Doc,
    pub name: Name,
    pub title: Option<Name>,
    pub is_unlisted: bool,
    pub ty: TypeName,
    pub default: Option<Expr>,
    /// It goes back to its starting value as each turn starts.
    pub each_turn: bool,
    pub secrecy: Option<Secrecy>,
    pub shown: bool,
}

#[derive(Clone, Debug)]
pub struct Secrecy {
    pub to: Option<Expr>,
    pub span: Span,
}

/// `factors "{attack}"`, `size corps` or `reduced when shaken`.
#[derive(Clone, Debug)]
pub struct CounterLine {
    pub name: Name,
    /// The value comes after `when`.
    pub is_condition: bool,
    pub value: Expr,
}
