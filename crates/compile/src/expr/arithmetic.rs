//! Sums of numbers, lengths and lists whose types are known.

use scn_diagnostic::Code;
use scn_ir::*;
use scn_syntax::ast::Operator;

use crate::errors::{Checked, Reported};
use crate::type_rules::TypeRules;
use crate::types::{Ty, Typed, int, math};

pub fn apply(
    types: TypeRules<'_>,
    operator: Operator,
    left: Typed,
    right: Typed,
) -> Checked<Typed> {
    use Operator::{Add, Divide, Modulo, Multiply, Subtract};
    use Type::{Fraction, Int, Length};
    if left.expr.ty.is_list() && matches!(operator, Add | Subtract) {
        return list_arithmetic(types, operator == Add, left, right);
    }
    let number = |value: &Typed| if value.is(&Type::Target) { Int } else { value.expr.ty.clone() };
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
        (Multiply, Fraction, Length) => return apply(types, Multiply, right, left),
        (Divide, a @ Int, b @ Int) | (Divide, a @ Length, b @ Length) => {
            (Math::Ratio, [a, b], Fraction)
        }
        (Divide, Int | Fraction, Int | Fraction) => {
            (Math::DivideFractions, [Fraction, Fraction], Fraction)
        }
        (Divide, Length, Int | Fraction) => {
            let one = Typed { expr: int(1, right.expr.span), kind: None };
            let inverse = apply(types, Divide, one, right)?;
            return apply(types, Multiply, left, inverse);
        }
        (Modulo, Int, Int) => (Math::Modulo, [Int, Int], Int),
        (_, Int | Fraction | Length, Int | Fraction | Length) => {
            let verb = if operator == Multiply { "multiplied" } else { "divided" };
            let message = format!(
                "{} cannot be {verb} by {} here",
                types.describe(&left.ty()),
                types.describe(&right.ty())
            );
            let hint = "divide a length by `1in` for a plain number; `mod` takes whole numbers";
            return types.errors.refuse(
                Code::WrongType,
                left.expr.span.to(right.expr.span),
                &message,
                hint,
            );
        }
        (_, Int | Fraction | Length, _) => return Err(not_a_number(types, &right)),
        _ => return Err(not_a_number(types, &left)),
    };
    let (left, right) = (types.convert(left, a)?, types.convert(right, b)?);
    Ok(Typed { expr: math(op, left, right, result), kind: None })
}

pub fn rounded(types: TypeRules<'_>, value: Typed, is_up: bool) -> Checked<Typed> {
    let (span, math) = (value.expr.span, if is_up { Math::RoundUp } else { Math::RoundDown });
    let number = types.convert(value, Type::Fraction)?;
    Ok(Typed { expr: self::math(math, number, int(0, span), Type::Int), kind: None })
}

pub fn not_a_number(types: TypeRules<'_>, value: &Typed) -> Reported {
    let hint = match value.expr.ty {
        Type::Bool => "write `if ... then 1 else 0`",
        Type::Dice => "a text throws no dice; name their result with `let` on the line before",
        Type::List(_) => "write `count(...)` or `sum(...)`",
        _ => "",
    };
    types.expected("a number", value, hint)
}

fn list_arithmetic(types: TypeRules<'_>, adds: bool, list: Typed, other: Typed) -> Checked<Typed> {
    let span = list.expr.span.to(other.expr.span);
    let other = match list.ty().element() {
        Some(item) if other.expr.ty != list.expr.ty => {
            let ty = Ty { kind: other.kind.filter(|_| other.is(&item.base)), ..list.ty() };
            Typed::new(Op::List(vec![types.convert(other, item.base)?]), ty, span)
        }
        _ => other,
    };
    let (operation, ty) = if adds {
        (Builtin::Join, types.common_type(&list, &other))
    } else {
        (Builtin::Without, list.ty())
    };
    Ok(Typed::new(Op::Builtin(operation, vec![list.expr, other.expr]), ty, span))
}
