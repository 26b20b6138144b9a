//! Schedules.

use scn_grammar::Rule;

use super::{Builder, Parts};
use crate::ast::*;
use crate::tree::Node;

pub fn schedule(values: &mut Builder, parts: &mut Parts<'_>) -> Schedule {
    let (name, side) = (parts.name(), parts.skip().name());
    let arrivals = parts.all(Rule::arrival).into_iter().map(|node| arrival(values, node));
    Schedule { name, side, arrivals: arrivals.collect() }
}

fn arrival(values: &mut Builder, node: Node<'_>) -> Arrival {
    let parts = &mut Parts::of(node);
    parts.has(Rule::k_start);
    let turns = values.values_after(parts, Rule::k_turn).unwrap_or_default();
    let is_once = parts.has(Rule::k_once);
    let when = values.when(parts);
    let contingent = |mut parts: Parts<'_>| Contingent {
        count: parts.take(Rule::term).map(|count| values.expr_of(count)),
        kind: parts.name(),
        at: values.after(&mut parts, Rule::k_at),
    };
    let contingents = parts.skip().all(Rule::contingent).into_iter().map(Parts::of).map(contingent);
    Arrival { turns, is_once, when, contingents: contingents.collect(), span: node.span() }
}
