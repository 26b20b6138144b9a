//! What a side can read of the game and of the unit that acts, whichever option it takes.

use std::collections::BTreeSet;

use scn_ir::*;

use super::burden::Burden;
use super::readings::{self, spaced};
use super::setting::Setting;
use super::{Aim, Gauge, Reading, best};
use crate::deadline::Deadline;

/// The priority of an aim that may have to be reached in time.
const PRESSING: f32 = 3.7;
const MOST_GAUGES: usize = 110;

/// On a map with up to so many cells, a side looks at who is in each.
const FEW_CELLS: usize = 12;

pub fn propose(setting: &Setting<'_>, aims: &[Aim]) -> Vec<Gauge> {
    let mut finder = Finder { setting, gauges: Vec::new() };
    finder.game();
    finder.sides();
    finder.subject();
    finder.definitions();
    finder.aims(aims);
    let mut gauges = best(finder.gauges, MOST_GAUGES, |it| (it.priority, it.reading.words()));
    gauges.extend(times_to_spare(setting, aims).into_iter().flatten());
    gauges
}

/// For the aims that seem to matter most. None if there is no deadline, or nothing moves.
fn times_to_spare(setting: &Setting<'_>, aims: &[Aim]) -> Option<Vec<Gauge>> {
    let deadline = Deadline::of(setting.rules)?.text;
    let pace = setting.stride(setting.seen.iter().flat_map(|it| it.steps.clone()).collect())?;
    let (spare, inches) = (&setting.helpers.spare, if setting.is_on_table() { "in" } else { "" });
    let gauge = |(index, aim): (usize, &Aim)| Gauge {
        reading: readings::number(
            &format!("{spare}($, {}, {pace}{inches}, {deadline})", aim.name),
            false,
            &format!("the number of turns to spare for reaching {}", aim.words),
        ),
        needs_subject: true,
        aim: Some(index),
        limits: Vec::new(),
        is_time_to_spare: true,
        priority: 0.0,
    };
    Some(aims.iter().enumerate().filter(|(_, aim)| aim.priority >= PRESSING).map(gauge).collect())
}

struct Finder<'a> {
    setting: &'a Setting<'a>,
    gauges: Vec<Gauge>,
}

