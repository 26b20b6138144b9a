//! What `play` and `pipe` share: who has which seat, and a game that is saved as it goes.

use std::io::{BufRead, Read as _};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::internal::*;
use crate::{Error, Scenario};
use clap::Args;
use scn_diagnostic::{Code, Diagnostic};
use scn_engine::{Fault, Record, Rules, Seed, parse_option};
use scn_files::{RecordFile, is_record, read_record};
use scn_ir::SideId;
use scn_learn::Budget;
use scn_umpire::{Command, Refusal, SeatPlanner, Seating, Umpire, Who};

use crate::cli::args::Start;
use crate::cli::output::{Output, plain, remark};
use crate::cli::progress::attach_lesson;

/// The longest line of input, in bytes.
pub const MAX_LINE: usize = 1 << 20;

#[derive(Args)]
pub struct SessionArgs {
    #[command(flatten)]
    pub start: Start,
    /// Play this seat or side, and leave those not named to bots [default: all that have no bot]
    #[arg(long = "as", value_name = "SEAT")]
    pub people: Vec<String>,
    /// Keep the game in this file move by move; if the file exists, go on with its game
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
}

pub struct Session {
    pub umpire: Umpire,
    file: Option<RecordFile>,
    /// For a bot that is first needed in mid-game.
    budget: Budget,
}

impl SessionArgs {
    /// Starts a game, or takes up the one in `--save` or in a record that is given as the scenario.
    pub fn open(&self, real_dice: bool, out: &mut Output) -> Result<Session, Error> {
        let given = Some(Path::new(&self.start.scenario)).filter(|path| is_record(path));
        // A record is played on in its own file, unless it is to be copied to another.
        let file = self.save.as_deref().filter(|path| path.exists());
        let file = file.or(given.filter(|_| self.save.is_none()));
        let file = file.map(RecordFile::open).transpose().map_err(plain)?;
        let budget = self.start.learning.for_game();
        let mut session = match (file.filter(|file| !file.text().is_empty()), given) {
            (Some(file), _) => {
                let record = parse(file.text(), file.path())?;
                if given.is_none() {
                    self.check_scenario(file.path(), &*rules_of(&record)?, out)?;
                }
                let umpire = self.take_up(file.path(), &record, real_dice, out)?;
                Session { umpire, file: Some(file), budget }
            }
            (None, Some(path)) => {
                let record = parse(&read_record(path).map_err(plain)?, path)?;
                Session { umpire: self.take_up(path, &record, real_dice, out)?, file: None, budget }
            }
            (None, None) => {
                let rules = self.start.settings.open(&self.start.scenario)?;
                let seed = self.start.seed.unwrap_or_else(|| Seed::from_random(rand::random()));
                let umpire = Umpire::start(self.seating(&rules, real_dice)?, seed);
                Session { umpire: umpire.map_err(plain)?, file: None, budget }
            }
        };
        match self.save.as_ref().filter(|_| session.file.is_none()) {
            Some(path) => session.save_as(path)?,
            None => session.save()?,
        }
        Ok(session)
    }

    fn take_up(
        &self,
        path: &Path,
        record: &Record,
        real_dice: bool,
        out: &mut Output,
    ) -> Result<Umpire, Error> {
        let rules = rules_of(record)?;
        self.check_flags(path, record, &rules)?;
        let (umpire, divergence) = resume(self.seating(&rules, real_dice)?, record)?;
        if let Some(fault) = divergence {
            let message =
                format!("{}; the game goes on from the last move that fits", fault.message);
            out.report(&[Diagnostic::warning(Code::DamagedFile, message)], &[]);
        }
        Ok(umpire)
    }

    /// The same command takes a game up again, but no flag can change it.
    fn check_flags(&self, path: &Path, record: &Record, rules: &Rules) -> Result<(), Error> {
        let refuse = |flag: String| {
            let message = format!("the game in {} was not started with `{flag}`", path.display());
            let hint = "leave the flag out to go on with it, or save a new game in another file";
            Err(error_in(&[], [Diagnostic::error(Code::BadOption, message).hint(hint)]))
        };
        if let Some(seed) = self.start.seed.filter(|&seed| seed != record.header.seed) {
            return refuse(format!("--seed {seed}"));
        }
        for (name, text) in &self.start.settings.values {
            let parsed = parse_option(&rules.program, name, text);
            if !parsed.is_ok_and(|(option, value)| rules.options[option.index()] == value) {
                return refuse(format!("--set {name}={text}"));
            }
        }
        Ok(())
    }

