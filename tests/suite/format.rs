//! `scn fmt`: how it treats files. The style has its tests in `crates/format`.

use std::fs;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::docs;
use crate::support::*;

const MESSY: &str = "side   Défense{loot:int}\n\n\n// Fin\n";
const TIDY: &str = "side Défense { loot: int }\n\n// Fin\n";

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
