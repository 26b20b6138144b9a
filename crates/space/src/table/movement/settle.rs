//! Finding room for a base among other figures.

use super::cover::Spokes;
use super::router::{ProfileId, Router, Workspace};
use super::walker::Walker;
use crate::table::angle::{heading, turned};
use crate::table::crowd::HAIR;
use crate::table::vector::{FAR, Vector};
use crate::table::{CONTACT, Crowd, Ignored, Length, MAX_RADIUS, Point, Table, distance};

impl Router {
    /// About the closest spot to `near`, on its level and at most `max_distance` away, where the
    /// base [can stand](Self::can_stand), overlaps no base but those ignored, and has no blocked
    /// feature between it and `near`.
    ///
    /// It is `near` itself if that is free. Otherwise spots are tried in rings, half a radius apart
    /// at first and wider farther out, so a hole that the base only just fits may be missed.
    pub fn free_spot(
        &mut self,
        table: &Table,
        profile: ProfileId,
        crowd: &Crowd,
        ignored: impl Ignored,
        near: Point,
        Length(max_distance): Length,
    ) -> Option<Point> {
        let (walker, Workspace { cover, .. }) = self.begin(table, profile)?;
        let mut free_space = FreeSpace { walker, crowd, ignored, anchor: near, last_in_way: None };
        if free_space.has_space_at(near) {
            return Some(near);
        }
        let (radius, centre) = (walker.profile.radius, Vector::from(near));
        let reach = Some(max_distance.min(FAR)).filter(|&reach| reach > 0)?;
        // Stepping just clear of what is in the way is exact, so it beats any farther ring.
        let aside = free_space.step_aside().filter(|&spot| distance(near, spot).0 <= reach);
        let aside = aside.filter(|&spot| free_space.has_space_at(spot));
        let reach = aside.map_or(reach, |spot| distance(near, spot).0 - 1);
        let (mut ring, mut gathered) = (0, 0);
        while ring < reach {
            let step = if ring < 2 * radius { radius / 2 } else { radius.max(ring / 16) };
            ring = (ring + step + HAIR).min(reach);
            if ring > gathered {
                gathered = (2 * ring).max(4 * radius).min(reach);
                cover.gather(crowd, ignored, near, radius, gathered);
            }
            let try_spoke = |angle| free_space.try_spot(centre + heading(angle, ring));
            if let Some(spot) = cover.find(Spokes::clockwise(ring / step), ring, try_spoke) {
                return Some(spot);
            }
        }
        aside
    }

    /// The spot nearest to `from`, to within five degrees round the target, where the base touches
    /// the target's on its level, [can stand](Self::can_stand), overlaps no base but those ignored,
    /// and has no blocked feature between it and the target.
    ///
    /// It is `from` itself if that is such a spot. Whether the base can get there is not checked.
    #[allow(clippy::too_many_arguments, reason = "each is a separate fact about the move")]
    pub fn contact_spot(
        &mut self,
        table: &Table,
        profile: ProfileId,
        crowd: &Crowd,
        ignored: impl Ignored,
        from: Point,
        target_point: Point,
        Length(target_radius): Length,
    ) -> Option<Point> {
        let (walker, Workspace { cover, .. }) = self.begin(table, profile)?;
        let mut free_space =
            FreeSpace { walker, crowd, ignored, anchor: target_point, last_in_way: None };
        let touching = walker.profile.radius + target_radius.clamp(0, MAX_RADIUS);
        let is_touching = (touching..=touching + CONTACT).contains(&distance(from, target_point).0);
        if is_touching && from.level == target_point.level && free_space.has_space_at(from) {
            return Some(from);
        }
        let centre = Vector::from(target_point);
        let (ring, facing) = (touching + HAIR, away(centre, from.into(), touching + HAIR));
        free_space.try_spot(centre + facing).or_else(|| {
            cover.gather(crowd, ignored, target_point, walker.profile.radius, ring);
            cover.face(facing, ring);
            let try_spoke = |angle| free_space.try_spot(centre + turned(facing, angle));
            cover.find(Spokes::fanning_out(), ring, try_spoke)
        })
    }
}

/// Tests spots round an anchor for one figure.
struct FreeSpace<'a, I> {
    walker: Walker<'a>,
    crowd: &'a Crowd,
    ignored: I,
    anchor: Point,
    /// The base that covered the last spot: its centre, and how far from that the figure must keep.
    last_in_way: Option<(Vector, i64)>,
}

impl<I: Ignored> FreeSpace<'_, I> {
    /// The spot on the anchor's level, if the figure has space there.
    fn try_spot(&mut self, spot: Vector) -> Option<Point> {
        Some(spot.on(self.anchor.level)).filter(|&spot| self.has_space_at(spot))
    }

    fn has_space_at(&mut self, spot: Point) -> bool {
        let radius = self.walker.profile.radius;
        let in_way = self.crowd.overlapped(spot, radius, self.ignored);
        if let Some((centre, size)) = in_way.and_then(|id| self.crowd.get(id)) {
            self.last_in_way = Some((centre.into(), size.0 + radius));
            return false;
        }
        self.walker.can_stand(spot)
            && (spot == self.anchor || !self.walker.is_walled_off(self.anchor, spot))
    }

    /// The spot just clear of what covers the anchor, once the anchor has been tested.
    fn step_aside(&self) -> Option<Point> {
        let clear = self.last_in_way.map_or(self.anchor, |(centre, apart)| {
            (centre + away(centre, self.anchor.into(), apart + HAIR)).on(self.anchor.level)
        });
        self.walker.eased(clear)
    }
}

/// A displacement of `length` from `centre` toward `point`, or north if they are the same.
fn away(centre: Vector, point: Vector, length: i64) -> Vector {
    if point == centre { heading(0, length) } else { (point - centre).resized(length) }
}
