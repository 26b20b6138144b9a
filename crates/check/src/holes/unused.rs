//! Units, options and tables that nothing uses. A doctrine or a test counts as a use.

use rustc_hash::FxHashSet;
use scn_diagnostic::{Code, Diagnostic};
use scn_ir::*;

use super::budget::BUDGET;
use crate::scenario::Scenario;

pub fn check(scenario: &Scenario<'_>) -> Vec<Diagnostic> {
    let program = scenario.program;
    let used = used_rules(program);
    let unused = |code: Code, rule: RuleId, what: &str, hint: String| {
        let is_unused = !used.contains(&rule) && scenario.owns(scenario.span(rule));
        let message = what.replace("NAME", program.name(rule));
        is_unused.then(|| Diagnostic::warning(code, message).at(scenario.span(rule)).hint(hint))
    };
    // Of a family that is not used, only the members that could be created are named.
    let is_leaf = |(index, kind): &(usize, &Kind)| {
        kind.class == KindClass::Unit && scenario.family(KindId::new(*index)).single().is_some()
    };
    let units = program.kinds.iter().enumerate().filter(is_leaf).filter_map(|(_, kind)| {
        let hint =
            format!("write `create {} for SIDE at PLACE`, or take it out", program.name(kind.rule));
        unused(Code::UnusedUnit, kind.rule, "no `NAME` ever comes into play", hint)
    });
    // A budget is of use even if only the check for it reads it.
    let options = program.options.iter().filter(|option| program.name(option.rule) != BUDGET);
    let options = options.filter_map(|option| {
        let hint = "use it in a rule, or take it out".to_owned();
        unused(Code::UnusedOption, option.rule, "the option `NAME` changes nothing", hint)
    });
    let is_dealt = |card: KindId| {
        let mut stocks = program.piles().filter(|(_, pile)| pile.sort.is_stock());
        stocks.any(|(_, pile)| pile.of.iter().any(|(_, family)| program.is_a(card, *family)))
    };
    let cards =
        program.cards.iter().filter(|it| !is_dealt(it.kind) && it.copies.op != Op::Const(0));
    let cards = cards.filter_map(|card| {
        let hint = "have it inherit from the card that a `deck` or a `bag` is `of`, or take it out";
        unused(
            Code::UnusedUnit,
            program[card.kind].rule,
            "`NAME` is in no deck or bag",
            hint.to_owned(),
        )
    });
    let tables = program.functions.iter().filter(|it| program[it.rule].class == RuleClass::Table);
    let tables = tables.filter_map(|table| {
        let values = if table.parameters.is_empty() { "" } else { "..." };
        let hint = format!("write `{}({values})` where it is needed", program.name(table.rule));
        unused(Code::UnusedTable, table.rule, "no rule looks at the table `NAME`", hint)
    });
    units.chain(cards).chain(options).chain(tables).collect()
}

fn used_rules(program: &Program) -> FxHashSet<RuleId> {
    let mut used = FxHashSet::default();
    let mut note = |node: Node<'_>| {
        let Node::Expr(expr) = node else { return };
        used.extend(match expr.op {
            Op::Option(option) => Some(program[option].rule),
            Op::Call(function, _) => Some(program[function].rule),
            Op::Const(kind) if expr.ty == Type::Kind => {
                program.kinds.get(kind as usize).map(|it| it.rule)
            }
            _ => None,
        });
    };
    program.walk(&mut note);
    constants(program).for_each(|constant| constant.walk(&mut note));
    let drawn = program.maps.iter().flat_map(|map| &map.legend).filter_map(|entry| entry.unit);
    let masks = program.kinds.iter().filter_map(|kind| kind.mask);
    used.extend(drawn.map(|(kind, _)| kind).chain(masks).map(|kind| program[kind].rule));
    if program.options.iter().any(|option| option.ty == Type::Kind) {
        used.extend(program.kinds.iter().map(|kind| kind.rule));
    }
    used
}

/// The values that are worked out before a game starts.
fn constants(program: &Program) -> impl Iterator<Item = &Expr> {
    let legends = program.maps.iter().flat_map(|map| &map.legend).map(|entry| &entry.values);
    let values = (program.kinds.iter().map(|kind| &kind.values))
        .chain(program.sides.iter().map(|side| &side.values))
        .chain(legends);
    let sides = program.sides.iter().flat_map(|side| {
        let seat = if let SideRole::PlayedBy(seat) = &side.role { Some(seat) } else { None };
        side.when.iter().chain(seat)
    });
    let fields = program.fields.iter().flat_map(|field| {
        field.default.iter().chain(field.track.iter().flat_map(|track| [&track.low, &track.high]))
    });
    values
        .flatten()
        .map(|(_, value)| value)
        .chain(sides)
        .chain(fields)
        .chain(program.cards.iter().map(|card| &card.copies))
}
