//! The quick reference: as much of the rulebook as one page holds, the most needed first.

mod fitting;

use maud::{Markup, html};
use scn_rulebook::{Book, Paragraph, Style, Subject, Tabulation};

use self::fitting::{Frame, SIZES};
use crate::leaflet;
use crate::sheet::Sheet;

/// How much of an entry is shown.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Length {
    Absent,
    Title,
    FirstSentence,
    Whole,
}

/// One step in filling the page, which is taken for each entry that there is still room for.
#[derive(Clone, Copy)]
enum Wish {
    Words(Subject, Length),
    /// The words with which a chapter opens, such as how to fight.
    Opening(Subject),
    Tables(Subject),
}

const WISHES: [Wish; 24] = {
    use {Length::*, Subject::*, Wish::*};
    [
        Words(Victory, Title),
        Words(Turn, Title),
        Words(Orders, Title),
        Opening(Victory),
        Words(Victory, FirstSentence),
        Wish::Tables(Victory),
        Words(Orders, FirstSentence),
        Words(Turn, FirstSentence),
        Wish::Tables(Section),
        Wish::Tables(Subject::Tables),
        Opening(Section),
        Words(Victory, Whole),
        Opening(Turn),
        Words(Turn, Whole),
        Words(Orders, Whole),
        Wish::Tables(Terrain),
        Wish::Tables(Forces),
        Wish::Tables(Special),
        Words(Subject::Tables, Whole),
        Words(Section, Whole),
        Words(Terrain, Whole),
        Words(Special, Whole),
        Wish::Tables(Cards),
        Words(Cards, Whole),
    ]
};

/// An entry, or the opening of a chapter, and how much of it is on the page.
struct Item<'a> {
    chapter: &'a str,
    subject: Subject,
    is_opening: bool,
    title: String,
    note: &'a str,
    text: Vec<&'a Paragraph>,
    table: Option<&'a Tabulation>,
    length: Length,
    has_table: bool,
}

impl Item<'_> {
    fn is_shown(&self) -> bool {
        self.length != Length::Absent || self.has_table
    }

    /// The words of an order or a phase say more than its note does.
    fn note(&self) -> &str {
        let is_worded = self.length > Length::Title;
        if is_worded && matches!(self.subject, Subject::Orders | Subject::Turn) {
            ""
        } else {
            self.note
        }
    }

    /// With a full stop, where words run on from it.
    fn heading(&self) -> String {
        let runs_on = self.length > Length::Title && self.note().is_empty();
        let stop = if runs_on && self.title.ends_with(char::is_alphanumeric) { "." } else { "" };
        format!("{}{stop}", self.title)
    }

    /// The paragraphs that are shown. Words that are cut short end with a dagger.
    fn words(&self) -> Vec<String> {
        let whole = |it: &&Paragraph| match it.style {
            Style::Item => format!("– {}", it.words),
            _ => it.words.clone(),
        };
        match (self.length, &self.text[..]) {
            (Length::FirstSentence, [first, rest @ ..]) => {
                let sentence = first_sentence(&first.words);
                let is_cut = sentence.len() < first.words.len() || !rest.is_empty();
                vec![format!("{sentence}{}", if is_cut { "†" } else { "" })]
            }
            (Length::Whole, text) => text.iter().map(whole).collect(),
            _ => Vec::new(),
        }
    }

    /// Grants a wish, and says whether that changed anything.
    fn grant(&mut self, wish: Wish) -> bool {
        let before = (self.length, self.has_table);
        match wish {
            Wish::Words(subject, length) if subject == self.subject && !self.is_opening => {
                let says_more = !self.text.is_empty() || self.table.is_none();
                if length > self.length
                    && says_more
                    && (length == Length::Title || !self.text.is_empty())
                {
                    self.length = length;
                    // Words about a table are of no use without it.
                    self.has_table |= length == Length::Whole && self.table.is_some();
                }
            }
            Wish::Opening(subject) if subject == self.subject && self.is_opening => {
                self.length = Length::Whole
            }
            Wish::Tables(subject) if subject == self.subject => {
                self.has_table = self.table.is_some()
            }
            _ => {}
        }
        before != (self.length, self.has_table)
    }
}

