//! Terms from the values that an option picks: their kinds, fields and amounts.

use std::collections::BTreeSet;

use scn_ir::*;

use super::list::TermList;
use super::occasion::{Occasion, Slot};
use super::sites::site;
use crate::survey::number_of;
use crate::vocabulary::hunches::is_eventful;
use crate::vocabulary::readings::{self, spaced};
use crate::vocabulary::{Gauge, Reading};

/// On a map with up to so many cells, each is weighed by itself.
const FEW_CELLS: usize = 25;
/// The most values of one pick that are weighed one by one.
const FEW_VALUES: usize = 12;
/// The gauges that a number which is picked is multiplied by.
const FEW_FACTORS: usize = 7;

/// `share` scales the priority of all that is found.
pub fn pick(on: &Occasion<'_>, list: &mut TermList<'_>, slot: &Slot, share: f32) {
    let (setting, Slot { text, words, ty, values }) = (on.setting, slot);
    let program = setting.program;
    let kinds = || values.iter().filter_map(|&kind| u32::try_from(kind).ok().map(KindId)).collect();
    let mut one_of = |names: Vec<(&str, &str)>| {
        for (name, said) in names.into_iter().take(FEW_VALUES) {
            list.one_value(slot, name, said, 3.0 * share);
        }
    };
    match ty {
        Type::Enum(id) if program[*id].variants.len() <= FEW_VALUES => {
            for name in &program[*id].variants {
                list.one_value(slot, name, &spaced(name), 4.0 * share);
            }
        }
        Type::Bool => {
            list.value(text, ty, words, 4.0 * share);
            let verb = on.verb_for(words);
            list.means(format!("{verb} yes"), format!("{verb} no"));
        }
        Type::Dice => list.value(text, ty, words, 4.0 * share),
        Type::Int | Type::Length | Type::Fraction | Type::Target => number(on, list, slot),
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
            list.add(readings::equal(text, "actor", words, "its own side"), 4.0);
            list.value(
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
            by_kind(on, list, slot, &kinds, share);
            fields(on, list, slot, Owner::Unit, &kinds, share);
            fields(on, list, slot, Owner::Record, &kinds, share);
        }
        Type::Unit => unit(on, list, slot, kinds(), share),
        Type::Place => place(on, list, slot, share),
        Type::Point => point(on, list, slot),
        Type::List(item) => {
            list.value(text, ty, words, 2.0);
            let is_group =
                on.has_subject && !values.is_empty() && kinds().is_subset(&setting.own_kinds);
            if !(**item == Type::Unit && is_group) {
                let (text, words) = (format!("first({text})"), format!("the first of {words}"));
                pick(
                    on,
                    list,
                    &Slot { text, words, ty: (**item).clone(), values: values.clone() },
                    0.8,
                );
            }
        }
        Type::Enum(_) | Type::Text | Type::Nothing => {}
    }
}

fn number(on: &Occasion<'_>, list: &mut TermList<'_>, Slot { text, words, ty, values }: &Slot) {
    list.value(text, ty, words, 4.0);
    let verb = on.verb_for(words);
    list.means(format!("{verb} high"), format!("{verb} low"));
    let values: Vec<i64> = values.iter().copied().collect();
    // With the number itself, these can make a hill or a valley anywhere.
    for quarter in (1..4).filter(|_| values.len() > 2 && *ty != Type::Target) {
        let middle = values[values.len() * quarter / 4];
        let middle = match ty {
            Type::Length => format!("{}in", middle / INCH),
            Type::Fraction => number_of(Fraction::unpack(middle)).round().to_string(),
            _ => middle.to_string(),
        };
        list.value(
            &format!("abs({text} - {middle})"),
            ty,
            &format!("the distance from {words} to {middle}"),
            3.0,
        );
        list.means(format!("{verb} far from {middle}"), format!("{verb} near {middle}"));
    }
}

/// With its square, these make the favoured number rise or fall with each of some others, as a bid
/// does with the prize and the purse.
pub fn amount(
    on: &Occasion<'_>,
    list: &mut TermList<'_>,
    Slot { text, words, .. }: &Slot,
    gauges: &[Gauge],
) {
    let verb = on.verb_for(words);
    let (fits, first) = (|it: &&Gauge| on.can_read(it), list.terms.len());
    let numbers = gauges.iter().filter(fits).filter_map(|gauge| match &gauge.reading {
        Reading::Number { value, is_length: false, words } => Some((value, words)),
        _ => None,
    });
    let numbers = Vec::from_iter(numbers.take(FEW_FACTORS));
    for (value, other) in &numbers {
        let product = format!("{text} * {value}");
        list.add(readings::number(&product, false, &format!("{words} times {other}")), 3.8);
        list.means(
            format!("{verb} higher, the greater {other}"),
            format!("{verb} lower, the greater {other}"),
        );
    }
    list.terms[first..].iter_mut().for_each(|term| term.is_product = true);
    list.value(&format!("{text} * {text}"), &Type::Int, &format!("{words} squared"), 3.9);
    list.means(format!("{verb} at one extreme or the other"), format!("{verb} moderately"));
    list.terms[first..].iter_mut().for_each(|term| term.hunch = Some(0.0));
    // Together these can make it just enough to beat another number.
    for (value, other) in numbers {
        let excess = format!("max(0, {text} - {value})");
        list.push(
            None,
            Some(format!("{text} > {value}")),
            format!("{words} is more than {other}"),
            3.7,
        );
        list.value(&excess, &Type::Int, &format!("the excess of {words} over {other}"), 3.6);
    }
}

