//! A game in the terminal, against bots or with the keyboard passed round.

mod aside;
mod console;
mod forecast;
mod menu;
mod order;
mod piles;
mod show;
mod standing;
mod turn;
mod words;

use std::path::{Path, PathBuf};

use crate::Error;
use crate::internal::stopped;
use clap::{Args, ValueEnum};
use scn_engine::Reader;
use scn_report::words::shell_word;
use scn_umpire::{Command, LogCursor, LogLine, Umpire, Who};
use serde_json::Value;

use self::console::{Console, Stop};
use super::session::{Session, SessionArgs};
use crate::cli::narration::{self, Narrator};
use crate::cli::output::{Failure, Output, Style};

/// How much of its log a game that is taken up again starts with.
const RECAP: usize = 20;

#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    pub seats: SessionArgs,
    /// Who throws the dice that everyone may see
    #[arg(long, value_enum, default_value = "auto", value_name = "HOW")]
    pub dice: Dice,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Dice {
    /// The program
    Auto,
    /// You, with real dice
    Manual,
}

/// What someone has been shown. People with no secrets from each other share one.
#[derive(Default)]
struct Screen {
    log: LogCursor,
    told: Vec<LogLine>,
    narrator: Narrator,
    /// How many lines of the log are left out when it is next told.
    skipped: usize,
    briefs: Vec<String>,
    map: Vec<String>,
    /// The turn and phase in which that map was drawn.
    map_time: Option<(i64, Option<String>)>,
}

struct TerminalGame<'a> {
    args: &'a Play,
    session: Session,
    console: Console<'a>,
    people: Vec<Who>,
    /// Whether the screen must be cleared between people.
    is_private: bool,
    /// Who is at the keyboard. At the start of a private game, everyone is looking on.
    holder: Who,
    screens: Vec<(Who, Screen)>,
    /// The actions whose odds need not be confirmed.
    trusted: Vec<String>,
    /// A unit that has just been picked to act, and the order that was typed after it.
    typed_ahead: Option<(Value, String)>,
    /// The questions that have been put so far.
    questions: Vec<String>,
    has_moved: bool,
}

pub fn run(args: &Play, out: &mut Output) -> Result<(), Failure> {
    let session = args.seats.open(args.dice == Dice::Manual, out)?;
    let umpire = &session.umpire;
    let people: Vec<Who> = umpire.seating().people.iter().copied().map(Who::Player).collect();
    let is_private = people.len() > 1 && scn_umpire::has_secrets(&umpire.game().rules().program);
    let holder = people.first().copied().filter(|_| !is_private).unwrap_or(Who::Spectator);
    let screens = people.iter().chain([&Who::Spectator]).map(|&who| {
        let told = umpire.log(who, who).map_or(0, |log| log.len());
        let skipped = if umpire.game().turn() > 1 { told.saturating_sub(RECAP) } else { 0 };
        (who, Screen { skipped, ..Screen::default() })
    });
    let mut game = TerminalGame {
        screens: screens.collect(),
        console: Console::new(out),
        trusted: Vec::new(),
        typed_ahead: None,
        questions: Vec::new(),
        has_moved: false,
        args,
        session,
        people,
        is_private,
        holder,
    };
    game.welcome();
    match game.play() {
        Ok(()) => game.finish(),
        Err(stop) => game.leave(stop),
    }
    .map_err(Failure::from)
}

