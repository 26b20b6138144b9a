//! Removes the code that a reader may not read.

use scn_diagnostic::Span;

use crate::*;

/// What a reader is told in place of a reason that would give a secret rule away.
const UNEXPLAINED: &str = "the referee does not allow it";

impl Stmt {
    /// Whether it only marks the place of statements that the reader may not read.
    pub fn is_withheld(&self) -> bool {
        matches!(&self.act, Act::Secretly { body, .. } if body.is_empty())
    }

    fn withheld() -> Self {
        let span = Span::default();
        let to = Expr::blank(Type::Side.list(), span);
        Self { act: Act::Secretly { to, body: Vec::new() }, span }
    }
}

pub(super) struct Censor<'a> {
    /// The whole program.
    pub whole: &'a Program,
    options: &'a [i64],
    pub clearance: &'a Clearance,
    pub vocabulary: Vocabulary<'a>,
    /// The timers that are set by code which the reader may read.
    timers: Vec<TimerId>,
}

impl<'a> Censor<'a> {
    pub fn new(
        whole: &'a Program,
        options: &'a [i64],
        clearance: &'a Clearance,
        is_known: &'a [bool],
    ) -> Self {
        let vocabulary = Vocabulary::new(whole, clearance, is_known);
        Self { whole, options, clearance, vocabulary, timers: Vec::new() }
    }

    /// Whether something is written in a `secret` block that the reader does not know.
    pub fn hides(&self, span: Span) -> bool {
        !self.clearance.admits(self.whole.secret_at(span))
    }

    /// Censors all the code of a copy of the whole program.
    pub fn program(&mut self, copy: &mut Program) {
        let vocabulary = self.vocabulary;
        let knows = |rule: RuleId| vocabulary.has_rule(rule);
        copy.functions.iter_mut().for_each(|function| self.function(function));
        copy.actions.iter_mut().for_each(|action| self.action(action));
        copy.movements.iter_mut().for_each(|movement| self.movement(movement));
        copy.setup.iter_mut().for_each(|block| self.block(block));
        for event in &mut copy.events {
            self.body(event.rule, &mut event.body);
        }
        for phase in &mut copy.phases {
            self.body(phase.rule, &mut phase.body);
            phase.when =
                phase.when.take().filter(|_| knows(phase.rule)).and_then(|it| self.terms(it));
        }
        for ending in copy.endings.iter_mut().filter(|ending| !knows(ending.rule)) {
            *ending = Ending::untested(ending.rule);
        }
        copy.handlers.retain(|handler| knows(handler.rule));
        copy.handlers.iter_mut().for_each(|handler| self.reaction(&mut handler.reaction));
        copy.schedules.retain(|schedule| knows(schedule.rule));
        copy.schedules.iter_mut().for_each(|schedule| self.schedule(schedule));
        copy.modifiers.retain(|modifier| knows(modifier.rule));
        copy.grades.retain(|grades| knows(grades.rule));
        copy.measures.retain(|measure| knows(measure.rule));
        copy.sight_blockers.retain(|blocker| !self.hides(blocker.span));
        for rule in self.whole.rules.iter().filter(|rule| !self.clearance.admits(rule.secret)) {
            match rule.class {
                RuleClass::Turn => copy.turn.clear(),
                RuleClass::Winner => copy.winner = None,
                _ => {}
            }
        }
        // Neither is a rule of the game, and both are written by someone who knows every secret.
        copy.tests.clear();
        for doctrine in &mut copy.doctrines {
            (doctrine.plans, doctrine.proposals, doctrine.preferences) = Default::default();
        }
        self.timers(copy);
    }

    fn timers(&mut self, copy: &mut Program) {
        for timer in &mut copy.timers {
            (timer.label, timer.closure.body) = (None, Vec::new());
        }
        let mut next = 0;
        while let Some(&id) = self.timers.get(next) {
            let mut timer = self.whole[id].clone();
            self.block(&mut timer.closure.body);
            copy.timers[id.index()] = timer;
            next += 1;
        }
    }

