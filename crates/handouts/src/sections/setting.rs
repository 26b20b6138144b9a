//! Briefs, options, sides and terrain.

use maud::{Markup, html};
use scn_ir::*;

use super::cards::stats;
use crate::layout::{inline, paragraphs, section, table};
use crate::sheet::{Audience, Sheet};
use crate::survey::Force;
use crate::words::capitalised;

pub fn briefs(sheet: Sheet<'_>) -> Markup {
    html! {
        @for brief in sheet.briefs() {
            div.brief {
                @if sheet.audience == Audience::Referee {
                    @let knowers = brief.secret.map(|secret| &sheet.program[secret].known_to);
                    @let readers = brief.to.as_ref().or(knowers).cloned().unwrap_or_default();
                    h3 { "For " (sheet.names(&readers)) }
                }
                (paragraphs(&brief.text))
            }
        }
    }
}

/// A number that no rule in force reads is left out. A switch that is off is still worth saying.
pub fn options(sheet: Sheet<'_>) -> Markup {
    let matters = |(option, _): &(&GameOption, &i64)| {
        sheet.shows(option.rule) || (sheet.could_show(option.rule) && option.ty == Type::Bool)
    };
    let options = sheet.program.options.iter().zip(sheet.program.option_values());
    let rows = options.filter(matters).map(|(option, &value)| {
        html! {
            td { b { (sheet.title(option.rule)) } small { (inline(&sheet.program[option.rule].doc)) } }
            td.figure { (sheet.words().constant(&option.ty, value)) }
        }
    });
    section("Options in force", table(&["Option", "Set to"], rows))
}

pub fn sides(sheet: Sheet<'_>) -> Markup {
    let program = sheet.program;
    let is_shown = |&side: &SideId| {
        program[side].role != SideRole::Seat
            && sheet.knows(program[side].rule)
            && (sheet.audience == Audience::Everyone || program.clearance().is_among(&[side]))
    };
    let entry = |id: SideId| {
        let (side, force) = (&program[id], sheet.forces.get(program.side_name(id)));
        let note = if side.role == SideRole::Unplayed { "Run by the referee" } else { "" };
        let values = stats(sheet, &side.values, |_| true);
        let more = html! {
            @if let Some(force) = force { p { (roll_call(force)) } }
            @if !values.is_empty() { p.note { (capitalised(&super::cards::in_a_line(&values))) } }
        };
        let is_worth_it = force.is_some() || sheet.audience == Audience::Everyone;
        html! { @if is_worth_it { (sheet.entry(side.rule, &side.title, note, &more)) } }
    };
    let heading = match sheet.audience {
        Audience::Player => "Your forces",
        _ => "Sides and forces",
    };
    section(heading, html! { @for side in sheet.parties().filter(is_shown) { (entry(side)) } })
}

fn roll_call(force: &Force) -> String {
    let counted = force.fixed.iter().map(|(title, count)| match count {
        1 if title.starts_with(char::is_uppercase) => title.clone(),
        _ => format!("{count}\u{a0}×\u{a0}{title}"),
    });
    let fixed = counted.collect::<Vec<_>>().join(", ");
    match (fixed.is_empty(), force.varies) {
        (true, _) => "Its units are settled during set-up.".to_owned(),
        (false, true) => format!("{fixed}, and others that are settled during set-up."),
        (false, false) => format!("{fixed}."),
    }
}

pub fn terrain(sheet: Sheet<'_>) -> Markup {
    let kinds = sheet.facts.live.kinds.iter().map(|&id| (id, &sheet.program[id]));
    let kinds = kinds.filter(|(_, it)| it.class == KindClass::Terrain && sheet.knows(it.rule));
    let rows = kinds.filter_map(|(id, kind)| {
        let [values, common] = [sheet, sheet.common()]
            .map(|it| super::cards::in_a_line(&stats(it, &it.program[id].values, |_| false)));
        (sheet.shows(kind.rule) || values != common).then_some(())?;
        let doc = &sheet.program[kind.rule].doc;
        (!values.is_empty() || !doc.is_empty()).then(|| {
            html! {
                td { b { (capitalised(&sheet.words().kind(id))) } }
                td { (inline(doc)) @if doc.is_empty() { (values) } @else { small { (values) } } }
            }
        })
    });
    let body = html! {
        (table(&["Terrain", "Effect"], rows))
        (super::cards::meanings(sheet, Owner::Place))
        (sight(sheet))
    };
    section("Terrain", body)
}

fn sight(sheet: Sheet<'_>) -> Markup {
    let (program, words) = (sheet.program, sheet.words().naming(LocalId(0), "it"));
    let blockers = program.sight_blockers.iter().filter(|it| sheet.folder().may_hold(*it));
    html! {
        @for blocker in blockers {
            @for rule in sheet.rules_of(RuleClass::Sight).filter(|it| it.span.contains(blocker.span)) {
                p {
                    b { "Sight. " } "Terrain blocks sight if " (inline(&words.of(blocker))) ". "
                    (inline(&rule.doc))
                }
            }
        }
    }
}
