//! What the engine can work out before play: chances, and the sides that a rule means.
//!
//! Each question becomes a function of a copy of the program, whose exact odds are the answer.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use scn_diagnostic::Span;
use scn_engine::Rules;
use scn_ir::*;
use scn_playtest::odds::{self, Odds};

use super::live::Live;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum About {
    /// Which row of a table applies, by its index.
    Row(RuleId),
    /// What a roll gives.
    Roll(RuleId),
    /// Who gets some points.
    Scorers(RuleId),
    /// Who is told of a secret row of points.
    Knowers(RuleId),
}

/// A question whose answer depends on play has none here.
pub struct Answers(BTreeMap<About, Odds>);

impl Answers {
    pub fn of(rules: &Rules, live: &Live) -> Self {
        let program = &*rules.program;
        let mut asking = Asking { program, copy: program.clone(), asked: Vec::new() };
        for (index, function) in program.functions.iter().enumerate() {
            match &function.body {
                _ if !live.rules.contains(&function.rule) => {}
                FunctionBody::Table(table) => asking.rows(function.rule, table),
                FunctionBody::Matrix(matrix) => asking.rows(function.rule, &matrix.rows),
                _ if program[function.rule].class == RuleClass::Roll => {
                    let call = Op::Call(FunctionId::new(index), Vec::new());
                    let call = Expr::new(call, function.result.clone(), Span::default());
                    if function.parameters.is_empty() && asking.dice_in([&call]) == Some(true) {
                        asking.asked.push((About::Roll(function.rule), FunctionId::new(index)));
                    }
                }
                _ => {}
            }
        }
        for handler in program.handlers.iter().filter(|it| live.rules.contains(&it.rule)) {
            match &handler.reaction {
                Reaction::RandomEvent(table) => asking.rows(handler.rule, table),
                Reaction::Points { to, table } => {
                    asking.sides(About::Scorers(handler.rule), handler.rule, to);
                    for row in &table.rows {
                        if let Some(knowers) = &row.result.secret_to {
                            asking.sides(About::Knowers(row.rule), row.rule, knowers);
                        }
                    }
                }
                _ => {}
            }
        }
        let Asking { copy, asked, .. } = asking;
        let Ok(copy) = Rules::for_brief_use(Arc::new(copy), rules.options.clone()) else {
            return Self(BTreeMap::new());
        };
        let answer = |(about, function)| Some((about, odds::of(copy.clone(), function).ok()?));
        Self(asked.into_iter().filter_map(answer).collect())
    }

    pub fn odds(&self, about: About) -> Option<&Odds> {
        self.0.get(&about)
    }

    pub fn sides(&self, about: About) -> Option<Vec<SideId>> {
        let mask: u32 = self.odds(about)?.outcomes.first()?.value.parse().ok()?;
        Some((0..u32::BITS).filter(|side| mask >> side & 1 == 1).map(SideId).collect())
    }
}

struct Asking<'a> {
    program: &'a Program,
    copy: Program,
    asked: Vec<(About, FunctionId)>,
}

fn node(op: Op, ty: Type) -> Expr {
    Expr::new(op, ty, Span::default())
}

fn int(value: i64) -> Expr {
    node(Op::Const(value), Type::Int)
}

impl Asking<'_> {
    fn ask(&mut self, about: About, rule: RuleId, body: FunctionBody) {
        self.asked.push((about, FunctionId::new(self.copy.functions.len())));
        self.copy.functions.push(Function { rule, parameters: vec![], result: Type::Int, body });
    }

    fn rows<T>(&mut self, rule: RuleId, table: &Table<T>) {
        let limits = table.rows.iter().flat_map(|row| &row.patterns).flat_map(|it| match it {
            Pattern::Equal(value) => [Some(value), None],
            Pattern::Between(low, high) => [low.as_ref(), high.as_ref()],
            Pattern::Kind(_) => [None, None],
        });
        let conditions = table.rows.iter().flat_map(|row| &row.when);
        if self.dice_in(table.by.iter().chain(conditions).chain(limits.flatten())) != Some(true) {
            return;
        }
        let numbered = |(index, row): (i64, &Row<T>)| Row {
            rule: row.rule,
            patterns: row.patterns.clone(),
            when: row.when.clone(),
            result: int(index),
        };
        let no_row = Row { rule, patterns: Vec::new(), when: None, result: int(NONE) };
        let rows = (0..).zip(&table.rows).map(numbered).chain([no_row]).collect();
        self.ask(About::Row(rule), rule, FunctionBody::Table(Table { by: table.by.clone(), rows }));
    }

    /// The answer has a bit for each side in the list.
    fn sides(&mut self, about: About, rule: RuleId, list: &Expr) {
        if self.dice_in([list]) != Some(false) {
            return;
        }
        let mask = (0..self.program.sides.len() as i64).fold(int(0), |mask, side| {
            let parts = [node(Op::Const(side), Type::Side), list.clone()];
            let is_listed = node(Op::Contains(Box::new(parts)), Type::Bool);
            let bit = node(Op::If(Box::new([is_listed, int(1 << side), int(0)])), Type::Int);
            node(Op::Math(Math::Add, Box::new([mask, bit])), Type::Int)
        });
        self.ask(about, rule, FunctionBody::Value(mask));
    }

    /// Whether these throw dice, or none if they depend on play.
    fn dice_in<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Option<bool> {
        let mut nodes = Vec::new();
        exprs.into_iter().for_each(|expr| expr.walk(&mut |node| nodes.push(node)));
        let own_nodes = nodes.len();
        let (mut binders, mut called, mut has_dice) = (BTreeSet::new(), BTreeSet::new(), false);
        let mut next = 0;
        while let Some(&node) = nodes.get(next) {
            next += 1;
            let is_fixed = match node {
                Node::Stmt(Stmt { act, .. }) => {
                    matches!(
                        act,
                        Act::Let(..) | Act::If { .. } | Act::For { .. } | Act::While { .. }
                    ) || matches!(act, Act::Return(_) | Act::Stop)
                }
                Node::Expr(Expr { op, .. }) => match op {
                    Op::Local(local) => next > own_nodes || binders.contains(local),
                    Op::Select(selection) => {
                        binders.insert(selection.binder);
                        matches!(selection.source, Source::List(_) | Source::Range(_))
                    }
                    Op::Call(id, _) => {
                        if called.insert(*id) {
                            self.program[*id].walk(&mut |node| nodes.push(node));
                        }
                        true
                    }
                    Op::Dice(_) | Op::Throw(_) | Op::Random(_) => {
                        has_dice = true;
                        true
                    }
                    _ => reads_no_state(op),
                },
            };
            is_fixed.then_some(())?;
        }
        Some(has_dice)
    }
}

fn reads_no_state(op: &Op) -> bool {
    use Builtin::{Distinct, Item, Join, Seats, Sides, Take, Team, Without};
    match op {
        Op::Builtin(builtin, _) => {
            matches!(builtin, Sides | Seats | Team(_) | Item | Take | Join | Without | Distinct)
        }
        Op::Field(_) | Op::Unmodified(_) | Op::Known(_) | Op::Viewed(_) => false,
        Op::Choose(_) | Op::Create(_) | Op::Cards(..) | Op::Probe(..) | Op::Shuffled(_) => false,
        _ => true,
    }
}