    /// The rules that are only about code which has been removed from `copy`: its awards and
    /// timers, and the doc comment of a set-up that is all done in secret.
    pub fn unreached_rules(&self, copy: &Program) -> Vec<RuleId> {
        let mut reached: std::collections::BTreeSet<RuleId> =
            self.timers.iter().map(|&id| copy[id].rule).collect();
        copy.walk(&mut |node| {
            if let Node::Stmt(Stmt { act: Act::Award { rule, .. }, .. }) = node {
                reached.insert(*rule);
            }
        });
        let is_secret_setup = |rule: &Rule| {
            self.whole.setup.iter().zip(&copy.setup).any(|(whole, left)| {
                whole.first().is_some_and(|it| rule.span.contains(it.span)) && tells_nothing(left)
            })
        };
        let is_unreached = |id: &RuleId| match copy[*id].class {
            RuleClass::Award | RuleClass::Timer => !reached.contains(id),
            RuleClass::Setup => is_secret_setup(&copy[*id]),
            _ => false,
        };
        (0..copy.rules.len()).map(RuleId::new).filter(is_unreached).collect()
    }

    fn function(&mut self, function: &mut Function) {
        match &mut function.body {
            body if !self.vocabulary.has_rule(function.rule) => {
                *body = FunctionBody::Block(Vec::new())
            }
            FunctionBody::Block(block) => self.block(block),
            FunctionBody::Value(_) | FunctionBody::Table(_) | FunctionBody::Matrix(_) => {}
        }
    }

    /// Only its own side is told of units that come hidden or masked.
    fn schedule(&self, schedule: &mut Schedule) {
        let is_owner = self.clearance.sides.contains(&schedule.side);
        let may_know =
            |kind: &Kind| self.vocabulary.has_rule(kind.rule) && (is_owner || !kind.is_concealed());
        for arrival in &mut schedule.arrivals {
            arrival.units.retain(|(_, kind)| may_know(&self.whole[*kind]));
        }
        schedule.arrivals.retain(|arrival| !arrival.units.is_empty());
    }

    fn reaction(&mut self, reaction: &mut Reaction) {
        match reaction {
            Reaction::Block(block) => self.block(block),
            Reaction::RandomEvent(table) => {
                table.rows.iter_mut().for_each(|row| self.block(&mut row.result))
            }
            Reaction::Points { table, .. } => {
                table.rows.retain(|row| self.vocabulary.has_rule(row.rule))
            }
            Reaction::Interrupt(_) => {}
        }
    }

    fn action(&mut self, action: &mut Action) {
        self.body(action.rule, &mut action.body);
        if !self.vocabulary.has_rule(action.rule) {
            (action.by, action.subject, action.interrupts) = (None, None, None);
            (action.offer, action.phases, action.secret_phases) = Default::default();
            return;
        }
        action.by.take_if(|by| self.hides(by.span));
        for (_, phase) in action.secret_phases.extract_if(.., |it| !self.clearance.admits(it.0)) {
            let added = action.phases.iter().rposition(|&listed| listed == phase);
            added.map(|index| action.phases.remove(index));
        }
        action.offer.iter_mut().for_each(|clause| self.clause(clause));
    }

    /// A clause keeps its place, so that its index still finds the reason for a refusal.
    fn clause(&self, clause: &mut Clause) {
        let unexplained = vec![TextPart::Words(UNEXPLAINED.to_owned())];
        match clause {
            Clause::Let(_, written)
            | Clause::Requires { condition: written, .. }
            | Clause::Pick(Pick { candidates: written, .. })
                if self.hides(written.span) =>
            {
                let condition = Expr::new(Op::Const(1), Type::Bool, Span::default());
                *clause = Clause::Requires { condition, reason: unexplained };
            }
            // Where the author gives no reason, the condition itself is quoted.
            Clause::Requires { condition, reason } if !self.vocabulary.has_all(condition) => {
                let quoted = format!("`{}`", self.whole.source_words(condition.span));
                if matches!(&reason[..], [TextPart::Words(words)] if words.ends_with(&quoted)) {
                    *reason = unexplained;
                }
            }
            Clause::Let(..) | Clause::Requires { .. } | Clause::Pick(_) => {}
        }
    }

    fn movement(&self, movement: &mut Movement) {
        let is_known = self.vocabulary.has_rule(movement.rule);
        let one = Expr::new(Op::Const(1), Type::Int, Span::default());
        let cost = std::mem::replace(&mut movement.cost, one);
        if let Some(cost) = self.terms(cost).filter(|_| is_known) {
            movement.cost = cost;
        }
        for lines in [&mut movement.tolls, &mut movement.blocked, &mut movement.stops] {
            lines.retain(|line| is_known && !self.hides(line.span));
        }
    }

