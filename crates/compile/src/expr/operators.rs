//! Arithmetic, comparisons and `is`.

use scn_diagnostic::{Code, Span};
use scn_ir::builtins::{Form, Meaning};
use scn_ir::*;
use scn_syntax::ast::{self, Assigner, ExprKind, Name, Operator};

use super::ExprChecker;
use super::{alternatives, arithmetic, dice_values, nones, subsets};
use crate::errors::Checked;
use crate::none_numbers::is_number;
use crate::symbols::Global;
use crate::types::{Ty, Typed, builtin, compare, comparison, int, is_of_kind, is_ordered};

fn may_be_thrown(value: &Typed) -> bool {
    value.is(&Type::Int) && !matches!(value.expr.op, Op::Const(_))
}

impl ExprChecker<'_, '_> {
    pub fn binary(
        &mut self,
        operator: Operator,
        left: &ast::Expr,
        right: &ast::Expr,
        want: Option<&Ty>,
        span: Span,
    ) -> Checked<Typed> {
        let boolean = |op| Ok(Typed::new(op, Type::Bool, span));
        match operator {
            Operator::And => boolean(Op::And(self.both(left, right, Type::Bool)?)),
            Operator::Or if let Some(test) = alternatives::regrouped(self, left, right) => {
                self.expr(&test, want)
            }
            Operator::Or => {
                let (left, right) = (self.alternative(left), self.alternative(right));
                boolean(Op::Or(Box::new([left?, right?])))
            }
            Operator::Compare(written @ (ast::Comparison::Equal | ast::Comparison::NotEqual))
                if matches!(right.kind, ExprKind::None) =>
            {
                let value = self.unthrown(left)?;
                if !is_number(&value.expr.ty) {
                    let none = self.expr_as(right, value.ty())?;
                    return boolean(Op::Compare(comparison(written), Box::new([value.expr, none])));
                }
                let is_none = nones::is_none(self, &value.expr)?;
                boolean(if written == ast::Comparison::Equal {
                    is_none.op
                } else {
                    Op::Not(Box::new(is_none))
                })
            }
            Operator::Range => {
                let source = Source::Range(self.both(left, right, Type::Int)?);
                let selection = Selection::all(source, self.scope.unnamed_local());
                Ok(Typed::new(Op::Select(Box::new(selection)), Type::Int.list(), span))
            }
            Operator::Compare(written) => {
                if matches!(left.kind, ExprKind::Binary(Operator::Compare(_), ..))
                    && !matches!(comparison(written), Comparison::Equal | Comparison::NotEqual)
                {
                    let (message, hint) =
                        ("comparisons cannot be chained", "write `a < b and b < c`");
                    return self.errors.refuse(Code::WrongType, span, message, hint);
                }
                let ([mut a, mut b], ty) = self.side_by_side(left, right, None)?;
                let comparison = comparison(written);
                match comparison {
                    Comparison::LessOrEqual if may_be_thrown(&a) => self.roll_under(&mut b),
                    Comparison::GreaterOrEqual if may_be_thrown(&b) => self.roll_under(&mut a),
                    _ => {}
                }
                let pair = [self.types().convert(a, &ty)?, self.types().convert(b, &ty)?];
                if !matches!(comparison, Comparison::Equal | Comparison::NotEqual)
                    && !is_ordered(&ty.base)
                {
                    let message = format!(
                        "`{}` cannot be used on {}",
                        comparison.symbol(),
                        self.types().describe(&ty)
                    );
                    let hint = "only numbers, lengths and named values have an order";
                    return self.errors.refuse(Code::WrongType, span, &message, hint);
                }
                boolean(Op::Compare(comparison, Box::new(pair)))
            }
            Operator::Is => alternatives::check(self, left, right),
            Operator::IsIn if alternatives::lists_kinds(self, right) => {
                alternatives::among_kinds(self, left, right)
            }
            Operator::IsIn if matches!(right.kind, ExprKind::Binary(Operator::Or, ..)) => {
                alternatives::in_any(self, left, right)
            }
            Operator::IsIn => boolean(self.is_in(left, right)?),
            Operator::Otherwise => {
                let (pair, ty) = self.alike(left, right, want)?;
                let may_be_empty = matches!(
                    pair[0].op,
                    Op::Reduce(Reduction::First | Reduction::Min | Reduction::Max, _)
                );
                if ty.base == Type::Target && !may_be_empty {
                    let [target, fallback] = pair;
                    return Ok(Typed { expr: self.target_otherwise(target, fallback), kind: None });
                }
                let number = match &pair[0].op {
                    Op::Math(Math::Ratio, whole) if whole[0].span == pair[0].span => &whole[0],
                    _ => &pair[0],
                };
                if let Some(is_given) = nones::is_given(self, number) {
                    nones::require_repeatable(self.draft, Some(&is_given))?;
                    let [value, fallback] = pair;
                    return Ok(Typed::new(Op::If(Box::new([is_given, value, fallback])), ty, span));
                }
                if !ty.base.is_optional() && !may_be_empty {
                    let hint = "`otherwise` follows something that can be none, or `first`, `min` or `max` of a list that can be empty";
                    let message = "this always has a value";
                    return self.errors.refuse(Code::WrongType, left.span, message, hint);
                }
                Ok(Typed::new(Op::Otherwise(Box::new(pair)), ty, span))
            }
            _ => {
                let left = self.expr(left, want.filter(|ty| ty.base.is_list()));
                let left = left.map(|left| self.types().region_as_places(left));
                let right = self.operand(left.as_ref().ok(), right);
                arithmetic::apply(self.types(), operator, left?, right?)
            }
        }
    }

