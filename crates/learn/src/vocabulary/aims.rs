//! The places and units that a side may want to be near.

use std::collections::BTreeSet;

use scn_bytecode::instr::topic_index;
use scn_ir::*;

use super::errands::{Errand, errand};
use super::objectives::objectives;
use super::posts::{Vacancies, vacancies};
use super::readings::{nearest, spaced};
use super::setting::Setting;
use super::{Aim, Landmark, best, unused_name};

/// Before a trial has shown which are the same as others.
const MOST_AIMS: usize = 22;

/// A terrain with more places than this is the ground itself.
const MOST_PLACES: usize = 40;

/// The priority of an errand that the scenario itself sets.
const ERRAND: f32 = 4.8;
/// That of a place that scores, and that no friend holds.
const POST: f32 = 4.0;

pub fn propose(setting: &Setting<'_>) -> Vec<Aim> {
    if setting.rules.boards.is_empty() {
        return Vec::new();
    }
    let mut finder = Finder { setting, aims: Vec::new() };
    finder.errands();
    finder.posts();
    finder.named_places();
    finder.terrain();
    finder.units();
    finder.fields();
    finder.definitions();
    let (mut aims, mut names) =
        (best(finder.aims, MOST_AIMS, |aim| (aim.priority, &aim.thing)), Vec::new());
    for aim in &mut aims {
        let letters = aim.name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), " ");
        let name = letters.split_whitespace().collect::<Vec<_>>().join("_");
        aim.name = unused_name(setting.program, &name, &names);
        names.push(aim.name.clone());
    }
    aims
}

struct Finder<'a> {
    setting: &'a Setting<'a>,
    aims: Vec<Aim>,
}

