//! Self-contained pages, with no script and nothing to fetch.

mod batch;
mod charts;
mod heat;
mod lesson;
mod lines;
mod sweep;

pub use batch::report;
pub use sweep::sweep;

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// Pictures come as markup, perhaps from a shard that someone else made, so nothing may run.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// A sentence in which backticks mark what is to be typed.
fn prose(text: &str) -> Markup {
    html! { @for (index, part) in text.split('`').enumerate() {
        @if index % 2 == 1 { code { (part) } } @else { (part) }
    } }
}

fn options(heading: &str, options: &[(String, String)]) -> Markup {
    html! { @if !options.is_empty() {
        h2 { (heading) }
        p { @for (name, value) in options { code { (name) "=" (value) } "\u{2003}" } }
    } }
}

fn document(kind: &str, title: &str, remark: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) ": " (kind) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header { p.kind { (kind) } h1 { (title) } p.remark { (remark) } }
                main { (body) }
                footer {
                    "Bots played these games. The figures say how their plans fare under these rules, "
                    "not how people would. Intervals are 95%, and allow only for the luck of the dice."
                }
            }
        }
    };
    page.into_string()
}
