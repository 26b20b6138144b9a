//! The log of a game. A game that nobody reads builds no text.

use std::collections::BTreeMap;

use xxhash_rust::xxh64::xxh64;

use scn_bytecode::Rules;
use scn_bytecode::sides::{Manner, Mask, REFEREE, Reader};
use scn_ir::{Edition, KindId, SideId, TextPart};
use scn_knowledge::decision::{self, choice};
use scn_knowledge::gate::{KnownDecision, KnownState};
use scn_knowledge::narration::{Tone, narrate};
use scn_knowledge::observation::{ShownCard, Sighting};
use scn_knowledge::rolls::Rolls;
use scn_machine::state::{Asked, Chance, Context, Pending, World};
use scn_machine::{Event, Listener, Outcome, Runtime};

use crate::checkpoint::Checkpoint;
use crate::line::{Entry, Line, Summary, json_line};
use crate::repeats::Repeats;
use crate::seed::Seed;

/// After so many turns, checkpoints are this far apart. A game that lacks an ending runs for
/// thousands of turns, and a copy of the world for each could fill the memory.
const LONG_GAME: i64 = 500;

#[derive(Clone, Debug, Default)]
pub struct Journal {
    mode: Mode,
    lines: Vec<Line>,
    /// By seat: a digest of all that it has been told, repeats included.
    digests: Vec<u64>,
    /// By reader. Only a journal that keeps lines follows them.
    repeats: BTreeMap<Mask, Repeats>,
    keeps_repeats: bool,
    /// Only a journal that keeps lines follows them.
    rolls: Rolls,
    /// The sides that have been shown a secret since this was last asked.
    disclosed: Mask,
    /// The seats whose sightings are kept, and by seat those sightings.
    observers: Mask,
    sightings: Vec<Vec<Sighting>>,
    /// By seat: the cards that have come into its sight.
    cards: Vec<Vec<ShownCard>>,
}

/// How far a journal had got.
#[derive(Clone, Debug)]
pub struct JournalProgress {
    pub lines: usize,
    digests: Vec<u64>,
    repeats: BTreeMap<Mask, Repeats>,
    rolls: Rolls,
    sightings: Vec<usize>,
    cards: Vec<usize>,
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

impl Journal {
    #[inline]
    pub fn off() -> Self {
        Self::default()
    }

    /// Keeps every choice, die, log entry and checkpoint.
    pub fn full() -> Self {
        Self { mode: Mode::Full, digests: vec![0; Mask::BITS as usize], ..Self::default() }
    }

