//! One game of practice, and the credit that each of its decisions gets.

use std::ops::Range;

use scn_engine::{Fault, Game, Stream};
use scn_ir::{NONE, RuleId, SideId};
use scn_playtest::Match;

use crate::algebra::add_scaled;
use crate::critic::{Sample, Tracker};
use crate::evidence::{Evidence, TopicEvidence};
use crate::knob;
use crate::playing::{Pupils, play};
use crate::policy::Policy;
use crate::round::Round;
use crate::weighing::{Scales, Whim, uniform};
use crate::work::Work;

/// About how many positions of a game the critic learns from.
const SAMPLES: f32 = 8.0;
/// A topic that is less likely than this, and is not taken, says next to nothing.
const UNLIKELY: f32 = 0.003;

/// How one side plays this game.
struct Player<'a> {
    side: SideId,
    school: usize,
    policy: &'a Policy,
    /// Otherwise it is an earlier self, and nothing is learned from it.
    is_current: bool,
    whim: Whim,
    taken: Vec<RuleId>,
}

/// One topic of a pupil's decision.
struct Note {
    step: usize,
    player: usize,
    seat: u8,
    unit: i64,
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
    players: Vec<Player<'a>>,
    tracker: Tracker<'a>,
    /// By step, then by player.
    guesses: Vec<f32>,
    /// Each unit that acted or changed, with the step in which it did.
    involved: Vec<(usize, usize)>,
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
    let veteran =
        Some(stream.below(count)).filter(|_| count > 1 && uniform(&mut stream) < round.veterans);
    let player = |(index, (school, side)): (usize, (usize, SideId))| {
        let earlier =
            round.earlier.get(stream.below(round.earlier.len())).filter(|_| veteran == Some(index));
        let policy = earlier.map_or(round.policies[school], |policies| &policies[school]);
        let whim = if uniform(&mut stream) < round.whims {
            Whim::draw(&mut stream, policy)
        } else {
            Whim::default()
        };
        Player { side, school, policy, is_current: earlier.is_none(), whim, taken: Vec::new() }
    };
    let players = pupils.enumerate().map(player).collect();
    let tracker = Tracker::new(round.features, &table.game);
    *scales = Scales::new(&round.probe.rules);
    let (guesses, involved, samples, notes, pulls, conditions) = Default::default();
    let mut episode = Episode {
        round,
        evidence,
        scales,
        stream,
        players,
        tracker,
        guesses,
        involved,
        steps: 0,
        samples,
        notes,
        pulls,
        conditions,
    };
    let (work, played) = play(table, seed, &mut episode);
    let learning = 60.0 * episode.pulls.len() as Work
        + (episode.steps * (round.features.count * count / 4 + 400)) as Work;
    episode.evidence.work += work + learning;
    episode.evidence.games += 1.0;
    episode.evidence.steps += episode.steps as f32;
    // A fault is the scenario's, and is for `sim` to report.
    if played.is_ok() {
        episode.finish(&table.game);
    }
}

impl Pupils for Episode<'_> {
    fn look(&mut self, game: &Game) {
        self.tracker.look(game);
        if let Some(step) = self.steps.checked_sub(1) {
            self.involved.extend(self.tracker.changed.iter().map(|&unit| (step, unit)));
        }
        self.guesses.extend(self.round.critic.guesses(&self.tracker.row));
        if uniform(&mut self.stream) * self.round.steps < SAMPLES {
            self.samples.push((self.steps, self.tracker.row.clone()));
        }
        self.steps += 1;
    }

    fn decide(&mut self, game: &mut Game, side: SideId) -> Result<Option<(usize, Work)>, Fault> {
        let Some(index) = self.players.iter().position(|it| it.side == side) else {
            return Ok(None);
        };
        let Player { school, policy, is_current, whim, .. } = self.players[index];
        let book = &self.round.probe.books[school];
        let work = self.scales.read(game, &mut self.stream, book, policy)?;
        let option = self.scales.pick(game, &mut self.stream, book, policy, whim);
        for failure in self.scales.failures.drain(..) {
            *self.evidence.failures[school].entry(failure).or_default() += 1.0;
        }
        let (taken, rule) = (
            &mut self.players[index].taken,
            game.action_of(option).map(|it| game.rules.program[it].rule),
        );
        taken.extend(rule.filter(|rule| !taken.contains(rule)));
        self.involved.extend(usize::try_from(self.scales.unit).map(|unit| (self.steps - 1, unit)));
        if is_current && !self.scales.options.is_empty() {
            self.note(game, index, option);
        }
        Ok(Some((option, work)))
    }
}

