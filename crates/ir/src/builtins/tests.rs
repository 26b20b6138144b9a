use super::*;

const INTRODUCTION: &str = "\
<!-- Generated from crates/ir/src/builtins.rs by `UPDATE_DOCS=1 cargo test -p scn-ir`. -->

# Built-ins

The functions, values and properties that every scenario has. A scenario's own function or value of
the same name comes first. A `number` is an `int`, a `fraction` or a `length`; a `site` is a unit, a
place or a point. A `movement` is given by its name, and an `ending` by its name in quotes.
";

const SECTIONS: [(Ground, &str); 3] = [
    (Ground::Any, "Everywhere\n"),
    (
        Ground::Grid,
        "Hexes, squares and areas\n\nWhere a place is wanted, a unit stands for its cell.\n",
    ),
    (
        Ground::Table,
        "Open tables\n\nWhere a point is wanted, a unit stands for its centre and a place for its middle.\n",
    ),
];

fn reference() -> String {
    let mut page = INTRODUCTION.to_owned();
    for (ground, heading) in SECTIONS {
        page += &format!("\n## {heading}\n| form | gives | meaning |\n| --- | --- | --- |\n");
        for form in [Form::Function, Form::Value, Form::Property, Form::State] {
            let mut rows: Vec<_> =
                all().filter(|it| (it.ground, it.form) == (ground, form)).collect();
            rows.sort_by_key(|row| (row.name, row.parameters.len()));
            for row in rows {
                let dice = if row.effects.intersects(Effects::CHANCE) {
                    " This counts as dice."
                } else {
                    ""
                };
                let (written, result) = (row.written(), row.result.name());
                page += &format!("| `{written}` | {result} | {}{dice} |\n", row.doc());
            }
        }
    }
    page
}

#[test]
#[allow(clippy::disallowed_methods, reason = "the manual is a file")]
fn the_manual_lists_the_table() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/builtins.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, reference()).unwrap();
    }
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(page == reference(), "run `UPDATE_DOCS=1 cargo test -p scn-ir` to write {path} again");
}

#[test]
fn no_use_could_mean_two_rows() {
    for is_table in [false, true] {
        let mut seen = std::collections::HashSet::new();
        for row in all().filter(|it| it.form != Form::Unnamed && it.ground.includes(is_table)) {
            let owner = (row.form == Form::Property).then(|| row.parameters[0].1);
            let key = format!("{:?}", (row.form, row.name, row.parameters.len(), owner));
            assert!(seen.insert(key), "{}", row.written());
        }
    }
}

/// The compiler types these rows from their signatures alone, and the interpreter passes them at
/// most three values.
#[test]
fn the_signature_of_an_operation_settles_its_types() {
    for row in Builtin::ROWS.iter().chain(Geometry::ROWS).filter(|it| it.form != Form::Unnamed) {
        let types: Vec<TypeSpec> = row.parameters.iter().map(|(_, ty)| *ty).collect();
        let values = match row.meaning {
            Meaning::Plain(_) => &types[..],
            Meaning::ByMovement(_) => types.strip_suffix(&[TypeSpec::Movement]).unwrap(),
            Meaning::ByEnding(_) => types.strip_suffix(&[TypeSpec::Ending]).unwrap(),
            Meaning::Composed(_) | Meaning::Indirect => panic!("{} has no meaning", row.name),
        };
        let is_settled = |ty: &TypeSpec| ty.fixed().is_some() || *ty == TypeSpec::List;
        assert!(values.len() <= 3 && values.iter().all(is_settled), "{}", row.written());
        let follows_list = matches!(row.result, TypeSpec::List | TypeSpec::Item);
        let has_list = values.contains(&TypeSpec::List);
        assert!(row.result.fixed().is_some() || (follows_list && has_list), "{}", row.written());
    }
}
