//! One game of practice, and the credit that each of its decisions gets.

use std::ops::Range;

use scn_engine::{Fault, Game, Stream, derive_seed};
use scn_ir::{RuleId, SideId};
use scn_machine::Patience;
use scn_playtest::Match;

use crate::algebra::add_scaled;
use crate::critic::{Sample, Tracker};
use crate::evidence::{Evidence, TopicEvidence};
use crate::playing::{Pupils, play};
use crate::policy::Policy;
use crate::round::Round;
use crate::weighing::{Scales, uniform};
use crate::work::Work;

/// About how many positions of a game the critic learns from.
const SAMPLES: f32 = 8.0;
/// The share of a game that the critic looks ahead for what came of a position, and that a decision
/// is credited with.
const CRITIC_HORIZON: f32 = 0.8;
const CREDIT_HORIZON: f32 = 0.12;
/// The share of earlier selves that go all out for one aim.
const VETERAN_QUESTS: f32 = 0.4;
/// A topic that is less likely than this, and is not taken, says next to nothing.
const UNLIKELY: f32 = 0.003;

/// How one side plays this game.
struct Player {
    side: SideId,
    school: usize,
    /// With its whims in it.
    policy: Policy,
    /// If it is an earlier self, that of which stage. Nothing is learned from it.
    stage: Option<usize>,
    signs: Vec<f32>,
    taken: Vec<RuleId>,
    decisions: f32,
    patience: Patience,
}

/// One topic of a pupil's decision.
struct Note {
    step: usize,
    player: usize,
    seat: u8,
    topic: usize,
    is_set_up: bool,
    /// Into `pulls`: by line, and then by slot.
    pulls: Range<usize>,
    /// Into `conditions`.
    holding: Range<usize>,
}

struct Episode<'a> {
    round: &'a Round<'a>,
    evidence: &'a mut Evidence,
    scales: &'a mut Scales,
    stream: Stream,
    players: Vec<Player>,
    tracker: Tracker<'a>,
    /// By step, then by player.
    guesses: Vec<f32>,
    is_thorough: bool,
    steps: usize,
    samples: Vec<(usize, Vec<f32>)>,
    notes: Vec<Note>,
    pulls: Vec<f32>,
    conditions: Vec<usize>,
}

pub fn practise(
    round: &Round<'_>,
    table: &mut Match,
    scales: &mut Scales,
    seed: u64,
    evidence: &mut Evidence,
) {
    let mut stream = Stream::new(seed);
    let pupils = round
        .probe
        .books
        .iter()
        .enumerate()
        .flat_map(|(school, book)| book.sides.iter().map(move |&side| (school, side)));
    let count = pupils.clone().count();
    // Each side needs games against many sorts of play, and one that never wins against weaker play.
    let despair = |(_, side): (usize, SideId)| round.rewards.despair[side.index()];
    let has_veterans = count > 1 && uniform(&mut stream) < round.veterans;
    let stream_of = |(school, side): (usize, SideId)| {
        Stream::new(derive_seed(seed, 1 + u64::from(first_ally(round, school, side).0)))
    };
    let lot = |pupil| uniform(&mut stream_of(pupil)) + 0.5 * despair(pupil);
    let lots: Vec<f32> = pupils.clone().map(lot).collect();
    let middle = lots.iter().sum::<f32>() / count as f32;
    let is_thorough = uniform(&mut stream) < round.thoroughness;
    let player = |((school, side), lot): ((usize, SideId), f32)| {
        let (coach, mut stream) = (&round.coaches[school], stream_of((school, side)));
        // That was its lot.
        uniform(&mut stream);
        let is_beginner = uniform(&mut stream) < round.beginners;
        let stage = if is_beginner { 0 } else { stream.below(round.earlier.len()) };
        let stage = Some(stage).filter(|_| has_veterans && lot < middle);
        let (policy, whims) = stage.map_or((&coach.policy, &coach.whims), |stage| {
            let (policy, whims) = &round.earlier[stage][school];
            (policy, whims)
        });
        let (strength, quests) =
            if stage.is_some() { (1.0, VETERAN_QUESTS) } else { (round.whims, round.quests) };
        let mut policy = policy.clone();
        let signs = whims.indulge(&mut policy, strength, quests, &mut stream);
        if !is_thorough || stage.is_some() {
            policy.lighten(&coach.is_frequent);
            policy.tidy(coach.book, false);
        }
        policy.commit(coach.book);
        Player {
            side,
            school,
            policy,
            stage,
            signs,
            decisions: 0.0,
            patience: Patience::default(),
            taken: Vec::new(),
        }
    };
    let players: Vec<Player> = pupils.zip(lots).map(player).collect();
    let veterans: Vec<_> = players.iter().filter_map(|it| Some((it.side, it.stage?))).collect();
    let tracker = Tracker::new(round.features, &table.game, &veterans);
    *scales = Scales::new(&round.probe.rules);
    let (guesses, samples, notes, pulls, conditions) = Default::default();
    let mut episode = Episode {
        round,
        evidence,
        scales,
        stream,
        players,
        tracker,
        guesses,
        is_thorough,
        steps: 0,
        samples,
        notes,
        pulls,
        conditions,
    };
    let (work, played) = play(table, seed, &mut episode);
    let learning = if is_thorough { 30.0 } else { 8.0 } * episode.pulls.len() as Work
        + (episode.steps * (round.features.count * count / 4 + 400)) as Work;
    episode.evidence.work += work + learning;
    episode.evidence.games += 1.0;
    episode.evidence.steps += episode.steps as f32;
    // A fault is the scenario's, and is for `sim` to report.
    if played.is_ok() {
        episode.finish(&mut table.game);
    }
}

