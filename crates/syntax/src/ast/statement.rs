use scn_diagnostic::Span;

use super::{Expr, Invocation, Name, TypeName};

pub type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Let {
        name: Name,
        ty: Option<TypeName>,
        value: Expr,
    },
    Assign {
        target: Expr,
        how: Assigner,
        value: Expr,
    },
    Evaluate(Expr),
    If {
        branches: Vec<(Expr, Block)>,
        otherwise: Block,
    },
    For {
        over: Expr,
        chosen_by: Option<Expr>,
        simultaneously: bool,
        body: Block,
    },
    Repeat {
        times: Expr,
        body: Block,
    },
    While {
        condition: Expr,
        body: Block,
    },
    After {
        turns: Expr,
        owner: Option<Expr>,
        name: Option<Name>,
        body: Block,
    },
    Secretly {
        to: Option<Vec<Expr>>,
        body: Block,
    },
    Quietly(Block),
    Transfer(super::Transfer),
    PickFrom {
        name: Name,
        several: Option<Several>,
        from: Expr,
    },
    PickAny {
        name: Name,
        ty: TypeName,
        valid: Option<Expr>,
        suggest: Option<Expr>,
    },
    Requires {
        condition: Expr,
        reason: Option<Expr>,
    },
    Acts {
        side: Expr,
        how: Acting,
        with: Option<Expr>,
        /// The side is asked even if all that it can do is pass.
        regardless: bool,
    },
    Say {
        to: Option<Vec<Expr>>,
        text: Expr,
    },
    Raise(Invocation),
    /// The event being handled, or a timer by its name.
    Cancel(Option<Name>),
    Remove(Expr),
    Move {
        unit: Expr,
        to: Expr,
        by: Option<Name>,
        allowance: Option<Expr>,
    },
    Reveal {
        what: Expr,
        to: Option<Vec<Expr>>,
    },
    Hide(Expr),
    Mask(Expr),
    Shuffle(Expr),
    Award {
        points: Expr,
        to: Expr,
        reason: Name,
    },
    End(Name),
    EndTurn,
    Play(Vec<Invocation>),
    UseMap(Expr),
    Return(Option<Expr>),
    Stop,
    Nothing,
    Test(TestStep),
    /// Stands for a statement that did not parse.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assigner {
    Set,
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Acting {
    Must,
    May,
    Repeatedly,
}

/// The statements that only tests may use.
#[derive(Clone, Debug)]
pub enum TestStep {
    Dice(Vec<Expr>),
    RandomDice,
    PlayBlock(Block),
    Autoplay,
    Answer { side: Expr, answer: Answer },
    Expect(Expr),
    ExpectOffered { side: Expr, answer: Answer, offered: bool },
}

#[derive(Clone, Debug)]
pub enum Answer {
    Does(Name, Vec<Expr>),
    Picks(Expr),
    Passes,
}

/// The `2` or `up to 2` of a pick.
#[derive(Clone, Debug)]
pub struct Several {
    pub count: Expr,
    pub is_up_to: bool,
}
