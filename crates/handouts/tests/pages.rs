//! What each reader's pages hold.

// The helpers here are test code too, though clippy only sees that of `#[test]` functions.
#![allow(clippy::unwrap_used)]

use std::collections::BTreeMap;
use std::sync::Arc;

use scn_engine::{Rules, parse_option};
use scn_ir::*;
use scn_testing::*;

const COVE: &str = include_str!("cove.scn");

type Pages = BTreeMap<String, String>;

fn html_of(rules: &Arc<Rules>) -> Pages {
    let pages = scn_handouts::pages(rules).or_explain(rules);
    pages.into_iter().map(|page| (page.file, page.html)).collect()
}

fn text_of(rules: &Arc<Rules>) -> Pages {
    html_of(rules).into_iter().map(|(file, html)| (file, text(&html))).collect()
}

fn with(rules: &Rules, options: &[(&str, &str)]) -> Arc<Rules> {
    let mut values = rules.options.clone();
    for (name, text) in options {
        let (option, value) = parse_option(&rules.program, name, text).unwrap();
        values[option.index()] = value;
    }
    Rules::new(rules.program.clone(), values).unwrap()
}

/// The words of a page's body, with a line for each block.
fn text(html: &str) -> String {
    let mut text = String::new();
    for piece in html.split_once("<body").unwrap().1.split('<') {
        let (tag, words) = piece.split_once('>').unwrap();
        match tag.split(' ').next().unwrap() {
            "h1" | "h2" | "h3" | "p" | "li" | "tr" | "small" | "dt" => text.push('\n'),
            "td" | "th" | "dd" => text.push_str(" | "),
            _ => {}
        }
        text.push_str(&words.replace('\n', " "));
    }
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    let text = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}

