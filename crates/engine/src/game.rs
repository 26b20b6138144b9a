//! A game in progress. It is always at one of three steps: a decision, a chance, or over.

use std::sync::Arc;

use scn_ir::{Die, SideId};

use crate::bytecode::{Instr, Pc};
use crate::fault::{Fault, illegal};
use crate::journal::{Journal, Mark};
use crate::outcome::Outcome;
use crate::random::Luck;
use crate::rules::Rules;
use crate::save::Line;
use crate::state::{Chance, Eyes, Pending, Reader, Rounds, State, Thread};
use crate::vm::{Caches, Machine};

#[derive(Debug)]
pub struct Game {
    pub(crate) rules: Arc<Rules>,
    pub(crate) state: State,
    pub(crate) journal: Journal,
    pub(crate) caches: Caches,
    /// By rule: how often it has taken effect, in all the games played with this value.
    pub(crate) fired: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// `seat` must pick one of `options` for `side`.
    Decision {
        seat: SideId,
        side: SideId,
        options: usize,
    },
    /// One of `outcomes` happens, each as likely as the others. A die with a face twice has two.
    Chance {
        outcomes: usize,
    },
    Over,
}

impl Step {
    /// How many ways the game can go on from here.
    #[inline]
    pub fn branches(self) -> usize {
        match self {
            Step::Decision { options: count, .. } | Step::Chance { outcomes: count } => count,
            Step::Over => 0,
        }
    }
}

impl Game {
    /// A game before its set-up, with nothing running. [`Game::start`] starts it.
    pub fn new(rules: Arc<Rules>, journal: Journal) -> Self {
        let state = State { world: rules.start.clone(), ..State::default() };
        Self {
            fired: vec![0; rules.program.rules.len()],
            rules,
            state,
            journal,
            caches: Caches::default(),
        }
    }

    /// Starts afresh, reusing this value's memory, and runs to the first step.
    pub fn start(&mut self) -> Result<(), Fault> {
        self.start_with(Luck::default())
    }

    /// Like [`Game::start`], and runs on past the steps that `luck` can take.
    pub fn start_with(&mut self, luck: Luck<'_>) -> Result<(), Fault> {
        self.state.world.clone_from(&self.rules.start);
        self.journal.clear();
        self.enter(self.rules.code.entries.game, &[]);
        self.run_with(luck)
    }

    pub(crate) fn run_from(&mut self, routine: Pc, arguments: &[i64]) -> Result<(), Fault> {
        self.enter(routine, arguments);
        self.run()
    }

    fn enter(&mut self, routine: Pc, arguments: &[i64]) {
        self.caches.forget_world();
        self.state.thread.reset();
        self.state.rounds = Rounds::default();
        self.state.thread.enter(routine, arguments.iter().copied(), Eyes::default());
    }

    /// After a fault the game is over, with no outcome.
    #[inline]
    pub(crate) fn run(&mut self) -> Result<(), Fault> {
        self.run_with(Luck::default())
    }

    #[inline]
    fn run_with(&mut self, mut luck: Luck<'_>) -> Result<(), Fault> {
        // A journal is told of each step as it is taken.
        if self.journal.is_read() {
            luck = Luck::default();
        }
        loop {
            let State { world, thread: Thread { stack, context }, rounds } = &mut self.state;
            let (journal, caches, fired) = (&mut self.journal, &mut self.caches, &mut self.fired);
            context.pending = Pending::Nothing;
            Machine {
                rules: &self.rules,
                world,
                context,
                journal,
                caches,
                fired,
                luck: luck.reborrow(),
            }
            .run(stack)?;
            let has_rounds = rounds.are_running() || matches!(context.pending, Pending::Round(_));
            if !has_rounds || !self.state.schedule() {
                return Ok(());
            }
        }
    }

    /// Runs another thread against this game's world, unheard and uncounted.
    #[inline]
    pub(crate) fn run_aside(&mut self, thread: &mut Thread) -> Result<Option<i64>, Fault> {
        let (world, caches, Thread { stack, context }) =
            (&mut self.state.world, &mut self.caches, thread);
        Machine::new(&self.rules, world, context, &mut Journal::off(), caches).run(stack)
    }

    #[inline]
    pub fn step(&self) -> Step {
        let State { world, thread: Thread { context, .. }, .. } = &self.state;
        match context.pending {
            _ if world.is_over => Step::Over,
            Pending::Decision(question) => Step::Decision {
                seat: SideId(world.players[usize::from(question.side)].into()),
                side: SideId(question.side.into()),
                options: context.options.entries.len(),
            },
            Pending::Chance(chance) => Step::Chance { outcomes: self.outcomes(chance) },
            _ => Step::Over,
        }
    }

    #[inline]
    pub(crate) fn outcomes(&self, chance: Chance) -> usize {
        match chance {
            Chance::Die { pool } => self.rules.code.pools[pool as usize].die.sides(),
            Chance::Draw { list, .. } => crate::state::Lists::range(list).len(),
            Chance::Shuffle { count } => count as usize,
        }
    }

