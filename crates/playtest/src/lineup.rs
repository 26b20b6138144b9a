//! Which kind of bot plays each side.

use std::sync::Arc;

use scn_diagnostic::{Code, Diagnostic, join_or};
use scn_engine::{Fault, Game, Journal, Reader, Rules, Step, derive_seed};
use scn_ir::{ActionId, DoctrineId, Program, SideId, SideRole};
use serde::{Deserialize, Serialize};

/// How much the search bot thinks about each decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// What the side has taught itself by self-play.
    Learned,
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
    /// By side: whether it plays what it has learned. That is at random until the rules have a
    /// lesson attached.
    learns: Vec<bool>,
    /// By side.
    pub(crate) searches: Vec<Option<Effort>>,
    forbidden: Vec<(SideId, ActionId)>,
}

/// All of a [`Lineup`] but its rules, to be sent elsewhere.
#[derive(Serialize, Deserialize)]
pub struct Roles {
    doctrines: Vec<Vec<DoctrineId>>,
    learns: Vec<bool>,
    searches: Vec<Option<Effort>>,
    forbidden: Vec<(SideId, ActionId)>,
}

/// What has been asked for one side so far.
#[derive(Clone, Default)]
struct Request {
    /// Written ones.
    doctrines: Vec<DoctrineId>,
    /// Whether it learns, if that has been said.
    learns: Option<bool>,
    search: Option<Effort>,
}

impl Request {
    fn follow(&mut self, doctrines: Vec<DoctrineId>) {
        if !doctrines.is_empty() {
            (self.doctrines, self.learns) = (doctrines, None);
        }
    }

    fn drop_doctrines(&mut self, learns: bool) {
        (self.doctrines, self.learns) = (Vec::new(), Some(learns));
    }
}

impl Lineup {
    /// Reads requests of the form `KIND` or `SEAT=KIND`. One that names a seat comes first.
    pub fn new(rules: Arc<Rules>, requests: &[impl AsRef<str>]) -> Result<Self, Fault> {
        let program = &rules.program;
        let sides = || (0..program.sides.len()).map(SideId::new);
        let asked = read_requests(&rules, requests)?;
        let wishes = |side: SideId| {
            let Request { doctrines, learns, .. } = &asked[side.index()];
            learns.unwrap_or(doctrines.is_empty() && program[side].role != SideRole::Unplayed)
        };
        // A bare seat only picks a side, which is worth learning only if all the sides learn too.
        let all_learn =
            rules.sides().all(|side| program[side].role == SideRole::Unplayed || wishes(side));
        let learns = |side: SideId| {
            let is_implied =
                program[side].role == SideRole::Seat && asked[side.index()].learns.is_none();
            rules.parties().any(|party| party == side) && wishes(side) && (all_learn || !is_implied)
        };
        let doctrines = |side: SideId| match learns(side) {
            true => learned_doctrines(program, side),
            false => asked[side.index()].doctrines.clone(),
        };
        Ok(Self {
            doctrines: sides().map(doctrines).collect(),
            learns: sides().map(learns).collect(),
            searches: asked.iter().map(|request| request.search).collect(),
            forbidden: Vec::new(),
            rules,
        })
    }

    pub fn standard(rules: Arc<Rules>) -> Result<Self, Fault> {
        Self::new(rules, &[""; 0])
    }

    /// The rules must be compiled from the same sources as those that the roles came from.
    pub fn with_roles(rules: Arc<Rules>, roles: Roles) -> Self {
        let Roles { doctrines, learns, searches, forbidden } = roles;
        Self { rules, doctrines, learns, searches, forbidden }
    }

    pub fn roles(&self) -> Roles {
        let Self { doctrines, learns, searches, forbidden, .. } = self.clone();
        Roles { doctrines, learns, searches, forbidden }
    }

    /// Whether a side plays what it has taught itself.
    pub fn learns(&self, side: SideId) -> bool {
        self.learns[side.index()]
    }

    /// The sides that would play what they have learned, if the rules had a lesson attached.
    pub fn untaught(&self) -> impl Iterator<Item = SideId> {
        let program = &self.rules.program;
        let has_lesson = program.written_sources().len() < program.sources.len();
        self.rules.parties().filter(move |&side| self.learns(side) && !has_lesson)
    }

    /// The same bots under `rules`, which are these with the lesson that they wait for attached.
    pub fn after_lesson(&self, rules: Arc<Rules>) -> Self {
        self.taught(rules, &Vec::from_iter(self.untaught()))
    }

    /// The same bots under `rules`, which are these with one more lesson attached, but that the
    /// `pupils` play that lesson.
    pub fn taught(&self, rules: Arc<Rules>, pupils: &[SideId]) -> Self {
        let mut taught = self.moved_to(rules);
        for &side in pupils {
            let mut doctrines = learned_doctrines(&taught.rules.program, side);
            doctrines.retain(|id| id.index() >= self.rules.program.doctrines.len());
            (taught.doctrines[side.index()], taught.learns[side.index()]) = (doctrines, true);
        }
        taught
    }

    /// The same bots, but that these sides play at random.
    pub fn with_random(&self, sides: impl IntoIterator<Item = SideId>) -> Self {
        let mut lineup = self.clone();
        for side in sides.into_iter().map(SideId::index) {
            (lineup.doctrines[side], lineup.learns[side]) = (Vec::new(), false);
            lineup.searches[side] = None;
        }
        lineup
    }

