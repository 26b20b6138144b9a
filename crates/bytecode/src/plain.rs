//! Values that mean the same in every game, as people type them.

use scn_ir::*;

/// Reads what [`show_plain`] writes.
pub fn parse_plain(program: &Program, ty: &Type, text: &str) -> Option<i64> {
    let among = |rules: &mut dyn Iterator<Item = RuleId>| {
        rules
            .enumerate()
            .find(|(_, rule)| program.name(*rule) == text)
            .map(|(index, _)| index as i64)
    };
    match ty {
        Type::Bool => match text {
            "true" | "on" | "yes" => Some(1),
            "false" | "off" | "no" => Some(0),
            _ => None,
        },
        Type::Int => text.parse().ok(),
        Type::Dice => program.parse_dice(text),
        Type::Target if text == "none" => Some(NO_TARGET),
        Type::Target => text.trim_end_matches('+').parse().ok(),
        Type::Fraction => parse_number(&text.replace(':', "/"))
            .and_then(|(n, d)| Fraction::new(n, d))
            .map(Fraction::pack),
        Type::Length => {
            let text = text.replace(['"', '”', '″'], "in").to_ascii_lowercase();
            let units =
                [("in", INCH), ("ft", 12 * INCH), ("cm", 10 * MILLIMETRE), ("mm", MILLIMETRE)];
            let (number, unit) =
                units.iter().find_map(|(name, unit)| Some((text.strip_suffix(name)?, unit)))?;
            let (numerator, denominator) = parse_number(number.trim_end())?;
            Math::Quotient.apply(numerator.checked_mul(*unit)?, denominator)
        }
        Type::Enum(id) => program[*id]
            .variants
            .iter()
            .position(|variant| variant == text)
            .map(|index| index as i64),
        Type::Side => among(&mut program.sides.iter().map(|side| side.rule)),
        Type::Kind => among(&mut program.kinds.iter().map(|kind| kind.rule)),
        Type::Map => among(&mut program.maps.iter().map(|map| map.rule)),
        _ => None,
    }
}

/// `3`, `2.5` or `7/2`, as a numerator and a denominator.
fn parse_number(text: &str) -> Option<(i64, i64)> {
    if let Some((numerator, denominator)) = text.split_once('/') {
        return Some((numerator.parse().ok()?, denominator.parse().ok()?));
    }
    let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
    Some((
        format!("{whole}{decimals}").parse().ok()?,
        10_i64.checked_pow(decimals.len().try_into().ok()?)?,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_length_reads_back_exactly() {
        let program = Program::default();
        let cases = [
            (8 * INCH, "8in"),
            (0, "0in"),
            (-INCH / 2, "-0.5in"),
            (200 * MILLIMETRE, "20cm"),
            (INCH / 3, "1/3in"),
        ];
        for (length, text) in cases {
            assert_eq!(show_plain(&program, &Type::Length, length), text);
            assert_eq!(parse_plain(&program, &Type::Length, text), Some(length));
        }
    }
}