fn first_sentence(words: &str) -> &str {
    let mut stops = words.match_indices(['.', '!', '?']).map(|(at, _)| at + 1);
    let starts_another = |&at: &usize| {
        words[at..].strip_prefix(' ').is_some_and(|rest| !rest.starts_with(char::is_lowercase))
    };
    stops.find(starts_another).map_or(words, |at| &words[..at])
}

/// Worked examples are left to the leaflet.
fn items(book: &Book) -> Vec<Item<'_>> {
    fn rules(text: &[Paragraph]) -> Vec<&Paragraph> {
        text.iter().filter(|it| it.style != Style::Example).collect()
    }
    let mut items = Vec::new();
    for chapter in &book.chapters {
        let opening = || Item {
            chapter: &chapter.title,
            subject: chapter.subject,
            is_opening: true,
            title: String::new(),
            note: "",
            text: rules(&chapter.text),
            table: None,
            length: Length::Absent,
            has_table: false,
        };
        items.extend(Some(opening()).filter(|it| !it.text.is_empty()));
        for (entry, step) in chapter.entries.iter().zip(leaflet::steps(chapter)) {
            items.push(Item {
                is_opening: false,
                title: if step.is_empty() {
                    entry.title.clone()
                } else {
                    format!("{step}\u{a0}{}", entry.title)
                },
                note: &entry.note,
                text: rules(&entry.text),
                table: entry.table.as_ref(),
                ..opening()
            });
        }
    }
    items
}

/// Fills the page in the smallest type, and gives the largest in which all that still fits.
fn fill(items: &mut [Item<'_>]) -> Frame {
    let smallest = Frame::new(SIZES[0]);
    let mut blocks: Vec<_> = items.iter().map(|item| smallest.block(item)).collect();
    for wish in WISHES {
        for index in 0..items.len() {
            let before = (items[index].length, items[index].has_table);
            if !items[index].grant(wish) {
                continue;
            }
            let old = std::mem::replace(&mut blocks[index], smallest.block(&items[index]));
            if !smallest.holds(&blocks) {
                (items[index].length, items[index].has_table) = before;
                blocks[index] = old;
            }
        }
    }
    let holds_all =
        |frame: &Frame| frame.holds(&Vec::from_iter(items.iter().map(|it| frame.block(it))));
    SIZES.into_iter().rev().map(Frame::new).find(holds_all).unwrap_or(smallest)
}

pub fn page(sheet: Sheet<'_>) -> Markup {
    let mut items = items(sheet.book);
    let frame = fill(&mut items);
    items.retain(Item::is_shown);
    let (broad, narrow): (Vec<_>, Vec<_>) = items.iter().partition(|item| frame.is_broad(item));
    html! {
        div.quick style=(format!("font-size:{}pt", frame.size)) {
            header { h1 { (sheet.program.title) } p { "Quick reference" } }
            main {
                @for chapter in narrow.chunk_by(|one, next| one.chapter == next.chapter) {
                    @for (index, item) in chapter.iter().enumerate() {
                        "\n" div.item { @if index == 0 { h2 { (item.chapter) } } (self::item(item, frame)) }
                    }
                }
            }
            @for item in broad { "\n" div.item { (self::item(item, frame)) } }
            footer { "This is a summary. † marks a rule that has more to it: the leaflet has every rule in full." }
        }
    }
}

fn item(item: &Item<'_>, frame: Frame) -> Markup {
    let words = item.words();
    html! {
        p {
            @if !item.title.is_empty() { b { (item.heading()) } " " }
            @if !item.note().is_empty() { i { (item.note()) } " " }
            (words.first().map_or("", String::as_str))
        }
        @for paragraph in words.iter().skip(1) { p { (paragraph) } }
        @if let Some(table) = item.table.filter(|_| item.has_table) {
            (leaflet::data(table, Some(&frame.column_widths(item, table))))
        }
    }
}
