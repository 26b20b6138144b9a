//! A field's value as numbers.

use scn_engine::parse_plain;
use scn_ir::{FieldId, Fraction, INCH, Program, Type};
use serde_json::Value;

/// Of a list of numbers, units or places, so many items are given.
const ITEMS: usize = 12;

/// The part of an observation that one field takes.
pub struct Columns {
    pub field: FieldId,
    ty: Type,
    /// What the value can be, or each item of it, if that is one of a few names.
    names: Vec<String>,
    /// The first column then says whether the seat knows it.
    is_secret: bool,
    /// What follows the field's name in the name of each column.
    pub suffixes: Vec<String>,
}

/// Gives a unit's row, counted from 1, or a place's or a point's way east and south.
pub type Locate<'a> = &'a dyn Fn(&Type, &Value) -> [f32; 2];

impl Columns {
    pub fn new(program: &Program, field: FieldId) -> Self {
        let ty = program[field].ty.clone();
        let item = ty.element().unwrap_or(&ty);
        let named =
            |rules: Vec<_>| rules.into_iter().map(|it| program.name(it).to_owned()).collect();
        let names: Vec<String> = match item {
            Type::Enum(id) => program[*id].variants.clone(),
            Type::Side => named(program.sides.iter().map(|it| it.rule).collect()),
            Type::Kind => named(program.kinds.iter().map(|it| it.rule).collect()),
            Type::Map => named(program.maps.iter().map(|it| it.rule).collect()),
            _ => Vec::new(),
        };
        let parts: &[&str] = if width(item) == 2 { &[".east", ".south"] } else { &[""] };
        let is_secret =
            program[field].secret_to.is_some() || program[program[field].rule].secret.is_some();
        let mut suffixes = Vec::from_iter(is_secret.then(|| ".known".to_owned()));
        suffixes.extend(ty.is_list().then(|| ".count".to_owned()));
        if !names.is_empty() {
            suffixes.extend(names.iter().map(|name| format!("={name}")));
        } else if ty.is_list() {
            suffixes.extend(
                (1..=ITEMS).flat_map(|at| parts.iter().map(move |it| format!("[{at}]{it}"))),
            );
        } else {
            suffixes.extend(parts.iter().map(|&part| part.to_owned()));
        }
        Self { field, ty, names, is_secret, suffixes }
    }

    /// `out` is these columns, and holds zeros.
    pub fn write(&self, program: &Program, value: &Value, locate: Locate<'_>, out: &mut [f32]) {
        let (flags, out) = out.split_at_mut(usize::from(self.is_secret));
        flags.fill(1.0);
        let (items, out) = match (self.ty.is_list(), value.as_array()) {
            (true, items) => {
                out[0] = items.map_or(0, Vec::len) as f32;
                (items.map_or(&[][..], Vec::as_slice), &mut out[1..])
            }
            (false, _) => (std::slice::from_ref(value), out),
        };
        let ty = self.ty.element().unwrap_or(&self.ty);
        if !self.names.is_empty() {
            let found = items.iter().filter_map(|it| self.names.iter().position(|name| it == name));
            return found.for_each(|index| out[index] += 1.0);
        }
        for (item, out) in items.iter().zip(out.chunks_mut(width(ty))) {
            match ty {
                Type::Unit | Type::Place | Type::Point => {
                    out.copy_from_slice(&locate(ty, item)[..out.len()])
                }
                _ => out[0] = number(program, ty, item),
            }
        }
    }
}

fn width(ty: &Type) -> usize {
    if matches!(ty, Type::Place | Type::Point) { 2 } else { 1 }
}

pub fn fraction(value: Fraction) -> f32 {
    let (above, below) = value.parts();
    above as f32 / below as f32
}

/// A length is in inches. Of a text or some dice, it says only whether there is one.
fn number(program: &Program, ty: &Type, value: &Value) -> f32 {
    let parsed = |text| parse_plain(program, ty, text).unwrap_or(0);
    match (ty, value) {
        (_, Value::Null) => 0.0,
        (_, Value::Bool(truth)) => f32::from(*truth),
        (_, Value::Number(number)) => number.as_f64().unwrap_or(0.0) as f32,
        (Type::Fraction, Value::String(text)) => {
            parse_plain(program, ty, text).map_or(0.0, |it| fraction(Fraction::unpack(it)))
        }
        (Type::Length, Value::String(text)) => parsed(text) as f32 / INCH as f32,
        (Type::Int | Type::Target, Value::String(text)) => parsed(text) as f32,
        (_, value) => f32::from(value != ""),
    }
}
