//! Routes and moves on the ground.

use std::cell::RefCell;

use proptest::prelude::*;
use scn_space::table::*;

use crate::layouts::*;
use crate::sight::passes_through;
use crate::{assert_about, point_on, seeded};

/// A usual base on a table.
pub struct Figure {
    pub table: Table,
    pub router: Router,
    pub profile: ProfileId,
}

impl Figure {
    pub fn on(layout: &Layout) -> Self {
        let (table, mut router) = (layout.table(), Router::new());
        Self { profile: router.profile(&table, &layout.goings, Length(BASE)), table, router }
    }

    pub fn route(&mut self, from: Point, to: Point) -> Option<(i64, Vec<Point>)> {
        let mut path = Vec::new();
        Some((self.router.route(&self.table, self.profile, from, to, &mut path)?.0, path))
    }

    pub fn cost(&mut self, from: Point, to: Point) -> Option<i64> {
        self.router.cost(&self.table, self.profile, from, to).map(|cost| cost.0)
    }

    pub fn approach(&mut self, from: Point, to: Point) -> Vec<Point> {
        let mut path = Vec::new();
        self.router.approach(&self.table, self.profile, from, to, &mut path).unwrap();
        path
    }

    pub fn advance(&mut self, path: &[Point], allowance: i64) -> (i64, Vec<Point>) {
        let mut steps = Vec::new();
        (
            self.router
                .advance(
                    &self.table,
                    self.profile,
                    path,
                    Length(allowance),
                    Length::inches(1),
                    &mut steps,
                )
                .0,
            steps,
        )
    }

    pub fn straight(&mut self, from: Point, to: Point) -> Point {
        self.router.straight(&self.table, self.profile, from, to)
    }

    pub fn can_stand(&self, point: Point) -> bool {
        self.router.can_stand(&self.table, self.profile, point)
    }

    fn shut(&mut self, town: &mut Layout, doors: u32) {
        town.shut(doors);
        self.profile = self.router.profile(&self.table, &town.goings, Length(BASE));
    }
}

fn house() -> Layout {
    Layout::default().with_house(rectangle(10.0, 10.0, 6.0, 6.0), &[(13.0, 10.0)])
}

fn shut_house() -> Layout {
    let mut house = house();
    house.shut(1);
    house
}

#[track_caller]
fn assert_ends_near(path: &[Point], expected: Point, tolerance: f64) {
    assert_about(distance(*path.last().unwrap(), expected).0, 0.0, tolerance);
}

#[test]
fn a_route_goes_round_to_the_door_unless_it_is_shut() {
    let (behind, inside) = (at(13.0, 18.0), at(13.0, 14.0));
    assert_about(Figure::on(&house()).cost(behind, inside).unwrap(), 18.6, 0.1);
    assert_eq!(Figure::on(&shut_house()).cost(behind, inside), None);
}

#[test]
fn a_base_takes_only_doors_that_it_fits() {
    let (table, mut router) = (house().table(), Router::new());
    for (radius, fits) in [(0.74, true), (0.76, false)] {
        let profile = router.profile(&table, &house().goings, Length(inches(radius)));
        assert_eq!(router.cost(&table, profile, at(20.0, 20.0), at(11.0, 11.0)).is_some(), fits);
    }
}

#[test]
fn a_figure_caught_by_a_door_walks_away_but_not_through() {
    let mut figure = Figure::on(&shut_house());
    let caught = at(13.2, 9.9);
    assert!(!figure.can_stand(caught));
    assert!(figure.cost(caught, at(13.0, 20.0)).is_some());
    assert_eq!(figure.cost(caught, at(13.0, 13.0)), None);
    assert_eq!(figure.straight(caught, at(13.0, 13.0)), caught);
}

#[test]
fn a_figure_inside_a_rock_leaves_by_the_near_side() {
    let mut figure =
        Figure::on(&Layout::default().with(rectangle(10.0, 10.0, 9.0, 9.0), Going::Blocked));
    assert!(figure.cost(at(10.5, 14.0), at(22.0, 14.0)).unwrap() > 18 * INCH);
}

