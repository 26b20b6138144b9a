//! Who plays each side. A bot gets the options and what its seat knows, and has its own random
//! numbers, so nothing that it does can change the game's dice.

use std::sync::Arc;

use scn_diagnostic::{Code, Diagnostic, join_or};
use scn_engine::{Fault, Game, Journal, Mind, Reader, Rules, Step, Stream, derive_seed};
use scn_ir::{DoctrineId, Program, SideId, SideRole};

use crate::search::{Effort, Habit, Searcher};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Random,
    /// One of the side's doctrines, drawn anew for each game.
    AnyDoctrine,
    Doctrine(DoctrineId),
    /// Starts from the doctrine that would otherwise play.
    Search(Effort),
}

const MAX_PLAYOUTS: u32 = 1_000_000;

/// The kind of bot for each side.
#[derive(Clone, Debug)]
pub struct Lineup {
    rules: Arc<Rules>,
    /// By side: the doctrines to draw from. With none, it plays at random.
    doctrines: Vec<Vec<DoctrineId>>,
    /// By side.
    searches: Vec<Option<Effort>>,
}

impl Lineup {
    /// Reads requests of the form `KIND` or `SEAT=KIND`. One that names a seat comes first.
    pub fn new(rules: Arc<Rules>, requests: &[impl AsRef<str>]) -> Result<Self, Fault> {
        let program = &rules.program;
        let own = |side: SideId| doctrines_for(program, side);
        let mut doctrines: Vec<_> = (0..program.sides.len()).map(SideId::new).map(own).collect();
        let mut searches = vec![None; doctrines.len()];
        let requests = || requests.iter().map(|request| request.as_ref());

        for request in requests().filter(|request| !request.contains('=')) {
            let kind = parse_kind(program, request)?;
            for side in rules.parties() {
                match kind {
                    // A side that nobody plays is part of the scenario, and keeps its doctrine.
                    Kind::Random if program[side].role != SideRole::Unplayed => {
                        doctrines[side.index()].clear()
                    }
                    Kind::Search(effort) if program[side].role != SideRole::Unplayed => {
                        searches[side.index()] = Some(effort)
                    }
                    Kind::AnyDoctrine => doctrines[side.index()] = own(side),
                    Kind::Doctrine(id) if program[id].sides.contains(&side) => {
                        doctrines[side.index()] = vec![id]
                    }
                    _ => {}
                }
            }
        }
        for (seat, kind) in requests().filter_map(|request| request.split_once('=')) {
            let side = rules.party_named(seat)?;
            searches[side.index()] = None;
            doctrines[side.index()] = match parse_kind(program, kind)? {
                Kind::Search(effort) => {
                    searches[side.index()] = Some(effort);
                    Some(doctrines[side.index()].clone())
                        .filter(|named| !named.is_empty())
                        .unwrap_or_else(|| own(side))
                }
                Kind::Random => Vec::new(),
                Kind::AnyDoctrine => own(side),
                Kind::Doctrine(id) if program[id].sides.contains(&side) => vec![id],
                Kind::Doctrine(_) => {
                    let names = own(side).into_iter().map(|id| program[id].name.as_str());
                    let error = Diagnostic::error(
                        Code::UnknownName,
                        format!("`{kind}` is not a doctrine for {seat}"),
                    );
                    return Err(error
                        .hint(format!("it could be {}", join_or(names.chain(["random", "search"]))))
                        .into());
                }
            };
        }
        Ok(Self { rules, doctrines, searches })
    }

