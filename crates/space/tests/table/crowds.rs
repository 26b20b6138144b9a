//! The index of figures, and finding room among them.

use proptest::prelude::*;
use scn_space::table::*;

use crate::layouts::*;
use crate::paths::Figure;
use crate::{assert_about, point_on, seeded};

fn empty() -> Crowd {
    Crowd::new(Length::inches(72), Length::inches(48))
}

impl Figure {
    fn free_spot(&mut self, crowd: &Crowd, id: u32, near: Point) -> Option<Point> {
        self.router.free_spot(&self.table, self.profile, crowd, id, near, Length::inches(12))
    }

    fn contact_spot(
        &mut self,
        crowd: &Crowd,
        id: u32,
        from: Point,
        target: Point,
    ) -> Option<Point> {
        self.router.contact_spot(&self.table, self.profile, crowd, id, from, target, Length(BASE))
    }
}

fn first_contact(crowd: &Crowd, from: Point, to: Point, radius: i64) -> Option<(u32, Point)> {
    let mut contacts = Vec::new();
    crowd.contacts(from, to, Length(radius), &[u64::MAX; 8], &mut contacts);
    contacts.first().map(|&(travel, id)| (id, toward(from, to, travel)))
}

#[test]
fn a_moving_base_stops_at_the_first_that_it_meets() {
    let mut crowd = empty();
    crowd.put(0, at(9.0, 10.0), Length(BASE));
    crowd.put(1, at(20.0, 10.0), Length(BASE));
    crowd.put(2, at(15.0, 10.6), Length(BASE));
    crowd.put(3, at(12.0, 10.0).on(1), Length(BASE));
    let from = at(10.0, 10.0);
    let (id, stop) = first_contact(&crowd, from, at(30.0, 10.0), BASE).unwrap();
    assert_eq!(id, 2);
    assert_about(stop.x.into(), 14.2, 0.001);
    assert_eq!(first_contact(&crowd, from, at(0.0, 10.0), BASE), Some((0, from)));
}

#[test]
fn a_free_spot_is_just_clear_and_on_the_same_side_of_a_wall() {
    let mut figure =
        Figure::on(&Layout::default().with(line(&[(10.0, 0.0), (10.0, 48.0)]), Going::Blocked));
    let mut crowd = empty();
    crowd.put(0, at(5.0, 5.0), Length(BASE));
    let beside = figure.free_spot(&crowd, 1, at(5.8, 5.0)).unwrap();
    assert_about(distance(beside, at(6.0, 5.0)).0, 0.0, 0.001);
    for id in 1..50 {
        let spot = figure.free_spot(&crowd, id, at(9.9, 20.0)).unwrap();
        assert!(spot.x < at(10.0, 0.0).x && distance(spot, at(9.9, 20.0)) < Length::inches(8));
        crowd.put(id, spot, Length(BASE));
    }
}

#[test]
fn six_can_surround_one_but_none_reaches_through_a_wall() {
    let mut figure =
        Figure::on(&Layout::default().with(line(&[(10.0, 0.0), (10.0, 48.0)]), Going::Blocked));
    let (mut crowd, target) = (empty(), at(20.0, 20.0));
    crowd.put(0, target, Length(BASE));
    for id in 1..=6 {
        let spot = figure.contact_spot(&crowd, id, at(27.0, 23.0), target).unwrap();
        assert!(
            gap(spot, Length(BASE), target, Length(BASE)) <= Length(CONTACT)
                && !crowd.overlaps(spot, Length(BASE), id)
        );
        crowd.put(id, spot, Length(BASE));
    }
    assert_eq!(figure.contact_spot(&crowd, 7, at(27.0, 23.0), target), None);
    let round = figure.contact_spot(&crowd, 7, at(5.0, 5.0), at(10.1, 5.0)).unwrap();
    assert!(round.x > at(10.0, 0.0).x);
}

type Base = (Point, i64);

