//! Triggers that raise each other for ever.
//!
//! Most rings of triggers are sound, because something in them runs out. One is reported only if
//! nothing in it can: at most one condition stands in its way, and no trigger changes what that
//! condition reads.

use petgraph::algo::{astar, tarjan_scc};
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxHashMap, FxHashSet};
use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::*;

use super::raisings::{Raising, sure_raisings};
use crate::scenario::Scenario;
use crate::survey::{Facts, Survey};
use crate::values::Values;

/// The handlers and the bodies of events.
pub struct Triggers<'a> {
    all: Vec<Trigger<'a>>,
    by_event: FxHashMap<EventId, Vec<usize>>,
    /// The fields that any of them sets.
    changed: FxHashSet<FieldId>,
}

struct Trigger<'a> {
    rule: RuleId,
    event: EventId,
    when: Option<&'a Expr>,
    /// The events that it is sure to raise.
    raises: Vec<Raising<'a>>,
}

/// One trigger sets off another.
#[derive(Clone, Copy)]
struct Arrow<'a> {
    ends: (usize, usize),
    span: Span,
    hands_on: bool,
    condition: Option<(&'a Expr, bool)>,
}

impl<'a> Triggers<'a> {
    pub fn new(scenario: &Scenario<'a>) -> Self {
        let program = scenario.program;
        let bodies = program.events.iter().enumerate().map(|(index, event)| {
            (event.rule, EventId::new(index), None, event.body.iter().collect(), Some(&event.body))
        });
        let handlers = program.handlers.iter().map(|it| {
            let block = if let Reaction::Block(block) = &it.reaction { Some(block) } else { None };
            (
                it.rule,
                it.event,
                it.when.as_ref(),
                scenario.statements(it),
                block.filter(|_| !it.once),
            )
        });
        let (mut all, mut changed, mut stoppable) =
            (Vec::new(), FxHashSet::default(), FxHashSet::default());
        for (rule, event, when, statements, block) in bodies.chain(handlers) {
            for link in scenario.links(statements) {
                match link {
                    Link::Sets(field) => drop(changed.insert(field)),
                    Link::Ends(_) | Link::BreaksOff => drop(stoppable.insert(event)),
                    _ => {}
                }
            }
            let mut raises = Vec::new();
            block.into_iter().for_each(|it| sure_raisings(program, it, &[], 0, &mut raises));
            all.push(Trigger { rule, event, when, raises });
        }
        all.retain(|trigger| !trigger.raises.is_empty() && !stoppable.contains(&trigger.event));
        let mut by_event: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        all.iter()
            .enumerate()
            .for_each(|(index, it)| by_event.entry(it.event).or_default().push(index));
        Self { all, by_event, changed }
    }

    pub fn rings(&self, scenario: &Scenario<'a>, survey: &mut Survey<'a>) -> Vec<Diagnostic> {
        let arrows = self.arrows(scenario, survey);
        let (mut findings, mut reported) = (Vec::new(), FxHashSet::default());
        let conditions = arrows.iter().filter_map(|arrow| arrow.condition).map(Some);
        for condition in [None].into_iter().chain(conditions) {
            let key = |it: Option<(&Expr, bool)>| {
                it.map(|(expr, holds)| (scenario.text(expr.span), holds))
            };
            let needs_values = condition.is_some_and(|(expr, _)| reads_locals(expr));
            let open = arrows.iter().filter(|arrow| {
                (arrow.condition.is_none() || key(arrow.condition) == key(condition))
                    && (arrow.hands_on || !needs_values)
            });
            for ring in rings_in(open) {
                if reported.insert(ring[0].ends.0) {
                    findings.push(self.describe(scenario, &ring));
                }
            }
        }
        findings
    }

