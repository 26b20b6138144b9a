//! The results of many settings, side by side.

use std::cmp::Ordering;

use scn_diagnostic::join_and;
use scn_engine::Seed;
use scn_playtest::stats::Estimate;
use serde_json::{Value, json};

use crate::Results;
use crate::json::object;
use crate::words::{percent, shell_word};

#[derive(Clone, Debug, Default)]
pub struct Sweep {
    pub title: String,
    pub seed: Seed,
    pub bots: String,
    /// How far to trust the figures.
    pub caveat: String,
    is_in_studio: bool,
    is_random: bool,
    /// The options that do not vary, with their values.
    pub fixed: Vec<(String, String)>,
    /// The names of the options that vary, of the players, and of the measures.
    pub options: Vec<String>,
    /// Each with a colour. Under some settings some of them may not take part.
    pub players: Vec<(String, String)>,
    pub measures: Vec<String>,
    pub rows: Vec<SweepRow>,
}

/// One value of an option that varies.
#[derive(Clone, Debug, PartialEq)]
pub struct SweptValue {
    /// As `--set` takes it.
    pub text: String,
    /// Where it lies on a scale, if it is a number or a length.
    pub number: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct SweepRow {
    index: usize,
    pub values: Vec<SweptValue>,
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

    pub fn draw_rate(&self) -> Estimate {
        Estimate::rate(self.draws, self.games - self.errors)
    }

    /// How far the most successful player is ahead of the least, as a share of their wins. Adding a
    /// little to each keeps a setting that nearly nobody wins from seeming even.
    fn unevenness(&self) -> Option<f64> {
        let rates = || self.seats.iter().map(|(_, rate, _)| rate.value);
        let (most, least) = (rates().reduce(f64::max)?, rates().reduce(f64::min)?);
        let is_sound = self.seats.len() > 1 && most > 0.0 && self.errors == 0;
        is_sound.then(|| (most - least + 0.01) / (most + least + 0.01))
    }
}

impl Sweep {
    /// `setting` has the names and values of the options that vary, and `index` is its place among
    /// the settings as they were asked for.
    pub fn add(&mut self, index: usize, setting: Vec<(String, SweptValue)>, results: &Results) {
        let Results { study, tally, .. } = results;
        let values;
        (self.options, values) = setting.into_iter().unzip();
        (self.bots, self.seed) = (study.bots(), study.seed);
        (self.title, self.measures) = (study.title.clone(), study.measures.clone());
        (self.caveat, self.is_random) = (study.caveat(), study.random_play().is_some());
        self.is_in_studio = study.invocation.is_in_studio;
        self.fixed = study.options.clone();
        self.fixed.retain(|(name, _)| !self.options.contains(name));
        let mut seats = Vec::new();
        for (side, seat) in results.players() {
            if self.players.iter().all(|(name, _)| *name != side.name) {
                self.players.push((side.name.clone(), side.colour.clone()));
            }
            seats.push((side.name.clone(), seat.win_rate(), seat.score.mean()));
        }
        let place = self.rows.partition_point(|row| row.index < index);
        self.rows.insert(
            place,
            SweepRow {
                index,
                values,
                games: tally.games,
                errors: tally.errors,
                draws: tally.draws,
                mean_turns: tally.turns.mean(),
                seats,
                measures: tally.measures.iter().map(|all| all.mean()).collect(),
            },
        );
    }

    /// Numbers rise, and other values stay in the order in which they came.
    pub fn sorted_rows(&self) -> Vec<&SweepRow> {
        let place = |(axis, value): (usize, &SweptValue)| {
            let first = || self.rows.iter().position(|row| row.values[axis] == *value);
            value.number.unwrap_or_else(|| first().unwrap_or(0) as f64)
        };
        let key = |row: &SweepRow| row.values.iter().enumerate().map(place).collect::<Vec<f64>>();
        let mut rows: Vec<_> = self.rows.iter().map(|row| (key(row), row)).collect();
        rows.sort_by(|one, other| one.0.partial_cmp(&other.0).unwrap_or(Ordering::Equal));
        rows.into_iter().map(|(_, row)| row).collect()
    }

    pub fn has_draws(&self) -> bool {
        self.rows.iter().any(|row| row.draws > 0)
    }

    /// None for random play, which says nothing of balance.
    pub fn most_even(&self) -> Option<&SweepRow> {
        let rated = self.rows.iter().filter_map(|row| Some((row.unevenness()?, row)));
        let best = rated.min_by(|one, other| one.0.total_cmp(&other.0));
        best.filter(|_| !self.is_random).map(|(_, row)| row)
    }

    /// A sentence that names the best setting.
    pub fn advice(&self) -> Option<String> {
        let row = self.most_even()?;
        let flag = |(name, value): (&String, &SweptValue)| {
            let setting = format!("{name}={}", value.text);
            if self.is_in_studio { setting } else { format!("--set {}", shell_word(&setting)) }
        };
        let flags: Vec<String> = self.options.iter().zip(&row.values).map(flag).collect();
        let rates =
            row.seats.iter().map(|(name, it, _)| format!("{} for {name}", percent(it.value)));
        Some(format!("The most even setting is `{}`: {}.", flags.join(" "), join_and(rates)))
    }