    /// Takes the option or outcome with this index, and runs to the next step.
    #[inline]
    pub fn advance(&mut self, index: usize) -> Result<(), Fault> {
        self.advance_with(index, Luck::default())
    }

    /// Like [`Game::advance`], and runs on past the steps that `luck` can take.
    #[inline]
    pub fn advance_with(&mut self, index: usize, luck: Luck<'_>) -> Result<(), Fault> {
        match self.step() {
            Step::Decision { options: count, .. } | Step::Chance { outcomes: count }
                if index < count => {}
            Step::Over => return Err(illegal("the game is over")),
            _ => return Err(illegal(format!("there is no option {index} now"))),
        }
        if self.journal.is_read() {
            self.journal.check_room()?;
            self.note_step(index);
        }
        self.state.thread.context.answer = Some(index as i64);
        self.run_with(luck)
    }

    fn note_step(&mut self, index: usize) {
        self.observe(index);
        if self.journal.keeps_lines() {
            let line = self.line_for(index);
            self.journal.keep(line);
        }
    }

    fn line_for(&self, index: usize) -> Line {
        match (self.asked(), self.state.thread.context.pending) {
            (Some(asked), _) => {
                Line::Choice { side: asked.side_name().to_owned(), choice: asked.choice(index) }
            }
            (_, Pending::Chance(Chance::Die { pool })) => {
                Line::Die(self.rules.code.pools[pool as usize].die.face(index))
            }
            _ => Line::Lot(index),
        }
    }

    /// If a die is to be thrown, its name and the outcome that shows `face`, should it have one.
    pub fn die_showing(&self, face: i64) -> Option<(String, Option<usize>)> {
        self.rules.die_showing(self.state.thread.context.pending, face)
    }

    /// If a die is to be thrown, its faces and the named roll that it is for.
    pub fn waiting_die(&self) -> Option<(&Die, Option<&str>)> {
        let (code, context) = (&self.rules.code, &self.state.thread.context);
        let Pending::Chance(Chance::Die { pool }) = context.pending else { return None };
        let purpose = match code.packets[context.pc as usize].instr {
            Instr::Throw { purpose, .. } => purpose,
            _ => None,
        };
        Some((&code.pools[pool as usize].die, purpose.map(|rule| self.rules.program.name(rule))))
    }

    pub fn outcome(&self) -> Option<Outcome<'_>> {
        Outcome::of(&self.rules, &self.state.world)
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    pub fn fired(&self) -> &[u64] {
        &self.fired
    }

    pub fn turn(&self) -> i64 {
        self.state.world.turn
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Goes back or forward to a state of a game with the same rules. Nothing fires.
    pub fn restore(&mut self, state: &State, journal: &Journal) {
        self.caches.forget_world();
        self.state.clone_from(state);
        self.journal.clone_from(journal);
    }

    /// Goes back to an earlier state of this game, and takes what followed out of its log.
    pub fn rewind(&mut self, state: &State, mark: &Mark) {
        self.caches.forget_world();
        self.state.clone_from(state);
        self.journal.rewind(mark);
    }

    /// The name that a log entry has for a reader.
    pub fn seat_name(&self, reader: Reader) -> Option<&str> {
        self.rules.reader_name(reader)
    }

    /// The side that a seat goes by: itself, or the first side that it played.
    pub fn label(&self, seat: SideId) -> SideId {
        SideId(self.state.world.labels[seat.index()].into())
    }

    /// The seat that goes by this name, or else plays the side of this name.
    pub fn reader_named(&self, name: &str) -> Result<Reader, Fault> {
        Ok(Reader::Seat(self.seat_of(self.rules.party_named(name)?)))
    }

    /// Whether a seat now decides for the side with exactly this name.
    pub fn plays(&self, seat: SideId, side: &str) -> bool {
        let mut players = (0..).map(SideId).zip(&self.state.world.players);
        players.any(|(id, &player)| {
            u32::from(player) == seat.0 && self.rules.program.side_name(id) == side
        })
    }

    /// The seat that goes by this side, or else plays it.
    pub fn seat_of(&self, party: SideId) -> SideId {
        // Sides can change hands during set-up, and seats get their labels only when it ends.
        let labelled =
            self.rules.seats().find(|&seat| self.turn() > 0 && self.label(seat) == party);
        labelled.unwrap_or(SideId(self.state.world.players[party.index()].into()))
    }
}

impl Rules {
    /// No side can have the spectator's name, which is not a word.
    pub(crate) fn reader_name(&self, reader: Reader) -> Option<&str> {
        match reader {
            Reader::Referee => None,
            Reader::Spectator => Some("*"),
            Reader::Seat(seat) => Some(self.program.side_name(seat)),
        }
    }

    pub(crate) fn die_showing(
        &self,
        pending: Pending,
        face: i64,
    ) -> Option<(String, Option<usize>)> {
        let Pending::Chance(Chance::Die { pool }) = pending else { return None };
        let die = &self.code.pools[pool as usize].die;
        Some((die.to_string(), die.faces().position(|shown| shown == face)))
    }
}
