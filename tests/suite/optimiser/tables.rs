//! What a table remembers or looks up is what it would find by working everything out afresh.

use scn_engine::{Journal, Reader};
use scn_playtest::{Lineup, Match};

use super::assert_same_games;
use crate::support::*;

/// Figures wander among houses, and come, go, hide and change sides. `PROBE` runs for each of them,
/// and leaves its mark on `total`. `AFRESH` can make the terrain's rules depend on a variable.
const VILLAGE: &str = r#"scenario "Village"
side Red, Blue
var total: int
var never: bool
trait Based { base: length = 1in }
unit Man: Based {}
unit Rider: Man { base 1.5in }
unit Spy: Man { masked as Man }
unit Marker: Based { base 0in }
terrain Ground { impassable: bool, flooded: bool secret to Red, keeper: unit }
terrain Wall: Ground { impassable }
terrain Door: Ground { open: bool }
terrain House: Ground
terrain Marsh: Ground
map Field of 36in by 24in {
  House box (6, 6) to (14, 12) walled by Wall with Door at (10, 12) width 2.5
  House box (20, 12) to (28, 18) walled by Wall with Door at (20, 15) width 2.5
  Marsh polygon (15, 2) (24, 4) (19, 10)
  Marsh circle (8, 19) radius 4
}
define is_closed(ground: place) = ground.impassable or (ground is Door and not ground.open) AFRESH
movement walking(figure, ground) {
  blocked when is_closed(ground)
  cost if ground.flooded and figure is not Rider then 3 else 1
  stop at other when other is Man and hostile(figure, other)
}
movement creeping(figure, ground) { blocked when is_closed(ground) and ground.keeper != figure }
sight(ground) blocked when is_closed(ground) or ground.flooded
define hostile(a: unit, b: unit) = a.side != b.side
define closest(some: list of unit, spot: point) = nearest(2, some, spot)
roll anywhere() = point(d34 * 1in, d22 * 1in)
procedure note(value: int) { total = (31 * total + value) mod 1000003 }
procedure note_all(some: list of unit) {
  for one in some { note(round(distance(one, point(0in, 0in)) / 0.01in)) }
}
setup { repeat 30 times { create random([Man, Rider, Spy, Marker]) for random(sides) at anywhere() } }
turn { stirring }
phase stirring {
  for f in Man {
    let door = random(Door)
    let marsh = random(Marsh)
    let event = d12
    if event == 1 { door.open = not door.open }
    if event == 2 { marsh.flooded = not marsh.flooded }
    if event == 3 { if d2 == 1 { reveal marsh.flooded } else { hide marsh.flooded } }
    if event == 4 { hide f }
    if event == 5 { reveal f }
    if event == 6 { f.side = random(sides) }
    if event == 7 { create random([Man, Spy]) for f.side at anywhere() }
    if event == 8 { door.keeper = f }
    if event == 9 and count(Man) > 20 { remove random(Man where it != f) }
    move f to anywhere() by walking up to 6in
    let spot = anywhere()
    let viewer = random(sides)
    PROBE
  }
}
victory { ending "Dusk" after 4 turns drawn }"#;

fn village(probe: &str, afresh: &str) -> String {
    VILLAGE.replace("PROBE", probe).replace("AFRESH", afresh)
}

/// Each in turn plays some games as a batch does, keeping its caches from one to the next.
#[track_caller]
fn assert_same_ends(quick: &str, plain: &str) {
    let lineup = |source| Lineup::standard(compile(source)).unwrap();
    let lineups = [lineup(quick), lineup(plain).unoptimised().unwrap()];
    let mut matches = lineups.each_ref().map(|lineup| Match::new(lineup, Journal::off()));
    for seed in 0..8 {
        let [found, expected] = matches.each_mut().map(|table| {
            table.play(seed).unwrap();
            table.game.view(Reader::Referee)
        });
        assert!(found == expected, "seed {seed} of\n{quick}");
    }
}

#[test]
fn remembered_terrain_is_that_of_the_moment_and_of_whoever_is_looking() {
    let probe = "note(round(travel(f, f.position, spot, walking) / 0.1in))
        note(round(travel(f, f.position, spot, creeping) / 0.1in))
        note(round((as f.side: travel(f, f.position, spot, walking)) / 0.1in))
        note(count(Man where sees(it, spot)) + (as viewer: count(Man where sees(it, spot))))";
    assert_same_ends(&village(probe, ""), &village(probe, "or never"));
}

