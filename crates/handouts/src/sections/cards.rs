//! Unit cards.

use maud::{Markup, html};
use scn_engine::PictureView;
use scn_ir::*;

use crate::layout::{inline, paragraphs, picture_stock, plate, table};
use crate::sheet::{Audience, Sheet};
use crate::words::{capitalised, spaced};

/// A field's name, and its value unless it is a plain yes.
pub type Stat = (String, Option<String>);

/// The values that some rule reads. Zero, no and none are left out, unless `is_telling`.
pub fn stats(
    sheet: Sheet<'_>,
    values: &[(FieldId, Expr)],
    is_telling: impl Fn(FieldId) -> bool,
) -> Vec<Stat> {
    let program = sheet.program;
    let stat = |(field, value): &(FieldId, Expr)| {
        let (rule, folded) = (program[*field].rule, sheet.folder().value(value));
        let is_blank = folded == Some(value.ty.blank()) || sheet.folder().is_empty(value);
        // A negative count is a rule's way of writing "not yet".
        let is_marker =
            sheet.facts.live.changed.contains(field) && value.ty == Type::Int && folded < Some(0);
        let is_read = sheet.is_live(rule) || program.base_field() == Some(*field);
        let is_wanted = !is_marker && (!is_blank || (value.ty != Type::Bool && is_telling(*field)));
        (is_read && is_wanted).then(|| {
            (spaced(program.name(rule)), (value.ty != Type::Bool).then(|| sheet.words().of(value)))
        })
    };
    values.iter().filter_map(stat).collect()
}

pub fn in_a_line(stats: &[Stat]) -> String {
    let words = stats.iter().map(|(name, value)| match value {
        Some(value) => format!("{name}\u{a0}{value}"),
        None => name.clone(),
    });
    words.collect::<Vec<_>>().join(", ")
}

pub fn cards(sheet: Sheet<'_>) -> Markup {
    let has_card = |id: &&KindId| {
        let kind = &sheet.program[**id];
        // A secret sheet repeats a card of which its reader knows more than everyone does.
        let says_more = || card(sheet, **id).0 != card(sheet.common(), **id).0;
        kind.class == KindClass::Unit
            && sheet.knows(kind.rule)
            && (sheet.audience == Audience::Everyone || says_more())
    };
    let kinds: Vec<&KindId> = sheet.facts.live.kinds.iter().filter(has_card).collect();
    let pictures: Vec<_> = kinds.iter().filter_map(|&&id| picture(sheet, id)).collect();
    html! {
        (picture_stock(&pictures))
        @if !kinds.is_empty() { div.cards { @for &id in kinds { "\n" (card(sheet, id)) } } }
    }
}

fn picture(sheet: Sheet<'_>, kind: KindId) -> Option<PictureView> {
    sheet.program[kind].picture.map(|picture| (&sheet.program[picture]).into())
}

fn card(sheet: Sheet<'_>, id: KindId) -> Markup {
    let (program, words, kind) = (sheet.program, sheet.words(), &sheet.program[id]);
    let ancestors = || kind.lineage.iter().filter(|&&it| it != id);
    // A zero says something where the unit's ancestors have more.
    let differs = |field: FieldId| {
        let mut starts = ancestors().flat_map(|&it| &program[it].values).filter(|it| it.0 == field);
        starts
            .any(|(_, value)| sheet.folder().value(value).is_some_and(|it| it != value.ty.blank()))
    };
    let (figures, marks): (Vec<_>, Vec<_>) =
        stats(sheet, &kind.values, differs).into_iter().partition(|(_, value)| value.is_some());
    let sorts = ancestors().map(|&it| spaced(program.name(program[it].rule)).to_lowercase());
    html! {
        div.card {
            h3 { (capitalised(&words.kind(id))) (sheet.knowers(kind.rule)) }
            p.note { (capitalised(&sorts.collect::<Vec<_>>().join(" · "))) }
            (plate(picture(sheet, id).as_ref()))
            dl { @for (name, value) in figures { div { dt { (name) } dd { (value.unwrap_or_default()) } } } }
            @if !marks.is_empty() { p { b { (capitalised(&in_a_line(&marks))) "." } } }
            (held(sheet, kind))
            @if kind.starts_hidden { p { "Starts hidden." } }
            @if let Some(mask) = kind.mask.filter(|&mask| mask != id) {
                p { "Until revealed, passes for: " (words.kind(mask)) "." }
            }
            (paragraphs(&program[kind.rule].doc))
        }
    }
}

