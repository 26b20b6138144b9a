//! What each reader's rulebook says.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

use std::sync::Arc;

use scn_engine::Rules;
use scn_ir::Clearance;
use scn_rulebook::{Book, Entry, Style, Subject, Survey, wordless};
use scn_testing::cases::framed;
use scn_testing::{compile, read};

/// `settings` are as `--set` takes them.
fn rules(source: &str, settings: &[&str]) -> Arc<Rules> {
    let program = compile(&framed(source)).program.clone();
    let mut options = program.default_options();
    for (name, value) in settings.iter().map(|setting| setting.split_once('=').unwrap()) {
        let index = program.options.iter().position(|it| program.name(it.rule) == name).unwrap();
        options[index] =
            scn_engine::parse_plain(&program, &program.options[index].ty, value).unwrap();
    }
    Rules::new(program, options).unwrap()
}

/// That of a side, of the referee, or with an empty name of everyone.
fn book_of(rules: &Arc<Rules>, reader: &str) -> Book {
    let survey = Survey::of(rules);
    let clearance = match reader {
        "" => Clearance::default(),
        "referee" => Clearance::referee(),
        side => survey.clearance(&[rules.party_named(side).unwrap()]),
    };
    Book::of(&survey, &survey.known_to(clearance))
}

fn book(source: &str, settings: &[&str]) -> Book {
    book_of(&rules(source, settings), "")
}

fn find<'b>(book: &'b Book, title: &str) -> Option<&'b Entry> {
    book.chapters.iter().flat_map(|chapter| &chapter.entries).find(|entry| entry.title == title)
}

#[track_caller]
fn words(book: &Book, title: &str) -> String {
    let entry = find(book, title).unwrap_or_else(|| panic!("no {title} in {book:#?}"));
    entry.text.iter().map(|paragraph| &*paragraph.words).collect::<Vec<_>>().join(" | ")
}

#[track_caller]
fn rows(book: &Book, title: &str) -> Vec<String> {
    let table = find(book, title).unwrap().table.as_ref().unwrap();
    [&table.headings].into_iter().chain(&table.rows).map(|row| row.join(" | ")).collect()
}

fn everything(book: &Book) -> String {
    serde_json::to_string(book).unwrap()
}

fn cove(settings: &[&str]) -> Book {
    let page = read("docs/rulebook.md");
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|it| it.strip_prefix("scn\n"));
    book(&blocks.collect::<String>(), settings)
}

#[test]
fn it_starts_with_how_to_win_then_the_turn_then_the_orders() {
    use Subject::*;
    let subjects: Vec<_> = cove(&[]).chapters.iter().map(|chapter| chapter.subject).collect();
    assert_eq!(subjects[..5], [Victory, Setup, Turn, Orders, Section]);
}

#[test]
fn words_and_tables_follow_the_options() {
    let (clear, foggy) = (cove(&[]), cove(&["weather=sea_fog", "quota=5", "turn_limit=1"]));
    assert_eq!(words(&clear, "Attack"), "Fight an enemy within 3 hexes.");
    assert_eq!(
        words(&foggy, "Attack"),
        "Fight an enemy within 1 hexes. | The fog is why the range is so short."
    );
    assert_eq!(words(&foggy, "A good night's work"), "The smugglers have landed 5 kegs.");
    assert_eq!(
        find(&clear, "Dawn").unwrap().note,
        "Ends the game after 8 turns · Won by The excise men"
    );
    assert_eq!(
        find(&foggy, "Dawn").unwrap().note,
        "Ends the game after 1 turn · Won by The excise men"
    );
    assert_eq!(find(&foggy, "Weather").unwrap().note, "Thick fog");
}

#[test]
fn a_section_has_its_example_its_extension_and_the_rules_under_it() {
    let book = cove(&[]);
    let section = book.chapters.iter().find(|chapter| chapter.title == "How to fight").unwrap();
    assert_eq!(section.text[1].style, Style::Example);
    assert!(section.text[1].words.ends_with("that makes 5, so the hand is wounded."));
    assert_eq!(section.text[2].words, "Nobody fights in the water.");
    assert_eq!(
        section.entries.iter().map(|it| &*it.title).collect::<Vec<_>>(),
        ["Harm", "Wounded"]
    );
    assert_eq!(
        rows(&book, "Harm"),
        ["Total | Result", "3 or less | Unhurt", "4 to 5 | Wounded", "6 or more | Out of the game"]
    );
}

