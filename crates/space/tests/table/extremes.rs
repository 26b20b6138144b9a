//! No input, however odd, panics or hangs.

use proptest::prelude::*;
use scn_space::table::*;

use crate::seeded;

fn length() -> impl Strategy<Value = i64> {
    let edges = vec![i64::MIN, -1, 0, 1, 2, MAX_SIDE, i64::from(i32::MAX), i64::MAX];
    prop_oneof![prop::sample::select(edges), 0..3 * INCH, 0..MAX_SIDE]
}

fn point() -> impl Strategy<Value = Point> {
    let coordinate = || {
        prop_oneof![
            1 => prop::sample::select(vec![i32::MIN, -500_000_000, 500_000_000, i32::MAX]),
            2 => -2..4,
            4 => (0..12).prop_map(|inches| inches * INCH as i32),
            2 => 0..MAX_SIDE as i32,
        ]
    };
    let level = prop_oneof![8 => Just(0), 3 => Just(1), 1 => any::<u8>()];
    (coordinate(), coordinate(), level).prop_map(|(x, y, level)| Point { x, y, level })
}

fn shape() -> impl Strategy<Value = Shape> {
    prop_oneof![
        prop::collection::vec(point(), 0..6).prop_map(Shape::Polygon),
        prop::collection::vec(point(), 0..6).prop_map(Shape::Line),
        (point(), length()).prop_map(|(centre, radius)| Shape::Circle { centre, radius }),
    ]
}

fn feature() -> impl Strategy<Value = Feature> {
    let role = prop::sample::select(vec![Role::Plain, Role::Plain, Role::Deck, Role::Stairs]);
    let small = || prop_oneof![9 => 0..2u8, 1 => any::<u8>()];
    (shape(), small(), small(), role).prop_map(|(shape, level, storeys, role)| Feature {
        shape,
        level,
        storeys,
        role,
    })
}

fn going() -> impl Strategy<Value = Going> {
    let percent = prop_oneof![0..300u32, any::<u32>()];
    prop_oneof![
        Just(Going::Blocked),
        Just(Going::Shut),
        percent.prop_map(Going::Slow),
        length().prop_map(|toll| Going::Toll(Length(toll)))
    ]
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn shapes_take_anything(
        shape in shape(),
        a in point(),
        b in point(),
        m in length(),
        n in length(),
    ) {
        let _ = (Point::unpack(m), a.pack(), toward(a, b, Length(m)), bearing(a, b), ahead(a, Degrees(m), Length(n)));
        let _ = (in_arc(a, Degrees(m), Degrees(n), b), gap(a, Length(m), b, Length(n)), shape.distance_to(a), shape.centre());
        let _ = walls_around(&shape, &[(a, Length(m))]);
        let _ = walls_around(&shape, &[(a, Length(m)), (b, Length(n))]);
        let mut spots = Vec::new();
        shape.spots(Length(m), &mut spots);
        prop_assert!((1..=11_000).contains(&spots.len()));
    }

    #[test]
    fn tables_take_anything(
        mut features in prop::collection::vec(feature(), 0..16),
        goings in prop::collection::vec(going(), 0..8),
        side in prop::sample::select(vec![1, 12 * INCH, MAX_SIDE]),
        a in point(),
        b in point(),
        radius in length(),
        m in length(),
        n in length(),
    ) {
        let table = loop {
            match Table::new(Length(side), Length(side), features.clone()) {
                Ok(table) => break table,
                Err(error) => features.remove(error.index.unwrap()),
            };
        };
        prop_assert_eq!(table.sees(a, b, &[true; 4]), table.sees(b, a, &[true; 4]));
        table.features_at(a, &mut Vec::new());
        table.features_crossed(a, b, &mut Vec::new());

        let mut crowd = Crowd::new(Length(m), Length(n));
        crowd.put(0, a, Length(m));
        crowd.put(u32::MAX, b, Length(n));
        crowd.within(b, Length(n), &[u64::MAX], |_| ());
        crowd.contacts(b, a, Length(radius), &[u64::MAX], &mut Vec::new());

        let (mut router, mut path, mut steps) = (Router::new(), Vec::new(), Vec::new());
        let profile = router.profile(&table, &goings, Length(radius));
        router.straight(&table, profile, a, b);
        router.free_spot(&table, profile, &crowd, 1, a, Length(n));
        router.contact_spot(&table, profile, &crowd, 1, b, a, Length(m));
        prop_assert!(router.approach(&table, profile, a, b, &mut path).is_some());
        for path in [&path[..], &[a, b, a], &[]] {
            prop_assert!(router.advance(&table, profile, path, Length(m), Length(n), &mut steps) <= Length(m.max(0)));
        }
    }
}
