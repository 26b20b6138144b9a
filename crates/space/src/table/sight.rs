//! Line of sight.

use super::part::Part;
use super::segment::Segment;
use super::{Point, Table};

impl Table {
    /// Whether the straight line between `a` and `b` is clear. It is the same from both ends.
    ///
    /// `opaque` says, by index, which features block sight; those past its end do not.
    ///
    /// - **Lines.** An opaque line blocks if the line of sight touches it at all. Grazing its end
    ///   or running along it is enough, so nothing is seen through a joint. A figure whose centre
    ///   is exactly on it sees to both sides.
    /// - **Areas.** An opaque area blocks if the line of sight touches it and neither figure is in
    ///   it: one sees into a wood and out of it, but not through it.
    /// - **Heights.** Only what is on the higher figure's level can block. So a figure at or above
    ///   an obstacle's top sees and is seen over it, and figures see under what stands above both.
    /// - **Decks.** A figure under a deck neither sees nor is seen by any figure on a higher level.
    ///   Otherwise decks and stairs never block, whatever `opaque` says.
    pub fn sees(&self, a: Point, b: Point, opaque: &[bool]) -> bool {
        let (low, high) = if a.level <= b.level { (a, b) } else { (b, a) };
        if low.level < high.level && self.is_under_deck(low) {
            return false;
        }
        let line = Segment::new(a, b);
        let blocks = |Part { form, feature, .. }: &Part| {
            opaque.get(*feature) == Some(&true)
                && form.cuts(line)
                && !form.surrounds(line.start)
                && !form.surrounds(line.end)
        };
        self.near(line, 0).find(&self.upright, high.level_bit(), blocks).is_none()
    }

    fn is_under_deck(&self, point: Point) -> bool {
        let above = u8::MAX.checked_shl(u32::from(point.level) + 1).unwrap_or(0);
        let covers = |part: &Part| part.form.surrounds(point.into());
        self.near_point(point, 0).find(&self.decks, above, covers).is_some()
    }
}
