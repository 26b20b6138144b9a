//! Lays a graph out as packets, with as few as it can that do nothing but jump.

use super::graph::{END, Graph, Node, NodeId};
use crate::instr::{Band, Code, Exit, Instr, Packet, Pc, SINK};

pub fn append(graph: &Graph, code: &mut Code) {
    let mut places: Vec<Option<Pc>> = vec![None; graph.len()];
    let (mut waiting, mut jumps) =
        (vec![if graph[0].is_idle() { graph[0].next } else { 0 }], Vec::new());
    while let Some(id) = waiting.pop() {
        if id == END || places[id as usize].is_some() {
            continue;
        }
        places[id as usize] = Some(code.packets.len() as Pc);
        let is_placed = |id: NodeId| id != END && places[id as usize].is_some();
        let Node { instr, dst, mut next, mut exit, origin } = graph[id as usize];
        if let Some(Exit { band, to }) = &mut exit
            && let Some(others) = band.others()
            && is_placed(next)
            && !instr.may_call()
        {
            (*band, *to, next) = (others, next, *to);
        }
        let mut push = |instr, dst, exit: Option<Exit>| {
            let pc = code.packets.len() as Pc;
            jumps.extend(exit.map(|_| pc));
            code.packets.push(Packet::new(instr, dst, exit.unwrap_or(Exit::none(pc))));
            code.source_map.packets.push(origin);
        };
        let jump = Some(Exit { band: Band::ALL, to: next }).filter(|_| is_placed(next));
        if jump.is_some() && (exit.is_some() || instr.may_call()) {
            push(instr, dst, exit);
            push(Instr::IDLE, SINK, jump);
        } else {
            push(instr, dst, exit.or(jump));
        }
        waiting.extend(exit.map(|exit| exit.to).into_iter().chain([next]));
    }
    for pc in jumps {
        let to = &mut code.packets[pc as usize].to;
        *to = places[*to as usize].unwrap_or(*to);
    }
}
