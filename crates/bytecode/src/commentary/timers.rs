//! Which timers a player can count down for themselves.

use scn_ir::*;

use super::routines::{Body, Routine, inner_blocks};
use super::tracing::{Bindings, Tracer};

#[derive(Clone, Copy, Debug)]
pub struct Countdown {
    /// The timer's own rule if it has a name, or else the one that sets it.
    pub title: Option<RuleId>,
}

/// Setting a timer is never told. So where there are secrets, one is known only if it runs for a
/// fixed time, and is set and stopped beside words that announce it or by the whole of an open order.
pub fn find<'a>(tracer: &mut Tracer<'a>, routines: &[Routine<'a>]) -> Vec<Option<Countdown>> {
    let (program, has_secrets) = (tracer.program, tracer.has_secrets);
    let (mut countdowns, mut stopped_in_secret) = (vec![None; program.timers.len()], Vec::new());
    for routine in routines {
        let is_witnessed = match routine.body {
            Body::Setup(_) => true,
            Body::Action(action) => !action.is_quiet && !tracer.analysis.conceals_units(),
            _ => false,
        };
        let mut blocks: Vec<_> =
            routine.blocks().into_iter().map(|it| (it, is_witnessed)).collect();
        while let Some((block, is_witnessed)) = blocks.pop() {
            let is_announced = block.iter().any(|it| matches!(it.act, Act::Say { to: None, .. }));
            let is_open = is_witnessed || is_announced || !has_secrets;
            for stmt in block {
                match &stmt.act {
                    Act::After { timer, turns, .. }
                        if is_open && (!has_secrets || is_fixed(tracer, turns)) =>
                    {
                        let Timer { rule, label, .. } = &program[*timer];
                        let title = label.as_ref().map(|_| *rule).or(routine.named_rule(program));
                        countdowns[timer.index()] = Some(Countdown { title });
                    }
                    Act::CancelTimers(label) if !is_open => stopped_in_secret.push(label),
                    _ => blocks.extend(inner_blocks(stmt).into_iter().map(|it| (it, false))),
                }
            }
        }
    }
    for (countdown, timer) in countdowns.iter_mut().zip(&program.timers) {
        countdown.take_if(|_| timer.label.iter().any(|it| stopped_in_secret.contains(&it)));
    }
    countdowns
}

fn is_fixed<'a>(tracer: &mut Tracer<'a>, turns: &'a Expr) -> bool {
    tracer.constant(turns).is_some() && tracer.of_expr(turns, &Bindings::default()).is_empty()
}
