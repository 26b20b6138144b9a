use scn_diagnostic::Span;

use super::{
    Assigner, Block, Doc, Expr, Field, Invocation, Map, Member, Name, Parameter, Secrecy, TypeName,
};

#[derive(Clone, Debug)]
pub struct Declaration {
    pub doc: Doc,
    /// For the sorts of declaration whose title serves only to be read by players.
    pub title: Option<Name>,
    pub is_unlisted: bool,
    pub mode: Mode,
    pub kind: DeclarationKind,
    /// The first line, without the doc comment.
    pub span: Span,
    /// From the start of that line to the end of the declaration.
    pub extent: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    New,
    Override,
    Extend,
}

#[derive(Clone, Debug)]
pub enum DeclarationKind {
    Language(i64),
    Title {
        is_pack: bool,
        title: Name,
        /// The scenario that it is `based on`.
        base: Option<Name>,
    },
    Use {
        is_path: bool,
        target: Name,
    },
    Sheet(SheetUse),
    Without(Vec<Unwanted>),
    Option(OptionDecl),
    Enum {
        name: Name,
        variants: Vec<Variant>,
    },
    Seats(Vec<Name>),
    Team {
        name: Name,
        sides: Vec<Declaration>,
    },
    Sides(Sides),
    Kind(Kind),
    Variable(Field),
    Pile(super::Pile),
    Track(Track),
    Function(Function),
    RandomEvent(RandomEvent),
    Event(Event),
    Handler(Handler),
    Modifier(Modifier),
    Movement(Movement),
    Sight {
        obstacle: Parameter,
        blocked: Expr,
    },
    Map(Map),
    Schedule(super::Schedule),
    Setup(Setup),
    Turn(Vec<Invocation>),
    Phase(Phase),
    Action(Action),
    Brief {
        to: Option<Vec<Expr>>,
        text: Doc,
    },
    Section {
        name: Name,
        when: Option<Expr>,
    },
    Victory(Vec<Declaration>),
    Points(Points),
    Ending(Ending),
    Grades(Grades),
    Winner(Expr),
    Measure {
        name: Name,
        value: Expr,
    },
    Secret {
        name: Name,
        to: Vec<Expr>,
        rules: Vec<Declaration>,
    },
    Doctrine(Doctrine),
    Test(Test),
}

/// `use "army.xlsx" sheet "Troops" as Soldier`.
#[derive(Clone, Debug)]
pub struct SheetUse {
    pub path: Name,
    pub sheet: Option<Name>,
    pub kind: Name,
}

/// A part that a `without` takes out of the game.
#[derive(Clone, Debug)]
pub struct Unwanted {
    /// The word that its declaration starts with, as in `without phase dusk`.
    pub sort: Option<Name>,
    pub name: Name,
    pub is_quoted: bool,
}

