//! The checks behind a verdict. They have seeds of their own, so one set serves every batch.

use std::sync::Arc;

use scn_engine::{Fault, Game, Journal, Rules, Seed};
use scn_ir::{SideId, SideRole};
use scn_learn::{Budget, playing_sides};
use scn_playtest::sim::{Batch, game_seed};
use scn_playtest::{Lineup, Match};
use scn_report::{Answer, Checks, Edge, Skill, Wins};
use serde_json::json;

use crate::teacher::{Task, Taught, Teacher, key, stopped};

/// Far from any seed that a person would type.
const SEED: Seed = Seed(0x0c4e_c4ed_5eed);

/// The share of the checks' work that goes on measuring. The rest goes on learning answers.
const MEASURING: f64 = 0.4;

/// A comparison with random play needs only this share of the games that the others do.
const BRIEF: u64 = 3;

/// A comparison of fewer games could show nothing.
const FEWEST_GAMES: u64 = 10;

/// A player with no decision in so many games is taken to have none.
const PROBES: u64 = 5;

/// Measures how good some bots are, and how much their result depends on that.
pub struct Examiner<'a> {
    teacher: &'a Teacher,
    taught: &'a Taught,
    /// Of each comparison with random play.
    games: u64,
    /// For all the answers together, if any are to be learned.
    answering: Option<Budget>,
}

impl<'a> Examiner<'a> {
    /// Learned bots get half the work that their lesson took. Written doctrines get a small share
    /// of the games of their `batch`. In a `challenge`, the answers have a whole budget besides.
    pub fn new(teacher: &'a Teacher, taught: &'a Taught, batch: u64, challenge: bool) -> Self {
        let players = taught.lineup.rules().players().count() as u64;
        let (games, answering) = match &taught.lesson {
            Some(lesson) => {
                let spent = lesson.games as f64 / lesson.games_per_unit;
                let work = (spent / 2.0).max(2.0).min(taught.budget.units() / 2.0);
                let comparisons = 4 * BRIEF + 1 + 2 * players;
                let games = (MEASURING * work * lesson.games_per_unit) as u64 / comparisons;
                (games.clamp(FEWEST_GAMES, 1000), Some(Budget::of((1.0 - MEASURING) * work)))
            }
            None if challenge => ((batch / 5).clamp(FEWEST_GAMES, 200), None),
            None => ((batch / (4 * (players + 1))).min(200), None),
        };
        let answering = if challenge { Some(taught.budget) } else { answering };
        Self { teacher, taught, games, answering }
    }

    /// None for bots that search, which are too slow, and for random play, which gets no verdict.
    pub async fn checks(&self) -> Result<Option<Checks>, Fault> {
        let lineup = &self.taught.lineup;
        let (rules, program) = (lineup.rules(), &lineup.rules().program);
        let is_random = |side: SideId| {
            program[side].role != SideRole::Unplayed
                && lineup.doctrines(side).is_empty()
                && !lineup.learns(side)
        };
        if lineup.has_search() || rules.sides().any(is_random) {
            return Ok(None);
        }
        if self.games < FEWEST_GAMES {
            return Ok(Some(Checks::default()));
        }
        let answering = self.answering.map(|budget| budget.units());
        let key = key(lineup, json!(["checks", self.games, answering, self.taught.lesson]));
        match self.teacher.recall(&key) {
            None => Ok(Some(self.teacher.keep(&key, self.measure().await?))),
            known => Ok(known),
        }
    }

