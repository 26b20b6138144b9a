//! Arithmetic, comparisons and `is`.

use scn_diagnostic::{Code, Span};
use scn_ir::builtins::{Form, Meaning};
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Name, Operator};

use crate::checker::{Checked, Checker};
use crate::scope::Global;
use crate::types::{Ty, Typed, builtin, int, math};

pub fn comparison(written: ast::Comparison) -> Comparison {
    match written {
        ast::Comparison::Equal => Comparison::Equal,
        ast::Comparison::NotEqual => Comparison::NotEqual,
        ast::Comparison::Less => Comparison::Less,
        ast::Comparison::LessOrEqual => Comparison::LessOrEqual,
        ast::Comparison::Greater => Comparison::Greater,
        ast::Comparison::GreaterOrEqual => Comparison::GreaterOrEqual,
    }
}

pub fn is_ordered(ty: &Type) -> bool {
    matches!(ty, Type::Int | Type::Target | Type::Fraction | Type::Length | Type::Enum(_))
}

pub fn compare(comparison: Comparison, left: Expr, right: Expr) -> Expr {
    let span = right.span;
    Expr::new(Op::Compare(comparison, Box::new([left, right])), Type::Bool, span)
}

impl Checker<'_> {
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
            Operator::Or => boolean(Op::Or(self.both(left, right, Type::Bool)?)),
            Operator::Range => {
                let source = Source::Range(self.both(left, right, Type::Int)?);
                let selection = Selection::all(source, self.unnamed_local());
                Ok(Typed::new(Op::Select(Box::new(selection)), Type::Int.list(), span))
            }
            Operator::Compare(written) => {
                if matches!(left.kind, ExprKind::Binary(Operator::Compare(_), ..))
                    && !matches!(comparison(written), Comparison::Equal | Comparison::NotEqual)
                {
                    let (message, hint) =
                        ("comparisons cannot be chained", "write `a < b and b < c`");
                    return Err(self.error(Code::WrongType, span, message, hint));
                }
                let (pair, ty) = self.alike(left, right, None)?;
                let comparison = comparison(written);
                if !matches!(comparison, Comparison::Equal | Comparison::NotEqual)
                    && !is_ordered(&ty.base)
                {
                    let message = format!(
                        "`{}` cannot be used on {}",
                        comparison.symbol(),
                        self.describe(&ty)
                    );
                    let hint = "only numbers, lengths and named values have an order";
                    return Err(self.error(Code::WrongType, span, &message, hint));
                }
                boolean(Op::Compare(comparison, Box::new(pair)))
            }
            Operator::Is => self.is(left, right).map(|expr| Typed { expr, kind: None }),
            Operator::IsIn => boolean(self.is_in(left, right)?),
            Operator::Otherwise => {
                let (pair, ty) = self.alike(left, right, want)?;
                let may_be_empty = matches!(
                    pair[0].op,
                    Op::Reduce(Reduction::First | Reduction::Min | Reduction::Max, _)
                );
                if !ty.base.is_optional() && !may_be_empty {
                    let hint = "`otherwise` follows something that can be none, or `first`, `min` or `max` of a list that can be empty";
                    return Err(self.error(
                        Code::WrongType,
                        left.span,
                        "this always has a value",
                        hint,
                    ));
                }
                Ok(Typed::new(Op::Otherwise(Box::new(pair)), ty, span))
            }
            _ => {
                let left = self.expr(left, want.filter(|ty| ty.base.is_list()));
                let right = self.operand(left.as_ref().ok(), right);
                self.arithmetic(operator, left?, right?)
            }
        }
    }

    /// The right side of a sum. Beside a list, it is an item or another list.
    pub fn operand(&mut self, left: Option<&Typed>, right: &ast::Expr) -> Checked<Typed> {
        let list = left.map(|left| Ty::from(left.expr.ty.clone())).filter(|ty| ty.base.is_list());
        let context = if matches!(right.kind, ExprKind::List(_)) {
            list
        } else {
            list.and_then(|ty| ty.element())
        };
        self.expr(right, context.as_ref())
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
        self.arithmetic(Operator::Subtract, Typed { expr: int(0, operand.span), kind: None }, value)
    }

    pub fn arithmetic(&mut self, operator: Operator, left: Typed, right: Typed) -> Checked<Typed> {
        use Operator::{Add, Divide, Modulo, Multiply, Subtract};
        use Type::{Fraction, Int, Length};
        if left.expr.ty.is_list() && matches!(operator, Add | Subtract) {
            return self.list_arithmetic(operator == Add, left, right);
        }
        let number =
            |value: &Typed| if value.is(&Type::Target) { Int } else { value.expr.ty.clone() };
        let sum = |whole, fraction| if operator == Add { whole } else { fraction };
        // The operation, the types to convert its two operands to, and its result.
        let (op, [a, b], result) = match (operator, number(&left), number(&right)) {
            (Add | Subtract, Int, Int) => (sum(Math::Add, Math::Subtract), [Int, Int], Int),
            (Add | Subtract, Int | Fraction, Int | Fraction) => {
                (sum(Math::AddFractions, Math::SubtractFractions), [Fraction, Fraction], Fraction)
            }
            (Add | Subtract, Int | Fraction | Length, Int | Fraction | Length) => {
                (sum(Math::Add, Math::Subtract), [Length, Length], Length)
            }
            (Multiply, Int, Int) => (Math::Multiply, [Int, Int], Int),
            (Multiply, Int | Fraction, Int | Fraction) => {
                (Math::MultiplyFractions, [Fraction, Fraction], Fraction)
            }
            (Multiply, a @ Length, b @ Int) | (Multiply, a @ Int, b @ Length) => {
                (Math::Multiply, [a, b], Length)
            }
            (Multiply, Length, Fraction) => (Math::Scale, [Length, Fraction], Length),
            (Multiply, Fraction, Length) => return self.arithmetic(Multiply, right, left),
            (Divide, a @ Int, b @ Int) | (Divide, a @ Length, b @ Length) => {
                (Math::Ratio, [a, b], Fraction)
            }
            (Divide, Int | Fraction, Int | Fraction) => {
                (Math::DivideFractions, [Fraction, Fraction], Fraction)
            }
            (Divide, Length, Int | Fraction) => {
                let one = Typed { expr: int(1, right.expr.span), kind: None };
                let inverse = self.arithmetic(Divide, one, right)?;
                return self.arithmetic(Multiply, left, inverse);
            }
            (Modulo, Int, Int) => (Math::Modulo, [Int, Int], Int),
            (_, Int | Fraction | Length, Int | Fraction | Length) => {
                let verb = if operator == Multiply { "multiplied" } else { "divided" };
                let message = format!(
                    "{} cannot be {verb} by {} here",
                    self.describe(&left.ty()),
                    self.describe(&right.ty())
                );
                let hint = "divide a length by `1in` for a plain number; `mod` takes whole numbers";
                return Err(self.error(
                    Code::WrongType,
                    left.expr.span.to(right.expr.span),
                    &message,
                    hint,
                ));
            }
            (_, Int | Fraction | Length, _) => return Err(self.not_a_number(&right)),
            _ => return Err(self.not_a_number(&left)),
        };
        let (left, right) = (self.convert(left, &a.into())?, self.convert(right, &b.into())?);
        Ok(Typed { expr: math(op, left, right, result), kind: None })
    }

    pub fn not_a_number(&mut self, value: &Typed) -> crate::checker::Reported {
        let hint = match value.expr.ty {
            Type::Bool => "write `if ... then 1 else 0`",
            Type::List(_) => "write `count(...)` or `sum(...)`",
            _ => "",
        };
        self.expected("a number", value, hint)
    }

    fn list_arithmetic(&mut self, adds: bool, list: Typed, other: Typed) -> Checked<Typed> {
        let span = list.expr.span.to(other.expr.span);
        let other = match list.ty().element() {
            Some(item) if other.expr.ty != list.expr.ty => {
                let ty = Ty { kind: other.kind.filter(|_| other.is(&item.base)), ..list.ty() };
                Typed::new(Op::List(vec![self.convert(other, &item.base.into())?]), ty, span)
            }
            _ => other,
        };
        let (operation, ty) = if adds {
            (Builtin::Join, self.common_type(&list, &other))
        } else {
            (Builtin::Without, list.ty())
        };
        Ok(Typed::new(Op::Builtin(operation, vec![list.expr, other.expr]), ty, span))
    }

    /// Whether a value is in a list or, on a table, whether a unit or point is inside a place.
    fn is_in(&mut self, left: &ast::Expr, right: &ast::Expr) -> Checked<Op> {
        let lead = self.likely_type(left).is_none().then(|| self.expr(left, None)).transpose()?;
        let context = lead.as_ref().map(|lead| Ty::from(lead.expr.ty.clone().list()));
        let holder = self.expr(right, context.as_ref())?;
        let item = match holder.ty().element() {
            Some(item) => item.base,
            None if self.is_table && holder.is(&Type::Place) => Type::Point,
            None => {
                return Err(self.expected("a list", &holder, "to compare two values, write `==`"));
            }
        };
        let value = match lead {
            Some(value) if self.is_table && item == Type::Place && !value.is(&Type::Place) => {
                return Err(self.expected(
                    "one place",
                    &holder,
                    "to ask about a terrain, write `any(TERRAIN at ...)`",
                ));
            }
            Some(value) => self.convert(value, &item.into())?,
            None => self.expr_as(left, &item.into())?,
        };
        Ok(match holder.expr.ty {
            Type::Place => Op::Builtin(Builtin::Table(Geometry::Inside), vec![value, holder.expr]),
            _ => Op::Contains(Box::new([value, holder.expr])),
        })
    }

    fn is(&mut self, left: &ast::Expr, right: &ast::Expr) -> Checked<Expr> {
        let is_name = matches!(right.kind, ExprKind::Name(_));
        let value = self.expr(left, self.likely_type(left).filter(|_| is_name).as_ref())?;
        let span = right.span;
        if let ExprKind::Name(text) = &right.kind {
            let state =
                builtins::available(Form::State, self.is_table).find(|row| row.name == text);
            if let Some(Meaning::Plain(state)) = state.map(|row| row.meaning) {
                let unit = self.convert(value, &Type::Unit.into())?;
                return Ok(builtin(state, vec![unit], Type::Bool, span));
            }
            let is_unknown = !self.has_local(text)
                && self.global(text).is_none()
                && !self.variants.contains_key(text);
            let is_field = [Owner::Unit, Owner::Place]
                .iter()
                .any(|&o| self.fields.contains_key(&(o, text.clone())));
            if is_unknown && is_field {
                let hint = format!("write `{}.{text}`", self.source_text(left.span));
                return Err(self.error(
                    Code::WrongType,
                    span,
                    &format!("`{text}` is a field, and `is` asks about kinds"),
                    &hint,
                ));
            }
            if is_unknown || matches!(self.global(text), Some(Global::Kind(_))) {
                let kind = self.tested_kind(&Name { text: text.clone(), span }, &value.ty())?;
                return Ok(Expr::new(Op::Is(Box::new(value.expr), kind), Type::Bool, span));
            }
        }
        let other = self.expr(right, Some(&value.ty()))?;
        if matches!(right.kind, ExprKind::None) {
            return Ok(compare(Comparison::Equal, value.expr, other.expr));
        }
        if other.is(&Type::Target) {
            return Ok(compare(
                Comparison::GreaterOrEqual,
                self.convert(value, &Type::Target.into())?,
                other.expr,
            ));
        }
        let message = "`is` asks about a kind, a target, `none`, `removed`, `masked` or `hidden`";
        Err(self.error(Code::WrongType, span, message, "to compare two values, write `==` or `!=`"))
    }

    /// The kind called `name`, if a value of type `ty` could be of it.
    pub fn tested_kind(&mut self, name: &Name, ty: &Ty) -> Checked<KindId> {
        if matches!(&*name.text, "revealed" | "visible") && self.global(&name.text).is_none() {
            let message = format!("a unit cannot be asked whether it is `{}`", name.text);
            let hint = "write `is not hidden`, or `is not masked`";
            return Err(self.error(Code::UnknownName, name.span, &message, hint));
        }
        let kind = self.kind_named(name)?;
        if ty.base == Type::Kind || ty.base == self.instance_of(kind).base {
            return Ok(kind);
        }
        let message = format!("{} is never `{}`", self.describe(ty), name.text);
        let hint = if ty.base == Type::Unit {
            "to ask where a unit stands, write `UNIT.place is ...`"
        } else {
            "only units have kinds, and only places have terrain"
        };
        Err(self.error(Code::WrongType, name.span, &message, hint))
    }
}