    pub fn to_json(&self) -> Value {
        let options = |row: &SweepRow| {
            object(self.options.iter().zip(&row.values).map(|(name, it)| (&**name, json!(it.text))))
        };
        let row = |row: &SweepRow| {
            let seats = row.seats.iter().map(|(name, rate, score)| {
                let interval = [rate.low, rate.high];
                (&**name, json!({ "win_rate": rate.value, "win_interval": interval, "mean_score": score }))
            });
            let measures = self.measures.iter().zip(&row.measures);
            json!({
                "options": options(row),
                "games": row.games,
                "errors": row.errors,
                "draws": row.draws,
                "mean_turns": row.mean_turns,
                "seats": object(seats),
                "measures": object(measures.map(|(name, mean)| (&**name, json!({ "mean": mean })))),
            })
        };
        json!({
            "seed": self.seed,
            "settings": Value::from_iter(self.rows.iter().map(row)),
            "most_even": self.most_even().map(options),
        })
    }

    /// A file that a spreadsheet reads with every value as it is, and none as a formula.
    pub fn to_csv(&self) -> String {
        let row = |row: &SweepRow| {
            let counts = [row.games, row.errors, row.draws].map(|count| count.to_string());
            let seats = self.players.iter().flat_map(|(name, _)| {
                row.seat(name)
                    .map_or([None; 4], |(it, score)| [it.value, it.low, it.high, score].map(Some))
            });
            let numbers = [Some(row.mean_turns)].into_iter().chain(seats);
            let numbers = numbers.chain(row.measures.iter().copied().map(Some));
            let numbers = numbers.map(|number| number.map_or(String::new(), |it| it.to_string()));
            row.values.iter().map(|value| value.text.clone()).chain(counts).chain(numbers).collect()
        };
        let mut writer =
            csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
        for cells in [self.column_names()].into_iter().chain(self.rows.iter().map(row)) {
            // Only a row of another length could fail to be written to memory.
            writer.write_record(cells.into_iter().map(inert)).ok();
        }
        let text = String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default();
        // Without a byte order mark, Excel takes UTF-8 for an older encoding.
        if text.is_ascii() { text } else { format!("\u{feff}{text}") }
    }

    /// An option or a measure whose name another column has gets `option_` or `measure_` before it.
    fn column_names(&self) -> Vec<String> {
        let figures = ["win_rate", "win_low", "win_high", "mean_score"];
        let mut names = Vec::from(["games", "errors", "draws", "mean_turns"].map(String::from));
        for (player, _) in &self.players {
            names.extend(figures.map(|figure| format!("{player}_{figure}")));
        }
        let unused = |names: &[String], kind: &str, name: &str| {
            let longer = |name: &String| Some(format!("{kind}_{name}"));
            let mut forms = std::iter::successors(Some(name.to_owned()), longer);
            forms.find(|form| !names.contains(form)).unwrap_or_default()
        };
        for (index, option) in self.options.iter().enumerate() {
            names.insert(index, unused(&names, "option", option));
        }
        for measure in &self.measures {
            names.push(unused(&names, "measure", measure));
        }
        names
    }
}

/// A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first.
fn inert(cell: String) -> String {
    let is_negative = cell.strip_prefix('-').is_some_and(|rest| {
        rest.starts_with(|c: char| c.is_ascii_digit())
            && rest.chars().all(|c| c.is_ascii_alphanumeric() || "./".contains(c))
    });
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_negative;
    if is_formula { format!("'{cell}") } else { cell }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_csv_file_keeps_every_value_as_text_under_a_name_of_its_own() {
        let row = |value: &str| SweepRow {
            index: 0,
            values: vec![SweptValue { text: value.to_owned(), number: None }],
            games: 2,
            errors: 0,
            draws: 1,
            mean_turns: 1.5,
            seats: Vec::new(),
            measures: vec![0.00001],
        };
        let cells = [
            ("4+", "4+"),
            ("ป่า", "ป่า"),
            ("-2in", "-2in"),
            ("a, \"b\"", "\"a, \"\"b\"\"\""),
            ("=1+1", "'=1+1"),
        ];
        let sweep = Sweep {
            options: vec!["games".to_owned()],
            measures: vec!["draws".to_owned()],
            rows: cells.iter().map(|(value, _)| row(value)).collect(),
            ..Sweep::default()
        };
        let head = "\u{feff}option_games,games,errors,draws,mean_turns,measure_draws\r\n";
        let rows = cells.map(|(_, cell)| format!("{cell},2,0,1,1.5,0.00001\r\n"));
        assert_eq!(sweep.to_csv(), head.to_owned() + &rows.concat());
    }
}
