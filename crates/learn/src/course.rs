//! The rounds of a lesson, from first steps to a short doctrine.

use scn_engine::derive_seed;
use scn_playtest::Lineup;
use scn_playtest::sim::BatchRunner;

use crate::coach::Coach;
use crate::critic::{Critic, Features};
use crate::evidence::Evidence;
use crate::knob;
use crate::learned::Stage;
use crate::policy::Policy;
use crate::probe::Probe;
use crate::reward::Rewards;
use crate::round::{Round, Tables};
use crate::survey::Survey;
use crate::work::Work;

/// A budget is spent in about so many rounds, each of so many games. Short games need not use it all.
const ROUNDS: f32 = 140.0;
const GAMES: [f32; 2] = [10.0, 128.0];
const MOST_ROUNDS: f32 = 220.0;
const STAGES: f32 = 12.0;

// When things happen, as shares of the course.
const SHAPING_ENDS: f32 = 0.4;
const PRUNING_STARTS: f32 = 0.25;
pub const EARLY: f32 = 0.33;
const GROWING_ENDS: f32 = 0.7;
const PRUNING_ENDS: f32 = 0.82;
const CLOSING: f32 = 0.88;

/// The lines that a doctrine ends with at most, besides one for each topic.
pub const LINES: usize = 40;

/// A stage that gains less of a win than this for every side has found nothing new.
const LEVEL: f32 = 0.015;

pub struct Course<'a> {
    probe: &'a Probe,
    tables: Tables<'a>,
    features: Features,
    critic: Critic,
    rewards: Rewards,
    pub coaches: Vec<Coach<'a>>,
    earlier: Vec<Vec<Policy>>,
    budget: Work,
    /// From 0 to 1.
    pub progress: f32,
    rounds: u32,
    closing_rounds: u32,
    /// By school: the lines that it had when pruning began, and the evidence for larger weights.
    first_lines: Vec<usize>,
    boldness: Vec<f32>,
    /// Of a usual game.
    pub game_work: Work,
    steps: f32,
    /// By side.
    win_rates: Vec<f32>,
    pub games: u64,
    pub curve: Vec<Stage>,
    stage: StageSoFar,
}

#[derive(Default)]
struct StageSoFar {
    games: f32,
    /// By side.
    wins: Vec<f32>,
    /// By school.
    gains: Vec<f32>,
}

impl<'a> Course<'a> {
    /// `progress` is where it starts. Bots that can play already need no first steps.
    pub fn new(
        probe: &'a Probe,
        lineup: &'a Lineup,
        survey: &Survey,
        coaches: Vec<Coach<'a>>,
        budget: Work,
        progress: f32,
    ) -> Self {
        let (features, sides) = (Features::new(probe, survey), probe.rules.program.sides.len());
        let pupils = probe.books.iter().map(|book| book.sides.len()).sum();
        let rewards = Rewards {
            is_for_stakes: survey.is_for_stakes,
            spread: 1.0,
            points: 0.0,
            losses: 0.0,
            novelty: vec![0.0; sides],
            frequency: features.milestones.iter().map(|rule| survey.fired[rule.index()]).collect(),
        };
        Self {
            probe,
            tables: Tables::new(lineup),
            critic: Critic::new(features.count, pupils),
            features,
            rewards,
            earlier: Vec::new(),
            budget: budget / (1.0 - progress),
            progress,
            rounds: 0,
            closing_rounds: 0,
            first_lines: coaches.iter().map(|coach| coach.lines().count()).collect(),
            boldness: vec![0.0; coaches.len()],
            game_work: 3.0 * survey.work / survey.games,
            steps: survey.decisions,
            win_rates: vec![0.0; sides],
            games: 0,
            curve: Vec::new(),
            stage: StageSoFar {
                games: 0.0,
                wins: vec![0.0; sides],
                gains: vec![0.0; coaches.len()],
            },
            coaches,
        }
    }

    /// Plays a round and learns from it. None if the runner is stopped.
    pub fn advance(&mut self, runner: &BatchRunner, seed: u64) -> Option<()> {
        let games = (self.budget / knob("ROUNDS", ROUNDS) / self.game_work)
            .clamp(GAMES[0], GAMES[1])
            .round();
        self.set_rewards();
        let evidence = self.round().play(
            runner,
            &self.tables,
            derive_seed(seed, self.rounds.into()),
            games as u64,
        )?;
        let fitting = (self.features.count * self.features.count) as Work
            * (0.1 * evidence.samples.len() as Work + 0.04 * self.features.count as Work);
        let share = ((evidence.work + fitting) / self.budget).max(1.0 / MOST_ROUNDS);
        self.critic.learn(evidence.games, &evidence.samples);
        // The first round only teaches the critic.
        if self.rounds > 0 {
            self.coach(&evidence, share);
        }
        self.note(&evidence);
        self.rounds += 1;
        let hurry =
            if self.has_levelled_off() && self.progress > PRUNING_STARTS { 3.0 } else { 1.0 };
        self.progress += hurry * share;
        if self.progress >= 1.0
            || (self.progress * STAGES) as usize
                > ((self.progress - hurry * share) * STAGES) as usize
        {
            self.end_stage();
        }
        Some(())
    }

    /// From 1 at the start to 0 at `end`.
    fn fading(&self, end: f32) -> f32 {
        (1.0 - self.progress / end).max(0.0)
    }

    fn set_rewards(&mut self) {
        let (early, late) = (self.fading(SHAPING_ENDS), self.fading(GROWING_ENDS));
        self.rewards.points = knob("PTS", 0.15) + 0.1 * early;
        self.rewards.losses = knob("LOSS", 0.3) * early;
        for (novelty, wins) in self.rewards.novelty.iter_mut().zip(&self.win_rates) {
            *novelty = knob("NOV", 0.15) * late * (1.0 - wins / 0.12).max(0.0);
        }
    }

