//! Past each limit in `docs/files.md` there is a short, clear refusal.
//!
//! Several of these inputs once took minutes or gigabytes, so a test that hangs has found a fault.

use crate::support::*;

const GAME: &str = "scenario \"S\"
side Red
unit Man
terrain Field
var total: int
turn { go }
phase go { Red may act }
action \"Wait\" { nothing }
victory { ending \"Night\" after 2 turns }
";

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[track_caller]
fn refuses(folder: &Folder, command: &str, reason: &str) -> String {
    let message = folder.run(command).exits(1).stderr;
    assert!(message.contains(reason), "{reason}: {message}");
    assert!(message.len() < 30_000 && message.lines().all(|line| line.chars().count() < 500));
    message
}

/// Checks `GAME` with this added.
#[track_caller]
fn check_refuses(added: &str, reason: &str) -> String {
    refuses(&Folder::new().with("s.scn", format!("{GAME}{added}\n")), "check s.scn", reason)
}

#[track_caller]
fn play_refuses(added: &str, reason: &str) {
    refuses(&Folder::new().with("s.scn", format!("{GAME}{added}\n")), "run s.scn", reason);
}

#[test]
fn the_size_of_files() {
    let megabytes = |count: usize| format!("//{}\n", "x".repeat(count << 20));
    check_refuses(&megabytes(4), "larger than 4 MB");

    let whole = format!("pack \"P\"\nuse \"part.scn\"\n{}", megabytes(2));
    let folder = Folder::new().with("s.scn", whole).with("part.scn", megabytes(2));
    refuses(&folder, "check s.scn", "with part.scn, this scenario is larger than 4 MB");

    let folder = folder.with("game.jsonl", "{");
    let record = std::fs::File::options().write(true).open(folder.path().join("game.jsonl"));
    record.unwrap().set_len(300 << 20).unwrap();
    refuses(&folder, "replay game.jsonl", "larger than 256 MB");
}

#[test]
fn imports() {
    let add =
        |folder: Folder, n: usize| folder.with(&format!("p{n}.scn"), format!("use p{}", n + 1));
    refuses(&(0..=200).fold(Folder::new(), add), "check p0.scn", "at most 200 files");
    check_refuses(&"use absent\n".repeat(20_000), "there is no rule pack");
}

#[test]
fn declarations() {
    check_refuses(&"on turn_start { nothing }\n".repeat(10_000), "more than 10000 declarations");
    check_refuses(&lines(31, |n| format!("side S{n}_")), "at most 30 sides");
    let chain = lines(70, |n| format!("unit K{}_: K{n}_", n + 1));
    check_refuses(&format!("unit K0_\n{chain}"), "inherits from more than 64");
    let fields = lines(1000, |n| format!("f{n}_: int"));
    let heirs = lines(1000, |n| format!("unit K{n}_: Base"));
    check_refuses(&format!("unit Base {{\n{fields}}}\n{heirs}"), "too many fields");
    check_refuses(&lines(3000, |n| format!("unit K{n}_ {{ f{n}_: int }}")), "too many fields");
}

#[test]
fn nesting() {
    let nested = |open: &str, inside: &str, close: &str, depth: usize| {
        format!("define x = {}{inside}{}", open.repeat(depth), close.repeat(depth))
    };
    check_refuses(&nested("(", "1", ")", 20_000), "more than 40 deep");
    check_refuses(&nested("1 + ", "1", "", 20_000), "too long");
    check_refuses(&nested("if true then 1 else ", "1", "", 20_000), "too long");

    // A parser that tried any of these twice would double its work at each level.
    for open in [
        "quietly(",
        "quietly -(",
        "(if true then 1 else 2 + ",
        "(as Red: 1 * ",
        "(create Man for ",
        "(create Man at ",
        "(choose \"Which\" from units where ",
    ] {
        check_refuses(&nested(open, "1 1", ")", 36), "error[syntax]");
    }
}

#[test]
fn maps() {
    let grid =
        |row: &str, rows| format!("map M of squares {{\n{}\".\": Field\n}}", row.repeat(rows));
    check_refuses(&grid(&format!("|{}\n", " .".repeat(201)), 1), "at most 200 columns and rows");
    check_refuses(&grid("| .\n", 201), "at most 200 columns and rows");
    let areas = lines(501, |n| format!("Field A{n}_ at ({n}, 0)"));
    check_refuses(&format!("map M of areas {{\n{areas}}}"), "from 1 to 500 areas");
    check_refuses("map M of 41ft by 4ft {}", "at most 40ft");
}

#[test]
fn units_and_options() {
    play_refuses("setup { repeat 30000 times { create Man for Red } }", "created 20000 units");
    let picks = "action \"Pick\" { pick a from 1..999; pick b from 1..999 }";
    play_refuses(picks, "more than 100000 options");
}

#[test]
fn dice_and_their_odds() {
    let folder = Folder::new();
    refuses(&folder, "odds 1001d6", "at most 1000 dice");
    refuses(&folder, "odds d1001", "from 1 to 1000 faces");
    play_refuses("setup { total = (total + 1001)d6 }", "the most is 1000");
    for roll in ["1000d1000", "d1000*d1000*d1000*d1000", "count(shuffled(1..50))"] {
        refuses(&folder, &format!("odds {roll}"), "would take too long");
    }
    let slow = "roll slow { let n = d1000\n repeat 1000000 times { n += 1 }\n return n }";
    let folder = folder.with("s.scn", format!("{GAME}{slow}"));
    refuses(&folder, "odds s.scn slow", "would take too long");
}

#[test]
fn steps() {
    play_refuses("setup { while true { nothing } }", "5000000 steps");
    play_refuses("define f(n: int): int = f(n + 1)\nsetup { total = f(1) }", "more than 400 deep");
    let doubling = lines(60, |n| format!("define f{}_ = f{n}_ + f{n}_", n + 1));
    play_refuses(
        &format!("define f0_ = total\n{doubling}setup {{ total = f60_ }}"),
        "5000000 steps",
    );
    play_refuses("override phase go { while true { Red acts } }", "orders, dice and effects");
    play_refuses("setup { while true { total = 1000d6 } }", "orders, dice and effects");
    play_refuses("victory { override ending \"Night\" when false }", "after 10000 turns");
}

#[test]
fn arithmetic() {
    const LEAST: &str = "(0 - 999999999999999999 * 9 - 223372036854775817)";
    for sum in ["1/0", "1 mod 0", "1in/0", "1/(d6 - 1)", "1in/0in", "(1/2)/0"] {
        refuses(&Folder::new(), &format!("odds '{sum}'"), "divides by zero");
    }
    for sum in ["N - 1", "N * -1", "0 - N", "abs(N)", "sum([N, N])", "N * 1in", "N + 1/3"] {
        refuses(&Folder::new(), &format!("odds '{}'", sum.replace('N', LEAST)), "too big");
    }
    play_refuses("setup { total = 2; repeat 9 times { total *= total } }", "too big");
}

#[test]
fn the_number_and_width_of_messages() {
    let message = check_refuses(&"nonsense\n".repeat(2000), "more problems");
    assert_eq!(message.matches("error[").count(), 50);
    check_refuses(&lines(5000, |n| format!("define name_{n} = nome_{n}")), "more problems");
    check_refuses(&format!("define x = {}nobody", " ".repeat(70_000)), "at s.scn:10");
    let long = "a".repeat(300_000);
    check_refuses(&format!("define {long}b = {long}c"), "a...a");
    check_refuses(&format!("{}nonsense", "/// A note.\n".repeat(50_000)), "`nonsense`");
}