/// Only letters and digits count, so that no change of case or spacing hides a match.
fn squeezed(text: &str) -> String {
    text.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Each secret text, and the sides that may read it. None means whoever the row is `secret to`.
fn secrets(program: &Program) -> Vec<(String, Option<Vec<SideId>>)> {
    let knowers = |secret: SecretId| program[secret].known_to.clone();
    let mut secrets = Vec::new();
    for rule in &program.rules {
        let Some(secret) = rule.secret else { continue };
        secrets.push((rule.doc.clone(), Some(knowers(secret))));
        // A name of one word could be in anyone's prose, and all `victory` blocks have one name.
        if rule.name.contains([' ', '_'])
            && !rule.name.contains(':')
            && rule.class != RuleClass::Victory
        {
            secrets.push((rule.name.clone(), Some(knowers(secret))));
        }
    }
    for brief in &program.briefs {
        let readers = brief.to.clone().or(brief.secret.map(knowers));
        secrets.extend(readers.map(|readers| (brief.text.clone(), Some(readers))));
    }
    for handler in &program.handlers {
        if let Reaction::Points { table, .. } = &handler.reaction
            && table.rows.iter().all(|row| row.result.secret_to.is_some())
        {
            let Rule { name, doc, .. } = &program[handler.rule];
            secrets.extend([name, doc].map(|words| (words.clone(), None)));
        }
    }
    secrets.retain(|(words, _)| !words.is_empty());
    secrets
}

#[test]
fn each_secret_of_a_bundled_scenario_is_on_the_sheets_of_all_who_know_it_and_no_other() {
    let (mut sought, mut found) = (0, 0);
    for (name, rules) in scenarios() {
        let (program, common) =
            (&rules.known_to(Clearance::referee()), rules.known_to(Clearance::default()));
        let pages: Pages =
            text_of(rules).into_iter().map(|(file, it)| (file, squeezed(&it))).collect();
        let open = common.rules.iter();
        let open_docs = open.flat_map(|it| [it.name.as_str(), it.doc.as_str()]);
        let open_prose = squeezed(&open_docs.collect::<String>());
        for (words, knowers) in secrets(program) {
            let key = squeezed(&words);
            // The author may have used a secret rule's name as plain words elsewhere.
            if knowers.is_some() && open_prose.contains(&key) {
                continue;
            }
            let may_read = |file: &str| match &knowers {
                _ if file == "referee.html" => true,
                None => file.starts_with("seat-"),
                Some(sides) => sides.iter().any(|&side| {
                    file == format!("seat-{}.html", program.side_name(side).to_lowercase())
                }),
            };
            for (file, _) in pages.iter().filter(|(_, text)| text.contains(&key)) {
                assert!(may_read(file), "{name}: {file} has {words:?}");
                assert!(
                    pages["referee.html"].contains(&key),
                    "{name}: the referee lacks {words:?}"
                );
            }
            // Shorter words are names, which are printed only as titles.
            if key.len() < 30 {
                continue;
            }
            sought += 1;
            if pages["referee.html"].contains(&key) {
                found += 1;
                let sheets = pages.iter().filter(|(file, _)| knowers.is_some() && may_read(file));
                for (file, text) in sheets {
                    assert!(text.contains(&key), "{name}: {file} lacks {words:?}");
                }
            }
        }
    }
    // The rest are unlisted, or rules that the default options switch off.
    assert!(sought > 60 && found * 10 > sought * 8, "{found} of {sought}");
}

fn pages_with(pages: &Pages, words: &str) -> Vec<String> {
    let found = pages.iter().filter(|(_, text)| text.contains(words));
    found.map(|(file, _)| file.replace(".html", "")).collect()
}

#[test]
fn each_form_of_secret_is_on_the_sheets_of_those_who_know_it() {
    let pages = text_of(&compile(COVE));
    assert_eq!(pages_with(&pages, "third boat"), ["referee", "seat-smugglers"]);
    for words in ["urncoat", "for a guinea", "Bribe"] {
        assert_eq!(pages_with(&pages, words), ["referee", "seat-watch"], "{words}");
    }
    assert_eq!(pages_with(&pages, "Curse"), ["referee"]);
}

#[test]
fn a_private_message_of_the_set_up_is_on_the_sheets_of_those_who_hear_it() {
    let whispers = "setup {\nsay to Watch \"The signal is {nights} flashes.\"\n\
                    secretly to Smugglers { say \"The tide turns at two.\" }\n\
                    if moon { say to Watch \"A boat shows.\" }\n\
                    if d6 == 1 { say to Watch \"A dog barks.\" }\n}";
    let pages = text_of(&compile(&format!("{COVE}\n{whispers}")));
    assert_eq!(pages_with(&pages, "The signal is 4 flashes."), ["referee", "seat-watch"]);
    assert_eq!(pages_with(&pages, "The tide turns"), ["referee", "seat-smugglers"]);
    for words in ["A boat shows", "A dog barks", "keel grates"] {
        assert_eq!(pages_with(&pages, words), [""; 0], "{words}");
    }
}

#[test]
fn a_secret_row_goes_to_the_one_player_whom_the_options_give_it() {
    for players in ["1", "4", "12"] {
        let pages = text_of(&with(scenario("troy"), &[("players", players)]));
        let force = pages["index.html"].lines().find(|line| line.contains("Neoptolemus")).unwrap();
        let leader = format!("seat-player{}", numbers(&force.replace('.', " "))[0]);
        assert_eq!(pages_with(&pages, "Unseemly mercy"), ["referee", &leader]);
    }
}

#[test]
fn what_the_options_switch_off_is_left_out() {
    let thief = |options| text_of(&with(scenario("thief"), options));
    let (plain, full) = (
        thief(&[]),
        thief(&[("artifact", "true"), ("bought_decoys", "true"), ("empire_gold", "20")]),
    );
    for words in ["Buy a decoy", "who has the charm", "fourteen"] {
        assert_eq!(pages_with(&plain, words), [""; 0], "{words}");
        assert!(!pages_with(&full, words).is_empty(), "{words}");
    }
}

#[test]
fn the_pages_of_a_small_scenario() {
    let pages = text_of(&compile(COVE));
    let pages = pages.iter().map(|(file, text)| format!("==== {file}\n{text}\n"));
    insta::assert_snapshot!(pages.collect::<String>());
}

fn attribute<'a>(html: &'a str, after: &str, name: &str) -> &'a str {
    let rest = html.split_once(after).unwrap().1.split_once(&format!("{name}=\"")).unwrap().1;
    rest.split('"').next().unwrap()
}

