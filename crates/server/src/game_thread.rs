//! The thread that owns the game. Requests reach it as jobs, and bots play between them.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use scn_files::{RecordFile, links_path};
use scn_umpire::Umpire;
use tokio::sync::{Semaphore, oneshot, watch};

use crate::links::{Links, Token};
use crate::live_game::LiveGame;
use crate::saved_game::{LinksFile, SavedGame};
use crate::{Environment, GameRequest, GameSetup, Problem};

/// Room for the deepest nesting that the compiler allows.
pub const STACK_SIZE: usize = 64 << 20;

/// So many jobs are done before the bots get their turn.
const JOBS_IN_A_ROW: usize = 16;

/// How soon a save that is deleted or replaced between moves is written again.
const SAVE_CHECK: Duration = Duration::from_millis(200);

type Job = Box<dyn FnOnce(&mut GameThread) + Send>;

/// What stays the same from game to game.
pub struct Settings {
    pub environment: Arc<dyn Environment>,
    pub save: Option<PathBuf>,
    pub port: u16,
    pub host: Option<Token>,
}

/// The links that work now, so that a stranger is turned away without troubling the game.
struct ActiveLinks {
    links: Links,
    /// By link. Its requests go in one at a time, so that no link can crowd out another.
    request_slots: Vec<Arc<Semaphore>>,
}

pub struct GameThread {
    settings: Settings,
    /// The file to save in, until a game takes it.
    file: Option<RecordFile>,
    pub game: Option<LiveGame>,
    active_links: watch::Sender<Option<ActiveLinks>>,
}

impl GameThread {
    pub fn open(
        settings: Settings,
        file: Option<RecordFile>,
    ) -> Result<(GameHandle, JoinHandle<()>), Problem> {
        let ((jobs, inbox), (active_links, links_receiver)) =
            (mpsc::channel(), watch::channel(None));
        let thread = std::thread::Builder::new().name("game".to_owned()).stack_size(STACK_SIZE);
        let thread = thread
            .spawn(move || GameThread { settings, file, game: None, active_links }.run(&inbox));
        Ok((
            GameHandle { jobs, active_links: links_receiver },
            thread.map_err(Problem::cannot_serve)?,
        ))
    }

    fn run(mut self, inbox: &mpsc::Receiver<Job>) {
        loop {
            let due = self.game.as_ref().and_then(LiveGame::bots_due);
            let wait = due.map_or(Duration::MAX, |due| due.duration_since(Instant::now()));
            match inbox.recv_timeout(wait.min(SAVE_CHECK)) {
                Ok(job) => job(&mut self),
                Err(RecvTimeoutError::Timeout) => {
                    self.game.iter_mut().for_each(LiveGame::keep_saved)
                }
                Err(RecvTimeoutError::Disconnected) => return,
            }
            inbox.try_iter().take(JOBS_IN_A_ROW).for_each(|job| job(&mut self));
            if let Some(game) = &mut self.game
                && game.bots_due().is_some_and(|due| due <= Instant::now())
            {
                game.play_bots();
            }
        }
    }

    /// Starts a game with new links. If that fails, the one before goes on.
    pub fn begin(&mut self, setup: GameSetup) -> Result<(), Problem> {
        self.start(&setup, setup.links(None)?)
    }

    pub fn restart(&mut self, setup: GameSetup) -> Result<(), Problem> {
        self.start(&setup, setup.links(self.game.as_ref().map(|game| &game.links))?)
    }

    fn start(&mut self, setup: &GameSetup, links: Links) -> Result<(), Problem> {
        let umpire = setup.start()?;
        let file = self.empty_file()?;
        self.install(umpire, setup, links, file)
    }

    fn empty_file(&mut self) -> Result<Option<RecordFile>, Problem> {
        let (None, Some(path)) = (&self.file, &self.settings.save) else {
            return Ok(self.file.take());
        };
        let current = self.game.as_mut().and_then(|game| game.file.as_mut());
        let mut file = None;
        let occupant = match current.filter(|current| current.path() == path) {
            Some(current) => current,
            None => file.insert(RecordFile::open(path)?),
        };
        if occupant.text().is_empty() {
            return Ok(file);
        }
        occupant.set_aside()?;
        self.settings
            .environment
            .tell(&format!("The game before is in {}.", occupant.path().display()));
        Ok(Some(RecordFile::open(path)?))
    }