    pub fn has_search(&self) -> bool {
        self.searches.iter().any(Option::is_some)
    }

    /// The bots that the searching ones start from, and the others as they are.
    pub fn without_search(&self) -> Self {
        Self { searches: vec![None; self.searches.len()], ..self.clone() }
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
            let names = match names.is_empty() {
                _ if self.learns(side) => vec!["learned"],
                true => vec!["random"],
                false => names,
            };
            (program.side_name(side), names)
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
        let seats = self.rules.seats().filter(|_| self.has_search());
        journal.observing(seats.fold(0, |mask, seat| mask | Reader::Seat(seat).bit()))
    }

    /// What a searching bot expects of everyone, whoever truly plays.
    pub(crate) fn expected(&self) -> Self {
        let sides = (0..self.doctrines.len()).map(SideId::new);
        let program = &self.rules.program;
        let usual = |side: SideId| match written_doctrines(program, side) {
            written if written.is_empty() || self.learns(side) => learned_doctrines(program, side),
            written => written,
        };
        Self { doctrines: sides.map(usual).collect(), ..self.without_search() }
    }

    /// The doctrine that a side follows in the game with this seed.
    pub fn doctrine(&self, side: SideId, seed: u64) -> Option<DoctrineId> {
        let doctrines = Some(&self.doctrines[side.index()]).filter(|all| !all.is_empty())?;
        let draw = derive_seed(side_seed(seed, side), u64::MAX) % doctrines.len() as u64;
        Some(doctrines[draw as usize])
    }
}

/// By side.
fn read_requests(rules: &Rules, requests: &[impl AsRef<str>]) -> Result<Vec<Request>, Fault> {
    let program = &rules.program;
    let own = |side: SideId| written_doctrines(program, side);
    let usual = |index| Request { doctrines: own(SideId::new(index)), ..Request::default() };
    let mut asked: Vec<Request> = (0..program.sides.len()).map(usual).collect();
    let requests = || requests.iter().map(|request| request.as_ref());
    // A side that nobody plays is part of the scenario, and keeps its doctrine.
    let is_played = |side: SideId| program[side].role != SideRole::Unplayed;

    for request in requests().filter(|request| !request.contains('=')) {
        let kind = parse_kind(program, request)?;
        for side in rules.parties() {
            let asked = &mut asked[side.index()];
            match kind {
                Kind::Random if is_played(side) => asked.drop_doctrines(false),
                Kind::Learned if is_played(side) => asked.drop_doctrines(true),
                Kind::Search(effort) if is_played(side) => asked.search = Some(effort),
                Kind::AnyDoctrine => asked.follow(own(side)),
                Kind::Doctrine(id) if program[id].sides.contains(&side) => asked.follow(vec![id]),
                _ => {}
            }
        }
    }
    for (seat, kind) in requests().filter_map(|request| request.split_once('=')) {
        let side = rules.party_named(seat)?;
        let asked = &mut asked[side.index()];
        let refuse = |message: String| -> Fault {
            let names = own(side).into_iter().map(|id| program[id].name.as_str());
            let names = names.chain(is_played(side).then_some("learned"));
            let hint = format!("it could be {}", join_or(names.chain(["random", "search"])));
            Diagnostic::error(Code::UnknownName, message).hint(hint).into()
        };
        asked.search = None;
        match parse_kind(program, kind)? {
            Kind::Search(effort) => {
                asked.search = Some(effort);
                if asked.doctrines.is_empty() && asked.learns != Some(true) {
                    asked.follow(own(side));
                }
            }
            Kind::Random => asked.drop_doctrines(false),
            Kind::Learned if is_played(side) => asked.drop_doctrines(true),
            Kind::Learned => {
                return Err(refuse(format!("{seat} does not play to win, so it cannot learn")));
            }
            Kind::AnyDoctrine => asked.follow(own(side)),
            Kind::Doctrine(id) if program[id].sides.contains(&side) => asked.follow(vec![id]),
            Kind::Doctrine(_) => {
                return Err(refuse(format!("`{kind}` is not a doctrine for {seat}")));
            }
        }
    }
    Ok(asked)
}

fn written_doctrines(program: &Program, side: SideId) -> Vec<DoctrineId> {
    doctrines_for(program, side).filter(|&id| !program.is_attached(id)).collect()
}

fn learned_doctrines(program: &Program, side: SideId) -> Vec<DoctrineId> {
    doctrines_for(program, side).filter(|&id| program.is_attached(id)).collect()
}

fn doctrines_for(program: &Program, side: SideId) -> impl Iterator<Item = DoctrineId> {
    let all = (0..program.doctrines.len()).map(DoctrineId::new);
    all.filter(move |&id| program[id].sides.contains(&side))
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
        ("learned", _) => Ok(Kind::Learned),
        ("search", _) => Ok(Kind::Search(Effort::Standard)),
        ("doctrine", _) => Ok(Kind::AnyDoctrine),
        (_, Some((index, _))) => Ok(Kind::Doctrine(DoctrineId::new(index))),
        (_, None) => {
            let names = || {
                playable()
                    .map(|(_, doctrine)| doctrine.name.as_str())
                    .chain(["learned", "random", "doctrine", "search"])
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
