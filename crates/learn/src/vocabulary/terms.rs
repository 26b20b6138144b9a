//! What can tell one option from another.

use std::collections::BTreeSet;

use scn_ir::*;

use super::hunches::{self, is_eventful};
use super::mining;
use super::quoting::ACTOR_MARK;
use super::readings::{self, spaced};
use super::setting::Setting;
use super::{Aim, Gauge, Proposal, Reading, Term, best};
use crate::survey::{Seen, number_of};
use crate::topics;

/// For one topic, before a trial has shown which say anything.
const MOST_TERMS: usize = 80;
/// For a topic that never came up at random.
const MOST_UNSEEN: usize = 30;
/// On a map with up to so many cells, each is weighed by itself.
const FEW_CELLS: usize = 25;
/// The most values of one pick that are weighed one by one.
const FEW_VALUES: usize = 12;
/// The gauges that a number which is picked is multiplied by.
const FEW_FACTORS: usize = 7;
/// An open pick of a number is given more values only in an action with so few options.
const FEW_OPTIONS: f32 = 12.0;

pub fn propose(
    setting: &Setting<'_>,
    aims: &[Aim],
    gauges: &[Gauge],
) -> (Vec<Term>, Vec<Proposal>) {
    let (mut terms, mut proposals) = (Vec::new(), Vec::new());
    for (topic, seen) in topics::all(setting.program).zip(&setting.seen) {
        if !setting.could_come_up(topic) {
            continue;
        }
        let mut finder = Finder::new(setting, aims, topic, seen);
        finder.find(gauges);
        proposals.extend(finder.proposals());
        let most = if seen.decisions == 0 { MOST_UNSEEN } else { MOST_TERMS };
        terms.extend(best(finder.terms, most, |term| (term.priority, &term.words)));
    }
    (terms, proposals)
}

/// A pick, an answer, or a value of the event that is interrupted.
#[derive(Clone)]
struct Slot {
    text: String,
    words: String,
    ty: Type,
    values: BTreeSet<i64>,
}

struct Finder<'a> {
    setting: &'a Setting<'a>,
    aims: &'a [Aim],
    topic: Topic,
    seen: &'a Seen,
    slots: Vec<Slot>,
    is_about_unit: bool,
    /// Whether the subject is a unit on the map, so that the aims have been found for it.
    has_subject: bool,
    /// The unit that an option may move, and how far at most, in cells or inches.
    mover: Option<(String, f32)>,
    terms: Vec<Term>,
}

impl<'a> Finder<'a> {
    fn new(setting: &'a Setting<'a>, aims: &'a [Aim], topic: Topic, seen: &'a Seen) -> Self {
        let program = setting.program;
        let (parameters, is_about_unit): (Vec<Parameter>, _) = match topic {
            Topic::Pass => (Vec::new(), true),
            Topic::Action(id) => {
                let occasion =
                    program[id].interrupts.iter().flat_map(|&it| &program[it].parameters);
                let picks = program[id].picks().map(|pick| &pick.parameter);
                (picks.chain(occasion).cloned().collect(), program[id].subject.is_some())
            }
            Topic::Answer(id) => {
                let choice =
                    Parameter { name: "choice".to_owned(), ty: program[id].answer.clone() };
                (vec![choice], program[id].about == Some(Type::Unit))
            }
        };
        let slot = |(index, Parameter { name, ty }): (usize, Parameter)| Slot {
            words: match &*name {
                "to" => "the destination".to_owned(),
                _ if name.len() <= 2 => format!("the `{name}`"),
                _ => format!("the {}", spaced(&name)),
            },
            text: name,
            ty,
            values: seen.values.get(index).cloned().unwrap_or_default(),
        };
        let slots: Vec<Slot> = parameters.into_iter().enumerate().map(slot).collect();
        let has_subject = is_about_unit && 2 * seen.on_map >= seen.decisions;
        let unit =
            seen.mover.map(|pick| slots[pick].text.clone()).or(has_subject.then(|| "$".to_owned()));
        let mover = unit.zip(stride(setting, seen));
        Self {
            setting,
            aims,
            topic,
            seen,
            slots,
            is_about_unit,
            has_subject,
            mover,
            terms: Vec::new(),
        }
    }

