//! Who plays each side. A bot gets the options and what its seat knows, and has its own random
//! numbers, so nothing that it does can change the game's dice.

use std::sync::Arc;

use scn_diagnostic::{Code, Diagnostic, join_or};
use scn_engine::{Fault, Game, Mind, Rules, Step, Stream, derive_seed};
use scn_ir::{DoctrineId, Program, SideId, SideRole};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Random,
    /// One of the side's doctrines, drawn anew for each game.
    AnyDoctrine,
    Doctrine(DoctrineId),
}

/// The kind of bot for each side.
#[derive(Clone, Debug)]
pub struct Lineup {
    rules: Arc<Rules>,
    /// By side: the doctrines to draw from. With none, it plays at random.
    doctrines: Vec<Vec<DoctrineId>>,
}

impl Lineup {
    /// Reads requests of the form `KIND` or `SEAT=KIND`. One that names a seat comes first.
    pub fn new(rules: Arc<Rules>, requests: &[impl AsRef<str>]) -> Result<Self, Fault> {
        let program = &rules.program;
        let own = |side: SideId| -> Vec<DoctrineId> {
            (0..program.doctrines.len())
                .map(DoctrineId::new)
                .filter(|&id| program[id].sides.contains(&side))
                .collect()
        };
        let mut doctrines: Vec<_> = (0..program.sides.len()).map(SideId::new).map(own).collect();
        let requests = || requests.iter().map(|request| request.as_ref());

        for request in requests().filter(|request| !request.contains('=')) {
            let kind = parse_kind(program, request)?;
            for side in rules.parties() {
                match kind {
                    // A side that nobody plays is part of the scenario, and keeps its doctrine.
                    Kind::Random if program[side].role != SideRole::Unplayed => {
                        doctrines[side.index()].clear()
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
            doctrines[side.index()] = match parse_kind(program, kind)? {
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
                        .hint(format!("it could be {}", join_or(names.chain(["random"]))))
                        .into());
                }
            };
        }
        Ok(Self { rules, doctrines })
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

    /// The doctrine that a side follows in the game with this seed.
    pub fn doctrine(&self, side: SideId, seed: u64) -> Option<DoctrineId> {
        let doctrines = &self.doctrines[side.index()];
        let draw =
            derive_seed(side_seed(seed, side), u64::MAX).checked_rem(doctrines.len() as u64)?;
        Some(doctrines[draw as usize])
    }
}

fn parse_kind(program: &Program, name: &str) -> Result<Kind, Fault> {
    let playable =
        || program.doctrines.iter().enumerate().filter(|(_, doctrine)| !doctrine.sides.is_empty());
    match (name, playable().find(|(_, doctrine)| doctrine.name.eq_ignore_ascii_case(name))) {
        ("random", _) => Ok(Kind::Random),
        ("doctrine", _) => Ok(Kind::AnyDoctrine),
        (_, Some((index, _))) => Ok(Kind::Doctrine(DoctrineId::new(index))),
        (_, None) => {
            let names = || {
                playable().map(|(_, doctrine)| doctrine.name.as_str()).chain(["random", "doctrine"])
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
#[derive(Clone, Debug)]
pub struct Bots {
    lineup: Lineup,
    /// By side.
    bots: Vec<(Stream, Option<Mind>)>,
}

impl Bots {
    pub fn new(lineup: Lineup, seed: u64) -> Self {
        let mut bots = Self { bots: vec![(Stream::new(0), None); lineup.doctrines.len()], lineup };
        bots.reset(seed);
        bots
    }

    /// Makes ready for a new game.
    pub fn reset(&mut self, seed: u64) {
        for (index, (stream, mind)) in self.bots.iter_mut().enumerate() {
            let side = SideId::new(index);
            *stream = Stream::new(side_seed(seed, side));
            if let Some(doctrine) = self.lineup.doctrine(side, seed) {
                mind.get_or_insert_with(|| Mind::new(self.lineup.rules.clone(), doctrine))
                    .reset(doctrine);
            }
        }
    }

    /// The option that the deciding side's bot takes; 0 if no decision is waiting.
    #[inline]
    pub fn decide(&mut self, game: &mut Game) -> Result<usize, Fault> {
        let Step::Decision { side, options, .. } = game.step() else { return Ok(0) };
        match &mut self.bots[side.index()] {
            (stream, Some(mind)) => mind.decide(game, stream),
            (stream, None) => Ok(stream.below(options)),
        }
    }
}
