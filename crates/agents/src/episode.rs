//! One game, taken a numbered action at a time.

use std::sync::Arc;

use scn_diagnostic::{Code, Diagnostic};
use scn_engine::{Fault, Game, Journal, Reader, Seed, Step, Stream, View};
use scn_playtest::{Bots, dice_stream};
use xxhash_rust::xxh64::xxh64;

use crate::Arena;
use crate::actions::Meaning;
use crate::survey::{options, results};

/// Where chance is explicit, the lots of sides that nobody plays all follow from one of so many seeds.
const AUTOMATON_SEEDS: usize = 1000;

/// What an episode waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// By its place among the players.
    Player(usize),
    /// One of so many outcomes, each as likely as the others.
    Chance(usize),
    Over,
}

pub struct Episode {
    arena: Arc<Arena>,
    game: Game,
    /// None until it is known which lots they will draw.
    automata: Option<Bots>,
    /// None where chance is explicit.
    dice: Option<Stream>,
    page: usize,
    legal: Vec<(usize, Meaning)>,
    /// By player: a digest of all that it has witnessed. It is kept only where chance is explicit.
    memories: Vec<u64>,
}

impl Episode {
    /// It throws its own dice. With `narrates`, it keeps a log, which is slower.
    pub fn seeded(arena: Arc<Arena>, seed: u64, narrates: bool) -> Result<Self, Fault> {
        let journal = if narrates { Journal::full() } else { Journal::off() };
        let automata = Some(Bots::new(arena.lineup.clone(), seed));
        Self::start(arena, journal, automata, Some(dice_stream(Seed(seed), 0)))
    }

    /// Its caller gives each outcome of chance.
    pub fn explicit(arena: Arc<Arena>) -> Result<Self, Fault> {
        let has_automata = arena.rules().seats().count() > arena.players.len();
        let automata = (!has_automata).then(|| Bots::new(arena.lineup.clone(), 0));
        Self::start(arena, Journal::full(), automata, None)
    }

    fn start(
        arena: Arc<Arena>,
        journal: Journal,
        automata: Option<Bots>,
        dice: Option<Stream>,
    ) -> Result<Self, Fault> {
        let mut game = Game::new(arena.rules().clone(), journal);
        game.start()?;
        let memories = vec![0; if dice.is_none() { arena.players.len() } else { 0 }];
        let mut episode =
            Self { arena, game, automata, dice, page: 0, legal: Vec::new(), memories };
        episode.play_on()?;
        Ok(episode)
    }

    pub fn turn(&self) -> Turn {
        match self.game.step() {
            _ if self.automata.is_none() => Turn::Chance(AUTOMATON_SEEDS),
            Step::Chance { outcomes } => Turn::Chance(outcomes),
            Step::Decision { seat, .. } => self
                .arena
                .players
                .iter()
                .position(|&it| it == seat)
                .map_or(Turn::Over, Turn::Player),
            Step::Over => Turn::Over,
        }
    }

    /// By rising number. There are none unless it is a player's turn.
    pub fn legal_actions(&self) -> impl Iterator<Item = usize> {
        self.legal.iter().map(|&(number, _)| number)
    }

    /// Each legal action with its words, and with its choice as a record writes it unless it turns the page.
    pub fn described_actions(&self) -> Vec<(usize, String, Option<String>)> {
        let options = options(&self.game);
        let describe = |&(number, meaning): &(usize, Meaning)| match meaning {
            Meaning::Option(index) => {
                (number, options[index].1.clone(), Some(options[index].0.clone()))
            }
            Meaning::NextPage => (number, "More options".to_owned(), None),
        };
        self.legal.iter().map(describe).collect()
    }

    /// Takes an action, or an outcome of chance. One that is not legal changes nothing.
    pub fn apply(&mut self, action: usize) -> Result<(), Fault> {
        let meaning = match self.turn() {
            Turn::Chance(outcomes) => (action < outcomes).then_some(Meaning::Option(action)),
            _ => self.legal.iter().find(|it| it.0 == action).map(|it| it.1),
        };
        let refusal =
            || Diagnostic::error(Code::IllegalMove, format!("action {action} is not legal now"));
        match meaning.ok_or_else(refusal)? {
            _ if self.automata.is_none() => {
                self.automata = Some(Bots::new(self.arena.lineup.clone(), action as u64));
            }
            Meaning::NextPage => self.page += 1,
            Meaning::Option(index) => self.advance(index)?,
        }
        self.play_on()
    }

    fn advance(&mut self, index: usize) -> Result<(), Fault> {
        for (memory, &seat) in self.memories.iter_mut().zip(&self.arena.players) {
            if let Some(look) = self.game.appearance(Reader::Seat(seat), index) {
                let view = self.game.impression(Reader::Seat(seat)).view;
                *memory = xxh64([look, view].map(u64::to_le_bytes).as_flattened(), *memory);
            }
        }
        (self.page, self.legal) = (0, Vec::new());
        self.game.advance(index)
    }

    /// Takes the steps that are neither a player's nor the caller's.
    fn play_on(&mut self) -> Result<(), Fault> {
        while let Some(automata) = &mut self.automata {
            let index = match (self.game.step(), &mut self.dice) {
                (Step::Chance { outcomes }, Some(dice)) => dice.below(outcomes),
                (Step::Decision { options: 0, .. }, _) => return Err(self.game.dead_end()),
                (Step::Decision { seat, .. }, _) if !self.arena.players.contains(&seat) => {
                    automata.decide(&mut self.game)?
                }
                _ => {
                    self.legal = self.arena.numbering.legal(&self.game, self.page);
                    break;
                }
            };
            self.advance(index)?;
        }
        Ok(())
    }

    /// By player. All are zero until the game is over.
    pub fn payoffs(&self) -> Vec<f64> {
        self.arena.payoff.of(&results(&self.game))
    }

    pub fn observation(&self, player: usize) -> Vec<f32> {
        self.arena.layout.observe(&self.game, self.arena.players[player], self.page)
    }

    /// Two explicit episodes give the same text only if the player cannot tell them apart, by anything
    /// that it has seen or done so far. It is the player's log, and a digest for all the rest.
    pub fn information_state(&self, player: usize) -> String {
        let view = self.game.impression(self.reader(Some(player))).view;
        let page = if self.turn() == Turn::Player(player) { self.page as u64 } else { 0 };
        let now = [view, page].map(u64::to_le_bytes);
        let digest = xxh64(now.as_flattened(), self.memories.get(player).copied().unwrap_or(0));
        let name = self.arena.player_names()[player];
        format!("{name} #{digest:016x}\n{}", self.log(Some(player)).join("\n"))
    }

    /// With no player, it is the referee's.
    pub fn log(&self, player: Option<usize>) -> Vec<&str> {
        let name = self.game.seat_name(self.reader(player));
        self.game.journal().entries().filter_map(|entry| entry.text_for(name)).collect()
    }

    pub fn view(&self, player: Option<usize>) -> View {
        self.game.view(self.reader(player))
    }

    fn reader(&self, player: Option<usize>) -> Reader {
        player.map_or(Reader::Referee, |player| Reader::Seat(self.arena.players[player]))
    }
}

impl Clone for Episode {
    fn clone(&self) -> Self {
        let mut game = Game::new(self.arena.rules().clone(), Journal::off());
        game.restore(self.game.state(), self.game.journal());
        Self {
            game,
            arena: self.arena.clone(),
            automata: self.automata.as_ref().map(Bots::without_search),
            dice: self.dice.clone(),
            page: self.page,
            legal: self.legal.clone(),
            memories: self.memories.clone(),
        }
    }
}