    fn find(&mut self, gauges: &[Gauge]) {
        self.push(None, None, String::new(), f32::MAX);
        for slot in self.slots.clone() {
            self.slot(&slot, 1.0);
            if slot.ty == Type::Int && slot.values.len() > 3 {
                self.amount(&slot, gauges);
            }
        }
        let is_journey =
            self.terms.iter().any(|term| term.hunch.is_some() && term.stride.is_some());
        let (eagerness, if_laden) = hunches::eagerness(self.setting, self.topic, is_journey);
        self.terms[0].hunch = Some(eagerness);
        self.definitions();
        if let Topic::Action(action) = self.topic {
            self.mined(action);
        }
        // Whether a unit carries something often decides what it should do.
        if let Some(burden) =
            self.setting.burden().filter(|_| self.has_subject && self.topic != Topic::Pass)
        {
            self.add(
                readings::is_set(&format!("$.{burden}"), &format!("the unit's {}", spaced(burden))),
                5.0,
            );
            self.terms.last_mut().into_iter().for_each(|term| term.hunch = Some(if_laden));
        }
        if self.slots.is_empty() {
            let has_subject = self.has_subject;
            let fits =
                |gauge: &&Gauge| gauge.aim.is_none() && (has_subject || !gauge.needs_subject);
            let numbers = gauges
                .iter()
                .filter(fits)
                .filter(|it| matches!(it.reading, Reading::Number { .. }));
            // Passing is what the others are weighed against.
            for gauge in numbers.take(if self.topic == Topic::Pass { 0 } else { 7 }) {
                self.add(gauge.reading.clone(), gauge.priority);
            }
        }
    }

    /// `amount` is a text, and whether it is a length.
    fn push(
        &mut self,
        amount: Option<(String, bool)>,
        when: Option<String>,
        words: String,
        priority: f32,
    ) {
        let (is_length, amount) = (amount.as_ref().is_some_and(|it| it.1), amount.map(|it| it.0));
        self.terms.push(Term {
            topic: self.topic,
            amount,
            is_length,
            when,
            aim: None,
            stride: None,
            words,
            gist: None,
            priority,
            hunch: None,
        });
    }

    /// Gives the last term its gist.
    fn means(&mut self, liked: String, disliked: String) {
        if let Some(term) = self.terms.last_mut() {
            term.gist = Some([liked, disliked]);
        }
    }

    /// That a pick has the value `name`, which is `said`.
    fn one_value(&mut self, slot: &Slot, name: &str, said: &str, priority: f32) {
        self.add(readings::equal(&slot.text, name, &slot.words, said), priority);
        self.means(format!("prefers {said}"), format!("avoids {said}"));
    }

    fn add(&mut self, reading: Reading, priority: f32) {
        match reading {
            Reading::Flag { yes, words_yes, .. } => self.push(None, Some(yes), words_yes, priority),
            Reading::Number { value, is_length, words } => {
                self.push(Some((value, is_length)), None, words, priority)
            }
        }
    }

    fn value(&mut self, value: &str, ty: &Type, words: &str, priority: f32) {
        for reading in readings::of_value(self.setting.program, value, ty, words) {
            self.add(reading, priority);
        }
    }

