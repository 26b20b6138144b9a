//! Games worth reading, from among the first of a batch.

use scn_diagnostic::{join_and, plural};
use scn_engine::Seed;
use scn_playtest::sim::{Sample, game_seed};

use crate::Results;
use crate::words::number;

#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// "typical", "close", "lopsided" or "faulty".
    pub kind: &'static str,
    pub seed: Seed,
    pub summary: String,
    pub command: String,
}

impl Results {
    pub fn examples(&self) -> Vec<Example> {
        let samples = &self.tally.samples;
        // Each game is compared with every other, so what they are compared by is worked out once.
        let all: Vec<_> =
            samples.iter().map(|it| (it.ending, winning_sides(it), lead(it))).collect();
        let alike = |one: &Sample| {
            let outcome = (one.ending, winning_sides(one));
            all.iter().filter(|&&(ending, winners, _)| (ending, winners) == outcome).count() as f64
        };
        let usual_length = self.tally.turns.quantile(0.5);
        // The ending comes first, since the wins of the usual one may be split among many players.
        let frequency = |sample: &Sample| self.tally.endings[sample.ending as usize];
        let most = samples.iter().map(frequency).max();
        let usual = samples.iter().filter(|sample| Some(frequency(sample)) == most);
        let typical = least(usual, |it| (-alike(it), (it.turns as f64 - usual_length).abs()));
        // A game is close if one that went the other way had nearly its scores. Failing that, the
        // longest was the hardest fought.
        let margin = |one: &Sample| {
            if one.standings.len() > 2 {
                return lead(one);
            }
            let (own_winners, own_lead) = (winning_sides(one), lead(one));
            let others = all.iter().filter(|&&(_, winners, _)| winners != own_winners);
            others
                .map(|(.., lead)| (own_lead - lead).abs())
                .reduce(f64::min)
                .unwrap_or(own_lead.abs())
        };
        let won = || {
            let others = samples.iter().filter(|&sample| Some(sample) != typical);
            others.filter(|sample| winners(sample).next().is_some())
        };
        let close = least(won(), |it| (margin(it), -it.turns as f64));
        let lopsided = least(won(), |it| (-margin(it), it.turns as f64));

        let picks = [("typical", typical), ("close", close), ("lopsided", lopsided)];
        let sound = picks.into_iter().filter_map(|(kind, sample)| {
            sample.map(|sample| self.example(kind, sample.number, self.summary(sample)))
        });
        let faulty = self
            .tally
            .faults
            .iter()
            .map(|it| self.example("faulty", it.number, it.message.clone()));
        sound.chain(faulty).collect()
    }

    fn example(&self, kind: &'static str, number: u64, summary: String) -> Example {
        let seed = game_seed(self.study.seed, number);
        Example { kind, seed, summary, command: self.study.run_command(seed) }
    }

    fn summary(&self, sample: &Sample) -> String {
        let title = |side: u32| &self.study.sides[side as usize].title;
        let won = match join_and(winners(sample).map(title)) {
            nobody if nobody.is_empty() => "a draw".to_owned(),
            names => format!("won by {names}"),
        };
        let scores = (sample.standings.iter())
            .map(|&(side, score, _)| format!("{} for {}", number(score), title(side)));
        let scores = match self.study.keeps_score {
            true => format!(", with scores of {}", join_and(scores)),
            false => String::new(),
        };
        let (ending, turns) =
            (&self.study.endings[sample.ending as usize], plural(sample.turns as usize, "turn"));
        format!("\"{ending}\" after {turns}, {won}{scores}")
    }
}

fn winners(sample: &Sample) -> impl Iterator<Item = u32> {
    sample.standings.iter().filter(|(.., won)| *won).map(|&(side, ..)| side)
}

/// As bits.
fn winning_sides(sample: &Sample) -> u32 {
    winners(sample).fold(0, |bits, side| bits | 1 << side)
}

/// How far the first player is ahead of the best of the others; among many, how far anyone is.
fn lead(sample: &Sample) -> f64 {
    let mut scores: Vec<f64> = sample.standings.iter().map(|&(_, score, _)| score).collect();
    if scores.len() > 2 {
        scores.sort_by(|one, other| other.total_cmp(one));
    }
    scores.first().unwrap_or(&0.0) - scores.get(1).unwrap_or(&0.0)
}

fn least<'a>(
    samples: impl Iterator<Item = &'a Sample>,
    key: impl Fn(&Sample) -> (f64, f64),
) -> Option<&'a Sample> {
    let keyed = samples.map(|sample| (key(sample), sample));
    let least = keyed
        .min_by(|(one, _), (other, _)| one.0.total_cmp(&other.0).then(one.1.total_cmp(&other.1)));
    least.map(|(_, sample)| sample)
}
