//! The keyboard and the screen.

use std::io::{self, IsTerminal as _};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, sync_channel};

use crate::Error;
use scn_diagnostic::printable;

use crate::cli::commands::session::read_line;
use crate::cli::output::{Output, Style};

/// Moves to the top, and wipes the screen and then the scrollback.
const CLEAR: &[u8] = b"\x1b[H\x1b[2J\x1b[3J";

/// Why a game is left before its end.
pub enum Stop {
    /// The player has chosen whether to save it.
    Quit,
    /// By Ctrl-C, or by the end of the input.
    CutOff,
    Failed(Error),
}

pub struct Console<'a> {
    pub out: &'a mut Output,
    /// None is the end of the input, or Ctrl-C.
    lines: Receiver<Option<String>>,
    is_interrupted: Arc<AtomicBool>,
}

impl<'a> Console<'a> {
    /// A thread does the reading, so that Ctrl-C can end a wait for it.
    pub fn new(out: &'a mut Output) -> Self {
        let (sender, lines) = sync_channel(1);
        let is_interrupted = Arc::new(AtomicBool::new(false));
        let (waker, flag) = (sender.clone(), is_interrupted.clone());
        let handled = ctrlc::set_handler(move || {
            flag.store(true, Ordering::SeqCst);
            waker.try_send(None).ok();
        });
        if handled.is_err() {
            out.note("Ctrl-C cannot be caught here, and would end the game without saving it.");
        }
        std::thread::spawn(move || {
            let next = || read_line(&mut io::stdin().lock());
            let text = |line: Vec<u8>| Some(String::from_utf8_lossy(&line).trim().to_owned());
            std::iter::from_fn(next).map(text).chain([None]).try_for_each(|it| sender.send(it).ok())
        });
        Self { out, lines, is_interrupted }
    }

    pub fn check_interrupt(&self) -> Result<(), Stop> {
        if self.is_interrupted.load(Ordering::SeqCst) { Err(Stop::CutOff) } else { Ok(()) }
    }

    pub fn ask(&mut self, prompt: &str) -> Result<String, Stop> {
        self.check_interrupt()?;
        self.out.verbatim(format!("{} ", printable(prompt)).as_bytes());
        self.out.flush();
        let line = self.lines.recv().ok().flatten();
        // A terminal has shown what was typed; anywhere else it is written out.
        if line.is_none() || !io::stdin().is_terminal() {
            self.out.line(line.as_deref().unwrap_or(""));
        }
        line.ok_or(Stop::CutOff)
    }

    /// Takes a reason as the umpire words it, and makes a sentence of it.
    pub fn complain(&mut self, reason: &str) {
        let mut letters = reason.trim_end_matches('.').chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        let stop = (!reason.ends_with(['?', '!'])).then_some('.');
        self.out.styled(Style::Bad, first.chain(letters).chain(stop).collect::<String>());
    }

    pub fn clear(&mut self) {
        if io::stdout().is_terminal() {
            self.out.verbatim(CLEAR);
        }
    }
}