    /// `share` scales the priority of all that is found.
    fn slot(&mut self, slot: &Slot, share: f32) {
        let (setting, Slot { text, words, ty, values }) = (self.setting, slot);
        let program = setting.program;
        let kinds =
            || values.iter().filter_map(|&kind| u32::try_from(kind).ok().map(KindId)).collect();
        let mut one_of = |names: Vec<(&str, &str)>| {
            for (name, said) in names.into_iter().take(FEW_VALUES) {
                self.one_value(slot, name, said, 3.0 * share);
            }
        };
        match ty {
            Type::Enum(id) if program[*id].variants.len() <= FEW_VALUES => {
                for name in &program[*id].variants {
                    self.one_value(slot, name, &spaced(name), 4.0 * share);
                }
            }
            Type::Bool => {
                self.value(text, ty, words, 4.0 * share);
                let verb = self.verb_for(words);
                self.means(format!("{verb} yes"), format!("{verb} no"));
            }
            Type::Dice => self.value(text, ty, words, 4.0 * share),
            Type::Int | Type::Length | Type::Fraction | Type::Target => self.number(slot),
            Type::Map => {
                one_of(program.maps.iter().map(|it| (program.name(it.rule), &*it.title)).collect())
            }
            Type::Side => {
                one_of(
                    setting
                        .rules
                        .sides()
                        .map(|it| (program.side_name(it), &*program[it].title))
                        .collect(),
                );
                self.add(readings::equal(text, "actor", words, "its own side"), 4.0);
                self.value(
                    &format!("score({text})"),
                    &Type::Fraction,
                    &format!("the score of {words}"),
                    3.0,
                );
            }
            Type::Kind => {
                let kinds: BTreeSet<KindId> = kinds();
                let known = kinds.iter().filter(|&&kind| setting.knows(program[kind].rule));
                one_of(known.map(|&it| (setting.kind_name(it), &*program[it].title)).collect());
                self.fields(slot, Owner::Unit, &kinds, share);
                self.fields(slot, Owner::Record, &kinds, share);
            }
            Type::Unit => self.unit(slot, kinds(), share),
            Type::Place => self.place(slot, share),
            Type::Point => self.point(slot),
            Type::List(item) => {
                self.value(text, ty, words, 2.0);
                let is_group =
                    self.has_subject && !values.is_empty() && kinds().is_subset(&setting.own_kinds);
                if !(**item == Type::Unit && is_group) {
                    let (text, words) = (format!("first({text})"), format!("the first of {words}"));
                    self.slot(
                        &Slot { text, words, ty: (**item).clone(), values: values.clone() },
                        0.8,
                    );
                }
            }
            Type::Enum(_) | Type::Text | Type::Nothing => {}
        }
    }

    fn number(&mut self, Slot { text, words, ty, values }: &Slot) {
        self.value(text, ty, words, 4.0);
        let verb = self.verb_for(words);
        self.means(format!("{verb} high"), format!("{verb} low"));
        let values: Vec<i64> = values.iter().copied().collect();
        // With the number itself, these can make a hill or a valley anywhere.
        for quarter in (1..4).filter(|_| values.len() > 2 && *ty != Type::Target) {
            let middle = values[values.len() * quarter / 4];
            let middle = match ty {
                Type::Length => format!("{}in", middle / INCH),
                Type::Fraction => number_of(Fraction::unpack(middle)).round().to_string(),
                _ => middle.to_string(),
            };
            self.value(
                &format!("abs({text} - {middle})"),
                ty,
                &format!("the distance from {words} to {middle}"),
                3.0,
            );
            self.means(format!("{verb} far from {middle}"), format!("{verb} near {middle}"));
        }
    }

    /// With its square, these make the favoured number rise or fall with each of some others, as a bid
    /// does with the prize and the purse.
    fn amount(&mut self, Slot { text, words, .. }: &Slot, gauges: &[Gauge]) {
        let verb = self.verb_for(words);
        let (fits, first) = (|it: &&Gauge| self.can_read(it), self.terms.len());
        let numbers = gauges.iter().filter(fits).filter_map(|gauge| match &gauge.reading {
            Reading::Number { value, is_length: false, words } => Some((value, words)),
            _ => None,
        });
        for (value, other) in Vec::from_iter(numbers.take(FEW_FACTORS)) {
            let product = format!("{text} * {value}");
            self.add(readings::number(&product, false, &format!("{words} times {other}")), 3.8);
            self.means(
                format!("{verb} higher, the greater {other}"),
                format!("{verb} lower, the greater {other}"),
            );
        }
        self.value(&format!("{text} * {text}"), &Type::Int, &format!("{words} squared"), 3.9);
        self.means(format!("{verb} at one extreme or the other"), format!("{verb} moderately"));
        self.terms[first..].iter_mut().for_each(|term| term.hunch = Some(0.0));
    }

    fn verb_for(&self, pick: &str) -> String {
        match self.topic {
            Topic::Answer(_) => "answers".to_owned(),
            _ => format!("makes {pick}"),
        }
    }

