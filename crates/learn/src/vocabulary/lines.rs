//! Lines across the map that the rules ask whether a unit has crossed, as in `man.position.x >= 46in`.

use scn_ir::*;

use super::errands::bare;

/// The ground beyond a line, for the unit that acts.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Beyond {
    /// A point on a table, and a list of cells on a grid.
    pub text: String,
    pub words: String,
}

impl Beyond {
    pub fn of(program: &Program, condition: &Expr) -> Option<Self> {
        use Comparison::*;
        let Op::Compare(how, sides) = &condition.op else { return None };
        let [Expr { op: Op::Builtin(axis, whose), .. }, limit] = &**sides else { return None };
        let mut is_fixed = bare(whose.first()?).ty == Type::Unit;
        limit.walk(&mut |node| {
            is_fixed &= !matches!(node, Node::Expr(Expr { op: Op::Local(_), .. }))
        });
        let (sign, side) = match how {
            Greater => (">", 1),
            GreaterOrEqual => (">=", 1),
            Less => ("<", 0),
            LessOrEqual => ("<=", 0),
            Equal => ("==", 1),
            NotEqual => return None,
        };
        let limit = program.source_words(limit.span);
        (is_fixed && !limit.contains("//")).then_some(())?;
        // A little beyond it, but on the table.
        let past = |extent| {
            [format!("max(0in, {limit} - 0.5in)"), format!("min({extent}, {limit} + 0.5in)")]
        };
        let ground = |ways: [&str; 2]| format!("the ground {} of `{limit}`", ways[side]);
        let cells = |axis| {
            let text = format!("places where it.{axis} {sign} {limit}");
            (text, format!("the cells with `{axis} {sign} {limit}`"))
        };
        let (text, words) = match axis {
            Builtin::Table(Geometry::X) => (
                format!("point({}, $.position.y)", past("table_width")[side]),
                ground(["west", "east"]),
            ),
            Builtin::Table(Geometry::Y) => (
                format!("point($.position.x, {})", past("table_depth")[side]),
                ground(["north", "south"]),
            ),
            Builtin::Column => cells("column"),
            Builtin::Row => cells("row"),
            _ => return None,
        };
        Some(Self { text, words })
    }
}
