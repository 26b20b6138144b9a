//! An order as it is put together, pick by pick or from one line.

use scn_engine::{Candidate, Choice, Decision, NextPick};
use scn_umpire::{Scene, Umpire, Who};
use serde_json::Value;

use super::menu::Menu;
use super::words::{cell, split};

#[derive(Clone, PartialEq)]
pub struct Order<'a> {
    scene: &'a Scene,
    who: Who,
    /// An answer; or an action's name, or null for a pass, and then its picks.
    picked: Vec<Candidate>,
    /// The player wants to see what it would do before giving it.
    pub is_tentative: bool,
    /// The unit that answers a question, and the rest of its line: an order for it.
    pub sequel: Option<(Value, String)>,
}

pub enum Stage<'a> {
    Menu(Box<Menu<'a>>),
    Whole(Choice),
}

impl<'a> Order<'a> {
    /// Where there is nothing else to do, it starts at the picks of the only action.
    pub fn new(scene: &'a Scene, who: Who) -> Self {
        let mut order = Self { scene, who, picked: Vec::new(), is_tentative: false, sequel: None };
        if scene.forms.len() == 1 && !order.may_pass() {
            order.picked.extend(order.only_action());
        }
        order
    }

    /// From the menu of actions, which can always be shown.
    pub fn start_again(&mut self) {
        self.picked.clear();
        (self.is_tentative, self.sequel) = (false, None);
    }

    pub fn back(&mut self) {
        self.picked.pop();
    }

    pub fn so_far(&self) -> String {
        self.picked.first().map(|action| action.label.clone()).unwrap_or_default()
    }

