//! Puts the sections together as pages, and lists them in an index.

use maud::{Markup, html};
use scn_engine::Fault;
use scn_ir::Owner;

use crate::Page;
use crate::layout::{document, masthead, paragraphs, section, table};
use crate::maps::Chart;
use crate::seats::{Hand, hands};
use crate::sections::{cards, details, dice, play, records, secrets, setting, special, victory};
use crate::sheet::{Audience, Book, Sheet};

/// Room is left for a prefix, a number and the ending within any file system's limit.
const LONGEST_STEM: usize = 48;

pub fn all(book: &Book<'_>) -> Result<Vec<Page>, Fault> {
    let mut binder = Binder { title: &book.program.title, pages: Vec::new(), rows: Vec::new() };
    let (common, hands) = (book.sheet(Audience::Everyone), hands(book));
    binder.add("rules", "The rules", "Everyone", "One for each player.", "", &rules(common));
    let cards = cards::cards(common);
    if !cards.0.is_empty() {
        let body = html! { (masthead(binder.title, "Unit cards")) (cards) };
        binder.add("cards", "Unit cards", "Everyone", "Cut along the dashed lines.", "", &body);
    }
    for (index, map) in book.program.maps.iter().enumerate() {
        if book.is_live(map.rule) {
            binder.add_map(book, &Chart::of(book, index)?);
        }
    }
    let advice = "One for the table. It spells out what the rules only sum up.";
    binder.add("details", "The rules step by step", "Everyone", advice, "", &fine_print(common));
    for hand in &hands {
        let readers = match hand.is_unplayed {
            true => format!("Whoever runs {}", hand.title),
            false => format!("{} only", hand.title),
        };
        let (title, stem) = (format!("Sheet for {}", hand.title), format!("seat-{}", hand.name));
        let advice = match book.live.hands_over {
            true => "Hand it over face down, once it is settled who plays this side.",
            false => "Hand it over face down.",
        };
        binder.add(&stem, &title, &readers, advice, "secret", &seat(book, hand));
    }
    let (advice, body) = ("It holds every secret.", referee(book.sheet(Audience::Referee)));
    binder.add("referee", "The referee’s sheet", "The referee only", advice, "secret", &body);
    Ok(binder.with_index())
}

struct Binder<'a> {
    title: &'a str,
    pages: Vec<Page>,
    /// Those of the index.
    rows: Vec<Markup>,
}

impl Binder<'_> {
    fn add(
        &mut self,
        stem: &str,
        title: &str,
        readers: &str,
        advice: &str,
        class: &str,
        body: &Markup,
    ) {
        let file = self.free_name(stem);
        self.rows.push(html! {
            td { a href=(file) { b { (title) } } small { (file) } }
            td { @if readers == "Everyone" { (readers) } @else { span.tag { (readers) } } }
            td { (advice) }
        });
        let html = document(&format!("{}: {title}", self.title), class, body);
        self.pages.push(Page { file, html });
    }

    fn add_map(&mut self, book: &Book<'_>, chart: &Chart<'_>) {
        let (rule, common) = (&book.program[chart.map.rule], book.sheet(Audience::Everyone));
        let is_secret = rule.secret.is_some();
        let (name, title, readers) = match rule.secret {
            None => (rule.name.as_str(), chart.map.title.as_str(), "Everyone".to_owned()),
            Some(secret) => {
                ("secret", "a secret one", common.names(&book.program[secret].known_to))
            }
        };
        let class = if chart.is_wide() { "sheet wide" } else { "sheet" };
        let stem = format!("{}-{name}", if is_secret { "referee-map" } else { "map" });
        let advice = "To plan on, to plot hidden moves on, and to lay out the table from.";
        self.add(&stem, &format!("Map: {title}"), &readers, advice, class, &chart.on_one_page());
        let (columns, rows) = chart.tiling();
        let advice = format!(
            "Optional: {} sheets to play on, {columns} across and {rows} down. Print on one side, \
             trim along the frame and match the marks.",
            columns * rows
        );
        let (stem, title) = (format!("{stem}-tiles"), format!("Map at full size: {title}"));
        self.add(&stem, &title, &readers, &advice, "tiles", &chart.at_true_scale());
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

    fn with_index(mut self) -> Vec<Page> {
        let body = html! {
            (masthead(self.title, "For the host: what to print"))
            p.story {
                "Open each page in a browser and print it at 100%, on A4 or Letter. If you mean to "
                "play, let someone else print the secret sheets: this page gives nothing away."
            }
            div.index { (table(&["Page", "Who may see it", "Printing"], self.rows)) }
        };
        let html = document(&format!("{}: what to print", self.title), "", &body);
        self.pages.insert(0, Page { file: "index.html".to_owned(), html });
        self.pages
    }
}

fn chapters(sheet: Sheet<'_>) -> Markup {
    html! {
        (setting::options(sheet))
        (play::sequence(sheet))
        (play::actions(sheet))
        (special::rules(sheet))
        (section("Reading the unit cards", cards::meanings(sheet, Owner::Unit)))
        (setting::terrain(sheet))
        (dice::tables(sheet))
        (victory::victory(sheet))
    }
}

fn rules(sheet: Sheet<'_>) -> Markup {
    html! {
        (masthead(&sheet.program.title, "Rules for all players"))
        div.story { (paragraphs(&sheet.program.story)) }
        (setting::briefs(sheet))
        main.columns { (setting::sides(sheet)) (chapters(sheet)) }
        p.note.closing { "“The rules step by step” has the exact working of each rule and each term in italics." }
    }
}

fn fine_print(sheet: Sheet<'_>) -> Markup {
    html! {
        (masthead(&sheet.program.title, "The rules step by step"))
        p.note {
            "Words in " i { "italics" } " are a value on a card, a marker, a roll in the rules, or "
            "a term from the list at the end. Values in brackets after a term are what it is given."
        }
        main.columns.fine { (details::details(sheet)) }
    }
}

fn secret_details(sheet: Sheet<'_>) -> Markup {
    let details = section("The secret rules step by step", details::details(sheet));
    html! { @if !details.0.is_empty() { div.columns.fine { (details) } } }
}

fn seat(book: &Book<'_>, hand: &Hand) -> Markup {
    let sheet = book.sheet(Audience::Player(&hand.sides));
    html! {
        p.banner { "Secret · for " (hand.title) " only" }
        (masthead(&hand.title, &book.program.title))
        (setting::briefs(sheet))
        main { (setting::sides(sheet)) (chapters(sheet)) }
        (section("Secret units", cards::cards(sheet)))
        (secret_details(sheet))
        p.note.closing { "Everything else is in the rules for all players." }
    }
}

fn referee(sheet: Sheet<'_>) -> Markup {
    html! {
        p.banner { "Secret · for the referee only" }
        (masthead(&sheet.program.title, "The referee’s sheet"))
        p.note { "Use this beside the rules for all players. A boxed name says who else knows a rule." }
        main.columns {
            (secrets::who_knows_what(sheet))
            (section("The briefs", setting::briefs(sheet)))
            (setting::sides(sheet))
            (secrets::set_up(sheet))
            (chapters(sheet))
        }
        (section("Secret units", cards::cards(sheet)))
        (secret_details(sheet))
        div.records { (records::records(sheet)) }
    }
}
