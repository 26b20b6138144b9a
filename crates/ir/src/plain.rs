//! Values that mean the same in every game, as people type them.

use crate::*;

/// By name, and exactly, so that it can be read back.
pub fn show_plain(program: &Program, ty: &Type, value: i64) -> String {
    let index = value as usize;
    let name = match ty {
        Type::Bool => return (value != 0).to_string(),
        Type::Int => return value.to_string(),
        Type::Target if value < OUT_OF_REACH => return format!("{value}+"),
        Type::Fraction => return Fraction::unpack(value).to_string(),
        Type::Dice => return program.show_dice(value),
        Type::Length => return show_length(value),
        Type::Enum(id) => program[*id].variants.get(index).map(String::as_str),
        Type::Side => program.sides.get(index).map(|side| program.name(side.rule)),
        Type::Kind => program.kinds.get(index).map(|kind| program.name(kind.rule)),
        Type::Map => program.maps.get(index).map(|map| program.name(map.rule)),
        _ => None,
    };
    name.unwrap_or("none").to_owned()
}

/// Exact: in inches or centimetres where two decimals are enough, else as a fraction of an inch.
fn show_length(length: i64) -> String {
    let decimal = |unit: i64, name: &str| {
        let hundredths =
            (length % (unit / 100) == 0).then(|| (length / (unit / 100)).unsigned_abs())?;
        let digits = format!(
            "{}{}.{:02}",
            if length < 0 { "-" } else { "" },
            hundredths / 100,
            hundredths % 100
        );
        Some(format!("{}{name}", digits.trim_end_matches('0').trim_end_matches('.')))
    };
    decimal(INCH, "in").or_else(|| decimal(10 * MILLIMETRE, "cm")).unwrap_or_else(|| {
        match Fraction::new(length, INCH) {
            Some(inches) => format!("{inches}in"),
            None => format!("{length}/{INCH}in"),
        }
    })
}
