//! The style, and what formatting must never change.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

use std::path::PathBuf;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt as _, SeedableRng as _};
use scn_compile::Request;
use scn_diagnostic::Source;
use scn_format::{format, format_within};
use scn_syntax::TokenKind;
use scn_testing::{BUNDLED_SOURCES, files_in, read};

/// So narrow that most lines are broken, at every kind of place.
const NARROW: usize = 36;

#[test]
fn messy_files_come_out_in_the_style() {
    for file in files_in("crates/format/tests", "scn") {
        let tidy = format(&read(&file)).unwrap();
        assert_eq!(format(&tidy).unwrap(), tidy);
        insta::assert_snapshot!(file.file_stem().unwrap().to_str().unwrap(), tidy);
    }
}

#[test]
fn any_spacing_gives_the_same_text_with_every_comment() {
    for (seed, file) in sources().enumerate() {
        let (text, name) = (read(&file), file.display());
        let tidy = format(&text).unwrap();
        let narrow = format_within(&scrambled(&text, seed), NARROW).unwrap();
        assert!(format(&tidy).unwrap() == tidy, "{name}");
        assert_eq!(format_within(&narrow, NARROW).unwrap(), narrow, "{name}");
        assert!(
            comments(&tidy) == comments(&text) && comments(&narrow) == comments(&text),
            "{name}"
        );
        let text = text.replace("// fmt: keep", "//");
        assert!(format(&scrambled(&text, seed)).unwrap() == format(&text).unwrap(), "{name}");
    }
}

#[test]
fn the_program_is_the_same_before_and_after() {
    let is_root = |file: &PathBuf| scn_syntax::heading(&read(file)).is_some();
    let on_disk = sources()
        .chain(files_in("scenarios", "csv"))
        .map(|file| Source::new(file.to_str().unwrap(), &read(&file)));
    let all: Vec<Source> = on_disk.chain(BUNDLED_SOURCES.iter().cloned()).collect();
    for (seed, file) in sources().filter(is_root).enumerate() {
        let entry = file.to_str().unwrap();
        let (before, sources) = program(entry, &all);
        for width in [scn_format::WIDTH, NARROW] {
            let mut sources = sources.clone();
            for source in sources.iter_mut().filter(|source| source.form.is_rules()) {
                source.text = format_within(&scrambled(&source.text, seed), width).unwrap();
            }
            let (after, _) = program(entry, &sources);
            // The label of a table's row quotes its source, with any line breaks.
            let is_same = |a: &str, b: &str| a == b || (width == NARROW && words(a) == words(b));
            let differs = before.iter().zip(&after).find(|(before, after)| !is_same(before, after));
            assert_eq!((differs, before.len()), (None, after.len()), "{entry}");
        }
    }
}

#[test]
fn odd_but_sound_files_are_formatted() {
    for (messy, tidy) in [
        ("", ""),
        (" \n\n", ""),
        ("  // only this", "// only this\n"),
        ("define a = 1\n- \n2", "define a = 1\n  - 2\n"),
        ("setup { a(); // then\nb() }", "setup {\n  a() // then\n  b()\n}\n"),
        ("side A1\"a\"  // \"b\"", "side A1 \"a\" // \"b\"\n"),
        ("map M of squares { | a // \"\n}", "map M of squares {\n  | a // \"\n}\n"),
        (
            "map M of squares {\n\"{\":A,\"}\":B // c\n}",
            "map M of squares {\n  \"{\": A, \"}\": B // c\n}\n",
        ),
        ("\u{feff}side  A\r\nside B\n", "\u{feff}side A\r\nside B\r\n"),
    ] {
        assert_eq!(format(messy).unwrap(), tidy);
    }
}

#[test]
fn a_number_that_could_be_a_list_is_not_spaced_out_into_one() {
    let errors = format("define prices = [1,500]\n").unwrap_err();
    assert_eq!(errors[0].message, "`1,500` could be one number or a list of them");
}

fn sources() -> impl Iterator<Item = PathBuf> {
    ["scenarios", "tests/language"].into_iter().flat_map(|folder| files_in(folder, "scn"))
}

/// The program's debug text in the pieces between its spans, and its sources.
fn program(entry: &str, loader: &dyn scn_compile::Loader) -> (Vec<String>, Vec<Source>) {
    let request = Request { entry: Some(entry), with_tests: true, ..Request::default() };
    let mut program = scn_compile::compile(request, loader).program.expect(entry);
    let sources = std::mem::take(&mut program.sources);
    // A rule with no title is named by its file and line.
    let text = format!("Span {{ }}{program:?}");
    let text: String =
        text.split(".scn:").map(|s| s.trim_start_matches(char::is_numeric)).collect();
    let pieces = text.split("Span {").filter_map(|piece| Some(piece.split_once('}')?.1.to_owned()));
    (pieces.collect(), sources)
}

fn words(debug_text: &str) -> String {
    debug_text.replace("\\n", "").replace([' ', ';'], "")
}

fn comments(text: &str) -> Vec<&str> {
    let comments = scn_syntax::tokens(text).filter(|token| token.kind == TokenKind::Comment);
    comments.map(|comment| comment.text.trim_end()).collect()
}

/// `text` with other indentation, more blank lines, and spaces added and taken away.
fn scrambled(text: &str, seed: usize) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed as u64);
    let mut spaces = || ["", "", " ", "   ", "\t"][random.random_range(0..5)];
    let mut scrambled = String::new();
    for (index, part) in text.split("\"\"\"").enumerate() {
        if index % 2 == 1 {
            scrambled += &format!("\"\"\"{part}\"\"\"");
            continue;
        }
        let lines = part.split('\n').map(|line| {
            let after = spaces();
            [spaces(), &scrambled_line(line.trim_start(), &mut spaces), after].concat()
        });
        scrambled += &lines.collect::<Vec<_>>().join("\n").replace("\n\n", "\n\n\n");
    }
    scrambled
}

fn scrambled_line(line: &str, spaces: &mut impl FnMut() -> &'static str) -> String {
    let (mut scrambled, mut is_quoted, mut previous) = (String::new(), false, ' ');
    for (offset, c) in line.char_indices() {
        let rest = &line[offset..];
        if !is_quoted && (rest.starts_with("//") || c == '|') {
            return scrambled + rest;
        }
        let is_inches = !is_quoted && previous.is_ascii_digit();
        // `1,100` could be one number, and is refused.
        let parts_numbers = previous == ',' && rest.trim_start().starts_with(char::is_numeric);
        let may_go = ("=,:;{<>*".contains(previous) && !parts_numbers) || rest.starts_with(" {");
        match c {
            '"' if previous != '\\' && !is_inches => is_quoted = !is_quoted,
            _ if is_quoted || previous == '-' => {}
            ' ' | ')' | ']' | ',' | ':' | ';' | '}' => scrambled += spaces(),
            _ if "([".contains(previous) => scrambled += spaces(),
            _ => {}
        }
        if is_quoted || c != ' ' || !may_go {
            scrambled.push(c);
        }
        previous = c;
    }
    scrambled
}