    /// One side of an `or`.
    fn alternative(&mut self, written: &ast::Expr) -> Checked<Expr> {
        let value = self.expr(written, Some(&Type::Bool.into()))?;
        let is_named =
            matches!(value.expr.op, Op::Const(_) | Op::Coordinate(_) | Op::NamedPlace(_));
        if value.is(&Type::Bool) || !(is_named || matches!(value.expr.ty, Type::Enum(_))) {
            return self.types().convert(value, Type::Bool);
        }
        let hint = "`or` joins two whole conditions, as in `x == A or x == B`; a list of values is `[A, B]`";
        Err(self.types().expected("true or false", &value, hint))
    }

    /// `target otherwise fallback`. A list of one lets it be worked out only once.
    fn target_otherwise(&mut self, target: Expr, fallback: Expr) -> Expr {
        let span = target.span;
        let one = |op| Expr::new(op, Type::Target, span);
        let many = |op| Expr::new(op, Type::Target.list(), span);
        let mut selection = self.selection_over(many(Op::List(vec![target])));
        let each = one(Op::Local(selection.binder));
        selection.filter = Some(compare(Comparison::Less, each, int(OUT_OF_REACH, span)));
        let first =
            one(Op::Reduce(Reduction::First, Box::new(many(Op::Select(Box::new(selection))))));
        one(Op::Otherwise(Box::new([first, fallback])))
    }

    /// In `throw <= target`, a missing target must fail as it does in `throw >= target`.
    pub fn roll_under(&mut self, target: &mut Typed) {
        if target.is(&Type::Target) && !matches!(target.expr.op, Op::Const(_)) {
            let never = Expr::new(Op::Const(-NO_TARGET), Type::Target, target.expr.span);
            target.expr = self.target_otherwise(target.expr.clone(), never);
        }
    }

    /// The right side of a sum. Beside a list, it is an item or another list.
    fn operand(&mut self, left: Option<&Typed>, right: &ast::Expr) -> Checked<Typed> {
        let list = left.map(|left| self.lookup().beside(left.ty())).filter(|ty| ty.base.is_list());
        let context = if matches!(right.kind, ExprKind::List(_)) {
            list
        } else {
            list.and_then(|ty| ty.element())
        };
        self.expr(right, context.as_ref()).map(|right| self.types().region_as_places(right))
    }

    fn both(&mut self, left: &ast::Expr, right: &ast::Expr, ty: Type) -> Checked<Box<[Expr; 2]>> {
        let ty = ty.into();
        let (left, right) = (self.expr_as(left, &ty), self.expr_as(right, &ty));
        Ok(Box::new([left?, right?]))
    }

    pub fn negate(&mut self, operand: &ast::Expr) -> Checked<Typed> {
        let value = self.expr(operand, None)?;
        if let (Op::Const(constant), Type::Int | Type::Length) = (&value.expr.op, &value.expr.ty) {
            return Ok(Typed::new(Op::Const(-constant), value.ty(), operand.span));
        }
        arithmetic::apply(
            self.types(),
            Operator::Subtract,
            Typed { expr: int(0, operand.span), kind: None },
            value,
        )
    }

    /// Whether a value is in a list or, on a table, whether a unit or point is inside a place.
    fn is_in(&mut self, left: &ast::Expr, right: &ast::Expr) -> Checked<Op> {
        let lead = self.likely_type(left).is_none().then(|| self.expr(left, None)).transpose()?;
        self.holds(left, lead, right)
    }

    /// `lead` is the value of `left`, if that has been checked already.
    pub fn holds(
        &mut self,
        left: &ast::Expr,
        lead: Option<Typed>,
        right: &ast::Expr,
    ) -> Checked<Op> {
        let context = lead.as_ref().map(|lead| self.lookup().beside(lead.ty()).list());
        let holder = self.expr(right, context.as_ref())?;
        let holder = self.types().region_as_places(holder);
        let item = match holder.ty().element() {
            Some(item) => item.base,
            None if holder.is(&Type::Place) => self.types().position_type().base,
            None => {
                let hint = "to compare two values, write `==`";
                return Err(self.types().expected("a list", &holder, hint));
            }
        };
        let value = match lead {
            Some(value)
                if self.draft.is_table && item == Type::Place && !value.is(&Type::Place) =>
            {
                let point = self.types().convert(value, Type::Point)?;
                return Ok(subsets::is_among(self, point, holder.expr).op);
            }
            Some(value) => self.types().convert(value, item)?,
            None => {
                self.expr_as(left, self.lookup().beside(Ty { base: item, kind: holder.kind }))?
            }
        };
        Ok(match holder.expr.ty {
            Type::Place if !self.draft.is_table => {
                compare(Comparison::Equal, value, holder.expr).op
            }
            Type::Place => Op::Builtin(Builtin::Table(Geometry::Inside), vec![value, holder.expr]),
            _ => Op::Contains(Box::new([value, holder.expr])),
        })
    }

