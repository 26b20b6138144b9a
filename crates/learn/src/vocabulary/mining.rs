//! Finds what an action's own rules ask of its picks: the conditions that they test, and the numbers
//! that go into its rolls and awards. Each is given as its source, with the action's names put in.

use std::collections::BTreeMap;

use scn_ir::*;

use super::setting::{Setting, only_reads};

/// How many procedures and events deep to look.
const MOST_DEPTH: u32 = 3;
const LONGEST: usize = 240;

/// Stands for the side that acts, so that its rival can be put there too.
pub const ACTOR_MARK: char = '@';

pub struct Found {
    pub text: String,
    pub ty: Type,
    pub depth: u32,
}

/// The text of a local, and whether it depends on the option.
type Names = BTreeMap<LocalId, (String, bool)>;

pub fn mine(setting: &Setting<'_>, action: &Action) -> Vec<Found> {
    let mut names = Names::from([(ACTOR, (ACTOR_MARK.to_string(), false))]);
    names.extend(action.subject.as_ref().map(|_| (SUBJECT, ("$".to_owned(), false))));
    let mut miner = Miner { setting, found: Vec::new(), depth: 0 };
    for clause in &action.offer {
        match clause {
            Clause::Pick(pick) => {
                drop(names.insert(pick.local, (pick.parameter.name.clone(), true)))
            }
            Clause::Let(local, value) => miner.bind(&mut names, *local, value),
            Clause::Requires { .. } => {}
        }
    }
    miner.block(&action.body, &mut names);
    miner.found
}

struct Miner<'a> {
    setting: &'a Setting<'a>,
    found: Vec<Found>,
    depth: u32,
}

impl Miner<'_> {
    fn block(&mut self, block: &Block, names: &mut Names) {
        for stmt in block {
            match &stmt.act {
                Act::Let(local, value) => self.bind(names, *local, value),
                Act::If { branches, otherwise } => {
                    for (condition, body) in branches {
                        self.take(condition, names);
                        self.block(body, &mut names.clone());
                    }
                    self.block(otherwise, &mut names.clone());
                }
                Act::For { binder, list, body, .. } => {
                    self.take(list, names);
                    let mut names = names.clone();
                    let first = self
                        .text(list, &names)
                        .map(|(list, varies)| (format!("first({list})"), varies));
                    names.extend(
                        first
                            .filter(|_| {
                                list.ty == Type::Unit.list() && matches!(list.op, Op::Local(_))
                            })
                            .map(|it| (*binder, it)),
                    );
                    self.block(body, &mut names);
                }
                Act::Quietly(body) | Act::Secretly { body, .. } => self.block(body, names),
                Act::Raise(event, values) => {
                    self.follow(&self.setting.program[*event].body, values, names)
                }
                Act::Set(_, value)
                | Act::Evaluate(value)
                | Act::Award { points: value, .. }
                | Act::Return(Some(value)) => self.take(value, names),
                _ => {}
            }
        }
    }

    fn bind(&mut self, names: &mut Names, local: LocalId, value: &Expr) {
        self.take(value, names);
        match self.text(value, names) {
            Some(text) => names.insert(local, text),
            None => names.remove(&local),
        };
    }

    /// Takes an expression, or failing that what goes into its dice and calls.
    fn take(&mut self, expr: &Expr, names: &Names) {
        if let Some((text, varies)) = self.text(expr, names) {
            if varies && matches!(expr.ty, Type::Bool | Type::Int | Type::Length | Type::Fraction) {
                self.found.push(Found { text, ty: expr.ty.clone(), depth: self.depth });
            }
            return;
        }
        match &expr.op {
            Op::Call(function, values) => {
                values.iter().for_each(|value| self.take(value, names));
                if let FunctionBody::Block(body) = &self.setting.program[*function].body {
                    self.follow(body, values, names);
                }
            }
            Op::Dice(dice) => {
                [&dice.count].into_iter().chain(&dice.threshold).for_each(|it| self.take(it, names))
            }
            Op::Not(one) | Op::Quietly(one) => self.take(one, names),
            Op::And(two) | Op::Or(two) | Op::Compare(_, two) | Op::Math(_, two) => {
                two.iter().for_each(|part| self.take(part, names))
            }
            _ => {}
        }
    }

    fn follow(&mut self, body: &Block, values: &[Expr], names: &Names) {
        let given = (0..).map(LocalId).zip(values);
        let mut inner: Names =
            given.filter_map(|(local, it)| Some((local, self.text(it, names)?))).collect();
        if self.depth < MOST_DEPTH && inner.values().any(|(_, varies)| *varies) {
            self.depth += 1;
            self.block(body, &mut inner);
            self.depth -= 1;
        }
    }

    /// None if a doctrine could not work it out.
    fn text(&self, expr: &Expr, names: &Names) -> Option<(String, bool)> {
        let Setting { program, rules, .. } = self.setting;
        if !self.setting.knows_at(expr.span) || !only_reads(rules.analysis.of_expr(program, expr)) {
            return None;
        }
        let (mut binders, mut uses) = (Vec::new(), BTreeMap::new());
        expr.walk(&mut |node| match node {
            Node::Expr(Expr { op: Op::Select(selection), .. }) => binders.push(selection.binder),
            Node::Expr(Expr { op: Op::Local(local), span, .. }) => drop(uses.insert(*span, *local)),
            _ => {}
        });
        let source = &program.sources.get(expr.span.file as usize)?.text;
        let (mut text, mut from, mut varies) = (String::new(), expr.span.start as usize, false);
        for (span, local) in uses.into_iter().filter(|(_, local)| !binders.contains(local)) {
            let (name, is_varying) = names.get(&local)?;
            text += source.get(from..span.start as usize)?;
            text += name;
            (from, varies) = (span.end as usize, varies | is_varying);
        }
        text += source.get(from..expr.span.end as usize)?;
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_whole = matches!(expr.op, Op::Local(_) | Op::Field(_) | Op::Call(..) | Op::Const(_));
        let text = if is_whole { text } else { format!("({text})") };
        let parses =
            || scn_syntax::parse_expression(&text.replace(['$', ACTOR_MARK], "x"), 0).is_ok();
        (text.len() <= LONGEST >> (2 * self.depth.min(1))
            && !text.contains("//")
            && !text.contains('"')
            && parses())
        .then_some((text, varies))
    }
}
