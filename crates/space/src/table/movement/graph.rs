//! The open legs for one profile, worked out as searches come to need them.

use std::ops::Range;

use super::network::Network;
use super::price::Meter;
use super::rough::{LANES, NEVER, Rough};
use super::walker::Walker;

#[derive(Debug, Default)]
pub(super) struct Graph {
    /// For each waypoint, 0 if it serves the profile and otherwise [`NEVER`].
    pub barred: Vec<Rough>,
    /// For each waypoint, where its links are, once they are known.
    rows: Vec<Option<Range<u32>>>,
    links: Vec<Link>,
}

/// An open leg. It always costs something.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub to: u16,
    pub cost: i64,
}

impl Graph {
    pub fn reset(&mut self, network: &Network, walker: Walker<'_>) {
        let all = network.waypoints.iter().zip(&network.purposes);
        let serving = all.map(|(waypoint, purpose)| purpose.serves(walker, waypoint.point));
        self.barred.clear();
        self.barred.extend(serving.map(|serves| if serves { 0 } else { NEVER }));
        self.barred.resize(self.barred.len().next_multiple_of(LANES), NEVER);
        self.rows.clear();
        self.rows.resize(network.waypoints.len(), None);
        self.links.clear();
    }

    pub fn links(
        &mut self,
        from: u16,
        network: &mut Network,
        walker: Walker<'_>,
        meter: &mut Meter,
    ) -> &[Link] {
        let Self { barred, rows, links, .. } = self;
        let row = rows[usize::from(from)].get_or_insert_with(|| {
            let start = links.len() as u32;
            let add = |to, cost| links.push(Link { to, cost });
            network.each_leg(from.into(), |to| barred[to] != NEVER, walker, meter, add);
            start..links.len() as u32
        });
        &links[row.start as usize..row.end as usize]
    }
}