    /// Whether this topic's lines can read a gauge without its aim having been found.
    fn can_read(&self, gauge: &Gauge) -> bool {
        gauge.aim.is_none() && (self.is_about_unit || !gauge.needs_subject)
    }

    fn fields(
        &mut self,
        Slot { text, words, .. }: &Slot,
        owner: Owner,
        kinds: &BTreeSet<KindId>,
        share: f32,
    ) {
        let program = self.setting.program;
        for (id, weight) in self.setting.fields_among(owner, kinds) {
            let name = program.name(program[id].rule);
            let words = format!("{words}'s {}", spaced(name));
            self.value(
                &format!("{text}.{name}"),
                &program[id].ty,
                &words,
                share * (0.8 + 0.6 * weight),
            );
            // The fields of a record that a unit holds tell units apart as its own do.
            if owner == Owner::Unit && program[id].ty == Type::Kind {
                let start = |kind: &KindId| self.setting.rules.layout.kind_value(kind.0.into(), id);
                let held = kinds.iter().filter_map(|it| u32::try_from(start(it)).ok().map(KindId));
                let (text, ty) = (format!("{text}.{name}"), Type::Kind);
                let slot = Slot { text, words, ty, values: BTreeSet::new() };
                self.fields(&slot, Owner::Record, &held.collect(), share);
            }
        }
    }

    fn kinds(&mut self, Slot { text, words, .. }: &Slot, kinds: &BTreeSet<KindId>, share: f32) {
        let setting = self.setting;
        for (kind, weight) in setting.kinds_parting(kinds).into_iter().take(FEW_VALUES) {
            let reading = readings::of_kind(
                text,
                setting.kind_name(kind),
                words,
                &setting.program[kind].title,
            );
            self.add(reading, share * (1.2 + 0.6 * weight));
            // Whom to strike is worth trying from the start, where the victory rules tell them apart.
            let is_victim = weight > 2.4
                && matches!(self.topic, Topic::Action(id) if is_eventful(setting.rules, id));
            let cores = self
                .terms
                .iter()
                .filter(|term| term.hunch.is_some() && term.stride.is_none())
                .count();
            self.terms
                .last_mut()
                .into_iter()
                .for_each(|term| term.hunch = (is_victim && cores < 3).then_some(0.0));
        }
    }

    fn unit(&mut self, slot: &Slot, mut kinds: BTreeSet<KindId>, share: f32) {
        let (setting, Slot { text, words, .. }) = (self.setting, slot);
        if kinds.is_empty() {
            kinds = setting.survey.kinds.iter().flatten().copied().collect();
        }
        self.kinds(slot, &kinds, share);
        self.fields(slot, Owner::Unit, &kinds, share);
        self.add(readings::equal(&format!("{text}.side"), "actor", words, "its own"), 2.0 * share);
        // A line that named one of those who share it would suit one and not the other.
        let others = setting.others().filter(|side| !setting.sides.contains(side));
        for side in others.filter(|_| setting.others().count() > 1).take(4) {
            let (name, title) = (setting.program.side_name(side), &setting.program[side].title);
            self.add(
                readings::equal(&format!("{text}.side"), name, words, &format!("of {title}")),
                3.0 * share,
            );
        }
        if !setting.rules.boards.is_empty()
            && self.mover.as_ref().is_none_or(|(mover, _)| mover != text)
        {
            self.site(slot, if setting.is_on_table() { 0.8 * share } else { 0.6 * share });
        }
    }