    fn decision(&self) -> Option<&'a Decision> {
        self.scene.view.decision.as_ref()
    }

    fn may_pass(&self) -> bool {
        self.decision().iter().flat_map(|it| &it.options).any(|it| it.choice == Choice::Pass)
    }

    /// The one action that is allowed, if it has picks.
    fn only_action(&self) -> Option<Candidate> {
        let mut allowed = self.scene.forms.iter().filter(|form| form.refusal.is_none());
        let only = allowed.next().filter(|form| allowed.next().is_none() && !form.picks.is_empty());
        only.map(|form| named(&form.action))
    }

    pub fn stage(&self, umpire: &mut Umpire) -> Result<Stage<'a>, String> {
        let Some((first, picks)) = self.picked.split_first() else {
            return Ok(Stage::Menu(Box::new(self.first_menu())));
        };
        if self.decision().is_some_and(|decision| decision.answer.is_some()) {
            return Ok(Stage::Whole(Choice::Answer(first.value.clone())));
        }
        let Some(action) = first.value.as_str() else { return Ok(Stage::Whole(Choice::Pass)) };
        let values: Vec<Value> = picks.iter().map(|pick| pick.value.clone()).collect();
        match umpire.next_pick(self.who, action, &values).map_err(|refusal| refusal.reason)? {
            NextPick::Ready => Ok(Stage::Whole(Choice::Action(action.to_owned(), values))),
            NextPick::Refused(reason) => Err(format!("\"{action}\" is not allowed: {reason}")),
            NextPick::Pick { form, suggested, others } => {
                let own =
                    self.scene.forms.iter().find(|it| it.action == action && picks.is_empty());
                Ok(Stage::Menu(Box::new(Menu {
                    heading: format!("{}: {}", self.heading(action), form.name),
                    doc: own.map(|form| form.doc.clone()).unwrap_or_default(),
                    ty: form.ty,
                    is_open: form.open,
                    others,
                    ..Menu::of(&self.scene.view, suggested)
                })))
            }
        }
    }

    /// "Red, archer #3, Shoot".
    fn heading(&self, action: &str) -> String {
        let who = self.decision().and_then(|it| it.prompt.split_once(": "));
        who.map_or(action.to_owned(), |(who, _)| format!("{who}, {action}"))
    }

    fn first_menu(&self) -> Menu<'a> {
        let mut menu = Menu::of(&self.scene.view, Vec::new());
        let Some(decision) = self.decision() else { return menu };
        menu.heading.clone_from(&decision.prompt);
        menu.ty = decision.answer.clone().unwrap_or_default();
        for offer in &decision.options {
            match &offer.choice {
                Choice::Answer(value) => {
                    let about = offer.about.clone();
                    menu.listed
                        .push(Candidate { about, ..Candidate::new(&offer.label, value.clone()) })
                }
                // The forms are missing if the rules fail while their reasons are worked out.
                Choice::Action(action, _) if self.scene.forms.is_empty() => {
                    let action = Some(named(action)).filter(|it| !menu.listed.contains(it));
                    menu.listed.extend(action);
                }
                _ => {}
            }
        }
        for form in &self.scene.forms {
            match &form.refusal {
                Some(reason) => menu.refused.push((named(&form.action), reason.clone())),
                None => {
                    menu.listed.push(named(&form.action));
                    menu.notes.push(&form.doc);
                }
            }
        }
        if self.may_pass() {
            menu.listed.push(Candidate::new("Pass", Value::Null));
        }
        if decision.interrupt.is_some() {
            menu.doc = "`skip` passes at this for the rest of the turn.".to_owned();
        }
        menu
    }

    /// Takes as many picks as a line gives. A line that is wrong anywhere changes nothing.
    pub fn read(&mut self, line: &str, umpire: &mut Umpire) -> Result<(), String> {
        let is_text = matches!(self.stage(umpire), Ok(Stage::Menu(menu)) if menu.ty == "text");
        let asking = line.strip_suffix('?').filter(|_| !is_text);
        let words = split(asking.unwrap_or(line));
        // The name of the only action may be left out, or given when it need not be.
        let other_start = match self.picked.len() {
            0 => self.only_action().map(|action| vec![action]),
            1 => Some(Vec::new()),
            _ => None,
        };
        let is_cell = |word: &str| cell(word, &self.scene.view).is_some();
        let is_worded = words.first().is_some_and(|it| it.parse::<u64>().is_err() || is_cell(it));
        let other = other_start.filter(|_| is_worded).map(|picked| Self { picked, ..self.clone() });
        let read = self.clone().with(&words, umpire);
        *self = read.or_else(|why| other.and_then(|it| it.with(&words, umpire).ok()).ok_or(why))?;
        self.is_tentative |= asking.is_some();
        if let Some((_, rest)) = self.sequel.as_mut().filter(|_| asking.is_some()) {
            rest.push('?');
        }
        Ok(())
    }

    fn with(mut self, words: &[String], umpire: &mut Umpire) -> Result<Self, String> {
        let Stage::Menu(menu) = self.stage(umpire)? else {
            return Err(format!("the order is whole before `{}`", words.join(" ")));
        };
        let (pick, rest) = match (menu.read(words), menu.only_value()) {
            (Ok((pick, used)), _) => (pick, &words[used..]),
            // A pick with one entry can be left out.
            (Err(why), Some(only)) => {
                self.picked.push(only.clone());
                return self.with(words, umpire).map_err(|_| why);
            }
            (Err(why), None) => return Err(why),
        };
        self.picked.push(pick.clone());
        if rest.is_empty() {
            self.past_lone_group(umpire)
        } else if self.picked.len() == 1 && menu.ty == "unit" {
            Ok(Self { sequel: Some((pick.value, rest.join(" "))), ..self })
        } else {
            self.with(rest, umpire)
        }
    }

    /// A unit that nobody can join is not asked for its group, unless that would end the order.
    fn past_lone_group(self, umpire: &mut Umpire) -> Result<Self, String> {
        let Stage::Menu(menu) = self.stage(umpire)? else { return Ok(self) };
        let is_lone = menu.ty == "list of unit" && menu.others.len() == 1;
        let Some(only) = menu.only_value().filter(|_| is_lone) else { return Ok(self) };
        let mut longer = self.clone();
        longer.picked.push(only.clone());
        Ok(if matches!(longer.stage(umpire), Ok(Stage::Menu(_))) { longer } else { self })
    }
}

fn named(action: &str) -> Candidate {
    Candidate::new(action, action)
}