fn numbers(text: &str) -> Vec<f64> {
    let words = text.split(|letter: char| !letter.is_ascii_digit() && !".-".contains(letter));
    words.filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn tiles_are_true_to_the_inch_and_cover_the_table() {
    let html = &html_of(&compile(COVE))["map-cove-tiles.html"];
    let inches_in_a_pixel = numbers(attribute(html, "id=\"ground\"", "transform"))[0];
    let mut view = scn_engine::Game::new(compile(COVE), scn_engine::Journal::off())
        .view(scn_engine::Reader::Spectator);
    view.units.clear();
    let ground = scn_render::svg::board(&view).ground.unwrap();
    assert!(html.contains(&ground.markup));
    let landing = ground.sites[0].middle;
    assert!((landing.0 * inches_in_a_pixel - 10.5).abs() < 0.01);
    assert!((landing.1 * inches_in_a_pixel - 5.0).abs() < 0.01);

    let mut windows = Vec::new();
    for tile in html.split("<div class=\"tile\">").skip(1) {
        let size = |after| ["width", "height"].map(|name| numbers(attribute(tile, after, name))[0]);
        // The outer picture has one unit to the inch, and so has the window on the map inside it.
        assert!(attribute(tile, "<svg class", "width").ends_with("in"));
        assert_eq!(size("<svg class"), numbers(attribute(tile, "<svg class", "viewBox"))[2..]);
        let window = numbers(attribute(tile, "><svg width", "viewBox"));
        assert_eq!(size("\"><svg"), window[2..]);
        windows.push(window.iter().map(|inches| inches.round() as u32).collect::<Vec<_>>());
    }
    let rows =
        [[0, 0, 7, 9], [7, 0, 7, 9], [14, 0, 6, 9], [0, 9, 7, 1], [7, 9, 7, 1], [14, 9, 6, 1]];
    assert_eq!(windows, rows);
}

#[test]
fn hostile_text_stays_text() {
    let attack = "</style></title></svg><script>alert(1)</script><img src=x>";
    let mut source = COVE.to_owned();
    let places = [
        "The Cove",
        "land a cargo",
        "third boat",
        "the landing",
        "Weather",
        "Fog",
        "Dawn",
        "Bribe",
        "turncoat",
        "beach",
        "guinea",
    ];
    for words in places {
        source = edited(&source, words, &format!("{attack}{words}"));
    }
    let source = edited(
        &source,
        "side Smugglers, Watch",
        &format!("side Smugglers \"{attack}\"\nside Watch"),
    );
    let pages = html_of(&compile(&source));
    for (file, html) in &pages {
        assert!(!html.contains("<script") && !html.contains("<img"), "{file}");
        assert!(html.contains("&lt;script&gt;"), "{file}");
    }
}

#[test]
fn seats_get_safe_and_different_file_names() {
    let long = "L".repeat(300);
    let source = format!(
        "scenario \"Names\"\nside Red \"../../red\"\nside RED, Referee, Index, {long}\n\
         victory {{ ending \"End\" after 1 turns }}\nturn {{ rest }}\nphase rest {{}}"
    );
    let files: Vec<String> = html_of(&compile(&source)).into_keys().collect();
    let long = format!("seat-{}.html", "l".repeat(43));
    for file in ["seat-red.html", "seat-red-2.html", "seat-referee.html", "seat-index.html", &long]
    {
        assert!(files.iter().any(|it| it == file), "{file} is not in {files:?}");
    }
}

#[test]
fn an_inch_mark_in_a_brief_does_not_publish_a_secret_way_to_win() {
    let twist = "brief \"\"\"\n  The ford is 6\" wide.\n  \"\"\"\nsecret twist to Watch { victory {\n\
                 /// The traitor settles it.\nwinner Watch\n} }";
    let pages = text_of(&compile(&format!("{COVE}\n{twist}")));
    assert_eq!(pages_with(&pages, "The traitor settles it."), ["referee", "seat-watch"]);
    assert!(pages["rules.html"].contains("the referee says"), "{}", pages["rules.html"]);
}

#[test]
fn a_secret_extension_is_on_the_sheets_of_those_who_know_it() {
    let plot = "secret plot to Watch {\n/// The sand is soft.\n\
                extend action \"Land\" { requires turn < 8181 }\n\
                extend phase night { award 9191 to Watch for \"vigil\" }\n\
                extend unit Man { speed 6161in }\n}";
    let pages = text_of(&compile(&format!("{COVE}\n{plot}")));
    for words in ["The sand is soft.", "9191", "6161"] {
        assert_eq!(pages_with(&pages, words), ["referee", "seat-watch"], "{words}");
    }
    assert!(pages["cards.html"].contains("6in"), "{}", pages["cards.html"]);
}

#[test]
fn the_start_of_a_secret_field_is_on_the_sheet_of_its_owner() {
    let chest = "unit Chest { gold: int secret }\nunit Hoard: Chest { gold 8675 }\n\
                 setup { create Hoard for Smugglers }\non turn_end { if (the Hoard).gold > 1 { nothing } }";
    let pages = text_of(&compile(&format!("{COVE}\n{chest}")));
    assert_eq!(pages_with(&pages, "8675"), ["referee", "seat-smugglers"]);
}

#[test]
fn the_doc_comment_of_a_set_up_in_secret_is_for_those_who_are_told() {
    let pages = text_of(scenario("egypt-raid"));
    assert_eq!(pages_with(&pages, "lie in ambush in the ruin"), ["referee", "seat-dead"]);
}

const COUNTERS: &str = r#"
scenario "Counters"
side Red, Blue
unit Rifles "rifles" {
  attack: int = 4
  reduced: bool
  counter { factors "{attack}!", reduced when reduced }
}
unit Tanks "tanks": Rifles { attack 8 }
unit Guns "guns": Rifles { attack 6 }
unit Untried "untried": Rifles
unit Guards "guards": Rifles { attack 10, masked as Untried }
modifier "Reduced" for u: Rifles when u.reduced { attack -= 1 }
modifier "Zeal" for u: Rifles when turn > 0 { attack += 50 }
setup {
  repeat 2 times { create Rifles for Red }
  create Guards for Red
  create Rifles for Blue
}
turn { fighting }
phase fighting {
  if turn == 3 { repeat 2 times { create Tanks for Blue } }
  if d100 + d100 == 2 { create Guns for Blue }
  for u in Rifles { u.reduced = choose "Break?" by Red }
}
secret relief to Blue {
  on turn_end when turn == 2 { repeat 3 times { create Rifles for Blue } }
}
victory {
  ending "Rout" when turn == 1
  ending "Dusk" after 4 turns drawn
}
"#;

/// The words on each piece of a page: its front, and then its back.
fn counters_on(html: &str) -> Vec<String> {
    let words = |cut: &str| {
        let cut = cut.split("<h").next().unwrap().split("<p ").next().unwrap();
        let texts = cut.split('<').filter_map(|part| Some(part.split_once('>')?.1.trim()));
        texts.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ").replace('\u{a0}', " ")
    };
    html.split("<div class=\"cut\"><div class=\"front\"").skip(1).map(words).collect()
}

#[test]
fn each_reader_gets_the_counters_that_they_know_of_with_both_sides() {
    let pages = html_of(&compile(COUNTERS));
    let on = |page: &str| counters_on(&pages[page]);
    let (rifles, tanks, guards) =
        ("rifles 4! rifles 3!", "tanks 8! tanks 7!", "guards 10! guards 9!");
    assert_eq!(
        on("counters.html"),
        [rifles, rifles, rifles, tanks, tanks, "guns 6! guns 5!", "Guards Attack 10", "Turn"]
    );
    assert_eq!(on("seat-red.html"), [guards, "untried ?!"]);
    assert_eq!(on("seat-blue.html"), [rifles; 3]);
    assert_eq!(on("referee.html"), [guards, "untried ?!", rifles, rifles, rifles]);
}

const SIEGE: &str = r#"
scenario "The Siege"
side Town { purse: int = 7, plan: int secret }
side Host
unit Man "man" { price: int = 1, wounds: int, shaken: bool, unlisted counted: bool }
unit Archer "archer": Man { price 2 }
unit Knight "knight": Man { price 3 }
unit Porter "porter": Man
unit Sapper "sapper": Man { hidden }
terrain Field "field"
map Walls of hexes {
  | . . .
  ".": Field
}
track hunger in 0..4

setup { play muster }
setup { repeat 2 times { create Sapper for Host at A1 } }
phase muster { Town may act repeatedly }
action "Hire" in muster {
  pick sort from [Archer, Knight] where it.price <= Town.purse
  requires sort != Knight or no(Knight) else "the town has its knight"
  Town.purse -= sort.price
  create sort for Town at C1
}
schedule "The host" for Host {
  start: 2 Man at A1
  turn 2, 4: d3 Man at A1
}

turn { night }
phase night {
  for army in sides simultaneously { army.plan = choose "Plan" by army from 1..2 }
  if turn == 1 { repeat 2 times { create Porter for Town at C1 } }
  hunger += 1
  for m in Man where not m.counted and not m.shaken and m.wounds < Town.plan {
    m.wounds += (1 when d10 + 1 > d10 + (if false then d20 else 0))
    m.shaken = d[1, 1, 2] == 2
    m.counted = true
  }
}
victory {
  points "Patience" to Host on turn_end: hunger
  ending "Winter" after 5 turns
}
"#;

fn line_with<'a>(page: &'a str, start: &str) -> &'a str {
    page.lines().find(|line| line.starts_with(start)).unwrap_or(page)
}

