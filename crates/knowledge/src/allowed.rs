//! Which of many values an open pick could take, for shading a map.

use scn_bytecode::fault::{Fault, illegal};
use scn_machine::Runtime;
use serde_json::Value;

use crate::order::{Verdict, action_named, decode_picks, verdict_on};

/// Whether the rules allow each of `values` as the pick that follows `picks`. Changes nothing.
pub fn allowed(
    game: &mut Runtime,
    action: &str,
    picks: &[Value],
    values: &[Value],
) -> Result<Vec<bool>, Fault> {
    let (action, texts) = (action_named(game, action)?, game.state.world.texts.len());
    if picks.len() >= game.rules.program[action].picks().count() {
        return Err(illegal("this order has no pick left"));
    }
    let mut is_allowed = |value: &Value| {
        let written = [picks, std::slice::from_ref(value)].concat();
        let (values, lists) = decode_picks(game, game.deciding_viewpoint(), action, &written)?;
        let verdict = verdict_on(game, action, &values, &lists)?;
        Ok::<_, Fault>(matches!(verdict, Verdict::Legal | Verdict::Unfinished(_)))
    };
    // The rules may never have been meant to be asked about some of them.
    let answers = values.iter().map(|value| is_allowed(value).unwrap_or(false)).collect();
    game.state.world.texts.truncate(texts);
    Ok(answers)
}
