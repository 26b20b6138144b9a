//! The results of many settings, side by side.

use scn_playtest::stats::Estimate;
use serde_json::{Value, json};

use crate::Results;
use crate::json::object;

#[derive(Clone, Debug, Default)]
pub struct Sweep {
    pub title: String,
    pub seed: u64,
    pub bots: String,
    /// The names of the options that vary, of the players, and of the measures.
    pub options: Vec<String>,
    /// Each with a colour. Under some settings some of them may not take part.
    pub players: Vec<(String, String)>,
    pub measures: Vec<String>,
    pub rows: Vec<SweepRow>,
}

#[derive(Clone, Debug)]
pub struct SweepRow {
    pub values: Vec<String>,
    pub games: u64,
    pub errors: u64,
    pub draws: u64,
    pub mean_turns: f64,
    /// Each player's name, win rate and mean score.
    seats: Vec<(String, Estimate, f64)>,
    pub measures: Vec<f64>,
}

impl SweepRow {
    pub fn seat(&self, name: &str) -> Option<(Estimate, f64)> {
        self.seats.iter().find(|seat| seat.0 == name).map(|&(_, rate, score)| (rate, score))
    }
}

impl Sweep {
    /// `setting` has the names and values of the options that vary.
    pub fn add(&mut self, setting: Vec<(String, String)>, results: &Results) {
        let Results { study, tally } = results;
        let values;
        (self.options, values) = setting.into_iter().unzip();
        (self.bots, self.seed) = (study.bots(), study.seed);
        (self.title, self.measures) = (study.title.clone(), study.measures.clone());
        let mut seats = Vec::new();
        for (side, seat) in results.players() {
            if self.players.iter().all(|(name, _)| *name != side.name) {
                self.players.push((side.name.clone(), side.colour.clone()));
            }
            seats.push((side.name.clone(), seat.win_rate(), seat.score.mean()));
        }
        self.rows.push(SweepRow {
            values,
            games: tally.games,
            errors: tally.errors,
            draws: tally.draws,
            mean_turns: tally.turns.mean(),
            seats,
            measures: tally.measures.iter().map(|all| all.mean()).collect(),
        });
    }

    pub fn to_json(&self) -> Value {
        let row = |row: &SweepRow| {
            let seats = row.seats.iter().map(|(name, rate, score)| {
                let interval = [rate.low, rate.high];
                (&**name, json!({ "win_rate": rate.value, "win_interval": interval, "mean_score": score }))
            });
            let measures = self.measures.iter().zip(&row.measures);
            json!({
                "options": object(self.options.iter().zip(&row.values).map(|(name, it)| (&**name, json!(it)))),
                "games": row.games,
                "errors": row.errors,
                "draws": row.draws,
                "mean_turns": row.mean_turns,
                "seats": object(seats),
                "measures": object(measures.map(|(name, mean)| (&**name, json!({ "mean": mean })))),
            })
        };
        json!({ "seed": self.seed, "settings": Value::from_iter(self.rows.iter().map(row)) })
    }

    /// Every cell is a name from the language or a number, so none needs quotes or is a formula.
    pub fn to_csv(&self) -> String {
        let figures = ["win_rate", "win_low", "win_high", "mean_score"];
        let mut head = self.options.clone();
        head.extend(["games", "errors", "draws", "mean_turns"].map(String::from));
        head.extend(
            self.players.iter().flat_map(|(name, _)| figures.map(|it| format!("{name}_{it}"))),
        );
        head.extend(self.measures.iter().cloned());
        let line = |row: &SweepRow| {
            let mut cells = row.values.clone();
            cells.extend([row.games, row.errors, row.draws].map(|count| count.to_string()));
            let seats = self.players.iter().flat_map(|(name, _)| {
                row.seat(name)
                    .map_or([None; 4], |(it, score)| [it.value, it.low, it.high, score].map(Some))
            });
            let numbers = [Some(row.mean_turns)].into_iter().chain(seats);
            let numbers = numbers.chain(row.measures.iter().copied().map(Some));
            cells.extend(
                numbers.map(|number| number.map_or(String::new(), |it| format!("{it:.4}"))),
            );
            cells
        };
        // A compiled file could have any text for a name.
        let plain =
            |cell: &String| cell.replace(|c: char| !c.is_alphanumeric() && !"_./-".contains(c), "");
        let lines = [head].into_iter().chain(self.rows.iter().map(line));
        lines.map(|cells| cells.iter().map(plain).collect::<Vec<_>>().join(",") + "\r\n").collect()
    }
}
