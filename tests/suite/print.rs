//! `scn print`: the files that it writes.

use crate::support::*;

const COVE: &str = include_str!("../../crates/handouts/tests/cove.scn");

#[test]
fn a_way_to_win_that_a_pack_adds_is_printed() {
    let pack = "pack \"Rout\"\nvictory {\n/// Fewer than {nights} men are left.\n\
                ending \"Rout\" when count(Man) < nights won by Watch }";
    let folder = Folder::new().with("cove.scn", format!("{COVE}\nuse rout")).with("rout.scn", pack);
    folder.run("print cove.scn --set nights=2 -o out").succeeds();
    let rules = folder.read("out/rules.html");
    assert!(rules.contains("Fewer than 2 men are left."), "{rules}");
}

#[test]
fn it_replaces_its_own_pages_and_no_other_file() {
    let folder = Folder::new().with("cove.scn", COVE).with("mine/referee.html", "my notes");
    let refused = folder.run("print cove.scn -o mine").exits(1);
    assert!(refused.stderr.contains("referee.html is there already"), "{}", refused.stderr);
    assert_eq!(folder.read("mine/referee.html"), "my notes");
    folder.run("print cove.scn -o cove.scn").exits(1);
    assert_eq!(folder.read("cove.scn"), COVE);

    folder.run("print cove.scn -o out").succeeds();
    folder.run("print cove.scn --set nights=7 -o out").succeeds();
    assert!(folder.read("out/rules.html").contains("after 7 turns"));
    let other = folder.run("print classics/pig -o out").succeeds();
    assert!(other.stdout.contains("seat-watch.html is from an earlier run"), "{}", other.stdout);
}

#[test]
fn it_names_the_rules_that_have_no_words_and_only_counts_the_secret_ones() {
    let printed =
        Folder::new().with("cove.scn", COVE).run("print cove.scn -o out").succeeds().stdout;
    assert!(printed.contains("action \"Land\"") && printed.contains("2 secret rules"), "{printed}");
    assert!(!printed.contains("Bribe") && !printed.contains("Night\""), "{printed}");
}
