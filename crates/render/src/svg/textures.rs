//! The colours and repeating textures of areas. A texture tells terrain apart without colour.

use super::xml::{Element, element, path};
use crate::geometry::xy;
use crate::look::{Look, Paint};

pub const GROUND: &str = "#e6e8c6";

/// A tile that repeats. Its id always means the same tile, so pictures can share a web page.
pub struct Texture {
    id: &'static str,
    size: (f64, f64),
    strokes: &'static str,
    ink: &'static str,
    fill: &'static str,
}

const fn lines(
    id: &'static str,
    size: (f64, f64),
    ink: &'static str,
    strokes: &'static str,
) -> Texture {
    Texture { id, size, strokes, ink, fill: "none" }
}

pub const GRASS: Texture =
    lines("grass", (74.0, 62.0), "#ccd2a2", "M12 16l-2-4m4 4v-5m2 5l2-4M50 47l-2-4m4 4v-5m2 5l2-4");
const FURROWS: Texture = lines("furrows", (12.0, 7.0), "#bfa348", "M1 3.5h8");
const TREES: Texture = Texture {
    fill: "#7fae66",
    ..lines(
        "trees",
        (36.0, 34.0),
        "#4d7a3f",
        "M5 12a3.6 3.6 0 0 1-.4-6.6 4.5 4.5 0 0 1 8.8 0A3.6 3.6 0 0 1 13 12zm4 0v4\
         M23 29a3.6 3.6 0 0 1-.4-6.6 4.5 4.5 0 0 1 8.8 0A3.6 3.6 0 0 1 31 29zm4 0v4",
    )
};
const STONES: Texture = lines(
    "stones",
    (24.0, 22.0),
    "#94825c",
    "M3 7l2-3 3 1 1 2zM15 18l1-3h3l2 3zM17 6h.5M6 16h.5M11 11h.5",
);
const REEDS: Texture = lines(
    "reeds",
    (32.0, 26.0),
    "#4c8577",
    "M2 10h12M8 10V3M6 10L4 5m6 5l2-5M18 23h12m-6 0v-7m-2 7l-2-5m6 5l2-5",
);
const WAVES: Texture =
    lines("waves", (36.0, 22.0), "#6ba3cc", "M2 6q3-3 6 0t6 0M20 17q3-3 6 0t6 0");
const GRAINS: Texture =
    lines("grains", (15.0, 14.0), "#c2a868", "M3 3h.3M11 5h.3M6 10h.3M13 12h.3");
const KNOLLS: Texture = lines("knolls", (42.0, 30.0), "#a88d55", "M3 11q7-9 14 0M24 26q7-9 14 0");
const CRAGS: Texture =
    lines("crags", (28.0, 24.0), "#6e6a63", "M2 10l5-8 5 8M7 2l1 5M16 22l5-8 5 8m-5-8l1 5");
const PAVING: Texture = lines("paving", (20.0, 14.0), "#d0bfa0", "M0 .5h20M0 7.5h20M5 1v6M15 8v6");
const BOARDS: Texture = lines("boards", (40.0, 6.0), "#dfc7a3", "M0 3h40");
const TILES: Texture = lines("tiles", (8.0, 8.0), "#a9a08f", "M0 4h8M4 0v8");
const MASONRY: Texture =
    lines("masonry", (14.0, 10.0), "#5d574f", "M0 .5h14M0 5.5h14M3 1v4M10 6v4");
pub const STEPS_EAST: Texture = lines("steps-east", (4.0, 8.0), "#6f675b", "M2 0v8");
const STEPS_SOUTH: Texture = lines("steps-south", (8.0, 4.0), "#6f675b", "M0 2h8");

const HATCH_INK: &str = "#8a8478";
/// Five hatchings and six colours make thirty pairs before one repeats.
const HATCHINGS: [Texture; 5] = [
    lines("rising", (10.0, 10.0), HATCH_INK, "M2 8l6-6"),
    lines("crosses", (14.0, 14.0), HATCH_INK, "M4 7h6M7 4v6"),
    lines("falling", (10.0, 10.0), HATCH_INK, "M2 2l6 6"),
    lines("lozenges", (14.0, 14.0), HATCH_INK, "M7 4l3 3-3 3-3-3z"),
    lines("uprights", (9.0, 12.0), HATCH_INK, "M4 2v7"),
];

impl Texture {
    pub fn id(&self) -> String {
        format!("scn-{}", self.id)
    }

    pub fn definition(&self) -> Element {
        element("pattern")
            .set("id", &self.id())
            .sized(xy(self.size.0, self.size.1))
            .set("patternUnits", "userSpaceOnUse")
            .child(path(self.strokes).fill(self.fill).stroke(self.ink, 1.0))
    }
}

/// An area's fill, the colour of its edge, and its texture.
pub fn surface(paint: Paint) -> (&'static str, &'static str, Option<&'static Texture>) {
    let (fills, edge, texture): (&[&str], _, _) = match paint.look {
        Look::Open => (&[GROUND, "#d6dfb0", "#f0edd5"], "#b9bf92", None),
        Look::Crops => (&["#ecdc94", "#d5dc8e", "#e6c885"], "#b39a45", Some(&FURROWS)),
        Look::Wood => (&["#abc98c", "#c6d79a", "#8fb885"], "#638c50", Some(&TREES)),
        Look::Rough => (&["#d6c9a3", "#c4b9a0", "#d8ba94"], "#a39268", Some(&STONES)),
        Look::Marsh => (&["#bdd6bf", "#a9c4b4", "#cfd9b0"], "#74a090", Some(&REEDS)),
        Look::Water => (&["#a9cfe8", "#c9e3ee", "#8dbbe0"], "#5b94bf", Some(&WAVES)),
        Look::Sand => (&["#f2e4b8", "#e8d29e", "#f6eed6"], "#d6c28a", Some(&GRAINS)),
        Look::Road => (&["#dfc9a0", "#d2cbbd", "#cdb185"], "#b39868", None),
        Look::Hill => (&["#dccd96", "#cdb97e", "#cfcf94"], "#9c8048", Some(&KNOLLS)),
        Look::Rock => (&["#bab5ab", "#a59d92", "#cfcac2"], "#67625a", Some(&CRAGS)),
        Look::Town => (&["#e8dbc0", "#e2cdbb", "#dcd6c8"], "#b5a27f", Some(&PAVING)),
        Look::Building => (&["#f3e2c4", "#f0cfb8", "#f7f0de", "#e2d6cf"], "#7d6548", Some(&BOARDS)),
        Look::Wall => (&["#847d72", "#96826c", "#6f7378"], "#3f3a34", Some(&MASONRY)),
        Look::Hedge => (&["#6c9c58", "#8aa355", "#55875c"], "#3e6634", Some(&TREES)),
        Look::Door | Look::Object => {
            (&["#b98a56", "#9aa0a6", "#d0ab52", "#a8705e"], "#5a3d20", None)
        }
        Look::Platform => (&["#cfc8ba", "#d9b9a0", "#bcc2c4"], "#5d574f", Some(&TILES)),
        Look::Stairs => (&["#ebe5d8", "#e0c9a4"], "#5d574f", Some(&STEPS_SOUTH)),
        Look::Zone => (&["#6a5acd", "#c2622d", "#1f8a8a"], "#7a7196", None),
        Look::Unstated => (
            &["#c9b8dc", "#f0bf9a", "#9fd0cb", "#e8b0bc", "#b4c2e6", "#d9d06e"],
            "#6f675b",
            Some(&HATCHINGS[paint.shade % HATCHINGS.len()]),
        ),
    };
    (fills[paint.shade % fills.len()], edge, texture)
}
