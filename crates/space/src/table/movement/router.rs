//! The owner of all that is remembered between queries.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::cache::Cache;
use super::cover::Cover;
use super::fields::Fields;
use super::graph::Graph;
use super::network::Network;
use super::price::Meter;
use super::profile::{Going, Profile};
use super::queue::Queue;
use super::search::Search;
use super::walker::Walker;
use crate::table::{INCH, Length, MAX_RADIUS, Point, Table};

/// Finds paths and places for bases. Keep one for each thread, across games.
///
/// It remembers recent profiles and goals, in bounded memory, but only to be faster: a new router
/// gives the same answers. Paths take no notice of other figures.
///
/// A *path* is a list of points that begins with the start. Each leg is either straight along one
/// level, or straight up or down within stairs.
#[derive(Debug, Default)]
pub struct Router {
    profiles: Cache<u64, Profile, 1024>,
    serials: u64,
    workspace: Workspace,
}

/// Names a list of goings and a size of base, for one router and one table.
///
/// It lasts until 1,024 other profiles have been asked for or moved with since it last was, so ask
/// again whenever the goings change. With a lapsed id, no figure can stand or move anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProfileId {
    slot: usize,
    serial: u64,
}

impl Router {
    /// A router that remembers nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the profile in which each feature has the going at its index, for a base of `radius`.
    ///
    /// Features past the end of `goings` are free. The radius is read as at least 0.01in, so that
    /// nothing slips through the joint of two walls.
    pub fn profile(
        &mut self,
        table: &Table,
        goings: &[Going],
        Length(radius): Length,
    ) -> ProfileId {
        let radius = radius.clamp(INCH / 100, MAX_RADIUS);
        let mut key = FxBuildHasher.hash_one((table.fingerprint, radius, goings));
        loop {
            let slot = self.profiles.slot(key, |profile| {
                self.serials += 1;
                *profile = Profile::new(table, goings, radius, self.serials);
            });
            let found = &self.profiles[slot];
            if found.table == table.fingerprint && found.radius == radius && found.given == goings {
                return ProfileId { slot, serial: found.serial };
            }
            key = key.wrapping_add(1);
        }
    }

    /// Whether an id has not lapsed.
    #[inline]
    pub fn knows(&self, table: &Table, profile: ProfileId) -> bool {
        self.walker(table, profile).is_some()
    }

    /// Whether the base fits at `point`: wholly on the table, clear of blocked features on its
    /// level, and with its centre on a deck or stairs if it is above the ground.
    pub fn can_stand(&self, table: &Table, profile: ProfileId, point: Point) -> bool {
        self.walker(table, profile).is_some_and(|walker| walker.can_stand(point))
    }

    /// How far the base gets on a straight line toward `to`, staying on `from`'s level.
    ///
    /// It stops at a blocked feature, the table's edge or the edge of the decks, to within a
    /// thousandth of an inch. Slow ground and tolls do not matter.
    pub fn straight(&mut self, table: &Table, profile: ProfileId, from: Point, to: Point) -> Point {
        let Some((walker, workspace)) = self.begin(table, profile) else { return from };
        walker.slide(from, to, &mut workspace.meter)
    }

    #[inline]
    pub(super) fn walker<'a>(&'a self, table: &'a Table, id: ProfileId) -> Option<Walker<'a>> {
        let profile = self.profiles.get(id.slot)?;
        let is_current = profile.serial == id.serial && profile.table == table.fingerprint;
        is_current.then_some(Walker { table, profile })
    }

    /// What a query needs, unless the id has lapsed.
    #[inline]
    pub(super) fn begin<'a>(
        &'a mut self,
        table: &'a Table,
        id: ProfileId,
    ) -> Option<(Walker<'a>, &'a mut Workspace)> {
        self.walker(table, id)?;
        self.profiles.touch(id.slot);
        Some((Walker { table, profile: &self.profiles[id.slot] }, &mut self.workspace))
    }
}

/// The caches and scratch space that queries work in.
#[derive(Debug, Default)]
pub(super) struct Workspace {
    /// By table and radius.
    networks: Cache<(u64, i64), Network, 8>,
    /// By profile.
    graphs: Cache<u64, Graph, 64>,
    fields: Fields,
    queue: Queue,
    pub meter: Meter,
    pub cover: Cover,
    /// Scratch space for a path, for goings, and for spots with their distances.
    pub path: Vec<Point>,
    pub goings: Vec<Going>,
    pub spots: Vec<(i64, Point)>,
}

impl Workspace {
    /// The search for ways to `goal`, as far as it has got.
    pub fn search<'a>(&'a mut self, walker: Walker<'a>, goal: Point) -> Search<'a> {
        let Profile { serial, table, radius, .. } = *walker.profile;
        let network =
            self.networks.entry((table, radius), |network| *network = Network::new(walker));
        let graph = self.graphs.entry(serial, |graph| graph.reset(network, walker));
        let field = self.fields.entry((serial, goal), |field| field.reset(goal, network, graph));
        Search { walker, network, graph, field, queue: &mut self.queue, meter: &mut self.meter }
    }
}
