//! What a batch says of the balance, how far to trust that, and why.

#[cfg(test)]
mod tests;

use scn_diagnostic::join_and;
use scn_ir::RuleClass;
use serde::Serialize;

use crate::Results;
use crate::checks::{Answer, Checks, Edge, Lean, Skill, Wins};
use crate::study::Bot;
use crate::words::{games, number, percent, quoted_names};

/// A win rate that moves so far late in a lesson has not settled.
const UNSETTLED: f64 = 0.1;

/// Any fixed bot can be beaten a little more often. A gain of this much shows a hole in its play.
const HOLE: f64 = 0.15;

/// With fewer games than this, a check could miss such a hole.
const ENOUGH_GAMES: u64 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trust {
    None,
    Tentative,
    Firm,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub trust: Trust,
    /// Who is favoured, unless the trust is none.
    pub summary: String,
    /// The gravest doubts first.
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    /// The most trust that it allows.
    pub allows: Trust,
    pub text: String,
}

impl Verdict {
    pub fn heading(&self) -> &'static str {
        match self.trust {
            Trust::None => "No verdict",
            Trust::Tentative => "Tentative verdict",
            Trust::Firm => "Firm verdict",
        }
    }
}

fn support(text: String) -> Reason {
    Reason { allows: Trust::Firm, text }
}

fn doubt(text: String) -> Reason {
    Reason { allows: Trust::Tentative, text }
}

fn veto(text: String) -> Reason {
    Reason { allows: Trust::None, text }
}

impl Results {
    pub fn verdict(&self) -> Verdict {
        let judge = Judge { results: self, wins: Wins::of(&self.tally) };
        let mut reasons = judge.reasons();
        reasons.sort_by_key(|reason| reason.allows);
        let trust = reasons.first().map_or(Trust::None, |reason| reason.allows);
        let summary = match trust {
            Trust::None => "These games do not show whether the scenario is fair.".to_owned(),
            Trust::Tentative | Trust::Firm => judge.balance(),
        };
        Verdict { trust, summary, reasons }
    }
}

struct Judge<'a> {
    results: &'a Results,
    wins: Wins,
}

