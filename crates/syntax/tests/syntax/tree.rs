//! The tree holds every byte of any text, sound or not.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use scn_syntax::{Node, Parsed, Rule, TokenKind, code_tokens, heading};
use scn_testing::{files_in, read};

static SOURCES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let folders = ["scenarios", "tests/language"].into_iter();
    folders.flat_map(|folder| files_in(folder, "scn")).map(read).collect()
});

const PIECES: [&str; 30] = [
    "\"",
    "\"\"\"",
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    "\n",
    "\r",
    " ",
    "\t",
    "\u{a0}",
    "\\",
    "|",
    "//",
    "///",
    ",",
    ";",
    "=",
    "6",
    "1,000",
    "d6",
    "é",
    "🎲",
    "”",
    "\0",
    "say ",
    "setup ",
    "define x = ",
];

fn scraps(most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(&PIECES[..]), 0..most).prop_map(|pieces| pieces.concat())
}

/// The text under a node, from its leaves and the tokens between them.
fn spelt(node: Node<'_>) -> String {
    let (mut text, mut end) = (String::new(), node.range().start);
    let between = |from, to| -> String {
        let tokens = node.tree().tokens_in(from..to).iter();
        tokens
            .map(|it| &it.text[from.max(it.start) - it.start..to.min(it.end()) - it.start])
            .collect()
    };
    for child in node.children() {
        assert!(end <= child.range().start, "{:?} overlaps what is before it", child.rule());
        assert_eq!(child.parent().unwrap().range(), node.range());
        text += &(between(end, child.range().start) + &spelt(child));
        end = child.range().end;
    }
    assert!(end <= node.range().end, "{:?} ends before its children", node.rule());
    text + &between(end, node.range().end)
}

fn assert_lossless(text: &str) {
    let Parsed { tree, errors, .. } = Parsed::new(text, 0);
    assert_eq!(spelt(tree.root()), text);
    let labels = errors.iter().flat_map(|error| error.labels.iter().chain(&error.fixes));
    for (span, _) in labels {
        assert!(text.get(span.start as usize..span.end as usize).is_some(), "{errors:?}");
    }
}

#[test]
fn a_sound_file_is_all_there_and_no_construct_ends_in_a_comment() {
    for text in SOURCES.iter() {
        assert_lossless(text);
        let Parsed { tree, file, errors } = Parsed::new(text, 0);
        assert_eq!((errors, file.ambiguities), (vec![], vec![]));
        for node in
            tree.nodes().filter(|it| !matches!(it.rule(), Rule::file | Rule::doc | Rule::doc_line))
        {
            assert!(node.tokens().last().is_none_or(|last| last.is_code()), "{}", node.text());
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_all_there(text in prop_oneof![scraps(40), any::<String>()]) {
        assert_lossless(&text);
    }

    #[test]
    fn a_damaged_file_is_all_there(file: Index, at: Index, cut in 0..20_usize, put in scraps(3)) {
        let mut text = file.get(&SOURCES).clone();
        let start = text.floor_char_boundary(at.index(text.len()));
        text.replace_range(start..text.floor_char_boundary(start + cut), &put);
        assert_lossless(&text);
    }
}

#[test]
fn tokens_know_texts_inches_and_drawings() {
    use TokenKind::*;
    let text = "a 1.5\" \"b {f(\"}\", 6\")} // c\" \"{\" d6 // e\n  | \"{ //\nx || \"open {";
    let tokens: Vec<_> = code_tokens(text).map(|token| (token.kind, token.text)).collect();
    let expected = [
        (Word, "a"),
        (Number, "1.5\""),
        (Text, "\"b {f(\"}\", 6\")} // c\""),
        (Text, "\"{\""),
        (Word, "d6"),
        (Drawing, "| \"{ //"),
        (Word, "x"),
        (Sign, "|"),
        (Sign, "|"),
        (OpenText, "\"open {"),
    ];
    assert_eq!(tokens, expected);
}

/// Each of these would take hours if a `{` were searched to the end of the line again and again.
#[test]
fn a_long_line_of_braces_in_texts_is_read_once() {
    for piece in ["{", "{1\"\"", "{\"}", "\"{\" "] {
        let text = format!("\"{}", piece.repeat(100_000));
        assert_eq!(scn_syntax::tokens(&text).last().unwrap().end(), text.len());
    }
}

#[test]
fn only_a_real_heading_is_one() {
    for (text, expected) in [
        ("\u{feff}/// A.\r\nscenario\"A\"", Some((false, "A", "A."))),
        ("side {\n}\n  pack “A”", Some((true, "", ""))),
        ("unit Mule {\n  pack 3\n}", None),
        ("brief \"\"\"\npack your bags\n\"\"\"\n// scenario", None),
    ] {
        let heading = heading(text);
        let found = heading.as_ref().map(|it| (it.is_pack, &*it.title, &*it.doc));
        assert_eq!(found, expected, "{text}");
    }
}
