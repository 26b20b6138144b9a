//! The rounds of a lesson, from first steps to a short doctrine.

use scn_engine::derive_seed;
use scn_playtest::Lineup;
use scn_playtest::sim::{BatchRunner, Peers};

use crate::Budget;
use crate::coach::Coach;
use crate::critic::{Critic, Features};
use crate::evidence::Evidence;
use crate::gambits::Leave;
use crate::learned::Stage;
use crate::policy::Policy;
use crate::probe::Probe;
use crate::reward::Rewards;
use crate::round::{Round, Tables};
use crate::sparring::Partners;
use crate::survey::Survey;
use crate::whims::Whims;
use crate::work::{SECOND, Work};

/// A budget is spent in about so many rounds, each of so many games. Short games need not use it all.
const ROUNDS: f32 = 140.0;
const GAMES: [f32; 2] = [10.0, 128.0];
/// With fewer in a round, it goes on to the end however little it seems to gain.
const AMPLE_GAMES: f32 = 64.0;
/// Very short games are played until a round has taken this much, or has had so many.
const SHORT_ROUND: Work = 0.04 * SECOND;
const MOST_SHORT_GAMES: f32 = 768.0;
const MOST_ROUNDS: f32 = 220.0;
/// How much faster it goes through the rest once it has levelled off.
const HURRY: f32 = 3.0;
const STAGES: f32 = 12.0;

// When things happen, as shares of the course.
const SHAPING_ENDS: f32 = 0.4;
const PRUNING_STARTS: f32 = 0.25;
pub const EARLY: f32 = 0.33;
const EXPLORING_ENDS: f32 = 0.6;
const GROWING_ENDS: f32 = 0.7;
const PRUNING_ENDS: f32 = 0.82;
const SURER_STARTS: f32 = 0.45;
const CLOSING: f32 = 0.88;

/// The lines that a doctrine ends with at most, besides one for each topic.
pub const LINES: usize = 40;

/// What the weights end multiplied by, so that the bot no longer tries things for the sake of it.
/// That is done a little at a time, so that where a side must keep its rival guessing, the games can undo it.
const SURER: f32 = 3.5;

/// In the greatest haste: by what share steps are longer, despair is less, and a decision's credit is
/// cut short. The pay for despair and the far future are mostly noise, unless there are many games.
const LONGER_STEPS: f32 = 0.8;
const LESS_DESPAIR: f32 = 0.75;
const LESS_FORESIGHT: f32 = 0.8;

/// How hard a round of a brief game draws the weights toward where they have lately been.
const STEADYING: f32 = 0.12;

/// A stage that gains less of a win than this for every side has found nothing new.
const LEVEL: f32 = 0.025;

/// Where so many games last until the deadline, it is worth planning for.
const LATE: f32 = 0.25;

pub struct Course<'a> {
    probe: &'a Probe,
    tables: Tables<'a>,
    features: Features,
    critic: Critic,
    rewards: Rewards,
    pub coaches: Vec<Coach<'a>>,
    earlier: Vec<Vec<(Policy, Whims)>>,
    /// Whether some players keep their bots, for the pupils to answer.
    is_answer: bool,
    budget: Work,
    /// From 0 to 1.
    pub progress: f32,
    rounds: u32,
    closing_rounds: u32,
    /// By school: the lines that it had when pruning began.
    first_lines: Vec<usize>,
    /// How much of [`SURER`] the weights have had, from 0 to 1.
    sureness: f32,
    /// Of a usual game.
    pub game_work: Work,
    steps: f32,
    aimless_steps: f32,
    /// The share of games that last until the deadline.
    lateness: f32,
    /// By side.
    win_rates: Vec<f32>,
    pub games: u64,
    pub curve: Vec<Stage>,
    /// By stage, then by school.
    gains: Vec<Vec<Gain>>,
    stage: StageSoFar,
}

#[derive(Default)]
struct StageSoFar {
    games: f32,
    /// By side.
    wins: Vec<f32>,
    /// By school.
    gains: Vec<Gain>,
}

/// What a school has gained in each game, and the variance of that figure.
#[derive(Clone, Copy, Default)]
struct Gain {
    mean: f32,
    doubt: f32,
}

