//! The frame of a page, and the pieces that all sections are set from.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use scn_engine::PictureView;
use scn_ir::RuleId;

use crate::sheet::{Audience, Sheet};
use crate::words::{Step, capitalised, listed, spaced};

/// Every page starts with this, by which it is known when it is to be replaced.
pub const SIGNATURE: &str = "<!DOCTYPE html><!-- Made by scn print, which replaces it. -->";

pub fn document(title: &str, class: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body class=(class) { (body) }
        }
    };
    page.into_string().replacen(DOCTYPE.0, SIGNATURE, 1) + "\n"
}

/// What must be on a page that shows these pictures, which then holds each only once.
pub fn picture_stock<'a>(pictures: impl IntoIterator<Item = &'a PictureView>) -> Markup {
    let definitions = scn_render::svg::picture_definitions(pictures);
    html! { @if !definitions.is_empty() { svg.stock aria-hidden="true" { (PreEscaped(definitions)) } } }
}

/// The whole of a picture, on a card.
pub fn plate(picture: Option<&PictureView>) -> Markup {
    html! {
        @if let Some(PictureView { id, size: (width, height), .. }) = picture {
            svg.plate viewBox={ "0 0 " (width) " " (height) } aria-hidden="true" { use href={ "#" (id) } {} }
        }
    }
}

pub fn masthead(title: &str, subtitle: &str) -> Markup {
    html! { header { p.kicker { (subtitle) } h1 { (title) } } }
}

/// Nothing, if it would be empty.
pub fn section(heading: &str, body: Markup) -> Markup {
    html! { @if !body.0.is_empty() { "\n" section { h2 { (heading) } (body) } } }
}

/// What stands between backticks is set in italics.
pub fn inline(text: &str) -> Markup {
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 0 { (part) } @else { i { (part) } }
        }
    }
}

pub fn paragraphs(text: &str) -> Markup {
    html! { @for part in text.split("\n\n").filter(|it| !it.trim().is_empty()) { p { (inline(part)) } } }
}

pub fn steps(list: &[Step]) -> Markup {
    html! {
        @if !list.is_empty() {
            ul.steps { @for step in list { li { (inline(&step.text)) (steps(&step.inner)) } } }
        }
    }
}

/// Nothing, if it has no rows.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Markup>) -> Markup {
    let rows: Vec<Markup> = rows.into_iter().collect();
    html! {
        @if !rows.is_empty() {
            table {
                thead { tr { @for heading in headings { th { (inline(heading)) } } } }
                tbody { @for row in rows { "\n" tr { (row) } } }
            }
        }
    }
}

impl Sheet<'_> {
    pub fn title(self, rule: RuleId) -> String {
        capitalised(&spaced(self.program.name(rule)))
    }

    /// A rule under its name, with a line of small print, its doc comment, and more.
    pub fn entry(self, rule: RuleId, title: &str, note: &str, more: &Markup) -> Markup {
        html! {
            "\n"
            div.entry {
                h3 { (inline(title)) (self.knowers(rule)) }
                @if !note.is_empty() { p.note { (inline(note)) } }
                (paragraphs(&self.program[rule].doc))
                (more)
            }
        }
    }

    /// For the referee, who knows a secret rule.
    pub fn knowers(self, rule: RuleId) -> Markup {
        let secret = self.program[rule].secret.filter(|_| self.audience == Audience::Referee);
        html! { @if let Some(secret) = secret { (self.tag(&self.program[secret].known_to)) } }
    }

    pub fn tag(self, sides: &[scn_ir::SideId]) -> Markup {
        html! { " " span.tag { (self.names(sides)) } }
    }

    pub fn names(self, sides: &[scn_ir::SideId]) -> String {
        let titles = self.titles(sides);
        if titles.is_empty() { "Referee only".to_owned() } else { listed(titles, "and") }
    }
}
