//! A round of games with the same policies, shared out among threads and peers.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use scn_engine::{Journal, derive_seed};
use scn_playtest::sim::{BatchRunner, Peers};
use scn_playtest::{Lineup, Match};

use crate::coach::Coach;
use crate::critic::{Critic, Features};
use crate::episode::practise;
use crate::evidence::{Evidence, WhimEvidence};
use crate::policy::{Condition, Policy};
use crate::probe::Probe;
use crate::reward::Rewards;
use crate::sparring::Partners;
use crate::topics;
use crate::weighing::Scales;
use crate::whims::Whims;

/// The games are added up in so many parts, each by one thread, and the parts then in order. So the
/// sums round in the same way on any number of threads or peers.
const PARTS: u64 = 16;

pub struct Round<'a> {
    pub probe: &'a Probe,
    pub features: &'a Features,
    pub critic: &'a Critic,
    pub rewards: &'a Rewards,
    /// By school.
    pub coaches: &'a [Coach<'a>],
    /// Whether evidence is wanted for new lines.
    pub is_growing: bool,
    /// Earlier selves, each by school.
    pub earlier: &'a [Vec<(Policy, Whims)>],
    pub partners: Partners,
    /// How strong whims are.
    pub whims: f32,
    /// The share of games in which every term is worked out, even one that weighs nothing.
    pub thoroughness: f32,
    /// The share of pupils that try a gambit.
    pub gambits: f32,
    /// The share of pupils that take a gateway, whatever they think of it.
    pub curiosity: f32,
    /// How far ahead a decision is credited, as a share of the usual.
    pub foresight: f32,
    /// The decisions of a usual game.
    pub steps: f32,
    /// Those of a game at random.
    pub aimless_steps: f32,
}

/// Games that are not being played. They are kept for what they have found out about the map.
pub struct Tables<'a> {
    lineup: &'a Lineup,
    idle: Mutex<Vec<Match>>,
}

impl<'a> Tables<'a> {
    pub fn new(lineup: &'a Lineup) -> Self {
        Self { lineup, idle: Mutex::default() }
    }

    fn with<T>(&self, work: impl FnOnce(&mut Match) -> T) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let table = idle().pop();
        let mut table = table.unwrap_or_else(|| Match::new(self.lineup, Journal::off()));
        let result = work(&mut table);
        idle().push(table);
        result
    }
}

/// The parts that all the peers have played.
async fn exchanged(peers: &dyn Peers, own: &[(u64, Evidence)]) -> Option<Vec<(u64, Evidence)>> {
    let mut parts = Vec::new();
    for share in peers.exchange(postcard::to_stdvec(own).ok()?).await {
        parts.extend(postcard::from_bytes::<Vec<_>>(&share).ok()?);
    }
    Some(parts)
}

impl<'a> Round<'a> {
    /// Those that a school's new lines could have.
    pub fn conditions(&self, school: usize) -> &'a [Condition] {
        if self.is_growing { &self.coaches[school].conditions } else { &[] }
    }

    /// None if the runner is stopped.
    pub async fn play(
        &self,
        runner: &BatchRunner,
        peers: Option<&dyn Peers>,
        tables: &Tables<'_>,
        seed: u64,
        games: u64,
    ) -> Option<Evidence> {
        let (first, stride) = peers.map_or((0, 1), |peers| (peers.rank(), peers.count()));
        let next = AtomicU64::new(first);
        let take = || {
            Some(next.fetch_add(stride, Ordering::Relaxed)).filter(|&part| part < PARTS.min(games))
        };
        let parts = runner.on_each_thread(|| {
            tables.with(|table| {
                let play = |part: u64| {
                    let (mut evidence, mut scales) = (self.blank(), Scales::new(&self.probe.rules));
                    for game in
                        (part..games).step_by(PARTS as usize).take_while(|_| !runner.is_stopped())
                    {
                        practise(self, table, &mut scales, derive_seed(seed, game), &mut evidence);
                    }
                    (part, evidence)
                };
                std::iter::from_fn(take).map(play).collect::<Vec<_>>()
            })
        });
        let mut parts: Vec<_> = parts.into_iter().flatten().collect();
        if let Some(peers) = peers.filter(|peers| peers.count() > 1) {
            parts = exchanged(peers, &parts).await?;
        }
        parts.sort_by_key(|(part, _)| *part);
        parts
            .into_iter()
            .map(|(_, evidence)| evidence)
            .reduce(Evidence::merged)
            .filter(|_| !runner.is_stopped())
    }

    fn blank(&self) -> Evidence {
        let (program, schools) = (&self.probe.rules.program, self.coaches.len());
        Evidence {
            topics: vec![vec![None; topics::count(program)]; schools],
            failures: vec![Default::default(); schools],
            milestones: vec![0.0; self.features.milestones.len()],
            margins: vec![[0.0; 2]; self.probe.margins.len()],
            wins: vec![0.0; program.sides.len()],
            whims: self.coaches.iter().map(|it| WhimEvidence::new(it.whims.count())).collect(),
            gambits: vec![Default::default(); schools],
            ..Evidence::default()
        }
    }
}
