//! A study comes out the same whoever plays its games.

#![allow(clippy::unwrap_used, clippy::disallowed_methods)]

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::{Barrier, Mutex};

use scn_engine::Seed;
use scn_lab::sim::Sim;
use scn_lab::sweep::Sweep;
use scn_lab::{Cluster, Conditions, Crew, NoCache, Partners, Teacher, job};
use scn_learn::Budget;
use scn_playtest::sim::{BatchRunner, Peers, ThisThread};
use scn_report::Invocation;
use serde_json::{Value, json};

/// A die of 1 is a fault, but only in the settings that are `strict`.
const RACE: &str = r#"scenario "Race"
option goal: int in 1..40 = 12
option strict: bool = false
side Red, Blue { way: int }
turn { run(Red), run(Blue) }
phase run(runner: side) { runner acts }
action "Walk" { actor.way += 2 }
action "Leap" { actor.way += if strict then 6 / (d20 - 1) else d6 rounded up }
victory {
  ending "Red is home" when Red.way >= goal won by Red
  ending "Blue is home" when Blue.way >= goal won by Blue
  ending "Dusk" after 30 turns
}"#;

fn runner() -> BatchRunner {
    BatchRunner::new(ThisThread)
}

/// A verdict, a sweep of several waves, and the faults of a study that has some.
fn studies(partners: Partners) -> Value {
    let teacher = &Teacher::new(Crew { runner: runner(), partners }, NoCache);
    let conditions = |bots: &[&str]| Conditions {
        rules: scn_testing::compile(RACE),
        invocation: Invocation {
            bots: bots.iter().map(|&it| it.into()).collect(),
            ..Invocation::default()
        },
        seed: Seed(3),
        budget: Budget::of(0.1),
    };
    let sweep = |vary: &str| Sweep { vary: vec![vary.to_owned()], games: 50 };
    let sim = Sim { games: 150, challenge: false, shard: None, with_maps: false };
    pollster::block_on(async {
        let verdict = sim.run(&conditions(&[]), teacher).await.unwrap();
        let swept = sweep("goal=4..30").run(&conditions(&[]), teacher).await.unwrap();
        let faulty = sweep("strict").run(&conditions(&["random"]), teacher).await.unwrap();
        assert_eq!((verdict.faults.len(), swept.faults.len(), faulty.faults.len()), (0, 0, 1));
        json!([
            verdict.found.results.to_json(),
            swept.found.to_json(),
            format!("{:?}", faulty.faults)
        ])
    })
}

/// It notes the most lessons that it was sent at once.
struct Elsewhere(Rc<RefCell<usize>>);

impl Cluster for Elsewhere {
    fn width(&self) -> usize {
        5
    }

    fn run(&self, jobs: Vec<String>) -> Option<Vec<String>> {
        let lessons = jobs.iter().filter(|job| job.contains("\"Learn\"")).count();
        self.0.replace_with(|most| lessons.max(*most));
        Some(jobs.iter().map(|it| job::perform(it, &runner()).unwrap()).collect())
    }
}

#[test]
fn a_cluster_gives_the_same_results_and_takes_a_wave_of_lessons_at_once() {
    let most_lessons = Rc::new(RefCell::new(0));
    let remote = studies(Partners::Cluster(Box::new(Elsewhere(most_lessons.clone()))));
    assert_eq!(remote, studies(Partners::None));
    assert_eq!(most_lessons.take(), 3);
}

const PEERS: usize = 3;
static MEETING: Barrier = Barrier::new(PEERS);
static SHARES: Mutex<[Vec<u8>; PEERS]> = Mutex::new([const { Vec::new() }; PEERS]);

struct Peer(usize);

impl Peers for Peer {
    fn count(&self) -> u64 {
        PEERS as u64
    }

    fn rank(&self) -> u64 {
        self.0 as u64
    }

    fn exchange(&self, own: Vec<u8>) -> Pin<Box<dyn Future<Output = Vec<Vec<u8>>> + '_>> {
        SHARES.lock().unwrap()[self.0] = own;
        MEETING.wait();
        let all = SHARES.lock().unwrap().to_vec();
        MEETING.wait();
        Box::pin(std::future::ready(all))
    }
}

#[test]
fn each_of_some_peers_gets_the_same_results() {
    let start = |rank| std::thread::spawn(move || studies(Partners::Peers(Box::new(Peer(rank)))));
    let (peers, alone) = (Vec::from_iter((0..PEERS).map(start)), studies(Partners::None));
    peers.into_iter().for_each(|peer| assert_eq!(peer.join().unwrap(), alone));
}
