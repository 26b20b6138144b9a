//! What is known about the legs between waypoints, shared by all profiles with one size of base.
//!
//! Profiles mostly differ in a few features, such as doors. The network learns which those are, and
//! keeps the cost of every leg that touches none of them. A new combination of open and shut doors
//! then costs only the legs through doorways.

use super::layout::lay_out;
use super::price::{Meter, Roads};
use super::profile::Going;
use super::rough::RoughMap;
use super::walker::{Hindrance, Walker};
use super::waypoint::{Purpose, Waypoint};
use crate::table::index::PartSet;

#[derive(Debug, Default)]
pub(super) struct Network {
    pub waypoints: Vec<Waypoint>,
    pub purposes: Vec<Purpose>,
    pub map: RoughMap,
    /// For each waypoint, the legs that suit both their ends and are not known to be always closed.
    leads: Vec<Option<Vec<Lead>>>,
    /// For each feature, its going if that has been the same in every profile so far.
    constant: Vec<Option<Going>>,
    /// The parts of the other features.
    changeable: PartSet,
    /// The serial number of the profile that `constant` was last compared with.
    compared_with: u64,
}

#[derive(Clone, Copy, Debug)]
struct Lead {
    to: u16,
    verdict: Verdict,
}

#[derive(Clone, Copy, Debug)]
enum Verdict {
    Unknown,
    Costs(i64),
    /// It touches a changeable feature.
    Varies,
}

impl Network {
    pub fn new(walker: Walker<'_>) -> Self {
        let (waypoints, purposes): (Vec<_>, _) =
            lay_out(walker.table, walker.profile.radius).into_iter().unzip();
        Self {
            leads: vec![None; waypoints.len()],
            map: RoughMap::new(&waypoints),
            waypoints,
            purposes,
            constant: walker.profile.goings.iter().copied().map(Some).collect(),
            changeable: PartSet::default(),
            compared_with: walker.profile.serial,
        }
    }

    /// Visits the end and cost of each open leg from a waypoint to those that are `wanted`.
    pub fn each_leg(
        &mut self,
        from: usize,
        wanted: impl Fn(usize) -> bool,
        walker: Walker<'_>,
        meter: &mut Meter,
        mut visit: impl FnMut(u16, i64),
    ) {
        self.notice_changes(walker);
        let Self { waypoints, leads, constant, changeable, .. } = self;
        let here = &waypoints[from];
        leads[from].get_or_insert_with(|| leads_from(here, waypoints)).retain_mut(|lead| {
            if !wanted(lead.to.into()) {
                return true;
            }
            let there = waypoints[usize::from(lead.to)].point;
            let leg = match lead.verdict {
                Verdict::Costs(cost) => Ok(cost),
                _ => walker.leg(there, here.point, Roads::Ignored, meter),
            };
            match (lead.verdict, leg) {
                (_, Err(Hindrance::Obstacle(feature))) if constant[feature].is_some() => {
                    return false;
                }
                (Verdict::Unknown, Ok(cost)) if !walker.touches(there, here.point, changeable) => {
                    lead.verdict = Verdict::Costs(cost);
                }
                (Verdict::Unknown, Err(_)) if !walker.touches(there, here.point, changeable) => {
                    return false;
                }
                (Verdict::Unknown, _) => lead.verdict = Verdict::Varies,
                _ => {}
            }
            if let Ok(cost) = leg {
                visit(lead.to, cost);
            }
            true
        });
    }

    /// Forgets all verdicts if a feature turns out to change, which each can do only once.
    fn notice_changes(&mut self, walker: Walker<'_>) {
        if std::mem::replace(&mut self.compared_with, walker.profile.serial)
            == walker.profile.serial
        {
            return;
        }
        let mut has_changed = false;
        for (constant, going) in self.constant.iter_mut().zip(&walker.profile.goings) {
            has_changed |= constant.take_if(|constant| constant != going).is_some();
        }
        if has_changed {
            self.changeable =
                PartSet::of(&walker.table.parts, |part| self.constant[part.feature].is_none());
            self.leads.fill(None);
        }
    }
}

fn leads_from(here: &Waypoint, waypoints: &[Waypoint]) -> Vec<Lead> {
    let could_follow = |there: &Waypoint| {
        if here.flat() == there.flat() {
            here.point.level != there.point.level
        } else {
            here.suits(there.flat(), there.point.level)
                && there.suits(here.flat(), here.point.level)
        }
    };
    let leads = waypoints.iter().zip(0..).filter(|(there, _)| could_follow(there));
    leads.map(|(_, to)| Lead { to, verdict: Verdict::Unknown }).collect()
}
