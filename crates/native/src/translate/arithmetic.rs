//! Sums on whole numbers, and those on fractions that need no common divisor.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder as _, Value};
use scn_ir::Math;

use super::course::{Course, Given};
use crate::writer::Operand;

/// None, with nothing written, for an operation that is left to a helper.
pub fn math(out: &mut Course<'_>, op: Math, a: impl Operand, b: impl Operand) -> Option<Given> {
    Some(Given::Value(match op {
        Math::Add | Math::Subtract | Math::Multiply => {
            let (a, b, stop) = (out.get(a), out.get(b), out.stop());
            let (result, overflows) = match op {
                Math::Add => out.builder.ins().sadd_overflow(a, b),
                Math::Subtract => out.builder.ins().ssub_overflow(a, b),
                _ => out.builder.ins().smul_overflow(a, b),
            };
            out.branch_on_flag(overflows, stop);
            result
        }
        Math::Min => out.min(a, b),
        Math::Max => out.max(a, b),
        Math::Abs => {
            let overflows = out.test(a, IntCC::Equal, i64::MIN);
            out.stop_if(overflows);
            let negated = out.subtract(0_i64, a);
            out.max(a, negated)
        }
        Math::Modulo | Math::Quotient => {
            let is_unusual = out.test(b, IntCC::SignedLessThanOrEqual, 0_i64);
            out.detour_if(is_unusual);
            let (a, b) = (out.get(a), out.get(b));
            if op == Math::Modulo { modulo(out, a, b) } else { divide_down(out, a, b) }
        }
        Math::CompareFractions => {
            let ((a, b), (c, d)) = (parts(out, a), parts(out, b));
            return Some(Given::Order(out.multiply(a, d), out.multiply(c, b)));
        }
        Math::RoundDown => {
            let (numerator, denominator) = parts(out, a);
            divide_down(out, numerator, denominator)
        }
        Math::RoundUp => {
            let (numerator, denominator) = parts(out, a);
            let raised = out.add(numerator, denominator);
            let raised = out.subtract(raised, 1_i64);
            divide_down(out, raised, denominator)
        }
        _ => return None,
    }))
}

/// The numerator and the denominator, as `Fraction::unpack` gives them.
fn parts(out: &mut Course<'_>, fraction: impl Operand) -> (Value, Value) {
    let fraction = out.get(fraction);
    let low = out.builder.ins().ireduce(I32, fraction);
    let low = out.builder.ins().sextend(I64, low);
    (out.signed_shift_right(fraction, 32_i64), out.max(low, 1_i64))
}

/// For a positive divisor.
fn modulo(out: &mut Course<'_>, a: Value, divisor: Value) -> Value {
    let remainder = out.remainder(a, divisor);
    let if_negative = out.signed_shift_right(remainder, 63_i64);
    let correction = out.and(if_negative, divisor);
    out.add(remainder, correction)
}

/// For a positive divisor.
fn divide_down(out: &mut Course<'_>, a: Value, divisor: Value) -> Value {
    let quotient = out.divide(a, divisor);
    let back = out.multiply(quotient, divisor);
    let is_too_high = out.test(back, IntCC::SignedGreaterThan, a);
    let excess = out.truth(is_too_high);
    out.subtract(quotient, excess)
}