#[test]
fn approach_walks_up_to_a_shut_door() {
    let mut figure = Figure::on(&shut_house());
    let path = figure.approach(at(13.0, 20.0), at(13.0, 15.0));
    assert_ends_near(&path, at(13.0, 9.5), 0.8);
    assert_ends_near(&figure.approach(at(13.0, 14.0), at(13.0, 10.0)), at(13.0, 10.5), 0.01);
    assert_ends_near(&figure.approach(at(13.0, 20.0), at(13.0, 10.0)), at(13.0, 9.5), 0.8);
}

#[test]
fn approach_stops_at_the_nearest_side_of_what_has_no_way_in() {
    let cell = Layout::default().with_house(rectangle(10.0, 10.0, 6.0, 6.0), &[]);
    let rock = Layout::default().with(rectangle(10.0, 10.0, 6.0, 6.0), Going::Blocked);
    for layout in [&cell, &rock] {
        let path = Figure::on(layout).approach(at(2.0, 13.0), at(15.0, 13.0));
        assert_ends_near(&path, at(16.5, 13.0), 0.02);
    }
    assert_ends_near(
        &Figure::on(&cell).approach(at(11.0, 11.0), at(30.0, 30.0)),
        at(15.5, 15.5),
        0.1,
    );
    assert_ends_near(&Figure::on(&rock).approach(at(5.0, 5.0), at(-3.0, 5.0)), at(0.5, 5.0), 0.01);
}

#[test]
fn slow_ground_is_crossed_or_skirted_whichever_is_cheaper() {
    let across = |wood| {
        Figure::on(&Layout::default().with(wood, Going::Slow(200)))
            .cost(at(5.0, 20.0), at(25.0, 20.0))
    };
    assert_eq!(across(rectangle(14.0, 2.0, 2.0, 40.0)), Some(22 * INCH));
    assert_about(across(rectangle(10.0, 18.0, 10.0, 4.0)).unwrap(), 21.3, 0.1);
}

#[test]
fn overlapping_areas_take_the_worst_and_roads_are_cheap() {
    let layout = Layout::default()
        .with(rectangle(0.0, 0.0, 4.0, 48.0), Going::Slow(50))
        .with(rectangle(10.0, 0.0, 4.0, 48.0), Going::Slow(200))
        .with(rectangle(12.0, 0.0, 4.0, 48.0), Going::Slow(300));
    let mut figure = Figure::on(&layout);
    assert_eq!(figure.cost(at(9.0, 20.0), at(17.0, 20.0)), Some(18 * INCH));
    let (_, steps) = figure.advance(&[at(2.0, 2.0), at(2.0, 40.0)], 6 * INCH);
    assert_ends_near(&steps, at(2.0, 14.0), 0.001);
}

#[test]
fn a_toll_is_paid_once_and_whole() {
    let hedge = line(&[(10.0, 0.0), (10.0, 20.0), (10.0, 48.0)]);
    let mut figure = Figure::on(&Layout::default().with(hedge, Going::Toll(Length::inches(2))));
    let path = [at(8.0, 20.0), at(10.0, 20.0), at(14.0, 20.0)];
    assert_eq!(figure.advance(&path, 20 * INCH).0, 8 * INCH);
    assert_ends_near(&figure.advance(&path, 3 * INCH).1, at(10.0, 20.0), 0.001);
    assert_ends_near(&figure.advance(&path, 5 * INCH).1, at(11.0, 20.0), 0.001);
}

#[test]
fn a_straight_move_stops_at_a_wall_or_the_edge() {
    let mut figure = Figure::on(&house());
    assert_ends_near(&[figure.straight(at(5.0, 13.0), at(30.0, 13.0))], at(9.5, 13.0), 0.001);
    assert_ends_near(&[figure.straight(at(5.0, 13.0), at(-5.0, 13.0))], at(0.5, 13.0), 0.001);
    let (_, steps) = figure.advance(&[at(5.0, 13.0), at(30.0, 13.0)], 20 * INCH);
    assert_ends_near(&steps, at(9.5, 13.0), 0.001);
}