    /// Whether `value`, which is written as `left`, is what `right` says.
    pub fn is(&mut self, value: Typed, left: &ast::Expr, right: &ast::Expr) -> Checked<Expr> {
        let span = right.span;
        if let ExprKind::Name(text) = &right.kind {
            let state =
                builtins::available(Form::State, self.draft.is_table).find(|row| row.name == text);
            if let Some(Meaning::Plain(state)) = state.map(|row| row.meaning) {
                let unit = self.types().convert(value, Type::Unit)?;
                return Ok(builtin(state, vec![unit], Type::Bool, span));
            }
            let is_unknown = !self.scope.has_local(text)
                && self.draft.symbols.global(text).is_none()
                && !self.draft.symbols.variants.contains_key(text);
            let is_field = [Owner::Unit, Owner::Place]
                .iter()
                .any(|&o| self.draft.symbols.fields.by_name.contains_key(&(o, text.clone())));
            if is_unknown && is_field {
                let hint = format!("write `{}.{text}`", self.draft.sources.text(left.span));
                let message = format!("`{text}` is a field, and `is` asks about kinds");
                return self.errors.refuse(Code::WrongType, span, &message, &hint);
            }
            if is_unknown || matches!(self.draft.symbols.global(text), Some(Global::Kind(_))) {
                let kind =
                    self.lookup().tested_kind(&Name { text: text.clone(), span }, &value.ty())?;
                return Ok(Expr::new(Op::Is(Box::new(value.expr), kind), Type::Bool, span));
            }
        }
        if matches!(right.kind, ExprKind::None) && is_number(&value.expr.ty) {
            return nones::is_none(self, &value.expr);
        }
        let other = self.expr(right, Some(&value.ty()))?;
        if matches!(right.kind, ExprKind::None) {
            return Ok(match value.expr.ty {
                Type::Target => {
                    compare(Comparison::GreaterOrEqual, value.expr, int(OUT_OF_REACH, span))
                }
                _ => compare(Comparison::Equal, value.expr, other.expr),
            });
        }
        if other.is(&Type::Target) {
            return Ok(compare(
                Comparison::GreaterOrEqual,
                self.types().convert(value, Type::Target)?,
                other.expr,
            ));
        }
        if matches!(other.expr.ty, Type::Enum(_) | Type::Side) {
            let ty = other.ty();
            return Ok(compare(Comparison::Equal, self.types().convert(value, ty)?, other.expr));
        }
        if other.is(&Type::Kind) && matches!(value.expr.ty, Type::Unit | Type::Place | Type::Kind) {
            let instance = other
                .kind
                .filter(|_| !value.is(&Type::Kind))
                .map(|it| self.types().instance_of(it));
            if instance.is_none_or(|ty| value.is(&ty.base)) {
                return Ok(is_of_kind(value.expr, other.expr));
            }
        }
        let message = "`is` asks about a kind, a side, a named value, a target, `none`, `removed`, `masked` or `hidden`";
        let hint = "to compare two values, write `==` or `!=`";
        self.errors.refuse(Code::WrongType, span, message, hint)
    }

    /// What something that is now `current` becomes.
    pub fn assigned_value(
        &mut self,
        current: Typed,
        how: Assigner,
        value: &ast::Expr,
    ) -> Checked<Expr> {
        let ty = current.ty();
        let operator = match how {
            Assigner::Set => return self.expr_as(value, &ty),
            Assigner::Add => Operator::Add,
            Assigner::Subtract => Operator::Subtract,
            Assigner::Multiply => Operator::Multiply,
            Assigner::Divide => Operator::Divide,
        };
        // In `x /= 2 rounded up`, it is the result that is rounded.
        let (span, (value, rounding)) = (
            value.span,
            match &value.kind {
                ExprKind::Rounded(inner, is_up)
                    if current.is(&Type::Int) || current.is(&Type::Fraction) =>
                {
                    (&**inner, Some(*is_up))
                }
                _ => (value, None),
            },
        );
        let mut result = if current.is(&Type::Dice) {
            dice_values::sum(self, current, operator, value)?
        } else {
            let operand = self.operand(Some(&current), value)?;
            arithmetic::apply(self.types(), operator, current, operand)?
        };
        match rounding {
            Some(is_up) => result = arithmetic::rounded(self.types(), result, is_up)?,
            None if result.is(&Type::Fraction) && ty.base == Type::Int => {
                let message = "this can leave a fraction where a whole number is kept";
                let hint = "end the line with `rounded up` or `rounded down`";
                return self.errors.refuse(Code::WrongType, span, message, hint);
            }
            None => {}
        }
        self.types().convert(result, &ty)
    }
}