#[test]
fn units_are_counted_from_the_rules_where_they_say_and_else_estimated() {
    let pages = text_of(&compile(SIEGE));
    let index = &pages["index.html"];
    assert_eq!(line_with(index, "Pieces for Host"), "Pieces for Host. 8 × man.");
    assert_eq!(
        line_with(index, "Pieces for Town"),
        "Pieces for Town. As the player chooses, up to: 3 × archer, 1 × knight. The side starts \
         with at most 3 in all. An estimate, from 12 trial games: 2 × porter."
    );
    assert_eq!(pages_with(&pages, "2 × sapper"), ["referee", "seat-host"]);
    let counters = counters_on(&html_of(&compile(SIEGE))["counters.html"]);
    let count = |name: &str| counters.iter().filter(|it| it.starts_with(name)).count();
    assert_eq!(["Man", "Archer", "Knight", "Porter"].map(count), [8, 3, 1, 2]);
}

#[test]
fn the_list_has_the_dice_and_asks_for_an_umpire_only_if_one_is_needed() {
    let index = &text_of(&compile(SIEGE))["index.html"];
    assert_eq!(
        line_with(index, "People"),
        "People. 2 players, and an umpire to keep track of hidden units. The referee’s sheet lists \
 anything more to bring."
    );
    assert_eq!(
        line_with(index, "Dice"),
        "Dice. 1 × d3 (half a d6, rounded up); 1 × d3 marked 1, 1, 2; 2 × d10."
    );
    let open = text_of(&compile(&edited(SIEGE, "{ hidden }", "")));
    assert_eq!(line_with(&open["index.html"], "People"), "People. 2 players. No umpire is needed.");
    let cove = &text_of(&compile(COVE))["index.html"];
    assert_eq!(line_with(cove, "Table"), "Table. 20in by 10in (51cm by 25cm).");
}