#[test]
fn a_profile_lapses_only_when_long_unused() {
    let mut figure = Figure::on(&house());
    let unused = figure.router.profile(&figure.table, &[], Length(BASE));
    for toll in 0..1100 {
        figure.router.profile(&figure.table, &[Going::Toll(Length(toll))], Length(BASE));
        assert!(figure.cost(at(1.0, 1.0), at(2.0, 2.0)).is_some());
    }
    assert!(!figure.router.can_stand(&figure.table, unused, at(1.0, 1.0)));
}

/// The walls that a path passes through or comes too close to.
pub fn walls_hit(town: &Layout, path: &[Point]) -> Vec<usize> {
    let is_hit = |shape: &Shape| {
        path.windows(2).filter(|leg| leg[0].level + leg[1].level == 0).any(|leg| {
            passes_through(shape, leg[0], leg[1]) || shape.distance_to(leg[1]) < Length(BASE - 100)
        })
    };
    let is_wall = |index: usize| matches!(town.goings[index], Going::Blocked | Going::Shut);
    (0..town.features.len())
        .filter(|&index| is_wall(index) && is_hit(&town.features[index].shape))
        .collect()
}

thread_local! {
    /// A router that has answered every earlier case.
    static VETERAN: RefCell<Figure> = RefCell::new(Figure::on(&town()));
}

fn doors() -> impl Strategy<Value = u32> {
    prop_oneof![Just(0), Just(0x00F0_F0F0), any::<u32>()]
}

fn goal() -> impl Strategy<Value = Point> {
    prop_oneof![3 => point_on(72, 48), 1 => Just(at(39.0, 30.0)), 1 => Just(at(8.0, 19.0).on(1))]
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn moves_keep_clear_of_walls_and_within_the_allowance(
        from in point_on(72, 48),
        to in goal(),
        doors in doors(),
        allowance in 0..40 * INCH,
    ) {
        VETERAN.with_borrow_mut(|figure| {
            let mut town = town();
            figure.shut(&mut town, doors);
            prop_assume!(figure.can_stand(from));
            let path = figure.approach(from, to);
            let cost = figure.router.path_cost(&figure.table, figure.profile, &path).unwrap().0;
            if let Some(route) = figure.route(from, to) {
                prop_assert_eq!(route, (cost, path.clone()));
                prop_assert_eq!(figure.cost(to, from), Some(cost));
            }
            let (spent, whole) = figure.advance(&path, cost);
            prop_assert_eq!((spent, whole.last()), (cost, path.last()));
            prop_assert_eq!(walls_hit(&town, &whole), Vec::<usize>::new());

            let (spent, steps) = figure.advance(&path, allowance);
            let lengths = || steps.windows(2).map(|step| distance(step[0], step[1]));
            prop_assert!(spent <= allowance && spent >= allowance.min(cost) - INCH - INCH / 100);
            prop_assert!(lengths().all(|length| length <= Length::inches(1)));
            prop_assert!(lengths().map(|length| length.0 - 1).sum::<i64>() <= spent);
            prop_assert!(figure.can_stand(*steps.last().unwrap()));
            prop_assert_eq!(walls_hit(&town, &steps), Vec::<usize>::new());
            Ok(())
        })?;
    }

    #[test]
    fn warm_and_cold_routers_agree(from in point_on(72, 48), to in goal(), doors in doors()) {
        VETERAN.with_borrow_mut(|warm| {
            let mut cold =
                Figure { table: warm.table.clone(), router: Router::new(), profile: warm.profile };
            cold.shut(&mut town(), doors);
            warm.shut(&mut town(), doors);
            prop_assert_eq!(warm.route(from, to), cold.route(from, to));
            prop_assert_eq!(warm.approach(from, to), cold.approach(from, to));
            Ok(())
        })?;
    }

    #[test]
    fn with_all_doors_open_a_figure_arrives_move_by_move(
        mut from in point_on(72, 48),
        to in goal(),
    ) {
        VETERAN.with_borrow_mut(|figure| {
            figure.shut(&mut town(), 0);
            prop_assume!(figure.can_stand(to));
            let cost = figure.cost(from, to).unwrap();
            for _ in 0..cost / (3 * INCH) + 2 {
                let (_, path) = figure.route(from, to).unwrap();
                from = *figure.advance(&path, 4 * INCH).1.last().unwrap();
            }
            prop_assert_eq!(from, to);
            Ok(())
        })?;
    }
}
