//! Expressions.

use scn_ir::*;

use super::*;

impl<'a> Survey<'a> {
    pub(super) fn visit(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| drop(self.value(expr)));
    }

    pub(super) fn local(&self, local: LocalId, ty: &Type) -> Known {
        let bound =
            self.locals.get(local.0 as usize).filter(|it| ty.is_list() || !it.values.is_empty());
        bound.cloned().unwrap_or_else(|| self.anything(ty).into())
    }

    fn traced(&mut self, known: Known) -> Values {
        self.trace.add(known.trace);
        known.values
    }

    pub(super) fn value(&mut self, expr: &'a Expr) -> Values {
        match &expr.op {
            Op::Const(value) => match expr.ty {
                Type::Unit | Type::Place | Type::Point if *value != NONE => self.anything(&expr.ty),
                _ => Values::one(*value),
            },
            Op::Option(option) => self.options[option.index()].clone(),
            Op::Local(local) => self.traced(self.local(*local, &expr.ty)),
            Op::Field(slot) | Op::Unmodified(slot) => self.read(slot, expr.span),
            Op::KindValue(field, kind) => {
                let kinds = self.value(kind);
                let is_terrain = self.program[*field].owner == Owner::Place;
                self.start(*field, if is_terrain { Values::any() } else { kinds })
            }
            Op::NamedPlace(name) => self.written_spot(Spot::Named(*name), expr.span),
            Op::Coordinate(name) => self.written_spot(Spot::Cell(*name), expr.span),
            Op::Not(_) | Op::And(_) | Op::Or(_) | Op::Is(..) | Op::Contains(_) => self.logic(expr),
            Op::Compare(test, pair) => self.comparison(*test, pair, expr.span),
            Op::Otherwise(pair) => {
                let none = Values::from_iter(expr.ty.is_optional().then_some(NONE));
                self.value(&pair[0]).without(&none).or(&self.value(&pair[1]))
            }
            Op::Math(math, pair) => self.math(*math, pair),
            Op::If(parts) => self.either(parts),
            Op::Call(function, arguments) => {
                let arguments = arguments.iter().map(|argument| self.known(argument)).collect();
                let result = self.call(Callee::Function(*function), arguments);
                match self.traced(result) {
                    faulty if faulty.is_empty() && !expr.ty.is_list() => self.anything(&expr.ty),
                    values => values,
                }
            }
            Op::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, expr),
            Op::List(items) => {
                items.iter().fold(Values::default(), |all, item| all.or(&self.value(item)))
            }
            Op::Select(selection) => self.select(selection, expr.span),
            Op::Reduce(reduction, list) => self.reduce(*reduction, list, &expr.ty),
            Op::Quietly(inner) | Op::Shuffled(inner) => self.value(inner),
            Op::Random(list) => self.one_of(list, &expr.ty),
            Op::Dice(dice) => self.throw(dice, expr.span),
            Op::Throw(kept) => {
                let kept = self.value(kept);
                self.trace.is_rolled = true;
                dice::totals_of_kept(self.program, &kept)
            }
            Op::Choose(choose) => {
                let (_, from) = (self.known(&choose.side), self.known(&choose.from));
                choose.about.iter().for_each(|about| drop(self.known(about)));
                self.trace.spot = self.trace.spot.or(from.trace.spot);
                let nothing = from.values.is_empty().then(|| self.anything(&expr.ty));
                nothing.unwrap_or(from.values)
            }
            Op::Viewed(pair) => {
                self.known(&pair[0]);
                self.known(&pair[1]).values
            }
            Op::Create(parts) => self.create(parts),
            Op::Cards(act, values) => self.move_cards(*act, values, expr),
            Op::Known(_) | Op::Probe(..) => {
                self.trace.is_wary = true;
                self.anything(&expr.ty)
            }
        }
    }

    fn math(&mut self, math: Math, [left, right]: &'a [Expr; 2]) -> Values {
        let (a, b) = (self.value(left), self.value(right));
        // Two values that are not fresh from the dice may depend on each other, as in `n - n`.
        let is_free = |expr: &Expr, values: &Values| {
            matches!(expr.op, Op::Dice(_)) || values.single().is_some()
        };
        a.combined(math, &b).exact_if(is_free(left, &a) || is_free(right, &b))
    }

    fn either(&mut self, [condition, yes, no]: &'a [Expr; 3]) -> Values {
        let truth = self.known(condition);
        self.trace.add(Trace { is_rolled: false, spot: None, ..truth.trace });
        let mut values = Values::default();
        for (holds, branch) in [(true, yes), (false, no)] {
            if truth.values.contains(holds.into()) {
                values.add(&self.supposing(condition, holds, branch));
            }
        }
        values
    }

    fn throw(&mut self, dice: &'a Dice, span: Span) -> Values {
        let count = self.value(&dice.count);
        dice.rerolled.iter().for_each(|face| drop(self.value(face)));
        let threshold = dice.threshold.as_ref().map_or(Values::one(0), |it| self.value(it));
        if let Some(test) = dice.pool.successes {
            let faces: Values = dice.pool.die.faces().collect();
            let ty = dice.threshold.as_ref().map_or(&Type::Int, |threshold| &threshold.ty);
            self.note_outcomes(span, &faces.compared(test, &threshold), Some((ty, &faces)));
        }
        self.trace.is_rolled = true;
        if dice.pool.is_tallied {
            return dice.pool.die.faces().collect();
        }
        dice::totals(&dice.pool, &count, &threshold).exact_if(dice.rerolled.is_none())
    }

    fn select(&mut self, selection: &'a Selection, span: Span) -> Values {
        let items = match &selection.source {
            Source::Units(source) => self.unit_source(source, span),
            Source::Places(Some(terrain)) => self.written_spot(Spot::Terrain(*terrain), span),
            Source::Places(None) => Values::any(),
            Source::List(list) => self.value(list),
            Source::Range(ends) => {
                let (from, to) = (self.value(&ends[0]), self.value(&ends[1]));
                let is_fixed = from.single().and(to.single()).is_some();
                let (from, to) = (from.limits().unwrap_or((0, 0)), to.limits().unwrap_or((0, 0)));
                Values::between(from.0, to.1).exact_if(is_fixed)
            }
        };
        if items.is_empty() {
            return items;
        }
        let before = self.locals.clone();
        self.bind(selection.binder, items.exact_if(selection.filter.is_none()).into());
        let mut selected = Values::default();
        if self.passes(selection.filter.as_ref()) {
            self.visit(&selection.order);
            selected = match &selection.mapped {
                Some(mapped) => self.value(mapped),
                None => self.locals[selection.binder.0 as usize].values.clone(),
            };
        }
        self.locals = before;
        selected
    }

    fn reduce(&mut self, reduction: Reduction, list: &'a Expr, ty: &Type) -> Values {
        if matches!(reduction, Reduction::First | Reduction::Min | Reduction::Max) {
            return self.one_of(list, ty).roughly();
        }
        let items = self.value(list);
        match reduction {
            Reduction::Any => Values::truth(!items.is_empty(), true),
            Reduction::All => Values::truth(true, items.may_fail()),
            Reduction::Count => Values::between(0, i64::MAX).roughly(),
            _ => self.anything(ty),
        }
    }

    /// An item of a list that may be empty.
    fn one_of(&mut self, list: &'a Expr, ty: &Type) -> Values {
        match self.value(list) {
            items if items.is_empty() => self.anything(ty),
            items if ty.is_optional() => items.or(&Values::one(NONE)),
            items => items,
        }
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &'a [Expr], expr: &Expr) -> Values {
        if builtin == Builtin::Item {
            self.value(&arguments[1]);
            return self.one_of(&arguments[0], &expr.ty).roughly();
        }
        let values: Vec<Values> = arguments.iter().map(|it| self.value(it)).collect();
        self.trace.add(self.secrecy.of_unit(builtin, &values, expr.span).into());
        match builtin {
            Builtin::Turn => Values::between(0, self.last_turn).roughly(),
            Builtin::Sides => self.parties(|_, side| side.role != SideRole::Seat),
            Builtin::Team(team) => {
                let members = &self.program[team].sides;
                self.parties(|id, _| members.contains(&id))
            }
            Builtin::Table(Geometry::Inside) => {
                self.note_objective(&arguments[0], &values[0], &values[1], expr.span);
                self.anything(&expr.ty)
            }
            Builtin::Join => values[0].or(&values[1]),
            Builtin::Distinct => values[0].clone(),
            Builtin::Without => values[0].clone().roughly(),
            Builtin::Take => values[1].clone().roughly(),
            Builtin::Distance | Builtin::Table(Geometry::Gap(..)) => {
                Values::between(0, i64::MAX).roughly()
            }
            Builtin::KnowsSecret(_) | Builtin::IsKnown | Builtin::IsMasked | Builtin::IsHidden => {
                self.trace.is_wary = true;
                self.anything(&expr.ty)
            }
            _ => self.locate(builtin, arguments, &values, expr).unwrap_or(self.anything(&expr.ty)),
        }
    }

    /// Those that may take part, and pass a test.
    fn parties(&mut self, test: impl Fn(SideId, &Side) -> bool) -> Values {
        let sides = self.program.sides.iter().enumerate();
        let sides = sides.filter(|(index, side)| test(SideId::new(*index), side));
        let mut present = |when: &'a Expr| self.value(when).may_hold();
        sides
            .filter(|(_, side)| side.when.iter().all(&mut present))
            .map(|(i, _)| i as i64)
            .collect()
    }
}