impl Finder<'_> {
    fn add(&mut self, reading: Reading, priority: f32) {
        let needs_subject = reading.text().contains('$');
        self.gauges.push(Gauge {
            reading,
            needs_subject,
            aim: None,
            limits: Vec::new(),
            is_time_to_spare: false,
            priority,
        });
    }

    fn value(&mut self, value: &str, ty: &Type, words: &str, priority: f32) {
        for reading in readings::of_value(self.setting.program, value, ty, words) {
            self.add(reading, priority);
        }
    }

    fn field(&mut self, owner: &str, whose: &str, id: FieldId, priority: f32) {
        let program = self.setting.program;
        let name = program.name(program[id].rule);
        self.value(
            &format!("{owner}{name}"),
            &program[id].ty,
            &format!("{whose}{}", spaced(name)),
            priority,
        );
    }

    fn game(&mut self) {
        let setting = self.setting;
        let is_written = |&(id, _): &(FieldId, f32)| setting.rules.analysis.is_written(id);
        self.value("turn", &Type::Int, "the turn", 5.0);
        for (id, weight) in setting.fields(Owner::Game).filter(is_written) {
            self.field("", "", id, 0.5 + weight);
        }
        for (name, &matters) in setting.program.place_names.iter().zip(&setting.mentions.places) {
            let mut boards = setting.rules.boards.iter().filter(|_| matters > 0.0);
            let terrain =
                boards.find_map(|board| Some(board.terrain[board.place_named(name)? as usize]));
            let fields = setting.fields_among(Owner::Place, &BTreeSet::from_iter(terrain));
            for (id, weight) in fields.into_iter().filter(is_written) {
                self.field(
                    &format!("{name}."),
                    &format!("{name}'s "),
                    id,
                    0.6 * (weight + matters),
                );
            }
        }
        for cell in setting.few_cells(FEW_CELLS) {
            for (whose, said) in [("== actor", "its own"), ("!= actor", "another's")] {
                let units = format!("(units at {cell} where it.side {whose})");
                self.add(
                    readings::flag(format!("any{units}"), format!("no{units}"), cell, said),
                    2.0,
                );
            }
        }
    }

    fn sides(&mut self) {
        let setting = self.setting;
        let rival = setting.rival();
        for (id, weight) in
            setting.fields(Owner::Side).filter(|it| setting.rules.analysis.is_written(it.0))
        {
            self.field("actor.", "its ", id, 0.8 + weight);
            if let Some(rival) = rival.as_ref().filter(|_| setting.program[id].secret_to.is_none())
            {
                self.field(&format!("{rival}."), "its rival's ", id, weight);
            }
        }
        for &side in setting
            .sides
            .iter()
            .filter(|_| setting.sides.len() > 1)
            .skip(usize::from(setting.sides.len() == 2))
        {
            let (name, title) = (setting.program.side_name(side), &setting.program[side].title);
            self.add(readings::equal("actor", name, "it", title), 2.5);
        }
        if setting.program.keeps_score() {
            match &rival {
                Some(rival) => self.value(
                    &format!("(score(actor) - score({rival}))"),
                    &Type::Fraction,
                    "its lead",
                    2.6,
                ),
                None => self.value("score(actor)", &Type::Fraction, "its score", 2.0),
            }
        }
        if !setting.own_kinds.is_empty() {
            self.value("count(units of actor)", &Type::Int, "the number of its units", 2.4);
        }
        if let Some(led @ Burden::Led(_)) = setting.burden {
            self.add(led.reading(), 3.5);
        }
        if let Some(Burden::Carried(burden)) = setting.burden {
            let near = if setting.is_on_table() { "12in" } else { "3" };
            let laden =
                format!("count(units of actor within {near} of $ where it.{burden} is not none)");
            let words = format!("the number of friends nearby with their {}", spaced(burden));
            self.value(&laden, &Type::Int, &words, 3.4);
        }
    }

    fn subject(&mut self) {
        let setting = self.setting;
        for (kind, weight) in setting.kinds_parting(&setting.own_kinds).into_iter().take(10) {
            let title = &setting.program[kind].title;
            self.add(
                readings::of_kind("$", setting.kind_name(kind), "the unit", title),
                1.6 + 0.6 * weight,
            );
        }
        for (id, weight) in setting.fields_among(Owner::Unit, &setting.own_kinds) {
            self.field("$.", "the unit's ", id, 0.5 + weight);
        }
        let strays = setting.survey.kinds.last().filter(|_| setting.burden.is_none());
        let strays = strays.into_iter().flatten();
        for &kind in strays.filter(|&&kind| setting.knows(setting.program[kind].rule)) {
            for field in setting.holds_on(kind) {
                let held = format!("({} where it.{field} == $)", setting.kind_name(kind));
                let said = format!("a {}", spaced(field));
                self.add(
                    readings::flag(format!("any{held}"), format!("no{held}"), "the unit", &said),
                    3.5,
                );
            }
        }
    }

    fn definitions(&mut self) {
        let Setting { program, rules, .. } = self.setting;
        let is_constant = |function: &Function| {
            let mut effects = Effects::empty();
            function.walk(&mut |node| effects |= rules.analysis.of_node(program, node));
            !effects.intersects(Effects::READS - Effects::FIXED_READS)
        };
        for (name, function, weight) in self.setting.definitions() {
            let argument = match &function.parameters[..] {
                [] if is_constant(function) => continue,
                [] => "",
                [Parameter { ty: Type::Unit, .. }] if !self.setting.own_kinds.is_empty() => "$",
                [Parameter { ty: Type::Side, .. }] => "actor",
                _ => continue,
            };
            let share = match function.result {
                Type::Bool | Type::Int | Type::Length | Type::Fraction => 0.9,
                Type::List(_) => 0.6,
                _ => continue,
            };
            self.value(
                &format!("{name}({argument})"),
                &function.result,
                &format!("`{name}`"),
                share * weight,
            );
        }
    }

    fn aims(&mut self, aims: &[Aim]) {
        let is_length = self.setting.is_on_table();
        for (index, aim) in aims.iter().enumerate() {
            let value = format!("{}($, {})", self.setting.helpers.gap, aim.name);
            let reading =
                readings::number(&value, is_length, &format!("the distance to {}", aim.words));
            let limits = if is_length { vec![2.0, 7.0] } else { vec![0.0, 1.0] };
            self.gauges.push(Gauge {
                reading,
                needs_subject: true,
                aim: Some(index),
                limits,
                is_time_to_spare: false,
                priority: 0.5 + aim.priority,
            });
        }
    }
}
