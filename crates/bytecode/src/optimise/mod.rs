//! Rewrites the bytecode so that it plays the same games, with the same faults, in fewer steps.
//!
//! Each routine is specialised to what is known at each point of it, with small callees inlined.
//! What that leaves idle is then pruned, and each test is fused with the
//! instruction whose value it tests.

mod effects;
mod facts;
mod folding;
mod fusing;
mod graph;
mod link;
mod liveness;
mod pruning;
mod registers;
mod routines;
mod specialise;

use rustc_hash::FxHashMap;

use self::folding::Folder;
use self::routines::Routines;
use crate::instr::{Code, Pc};
use crate::rules::Rules;

/// After so many instructions have been looked at, nothing more is inlined or unrolled. That keeps
/// the time and the code in proportion to the program.
const MAX_EFFORT: usize = 500_000;

/// The old code stays, for what seldom runs: odds, previews, rulings, tests and checking an order.
pub fn optimise(rules: &Rules) -> Code {
    let (mut code, routines) = (rules.code.clone(), Routines::of(&rules.code));
    let mut folder = Folder::new(rules);
    let mut waiting: Vec<Pc> = code.entries.of_play().map(|entry| *entry).collect();
    let (mut moved, first_new) = (FxHashMap::default(), code.packets.len());
    let mut effort_left = MAX_EFFORT;
    let mut picks = rules.program.actions.iter().flat_map(|action| action.picks());
    let picks_lists = picks.any(|pick| pick.parameter.ty.is_list());
    while let Some(start) = waiting.pop() {
        if moved.contains_key(&start) {
            continue;
        }

        let calls = &mut code.source_map.calls;
        let mut graph =
            specialise::specialise(start, &routines, &mut folder, calls, &mut effort_left);
        let live = pruning::prune(&mut graph, |instr| {
            effects::makes_lists(instr, &rules.program, picks_lists, |to| {
                routines.at(to).keeps_lists
            })
        });
        fusing::fuse(&mut graph, &live);

        let first = code.packets.len();
        moved.insert(start, first as Pc);
        code.optimised.push(first as Pc);
        link::append(&graph, &mut code);
        waiting.extend(
            code.packets[first..].iter_mut().filter_map(|it| it.instr.routine_mut().copied()),
        );
    }
    code.optimised.push(code.packets.len() as Pc);
    let calls = code.packets[first_new..].iter_mut().filter_map(|it| it.instr.routine_mut());
    for routine in calls.chain(code.entries.of_play()) {
        *routine = moved.get(routine).copied().unwrap_or(*routine);
    }
    code.constants = folder.into_lists();
    code
}
