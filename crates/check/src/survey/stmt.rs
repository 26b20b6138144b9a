//! Statements, branches and tables.

use scn_ir::*;

use super::*;

impl<'a> Survey<'a> {
    /// Whether it may run to its end.
    pub(super) fn block(&mut self, block: &'a [Stmt]) -> bool {
        let mut context = self.context;
        if matches!(block.last(), Some(Stmt { act: Act::End(_), .. })) {
            context.audience = Audience::Afterwards;
        }
        self.within(context, |this| block.iter().all(|stmt| this.stmt(stmt)))
    }

    fn stmt(&mut self, stmt: &'a Stmt) -> bool {
        match &stmt.act {
            Act::If { branches, otherwise } => return self.branches(branches, otherwise),
            Act::Quietly(body) => return self.block(body),
            Act::Secretly { to, body } => {
                self.value(to);
                return self.in_private(|this| this.block(body));
            }
            Act::Return(value) => value.iter().for_each(|value| self.give(value)),
            Act::End(ending) => drop(self.facts.live.insert(self.program[*ending].rule)),
            Act::Stop | Act::EndTurn | Act::CancelEvent => {}
            _ => {
                self.plain(stmt);
                return true;
            }
        }
        false
    }

    /// A statement that the next one follows.
    fn plain(&mut self, stmt: &'a Stmt) {
        match &stmt.act {
            Act::Let(local, value) => {
                let known = self.known(value);
                self.bind(*local, known);
            }
            Act::Set(slot, value) => self.set(slot, value, stmt.span),
            Act::For { binder, list, order, body } => {
                self.visit(order.iter().map(|(_, side)| side));
                self.each(*binder, list, body);
            }
            Act::Simultaneously { binder, sides, body } => {
                self.in_private(|this| this.each(*binder, sides, body));
            }
            Act::While { condition, body } => self.repeat(Some(condition), body),
            Act::Acts { side, with, .. } => self.offer(side, with.as_ref()),
            Act::Say { to, parts } => self.say(to.as_ref(), parts),
            Act::Raise(event, arguments) => {
                self.visit(arguments);
                self.raise(*event);
            }
            Act::After { timer, turns, owner } => {
                self.visit(owner.iter().chain([turns]));
                let captures = self.program[*timer].closure.captures.iter();
                let values = captures.map(|(local, ty)| self.local(*local, ty)).collect();
                self.call(Callee::Timer(*timer), values);
            }
            Act::Play(call) => self.play(call),
            Act::Award { points, to, .. } => self.award(points, to, false),
            _ => self.change(&stmt.act),
        }
    }

    fn change(&mut self, act: &'a Act) {
        match act {
            Act::Move { unit, to, by, allowance } => {
                self.visit(allowance);
                self.move_unit(unit, to, *by);
            }
            Act::Remove(units) => {
                self.value(units);
                self.raise(Happening::Removed.id());
            }
            Act::SetSide { unit, side } => {
                self.visit([unit, side]);
                self.facts.units_change_sides = true;
            }
            Act::SetPlayer { side, seat } => {
                let (sides, _) = (self.value(side), self.value(seat));
                self.facts.handed_over.add(&sides);
            }
            Act::UseMap(map) => {
                let maps = self.value(map);
                self.facts.maps.add(&maps);
            }
            Act::Reveal { what, to } => self.reveal(what, to.as_ref()),
            Act::Hide(Secreted::Unit(unit)) | Act::Mask(unit) => {
                let kinds = self.value(unit);
                self.facts.concealed.add(&kinds);
            }
            Act::Face { unit, bearing } => self.visit([unit, bearing]),
            Act::Evaluate(value) | Act::Shuffle(value) => self.visit([value]),
            _ => {}
        }
    }