#[test]
fn what_changes_has_a_marker_or_a_box_and_bookkeeping_has_neither() {
    let pages = text_of(&compile(SIEGE));
    let (counters, records) = (&pages["counters.html"], &pages["records.html"]);
    assert!(counters.contains("Shaken") && counters.contains("Hunger"), "{counters}");
    for words in ["+ Host", "Winter", "Hunger", "Patience", "Purse", "| Host | Wounds", "| Man 8"] {
        assert!(records.contains(words), "{words} is not in {records}");
    }
    assert_eq!(records.matches("+ Host").count(), 2);
    assert!(!records.contains("Plan") && !records.contains("Sapper"), "{records}");
    assert_eq!(pages_with(&pages, "Counted"), [""; 0]);
    assert_eq!(pages_with(&pages, "Written orders"), ["seat-host", "seat-town"]);
    assert_eq!(pages_with(&pages, "Where it is"), ["seat-host"]);
}

#[test]
fn a_value_that_each_new_unit_is_given_is_not_printed_as_its_kinds() {
    let decoy = "unit Decoy \"decoy\": Man { speed 77in }\n\
                 setup { let d = create Decoy for Watch; d.speed = 9in }\n\
                 on turn_end { for d in Decoy where d.speed > 1in { remove d } }";
    let pages = text_of(&compile(&format!("{COVE}\n{decoy}")));
    assert!(pages["cards.html"].contains("Decoy") && !pages["cards.html"].contains("77in"));
}

