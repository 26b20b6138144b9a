//! Questions about an open table that need no rule of movement.

use scn_ir::{Geometry, INCH, KindId, NONE, Site};
use scn_space::table::{Point, Shape, Table, ahead, bearing, distance, gap, in_arc, toward};

use super::Machine;
use crate::bytecode::LAST_RING;
use crate::fault::{Fault, nothing_there};
use crate::state::Unit;

/// The distance to something that is not on the table, or that no path reaches.
pub const FAR: i64 = 100_000 * INCH;

/// Something to measure to.
#[derive(Clone, Copy)]
enum Outline<'a> {
    Round(Point, i64),
    Terrain(&'a Shape),
}

impl Outline<'_> {
    #[inline]
    fn gap(self, other: Self) -> i64 {
        match (self, other) {
            (Self::Round(a, one), Self::Round(b, other)) => gap(a, one, b, other),
            (Self::Round(centre, radius), Self::Terrain(shape))
            | (Self::Terrain(shape), Self::Round(centre, radius)) => {
                (shape.distance_to(centre) - radius).max(0)
            }
            (Self::Terrain(a), Self::Terrain(b)) => distance(a.centre(), b.centre()),
        }
    }
}

pub fn point(value: i64) -> Result<Point, Fault> {
    Point::unpack(value).ok_or_else(|| nothing_there("a point on the table"))
}

