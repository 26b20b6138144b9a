//! What `play` and `pipe` share: who has which seat, and a game that is saved as it goes.

use std::fs::File;
use std::io::{BufRead, Read as _};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use scn::internal::*;
use scn::{Error, Scenario};
use scn_diagnostic::{Code, Diagnostic};
use scn_engine::{Fault, Record, Rules, parse_option};
use scn_ir::SideId;
use scn_server::Store;
use scn_umpire::{SeatPlanner, Seating, Umpire};

use super::serve::error_of;
use crate::args::Start;
use crate::output::Output;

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
    store: Option<Store>,
}

impl SessionArgs {
    /// Starts a game, or takes up the one in `--save` or in a record that is given as the scenario.
    pub fn open(&self, real_dice: bool, out: &mut Output) -> Result<Session, Error> {
        let given = Some(Path::new(&self.start.scenario)).filter(|path| is_record(path));
        // A record is played on in its own file, unless it is to be copied to another.
        let store = self.save.as_deref().filter(|path| path.exists());
        let store = store.or(given.filter(|_| self.save.is_none()));
        let store = store.map(Store::open).transpose().map_err(error_of)?;
        let mut session = match (store.filter(|store| !store.is_empty()), given) {
            (Some(store), _) => {
                let record = store.record().map_err(error_of)?;
                if given.is_none() {
                    self.check_scenario(store.path(), &*rules_of(&record)?, out)?;
                }
                let umpire = self.take_up(store.path(), &record, real_dice, out)?;
                Session { umpire, store: Some(store) }
            }
            (None, Some(path)) => {
                let record = Store::open(path).and_then(|old| old.record()).map_err(error_of)?;
                Session { umpire: self.take_up(path, &record, real_dice, out)?, store: None }
            }
            (None, None) => {
                let (lineup, seed) = self.start.prepare()?;
                let umpire = Umpire::start(self.seating(lineup.rules(), real_dice)?, seed);
                Session { umpire: umpire.map_err(|fault| error_in(&[], [*fault]))?, store: None }
            }
        };
        match self.save.as_ref().filter(|_| session.store.is_none()) {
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
        let (named, saved) = (program_of(Scenario::open(&self.start.scenario)?), &rules.program);
        if named.title != saved.title {
            return Err(unwritable(path, format!("it holds a game of {}", saved.title)));
        }
        if !named.sources.iter().map(|it| &it.text).eq(saved.sources.iter().map(|it| &it.text)) {
            out.note("The scenario has changed. This game keeps the rules that it began with.");
        }
        Ok(())
    }

    fn seating(&self, rules: &Arc<Rules>, real_dice: bool) -> Result<Seating, Error> {
        let seating = SeatPlanner::new(rules)
            .lineup(&self.start.bots)
            .and_then(|lineup| Ok(Seating { lineup, people: self.people(rules)?, real_dice }));
        seating.map_err(|fault| error_in(&[], [*fault]))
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
    pub fn path(&self) -> Option<&Path> {
        self.store.as_ref().map(Store::path)
    }

    /// Puts all that is new on the disk, if the game has a file. One that fails is given up.
    pub fn save(&mut self) -> Result<(), Error> {
        let text = self.umpire.take_unsaved();
        if let Some(mut store) = self.store.take() {
            store.append(&text).map_err(error_of)?;
            self.store = Some(store);
        }
        Ok(())
    }

    /// Keeps the game in a new or empty file from now on.
    pub fn save_as(&mut self, path: &Path) -> Result<(), Error> {
        self.save()?;
        let mut store = Store::open(path).map_err(error_of)?;
        if !store.is_empty() {
            return Err(unwritable(path, "it holds another game".to_owned()));
        }
        store.append(&self.umpire.record().to_text()).map_err(error_of)?;
        self.store = Some(store);
        Ok(())
    }
}

/// Tells a record from a scenario or a compiled file.
fn is_record(path: &Path) -> bool {
    let mut start = [0; 32];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && String::from_utf8_lossy(&start).contains(r#"{"format":"scn-record""#)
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
