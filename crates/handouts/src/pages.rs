//! Puts the sections together as pages, and lists them in an index.

use maud::{Markup, html};
use scn_engine::Fault;
use scn_ir::{Clearance, MapId, Owner};

use crate::layout::{document, masthead, paragraphs, section, table};
use crate::maps::PrintedMap;
use crate::seats::{Recipient, recipients};
use crate::sections::{
    cards, counters, deck, details, dice, play, profiles, records, secrets, setting, special,
    tabulated, victory,
};
use crate::sheet::Sheet;
use crate::survey::Survey;

/// Room is left for a prefix, a number and the ending within any file system's limit.
const LONGEST_STEM: usize = 48;

/// A file of HTML that needs no other.
pub struct Page {
    /// Lower-case ASCII letters, digits and hyphens, then `.html`. No two are alike.
    pub file: String,
    pub html: String,
}

pub fn all(survey: &Survey) -> Result<Vec<Page>, Fault> {
    let everyone = survey.papers(Clearance::default(), None);
    let common = Sheet::for_everyone(&survey.facts, &everyone);
    let everything = survey.papers(Clearance::referee(), None);
    let umpire = common.for_reader(&everything);
    let mut binder = Binder { title: &common.program.title, pages: Vec::new(), rows: Vec::new() };
    binder.add("rules", "The rules", "Everyone", "One for each player.", "", &rules(common));
    let cards = cards::cards(common);
    if !cards.0.is_empty() {
        let body = html! { (masthead(binder.title, "Unit cards")) (cards) };
        binder.add("cards", "Unit cards", "Everyone", "Cut along the dashed lines.", "", &body);
    }
    let deck = deck::to_cut_out(common);
    if !deck.0.is_empty() {
        let advice = "Print on one side of thick paper, or sleeve them, and cut along the lines.";
        binder.add("deck", "Cards and chits to play with", "Everyone", advice, "deck", &deck);
    }
    let counters = counters::counters(common);
    if !counters.0.is_empty() {
        let body = html! { (masthead(binder.title, "Counters")) (counters) };
        binder.add("counters", "Counters", "Everyone", "Print on card, or glue to it.", "", &body);
    }
    for id in (0..umpire.program.maps.len()).map(MapId::new) {
        let rule = umpire.program[id].rule;
        match umpire.program[rule].secret {
            _ if !umpire.is_live(rule) => {}
            None => {
                let chart = PrintedMap::of(survey, common, id)?;
                let stem = format!("map-{}", common.program.name(rule));
                binder.add_map(&stem, &chart.map.title, "Everyone", &chart);
            }
            Some(secret) => {
                let clearance = Clearance { secrets: [secret].into(), ..Clearance::default() };
                let papers = survey.papers(clearance, None);
                let chart = PrintedMap::of(survey, common.for_reader(&papers), id)?;
                let readers = umpire.names(&umpire.program[secret].known_to);
                binder.add_map("referee-map-secret", "a secret one", &readers, &chart);
            }
        }
    }
    let advice = "One for the table. It spells out what the rules only sum up.";
    binder.add("details", "The rules step by step", "Everyone", advice, "", &fine_print(common));
    for player in &recipients(umpire) {
        let readers = match player.is_unplayed {
            true => format!("Whoever runs {}", player.title),
            false => format!("{} only", player.title),
        };
        let (title, stem) =
            (format!("Sheet for {}", player.title), format!("seat-{}", player.name));
        let advice = match survey.facts.live.hands_over {
            true => "Hand it over face down, once it is settled who plays this side.",
            false => "Hand it over face down.",
        };
        let papers = survey.papers(survey.clearance(&player.sides), player.sides.first().copied());
        let body = seat(common.for_reader(&papers), player);
        binder.add(&stem, &title, &readers, advice, "secret", &body);
    }
    let (advice, body) = ("It holds every secret.", referee(umpire));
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

    fn add_map(&mut self, stem: &str, title: &str, readers: &str, chart: &PrintedMap<'_>) {
        let class = if chart.is_wide() { "sheet wide" } else { "sheet" };
        let advice = "To plan on, to plot hidden moves on, and to lay out the table from.";
        self.add(stem, &format!("Map: {title}"), readers, advice, class, &chart.on_one_page());
        let (columns, rows) = chart.tiling();
        let advice = format!(
            "Optional: {} sheets to play on, {columns} across and {rows} down. Print on one side, \
             trim along the frame and match the marks.",
            columns * rows
        );
        let (stem, title) = (format!("{stem}-tiles"), format!("Map at full size: {title}"));
        self.add(&stem, &title, readers, &advice, "tiles", &chart.at_true_scale());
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
        (tabulated::schedules(sheet))
        (setting::options(sheet))
        (play::sequence(sheet))
        (play::actions(sheet))
        (deck::rules(sheet))
        (special::rules(sheet))
        (special::additions(sheet))
        (section("Reading the unit cards", cards::meanings(sheet, Owner::Unit)))
        (profiles::tables(sheet))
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

fn seat(sheet: Sheet<'_>, player: &Recipient) -> Markup {
    html! {
        p.banner { "Secret · for " (player.title) " only" }
        (masthead(&player.title, &sheet.program.title))
        (setting::briefs(sheet))
        main { (setting::sides(sheet)) (chapters(sheet)) }
        (section("Secret units", cards::cards(sheet)))
        (section("Secret counters", counters::counters(sheet)))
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
        (section("Secret counters", counters::counters(sheet)))
        (secret_details(sheet))
        div.records { (records::records(sheet)) }
    }
}