impl<'a> Machine<'a> {
    #[inline]
    pub(super) fn table(&self) -> Result<&'a Table, Fault> {
        self.world.board(self.rules)?.table.as_ref().ok_or_else(|| nothing_there("an open table"))
    }

    /// A unit that the one who is looking sees.
    #[inline]
    pub(super) fn seen_unit(&self, unit: i64) -> Option<&Unit> {
        self.world.units.get(unit as usize).filter(|unit| self.context.eyes.sees(unit))
    }

    /// The centre and radius of a unit that is seen to be on the table.
    #[inline(always)]
    fn base(&self, unit: i64) -> Option<(Point, i64)> {
        self.seen_unit(unit).and_then(|unit| Some((Point::unpack(unit.at)?, unit.radius.into())))
    }

    #[inline(always)]
    fn outline(&self, site: Site, value: i64) -> Option<Outline<'a>> {
        match site {
            Site::Point => Point::unpack(value).map(|point| Outline::Round(point, 0)),
            Site::Unit => self.base(value).map(|(centre, radius)| Outline::Round(centre, radius)),
            Site::Place => self
                .table()
                .ok()?
                .features()
                .get(value as usize)
                .map(|feature| Outline::Terrain(&feature.shape)),
        }
    }

    #[inline(never)]
    pub(super) fn gap_between_units(&self, a: i64, b: i64) -> i64 {
        self.base(a).zip(self.base(b)).map_or(FAR, |(a, b)| gap(a.0, a.1, b.0, b.1))
    }

    #[inline(never)]
    pub(super) fn gap(&self, (one, a): (Site, i64), (other, b): (Site, i64)) -> i64 {
        self.outline(one, a).zip(self.outline(other, b)).map_or(FAR, |(a, b)| a.gap(b))
    }

    #[inline(never)]
    pub(super) fn geometry(
        &mut self,
        operation: Geometry,
        [a, b, c]: [i64; 3],
    ) -> Result<i64, Fault> {
        let table = self.table()?;
        let on_table = |point: Point| {
            let (x, y) = (
                i64::from(point.x).clamp(0, table.width()),
                i64::from(point.y).clamp(0, table.depth()),
            );
            Point::new(x, y).on(point.level).pack()
        };
        let feature = |place: i64| {
            table.features().get(place as usize).ok_or_else(|| nothing_there("a place"))
        };
        let (lists, found) = (&mut self.context.lists, &mut self.caches.table.features);
        let both = Point::unpack(a).zip(Point::unpack(b));
        Ok(match operation {
            Geometry::Width => table.width(),
            Geometry::Depth => table.depth(),
            Geometry::X => point(a)?.x.into(),
            Geometry::Y => point(a)?.y.into(),
            Geometry::Level => Point::unpack(a).map_or(0, |point| point.level.into()),
            Geometry::Facing => self.seen_unit(a).map_or(0, |unit| unit.facing.into()),
            Geometry::PartOf => self.world.board(self.rules)?.part_of(a),
            Geometry::Centre if a == NONE => NONE,
            Geometry::Centre => {
                feature(a).map(|feature| on_table(feature.shape.centre().on(feature.level)))?
            }
            Geometry::Closest => feature(a).and_then(|feature| {
                Ok(on_table(feature.shape.nearest_point(point(b)?).on(feature.level)))
            })?,
            Geometry::Under | Geometry::PlacesAt => {
                found.clear();
                Point::unpack(a).into_iter().for_each(|point| table.features_at(point, found));
                let mut places = found.iter().map(|&place| place as i64);
                if operation == Geometry::Under {
                    places.next().unwrap_or(NONE)
                } else {
                    lists.add(places)?
                }
            }
            Geometry::Inside => {
                Point::unpack(a).is_some_and(|point| is_inside(table, point, b)).into()
            }
            Geometry::Between => {
                found.clear();
                both.into_iter().for_each(|(a, b)| table.features_crossed(a, b, found));
                lists.add(found.iter().map(|&place| place as i64))?
            }
            Geometry::Spots => {
                let (feature, spots) = (feature(a)?, &mut self.caches.table.path);
                feature.shape.spots(b, spots);
                lists.add(
                    spots
                        .iter()
                        .filter(|&&spot| table.contains(spot))
                        .map(|spot| spot.on(feature.level).pack()),
                )?
            }
            Geometry::Gap(one, other) => self.gap((one, a), (other, b)),
            Geometry::Along => self.along(point(a)?, point(b)?)?,
            Geometry::Sees => {
                both.map_or(Ok(false), |(a, b)| self.sees_across(table, a, b))?.into()
            }
            Geometry::Bearing => bearing(point(a)?, point(b)?),
            Geometry::Point => on_table(Point::new(a, b).on(c.clamp(0, 7) as u8)),
            Geometry::Toward => on_table(toward(point(a)?, point(b)?, c)),
            Geometry::Ahead => on_table(ahead(point(a)?, b, c)),
            Geometry::InArc => {
                let facing =
                    self.seen_unit(a).and_then(|unit| Some((Point::unpack(unit.at)?, unit.facing)));
                facing
                    .zip(Point::unpack(c))
                    .is_some_and(|((from, facing), to)| in_arc(from, facing.into(), b, to))
                    .into()
            }
            Geometry::Route(_)
            | Geometry::Straight(_)
            | Geometry::CanStand(_)
            | Geometry::Travel(_) => self.ask_router(operation, [a, b, c])?,
        })
    }

    /// The units whose bases lie across a line, other than those that stand on its ends.
    fn along(&mut self, from: Point, to: Point) -> Result<i64, Fault> {
        let line = Shape::Line(vec![from, to]);
        let middle = toward(from, to, distance(from, to) / 2).pack();
        let near =
            self.units_near(None, None, Some(distance(from, to) / 2 + 1), (Site::Point, middle))?;
        let world = &*self.world;
        Ok(self.context.lists.retain(near, |id| {
            let unit = &world.units[id as usize];
            Point::unpack(unit.at).is_some_and(|at| {
                at != from && at != to && line.distance_to(at) < unit.radius.into()
            })
        }))
    }

    #[inline(never)]
    pub(super) fn ring(
        &mut self,
        kind: Option<KindId>,
        side: Option<i64>,
        ring: i64,
        (site, value): (Site, i64),
    ) -> Result<i64, Fault> {
        let mut ranked = std::mem::take(&mut self.caches.table.ranked);
        let (world, eyes, centre) = (&*self.world, self.context.eyes, self.outline(site, value));
        let (lookout, reach) = (world.lookout(eyes), |ring: i64| (2 * INCH) << ring);
        let inside = if ring == 0 { -1 } else { reach(ring - 1) };
        let mut rank = |id: u32| {
            let unit = &world.units[id as usize];
            if eyes.sees(unit) && unit.matches(self.rules, eyes, kind, side) {
                let gap =
                    self.outline(Site::Unit, id.into()).zip(centre).map_or(FAR, |(a, b)| a.gap(b));
                ranked.extend((gap > inside).then(|| (gap, lookout.handles[id as usize], id)));
            }
        };
        match centre {
            _ if ring == LAST_RING => lookout.roster.iter().copied().for_each(rank),
            Some(Outline::Round(centre, radius)) => world
                .crowds
                .iter()
                .for_each(|crowd| crowd.within(centre, reach(ring) + radius, &mut rank)),
            _ => {}
        }
        ranked.sort_unstable();
        self.context.fuel -= lookout.roster.len() as i64 / 32;
        let ring = self.context.lists.add(ranked.drain(..).map(|(.., id)| id.into()));
        self.caches.table.ranked = ranked;
        ring
    }

    /// The units within `reach` of a site or, with no reach, inside a place; by their handles.
    pub(super) fn units_near(
        &mut self,
        kind: Option<KindId>,
        side: Option<i64>,
        reach: Option<i64>,
        (site, value): (Site, i64),
    ) -> Result<i64, Fault> {
        let (rules, table, eyes, outline) =
            (self.rules, self.table()?, self.context.eyes, self.outline(site, value));
        let (world, lists) = (&*self.world, &mut self.context.lists);
        let (lookout, start) = (world.lookout(eyes), lists.items.len());
        let fits = |unit: &Unit| eyes.sees(unit) && unit.matches(rules, eyes, kind, side);
        match (outline, reach) {
            (Some(Outline::Round(centre, radius)), Some(reach @ 0..)) => {
                for crowd in &world.crowds {
                    crowd.within(centre, reach.min(FAR) + radius, |id| {
                        if fits(&world.units[id as usize]) {
                            lists.items.push(id.into());
                        }
                    });
                }
                let (found, handle) =
                    (&mut lists.items[start..], |&id: &i64| lookout.handles[id as usize]);
                if !found.is_sorted_by_key(handle) {
                    found.sort_unstable_by_key(handle);
                }
            }
            _ => {
                let is_there = |unit: &Unit| match (Point::unpack(unit.at), outline, reach) {
                    (Some(at), Some(outline), Some(reach)) => {
                        outline.gap(Outline::Round(at, unit.radius.into())) <= reach
                    }
                    (Some(at), _, None) => is_inside(table, at, value),
                    (at, _, reach) => at.is_none() && reach.is_none() && value == NONE,
                };
                let listed = lookout.roster.iter().map(|&id| (id, &world.units[id as usize]));
                lists.items.extend(
                    listed
                        .filter(|(_, unit)| fits(unit) && is_there(unit))
                        .map(|(id, _)| i64::from(id)),
                );
            }
        }
        self.context.fuel -= lookout.roster.len() as i64 / 8;
        self.context.lists.since(start)
    }
}

fn is_inside(table: &Table, point: Point, place: i64) -> bool {
    use scn_space::table::Role;
    table.features().get(place as usize).is_some_and(|feature| {
        (point.level == feature.level || (feature.role == Role::Stairs && point.level == 0))
            && feature.shape.contains(point)
    })
}
