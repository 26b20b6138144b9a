//! Actions that inherit their first pick from one parent have its candidates worked out once.

use rustc_hash::FxHashMap;
use scn_ir::*;

use crate::instr::Reg;
use crate::lower::emitter::Emitter;

/// Each takes a register.
const MAX_SHARED: usize = 16;

/// By action: the first action with the same first pick, and the register for its candidates.
/// That holds none until they are needed.
#[derive(Default)]
pub struct SharedPicks(FxHashMap<ActionId, (ActionId, Reg)>);

impl SharedPicks {
    pub fn among(out: &mut Emitter<'_>, actions: &[ActionId]) -> Self {
        let (program, analysis) = (out.program, &out.rules.analysis);
        // A table or a roll is counted each time that it is used.
        let only_reads = |expr| {
            (Effects::READS | Effects::FAILS | Effects::FAILS_ON_NONE)
                .contains(analysis.of_expr(program, expr))
        };
        let mut picks: Vec<(&Pick, ActionId)> = (actions.iter())
            .filter_map(|&id| Some((first_pick(&program[id])?, id)))
            .filter(|(pick, _)| {
                out.takes_shortcuts && pick.valid.iter().chain([&pick.candidates]).all(only_reads)
            })
            .collect();
        picks.sort_by_key(|(pick, _)| pick.candidates.span);
        let mut shared = Self::default();
        for heirs in picks.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() > 1).take(MAX_SHARED) {
            let list = out.asm.constant_into(NONE);
            shared.0.extend(heirs.iter().map(|&(_, id)| (id, (heirs[0].1, list))));
        }
        shared
    }

    pub fn of(&self, action: ActionId) -> Option<(ActionId, Reg)> {
        self.0.get(&action).copied()
    }
}

/// The pick that an action's offer begins with, if it does.
pub fn first_pick(action: &Action) -> Option<&Pick> {
    if let Clause::Pick(pick) = action.offer.first()? { Some(pick) } else { None }
}
