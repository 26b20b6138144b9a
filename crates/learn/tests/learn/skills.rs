//! What a bot comes to do.

use scn_learn::{Lesson, learn};
use scn_playtest::Lineup;
use scn_playtest::sim::{BatchRunner, ThisThread};
use scn_testing::{compile, scenario};

use crate::{ERRAND, lesson, played, taught, win_rate};

#[test]
fn it_finds_a_goal_of_several_steps() {
    let rules = compile(ERRAND);
    let learned = taught(&rules, 2.0);
    assert!(win_rate(&played(&rules, &learned, &[], 200)) < 0.02);
    assert!(win_rate(&played(&rules, &learned, &["Runner"], 200)) > 0.9, "{}", learned.source);
}

#[test]
fn it_goes_where_an_open_pick_does_not_suggest() {
    let rules = compile(
        r#"
scenario "Beacon"
side Runner
unit Page
terrain Hill
map Moor of 48in by 24in { Hill Top circle (42, 4) radius 2 }
movement walking(unit, ground) { cost 1 }
setup { create Page for Runner at point(4in, 20in) }
turn { day }
phase day { Runner may act with the Page }
action "Walk" with page: Page {
  pick goal: point suggest [point(4in, 4in), point(24in, 22in)]
  move page to goal by walking up to 6in
}
victory {
  ending "Lit" when any(Page at Top) won by Runner
  ending "Late" after 9 turns drawn
}
"#,
    );
    let learned = taught(&rules, 1.0);
    assert_eq!(win_rate(&played(&rules, &learned, &[], 100)), 0.0);
    assert!(win_rate(&played(&rules, &learned, &["Runner"], 100)) > 0.9, "{}", learned.source);
}

#[test]
fn it_steers_for_a_goal_by_turns_of_the_helm() {
    let rules = compile(
        r#"
scenario "Landfall"
side Crew
unit Ship
map Bay of 60in by 60in { }
unit Buoy { base: length = 0in }
setup {
  (create Ship for Crew at point(30in, 30in)).facing = 30 * d12
  create Buoy for none at ahead(point(30in, 30in), 30 * d12, 20in)
}
turn { watch }
phase watch { Crew acts with the Ship }
action "Steer" with ship: Ship {
  pick helm from [-60, -30, 0, 30, 60]
  let course = ship.facing + helm
  move ship to ahead(ship, course, 3in)
  ship.facing = course
}
victory {
  ending "Moored" when distance(the Ship, the Buoy) <= 2in won by Crew
  ending "Adrift" after 9 turns drawn
}
"#,
    );
    let learned = taught(&rules, 1.0);
    assert!(win_rate(&played(&rules, &learned, &[], 200)) < 0.05);
    assert!(win_rate(&played(&rules, &learned, &["Crew"], 200)) > 0.9, "{}", learned.source);
}

#[test]
fn it_turns_on_the_spot_and_drives_ahead_to_bring_a_gun_to_bear() {
    let rules = compile(include_str!("../../benches/unseen/tanks.scn"));
    let learned = taught(&rules, 1.0);
    assert!(win_rate(&played(&rules, &learned, &[], 200)) < 0.05);
    assert!(win_rate(&played(&rules, &learned, &["Red"], 200)) > 0.6, "{}", learned.source);
}

#[test]
fn it_goes_back_to_its_own_cart_for_more_shot() {
    let rules = compile(
        r#"
scenario "Range"
side Battery
unit Gun { is_loaded: bool }
unit Cart
terrain Butt
map Heath of 48in by 24in { Butt Target circle (44, 12) radius 1 }
movement walking(unit, ground) { cost 1 }
var hits: int
setup {
  create Gun for Battery at point(24in, 12in)
  create Cart for Battery at point(12in, 12in)
}
turn { drill }
phase drill { Battery may act with the Gun }
action "Walk" with gun: Gun {
  pick goal: point suggest [point(24in, 2in), point(24in, 22in)]
  move gun to goal by walking up to 8in
}
action "Load" with gun: Gun {
  requires not gun.is_loaded and any(Cart of actor within 2in of gun)
  gun.is_loaded = true
}
action "Fire" with gun: Gun {
  requires gun.is_loaded and distance(gun, Target) <= 12in
  gun.is_loaded = false
  hits += 1
}
victory {
  ending "Passed" when hits == 2 won by Battery
  ending "Failed" after 17 turns drawn
}
"#,
    );
    let learned = taught(&rules, 1.0);
    assert!(win_rate(&played(&rules, &learned, &["Battery"], 100)) > 0.9, "{}", learned.source);
    assert!(learned.source.contains("where it can \"Load\""), "{}", learned.source);
}

