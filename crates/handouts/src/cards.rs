//! Unit cards.

use maud::{Markup, html};
use scn_engine::PictureView;
use scn_ir::*;

use crate::layout::{picture_stock, plate, prose};
use crate::sheet::Sheet;
use crate::values::{self, in_a_line};

/// A secret sheet repeats a card of which its reader knows more than everyone does.
pub fn cards(sheet: Sheet<'_>) -> Markup {
    let common = sheet.common();
    let is_common = |id| common.shows_kind(id) && card(sheet, id).0 == card(common, id).0;
    let mut kinds: Vec<KindId> = sheet.live.kinds.iter().copied().collect();
    kinds.retain(|&id| sheet.shows_kind(id) && sheet.is_place_for(!is_common(id)));
    let pictures: Vec<_> = kinds.iter().filter_map(|&id| picture(sheet, id)).collect();
    html! {
        (picture_stock(&pictures))
        @if !kinds.is_empty() { div.cards { @for &id in &kinds { "\n" (card(sheet, id)) } } }
    }
}

fn picture(sheet: Sheet<'_>, kind: KindId) -> Option<PictureView> {
    sheet.program[kind].picture.map(|picture| (&sheet.program[picture]).into())
}

fn card(sheet: Sheet<'_>, id: KindId) -> Markup {
    let (program, kind) = (sheet.program, &sheet.program[id]);
    let records = records(sheet, kind);
    let mut stats = values::of_unit(sheet, id);
    stats.retain(|stat| records.iter().all(|(field, _)| *field != stat.field));
    let (figures, marks): (Vec<_>, Vec<_>) = stats.into_iter().partition(|it| it.value.is_some());
    let sorts = kind.lineage.iter().filter(|&&it| it != id && program[program[it].rule].is_listed);
    let sorts: Vec<_> = sorts.map(|&it| capitalised(&program[it].title)).collect();
    html! {
        div.card {
            h3 { (capitalised(&kind.title)) }
            p.note { (sorts.join(" · ")) }
            (plate(picture(sheet, id).as_ref()))
            dl { @for stat in figures { div { dt { (stat.title) } dd { (stat.value.unwrap_or_default()) } } } }
            @if !marks.is_empty() { p { b { (in_a_line(&marks)) "." } } }
            @for (_, record) in records {
                @let stats = values::stats(sheet, &program[record].values, |_| false);
                p { b { (capitalised(&program[record].title)) "." } " " (in_a_line(&stats)) }
            }
            @if kind.starts_hidden { p { "Starts hidden." } }
            @if let Some(mask) = kind.mask.filter(|&mask| mask != id) {
                p { "Until revealed, passes for: " (program[mask].title) "." }
            }
            (prose(&program[kind.rule].doc))
        }
    }
}

/// The records that a kind of unit starts with, such as its weapons, and the fields that hold them.
fn records(sheet: Sheet<'_>, unit: &Kind) -> Vec<(FieldId, KindId)> {
    let (program, mut records) = (sheet.program, Vec::new());
    for (field, value) in unit.values.iter().filter(|(it, _)| sheet.shows_field(*it)) {
        let items = match &value.op {
            Op::List(items) => &items[..],
            _ => std::slice::from_ref(value),
        };
        let kinds = items.iter().filter(|it| it.ty == Type::Kind);
        let kinds = kinds.filter_map(|it| sheet.folder().value(it)?.try_into().ok().map(KindId));
        let known = kinds.filter(|&id| program.is_profile(id) && program.knows(program[id].rule));
        records.extend(known.map(|id| (*field, id)));
    }
    records.dedup();
    records
}
