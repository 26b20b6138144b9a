//! Short loops that go round many times and call nothing, and so can keep to the processor's registers.

use std::ops::Range;

use scn_bytecode::instr::{Instr, Packet, Pc};

use super::appending::{Addition, only_reads};
use crate::heat::Heat;

const MAX_PACKETS: usize = 12;
/// Fewer would not repay reading everything on the way in.
const MIN_ROUNDS: u64 = 4;

/// In order, and apart.
pub fn tight_loops(packets: &[Packet], routine: Range<Pc>, heat: &Heat) -> Vec<Range<Pc>> {
    let runs = |pc: Pc| u64::from(heat.runs()[pc as usize]);
    let mut loops: Vec<Range<Pc>> = Vec::new();
    for last in routine.clone().rev() {
        let head = packets[last as usize].to;
        let body = head..last + 1;
        if (routine.start + 1..=last).contains(&head)
            && loops.last().is_none_or(|later| later.start > last)
            && body.len() <= MAX_PACKETS
            && runs(head) >= MIN_ROUNDS * runs(head - 1)
            && body.clone().all(|pc| is_simple(&packets[pc as usize].instr))
        {
            loops.push(body);
        }
    }
    loops.reverse();
    loops
}

fn is_simple(instr: &Instr) -> bool {
    use Instr::*;
    only_reads(instr)
        || Addition::of(*instr).is_some()
        || matches!(instr, Const { .. } | Add { .. } | AddConst { .. } | MultiplyConst { .. })
        || matches!(instr, Tick | Next { .. } | Count { .. })
}
