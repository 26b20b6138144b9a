//! A mistake is put where it is, and its fix gives what was meant.

use scn_diagnostic::Diagnostic;
use scn_syntax::parse;

fn fixed(text: &str, error: &Diagnostic, fix: usize) -> String {
    let (span, new) = error.fixes.get(fix).unwrap_or_else(|| panic!("{text}: {error:?}"));
    format!("{}{new}{}", &text[..span.start as usize], &text[span.end as usize..])
}

#[track_caller]
fn assert_mends(frame: &str, cases: &[(&str, &str)]) {
    for (wrong, right) in cases {
        let (wrong, right) = (frame.replace('_', wrong), frame.replace('_', right));
        let (_, errors) = parse(&wrong, 0);
        assert_eq!(errors.len(), 1, "{wrong}: {errors:?}");
        assert_eq!(fixed(&wrong, &errors[0], 0), right);
        assert_eq!(parse(&right, 0).1, []);
    }
}

#[test]
fn a_bracket_of_the_wrong_sort() {
    assert_mends(
        "setup {\n  _\n}\n",
        &[
            ("f(1, 2}", "f(1, 2)"),
            ("f{1, 2)", "f(1, 2)"),
            ("x = [1, 2}", "x = [1, 2]"),
            ("f(1}, 2)", "f(1, 2)"),
            ("f({1)", "f(1)"),
        ],
    );
    assert_mends(
        "_\nside Red\n",
        &[
            ("setup { f(1) )", "setup { f(1) }"),
            ("setup (\n  f(1)\n}", "setup {\n  f(1)\n}"),
            ("setup { f(1) // one", "setup { f(1) } // one"),
        ],
    );
}

#[test]
fn a_value_with_when_and_no_brackets() {
    let cases = [("2 when a == b", "(2 when a == b)"), ("f(1) when not a", "(f(1) when not a)")];
    assert_mends("setup { let bonus = _ }", &cases);
    assert_mends("define bonus() = _\n", &cases);
}

#[test]
fn a_sign_from_elsewhere() {
    assert_mends(
        "setup { if a _ 1 { nothing } }",
        &[("=>", ">="), ("=<", "<="), ("<>", "!="), ("===", "=="), ("> =", ">="), ("! =", "!=")],
    );
    assert_mends(
        "setup { _ }",
        &[
            ("a++", "a += 1"),
            ("a := 1", "a = 1"),
            ("let a == 1", "let a = 1"),
            ("a =+ 1", "a += 1"),
        ],
    );
    assert_mends("setup { say \"a {if b _ 1 then 1 else 2}\" }", &[("=>", ">=")]);
    assert_mends("table t by d6 { 1_ 2 }", &[("=>", ":"), ("->", ":")]);
}

#[test]
fn a_clause_in_the_wrong_place() {
    assert_mends(
        "setup { _ }",
        &[
            ("create Cart at A1 for Red", "create Cart for Red at A1"),
            ("remove Cart where it.old of Red", "remove Cart of Red where it.old"),
            ("say \"Hi\" to Red", "say to Red \"Hi\""),
        ],
    );
    assert_mends(
        "_ { nothing }",
        &[
            ("action \"A\" in p by Red", "action \"A\" by Red in p"),
            ("on moved when ready once", "on moved once when ready"),
        ],
    );
}

#[test]
fn a_space_where_none_can_be() {
    assert_mends(
        "define x = _ + 1",
        &[
            ("5d6cs >= 4", "5d6cs>=4"),
            ("5d6cs>= 4", "5d6cs>=4"),
            ("2d 6", "2d6"),
            ("2 d6", "2d6"),
            ("4d6 kh3", "4d6kh3"),
            ("2d6ro\u{a0}1", "2d6ro1"),
            ("max (1, 2)", "max(1, 2)"),
            ("u. speed", "u.speed"),
            ("1 000", "1000"),
        ],
    );
    let (_, errors) = parse("define x = 2d + 1", 0);
    assert_eq!(errors[0].hints, ["the number of faces goes straight after the `d`, as in `2d6`"]);
}

#[test]
fn a_comma_that_could_mark_thousands_gets_both_readings() {
    for (text, one, several) in [
        ("table t by x { 0..1,000: 1 }", "0..1000:", "0..1, 000:"),
        ("table t by x { 1,500..: 1 }", "1500..", "1, 500.."),
        ("define x = [2, 12,500,000]", "2, 12500000", "12, 500, 000"),
        ("define x = max(y, 1,500)", "1500", "1, 500"),
        ("define x = max(1,000)", "1000", "1, 000"),
    ] {
        let (file, errors) = parse(text, 0);
        assert_eq!((errors.len(), file.ambiguities.len()), (0, 1), "{text}");
        assert!(fixed(text, &file.ambiguities[0], 0).contains(one), "{text}");
        assert!(fixed(text, &file.ambiguities[0], 1).contains(several), "{text}");
    }
    for value in
        ["[1, 500]", "[5,50,500]", "max(1,500)", "[d6,100]", "[0,100]", "[1.5,100]", "[1,5000]"]
    {
        assert_eq!(parse(&format!("define x = {value}"), 0).0.ambiguities, [], "{value}");
    }
}

#[test]
fn a_list_alone_in_square_brackets_is_told_to_take_round_ones() {
    for list in ["f() for 1..n", "1..6", "Archer where it.ready", "u.hp for u in units"] {
        let text = format!("define x = [{list}]");
        let (file, _) = parse(&text, 0);
        assert_eq!(fixed(&text, &file.ambiguities[0], 0), format!("define x = ({list})"));
        assert_eq!(parse(&fixed(&text, &file.ambiguities[0], 1), 0).0.ambiguities, []);
    }
    for items in ["1..2, 3..4", "a is in 1..6", "1 when ready", "units"] {
        assert_eq!(parse(&format!("define x = [{items}]"), 0).0.ambiguities, [], "{items}");
    }
}