#[test]
fn the_units_near_something_are_those_that_a_look_at_each_finds() {
    let pairs = [
        ("Man within 7in of f", "Man where distance(it, f) <= 7in"),
        ("units of Red within 5in of spot", "units of Red where distance(it, spot) <= 5in"),
        ("units within 2in of marsh", "units where distance(it, marsh) <= 2in"),
        ("Spy within 3in of door", "Spy where distance(it, door) <= 3in"),
        ("units at marsh", "units where it is in marsh"),
        (
            "Man within 9in of spot where hostile(f, it)",
            "Man where distance(it, spot) <= 9in and hostile(f, it)",
        ),
        (
            "Man within 9in of f where it is hidden and it != f",
            "Man where distance(it, f) <= 9in and it is hidden and it != f",
        ),
    ];
    let probe = |list| village(&format!("note_all({list}); note_all(as viewer: ({list}))"), "");
    for (quick, plain) in pairs {
        assert_same_ends(&probe(quick), &probe(plain));
    }
}

#[test]
fn the_nearest_are_the_first_of_all_in_order() {
    let probe = "let all = units where it != f
        note_all([nearest(all, f)] + nearest(3, all, spot) + nearest(0, all, f))
        note_all(nearest(14, Man where hostile(f, it), f) + nearest(2, Rider, marsh))
        note_all(as viewer: (nearest(4, Man where it is hidden, spot) + nearest(99, units, f)))
        note_all(nearest(3, Man within 8in of f where hostile(f, it) and it is Rider, f))
        note_all(nearest(2, units within 5in of spot, f) + nearest(5, units within -1in of f, f))
        note_all(closest(Man within 14in of spot where it is Spy, spot) + closest(units of Red, f.position))
        note_all(all sorted by distance(spot, it))
        note(count(Man at nearest(Marsh, f)))";
    assert_same_games("nearest", &compile(&village(probe, "")), 4000);
}

#[test]
fn a_unit_waits_its_turn_only_while_it_meets_the_condition() {
    let conditions = [
        "f.fresh",
        "f.keen or f is hidden",
        "f.side == Red or f.facing > 90",
        "distance(f, point(0in, 0in)) < 30in",
        "f.fresh and total mod 7 > 0",
        "distance(f, spot) > 5in",
    ];
    for condition in conditions {
        let phase = format!(
            "extend unit Man {{ fresh: bool = true, keen: bool secret }}
            modifier \"Bogged\" for m: Man when m.position.x < 4in {{ fresh = false }}
            phase waiting(army: side) {{
              for m in Man {{ m.fresh = true; m.keen = d4 > 1 }}
              let spot = anywhere()
              for f in Man where {condition} chosen by army {{
                note_all([f])
                spot = anywhere()
                let other = random(Man)
                let change = d8
                if change == 1 {{ other.fresh = not unmodified(other.fresh) }}
                if change == 2 {{ other.keen = not other.keen }}
                if change == 3 {{ reveal other.keen }}
                if change == 4 {{ if other is hidden {{ reveal other }} else {{ hide other }} }}
                if change == 5 {{ other.side = random(sides) }}
                if change == 6 {{ other.facing = d180 }}
                if change > 6 {{ move other to spot }}
              }}
            }}
            turn {{ waiting(Red), waiting(Blue), stirring }}"
        );
        let source = village("", "").replace("turn { stirring }", &phase);
        assert_same_games(condition, &compile(&source), 4000);
    }
}

#[test]
fn actions_with_one_parent_offer_what_each_would_alone() {
    let actions = r#"action Escorted with f: Man in acting {
          pick escort: Man where escort != f suggest Man within 6in of f
        }
        action "Follow": Escorted { move f to escort by walking up to 3in }
        action "Rest" with f: Man in acting { nothing }
        action "Send": Escorted {
          pick door from Door where not it.open
          move escort to door by walking up to 3in
        }
        phase acting { for f in Man { f.side may act with f } }
        turn { acting, stirring }"#;
    assert_same_games(
        "heirs",
        &compile(&village("", "").replace("turn { stirring }", actions)),
        4000,
    );
}
