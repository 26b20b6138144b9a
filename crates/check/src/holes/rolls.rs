//! Rolls whose dice make no difference.

use scn_diagnostic::{Code, Diagnostic};

use super::bands::Scale;
use crate::scenario::Scenario;
use crate::survey::Facts;

pub fn check(scenario: &Scenario<'_>, facts: &Facts) -> Vec<Diagnostic> {
    let sure = facts.comparisons.iter().filter_map(|(span, outcomes)| {
        // No dice at all, as in `(n)d6` where a switch makes `n` 0, are no roll.
        let (ty, rolled) = outcomes.rolled.as_ref().filter(|(_, it)| it.single().is_none())?;
        let (code, message) = match outcomes.truth.single()? {
            0 => (Code::NeverSucceeds, "this roll can never succeed"),
            _ => (Code::NeverFails, "this roll can never fail"),
        };
        let scale = Scale::plain(scenario.program, ty);
        let label = format!("the roll comes to {}", scale.listed(&scale.domain(rolled)));
        let hint = "change the dice, their modifiers or the number that they need";
        Some(Diagnostic::warning(code, message).label(*span, label).hint(hint))
    });
    sure.collect()
}
