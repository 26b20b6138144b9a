//! Conditions, and what it says of the locals that one holds or fails.

use scn_ir::*;

use super::spots::is_plain;
use super::*;

impl<'a> Survey<'a> {
    /// Whether a condition, if there is one, may hold. From here on it is taken to.
    pub(super) fn passes(&mut self, condition: Option<&'a Expr>) -> bool {
        let Some(condition) = condition else { return true };
        let may_hold = self.value(condition).may_hold();
        self.assume(condition, true);
        may_hold
    }

    pub(super) fn supposing(&mut self, condition: &'a Expr, holds: bool, expr: &'a Expr) -> Values {
        let before = self.locals.clone();
        self.assume(condition, holds);
        let values = self.value(expr);
        self.locals = before;
        values
    }

    pub(super) fn logic(&mut self, expr: &'a Expr) -> Values {
        match &expr.op {
            Op::Not(inner) => {
                let wanted = self.context.wanted.map(|wanted| !wanted);
                let truth = self.wanting(wanted, |this| this.value(inner));
                Values::truth(truth.may_fail(), truth.may_hold())
            }
            Op::And(pair) | Op::Or(pair) => {
                let goes_on = matches!(expr.op, Op::And(_));
                let first = self.value(&pair[0]);
                if !first.contains(goes_on.into()) {
                    return first;
                }
                let settled = first.without(&Values::one(goes_on.into()));
                settled.or(&self.supposing(&pair[0], goes_on, &pair[1]))
            }
            Op::Is(thing, kind) => self.is_of_kind(thing, *kind, expr.span),
            Op::Contains(pair) => {
                let (item, list) = (self.value(&pair[0]), self.value(&pair[1]));
                self.note_objective(&pair[0], &item, &list, expr.span);
                self.anything(&Type::Bool)
            }
            _ => self.anything(&Type::Bool),
        }
    }

    fn is_of_kind(&mut self, thing: &'a Expr, kind: KindId, span: Span) -> Values {
        let values = self.value(thing);
        match thing.ty {
            Type::Place => {
                let terrain = self.spots.number(Spot::Terrain(kind));
                self.note_objective(thing, &values, &terrain, span);
                self.spots.is_terrain(&values, kind)
            }
            _ if values.is_empty() => self.anything(&Type::Bool),
            _ => {
                let [yes, no] =
                    [true, false].map(|holds| self.scenario.kinds_where(&values, kind, holds));
                Values::truth(!yes.is_empty(), !no.is_empty())
            }
        }
    }

    pub(super) fn comparison(
        &mut self,
        test: Comparison,
        pair: &'a [Expr; 2],
        span: Span,
    ) -> Values {
        // More of something is wanted only where it is to exceed a number.
        let exceeds = matches!(test, Comparison::Greater | Comparison::GreaterOrEqual);
        let left = self.wanting(self.context.wanted.filter(|_| exceeds), |it| it.known(&pair[0]));
        let right = self.wanting(None, |this| this.known(&pair[1]));
        let truth = self.spots.compare(&pair[0].ty, &left.values, test, &right.values);
        let rolled = [&left, &right].into_iter().find(|known| known.trace.is_rolled);
        self.note_outcomes(span, &truth, rolled.map(|known| (&pair[0].ty, &known.values)));
        // Whoever asks whose a unit is has thought of whose secret comes next.
        let names_side = pair.iter().any(|it| it.ty == Type::Side && matches!(it.op, Op::Const(_)));
        let is_of_unit = pair.iter().any(|it| matches!(it.op, Op::Builtin(Builtin::SideOf, _)));
        self.trace.is_wary |= names_side && is_of_unit;
        if test == Comparison::Equal {
            self.note_objective(&pair[0], &left.values, &right.values, span);
        }
        if let (Op::Field(slot), Op::Const(value), Type::Enum(_), None) =
            (&pair[0].op, &pair[1].op, &pair[0].ty, self.earlier)
            && matches!(test, Comparison::Equal | Comparison::NotEqual)
        {
            self.facts.tested.push((slot.field, *value, span));
        }
        for known in [left, right] {
            self.trace.add(Trace { is_rolled: false, spot: None, ..known.trace });
        }
        truth
    }

    pub(super) fn note_outcomes(
        &mut self,
        span: Span,
        truth: &Values,
        rolled: Option<(&Type, &Values)>,
    ) {
        if self.earlier.is_none() || !self.scenario.owns(span) {
            return;
        }
        let outcomes = self.facts.comparisons.entry(span).or_default();
        outcomes.truth.add(truth);
        if let Some((ty, values)) = rolled {
            outcomes.rolled.get_or_insert_with(|| (ty.clone(), Values::default())).1.add(values);
        }
    }

    /// Narrows the locals to the values for which a condition may come out so.
    pub(super) fn assume(&mut self, condition: &'a Expr, holds: bool) {
        match &condition.op {
            Op::Not(inner) => self.assume(inner, !holds),
            Op::And(both) if holds => both.iter().for_each(|part| self.assume(part, true)),
            Op::Or(both) if !holds => both.iter().for_each(|part| self.assume(part, false)),
            Op::Local(_) => self.narrow(condition, |_, _| Values::one(holds.into())),
            Op::Is(thing, kind) if thing.ty != Type::Place => {
                self.narrow(thing, |this, kinds| this.scenario.kinds_where(kinds, *kind, holds));
            }
            Op::Compare(test, pair) if is_plain(&pair[0].ty) && is_simple(&pair[1]) => {
                let test = if holds { *test } else { test.negated() };
                let other = self.known(&pair[1]).values;
                self.narrow(&pair[0], |_, values| values.that_are(test, &other));
                self.doubt(&pair[1]);
                if !matches!(pair[0].op, Op::Local(_)) {
                    self.doubt(&pair[0]);
                }
            }
            _ => self.doubt(condition),
        }
    }

    fn narrow(&mut self, expr: &Expr, to: impl FnOnce(&Self, &Values) -> Values) {
        let Op::Local(local) = expr.op else { return };
        let Known { values, trace } = self.local(local, &expr.ty);
        let narrowed = to(self, &values);
        if !narrowed.is_empty() {
            // A second test of a die that has been tested is no roll of its own.
            self.bind(
                local,
                Known { values: narrowed, trace: Trace { is_rolled: false, ..trace } },
            );
        }
    }

    /// The locals in a condition that is too hard to follow may have lost any of their values.
    fn doubt(&mut self, condition: &Expr) {
        condition.walk(&mut |node| {
            if let Node::Expr(Expr { op: Op::Local(local), ty, .. }) = node
                && let Some(known) = self.locals.get_mut(local.0 as usize)
                && known.values.single().is_none()
                && *ty != Type::Side
            {
                known.values.is_exact = false;
            }
        });
    }
}

fn is_simple(expr: &Expr) -> bool {
    matches!(expr.op, Op::Const(_) | Op::Option(_) | Op::Local(_))
}
