//! Errands that the victory rules set: where they look for a unit, and what else they ask of it.

use scn_ir::*;

use super::errands::{Errand, Goal, place_for};
use super::quoting::{Names, Quote, names_given, quote};
use super::setting::Setting;
use crate::text::replacing_words;
use crate::victory::{scorings, sides_in};

/// How many definitions deep to look.
const MOST_DEPTH: u32 = 3;
const MOST_OBJECTIVES: usize = 4;

/// Each with the name of the rule that sets it.
pub fn objectives<'a>(setting: &Setting<'a>) -> Vec<(&'a str, Errand)> {
    let (program, mut found) = (setting.program, Vec::new());
    let mut read = |rule: RuleId, to: &Expr, exprs: Vec<&'a Expr>| {
        let named = sides_in(to);
        if !named.is_empty() && !named.contains(&setting.sides[0]) {
            return;
        }
        let mut finder = Finder { setting, errands: Vec::new() };
        exprs.into_iter().for_each(|expr| finder.read(expr, &Names::new(), 0));
        for mut errand in finder.errands {
            for text in errand.conditions.iter_mut().chain([&mut errand.goal.text]) {
                *text = for_whoever_acts(setting, text);
            }
            found.push((program.name(rule), errand));
        }
    };
    for ending in &program.endings {
        if let Some(winners) = ending.won_by.as_ref().filter(|it| it.op != Op::List(Vec::new())) {
            read(ending.rule, winners, ending.when.iter().collect());
        }
    }
    scorings(program).for_each(|it| read(it.rule, it.to, it.terms));
    found.truncate(MOST_OBJECTIVES);
    found
}

/// Two sides that learn together have rules that mirror each other, so the first one's will do for both.
fn for_whoever_acts(setting: &Setting<'_>, text: &str) -> String {
    let [first, second] = match *setting.sides {
        [first, second] => [first, second].map(|side| setting.program.side_name(side)),
        _ => return text.to_owned(),
    };
    let other = format!("(if actor == {first} then {second} else {first})");
    replacing_words(text, &[(first, "actor"), (second, &other)])
}

struct Finder<'a, 'b> {
    setting: &'b Setting<'a>,
    errands: Vec<Errand>,
}

impl Finder<'_, '_> {
    fn read(&mut self, expr: &Expr, names: &Names, depth: u32) {
        let (setting, mut denied) = (self.setting, Vec::<&Expr>::new());
        expr.walk(&mut |node| {
            let Node::Expr(part) = node else { return };
            if denied.iter().any(|&it| std::ptr::eq(it, part)) {
                return;
            }
            match &part.op {
                Op::Not(inner) => inner.walk(&mut |node| {
                    if let Node::Expr(within) = node {
                        denied.push(within);
                    }
                }),
                Op::Select(selection) => self.errands.extend(self.errand(selection, names)),
                Op::Call(function, values) if depth < MOST_DEPTH => {
                    if let FunctionBody::Value(body) = &setting.program[*function].body {
                        self.read(body, &names_given(setting, values, names), depth + 1);
                    }
                }
                _ => {}
            }
        });
    }

    /// For a selection of units that are somewhere, or whose holders are.
    fn errand(&self, selection: &Selection, names: &Names) -> Option<Errand> {
        let (setting, program) = (self.setting, self.setting.program);
        let Source::Units(units) = &selection.source else { return None };
        let parts = Vec::from_iter(selection.filter.iter().flat_map(conjuncts));
        let calling = |name: &str| {
            let mut names = names.clone();
            names.insert(selection.binder, Quote::fixed(name));
            names
        };
        // The part that says where, and the others as text.
        let split = |traveller: &str, names: &Names| {
            let places = parts.iter().map(|part| place_for(setting, traveller, part, names));
            places.enumerate().find_map(|(index, goal)| Some((Some(index), goal?)))
        };
        let others = |but: Option<usize>, names: &Names| {
            let others = parts.iter().enumerate().filter(|(index, _)| Some(*index) != but);
            Vec::from_iter(others.filter_map(|(_, it)| Some(quote(setting, it, names)?.text)))
        };

        let is_of_kind = |&own: &KindId| units.kind.is_none_or(|kind| program.is_a(own, kind));
        let is_theirs = units
            .side
            .as_ref()
            .map(sides_in)
            .is_none_or(|named| named.is_empty() || named.contains(&setting.sides[0]));
        if is_theirs && setting.own_kinds.iter().any(is_of_kind) {
            let (names, centre) = (calling("$"), units.within.as_ref().map(|[_, centre]| centre));
            let (index, goal) = match units.at.as_ref().or(centre) {
                Some(site) => (None, Goal::at(setting, site, &names)?),
                None => split("$", &names)?,
            };
            let kind = units.kind.filter(|_| !setting.own_kinds.iter().all(is_of_kind));
            let kind = kind.map(|kind| format!("$ is {}", setting.kind_name(kind)));
            return Some(Errand { goal, kind, conditions: others(index, &names) });
        }
        let (names, kind) = (calling("it"), units.kind?);
        setting.holds_on(kind).into_iter().find_map(|field| {
            let (_, goal) = split(&format!("it.{field}"), &names)
                .or_else(|| Some((None, Goal::at(setting, units.at.as_ref()?, &names)?)))?;
            let held = format!("any({} where it.{field} == $)", setting.kind_name(kind));
            Some(Errand { goal, kind: None, conditions: vec![held] })
        })
    }
}

fn conjuncts(expr: &Expr) -> Vec<&Expr> {
    match &expr.op {
        Op::And(parts) => parts.iter().flat_map(conjuncts).collect(),
        _ => vec![expr],
    }
}
