//! Tables with two axes, and schedules.

use maud::{Markup, html};
use scn_engine::Tabulation;
use scn_ir::RuleId;

use crate::layout::section;
use crate::sheet::{Audience, Sheet};
use crate::words::capitalised;

/// A table with more columns than this needs the whole width of the page.
const NARROW: usize = 9;

/// `chance` gives the last cell of each row, if the rows have chances.
pub fn matrix(sheet: Sheet<'_>, rule: RuleId, chance: Option<&dyn Fn(usize) -> Markup>) -> Markup {
    let Some(Tabulation { headings, rows, note }) = Tabulation::of(sheet.program, rule) else {
        return html! {};
    };
    html! {
        table.matrix.broad[headings.len() > NARROW] {
            thead { tr {
                @for heading in &headings { th { (heading) } }
                @if chance.is_some() { th { "Chance" } }
            } }
            tbody { @for (index, row) in rows.iter().enumerate() {
                "\n" tr {
                    @for entry in row { td { (entry) } }
                    @if let Some(chance) = chance { (chance(index)) }
                }
            } }
        }
        p.note { (note) }
    }
}

/// A secret sheet repeats a schedule of which its reader knows more than everyone does.
pub fn schedules(sheet: Sheet<'_>) -> Markup {
    let entries = sheet.program.schedules.iter().filter_map(|schedule| {
        let rule = schedule.rule;
        let known = Tabulation::of(sheet.program, rule)?;
        let is_common = Tabulation::of(sheet.common().program, rule).as_ref() == Some(&known);
        let table = html! {
            table.schedule {
                thead { tr { @for heading in &known.headings { th { (heading) } } } }
                tbody { @for row in &known.rows {
                    "\n" tr { @for entry in row { td { (capitalised(entry)) } } }
                } }
            }
        };
        (sheet.audience == Audience::Everyone || !is_common)
            .then(|| sheet.entry(rule, &sheet.title(rule), &known.note, &table))
    });
    section("Arrivals", html! { @for entry in entries { (entry) } })
}
