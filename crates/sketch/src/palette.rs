//! What there is to draw with.

use scn_ir::{Kind, KindClass, LegendEntry, Program, SideRole};
use serde::Serialize;
use ts_rs::TS;

use crate::Sheet;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Palette {
    /// Each terrain, and on a grid each entry of the legend that says more. The author's own come first.
    pub brushes: Vec<Brush>,
    /// Of units.
    pub kinds: Vec<String>,
    pub sides: Vec<String>,
    /// What a new terrain can be drawn as.
    pub looks: Vec<&'static str>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Brush {
    /// As it is written after a legend's colon.
    pub text: String,
    pub look: Option<String>,
}

impl Palette {
    pub(crate) fn of(sheet: &Sheet<'_>) -> Self {
        let program = sheet.program;
        let name = |kind: &Kind| program.name(kind.rule).to_owned();
        let terrains = kinds(program, KindClass::Terrain).into_iter();
        let mut brushes: Vec<Brush> =
            terrains.map(|kind| Brush { text: name(kind), look: kind.look.clone() }).collect();
        let is_drawn = sheet.map().grid().is_some_and(|grid| grid.links.is_none());
        for entry in sheet.map().legend.iter().filter(|_| is_drawn) {
            let text = brush_of(program, entry);
            let text = text.filter(|text| brushes.iter().all(|brush| brush.text != *text));
            brushes
                .extend(text.map(|text| Brush { text, look: program[entry.terrain].look.clone() }));
        }
        let sides = program.sides.iter().filter(|side| side.role != SideRole::Seat);
        Self {
            brushes,
            looks: scn_ir::TERRAIN_LOOKS.to_vec(),
            kinds: kinds(program, KindClass::Unit).into_iter().map(name).collect(),
            sides: sides.map(|side| program.name(side.rule).to_owned()).collect(),
        }
    }
}

fn kinds(program: &Program, class: KindClass) -> Vec<&Kind> {
    let mut kinds: Vec<&Kind> = program.kinds.iter().filter(|kind| kind.class == class).collect();
    kinds.sort_by_key(|kind| {
        let file = program[kind.rule].span.file as usize;
        program.sources.get(file).is_some_and(|it| it.name.starts_with(scn_compile::BUNDLED))
    });
    kinds
}

/// None for an entry with a name, which only one place can have.
pub fn brush_of(program: &Program, entry: &LegendEntry) -> Option<String> {
    let words = program.source_words(entry.span);
    let after_symbol = words.get(1 + entry.symbol.len()..)?;
    Some(after_symbol.split_once(':').filter(|_| entry.name.is_none())?.1.trim().to_owned())
}

pub fn drawn_as<'a>(program: &'a Program, look: &str) -> Option<&'a str> {
    let mut terrains = kinds(program, KindClass::Terrain).into_iter();
    terrains.find(|kind| kind.look.as_deref() == Some(look)).map(|kind| program.name(kind.rule))
}
