//! How near a game came to each ending that names its winners. Where nobody scores points, this is all
//! that tells a near miss from a rout.

use scn_bytecode::Rules;
use scn_ir::*;

/// How many definitions deep to look.
const MOST_DEPTH: u32 = 3;
const MOST_MARGINS: usize = 12;

/// A number that is greater the nearer an ending is.
#[derive(Clone)]
pub struct Margin {
    pub text: String,
    pub winners: Vec<SideId>,
}

pub fn margins(rules: &Rules) -> Vec<Margin> {
    let (program, mut margins) = (&*rules.program, Vec::new());
    for ending in &program.endings {
        let (Some(when), Some(won_by)) = (&ending.when, &ending.won_by) else { continue };
        let winners: Vec<SideId> = match &won_by.op {
            Op::List(sides) => {
                let side =
                    |side: &Expr| u32::try_from(program.constant(side, &rules.options)?).ok();
                sides.iter().filter_map(side).map(SideId).collect()
            }
            Op::Builtin(Builtin::Team(team), _) => rules.team(*team).collect(),
            _ => continue,
        };
        let mut finder = Finder { rules, texts: Vec::new() };
        finder.condition(when, true, 0);
        let texts = finder.texts.into_iter().filter(|_| !winners.is_empty());
        margins.extend(texts.map(|text| Margin { text, winners: winners.clone() }));
    }
    let winners = program.endings.iter().flat_map(|it| &it.won_by).chain(&program.winner);
    if let Some(merits) = winners.filter_map(Expr::merits).next() {
        margins.extend(of_merit(rules, &merits[0]));
    }
    margins
        .retain(|it| !it.text.contains("//") && scn_syntax::parse_expression(&it.text, 0).is_ok());
    margins.truncate(MOST_MARGINS);
    margins
}

/// Each side's figure, where the side with most wins. Points are counted already.
fn of_merit(rules: &Rules, Merit { key, is_most }: &Merit<'_>) -> Vec<Margin> {
    let program = &*rules.program;
    let mut keys = match &key.op {
        Op::Builtin(Builtin::Score, _) => vec![],
        Op::Field(slot) if slot.of.as_ref().is_some_and(|it| it.ty == Type::Side) => {
            vec![format!("it.{}", program.name(program[slot.field].rule))]
        }
        _ => vec![program.source_words(key.span)],
    };
    if let Op::Reduce(Reduction::Count, list) = &key.op {
        keys.extend(way_to_go(program, list).map(|way| format!("-({way})")));
    }
    let margin = |side: SideId, key: &String| {
        let (sign, name) = (if *is_most { "" } else { "-" }, program.side_name(side));
        Margin { text: format!("{sign}first(({key}) for [{name}])"), winners: vec![side] }
    };
    keys.iter().flat_map(|key| rules.players().map(move |side| margin(side, key))).collect()
}

struct Finder<'a> {
    rules: &'a Rules,
    texts: Vec<String>,
}

impl Finder<'_> {
    /// `is_wanted` says whether the ending needs the condition to hold, or not to.
    fn condition(&mut self, expr: &Expr, is_wanted: bool, depth: u32) {
        let program = &*self.rules.program;
        let words = |expr: &Expr| program.source_words(expr.span);
        let constant = |expr: &Expr| program.constant(expr, &self.rules.options);
        let (number, is_more_nearer) = match &expr.op {
            Op::And(parts) if parts.iter().any(|part| constant(part) == Some(0)) => return,
            Op::And(parts) | Op::Or(parts) => {
                return parts.iter().for_each(|part| self.condition(part, is_wanted, depth));
            }
            Op::Not(inner) => return self.condition(inner, !is_wanted, depth),
            Op::Call(id, values) if values.is_empty() && depth < MOST_DEPTH => {
                if let FunctionBody::Value(body) = &program[*id].body {
                    self.condition(body, is_wanted, depth + 1);
                }
                return;
            }
            Op::Compare(how, sides)
                if matches!(sides[0].ty, Type::Int | Type::Length)
                    && sides[0].span != sides[1].span =>
            {
                // A count that is always nothing says nothing of how near it came.
                if let Op::Reduce(Reduction::Count, list) = &sides[0].op
                    && matches!(how, Comparison::Greater | Comparison::GreaterOrEqual) == is_wanted
                {
                    self.texts.extend(way_to_go(program, list).map(|way| format!("-({way})")));
                }
                let difference = match &sides[0].op {
                    Op::Math(Math::CompareFractions, sides) => {
                        format!("({}) - ({})", words(&sides[0]), words(&sides[1]))
                    }
                    _ => format!("({}) - ({})", words(&sides[0]), words(&sides[1])),
                };
                match how {
                    Comparison::Greater | Comparison::GreaterOrEqual => (difference, true),
                    Comparison::Less | Comparison::LessOrEqual => (difference, false),
                    Comparison::Equal | Comparison::NotEqual => {
                        (format!("abs({difference})"), *how == Comparison::NotEqual)
                    }
                }
            }
            Op::Reduce(Reduction::Any, list) => match way_to_go(program, list) {
                Some(way) => (way, false),
                None => (format!("count({})", words(list)), true),
            },
            _ => return,
        };
        self.texts.push(if is_more_nearer == is_wanted { number } else { format!("-({number})") });
    }
}

/// For units that are to be at a place: how far off the nearest is.
fn way_to_go(program: &Program, list: &Expr) -> Option<String> {
    let Op::Select(selection) = &list.op else { return None };
    let Source::Units(units) = &selection.source else { return None };
    let goal =
        program.source_words(units.at.as_ref().or(units.within.as_ref().map(|[_, at]| at))?.span);
    let kind = units.kind.map_or("units", |kind| program.name(program[kind].rule));
    let side = units
        .side
        .as_ref()
        .map(|it| format!(" of {}", program.source_words(it.span)))
        .unwrap_or_default();
    let (whereabouts, far) =
        if program.is_on_table() { ("position", "36in") } else { ("place", "10") };
    Some(format!(
        "min(distance(it, {goal}) for {kind}{side} where it.{whereabouts} is not none) otherwise {far}"
    ))
}

#[cfg(test)]
mod tests {
    fn margins_of(victory: &str) -> Vec<String> {
        let rules = scn_testing::compile(&format!(
            r#"scenario "Hill"
            side Red, Blue
            extend side {{ losses: int }}
            unit Man
            terrain Hill
            map Moor of 20in by 20in {{ Hill Top circle (10, 10) radius 2 }}
            turn {{ day }}
            phase day {{ nothing }}
            victory {{ {victory} }}"#
        ));
        super::margins(&rules).into_iter().map(|it| it.text).collect()
    }

    #[test]
    fn each_side_has_its_own_figure_where_the_side_with_fewest_wins() {
        assert_eq!(
            margins_of(r#"ending "Dusk" after 3 turns won by the side with fewest losses"#),
            ["-first((it.losses) for [Red])", "-first((it.losses) for [Blue])"]
        );
    }

    #[test]
    fn a_count_of_units_at_a_place_also_goes_by_how_far_off_they_are() {
        let margins = margins_of(r#"ending "Held" when count(Man at Top) >= 2 won by Red"#);
        assert!(margins[0].starts_with("-(min(distance(it, Top) for Man "), "{margins:?}");
        assert_eq!(margins[1], "(count(Man at Top)) - (2)");
    }
}