fn fields(
    on: &Occasion<'_>,
    list: &mut TermList<'_>,
    Slot { text, words, .. }: &Slot,
    owner: Owner,
    kinds: &BTreeSet<KindId>,
    share: f32,
) {
    let program = on.setting.program;
    for (id, weight) in on.setting.fields_among(owner, kinds) {
        let name = program.name(program[id].rule);
        let words = format!("{words}'s {}", spaced(name));
        list.value(
            &format!("{text}.{name}"),
            &program[id].ty,
            &words,
            share * (0.8 + 0.6 * weight),
        );
        // The fields of a record that a unit holds tell units apart as its own do.
        if owner == Owner::Unit && program[id].ty == Type::Kind {
            let start = |kind: &KindId| on.setting.rules.layout.kind_value(kind.0.into(), id);
            let held = kinds.iter().filter_map(|it| u32::try_from(start(it)).ok().map(KindId));
            let (text, ty) = (format!("{text}.{name}"), Type::Kind);
            let slot = Slot { text, words, ty, values: BTreeSet::new() };
            fields(on, list, &slot, Owner::Record, &held.collect(), share);
        }
    }
}

fn by_kind(
    on: &Occasion<'_>,
    list: &mut TermList<'_>,
    Slot { text, words, .. }: &Slot,
    kinds: &BTreeSet<KindId>,
    share: f32,
) {
    let setting = on.setting;
    for (kind, weight) in setting.kinds_parting(kinds).into_iter().take(FEW_VALUES) {
        let reading =
            readings::of_kind(text, setting.kind_name(kind), words, &setting.program[kind].title);
        list.add(reading, share * (1.2 + 0.6 * weight));
        // Whom to strike is worth trying from the start, where the victory rules tell them apart.
        let is_victim =
            weight > 2.4 && matches!(on.topic, Topic::Action(id) if is_eventful(setting.rules, id));
        let cores =
            list.terms.iter().filter(|term| term.hunch.is_some() && term.stride.is_none()).count();
        list.starts_at((is_victim && cores < 3).then_some(0.0));
    }
}

fn unit(
    on: &Occasion<'_>,
    list: &mut TermList<'_>,
    slot: &Slot,
    mut kinds: BTreeSet<KindId>,
    share: f32,
) {
    let (setting, Slot { text, words, .. }) = (on.setting, slot);
    if kinds.is_empty() {
        kinds = setting.survey.kinds.iter().flatten().copied().collect();
    }
    by_kind(on, list, slot, &kinds, share);
    fields(on, list, slot, Owner::Unit, &kinds, share);
    list.add(readings::equal(&format!("{text}.side"), "actor", words, "its own"), 2.0 * share);
    // A line that named one of those who share it would suit one and not the other.
    let others = setting.others().filter(|side| !setting.sides.contains(side));
    for side in others.filter(|_| setting.others().count() > 1).take(4) {
        let (name, title) = (setting.program.side_name(side), &setting.program[side].title);
        list.add(
            readings::equal(&format!("{text}.side"), name, words, &format!("of {title}")),
            3.0 * share,
        );
    }
    if !setting.rules.boards.is_empty() && on.mover.as_ref().is_none_or(|(mover, _)| mover != text)
    {
        site(on, list, slot, if setting.is_on_table() { 0.8 * share } else { 0.6 * share });
    }
}

fn place(on: &Occasion<'_>, list: &mut TermList<'_>, slot: &Slot, share: f32) {
    let (setting, Slot { text, words, .. }) = (on.setting, slot);
    by_kind(on, list, slot, &setting.terrains(), 0.8 * share);
    fields(on, list, slot, Owner::Place, &setting.terrains(), share);
    site(on, list, slot, share);
    if setting.is_on_table() {
        return;
    }
    for cell in setting.few_cells(FEW_CELLS) {
        list.one_value(slot, cell, cell, 2.2);
    }
    let enemy = setting.is_enemy("it");
    for (reach, near, priority) in [(0, "at", 3.0), (1, "next to", 3.2), (3, "within 3 of", 2.2)] {
        let around =
            if reach == 0 { format!("at {text}") } else { format!("within {reach} of {text}") };
        let enemies = format!("count(units {around} where {enemy})");
        list.value(
            &enemies,
            &Type::Int,
            &format!("the number of enemies {near} {words}"),
            priority,
        );
        let friends = format!("count(units of actor {around})");
        list.value(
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
        list.value(
            &off_centre,
            &Type::Int,
            &format!("the distance from {words} to the middle {axis}"),
            2.0,
        );
        list.value(&format!("{text}.{axis}"), &Type::Int, &format!("{words}'s {axis}"), 1.5);
    }
}

fn point(on: &Occasion<'_>, list: &mut TermList<'_>, slot: &Slot) {
    let (setting, Slot { text, words, .. }) = (on.setting, slot);
    site(on, list, slot, 1.0);
    if on.mover.is_none() {
        for (axis, extent, said) in [("x", "table_width", "west"), ("y", "table_depth", "north")] {
            let from = |mark: &str| format!("the distance from {words} to the {mark}");
            list.value(
                &format!("{text}.{axis}"),
                &Type::Length,
                &from(&format!("{said} edge")),
                3.0,
            );
            let off_centre = format!("abs({text}.{axis} - {extent} / 2)");
            list.value(&off_centre, &Type::Length, &from(&format!("middle of {axis}")), 2.8);
        }
    }
    let enemies = format!("count(units within 6in of {text} where {})", setting.is_enemy("it"));
    list.value(&enemies, &Type::Int, &format!("the number of enemies within 6in of {words}"), 1.6);
}
