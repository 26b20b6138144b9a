//! Visits every expression and statement.

use crate::*;

#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Expr(&'a Expr),
    Stmt(&'a Stmt),
}

impl Node<'_> {
    pub fn span(self) -> scn_diagnostic::Span {
        match self {
            Node::Expr(expr) => expr.span,
            Node::Stmt(stmt) => stmt.span,
        }
    }
}

struct Walker<'v, 'a>(&'v mut dyn FnMut(Node<'a>));

impl Expr {
    /// Visits this expression and all inside it, but not the functions that it calls.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(Node<'a>)) {
        Walker(visit).expr(self);
    }
}

impl Stmt {
    /// Visits this statement and all inside it, but not the timers that it sets.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(Node<'a>)) {
        Walker(visit).stmt(self);
    }
}

impl Function {
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(Node<'a>)) {
        let mut walker = Walker(visit);
        match &self.body {
            FunctionBody::Value(value) => walker.expr(value),
            FunctionBody::Block(block) => walker.block(block),
            FunctionBody::Table(table) => walker.table(table, Walker::expr),
            FunctionBody::Matrix(matrix) => {
                walker.table(&matrix.columns, |_, _| {});
                walker.exprs(&matrix.shift);
                walker.table(&matrix.rows, |walker, results| walker.exprs(results));
            }
        }
    }
}

impl Program {
    /// Visits all the code that runs in games and tests.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(Node<'a>)) {
        self.functions.iter().for_each(|function| function.walk(visit));
        let mut w = Walker(visit);
        let blocks = (self.setup.iter())
            .chain(self.events.iter().map(|event| &event.body))
            .chain(self.timers.iter().map(|timer| &timer.closure.body))
            .chain(self.phases.iter().map(|phase| &phase.body))
            .chain(self.actions.iter().map(|action| &action.body))
            .chain(self.doctrines.iter().flat_map(|d| &d.plans).map(|plan| &plan.body))
            .chain(self.tests.iter().map(|test| &test.body));
        blocks.for_each(|block| w.block(block));
        w.exprs(self.sight_blockers.iter().chain(&self.winner));
        w.exprs(self.turn.iter().flat_map(|call| &call.arguments));
        w.exprs(self.phases.iter().flat_map(|phase| &phase.when));
        w.exprs(self.measures.iter().map(|measure| &measure.value));
        self.handlers.iter().for_each(|handler| w.handler(handler));
        self.actions.iter().for_each(|action| w.offer(action));
        for modifier in &self.modifiers {
            w.exprs(modifier.when.iter().chain(modifier.changes.iter().map(|(_, value)| value)));
        }
        for movement in &self.movements {
            w.exprs(
                [&movement.cost]
                    .into_iter()
                    .chain(&movement.tolls)
                    .chain(&movement.blocked)
                    .chain(&movement.stops),
            );
        }
        for grades in &self.grades {
            w.expr(&grades.sides);
            w.table(&grades.table, |_, _| {});
        }
        for ending in &self.endings {
            w.exprs(ending.after_turns.iter().chain(&ending.when).chain(&ending.won_by));
        }
        w.exprs(self.doctrines.iter().flat_map(|it| &it.proposals).map(|it| &it.candidates));
        for preference in self.doctrines.iter().flat_map(|doctrine| &doctrine.preferences) {
            w.exprs(preference.when.iter().chain([&preference.weight]));
        }
    }
}

