//! What a batch shows, in plain sentences, the weightiest first.

use scn_diagnostic::join_and;
use scn_ir::RuleClass;
use scn_playtest::sim::SeatTally;
use scn_playtest::stats::Estimate;

use crate::Results;
use crate::study::SideEntry;
use crate::words::{self, games, percent, quoted_names, rate};

/// The least difference between two doctrines, or share of games at the turn limit, worth a remark.
const NOTABLE: f64 = 0.1;

impl Results {
    pub fn findings(&self) -> Vec<String> {
        let mut all = Vec::from_iter(self.faults());
        if self.tally.finished() > 0 {
            all.extend(self.effect_of_forbidding());
            all.push(self.win_rates());
            all.extend(self.searching());
            all.extend(self.plans().into_iter().take(3));
            all.push(self.length());
            all.extend(self.turn_limit());
            all.extend(
                self.players().filter_map(|(side, seat)| self.main_source(side, seat)).take(3),
            );
            all.extend(self.unseen());
        }
        all
    }

    fn faults(&self) -> Option<String> {
        let (errors, first) = (self.tally.errors, self.tally.faults.first()?);
        let place = first.place.as_ref().map_or(String::new(), |place| format!(" at {place}"));
        let left_out = if errors < self.tally.games { " The figures leave those out." } else { "" };
        Some(format!(
            "{} stopped with an error, the first{place}: {}.{left_out}",
            games(errors),
            first.message
        ))
    }

    fn searching(&self) -> Option<String> {
        words::searching(self.players().map(|(side, seat)| (side.name.as_str(), seat.searched)))
    }

    fn effect_of_forbidding(&self) -> Vec<String> {
        let forbidden =
            self.study.forbidden.iter().map(|(side, action)| format!("\"{action}\" for {side}"));
        let without = join_and(forbidden);
        let is_affected =
            |side: &SideEntry| self.study.forbidden.iter().any(|it| it.0 == side.name);
        let shows_all = !self.players().any(|(side, _)| is_affected(side));
        let sentence = |(side, seat): (&SideEntry, &SeatTally)| {
            let change = self.change(seat)?;
            let before = percent(seat.baseline_wins as f64 / self.tally.pairs as f64);
            let [value, low, high] = [change.value, change.low, change.high].map(|it| 100.0 * it);
            let verdict = match change.covers(0.0) {
                _ if seat.gained + seat.lost == 0 => "no game's result changes".to_owned(),
                true => format!(
                    "a change of {value:+.1} points ({low:+.1} to {high:+.1}), which may be chance"
                ),
                false => format!("a change of {value:+.1} points ({low:+.1} to {high:+.1})"),
            };
            let after = percent(seat.win_rate().value);
            Some(format!(
                "Without {without}, the win rate of {} goes from {before} to {after} on the same seeds: {verdict}.",
                side.title
            ))
        };
        self.players()
            .filter(|(side, _)| shows_all || is_affected(side))
            .filter_map(sentence)
            .collect()
    }

    fn win_rates(&self) -> String {
        let mut players: Vec<_> = self.players().collect();
        players.sort_by_key(|(_, seat)| std::cmp::Reverse(seat.wins));
        let shares = players
            .iter()
            .map(|(side, seat)| format!("{} for {}", rate(seat.win_rate()), side.title));
        let draws = (self.tally.draws > 0)
            .then(|| format!("{} for nobody", percent(self.per_game(self.tally.draws))));
        format!("Who wins: {}.", join_and(shares.chain(draws)))
    }

    /// Where a side's fortunes hang on which doctrine it draws, the widest difference first.
    fn plans(&self) -> Vec<String> {
        let contrast = |(side, seat): (&SideEntry, &SeatTally)| {
            let rates = seat
                .doctrines
                .iter()
                .map(|(&id, &(games, wins))| (id, Estimate::rate(wins, games)));
            let mut rates: Vec<_> = rates.collect();
            rates.sort_by(|one, other| other.1.value.total_cmp(&one.1.value));
            let (&(good, high), &(bad, low)) = rates.first().zip(rates.last())?;
            let [good, bad] = [good, bad].map(|id| &self.study.doctrines[id as usize]);
            let (gap, title) = (high.value - low.value, &side.title);
            let (with_good, with_bad) = (percent(high.value), percent(low.value));
            (gap >= NOTABLE && high.is_above(low)).then(|| {
                (gap, format!("The plan matters for {title}: {with_good} as {good}, but {with_bad} as {bad}."))
            })
        };
        let mut found: Vec<_> = self.players().filter_map(contrast).collect();
        found.sort_by(|one, other| other.0.total_cmp(&one.0));
        found.into_iter().map(|(_, sentence)| sentence).collect()
    }

    fn length(&self) -> String {
        let [short, usual, long] = [0.05, 0.5, 0.95].map(|share| self.tally.turns.quantile(share));
        let turns = scn_diagnostic::plural(usual as usize, "turn");
        let ending = self.endings().max_by_key(|(_, count)| *count);
        let ending = ending.map_or(String::new(), |(name, count)| {
            format!(" The usual ending is \"{name}\" ({}).", percent(self.per_game(count)))
        });
        match short == long {
            true => format!("A game lasts {turns}.{ending}"),
            false => format!(
                "A game lasts about {turns}, and nine in ten last from {short} to {long}.{ending}"
            ),
        }
    }

    fn turn_limit(&self) -> Option<String> {
        let share = self.per_game(self.tally.turn_limit_games);
        (NOTABLE..1.0).contains(&share).then(|| {
            format!("{} of the games run into the turn limit. If that is not meant, look for a stalemate.", percent(share))
        })
    }

    fn main_source(&self, side: &SideEntry, seat: &SeatTally) -> Option<String> {
        let mut gains = self.sources_of_points(seat);
        gains.retain(|(_, mean)| *mean > 0.0);
        let share = gains.first()?.1 / gains.iter().map(|(_, mean)| mean).sum::<f64>();
        (gains.len() > 1 && share >= 0.7).then(|| {
            format!(
                "Of the points for {}, {} come from \"{}\".",
                side.title,
                percent(share),
                gains[0].0
            )
        })
    }

    fn unseen(&self) -> Vec<String> {
        let sentence = |class: RuleClass, [one, many]: [&str; 2]| {
            let names = self.never_fired(&[class]);
            let verb = if names.len() == 1 { one } else { many };
            (!names.is_empty()).then(|| format!("{} {verb}.", quoted_names(&names)))
        };
        let sentences = [
            sentence(RuleClass::Action, ["was never chosen", "were never chosen"]),
            sentence(RuleClass::Ending, ["never ended a game"; 2]),
            sentence(RuleClass::PointsRow, ["never scored"; 2]),
        ];
        sentences.into_iter().flatten().collect()
    }
}