    pub fn resume(&mut self, saved: SavedGame, request: &GameRequest) -> Result<(), Problem> {
        let (environment, SavedGame { record, links_file }) =
            (self.settings.environment.clone(), &saved);
        let rules = environment.rules_of(record)?;
        let bots = links_file.as_ref().map_or(&request.bots, |links_file| &links_file.bots);
        let setup = GameSetup::new(rules.clone(), bots, Some(record.header.seed), &*environment)?;
        let (umpire, divergence) = Umpire::resume(setup.seating.clone(), record)
            .map_err(|fault| Problem::within(*fault, &record.header.sources))?;

        let path = self.settings.save.clone().unwrap_or_default();
        environment.tell(&format!("Resuming {} from {}.", rules.program.title, path.display()));
        request.unmet(&saved, &rules, &*environment).iter().for_each(|note| environment.tell(note));
        if let Some(fault) = divergence {
            environment
                .tell(&format!("It goes on from the last move that fits: {}.", fault.message));
        }
        if links_file.is_none() {
            let links_file = links_path(&path);
            environment.tell(&format!(
                "Its links were not in {}, so these are new.",
                links_file.display()
            ));
        }
        let links = setup.links(links_file.as_ref().map(|links_file| &links_file.links))?;
        let file = self.file.take();
        self.install(umpire, &setup, links, file)
    }

    fn install(
        &mut self,
        mut umpire: Umpire,
        setup: &GameSetup,
        links: Links,
        mut file: Option<RecordFile>,
    ) -> Result<(), Problem> {
        let Settings { environment, port, host, .. } = &self.settings;
        if let Some(file) = &mut file {
            let (bots, links) = (setup.bots.clone(), links.clone());
            let links_file =
                LinksFile { seed: setup.seed, port: *port, host: host.clone(), bots, links };
            links_file.write(file.path())?;
            file.append(&umpire.take_unsaved())?;
        }
        let request_slots = links.all().map(|_| Arc::new(Semaphore::new(1))).collect();
        self.active_links.send_replace(Some(ActiveLinks { links: links.clone(), request_slots }));
        self.game = Some(LiveGame::new(umpire, links, file, environment.clone(), self.game.take()));
        Ok(())
    }

    pub fn show_diagnostics(&mut self, text: Option<String>, is_outdated: bool) {
        if let Some(game) = &mut self.game {
            game.show_diagnostics(text, is_outdated);
        }
    }
}

/// The way to the game from other threads.
#[derive(Clone)]
pub struct GameHandle {
    jobs: mpsc::Sender<Job>,
    active_links: watch::Receiver<Option<ActiveLinks>>,
}

impl GameHandle {
    pub fn links(&self) -> Option<Links> {
        self.active_links.borrow().as_ref().map(|active_links| active_links.links.clone())
    }

    /// The token and its request slot, if this is one.
    pub fn admit(&self, offered: &str) -> Option<(Token, Arc<Semaphore>)> {
        let active_links = self.active_links.borrow();
        let ActiveLinks { links, request_slots } = active_links.as_ref()?;
        let mut all = links.all().zip(request_slots);
        let ((_, token), request_slot) = all.find(|((_, token), _)| token.is(offered))?;
        Some((token.clone(), request_slot.clone()))
    }

    /// The answer never comes if the game's thread has stopped.
    pub fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut GameThread) -> T + Send + 'static,
    ) -> oneshot::Receiver<T> {
        let (reply, answer) = oneshot::channel();
        self.jobs.send(Box::new(move |thread| drop(reply.send(job(thread))))).ok();
        answer
    }

    /// Not for the thread that has the sockets.
    pub fn wait_for<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut GameThread) -> T + Send + 'static,
    ) -> Result<T, Problem> {
        self.ask(job).blocking_recv().map_err(|_| Problem::cannot_serve("it has stopped"))
    }
}
