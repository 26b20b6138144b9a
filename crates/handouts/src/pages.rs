//! Which pages there are, and what goes on each.

use std::sync::Arc;

use maud::{Markup, html};
use scn_engine::{Fault, Rules};
use scn_ir::Clearance;
use scn_rulebook::Survey;

use crate::binder::{Binder, EVERYONE, Label, Page};
use crate::layout::{masthead, section};
use crate::maps::PrintedMap;
use crate::messages::{self, Message};
use crate::seats::{Recipient, recipients};
use crate::sheet::{Papers, Setting, Sheet};
use crate::{cards, counters, deck, kit, leaflet, markers, records, reference, secrets};

/// Secret rules of fewer bytes than this are set in one column.
const SHORT_SHEET: usize = 2000;

/// The host's index comes first. The same rules always give the same pages.
pub fn pages(rules: &Arc<Rules>) -> Result<Vec<Page>, Fault> {
    let survey = Survey::of(rules);
    let setting = Setting::of(&survey);
    let everyone = Papers::of(&setting, Clearance::default(), None);
    let everything = Papers::of(&setting, Clearance::referee(), None);
    let common = Sheet::for_everyone(&setting, &everyone);
    let umpire = common.for_reader(&everything);

    let charts = common.maps().map(|(id, _)| PrintedMap::of(&survey, common, id));
    let charts: Vec<_> = charts.collect::<Result<_, _>>()?;
    let kit = kit::for_the_table(common, secrets::why_an_umpire(umpire));
    let mut binder = Binder::new(&common.program.title);
    add_common_pages(&mut binder, common, &charts, &kit);
    for chart in &charts {
        let stem = format!("map-{}", common.program.name(chart.map.rule));
        add_map(&mut binder, &stem, &chart.map.title, EVERYONE, chart);
    }
    for (id, map) in umpire.maps() {
        let Some(secret) = umpire.program[map.rule].secret else { continue };
        let clearance = Clearance { secrets: [secret].into(), ..Clearance::default() };
        let papers = Papers::of(&setting, clearance, None);
        let chart = PrintedMap::of(&survey, common.for_reader(&papers), id)?;
        let readers = umpire.names(&umpire.program[secret].known_to);
        add_map(&mut binder, "referee-map-secret", "a secret one", &readers, &chart);
    }
    let messages = messages::of_the_set_up(umpire);
    for player in &recipients(umpire) {
        let readers = &match player.is_unplayed {
            true => format!("Whoever runs {}", player.title),
            false => format!("{} only", player.title),
        };
        let (title, stem) =
            (&format!("Sheet for {}", player.title), &format!("seat-{}", player.name));
        let advice = match common.live.hands_over {
            true => "Hand it over face down, once it is settled who plays this side.",
            false => "Hand it over face down.",
        };
        let clearance = survey.clearance(&player.sides);
        let papers = Papers::of(&setting, clearance, player.sides.first().copied());
        let label = Label { stem, title, readers, advice, class: "secret" };
        binder.add(label, &seat(common.for_reader(&papers), player, &messages));
    }
    let label = Label {
        stem: "referee",
        title: "The referee’s sheet",
        readers: "The referee only",
        advice: "It holds every secret.",
        class: "secret",
    };
    binder.add(label, &referee(umpire, &messages));
    Ok(binder.with_index(kit))
}

fn add_common_pages(
    binder: &mut Binder<'_>,
    sheet: Sheet<'_>,
    charts: &[PrintedMap<'_>],
    kit: &Markup,
) {
    let mut add = |stem, title, advice, class, body: Markup| {
        binder.add(Label { stem, title, readers: EVERYONE, advice, class }, &body);
    };
    let headed = |subtitle: &str, body: Markup| {
        html! { @if !body.0.is_empty() { (masthead(&sheet.program.title, subtitle)) (body) } }
    };
    add("rules", "The rules", "One for each player.", "", leaflet::rules(sheet, charts, kit));
    let advice = "One page. One for each player.";
    add("reference", "Quick reference", advice, "reference", reference::page(sheet));
    let advice = "Print on card, or glue to it. Figures and blocks can take their place.";
    let body = html! { (counters::counters(sheet)) (markers::markers(sheet)) };
    add("counters", "Counters and markers", advice, "slim", headed("Counters and markers", body));
    let body = headed("Record sheets", records::forms(sheet));
    add("records", "Record sheets", "One set for each game.", "slim", body);
    let body = headed("Unit cards", cards::cards(sheet));
    add("cards", "Unit cards", "Optional. Cut along the dashed lines.", "slim", body);
    let advice = "Print on thick paper, or sleeve them, and cut along the lines.";
    add("deck", "Cards and chits to play with", advice, "deck", deck::to_cut_out(sheet));
}

fn add_map(binder: &mut Binder<'_>, stem: &str, name: &str, readers: &str, chart: &PrintedMap<'_>) {
    let class = if chart.is_wide() { "sheet wide" } else { "sheet" };
    let advice = "To plan on, to plot hidden moves on, and to lay out the table from.";
    let title = &format!("Map: {name}");
    binder.add(Label { stem, title, readers, advice, class }, &chart.on_one_page());
    let (columns, rows) = chart.tiling();
    let advice = &match columns * rows {
        1 => "Optional: one sheet to play on.".to_owned(),
        sheets => format!(
            "Optional: {sheets} sheets to play on, {columns} across and {rows} down. Trim along \
             the frame and match the marks."
        ),
    };
    let (stem, title) = (&format!("{stem}-tiles"), &format!("Map at full size: {name}"));
    binder.add(Label { stem, title, readers, advice, class: "tiles" }, &chart.at_true_scale());
}

/// What a secret sheet ends with. Its counters start on a page of their own.
fn equipment(sheet: Sheet<'_>) -> Markup {
    let counters = counters::counters(sheet);
    html! {
        (records::forms(sheet))
        (section("Unit cards", cards::cards(sheet)))
        @if !counters.0.is_empty() { div.apart { (counters) } }
    }
}

fn seat(sheet: Sheet<'_>, player: &Recipient, messages: &[Message]) -> Markup {
    let rules = html! {
        (messages::for_reader(sheet, messages))
        (leaflet::secret_chapters(sheet))
        (secrets::places(sheet))
    };
    html! {
        p.banner { "Secret · for " (player.title) " only" }
        (masthead(&player.title, &sheet.program.title))
        (leaflet::briefs(sheet))
        @if rules.0.is_empty() {
            p.note.closing { "You have no secret rules. All of yours are in the rules for all players." }
        } @else {
            p.note.lead { "These add to the rules for all players. Do not show them to the other sides." }
            main.columns[rules.0.len() > SHORT_SHEET] { (rules) }
        }
        (section("What else you need", kit::besides(sheet)))
        (equipment(sheet))
    }
}

fn referee(sheet: Sheet<'_>, messages: &[Message]) -> Markup {
    html! {
        p.banner { "Secret · for the referee only" }
        (masthead(&sheet.program.title, "The referee’s sheet"))
        p.note.lead { "Use this beside the rules for all players. A boxed name says who else knows a rule." }
        main.columns {
            (secrets::who_knows_what(sheet))
            (section("The briefs", leaflet::briefs(sheet)))
            (messages::for_reader(sheet, messages))
            (leaflet::secret_chapters(sheet))
            (secrets::places(sheet))
            (section("What else to bring", kit::besides(sheet)))
        }
        (equipment(sheet))
    }
}