    fn round(&self) -> Round<'_> {
        let is_growing = self.progress < GROWING_ENDS;
        let shares = |coach: &Coach<'_>| {
            let share = |topic| {
                (knob("RARE", 4.0) / coach.frequency(topic).max(1.0))
                    .sqrt()
                    .clamp(knob("KAPPA", 0.25), 1.0)
            };
            (0..coach.records.len())
                .map(|topic| if self.steps < 60.0 { 1.0 } else { share(topic) })
                .collect()
        };
        Round {
            probe: self.probe,
            features: &self.features,
            critic: &self.critic,
            rewards: &self.rewards,
            policies: self.coaches.iter().map(|coach| &coach.policy).collect(),
            conditions: self
                .coaches
                .iter()
                .map(|coach| if is_growing { &coach.conditions[..] } else { &[] })
                .collect(),
            shares: self.coaches.iter().map(shares).collect(),
            earlier: &self.earlier,
            veterans: if self.progress < CLOSING { 0.2 } else { 0.0 },
            whims: knob("WHIM", 0.6) * self.fading(PRUNING_ENDS),
            steps: self.steps,
        }
    }

    /// `share` is how much of the course a round is.
    fn coach(&mut self, evidence: &Evidence, share: f32) {
        let progress = self.progress;
        let pace =
            knob("PACE", 0.8) * share.sqrt().min(0.2) * (0.4 + 2.0 * self.fading(1.0)).min(1.0);
        let pruned =
            ((progress - PRUNING_STARTS) / (PRUNING_ENDS - PRUNING_STARTS)).clamp(0.0, 1.0);
        let lines = knob("LINES", LINES as f32);
        for (school, coach) in self.coaches.iter_mut().enumerate() {
            let review = coach.step(&evidence.topics[school], evidence.games, pace);
            self.stage.gains[school] += review.gain;
            self.boldness[school] = 0.9 * self.boldness[school] + 0.44 * review.boldness;
            coach.scale(1.0 + knob("BOLD", 0.15) * pace * review.boldness.clamp(-2.0, 2.0));
            coach.forget(&evidence.failures[school], &evidence.topics[school]);
            if progress < GROWING_ENDS && self.rounds % 2 == 0 {
                coach.grow(3);
            }
            if progress >= CLOSING && self.closing_rounds == 0 {
                coach.prune(lines as usize, true);
            } else if (PRUNING_STARTS..CLOSING).contains(&progress) {
                let first = (self.first_lines[school] as f32).max(2.0 * lines);
                coach.prune((first * libm::powf(lines / first, pruned.sqrt())) as usize, false);
            }
            coach.policy.tidy(coach.book, progress < GROWING_ENDS);
            if progress >= CLOSING {
                coach.count_closing();
            }
        }
        self.closing_rounds += u32::from(progress >= CLOSING);
    }

    fn note(&mut self, evidence: &Evidence) {
        let (games, recent) = (evidence.games, if self.rounds == 0 { 1.0 } else { 0.15 });
        let follow = |mean: &mut f32, total: f32| *mean += recent * (total / games - *mean);
        follow(&mut self.game_work, evidence.work);
        follow(&mut self.steps, evidence.steps);
        let mut variance = self.rewards.spread * self.rewards.spread;
        follow(&mut variance, evidence.leads_squared);
        self.rewards.spread = variance.sqrt().max(1.0);
        self.rewards
            .frequency
            .iter_mut()
            .zip(&evidence.milestones)
            .for_each(|(mean, total)| follow(mean, *total));
        self.win_rates
            .iter_mut()
            .zip(&evidence.wins)
            .for_each(|(mean, total)| follow(mean, *total));
        crate::algebra::add_scaled(&mut self.stage.wins, 1.0, &evidence.wins);
        self.stage.games += games;
        self.games += games as u64;
    }

    fn end_stage(&mut self) {
        let (rules, stage) = (&self.probe.rules, &mut self.stage);
        let pupils = self.probe.books.iter().flat_map(|book| &book.sides);
        let mut pupils: Vec<_> =
            pupils.filter(|&&side| rules.sides().any(|it| it == side)).copied().collect();
        pupils.sort();
        let rate = |side: scn_ir::SideId| {
            (
                rules.program.side_name(side).to_owned(),
                f64::from(stage.wins[side.index()] / stage.games),
            )
        };
        let gain = stage.gains.iter().copied().fold(0.0, f32::max);
        self.curve.push(Stage {
            games: self.games,
            wins: pupils.into_iter().map(rate).collect(),
            change: gain.min(1.0).into(),
        });
        stage.wins.iter_mut().chain(&mut stage.gains).for_each(|sum| *sum = 0.0);
        stage.games = 0.0;
        self.earlier.push(self.coaches.iter().map(|coach| coach.policy.clone()).collect());
    }

    /// Whether its last two stages gained next to nothing.
    pub fn has_levelled_off(&self) -> bool {
        matches!(&self.curve[..], [.., a, b] if a.change + b.change < f64::from(2.0 * LEVEL))
    }

    /// Settles the weights. A side that the games still urge to be surer is made so.
    pub fn finish(&mut self) {
        for (coach, boldness) in self.coaches.iter_mut().zip(&self.boldness) {
            coach.settle(self.closing_rounds);
            coach.prune(knob("LINES", LINES as f32) as usize, true);
            coach.scale(if *boldness > 0.0 && self.steps > 6.0 { knob("SHARP", 2.0) } else { 1.0 });
            coach.policy.tidy(coach.book, false);
        }
    }
}
