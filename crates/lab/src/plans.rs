//! What good play looks like: a lesson, and how its bots do on seeds that it never used.

use std::sync::Arc;

use scn_diagnostic::{Code, Diagnostic, join_or};
use scn_engine::{Fault, Rules, Seed, derive_seed};
use scn_ir::SideId;
use scn_learn::{Budget, Learned, playing_sides};
use scn_playtest::Lineup;
use scn_playtest::sim::{Batch, Tally};
use scn_playtest::stats::Estimate;
use scn_report::{Lesson, words};
use serde_json::{Map, Value, json};

use crate::conditions::check_games;
use crate::examiner::played_by;
use crate::{Conditions, Finished, Task, Taught, Teacher, summary_of};

/// The share of a lesson's budget that is spent again on measuring what it gave.
const MEASURING: f64 = 0.15;

/// How many games measure a plan against a bot that searches, unless the study says.
const GAMES_AGAINST_SEARCH: u64 = 20;

#[derive(Clone, Debug)]
pub struct Learn {
    /// The side that looks for an answer to the others' bots. With none, all learn together.
    pub side: Option<String>,
    /// That measure each win rate.
    pub games: Option<u64>,
}

/// Each player, and its win rate.
type Rates = Vec<(SideId, Estimate)>;

pub struct Plans {
    pub learned: Learned,
    /// With the lesson attached.
    pub rules: Arc<Rules>,
    /// Whom the pupils played, in words.
    pub opponents: String,
    /// Of each comparison.
    pub games: u64,
    budget: Budget,
    /// Each comparison's key in the JSON, its heading, and the players' win rates in it.
    columns: Vec<(&'static str, String, Rates)>,
    /// Of the games of the first column.
    tally: Tally,
}

impl Learn {
    /// The lesson's seed is the teacher's.
    pub async fn run(
        &self,
        conditions: &Conditions,
        teacher: &Teacher,
    ) -> Result<Finished<Plans>, Fault> {
        check_games(self.games.unwrap_or(1), 1)?;
        let rules = &conditions.rules;
        let pupils = self.side.as_ref().map(|name| pupils(rules, name)).transpose()?;
        let against = conditions.lineup(rules.clone())?;
        if playing_sides(rules).is_empty() {
            let message = format!(
                "nobody plays {} to win, so there is nothing to learn",
                rules.program.title
            );
            return Err(Diagnostic::error(Code::NothingThere, message).into());
        }
        let course = Course { teacher, budget: conditions.budget, games: self.games };
        let plans = match pupils {
            Some(pupils) => course.answer(against, &pupils).await?,
            None => course.self_play(rules).await?,
        };
        let hint = "and the learned plans, which `-o` writes";
        let faults = crate::faults(&plans.tally, "").into_iter().map(|fault| fault.hint(hint));
        let rules = plans.rules.clone();
        Ok(Finished::new(plans, &rules, faults))
    }
}

/// All that the player of this side decides for.
fn pupils(rules: &Arc<Rules>, name: &str) -> Result<Vec<SideId>, Fault> {
    let (side, playing) = (rules.party_named(name)?, playing_sides(rules));
    if playing.contains(&side) {
        return Ok(played_by(rules, side));
    }
    let names = join_or(playing.iter().map(|&side| rules.program.side_name(side)));
    let message = format!("{name} does not play to win, so it cannot learn");
    let error = Diagnostic::error(Code::UnknownName, message).hint(format!("it could be {names}"));
    Err(error.into())
}

struct Course<'a> {
    teacher: &'a Teacher,
    budget: Budget,
    games: Option<u64>,
}

