//! Values by name, for views, records and the command line. Nothing here depends on memory layout.

use scn_ir::*;
use scn_space::table::{MAX_LEVEL, Point};
use serde_json::Value;

use crate::rules::Rules;
use crate::state::{Eyes, World};

/// The longest text that a player can give.
const MAX_TEXT: usize = 500;
const MAX_LIST: usize = 10_000;

/// A value that means the same in every game, in the form that [`parse_plain`] reads.
pub fn show_plain(program: &Program, ty: &Type, value: i64) -> String {
    let index = value as usize;
    let name = match ty {
        Type::Bool => return (value != 0).to_string(),
        Type::Int => return value.to_string(),
        Type::Target => return format!("{value}+"),
        Type::Fraction => return Fraction::unpack(value).to_string(),
        Type::Length => return show_length(value),
        Type::Enum(id) => program[*id].variants.get(index).map(String::as_str),
        Type::Side => program.sides.get(index).map(|side| program.name(side.rule)),
        Type::Kind => program.kinds.get(index).map(|kind| program.name(kind.rule)),
        Type::Map => program.maps.get(index).map(|map| program.name(map.rule)),
        _ => None,
    };
    name.unwrap_or("none").to_owned()
}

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
        Type::Target => text.trim_end_matches('+').parse().ok(),
        Type::Fraction => {
            parse_number(text).and_then(|(n, d)| Fraction::new(n, d)).map(Fraction::pack)
        }
        Type::Length => {
            let units =
                [("in", INCH), ("ft", 12 * INCH), ("cm", 10 * MILLIMETRE), ("mm", MILLIMETRE)];
            let (number, unit) =
                units.iter().find_map(|(name, unit)| Some((text.strip_suffix(name)?, unit)))?;
            let (numerator, denominator) = parse_number(number)?;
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

/// A type as a front end is told it. Those whose values are names are all `name`.
pub fn type_word(ty: &Type) -> String {
    let word = match ty {
        Type::List(element) => return format!("list of {}", type_word(element)),
        Type::Bool => "bool",
        Type::Int => "int",
        Type::Target => "target",
        Type::Fraction => "fraction",
        Type::Length => "length",
        Type::Text => "text",
        Type::Side => "side",
        Type::Unit => "unit",
        Type::Kind => "kind",
        Type::Place => "place",
        Type::Point => "point",
        Type::Nothing | Type::Enum(_) | Type::Map => "name",
    };
    word.to_owned()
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

/// A length in inches, with just enough decimals to give it back exactly.
pub fn inches(length: i64) -> f64 {
    (length as f64 / INCH as f64 * 1e7).round() / 1e7
}

/// How units are written: by a reader's handles, or with none by their order of creation.
#[derive(Clone, Copy)]
pub struct Codec<'a> {
    pub rules: &'a Rules,
    pub eyes: Option<Eyes>,
}

impl Codec<'_> {
    /// A value that is not a list.
    pub fn encode(self, world: &World, ty: &Type, value: i64) -> Value {
        let program = &self.rules.program;
        match ty {
            Type::Bool => (value != 0).into(),
            Type::Int => value.into(),
            _ if ty.is_optional() && value == NONE => Value::Null,
            Type::Unit => {
                self.eyes.map_or(Some(value as u32), |eyes| world.handle(eyes, value)).into()
            }
            Type::Point => Point::unpack(value).map_or(Value::Null, |point| {
                let level = (point.level > 0).then(|| point.level.into());
                [point.x, point.y]
                    .map(|length| Value::from(inches(length.into())))
                    .into_iter()
                    .chain(level)
                    .collect()
            }),
            Type::Text => world.text(program, value).into(),
            Type::Place => world.board(self.rules).ok().and_then(|board| board.name(value)).into(),
            _ => show_plain(program, ty, value).into(),
        }
    }

    pub fn encode_list(
        self,
        world: &World,
        element: &Type,
        items: impl IntoIterator<Item = i64>,
    ) -> Value {
        items.into_iter().map(|item| self.encode(world, element, item)).collect()
    }

    /// A value that is not a list. A text that is new is added to the world's.
    pub fn decode(self, world: &mut World, ty: &Type, value: &Value) -> Option<i64> {
        let program = &self.rules.program;
        match (ty, value) {
            (_, Value::Null) => ty.is_optional().then_some(NONE),
            (Type::Bool, Value::Bool(truth)) => Some((*truth).into()),
            (Type::Int, Value::Number(number)) => number.as_i64(),
            (Type::Unit, Value::Number(number)) => {
                let number = number.as_u64()? as usize;
                let id = match self.eyes {
                    Some(eyes) => world
                        .lookout(eyes)
                        .handles
                        .iter()
                        .position(|&handle| handle as usize == number && handle > 0),
                    None => (number < world.units.len()).then_some(number),
                };
                id.map(|id| id as i64)
            }
            (Type::Text, Value::String(text)) => {
                (text.len() <= MAX_TEXT).then(|| world.intern(program, text))
            }
            (Type::Place, Value::String(name)) => world.board(self.rules).ok()?.place_named(name),
            (Type::Point, Value::Array(parts)) if parts.len() <= 3 => {
                let length =
                    |index: usize| Some((parts.get(index)?.as_f64()? * INCH as f64).round() as i64);
                let level = parts.get(2).map_or(Some(0), |level| {
                    level.as_u64().filter(|&level| level <= MAX_LEVEL.into())
                })?;
                let point = Point::new(length(0)?, length(1)?).on(level as u8);
                world.board(self.rules).ok()?.table.as_ref()?.contains(point).then(|| point.pack())
            }
            (_, Value::String(text)) => parse_plain(program, ty, text),
            _ => None,
        }
    }

    pub fn decode_list(self, world: &mut World, element: &Type, value: &Value) -> Option<Vec<i64>> {
        let items = value.as_array().filter(|items| items.len() <= MAX_LIST)?;
        items.iter().map(|item| self.decode(world, element, item)).collect()
    }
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
            assert_eq!(show_length(length), text);
            assert_eq!(parse_plain(&program, &Type::Length, text), Some(length));
        }
    }
}