#[test]
fn kinds_have_titles_and_their_own_values_and_no_bookkeeping() {
    let book = cove(&[]);
    assert_eq!(words(&book, "Riding Officer"), "He has 2 more brawn than a hand.");
    assert_eq!(rows(&book, "Units")[0], "Unit | Speed | Brawn");
    let terms: Vec<_> = book.terms.iter().map(|term| &*term.title).collect();
    assert!(terms.contains(&"Kegs landed") && terms.contains(&"Wounds"), "{terms:?}");
    assert!(!everything(&book).contains("acted"));
}

#[test]
fn an_override_replaces_the_words_unless_it_quotes_them() {
    let pairs = [("", ""), ("/// New.\n", "New."), ("/// {previous} More.\n", "One. | Two. More.")];
    for (doc, expected) in pairs {
        let old = "/// One.\n///\n/// Two.\naction \"Dig\" { nothing }\n";
        let source = format!("{old}{doc}override action \"Dig\" {{ nothing }}");
        assert_eq!(words(&book(&source, &[]), "Dig"), expected);
    }
    let option =
        "/// Old.\noption gold: int = 1\noverride option gold: int = 2\nvar purse: int = gold";
    assert_eq!(words(&book(option, &[]), "Gold"), "Old.");
}

#[test]
fn braces_that_hold_no_value_read_as_they_are_written() {
    for text in ["Pick {red, green} or {2}.", "A {gap} and {turn}.", "Open { only.", "{{}} }{"] {
        let source = format!("/// {text}\naction \"Dig\" {{ nothing }}");
        assert_eq!(words(&book(&source, &[]), "Dig"), text);
    }
}

#[test]
fn values_of_every_sort_are_put_into_words() {
    let declared = "option many: bool = true\nunit OldGuard { reach: length = 3in }\n\
        type Mood: one of very_calm\nextend side { gold: int = 4 }\n\
        table pay(rank: int) by rank { ..1: 2; else: 7 }\n";
    let cases = [
        ("{OldGuard} at {OldGuard.reach * 2}", "Old Guard at 6in"),
        ("{very_calm}, {Red.gold}, {21/2}, {sides}", "very calm, 4, 10 1/2, Red and Blue"),
        ("{\"{n} pays {pay(n)}\" for n in 1..2}", "1 pays 2 and 2 pays 7"),
        ("A {\"lone \" when not many} {if many then \"{1 + 1}\n/// men\" else \"man\"}", "A 2 men"),
        ("Each:\n/// - {when not many} one\n/// - two,\n///   or more", "Each: | two, or more"),
        ("Mind `very_calm` and `OldGuard`", "Mind very calm and Old Guard"),
    ];
    for (doc, expected) in cases {
        let source = format!("{declared}/// {doc}\naction \"Dig\" {{ nothing }}");
        assert_eq!(words(&book(&source, &[]), "Dig"), expected);
    }
}