#[test]
fn it_mixes_its_choices_where_any_one_could_be_beaten() {
    let rules = compile(
        r#"
scenario "Two roads"
side Convoy, Bandits
type Road: one of high, low
extend side { road: Road secret }
turn { orders }
phase orders { for army in sides simultaneously { army.road = choose "Road" by army from Road } }
victory {
  ending "Met" after 1 turns won by if Convoy.road == Bandits.road then Bandits else Convoy
}
measure on_high = if Convoy.road == high then 1 else 0
"#,
    );
    let tally = played(&rules, &taught(&rules, 1.0), &["Convoy", "Bandits"], 2000);
    assert!((0.35..0.65).contains(&tally.measures[0].mean()), "{}", tally.measures[0].mean());
}

#[test]
fn it_passes_in_the_end_where_an_action_costs_nothing() {
    let rules = compile(
        r#"
scenario "Idle"
side Band
turn { day }
phase day { Band may act repeatedly }
action "Whistle" { let tune = d6 }
victory { ending "Dusk" after 2 turns drawn }
"#,
    );
    let mut learned = taught(&rules, 0.05);
    learned.source =
        "learned doctrine BandLearned for Band { prefer \"Whistle\" by 500 }".to_owned();
    assert_eq!(played(&rules, &learned, &["Band"], 1).decisions, 2 * 101);
}

#[test]
fn self_play_comes_near_the_known_values_of_small_games() {
    let own = |name: &str, games| {
        played(scenario(name), &taught(scenario(name), 8.0), &["First", "Second"], games)
    };
    let kuhn = own("classics/kuhn-poker", 40_000).seats[0].score.mean();
    assert!((kuhn + 1.0 / 18.0).abs() < 0.03, "{kuhn}");
    let pig = win_rate(&own("classics/pig", 10_000));
    assert!((pig - 0.5306).abs() < 0.02, "{pig}");
    let noughts = own("classics/tic-tac-toe", 1000);
    assert!(noughts.draws >= 900, "{}", noughts.draws);
}

#[test]
fn it_carries_a_thing_to_where_an_ending_wants_its_holder() {
    let rules = compile(include_str!("../../benches/unseen/shrovetide.scn"));
    let learned = taught(&rules, 1.0);
    assert!(win_rate(&played(&rules, &learned, &[], 100)) < 0.05);
    assert!(win_rate(&played(&rules, &learned, &["Uptown"], 100)) > 0.85, "{}", learned.source);
}

#[test]
fn it_leads_a_prisoner_away_though_only_the_prisoner_knows_his_escort() {
    let rules = compile(
        r#"
scenario "Gaol"
use skirmish
use prisoners
side Law
side Crooks unplayed
unit Constable: Figure
unit Crook: Figure
map Heath of 48in by 24in { Zone Gaol box (0, 0) to (3, 24) }
override define exits(f: Figure) = [Gaol]
override define hostile(a: Figure, b: Figure) = false
setup {
  create Constable for Law at point(20in, 12in)
  for n in 0..3 { create Crook for Crooks at point(24in + n * 7in, 12in) }
}
turn { orders(Law) }
action "Collar" with f: Constable in orders {
  pick crook from Crook within 1in of f where not is_prisoner(it)
  raise captured(crook, f)
  take_in_tow(f, crook)
}
victory {
  points "Locked up" to Law on led_off: 1
  ending "Justice" when score(Law) > 0 won by Law
  ending "At large" after 9 turns drawn
}
"#,
    );
    let learned = taught(&rules, 1.0);
    assert!(win_rate(&played(&rules, &learned, &[], 100)) < 0.05);
    assert!(win_rate(&played(&rules, &learned, &["Law"], 100)) > 0.9, "{}", learned.source);
    assert!(learned.source.contains("as someone's escort"), "{}", learned.source);
}

