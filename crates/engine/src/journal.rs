//! The log of a game. A game that nobody reads builds no text.

use std::collections::BTreeMap;

use scn_diagnostic::Code;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

use crate::fault::{Fault, fault};
use crate::naming::Namer;
use crate::observation::Sighting;
use crate::rules::Rules;
use crate::save::{Checkpoint, Line};
use crate::state::{Lists, Mask, REFEREE, Reader, World};
use crate::vm::Watch;

/// After so many turns, checkpoints are this far apart. A game that lacks an ending runs for
/// thousands of turns, and a copy of the world for each could fill the memory.
const LONG_GAME: i64 = 500;

/// A game that never ends would fill the memory with its record long before any other limit.
const MAX_LINES: usize = 300_000;

#[derive(Clone, Debug, Default)]
pub struct Journal {
    mode: Mode,
    lines: Vec<Line>,
    /// By seat: a digest of all that it has read.
    digests: Vec<u64>,
    /// The sides that have been shown a secret since this was last asked.
    disclosed: Mask,
    /// The seats whose sightings are kept, and by seat those sightings.
    pub(crate) observers: Mask,
    pub(crate) sightings: Vec<Vec<Sighting>>,
    pub(crate) watch: Option<Watch>,
}

/// How far a journal had got.
#[derive(Clone, Debug)]
pub struct Mark {
    pub lines: usize,
    digests: Vec<u64>,
    sightings: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Mode {
    #[default]
    Off,
    /// Only the digests of these seats.
    Digests(Mask),
    /// Everything that a record holds.
    Full,
}

/// One thing that happened, in the words that each reader got.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub tone: Tone,
    /// What the referee reads.
    pub text: String,
    /// The seats that read the same.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seen_by: Vec<String>,
    /// The seats that read something else.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub seen_as: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Turn,
    Phase,
    Order,
    Dice,
    Effect,
    Story,
    Points,
    End,
}

impl Entry {
    /// What the seat of this name reads, or with none the referee.
    pub fn text_for(&self, seat: Option<&str>) -> Option<&str> {
        match seat {
            Some(seat) if !self.seen_by.iter().any(|name| name == seat) => {
                self.seen_as.get(seat).map(String::as_str)
            }
            _ => Some(&self.text),
        }
    }
}

impl Journal {
    #[inline]
    pub fn off() -> Self {
        Self::default()
    }

    /// Keeps every choice, die, log entry and checkpoint.
    pub fn full() -> Self {
        Self { mode: Mode::Full, digests: vec![0; Mask::BITS as usize], ..Self::default() }
    }

    /// Keeps only a digest of what these readers read.
    pub fn digests(readers: Mask) -> Self {
        Self { mode: Mode::Digests(readers), ..Self::full() }
    }

    /// Also keeps what these seats observe.
    pub fn observing(self, seats: Mask) -> Self {
        let journal = match self.mode {
            _ if seats == 0 => return self,
            Mode::Off => Self::digests(seats),
            Mode::Digests(readers) => Self::digests(readers | seats),
            Mode::Full => self,
        };
        let sightings = vec![Vec::new(); seats.ilog2() as usize + 1];
        Self { observers: seats, sightings, ..journal }
    }

    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.lines.iter().filter_map(Line::entry)
    }

    pub fn digest(&self, reader: Reader) -> u64 {
        self.digests.get(reader.bit().trailing_zeros() as usize).copied().unwrap_or(0)
    }

    pub fn mark(&self) -> Mark {
        let sightings = self.sightings.iter().map(Vec::len).collect();
        Mark { lines: self.lines.len(), digests: self.digests.clone(), sightings }
    }

    /// Forgets all since `mark` but the messages, which cannot be unsaid.
    pub(crate) fn rewind(&mut self, mark: &Mark) {
        let later = self.lines.split_off(mark.lines.min(self.lines.len()));
        self.lines.extend(later.into_iter().filter(|line| matches!(line, Line::Message(_))));
        self.digests.clone_from(&mark.digests);
        self.sightings.iter_mut().zip(&mark.sightings).for_each(|(all, &kept)| all.truncate(kept));
    }

    #[inline]
    pub(crate) fn is_read(&self) -> bool {
        self.mode != Mode::Off
    }

    #[inline]
    pub(crate) fn keeps_lines(&self) -> bool {
        self.mode == Mode::Full
    }

    pub(crate) fn check_room(&self) -> Result<(), Fault> {
        if self.lines.len() < MAX_LINES {
            return Ok(());
        }
        let message =
            format!("this game has not ended, and its record has grown to {MAX_LINES} lines");
        Err(fault(Code::Runaway, message, "look for a loop that never stops, or a missing ending"))
    }

    pub(crate) fn keep(&mut self, line: Line) {
        self.lines.push(line);
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.lines.clear();
        // Filling nothing is slow on some processors, and would show in the shortest games.
        if self.is_read() {
            self.digests.fill(0);
        }
        self.sightings.iter_mut().for_each(Vec::clear);
        self.disclosed = 0;
    }

    pub(crate) fn disclose(&mut self, sides: Mask) {
        self.disclosed |= sides;
    }

    pub(crate) fn take_disclosed(&mut self) -> Mask {
        std::mem::take(&mut self.disclosed)
    }

    #[inline]
    pub(crate) fn checkpoint(&mut self, rules: &Rules, world: &World) {
        if self.keeps_lines() && (world.turn < LONG_GAME || world.turn % LONG_GAME == 0) {
            self.lines.push(Line::Checkpoint(Box::new(Checkpoint::take(rules, world))));
        }
    }

    /// Asks `line` for the words of each reader in `audience`.
    pub(crate) fn note(
        &mut self,
        rules: &Rules,
        world: &World,
        lists: &Lists,
        audience: Mask,
        tone: Tone,
        line: &dyn Fn(&Namer<'_>) -> Option<String>,
    ) {
        let readers = match self.mode {
            Mode::Off => return,
            Mode::Digests(readers) => readers,
            Mode::Full => Mask::MAX,
        };
        let words = |reader: Reader| {
            let eyes = world.eyes(reader);
            let hears = readers & reader.bit() != 0 && eyes.mask & (audience | REFEREE) != 0;
            hears.then(|| line(&Namer::new(rules, world, eyes, lists))).flatten()
        };
        let text = self.keeps_lines().then(|| words(Reader::Referee)).flatten();
        let mut entry =
            text.map(|text| Entry { tone, text, seen_by: Vec::new(), seen_as: BTreeMap::new() });
        for reader in rules.seats().map(Reader::Seat).chain([Reader::Spectator]) {
            let Some(text) = words(reader) else { continue };
            let digest = &mut self.digests[reader.bit().trailing_zeros() as usize];
            *digest = xxh64(text.as_bytes(), *digest);
            let name = || rules.reader_name(reader).unwrap_or_default().to_owned();
            match &mut entry {
                Some(entry) if entry.text == text => entry.seen_by.push(name()),
                Some(entry) => drop(entry.seen_as.insert(name(), text)),
                None => {}
            }
        }
        self.lines.extend(entry.map(Line::Log));
    }
}
