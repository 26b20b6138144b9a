//! Points, bearings, shapes and openings.

use proptest::prelude::*;
use scn_space::table::*;

use crate::layouts::*;
use crate::{assert_about, point_on, seeded};

#[test]
fn bearings_run_clockwise_from_north() {
    let centre = at(10.0, 10.0);
    let compass = [at(10.0, 2.0), at(12.0, 8.0), at(15.0, 10.0), at(10.0, 11.0), at(9.0, 10.0)];
    assert_eq!(compass.map(|point| bearing(centre, point)), [0, 45, 90, 180, 270].map(Degrees));
    assert_eq!(ahead(centre, Degrees(-90), Length::inches(3)), at(7.0, 10.0));
    for degrees in 0..360 {
        let point = ahead(centre, Degrees(degrees), Length::inches(6));
        assert_eq!(bearing(centre, point), Degrees(degrees));
        assert!((6 * INCH - 3..=6 * INCH).contains(&distance(centre, point).0));
    }
}

#[test]
fn an_arc_includes_its_edges() {
    let centre = at(10.0, 10.0);
    for (facing, width) in [(0, 90), (350, 180), (77, 270), (200, 0)] {
        for degrees in 0..360 {
            let off = (degrees - facing + 540_i64) % 360 - 180;
            let target = ahead(centre, Degrees(degrees), Length::inches(5));
            assert_eq!(
                in_arc(centre, Degrees(facing), Degrees(width), target),
                2 * off.abs() <= width,
                "{degrees}"
            );
        }
    }
}

#[test]
fn the_centre_of_a_concave_area_is_inside_it() {
    let corners =
        [(0., 0.), (2., 0.), (2., 8.), (8., 8.), (8., 0.), (10., 0.), (10., 10.), (0., 10.)];
    assert!(polygon(&corners).contains(polygon(&corners).centre()));
    assert_eq!(rectangle(2.0, 2.0, 4.0, 6.0).centre(), at(4.0, 5.0));
    assert_eq!(line(&[(0.0, 0.0), (2.0, 0.0), (2.0, 6.0)]).centre(), at(2.0, 2.0));
}

#[test]
fn spots_fill_an_area_and_follow_a_line() {
    let mut spots = Vec::new();
    rectangle(0.0, 0.0, 4.0, 2.0).spots(Length::inches(2), &mut spots);
    assert_eq!(spots, [at(1.0, 1.0), at(3.0, 1.0)]);
    line(&[(0.0, 0.0), (2.0, 0.0), (2.0, 2.0)]).spots(Length::inches(2), &mut spots);
    assert_eq!(spots, [at(1.0, 0.0), at(2.0, 1.0)]);
}

#[test]
fn an_opening_slides_away_from_a_corner() {
    let (walls, doors) =
        walls_around(&rectangle(0.0, 0.0, 6.0, 4.0), &[(at(5.9, -1.0), Length::inches(2))])
            .unwrap();
    assert_eq!(doors, [line(&[(4.0, 0.0), (6.0, 0.0)])]);
    assert_eq!(walls, [line(&[(6.0, 0.0), (6.0, 4.0), (0.0, 4.0), (0.0, 0.0), (4.0, 0.0)])]);
}

#[test]
fn a_gate_cuts_a_line_in_two() {
    let wall = line(&[(0.0, 5.0), (20.0, 5.0)]);
    let (walls, gates) = walls_around(&wall, &[(at(10.0, 6.0), Length::inches(4))]).unwrap();
    assert_eq!(walls, [line(&[(0.0, 5.0), (8.0, 5.0)]), line(&[(12.0, 5.0), (20.0, 5.0)])]);
    assert_about(gates[0].distance_to(at(5.0, 9.0)).0, 5.0, 0.0);
}

#[test]
fn faulty_openings_are_named() {
    let house = rectangle(0.0, 0.0, 6.0, 4.0);
    let fault =
        |second| walls_around(&house, &[(at(2.0, 0.0), Length::inches(1)), second]).unwrap_err();
    assert_eq!(
        fault((at(2.5, 0.0), Length::inches(1))),
        LayoutError { index: Some(1), flaw: Flaw::OpeningsOverlap }
    );
    assert_eq!(fault((at(2.0, 4.0), Length::ZERO)).flaw, Flaw::OpeningWithoutWidth);
    assert_eq!(fault((at(2.0, 4.0), Length::inches(30))).flaw, Flaw::OpeningTooWide);
}

#[test]
fn faulty_terrain_is_refused() {
    let flaw = |feature| {
        Table::new(Length::inches(24), Length::inches(24), vec![feature]).unwrap_err().flaw
    };
    let plain = |shape| flaw(Feature::plain(shape));
    assert_eq!(plain(polygon(&[(0.0, 0.0), (1.0, 1.0), (2.0, 2.0)])), Flaw::NoArea);
    assert_eq!(
        plain(polygon(&[(0.0, 0.0), (2.0, 2.0), (2.0, 0.0), (0.0, 2.0)])),
        Flaw::CrossesItself
    );
    assert_eq!(plain(line(&[(1.0, 1.0), (1.0, 1.0)])), Flaw::NoLength);
    assert_eq!(plain(circle(1.0, 1.0, 0.0)), Flaw::NoRadius);
    assert_eq!(plain(circle(30.0, 1.0, 1.0)), Flaw::OffTable);
    let deck = Feature { role: Role::Deck, ..Feature::plain(circle(5.0, 5.0, 1.0)) };
    assert_eq!(flaw(deck), Flaw::RaisedOnGround);
    let too_long = Table::new(Length::inches(481), Length::inches(1), Vec::new()).unwrap_err();
    assert_eq!(too_long.to_string(), "each side of a table must be over 0 and at most 40ft");
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn packing_keeps_a_point(point in point_on(480, 480), level in 0..=MAX_LEVEL) {
        let packed = point.on(level).pack();
        prop_assert!(packed >= 0);
        prop_assert_eq!(Point::unpack(packed), Some(point.on(level)));
        prop_assert_eq!(Point::unpack(-1 - packed), None);
    }

    #[test]
    fn toward_never_overshoots(
        a in point_on(72, 48),
        b in point_on(72, 48),
        length in -9 * INCH..9 * INCH,
    ) {
        prop_assume!(a != b);
        let moved = distance(a, toward(a, b, Length(length)));
        prop_assert!((length.abs() - 3..=length.abs()).contains(&moved.0));
    }

    #[test]
    fn an_area_contains_its_nearest_point(point in point_on(72, 48)) {
        for area in
            town().features.iter().map(|feature| &feature.shape).filter(|shape| shape.is_area())
        {
            prop_assert!(area.contains(area.nearest_point(point)));
        }
    }

    #[test]
    fn the_terrain_index_agrees_with_a_scan(point in point_on(72, 48)) {
        static TOWN: std::sync::LazyLock<Table> = std::sync::LazyLock::new(|| town().table());
        let holds = |feature: &Feature| {
            feature.role != Role::Deck && feature.shape.is_area() && feature.shape.contains(point)
        };
        let expected: Vec<usize> =
            (0..TOWN.features().len()).filter(|&i| holds(&TOWN.features()[i])).collect();
        let mut found = Vec::new();
        TOWN.features_at(point, &mut found);
        found.sort_unstable();
        prop_assert_eq!(found, expected);
    }
}
