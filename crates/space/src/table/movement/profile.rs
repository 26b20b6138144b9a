//! How the terrain treats one kind of figure.

use serde::{Deserialize, Serialize};

use crate::table::index::PartSet;
use crate::table::vector::FAR;
use crate::table::{Feature, INCH, Length, Role, Table};

/// What it costs to go up or down one level by stairs.
pub const CLIMB: i64 = INCH;

/// What one feature does to movement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Going {
    /// Nothing.
    #[default]
    Free,
    /// No part of a base may enter the area or cross the line.
    ///
    /// Blocked decks and stairs are in nobody's way, but cannot be stood on or climbed.
    Blocked,
    /// Blocked for now, as a door is. The only difference is to
    /// [`approach`](super::Router::approach), which walks up to it if the goal lies beyond.
    Shut,
    /// Moving costs this percentage of the distance while the base's centre is in the area: 200 is
    /// double. Where such areas overlap, the highest counts. It does nothing on a line.
    ///
    /// It is read as at least 1 and at most 10,000. Below 100 it makes a road, which is cheaper for
    /// a path that runs on it, though no route goes out of its way to use one.
    Slow(u32),
    /// It costs this length, on top of the distance, each time the base's centre crosses the line
    /// or the figure climbs the stairs. It does nothing on other areas.
    Toll(Length),
}

impl Going {
    /// The simplest going that means the same for `feature`.
    fn applied_to(self, feature: &Feature) -> Self {
        let is_area = feature.shape.is_area();
        match self {
            Self::Blocked | Self::Shut => Self::Blocked,
            Self::Slow(percent) if is_area => Self::Slow(percent.clamp(1, 10_000)),
            Self::Toll(length @ Length(1..)) if !is_area || feature.role == Role::Stairs => {
                Self::Toll(length.min(Length(FAR)))
            }
            _ => Self::Free,
        }
    }
}

/// The goings of all features for a base of one size, sorted for quick queries.
#[derive(Debug, Default)]
pub(super) struct Profile {
    /// Never the same for two profiles of one router, so caches can be keyed by it.
    pub serial: u64,
    /// The fingerprint of the table that it is for.
    pub table: u64,
    pub radius: i64,
    /// As the caller gave them.
    pub given: Vec<Going>,
    /// One for each feature, in its simplest form.
    pub goings: Vec<Going>,
    /// The parts that a base must keep clear of.
    pub solid: PartSet,
    /// The parts that change the cost of a leg.
    pub priced: PartSet,
    /// The parts that can be stood on above the ground.
    pub floors: PartSet,
    pub has_roads: bool,
}

impl Profile {
    pub fn new(table: &Table, given: &[Going], radius: i64, serial: u64) -> Self {
        let padded = given.iter().copied().chain(std::iter::repeat(Going::Free));
        let goings: Vec<Going> =
            padded.zip(&table.features).map(|(going, feature)| going.applied_to(feature)).collect();
        let select = |test: fn(Role, Going) -> bool| {
            PartSet::of(&table.parts, |part| {
                test(table.features[part.feature].role, goings[part.feature])
            })
        };
        Self {
            serial,
            table: table.fingerprint,
            radius,
            given: given.to_vec(),
            solid: select(|role, going| role == Role::Plain && going == Going::Blocked),
            priced: select(|role, going| {
                matches!((role, going), (_, Going::Slow(_)) | (Role::Plain, Going::Toll(_)))
            }),
            floors: select(|role, going| role != Role::Plain && going != Going::Blocked),
            has_roads: goings.iter().any(|going| matches!(going, Going::Slow(..100))),
            goings,
        }
    }
}
