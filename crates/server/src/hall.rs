//! The thread that owns the game. Requests reach it as jobs, and bots play between them.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use scn_umpire::Umpire;
use tokio::sync::{Semaphore, oneshot, watch};

use crate::links::{Links, Token};
use crate::store::{Ledger, SavedGame, Store, ledger_path};
use crate::table::Table;
use crate::{Plan, Problem, STACK_SIZE, Surroundings, Wishes};

/// So many jobs are done before the bots get their turn.
const JOBS_IN_A_ROW: usize = 16;

type Job = Box<dyn FnOnce(&mut Hall) + Send>;

/// What stays the same from game to game.
pub struct Venue {
    pub outside: Arc<dyn Surroundings>,
    pub save: Option<PathBuf>,
    pub port: u16,
    pub host: Option<Token>,
}

/// The links that work now, so that a stranger is turned away without troubling the game.
struct Doors {
    links: Links,
    /// By link. Its requests go in one at a time, so that no link can crowd out another.
    turnstiles: Vec<Arc<Semaphore>>,
}

pub struct Hall {
    venue: Venue,
    /// The file to save in, until a game takes it.
    store: Option<Store>,
    pub table: Option<Table>,
    doors: watch::Sender<Option<Doors>>,
}

impl Hall {
    pub fn open(venue: Venue, store: Option<Store>) -> Result<(Porter, JoinHandle<()>), Problem> {
        let ((jobs, inbox), (doors, open_doors)) = (mpsc::channel(), watch::channel(None));
        let thread = std::thread::Builder::new().name("game".to_owned()).stack_size(STACK_SIZE);
        let thread = thread.spawn(move || Hall { venue, store, table: None, doors }.run(&inbox));
        Ok((Porter { jobs, doors: open_doors }, thread.map_err(Problem::cannot_serve)?))
    }

    fn run(mut self, inbox: &mpsc::Receiver<Job>) {
        loop {
            let due = self.table.as_ref().and_then(Table::bots_due);
            let wait = due.map_or(Duration::MAX, |due| due.duration_since(Instant::now()));
            match inbox.recv_timeout(wait) {
                Ok(job) => job(&mut self),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            inbox.try_iter().take(JOBS_IN_A_ROW).for_each(|job| job(&mut self));
            if let Some(table) = &mut self.table
                && table.bots_due().is_some_and(|due| due <= Instant::now())
            {
                table.play_bots();
            }
        }
    }

    /// Starts a game with new links. If that fails, the one before goes on.
    pub fn begin(&mut self, plan: Plan) -> Result<(), Problem> {
        self.start(&plan, plan.links(None)?)
    }

    pub fn restart(&mut self, plan: Plan) -> Result<(), Problem> {
        self.start(&plan, plan.links(self.table.as_ref().map(|table| &table.links))?)
    }

    fn start(&mut self, plan: &Plan, links: Links) -> Result<(), Problem> {
        let umpire = plan.start()?;
        let store = self.empty_store()?;
        self.seat(umpire, plan, links, store)
    }

    fn empty_store(&mut self) -> Result<Option<Store>, Problem> {
        let (None, Some(path)) = (&self.store, &self.venue.save) else {
            return Ok(self.store.take());
        };
        let current = self.table.as_mut().and_then(|table| table.store.as_mut());
        let mut store = None;
        let occupant = match current.filter(|current| current.path() == path) {
            Some(current) => current,
            None => store.insert(Store::open(path)?),
        };
        if occupant.is_empty() {
            return Ok(store);
        }
        occupant.set_aside()?;
        self.venue.outside.tell(&format!("The game before is in {}.", occupant.path().display()));
        Store::open(path).map(Some)
    }

    pub fn resume(&mut self, saved: SavedGame, wishes: &Wishes) -> Result<(), Problem> {
        let (outside, SavedGame { record, ledger }) = (self.venue.outside.clone(), &saved);
        let rules = outside.rules_of(record)?;
        let bots = ledger.as_ref().map_or(&wishes.bots, |ledger| &ledger.bots);
        let plan = Plan::new(rules.clone(), bots, Some(record.header.seed))?;
        let (umpire, divergence) = Umpire::resume(plan.seating.clone(), record)
            .map_err(|fault| Problem::within(*fault, &record.header.sources))?;

        let path = self.venue.save.clone().unwrap_or_default();
        outside.tell(&format!("Resuming {} from {}.", rules.program.title, path.display()));
        wishes.unmet(&saved, &rules, &*outside).iter().for_each(|note| outside.tell(note));
        if let Some(fault) = divergence {
            outside.tell(&format!("It goes on from the last move that fits: {}.", fault.message));
        }
        if ledger.is_none() {
            let ledger = ledger_path(&path);
            outside.tell(&format!("Its links were not in {}, so these are new.", ledger.display()));
        }
        let links = plan.links(ledger.as_ref().map(|ledger| &ledger.links))?;
        let store = self.store.take();
        self.seat(umpire, &plan, links, store)
    }

    fn seat(
        &mut self,
        mut umpire: Umpire,
        plan: &Plan,
        links: Links,
        mut store: Option<Store>,
    ) -> Result<(), Problem> {
        let Venue { outside, port, host, .. } = &self.venue;
        if let Some(store) = &mut store {
            let (bots, links) = (plan.bots.clone(), links.clone());
            let ledger = Ledger { seed: plan.seed, port: *port, host: host.clone(), bots, links };
            store.write_ledger(&ledger)?;
            store.append(&umpire.take_unsaved())?;
        }
        let turnstiles = links.all().map(|_| Arc::new(Semaphore::new(1))).collect();
        self.doors.send_replace(Some(Doors { links: links.clone(), turnstiles }));
        self.table = Some(Table::new(umpire, links, store, outside.clone(), self.table.take()));
        Ok(())
    }

    pub fn show_diagnostics(&mut self, text: Option<String>) {
        if let Some(table) = &mut self.table {
            table.show_diagnostics(text);
        }
    }
}

/// The way to the hall from other threads.
#[derive(Clone)]
pub struct Porter {
    jobs: mpsc::Sender<Job>,
    doors: watch::Receiver<Option<Doors>>,
}

impl Porter {
    pub fn links(&self) -> Option<Links> {
        self.doors.borrow().as_ref().map(|doors| doors.links.clone())
    }

    /// The token and its turnstile, if this is one.
    pub fn admit(&self, offered: &str) -> Option<(Token, Arc<Semaphore>)> {
        let doors = self.doors.borrow();
        let Doors { links, turnstiles } = doors.as_ref()?;
        let mut all = links.all().zip(turnstiles);
        let ((_, token), turnstile) = all.find(|((_, token), _)| token.is(offered))?;
        Some((token.clone(), turnstile.clone()))
    }

    /// The answer never comes if the game's thread has stopped.
    pub fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Hall) -> T + Send + 'static,
    ) -> oneshot::Receiver<T> {
        let (reply, answer) = oneshot::channel();
        self.jobs.send(Box::new(move |hall| drop(reply.send(job(hall))))).ok();
        answer
    }

    /// Not for the thread that has the sockets.
    pub fn wait_for<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Hall) -> T + Send + 'static,
    ) -> Result<T, Problem> {
        self.ask(job).blocking_recv().map_err(|_| Problem::cannot_serve("it has stopped"))
    }
}