    /// Those that lie on some ring.
    fn arrows(&self, scenario: &Scenario<'a>, survey: &mut Survey<'a>) -> Vec<Arrow<'a>> {
        let mut arrows = Vec::new();
        for (from, trigger) in self.all.iter().enumerate() {
            if !survey.facts.live.contains(&trigger.rule) {
                continue;
            }
            for raising in &trigger.raises {
                for &to in self.by_event.get(&raising.event).into_iter().flatten() {
                    arrows.extend(self.arrow(scenario, survey, raising, (from, to)));
                }
            }
        }
        let graph: DiGraphMap<usize, ()> = arrows.iter().map(|arrow| arrow.ends).collect();
        let parts = tarjan_scc(&graph).into_iter().enumerate();
        let part: FxHashMap<usize, usize> =
            parts.flat_map(|(part, nodes)| nodes.into_iter().map(move |it| (it, part))).collect();
        arrows.retain(|arrow| part[&arrow.ends.0] == part[&arrow.ends.1]);
        arrows
    }

    fn arrow(
        &self,
        scenario: &Scenario<'a>,
        survey: &mut Survey<'a>,
        raising: &Raising<'a>,
        ends: (usize, usize),
    ) -> Option<Arrow<'a>> {
        let given: Vec<Values> = raising.arguments.iter().map(|it| survey.truth(it, &[])).collect();
        let own = raising.conditions.iter().map(|&condition| (condition, &[][..]));
        let when = self.all[ends.1].when.map(|when| ((when, true), &given[..]));
        let mut condition = None;
        for ((expr, holds), locals) in own.chain(when) {
            let truth = survey.truth(expr, locals);
            if truth.single() != Some(holds.into()) {
                let is_steady = self.is_steady(scenario, &survey.facts, expr);
                if !truth.contains(holds.into()) || !is_steady || condition.is_some() {
                    return None;
                }
                condition = Some((expr, holds));
            }
        }
        Some(Arrow { ends, span: raising.span, hands_on: raising.hands_on, condition })
    }

    /// Whether no trigger can change how a condition comes out for the same locals.
    fn is_steady(&self, scenario: &Scenario<'_>, facts: &Facts, condition: &Expr) -> bool {
        let (program, analysis) = (scenario.program, &scenario.analysis);
        let mut steady = Effects::READS_KIND | Effects::READS_FIELDS | Effects::READS_PLACE_FIELDS;
        steady |= Effects::FAILS | Effects::FAILS_ON_NONE;
        steady.set(Effects::READS_MAP, facts.maps.is_empty());
        // A trigger that ends the turn or the game is in no ring, which leaves who plays what.
        steady.set(Effects::READS_COURSE, facts.handed_over.is_empty());
        let may_change = |(link, _): &(Link, Span)| match *link {
            Link::Reads(field) => self.changed.contains(&field) || program[field].track.is_some(),
            Link::Calls(_) => false,
            _ => true,
        };
        steady.contains(analysis.of_expr(program, condition))
            && !analysis.links_of(program, condition).iter().any(may_change)
    }

    fn describe(&self, scenario: &Scenario<'_>, ring: &[Arrow<'_>]) -> Diagnostic {
        let program = scenario.program;
        let event = |trigger: usize| program.name(program[self.all[trigger].event].rule);
        let names = [ring[0].ends.0].into_iter().chain(ring.iter().map(|arrow| arrow.ends.1));
        let names: Vec<&str> = names.map(event).collect();
        let message = format!("these events raise each other for ever: {}", names.join(" → "));
        let warning =
            ring.iter().fold(Diagnostic::warning(Code::EndlessTriggers, message), |it, arrow| {
                it.label(
                    arrow.span,
                    format!("`{}` raises `{}`", event(arrow.ends.0), event(arrow.ends.1)),
                )
            });
        let condition = ring.iter().find_map(|arrow| arrow.condition);
        (condition.into_iter())
            .fold(warning, |it, (expr, _)| it.label(expr.span, "nothing in the ring changes this"))
            .hint("mark one handler `once`, or give it a `when` that the ring makes false")
    }
}

/// The shortest ring through the first trigger of each tangle.
fn rings_in<'l, 'a: 'l>(arrows: impl Iterator<Item = &'l Arrow<'a>>) -> Vec<Vec<Arrow<'a>>> {
    let graph: DiGraphMap<usize, Arrow<'a>> =
        arrows.map(|it| (it.ends.0, it.ends.1, *it)).collect();
    let ring = |tangle: Vec<usize>| {
        let first = *tangle.iter().min()?;
        let closes = |trigger| graph.contains_edge(trigger, first);
        let (_, mut way) = astar(&graph, first, closes, |_| 1, |_| 0)?;
        way.push(first);
        way.windows(2).map(|pair| graph.edge_weight(pair[0], pair[1]).copied()).collect()
    };
    let is_ring =
        |tangle: &Vec<usize>| tangle.len() > 1 || graph.contains_edge(tangle[0], tangle[0]);
    tarjan_scc(&graph).into_iter().filter(is_ring).filter_map(ring).collect()
}

fn reads_locals(expr: &Expr) -> bool {
    let mut reads = false;
    expr.walk(&mut |node| reads |= matches!(node, Node::Expr(Expr { op: Op::Local(_), .. })));
    reads
}
