//! A definition's answer is remembered only for as long as it holds.

use scn_native::compile_everything;

use super::assert_same_games;
use crate::support::*;

/// Every action is followed by the same questions, whose answers decide the points.
#[test]
fn every_sort_of_change_is_seen_by_the_next_answer() {
    let rules = compile(
        r#"scenario "Changes"
        side Red, Blue { purse: int secret }
        var limit: int = 2
        var rain: bool
        unit Figure { hp: int = 2, marks: list of int }
        unit Spy: Figure { masked as Figure }
        terrain Field { owner: side }
        map Land of squares {
          | . . . .
          | . . . .
          | . . . .
          ".": Field
        }
        modifier "Wet" for u: Figure when rain { hp += 1 }
        define strong(s: side) = Figure of s where it.hp >= limit
        define weight(s: side) =
          sum(it.hp + it.place.column + count(it.marks) + (5 when it is Spy) for Figure of s)
        define held(s: side) = count(Field where it.owner == s)
        define riches() = sum((it.side.purse) + (3 when it is masked) for Figure)
        define everything(s: side) =
          count(strong(s)) + 3 * weight(s) + 7 * held(s) + 11 * riches() + 13 * (as s: riches())
        setup {
          for s in sides { for sort in [Figure, Spy] { create sort for s at random(places) } }
        }
        turn { acting(Red), acting(Blue) }
        phase acting(s: side) {
          repeat 4 times {
            s acts
            for t in sides { award everything(t) to t for "the count" }
          }
        }
        action "Heal" { pick u from Figure of actor; u.hp = d3 }
        action "Mark" { pick u from Figure of actor; u.marks = u.marks + [1] }
        action "Move" { pick u from strong(actor); move u to random(places) }
        action "Recruit" { create Spy for actor at random(places) }
        action "Dismiss" { pick u from strong(actor); remove u }
        action "Desert" { pick u from strong(actor); u.side = first(sides - [actor]) }
        action "Show" { pick u from Spy of actor; reveal u }
        action "Claim" { let spot = random(places); spot.owner = actor }
        action "Earn" { secretly to actor { actor.purse += 1 } }
        action "Boast" { reveal actor.purse }
        action "Demand" { limit = d3 }
        action "Pray" { rain = not rain }
        victory { ending "Dusk" after 6 turns }"#,
    );
    assert_same_games("interpreted", &rules, 1500);
    compile_everything(&rules);
    assert_same_games("compiled", &rules, 1500);
}
