//! Which kind of bot plays each side.

use std::sync::Arc;

use scn_diagnostic::{Code, Diagnostic, join_or};
use scn_engine::{Fault, Game, Journal, Reader, Rules, Step, derive_seed};
use scn_ir::{ActionId, DoctrineId, Program, SideId, SideRole};

/// How much the search bot thinks about each decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Standard,
    Playouts(u32),
}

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
    pub(crate) searches: Vec<Option<Effort>>,
    forbidden: Vec<(SideId, ActionId)>,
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
        Ok(Self { rules, doctrines, searches, forbidden: Vec::new() })
    }

    pub fn standard(rules: Arc<Rules>) -> Result<Self, Fault> {
        Self::new(rules, &[""; 0])
    }

    /// A side's bot then takes the action only where it has nothing else to choose.
    pub fn forbid(&mut self, side: &str, action: &str) -> Result<(), Fault> {
        let program = &self.rules.program;
        let names = || program.actions.iter().map(|action| program.name(action.rule));
        let exact = names().position(|name| name == action);
        let found = exact.or_else(|| names().position(|name| name.eq_ignore_ascii_case(action)));
        let index = found.ok_or_else(|| {
            Diagnostic::error(Code::UnknownName, format!("there is no action \"{action}\""))
                .suggest(action, names())
                .or_hint(format!("it could be {}", join_or(names().map(|it| format!("\"{it}\"")))))
        })?;
        self.forbidden.push((self.rules.party_named(side)?, ActionId::new(index)));
        Ok(())
    }

    pub fn forbidden(&self) -> &[(SideId, ActionId)] {
        &self.forbidden
    }

    /// The same bots, with nothing forbidden.
    pub fn unrestricted(&self) -> Self {
        Self { forbidden: Vec::new(), ..self.clone() }
    }

    /// The same bots, with the code just as it is written, to test the optimiser against.
    pub fn unoptimised(&self) -> Result<Self, Fault> {
        Ok(Self { rules: self.rules.unoptimised()?, ..self.clone() })
    }

    /// The same bots, under rules that differ only by sources attached to them.
    pub fn moved_to(&self, rules: Arc<Rules>) -> Self {
        Self { rules, ..self.clone() }
    }

    /// The doctrines that a side draws from.
    pub fn doctrines(&self, side: SideId) -> &[DoctrineId] {
        &self.doctrines[side.index()]
    }

    pub fn set_doctrine(&mut self, side: SideId, doctrine: DoctrineId) {
        self.doctrines[side.index()] = vec![doctrine];
    }

    /// The options of the waiting decision that its side may take: all, if it may take none.
    pub(crate) fn allowed(&self, game: &Game) -> Vec<usize> {
        let Step::Decision { seat, side, options } = game.step() else { return Vec::new() };
        let is_allowed = |option: &usize| {
            let forbids =
                |action| [side, seat].iter().any(|&who| self.forbidden.contains(&(who, action)));
            !game.action_of(*option).is_some_and(forbids)
        };
        let allowed: Vec<usize> = (0..options).filter(is_allowed).collect();
        if allowed.is_empty() { (0..options).collect() } else { allowed }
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
    pub(crate) fn expected(&self) -> Self {
        let sides = (0..self.doctrines.len()).map(SideId::new);
        let doctrines = sides.map(|side| doctrines_for(&self.rules.program, side)).collect();
        Self { doctrines, searches: vec![None; self.searches.len()], ..self.clone() }
    }

    /// The doctrine that a side follows in the game with this seed.
    pub fn doctrine(&self, side: SideId, seed: u64) -> Option<DoctrineId> {
        let doctrines = Some(&self.doctrines[side.index()]).filter(|all| !all.is_empty())?;
        let draw = derive_seed(side_seed(seed, side), u64::MAX) % doctrines.len() as u64;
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
pub(crate) fn side_seed(seed: u64, side: SideId) -> u64 {
    derive_seed(seed, 1 + u64::from(side.0))
}
