//! Sets a rulebook as text.

use scn_rulebook::{Book, Chapter, Entry, Paragraph, Style as Setting, Tabulation};
use unicode_width::UnicodeWidthStr as _;

use crate::cli::output::{LINE_WIDTH, Output, Style};

pub fn whole(out: &mut Output, book: &Book) {
    book.chapters.iter().for_each(|it| chapter(out, it));
}

/// The titles of each chapter's entries.
pub fn contents(out: &mut Output, book: &Book) {
    for chapter in &book.chapters {
        let mut titles: Vec<&str> = chapter.entries.iter().map(|entry| &*entry.title).collect();
        titles.dedup();
        out.styled(Style::Bold, &chapter.title);
        wrapped(out, Style::Plain, "  ", &titles.join(", "));
    }
}

/// What has the words in its title, or failing that in its text. False if nothing does.
pub fn look_up(out: &mut Output, book: &Book, sought: &str) -> bool {
    let sought = sought.to_lowercase().replace('_', " ");
    let has = |words: &String| words.to_lowercase().contains(&sought);
    let in_text = |text: &[Paragraph]| text.iter().any(|paragraph| has(&paragraph.words));
    let is_titled = |it: &Chapter| has(&it.title) || it.entries.iter().any(|it| has(&it.title));
    let by_title = book.chapters.iter().any(is_titled);
    let is_sought = |entry: &&Entry| {
        let mut cells =
            entry.table.iter().flat_map(|it| it.rows.iter().chain([&it.headings])).flatten();
        let in_table = cells.any(has);
        has(&entry.title) || in_table || (!by_title && (has(&entry.note) || in_text(&entry.text)))
    };
    let mut is_found = false;
    for whole in &book.chapters {
        let mut found = whole.clone();
        if !has(&whole.title) {
            let entries = whole.entries.iter().filter(is_sought);
            found.entries = entries.map(|entry| Entry { depth: 0, ..entry.clone() }).collect();
            found.text.retain(|_| !by_title && in_text(&whole.text));
        }
        if !found.text.is_empty() || !found.entries.is_empty() {
            chapter(out, &found);
            is_found = true;
        }
    }
    is_found
}

fn chapter(out: &mut Output, chapter: &Chapter) {
    out.styled(
        Style::Bold,
        format!("\n{}{}", chapter.title.to_uppercase(), secrecy(&chapter.secret)),
    );
    paragraphs(out, "", &chapter.text);
    let mut steps = 0;
    for entry in &chapter.entries {
        steps += usize::from(entry.depth == 1);
        let margin = "   ".repeat(usize::from(entry.depth.saturating_sub(1)));
        let number = if entry.depth == 1 { format!("{steps}. ") } else { String::new() };
        out.line("");
        out.styled(
            Style::Bold,
            format!("{margin}{number}{}{}", entry.title, secrecy(&entry.secret)),
        );
        let margin = margin + "  ";
        wrapped(out, Style::Dim, &margin, &entry.note);
        entry.table.iter().for_each(|it| table(out, it));
        paragraphs(out, &margin, &entry.text);
    }
}

fn secrecy(knowers: &Option<String>) -> String {
    knowers.as_ref().map(|knowers| format!(" (secret, known to {knowers})")).unwrap_or_default()
}

pub fn paragraphs(out: &mut Output, margin: &str, text: &[Paragraph]) {
    for (index, Paragraph { style, words }) in text.iter().enumerate() {
        if index > 0 && *style != Setting::Item {
            out.line("");
        }
        let sign = if *style == Setting::Item { "- " } else { "" };
        wrapped(out, Style::Plain, &format!("{margin}{sign}"), words);
    }
}

/// One that is too wide has its last column under each row.
fn table(out: &mut Output, table: &Tabulation) {
    let rows: Vec<&Vec<String>> = [&table.headings].into_iter().chain(&table.rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].width() + 2).max().unwrap_or(0);
    let widths: Vec<usize> = (0..table.headings.len()).map(width).collect();
    let is_long =
        |column: &usize| widths.iter().sum::<usize>() > LINE_WIDTH && widths[*column] > 30;
    let long = (1..widths.len()).filter(is_long).max_by_key(|&column| widths[column]);
    for (index, row) in rows.into_iter().enumerate() {
        let cells = row.iter().zip(&widths).enumerate().filter(|(column, _)| Some(*column) != long);
        let cell = |(_, (cell, width)): (_, (&String, &usize))| {
            cell.clone() + &" ".repeat(width - cell.width())
        };
        let style = if index == 0 { Style::Dim } else { Style::Plain };
        out.styled(style, format!("  {}", cells.map(cell).collect::<String>()));
        long.filter(|_| index > 0).inspect(|&column| wrapped(out, style, "      ", &row[column]));
    }
    wrapped(out, Style::Dim, "  ", &table.note);
}

/// Broken between words, with each line set in as far as the first. Nothing if there are no words.
pub fn wrapped(out: &mut Output, style: Style, start: &str, words: &str) {
    let mut line = start.to_owned();
    for (index, word) in words.split(' ').filter(|word| !word.is_empty()).enumerate() {
        if index > 0 && line.width() + word.width() > LINE_WIDTH {
            out.styled(style, std::mem::replace(&mut line, " ".repeat(start.width())));
        }
        line = line + word + " ";
    }
    if !words.is_empty() {
        out.styled(style, line);
    }
}
