//! How units are drawn: their symbols, and what is printed on their counters.

use serde::{Deserialize, Serialize};

use crate::{FieldId, KindId, KindPart, Picture, Program, SecretId};

/// The looks that make a unit a counter with a NATO symbol.
pub const NATO_SYMBOLS: [&str; 18] = [
    "infantry",
    "armour",
    "cavalry",
    "artillery",
    "mechanised",
    "motorised",
    "recon",
    "self_propelled",
    "horse_artillery",
    "engineers",
    "airborne",
    "mountain",
    "marines",
    "mortar",
    "anti_tank",
    "anti_air",
    "headquarters",
    "supply",
];

/// The looks that make a unit a counter with a silhouette.
pub const PERIOD_SYMBOLS: [&str; 13] = [
    "swords", "pikes", "bow", "horse", "muskets", "sabres", "cannon", "flag", "fort", "wagon",
    "ship", "tank", "aircraft",
];

/// What a counter's `size` can be, and the mark that it puts over the symbol.
pub const UNIT_SIZES: [(&str, &str); 11] = [
    ("team", "Ø"),
    ("squad", "•"),
    ("section", "••"),
    ("platoon", "•••"),
    ("company", "I"),
    ("battalion", "II"),
    ("regiment", "III"),
    ("brigade", "X"),
    ("division", "XX"),
    ("corps", "XXX"),
    ("army", "XXXX"),
];

/// What `drawn as` can say of a side. Sides that say nothing take them in this order.
pub const SIDE_COLOURS: [&str; 17] = [
    "red", "blue", "black", "purple", "teal", "amber", "pink", "olive", "orange", "sky", "maroon",
    "navy", "brown", "green", "lavender", "khaki", "grey",
];

/// The lines of a `counter` block. Each is inherited by itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counter {
    pub name: Option<Vec<Print>>,
    pub factors: Option<Vec<Print>>,
    pub left: Option<Vec<Print>>,
    pub right: Option<Vec<Print>>,
    pub size: Option<String>,
    pub reduced: Option<Reduced>,
}

/// A piece of a line that is printed on a counter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Print {
    Words(String),
    Field(FieldId),
}

/// A counter shows its back while this field is from `low` to `high`. True counts as 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reduced {
    pub field: FieldId,
    pub low: i64,
    pub high: i64,
}

impl Reduced {
    pub fn holds_at(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

/// How a kind of unit is drawn for one reader.
#[derive(Debug, Default)]
pub struct Art<'a> {
    pub look: Option<&'a str>,
    pub picture: Option<&'a Picture>,
    pub counter: Option<Counter>,
}

impl Counter {
    fn over(self, under: Self) -> Self {
        Self {
            name: self.name.or(under.name),
            factors: self.factors.or(under.factors),
            left: self.left.or(under.left),
            right: self.right.or(under.right),
            size: self.size.or(under.size),
            reduced: self.reduced.or(under.reduced),
        }
    }
}

impl KindPart {
    /// Whether it has a `drawn as`, which takes the place of any picture that it inherits.
    pub fn is_drawn(&self) -> bool {
        self.look.is_some() || self.picture.is_some()
    }
}

impl Program {
    /// A unit in plain view looks as its kind declares, even if that is done in a secret. What an
    /// extension in a secret adds counts only if the reader `knows` that secret.
    pub fn art_of(&self, kind: KindId, knows: impl Fn(SecretId) -> bool) -> Art<'_> {
        let (mut art, mut reached) = (Art::default(), vec![kind]);
        // A lineage lists parents before their heirs, so going backwards meets the last word first.
        for &ancestor in self[kind].lineage.iter().rev() {
            if !reached.contains(&ancestor) {
                continue;
            }
            let home = self[self[ancestor].rule].secret;
            let parts = self[ancestor].parts.iter().rev();
            for part in parts.filter(|part| part.secret == home || part.secret.is_none_or(&knows)) {
                reached.extend(&part.parents);
                if art.look.is_none() {
                    art.picture = art.picture.or(part.picture.map(|picture| &self[picture]));
                }
                art.look = art.look.or(part.look.as_deref());
                if let Some(under) = &part.counter {
                    art.counter = Some(art.counter.unwrap_or_default().over(under.clone()));
                }
            }
        }
        let is_symbol = |look| NATO_SYMBOLS.contains(&look) || PERIOD_SYMBOLS.contains(&look);
        if art.look.is_some_and(is_symbol) {
            art.counter.get_or_insert_default();
        }
        art
    }
}
