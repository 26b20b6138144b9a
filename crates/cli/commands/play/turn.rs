//! The prompts at which the game waits: for a decision, for a real die, and before a hand-over.

use std::io::{self, IsTerminal as _};

use scn_engine::Choice;
use scn_ir::SideRole;
use scn_umpire::{Command, Preview, Scene, Who};

use super::aside::Aside;
use super::order::{Order, Stage};
use super::{Stop, TerminalGame, forecast, show};
use crate::cli::output::Style;

/// A map with more lines than this is drawn unasked only once in a phase.
const SMALL_MAP: usize = 30;

/// Orders that come from a file were written beforehand, and only a roll stops for an answer.
fn needs_thought(preview: &Preview) -> bool {
    let is_rash = preview.irreversible.is_some() || preview.forecast.achieves_nothing;
    preview.roll.is_some() || is_rash && io::stdin().is_terminal()
}

impl TerminalGame<'_> {
    /// Returns once the game has changed.
    pub(super) fn decide(&mut self) -> Result<(), Stop> {
        let scene = self.session.umpire.scene(self.holder);
        self.set_scene(&scene);
        let mut order = Order::new(&scene, self.holder);
        if let Some((unit, line)) = self.typed_ahead.take() {
            let acting = scene.view.decision.as_ref().and_then(|decision| decision.unit);
            match acting.is_some_and(|acting| unit == acting) {
                true => self.read(&mut order, &line),
                false => self.console.complain(&format!("`{line}` was left out")),
            }
        }
        let (mut shown, mut reminder) = (None, self.reminder(&scene));
        loop {
            let menu = match order.stage(&mut self.session.umpire) {
                Ok(Stage::Menu(menu)) => menu,
                Ok(Stage::Whole(choice)) => {
                    if self.commit(&scene, choice, order.is_tentative)? {
                        self.typed_ahead = order.sequel;
                        return Ok(());
                    }
                    order.start_again();
                    continue;
                }
                Err(reason) => {
                    self.console.complain(&reason);
                    order.start_again();
                    continue;
                }
            };
            if shown.replace(order.clone()).is_none_or(|before| before != order) {
                menu.show(self.console.out, false);
                if let Some(reminder) = reminder.take() {
                    self.console.out.styled(Style::Dim, format!("  {reminder}"));
                }
            }
            let line = self.console.ask(&format!("{}>", order.so_far()))?;
            if let Some(choice) = scene.question.as_ref().and_then(|it| it.held.clone())
                && line.is_empty()
                && self.commit(&scene, choice, false)?
            {
                return Ok(());
            }
            let aside =
                if menu.claims(&line) { Aside::Unknown } else { self.aside(&line, &scene)? };
            match aside {
                Aside::Changed => return Ok(()),
                Aside::Shown => {}
                Aside::Back => order.back(),
                Aside::More => menu.show(self.console.out, true),
                Aside::Unknown if line.is_empty() && menu.only_value().is_none() => shown = None,
                Aside::Unknown => self.read(&mut order, &line),
            }
        }
    }

    fn read(&mut self, order: &mut Order<'_>, line: &str) {
        if let Err(reason) = order.read(line, &mut self.session.umpire) {
            self.console.complain(&reason);
        }
    }

    /// Until a map is chosen, a view has the first as a stand-in.
    fn may_lack_map(&self, scene: &Scene) -> bool {
        let answer = scene.view.decision.as_ref().and_then(|it| it.answer.as_deref());
        self.umpire().game().rules().program.maps.len() > 1
            && scene.view.turn == 0
            && scene.view.units.is_empty()
            && answer.is_some_and(|ty| ty != "place" && ty != "point")
    }

    /// Shows what is new in the briefs and on the map, and how things stand.
    fn set_scene(&mut self, scene: &Scene) {
        let (briefs, index) = (self.briefs(scene), self.screen_index());
        let has_map = !self.may_lack_map(scene);
        let (screen, out) = (&mut self.screens[index].1, &mut *self.console.out);
        for brief in briefs {
            if !screen.briefs.contains(&brief) {
                out.line(format!("\n{brief}"));
                screen.briefs.push(brief);
            }
        }
        let map = scn_render::text::draw(&scene.view);
        let time = Some((scene.view.turn, scene.view.phase.clone()));
        let is_due = map.len() <= SMALL_MAP || screen.map.is_empty() || time != screen.map_time;
        if has_map && is_due && map != screen.map {
            out.line("");
            map.iter().for_each(|line| out.line(line));
            (screen.map, screen.map_time) = (map, time);
        }
        show::situation(out, &self.session.umpire, self.holder, scene);
    }

    /// None while players pick their sides, since a seat may not keep the one that it starts with.
    pub(super) fn briefs(&self, scene: &Scene) -> Vec<String> {
        let rules = self.umpire().game().rules();
        let side = scene.view.decision.as_ref().and_then(|it| rules.party_named(&it.side).ok());
        let is_picking = side.is_none_or(|side| rules.program[side].role == SideRole::Seat);
        let reader = if scene.view.turn == 0 && is_picking { Who::Spectator } else { self.holder };
        self.umpire().rulebook(reader).briefs.clone()
    }

    /// Gives whether the order was carried out.
    fn commit(&mut self, scene: &Scene, choice: Choice, is_tentative: bool) -> Result<bool, Stop> {
        if let Choice::Action(action, _) = &choice
            && let Ok(preview) = self.session.umpire.preview(self.holder, &choice)
            && (is_tentative || (needs_thought(&preview) && !self.trusted.contains(action)))
        {
            forecast::show(self.console.out, &preview, &scene.view);
            if !self.confirm(action)? {
                return Ok(false);
            }
        }
        Ok(self.command(self.holder, &Command::Choose { ticket: scene.ticket.clone(), choice }))
    }

    fn confirm(&mut self, action: &str) -> Result<bool, Stop> {
        loop {
            let answer = self.console.ask("Go ahead? [Enter: yes, n: no, a: always]")?;
            match answer.to_lowercase().as_str() {
                "" | "y" | "yes" => return Ok(true),
                "n" | "no" | "back" => return Ok(false),
                "quit" => return Err(self.quit()),
                "a" | "always" => {
                    self.trusted.push(action.to_owned());
                    return Ok(true);
                }
                _ => {}
            }
        }
    }

    pub(super) fn throw_die(&mut self) -> Result<(), Stop> {
        // All the people see this die, so any of them can throw it.
        let thrower = self.people.first().copied().unwrap_or(self.holder);
        let die = self.session.umpire.scene(thrower).die.ok_or(Stop::CutOff)?;
        let scene = self.session.umpire.scene(self.holder);
        let purpose = die.roll.as_ref().map(|roll| format!(" for \"{roll}\"")).unwrap_or_default();
        loop {
            let line = self.console.ask(&format!("Throw a {}{purpose}:", die.name))?;
            match die.face_typed(&line) {
                Some(face) if self.command(thrower, &Command::Throw { face }) => return Ok(()),
                Some(_) => {}
                None => match self.aside(&line, &scene)? {
                    Aside::Changed => return Ok(()),
                    Aside::Shown => {}
                    _ if die.symbols.is_some() => {
                        self.console.complain("type the symbol that the die shows")
                    }
                    _ => self.console.complain("type the number that the die shows"),
                },
            }
        }
    }

    /// Gives whether the keyboard is still to be passed on.
    pub(super) fn pause_after_move(&mut self) -> Result<bool, Stop> {
        let scene = self.session.umpire.scene(self.holder);
        let undo = if scene.can_undo { ", or `undo`" } else { "" };
        self.console.out.line("");
        loop {
            let line = self.console.ask(&format!("Press Enter to clear the screen{undo}:"))?;
            match self.aside(&line, &scene)? {
                _ if line.is_empty() => return Ok(true),
                Aside::Changed => return Ok(false),
                Aside::Shown => {}
                _ => self.console.out.styled(Style::Dim, "It is another player's move."),
            }
        }
    }
}
