//! The author's sections, and the rules that have words and no other chapter.

use scn_ir::*;

use super::tables;
use crate::book::{Chapter, Entry, Paragraph, Subject};
use crate::reading::Reading;

/// Each section, each pack's other rules and the scenario's; then the tables that are in no section.
pub fn chapters(reading: Reading<'_>, phases: Vec<Entry>) -> (Vec<Chapter>, Chapter) {
    let program = reading.program;
    let mut sections: Vec<(RuleId, Chapter)> = (program.sections.iter())
        .filter(|section| is_in_play(reading, section))
        .map(|&Section { rule, .. }| {
            let Entry { title, text, secret, .. } = reading.entry(rule, []);
            let chapter = Chapter::new(Subject::Section, &title, Vec::new());
            (rule, Chapter { text, secret, ..chapter })
        })
        .collect();
    let titles = program.packs.iter().map(|pack| &*pack.title).chain(["Special rules"]);
    let mut others: Vec<_> =
        titles.map(|it| Chapter::new(Subject::Special, it, Vec::new())).collect();
    let mut dice = Chapter::new(Subject::Tables, "Dice and tables", Vec::new());
    let special = special_rules(reading).into_iter().chain(phases).map(|entry| (entry, false));
    let mut all: Vec<_> =
        special.chain(tables::entries(reading).into_iter().map(|it| (it, true))).collect();
    all.sort_by_key(|(entry, _)| {
        entry.rule.map(|it| (reading.pack_of(it).is_none(), program[it].span))
    });
    for (entry, is_table) in all {
        let Some(rule) = entry.rule else { continue };
        let pack = reading.pack_of(rule);
        let chapter = match sections.iter_mut().find(|it| Some(it.0) == program[rule].section) {
            Some((_, section)) => section,
            None if is_table => &mut dice,
            None => &mut others[program.packs.iter().take_while(|it| Some(*it) != pack).count()],
        };
        chapter.entries.push(entry);
    }
    (sections.into_iter().map(|(_, chapter)| chapter).chain(others).collect(), dice)
}

/// A section goes with the last of the rules that it explains.
fn is_in_play(reading: Reading<'_>, section: &Section) -> bool {
    use RuleClass::*;
    let program = reading.program;
    let is_explained = |&id: &RuleId| {
        program[id].section == Some(section.rule)
            && match program[id].class {
                Action | Table => true,
                Definition | Roll | Event | Trigger | Modifier | Phase | Movement => {
                    reading.has_words(id)
                }
                _ => false,
            }
    };
    let explained: Vec<RuleId> = reading.rules().filter(is_explained).collect();
    reading.may_show(section.rule)
        && section.when.iter().all(|when| program.settler().number(when).is_some_and(|it| it != 0))
        && (explained.is_empty() || explained.iter().any(|&rule| reading.is_live(rule)))
}

fn special_rules(reading: Reading<'_>) -> Vec<Entry> {
    let program = reading.program;
    let handlers = program.handlers.iter().filter(|handler| {
        matches!(handler.reaction, Reaction::Block(_))
            && program[handler.rule].class == RuleClass::Trigger
            && mark_of(reading, handler).is_none()
    });
    let plain = reading
        .rules()
        .filter(|&it| matches!(program[it].class, RuleClass::Definition | RuleClass::Event));
    let plain =
        plain.chain(handlers.map(|handler| handler.rule)).filter(|&rule| reading.shows(rule));
    let mut entries: Vec<Entry> = plain.map(|rule| reading.entry(rule, [])).collect();
    let modifiers = program.modifiers.iter().filter(|modifier| reading.shows(modifier.rule));
    entries.extend(modifiers.map(|it| modifier(reading, it)));
    let variables = (0..program.fields.len()).map(FieldId::new).filter(|&id| {
        program[id].owner == Owner::Game && program[id].pile.is_none() && reading.shows_field(id)
    });
    entries.extend(variables.map(|id| variable(reading, &program[id])));
    entries.extend((0..program.enums.len()).filter_map(|id| own_type(reading, EnumId::new(id))));
    entries.retain(Entry::says_something);
    entries
}

/// One with no words shows its changes, where they are plain.
fn modifier(reading: Reading<'_>, modifier: &Modifier) -> Entry {
    let labeller = reading.labeller(&[]);
    let change = |(field, value): &(FieldId, Expr)| {
        let amount = match &value.op {
            Op::Math(math @ (Math::Add | Math::Subtract), both)
                if both[0].op == Op::Local(LocalId(1)) =>
            {
                format!(
                    "{}{}",
                    if *math == Math::Add { "+" } else { "−" },
                    labeller.value(&both[1])?
                )
            }
            _ => reading.program.in_words(&value.ty, reading.program.settler().number(value)?),
        };
        let rule = reading.program[*field].rule;
        reading.may_show(rule).then(|| format!("{} {amount}", reading.title(rule)))
    };
    let changes = modifier.changes.iter().filter(|_| !reading.has_words(modifier.rule));
    reading.entry(modifier.rule, changes.filter_map(change))
}

/// For the handler of an `at` on a track, the value that it waits for.
pub fn mark_of<'a>(reading: Reading<'_>, handler: &'a Handler) -> Option<&'a Expr> {
    let Op::And(both) = &handler.when.as_ref()?.op else { return None };
    let Op::Compare(_, sides) = &both[1].op else { return None };
    (sides[1].span == reading.program[handler.rule].span).then_some(&sides[1])
}

fn variable(reading: Reading<'_>, field: &Field) -> Entry {
    let Some(track) = &field.track else { return reading.entry(field.rule, []) };
    let label = |value: &Expr| reading.labeller(&[]).value(value);
    let range = label(&track.low)
        .zip(label(&track.high))
        .map(|(low, high)| format!("from {low} to {high}"));
    let start = field.default.as_ref().and_then(label).map(|start| format!("starts at {start}"));
    let mut entry = reading.entry(field.rule, range.into_iter().chain(start));
    let handlers = reading.program.handlers.iter().filter(|it| it.event == track.event);
    for handler in handlers.filter(|it| reading.shows(it.rule) && reading.has_words(it.rule)) {
        let mark = mark_of(reading, handler).and_then(label);
        entry.text.extend(
            mark.map(|at| Paragraph::item(format!("At {at}: {}", reading.line(handler.rule)))),
        );
    }
    entry
}

/// One of the author's types, with what each of its values means.
fn own_type(reading: Reading<'_>, id: EnumId) -> Option<Entry> {
    let program = reading.program;
    let rule = program[id].rule.filter(|&rule| reading.may_show(rule))?;
    reading.facts.live.types.contains(&id).then_some(())?;
    let mut entry = reading.entry(rule, []);
    let values = program[id].variant_rules.iter().flatten().filter(|&&it| reading.has_words(it));
    entry.text.extend(
        values.map(|&it| Paragraph::item(format!("{}: {}", reading.title(it), reading.line(it)))),
    );
    Some(entry)
}
