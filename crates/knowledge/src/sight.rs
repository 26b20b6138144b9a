//! Line of sight, for a ruler.

use scn_bytecode::fault::{Fault, illegal};
use scn_ir::*;
use serde_json::Value;

use crate::gate::KnownState;

/// The definition by which a scenario says what a unit sees, where that is more than `sees` says.
const RULER_RULE: &str = "ruler_sees";

/// Whether each of some cells, points or units is in sight from one. A unit is given by its handle.
pub fn sees(state: &KnownState<'_>, from: &Value, to: &[Value]) -> Result<Vec<bool>, Fault> {
    let (watcher, from) = end(state, from)?;
    let rule = if watcher == NONE { None } else { ruler_rule(state)? };
    let sees = |to: &Value| {
        let (target, to) = end(state, to)?;
        let Some(rule) = rule else { return state.is_clear_between(from, to) };
        let answer = state.evaluate(rule, [watcher, to, target]);
        Ok(answer.ok_or_else(|| illegal(format!("`{RULER_RULE}` has a fault here")))? != 0)
    };
    to.iter().map(sees).collect()
}

/// The unit at one end of a line, or none, and where that end is.
fn end(state: &KnownState<'_>, value: &Value) -> Result<(i64, i64), Fault> {
    let end = match value.as_u64() {
        Some(handle) => {
            state.units().find(|it| u64::from(it.handle) == handle).map(|it| (it.id, it.at))
        }
        None => state.position(value).map(|at| (NONE, at)),
    };
    end.filter(|&(_, at)| at != NONE).ok_or_else(|| illegal("that is not on the map"))
}

fn ruler_rule(state: &KnownState<'_>) -> Result<Option<FunctionId>, Fault> {
    let program = state.program();
    // An `override` comes after what it replaces.
    let Some(index) = program.functions.iter().rposition(|it| program.name(it.rule) == RULER_RULE)
    else {
        return Ok(None);
    };
    let Function { rule, parameters, result, .. } = &program.functions[index];
    let wanted = [&Type::Unit, state.position_type(), &Type::Unit];
    let fits = parameters.iter().map(|parameter| &parameter.ty).eq(wanted)
        && (result, program[*rule].class) == (&Type::Bool, RuleClass::Definition);
    fits.then(|| Some(FunctionId::new(index))).ok_or_else(|| {
        illegal(format!("`{RULER_RULE}` must be a condition on a unit, where it looks, and a unit"))
    })
}