#[test]
fn it_is_wary_of_an_action_that_calls_up_foes_until_that_proves_to_pay() {
    let opened = |winner: &str| {
        let rules = compile(&format!(
            r#"
scenario "Tomb"
side Robbers
side Dead unplayed
unit Wraith
turn {{ night }}
phase night {{ Robbers may act }}
action "Open the tomb" {{ if d6 > 1 {{ create Wraith for Dead }} }}
victory {{ ending "Dawn" after 2 turns won by {winner} }}
measure opened = min(1, count(Wraith))
"#
        ));
        played(&rules, &taught(&rules, 0.3), &["Robbers"], 200).measures[0].mean()
    };
    assert!(opened("Robbers") < 0.3);
    assert!(opened("(Robbers when any(Wraith))") > 0.85);
}

#[test]
fn it_does_not_give_a_unit_up_for_nothing() {
    let rules = compile(
        r#"
scenario "Parole"
side Rebels
side Crown unplayed
unit Chief { held_by: side }
setup { create Chief for Rebels }
turn { day }
phase day { Rebels may act with the Chief }
event taken(prisoner: Chief, captor: side) { prisoner.held_by = captor }
action "Yield" with chief: Chief { raise taken(chief, Crown) }
victory { ending "Dusk" after 2 turns won by Rebels }
measure yielded = count(Chief where it.held_by == Crown)
"#,
    );
    assert!(played(&rules, &taught(&rules, 0.3), &["Rebels"], 200).measures[0].mean() < 0.3);
}

#[test]
fn sides_whose_rules_mirror_each_other_learn_one_doctrine_and_so_come_out_even() {
    let auction = include_str!("../../benches/unseen/condottieri.scn");
    let doctrines = |text: &str| {
        let plans = taught(&compile(text), 0.05).plans;
        std::collections::BTreeSet::from_iter(plans.into_iter().map(|plan| plan.doctrine)).len()
    };
    assert_eq!(doctrines(auction), 1);
    assert_eq!(doctrines(include_str!("../../../../scenarios/classics/pig.scn")), 1);
    assert_eq!(doctrines(&auction.replace("sum(it.might for Company of Siena)", "Siena.purse")), 2);
}

#[test]
fn it_learns_to_design_a_force_though_its_first_designs_lose_to_the_ready_made_one() {
    let rules = compile(
        r#"
scenario "Shipyard"
side Yard
type Order: one of bought, built
var worth: int = 200
setup {
  if (choose "Ship" by Yard from Order) == built {
    let hull = choose "Hull" by Yard from 1..4
    let rig = choose "Rig" by Yard from 1..4
    let guns = choose "Guns" by Yard from 1..4
    let crew = choose "Crew" by Yard from 1..4
    worth = hull * rig * guns * crew
  }
}
var is_home: bool
turn { voyage }
phase voyage { is_home = d256 <= worth }
victory {
  ending "Home" when is_home won by Yard
  ending "Lost" after 1 turns drawn
}
"#,
    );
    let learned = taught(&rules, 1.0);
    assert!(win_rate(&played(&rules, &learned, &["Yard"], 400)) > 0.9, "{}", learned.source);
}

#[test]
fn a_short_answer_makes_the_most_of_a_rivals_habit() {
    let rules = compile(
        r#"
scenario "Ambush"
side Convoy, Bandits
type Road: one of high, low, coast
extend side { road: Road secret }
turn { orders }
phase orders { for army in sides simultaneously { army.road = choose "Road" by army from Road } }
victory {
  ending "Met" after 1 turns won by if Convoy.road == Bandits.road then Bandits else Convoy
}
doctrine Habit for Bandits { prefer "Road" by 1 when choice != coast }
measure on_coast = if Convoy.road == coast then 1 else 0
"#,
    );
    let lineup = Lineup::standard(rules.clone()).unwrap();
    let pupils = vec![rules.party_named("Convoy").unwrap()];
    let answer = learn(Lesson { pupils, ..lesson(&lineup, 0.03) }, &BatchRunner::new(ThisThread));
    let answer = answer.unwrap().unwrap();
    let on_coast = played(&rules, &answer, &["Convoy"], 200).measures[0].mean();
    assert!(on_coast > 0.9, "{on_coast}: {}", answer.source);
}