    /// Extensions join their conditions and costs to the original's. This leaves the known ones.
    fn terms(&self, expr: Expr) -> Option<Expr> {
        let Expr { op, ty, span } = expr;
        let (math, both) = match op {
            Op::And(both) => (None, both),
            Op::Math(math @ (Math::Add | Math::AddFractions | Math::Scale), both) => {
                (Some(math), both)
            }
            op => return (!self.hides(span)).then_some(Expr { op, ty, span }),
        };
        match both.map(|term| self.terms(term)) {
            [Some(left), Some(right)] => {
                let both = Box::new([left, right]);
                let op = match math {
                    Some(math) => Op::Math(math, both),
                    None => Op::And(both),
                };
                Some(Expr { op, ty, span })
            }
            [left, right] => left.or(right),
        }
    }

    fn body(&mut self, rule: RuleId, body: &mut Block) {
        if !self.vocabulary.has_rule(rule) {
            body.clear();
        }
        self.block(body);
    }

    /// What a secret extension adds goes without a trace. Other secret business leaves a marker.
    fn block(&mut self, block: &mut Block) {
        block.retain(|stmt| !self.hides(stmt.span));
        for stmt in block.iter_mut() {
            match &mut *stmt {
                stmt if !self.may_read(stmt) => *stmt = Stmt::withheld(),
                Stmt { act: Act::After { timer, .. }, .. } => self.timers.push(*timer),
                Stmt { act: Act::If { branches, otherwise }, .. } => {
                    let bodies = branches.iter_mut().map(|(_, body)| body).chain([otherwise]);
                    bodies.for_each(|body| self.block(body));
                }
                Stmt {
                    act:
                        Act::For { body, .. }
                        | Act::While { body, .. }
                        | Act::Simultaneously { body, .. }
                        | Act::Secretly { body, .. }
                        | Act::Quietly(body),
                    ..
                } => self.block(body),
                _ => {}
            }
        }
        block.dedup_by(|later, earlier| later.is_withheld() && earlier.is_withheld());
    }

    /// A rule that all may know can still hold a private message, or say where something hides.
    /// Of a statement with blocks, this asks only about its own line.
    fn may_read(&self, stmt: &Stmt) -> bool {
        let knows = |expr: &Expr| self.vocabulary.has_all(expr);
        let is_told = |to: &Expr| {
            let sides = self.whole.constant_list(to, self.options).unwrap_or_default();
            sides.iter().any(|&side| self.clearance.sides.contains(&SideId(side as u32)))
        };
        let is_kept_from_reader = |field: FieldId| {
            self.whole[field].secret_to.as_ref().is_some_and(|to| !self.clearance.is_among(to))
        };
        match &stmt.act {
            Act::If { branches, .. } => branches.iter().all(|(condition, _)| knows(condition)),
            Act::For { list, order, .. } => knows(list) && order.iter().all(|(_, by)| knows(by)),
            Act::While { condition: head, .. } | Act::Simultaneously { sides: head, .. } => {
                knows(head)
            }
            Act::Quietly(_) => true,
            Act::Secretly { to, .. } => is_told(to),
            Act::Say { to: Some(to), .. } if !is_told(to) => false,
            Act::Set(slot, _) if is_kept_from_reader(slot.field) => false,
            _ => {
                let mut is_open = true;
                stmt.walk(&mut |node| {
                    is_open &= self.vocabulary.has_node(node) && !self.conceals(node)
                });
                is_open
            }
        }
    }

    /// Whether a node creates a hidden or masked kind, or hands one to a procedure that may.
    fn conceals(&self, node: Node<'_>) -> bool {
        let given = match node {
            Node::Expr(Expr { op: Op::Create(parts), .. }) => &parts[..],
            Node::Expr(Expr { op: Op::Call(_, values), .. }) => &values[..],
            _ => return false,
        };
        let kinds = given.iter().filter(|value| value.ty == Type::Kind);
        let kinds = kinds.filter_map(|kind| self.whole.constant(kind, self.options));
        kinds.filter_map(|kind| self.whole.kinds.get(kind as usize)).any(Kind::is_concealed)
    }
}

/// Whether a censored block does nothing but its withheld business.
fn tells_nothing(block: &[Stmt]) -> bool {
    block.iter().all(|stmt| match &stmt.act {
        Act::If { branches, otherwise } => {
            branches.iter().all(|(_, body)| tells_nothing(body)) && tells_nothing(otherwise)
        }
        Act::For { body, .. } | Act::While { body, .. } | Act::Quietly(body) => tells_nothing(body),
        _ => stmt.is_withheld(),
    })
}
