//! Says where in the rules a fault arose, and by what chain of triggers.

use scn_bytecode::Rules;
use scn_bytecode::fault::{Fault, fault, overflow, runaway};
use scn_bytecode::instr::Pc;
use scn_diagnostic::{Code, Span};
use scn_ir::{Math, RuleId};

use crate::state::{Context, STEP_BUDGET};

const MAX_CALLERS_SHOWN: usize = 3;

/// Points a fault at the instruction before `pc`, and at the calls that led there.
#[cold]
pub fn locate(rules: &Rules, context: &Context, mut fault: Fault, pc: usize) -> Fault {
    let calls = context.frames.iter().rev().map(|frame| frame.pc as usize);
    let trail = |pc: usize| rules.code.source_map.trail(pc.wrapping_sub(1) as Pc);
    let spans = [pc].into_iter().chain(calls).flat_map(trail);
    let limit = fault.labels.len() + 1 + MAX_CALLERS_SHOWN;
    // The engine's own routines have no place in the source.
    for span in spans.filter(|&span| span != Span::default()) {
        let overlaps = |(shown, _): &(Span, String)| {
            shown.file == span.file && shown.start < span.end && span.start < shown.end
        };
        if fault.labels.len() < limit && !fault.labels.iter().any(overlaps) {
            let text = if fault.labels.is_empty() { "" } else { "reached from here" };
            fault.labels.push((span, text.to_owned()));
        }
    }
    fault
}

#[cold]
pub fn out_of_steps(rules: &Rules, context: &Context) -> Fault {
    let steps = STEP_BUDGET + context.extra_steps;
    with_chain(
        rules,
        context,
        format!("the rules ran for {steps} steps without reaching a decision"),
    )
}

#[cold]
pub fn too_deep(rules: &Rules, context: &Context, limit: usize) -> Fault {
    with_chain(rules, context, format!("rules set each other off more than {limit} deep"))
}

fn with_chain(rules: &Rules, context: &Context, message: String) -> Fault {
    let program = &rules.program;
    let causes =
        (0..4).rev().filter_map(|step| (context.causes >> (16 * step) & 0xffff).checked_sub(1));
    let chain = causes.map(|rule| RuleId(rule as u32)).chain(context.trigger);
    let names: Vec<&str> = chain
        .filter_map(|rule| program.rules.get(rule.index()))
        .map(|rule| rule.name.as_str())
        .collect();
    let fault = runaway(message);
    Box::new(match names.as_slice() {
        [] => fault.hint("look for a loop, or a rule that uses itself, with nothing to stop it"),
        _ => fault
            .hint(format!("the last triggers were: {}", names.join(", then ")))
            .hint("give one of them a `when` that stops the chain"),
    })
}

/// Notes the trigger that is now running, and those that led to it.
pub fn note_trigger(context: &mut Context, rule: RuleId) {
    if !context.is_handling {
        context.causes = causes(context);
    }
    context.trigger = Some(rule);
}

/// The chain of triggers for something that the current one sets off.
pub fn causes(context: &Context) -> u64 {
    match context.trigger {
        Some(rule) => context.causes << 16 | (u64::from(rule.0) + 1) & 0xffff,
        None => 0,
    }
}

#[cold]
pub fn arithmetic(op: Math, divisor: i64) -> Fault {
    if !op.divides_by_zero(divisor) {
        return overflow();
    }
    fault(
        Code::Arithmetic,
        "this divides by zero",
        "test the divisor first, or write `max(1, ...)`",
    )
}
