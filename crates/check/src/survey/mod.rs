//! Goes through all the rules that a game may reach, with a set of values in place of each value.
//!
//! The sets are never too small, so what a survey does not reach cannot happen. Locals are followed
//! through branches and into calls. Fields are not: each may hold whatever an earlier survey saw
//! written to it.

mod calls;
mod conditions;
mod course;
mod dice;
mod expr;
mod facts;
mod fields;
mod places;
mod secrecy;
mod secrets;
mod spots;
mod stmt;

pub use course::survey;
pub use facts::*;
pub use places::Crossing;

use rustc_hash::{FxHashMap, FxHashSet};
use scn_diagnostic::Span;
use scn_ir::*;

use self::secrecy::Secrecy;
use self::spots::Spots;
use crate::scenario::Scenario;
use crate::values::Values;

pub struct Survey<'a> {
    scenario: &'a Scenario<'a>,
    program: &'a Program,
    options: Vec<Values>,
    /// With none, a field may hold anything and nothing is secret.
    earlier: Option<&'a Facts>,
    secrecy: Secrecy<'a>,
    pub facts: Facts,
    last_turn: i64,
    locals: Vec<Known>,
    context: Context,
    /// Of what has been worked out since it was last cleared.
    trace: Trace,
    returned: Known,
    calls: FxHashMap<(Callee, Context, Vec<Known>), Known>,
    variants: FxHashMap<Callee, usize>,
    depth: usize,
    waiting: Vec<(Task, Audience)>,
    begun: FxHashSet<(Task, Audience)>,
    starts: FxHashMap<(FieldId, Values), Values>,
    spots: Spots<'a>,
    /// The hexside of the step that a movement is asked about.
    crossing: Option<Values>,
}

/// A value, and where it came from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Known {
    values: Values,
    trace: Trace,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Trace {
    is_rolled: bool,
    secret: Option<Confidence>,
    /// It asks whether something is known, so its author has thought of the secret.
    is_wary: bool,
    /// Where a place in it was written.
    spot: Option<Span>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Context {
    phase: Option<PhaseId>,
    audience: Audience,
    /// In an ending, points or a requirement: whether a player wants this to hold, or to fail.
    wanted: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Callee {
    Function(FunctionId),
    Phase(PhaseId),
    Timer(TimerId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Task {
    Event(EventId),
    Action(ActionId),
    Call(Callee),
}

impl<'a> Survey<'a> {
    fn new(scenario: &'a Scenario<'a>, options: Vec<Values>, earlier: Option<&'a Facts>) -> Self {
        Self {
            scenario,
            program: scenario.program,
            options,
            earlier,
            secrecy: Secrecy { scenario, earlier },
            facts: Facts::default(),
            last_turn: i64::MAX,
            locals: Vec::new(),
            context: Context::default(),
            trace: Trace::default(),
            returned: Known::default(),
            calls: FxHashMap::default(),
            variants: FxHashMap::default(),
            depth: 0,
            waiting: Vec::new(),
            begun: FxHashSet::default(),
            starts: FxHashMap::default(),
            spots: Spots::new(scenario.program),
            crossing: None,
        }
    }

    /// Whether a condition may hold, and may fail, with its first locals having these values.
    pub fn truth(&mut self, condition: &'a Expr, locals: &[Values]) -> Values {
        self.locals = locals.iter().cloned().map(Known::from).collect();
        self.value(condition)
    }

    fn anything(&self, ty: &Type) -> Values {
        Values::of_type(self.program, ty)
    }

    /// A value with the trace of itself alone.
    fn known(&mut self, expr: &'a Expr) -> Known {
        let outer = std::mem::take(&mut self.trace);
        let values = self.value(expr);
        Known { values, trace: std::mem::replace(&mut self.trace, outer) }
    }

    fn bind(&mut self, local: LocalId, known: Known) {
        let index = local.0 as usize;
        if self.locals.len() <= index {
            self.locals.resize(index + 1, Known::default());
        }
        self.locals[index] = known;
    }

    fn within<T>(&mut self, context: Context, visit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = visit(self);
        self.context = outer;
        result
    }

    fn wanting<T>(&mut self, wanted: Option<bool>, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context { wanted, ..self.context }, visit)
    }
}

impl From<Values> for Known {
    fn from(values: Values) -> Self {
        Self { values, trace: Trace::default() }
    }
}

impl From<Option<Confidence>> for Trace {
    fn from(secret: Option<Confidence>) -> Self {
        Self { secret, ..Self::default() }
    }
}

impl Callee {
    /// Values for its parameters that may be anything.
    fn unknown_arguments(self, program: &Program) -> Vec<Known> {
        let types: Vec<&Type> = match self {
            Self::Function(id) => program[id].parameters.iter().map(|it| &it.ty).collect(),
            Self::Phase(id) => program[id].parameters.iter().map(|it| &it.ty).collect(),
            Self::Timer(id) => program[id].closure.captures.iter().map(|(_, ty)| ty).collect(),
        };
        types.into_iter().map(|ty| Values::of_type(program, ty).into()).collect()
    }
}

impl Known {
    fn add(&mut self, other: &Self) {
        self.values.add(&other.values);
        self.trace.add(other.trace);
    }
}

impl Trace {
    /// Of two secrets, the one that fewer know is kept.
    fn add(&mut self, other: Self) {
        self.is_rolled |= other.is_rolled;
        self.is_wary |= other.is_wary;
        self.spot = self.spot.or(other.spot);
        let secrets = self.secret.into_iter().chain(other.secret);
        self.secret = secrets.min_by_key(|secret| secret.knowers.count_ones());
    }
}