    fn check_scenario(&self, path: &Path, rules: &Rules, out: &mut Output) -> Result<(), Error> {
        let Ok(named) = Scenario::open(&self.start.scenario) else {
            let (name, title) = (&self.start.scenario, &rules.program.title);
            out.note(&format!("`{name}` cannot be opened now. This game of {title} keeps the rules that it began with."));
            return Ok(());
        };
        let (named, saved) = (program_of(named), &rules.program);
        if named.title != saved.title {
            return Err(unwritable(path, format!("it holds a game of {}", saved.title)));
        }
        let [now, then] = [&named, saved].map(|it| it.written_sources().iter().map(|it| &it.text));
        if !now.eq(then) {
            out.note("The scenario has changed. This game keeps the rules that it began with.");
        }
        Ok(())
    }

    fn seating(&self, rules: &Arc<Rules>, real_dice: bool) -> Result<Seating, Error> {
        let seating = SeatPlanner::new(rules)
            .lineup(&self.start.bots)
            .and_then(|lineup| Ok(Seating { lineup, people: self.people(rules)?, real_dice }));
        seating.map_err(plain)?.taught(|rules| attach_lesson(rules, self.start.learning.for_game()))
    }

    fn people(&self, rules: &Arc<Rules>) -> Result<Vec<SideId>, Fault> {
        let mut people = Vec::new();
        for name in &self.people {
            let party = rules.party_named(name)?;
            if !people.contains(&party) {
                people.push(party);
            }
        }
        if people.is_empty() {
            people = SeatPlanner::new(rules).people(&self.start.bots)?;
            // Someone who asks for a bot and names no seat wants to play against it.
            if !self.start.bots.is_empty() && self.start.bots.iter().all(|bot| !bot.contains('=')) {
                people.truncate(1);
            }
        }
        if people.is_empty() {
            let error = Diagnostic::error(Code::NothingThere, "no seat is left for a person");
            return Err(error.hint("take one with `--as SEAT`, or watch with `scn run`").into());
        }
        Ok(people)
    }
}

impl Session {
    pub fn command(&mut self, who: Who, command: &Command) -> Result<(), Refusal> {
        self.umpire.prepare_deputy(who, command, |rules| attach_lesson(rules, self.budget))?;
        self.umpire.command(who, command)
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(RecordFile::path)
    }

    /// Puts all that is new on the disk, if the game has a file. One that fails is given up.
    pub fn save(&mut self) -> Result<(), Error> {
        let text = self.umpire.take_unsaved();
        if let Some(mut file) = self.file.take() {
            file.append(&text).map_err(plain)?.inspect(|news| remark(news));
            self.file = Some(file);
        }
        Ok(())
    }

    /// Keeps the game in a new or empty file from now on.
    pub fn save_as(&mut self, path: &Path) -> Result<(), Error> {
        self.save()?;
        let mut file = RecordFile::open(path).map_err(plain)?;
        if !file.text().is_empty() {
            return Err(unwritable(path, "it holds another game".to_owned()));
        }
        file.append(&self.umpire.record().to_text()).map_err(plain)?;
        self.file = Some(file);
        Ok(())
    }
}

fn parse(text: &str, path: &Path) -> Result<Record, Error> {
    Record::parse(text)
        .map_err(|fault| plain(fault.hint(format!("the file is {}", path.display())).into()))
}

fn unwritable(path: &Path, why: String) -> Error {
    error_about(Code::Unwritable, format!("cannot save the game in {}: {why}", path.display()))
}

/// The next line, or none at the end. Of one that is too long, no more is kept than shows that.
pub fn read_line(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    input.by_ref().take(MAX_LINE as u64 + 1).read_until(b'\n', &mut line).ok()?;
    if line.is_empty() {
        return None;
    }
    if line.pop_if(|last| *last == b'\n').is_none() && line.len() > MAX_LINE {
        input.skip_until(b'\n').ok()?;
    }
    Some(line)
}