impl Episode<'_> {
    fn note(&mut self, game: &Game, player: usize, chosen: usize) {
        let (Player { side, school, policy, .. }, scales) = (&self.players[player], &*self.scales);
        let (candidates, first) = (self.round.conditions[*school], self.conditions.len());
        self.conditions
            .extend((0..candidates.len()).filter(|&it| candidates[it].holds(&scales.gauges)));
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
            let sample = scales
                .values(options().nth(self.stream.below(options().count())).unwrap_or(chosen));
            for (index, line) in
                block.lines.iter().enumerate().filter(|(_, line)| line.applies(&scales.gauges))
            {
                evidence.sums[index] += sample[line.slot];
                evidence.squares[index] += sample[line.slot] * sample[line.slot];
            }
            self.notes.push(Note {
                step: self.steps - 1,
                player,
                seat: game.state.world.players[side.index()],
                unit: scales.unit,
                topic,
                is_set_up: game.turn() == 0,
                pulls: start..self.pulls.len(),
                holding: first..self.conditions.len(),
            });
        }
    }

    fn finish(mut self, game: &Game) {
        let (round, count) = (self.round, self.players.len());
        let milestones = round.features.milestones.iter().copied().enumerate();
        let reached: Vec<_> =
            milestones.zip(self.tracker.reached(game)).filter(|it| it.1).map(|it| it.0).collect();
        reached.iter().for_each(|&(milestone, _)| self.evidence.milestones[milestone] += 1.0);
        for player in &self.players {
            let showing = round.rewards.of(game, player.side, &reached, &player.taken);
            self.evidence.wins[player.side.index()] += f32::from(showing.has_won);
            self.evidence.leads_squared += showing.lead * showing.lead / count as f32;
            self.guesses.push(showing.worth);
        }
        let first = self.evidence.samples.len();
        let steps: Vec<usize> = self.samples.iter().map(|(step, _)| *step).collect();
        self.evidence
            .samples
            .extend(self.samples.drain(..).map(|(_, row)| Sample { row, results: Vec::new() }));
        for player in 0..count {
            let guesses: Vec<f32> =
                self.guesses.iter().skip(player).step_by(count).copied().collect();
            let ahead = Surprises::of(&guesses, knob("FAR", 0.5) * round.steps);
            for (sample, &step) in self.evidence.samples[first..].iter_mut().zip(&steps) {
                sample.results.push(guesses[step] + ahead.to_come[step]);
            }
            self.give_credit(game, player, &guesses);
        }
    }

    /// A decision is credited with the surprise that it brought at once, and with those that its unit
    /// went on to have a part in. The surprises of the rest of the game are mostly the luck of other
    /// units, so they count for less the more often the topic comes up.
    fn give_credit(&mut self, game: &Game, player: usize, guesses: &[f32]) {
        let (round, Player { side, school, policy, .. }) = (self.round, &self.players[player]);
        let surprises = Surprises::of(guesses, knob("NEAR", 0.25) * round.steps);
        let mut traces = vec![(0.0, usize::MAX); game.state.world.units.len()];
        let trace_at = |(sum, step): (f32, usize), now: usize| {
            if step == usize::MAX {
                0.0
            } else {
                sum * libm::powf(surprises.fading, (step - now) as f32)
            }
        };
        let (mut involved, mut products) = (self.involved.iter().rev().peekable(), Vec::new());
        let seat = game.state.world.players[side.index()];
        // A side that has changed hands since is no longer judged by the same seat's result.
        for note in
            self.notes.iter().rev().filter(|note| note.player == player && note.seat == seat)
        {
            while let Some(&(step, unit)) = involved.next_if(|(step, _)| *step > note.step) {
                if traces[unit].1 != step {
                    traces[unit] =
                        (guesses[step + 1] - guesses[step] + trace_at(traces[unit], step), step);
                }
            }
            let own = if note.unit == NONE {
                0.0
            } else {
                trace_at(traces[note.unit as usize], note.step)
            };
            let own = own + guesses[note.step + 1] - guesses[note.step];
            let credit = match note.is_set_up {
                true => guesses[self.steps] - guesses[note.step],
                false => {
                    own + round.shares[*school][note.topic] * (surprises.to_come[note.step] - own)
                }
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
            let (size, all) = (products.len(), round.conditions[*school].len());
            for &condition in
                self.conditions[note.holding.clone()].iter().chain([&all]).filter(|_| all > 0)
            {
                add_scaled(&mut evidence.pairs[condition * size..], 1.0, &products);
            }
        }
    }
}

/// The changes in the critic's guess, the last of which is to the true result.
struct Surprises {
    /// What one counts for with each step that it is further off.
    fading: f32,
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
        Self { fading, to_come }
    }
}