    async fn measure(&self) -> Result<Checks, Fault> {
        let lineup = &self.taught.lineup;
        let aimless = lineup.with_random(playing_sides(lineup.rules()));
        let random = self.play("random play", &aimless, self.games).await?;
        let mut usual = match self.answering {
            Some(_) => Some(self.play("the result", lineup, BRIEF * self.games).await?),
            None => None,
        };
        let deciders = self.deciders();
        let decides = |player: u32| {
            played_by(lineup.rules(), SideId(player)).iter().any(|side| deciders.contains(side))
        };

        let mut checks = Checks::default();
        for &(player, ..) in random.players.iter().filter(|&&(player, ..)| decides(player)) {
            checks.edges.push(self.edge(player, &random, &mut usual).await?);
        }
        let Some((usual, budget)) = usual.zip(self.answering) else { return Ok(checks) };
        if let Some(early) = self.taught.early()? {
            let early = self.play("bots of less skill", &early, BRIEF * self.games).await?;
            checks.skill = Some(Skill { random, early, late: usual.clone() });
        }
        let challengers = Vec::from_iter(usual.challengers().into_iter().filter(|&it| decides(it)));
        for &player in &challengers {
            checks.answers.push(self.answer(player, &usual, budget, challengers.len()).await?);
        }
        Ok(checks)
    }

    /// The sides that have decisions to make.
    fn deciders(&self) -> Vec<SideId> {
        let mut table = Match::new(&self.taught.lineup, Journal::off());
        let (mut left, mut found) = (playing_sides(self.taught.lineup.rules()), Vec::new());
        for game in 0..PROBES {
            found.extend(table.deciders(game_seed(SEED, game), i64::MAX, &left));
            left.retain(|side| !found.contains(side));
        }
        found
    }

    /// Against random opponents, even random play may always win, or no play ever. Then the bots'
    /// own opponents may tell more. `usual` is their result, once that has been measured.
    async fn edge(
        &self,
        player: u32,
        random: &Wins,
        usual: &mut Option<Wins>,
    ) -> Result<Edge, Fault> {
        let (lineup, rules) = (&self.taught.lineup, self.taught.lineup.rules());
        let own = played_by(rules, SideId(player));
        let others = playing_sides(rules).into_iter().filter(|side| !own.contains(side));
        let what = format!("{} against random play", rules.program.side_name(SideId(player)));
        let bot = self.play(&what, &lineup.with_random(others), self.games).await?;
        let first = Edge { player, against_random: true, bot, random: random.clone() };
        if first.beats_random() || random.players.len() == 1 {
            return Ok(first);
        }
        let bot = match usual {
            Some(usual) => usual.clone(),
            None => usual.insert(self.play(&what, lineup, self.games).await?).clone(),
        };
        let random = self.play(&what, &lineup.with_random(own), self.games).await?;
        let second = Edge { player, against_random: false, bot, random };
        Ok(if second.beats_random() { second } else { first })
    }

    /// `budget` is shared among so many `answers`.
    async fn answer(
        &self,
        player: u32,
        before: &Wins,
        budget: Budget,
        answers: usize,
    ) -> Result<Answer, Fault> {
        let pupils = played_by(self.taught.lineup.rules(), SideId(player));
        let share = Budget::of(budget.units() / answers as f64);
        let (answer, lineup) = self.teacher.answer(self.taught, &pupils, share).await?;
        Ok(Answer {
            player,
            is_thorough: answer.levelled_off || budget.units() >= Budget::VERDICT.units(),
            before: before.clone(),
            after: self.play("the new plan", &lineup, BRIEF * self.games).await?,
        })
    }

    async fn play(&self, what: &str, lineup: &Lineup, games: u64) -> Result<Wins, Fault> {
        let (crew, label) = (&self.teacher.crew, format!("Checking {what}"));
        let play = crew.play(Batch::new(lineup, SEED, games));
        let tally = self.teacher.during(Task { label, steps: games }, play).await;
        if crew.is_stopped() { Err(stopped("the checks were made")) } else { Ok(Wins::of(&tally)) }
    }
}

/// The sides that one player decides for, given any of them or the player's seat. A bare seat is
/// among them only if it is the one given.
pub fn played_by(rules: &Arc<Rules>, player: SideId) -> Vec<SideId> {
    let game = Game::new(rules.clone(), Journal::off());
    let is_theirs = |&side: &SideId| {
        side == player
            || (game.seat_of(side) == game.seat_of(player)
                && rules.program[side].role != SideRole::Seat)
    };
    rules.parties().filter(is_theirs).collect()
}
