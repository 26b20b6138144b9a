//! A view's units sorted by side, as every drawing lists them.

use scn_engine::{SideView, UnitView, View};
use scn_ir::SIDE_COLOURS;

/// What each of the language's colours for sides looks like. All bear a white letter.
const PAINTS: [&str; SIDE_COLOURS.len()] = [
    "#c0302b", "#1f5fb0", "#33343a", "#8e35a0", "#00806e", "#c77800", "#d6407f", "#5c7a12",
    "#e2571e", "#1592c4", "#7a1738", "#202a72", "#7d4a22", "#1d5630", "#8f7fd1", "#8c7d3c",
    "#5d6a70",
];
pub const NO_SIDE: &str = "#77736b";

pub struct Force<'a> {
    /// None for the units that belong to no side.
    pub side: Option<&'a SideView>,
    pub colour: &'static str,
    pub letter: char,
    /// Its letter, or its number where there is room for two digits. Empty for no side.
    pub badge: String,
    pub units: Vec<&'a UnitView>,
}

/// One force for each side, in the order declared, and a last one of no side.
pub fn forces(view: &View) -> Vec<Force<'_>> {
    let mut forces: Vec<Force<'_>> = (view.sides.iter().map(Some).chain([None]))
        .map(|side| {
            let name = side.map(|side| &side.name);
            let units = view.units.iter().filter(|unit| unit.side.as_ref() == name).collect();
            Force { side, colour: NO_SIDE, letter: '?', badge: String::new(), units }
        })
        .collect();
    for (force, colour) in forces.iter_mut().zip(colours(&view.sides)) {
        force.colour = colour;
    }
    // Sides with units have the first choice of letters.
    let mut by_claim: Vec<&mut Force<'_>> = forces.iter_mut().collect();
    by_claim.sort_by_key(|force| force.units.is_empty());
    let mut taken = Vec::new();
    for force in by_claim {
        let Some(side) = force.side else { continue };
        let digit = number_of(side).filter(|number| number.len() == 1).unwrap_or("").chars();
        let capitals = side.name.chars().filter(|letter| letter.is_uppercase());
        let others = side.name.chars().flat_map(char::to_uppercase);
        force.letter = (digit.chain(capitals).chain(others).chain('A'..='Z').chain('0'..='9'))
            .find(|letter| letter.is_alphanumeric() && !taken.contains(letter))
            .unwrap_or('?');
        taken.push(force.letter);
        let long_number = number_of(side).filter(|number| number.len() == 2);
        force.badge = long_number.map_or(force.letter.to_string(), String::from);
    }
    forces
}

/// Each side's own, or else the next that no side has asked for.
fn colours(sides: &[SideView]) -> Vec<&'static str> {
    let stated = |side: &SideView| {
        let index = SIDE_COLOURS.iter().position(|it| Some(*it) == side.colour.as_deref())?;
        Some(PAINTS[index])
    };
    let is_free = |paint: &&str| !sides.iter().any(|side| stated(side) == Some(*paint));
    let mut free = PAINTS.into_iter().filter(is_free).cycle();
    sides.iter().map(|side| stated(side).or_else(|| free.next()).unwrap_or(NO_SIDE)).collect()
}

/// The one or two digits that end a name such as `Player12`.
fn number_of(side: &SideView) -> Option<&str> {
    let stem = side.name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    side.name.get(stem.len()..).filter(|digits| (1..=2).contains(&digits.len()))
}

impl Force<'_> {
    pub fn title(&self) -> &str {
        self.side.map_or("No side", |side| &side.title)
    }

    /// The tally of the units on the map, then that of the units off it.
    pub fn roll_call(&self) -> (Vec<String>, Vec<String>) {
        let (on, off): (Vec<_>, Vec<_>) = self.units.iter().partition(|unit| is_on_map(unit));
        (tally(&on), tally(&off))
    }
}

pub fn is_on_map(unit: &UnitView) -> bool {
    unit.base.is_some() || unit.place.is_some()
}

/// Only a unique unit goes by its kind's title, with no number.
pub fn is_unique(unit: &UnitView) -> bool {
    unit.title.as_ref() == Some(&unit.name)
}

/// Unique units by name, then the others by kind, as in "spearman ×12".
pub fn tally(units: &[&UnitView]) -> Vec<String> {
    let mut units = units.to_vec();
    units.sort_by_key(|unit| !is_unique(unit));
    let mut counts: Vec<(&str, usize)> = Vec::new();
    for unit in units {
        let title = unit.title.as_deref().unwrap_or("something");
        match counts.iter_mut().find(|(counted, _)| *counted == title) {
            Some((_, count)) => *count += 1,
            None => counts.push((title, 1)),
        }
    }
    let words = |(title, count): (&str, usize)| match count {
        1 => title.to_owned(),
        _ => format!("{title} ×{count}"),
    };
    counts.into_iter().map(words).collect()
}