#[test]
fn a_rule_that_can_do_nothing_is_left_out_with_its_section() {
    let source = "option morale: bool = false
        extend side { nerve: int = 0 }
        /// Sides may run.
        section \"Morale\"
        /// A side tests its nerve.
        procedure test(army: side) { if army.nerve > 0 and d6 > army.nerve { say \"Rout\" } }
        /// Rain falls.
        procedure rain() { if not morale { return }; say \"Rain\" }
        setup { if morale { Red.nerve = 3 }; test(Red); rain() }";
    let off = everything(&book(source, &[]));
    assert!(!["may run", "its nerve", "Rain"].iter().any(|words| off.contains(words)), "{off}");
    let on = everything(&book(source, &["morale=true"]));
    assert!(["may run", "its nerve", "Rain"].iter().all(|words| on.contains(words)), "{on}");
}

#[test]
fn a_secret_value_reaches_no_words_and_a_seat_has_all_its_own_rules() {
    let source = "secret plot to Red {
          option bribe: int = 7741
          /// Red may bribe.
          extend action \"Talk\" {}
          victory { points \"Bribes\" to Red on turn_end: bribe }
        }
        define twice() = 2 * bribe
        unit Spy { cover: int = 5519 secret }
        /// It costs {bribe}, {twice()} or {Spy.cover}.
        ///
        /// {when bribe > 0} It is dear.
        action \"Talk\" { nothing }
victory {
          points \"Aim\" to Red on turn_end: 3 secret to Red
          ending \"Dusk\" after 2 turns
        }";
    let rules = rules(source, &[]);
    let [common, red, blue] = ["", "Red", "Blue"].map(|reader| book_of(&rules, reader));
    assert_eq!(words(&common, "Talk"), "It costs a secret, a secret or a secret.");
    assert_eq!(blue.beyond(&common).chapters, []);
    let own = red.beyond(&common);
    assert_eq!(
        words(&own, "Talk"),
        "It costs 7741, 15482 or a secret. | It is dear. | Red may bribe."
    );
    assert_eq!(rows(&own, "Points")[1..], ["Bribes | 7741 | Red | Red", "Aim | 3 | Red | Red"]);
    assert!(words(&book_of(&rules, "referee"), "Talk").contains("5519"));
}

#[test]
fn a_scenario_with_no_words_still_has_its_numbers_and_no_code() {
    let source = "option par: int = 9
        unit Man { skill: int = 2 }
        setup { create Man for Red }
        random event \"Weather\" each turn by 2d6 { ..4: say \"It rains.\"; else: nothing }
        modifier \"Tired\" for m: Man when turn > 1 { skill -= 1 }
        action \"Dig\" { requires any(Man where it.skill > 1) else \"nobody is fit\"; remove Man }
        on removed(m: Man) \"Mourning\" { say \"Alas\" }
victory {
          points \"Slain\" to Blue on removed(m: Man) by m { Man: 3 }
          ending \"Enough\" when score(Blue) >= par won by Blue
          ending \"Dusk\" after 3 turns drawn
        }";
    let rules = rules(source, &[]);
    let book = book_of(&rules, "");
    assert_eq!(find(&book, "Enough").unwrap().note, "Ends the game · Won by Blue · Par: 9");
    assert_eq!(rows(&book, "Points"), ["For | Points | To", "Slain: Man | 3 | Blue"]);
    assert_eq!(
        rows(&book, "Weather"),
        [
            "2d6 | Result | Chance",
            "4 or less | It rains. | 17%",
            "Any other | Nothing happens. | 83%"
        ]
    );
    assert_eq!(find(&book, "Tired").unwrap().note, "Skill −1");
    assert_eq!(words(&book, "Dig"), "Not allowed if nobody is fit.");
    let lacking: Vec<_> = wordless(&Survey::of(&rules)).into_iter().map(|it| it.title).collect();
    assert_eq!(lacking[..6], ["Par", "Tired", "Dig", "Mourning", "Slain", "Enough"]);
    assert!(!lacking.contains(&"Dusk".to_owned()));
}

#[test]
fn a_unit_s_row_has_its_zeroes_and_no_value_that_its_maker_replaces() {
    let source = "unit Shade { speed: int = 2, pluck: int, masked as Shade, shots: dice = d3 + 1 }
        /// Fires {shots}.
        unit Hero: Shade { pluck 3 }
        unit Decoy: Shade
        setup { create Hero for Red; let decoy = create Decoy for Red; decoy.speed = d6 }";
    let book = book(source, &[]);
    assert_eq!(
        rows(&book, "Units"),
        ["Unit | Speed | Pluck | Shots", "Hero | 2 | 3 | d3+1", "Decoy | varies | 0 | d3+1"]
    );
    assert_eq!(words(&book, "Hero"), "Fires d3+1.");
}

#[test]
fn a_pack_s_notes_for_authors_do_not_reach_players() {
    use scn_diagnostic::Source;
    let pack = "pack \"Drill\"\n/// A hook.\ndefine pace() = 2\n/// Men march.\ndefine speed() \"Speed\" = pace()";
    let scenario =
        framed("use drill\n/// My own.\ndefine own() = speed()\nvar n: int\nsetup { n = own() }");
    let sources = vec![Source::new("s.scn", &scenario), Source::new("drill.scn", pack)];
    let request = scn_compile::Request { entry: Some("s.scn"), ..Default::default() };
    let program = Arc::new(scn_compile::compile(request, &sources).program.unwrap());
    let book = book_of(&Rules::new(program, Vec::new()).unwrap(), "");
    assert_eq!(
        (words(&book, "Speed"), words(&book, "Own")),
        ("Men march.".into(), "My own.".into())
    );
    assert!(book.chapters.iter().any(|chapter| chapter.title == "Drill"));
    assert!(!everything(&book).contains("hook"));
}

#[test]
fn a_refusal_with_no_reason_of_its_own_quotes_no_code() {
    let source = "var gold_left: int\naction \"Buy\" { requires gold_left >= 3 }\n\
        action \"Dig\" { requires any(units where it.side == actor) }\n\
        action \"Wait\" { gold_left += 1 }\nphase only { Red acts }";
    let mut game = scn_testing::after(&rules(source, &[]), &[]);
    let mut refusal = |action: &str| {
        game.resolve(&scn_engine::Choice::Action(action.into(), vec![])).unwrap_err().message
    };
    assert!(refusal("Buy").ends_with("it is allowed only if gold left is at least 3"));
    assert!(refusal("Dig").ends_with("the rules do not allow it now"));
}

#[test]
fn an_action_that_needs_a_certain_card_is_in_the_book() {
    let source = "card Order\ncard Rally: Order\ndeck of Order\nhand of Order\n/// Regroup.\n\
        action \"Form up\" { requires Rally is in actor.hand; play Rally from actor.hand }";
    assert_eq!(words(&book(source, &[]), "Form up"), "Regroup.");
}

#[test]
fn a_value_that_most_units_have_is_a_column() {
    let source = "unit Man { a: int = 1, b: int = 1, c: int = 1, d: int = 1, e: int = 1\n\
        f: int = 1, g: int = 1, save: target = 4+, limit: int }\n\
        unit Boss: Man { limit 0 }\nunit Guard: Man\nunit Dog: Man { save none }\n\
        setup { for sort in kinds of Man { if sort.limit is none { create sort for Red } } }";
    assert_eq!(
        rows(&book(source, &[]), "Units"),
        [
            "Unit | A | B | C | D | E | F | G | Save | Special",
            "Boss | 1 | 1 | 1 | 1 | 1 | 1 | 1 | 4+ | Limit 0",
            "Guard | 1 | 1 | 1 | 1 | 1 | 1 | 1 | 4+ | ",
            "Dog | 1 | 1 | 1 | 1 | 1 | 1 | 1 | – | ",
        ]
    );
}

#[test]
fn a_schedule_says_which_places_it_selects() {
    let source = r#"unit Foot
        terrain Field
        map Plain of squares {
          | . .
          | . .
          ".": Field
        }
        schedule "Army" for Red {
          turn 1: Foot at edge(south) where it.column <= 1
          turn 2: Foot at A1 or B1 or edge(east)
          turn 3: Foot at Field within 1 of B2
          turn 4: Foot at edge(west) where no(units at it)
        }"#;
    assert_eq!(
        rows(&book(source, &[]), "Army")[1..],
        [
            "1 | Foot | the south edge, up to column 1",
            "2 | Foot | A1 or B1 or the east edge",
            "3 | Foot | any Field, within 1 of B2",
            "4 | Foot | the west edge, with restrictions",
        ]
    );
}

#[test]
fn an_ending_that_decides_its_own_winner_says_so() {
    let source = "extend side { men: int, losses: int }
        action \"Fight\" { actor.men += d6
 actor.losses += d6 }
        victory {
          points \"Numbers\" to the side with most men on turn_end: 1
          ending \"Rout\" at end of turn when Red.men > 9 won by the side with most 2 * it.men
          ending \"Night\" after 3 turns won by the side with most men, then fewest losses
        }";
    let book = book(source, &[]);
    let note = |title| &find(&book, title).unwrap().note;
    assert_eq!(note("Rout"), "Ends the game only as a turn ends · Has its own rule for who wins");
    assert_eq!(
        note("Night"),
        "Ends the game after 3 turns · Won by the side with the most men, then the lowest losses"
    );
    assert_eq!(rows(&book, "Points")[1], "Numbers | 1 | the side with the most men");
}
