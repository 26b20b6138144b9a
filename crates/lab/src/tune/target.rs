//! What a search aims at.

use scn_diagnostic::{Code, Diagnostic, join_or};
use scn_engine::{Fault, Rules};
use scn_ir::SideId;
use scn_playtest::sim::Tally;
use scn_playtest::stats::Estimate;
use scn_report::words;

#[derive(Clone, Debug)]
pub struct Target {
    pub name: String,
    figure: Figure,
    pub value: f64,
    /// How far off is near enough.
    pub tolerance: f64,
}

#[derive(Clone, Copy, Debug)]
enum Figure {
    WinRate(SideId),
    Measure(usize),
    Turns,
}

impl Target {
    /// `SEAT=50%`, `MEASURE=3` or `turns=12`, perhaps followed by `~` and a tolerance.
    pub fn parse(rules: &Rules, request: &str) -> Result<Self, Fault> {
        let refuse = |why: &str| -> Fault {
            let hint = "write, say, `Red=50%`, `Red=50%~2` for 48 to 52, or `turns=12`";
            Diagnostic::error(Code::BadOption, format!("cannot aim at `{request}`: {why}"))
                .hint(hint)
                .into()
        };
        let (name, written) = request.split_once('=').ok_or_else(|| refuse("it has no `=`"))?;
        let (value, tolerance) =
            written.split_once('~').map_or((written, None), |(a, b)| (a, Some(b)));
        let number = |text: &str| {
            let number =
                text.trim().trim_end_matches('%').parse().ok().filter(|it: &f64| it.is_finite());
            number.ok_or_else(|| refuse(&format!("`{text}` is not a number")))
        };
        let (is_percent, value) = (value.trim().ends_with('%'), number(value)?);
        let (figure, scale) =
            (Figure::named(rules, name.trim())?, if is_percent { 100.0 } else { 1.0 });
        if matches!(figure, Figure::WinRate(_)) && !(is_percent && (0.0..=100.0).contains(&value)) {
            return Err(refuse("a win rate is from 0% to 100%"));
        }
        let tolerance = match tolerance {
            Some(text) if text.trim().ends_with('%') && !is_percent => {
                value.abs() * number(text)? / 100.0
            }
            Some(text) => number(text)?,
            None if matches!(figure, Figure::WinRate(_)) => 5.0,
            // No share of nothing leaves any room.
            None if value == 0.0 => 0.05 * scale,
            None => value.abs() / 20.0,
        };
        if tolerance <= 0.0 {
            return Err(refuse("the tolerance must be more than 0"));
        }
        Ok(Self {
            name: name.trim().to_owned(),
            figure,
            value: value / scale,
            tolerance: tolerance / scale,
        })
    }

    /// The player whose win rate it is, if it is one.
    pub fn player(&self) -> Option<SideId> {
        match self.figure {
            Figure::WinRate(side) => Some(side),
            _ => None,
        }
    }

    /// What these games came to, with its interval.
    pub fn figure_in(&self, tally: &Tally) -> String {
        let seen = self.estimate(tally);
        let [value, low, high] = [seen.value, seen.low, seen.high].map(words::number);
        self.player().map_or(format!("{value} ({low} to {high})"), |_| words::rate(seen))
    }

    /// "Red: 51% (48 to 54), for a target of 45 to 55%".
    pub fn beside(&self, tally: &Tally) -> String {
        let (scale, unit) = self.player().map_or((1.0, ""), |_| (100.0, "%"));
        let [low, high] =
            [-1.0, 1.0].map(|sign| words::number(scale * (self.value + sign * self.tolerance)));
        format!("{}: {}, for a target of {low} to {high}{unit}", self.name, self.figure_in(tally))
    }

    pub fn estimate(&self, tally: &Tally) -> Estimate {
        match self.figure {
            Figure::WinRate(side) => tally.seats[side.index()].win_rate(),
            Figure::Measure(index) => tally.measures[index].estimate(),
            Figure::Turns => tally.turns.estimate(),
        }
    }

    pub fn is_met(&self, tally: &Tally) -> bool {
        tally.errors == 0 && tally.games > 0 && self.miss(tally).value <= 1.0 + 1e-9
    }

    /// How far off it is, in tolerances.
    pub(super) fn miss(&self, tally: &Tally) -> Estimate {
        let seen = self.estimate(tally);
        let off = |value: f64| (value - self.value).abs() / self.tolerance;
        let low = if seen.covers(self.value) { 0.0 } else { off(seen.low).min(off(seen.high)) };
        Estimate { value: off(seen.value), low, high: off(seen.low).max(off(seen.high)) }
    }
}

impl Figure {
    fn named(rules: &Rules, name: &str) -> Result<Self, Fault> {
        let program = &rules.program;
        let measures = || program.measures.iter().map(|measure| program.name(measure.rule));
        if let Some(index) = measures().position(|measure| measure == name) {
            return Ok(Self::Measure(index));
        }
        match rules.party_named(name) {
            Ok(side) => Ok(Self::WinRate(side)),
            Err(_) if name == "turns" => Ok(Self::Turns),
            Err(_) => {
                let seats = rules.parties().map(|side| program.side_name(side));
                let names: Vec<&str> = seats.chain(measures()).chain(["turns"]).collect();
                Err(Diagnostic::error(
                    Code::UnknownName,
                    format!("there is no seat or measure `{name}`"),
                )
                .suggest(name, names.iter().copied())
                .or_hint(format!("it could be {}", join_or(&names)))
                .into())
            }
        }
    }
}
