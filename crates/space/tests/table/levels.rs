//! Roofs, battlements and stairs.

use scn_space::table::*;

use crate::assert_about;
use crate::layouts::*;
use crate::paths::Figure;

/// A house with a roof, and outside stairs against its west wall, which are the last feature.
fn roofed_house() -> Layout {
    Layout::default()
        .with_house(rectangle(10.0, 10.0, 6.0, 6.0), &[(13.0, 10.0)])
        .with_raised(Role::Deck, 1, rectangle(10.0, 10.0, 6.0, 6.0))
        .with_raised(Role::Stairs, 1, rectangle(8.5, 12.0, 1.5, 1.5))
}

#[test]
fn a_roof_is_reached_by_its_stairs() {
    let mut figure = Figure::on(&roofed_house());
    let (street, roof) = (at(5.25, 12.75), at(14.25, 12.75).on(1));
    let (cost, path) = figure.route(street, roof).unwrap();
    assert_eq!(path, [street, at(9.25, 12.75), at(9.25, 12.75).on(1), roof]);
    assert_eq!(cost, 9 * INCH + CLIMB);
    let (_, steps) = figure.advance(&path, 4 * INCH + CLIMB - 1);
    assert_eq!(steps.last(), Some(&at(9.25, 12.75)));
}

#[test]
fn stairs_can_take_a_toll_or_be_blocked() {
    let cost = |going| {
        let mut house = roofed_house();
        *house.goings.last_mut().unwrap() = going;
        Figure::on(&house).cost(at(5.25, 12.75), at(14.25, 12.75).on(1))
    };
    assert_eq!(cost(Going::Toll(Length::inches(2))), Some(11 * INCH + CLIMB));
    assert_eq!(cost(Going::Blocked), None);
}

#[test]
fn a_figure_stays_on_the_roof() {
    let mut figure = Figure::on(&roofed_house());
    assert!(!figure.can_stand(at(17.0, 13.0).on(1)));
    let stop = figure.straight(at(13.0, 13.0).on(1), at(20.0, 13.0));
    assert_about(stop.x.into(), 16.0, 0.001);
    assert!(figure.can_stand(stop));
    assert!(figure.cost(stop, at(20.0, 13.0)).unwrap() > 15 * INCH);
}

#[test]
fn a_route_follows_battlements_round_a_bend() {
    let bent = polygon(&[(10., 10.), (30., 10.), (30., 30.), (29., 30.), (29., 11.), (10., 11.)]);
    let one = Layout::default().with_raised(Role::Deck, 2, bent);
    let two = Layout::default()
        .with_raised(Role::Deck, 2, rectangle(10.0, 10.0, 22.0, 1.0))
        .with_raised(Role::Deck, 2, rectangle(29.0, 8.0, 1.0, 22.0));
    for layout in [one, two] {
        let cost = Figure::on(&layout).cost(at(10.5, 10.5).on(2), at(29.5, 29.5).on(2));
        assert_about(cost.unwrap(), 37.4, 0.2);
    }
}

#[test]
fn height_sees_over_walls_but_not_through_a_roof() {
    let tall = Feature { storeys: 2, ..Feature::plain(line(&[(0.0, 30.0), (30.0, 30.0)])) };
    let layout = roofed_house()
        .with(line(&[(20.0, 0.0), (20.0, 20.0)]), Going::Blocked)
        .with_feature(tall, Going::Blocked);
    let (table, roof) = (layout.table(), at(13.0, 13.0).on(1));
    assert!(table.sees(roof, at(25.0, 13.0), &layout.opaque), "over a low wall");
    assert!(!table.sees(roof, at(13.0, 35.0), &layout.opaque), "over a tall wall");
    assert!(!table.sees(roof, at(13.0, 11.0), &layout.opaque), "indoors");
}
