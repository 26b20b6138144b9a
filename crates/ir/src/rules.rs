//! The declarations that say what happens.

use scn_diagnostic::{Source, Span};
use serde::{Deserialize, Serialize};

use crate::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
}

/// A definition, a named roll, a table or a procedure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub rule: RuleId,
    pub parameters: Vec<Parameter>,
    pub result: Type,
    pub body: FunctionBody,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FunctionBody {
    Value(Expr),
    Block(Block),
    Table(Table<Expr>),
    Matrix(Box<Matrix>),
}

/// Rows of which the first that matches applies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table<T> {
    /// What the rows' patterns are matched against.
    pub by: Option<Expr>,
    pub rows: Vec<Row<T>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row<T> {
    pub rule: RuleId,
    /// Any one must match, unless there are none.
    pub patterns: Vec<Pattern>,
    pub when: Option<Expr>,
    pub result: T,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    Equal(Expr),
    /// Both limits are included.
    Between(Option<Expr>, Option<Expr>),
    Kind(KindId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub rule: RuleId,
    pub parameters: Vec<Parameter>,
    /// What happens between the `before` and the `on` handlers.
    pub body: Block,
}

/// The events that the engine raises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Happening {
    TurnStart,
    TurnEnd,
    Created,
    Moved,
    Removed,
    Revealed,
    GameEnd,
    Won,
    Lost,
}

impl Happening {
    pub const ALL: [Happening; 9] = {
        use Happening::*;
        [TurnStart, TurnEnd, Created, Moved, Removed, Revealed, GameEnd, Won, Lost]
    };

    pub fn id(self) -> EventId {
        EventId(self as u32)
    }

    pub fn of(event: EventId) -> Option<Self> {
        Self::ALL.get(event.index()).copied()
    }

