//! The frame of a page, and the pieces that all sections are set from.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use scn_engine::PictureView;
use scn_rulebook::{Paragraph, Style};

const STYLE: &str = concat!(
    include_str!("style/page.css"),
    include_str!("style/leaflet.css"),
    include_str!("style/reference.css"),
    include_str!("style/pieces.css"),
    include_str!("style/records.css"),
    include_str!("style/maps.css"),
);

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
                style { (PreEscaped(STYLE)) }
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

/// Items that follow one another make one list.
pub fn paragraphs(text: &[Paragraph]) -> Markup {
    html! {
        @for run in text.chunk_by(|one, next| one.style == Style::Item && next.style == Style::Item) {
            @match run[0].style {
                Style::Plain => p { (run[0].words) },
                Style::Example => p.example { (run[0].words) },
                Style::Item => ul { @for item in run { li { (item.words) } } },
            }
        }
    }
}

/// A title such as "The village", as it reads after other words.
pub fn in_mid_sentence(title: &str) -> String {
    title.strip_prefix("The ").map_or(title.to_owned(), |rest| format!("the {rest}"))
}

/// A doc comment or a brief.
pub fn prose(text: &str) -> Markup {
    paragraphs(&Paragraph::all_of(text))
}

/// Nothing, if it has no rows.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Markup>) -> Markup {
    let rows: Vec<Markup> = rows.into_iter().collect();
    html! {
        @if !rows.is_empty() {
            table {
                thead { tr { @for heading in headings { th { (heading) } } } }
                tbody { @for row in rows { "\n" tr { (row) } } }
            }
        }
    }
}
