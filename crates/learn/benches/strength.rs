//! How well the learned bots play. Arguments name scenarios; with none, it takes the twelve.
//!
//! Each learns by self-play at the default budget. Then each seat in turn is given to the learned bot
//! and to random play, against the written doctrines, on seeds that no lesson had.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, clippy::unwrap_used)]

use std::sync::Arc;
use std::time::Instant;

use scn_engine::Rules;
use scn_ir::{DoctrineId, SideId};
use scn_learn::{Budget, Learned, Lesson, learn, playing_sides};
use scn_playtest::Lineup;
use scn_playtest::sim::{Batch, BatchRunner, Tally, Threads};

struct Cores(usize);

impl Threads for Cores {
    fn broadcast(&self, work: &(dyn Fn() + Sync)) {
        std::thread::scope(|scope| (0..self.0).for_each(|_| drop(scope.spawn(work))));
    }
}

fn setting(name: &str, usual: f64) -> f64 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap())
}

fn cpu() -> f64 {
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
    let fields: Vec<&str> = stat.split(' ').collect();
    (fields[13].parse::<f64>().unwrap() + fields[14].parse::<f64>().unwrap()) / 100.0
}

fn main() {
    let runner = BatchRunner::new(Cores(setting("THREADS", 1.0) as usize));
    let mut gaps = Vec::new();
    for name in std::env::args().skip(1).filter(|name| !name.starts_with('-')) {
        let (name, only) = name
            .split_once(':')
            .map_or((name.clone(), None), |(a, b)| (a.to_owned(), Some(b.to_owned())));
        let rules = if name.ends_with(".scn") {
            scn_testing::compile(&std::fs::read_to_string(&name).unwrap())
        } else {
            scn_testing::scenario(&name).clone()
        };
        let (started, before) = (Instant::now(), cpu());
        let lineup = Lineup::standard(rules.clone()).unwrap();
        let budget = Budget::of(setting("BUDGET", Budget::VERDICT.units()));
        let lesson = Lesson {
            lineup: &lineup,
            pupils: only.map_or(playing_sides(&rules), |it| vec![rules.party_named(&it).unwrap()]),
            budget,
            seed: setting("SEED", 1.0) as u64,
            start: None,
        };
        let learned = learn(lesson, &runner).unwrap().unwrap();
        println!(
            "== {name}: {} games, {:.1} cpu s, {:.0} s, level {}",
            learned.games,
            cpu() - before,
            started.elapsed().as_secs_f64(),
            learned.levelled_off
        );
        std::fs::write(
            format!("/tmp/learned/{}.scn", name.replace('/', "_").replace(".scn", "")),
            &learned.source,
        )
        .unwrap();
        if setting("CURVE", 0.0) > 0.0 {
            for stage in &learned.curve {
                let wins: Vec<String> =
                    stage.wins.iter().map(|it| format!("{:.0}", 100.0 * it.1)).collect();
                print!("[{} {} +{:.1}] ", stage.games, wins.join("/"), 100.0 * stage.change);
            }
            println!();
        }
        gaps.extend(compare(&runner, &lineup, &learned));
    }
    println!(
        "MEAN {:.1}, {} of {}",
        gaps.iter().sum::<f64>() / gaps.len() as f64,
        gaps.iter().filter(|it| **it >= -5.0).count(),
        gaps.len()
    );
}

fn doctrine(rules: &Arc<Rules>, learned: &Learned, side: SideId) -> Option<DoctrineId> {
    let plan = learned.plans.iter().find(|plan| plan.side == rules.program.side_name(side))?;
    rules.program.doctrines.iter().position(|it| it.name == plan.doctrine).map(DoctrineId::new)
}

fn compare(runner: &BatchRunner, lineup: &Lineup, learned: &Learned) -> Vec<f64> {
    let mut gaps = Vec::new();
    let rules = learned.attach(lineup.rules()).unwrap_or_else(|fault| panic!("{fault:?}"));
    let written = lineup.moved_to(rules.clone());
    let play =
        |lineup: &Lineup| runner.play(Batch::new(lineup, 2026, setting("GAMES", 400.0) as u64));
    let rate = |tally: &Tally, side: SideId| {
        100.0 * tally.seats[side.index()].wins as f64 / tally.games as f64
    };
    let mut all = written.clone();
    for side in playing_sides(&rules) {
        doctrine(&rules, learned, side).into_iter().for_each(|id| all.set_doctrine(side, id));
    }
    let (base, own) = (play(&written), play(&all));
    let mut seen = Vec::new();
    for (side, seat) in own.players() {
        let Some(id) = doctrine(&rules, learned, side) else { continue };
        if setting("ALIKE", 0.0) == 0.0 && seen.contains(&id) {
            continue;
        }
        seen.push(id);
        let mut lineup = written.clone();
        lineup.set_doctrine(side, id);
        let tally = play(&lineup);
        gaps.push(rate(&tally, side) - rate(&base, side));
        println!(
            "  {:12} doctrine {:3.0} learned {:3.0} | self {:3.0} {:?} errors {} {}",
            rules.program.side_name(side),
            rate(&base, side),
            rate(&tally, side),
            rate(&own, side),
            seat.score.mean() as f32,
            tally.errors,
            own.errors
        );
    }
    gaps
}