    /// Its name, and its parameters.
    pub fn signature(self) -> (&'static str, &'static [(&'static str, Type)]) {
        match self {
            Self::TurnStart => ("turn_start", &[]),
            Self::TurnEnd => ("turn_end", &[]),
            Self::Created => ("created", &[("unit", Type::Unit)]),
            Self::Moved => {
                ("moved", &[("unit", Type::Unit), ("from", Type::Place), ("to", Type::Place)])
            }
            Self::Removed => ("removed", &[("unit", Type::Unit)]),
            Self::Revealed => ("revealed", &[("unit", Type::Unit)]),
            Self::GameEnd => ("game_end", &[]),
            Self::Won => ("won", &[("side", Type::Side)]),
            Self::Lost => ("lost", &[("side", Type::Side)]),
        }
    }

    /// Whether `before` handlers can step in.
    pub fn can_be_prevented(self) -> bool {
        matches!(self, Self::Moved | Self::Removed | Self::Revealed)
    }
}

/// Anything that waits for an event. Its first locals are the event's parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handler {
    pub rule: RuleId,
    pub event: EventId,
    pub before: bool,
    pub once: bool,
    /// Higher goes first.
    pub priority: i64,
    pub when: Option<Expr>,
    pub reaction: Reaction,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reaction {
    Block(Block),
    RandomEvent(Table<Block>),
    /// Offers an action to each side that may take it.
    Interrupt(ActionId),
    /// `to` is a list of sides, which share the points exactly.
    Points {
        to: Expr,
        table: Table<Prize>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prize {
    pub points: Expr,
    /// If the points are secret, the list of sides that learn of them before the end.
    pub secret_to: Option<Expr>,
}

/// Statements put off until later, with the values that their names had.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Closure {
    pub captures: Vec<(LocalId, Type)>,
    pub body: Block,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timer {
    pub rule: RuleId,
    /// What `cancel` calls it.
    pub label: Option<String>,
    pub closure: Closure,
}

/// Changes what a unit's fields read as. Local 0 is the unit, and local 1 the value so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Modifier {
    pub rule: RuleId,
    /// Higher goes first.
    pub priority: i64,
    pub when: Option<Expr>,
    pub changes: Vec<(FieldId, Expr)>,
}

/// On a grid, the price of one step: locals 0 to 2 are the unit, the place it leaves and the place
/// it enters. On a table they are the unit, a piece of terrain and, in `stops`, a figure it meets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Movement {
    pub rule: RuleId,
    /// On a grid, a whole number or a fraction. On a table, a percentage of the distance.
    pub cost: Expr,
    /// The lengths that crossing a line costs.
    pub tolls: Vec<Expr>,
    pub blocked: Vec<Expr>,
    pub stops: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Phase {
    pub rule: RuleId,
    pub title: String,
    pub parameters: Vec<Parameter>,
    pub when: Option<Expr>,
    pub body: Block,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PhaseCall {
    pub phase: PhaseId,
    pub arguments: Vec<Expr>,
}

/// In an action and in a doctrine: the side that is deciding.
pub const ACTOR: LocalId = LocalId(0);

/// In an action and in a doctrine: the unit that acts, or what a question is about.
pub const SUBJECT: LocalId = LocalId(1);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub rule: RuleId,
    /// The list of sides that may take it, if not all.
    pub by: Option<Expr>,
    pub subject: Option<Subject>,
    /// An interrupt is offered only at this event, by a handler.
    pub interrupts: Option<EventId>,
    /// Where it is offered. None listed means in every phase.
    pub phases: Vec<PhaseId>,
    /// Those of its phases that an extension in a secret adds.
    pub secret_phases: Vec<(SecretId, PhaseId)>,
    /// Seen only by the side that takes it.
    pub is_secret: bool,
    /// The order itself is not narrated.
    pub is_quiet: bool,
    /// What may be ordered, worked out from what the actor knows.
    pub offer: Vec<Clause>,
    pub body: Block,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    pub name: String,
    pub kind: Option<KindId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clause {
    Let(LocalId, Expr),
    Requires { condition: Expr, reason: Vec<TextPart> },
    Pick(Pick),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pick {
    pub local: LocalId,
    pub parameter: Parameter,
    /// A list: the only legal values or, for an open pick, those that bots and menus consider.
    pub candidates: Expr,
    /// For an open pick, the condition that any legal value meets.
    pub valid: Option<Expr>,
}

impl Action {
    pub fn picks(&self) -> impl Iterator<Item = &Pick> {
        self.offer.iter().filter_map(|clause| match clause {
            Clause::Pick(pick) => Some(pick),
            _ => None,
        })
    }
}

/// What a `choose` asks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub prompt: String,
    pub answer: Type,
    pub about: Option<Type>,
    /// The answer is not narrated.
    pub quiet: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Brief {
    /// None means everyone.
    pub to: Option<Vec<SideId>>,
    pub secret: Option<SecretId>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub rule: RuleId,
    /// Makes it a turn limit, tested as each turn ends.
    pub after_turns: Option<Expr>,
    /// It is tested only as each turn ends, before the turn limits.
    pub at_turn_end: bool,
    pub when: Option<Expr>,
    /// A list of sides.
    pub won_by: Option<Expr>,
}

impl Ending {
    /// One that only an `end` brings about.
    pub fn untested(rule: RuleId) -> Self {
        Self { rule, after_turns: None, at_turn_end: false, when: None, won_by: None }
    }

    /// Whether it is tested after each action and phase.
    pub fn is_sudden(&self) -> bool {
        self.after_turns.is_none() && !self.at_turn_end
    }
}

/// How well each of a list of sides did. In the table, local 0 is the side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grades {
    pub rule: RuleId,
    pub sides: Expr,
    pub table: Table<Grade>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grade {
    /// A value of type `text`.
    pub title: u32,
    pub is_win: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    pub rule: RuleId,
    /// A fraction.
    pub value: Expr,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Doctrine {
    pub name: String,
    pub doc: String,
    pub secret: Option<SecretId>,
    /// None listed makes it only a part for others to inherit.
    pub sides: Vec<SideId>,
    /// Itself, after everything that it inherits from.
    pub lineage: Vec<DoctrineId>,
    /// Of its name.
    pub span: Span,
    /// It picks by lot, and a line that cannot be worked out counts for nothing. Its heirs do too.
    pub is_learned: bool,
    pub plans: Vec<Plan>,
    pub proposals: Vec<Proposal>,
    pub preferences: Vec<Preference>,
}

/// More values to try in an open pick, besides those that the action suggests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    pub action: ActionId,
    /// The action's own local.
    pub pick: LocalId,
    /// A list. Its locals are the actor and the subject.
    pub candidates: Expr,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// Otherwise it runs before the first decision of each turn.
    pub each_decision: bool,
    pub body: Block,
}

/// After the actor and the subject, its locals are the answer, or the action's picks and then the
/// values of the event that it interrupts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preference {
    pub topic: Topic,
    pub when: Option<Expr>,
    /// Scaled like a length, so that 1 and 1in weigh the same.
    pub weight: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
// Machine code writes these, so their layout is fixed.
#[repr(u32)]
pub enum Topic {
    Pass,
    Action(ActionId),
    Answer(QuestionId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub name: String,
    pub span: Span,
    pub options: Vec<(OptionId, i64)>,
    pub body: Block,
}

impl Program {
    /// Whether a doctrine is in a source that was added to the scenario, and not one that it uses.
    pub fn is_attached(&self, doctrine: DoctrineId) -> bool {
        self.sources.get(self[doctrine].span.file as usize).is_some_and(Source::is_attached)
    }

    /// Its sources without those that were attached, which come last.
    pub fn written_sources(&self) -> &[Source] {
        &self.sources[..self.sources.iter().take_while(|source| !source.is_attached()).count()]
    }

    /// The types of the values that go with an option on this topic.
    pub fn argument_types(&self, topic: Topic) -> impl Iterator<Item = &Type> {
        let (action, answer) = match topic {
            Topic::Pass => (None, None),
            Topic::Action(action) => (Some(&self[action]), None),
            Topic::Answer(question) => (None, Some(&self[question].answer)),
        };
        action.into_iter().flat_map(Action::picks).map(|pick| &pick.parameter.ty).chain(answer)
    }
}
