use scn_diagnostic::Span;
use scn_syntax::ast::{DeclarationKind, Expr, ExprKind, Ground, Map};

fn under(text: &str, span: Span) -> &str {
    &text[span.start as usize..span.end as usize]
}

fn map(text: &str) -> Map {
    let (mut file, errors) = scn_syntax::parse(text, 0);
    assert_eq!(errors, []);
    let DeclarationKind::Map(map) = file.declarations.remove(0).kind else { panic!("no map") };
    map
}

fn entries<'a>(text: &'a str, map: &Map) -> Vec<&'a str> {
    map.legend.iter().map(|entry| under(text, entry.span)).collect()
}

#[test]
fn each_piece_of_a_table_keeps_its_span() {
    let piece = "Barn box (1, 2) to (3, 4) storeys 2\n walled by Wall with Door at (1, 3) width 1";
    let text = format!("map M of 4ft by 4ft {{\n/// Old.\n{piece} // Red.\n}}");
    let map = map(&text);
    assert_eq!(entries(&text, &map), [piece, "walled by Wall", "Door at (1, 3) width 1"]);
    let Ground::Table(table) = map.ground else { panic!("no table") };
    assert_eq!(under(&text, table.pieces[0].shape_span), "box (1, 2) to (3, 4)");
}

#[test]
fn each_area_link_row_and_legend_entry_keeps_its_span() {
    let text =
        "map M of areas {\nPlain A at (0, 0) // Home.\nlink A to B, C by Road\nlink B to C\n}";
    let areas = map(text);
    assert_eq!(entries(text, &areas), ["Plain A at (0, 0)", "link A to B, C by Road"]);
    let Ground::Areas(areas) = areas.ground else { panic!("no areas") };
    assert_eq!(under(text, areas.links[1].span), "link B to C");

    let text = "map M of hexes {\n  | . f  \n  \".\": Field, \"f\": Forest { cost 2 }\n}";
    let grid = map(text);
    assert_eq!(entries(text, &grid), ["\".\": Field", "\"f\": Forest { cost 2 }"]);
    let Ground::Grid(grid) = grid.ground else { panic!("no grid") };
    assert_eq!(under(text, grid.drawing[0].span), " . f");
}

#[test]
fn operators_bind_in_the_documented_order() {
    fn bracketed(text: &str, expr: &Expr) -> String {
        match &expr.kind {
            ExprKind::Binary(_, a, b) => {
                let sign = &text[a.span.end as usize..b.span.start as usize];
                format!("({}{sign}{})", bracketed(text, a), bracketed(text, b))
            }
            ExprKind::Not(a) => format!("(not {})", bracketed(text, a)),
            ExprKind::Negate(a) => format!("(-{})", bracketed(text, a)),
            _ => under(text, expr.span).to_owned(),
        }
    }
    for (text, expected) in [
        ("a or not b < c and e", "(a or ((not (b < c)) and e))"),
        ("a - b - -c.x * e", "((a - b) - ((-c.x) * e))"),
        ("a == b otherwise c .. e + f", "(a == (b otherwise (c .. (e + f))))"),
        ("a + not b + c or e", "((a + (not (b + c))) or e)"),
    ] {
        assert_eq!(bracketed(text, &scn_syntax::parse_expression(text, 0).unwrap()), expected);
    }
}
