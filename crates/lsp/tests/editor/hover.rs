use scn_testing::edited;

use super::editor::Editor;
use super::{RAID, raid};

fn hover(editor: &mut Editor, passage: &str) -> String {
    let answer = editor.ask("textDocument/hover", editor.cursor("raid.scn", passage));
    answer["contents"]["value"].as_str().unwrap_or("(nothing)").to_owned()
}

#[test]
fn names_keywords_and_dice() {
    let mut editor = raid();
    let passages = [
        "if h^its(f",
        "f.sk^ill",
        "harmed(f^oe)",
        "where i^t",
        "f.si^de",
        "create Ar^cher",
        "prefer \"At^tack",
        "== d^ry",
        "  pi^ck foe",
        "2^d6 >= 8",
        "roll ch^arge",
        "= inj^ury(2)",
        "^d6 >= skill",
        "d6 >^= skill",
    ];
    let shown =
        passages.map(|passage| format!("==== {passage}\n{}\n", hover(&mut editor, passage)));
    insta::assert_snapshot!(shown.concat());
}

#[test]
fn plain_dice_have_odds_even_in_a_broken_file() {
    let mut editor = raid();
    editor.set("raid.scn", &edited(RAID, "fires > 2", "fiers > > 2"));
    assert!(hover(&mut editor, "2d6 >^= 8").contains("true  5/12   41.67%"));
}

#[test]
fn a_parameter_is_not_taken_for_the_option_that_it_hides() {
    let mut editor = raid();
    editor.set("raid.scn", &format!("{RAID}option skill: target = 6+\n"));
    assert!(!hover(&mut editor, "^d6 >= skill").contains("true"));
}

#[test]
fn odds_are_bounded_in_work_and_in_length() {
    let mut editor = raid();
    editor.set("raid.scn", &edited(RAID, "2d6 >= 8", "1000d1000 >= 8 and 10d10 > 3"));
    assert!(hover(&mut editor, "1000^d1000").contains("would take too long"));
    assert!(hover(&mut editor, " 10^d10 ").contains("24 of the 91 results from 10 to 100"));
}