    fn place(&mut self, slot: &Slot, share: f32) {
        let (setting, Slot { text, words, .. }) = (self.setting, slot);
        self.kinds(slot, &setting.terrains(), 0.8 * share);
        self.fields(slot, Owner::Place, &setting.terrains(), share);
        self.site(slot, share);
        if setting.is_on_table() {
            return;
        }
        for cell in setting.few_cells(FEW_CELLS) {
            self.one_value(slot, cell, cell, 2.2);
        }
        let enemy = setting.is_enemy("it");
        for (reach, near, priority) in
            [(0, "at", 3.0), (1, "next to", 3.2), (3, "within 3 of", 2.2)]
        {
            let around =
                if reach == 0 { format!("at {text}") } else { format!("within {reach} of {text}") };
            let enemies = format!("count(units {around} where {enemy})");
            self.value(
                &enemies,
                &Type::Int,
                &format!("the number of enemies {near} {words}"),
                priority,
            );
            let friends = format!("count(units of actor {around})");
            self.value(
                &friends,
                &Type::Int,
                &format!("the number of friends {near} {words}"),
                priority - 0.5,
            );
        }
        let Some(board) = setting.rules.boards.first().filter(|it| !it.grid.is_areas()) else {
            return;
        };
        let (columns, rows) = board.grid.size();
        for (axis, size) in [("column", columns), ("row", rows)] {
            let off_centre = format!("abs(2 * {text}.{axis} - {})", size + 1);
            self.value(
                &off_centre,
                &Type::Int,
                &format!("the distance from {words} to the middle {axis}"),
                2.0,
            );
            self.value(&format!("{text}.{axis}"), &Type::Int, &format!("{words}'s {axis}"), 1.5);
        }
    }

    fn point(&mut self, slot: &Slot) {
        let (setting, Slot { text, words, .. }) = (self.setting, slot);
        self.site(slot, 1.0);
        if self.mover.is_none() {
            for (axis, extent, said) in
                [("x", "table_width", "west"), ("y", "table_depth", "north")]
            {
                let from = |mark: &str| format!("the distance from {words} to the {mark}");
                self.value(
                    &format!("{text}.{axis}"),
                    &Type::Length,
                    &from(&format!("{said} edge")),
                    3.0,
                );
                let off_centre = format!("abs({text}.{axis} - {extent} / 2)");
                self.value(&off_centre, &Type::Length, &from(&format!("middle of {axis}")), 2.8);
            }
        }
        let enemies = format!("count(units within 6in of {text} where {})", setting.is_enemy("it"));
        self.value(
            &enemies,
            &Type::Int,
            &format!("the number of enemies within 6in of {words}"),
            1.6,
        );
    }

    /// Where a unit, a place or a point is: from the unit that acts, and from each aim.
    fn site(&mut self, Slot { text, words, ty, .. }: &Slot, share: f32) {
        let (setting, mover) = (self.setting, self.mover.clone());
        let is_length = setting.is_on_table();
        if let Some(from) =
            mover.as_ref().map(|it| it.0.as_str()).or(self.has_subject.then_some("$"))
        {
            let way = format!("distance({from}, {text})");
            let capped = if is_length { format!("min({way}, 36in)") } else { way.clone() };
            self.add(
                readings::number(&capped, is_length, &format!("the distance to {words}")),
                4.0 * share,
            );
            if let Some((_, stride)) = mover.as_ref().filter(|_| is_length) {
                let within = format!("{way} <= {stride}in");
                self.push(None, Some(within), format!("{words} is within a move"), 4.4 * share);
                let is_blow = *ty == Type::Unit
                    && matches!(self.topic, Topic::Action(id) if is_eventful(setting.rules, id));
                self.terms
                    .last_mut()
                    .into_iter()
                    .for_each(|term| term.hunch = is_blow.then_some(hunches::IN_REACH));
            }
        }
        // Where an option goes matters most if it is a move, and one that could be to anywhere.
        let is_open = matches!(self.topic, Topic::Action(id) if setting.program[id].picks().any(|it| it.valid.is_some() && it.parameter.name == *text));
        let is_journey = mover.is_some()
            && self.is_destination(text)
            && (is_open || *ty != Type::Unit && !self.seen.steps.is_empty());
        let most = if is_journey {
            usize::MAX
        } else if *ty == Type::Unit {
            3
        } else {
            8
        };
        for (index, aim) in self.aims.iter().enumerate().take(most) {
            let from = mover.as_ref().map_or(text, |(mover, _)| mover);
            let spot =
                if self.has_subject { aim.name.clone() } else { aim.spot.replace('$', from) };
            if !self.has_subject
                && mover.is_none()
                && *ty != Type::Unit
                && aim.thing.matches('$').count() > usize::from(aim.thing.ends_with(", $)"))
            {
                continue;
            }
            let (first, gap) =
                (self.terms.len(), format!("{}({text}, {spot})", setting.helpers.gap));
            let priority = share * (1.2 + aim.priority);
            match &mover {
                Some((mover, stride)) if is_journey || *ty != Type::Unit => {
                    let nearer = match is_length {
                        true => format!(
                            "{}({mover}, {text}, {spot}, {stride}in)",
                            setting.helpers.nearer
                        ),
                        false => format!("{}({mover}, {text}, {spot})", self.way_of_measuring(aim)),
                    };
                    self.push(Some((nearer, is_length)), None, aim.words.clone(), priority);
                    self.terms[first].stride = Some(*stride);
                    self.terms[first].hunch = is_journey.then(|| hunches::pull(aim));
                }
                _ => {
                    let capped = format!("min({gap}, {})", if is_length { "36in" } else { "12" });
                    self.push(
                        Some((capped, is_length)),
                        None,
                        format!("the distance from {words} to {}", aim.words),
                        0.6 * priority,
                    );
                }
            }
            if !is_length && *ty == Type::Place {
                let (reach, said) = if aim.ty == Type::Unit { (1, "next to") } else { (0, "at") };
                let words = format!("{words} is {said} {}", aim.words);
                self.push(None, Some(format!("{gap} <= {reach}")), words, 0.75 * priority);
            }
            if self.has_subject {
                self.terms[first..].iter_mut().for_each(|term| term.aim = Some(index));
            }
        }
    }

