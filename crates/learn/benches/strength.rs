//! How well the learned bots play, at the default budget and on seeds that no lesson had.
//!
//! Arguments name scenarios, `known` for the games whose answers are known, `unseen` for the small games
//! that have no doctrines, or a `.scn` file to measure like those. With none it does all.
//! `SCN_BUDGET` sets another budget, and `SCN_LESSON` another seed for the lessons. The doctrines that
//! it learns are left in `target/tmp`.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, clippy::unwrap_used)]

use std::sync::Arc;
use std::time::Instant;

use scn_engine::Rules;
use scn_ir::{DoctrineId, SideId};
use scn_learn::{Budget, Learned, Lesson, learn, playing_sides};
use scn_playtest::sim::{Batch, BatchRunner, Tally, Threads};
use scn_playtest::{Lineup, leaks};
use scn_testing::{compile, files_in, read, scenario, scenarios};

const GAMES: u64 = 500;
/// For each seat, in the hunt for leaks.
const TWINS: usize = 8;
/// The learned bot holds a seat if it wins no more than so many points less than the doctrines do.
const ALLOWANCE: f64 = 5.0;

struct AllCores;

impl Threads for AllCores {
    fn broadcast(&self, work: &(dyn Fn() + Sync)) {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        std::thread::scope(|scope| (0..cores).for_each(|_| drop(scope.spawn(work))));
    }
}

fn budget() -> Budget {
    std::env::var("SCN_BUDGET").map_or(Budget::VERDICT, |units| Budget::of(units.parse().unwrap()))
}

/// A scenario after a lesson.
struct Class {
    /// The written doctrines, in rules that have the learned ones too.
    written: Lineup,
    learned: Learned,
    seconds: f64,
}

impl Class {
    fn taught(rules: &Arc<Rules>, pupils: Vec<SideId>) -> Self {
        let (lineup, started) = (Lineup::standard(rules.clone()).unwrap(), Instant::now());
        let seed = std::env::var("SCN_LESSON").map_or(0, |seed| seed.parse().unwrap());
        let lesson = Lesson { lineup: &lineup, pupils, budget: budget(), seed, start: None };
        let learned = learn(lesson, &BatchRunner::new(AllCores)).unwrap().unwrap();
        let seconds = started.elapsed().as_secs_f64();
        Self { written: lineup.moved_to(learned.attach(rules).unwrap()), learned, seconds }
    }

    fn self_taught(rules: &Arc<Rules>) -> Self {
        Self::taught(rules, playing_sides(rules))
    }

    /// The learned bots play these sides, and the written doctrines the others.
    fn with_learned(&self, sides: impl Fn(SideId) -> bool) -> Lineup {
        let (mut lineup, rules) = (self.written.clone(), self.written.rules());
        for plan in &self.learned.plans {
            let side = rules.party_named(&plan.side).unwrap();
            let doctrine = rules.program.doctrines.iter().position(|it| it.name == plan.doctrine);
            if sides(side) {
                lineup.set_doctrine(side, DoctrineId::new(doctrine.unwrap()));
            }
        }
        lineup
    }