impl Judge<'_> {
    fn title(&self, side: u32) -> &str {
        &self.results.study.sides[side as usize].title
    }

    fn balance(&self) -> String {
        let Some([(best, most), (worst, fewest)]) = self.wins.extremes() else {
            return "Nobody plays to win.".to_owned();
        };
        let (rate, best, worst) = (self.wins.rate(best), self.title(best), self.title(worst));
        match self.wins.lean() {
            Lean::Solo => format!("{} of the games are won by {best}.", percent(rate.value)),
            Lean::Drawn if most == 0 => "Nobody won a single game.".to_owned(),
            Lean::Drawn => {
                let share = percent(self.results.per_game(self.wins.draws));
                format!("It is nearly always a draw: {share} of the games are.")
            }
            Lean::Even => "It is even.".to_owned(),
            Lean::Unclear => "It may be even.".to_owned(),
            Lean::Slight => format!("It leans a little to {best}."),
            Lean::Clear if fewest == 0 => {
                format!("It is one-sided: there was not one win for {worst}.")
            }
            Lean::Clear => {
                let odds = number((10.0 * most as f64 / fewest as f64).round() / 10.0);
                format!("It favours {best}, with {odds} wins for each one for {worst}.")
            }
        }
    }

    fn reasons(&self) -> Vec<Reason> {
        let Results { study, tally, checks } = self.results;
        if tally.finished() == 0 {
            return vec![veto("No game was played to its end.".to_owned())];
        }
        if let Some(warning) = study.random_play() {
            return vec![veto(warning)];
        }
        let mut reasons = Vec::from_iter(self.written_doctrines());
        if tally.errors > 0 {
            reasons.push(doubt(format!("{} stopped with an error.", games(tally.errors))));
        }
        if self.wins.lean() == Lean::Unclear || tally.finished() < ENOUGH_GAMES {
            let played = games(tally.finished());
            let games = self.results.study.either("`--games`", "Games");
            reasons.push(doubt(format!("It rests on only {played}: raise {games}.")));
        }
        match checks {
            Some(checks) => reasons.extend(self.checks(checks)),
            None if study.sides.iter().any(|side| side.search.is_some()) => reasons.push(doubt(
                "Search is too slow for the checks. Leave it out to have them made.".to_owned(),
            )),
            None => reasons.push(doubt(
                "The bots were not checked: that needs a whole batch, or its first shard.".into(),
            )),
        }
        reasons.extend(self.levelling());
        reasons.push(self.scoring());
        reasons
    }

    fn checks(&self, checks: &Checks) -> Vec<Reason> {
        let mut reasons = self.edges(&checks.edges);
        reasons.extend(checks.skill.as_ref().and_then(|skill| self.skill(skill)));
        reasons.extend(checks.answers.iter().map(|answer| self.answer(answer)));
        let fewest = checks.answers.iter().map(|answer| answer.after.games).min();
        if let Some(fewest) = fewest.filter(|&fewest| fewest < ENOUGH_GAMES) {
            let played = games(fewest);
            let budget = self.results.study.either("`--budget`", "Learning");
            reasons.push(doubt(format!("A check had only {played}: raise {budget}.")));
        }
        reasons
    }

    fn has_written_doctrines(&self) -> bool {
        self.results.study.sides.iter().any(|side| side.bot == Some(Bot::Written))
    }

    fn written_doctrines(&self) -> Option<Reason> {
        let Results { study, checks, .. } = self.results;
        let answers = checks.as_ref().map_or(&[][..], |checks| &checks.answers);
        let is_tried = !answers.is_empty() && answers.iter().all(|answer| answer.is_thorough);
        if !self.has_written_doctrines() || is_tried {
            return None;
        }
        let behind = &study.sides[*self.wins.challengers().first()? as usize].name;
        let (challenge, answer) = (study.challenge_command(), study.answer_command(behind));
        let advice = study.either(
            format!(
                "`{challenge}` lets the learner try, and `{answer}` shows the plan that it finds"
            ),
            "Tick Challenge to let the learner try".to_owned(),
        );
        Some(doubt(format!(
            "Written doctrines played, and a plan that nobody wrote may beat them. {advice}."
        )))
    }

    fn edges(&self, edges: &[Edge]) -> Vec<Reason> {
        let (better, others): (Vec<&Edge>, _) = edges.iter().partition(|it| it.beats_random());
        let figures = |edges: Vec<&Edge>| {
            let figure = |edge: &Edge| {
                let [bot, random] = edge.rates().map(|rate| percent(rate.value));
                let foes = if edge.against_random { "random play" } else { "the other bots" };
                let title = self.title(edge.player);
                format!("{bot} for {title} against {foes} ({random} by random moves)")
            };
            join_and(edges.into_iter().map(figure))
        };
        let mut reasons = Vec::new();
        if let Some(first) = others.first() {
            let why = match first.bot.games < ENOUGH_GAMES {
                true => {
                    format!("That may be for want of games: the check had {}.", first.bot.games)
                }
                false => {
                    "Either choices matter little there, or the bot has missed how to play.".into()
                }
            };
            let figures = figures(others);
            reasons.push(doubt(format!(
                "Not every bot clearly beats random moves in its seat. Wins are {figures}. {why}"
            )));
        }
        if !better.is_empty() {
            let figures = figures(better);
            reasons.push(support(format!("Play beats random. Wins are {figures}.")));
        }
        reasons
    }

    fn levelling(&self) -> Option<Reason> {
        let lesson = self.results.study.lesson.as_ref()?;
        let played = games(lesson.games);
        Some(match lesson.levelled_off {
            true => support(format!("Learning had levelled off after {played}.")),
            false => doubt(format!(
                "The bots were still improving after {played}: {}.",
                self.results.study.either(
                    format!("try `--budget {}`", lesson.longer_budget()),
                    "raise Learning".to_owned()
                )
            )),
        })
    }

    /// It speaks of a player whose results moved, or if none did of the first.
    fn skill(&self, skill: &Skill) -> Option<Reason> {
        let rates = |side| [&skill.random, &skill.early, &skill.late].map(|wins| wins.rate(side));
        let has_moved = |&side: &u32| {
            let [_, early, late] = rates(side);
            (late.value - early.value).abs() >= UNSETTLED
        };
        let players = || skill.late.players.iter().map(|&(side, ..)| side);
        let moved = players().find(has_moved);
        let side = moved.or_else(|| players().next())?;
        let [random, early, late] = rates(side).map(|rate| percent(rate.value));
        let figures = format!(
            "wins for {} are {random} when all play at random, {early} early in the lesson and \
             {late} at its end",
            self.title(side)
        );
        Some(match moved {
            Some(_) => doubt(format!("The result still moves with skill: {figures}.")),
            None => support(format!("More skill changes little: {figures}.")),
        })
    }

    fn answer(&self, answer: &Answer) -> Reason {
        let Answer { player, before, after, .. } = answer;
        let (old, new) = (before.rate(*player), after.rate(*player));
        let figures = format!(
            "A fresh plan for {}, learned against these bots, wins {} where they won {}",
            self.title(*player),
            percent(new.value),
            percent(old.value)
        );
        let place = |wins: &Wins, end: usize| {
            wins.lean() == Lean::Clear && wins.extremes().is_some_and(|it| it[end].0 == *player)
        };
        let (was_behind, is_behind, is_ahead) =
            (place(before, 1), place(after, 1), place(after, 0));
        let (gain, lead) =
            (new.value - old.value, before.extremes().map(|it| before.rate(it[0].0)));
        // What the one gains the other loses, so a quarter of the gap halves it.
        let halves_gap = lead.is_some_and(|lead| gain >= (lead.value - old.value) / 4.0);
        if gain < HOLE && !(was_behind && halves_gap && new.is_above(old)) {
            return support(format!("{figures}, so the result stands."));
        }
        // Learned bots that an answer exploits would adapt in their turn. Written ones never do.
        let is_overturned = gain >= HOLE
            && new.is_above(old)
            && match self.has_written_doctrines() {
                true => is_ahead || (was_behind && !is_behind),
                false => is_ahead && was_behind,
            };
        let study = &self.results.study;
        let command = study.answer_command(&study.sides[*player as usize].name);
        let advice = study.either(format!(" `{command}` looks for it."), String::new());
        match is_overturned {
            true => veto(format!("{figures}, which overturns the result.{advice}")),
            false => doubt(format!("{figures}, so they have a weakness.{advice}")),
        }
    }

    /// An ending that never came is a doubt only if some player never won at all.
    fn scoring(&self) -> Reason {
        let results = self.results;
        let unseen = |classes: &[RuleClass]| results.never_fired(classes);
        let mut missed = unseen(&[RuleClass::PointsRow, RuleClass::Award]);
        let endings = unseen(&[RuleClass::Ending]);
        let has_no_wins = self.wins.players.iter().any(|&(_, wins, _)| wins == 0);
        missed.extend(endings.iter().filter(|_| has_no_wins));
        // An ending that an option switches off is still listed, with no games.
        let are_all_on = results.endings().all(|(_, games)| games > 0);
        let ending = if are_all_on { "ending" } else { "ending that is in play" };
        match (&missed[..], &endings[..]) {
            ([], []) if results.study.keeps_score => {
                support(format!("Every way to score and every {ending} came up."))
            }
            ([], []) => support(format!("Every {ending} came up.")),
            ([], _) => support(format!(
                "Every player found a way to win, though no game ended in {}.",
                quoted_names(&endings)
            )),
            _ => doubt(format!(
                "The bots never brought about {}. That may be out of reach, or a way to win that \
                 they have missed.",
                quoted_names(&missed)
            )),
        }
    }
}
