//! Files as people save and type them give the same game, or a message with the cause and the fix.

use scn::internal::parts;

use crate::support::*;

const CAFE: &str = "\
/// A raid on the café.
scenario \"Le Café\"
side Défense \"The Défense\"
side 赤軍
unit Éclaireur {
  range: length = 8in
  bonus: int = -1
}
terrain Field
terrain Forêt
map Valley of hexes {
  | . . é .
  |  . é . .
  | é . . .
  \".\": Field
  \"é\": Forêt
}
define stride = 1.5in
  - 1in
setup {
  create Éclaireur for Défense at B2
  say \"The éclaireur sees {Éclaireur.range}, strides {stride}, in {count(Forêt)} woods.\"
}
turn { go }
phase go { Défense acts }
action \"Hold the café\" { award 1 to actor for \"the café\" }
victory { ending \"Night\" after 2 turns }
";

/// The narration and the drawing.
fn game(bytes: impl AsRef<[u8]>) -> String {
    let folder = Folder::new().with("cafe.scn", bytes);
    folder.run("draw cafe.scn -o cafe.svg").succeeds();
    folder.run("run cafe.scn --seed 1").succeeds().stdout + &folder.read("cafe.svg")
}

fn utf_16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_game() {
    let windows = format!("\u{feff}{}", CAFE.replace('\n', "\r\n"));
    let decomposed = CAFE.replace('é', "e\u{301}").replace('É', "E\u{301}");
    let forms: [(&str, Vec<u8>); 14] = [
        ("Windows", windows.clone().into()),
        ("lone CR", CAFE.replace('\n', "\r").into()),
        ("mixed line ends", CAFE.replacen('\n', "\r\n", 12).into()),
        ("UTF-16", utf_16(&windows, u16::to_le_bytes)),
        ("big-endian UTF-16", utf_16(&windows, u16::to_be_bytes)),
        ("no final newline", CAFE.trim_end().into()),
        ("trailing spaces", CAFE.replace('\n', " \t \n").into()),
        ("tabs", CAFE.replace("\n  ", "\n\t").replace("| ", "|\t").replace("- ", "-\t").into()),
        ("no-break spaces", CAFE.replace(' ', "\u{a0}").into()),
        ("narrow no-break spaces", CAFE.replace(' ', "\u{202f}").into()),
        ("decomposed accents", decomposed.into()),
        ("accents of both sorts", CAFE.replacen('é', "e\u{301}", 5).into()),
        ("an inch mark", edited(CAFE, "8in", "8\"").into()),
        ("closed rows", edited(CAFE, ". . é .\n", ". . é . |\n").into()),
    ];
    let clean = game(CAFE);
    assert!(clean.contains("strides 0.5in, in 3 woods"), "{clean}");
    for (form, bytes) in forms {
        assert_eq!(game(bytes), clean, "{form}");
    }
}

#[test]
fn malformed_text_gets_one_message_that_says_to_save_as_utf_8() {
    let torn = utf_16("\u{feff}side Red", u16::to_le_bytes);
    let files: [(&[u8], &str); 5] = [
        (b"side Red\r\n// caf\xe9\r\n", "line 2 is not UTF-8"),
        (b"PK\x03\x04\x14\0", "not UTF-8"),
        (b"\x89PNG\r\n\x1a\n\0\0", "line 1 is not UTF-8"),
        (&torn[..torn.len() - 1], "line 1 is not UTF-8"),
        (&utf_16("side Red\nside Blue\n", u16::to_le_bytes), "not UTF-8"),
    ];
    for (bytes, cause) in files {
        let message = Folder::new().with("old.scn", bytes).run("check old.scn").exits(1).stderr;
        let message = message.replace('│', "").split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(message.contains(cause) && message.contains("the encoding UTF-8"), "{message}");
        assert_eq!(message.matches("error[").count(), 1, "{message}");
    }
}

#[test]
fn each_slip_is_named_and_its_fix_gives_a_sound_file() {
    let slips = [
        ("\"Le Café\"", "“Le Café”", "word processor's quote"),
        ("\"Le Café\"", "\"Le Café”", "word processor's quote"),
        ("\"Hold the café\"", "\"Hold the café”", "word processor's quote"),
        ("\"Night\"", "‘Night’s end’", "word processor's quote"),
        ("8in", "8”", "write `in`"),
        ("8in", "8''", "write `in`"),
        ("8in", "2'", "write `ft`"),
        ("8in", "8IN", "lower case: `8in`"),
        ("8in", "8,5in", "decimal comma"),
        ("1.5in", "1,5in", "decimal comma"),
        ("-1", "round(2,5)", "decimal comma"),
        ("1.5in", ".5in", "starts with a digit"),
        ("side 赤軍", "side O’Brien", "apostrophe"),
        ("-1", "−1", "typographic dash"),
        ("-1", "2 × 3", "write `*`"),
        ("side 赤軍", "Side 赤軍", "lower case: `side`"),
        ("side 赤軍", "side 赤軍 UNPLAYED", "lower case: `unplayed`"),
        ("create Éclaireur", "Create Éclaireur", "lower case: `create`"),
        ("-1", "If true then 1 else 2", "lower case: `if`"),
        ("at B2", "at B2; Nothing", "lower case: `nothing`"),
        ("terrain Field", "terrain\u{200b} Field", "U+200B"),
        ("terrain Field", "\u{feff}terrain Field", "U+FEFF"),
        ("-1\n}\n", "-1\n", "never closed"),
        ("setup {", "setup", "`{` seems to be missing"),
        ("| é . . .", "| é . .", "this row"),
    ];
    for (clean, slip, cause) in slips {
        let mut text = edited(CAFE, clean, slip);
        let error = scn::Scenario::compile(&text).expect_err(slip);
        assert!(error.to_string().contains(cause), "{slip}: {error}");
        let (span, fix) = parts(&error).0[0].fixes.first().expect(slip);
        text.replace_range(span.start as usize..span.end as usize, fix);
        assert!(scn::Scenario::compile(&text).is_ok(), "{slip} became: {text}");
    }
}

#[test]
fn a_text_inside_a_text_can_end_in_a_digit() {
    let text = edited(CAFE, "{stride}", "{if true then \"Route 66\" else \"no\"} {8\"}");
    assert!(game(text).contains("strides Route 66 8in,"));
}

#[test]
fn a_drawing_never_becomes_another_map_unnoticed() {
    let slips = [
        ("|  . é . .", "|\t. é . .", "tab", 13),
        ("| é . . .", "| é\t. . .", "tab", 14),
        ("| é . . .", "| é . .", "this row", 14),
        ("|  . é . .", "|  . é . . .", "this row", 13),
        ("|  . é . .", "|  . é", "this row", 13),
    ];
    for (clean, slip, cause, line) in slips {
        let error = scn::Scenario::compile(&edited(CAFE, clean, slip)).expect_err(slip).to_string();
        assert!(error.contains(cause) && error.contains(&format!(".scn:{line}:")), "{error}");
    }
}

const USER: &str = "scenario \"S\"\nuse morale\nside Red\nturn { go }\nphase go { say \"{nerve}\" }
victory { ending \"Night\" after 1 turns }\n";

#[test]
fn a_scenario_with_a_pack_from_the_library_opens_without_it() {
    let library = Folder::new()
        .with("morale.scn", "pack \"Morale\"\nuse \"morale/nerve.scn\"\n")
        .with("morale/nerve.scn", "define nerve = 77\n");
    let folder = Folder::new().with("s.scn", USER);
    assert!(folder.run("check s.scn").exits(1).stderr.contains("SCN_PATH"));

    let listed = std::env::join_paths(["nowhere".as_ref(), library.path()]).unwrap();
    for line in [["run", "s.scn", "--save", "game.jsonl"], ["build", "s.scn", "-o", "s.json"]] {
        Run::from(folder.command(&line).env("SCN_PATH", &listed).output().unwrap()).succeeds();
    }
    drop(library);
    for line in ["replay game.jsonl", "run s.json", "odds s.json nerve"] {
        assert!(folder.run(line).succeeds().stdout.contains("77"), "{line}");
    }
}

#[test]
fn no_path_leads_use_out_of_the_folder() {
    let folder = Folder::new().with("other.scn", "private words");
    let whole = folder.path().join("other.scn").display().to_string().replace('\\', "/");
    let mut folder = folder.with("raid/parts/a.scn", "");
    for path in ["../other.scn", "parts/../../other.scn", "..\\other.scn", &whole] {
        folder = folder.with("raid/s.scn", format!("use \"{path}\""));
        let refusal = folder.run("check raid/s.scn").exits(1).stderr;
        assert!(refusal.contains("cannot leave") && !refusal.contains("private"), "{refusal}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_within_the_folder_and_the_library() {
    let mut folder = Folder::new()
        .with("other/morale.scn", "define nerve = 77")
        .with("raid/parts/real.scn", "define pace = 1");
    let links = [
        ("../other/morale.scn", "raid/morale.scn"),
        ("../other", "raid/far"),
        ("parts/real.scn", "raid/near.scn"),
    ];
    for (target, link) in links {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    for line in ["use morale", "use \"far/morale.scn\""] {
        folder = folder.with("raid/s.scn", format!("pack \"S\"\nuse \"near.scn\"\n{line}"));
        let refusal = folder.run("check raid/s.scn").exits(1).stderr;
        assert_eq!(refusal.matches("a link leads").count(), 1, "{refusal}");
        let mut allowed = folder.command(&["check", "raid/s.scn"]);
        Run::from(allowed.env("SCN_PATH", "other").output().unwrap()).succeeds();
    }
}

#[test]
fn an_ending_in_capitals_is_the_same_ending() {
    let folder =
        (Folder::new().with("raid.SCN", USER).with("morale.Scn", "pack \"M\"\ndefine nerve = 77"))
            .with("raid.TEST.SCN", "test \"Beside\" { expect nerve == 77 }\n")
            .with("raid/more.test.SCN", "test \"Below\" { expect nerve == 77 }\n");
    assert!(folder.run("check .").succeeds().stdout.contains("4 files"));
    assert!(folder.run("run raid").succeeds().stdout.contains("77"));
    for line in ["test .", "test raid.SCN"] {
        let tested = folder.run(line).succeeds().stdout;
        assert!(tested.contains("2 passed"), "{line}: {tested}");
    }
}

#[test]
fn a_length_is_set_as_people_type_it() {
    let text = edited(USER, "use morale", "option nerve: length = 1in");
    let folder = Folder::new().with("s.scn", text);
    for typed in ["6\"", "6”", "6 in", "6IN", "0.5ft"] {
        let game = folder.run(&format!("run s.scn --set 'nerve={typed}'")).succeeds().stdout;
        assert!(game.lines().any(|line| line.trim() == "6in"), "{typed}: {game}");
    }
    let swept = folder.run("sweep s.scn --games 1 --vary nerve=1\"..2\":0.5\"").succeeds().stdout;
    assert!(swept.contains("1.5in"), "{swept}");
    assert!(folder.run("sweep s.scn --vary nerve=1in..1,000in").exits(1).stderr.contains("1000"));
}

#[test]
fn a_stored_source_keeps_the_meaning_of_what_is_now_refused_as_ambiguous() {
    let sources = vec![scn_diagnostic::Source::new(
        "s.scn",
        "roll r = d666 + count([1,000]) + count([1..6])",
    )];
    let request = scn_compile::Request { entry: Some("s.scn"), ..Default::default() };
    let compile =
        |edition| scn_compile::compile(scn_compile::Request { edition, ..request }, &sources);
    assert_eq!(compile(scn_ir::Edition::FIRST).diagnostics, []);
    assert!(compile(scn_ir::Edition::CURRENT).program.is_none());
}
