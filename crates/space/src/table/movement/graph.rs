//! The legs between waypoints, worked out as searches come to need them.

use std::ops::Range;

use super::price::Meter;
use super::profile::Going;
use super::walker::{Hindrance, Roads, Walker};
use super::waypoints::{Waypoint, waypoints};
use crate::table::Table;

/// What all profiles with the same size of base share.
#[derive(Debug, Default)]
pub(super) struct Network {
    pub waypoints: Vec<Waypoint>,
    /// For each waypoint, the legs that suit both their ends, whether or not they are open.
    leads: Vec<Option<Box<[Lead]>>>,
}

#[derive(Clone, Copy, Debug)]
struct Lead {
    to: u16,
    /// The feature that last closed this leg. While it stays blocked, the leg needs no test, so a
    /// door that opens or shuts costs little more than the legs that are open.
    obstacle: Option<u16>,
}

impl Network {
    pub fn new(table: &Table, radius: i64) -> Self {
        let waypoints = waypoints(table, radius);
        Self { leads: vec![None; waypoints.len()], waypoints }
    }
}

fn leads_from(waypoints: &[Waypoint], from: &Waypoint) -> Box<[Lead]> {
    let could_follow = |to: &Waypoint| {
        if from.at == to.at {
            from.level != to.level
        } else {
            from.suits(to.at, to.level) && to.suits(from.at, from.level)
        }
    };
    let leads = waypoints.iter().zip(0..).filter(|(to, _)| could_follow(to));
    leads.map(|(_, to)| Lead { to, obstacle: None }).collect()
}

/// The open legs for one profile.
#[derive(Debug, Default)]
pub(super) struct Graph {
    /// The waypoints that serve the profile.
    pub members: Vec<u16>,
    is_member: Vec<bool>,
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
        self.is_member.clear();
        self.is_member.extend(network.waypoints.iter().map(|waypoint| waypoint.serves(walker)));
        self.members.clear();
        self.members.extend(self.is_member.iter().zip(0..).filter_map(|(is, at)| is.then_some(at)));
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
        let from = usize::from(from);
        let row =
            self.rows[from].clone().unwrap_or_else(|| self.link(from, network, walker, meter));
        &self.links[row.start as usize..row.end as usize]
    }

    fn link(
        &mut self,
        from: usize,
        network: &mut Network,
        walker: Walker<'_>,
        meter: &mut Meter,
    ) -> Range<u32> {
        let Network { waypoints, leads } = network;
        let (start, here) = (self.links.len() as u32, &waypoints[from]);
        let is_blocked =
            |feature: u16| walker.profile.goings[usize::from(feature)] == Going::Blocked;
        for lead in leads[from].get_or_insert_with(|| leads_from(waypoints, here)) {
            let to = usize::from(lead.to);
            if lead.obstacle.is_some_and(is_blocked) || !self.is_member[to] {
                continue;
            }
            match walker.leg(waypoints[to].point(), here.point(), Roads::Ignored, meter) {
                Ok(cost) => self.links.push(Link { to: lead.to, cost }),
                Err(Hindrance::Obstacle(feature)) => lead.obstacle = feature.try_into().ok(),
                Err(Hindrance::Drop) => {}
            }
        }
        self.rows[from].insert(start..self.links.len() as u32).clone()
    }
}