/// Allies with no points to compete for take the same whims, since a plan that needs them all would
/// not pay for one alone.
fn first_ally(round: &Round<'_>, school: usize, side: SideId) -> SideId {
    let (program, sides) = (&round.probe.rules.program, &round.probe.books[school].sides);
    let are_allies = program.teams.iter().any(|team| team.sides.contains(&side));
    if are_allies && !program.keeps_score() { sides[0] } else { side }
}

impl Pupils for Episode<'_> {
    fn look(&mut self, game: &Game) {
        self.tracker.look(game);
        self.guesses.extend(self.round.critic.guesses(&self.tracker.row));
        if uniform(&mut self.stream) * self.round.steps < SAMPLES || self.steps == 0 {
            self.samples.push((self.steps, self.tracker.row.clone()));
        }
        self.steps += 1;
    }

    fn decide(&mut self, game: &mut Game, side: SideId) -> Result<Option<(usize, Work)>, Fault> {
        let Some(index) = self.players.iter().position(|it| it.side == side) else {
            return Ok(None);
        };
        self.players[index].decisions += 1.0;
        if let Some(pass) = self.players[index].patience.runs_out(game) {
            return Ok(Some((pass, 0.0)));
        }
        let Player { school, ref policy, stage, .. } = self.players[index];
        let book = &self.round.probe.books[school];
        let work = self.scales.read(game, &mut self.stream, book, policy)?;
        let option = self.scales.pick(game, &mut self.stream, policy);
        for failure in self.scales.failures.drain(..) {
            *self.evidence.failures[school].entry(failure).or_default() += 1.0;
        }
        let (taken, rule) = (
            &mut self.players[index].taken,
            game.action_of(option).map(|it| game.rules.program[it].rule),
        );
        taken.extend(rule.filter(|rule| !taken.contains(rule)));
        if stage.is_none() && !self.scales.options.is_empty() {
            self.note(game, index, option);
        }
        Ok(Some((option, work)))
    }
}