fn base() -> impl Strategy<Value = Base> {
    (point_on(20, 20), 0..2u8, 0..INCH).prop_map(|(point, level, radius)| (point.on(level), radius))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_last_room_on_a_path_is_free_and_none_beyond_it_is(
        bases in prop::collection::vec(point_on(8, 8), 0..40),
        path in prop::collection::vec(point_on(8, 8), 1..4),
    ) {
        let mut crowd = empty();
        (1..).zip(bases).for_each(|(id, centre)| assert!(crowd.put(id, centre, Length(BASE))));
        let room = crowd.last_room(&path, Length(BASE), 0);
        prop_assert!(room.is_none_or(|(_, spot)| !crowd.overlaps(spot, Length(BASE), 0)));
        let (corner, spot) = room.unwrap_or((0, path[0]));
        let beyond = [&[spot], &path[corner + 1..]].concat();
        for leg in beyond.windows(2) {
            for travel in (INCH / 10..distance(leg[0], leg[1]).0).step_by(INCH as usize / 10) {
                let spot = toward(leg[0], leg[1], Length(travel));
                prop_assert!(crowd.overlaps(spot, Length(BASE + 2 * CONTACT), 0));
            }
        }
    }

    #[test]
    fn the_index_agrees_with_a_scan(
        changes in prop::collection::vec((0..90u32, prop::option::weighted(0.8, base())), 0..200),
        (point, radius) in base(),
        reach in 0..9 * INCH,
        to in point_on(20, 20),
    ) {
        let (mut crowd, mut plain) = (empty(), std::collections::BTreeMap::new());
        for (id, change) in changes {
            crowd.take(id);
            plain.remove(&id);
            if let Some((centre, size)) = change {
                crowd.put(id, centre, Length(size));
                plain.insert(id, (centre, size));
            }
        }
        let edges =
            || plain.iter().map(|(&id, &(centre, size))| (distance(point, centre) - Length(size), id));

        let mut within = Vec::new();
        crowd.within(point, Length(reach), &[u64::MAX; 8], |id| within.push(id));
        within.sort_unstable();
        let expected: Vec<u32> =
            edges().filter(|edge| edge.0 <= Length(reach)).map(|edge| edge.1).collect();
        prop_assert_eq!(within, expected);

        let overlaps =
            edges().any(|(edge, id)| edge < Length(radius) && id != 3 && plain[&id].0.level == point.level);
        prop_assert_eq!(crowd.overlaps(point, Length(radius), 3), overlaps);

        if !crowd.overlaps(point, Length(radius), u32::MAX) {
            let contact = first_contact(&crowd, point, to, radius);
            let stop = contact.map_or(to, |(_, stop)| stop);
            for part in 0..=20 {
                let passed = toward(point, to, distance(point, stop) * part / 20);
                prop_assert!(!crowd.overlaps(passed, Length(radius), u32::MAX));
            }
            prop_assert!(contact.is_none_or(|(id, _)| gap(
                stop,
                Length(radius),
                plain[&id].0,
                Length(plain[&id].1)
            ) <= Length(CONTACT)));
        }

        let restored: Crowd =
            serde_json::from_str(&serde_json::to_string(&crowd).unwrap()).unwrap();
        let mut copy = Crowd::new(Length::inches(1), Length::inches(1));
        copy.clone_from(&restored);
        prop_assert_eq!(&copy, &crowd);
        prop_assert_eq!(
            first_contact(&copy, point, to, radius),
            first_contact(&crowd, point, to, radius)
        );
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn settled_figures_never_overlap(
        piles in prop::collection::vec((point_on(72, 48), 1..30), 1..6),
    ) {
        let mut figure = Figure::on(&town());
        let (mut crowd, mut placed) = (empty(), Vec::new());
        for near in piles.into_iter().flat_map(|(near, count)| (0..count).map(move |_| near)) {
            let id = placed.len() as u32;
            let Some(spot) = figure.free_spot(&crowd, id, near) else { continue };
            prop_assert!(figure.can_stand(spot));
            prop_assert!(placed.iter().all(|&other| distance(spot, other) >= Length(2 * BASE)));
            crowd.put(id, spot, Length(BASE));
            placed.push(spot);
        }
    }
}
