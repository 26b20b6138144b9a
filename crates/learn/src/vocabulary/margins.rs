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
    margins
        .retain(|it| !it.text.contains("//") && scn_syntax::parse_expression(&it.text, 0).is_ok());
    margins.truncate(MOST_MARGINS);
    margins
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
            Op::Reduce(Reduction::Any, list) => match self.way_to_go(list) {
                Some(way) => (way, false),
                None => (format!("count({})", words(list)), true),
            },
            _ => return,
        };
        self.texts.push(if is_more_nearer == is_wanted { number } else { format!("-({number})") });
    }

    /// For units that are to be at a place: how far off the nearest is.
    fn way_to_go(&self, list: &Expr) -> Option<String> {
        let program = &*self.rules.program;
        let Op::Select(selection) = &list.op else { return None };
        let Source::Units(units) = &selection.source else { return None };
        let goal = program
            .source_words(units.at.as_ref().or(units.within.as_ref().map(|[_, at]| at))?.span);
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
}
