//! From the host's choice of bots to who sits where.

use std::sync::Arc;

use scn_diagnostic::{Code, Diagnostic};
use scn_engine::{Game, Journal, Rules};
use scn_ir::{SideId, SideRole};
use scn_playtest::Lineup;
use scn_umpire::{Seating, Umpire};

use crate::Problem;
use crate::links::Links;

/// A game that is ready to start.
pub struct Plan {
    pub(crate) seating: Seating,
    /// As the host asked for them.
    pub(crate) bots: Vec<String>,
    pub(crate) seed: u64,
}

impl Plan {
    /// `SEAT=KIND` gives a seat to a bot, and the others are people's. A bare `KIND` only says
    /// which kind the bots are. A seed that is made up cannot be guessed from the dice.
    pub fn new(rules: Arc<Rules>, bots: &[String], seed: Option<u64>) -> Result<Self, Problem> {
        let seed = seed.map_or_else(getrandom::u64, Ok).map_err(Problem::cannot_serve)?;
        let chairs = Chairs::new(&rules);
        let mut named = Vec::new();
        for (name, kind) in bots.iter().filter_map(|request| request.split_once('=')) {
            named.push((rules.party_named(name)?, kind));
        }
        let implied = named.iter().flat_map(|&(party, kind)| chairs.implied(party, kind));
        let requests: Vec<String> = implied.chain(bots.iter().cloned()).collect();
        let lineup = Lineup::new(rules.clone(), &requests)?;
        let people = chairs.people(&named.iter().map(|&(party, _)| party).collect::<Vec<_>>())?;
        Ok(Self {
            seating: Seating { lineup, people, real_dice: false },
            bots: bots.to_vec(),
            seed,
        })
    }

    pub fn rules(&self) -> &Arc<Rules> {
        self.seating.lineup.rules()
    }

    pub(crate) fn start(&self) -> Result<Umpire, Problem> {
        Umpire::start(self.seating.clone(), self.seed)
            .map_err(|fault| Problem::within(fault, &self.rules().program.sources))
    }

    pub(crate) fn links(&self, earlier: Option<&Links>) -> Result<Links, Problem> {
        let program = &self.rules().program;
        let people = self.seating.people.iter().map(|&party| program.side_name(party));
        Links::new(&program.title, &people.collect::<Vec<_>>(), earlier)
    }
}

/// The seats and sides as they stand before the set-up.
pub struct Chairs<'a> {
    rules: &'a Rules,
    game: Game,
}

impl<'a> Chairs<'a> {
    pub fn new(rules: &'a Arc<Rules>) -> Self {
        Self { rules, game: Game::new(rules.clone(), Journal::off()) }
    }

    /// Whether a seat has no side of its own, and so may come to play any.
    fn is_bare(&self, seat: SideId) -> bool {
        self.rules.program[seat].role == SideRole::Seat
    }

    /// The side that a bare seat starts with. Any other seat is a side.
    pub fn side_of(&self, seat: SideId) -> SideId {
        let is_its = |&side: &SideId| side != seat && self.game.seat_of(side) == seat;
        self.rules.parties().find(is_its).filter(|_| self.is_bare(seat)).unwrap_or(seat)
    }

    /// Bots go by side, so a seat's kind of bot is asked for at each side that it may play.
    fn implied(&self, seat: SideId, kind: &str) -> Vec<String> {
        let program = &self.rules.program;
        let is_doctrine = program.doctrines.iter().any(|own| own.name.eq_ignore_ascii_case(kind));
        let may_play = |&side: &SideId| {
            let first = self.game.seat_of(side);
            side != first && (first == seat || self.is_bare(first) && self.is_bare(seat))
        };
        let sides = self.rules.parties().filter(may_play).filter(|_| !is_doctrine);
        sides.map(|side| format!("{}={kind}", program.side_name(side))).collect()
    }

    /// Where players pick sides, a bot that is given a side leaves sides to the people too.
    fn people(&self, bots: &[SideId]) -> Result<Vec<SideId>, Problem> {
        let seat_of = |party: &SideId| self.game.seat_of(*party);
        let goes_by_side = bots.iter().any(|bot| self.is_bare(seat_of(bot)))
            && !bots.iter().any(|&bot| self.is_bare(bot));
        let is_taken = |seat: SideId| match goes_by_side && self.is_bare(seat) {
            true => bots.iter().any(|bot| seat_of(bot) == seat),
            false => bots.contains(&seat),
        };
        let free: Vec<SideId> = self.rules.players().filter(|&seat| !is_taken(seat)).collect();
        let is_a_persons =
            |bot: &&SideId| free.contains(&seat_of(bot)) && !self.is_bare(seat_of(bot));
        if let Some(side) = bots.iter().find(is_a_persons) {
            let name = |party| self.rules.program.side_name(party);
            let (side, seat) = (name(*side), name(seat_of(side)));
            let message = format!("{side} has no seat of its own: whoever plays {seat} plays it");
            let hint = format!("give both to a bot with `--bot {seat}=doctrine`");
            return Err(Diagnostic::error(Code::UnknownName, message).hint(hint).into());
        }
        let named = |seat| if goes_by_side { self.side_of(seat) } else { seat };
        Ok(free.into_iter().map(named).collect())
    }
}