/// The records that this kind of unit starts with, a line for each.
fn held(sheet: Sheet<'_>, unit: &Kind) -> Markup {
    let program = sheet.program;
    let values = unit.values.iter().filter(|(field, _)| sheet.is_live(program[*field].rule));
    let held = values.flat_map(|(_, value)| match &value.op {
        Op::List(items) => &items[..],
        _ => std::slice::from_ref(value),
    });
    let held =
        held.filter(|value| value.ty == Type::Kind).filter_map(|it| sheet.folder().value(it));
    let mut records: Vec<KindId> = held.filter_map(|it| it.try_into().ok().map(KindId)).collect();
    records.retain(|&id| program.is_profile(id) && sheet.knows(program[id].rule));
    records.dedup();
    html! {
        @for id in records {
            @let values = in_a_line(&stats(sheet, &program[id].values, |_| false));
            p { b { (capitalised(&sheet.words().kind(id))) "." } " " (capitalised(&values)) }
        }
    }
}

/// What the fields of units or of places mean, and the kinds that have no card or row of their own.
pub fn meanings(sheet: Sheet<'_>, owner: Owner) -> Markup {
    let program = sheet.program;
    let is_parent = |(index, kind): &(usize, &Kind)| {
        let is_terrain = kind.class == KindClass::Terrain;
        !sheet.facts.live.kinds.contains(&KindId::new(*index))
            && kind.class != KindClass::Record
            && is_terrain == (owner == Owner::Place)
    };
    let parents = program.kinds.iter().enumerate().filter(is_parent).map(|(_, kind)| kind.rule);
    let fields = program.fields.iter().filter(|it| it.owner == owner).map(|field| field.rule);
    let rules = parents.chain(fields).filter(|&it| sheet.shows(it) && !program[it].doc.is_empty());
    html! {
        @for rule in rules { p.meaning { b { (sheet.title(rule)) "." } " " (inline(&program[rule].doc)) } }
    }
}

/// The values that a map gives to its places, as far as they belong on this sheet.
pub fn starting_values(sheet: Sheet<'_>, map: &Map) -> Markup {
    let program = sheet.program;
    let belongs = |(field, _): &&(FieldId, Expr)| {
        let field = &program[*field];
        let is_secret = field.secret_to.is_some() || program[field.rule].secret.is_some();
        sheet.is_place_for(is_secret || program[map.rule].secret.is_some())
    };
    let rows = map.legend.iter().enumerate().filter_map(|(index, entry)| {
        let values: Vec<_> = entry.values.iter().filter(belongs).cloned().collect();
        let values = in_a_line(&stats(sheet, &values, |_| true));
        let name = entry.title.clone().or(entry.name.map(|name| spaced(&program[name])));
        let grid = map.grid().filter(|grid| grid.links.is_none());
        let cells = grid.into_iter().flat_map(|grid| {
            let cells = grid.cells.iter().filter(|cell| cell.entry as usize == index);
            cells.map(|&cell| grid.name_of(cell))
        });
        let cells = cells.collect::<Vec<_>>().join(", ");
        (!values.is_empty() && (name.is_some() || !cells.is_empty())).then(|| {
            html! {
                td { b { (capitalised(&name.unwrap_or_default())) } " " (cells) }
                td { (inline(&values)) }
            }
        })
    });
    table(&["Place", "Starts with"], rows)
}
