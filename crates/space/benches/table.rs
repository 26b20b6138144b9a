//! Times the open table's queries in a town of 16 houses: `cargo bench -p scn-space --bench table`.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]
#![allow(clippy::unwrap_used, reason = "a broken layout should stop the benchmark")]

#[path = "../tests/table/layouts.rs"]
mod layouts;

use std::hint::black_box;
use std::time::{Duration, Instant};

use layouts::{BASE, at, town};
use scn_space::table::{Crowd, Degrees, Length, Point, Router, Table, ahead};

const SAMPLES: usize = 4096;

fn main() {
    let mut town = town();
    let table = town.table();
    let mut router = Router::new();
    let open = router.profile(&table, &town.goings, Length(BASE));
    let mut dice = Dice(1);
    let points: Vec<Point> = std::iter::repeat_with(|| dice.point(&table))
        .filter(|&point| router.can_stand(&table, open, point))
        .take(SAMPLES)
        .collect();
    let far = |i: usize| points[(i * 7 + 1) % SAMPLES];
    let near: Vec<Point> =
        (0..).zip(&points).map(|(i, &point)| ahead(point, Degrees(i), Length::inches(6))).collect();
    let (mut path, mut steps) = (Vec::new(), Vec::new());
    println!("{} features", table.features().len());

    time("sees, any range", |i| table.sees(points[i], far(i), &town.opaque));
    time("sees, 6in", |i| table.sees(points[i], near[i], &town.opaque));
    time("can_stand", |i| router.can_stand(&table, open, near[i]));
    time("straight, 6in", |i| router.straight(&table, open, points[i], near[i]));
    time("profile, known", |_| router.profile(&table, &town.goings, Length(BASE)));
    time("route, 1in", |i| {
        router.route(
            &table,
            open,
            points[i],
            ahead(points[i], Degrees(70), Length::inches(1)),
            &mut path,
        )
    });
    time("route, 6in, new goal", |i| router.route(&table, open, points[i], near[i], &mut path));
    time("route, far, 8 goals", |i| router.route(&table, open, points[i], far(i % 8), &mut path));
    time("route, far, new goal", |i| router.route(&table, open, points[i], far(i), &mut path));
    let mut route = |i| {
        router.route(&table, open, points[i], far(i), &mut path);
        path.clone()
    };
    let paths: Vec<_> = (0..SAMPLES).map(&mut route).collect();
    time("advance, 6in", |i| {
        router.advance(&table, open, &paths[i], Length::inches(6), Length::inches(1), &mut steps)
    });
    time("route, far, new set of doors", |i| {
        town.shut(dice.next() as u32 & dice.next() as u32);
        let profile = router.profile(&table, &town.goings, Length(BASE));
        router.route(&table, profile, points[i], far(i), &mut path)
    });
    town.shut(u32::MAX);
    let shut = router.profile(&table, &town.goings, Length(BASE));
    time("approach, shut house", |i| {
        router.approach(&table, shut, points[i], at(39.0, 30.0), &mut path)
    });

    let mut crowd = Crowd::new(table.width(), table.depth());
    time("put", |i| crowd.put(i as u32 % 100, points[i], Length(BASE)));
    time("overlaps", |i| crowd.overlaps(points[i], Length(BASE), 0));
    let mut contacts = Vec::new();
    time("contacts, 6in", |i| {
        crowd.contacts(points[i], near[i], Length(BASE), &[u64::MAX; 8], &mut contacts)
    });
    time("free_spot", |i| router.free_spot(&table, shut, &crowd, 0, points[i], Length::inches(6)));
    time("free_spot, piles of 50", |i| {
        if i % 50 == 0 {
            crowd.clear();
        }
        let spot = router.free_spot(&table, shut, &crowd, 99, at(35.0, 24.0), Length::inches(12));
        spot.map(|spot| crowd.put(i as u32 % 50, spot, Length(BASE)))
    });

    if !is_wanted("100 figures for 25 turns") {
        return;
    }
    // Each figure looks at five others and walks toward one of eight goals. A door moves each turn.
    let start = Instant::now();
    const GAMES: u32 = 100;
    for _ in 0..GAMES {
        let (mut figures, mut doors) = (points[..100].to_vec(), 0);
        crowd.clear();
        for _turn in 0..25 {
            doors ^= 1 << (dice.next() % 24);
            town.shut(doors);
            let profile = router.profile(&table, &town.goings, Length(BASE));
            for id in 0..figures.len() {
                for other in 1..=5 {
                    black_box(table.sees(figures[id], figures[(id + other) % 100], &town.opaque));
                }
                router.approach(&table, profile, figures[id], far(id % 8), &mut path);
                router.advance(
                    &table,
                    profile,
                    &path,
                    Length::inches(3),
                    Length::inches(1),
                    &mut steps,
                );
                let spot = router.free_spot(
                    &table,
                    profile,
                    &crowd,
                    id as u32,
                    steps[steps.len() - 1],
                    Length::inches(3),
                );
                figures[id] = spot.unwrap_or(figures[id]);
                crowd.put(id as u32, figures[id], Length(BASE));
            }
        }
    }
    println!("{:32}{:>10.1?}", "100 figures for 25 turns", start.elapsed() / GAMES);
}

/// Prints the mean time of a query in the best of several rounds, the first of which warms caches.
fn time<T>(name: &str, mut query: impl FnMut(usize) -> T) {
    if !is_wanted(name) {
        return;
    }
    let round = |_| {
        let start = Instant::now();
        (0..SAMPLES).for_each(|sample| drop(black_box(query(sample))));
        start.elapsed()
    };
    let best = (0..6).map(round).min().unwrap_or(Duration::ZERO);
    println!("{name:32}{:>10.1?}", best / SAMPLES as u32);
}

/// Words on the command line pick the timings whose names contain them.
fn is_wanted(name: &str) -> bool {
    std::env::args().skip(1).filter(|word| !word.starts_with('-')).all(|word| name.contains(&word))
}

/// A linear congruential generator, which is random enough to scatter points.
struct Dice(u64);

impl Dice {
    fn next(&mut self) -> i64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as i64
    }

    fn point(&mut self, table: &Table) -> Point {
        Point::new(self.next() % table.width().0, self.next() % table.depth().0)
    }
}