    fn in_private<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context { audience: self.context.audience.narrowed(), ..self.context }, visit)
    }

    /// Adds to what the function that is being followed may return.
    pub(super) fn give(&mut self, value: &'a Expr) {
        let known = self.known(value);
        self.returned.add(&known);
    }

    fn branches(&mut self, branches: &'a [(Expr, Block)], otherwise: &'a [Stmt]) -> bool {
        let mut ends: Vec<Vec<Known>> = Vec::new();
        let mut reaches_otherwise = true;
        for (condition, body) in branches {
            let truth = self.value(condition);
            if truth.may_hold() {
                let before = self.locals.clone();
                self.assume(condition, true);
                let goes_on = self.block(body);
                let after = std::mem::replace(&mut self.locals, before);
                ends.extend(goes_on.then_some(after));
            }
            reaches_otherwise = truth.may_fail();
            if !reaches_otherwise {
                break;
            }
            self.assume(condition, false);
        }
        if !(reaches_otherwise && self.block(otherwise)) {
            let Some(locals) = ends.pop() else { return false };
            self.locals = locals;
        }
        for end in ends {
            self.locals.iter_mut().zip(&end).for_each(|(local, other)| local.add(other));
        }
        true
    }

    fn each(&mut self, binder: LocalId, list: &'a Expr, body: &'a [Stmt]) {
        let mut items = self.known(list);
        // A secret decides which items there are, but each may be no secret in itself.
        items.trace.secret = None;
        if !items.values.is_empty() {
            self.bind(binder, items);
            self.repeat(None, body);
        }
    }

    /// One pass stands for all, so the locals that it changes may be anything.
    fn repeat(&mut self, condition: Option<&'a Expr>, body: &'a [Stmt]) {
        for stmt in body {
            stmt.walk(&mut |node| {
                if let Node::Stmt(Stmt { act: Act::Let(local, value), .. }) = node {
                    self.bind(*local, self.anything(&value.ty).into());
                }
            });
        }
        let before = self.locals.clone();
        if self.passes(condition) {
            self.block(body);
        }
        let after = std::mem::replace(&mut self.locals, before);
        for (local, changed) in self.locals.iter_mut().zip(after) {
            local.trace.secret = local.trace.secret.or(changed.trace.secret);
        }
    }

    fn offer(&mut self, side: &'a Expr, with: Option<&'a Expr>) {
        let Context { phase, audience, .. } = self.context;
        let (sides, with) = (self.value(side), with.map(|unit| self.value(unit)));
        let offer = Offer { phase, sides, with, audience };
        if !self.facts.offers.contains(&offer) {
            self.facts.offers.push(offer);
        }
    }

    pub(super) fn award(&mut self, points: &'a Expr, to: &'a Expr, is_secret: bool) {
        let (known, sides) = (self.known(points), self.value(to));
        if !is_secret && self.context.audience == Audience::Everyone {
            self.escape(known.trace, points.span, Way::Scored);
        }
        let amounts: Option<Vec<(i64, i64)>> = (known.values.listed(100))
            .map(|all| all.into_iter().map(|points| Fraction::unpack(points).parts()).collect());
        let may = |test: fn(&(i64, i64)) -> bool| amounts.as_ref().map(|all| all.iter().any(test));
        let whole = match &points.op {
            Op::Math(Math::Ratio, parts) if parts[1].op == Op::Const(1) => self.value(&parts[0]),
            _ => Values::any(),
        };
        let is_shared = self.program.constant_list(to, &[]).is_some_and(|sides| sides.len() > 1)
            || matches!(&to.op, Op::Builtin(Builtin::Team(_) | Builtin::Join, _));
        self.facts.awards.push(Award {
            to: sides,
            may_gain: may(|amount| amount.0 > 0).unwrap_or(true),
            may_lose: may(|amount| amount.0 < 0)
                .unwrap_or(whole.limits().is_some_and(|(low, _)| low < 0)),
            may_be_fraction: is_shared || may(|amount| amount.1 > 1).unwrap_or(false),
        });
    }

    /// Visits the rows that may apply, and gives the trace of what decides among them.
    pub(super) fn table<T>(
        &mut self,
        table: &'a Table<T>,
        mut apply: impl FnMut(&mut Self, &'a T),
    ) -> Trace {
        let by = table.by.as_ref().map_or(Values::any().into(), |by| self.known(by));
        if let Some(written) = &table.by {
            let lookup = self.facts.lookups.entry(written.span).or_default();
            lookup.possible.add(&by.values);
            lookup.is_rolled |= by.trace.is_rolled;
            if by.values.is_exact {
                lookup.certain.add(&by.values);
            }
        }
        for row in &table.rows {
            let before = self.locals.clone();
            let may_match = row.patterns.is_empty()
                || row.patterns.iter().filter(|it| self.may_match(it, &by.values)).count() > 0;
            if may_match && self.passes(row.when.as_ref()) {
                self.facts.live.insert(row.rule);
                apply(self, &row.result);
            }
            self.locals = before;
        }
        by.trace
    }

    fn may_match(&mut self, pattern: &'a Pattern, by: &Values) -> bool {
        let mut may_be = |test, limit: &'a Expr| {
            let values = self.value(limit);
            self.spots.compare(&limit.ty, by, test, &values).may_hold()
        };
        match pattern {
            Pattern::Equal(value) => may_be(Comparison::Equal, value),
            Pattern::Between(low, high) => {
                low.iter().all(|low| may_be(Comparison::GreaterOrEqual, low))
                    && high.iter().all(|high| may_be(Comparison::LessOrEqual, high))
            }
            Pattern::Kind(_) => true,
        }
    }
}
