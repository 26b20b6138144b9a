//! The starting values of some kinds, as a table with a row for each.

use scn_ir::*;

use crate::book::{Entry, Paragraph, Tabulation};
use crate::reading::Reading;

/// More columns than this would not fit a phone or half a page. The rarest values go in the last.
const MOST_COLUMNS: usize = 7;

/// What most of the kinds have takes no more room as a column, so there can be this many of those.
const MOST_COMMON_COLUMNS: usize = 12;

/// What one kind starts with.
pub struct Profile {
    pub title: String,
    /// Each under its heading.
    pub values: Vec<(String, String)>,
    /// The headings of the numbers that it has at 0.
    zeroes: Vec<String>,
    /// What it simply is or has.
    pub marks: Vec<String>,
}

impl Profile {
    /// Zero, no and none are left out.
    pub fn of(reading: Reading<'_>, title: &str, values: &[(FieldId, Expr)]) -> Self {
        let program = reading.program;
        let mut profile = Self {
            title: capitalised(title),
            values: Vec::new(),
            zeroes: Vec::new(),
            marks: Vec::new(),
        };
        for (field, value) in values.iter().filter(|(field, _)| reading.shows_field(*field)) {
            let Some(start) = program.settler().settle(value, &Vec::new()) else { continue };
            let rule = &program[program[*field].rule];
            let is_set = |flag: FieldId| {
                values.iter().any(|(id, it)| *id == flag && program.settler().number(it) == Some(1))
            };
            match start {
                // Where a number can be none, a zero says something.
                _ if let Some(flag) = program[*field].given => profile.values.extend(
                    is_set(flag)
                        .then(|| (rule.term(), program.settled_in_words(&value.ty, &start))),
                ),
                Settled::One(0) if value.ty == Type::Int => profile.zeroes.push(rule.term()),
                Settled::One(0) if value.ty == Type::Target => {}
                Settled::One(start) if start == program.blank(&value.ty) => {}
                // A negative count is a rule's way of writing "not yet".
                Settled::One(..0)
                    if value.ty == Type::Int && reading.facts.live.changed.contains(field) => {}
                Settled::Many(items) if items.is_empty() => {}
                _ if value.ty == Type::Bool => profile.marks.push(rule.term()),
                _ => {
                    profile.values.push((rule.term(), program.settled_in_words(&value.ty, &start)))
                }
            }
        }
        profile
    }

    pub fn of_kind(reading: Reading<'_>, id: KindId) -> Self {
        let (program, kind) = (reading.program, &reading.program[id]);
        let mut profile = Self::of(reading, &kind.title, &kind.values);
        let set_at_once = reading.facts.live.set_at_creation.iter().filter(|(of, _)| *of == id);
        for name in set_at_once.map(|(_, field)| program[program[*field].rule].term()) {
            let values = profile.values.iter_mut().filter(|(heading, _)| *heading == name);
            values.for_each(|(_, value)| *value = "varies".to_owned());
        }
        // The first of a family, such as a plain figure, tells none of its heirs apart.
        let is_telling = |&&it: &&KindId| {
            it != id
                && Some(it) != kind.mask
                && (program[it].class == KindClass::Trait || program[it].lineage.len() > 1)
        };
        for ancestor in kind.lineage.iter().filter(is_telling).map(|&it| &program[it]) {
            let is_marked = profile.marks.iter().any(|it| it.eq_ignore_ascii_case(&ancestor.title));
            if reading.may_show(ancestor.rule) && reading.has_words(ancestor.rule) && !is_marked {
                profile.marks.push(ancestor.title.clone());
            }
        }
        profile.marks.extend(kind.starts_hidden.then(|| "starts hidden".to_owned()));
        let mask = kind.mask.filter(|&mask| mask != id && program.knows(program[mask].rule));
        profile.marks.extend(mask.map(|mask| format!("masked as {}", program[mask].title)));
        profile
    }

