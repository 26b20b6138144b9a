//! What must hold on an open table at every step of real games.

use scn_engine::{BaseView, Game, Journal, Reader, ShapeView, View, Visibility};
use scn_playtest::Match;

use crate::support::*;

/// Views round lengths, so bases that touch may seem to overlap by this much.
const ROUNDING: f64 = 1e-4;

#[test]
fn bases_stay_on_the_table_apart_and_out_of_walls() {
    let mut turns_checked = 0;
    for (name, rules) in scenarios().filter(|(_, rules)| rules.program.is_on_table()) {
        for lineup in lineups(rules) {
            let mut table = Match::new(&lineup, Journal::off());
            table.start(3).or_explain(rules);
            while let Some(index) = table.choose().or_explain(rules) {
                let turn = table.game.turn();
                table.game.advance(index).or_explain(rules);
                if table.game.turn() > turn {
                    check(&table.game.view(Reader::Referee), name);
                    turns_checked += 1;
                }
            }
        }
    }
    assert!(turns_checked > 50);
}

fn check(view: &View, name: &str) {
    let map = view.map.as_ref().unwrap();
    let (width, depth) = map.table.unwrap();
    let bases: Vec<(&str, &BaseView)> = (view.units.iter())
        .filter(|unit| unit.visibility != Visibility::Hidden)
        .filter_map(|unit| Some((unit.name.as_str(), unit.base.as_ref()?)))
        .filter(|(_, base)| base.radius > 0.0)
        .collect();
    for (index, &(unit, base)) in bases.iter().enumerate() {
        let ((x, y), room) = (base.centre, base.radius - ROUNDING);
        let place = format!("{name}, turn {}: {unit}", view.turn);
        assert!(x.min(y).min(width - x).min(depth - y) >= room, "{place} is over the edge");
        for (other, near) in bases[..index].iter().filter(|(_, near)| near.level == base.level) {
            let apart = (x - near.centre.0).hypot(y - near.centre.1);
            assert!(apart >= room + near.radius, "{place} overlaps {other}");
        }
        let walls = map.places.iter().filter(|place| place.terrain == "wall");
        for wall in walls.filter_map(|place| place.piece.as_ref()) {
            if let (ShapeView::Line(corners), true) = (&wall.shape, wall.level == base.level) {
                let clear = corners.windows(2).all(|leg| distance(base.centre, leg) >= room);
                assert!(clear, "{place} is in a wall");
            }
        }
    }
}

fn distance((x, y): (f64, f64), leg: &[(f64, f64)]) -> f64 {
    let ((ax, ay), (dx, dy)) = (leg[0], (leg[1].0 - leg[0].0, leg[1].1 - leg[0].1));
    let along = (((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
    (x - ax - along * dx).hypot(y - ay - along * dy)
}

#[test]
fn the_raider_is_never_told_of_the_deeds() {
    for seed in 0..5 {
        let story = |seat| {
            scn(&["run", "peace-keeping", "--seed", &seed.to_string(), "--as", seat])
                .succeeds()
                .stdout
        };
        assert!(story("Owner").contains("deeds"));
        assert!(!story("Raider").to_lowercase().contains("deed"));
    }
}

/// A game that is resumed has nothing remembered, and must find the very same paths.
#[test]
fn remembered_paths_do_not_change_a_move() {
    for (name, rules) in scenarios().filter(|(_, rules)| rules.program.is_on_table()) {
        let mut warm = Match::new(&lineup(rules, "doctrine"), Journal::off());
        warm.play(1).and_then(|()| warm.start(2)).or_explain(rules);
        for step in 0.. {
            let Some(index) = warm.choose().or_explain(rules) else { break };
            let mut cold = (step % 40 == 0).then(|| Game::new(rules.clone(), Journal::off()));
            cold.iter_mut().for_each(|cold| cold.restore(warm.game.state(), warm.game.journal()));
            warm.game.advance(index).or_explain(rules);
            if let Some(mut cold) = cold {
                cold.advance(index).or_explain(rules);
                let [cold, warm] = [&cold, &warm.game].map(|game| game.view(Reader::Referee));
                assert!(cold == warm, "{name}, step {step}");
            }
        }
    }
}
