//! Gives the pages their files, and lists them in an index for the host.

use maud::{Markup, html};

use crate::layout::{document, masthead, section, table};

/// Room is left for a prefix, a number and the ending within any file system's limit.
const LONGEST_STEM: usize = 48;

pub const EVERYONE: &str = "Everyone";

/// A file of HTML that needs no other.
pub struct Page {
    /// Lower-case ASCII letters, digits and hyphens, then `.html`. No two are alike.
    pub file: String,
    pub html: String,
}

/// What the index says of a page.
pub struct Label<'a> {
    pub stem: &'a str,
    pub title: &'a str,
    pub readers: &'a str,
    pub advice: &'a str,
    /// The classes of its body, which settle its margins.
    pub class: &'a str,
}

pub struct Binder<'a> {
    title: &'a str,
    pages: Vec<Page>,
    /// Those of the index.
    rows: Vec<Markup>,
}

impl<'a> Binder<'a> {
    pub fn new(title: &'a str) -> Self {
        Self { title, pages: Vec::new(), rows: Vec::new() }
    }

    /// A page with nothing on it is left out.
    pub fn add(&mut self, Label { stem, title, readers, advice, class }: Label<'_>, body: &Markup) {
        if body.0.is_empty() {
            return;
        }
        let file = self.free_name(stem);
        self.rows.push(html! {
            td { a href=(file) { b { (title) } } small { (file) } }
            td { @if readers == EVERYONE { (readers) } @else { span.tag { (readers) } } }
            td { (advice) }
        });
        let html = document(&format!("{}: {title}", self.title), class, body);
        self.pages.push(Page { file, html });
    }

    /// Names that differ only in case, or in letters that are not ASCII, get a number.
    fn free_name(&self, stem: &str) -> String {
        let words = stem.split(|letter: char| !letter.is_ascii_alphanumeric());
        let mut stem =
            words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("-").to_lowercase();
        stem.truncate(LONGEST_STEM);
        let numbered = (2..).map(|number: u32| format!("{stem}-{number}.html"));
        let mut names = [format!("{stem}.html")].into_iter().chain(numbered);
        names.find(|name| self.pages.iter().all(|page| page.file != *name)).unwrap_or_default()
    }

    pub fn with_index(mut self, kit: Markup) -> Vec<Page> {
        let printing = html! {
            p {
                "Open each page in a browser and print it at 100%, on one side of A4 or Letter. "
                "If you mean to play, let someone else print the secret sheets: this page gives "
                "nothing away."
            }
            div.index { (table(&["Page", "Who may see it", "Printing"], self.rows)) }
        };
        let body = html! {
            (masthead(self.title, "For the host"))
            (section("What to bring", kit))
            (section("What to print", printing))
        };
        let html = document(&format!("{}: for the host", self.title), "", &body);
        self.pages.insert(0, Page { file: "index.html".to_owned(), html });
        self.pages
    }
}
