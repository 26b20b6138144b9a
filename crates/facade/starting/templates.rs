//! The small games that a new scenario can start from.

use super::{Draft, UNTITLED, title};

/// In a template's paths, and in quotes in its text, this stands for the new scenario's file name.
const STEM: &str = "untitled";

pub struct Template {
    pub name: &'static str,
    pub about: &'static str,
    /// Each by its path in the template's folder.
    files: &'static [(&'static str, &'static str)],
}

macro_rules! template {
    ($name:literal, $about:literal: $($path:literal),+) => {
        Template {
            name: $name,
            about: $about,
            files: &[$(($path, include_str!(concat!("templates/", $name, "/", $path)))),+],
        }
    };
}

pub const TEMPLATES: [Template; 4] = [
    template!("basic", "A few soldiers on hexes, with every rule in the one file": "untitled.scn"),
    template!("hex-and-counter", "Counters on numbered hexes, with a combat results table": "untitled.scn"),
    template!("squad", "Squads on an open table, bought with points from army lists in spreadsheets":
        "untitled.scn", "untitled/weapons.csv", "untitled/troops.csv"),
    template!("cards", "A duel with a deck, hands and discards": "untitled.scn"),
];

impl Template {
    pub fn named(name: &str) -> Option<Self> {
        TEMPLATES.into_iter().find(|template| template.name == name)
    }

    pub fn drafts(&self, stem: &str) -> Vec<Draft> {
        let draft = |&(path, text): &(&str, &str)| {
            let text = text.replace(&format!("\"{STEM}"), &format!("\"{stem}"));
            let heading = |title: &str| format!("scenario \"{title}\"");
            let text = text.replacen(&heading(UNTITLED), &heading(&title(stem)), 1);
            Draft::own(path.replacen(STEM, stem, 1), text)
        };
        self.files.iter().map(draft).collect()
    }
}