impl Episode<'_> {
    fn note(&mut self, game: &Game, player: usize, chosen: usize) {
        let (Player { side, school, policy, .. }, scales) = (&self.players[player], &*self.scales);
        let (candidates, first) = (self.round.conditions(*school), self.conditions.len());
        self.conditions.extend(
            (0..candidates.len())
                .filter(|&it| self.is_thorough && candidates[it].holds(&scales.gauges)),
        );
        for &topic in scales.topics.iter().filter(|&&topic| !policy.blocks[topic].lines.is_empty())
        {
            let (block, start) = (&policy.blocks[topic], self.pulls.len());
            let options = || {
                (0..scales.options.len()).filter(|&option| scales.options[option].topic == topic)
            };
            let is_taken = scales.options[chosen].topic == topic;
            if is_taken
                || options().map(|option| scales.options[option].chance).sum::<f32>() > UNLIKELY
            {
                self.pulls.resize(start + block.lines.len() + block.slots.len(), 0.0);
                let (lines, slots) = self.pulls[start..].split_at_mut(block.lines.len());
                for option in options() {
                    add_scaled(
                        slots,
                        f32::from(option == chosen) - scales.options[option].chance,
                        scales.values(option),
                    );
                }
                for (pull, line) in lines
                    .iter_mut()
                    .zip(&block.lines)
                    .filter(|(_, line)| line.applies(&scales.gauges))
                {
                    *pull = slots[line.slot];
                }
            }
            let evidence = self.evidence.topics[*school][topic]
                .get_or_insert_with(|| TopicEvidence::new(block, candidates.len()));
            evidence.decisions += 1.0;
            evidence.taken += f32::from(is_taken);
            evidence.samples += f32::from(self.is_thorough);
            let sample = scales
                .values(options().nth(self.stream.below(options().count())).unwrap_or(chosen));
            for (index, line) in block
                .lines
                .iter()
                .enumerate()
                .filter(|(_, line)| self.is_thorough && line.applies(&scales.gauges))
            {
                evidence.sums[index] += sample[line.slot];
                evidence.squares[index] += sample[line.slot] * sample[line.slot];
            }
            self.notes.push(Note {
                step: self.steps - 1,
                player,
                seat: game.state.world.players[side.index()],
                topic,
                is_set_up: game.turn() == 0,
                pulls: start..self.pulls.len(),
                holding: first..self.conditions.len(),
            });
        }
    }

    fn finish(mut self, game: &mut Game) {
        let (round, count) = (self.round, self.players.len());
        let milestones = round.features.milestones.iter().copied().enumerate();
        let reached: Vec<_> =
            milestones.zip(self.tracker.reached(game)).filter(|it| it.1).map(|it| it.0).collect();
        reached.iter().for_each(|&(milestone, _)| self.evidence.milestones[milestone] += 1.0);
        let margins = round.probe.margins_of(game, &mut self.scales.thread);
        for (sums, margin) in
            self.evidence.margins.iter_mut().zip(&margins).filter(|(_, it)| !it.is_nan())
        {
            add_scaled(sums, *margin, &[1.0, *margin]);
        }
        for (index, player) in self.players.iter().enumerate() {
            let mut showing = round.rewards.of(game, player.side, &reached, &player.taken);
            // Where an action costs nothing, nothing else speaks against taking it over and over.
            showing.worth -= 0.1 * libm::logf(player.decisions / round.aimless_steps).max(0.0);
            showing.worth += round.rewards.of_margins(&round.probe.margins, &margins, player.side);
            self.evidence.leads_squared += showing.lead * showing.lead / count as f32;
            if self.players.iter().all(|it| it.stage.is_none()) {
                self.evidence.even_games += 1.0 / count as f32;
                self.evidence.wins[player.side.index()] += f32::from(showing.has_won);
            }
            if player.stage.is_none() {
                let gain = showing.worth - self.guesses.get(index).copied().unwrap_or(0.0);
                self.evidence.whims[player.school].note(&player.signs, gain);
            }
            self.guesses.push(showing.worth);
        }
        let first = self.evidence.samples.len();
        let steps: Vec<usize> = self.samples.iter().map(|(step, _)| *step).collect();
        self.evidence.samples.extend(self.samples.drain(..).map(|(_, row)| Sample {
            row,
            results: Vec::new(),
            ends: Vec::new(),
        }));
        for player in 0..count {
            let guesses: Vec<f32> =
                self.guesses.iter().skip(player).step_by(count).copied().collect();
            let ahead = Surprises::of(&guesses, CRITIC_HORIZON * round.steps);
            for (sample, &step) in self.evidence.samples[first..].iter_mut().zip(&steps) {
                sample.ends.push(guesses[self.steps]);
                sample.results.push(guesses[step] + ahead.to_come[step]);
            }
            self.give_credit(game, player, &guesses);
        }
    }

    /// A decision is credited with the surprises that follow it, the nearer the more.
    fn give_credit(&mut self, game: &Game, player: usize, guesses: &[f32]) {
        let (round, Player { side, school, policy, .. }) = (self.round, &self.players[player]);
        let surprises = Surprises::of(guesses, CREDIT_HORIZON * round.steps);
        let mut products = Vec::new();
        let seat = game.state.world.players[side.index()];
        // A side that has changed hands since is no longer judged by the same seat's result.
        for note in self.notes.iter().filter(|note| note.player == player && note.seat == seat) {
            let credit = match note.is_set_up {
                true => guesses[self.steps] - guesses[note.step],
                false => surprises.to_come[note.step],
            };
            let Some(evidence) = &mut self.evidence.topics[*school][note.topic] else { continue };
            evidence.credit_squared += credit * credit;
            let Some((lines, slots)) = self.pulls[note.pulls.clone()]
                .split_at_checked(policy.blocks[note.topic].lines.len())
            else {
                continue;
            };
            add_scaled(&mut evidence.gradient, credit, lines);
            evidence.noise.add_square(credit * credit, lines);
            products.clear();
            products.extend(slots.iter().map(|pull| credit * pull));
            products.extend(slots.iter().map(|pull| credit * credit * pull * pull));
            let (size, all) = (products.len(), round.conditions(*school).len());
            for &condition in self.conditions[note.holding.clone()]
                .iter()
                .chain([&all])
                .filter(|_| all > 0 && self.is_thorough)
            {
                add_scaled(&mut evidence.pairs[condition * size..], 1.0, &products);
            }
        }
    }
}

/// The changes in the critic's guess, the last of which is to the true result.
struct Surprises {
    /// By step: those from there on.
    to_come: Vec<f32>,
}

impl Surprises {
    /// The critic is never trusted within fewer steps than this.
    const SHORTEST: f32 = 50.0;

    fn of(guesses: &[f32], horizon: f32) -> Self {
        let (fading, mut to_come) =
            (1.0 - 1.0 / horizon.max(Self::SHORTEST), vec![0.0; guesses.len()]);
        for step in (0..guesses.len() - 1).rev() {
            to_come[step] = guesses[step + 1] - guesses[step] + fading * to_come[step + 1];
        }
        Self { to_come }
    }
}
