//! A game with its journal.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use scn_bytecode::Rules;
use scn_bytecode::fault::Fault;
use scn_bytecode::instr::{ASK_AGAIN, Pc};
use scn_bytecode::sides::Reader;
use scn_ir::EndingId;
use scn_knowledge::open_picks::find_orders;
use scn_knowledge::preview::performance;
use scn_knowledge::sequel;
use scn_knowledge::watch::{Exposure, Watch};
use scn_machine::state::{Rounds, State, World};
use scn_machine::{Attendants, Listener, Luck, Runtime};
use scn_record::{Header, Journal, JournalProgress, Line, Record, Seed, Summary};

/// It takes each step for its runtime, so that the journal misses none.
#[derive(Debug)]
pub struct Game {
    pub(crate) runtime: Runtime,
    pub(crate) journal: Journal,
    watch: Option<Watch>,
}

impl Deref for Game {
    type Target = Runtime;

    #[inline]
    fn deref(&self) -> &Runtime {
        &self.runtime
    }
}

impl DerefMut for Game {
    #[inline]
    fn deref_mut(&mut self) -> &mut Runtime {
        &mut self.runtime
    }
}

impl Game {
    /// A game before its set-up, with nothing running. [`Game::start`] starts it.
    pub fn new(rules: Arc<Rules>, journal: Journal) -> Self {
        let runtime = Runtime::new(rules);
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        let runtime = scn_native::accelerated(runtime);
        Self { runtime, journal, watch: None }
    }

    /// Starts afresh, reusing this value's memory, and runs to the first step.
    pub fn start(&mut self) -> Result<(), Fault> {
        self.start_with(Luck::default())
    }

    /// Like [`Game::start`], and runs on past the steps that `luck` can take.
    pub fn start_with(&mut self, luck: Luck<'_>) -> Result<(), Fault> {
        self.runtime.enter_game();
        self.journal.clear();
        self.run_with(luck)
    }

    pub(crate) fn run_from(&mut self, routine: Pc, arguments: &[i64]) -> Result<(), Fault> {
        self.runtime.enter(routine, arguments);
        self.run_with(Luck::default())
    }

    #[inline]
    pub(crate) fn run_with(&mut self, luck: Luck<'_>) -> Result<(), Fault> {
        let inspector = self.watch.as_mut().map(|watch| watch as _);
        let find_orders = Some(find_orders as _);
        self.runtime.run(match listener(&mut self.journal) {
            None => Attendants { listener: None, inspector, luck, find_orders },
            // A journal is told of each step as it is taken, so luck may take none.
            listener => Attendants { listener, inspector, luck: Luck::default(), find_orders },
        })
    }

    /// Takes the option or outcome with this index, and runs to the next step.
    #[inline]
    pub fn advance(&mut self, index: usize) -> Result<(), Fault> {
        self.advance_with(index, Luck::default())
    }

    /// Like [`Game::advance`], and runs on past the steps that `luck` can take.
    #[inline]
    pub fn advance_with(&mut self, index: usize, luck: Luck<'_>) -> Result<(), Fault> {
        self.runtime.answer(index)?;
        if self.journal.is_read() {
            self.journal.note_step(&self.runtime, index);
        }
        self.run_with(luck)
    }

    /// Does something, and says how that could have told a reader or anyone else something new.
    pub fn watching<T>(
        &mut self,
        reader: Reader,
        run: impl FnOnce(&mut Self) -> T,
    ) -> (T, Option<Exposure>) {
        self.watch = Some(Watch::new(&self.runtime, reader));
        let result = run(self);
        (result, self.watch.take().and_then(|watch| watch.exposure()))
    }

    /// Like [`Game::advance`] at a decision, but goes no further than its seat could foresee: where
    /// the waiting rules may hold a secret, the game stops with the order. It must then be rewound.
    pub fn try_out(&mut self, index: usize) -> Result<(), Fault> {
        let Some(asked) = self.asked().filter(|&asked| !sequel::is_open(asked)) else {
            return self.advance(index);
        };
        let thread = performance(asked, index);
        let (state, has_action) = (&mut self.runtime.state, thread.is_some());
        (state.thread, state.rounds) = (thread.unwrap_or_default(), Rounds::default());
        if has_action { self.run_with(Luck::default()) } else { Ok(()) }
    }

    /// Ends a game that is played only to look ahead, as its turn limit would, or else as an ending
    /// that leaves the winner to the points. Gives false if it has neither.
    pub fn call_time(&mut self) -> Result<bool, Fault> {
        let endings = &self.rules.program.endings;
        let limit = endings.iter().position(|ending| ending.after_turns.is_some());
        let ending = limit.or_else(|| endings.iter().position(|ending| ending.won_by.is_none()));
        let Some(ending) = ending.filter(|_| self.state.world.ending.is_none()) else {
            return Ok(false);
        };
        self.state.world.ending = Some(EndingId::new(ending));
        self.run_from(self.rules.code.entries.finish, &[]).map(|()| true)
    }

    /// Puts another world under the rules that are running, in a game that is only imagined. Any
    /// decision that is waiting is put again, as after a ruling.
    pub fn replace_world(&mut self, world: World) -> Result<(), Fault> {
        *self.runtime.edit_world() = world;
        if self.asked().is_none() {
            return Ok(());
        }
        let context = &mut self.runtime.state.thread.context;
        (context.answer, context.has_ruled) = (Some(ASK_AGAIN), context.rounds > 0);
        self.run_with(Luck::default())
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// Goes back or forward to a state of a game with the same rules. Nothing fires.
    pub fn restore(&mut self, state: &State, journal: &Journal) {
        self.runtime.set_state(state);
        self.journal.clone_from(journal);
    }

    /// Goes back to an earlier state of this game, and takes what followed out of its log.
    pub fn rewind(&mut self, state: &State, progress: &JournalProgress) {
        self.runtime.set_state(state);
        self.journal.rewind(progress);
    }

    /// The record so far. The game must have a full journal.
    pub fn record(&self, seed: impl Into<Seed>) -> Record {
        let seed = seed.into();
        let lines =
            self.journal.lines().iter().cloned().chain(self.summary(seed).map(Line::Result));
        Record { header: self.header(seed), lines: lines.collect(), undone_by: Vec::new() }
    }

    pub fn header(&self, seed: Seed) -> Header {
        let options = self.rules.settings().map(|(name, value)| (name.to_owned(), value)).collect();
        let program = &self.rules.program;
        Header { seed, options, edition: program.edition, sources: program.sources.clone() }
    }

    /// Puts a message or an instruction in the record. It has no bearing on the game.
    pub fn post(&mut self, aside: Line) {
        if aside.is_aside() && self.journal.keeps_lines() {
            self.journal.keep(aside);
        }
    }

    /// The result, if the game is over. The game must have a full journal.
    pub fn summary(&self, seed: impl Into<Seed>) -> Option<Summary> {
        let seed = seed.into();
        Some(self.journal.summary(self.outcome()?, seed))
    }
}

/// None if nobody reads the journal, so that no text is built.
#[inline]
pub(crate) fn listener(journal: &mut Journal) -> Option<&mut (dyn Listener + 'static)> {
    if journal.is_read() { Some(journal) } else { None }
}
