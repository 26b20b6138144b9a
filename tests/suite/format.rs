//! `scn fmt`: the style, what it must never change, and how it treats files.

use std::fs;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt as _, SeedableRng as _};
use scn::internal::Files;
use scn_compile::{Loader, Request};
use scn_diagnostic::Source;
use scn_format::{format, format_within};

use crate::docs;
use crate::support::*;

const MESSY: &str = "side   Défense{loot:int}\n\n\n// Fin\n";
const TIDY: &str = "side Défense { loot: int }\n\n// Fin\n";

/// So narrow that most lines are broken, at every kind of place.
const NARROW: usize = 36;

#[test]
fn messy_files_come_out_in_the_style() {
    for file in files_in("tests/format", "scn") {
        let tidy = format(&read(&file)).unwrap();
        assert_eq!(format(&tidy).unwrap(), tidy);
        insta::assert_snapshot!(file.file_stem().unwrap().to_str().unwrap(), tidy);
    }
}

#[test]
fn the_bundled_files_are_in_the_style() {
    scn(&["fmt", "--check", "scenarios"]).succeeds();
}

#[test]
fn the_examples_in_the_docs_are_in_the_style() {
    for (page, source) in docs::examples() {
        let run = Folder::new().with("page.scn", source).run("fmt --check page.scn");
        assert_eq!(run.status, Some(0), "{}\n{}", page.display(), run.stdout);
    }
}

#[test]
fn any_spacing_gives_the_same_text_with_every_comment() {
    for (seed, file) in sources().enumerate() {
        let (text, name) = (read(&file), file.display());
        let tidy = format(&text).unwrap();
        let narrow = format_within(&scrambled(&text, seed), NARROW).unwrap();
        assert!(format(&tidy).unwrap() == tidy, "{name}");
        assert!(format_within(&narrow, NARROW).unwrap() == narrow, "{name}");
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
    let is_root = |file: &PathBuf| {
        read(file).lines().any(|line| line.starts_with("scenario ") || line.starts_with("pack "))
    };
    for (seed, file) in sources().filter(is_root).enumerate() {
        let entry = file.to_str().unwrap();
        let (before, sources) = program(entry, &Files);
        for width in [scn_format::WIDTH, NARROW] {
            let mut sources = sources.clone();
            for source in &mut sources {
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
        ("\u{feff}side  A\r\nside B\n", "\u{feff}side A\r\nside B\r\n"),
    ] {
        assert_eq!(format(messy).unwrap(), tidy);
    }
}

#[test]
fn check_shows_the_first_difference_and_changes_nothing() {
    let folder = (Folder::new().with("a/messy.scn", MESSY).with("a/tidy.scn", TIDY))
        .with("a/b/blank.scn", "side A\n\n\nside B\n")
        .with("a/b/spaces.scn", "side A \n")
        .with("a/b/unended.scn", "side A");
    insta::assert_snapshot!(folder.run("fmt --check a").exits(1).stdout);
    assert_eq!(folder.read("a/messy.scn"), MESSY);
    folder.run("fmt a").succeeds();
    assert_eq!(folder.run("fmt --check a").succeeds().stdout, "5 files: 5 already tidy.\n");
}

#[test]
fn a_file_with_a_mistake_is_left_alone_and_the_others_are_done() {
    let broken = "side   A\nunit   = 3\n";
    let folder = Folder::new().with("broken.scn", broken).with("messy.scn", MESSY);
    let run = folder.run("fmt .").exits(1);
    assert!(run.stderr.contains("broken.scn:2"), "{}", run.stderr);
    assert_eq!((folder.read("broken.scn"), folder.read("messy.scn")), (broken.into(), TIDY.into()));
    assert!(folder.run("fmt thief").exits(1).stderr.contains("there is no file thief"));
}

#[test]
fn line_ends_and_encodings_are_kept() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let folder = Folder::new().with("a.scn", encode(MESSY));
        folder.run("fmt a.scn").succeeds();
        assert_eq!(fs::read(path_in(&folder, "a.scn")).unwrap(), encode(TIDY));
    }
}

#[test]
fn a_dash_formats_standard_input() {
    let folder = Folder::new();
    let piped = |arguments: &[&str], input: &str| -> Run {
        let mut command = folder.command(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    };
    assert_eq!(piped(&["fmt", "-"], MESSY).succeeds().stdout, TIDY);
    assert_eq!(piped(&["fmt", "-"], "side {{").exits(1).stdout, "");
    piped(&["fmt", "--check", "-"], MESSY).exits(1);
}

#[cfg(unix)]
#[test]
fn links_permissions_and_tidy_files_are_respected() {
    use std::os::unix::fs::{MetadataExt as _, PermissionsExt as _, symlink};
    let folder = Folder::new().with("real/a.scn", MESSY).with("locked.scn", MESSY);
    let [real, link, locked] =
        ["real/a.scn", "link.scn", "locked.scn"].map(|name| path_in(&folder, name));
    symlink(&real, &link).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    fs::set_permissions(&locked, fs::Permissions::from_mode(0o444)).unwrap();

    folder.run("fmt link.scn").succeeds();
    let written = real.metadata().unwrap();
    assert!(link.is_symlink() && folder.read("real/a.scn") == TIDY);
    assert_eq!(written.mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(real.parent().unwrap()).unwrap().count(), 1);

    folder.run("fmt link.scn").succeeds();
    assert_eq!(real.metadata().unwrap().ino(), written.ino());

    assert!(folder.run("fmt locked.scn").exits(1).stderr.contains("read-only"));
    assert_eq!(folder.read("locked.scn"), MESSY);
}

fn path_in(folder: &Folder, name: &str) -> PathBuf {
    folder.command(&[]).get_current_dir().unwrap_or(Path::new("")).join(name)
}

fn sources() -> impl Iterator<Item = PathBuf> {
    ["scenarios", "tests/language"].into_iter().flat_map(|folder| files_in(folder, "scn"))
}

/// The program's debug text in the pieces between its spans, and its sources.
fn program(entry: &str, loader: &dyn Loader) -> (Vec<String>, Vec<Source>) {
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
    text.lines().filter_map(|line| Some(line[line.find("//")?..].trim_end())).collect()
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
        let may_go = "=,:;{<>*".contains(previous) || rest.starts_with(" {");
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