#[test]
fn values_that_a_rule_gives_to_some_new_units_have_boxes_for_those_alone() {
    let source = "scenario \"Levy\"\nside Red, Blue\n\
                  unit Man \"man\" { grit: int = 2 }\nunit Recruit \"recruit\": Man\n\
                  procedure enrol(sort: kind of Man) { let m = create sort for Red; m.grit = d6 }\n\
                  setup { enrol(Recruit); create Man for Blue }\n\
                  turn { rest }\nphase rest { remove Man where it.grit < turn }\n\
                  victory { ending \"End\" after 3 turns }";
    let records = &text_of(&compile(source))["records.html"];
    assert!(records.ends_with("| Red | Grit\n| Recruit 1 |"), "{records}");
}

#[test]
fn a_box_starts_with_what_the_set_up_always_leaves_in_it() {
    let more = "extend side { morale: int = 61 }\n\
                extend unit Man { ammunition: int = 71, luck: int = 81 }\n\
                setup { for m in Man { m.ammunition = 72; m.luck += d6 }; Host.morale += d6 }\n\
                on turn_end { for m in Man where m.luck > Host.morale { m.ammunition -= 1 } }";
    let records = text_of(&compile(&format!("{SIEGE}\n{more}")))["records.html"].replace('\n', " ");
    assert!(records.contains("| Man 2 | | 72 | | Man 3 | | 71 | 81 |"), "{records}");
    assert!(records.contains("| Morale | | Units"), "{records}");
}

#[test]
fn what_one_side_gets_in_private_does_not_take_the_others_units_off_the_list() {
    let more = "phase relief { secretly to Host { create random([Archer, Knight]) for Host } }\n\
                setup { play relief }";
    let pages = text_of(&compile(&format!("{SIEGE}\n{more}")));
    assert!(line_with(&pages["index.html"], "Pieces for Town").contains("3 × archer"));
    assert_eq!(line_with(&pages["index.html"], "Pieces for Host"), "Pieces for Host. 8 × man.");
    assert!(line_with(&pages["seat-host.html"], "Pieces for Host").contains("1 × knight"));
}

#[test]
fn a_state_of_one_named_place_has_one_marker() {
    let more = "extend terrain Beach { mined: bool }\n\
                on turn_end when not Landing.mined { Landing.mined = true }";
    let source = edited(COVE, "to (14, 8) }", "to (14, 8)\nBeach box (1, 2) to (3, 8) }");
    let counters = &text_of(&compile(&format!("{source}\n{more}")))["counters.html"];
    assert_eq!(counters.matches("Mined").count(), 1, "{counters}");
}

#[test]
fn the_scenarios_own_tests_change_no_page() {
    let test = "test \"porters\" { create Porter for Town at A1; create Knight for Host at A1 }";
    assert!(html_of(&compile(SIEGE)) == html_of(&compile(&format!("{SIEGE}\n{test}"))));
}

#[test]
fn a_place_that_sides_can_hold_has_markers_for_each() {
    let more = "extend terrain Field { holder: side }\n\
                on turn_end { for m in Man where m.place.holder is none { m.place.holder = m.side } }";
    let counters = &text_of(&compile(&format!("{SIEGE}\n{more}")))["counters.html"];
    assert_eq!(["Holder: Town", "Holder: Host"].map(|it| counters.matches(it).count()), [3, 3]);
}

#[test]
fn no_counter_or_list_tells_how_many_masked_units_of_a_kind_there_are() {
    let with = |guards: &str| {
        let more = format!("repeat {guards} times {{ create Guards for Red }}");
        html_of(&compile(&edited(COUNTERS, "create Guards for Red", &more)))
    };
    let (few, many) = (with("1"), with("5"));
    for page in ["index.html", "counters.html", "records.html", "cards.html"] {
        assert_eq!(few[page], many[page], "{page}");
    }
    assert_ne!(few["seat-red.html"], many["seat-red.html"]);
}
