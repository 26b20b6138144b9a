//! Makes one packet of an instruction and the next, where the second only uses the first's value.

use scn_ir::{Comparison, NONE};

use super::graph::{Graph, Node, bypass_idle, entrances};
use super::liveness::Liveness;
use crate::instr::{Band, Exit, Instr, SINK};

pub fn fuse(graph: &mut Graph, live: &Liveness) {
    let entrances = entrances(graph);
    // Tests are fused with each other only once each has its own exit.
    for id in (0..graph.len()).chain(0..graph.len()) {
        while let first @ Node { next, .. } = graph[id]
            && first.dst != SINK
            && entrances.get(next as usize) == Some(&1)
        {
            let second = graph[next as usize];
            let is_needed = first.dst != second.dst && live.after(&second).contains(first.dst);
            let fused = match first.exit {
                None => fused(first, second, is_needed),
                Some(exit) => fused_tests(first, exit, second),
            };
            let Some(fused) = fused else { break };
            graph[id] = fused;
            graph[next as usize].make_idle();
        }
    }
    bypass_idle(graph);
}

/// `is_needed` says whether anything after the second uses the first's value.
fn fused(first: Node, second: Node, is_needed: bool) -> Option<Node> {
    use Instr::*;
    let (held, mut dst) = (first.dst, second.dst);
    let instr = match (first.instr, second.instr) {
        (instr, _) if instr.may_call() && second.exit.is_some() => return None,
        (instr, Copy { src }) if src == held && dst == SINK => {
            dst = held;
            instr
        }
        _ if is_needed => return None,
        (instr, Copy { src }) if src == held => instr,
        (PlaceOf { unit }, Toward { place, direction }) if place == held => {
            Beside { unit, direction }
        }
        (PlaceOf { unit }, Distance { a, b }) if (a == held) != (b == held) => {
            DistanceFrom { unit, place: if a == held { b } else { a } }
        }
        (LoadCell { cell }, AddConst { a, value }) if a == held => CellPlusConst { cell, value },
        (LoadCell { cell }, Add { a, b }) if (a == held) != (b == held) => {
            CellPlus { cell, a: if a == held { b } else { a } }
        }
        (CellPlusConst { cell, value }, StoreCell { src, cell: to })
            if (src, to) == (held, cell) =>
        {
            AddToCell { cell, value }
        }
        _ => return None,
    };
    // A fault must point at whichever of the two could have had it.
    let origin = match second.instr {
        Copy { .. } | StoreCell { .. } => first.origin,
        _ => second.origin,
    };
    Some(Node { instr, dst, next: second.next, exit: second.exit, origin })
}

/// A look into a neighbouring cell, where an empty cell and no cell at all lead the same way.
fn fused_tests(first: Node, exit: Exit, second: Node) -> Option<Node> {
    let Instr::Toward { place, direction } = first.instr else { return None };
    let (at, side) = match second.instr {
        Instr::Occupant { at } => (at, None),
        Instr::OccupantOf { at, side } => (at, Some(side)),
        _ => return None,
    };
    let if_empty = second.exit.filter(|exit| exit.band.holds(NONE)).map_or(second.next, |it| it.to);
    let is_alike = Some(exit.band) == Band::of(Comparison::Equal, NONE) && exit.to == if_empty;
    let instr = Instr::OccupantToward { place, direction, next: at, side };
    (is_alike && at == first.dst && side != Some(at) && second.dst == SINK)
        .then_some(Node { instr, ..second })
}