    /// Whether a pick is the one that says where a move goes: its last spot, or else its first unit.
    fn is_destination(&self, pick: &str) -> bool {
        let spot = self.slots.iter().rfind(|slot| matches!(slot.ty, Type::Place | Type::Point));
        let unit = || self.slots.iter().find(|slot| slot.ty == Type::Unit);
        spot.or_else(unit).is_some_and(|slot| slot.text == pick)
    }

    /// On a grid, a way to a place that stays put goes round the terrain, if that is quick to find.
    fn way_of_measuring(&self, aim: &Aim) -> &'a str {
        let Setting { program, rules, helpers, .. } = self.setting;
        let mut used = None;
        if let Topic::Action(action) = self.topic {
            for pick in program[action].picks() {
                pick.candidates.walk(&mut |node| {
                    if let Node::Expr(Expr {
                        op: Op::Builtin(Builtin::Reach(movement), _), ..
                    }) = node
                    {
                        used = Some(*movement);
                    }
                });
            }
        }
        let is_quick = |id: &MovementId| rules.code.entries.movements[id.index()].has_fixed_travel;
        let used = used.filter(is_quick).filter(|_| aim.ty == Type::Place);
        used.map_or(&helpers.nearer, |movement| &helpers.shorter[movement.index()])
    }

    /// The scenario's own definitions, wherever the picks fit them.
    fn definitions(&mut self) {
        let setting = self.setting;
        let rival = setting.rival();
        let mut others = vec![("actor", Type::Side), ("way", Type::Enum(DIRECTION))];
        others.extend(rival.as_deref().map(|rival| (rival, Type::Side)));
        others.extend(self.has_subject.then_some(("$", Type::Unit)));
        let slots = self.slots.clone();
        let given: Vec<(&str, Type)> =
            slots.iter().map(|it| (&*it.text, it.ty.clone())).chain(others).collect();
        for (name, function, weight) in setting.definitions() {
            let is_number = matches!(function.result, Type::Int | Type::Length | Type::Fraction);
            if function.parameters.len() > 3 || !(is_number || function.result == Type::Bool) {
                continue;
            }
            let mut calls = vec![Vec::new()];
            for parameter in &function.parameters {
                let fits = || (0..given.len()).filter(|&index| given[index].1 == parameter.ty);
                let longer = |call: &Vec<usize>| {
                    let unused = fits().filter(|index| !call.contains(index));
                    unused.map(|index| [&call[..], &[index]].concat()).collect::<Vec<_>>()
                };
                calls = calls.iter().flat_map(longer).collect();
            }
            calls.retain(|call| call.iter().any(|&index| index < slots.len()));
            for call in calls.into_iter().take(2) {
                let values: Vec<&str> = call.iter().map(|&index| given[index].0).collect();
                let mut text = format!("{name}({})", values.join(", "));
                if values.contains(&"way") {
                    text = format!(
                        "{}({text} for way in directions)",
                        if is_number { "sum" } else { "all" }
                    );
                }
                self.code(&text, &function.result, 1.0 + 0.6 * weight);
            }
        }
    }

    fn mined(&mut self, action: ActionId) {
        let rival = self.setting.rival();
        for found in mining::mine(self.setting, &self.setting.program[action]) {
            let priority = 3.6 - 0.6 * found.depth as f32;
            self.code(&found.text.replace(ACTOR_MARK, "actor"), &found.ty, priority);
            // What would be good for the rival is worth taking from it.
            if let Some(rival) = rival.as_ref().filter(|_| found.text.contains(ACTOR_MARK)) {
                self.code(&found.text.replace(ACTOR_MARK, rival), &found.ty, priority - 0.2);
            }
        }
    }

    /// The scenario's own code is its own best description.
    fn code(&mut self, text: &str, ty: &Type, priority: f32) {
        let shown = text.replace('$', topics::subject_name(self.setting.program, self.topic));
        let shown = shown.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(&shown);
        self.value(text, ty, &format!("`{shown}`"), priority);
    }

    /// More values for the action's open picks.
    fn proposals(&self) -> Vec<Proposal> {
        let (program, mut proposals) = (self.setting.program, Vec::new());
        let Topic::Action(action) = self.topic else { return proposals };
        let is_open = |pick: &&Pick| pick.valid.is_some() && program[action].interrupts.is_none();
        for pick in program[action].picks().filter(is_open) {
            let Parameter { name, ty } = &pick.parameter;
            let mut add = |list: String, aim| {
                proposals.push(Proposal { action, pick: name.clone(), list, aim })
            };
            match ty {
                Type::Int if self.seen.mean_options() <= FEW_OPTIONS => {
                    add("[0, 1, 2, 3, 5, 8, 12, 20]".to_owned(), None)
                }
                Type::Length if self.seen.mean_options() <= FEW_OPTIONS => {
                    add("[2in, 4in, 8in, 12in]".to_owned(), None)
                }
                _ if self.has_subject && self.mover.is_some() && self.is_destination(name) => {
                    for (index, aim) in self.aims.iter().enumerate() {
                        if aim.ty == *ty {
                            add(format!("[{}]", aim.thing), Some(index));
                        } else if *ty == Type::Point && !self.has_sibling_for(action, name, &aim.ty)
                        {
                            add(format!("[{}]", aim.name), Some(index));
                        }
                    }
                }
                _ => {}
            }
        }
        proposals
    }

    /// Whether another action of the same phases has an open pick of this name, for this type.
    fn has_sibling_for(&self, id: ActionId, name: &str, ty: &Type) -> bool {
        let Setting { program, rules, .. } = self.setting;
        let is_twin = |pick: &Pick| {
            pick.valid.is_some() && pick.parameter.name == name && pick.parameter.ty == *ty
        };
        let mut siblings = program.actions.iter().filter(|it| it.phases == program[id].phases);
        siblings.any(|it| !program.is_switched_off(it, &rules.options) && it.picks().any(is_twin))
    }
}

/// How far a topic's moves go, in cells or whole inches. None if it moves nothing on a table.
fn stride(setting: &Setting<'_>, seen: &Seen) -> Option<f32> {
    let mut steps = match seen.decisions {
        0 => setting.seen.iter().flat_map(|other| other.steps.clone()).collect(),
        _ => seen.steps.clone(),
    };
    steps.sort_unstable();
    let long = steps.get(steps.len() * 3 / 4).map(|&step| step as f32);
    match setting.is_on_table() {
        true => long
            .map(|step| (step / INCH as f32).round())
            .filter(|&inches| inches > 1.0)
            .or((seen.decisions == 0).then_some(6.0)),
        false => long.or(Some(1.0)),
    }
}
