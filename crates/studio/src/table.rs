//! A game in the page, with a feed for each reader who has looked at it.

use std::collections::BTreeMap;
use std::sync::Arc;

use scn_engine::{Fault, Line, Rules, Seed};
use scn_feed::{Feed, Notices};
use scn_lab::job::PackedLineup;
use scn_lab::{Crew, NoCache, Teacher};
use scn_learn::{Budget, Learned};
use scn_playtest::sim::{BatchRunner, ThisThread};
use scn_umpire::{Command, Query, SeatPlanner, Seating, Umpire, Who};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use ts_rs::TS;

use crate::folder::{Folder, Subject};
use crate::problem::{Answer, Problems};

/// Bots make so many moves before the page is shown them, and can speak again.
const MOVES_AT_ONCE: usize = 200;

#[derive(Deserialize, TS)]
pub struct NewGame {
    subject: Subject,
    /// `SEAT=KIND` for each seat that no person has.
    bots: Vec<String>,
    seed: u32,
    /// What a study's lesson gave, perhaps under earlier rules.
    lesson: Option<String>,
    /// Those of the game so far, perhaps under earlier rules.
    steps: Option<String>,
}

#[derive(Serialize, TS)]
pub struct Seated {
    /// The name and the title of each seat that a person has.
    people: Vec<(String, String)>,
    has_secrets: bool,
    /// Of the moves that there were, how many still fit.
    moves: usize,
    kept_moves: usize,
}

#[derive(Clone, Copy, PartialEq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    /// The bots do not move.
    Hold,
    /// They stop at the first move that is narrated.
    Slow,
    Fast,
}

#[derive(Serialize, TS)]
pub struct TableNews {
    /// By reader: an event for the game's page.
    updates: BTreeMap<String, String>,
    /// The bots may have more to do.
    is_busy: bool,
    is_over: bool,
    /// The people who have a decision to make.
    asked: Vec<String>,
    /// The mistake in the rules that has stopped the game.
    problems: Problems,
}

pub struct Table {
    umpire: Umpire,
    number: u64,
    feeds: BTreeMap<String, Feed>,
}

impl Table {
    /// None if a bot needs a lesson first. `number` tells this game from the one before.
    pub fn start(folder: &Folder, game: &NewGame, number: u64) -> Answer<Option<(Self, Seated)>> {
        let rules = folder.rules(&game.subject)?;
        let planner = SeatPlanner::new(&rules);
        let (lineup, people) = (planner.lineup(&game.bots)?, planner.people(&game.bots)?);
        let attach = |rules: &Arc<Rules>| {
            let lesson: Learned = serde_json::from_str(game.lesson.as_ref()?).ok()?;
            lesson.attach(rules).ok()
        };
        let seating =
            Seating { lineup, people, real_dice: false }.taught(|it| attach(it).ok_or(()));
        let Ok(seating) = seating else { return Ok(None) };
        let steps: Option<Vec<Line>> =
            game.steps.as_ref().and_then(|it| serde_json::from_str(it).ok());
        let (steps, seed) = (steps.unwrap_or_default(), Seed(game.seed.into()));
        let started = match steps.is_empty() {
            true => Umpire::start(seating, seed).map(|umpire| (umpire, 0)),
            false => Umpire::refit(seating, seed, &steps),
        };
        let (umpire, kept) = started.map_err(Problems::within(&rules.program))?;
        Ok(Some(Self::around(umpire, number, &steps, kept)))
    }

    /// `bots` are what a playtest gave.
    pub fn watch(bots: &str, seed: Seed, number: u64) -> Answer<(Self, Seated)> {
        let packed: PackedLineup = serde_json::from_str(bots).map_err(|it| it.to_string())?;
        let seating = Seating { lineup: packed.unpack()?, people: Vec::new(), real_dice: false };
        Ok(Self::around(Umpire::start(seating, seed)?, number, &[], 0))
    }

    fn around(mut umpire: Umpire, number: u64, steps: &[Line], kept: usize) -> (Self, Seated) {
        umpire.set_game_number(number);
        let program = &umpire.game().rules().program;
        let person = |&party| (program.side_name(party).to_owned(), program[party].title.clone());
        let moves = |steps: &[Line]| steps.iter().filter(|step| !step.is_chance()).count();
        let seated = Seated {
            people: umpire.seating().people.iter().map(person).collect(),
            has_secrets: scn_umpire::has_secrets(program),
            moves: moves(steps),
            kept_moves: moves(&steps[..kept]),
        };
        (Self { umpire, number, feeds: BTreeMap::new() }, seated)
    }

    /// The next news has the whole game for this reader.
    pub fn join(&mut self, reader: String) -> Answer<()> {
        self.umpire.who_named(&reader)?;
        self.feeds.insert(reader, Feed::default());
        Ok(())
    }

    pub fn command(&mut self, reader: &str, command: &Command) -> Answer<()> {
        let who = self.umpire.who_named(reader)?;
        let attach = |rules: &Arc<Rules>| -> Result<_, Fault> {
            let teacher = Teacher::new(Crew::alone(BatchRunner::new(ThisThread)), NoCache);
            pollster::block_on(teacher.attach(rules, Budget::GAME))
        };
        self.umpire.prepare_deputy(who, command, attach).map_err(|it| it.reason)?;
        Ok(self.umpire.command(who, command).map_err(|it| it.reason)?)
    }

    pub fn query(&mut self, reader: &str, query: &Query) -> Answer<Box<RawValue>> {
        let (who, unused) = (self.umpire.who_named(reader)?, Feed::default());
        let feed = self.feeds.get(reader).unwrap_or(&unused);
        Ok(feed.answer(&mut self.umpire, who, query).map_err(|it| it.reason)?)
    }

    pub fn play_on(&mut self, pace: Pace) -> TableNews {
        let is_busy = pace == Pace::Hold || self.play_bots(pace);
        let (umpire, mut updates) = (&mut self.umpire, BTreeMap::new());
        let notices = Notices { game: self.number, problems: None, is_outdated: false };
        for (reader, feed) in &mut self.feeds {
            let who = umpire.who_named(reader).unwrap_or(Who::Spectator);
            updates
                .extend(feed.changes(umpire, who, &notices).map(|event| (reader.clone(), event)));
        }
        let program = &umpire.game().rules().program;
        let asked = umpire.asked_people().filter_map(|who| match who {
            Who::Player(party) => Some(program.side_name(party).to_owned()),
            _ => None,
        });
        let problems = Problems::of(umpire.fault().map(|fault| &**fault), &program.sources);
        TableNews { updates, is_busy, is_over: umpire.is_over(), asked: asked.collect(), problems }
    }

    /// Gives whether they may have more to do.
    fn play_bots(&mut self, pace: Pace) -> bool {
        let known = self.umpire.game().journal().lines().len();
        let moves = if self.umpire.seating().lineup.has_search() { 1 } else { MOVES_AT_ONCE };
        for _ in 0..moves {
            if !self.umpire.play_bot() {
                return false;
            }
            let mut news = self.umpire.game().journal().lines().iter().skip(known);
            if pace == Pace::Slow && news.any(|line| line.entry().is_some()) {
                break;
            }
        }
        true
    }

    /// For [`NewGame::steps`].
    pub fn steps(&self) -> String {
        let steps = self.umpire.game().journal().lines().iter().filter(|line| line.is_step());
        serde_json::to_string(&Vec::from_iter(steps)).unwrap_or_default()
    }

    /// As `scn replay` reads it.
    pub fn record(&self) -> String {
        self.umpire.record().to_text()
    }
}