impl Finder<'_> {
    /// `ty` is that of `value`: a site, or a list of them from which the nearest is taken.
    fn add(&mut self, value: &str, ty: &Type, name: &str, words: String, priority: f32) {
        let thing = if ty.is_list() { format!("nearest({value}, $)") } else { value.to_owned() };
        let ty = ty.element().unwrap_or(ty).clone();
        let spot = match (&ty, self.setting.is_on_table()) {
            (Type::Point, _) | (Type::Place, false) => thing.clone(),
            _ => format!("{thing}.{}", self.setting.whereabouts()),
        };
        self.aims.push(Aim {
            name: name.to_owned(),
            ty,
            thing,
            spot,
            words,
            landmark: None,
            errand: None,
            priority,
        });
    }

    fn mark(&mut self, landmark: Landmark) {
        let is_on_table = self.setting.is_on_table();
        if let Some(aim) = self.aims.last_mut() {
            if is_on_table && matches!(landmark, Landmark::Named(_)) {
                aim.spot = format!("closest({}, $)", aim.thing);
            }
            aim.landmark = Some(landmark);
        }
    }

    fn errands(&mut self) {
        let setting = self.setting;
        let actions = (0..).map(ActionId).zip(&setting.program.actions);
        for (id, action) in actions.filter(|(id, _)| setting.could_come_up(Topic::Action(*id))) {
            let Some(mut errand) = errand(setting, action) else { continue };
            let name = setting.program.name(action.rule);
            let priority = if setting.is_own(action.rule) { ERRAND } else { 0.75 * ERRAND };
            let (words, is_plain) =
                (format!("where it can \"{name}\""), errand.conditions.is_empty());
            let share = if is_plain { 0.8 } else { 1.0 };
            self.errand(&errand, Some(id), &format!("to {name}"), words.clone(), share * priority);
            let is_to_place = *errand.goal.item() == Type::Place;
            if let Some(burden) = setting.burden.filter(|_| is_plain && is_to_place) {
                errand.conditions.push(burden.condition());
                let words = format!("{words} {}", burden.manner());
                self.errand(&errand, Some(id), &format!("to {name} laden"), words, priority + 1.0);
            }
        }
        for (name, errand) in objectives(setting) {
            // One that only some units have now and then is the last step of a plan.
            let priority = if errand.conditions.is_empty() { ERRAND } else { ERRAND + 2.0 };
            self.errand(
                &errand,
                None,
                &format!("for {name}"),
                format!("the goal of \"{name}\""),
                priority,
            );
        }
    }

    fn errand(
        &mut self,
        errand: &Errand,
        action: Option<ActionId>,
        name: &str,
        words: String,
        priority: f32,
    ) {
        let Errand { goal, kind, conditions } = errand;
        let thing = if goal.ty.is_list() {
            format!("nearest({}, $)", goal.text)
        } else {
            goal.text.clone()
        };
        let when = Vec::from_iter(kind.iter().chain(conditions).map(String::as_str));
        let only =
            if when.is_empty() { thing } else { format!("({thing} when {})", when.join(" and ")) };
        self.add(&only, goal.item(), name, words, priority);
        let topic = action.map(|id| topic_index(self.setting.program, Topic::Action(id)));
        self.aims.last_mut().into_iter().for_each(|aim| aim.errand = topic);
    }

    fn posts(&mut self) {
        for Vacancies { text, ty, noun } in vacancies(self.setting) {
            let words = format!("{} that no friend holds", nearest("", &noun));
            self.add(&text, &ty, &format!("vacant {noun}"), words, POST);
        }
    }

    fn named_places(&mut self) {
        let Setting { program, mentions, rules, .. } = self.setting;
        for (name, &weight) in
            program.place_names.iter().zip(&mentions.places).filter(|it| *it.1 > 0.0)
        {
            let title = rules.boards.iter().find_map(|board| board.title(board.place_named(name)?));
            let words = title.unwrap_or(name).to_owned();
            self.add(name, &Type::Place, &format!("at {name}"), words, 1.25 * weight);
            self.mark(Landmark::Named(name.clone()));
        }
        for (text, (ty, weight)) in mentions.sites.iter().filter(|(_, (_, weight))| *weight > 1.5) {
            self.add(text, ty, &format!("at {text}"), format!("`{text}`"), 0.9 * weight);
        }
        let ty = if program.is_on_table() { Type::Point } else { Type::Place.list() };
        for (line, weight) in &mentions.lines {
            self.add(&line.text, &ty, "over the line", line.words.clone(), 1.25 * weight);
        }
    }

    fn terrain(&mut self) {
        let setting = self.setting;
        for (kind, &weight) in
            (0..).map(KindId).zip(&setting.mentions.kinds).filter(|it| *it.1 > 0.0)
        {
            let boards = || setting.rules.boards.iter();
            let is_ground = |board: &scn_bytecode::Board| {
                board.places_of(kind).len() > MOST_PLACES.min(board.listed_count() / 2 + 1)
            };
            let heirs = setting
                .terrains()
                .into_iter()
                .filter(|&it| setting.program.is_a(it, kind))
                .collect();
            let heirs: BTreeSet<KindId> = heirs;
            if heirs.is_empty() {
                continue;
            }
            let (name, title) = (setting.kind_name(kind), &setting.program[kind].title);
            if !boards().any(is_ground) {
                let words = nearest("", title);
                self.add(name, &Type::Place.list(), &format!("near {name}"), words, 0.75 * weight);
                self.mark(Landmark::Terrain(kind));
            }
            if boards().all(|board| board.places_of(kind).len() <= MOST_PLACES) {
                self.filtered(kind, &heirs, Owner::Place, "", weight);
            }
        }
    }

    /// Things of a kind, by each field that play changes or that the map sets.
    fn filtered(
        &mut self,
        kind: KindId,
        heirs: &BTreeSet<KindId>,
        owner: Owner,
        only: &str,
        weight: f32,
    ) {
        let setting = self.setting;
        let (name, title) = (setting.kind_name(kind), &setting.program[kind].title);
        let ty = if owner == Owner::Unit { Type::Unit } else { Type::Place }.list();
        for (id, matters) in setting.fields_among(owner, heirs) {
            let (field, is_written) = (
                setting.program.name(setting.program[id].rule),
                setting.rules.analysis.is_written(id),
            );
            let is_declared = setting.program[kind].values.iter().any(|(it, _)| *it == id);
            let said = spaced(field);
            let filters = match setting.program[id].ty {
                _ if !is_declared || !is_written && owner == Owner::Unit => continue,
                Type::Bool => [
                    (format!("not it.{field}"), format!("not {said}")),
                    (format!("it.{field}"), said),
                ],
                Type::Side if said.ends_with(" by") => [
                    (format!("it.{field} != actor"), format!("not {said} its side")),
                    (format!("it.{field} == actor"), format!("{said} its side")),
                ],
                Type::Side => [
                    (format!("it.{field} != actor"), format!("whose {said} is not its side")),
                    (format!("it.{field} == actor"), format!("whose {said} is its side")),
                ],
                Type::Unit => [
                    (format!("it.{field} is none"), format!("with no {said}")),
                    (format!("it.{field} is not none"), format!("with a {said}")),
                ],
                _ => continue,
            };
            let sureness = if owner == Owner::Place { [0.5, 0.36] } else { [0.36, 0.3] };
            for ((filter, said), share) in filters.into_iter().zip(sureness) {
                let (set, words) = (
                    format!("{name} where {only}{filter}"),
                    format!("{} {said}", nearest("", title)),
                );
                self.add(
                    &set,
                    &ty,
                    &format!("near {name} {said}"),
                    words,
                    share * (weight + matters),
                );
            }
        }
    }

    fn units(&mut self) {
        let setting = self.setting;
        let (on_map, enemy) =
            (format!("it.{} is not none", setting.whereabouts()), setting.is_enemy("it"));
        let (list, survey) = (Type::Unit.list(), setting.survey);
        let foreign: BTreeSet<KindId> =
            setting.others().flat_map(|side| &survey.kinds[side.index()]).copied().collect();
        if !foreign.is_empty() {
            let words = "the nearest enemy".to_owned();
            self.add(&format!("units where {enemy} and {on_map}"), &list, "near enemy", words, 4.5);
        }
        let friends = format!("units of actor where it != $ and {on_map}");
        self.add(&friends, &list, "near friend", "the nearest friend".to_owned(), 2.0);
        if setting.others().count() > 1 && setting.sides.len() == 1 {
            for side in setting.others().filter(|side| !survey.kinds[side.index()].is_empty()) {
                let (name, title) = (setting.program.side_name(side), &setting.program[side].title);
                let words = format!("the nearest unit of {title}");
                self.add(
                    &format!("units of {name} where {on_map}"),
                    &list,
                    &format!("near {name}"),
                    words,
                    2.7,
                );
            }
        }

        let strays = survey.kinds.last().cloned().unwrap_or_default();
        let groups = [
            (&foreign, format!("{enemy} and "), "enemy ", 0.9),
            (&strays, String::new(), "", 1.0),
            (&setting.own_kinds, "it.side == actor and it != $ and ".to_owned(), "friendly ", 0.6),
        ];
        for (kinds, whose, adjective, share) in groups {
            let mut parting = setting.kinds_parting(kinds);
            let whole = kinds.first().filter(|_| kinds.len() == 1 && adjective.is_empty());
            parting
                .extend(whole.map(|&kind| (kind, setting.mentions.kinds[kind.index()].max(1.0))));
            for (kind, weight) in parting.into_iter().filter(|(_, weight)| *weight > 0.0) {
                let (name, title) = (setting.kind_name(kind), &setting.program[kind].title);
                let (set, words) =
                    (format!("{name} where {whose}{on_map}"), nearest(adjective, title));
                self.add(&set, &list, &format!("near {adjective}{name}"), words, share * weight);
                if adjective.is_empty() {
                    let heirs = kinds
                        .iter()
                        .copied()
                        .filter(|&it| setting.program.is_a(it, kind))
                        .collect();
                    self.filtered(kind, &heirs, Owner::Unit, &format!("{on_map} and "), weight);
                }
            }
        }
    }

    /// Whatever the rules keep a note of: a variable, or a field of the side or of the unit.
    fn fields(&mut self) {
        let setting = self.setting;
        let own = setting
            .fields_among(Owner::Unit, &setting.own_kinds)
            .into_iter()
            .map(|it| (it, "$.", "its ", 0.7));
        let sides = setting.fields(Owner::Side).map(|it| (it, "actor.", "its side's ", 1.0));
        for ((id, weight), owner, whose, share) in
            setting.fields(Owner::Game).map(|it| (it, "", "the ", 1.3)).chain(sides).chain(own)
        {
            let (name, ty) =
                (setting.program.name(setting.program[id].rule), &setting.program[id].ty);
            if Site::of(ty).is_some() {
                self.add(
                    &format!("{owner}{name}"),
                    ty,
                    &format!("at {name}"),
                    format!("{whose}{}", spaced(name)),
                    share * weight,
                );
            }
        }
    }

    fn definitions(&mut self) {
        for (name, function, weight) in self.setting.definitions() {
            let argument = match &function.parameters[..] {
                [] => "",
                [Parameter { ty: Type::Unit, .. }] => "$",
                [Parameter { ty: Type::Side, .. }] => "actor",
                _ => continue,
            };
            let result = &function.result;
            let item = result.element().unwrap_or(result);
            if Site::of(item).is_some() {
                let share = if *result == Type::Unit.list() { 0.7 } else { 0.95 };
                let nearest = if result.is_list() { "the nearest of " } else { "" };
                let words = format!("{nearest}`{name}`");
                let value = format!("{name}({argument})");
                self.add(&value, result, &format!("to {name}"), words, share * weight);
            }
        }
    }
}