#[derive(Clone, Debug)]
pub struct Setup {
    pub name: Option<Name>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct OptionDecl {
    pub name: Name,
    /// An `override` can leave it out.
    pub ty: Option<OptionType>,
    pub range: Option<Expr>,
    pub default: Expr,
}

#[derive(Clone, Debug)]
pub enum OptionType {
    Named(TypeName),
    OneOf(Vec<Variant>),
}

/// One of the values after `one of`.
#[derive(Clone, Debug)]
pub struct Variant {
    pub doc: Doc,
    pub name: Name,
    pub title: Option<Name>,
}

#[derive(Clone, Debug)]
pub struct Sides {
    pub names: Vec<Name>,
    pub title: Option<Name>,
    /// The range after `numbered`.
    pub numbered: Option<Expr>,
    pub unplayed: bool,
    pub played_by: Option<Expr>,
    pub when: Option<Expr>,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub struct Kind {
    pub class: KindClass,
    pub unique: bool,
    /// It gives way to any other terrain of its name.
    pub is_default: bool,
    pub name: Name,
    pub title: Option<Name>,
    pub parents: Vec<Name>,
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KindClass {
    Unit,
    Trait,
    Record,
    Terrain,
    Card,
    Chit,
}

#[derive(Clone, Debug)]
pub struct Track {
    pub name: Name,
    pub range: Expr,
    pub start: Option<Expr>,
    pub secrecy: Option<Secrecy>,
    pub thresholds: Vec<Threshold>,
}

/// `at VALUE { ... }` on a track.
#[derive(Clone, Debug)]
pub struct Threshold {
    pub doc: Doc,
    pub at: Expr,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub class: FunctionClass,
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub result: Option<TypeName>,
    pub body: FunctionBody,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionClass {
    Define,
    Roll,
    Table,
    Procedure,
}

#[derive(Clone, Debug)]
pub enum FunctionBody {
    Value(Expr),
    Block(Block),
    Table { by: Option<Expr>, rows: Vec<Row<Expr>> },
    Matrix(Box<super::Matrix>),
}

#[derive(Clone, Debug)]
pub struct Row<T> {
    pub doc: Doc,
    /// Empty for `else`, and for a row with only a `when`.
    pub patterns: Vec<Pattern>,
    pub when: Option<Expr>,
    pub result: T,
    pub secrecy: Option<Secrecy>,
    /// What stands before the colon.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    /// A value, a range, a target or a kind.
    Value(Expr),
    UpTo(Expr),
    From(Expr),
}

#[derive(Clone, Debug)]
pub struct RandomEvent {
    pub name: Name,
    /// None means each turn.
    pub on: Option<Name>,
    pub when: Option<Expr>,
    pub by: Expr,
    pub rows: Vec<Row<Block>>,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub body: Option<Block>,
}

/// The event that a handler or a points table waits for.
#[derive(Clone, Debug)]
pub struct Trigger {
    pub event: Name,
    pub parameters: Option<Vec<Parameter>>,
    pub when: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Handler {
    pub before: bool,
    pub trigger: Trigger,
    pub name: Option<Name>,
    pub once: bool,
    pub priority: i64,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Modifier {
    pub name: Name,
    pub subject: Parameter,
    pub priority: i64,
    pub when: Option<Expr>,
    pub changes: Vec<(Name, Assigner, Expr)>,
}

#[derive(Clone, Debug)]
pub struct Movement {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    /// Those of its lines.
    pub docs: Vec<Doc>,
    pub costs: Vec<Expr>,
    pub blocked: Vec<Expr>,
    pub tolls: Vec<Expr>,
    /// On an open table, each names the figure that is met.
    pub stops: Vec<(Option<Name>, Expr)>,
}

#[derive(Clone, Debug)]
pub struct Phase {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub title: Option<Name>,
    pub when: Option<Expr>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Action {
    /// Its name is a bare word, and it is only there for actions to inherit.
    pub is_part: bool,
    pub name: Name,
    pub parents: Vec<Name>,
    pub by: Option<Vec<Expr>>,
    pub occasion: Option<Occasion>,
    pub subject: Option<Parameter>,
    pub phases: Vec<Name>,
    pub secretly: bool,
    pub quietly: bool,
    pub body: Block,
}

/// The event at which an interrupt is offered.
#[derive(Clone, Debug)]
pub struct Occasion {
    pub before: bool,
    pub trigger: Trigger,
}

#[derive(Clone, Debug)]
pub struct Points {
    pub name: Name,
    pub to: Expr,
    pub trigger: Trigger,
    pub by: Option<Expr>,
    pub rows: Vec<Row<Expr>>,
}

#[derive(Clone, Debug)]
pub struct Grades {
    pub name: Name,
    pub sides: Vec<Expr>,
    pub by: Expr,
    /// Each has a title, and whether it is a win.
    pub rows: Vec<Row<(Name, bool)>>,
}

#[derive(Clone, Debug)]
pub struct Ending {
    pub name: Name,
    pub after_turns: Option<Expr>,
    pub at_turn_end: bool,
    pub when: Option<Expr>,
    pub won_by: Option<Expr>,
    pub drawn: bool,
}

#[derive(Clone, Debug)]
pub struct Doctrine {
    pub is_learned: bool,
    pub name: Name,
    pub parents: Vec<Name>,
    pub sides: Option<Vec<Expr>>,
    pub memory: Vec<Field>,
    pub plans: Vec<Plan>,
    pub proposals: Vec<Proposal>,
    pub preferences: Vec<Preference>,
}

/// A `consider` line.
#[derive(Clone, Debug)]
pub struct Proposal {
    pub action: Name,
    pub pick: Name,
    pub from: Expr,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub each_decision: bool,
    pub body: Block,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Preference {
    /// An action's name or a question's prompt; none for passing.
    pub subject: Option<Name>,
    pub by: Expr,
    pub when: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Test {
    pub name: Name,
    pub options: Vec<(Name, Expr)>,
    pub body: Block,
}
