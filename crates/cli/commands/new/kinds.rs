//! The small games that a new scenario can start from.

use clap::ValueEnum;

use super::{Draft, UNTITLED, title};

/// In a template's paths, and in quotes in its text, this stands for the new scenario's file name.
const STEM: &str = "untitled";

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Kind {
    /// A few soldiers on hexes, with every rule in the one file
    #[default]
    Basic,
    /// Counters on numbered hexes, with a combat results table
    HexAndCounter,
    /// Squads on an open table, bought with points from army lists in spreadsheets
    Squad,
    /// A duel with a deck, hands and discards
    Cards,
}

/// Some files of the folder `templates`, each by its path there.
macro_rules! templates {
    ($folder:literal: $($path:literal),+) => {
        &[$(($path, include_str!(concat!("templates/", $folder, "/", $path)))),+]
    };
}

impl Kind {
    fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Cards => templates!("cards": "untitled.scn"),
            Self::Basic => templates!("basic": "untitled.scn"),
            Self::HexAndCounter => templates!("hex-and-counter": "untitled.scn"),
            Self::Squad => {
                templates!("squad": "untitled.scn", "untitled/weapons.csv", "untitled/troops.csv")
            }
        }
    }

    pub(super) fn drafts(self, stem: &str) -> Vec<Draft> {
        let draft = |&(path, text): &(&str, &str)| {
            let text = text.replace(&format!("\"{STEM}"), &format!("\"{stem}"));
            let heading = |title: &str| format!("scenario \"{title}\"");
            let text = text.replacen(&heading(UNTITLED), &heading(&title(stem)), 1);
            Draft::own(path.replacen(STEM, stem, 1), text)
        };
        self.files().iter().map(draft).collect()
    }
}
