//! Forces that cost more than their budget when set-up ends.
//!
//! A side's budget is the field, variable or option called `budget`. Its force costs what its field
//! `spent` says, or else the sum of its units' `price`. A budget that rules change is a purse, and
//! must not fall below zero. Set-up is played by the engine, with fixed dice.

use std::sync::Arc;

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_engine::{Journal, Rules};
use scn_ir::*;
use scn_playtest::{Lineup, Match};

use crate::scenario::Scenario;

use crate::survey::Facts;

pub const BUDGET: &str = "budget";
const PRICES: [&str; 3] = ["price", "cost", "points"];

/// A set-up that takes more steps than this is left to `--play`.
const MAX_STEPS: usize = 20_000;

pub struct Budgets {
    /// The scenario's set-up alone. Its measures are each side's cost and budget in turn.
    setup: Arc<Program>,
    span: Span,
    is_purse: bool,
}

impl Budgets {
    pub fn new(scenario: &Scenario<'_>, facts: &Facts) -> Option<Self> {
        let program = scenario.program;
        let is_budget = |it: &GameOption| it.ty == Type::Int && program.name(it.rule) == BUDGET;
        let option = program.options.iter().position(is_budget).map(OptionId::new);
        let own = field(program, Owner::Side, BUDGET).or(field(program, Owner::Game, BUDGET));
        let rule = own.map(|it| program[it].rule).or(option.map(|it| program[it].rule))?;
        let span = scenario.span(rule);
        let spent = field(program, Owner::Side, "spent");
        let price = PRICES.iter().find_map(|name| field(program, Owner::Unit, name));
        let is_purse = spent.is_none() && own.is_some_and(|it| facts.written.contains_key(&it));

        let int = |op| Expr::new(op, Type::Int, span);
        let read = |field: FieldId, owner: &Expr| {
            let of = (program[field].owner != Owner::Game).then(|| Box::new(owner.clone()));
            int(Op::Field(Slot { field, of }))
        };
        let mut measures = Vec::new();
        for side in 0..program.sides.len() {
            let side = Expr::new(Op::Const(side as i64), Type::Side, span);
            let unit = Expr::new(Op::Local(LocalId(0)), Type::Unit, span);
            let cost = match spent {
                _ if is_purse => int(Op::Const(0)),
                Some(spent) => read(spent, &side),
                None => int(total(read(price?, &unit), side.clone())),
            };
            let budget = own.map(|it| read(it, &side)).or(option.map(|it| int(Op::Option(it))))?;
            measures.extend([cost, budget].map(|value| {
                let ratio = Op::Math(Math::Ratio, Box::new([value, int(Op::Const(1))]));
                Measure { rule, value: Expr::new(ratio, Type::Fraction, span) }
            }));
        }
        Some(Self { setup: Arc::new(only_setup(program, rule, measures)), span, is_purse })
    }

    pub fn check(&self, options: &[i64]) -> Option<Diagnostic> {
        let program = &self.setup;
        let rules = Rules::for_brief_use(program.clone(), options.to_vec()).ok()?;
        let mut table =
            Match::new(&Lineup::new(rules.clone(), &["doctrine"]).ok()?, Journal::off());
        table.start(0).ok()?;
        for _ in 0..MAX_STEPS {
            let Some(index) = table.choose().ok()? else { break };
            table.game.advance(index).ok()?;
        }
        let measures: Vec<i64> =
            table.game.outcome()?.measures().map(|(_, it)| it.parts().0).collect();
        let excess = |side: SideId| {
            let (name, &[cost, budget]) =
                (program.side_name(side), measures.chunks(2).nth(side.index())?)
            else {
                return None;
            };
            // A side with no budget of its own has 0.
            (cost > budget && budget != 0).then(|| match self.is_purse {
                true => format!("{name} ends set-up {} over its budget", -budget),
                false => format!("the force of {name} costs {cost}, but its budget is {budget}"),
            })
        };
        let excesses: Vec<String> = rules.parties().filter_map(excess).collect();
        let warning = Diagnostic::warning(Code::OverBudget, excesses.join("; ")).at(self.span);
        (!excesses.is_empty())
            .then(|| warning.hint("give it fewer or cheaper units, or raise the budget"))
    }
}

fn field(program: &Program, owner: Owner, name: &str) -> Option<FieldId> {
    let is_it =
        |it: &Field| it.owner == owner && it.ty == Type::Int && program.name(it.rule) == name;
    program.fields.iter().position(is_it).map(FieldId::new)
}

/// The sum of `price` over a side's units, each of which is local 0.
fn total(price: Expr, side: Expr) -> Op {
    let span = price.span;
    let units = Source::Units(Box::new(UnitSource { side: Some(side), ..UnitSource::default() }));
    let prices = Selection { mapped: Some(price), ..Selection::all(units, LocalId(0)) };
    let prices = Expr::new(Op::Select(Box::new(prices)), Type::Int.list(), span);
    Op::Reduce(Reduction::Sum, Box::new(prices))
}

/// The same scenario, but drawn as soon as it has been set up.
fn only_setup(program: &Program, rule: RuleId, measures: Vec<Measure>) -> Program {
    let mut setup = Program { measures, winner: None, ..program.clone() };
    let span = program[rule].span;
    let won_by = Some(Expr::blank(Type::Side.list(), span));
    setup.setup.push(vec![Stmt { act: Act::End(EndingId::new(program.endings.len())), span }]);
    setup.endings.push(Ending { won_by, ..Ending::untested(rule) });
    let is_later = |event: EventId| {
        use Happening::*;
        matches!(Happening::of(event), Some(TurnStart | TurnEnd | GameEnd | Won | Lost))
    };
    setup.handlers.retain(|handler| !is_later(handler.event));
    setup.turn.clear();
    setup.grades.clear();
    setup.tests.clear();
    setup
}
