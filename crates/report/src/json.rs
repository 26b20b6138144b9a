//! The results as scripts read them.

use scn_playtest::sim::{SeatTally, game_seed};
use scn_playtest::stats::Estimate;
use serde_json::{Map, Value, json};

use crate::{Lesson, Results, RuleEntry};

impl Results {
    pub fn to_json(&self) -> Value {
        let Self { study, tally, .. } = self;
        let rule = |(rule, fired): (&RuleEntry, u64)| {
            let RuleEntry { name, class, file, line, .. } = rule;
            json!({ "name": name, "fired": fired, "class": class, "file": file, "line": line })
        };
        let played = study.sides.iter().filter(|side| !side.bots.is_empty());
        let bots = played.map(|side| {
            (&*side.name, side.search.as_ref().map_or(json!(side.bots), |search| json!([search])))
        });
        let measures = study.measures.iter().zip(&tally.measures);
        let examples = self.examples().into_iter().filter(|example| example.kind != "faulty");
        let verdict = self.verdict();
        let reasons = verdict.reasons.iter().map(|reason| &reason.text);
        json!({
            "verdict": { "trust": verdict.trust, "summary": verdict.summary, "reasons": Vec::from_iter(reasons) },
            "seed": study.seed,
            "options": object(study.options.iter().map(|(name, value)| (&**name, json!(value)))),
            "bots": object(bots),
            "learning": study.lesson.as_ref().map(Lesson::to_json),
            "games": tally.games,
            "errors": tally.errors,
            "error_seeds": Value::from_iter(tally.faults.iter().map(|it| json!(game_seed(study.seed, it.number)))),
            "example_seeds": object(examples.map(|example| (example.kind, json!(example.seed)))),
            "turn_limit_games": tally.turn_limit_games,
            "draws": tally.draws,
            "mean_turns": tally.turns.mean(),
            "mean_decisions": self.per_game(tally.decisions),
            "endings": object(self.endings().map(|(name, count)| (name, count.into()))),
            "seats": object(self.players().map(|(side, seat)| (&*side.name, self.seat(seat)))),
            "measures": object(measures.map(|(name, all)| (&**name, json!({ "mean": all.mean() })))),
            "rules": Value::from_iter(self.rules().map(rule)),
        })
    }

    fn seat(&self, seat: &SeatTally) -> Value {
        let rate = seat.win_rate();
        let doctrines = seat.doctrines.iter().map(|(&id, &(games, wins))| {
            let Estimate { value, low, high } = Estimate::rate(wins, games);
            let figures =
                json!({ "games": games, "wins": wins, "win_rate": value, "win_interval": [low, high] });
            (&*self.study.doctrines[id as usize], figures)
        });
        let points = self.sources_of_points(seat).into_iter();
        let mut value = json!({
            "wins": seat.wins,
            "win_rate": rate.value,
            "win_interval": [rate.low, rate.high],
            "mean_score": seat.score.mean(),
            "grades": seat.grades,
            "searched": seat.searched.share(),
            "doctrines": object(doctrines),
            "points": object(points.map(|(name, mean)| (name, mean.into()))),
        });
        if let Some(change) = self.change(seat) {
            value["change"] = change.value.into();
            value["change_interval"] = json!([change.low, change.high]);
        }
        value
    }
}

pub(crate) fn object<'a>(entries: impl Iterator<Item = (&'a str, Value)>) -> Value {
    entries.map(|(name, value)| (name.to_owned(), value)).collect::<Map<_, _>>().into()
}
