//! Adding to an unfinished list, or to the options of a decision.
//!
//! Which items pass a filter is hard for a processor to predict. So where a test decides only
//! whether an item is added, the item is always written, and counted if it has passed.

use std::mem::offset_of;

use scn_bytecode::instr::{Instr, Packet, Pc, Read, Reg, SINK};
use scn_ir::{ActionId, Topic};
use scn_machine::MAX_OPTIONS;
use scn_machine::state::OptionEntry;

use super::course::{Course, Given};
use crate::heat::Heat;
use crate::layout::{Member, VecSlots, Vectors, member};
use crate::writer::Operand;

#[derive(Clone, Copy)]
pub enum Addition {
    Item(Reg),
    Option { action: ActionId, held: Option<[Reg; 2]>, count: u8 },
}

/// An addition that one way from a test makes before it joins the other.
#[derive(Clone, Copy)]
pub struct Filtered {
    addition: Addition,
    is_by_exit: bool,
    onward: Pc,
}

impl Addition {
    pub fn of(instr: Instr) -> Option<Self> {
        Some(match instr {
            Instr::Push { src } => Self::Item(src),
            Instr::OfferBare { action } => Self::Option { action, held: None, count: 0 },
            Instr::OfferPair { a, b, count, action } => {
                Self::Option { action, held: Some([a, b]), count }
            }
            _ => return None,
        })
    }

    pub fn make(self, out: &mut Course<'_>, vectors: &Vectors) {
        self.stop_if_full(out, vectors);
        self.write(out, vectors, 1_i64);
    }

    fn vector(self, vectors: &Vectors) -> VecSlots {
        if let Self::Item(_) = self { vectors.unfinished } else { vectors.options }
    }

    fn stop_if_full(self, out: &mut Course<'_>, vectors: &Vectors) {
        let vector = self.vector(vectors);
        out.stop_if_outside(vector.len, vector.capacity);
        if let Self::Option { .. } = self {
            out.stop_if_outside(vector.len, MAX_OPTIONS as i64);
        }
    }

    /// Writes it past the end of its vector, which grows by 1 or 0.
    fn write(self, out: &mut Course<'_>, vectors: &Vectors, growth: impl Operand) {
        let vector = self.vector(vectors);
        let (end, len) = (out.item(vector, vector.len), out.add(vector.len, growth));
        out.set(vector.len, len);
        match self {
            Self::Item(item) => out.store(end, Member::word(0), item),
            Self::Option { action, held, count } => {
                // SAFETY: a `repr(u32)` enum is its tag and then its field, here with no padding.
                let topic: i64 = unsafe { std::mem::transmute(Topic::Action(action)) };
                out.store(end, member!(OptionEntry, topic), topic);
                out.store(end, member!(OptionEntry, count), i64::from(count));
                for index in 0..2 {
                    let value = match held {
                        Some(held) => out.get(held[index]),
                        None => out.get(0_i64),
                    };
                    out.store(
                        end,
                        Member::word(index).shifted(offset_of!(OptionEntry, held)),
                        value,
                    );
                }
            }
        }
    }
}

impl Filtered {
    pub fn after(out: &Course<'_>, packets: &[Packet], heat: &Heat) -> Option<Self> {
        let pc = out.pc;
        let test =
            Some(out.packet()).filter(|it| only_reads(&it.instr) && out.is_hard_to_predict())?;
        let (Some(next), Some(exit)) = test.successors(pc) else { return None };
        [(next, exit.to), (exit.to, next)].into_iter().find_map(|(way, onward)| {
            let packet = &packets[way as usize];
            let fits = heat.is_compiled[way as usize]
                && packet.dst == SINK
                && packet.successors(way) == (Some(onward), None);
            let addition = Addition::of(packet.instr).filter(|_| fits)?;
            Some(Self { addition, is_by_exit: way == exit.to, onward })
        })
    }

    /// Ends the test's packet with its value.
    pub fn give(self, out: &mut Course<'_>, vectors: &Vectors, given: Given) {
        self.addition.stop_if_full(out, vectors);
        let growth = match out.keep(given) {
            Ok(exits) => out.truth(if self.is_by_exit { exits } else { !exits }),
            Err(exits) => out.get(i64::from(exits == self.is_by_exit)),
        };
        self.addition.write(out, vectors, growth);
        out.jump(self.onward);
    }
}

/// If so, the interpreter can run it again after its value has been worked out.
pub fn only_reads(instr: &Instr) -> bool {
    use Instr::*;
    match instr {
        Copy { .. } | Compare { .. } | Math { .. } | MathConst { .. } | IsKind { .. } => true,
        IsRemoved { .. } | LoadCell { .. } | LoadRow { .. } | LoadUnit { .. } => true,
        LoadGround { .. } | SideOf { .. } | PlaceOf { .. } | Occupant { .. } => true,
        Toward { .. } | Neighbour { .. } | Column { .. } | Row { .. } | Distance { .. } => true,
        _ => matches!(instr, Read(self::Read::Field { .. })),
    }
}
