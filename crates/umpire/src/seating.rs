//! Who is at the table, and how that follows from a choice of bots.

use std::sync::Arc;

use scn_diagnostic::{Code, Diagnostic};
use scn_engine::{Fault, Game, Journal, Rules};
use scn_ir::{SideId, SideRole};
use scn_playtest::Lineup;

/// Who plays.
#[derive(Clone, Debug)]
pub struct Seating {
    /// The rules, and the bots for the seats that no person has.
    pub lineup: Lineup,
    /// Each is a seat, or else a side: then the person has whichever seat comes to play it.
    pub people: Vec<SideId>,
    /// The people throw the dice that all of them may see.
    pub real_dice: bool,
}

impl Seating {
    /// The same, with a lesson if a bot will play a side that needs one. `attach` gives some rules
    /// with their lesson attached.
    pub fn taught<E>(
        self,
        attach: impl FnOnce(&Arc<Rules>) -> Result<Arc<Rules>, E>,
    ) -> Result<Self, E> {
        let planner = SeatPlanner::new(self.lineup.rules());
        if self.lineup.untaught().all(|side| planner.is_left_to(&self.people, side)) {
            return Ok(self);
        }
        Ok(Self { lineup: self.lineup.after_lesson(attach(self.lineup.rules())?), ..self })
    }
}

/// Someone at the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Who {
    Referee,
    Spectator,
    /// A seat or a side, as in [`Seating::people`].
    Player(SideId),
}

/// The seats and sides as they stand before the set-up.
pub struct SeatPlanner<'a> {
    rules: &'a Rules,
    game: Game,
}

impl<'a> SeatPlanner<'a> {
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

    /// Whether no bot will play a side. Where players pick sides, a bot may come to have any that a
    /// person has not asked for by name.
    fn is_left_to(&self, people: &[SideId], side: SideId) -> bool {
        let (side, seat) = (self.side_of(side), self.game.seat_of(side));
        let has = |seat| people.iter().any(|&party| self.game.seat_of(party) == seat);
        match self.is_bare(seat) {
            true => people.contains(&side) || self.rules.players().all(has),
            false => has(seat),
        }
    }

    /// `requests` are as `--bot` takes them.
    pub fn lineup(&self, requests: &[String]) -> Result<Lineup, Fault> {
        let named = self.named(requests)?;
        let implied = named.iter().flat_map(|&(party, kind)| self.implied(party, kind));
        let requests: Vec<String> = implied.chain(requests.iter().cloned()).collect();
        Lineup::new(self.game.rules().clone(), &requests)
    }

    /// Each seat or side that is given to a bot, and the bot's kind.
    pub fn named<'r>(&self, requests: &'r [String]) -> Result<Vec<(SideId, &'r str)>, Fault> {
        let named = requests.iter().filter_map(|request| request.split_once('='));
        named.map(|(name, kind)| Ok((self.rules.party_named(name)?, kind))).collect()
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
    pub fn people(&self, requests: &[String]) -> Result<Vec<SideId>, Fault> {
        let bots: Vec<SideId> = self.named(requests)?.iter().map(|&(party, _)| party).collect();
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
