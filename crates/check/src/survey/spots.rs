//! Numbers the places that rules name, so that a set of values can hold them.

use rustc_hash::FxHashMap;
use scn_ir::*;

use super::facts::Spot;
use crate::values::Values;

/// A longer list of places is taken to be anywhere.
const MAX_SPOTS: usize = 200;

pub struct Spots<'a> {
    program: &'a Program,
    all: Vec<Spot>,
    numbers: FxHashMap<Spot, i64>,
}

impl<'a> Spots<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, all: Vec::new(), numbers: FxHashMap::default() }
    }

    pub fn number(&mut self, spot: Spot) -> Values {
        let spots = &mut self.all;
        Values::one(*self.numbers.entry(spot).or_insert_with(|| {
            spots.push(spot);
            spots.len() as i64 - 1
        }))
    }

    pub fn listed(&self, places: &Values) -> Option<Vec<Spot>> {
        let numbers = places.listed(MAX_SPOTS)?.into_iter().filter(|&number| number != NONE);
        numbers.map(|number| self.all.get(number as usize).copied()).collect()
    }

    /// The entry of a legend that a place is known to be drawn with.
    pub fn entry(&self, place: &Values) -> Option<&'a LegendEntry> {
        let Spot::Entry(map, entry) = self.all.get(place.single()? as usize)? else {
            return None;
        };
        self.program[*map].legend.get(*entry)
    }

    pub fn is_terrain(&self, place: &Values, terrain: KindId) -> Values {
        match self.entry(place) {
            Some(entry) => Values::one(self.program.is_a(entry.terrain, terrain).into()),
            None => Values::truth(place.single() != Some(NONE), true),
        }
    }

    /// How a comparison may come out, of places or of anything else.
    pub fn compare(&self, ty: &Type, a: &Values, test: Comparison, b: &Values) -> Values {
        match ty {
            _ if is_plain(ty) => a.compared(test, b),
            Type::Fraction => a.combined(Math::CompareFractions, b).compared(test, &Values::one(0)),
            Type::Place if matches!(test, Comparison::Equal | Comparison::NotEqual) => {
                self.same_place(a, b).compared(test, &Values::one(1))
            }
            _ => Values::truth(true, true),
        }
    }

    fn same_place(&self, a: &Values, b: &Values) -> Values {
        let other = b.single().map(|number| self.all.get(number as usize));
        match (self.entry(a), other) {
            (Some(entry), Some(Some(Spot::Named(name)))) => {
                Values::one((entry.name == Some(*name)).into())
            }
            (Some(_), Some(None)) => Values::one(0),
            _ => Values::truth(true, true),
        }
    }
}

/// Whether its sets hold the values themselves, in their order.
pub fn is_plain(ty: &Type) -> bool {
    use Type::*;
    matches!(ty, Bool | Int | Target | Length | Enum(_) | Side | Map | Kind)
}
