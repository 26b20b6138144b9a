//! The sides, what they start with and receive, and the values of units and records.

use scn_ir::*;

use super::profiles::{self, Profile};
use crate::book::{Chapter, Entry, Paragraph, Subject, Tabulation};
use crate::reading::Reading;
use crate::survey::{Force, Forces};

pub fn chapter(reading: Reading<'_>, forces: &Forces) -> Chapter {
    let program = reading.program;
    let sides = reading.facts.parties.iter().filter(|&&side| reading.may_show(program[side].rule));
    let mut entries: Vec<_> =
        sides.map(|&id| side(reading, id, forces.get(program.side_name(id)))).collect();
    let of_sides = (0..program.fields.len()).map(FieldId::new);
    let of_sides =
        of_sides.filter(|&id| program[id].owner == Owner::Side && program[id].pile.is_none());
    let text = profiles::meanings(reading, of_sides);
    entries.push(Entry { title: "What each side keeps".to_owned(), text, ..Entry::default() });
    let schedules = program.schedules.iter().filter(|it| reading.may_show(it.rule));
    entries.extend(schedules.filter_map(|it| schedule(reading, it)));
    let mut add = |title: &str, heading: &str, kinds: Vec<KindId>| {
        let table = profiles::table(
            heading,
            kinds.iter().map(|&it| Profile::of_kind(reading, it)).collect(),
        );
        entries.extend(profiles::entries(reading, title, &kinds, table));
    };
    add("Units", "Unit", reading.kinds(KindClass::Unit));
    let all = (0..program.kinds.len()).map(KindId::new);
    for family in all.filter(|&id| program[id].lineage.len() == 1 && program.is_profile(id)) {
        let title = reading.title(program[family].rule);
        let mut records = reading.kinds(KindClass::Record);
        records.retain(|&id| program[id].lineage.first() == Some(&family));
        add(&format!("{title} profiles"), &title, records);
    }
    entries.retain(Entry::says_something);
    Chapter::new(Subject::Forces, "Forces", entries)
}

fn side(reading: Reading<'_>, id: SideId, force: Option<&Force>) -> Entry {
    let (program, side) = (reading.program, &reading.program[id]);
    let mut values = std::collections::BTreeMap::new();
    if side.role != SideRole::Seat {
        let is_its_own =
            |field: &Field| field.secret_to.is_none() || program.clearance().is_among(&[id]);
        let fields =
            (0..).zip(&program.fields).filter(|(_, it)| it.owner == Owner::Side && is_its_own(it));
        values.extend(fields.filter_map(|(id, field)| Some((FieldId(id), field.default.clone()?))));
        values.extend(side.values.iter().cloned());
    }
    let values = Profile::of(reading, "", &Vec::from_iter(values)).in_a_line();
    let role = (side.role == SideRole::Unplayed).then(|| "run by the referee".to_owned());
    let mut entry = reading.entry(side.rule, role.into_iter().chain([values]));
    entry.text.extend(force.and_then(|force| roll_call(reading, force)).map(Paragraph::plain));
    entry
}

fn roll_call(reading: Reading<'_>, force: &Force) -> Option<String> {
    let is_unique =
        |title: &String| reading.program.kinds.iter().any(|it| it.unique && it.title == *title);
    let counted = force.fixed.iter().map(|(title, count)| match count {
        1 if is_unique(title) || title.starts_with("the ") => title.clone(),
        _ => format!("{count}\u{a0}×\u{a0}{title}"),
    });
    let others = force.varies.then(|| "others that are settled during set-up".to_owned());
    let all = scn_diagnostic::join_and(counted.chain(others));
    (!force.fixed.is_empty()).then(|| format!("Starts with {all}."))
}

fn schedule(reading: Reading<'_>, schedule: &Schedule) -> Option<Entry> {
    let (program, labeller) = (reading.program, reading.labeller(&[]));
    let number = |value: &Expr| program.settler().number(value);
    let label = |value: &Expr| labeller.value(value).unwrap_or("varies".to_owned());
    let row = |arrival: &Arrival| {
        let turns: Vec<_> = arrival.turns.iter().map(label).collect();
        let mut time = if turns.is_empty() { "At the start".to_owned() } else { turns.join(", ") };
        time += if arrival.is_once { ", once only" } else { "" };
        match arrival.when.as_ref().map(|when| (when, number(when))) {
            Some((_, Some(0))) => return None,
            Some((when, None)) => {
                time += &labeller
                    .condition(when)
                    .map_or(", in some games".into(), |it| format!(", if {it}"));
            }
            _ => {}
        }
        let units = arrival.units.iter().filter_map(|(count, kind)| match number(count) {
            Some(..=0) => None,
            Some(1) => Some(program[*kind].title.clone()),
            _ => Some(format!(
                "{} × {}",
                labeller.value(count).unwrap_or("some".into()),
                program[*kind].title
            )),
        });
        let units = Some(units.collect::<Vec<_>>().join(", ")).filter(|it| !it.is_empty())?;
        let place = |place: &Expr| labeller.places(place).unwrap_or("varies".to_owned());
        Some(vec![time, units, arrival.place.as_ref().map_or("off the map".into(), place)])
    };
    let headings = ["Turn", "Units", "Place"].map(String::from).into();
    let table = Tabulation::of(
        headings,
        schedule.arrivals.iter().filter_map(row).collect(),
        String::new(),
    )?;
    let note = format!("for {}", program[schedule.side].title);
    Some(Entry { table: Some(table), ..reading.entry(schedule.rule, [note]) })
}
