//! What a player can type instead of an order.

use std::path::PathBuf;

use crate::internal::parts;
use scn_engine::Tone;
use scn_umpire::{Command, Scene, Until};

use super::{Stop, TerminalGame, piles, show};
use crate::cli::narration::{self, Narrator};
use crate::cli::output::Style;

const ORDERS: &str = "\
Type a number from the menu, or the start of a name. An order can go on one line: `move C4`.
  C4, 0304  a cell   12,4.5   a point, in inches     6in   a length
  #3   a unit        #3,5-9   a group, or `all`      ...?  see what an order would do first
";

const HELP: [[&str; 2]; 17] = [
    ["back", "take back the last pick of this order"],
    ["more", "the whole menu, with the reason for each action that is not allowed"],
    ["map", "the map"],
    ["units [WORD]", "all the units, or those of a side or kind"],
    ["unit [#N]", "a unit's card"],
    ["cards [WORD]", "each pile of cards with the odds of a draw, or one pile or card"],
    ["brief", "the story, and your own orders"],
    ["rules [WORD]", "the names of the rules, or the text of those that have the word"],
    ["score", "the points and values that you know of"],
    ["log [all]", "what has happened in this turn and the last, or since the start"],
    ["undo", "take back your last move, if it met no dice and nothing hidden"],
    ["auto", "let a bot finish this turn for you"],
    ["skip [game|off]", "pass at this interrupt all turn or all game, or be asked again"],
    ["always [turn] ANSWER", "give this answer, or the `first`, all game or all turn"],
    ["always [off [N]]", "list your standing answers, or withdraw them or one of them"],
    ["save [FILE]", "keep the game in a file from now on"],
    ["quit", "stop playing"],
];

pub enum Aside {
    /// The line is not one of these.
    Unknown,
    Shown,
    /// The game is no longer as the scene has it.
    Changed,
    Back,
    More,
}

impl TerminalGame<'_> {
    /// A `/` in front tells one of these from an action of the same name.
    pub(super) fn aside(&mut self, line: &str, scene: &Scene) -> Result<Aside, Stop> {
        let line = line.strip_prefix('/').unwrap_or(line);
        let (word, rest) = line.split_once(' ').map_or((line, ""), |(a, b)| (a, b.trim()));
        let (umpire, out) = (&self.session.umpire, &mut *self.console.out);
        let ticket = scene.ticket.clone();
        let mut shown = Ok(());
        match (word.to_lowercase().as_str(), rest) {
            ("back", "") => return Ok(Aside::Back),
            ("more", "") => return Ok(Aside::More),
            ("undo", "") => return Ok(self.change(&[Command::Undo { ticket }], "Taken back.")),
            ("auto", "") => {
                return Ok(self.change(&[Command::Delegate { ticket }], "A bot plays this turn."));
            }
            ("skip", "" | "game" | "off") => return Ok(self.skip(rest, scene)),
            ("always", _) => return Ok(self.always(rest, scene)),
            ("quit" | "exit", "") => return Err(self.quit()),
            ("help" | "?", "") => {
                out.line(ORDERS);
                out.table(&HELP.map(|row| row.map(String::from).to_vec()), &[]);
                out.line("If an action has one of these names, put `/` before the command.");
            }
            ("map", "") if scene.view.map.is_none() => shown = Err("there is no map".to_owned()),
            ("map", "") => narration::draw(out, &scene.view),
            ("units", _) => shown = show::units(out, &scene.view, rest),
            ("unit", _) => shown = show::card(out, umpire, self.holder, &scene.view, rest),
            ("cards", _) => {
                shown = piles::look_up(out, &umpire.rulebook(self.holder).cards, &scene.view, rest)
            }
            ("rules", _) => shown = show::rules(out, &umpire.rulebook(self.holder).book, rest),
            ("score", "") => show::score(out, umpire, &scene.view),
            ("brief", "") => {
                let story = umpire.rulebook(self.holder).story.clone();
                for text in [story].into_iter().chain(self.briefs(scene)) {
                    self.console.out.line(format!("\n{text}"));
                }
            }
            ("log", "" | "all") => self.retell(rest == "all"),
            ("save", _) => self.save_in(rest),
            _ => return Ok(Aside::Unknown),
        }
        shown.unwrap_or_else(|reason| self.console.complain(&reason));
        Ok(Aside::Shown)
    }

    pub(super) fn change(&mut self, commands: &[Command], done: &str) -> Aside {
        if !commands.iter().all(|command| self.command(self.holder, command)) {
            return Aside::Shown;
        }
        self.console.out.styled(Style::Dim, done);
        Aside::Changed
    }

    fn skip(&mut self, how_long: &str, scene: &Scene) -> Aside {
        if how_long == "off" {
            let lift = |action: &String| Command::Stand { action: action.clone(), until: None };
            let commands: Vec<_> = scene.standing.iter().map(|pass| lift(&pass.action)).collect();
            return self.change(&commands, "You will be asked at every interrupt.");
        }
        let Some(action) = scene.view.decision.as_ref().and_then(|it| it.interrupt.clone()) else {
            self.console.complain("`skip` is for when you are offered an interrupt");
            return Aside::Shown;
        };
        let (until, span) =
            if how_long == "game" { (Until::GameEnd, "game") } else { (Until::TurnEnd, "turn") };
        let done = format!("You pass at \"{action}\" for this {span}, or until `skip off`.");
        self.change(&[Command::Stand { action, until: Some(until) }], &done)
    }

    fn retell(&mut self, is_whole: bool) {
        let log = self.umpire().log(self.holder, self.holder).unwrap_or_default();
        let mut turns = (0..log.len()).filter(|&index| log[index].tone == Tone::Turn);
        let start = turns.nth_back(1).filter(|_| !is_whole).unwrap_or(0);
        let mut narrator = Narrator::default();
        for line in &log[start..] {
            narrator.tell(self.console.out, line);
        }
    }

    fn save_in(&mut self, name: &str) {
        let path = match (name, self.session.path()) {
            ("", Some(path)) => path.to_owned(),
            ("", None) => self.free_name(),
            _ => PathBuf::from(name),
        };
        if self.session.path() != Some(&path)
            && let Err(error) = self.session.save_as(&path)
        {
            parts(&error).0.iter().for_each(|problem| self.console.complain(&problem.message));
            return;
        }
        self.console.out.line(format!("The game is saved in {} as you go.", path.display()));
    }

    /// Asks first whether to keep a game that has no file.
    pub(super) fn quit(&mut self) -> Stop {
        while self.has_moved && self.session.path().is_none() {
            let name = self.free_name();
            let prompt = format!("Save in {}? [Enter: yes, n: no, or a name]", name.display());
            let Ok(answer) = self.console.ask(&prompt) else { return Stop::CutOff };
            match answer.to_lowercase().as_str() {
                "n" | "no" => break,
                "" | "y" | "yes" => self.save_in(""),
                _ => self.save_in(&answer),
            }
        }
        Stop::Quit
    }
}
