//! Records, such as weapons, as a table for each family.

use maud::{Markup, html};
use scn_ir::*;

use super::cards::stats;
use crate::layout::{inline, section, table};
use crate::sheet::{Audience, Sheet};
use crate::words::{capitalised, spaced};

pub fn tables(sheet: Sheet<'_>) -> Markup {
    let program = sheet.program;
    let all = (0..program.kinds.len()).map(KindId::new);
    let families = all.filter(|&id| program[id].lineage.len() == 1 && program.is_profile(id));
    html! { @for family in families { (family_table(sheet, family)) } }
}

fn family_table(sheet: Sheet<'_>, family: KindId) -> Markup {
    let program = sheet.program;
    // A secret sheet repeats a row of which its reader knows more than everyone does.
    let says_more = |id: KindId| {
        let common = sheet.common();
        !common.knows(program[id].rule) || common.program[id].values != program[id].values
    };
    let is_listed = |id: &&KindId| {
        program[**id].lineage.first() == Some(&family)
            && sheet.knows(program[**id].rule)
            && (sheet.audience == Audience::Everyone || says_more(**id))
    };
    let records: Vec<KindId> = sheet.facts.live.kinds.iter().filter(is_listed).copied().collect();
    if records.is_empty() {
        return html! {};
    }
    let values: Vec<_> =
        records.iter().map(|&id| stats(sheet, &program[id].values, |_| true)).collect();
    let name = |field: &Field| spaced(program.name(field.rule));
    let fields = program.fields.iter().filter(|field| field.owner == Owner::Record);
    let fields: Vec<&Field> =
        fields.filter(|field| values.iter().flatten().any(|it| it.0 == name(field))).collect();
    let rows = records.iter().zip(&values).map(|(&id, values)| {
        html! {
            td { b { (capitalised(&sheet.words().kind(id))) } (sheet.knowers(program[id].rule)) }
            @for field in &fields {
                @let value = values.iter().find(|it| it.0 == name(field));
                td { (value.map_or("–", |(_, value)| value.as_deref().unwrap_or("yes"))) }
            }
        }
    });
    let (title, doc) = (sheet.title(program[family].rule), &program[program[family].rule].doc);
    let headings = fields.iter().map(|field| capitalised(&name(field)));
    let headings: Vec<String> = [title.clone()].into_iter().chain(headings).collect();
    // Words beside the figures would not fit in a column of the page.
    let explained =
        fields.iter().map(|field| field.rule).chain(records.iter().map(|&id| program[id].rule));
    let explained = explained.filter(|&rule| !program[rule].doc.is_empty());
    let body = html! {
        @if !doc.is_empty() { p { (inline(doc)) } }
        (table(&headings.iter().map(String::as_str).collect::<Vec<_>>(), rows))
        @for rule in explained { p.meaning { b { (sheet.title(rule)) "." } " " (inline(&program[rule].doc)) } }
    };
    section(&format!("{title} profiles"), body)
}
