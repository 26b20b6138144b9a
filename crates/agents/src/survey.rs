//! What comes up in a few games at random. It is the same every time.

use std::collections::HashSet;

use scn_engine::{Fault, Game, Journal, Step};
use scn_playtest::{Lineup, Match};

/// It plays until it has had so many games, or after a few of them has seen so many options.
const GAMES: [u64; 2] = [2, 300];
const OPTIONS: usize = 200_000;

/// With more different choices than this, they are not given numbers of their own.
const MOST_CHOICES: usize = 2048;

#[derive(Default)]
pub struct Survey {
    /// As a record writes them, in the order in which they came up. None if there are too many.
    pub choices: Option<Vec<String>>,
    /// In one decision.
    pub most_options: usize,
    /// In play at once.
    pub most_units: usize,
    /// By game: each player's points, and whether it won.
    pub results: Vec<Vec<(f64, bool)>>,
}

/// The options of the waiting decision, as a record writes them, each with its words.
pub fn options(game: &Game) -> Vec<(String, String)> {
    let offers = game.decision().into_iter().flat_map(|decision| decision.options);
    offers.map(|offer| (serde_json::json!(offer.choice).to_string(), offer.label)).collect()
}

/// By player.
pub fn results(game: &Game) -> Vec<(f64, bool)> {
    let result = |seat| {
        let standing = game.outcome()?.standings().find(|it| it.side == game.label(seat))?;
        let (above, below) = standing.score.parts();
        Some((above as f64 / below as f64, standing.won))
    };
    game.rules().players().map(|seat| result(seat).unwrap_or_default()).collect()
}

impl Survey {
    pub fn take(lineup: &Lineup) -> Result<Self, Fault> {
        let (mut table, rules) = (Match::new(lineup, Journal::off()), lineup.rules());
        let mut survey = Self { choices: Some(Vec::new()), ..Self::default() };
        let (mut known, mut seen, mut digests) = (HashSet::new(), 0, HashSet::new());
        for seed in 0..GAMES[1] {
            if seed >= GAMES[0] && seen > OPTIONS {
                break;
            }
            table.start(seed)?;
            loop {
                let game = &table.game;
                if let Step::Decision { seat, options: count, .. } = game.step()
                    && rules.players().any(|player| player == seat)
                {
                    seen += count + game.census().count() / 4;
                    survey.most_options = survey.most_options.max(count);
                    let in_play = game.census().filter(|(_, is_removed)| !is_removed).count();
                    survey.most_units = survey.most_units.max(in_play);
                    if let Some(choices) = &mut survey.choices {
                        // Words take long to make, and are needed only for what is new.
                        let reader = scn_engine::Reader::Seat(seat);
                        let before = digests.len();
                        digests.extend((0..count).map(|index| game.appearance(reader, index)));
                        let options =
                            if digests.len() > before { options(game) } else { Vec::new() };
                        let written = options.into_iter().map(|(choice, _)| choice);
                        choices.extend(written.filter(|choice| known.insert(choice.clone())));
                    }
                    survey.choices.take_if(|choices| choices.len() > MOST_CHOICES);
                }
                let Some(index) = table.choose()? else { break };
                table.game.advance(index)?;
            }
            survey.results.push(results(&table.game));
        }
        Ok(survey)
    }
}
