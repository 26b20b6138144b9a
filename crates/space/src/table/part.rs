//! Features broken into the units that queries test.

use super::segment::{Segment, encloses, nearest_on};
use super::vector::Vector;
use super::{Feature, Shape};

/// A whole area, or one straight stretch of a line.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub form: Form,
    pub feature: usize,
    /// The levels that it is on, one bit each.
    pub levels: u8,
}

#[derive(Clone, Debug)]
pub(super) enum Form {
    Edge(Segment),
    Disc { centre: Vector, radius: i64 },
    Polygon(Box<[Segment]>),
}

impl Part {
    pub fn all_of(index: usize, feature: &Feature) -> impl Iterator<Item = Self> {
        let forms = match feature.shape {
            Shape::Line(_) => feature.shape.edges().map(Form::Edge).collect(),
            Shape::Polygon(_) => vec![Form::Polygon(feature.shape.edges().collect())],
            Shape::Circle { centre, radius } => vec![Form::Disc { centre: centre.into(), radius }],
        };
        forms.into_iter().map(move |form| Self { form, feature: index, levels: feature.levels() })
    }
}

impl Form {
    /// Whether this is an area with `point` in it.
    #[inline]
    pub fn surrounds(&self, point: Vector) -> bool {
        match self {
            Self::Edge(_) => false,
            Self::Disc { centre, radius } => (point - *centre).square() <= radius * radius,
            Self::Polygon(edges) => encloses(edges.iter().copied(), point),
        }
    }

    /// Whether `point` is inside, or less than `reach` away.
    #[inline]
    pub fn is_within(&self, reach: i64, point: Vector) -> bool {
        match self {
            Self::Edge(edge) => edge.passes_within(reach, point),
            Self::Disc { centre, radius } => (point - *centre).shorter_than(radius + reach),
            Self::Polygon(edges) => {
                edges.iter().any(|edge| edge.passes_within(reach, point)) || self.surrounds(point)
            }
        }
    }

    /// Whether `line` touches it, for a line that does not start or end in it.
    #[inline]
    pub fn cuts(&self, line: Segment) -> bool {
        match self {
            Self::Edge(edge) => line.is_cut_by(*edge),
            Self::Disc { centre, radius } => line.passes_within(radius + 1, *centre),
            Self::Polygon(edges) => edges.iter().any(|&edge| line.is_cut_by(edge)),
        }
    }

    /// Visits the spot nearest to `point` on each side, with a direction square to that side.
    pub fn each_face(&self, point: Vector, mut visit: impl FnMut(Vector, Vector)) {
        let mut visit_edge = |edge: &Segment| visit(edge.nearest(point), edge.way().left());
        match self {
            Self::Edge(edge) => visit_edge(edge),
            Self::Polygon(edges) => edges.iter().for_each(visit_edge),
            Self::Disc { .. } => {
                let (spot, outward) = self.exit(point);
                visit(spot, outward);
            }
        }
    }

    /// The spot on the outline that is nearest to `point`, and the way from there out of the form
    /// on `point`'s side.
    pub fn exit(&self, point: Vector) -> (Vector, Vector) {
        let edges = match self {
            Self::Edge(edge) => std::slice::from_ref(edge),
            Self::Polygon(edges) => edges,
            Self::Disc { centre, radius } => {
                let outward = if point == *centre { Vector::new(0, -1) } else { point - *centre };
                return (*centre + outward.resized(*radius), outward);
            }
        };
        let spot = nearest_on(edges.iter().copied(), point).unwrap_or(point);
        let mut outward = if self.surrounds(point) { spot - point } else { point - spot };
        // So near the outline, rounding decides the direction: go square to the edge instead.
        if outward.shorter_than(16)
            && let Some(edge) = edges.iter().find(|edge| edge.passes_within(4, spot))
        {
            let left = edge.way().left().resized(64);
            let go_right = match self {
                Self::Edge(_) => edge.side(point) > 0,
                _ => self.surrounds(spot + left),
            };
            outward = if go_right { -left } else { left };
        }
        (spot, outward)
    }
}
