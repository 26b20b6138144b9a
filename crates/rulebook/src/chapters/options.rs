//! The options in force.

use scn_ir::*;

use crate::book::{Chapter, Entry, Paragraph, Subject};
use crate::reading::Reading;

/// A number that no rule in force reads is left out, and a switch that is off is only named.
pub fn chapter(reading: Reading<'_>) -> Chapter {
    let (program, mut entries, mut off) = (reading.program, Vec::new(), Vec::new());
    for (option, &value) in program.options.iter().zip(program.option_values()) {
        let is_switch = option.ty == Type::Bool;
        if !reading.may_show(option.rule) || !(is_switch || reading.is_live(option.rule)) {
            continue;
        }
        if is_switch && value == 0 {
            off.extend(reading.pack_of(option.rule).is_none().then(|| reading.title(option.rule)));
            continue;
        }
        let mut entry = reading.entry(option.rule, []);
        entry.note = super::tables::cell(&program.in_words(&option.ty, value));
        if let Type::Enum(id) = option.ty {
            entry.text.extend(
                program.variant_rule(id, value).into_iter().flat_map(|it| reading.text(it)),
            );
        }
        entries.push(entry);
    }
    if !off.is_empty() {
        let text = off.into_iter().map(Paragraph::item).collect();
        entries.push(Entry { title: "Not used in this game".to_owned(), text, ..Entry::default() });
    }
    Chapter::new(Subject::Options, "Options", entries)
}