impl<'a> Course<'a> {
    /// `progress` is where it starts. Bots that can play already need no first steps.
    pub fn new(
        probe: &'a Probe,
        lineup: &'a Lineup,
        survey: &Survey,
        coaches: Vec<Coach<'a>>,
        is_answer: bool,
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
            novelty: 0.0,
            nearness: 0.0,
            margins: vec![[0.0; 2]; probe.margins.len()],
            despair: vec![0.0; sides],
            frequency: features.milestones.iter().map(|rule| survey.fired[rule.index()]).collect(),
        };
        Self {
            probe,
            tables: Tables::new(lineup),
            critic: Critic::new(features.doubts(), pupils),
            features,
            rewards,
            earlier: Vec::new(),
            is_answer,
            budget: budget / (1.0 - progress),
            progress,
            rounds: 0,
            closing_rounds: 0,
            first_lines: coaches.iter().map(|coach| coach.lines().count()).collect(),
            sureness: 0.0,
            game_work: 3.0 * survey.work / survey.games,
            steps: survey.decisions,
            aimless_steps: survey.decisions.max(1.0),
            lateness: 0.0,
            win_rates: vec![0.0; sides],
            games: 0,
            curve: Vec::new(),
            gains: Vec::new(),
            stage: StageSoFar {
                games: 0.0,
                wins: vec![0.0; sides],
                gains: vec![Gain::default(); coaches.len()],
            },
            coaches,
        }
    }

    /// Plays a round and learns from it. None if the runner is stopped.
    pub async fn advance(
        &mut self,
        runner: &BatchRunner,
        peers: Option<&dyn Peers>,
        seed: u64,
    ) -> Option<()> {
        let games = self.games_a_round();
        self.set_rewards();
        let seed = derive_seed(seed, self.rounds.into());
        let evidence = self.round().play(runner, peers, &self.tables, seed, games as u64).await?;
        let fitting = (self.features.count * self.features.count) as Work
            * (0.1 * evidence.samples.len() as Work + 0.04 * self.features.count as Work);
        let share = ((evidence.work + fitting) / self.budget).max(1.0 / MOST_ROUNDS);
        // Lines that it has brought along are kept only if a later round sees them in use.
        let share = if self.rounds == 0 && self.progress > 0.0 { share.min(0.5) } else { share };
        self.critic.learn(evidence.games, &evidence.samples, 1.0 - (5.0 * share).min(0.2));
        // The first round only teaches the critic.
        if self.rounds > 0 {
            self.coach(&evidence, share);
        }
        self.note(&evidence);
        if self.rounds == 1 {
            self.keep_selves();
        }
        self.rounds += 1;
        let hurry = if self.has_little_to_gain() { HURRY } else { 1.0 };
        // With few games, it needs them all for trying things.
        let starts = EXPLORING_ENDS + self.plenty() * (SURER_STARTS - EXPLORING_ENDS);
        if self.progress >= starts && self.closing_rounds == 0 {
            self.make_surer(hurry * share / (CLOSING - starts));
        }
        self.progress += hurry * share;
        if self.progress >= 1.0
            || (self.progress * STAGES) as usize
                > ((self.progress - hurry * share) * STAGES) as usize
        {
            self.end_stage();
        }
        Some(())
    }

    fn make_surer(&mut self, share: f32) {
        let share = share.min(1.0 - self.sureness);
        self.sureness += share;
        let factor = self.surer_by(share);
        self.coaches.iter_mut().for_each(|coach| coach.make_surer(factor));
    }

    fn surer_by(&self, share: f32) -> f32 {
        if self.is_brief() { 1.0 } else { libm::powf(SURER, share) }
    }

    /// A game of a few decisions is learned whole, and its weights grow as sure as they should.
    fn is_brief(&self) -> bool {
        self.steps <= 6.0
    }

    fn games_a_round(&self) -> f32 {
        let usual = (SHORT_ROUND / self.game_work).clamp(GAMES[1], MOST_SHORT_GAMES);
        let most = usual * (self.budget / (Budget::VERDICT.units() as Work * SECOND)).max(1.0);
        (self.budget / ROUNDS / self.game_work).clamp(GAMES[0], most).round()
    }

    /// Earlier selves, doubt and pay for coming near make a sturdy player of one with few games to go by,
    /// but keep it from the very best play. With games to spare they fade away.
    fn caution(&self) -> f32 {
        1.0 - self.plenty() * (1.0 - self.fading(GROWING_ENDS))
    }

    /// From 0, where the budget limits the games of a round, to 1, where it could pay for many more.
    fn plenty(&self) -> f32 {
        (self.budget / ROUNDS / self.game_work / GAMES[1] - 1.5).clamp(0.0, 1.0)
    }

    /// From 0, where the budget pays for full rounds, toward 1, where it pays for hardly any games.
    /// Self-play is never hasty: a side that falls behind for good leaves its rivals nothing to learn from.
    fn haste(&self) -> f32 {
        if self.is_answer { (1.0 - self.games_a_round() / GAMES[1]).max(0.0) } else { 0.0 }
    }

    /// With few games, a lack of progress may be only a lack of luck.
    fn has_little_to_gain(&self) -> bool {
        let is_ample = self.games_a_round() >= AMPLE_GAMES && self.progress > GROWING_ENDS;
        let is_sure = self.plenty() > 0.0 || is_ample;
        self.has_levelled_off() && self.progress > PRUNING_STARTS && is_sure
    }

    /// From 1 at the start to 0 at `end`.
    fn fading(&self, end: f32) -> f32 {
        (1.0 - self.progress / end).max(0.0)
    }

    fn set_rewards(&mut self) {
        let (early, late) = (self.fading(SHAPING_ENDS), self.fading(GROWING_ENDS));
        self.rewards.points = 0.15 + 0.1 * early;
        self.rewards.losses = 0.3 * early;
        let nearness = 0.12 * (1.0 + early) * self.caution();
        self.rewards.nearness = if self.rounds == 0 { 0.0 } else { nearness };
        self.rewards.novelty = 0.15 * late;
        let hopeless = 0.4 / self.probe.rules.players().count().max(1) as f32;
        let deepest = 1.0 - LESS_DESPAIR * self.haste();
        for (despair, wins) in self.rewards.despair.iter_mut().zip(&self.win_rates) {
            *despair = deepest * (1.0 - wins / hopeless).max(0.0);
        }
    }

    fn round(&self) -> Round<'_> {
        let pupils = self.probe.books.iter().flat_map(|book| &book.sides);
        let despair = pupils.map(|side| self.rewards.despair[side.index()]).fold(0.0, f32::max);
        let wariness = if self.is_brief() { 0.0 } else { 0.5 };
        Round {
            probe: self.probe,
            features: &self.features,
            critic: &self.critic,
            rewards: &self.rewards,
            coaches: &self.coaches,
            is_growing: self.progress < GROWING_ENDS,
            earlier: &self.earlier,
            partners: Partners {
                games: if self.earlier.is_empty() {
                    0.0
                } else {
                    0.5 * self.caution().max(wariness * (1.0 + despair * self.plenty()))
                },
                random: wariness * (0.5 + 0.7 * self.plenty()),
                surer: self.surer_by(1.0 - self.sureness),
                idle: wariness * despair * self.fading(GROWING_ENDS),
            },
            whims: (0.4 + self.fading(CLOSING)).min(1.0),
            gambits: if self.progress < EXPLORING_ENDS { 0.5 } else { 0.0 },
            curiosity: if self.progress < EXPLORING_ENDS { 0.5 } else { 0.0 },
            thoroughness: if self.rounds == 0 {
                1.0
            } else {
                (self.games_a_round() / GAMES[1])
                    .clamp(if self.is_answer { 0.25 } else { 0.4 }, 1.0)
            },
            foresight: 1.0 - LESS_FORESIGHT * self.haste(),
            steps: self.steps,
            aimless_steps: self.aimless_steps,
        }
    }

    /// `share` is how much of the course a round is.
    fn coach(&mut self, evidence: &Evidence, share: f32) {
        let progress = self.progress;
        let pace = 0.7 * share.sqrt().min(0.2) * (0.4 + 2.0 * self.fading(1.0)).min(1.0);
        let pace = pace * (1.0 + LONGER_STEPS * self.haste());
        let pruned =
            ((progress - PRUNING_STARTS) / (PRUNING_ENDS - PRUNING_STARTS)).clamp(0.0, 1.0);
        let (caution, is_brief) = (self.caution(), self.is_brief());
        let lines = LINES as f32;
        for (school, coach) in self.coaches.iter_mut().enumerate() {
            let review = coach.step(&evidence.topics[school], evidence.games, pace);
            coach.follow_whims(&evidence.whims[school], pace, 0.1 + 0.2 * pruned);
            let gain = &mut self.stage.gains[school];
            gain.mean += review.gain;
            gain.doubt += review.doubt;
            // Doubt keeps it trying other things, until it is time to be sure.
            coach.policy.doubt(2.5 * share * (1.0 - 0.7 * pruned) * caution);
            if is_brief && progress >= SHAPING_ENDS {
                coach.policy.steady(STEADYING);
            }
            coach.forget(&evidence.failures[school], &evidence.topics[school]);
            if progress < GROWING_ENDS && self.rounds.is_multiple_of(2) {
                coach.grow(4);
            }
            if progress >= CLOSING && self.closing_rounds == 0 {
                coach.prune(lines as usize, true);
            } else if (PRUNING_STARTS..CLOSING).contains(&progress) {
                let first = (self.first_lines[school] as f32).max(2.0 * lines);
                coach.prune((first * libm::powf(lines / first, pruned.sqrt())) as usize, false);
            }
            coach.narrow(
                ((GROWING_ENDS - progress) / (GROWING_ENDS - PRUNING_STARTS)).clamp(0.0, 1.0),
            );
            if progress < EXPLORING_ENDS {
                // Standing still pays against a beginner, who charges. A teammate may be a person, who
                // would be left to march, or to hurry, alone.
                let leave = Leave {
                    to_stand: (self.is_answer || progress > PRUNING_STARTS)
                        && !coach.book.are_allies,
                    to_dash: self.lateness > LATE,
                    to_dawdle: !coach.book.are_teammates,
                };
                gain.mean += coach.weigh_gambits(
                    &evidence.gambits[school],
                    1.0 - (2.0 * share).min(0.1),
                    leave,
                );
                coach.keep_an_open_mind();
            }
            coach.policy.tidy(coach.book, progress < GROWING_ENDS);
            coach.choose_whims();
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
        follow(&mut self.lateness, evidence.late_games);
        let mut variance = self.rewards.spread * self.rewards.spread;
        follow(&mut variance, evidence.leads_squared);
        self.rewards.spread = variance.sqrt().max(1.0);
        self.rewards
            .frequency
            .iter_mut()
            .zip(&evidence.milestones)
            .for_each(|(mean, total)| follow(mean, *total));
        let sums =
            self.rewards.margins.as_flattened_mut().iter_mut().zip(evidence.margins.as_flattened());
        sums.for_each(|(mean, total)| follow(mean, *total));
        let recent = recent * evidence.even_games / games;
        for (rate, wins) in self.win_rates.iter_mut().zip(&evidence.wins) {
            *rate += recent * (wins / evidence.even_games.max(1e-6) - *rate);
        }
        crate::algebra::add_scaled(&mut self.stage.wins, 1.0, &evidence.wins);
        self.stage.games += evidence.even_games;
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
                f64::from(stage.wins[side.index()] / stage.games.max(1.0)),
            )
        };
        let gain = stage.gains.iter().map(|it| it.mean).fold(0.0, f32::max);
        self.curve.push(Stage {
            games: self.games,
            wins: pupils.into_iter().map(rate).collect(),
            change: gain.min(1.0).into(),
        });
        self.gains.push(stage.gains.clone());
        stage.wins.fill(0.0);
        stage.gains.fill(Gain::default());
        stage.games = 0.0;
        self.keep_selves();
    }

    fn keep_selves(&mut self) {
        self.earlier.push(
            self.coaches.iter().map(|coach| (coach.policy.clone(), coach.whims.clone())).collect(),
        );
    }

    /// Whether its last three stages gained next to nothing for any side, in games enough to tell.
    pub fn has_levelled_off(&self) -> bool {
        let Some(stages) = self.gains.last_chunk::<3>() else { return false };
        (0..self.coaches.len()).all(|school| {
            let total =
                |part: fn(Gain) -> f32| stages.iter().map(|it| part(it[school])).sum::<f32>();
            total(|it| it.mean) + 2.0 * total(|it| it.doubt).sqrt() < 3.0 * LEVEL
        })
    }

    pub fn finish(&mut self) {
        for coach in &mut self.coaches {
            coach.settle(self.closing_rounds);
            coach.conclude(LINES);
        }
    }
}
