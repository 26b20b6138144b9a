//! Statements that say who hears and knows what: words, points, reveals.

use scn_ir::*;

use crate::instr::*;
use crate::lower::emitter::Emitter;
use crate::lower::routine::Routine;
use crate::sides::EVERYONE;

/// The mask of a list of sides, or of everyone.
fn mask<'a>(out: &mut Emitter<'a>, sides: Option<&'a Expr>) -> Reg {
    let Some(sides) = sides else { return out.asm.constant_into(EVERYONE.into()) };
    let dst = out.asm.register();
    out.releasing(|out| {
        let sides = out.value(sides);
        out.asm.emit_into(dst, Read::MaskOf { sides });
    });
    dst
}

/// Lowers `inner` with `sides` as the audience, if they are given.
pub fn told_to<'a>(
    out: &mut Emitter<'a>,
    sides: Option<&'a Expr>,
    inner: impl FnOnce(&mut Emitter<'a>),
) {
    if sides.is_none() {
        return inner(out);
    }
    let address = |out: &mut Emitter<'a>| {
        let mask = mask(out, sides);
        out.asm.emit(Change::SetAudience { mask });
    };
    out.in_manner(address, inner);
}

/// The blanks are worked out whether or not anyone reads them, since they could be a fault.
pub fn say<'a>(out: &mut Emitter<'a>, to: Option<&'a Expr>, parts: &'a [TextPart]) {
    let message = out.asm.code.messages.len() as u32;
    out.asm.code.messages.push(parts.to_vec());
    let values = parts.iter().filter_map(TextPart::value);
    out.releasing(|out| {
        told_to(out, to, |out| {
            let args = out.arguments(values);
            out.asm.emit(Change::Say { message, args, count: out.asm.count_from(args) });
        });
    });
}

pub fn award<'a>(
    out: &mut Emitter<'a>,
    rule: RuleId,
    points: &'a Expr,
    to: &'a Expr,
    secret_to: Option<&'a Expr>,
) {
    out.releasing(|out| {
        told_to(out, secret_to, |out| {
            let (points, sides) = (out.value(points), out.value(to));
            out.asm.emit(Change::Award { rule, points, sides });
        });
    });
}

pub fn reveal<'a>(out: &mut Emitter<'a>, what: &'a Secreted, to: Option<&'a Expr>) {
    let to = mask(out, to);
    match what {
        Secreted::Unit(unit) => {
            let unit = out.value(unit);
            out.asm.run(Routine::Reveal, [unit, to]);
        }
        Secreted::Value(slot) => {
            let owner = out.owner(slot);
            out.asm.emit(Change::RevealField { field: slot.field, owner, to });
        }
        Secreted::Rules(secret) => out.asm.emit(Change::RevealRules { secret: *secret, to }),
    }
}

pub fn hide<'a>(out: &mut Emitter<'a>, what: &'a Secreted) {
    let change = match what {
        Secreted::Unit(unit) => Change::Conceal { unit: out.value(unit), wholly: true },
        Secreted::Value(slot) => Change::HideField { field: slot.field, owner: out.owner(slot) },
        Secreted::Rules(secret) => Change::HideRules { secret: *secret },
    };
    out.asm.emit(change);
}
