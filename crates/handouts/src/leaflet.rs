//! The rulebook, set as a leaflet in two columns.

use maud::{Markup, html};
use scn_rulebook::{Book, Chapter, Entry, Paragraph, Style, Tabulation};

use crate::layout::{masthead, paragraphs, prose, section};
use crate::maps::{PrintedMap, unnamed_places};
use crate::measure;
use crate::sheet::{Audience, Sheet};

/// The width of a column and of the page, in ems of a table's type.
const COLUMN: f64 = 31.0;
const PAGE: f64 = 64.0;
/// A table with more rows than this may be broken between columns.
const SHORT_TABLE: usize = 12;
/// A column whose cells are all narrower than this many ems holds figures, and is centred.
const FIGURES: f64 = 4.5;

pub fn rules(sheet: Sheet<'_>, charts: &[PrintedMap<'_>], kit: &Markup) -> Markup {
    html! {
        (masthead(&sheet.program.title, "Rules for all players"))
        div.story { (prose(&sheet.program.story)) }
        (briefs(sheet))
        main.columns { (chapters(sheet.book)) (section("What to bring", kit.clone())) }
        // Where players choose among several maps, each has only its own page.
        @if let [chart] = charts {
            figure {
                h2 { (chart.map.title) }
                (chart.with_key())
                div.places { (unnamed_places(sheet, chart.map)) }
            }
        }
    }
}

pub fn briefs(sheet: Sheet<'_>) -> Markup {
    html! {
        @for brief in sheet.briefs() {
            div.brief {
                @if sheet.audience == Audience::Referee {
                    @let knowers = brief.secret.map(|secret| &sheet.program[secret].known_to);
                    @let readers = brief.to.as_ref().or(knowers).cloned().unwrap_or_default();
                    h3 { "For " (sheet.names(&readers)) }
                }
                (prose(&brief.text))
            }
        }
    }
}

/// What a secret sheet's reader knows besides. Its steps have no numbers, since most are left out.
pub fn secret_chapters(sheet: Sheet<'_>) -> Markup {
    let mut book = sheet.book.beyond(sheet.common().book);
    let is_tagged = sheet.audience == Audience::Referee;
    for chapter in &mut book.chapters {
        chapter.secret.take_if(|_| !is_tagged);
        for entry in &mut chapter.entries {
            entry.depth = 0;
            entry.secret.take_if(|_| !is_tagged);
        }
    }
    chapters(&book)
}

fn chapters(book: &Book) -> Markup {
    html! {
        @for chapter in &book.chapters {
            "\n"
            section {
                h2 { (chapter.title) @if let Some(knowers) = &chapter.secret { " " span.tag { (knowers) } } }
                (paragraphs(&chapter.text))
                @for (entry, step) in chapter.entries.iter().zip(steps(chapter)) { (self::entry(entry, &step)) }
            }
        }
    }
}

/// What each entry is numbered: `2` for a step, `2.1` for one within it, and otherwise nothing.
pub fn steps(chapter: &Chapter) -> Vec<String> {
    let mut counts: Vec<usize> = Vec::new();
    let number = |entry: &Entry| {
        let depth = usize::from(entry.depth);
        if depth == 0 {
            return String::new();
        }
        counts.resize(depth, 0);
        counts[depth - 1] += 1;
        counts.iter().map(usize::to_string).collect::<Vec<_>>().join(".")
    };
    chapter.entries.iter().map(number).collect()
}

fn entry(entry: &Entry, step: &str) -> Markup {
    let heading = html! {
        @if !entry.title.is_empty() {
            h3 {
                @if !step.is_empty() { span.number { (step) } " " }
                (entry.title)
                @if let Some(knowers) = &entry.secret { " " span.tag { (knowers) } }
                @if !entry.note.is_empty() { " " span.note { (entry.note) } }
            }
        } @else if !entry.note.is_empty() { p.note { (entry.note) } }
    };
    let parts = entry.table.iter().flat_map(|table| measure::split(table, PAGE));
    let parts: Vec<Tabulation> = parts.collect();
    let is_broad =
        |table: &Tabulation| measure::least_width(&measure::column_limits(table)) > COLUMN;
    let (broad, narrow): (Vec<_>, Vec<_>) = parts.iter().partition(|table| is_broad(table));
    let is_one_line = matches!(&entry.text[..], [Paragraph { style: Style::Plain, .. }])
        && entry.note.is_empty()
        && entry.secret.is_none()
        && step.is_empty();
    html! {
        "\n"
        div.entry.step[!step.is_empty()].inner[entry.depth > 1].run-in[is_one_line]
            .broad[entry.text.is_empty() && !broad.is_empty()] {
            (heading)
            (paragraphs(&entry.text))
            @for table in narrow { (data(table, None)) }
            @if entry.text.is_empty() { @for table in &broad { (data(table, None)) } }
        }
        @if !entry.text.is_empty() { @for table in &broad { div.broad { (data(table, None)) } } }
    }
}

/// `widths` settles how its columns share the room.
pub fn data(table: &Tabulation, widths: Option<&[f64]>) -> Markup {
    let is_figures = |index: usize| {
        let mut cells = table.rows.iter().filter_map(|row| row.get(index));
        index > 0 && cells.all(|cell| measure::width(cell, false) < FIGURES)
    };
    let figures: Vec<bool> = (0..table.headings.len()).map(is_figures).collect();
    let is_figure = |index: usize| figures.get(index) == Some(&true);
    html! {
        table.data.short[table.rows.len() <= SHORT_TABLE] {
            @if let Some(widths) = widths {
                @let whole: f64 = widths.iter().sum();
                colgroup { @for width in widths { col style=(format!("width:{:.2}%", 100.0 * width / whole)); } }
            }
            thead { tr { @for (index, heading) in table.headings.iter().enumerate() {
                th.figure[is_figure(index)] { (heading) }
            } } }
            tbody { @for row in &table.rows {
                "\n" tr { @for (index, cell) in row.iter().enumerate() { td.figure[is_figure(index)] { (cell) } } }
            } }
        }
        @if !table.note.is_empty() { p.note.under { (table.note) } }
    }
}