    pub fn standard(rules: Arc<Rules>) -> Result<Self, Fault> {
        Self::new(rules, &[""; 0])
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// Each side's name, and the names of the bots that may play it.
    pub fn describe(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        let program = &self.rules.program;
        let sides = self.rules.parties().filter(|&side| program[side].role != SideRole::Seat);
        sides.map(move |side| {
            let names: Vec<&str> =
                self.doctrines[side.index()].iter().map(|&id| program[id].name.as_str()).collect();
            (program.side_name(side), if names.is_empty() { vec!["random"] } else { names })
        })
    }

    /// How a side searches, as `--bot` takes it, if it does. It starts from its doctrine.
    pub fn search(&self, side: SideId) -> Option<String> {
        self.searches[side.index()].map(|effort| match effort {
            Effort::Standard => "search".to_owned(),
            Effort::Playouts(count) => format!("search:{count}"),
        })
    }

    /// A journal that also keeps what these bots need. A side can change hands, so if any
    /// searches, that is what every seat observes.
    pub fn journal(&self, journal: Journal) -> Journal {
        let seats = self.rules.seats().filter(|_| self.searches.iter().any(Option::is_some));
        journal.observing(seats.fold(0, |mask, seat| mask | Reader::Seat(seat).bit()))
    }

    /// What a searching bot expects of everyone, whoever truly plays.
    fn expected(&self) -> Self {
        let sides = (0..self.doctrines.len()).map(SideId::new);
        let doctrines = sides.map(|side| doctrines_for(&self.rules.program, side)).collect();
        Self { rules: self.rules.clone(), doctrines, searches: vec![None; self.searches.len()] }
    }

    /// The doctrine that a side follows in the game with this seed.
    pub fn doctrine(&self, side: SideId, seed: u64) -> Option<DoctrineId> {
        let doctrines = &self.doctrines[side.index()];
        let draw =
            derive_seed(side_seed(seed, side), u64::MAX).checked_rem(doctrines.len() as u64)?;
        Some(doctrines[draw as usize])
    }
}

fn doctrines_for(program: &Program, side: SideId) -> Vec<DoctrineId> {
    let all = (0..program.doctrines.len()).map(DoctrineId::new);
    all.filter(|&id| program[id].sides.contains(&side)).collect()
}

fn parse_kind(program: &Program, name: &str) -> Result<Kind, Fault> {
    if let Some(count) = name.strip_prefix("search:") {
        let playouts = count.parse().ok().filter(|count| (1..=MAX_PLAYOUTS).contains(count));
        return playouts.map(|count| Kind::Search(Effort::Playouts(count))).ok_or_else(|| {
            let message = format!("`{count}` is not a number of playouts from 1 to {MAX_PLAYOUTS}");
            Diagnostic::error(Code::BadOption, message).hint("write, say, `search:500`").into()
        });
    }
    let playable =
        || program.doctrines.iter().enumerate().filter(|(_, doctrine)| !doctrine.sides.is_empty());
    match (name, playable().find(|(_, doctrine)| doctrine.name.eq_ignore_ascii_case(name))) {
        ("random", _) => Ok(Kind::Random),
        ("search", _) => Ok(Kind::Search(Effort::Standard)),
        ("doctrine", _) => Ok(Kind::AnyDoctrine),
        (_, Some((index, _))) => Ok(Kind::Doctrine(DoctrineId::new(index))),
        (_, None) => {
            let names = || {
                playable()
                    .map(|(_, doctrine)| doctrine.name.as_str())
                    .chain(["random", "doctrine", "search"])
            };
            let error = Diagnostic::error(Code::UnknownName, format!("there is no bot `{name}`"));
            Err(error
                .suggest(name, names())
                .or_hint(format!("it could be {}", join_or(names())))
                .into())
        }
    }
}

/// The game's own dice have index 0.
fn side_seed(seed: u64, side: SideId) -> u64 {
    derive_seed(seed, 1 + u64::from(side.0))
}

/// The bots of one game.
#[derive(Debug)]
pub struct Bots {
    lineup: Lineup,
    /// By side.
    bots: Vec<(Stream, Option<Mind>)>,
    /// By side.
    searchers: Vec<Option<Box<Searcher>>>,
}

impl Bots {
    pub fn new(lineup: Lineup, seed: u64) -> Self {
        let bots = vec![(Stream::new(0), None); lineup.doctrines.len()];
        let searchers = lineup.searches.iter().map(|_| None).collect();
        let mut bots = Self { bots, searchers, lineup };
        bots.reset(seed);
        bots
    }

    /// Makes ready for a new game.
    pub fn reset(&mut self, seed: u64) {
        for (index, (stream, mind)) in self.bots.iter_mut().enumerate() {
            let side = SideId::new(index);
            *stream = Stream::new(side_seed(seed, side));
            if let Some(effort) = self.lineup.searches[index] {
                let seed = derive_seed(side_seed(seed, side), u64::MAX - 1);
                self.searchers[index] =
                    Some(Box::new(Searcher::new(self.lineup.expected(), effort, seed)));
            }
            if let Some(doctrine) = self.lineup.doctrine(side, seed) {
                mind.get_or_insert_with(|| Mind::new(self.lineup.rules.clone(), doctrine))
                    .reset(doctrine);
            }
        }
    }

    /// New random numbers, and the same doctrines with the same memories.
    pub(crate) fn reseed(&mut self, seed: u64) {
        for (index, (stream, _)) in self.bots.iter_mut().enumerate() {
            *stream = Stream::new(side_seed(seed, SideId::new(index)));
        }
    }

    pub(crate) fn set_mind(&mut self, side: SideId, mind: Mind) {
        self.bots[side.index()].1 = Some(mind);
    }

    /// What a side's doctrine thought of the options of its last decision.
    pub(crate) fn weights(&self, side: SideId) -> Option<&[i64]> {
        self.bots[side.index()].1.as_ref().map(Mind::weights)
    }

    /// The option that the deciding side's bot takes; 0 if no decision is waiting. The game's
    /// journal must have come through [`Lineup::journal`].
    #[inline]
    pub fn decide(&mut self, game: &mut Game) -> Result<usize, Fault> {
        let Step::Decision { seat, side, options } = game.step() else { return Ok(0) };
        let (stream, mind) = &mut self.bots[side.index()];
        let choice = match mind {
            Some(mind) => mind.decide(game, stream)?,
            None => stream.below(options),
        };
        let Some(searcher) = &mut self.searchers[side.index()] else { return Ok(choice) };
        // The order of a side's units seldom repays the thought.
        if options == 1 || (mind.is_some() && game.is_choosing_order()) {
            return Ok(choice);
        }
        let habit = mind.as_ref().map(|mind| Habit { choice, mind: mind.portable(game) });
        Ok(searcher.decide(game.observations(seat), options, habit).unwrap_or(choice))
    }
}
