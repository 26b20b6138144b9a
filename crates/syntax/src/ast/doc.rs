//! Words for players: a doc comment or a brief, with the values that stand in braces.

use scn_diagnostic::{Diagnostic, Span};

use super::Expr;

#[derive(Clone, Debug, Default)]
pub struct Doc {
    /// As it is written, braces and all.
    pub text: String,
    pub passages: Vec<Passage>,
}

/// A paragraph, or an item of a list.
#[derive(Clone, Debug)]
pub struct Passage {
    /// An empty line stands before it.
    pub is_set_off: bool,
    pub stretches: Vec<Stretch>,
}

#[derive(Clone, Debug)]
pub enum Stretch {
    Words(String),
    Braces { written: String, span: Span, content: Braced },
}

#[derive(Clone, Debug)]
pub enum Braced {
    Value(Expr),
    /// `{when CONDITION}`
    When(Expr),
    /// `{previous}`
    Previous,
    Unreadable(Box<Diagnostic>),
}

impl Doc {
    /// Words in which a brace is only a brace.
    pub fn plain(text: String) -> Self {
        let passage = Passage { is_set_off: false, stretches: vec![Stretch::Words(text.clone())] };
        Self { passages: vec![passage], text }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }
}