impl TerminalGame<'_> {
    fn umpire(&self) -> &Umpire {
        &self.session.umpire
    }

    fn screen_index(&self) -> usize {
        let own = self.screens.iter().position(|(who, _)| *who == self.holder);
        own.filter(|_| self.is_private).unwrap_or(0)
    }

    fn welcome(&mut self) {
        let rulebook = self.umpire().rulebook(Who::Spectator);
        let saving = match self.session.path() {
            Some(path) => format!("The game is saved in {} as you go.", path.display()),
            None => "The game is not being saved; type `save` to keep it.".to_owned(),
        };
        let out = &mut *self.console.out;
        out.styled(Style::Bold, &rulebook.title);
        if !rulebook.story.is_empty() {
            out.line(format!("\n{}", rulebook.story));
        }
        out.styled(Style::Dim, format!("\nType `help` at any time. {saving}"));
    }

    fn play(&mut self) -> Result<(), Stop> {
        loop {
            self.play_bots()?;
            if self.umpire().is_over() {
                if self.winds_back() {
                    continue;
                }
                return Ok(());
            }
            let asked: Vec<Who> = self.umpire().asked_people().collect();
            match asked.first() {
                None => self.throw_die()?,
                Some(_) if asked.contains(&self.holder) => self.decide()?,
                Some(&next) if self.is_private => self.hand_over(next)?,
                Some(&next) => self.holder = next,
            }
        }
    }

    /// Offers a way out of a game that a fault has stopped, and gives whether it was taken.
    fn winds_back(&mut self) -> bool {
        let Some(&party) = self.umpire().seating().people.first() else { return false };
        let scene = self.session.umpire.scene(Who::Player(party));
        let prompt = "A mistake in the rules has stopped the game. Type `undo` to go back to before \
            the last move, or press Enter to see the mistake:";
        scene.stopped
            && scene.can_undo
            && self.console.ask(prompt).is_ok_and(|line| line == "undo")
            && self.command(Who::Player(party), &Command::Undo { ticket: scene.ticket })
    }

    fn play_bots(&mut self) -> Result<(), Stop> {
        self.session.save().map_err(Stop::Failed)?;
        self.tell_news();
        while self.session.umpire.play_bot() {
            self.tell_news();
            self.console.check_interrupt()?;
        }
        self.session.save().map_err(Stop::Failed)
    }

    fn tell_news(&mut self) {
        let index = self.screen_index();
        let ((who, screen), out) = (&mut self.screens[index], &mut *self.console.out);
        let Some(update) = self.session.umpire.log_since(*who, &mut screen.log) else { return };
        let skipped = std::mem::take(&mut screen.skipped);
        if skipped > 0 {
            out.styled(Style::Dim, "\nThe story so far ends like this; `log all` has the rest.");
            screen.narrator = Narrator::midway();
        }
        // Someone whose side has changed seats is given the log again from its start.
        let withdrawn = screen.told.drain(update.keep..);
        let repeated = withdrawn.zip(&update.lines).take_while(|(old, new)| old == *new).count();
        for line in update.lines.iter().skip(skipped.max(repeated)) {
            screen.narrator.tell(out, line);
        }
        screen.told.extend(update.lines);
        out.flush();
    }

    /// The one who has moved can still look round, or take the move back.
    fn hand_over(&mut self, next: Who) -> Result<(), Stop> {
        if self.holder != Who::Spectator {
            if !self.pause_after_move()? {
                return Ok(());
            }
            self.console.clear();
        }
        let name = self.title_of(next);
        self.console.out.styled(Style::Bold, format!("\nPass to {name}."));
        let line =
            self.console.ask(&format!("Press Enter when only {name} can see the screen:"))?;
        if line == "quit" {
            self.holder = Who::Spectator;
            return Err(self.quit());
        }
        self.console.clear();
        self.holder = next;
        let index = self.screen_index();
        self.screens[index].1.map.clear();
        Ok(())
    }

    fn title_of(&self, who: Who) -> String {
        let game = self.umpire().game();
        let Reader::Seat(seat) = self.umpire().reader(who) else { return String::new() };
        let program = &game.rules().program;
        match who {
            Who::Player(party) if party == seat && game.label(seat) != seat && game.turn() > 0 => {
                format!("{} ({})", program[seat].title, program[game.label(seat)].title)
            }
            Who::Player(party) => program[party].title.clone(),
            _ => String::new(),
        }
    }

    /// Gives whether it was accepted, and otherwise says why not.
    fn command(&mut self, who: Who, command: &Command) -> bool {
        let result = self.session.command(who, command);
        self.has_moved |= result.is_ok();
        result.inspect_err(|refusal| self.console.complain(&refusal.reason)).is_ok()
    }

    fn finish(&mut self) -> Result<(), Error> {
        if let Err(error) = stopped(self.umpire()) {
            return self.leave(Stop::Failed(error));
        }
        let scene = self.session.umpire.scene(Who::Referee);
        narration::draw(self.console.out, &scene.view);
        show::result(self.console.out, &self.session.umpire);
        if let Some(path) = self.session.path() {
            let path = shell_word(&path.to_string_lossy());
            self.console.out.line(format!("\n`scn replay {path}` tells it with every secret."));
        }
        Ok(())
    }

    /// A game that is cut off with no file gets one.
    fn leave(&mut self, stop: Stop) -> Result<(), Error> {
        if self.is_private && !matches!(stop, Stop::Failed(_)) {
            self.console.clear();
        }
        let mut saved = self.session.save();
        if self.session.path().is_none() && self.has_moved && !matches!(stop, Stop::Quit) {
            saved = self.session.save_as(&self.free_name());
        }
        if let Some(path) = self.session.path() {
            let text = format!("Saved. To go on: {}", self.resuming_command(path));
            self.console.out.line(text);
        }
        if let Stop::Failed(error) = stop { Err(error) } else { saved }
    }

    /// A name for a saved game that no file in this folder has.
    fn free_name(&self) -> PathBuf {
        let stem = Path::new(&self.args.seats.start.scenario).file_stem().unwrap_or_default();
        let name = |number: u32| match number {
            1 => format!("{}.game", stem.display()),
            _ => format!("{}-{number}.game", stem.display()),
        };
        (1..).map(name).map(PathBuf::from).find(|path| !path.exists()).unwrap_or_default()
    }

    /// A record does not say who played, so the flags that do are repeated.
    fn resuming_command(&self, path: &Path) -> String {
        let seats = &self.args.seats;
        let people = seats.people.iter().map(|name| format!(" --as {}", shell_word(name)));
        let bots = seats.start.bots.iter().map(|bot| format!(" --bot {}", shell_word(bot)));
        let dice = (self.args.dice == Dice::Manual).then(|| " --dice manual".to_owned());
        let flags: String = people.chain(bots).chain(dice).collect();
        format!("scn play {}{flags}", shell_word(&path.to_string_lossy()))
    }
}
