//! Goes through all the rules that a game may reach, with a set of values in place of each value.
//!
//! The sets are never too small, so what a survey does not reach cannot happen. Locals are followed
//! through branches and into calls. Fields are not: each may hold whatever an earlier survey saw
//! written to it.

mod conditions;
mod course;
mod dice;
mod expr;
mod facts;
mod fields;
mod places;
mod secrets;
mod stmt;

pub use facts::*;
pub use places::Crossing;

use rustc_hash::{FxHashMap, FxHashSet};
use scn_diagnostic::Span;
use scn_ir::*;

use crate::scenario::Scenario;
use crate::values::Values;

/// After so many different calls of a function, its parameters are taken to be anything.
const MAX_VARIANTS: usize = 48;

/// Deeper calls are put off, so that a long chain of them cannot overflow the stack.
const MAX_DEPTH: usize = 40;

pub struct Survey<'a> {
    scenario: &'a Scenario<'a>,
    program: &'a Program,
    options: Vec<Values>,
    /// With none, a field may hold anything and nothing is secret.
    earlier: Option<&'a Facts>,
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
    spot_numbers: FxHashMap<Spot, i64>,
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
    pub fn new(
        scenario: &'a Scenario<'a>,
        options: Vec<Values>,
        earlier: Option<&'a Facts>,
    ) -> Self {
        Self {
            scenario,
            program: scenario.program,
            options,
            earlier,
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
            spot_numbers: FxHashMap::default(),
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

    fn unknown(&self, parameters: &[Parameter]) -> Vec<Known> {
        parameters.iter().map(|parameter| self.anything(&parameter.ty).into()).collect()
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

    fn put_off(&mut self, task: Task) {
        let task = (task, self.context.audience);
        if self.begun.insert(task) {
            self.waiting.push(task);
        }
    }

    /// What a call gives. Each is followed once, and a call inside itself gives anything.
    fn call(&mut self, callee: Callee, mut arguments: Vec<Known>) -> Known {
        let (anything, mut context) = (self.unknown_result(callee), self.context);
        if self.depth == MAX_DEPTH {
            self.put_off(Task::Call(callee));
            return anything;
        }
        if !matches!(callee, Callee::Function(id) if self.program[id].result == Type::Nothing) {
            context.phase = None;
        }
        if self.variants.get(&callee).is_some_and(|&count| count >= MAX_VARIANTS) {
            arguments = self.unknown_arguments(callee);
        }
        let key = (callee, context, arguments);
        if let Some(result) = self.calls.get(&key) {
            return result.clone();
        }
        *self.variants.entry(callee).or_default() += 1;
        self.calls.insert(key.clone(), anything);
        let locals = std::mem::replace(&mut self.locals, key.2.clone());
        let (returned, trace) = (std::mem::take(&mut self.returned), self.trace);
        self.depth += 1;
        self.within(context, |this| this.enter(callee));
        self.depth -= 1;
        (self.locals, self.trace) = (locals, trace);
        let result = std::mem::replace(&mut self.returned, returned);
        self.calls.insert(key, result.clone());
        result
    }

    fn unknown_result(&self, callee: Callee) -> Known {
        let Callee::Function(id) = callee else { return Known::default() };
        self.anything(&self.program[id].result).into()
    }

    fn unknown_arguments(&self, callee: Callee) -> Vec<Known> {
        match callee {
            Callee::Function(id) => self.unknown(&self.program[id].parameters),
            Callee::Phase(id) => self.unknown(&self.program[id].parameters),
            Callee::Timer(id) => {
                let captures = &self.program[id].closure.captures;
                captures.iter().map(|(_, ty)| self.anything(ty).into()).collect()
            }
        }
    }
}

impl From<Values> for Known {
    fn from(values: Values) -> Self {
        Self { values, trace: Trace::default() }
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
