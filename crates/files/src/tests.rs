use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::*;

const HEADER: &str = "{\"format\":\"scn-record\",\"version\":2}\n";
const DIE: &str = "{\"die\":4}\n";

fn file_with(name: &str, contents: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, contents).unwrap();
    (folder, path)
}

fn utf_16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

#[test]
fn an_output_replaces_no_source_saved_game_or_compiled_scenario() {
    let kept: [(&str, &[u8]); 7] = [
        ("raid.scn", b"unit Guard"),
        ("raid.SCN", b"unit Guard"),
        ("raid.txt", b"// Mine\nscenario \"Raid\""),
        ("raid.svg", HEADER.as_bytes()),
        ("raid.game", &utf_16(HEADER)),
        ("raid.game", b"{\n  \"format\": \"scn-record\","),
        ("raid.json", b"{\"format\":\"scn-ir\"}"),
    ];
    for (name, contents) in kept {
        let (_folder, path) = file_with(name, contents);
        assert!(check_output(&path).is_err() && write_output(&path, "<svg/>").is_err(), "{name}");
        assert_eq!(fs::read(&path).unwrap(), contents, "{name}");
    }
    let (_folder, path) = file_with("raid.game", HEADER);
    assert!(write_output(&links_path(&path), "<svg/>").is_err());
}

#[test]
fn an_output_replaces_an_earlier_one_unless_that_is_locked_or_read_only() {
    let (folder, path) = file_with("map.svg", "<svg>old</svg>");
    let lock = disk::lock(&path, false).unwrap();
    assert!(write_output(&path, "<svg/>").unwrap_err().message.contains("locked"));
    drop(lock);
    write_output(&path, "<svg/>").unwrap();

    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(write_output(&path, "<p>").unwrap_err().message.contains("read-only"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "<svg/>");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_link_does_not_hide_a_source_and_a_record_is_private() {
    use std::os::unix::fs::{PermissionsExt as _, symlink};

    let (folder, part) = file_with("part.scn", "unit Guard");
    symlink(&part, folder.path().join("map.svg")).unwrap();
    assert!(write_output(&folder.path().join("map.svg"), "<svg/>").is_err());

    let (_folder, path) = file_with("raid.game", "");
    RecordFile::open(&path).unwrap().append(HEADER).unwrap();
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn a_record_goes_on_however_an_editor_or_a_crash_left_it() {
    let clean = format!("{HEADER}{DIE}");
    let forms = [
        clean.replace('\n', "\r").into_bytes(),
        clean.replace('\n', "\r\n").into_bytes(),
        clean.trim_end().into(),
        format!("\u{feff}{clean}").into(),
        utf_16(&clean),
        format!("{clean}{{\"di").into(),
        format!("{clean}\0\0\0").into(),
        [clean.as_bytes(), b"{\"message\":\"\xc3"].concat(),
    ];
    for form in forms {
        let (folder, path) = file_with("raid.game", &form);
        assert_eq!(RecordFile::open(&path).unwrap().text(), clean);
        assert_eq!(fs::read(&path).unwrap(), form, "opening it changes nothing");
        assert_eq!(RecordFile::open(&path).unwrap().append(DIE).unwrap(), None);
        assert_eq!(fs::read_to_string(&path).unwrap(), format!("{clean}{DIE}"));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn a_record_that_cannot_be_read_is_refused_and_left_alone() {
    let joined = format!("{HEADER}{DIE}").replace('\n', " ");
    let ansi = [HEADER.as_bytes(), b"{\"message\":\"\xe9\"}\n"].concat();
    for form in [joined.as_bytes(), &HEADER.as_bytes()[..30], &ansi, b"Bring dice"] {
        let (_folder, path) = file_with("raid.game", form);
        assert!(RecordFile::open(&path).is_err());
        assert_eq!(fs::read(&path).unwrap(), form);
    }
}

#[test]
fn a_record_that_is_replaced_or_deleted_in_play_loses_nothing() {
    let (folder, path) = file_with("raid.game", HEADER);
    let mut record = RecordFile::open(&path).unwrap();
    let on_disk = || read_record(&path).unwrap();
    let put_in_its_place = |text: &str| {
        fs::write(folder.path().join("copy"), text).unwrap();
        fs::rename(folder.path().join("copy"), &path).unwrap();
    };

    put_in_its_place(HEADER);
    assert_eq!(record.append(DIE).unwrap(), None);
    assert_eq!(on_disk(), format!("{HEADER}{DIE}"));
    assert!(RecordFile::open(&path).is_err(), "the new file is locked too");

    put_in_its_place("Bring dice");
    assert!(record.append(DIE).unwrap().unwrap().contains("raid.1.game"));
    assert_eq!(fs::read_to_string(folder.path().join("raid.1.game")).unwrap(), "Bring dice");

    fs::remove_file(&path).unwrap();
    drop(record);
    assert_eq!(on_disk(), format!("{HEADER}{DIE}{DIE}"));
}

#[test]
fn names_that_windows_cannot_have_are_known() {
    for name in ["con", "Aux", "NUL.old", "com1", "LPT²", "what?", "raid.", "raid "] {
        assert!(unportable(name).is_some(), "{name}");
    }
    for name in ["console", "com", "com10", "river raid", "v1.2"] {
        assert_eq!(unportable(name), None, "{name}");
    }
}

#[test]
fn a_cache_gives_back_only_what_is_whole_and_forgets_what_was_used_longest_ago() {
    let (folder, stranger) = file_with("notes.txt", "x".repeat(50_000));
    let cache = Cache::new(Some(folder.path().to_owned()), 2 * 4096);
    let entries = || {
        let paths = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| *path != stranger).collect::<Vec<_>>()
    };
    cache.put("a", "one\ntwo");
    assert_eq!((cache.get("a").as_deref(), cache.get("b")), (Some("one\ntwo"), None));
    let path = entries().remove(0);
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("two", "owt")).unwrap();
    assert_eq!(cache.get("a"), None);

    cache.put("a", "1");
    cache.put("b", "2");
    for path in entries() {
        let file = fs::File::options().write(true).open(path).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    cache.get("a");
    cache.put("c", "3");
    assert_eq!(["a", "b", "c"].map(|key| cache.get(key).is_some()), [true, false, true]);
    assert!(stranger.exists());

    let nowhere = Cache::new(Some(stranger.join("below a file")), 4096);
    nowhere.put("a", "1");
    assert_eq!(nowhere.get("a"), None);
}

#[test]
fn a_part_replaces_only_one_that_nobody_has_edited() {
    let (folder, theirs) = file_with("mine.scn", "doctrine Mine {}\n");
    assert!(write_part(&theirs, "doctrine A {}\n").is_err());
    let path = folder.path().join("plans.scn");
    write_part(&path, "doctrine A {}\n").unwrap();
    write_part(&path, "doctrine B {}\n").unwrap();
    let edited = fs::read_to_string(&path).unwrap().replace("doctrine B", "doctrine C");
    fs::write(&path, &edited).unwrap();
    assert!(write_part(&path, "doctrine D {}\n").is_err());
    assert!(edited.ends_with("C {}\n") && fs::read_to_string(&path).unwrap() == edited);
}
