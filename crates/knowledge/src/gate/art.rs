//! How a unit is drawn, and what is printed on its counter, as one reader knows it.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use scn_ir::{Art, Counter, FieldId, Picture, Print, Reduced};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::state::{Appearance, KnownState};

/// What stands for a value that the reader does not know.
const UNKNOWN: &str = "?";

/// The face of a square counter.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema, TS)]
pub struct CounterView {
    /// Along the top. With none, that is the unit's title.
    pub name: Option<String>,
    /// Along the bottom, as in `6-4-8`. A value that this reader does not know is `?`.
    pub factors: String,
    /// What the factors stand for, as in `attack-defence-moves`.
    pub key: String,
    /// Beside the symbol.
    pub left: Option<String>,
    pub right: Option<String>,
    /// A word such as `division`.
    pub size: Option<String>,
    pub is_reduced: bool,
}

/// An author's picture. Its contents are no part of a view's JSON.
#[derive(Clone, Serialize, JsonSchema, TS)]
pub struct PictureView {
    /// The same for the same contents.
    pub id: String,
    /// In pixels.
    pub size: (u32, u32),
    /// The contents, as a `data:` address.
    #[serde(skip)]
    pub address: Arc<str>,
}

/// A map's own picture.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct BackdropView {
    pub picture: PictureView,
    /// The left, top, right and bottom of the part that the map covers, in pixels.
    pub part: [u32; 4],
}

impl From<&Picture> for PictureView {
    fn from(Picture { digest, size, address, .. }: &Picture) -> Self {
        Self { id: format!("picture-{digest:016x}"), size: *size, address: address.clone() }
    }
}

impl PartialEq for PictureView {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl fmt::Debug for PictureView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.id)
    }
}

impl<'a> KnownState<'a> {
    pub fn art(&self, kind: Appearance<'_>) -> Art<'a> {
        self.rules.program.art_of(kind.id, |secret| self.secret_name(secret).is_some())
    }

    pub fn counter(&self, counter: &Counter, unit: i64) -> CounterView {
        let value = |field| match self.field(field, unit) {
            Some((name, value)) => printed(name, &value),
            None => UNKNOWN.to_owned(),
        };
        let name = |field: FieldId| {
            let known = self.rule(self.rules.program[field].rule);
            known.map_or(UNKNOWN, |(_, name)| name).replace('_', " ")
        };
        let is_reduced = |reduced: Reduced| {
            let (_, value) = self.field(reduced.field, unit)?;
            Some(reduced.holds_at(value.as_i64().or(value.as_bool().map(i64::from))?))
        };
        CounterView {
            name: filled(&counter.name, value),
            factors: filled(&counter.factors, value).unwrap_or_default(),
            key: filled(&counter.factors, name).unwrap_or_default(),
            left: filled(&counter.left, value),
            right: filled(&counter.right, value),
            size: counter.size.clone(),
            is_reduced: counter.reduced.and_then(is_reduced) == Some(true),
        }
    }
}

fn filled(line: &Option<Vec<Print>>, fill: impl Fn(FieldId) -> String) -> Option<String> {
    let piece = |print: &Print| match print {
        Print::Words(words) => words.clone(),
        Print::Field(field) => fill(*field),
    };
    line.as_ref().map(|line| line.iter().map(piece).collect())
}

/// A value in as little room as it can take. A field that is true shows as its initial.
fn printed(name: &str, value: &Value) -> String {
    match value {
        Value::Bool(true) => name.chars().take(1).flat_map(char::to_uppercase).collect(),
        Value::Bool(false) | Value::Null => String::new(),
        Value::String(words) => match words.strip_suffix("in") {
            Some(inches) if inches.parse::<f64>().is_ok() => format!("{inches}″"),
            _ if words == "none" => "–".to_owned(),
            _ => words.replace('_', " "),
        },
        number => number.to_string(),
    }
}