    fn keep_doctrines(&self, name: &str) {
        let file = format!("{}/learned-{name}.scn", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(file, &self.learned.source).unwrap();
    }

    fn self_play(&self, games: u64) -> Tally {
        play(&self.with_learned(|_| true), games)
    }
}

fn play(lineup: &Lineup, games: u64) -> Tally {
    let tally = BatchRunner::new(AllCores).play(Batch::new(lineup, 2026, games));
    assert_eq!(tally.errors, 0);
    tally
}

fn wins(tally: &Tally, side: SideId) -> f64 {
    100.0 * tally.seats[side.index()].wins as f64 / tally.games as f64
}

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|it| it == name);
    let has_doctrines = |name: &str, rules: &Arc<Rules>| {
        !name.contains('/') && Lineup::standard(rules.clone()).unwrap().untaught().next().is_none()
    };
    let (mut seats, mut held, mut above_random, mut comparisons) = (0, 0, 0, 0);
    println!("| scenario | seat | doctrine | learned | random | all learned | games | seconds |");
    for (name, rules) in
        scenarios().filter(|(name, rules)| has_doctrines(name, rules) && is_wanted(name))
    {
        let class = Class::self_taught(rules);
        class.keep_doctrines(name);
        let (written, own) = (play(&class.written, GAMES), class.self_play(GAMES));
        let hunted = leaks::hunt(&class.with_learned(|_| true), 2026, TWINS).unwrap();
        assert!(hunted.leaks.is_empty(), "{name}: {hunted:?}");
        comparisons += hunted.comparisons;
        for (side, _) in written.players() {
            let seat = rules.program.side_name(side);
            let random = Lineup::new(rules.clone(), &[format!("{seat}=random")]).unwrap();
            let [learned, random] = [class.with_learned(|it| it == side), random]
                .map(|it| wins(&play(&it, GAMES), side));
            let (doctrine, own) = (wins(&written, side), wins(&own, side));
            let (games, seconds) = (class.learned.games, class.seconds);
            println!(
                "| `{name}` | {seat} | {doctrine:.1} | {learned:.1} | {random:.1} | {own:.1} | {games} | {seconds:.0} |"
            );
            seats += 1;
            held += usize::from(learned >= doctrine - ALLOWANCE);
            above_random += usize::from(learned > random);
        }
    }
    println!("Of {seats} seats it holds {held}, and wins more than random play in {above_random}.");
    println!("With learned bots, the leak hunt made {comparisons} comparisons and found nothing.");
    if is_wanted("known") {
        known_answers();
    }
    let mut games = files_in("crates/learn/benches/unseen", "scn");
    games.retain(|_| is_wanted("unseen"));
    games.extend(wanted.iter().filter(|it| it.ends_with(".scn")).map(Into::into));
    println!("| scenario | seat | against random | all learned |");
    games.iter().for_each(|file| against_random(&read(file)));
}

fn against_random(source: &str) {
    let rules = compile(source);
    let class = Class::self_taught(&rules);
    class.keep_doctrines(&rules.program.title);
    let own = class.self_play(GAMES);
    for (side, _) in own.players() {
        let rivals = playing_sides(&rules).into_iter().filter(|&other| other != side);
        let against = wins(&play(&class.with_learned(|_| true).with_random(rivals), GAMES), side);
        let (title, seat) = (&rules.program.title, rules.program.side_name(side));
        println!("| {title} | {seat} | {against:.1} | {:.1} |", wins(&own, side));
    }
}

fn known_answers() {
    let own = |name: &str| Class::self_taught(scenario(name)).self_play(100_000);
    println!("Pig: the first player wins {:.1}%.", wins(&own("classics/pig"), SideId(0)));
    println!(
        "Kuhn poker: the first player expects {:.3}.",
        own("classics/kuhn-poker").seats[0].score.mean()
    );
    println!("Tic-tac-toe: {:.1}% are drawn.", own("classics/tic-tac-toe").draws as f64 / 1000.0);

    let harvest = scenario("brain-harvest");
    let gallows = harvest.party_named("Gallows").unwrap();
    let answer = Class::taught(harvest, vec![gallows]).self_play(GAMES);
    println!("Brain harvest: an answer to the doctrines wins {:.1}%.", wins(&answer, gallows));

    let troy = scenario("troy");
    let program = &troy.program;
    let option = program.options.iter().position(|it| program.name(it.rule) == "stentor_turn");
    for turn in [6, 14] {
        let mut options = troy.options.clone();
        options[option.unwrap()] = turn;
        let tally =
            Class::self_taught(&Rules::new(program.clone(), options).unwrap()).self_play(GAMES);
        println!(
            "Troy: with Stentor at turn {turn} it falls in {:.1}%, and a player scores {:.1}.",
            100.0 * tally.measures[0].mean(),
            tally.seats[0].score.mean()
        );
    }
}
