//! Says where in the rules a fault arose, and by what chain of triggers.

use scn_diagnostic::{Code, Span};
use scn_ir::{Math, RuleId};

use super::{Machine, STEP_BUDGET};
use crate::fault::{Fault, fault, overflow, runaway};

const MAX_CALLERS_SHOWN: usize = 3;

impl Machine<'_> {
    /// Points a fault at the instruction before `pc`, and at the calls that led there.
    #[cold]
    pub(super) fn locate(&self, mut fault: Fault, pc: usize) -> Fault {
        let calls = self.context.frames.iter().rev().map(|frame| frame.pc as usize);
        let spans = [pc]
            .into_iter()
            .chain(calls)
            .filter_map(|pc| self.rules.code.spans.get(pc.wrapping_sub(1)));
        let limit = fault.labels.len() + 1 + MAX_CALLERS_SHOWN;
        // The engine's own routines have no place in the source.
        for &span in spans.filter(|&&span| span != Span::default()) {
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
    pub(super) fn out_of_steps(&self) -> Fault {
        self.with_chain(format!(
            "the rules ran for {STEP_BUDGET} steps without reaching a decision"
        ))
    }

    #[cold]
    pub(super) fn too_deep(&self, limit: usize) -> Fault {
        self.with_chain(format!("rules set each other off more than {limit} deep"))
    }

    fn with_chain(&self, message: String) -> Fault {
        let (program, context) = (&self.rules.program, &*self.context);
        let causes =
            (0..4).rev().filter_map(|step| (context.causes >> (16 * step) & 0xffff).checked_sub(1));
        let chain = causes.map(|rule| RuleId(rule as u32)).chain(context.trigger);
        let names: Vec<&str> = chain
            .filter_map(|rule| program.rules.get(rule.index()))
            .map(|rule| rule.name.as_str())
            .collect();
        let fault = runaway(message);
        Box::new(match names.as_slice() {
            [] => {
                fault.hint("look for a loop, or a rule that uses itself, with nothing to stop it")
            }
            _ => fault
                .hint(format!("the last triggers were: {}", names.join(", then ")))
                .hint("give one of them a `when` that stops the chain"),
        })
    }

    /// Notes the trigger that is now running, and those that led to it.
    pub(super) fn note_trigger(&mut self, rule: RuleId) {
        if !self.context.is_handling {
            self.context.causes = self.causes();
        }
        self.context.trigger = Some(rule);
        self.count(rule);
    }

    /// The chain of triggers for something that the current one sets off.
    pub(super) fn causes(&self) -> u64 {
        match self.context.trigger {
            Some(rule) => self.context.causes << 16 | (u64::from(rule.0) + 1) & 0xffff,
            None => 0,
        }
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
