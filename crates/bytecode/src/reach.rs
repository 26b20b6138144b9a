//! What can happen at all under these options, read from the code that a game can reach.

use rustc_hash::FxHashSet;
use scn_ir::RuleId;

use crate::instr::{Change, Control, Instr, Pc};
use crate::rules::Rules;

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
    pub fn can_hide(&self) -> bool {
        let hides =
            |instr: &Instr| matches!(instr, Instr::Change(Change::Conceal { wholly: true, .. }));
        self.program.kinds.iter().any(|kind| kind.starts_hidden)
            || self.reachable().iter().any(hides)
    }

    fn reachable(&self) -> Vec<Instr> {
        let (program, code, entries) = (&self.program, &self.code, &self.code.as_written);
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
        let (mut is_reached, mut reached) = (vec![false; code.packets.len()], Vec::new());
        while let Some(pc) = waiting.pop() {
            let Some(packet) = code.packets.get(pc as usize) else { continue };
            let mut instr = packet.instr;
            if std::mem::replace(&mut is_reached[pc as usize], true) {
                continue;
            }
            reached.push(instr);
            match instr {
                Instr::EnterPhase { phase, .. } => waiting.extend(actions_in(Some(phase))),
                Instr::Change(Change::SetTimer { timer, .. }) => {
                    waiting.push(entries.timers[timer.index()])
                }
                _ => {}
            }
            let (next, exit) = packet.successors(pc);
            waiting.extend(
                [next, exit.map(|exit| exit.to), instr.routine_mut().copied()]
                    .into_iter()
                    .flatten(),
            );
        }
        reached
    }
}
