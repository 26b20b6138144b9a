//! What can happen at all under these options, read from the code that a game can reach.

use rustc_hash::FxHashSet;
use scn_ir::RuleId;

use super::Rules;
use crate::bytecode::{Change, Control, Instr, Pc};

impl Rules {
    /// The counted rules that the options have not put out of reach.
    pub fn live_rules(&self) -> FxHashSet<RuleId> {
        let rule = |instr| match instr {
            Instr::Fire { rule } | Instr::Change(Change::Trigger { rule }) => Some(rule),
            Instr::Control(Control::End { ending, .. }) => Some(self.program[ending].rule),
            _ => None,
        };
        self.reachable().into_iter().filter_map(rule).collect()
    }

    /// Whether a unit can ever be out of sight.
    pub(crate) fn can_hide(&self) -> bool {
        let hides =
            |instr: &Instr| matches!(instr, Instr::Change(Change::Conceal { wholly: true, .. }));
        self.program.kinds.iter().any(|kind| kind.starts_hidden)
            || self.reachable().iter().any(hides)
    }

    fn reachable(&self) -> Vec<Instr> {
        let (program, code, entries) = (&self.program, &self.code, &self.code.entries);
        let actions_in = |phase| -> Vec<Pc> {
            let offered = program.actions.iter().zip(&entries.actions).filter(|(action, _)| {
                !program.is_switched_off(action, &self.options)
                    && Option::map_or(phase, action.phases.is_empty(), |it| {
                        action.phases.contains(&it)
                    })
            });
            offered.map(|(_, entries)| entries.perform).collect()
        };
        let mut waiting = [vec![entries.game], actions_in(None)].concat();
        let (mut is_reached, mut reached) = (vec![false; code.instrs.len()], Vec::new());
        while let Some(pc) = waiting.pop() {
            let Some(mut instr) = code.instrs.get(pc as usize).copied() else { continue };
            if std::mem::replace(&mut is_reached[pc as usize], true) {
                continue;
            }
            reached.push(instr);
            match instr {
                Instr::Change(Change::EnterPhase { phase, .. }) => {
                    waiting.extend(actions_in(Some(phase)))
                }
                Instr::Change(Change::SetTimer { timer, .. }) => {
                    waiting.push(entries.timers[timer.index()])
                }
                _ => {}
            }
            let goes_on = !matches!(instr, Instr::Jump { .. } | Instr::Return { .. });
            waiting.extend(goes_on.then_some(pc + 1));
            waiting.extend(instr.targets_mut().into_iter().flatten().map(|to| *to));
        }
        reached
    }
}
