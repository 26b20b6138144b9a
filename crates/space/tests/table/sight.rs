//! Line of sight on the ground.

use std::sync::LazyLock;

use proptest::prelude::*;
use scn_space::table::*;

use crate::layouts::*;
use crate::{point_on, seeded};

fn sees(layout: &Layout, a: Point, b: Point) -> bool {
    layout.table().sees(a, b, &layout.opaque)
}

#[test]
fn touching_a_wall_blocks_but_standing_on_it_does_not() {
    let wall = Layout::default().with(line(&[(10.0, 10.0), (20.0, 10.0)]), Going::Blocked);
    assert!(!sees(&wall, at(15.0, 5.0), at(15.0, 15.0)), "across");
    assert!(!sees(&wall, at(5.0, 15.0), at(15.0, 5.0)), "grazing the end");
    assert!(!sees(&wall, at(5.0, 10.0), at(25.0, 10.0)), "along");
    assert!(sees(&wall, at(5.0, 10.0), at(9.0, 10.0)), "in line with it");
    assert!(sees(&wall, at(15.0, 10.0), at(15.0, 15.0)), "from on it");
}

#[test]
fn a_shut_door_leaves_no_crack() {
    let mut house = Layout::default().with_house(rectangle(10.0, 10.0, 6.0, 6.0), &[(13.0, 10.0)]);
    assert!(sees(&house, at(13.0, 5.0), at(13.0, 13.0)));
    house.shut(1);
    for x in [13.0, 12.25, 13.75] {
        assert!(!sees(&house, at(x, 5.0), at(x, 13.0)));
    }
}

#[test]
fn a_wood_is_seen_into_but_not_through() {
    for shape in [circle(10.0, 10.0, 3.0), rectangle(7.0, 7.0, 6.0, 6.0)] {
        let wood = Layout::default().with(shape, Going::Slow(200));
        assert!(sees(&wood, at(2.0, 10.0), at(12.0, 10.0)));
        assert!(!sees(&wood, at(2.0, 10.0), at(14.0, 10.0)));
        assert!(!sees(&wood, at(2.0, 7.0), at(14.0, 7.0)), "grazing");
    }
}

#[test]
fn features_are_listed_at_a_point_and_along_a_line() {
    let table = Layout::default()
        .with(rectangle(0.0, 0.0, 20.0, 20.0), Going::Free)
        .with(circle(5.0, 5.0, 2.0), Going::Free)
        .with(line(&[(9.0, 0.0), (10.0, 9.0), (11.0, 0.0)]), Going::Free)
        .table();
    let mut found = Vec::new();
    table.features_at(at(5.0, 5.0), &mut found);
    assert_eq!(found, [1, 0]);
    table.features_crossed(at(8.0, 5.0), at(15.0, 5.0), &mut found);
    assert_eq!(found, [0, 2]);
}

static TOWN: LazyLock<Table> = LazyLock::new(|| town().table());

/// Whether the segment passes through one of the line's, by a plain scan.
pub fn passes_through(shape: &Shape, a: Point, b: Point) -> bool {
    let side = |a: Point, b: Point, c: Point| {
        (i64::from(b.x - a.x) * i64::from(c.y - a.y) - i64::from(b.y - a.y) * i64::from(c.x - a.x))
            .signum()
    };
    let crosses = |p, q| side(a, b, p) != side(a, b, q) && side(p, q, a) * side(p, q, b) < 0;
    matches!(shape, Shape::Line(points) if points.windows(2).any(|pair| crosses(pair[0], pair[1])))
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn sight_is_the_same_from_both_ends(
        a in point_on(72, 48),
        b in point_on(72, 48),
        level in 0..2u8,
        opaque in prop::collection::vec(prop::bool::weighted(0.2), 160),
    ) {
        let b = b.on(level);
        prop_assert_eq!(TOWN.sees(a, b, &opaque), TOWN.sees(b, a, &opaque));
    }

    #[test]
    fn no_wall_is_missed(a in point_on(72, 48), b in point_on(72, 48)) {
        let mut crossed = Vec::new();
        TOWN.features_crossed(a, b, &mut crossed);
        for (index, feature) in TOWN.features().iter().enumerate() {
            if passes_through(&feature.shape, a, b) {
                let only_this: Vec<bool> = (0..=index).map(|other| other == index).collect();
                prop_assert!(crossed.contains(&index) && !TOWN.sees(a, b, &only_this));
            }
        }
    }
}