    /// Keeps the lines too that a log for people leaves out as repeats.
    pub fn unabridged() -> Self {
        Self { keeps_repeats: true, ..Self::full() }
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

    /// Goes on as if a reader had read what has this digest.
    pub fn set_digest(&mut self, reader: Reader, digest: u64) {
        if let Some(own) = self.digests.get_mut(reader.bit().trailing_zeros() as usize) {
            *own = digest;
        }
    }

    pub fn progress(&self) -> JournalProgress {
        let sightings = self.sightings.iter().map(Vec::len).collect();
        let (digests, repeats) = (self.digests.clone(), self.repeats.clone());
        let cards = self.cards.iter().map(Vec::len).collect();
        let rolls = self.rolls.clone();
        JournalProgress { lines: self.lines.len(), digests, repeats, rolls, sightings, cards }
    }

    /// Forgets all since `earlier` but the messages, which cannot be unsaid.
    pub fn rewind(&mut self, earlier: &JournalProgress) {
        let later = self.lines.split_off(earlier.lines.min(self.lines.len()));
        self.lines.extend(later.into_iter().filter(Line::is_aside));
        self.digests.clone_from(&earlier.digests);
        self.cards.truncate(earlier.cards.len());
        self.cards.iter_mut().zip(&earlier.cards).for_each(|(all, &kept)| all.truncate(kept));
        self.repeats.clone_from(&earlier.repeats);
        self.rolls.clone_from(&earlier.rolls);
        self.sightings
            .iter_mut()
            .zip(&earlier.sightings)
            .for_each(|(all, &kept)| all.truncate(kept));
    }

    #[inline]
    pub fn is_read(&self) -> bool {
        self.mode != Mode::Off
    }

    #[inline]
    pub fn keeps_lines(&self) -> bool {
        self.mode == Mode::Full
    }

    pub fn keep(&mut self, line: Line) {
        self.lines.push(line);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.lines.clear();
        // Filling nothing is slow on some processors, and would show in the shortest games.
        if self.is_read() {
            self.digests.fill(0);
            self.repeats.clear();
            self.rolls = Rolls::default();
        }
        self.sightings.iter_mut().for_each(Vec::clear);
        self.cards.clear();
        self.disclosed = 0;
    }

    pub fn take_disclosed(&mut self) -> Mask {
        std::mem::take(&mut self.disclosed)
    }

    /// Notes the step with this index, which is about to be taken.
    pub fn note_step(&mut self, game: &Runtime, index: usize) {
        for seat in 0..self.sightings.len() {
            let reader = Reader::Seat(SideId::new(seat));
            if self.observers & reader.bit() != 0 {
                let (log, last) = (self.digest(reader), self.sightings[seat].last());
                let seen = Sighting::of(game, reader, index, log, last);
                self.sightings[seat].extend(seen);
            }
        }
        if self.keeps_lines() {
            self.lines.push(line_for(game, index));
        }
    }

    /// The steps that a seat has witnessed, if it is observing.
    pub fn sightings(&self, seat: SideId) -> &[Sighting] {
        self.sightings.get(seat.index()).map_or(&[], Vec::as_slice)
    }

    pub fn cards_shown(&self, seat: SideId) -> &[ShownCard] {
        self.cards.get(seat.index()).map_or(&[], Vec::as_slice)
    }

    /// The result of the game that this has followed. It must be a full journal.
    pub fn summary(&self, outcome: Outcome<'_>, seed: Seed) -> Summary {
        let mut summary = Summary {
            seed: Seed(0),
            turns: outcome.turns(),
            ending: outcome.ending_name().to_owned(),
            winners: outcome
                .standings()
                .filter(|standing| standing.won)
                .map(|standing| standing.name.to_owned())
                .collect(),
            scores: outcome
                .standings()
                .map(|standing| (standing.name.to_owned(), standing.score.to_string().into()))
                .collect(),
            grades: outcome
                .standings()
                .filter_map(|standing| Some((standing.name.to_owned(), standing.grade?.into())))
                .collect(),
            digest: String::new(),
        };
        let course = self
            .lines
            .iter()
            .filter(|line| line.is_step())
            .map(json_line)
            .chain([json_line(&summary)]);
        summary.digest =
            format!("{:016x}", course.fold(0, |digest, line| xxh64(line.as_bytes(), digest)));
        Summary { seed, ..summary }
    }

    /// Takes in one term of a roll. After the last, those who saw its dice get a line for it.
    fn tell_roll(&mut self, rules: &Rules, world: &World, context: &Context, noted: (u32, i64)) {
        let Manner { audience, quiet } = context.manner;
        let Some(roll) = self.rolls.note(rules, world, context, noted).filter(|_| !quiet) else {
            return;
        };
        let words = |reader: Reader| {
            let viewpoint = world.viewpoint(reader);
            let state = KnownState::new(rules, world, viewpoint, &context.lists);
            (viewpoint.mask & (audience | REFEREE) != 0).then(|| roll.words(&state, reader))?
        };
        let Some(text) = words(Reader::Referee) else { return };
        let (seen_by, seen_as) = Default::default();
        let mut entry = Entry { tone: Tone::Dice, text, keeps_case: false, seen_by, seen_as };
        for reader in rules.seats().map(Reader::Seat).chain([Reader::Spectator]) {
            words(reader).into_iter().for_each(|text| add_reader(&mut entry, rules, reader, text));
        }
        self.lines.push(Line::Log(entry));
    }
}

impl Listener for Journal {
    fn hear(
        &mut self,
        rules: &Rules,
        world: &World,
        context: &Context,
        audience: Mask,
        event: &Event<'_>,
    ) {
        let readers = match self.mode {
            Mode::Off => return,
            Mode::Digests(readers) => readers,
            Mode::Full => Mask::MAX,
        };
        let keeps_lines = self.keeps_lines();
        let is_concise = keeps_lines && rules.program.edition >= Edition::CONCISE_LOG;
        let abridges = is_concise && !self.keeps_repeats;
        match *event {
            Event::Noted { note, value } if is_concise => {
                return self.tell_roll(rules, world, context, (note, value));
            }
            Event::Noted { .. } => return,
            Event::Thrown { pool, total, .. } if is_concise => {
                self.rolls.note_throw(pool, &context.throw, total);
            }
            _ => {}
        }
        // The line for its whole roll repeats a throw.
        let is_part_of_roll = abridges && matches!(event, Event::Thrown { .. });
        // A reader's words, and whether the reader can do without them.
        let mut words = |reader: Reader| {
            let viewpoint = world.viewpoint(reader);
            let hears = readers & reader.bit() != 0 && viewpoint.mask & (audience | REFEREE) != 0;
            hears.then_some(())?;
            let repeats = abridges.then(|| self.repeats.entry(reader.bit()).or_default());
            match *event {
                Event::Ordered { question, option } => {
                    let asked = Asked { rules, world, context, question };
                    let decision = KnownDecision::seen_from(asked, viewpoint);
                    repeats.into_iter().for_each(|it| it.note_order(&decision, option));
                    Some((decision::narrate(&decision, option)?, false))
                }
                _ => {
                    let state = KnownState::new(rules, world, viewpoint, &context.lists);
                    let text = narrate(&state, &context.throw, event)?;
                    let is_repeat = repeats.is_some_and(|it| it.spares(rules, &state, event));
                    Some((text, is_repeat || is_part_of_roll))
                }
            }
        };
        let (text, is_spared) = keeps_lines.then(|| words(Reader::Referee)).flatten().unzip();
        let mut is_read = is_spared == Some(false);
        let mut entry = text.map(|text| Entry {
            tone: Tone::of(event),
            keeps_case: opens_in_lower_case(event),
            text,
            seen_by: Vec::new(),
            seen_as: BTreeMap::new(),
        });
        for reader in rules.seats().map(Reader::Seat).chain([Reader::Spectator]) {
            let Some((text, is_spared)) = words(reader) else { continue };
            let digest = &mut self.digests[reader.bit().trailing_zeros() as usize];
            *digest = xxh64(text.as_bytes(), *digest);
            is_read |= !is_spared;
            if let Some(entry) = entry.as_mut().filter(|_| !is_spared) {
                add_reader(entry, rules, reader, text);
            }
        }
        self.lines.extend(entry.filter(|_| is_read).map(Line::Log));
    }