impl Course<'_> {
    async fn self_play(&self, rules: &Arc<Rules>) -> Result<Plans, Fault> {
        let learned = self.teacher.self_play(rules, self.budget).await?;
        let lineup = Lineup::new(learned.attach(rules)?, &["learned"])?;
        let games = self.games(&learned, 2 + rules.players().count());
        let (playing, tally) = (playing_sides(rules), self.play(&lineup, games).await);
        let mut columns = vec![("self_play", "all learned".to_owned(), rates(&tally))];
        if tally.players().count() > 1 {
            let mut against_random = Rates::new();
            for (player, _) in tally.players() {
                let own = played_by(rules, player);
                let others = playing.iter().copied().filter(|side| !own.contains(side));
                let tally = self.play(&lineup.with_random(others), games).await;
                against_random.push((player, tally.seats[player.index()].win_rate()));
            }
            columns.push(("against_random", "against random".to_owned(), against_random));
        }
        let random = self.play(&lineup.with_random(playing.iter().copied()), games).await;
        columns.push(("random", "all at random".to_owned(), rates(&random)));
        let (rules, opponents) = (lineup.rules().clone(), "self-play".to_owned());
        Ok(Plans { learned, rules, opponents, columns, games, budget: self.budget, tally })
    }

    async fn answer(&self, lineup: Lineup, pupils: &[SideId]) -> Result<Plans, Fault> {
        // Self-play only for the pupils' own sake would double the wait.
        let untaught: Vec<SideId> = lineup.untaught().collect();
        let against = match untaught.iter().all(|side| pupils.contains(side)) {
            true => Taught::new(lineup.with_random(untaught), None, self.budget)?,
            false => self.teacher.teach(lineup, self.budget).await?,
        };
        let (learned, answering) = self.teacher.answer(&against, pupils, self.budget).await?;
        let games = match answering.has_search() || against.lineup.has_search() {
            true => self.games.unwrap_or(GAMES_AGAINST_SEARCH),
            false => self.games(&learned, 2),
        };
        let (before, tally) =
            (self.play(&against.lineup, games).await, self.play(&answering, games).await);

        let rules = answering.rules().clone();
        let is_pupil = |name| rules.party_named(name).is_ok_and(|side| pupils.contains(&side));
        let (own, others): (Vec<_>, Vec<_>) =
            against.lineup.describe().partition(|it| is_pupil(it.0));
        let others = others.into_iter().map(|(side, bots)| format!("{side} ({})", join_or(bots)));
        let opponents = format!("play against {}", scn_diagnostic::join_and(others));
        let old = own.first().map_or(String::new(), |(_, bots)| format!(", as {}", join_or(bots)));
        let foes = if answering.has_search() { ", against search" } else { "" };
        let columns = vec![
            ("after", format!("with the new plan{foes}"), rates(&tally)),
            ("before", format!("before{old}"), rates(&before)),
        ];
        Ok(Plans {
            learned,
            rules: rules.clone(),
            opponents,
            columns,
            games,
            budget: self.budget,
            tally,
        })
    }

    /// For each of so many comparisons.
    fn games(&self, learned: &Learned, comparisons: usize) -> u64 {
        let work = MEASURING * self.budget.units() / comparisons as f64;
        self.games.unwrap_or(((work * learned.games_per_unit) as u64).clamp(20, 2000))
    }

    async fn play(&self, lineup: &Lineup, games: u64) -> Tally {
        let seed = Seed(derive_seed(self.teacher.seed, u64::MAX) % 1_000_000_000);
        let task = Task { label: "Measuring on fresh seeds".to_owned(), steps: games };
        self.teacher.during(task, self.teacher.crew.play(Batch::new(lineup, seed, games))).await
    }
}

fn rates(tally: &Tally) -> Rates {
    tally.players().map(|(side, seat)| (side, seat.win_rate())).collect()
}

impl Plans {
    /// Each comparison's key, and a player's win rate in it.
    fn rates_of(&self, player: SideId) -> impl Iterator<Item = (&str, Option<Estimate>)> {
        self.columns.iter().map(move |(key, _, rates)| {
            (*key, rates.iter().find(|(side, _)| *side == player).map(|&(_, rate)| rate))
        })
    }

    pub fn lesson(&self) -> Lesson {
        summary_of(&self.learned, self.budget)
    }

    /// The headings, and each player's win rates.
    pub fn table(&self) -> Vec<Vec<String>> {
        let program = &self.rules.program;
        let headings = self.columns.iter().map(|(_, heading, _)| heading.clone());
        let mut rows = vec![[String::new()].into_iter().chain(headings).collect::<Vec<_>>()];
        for (player, _) in self.tally.players() {
            let rates =
                self.rates_of(player).map(|(_, rate)| rate.map(words::rate).unwrap_or_default());
            rows.push([program.side_name(player).to_owned()].into_iter().chain(rates).collect());
        }
        rows
    }

    pub fn to_json(&self) -> Value {
        let (lesson, mut doctrines) = (self.lesson(), Map::new());
        for plan in &lesson.plans {
            let own = lesson.plans.iter().filter(|other| other.side == plan.side);
            doctrines.insert(plan.side.clone(), own.map(|plan| plan.doctrine.clone()).collect());
        }
        let seats = self.tally.players().map(|(player, _)| {
            let rates = self.rates_of(player).filter_map(|(key, rate)| {
                let Estimate { value, low, high } = rate?;
                Some((key.to_owned(), json!({ "win_rate": value, "win_interval": [low, high] })))
            });
            (self.rules.program.side_name(player).to_owned(), Map::from_iter(rates).into())
        });
        let mut value = lesson.to_json();
        value["doctrines"] = doctrines.into();
        value["measured_games"] = self.games.into();
        value["seats"] = Map::from_iter(seats).into();
        value
    }
}
