//! Values by name, for views and records. Nothing here depends on memory layout.

use scn_ir::*;
use scn_space::table::{MAX_LEVEL, Point};
use serde_json::Value;

use scn_bytecode::{Rules, parse_plain, show_plain};

/// JavaScript reads a larger whole number as a neighbour of it, so JSON has those as strings.
pub const MAX_JSON_INTEGER: u64 = (1 << 53) - 1;
use scn_machine::state::{Viewpoint, World};

/// The longest text that a player can give.
const MAX_TEXT: usize = 500;
const MAX_LIST: usize = 10_000;

/// A type as a front end is told it. Those whose values are names are all `name`.
pub fn type_word(ty: &Type) -> String {
    let word = match ty {
        Type::List(element) => return format!("list of {}", type_word(element)),
        Type::Bool => "bool",
        Type::Int => "int",
        Type::Target => "target",
        Type::Fraction => "fraction",
        Type::Length => "length",
        Type::Dice => "dice",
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

/// A length in inches, with just enough decimals to give it back exactly.
pub fn inches(length: i64) -> f64 {
    (length as f64 / INCH as f64 * 1e7).round() / 1e7
}

/// How units are written: by a reader's handles, or with none by their order of creation.
#[derive(Clone, Copy)]
pub struct Codec<'a> {
    pub rules: &'a Rules,
    pub viewpoint: Option<Viewpoint>,
}

impl Codec<'_> {
    /// A value that is not a list.
    pub fn encode(self, world: &World, ty: &Type, value: i64) -> Value {
        let program = &self.rules.program;
        match ty {
            Type::Bool => (value != 0).into(),
            // Stored games of the first edition have digests of the numbers as numbers.
            Type::Int
                if value.unsigned_abs() > MAX_JSON_INTEGER && program.edition > Edition::FIRST =>
            {
                value.to_string().into()
            }
            Type::Int => value.into(),
            _ if ty.is_optional() && value == NONE => Value::Null,
            Type::Unit => self
                .viewpoint
                .map_or(Some(value as u32), |viewpoint| world.handle(viewpoint, value))
                .into(),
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
            (Type::Int, Value::String(text)) => text
                .parse()
                .ok()
                .filter(|it: &i64| it.unsigned_abs() > MAX_JSON_INTEGER && *it != NONE),
            (Type::Unit, Value::Number(number)) => {
                let number = number.as_u64()? as usize;
                let id = match self.viewpoint {
                    Some(viewpoint) => world
                        .numbering(viewpoint)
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
            (Type::Place | Type::Point, _) => self.decode_site(world, ty, value),
            (_, Value::String(text)) => parse_plain(program, ty, text),
            _ => None,
        }
    }

    /// A place, or a point on a table.
    pub fn decode_site(self, world: &World, ty: &Type, value: &Value) -> Option<i64> {
        match (ty, value) {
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
            _ => None,
        }
    }

    pub fn decode_list(self, world: &mut World, element: &Type, value: &Value) -> Option<Vec<i64>> {
        let items = value.as_array().filter(|items| items.len() <= MAX_LIST)?;
        items.iter().map(|item| self.decode(world, element, item)).collect()
    }
}