    fn disclose(&mut self, sides: Mask) {
        self.disclosed |= sides;
    }

    fn show_card(&mut self, seat: SideId, pile: usize, card: KindId) {
        let step = self.sightings(seat).len();
        self.cards.resize(self.cards.len().max(seat.index() + 1), Vec::new());
        self.cards[seat.index()].push(ShownCard { step, pile, card });
    }

    fn before_turn(&mut self, rules: &Rules, world: &World) {
        if self.keeps_lines() && (world.turn < LONG_GAME || world.turn % LONG_GAME == 0) {
            self.lines.push(Line::Checkpoint(Box::new(Checkpoint::take(rules, world))));
        }
    }
}

fn add_reader(entry: &mut Entry, rules: &Rules, reader: Reader, text: String) {
    let name = rules.reader_name(reader).unwrap_or_default().to_owned();
    if entry.text == text {
        entry.seen_by.push(name);
    } else {
        entry.seen_as.insert(name, text);
    }
}

fn opens_in_lower_case(event: &Event<'_>) -> bool {
    matches!(event, Event::Said { parts: [TextPart::Words(words), ..], .. } if words.starts_with(char::is_lowercase))
}

fn line_for(game: &Runtime, index: usize) -> Line {
    match (game.asked(), game.state.thread.context.pending) {
        (Some(asked), _) => Line::Choice {
            side: asked.side_name().to_owned(),
            choice: choice(&KnownDecision::own(asked), index),
        },
        (_, Pending::Chance(Chance::Die { pool })) => {
            Line::Die(game.rules.code.pools[pool as usize].die.face(index))
        }
        _ => Line::Lot(index),
    }
}
