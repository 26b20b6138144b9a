//! What can happen at all under these options, read from the code that a game can reach.

mod hiding;

use rustc_hash::{FxHashMap, FxHashSet};
use scn_ir::{Owner, RuleId};

use crate::instr::{Change, Control, Instr, Pc, Read, SINK};
use crate::rules::Rules;

impl Rules {
    /// The counted rules that the options have not put out of reach.
    pub fn live_rules(&self) -> FxHashSet<RuleId> {
        let rule = |instr| match instr {
            Instr::Fire { rule } | Instr::Change(Change::Trigger { rule }) => Some(rule),
            Instr::Control(Control::End { ending, .. }) => Some(self.program[ending].rule),
            _ => None,
        };
        self.reachable().into_iter().filter_map(|pc| rule(self.code.packets[pc].instr)).collect()
    }

    /// The packets that a game can come to.
    fn reachable(&self) -> Vec<usize> {
        let (program, code, entries) = (&self.program, &self.code, &self.code.as_written);
        // By phase: the actions that it offers, until it is first entered.
        let (mut waiting, mut offered) =
            (vec![entries.game], vec![Vec::new(); program.phases.len()]);
        for (action, entries) in program.actions.iter().zip(&entries.actions) {
            if !program.is_switched_off(action, &self.options) {
                waiting.extend(action.phases.is_empty().then_some(entries.perform));
                action.phases.iter().for_each(|phase| offered[phase.index()].push(entries.perform));
            }
        }
        let (mut is_reached, mut reached) = (vec![false; code.packets.len()], Vec::new());
        // By cell: the tests of a variable that no reached code has yet been seen to set.
        let (mut postponed, mut stored) =
            (FxHashMap::<u32, Vec<Pc>>::default(), FxHashSet::default());
        let starts: FxHashMap<u32, i64> = (self.layout.stored(Owner::Game))
            .filter(|(_, field, _)| !field.is_list)
            .map(|(_, field, cell)| (cell as u32, field.default))
            .collect();
        while let Some(pc) = waiting.pop() {
            let Some(packet) = code.packets.get(pc as usize) else { continue };
            let mut instr = packet.instr;
            if std::mem::replace(&mut is_reached[pc as usize], true) {
                continue;
            }
            reached.push(pc as usize);
            match instr {
                Instr::EnterPhase { phase, .. } => waiting.append(&mut offered[phase.index()]),
                Instr::Change(Change::SetTimer { timer, .. }) => {
                    waiting.push(entries.timers[timer.index()])
                }
                Instr::StoreCell { cell, .. } => {
                    stored.insert(cell);
                    waiting.extend(postponed.remove(&cell).into_iter().flatten());
                }
                _ => {}
            }
            if let Some(cell) = self.variable_tested_after(pc).filter(|cell| !stored.contains(cell))
                && let Some(&start) = starts.get(&cell)
            {
                let test = &code.packets[pc as usize + 1];
                waiting.push(if test.band.holds(start) { test.to } else { pc + 2 });
                postponed.entry(cell).or_default().push(pc + 1);
                continue;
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

    /// The cell of the variable that a packet loads, if the next compares it with a constant.
    fn variable_tested_after(&self, pc: Pc) -> Option<u32> {
        let [load, test] = self.code.packets.get(pc as usize..)?.first_chunk()?;
        let cell = match load.instr {
            Instr::LoadCell { cell } => cell,
            Instr::Read(Read::Field { field, .. }) => {
                let field = &self.layout.fields[field.index()];
                field.offset.filter(|_| field.owner == Owner::Game)?.into()
            }
            _ => return None,
        };
        let is_tested =
            matches!(test.instr, Instr::Copy { src } if src == load.dst) && test.dst == SINK;
        (is_tested && load.successors(pc) == (Some(pc + 1), None)).then_some(cell)
    }
}
