//! For the referee: what is secret and from whom, and the set-up in full.

use maud::{Markup, html};
use scn_ir::*;

use crate::layout::{inline, section, steps, table};
use crate::sheet::Sheet;
use crate::words::{capitalised, spaced};

pub fn who_knows_what(sheet: Sheet<'_>) -> Markup {
    let program = sheet.program;
    let row = |name: String, what: &str, doc: &str, knowers: String| {
        html! {
            td { b { (capitalised(&name)) } " " span.faint { (what) } small { (inline(doc)) } }
            td.winner { (knowers) }
        }
    };
    let rules = (program.secrets.iter())
        .map(|it| row(spaced(&it.name), "rules", "", sheet.names(&it.known_to)));
    let values = program.fields.iter().filter(|it| sheet.is_live(it.rule)).filter_map(|field| {
        let others = field.secret_to.as_ref()?;
        let (what, has_owner) = match field.owner {
            Owner::Side => ("of each side", true),
            Owner::Unit => ("of each unit", true),
            Owner::Place => ("of each place", false),
            Owner::Game | Owner::Doctrine | Owner::Record => ("", false),
        };
        let knowers = match (has_owner, others.is_empty()) {
            (true, true) => "Its owner".to_owned(),
            (true, false) => format!("Its owner, and {}", sheet.names(others)),
            (false, _) => sheet.names(others),
        };
        Some(row(sheet.title(field.rule), what, &program[field.rule].doc, knowers))
    });
    let units = [(true, "hidden"), (false, "masked")].into_iter().filter_map(|(hidden, word)| {
        let kinds = sheet.facts.live.kinds.iter().filter(|&&id| match hidden {
            true => program[id].starts_hidden,
            false => program[id].mask.is_some_and(|mask| mask != id),
        });
        let names = kinds.map(|&id| sheet.words().kind(id)).collect::<Vec<_>>().join(", ");
        (!names.is_empty()).then(|| {
            row(format!("{word} units"), "", &capitalised(&names), "Their owner".to_owned())
        })
    });
    section(
        "Who knows what",
        table(&["Secret", "Known at first to"], rules.chain(values).chain(units)),
    )
}

pub fn set_up(sheet: Sheet<'_>) -> Markup {
    let list: Vec<_> =
        sheet.program.setup.iter().flat_map(|it| sheet.words().steps(it, false)).collect();
    let maps = sheet.program.maps.iter().filter(|map| sheet.is_live(map.rule));
    let body = html! {
        (steps(&list))
        @for map in maps {
            @let places = super::cards::starting_values(sheet, map);
            @if !places.0.is_empty() { h3 { "Secrets of " (map.title) } (places) }
        }
    };
    section("The set-up in full", body)
}
