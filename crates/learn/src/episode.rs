//! One game of practice, and the credit that each of its decisions gets.

use std::ops::Range;

use scn_engine::{Fault, Game, Stream};
use scn_ir::{RuleId, SideId, Topic};
use scn_machine::Patience;
use scn_playtest::Match;

use crate::algebra::add_scaled;
use crate::critic::{Sample, Tracker};
use crate::evidence::{Evidence, TopicEvidence};
use crate::playing::{Pupils, play};
use crate::round::Round;
use crate::sparring::{self, Manner, Player};
use crate::weighing::{Scales, uniform};
use crate::work::Work;

/// About how many positions of a game the critic learns from.
const SAMPLES: f32 = 8.0;
/// The share of a game that the critic looks ahead for what came of a position, and that a decision
/// is credited with.
const CRITIC_HORIZON: f32 = 0.8;
const CREDIT_HORIZON: f32 = 0.12;
/// In a short game, both are so many steps.
const SHORTEST_HORIZON: f32 = 50.0;
/// A topic that is less likely than this, and is not taken, says next to nothing.
const UNLIKELY: f32 = 0.003;

/// What one side has done in this game.
#[derive(Clone, Default)]
struct Conduct {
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
    /// By player.
    conduct: Vec<Conduct>,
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
    let is_thorough = uniform(&mut stream) < round.thoroughness;
    let players = sparring::players(round, seed, is_thorough);
    let count = players.len();
    let tracker = Tracker::new(round.features, &table.game, &players);
    *scales = Scales::new(&round.probe.rules);
    let (guesses, samples, notes, pulls, conditions) = Default::default();
    let mut episode = Episode {
        round,
        evidence,
        scales,
        stream,
        players,
        conduct: vec![Conduct::default(); count],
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
    let is_late = round.probe.deadline.as_ref().is_some_and(|it| table.game.turn() >= it.turn);
    episode.evidence.late_games += f32::from(is_late);
    // A fault is the scenario's, and is for `sim` to report.
    if played.is_ok() {
        episode.finish(&mut table.game);
    }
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
        self.conduct[index].decisions += 1.0;
        if let Some(pass) = self.conduct[index].patience.runs_out(game) {
            return Ok(Some((pass, 0.0)));
        }
        let Player { school, ref policy, manner, .. } = self.players[index];
        if matches!(manner, Manner::Random | Manner::Idle) {
            let options = game.step().branches();
            let is_pass = |&it: &usize| game.asked().is_some_and(|to| to.topic(it) == Topic::Pass);
            let pass = (0..options).find(is_pass).filter(|_| manner == Manner::Idle);
            return Ok(Some((pass.unwrap_or_else(|| self.stream.below(options)), 0.0)));
        }
        let book = &self.round.probe.books[school];
        let work = self.scales.read(game, &mut self.stream, book, policy)?;
        self.scales.weigh(policy);
        if manner == Manner::Pupil {
            self.scales.favour(&self.round.coaches[school].gateways, self.round.curiosity);
        }
        let option = self.scales.draw(game, &mut self.stream);
        for failure in self.scales.failures.drain(..) {
            *self.evidence.failures[school].entry(failure).or_default() += 1.0;
        }
        let (taken, rule) = (
            &mut self.conduct[index].taken,
            game.action_of(option).map(|it| game.rules.program[it].rule),
        );
        taken.extend(rule.filter(|rule| !taken.contains(rule)));
        if manner == Manner::Pupil && !self.scales.options.is_empty() {
            self.note(game, index, option);
        }
        Ok(Some((option, work)))
    }
}

impl Episode<'_> {
    fn note(&mut self, game: &Game, player: usize, chosen: usize) {
        let (Player { side, school, .. }, scales) = (&self.players[player], &*self.scales);
        // The player's own may have a gambit's lines too.
        let policy = &self.round.coaches[*school].policy;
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
            let chance: f32 = options().map(|option| scales.options[option].chance).sum();
            if is_taken || chance > UNLIKELY {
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
            evidence.odds += libm::logf((chance + 1e-9) / ((1.0 - chance).max(0.0) + 1e-6));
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
        for (index, (player, conduct)) in self.players.iter().zip(&self.conduct).enumerate() {
            let mut showing = round.rewards.of(game, player.side, &reached, &conduct.taken);
            // Where an action costs nothing, nothing else speaks against taking it over and over.
            showing.worth -= 0.1 * libm::logf(conduct.decisions / round.aimless_steps).max(0.0);
            showing.worth += round.rewards.of_margins(&round.probe.margins, &margins, player.side);
            self.evidence.leads_squared += showing.lead * showing.lead / count as f32;
            if self.players.iter().all(|it| it.manner == Manner::Pupil) {
                self.evidence.even_games += 1.0 / count as f32;
                self.evidence.wins[player.side.index()] += f32::from(showing.has_won);
            }
            if player.manner == Manner::Pupil {
                let gain = showing.worth - self.guesses.get(index).copied().unwrap_or(0.0);
                let (gambit, hoped) = player.gambit.map(|it| (it.gambit, it.gain)).unzip();
                // Rivals who all did nothing would tie, and each would count that as a win.
                let book = &round.probe.books[player.school];
                let ties = if book.are_rivals() { showing.team_winners.max(1.0) } else { 1.0 };
                let (whole, share) =
                    (f32::from(showing.has_won), f32::from(showing.has_won) / ties);
                let trials = &mut self.evidence.gambits[player.school];
                trials.note(gambit, 1.0 / player.sharers, gain - whole + share, share);
                self.evidence.whims[player.school].note(&player.whims, gain - hoped.unwrap_or(0.0));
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
            let ahead = Surprises::of(&guesses, SHORTEST_HORIZON.max(CRITIC_HORIZON * round.steps));
            for (sample, &step) in self.evidence.samples[first..].iter_mut().zip(&steps) {
                sample.ends.push(guesses[self.steps]);
                sample.results.push(guesses[step] + ahead.to_come[step]);
            }
            self.give_credit(game, player, &guesses);
        }
    }

    /// A decision is credited with the surprises that follow it, the nearer the more.
    fn give_credit(&mut self, game: &Game, player: usize, guesses: &[f32]) {
        let (round, Player { side, school, .. }) = (self.round, &self.players[player]);
        let policy = &round.coaches[*school].policy;
        let horizon = round.foresight * SHORTEST_HORIZON.max(CREDIT_HORIZON * round.steps);
        let surprises = Surprises::of(guesses, horizon);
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
    fn of(guesses: &[f32], horizon: f32) -> Self {
        let (fading, mut to_come) = (1.0 - 1.0 / horizon, vec![0.0; guesses.len()]);
        for step in (0..guesses.len() - 1).rev() {
            to_come[step] = guesses[step + 1] - guesses[step] + fading * to_come[step + 1];
        }
        Self { to_come }
    }
}