    pub fn in_a_line(&self) -> String {
        let values = self.values.iter().map(|(name, value)| format!("{name} {value}"));
        let all = values.chain(self.marks.iter().cloned()).map(|it| capitalised(&it));
        all.collect::<Vec<_>>().join(", ")
    }

    fn take(&mut self, heading: &str) -> String {
        match self.values.iter().position(|(name, _)| name == heading) {
            Some(position) => self.values.remove(position).1,
            None if self.zeroes.iter().any(|name| name == heading) => "0".to_owned(),
            None => "–".to_owned(),
        }
    }
}

/// None if there is nothing to say of any of them.
pub fn table(heading: &str, mut profiles: Vec<Profile>) -> Option<Tabulation> {
    profiles.retain(|profile| !profile.values.is_empty() || !profile.marks.is_empty());
    let mut columns: Vec<(String, usize)> = Vec::new();
    for (name, _) in profiles.iter().flat_map(|profile| &profile.values) {
        match columns.iter_mut().find(|(column, _)| column == name) {
            Some((_, count)) => *count += 1,
            None => columns.push((name.clone(), 1)),
        }
    }
    let mut by_count = columns.clone();
    by_count.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let common = by_count.iter().filter(|(_, count)| count * 2 > profiles.len().max(2)).count();
    by_count.truncate(common.clamp(MOST_COLUMNS, MOST_COMMON_COLUMNS));
    columns.retain(|it| by_count.contains(it) && (profiles.len() < 8 || it.1 * 5 > profiles.len()));
    // What all of them are says nothing of any.
    let is_of_all =
        |mark: &&String| profiles.len() > 1 && profiles.iter().all(|it| it.marks.contains(mark));
    let shared: Vec<String> = profiles.first()?.marks.iter().filter(is_of_all).cloned().collect();
    let row = |profile: &mut Profile| {
        let mut cells = vec![profile.title.clone()];
        cells.extend(columns.iter().map(|(name, _)| profile.take(name)));
        profile.marks.retain(|mark| !shared.contains(mark));
        cells.push(profile.in_a_line());
        cells
    };
    let rows = profiles.iter_mut().map(row).collect();
    let names = columns.iter().map(|(name, _)| capitalised(name));
    let headings = [heading.to_owned()].into_iter().chain(names).chain(["Special".to_owned()]);
    let note = if shared.is_empty() {
        String::new()
    } else {
        format!("All of them: {}.", shared.join(", "))
    };
    Tabulation::of(headings.collect(), rows, note).filter(|table| table.headings.len() > 1)
}

/// A table of some kinds, with what its fields mean; then the words of each kind and ancestor.
pub fn entries(
    reading: Reading<'_>,
    title: &str,
    kinds: &[KindId],
    table: Option<Tabulation>,
) -> Vec<Entry> {
    let program = reading.program;
    let fields = kinds.iter().flat_map(|&kind| &program[kind].values).map(|(field, _)| *field);
    let text = meanings(reading, fields);
    let all = Entry { title: title.to_owned(), text, table, ..Entry::default() };
    let family: std::collections::BTreeSet<KindId> =
        kinds.iter().flat_map(|&kind| &program[kind].lineage).copied().collect();
    let rules =
        family.into_iter().map(|kind| program[kind].rule).filter(|&it| reading.may_show(it));
    let described = rules.map(|rule| reading.entry(rule, []));
    [all].into_iter().chain(described).filter(Entry::says_something).collect()
}

pub fn meanings(reading: Reading<'_>, fields: impl Iterator<Item = FieldId>) -> Vec<Paragraph> {
    let fields: std::collections::BTreeSet<_> = fields
        .filter(|it| reading.shows_field(*it) && reading.facts.live.varied.contains(it))
        .collect();
    let rules = fields.into_iter().map(|field| reading.program[field].rule);
    let meaning =
        |rule| Paragraph::item(format!("{}: {}", reading.title(rule), reading.line(rule)));
    rules.filter(|&rule| reading.has_words(rule)).map(meaning).collect()
}
