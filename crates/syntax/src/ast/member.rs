//! What stands between the braces of a kind, a side or a place.

use scn_diagnostic::Span;

use super::{Expr, Name, TypeName};

#[derive(Clone, Debug)]
pub enum Member {
    Field(Field),
    MaskedAs(Name),
    DrawnAs(Name),
    /// `speed 6in`, or a bare `flying`.
    Setting(Name, Option<Expr>),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub doc: String,
    pub name: Name,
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
