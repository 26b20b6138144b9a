//! Open tables: their terrain, and what can be measured on them.

use scn_space::table::Feature;
use serde::{Deserialize, Serialize};

/// Each piece of terrain has the legend entry with its own index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableLayout {
    pub width: i64,
    pub depth: i64,
    pub pieces: Vec<TerrainPiece>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TerrainPiece {
    pub feature: Feature,
    /// The piece whose wall or opening this is.
    pub part_of: Option<u32>,
    /// A figure that finds it blocked walks up to it, rather than to the nearest wall.
    pub is_opening: bool,
}

/// What a distance is measured to: a point, the edge of a base, or the edge of some terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Site {
    Point,
    Unit,
    Place,
}

impl Site {
    pub fn of(ty: &crate::Type) -> Option<Self> {
        match ty {
            crate::Type::Point => Some(Self::Point),
            crate::Type::Unit => Some(Self::Unit),
            crate::Type::Place => Some(Self::Place),
            _ => None,
        }
    }
}

/// How finely a distance is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gauge {
    /// Things that are as close as a walk can bring them touch, and are no distance apart.
    Ruler,
    /// The hair's breadth between things that touch still counts, which settles which is nearest.
    Exact,
}

/// What `drawn as` can say of terrain.
pub const TERRAIN_LOOKS: [&str; 18] = [
    "open", "crops", "wood", "rough", "marsh", "water", "sand", "road", "hill", "rock", "town",
    "building", "wall", "hedge", "door", "platform", "object", "zone",
];

/// What `drawn as` can say of a unit.
pub const UNIT_LOOKS: [&str; 9] =
    ["soldier", "leader", "shooter", "rider", "civilian", "animal", "vehicle", "object", "body"];