impl<'a> Walker<'_, 'a> {
    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn block(&mut self, block: &'a Block) {
        block.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn slot(&mut self, slot: &'a Slot) {
        self.exprs(slot.of.as_deref());
    }

    fn table<T>(&mut self, table: &'a Table<T>, result: impl Fn(&mut Self, &'a T)) {
        self.exprs(&table.by);
        for row in &table.rows {
            for pattern in &row.patterns {
                match pattern {
                    Pattern::Equal(value) => self.expr(value),
                    Pattern::Between(low, high) => self.exprs(low.iter().chain(high)),
                    Pattern::Kind(_) => {}
                }
            }
            self.exprs(&row.when);
            result(self, &row.result);
        }
    }

    fn handler(&mut self, handler: &'a Handler) {
        self.exprs(&handler.when);
        match &handler.reaction {
            Reaction::Block(block) => self.block(block),
            Reaction::Interrupt(_) => {}
            Reaction::RandomEvent(table) => self.table(table, Self::block),
            Reaction::Points { to, table } => {
                self.expr(to);
                self.table(table, |w, prize| {
                    w.exprs(prize.secret_to.iter().chain([&prize.points]))
                });
            }
        }
    }

    fn offer(&mut self, action: &'a Action) {
        self.exprs(&action.by);
        for clause in &action.offer {
            match clause {
                Clause::Let(_, value) => self.expr(value),
                Clause::Requires { condition, reason } => {
                    self.exprs(reason.iter().filter_map(TextPart::value).chain([condition]))
                }
                Clause::Pick(pick) => self.exprs(pick.valid.iter().chain([&pick.candidates])),
            }
        }
    }

    fn expr(&mut self, expr: &'a Expr) {
        (self.0)(Node::Expr(expr));
        match &expr.op {
            Op::Const(_) | Op::Option(_) | Op::Local(_) | Op::NamedPlace(_) | Op::Coordinate(_) => {
            }
            Op::Field(slot) | Op::Unmodified(slot) | Op::Known(slot) => self.slot(slot),
            Op::KindValue(_, one)
            | Op::Not(one)
            | Op::Is(one, _)
            | Op::Reduce(_, one)
            | Op::Quietly(one)
            | Op::Throw(one)
            | Op::Random(one)
            | Op::Shuffled(one) => self.expr(one),
            Op::And(two)
            | Op::Or(two)
            | Op::Otherwise(two)
            | Op::Compare(_, two)
            | Op::Math(_, two)
            | Op::Contains(two)
            | Op::Viewed(two) => self.exprs(two.iter()),
            Op::If(three) | Op::Create(three) | Op::Cards(_, three) => self.exprs(three.iter()),
            Op::Call(_, many) | Op::Builtin(_, many) | Op::List(many) | Op::Probe(_, many) => {
                self.exprs(many);
            }
            Op::Dice(dice) => self.exprs(dice.operands()),
            Op::Choose(choose) => {
                self.exprs(choose.about.iter().chain([&choose.side, &choose.from]))
            }
            Op::Select(selection) => {
                match &selection.source {
                    Source::Units(units) => {
                        let within = units.within.iter().flatten();
                        self.exprs(units.side.iter().chain(&units.at).chain(within));
                    }
                    Source::Places(_) => {}
                    Source::Range(limits) => self.exprs(limits.iter()),
                    Source::List(list) => self.expr(list),
                }
                self.exprs(
                    selection.filter.iter().chain(&selection.order).chain(&selection.mapped),
                );
            }
        }
    }

    fn secreted(&mut self, secreted: &'a Secreted) {
        match secreted {
            Secreted::Unit(unit) => self.expr(unit),
            Secreted::Value(slot) => self.slot(slot),
            Secreted::Rules(_) => {}
        }
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        (self.0)(Node::Stmt(stmt));
        match &stmt.act {
            Act::Stop | Act::CancelEvent | Act::CancelTimers(_) | Act::End(_) | Act::EndTurn => {}
            Act::Let(_, one)
            | Act::Evaluate(one)
            | Act::Remove(one)
            | Act::Mask(one)
            | Act::Shuffle(one)
            | Act::UseMap(one) => self.expr(one),
            Act::SetSide { unit: a, side: b }
            | Act::SetPlayer { side: a, seat: b }
            | Act::Face { unit: a, bearing: b }
            | Act::Award { points: a, to: b, .. } => {
                self.exprs([a, b]);
            }
            Act::Acts { side: one, with: maybe, .. }
            | Act::After { turns: one, owner: maybe, .. } => {
                self.exprs([one].into_iter().chain(maybe));
            }
            Act::Raise(_, arguments) | Act::Play(PhaseCall { arguments, .. }) => {
                self.exprs(arguments)
            }
            Act::Move { unit, to, allowance, .. } => {
                self.exprs([unit, to].into_iter().chain(allowance))
            }
            Act::Set(slot, value) => {
                self.slot(slot);
                self.expr(value);
            }
            Act::If { branches, otherwise } => {
                for (condition, body) in branches {
                    self.expr(condition);
                    self.block(body);
                }
                self.block(otherwise);
            }
            Act::For { list, order, body, .. } => {
                self.exprs([list].into_iter().chain(order.iter().map(|(_, side)| side)));
                self.block(body);
            }
            Act::While { condition: value, body }
            | Act::Simultaneously { sides: value, body, .. }
            | Act::Secretly { to: value, body } => {
                self.expr(value);
                self.block(body);
            }
            Act::Quietly(body) => self.block(body),
            Act::Return(value) => self.exprs(value),
            Act::Say { to, parts } => {
                self.exprs(to);
                self.exprs(parts.iter().filter_map(TextPart::value));
            }
            Act::Reveal { what, to } => {
                self.secreted(what);
                self.exprs(to);
            }
            Act::Hide(what) => self.secreted(what),
            Act::Test(step) => self.test_step(step),
        }
    }

    fn test_step(&mut self, step: &'a TestStep) {
        match step {
            TestStep::Dice(faces) => self.exprs(faces),
            TestStep::Start(closure) => self.block(&closure.body),
            TestStep::Expect(value) | TestStep::SetTurn(value) => self.expr(value),
            TestStep::Answer { side, answer } | TestStep::ExpectOffered { side, answer, .. } => {
                self.expr(side);
                match answer {
                    Answer::Does(_, arguments) => self.exprs(arguments),
                    Answer::Picks(value) => self.expr(value),
                    Answer::Passes => {}
                }
            }
            TestStep::RandomDice
            | TestStep::PlaySetup
            | TestStep::PlayTurn
            | TestStep::PlayOn
            | TestStep::Autoplay => {}
        }
    }
}
