//! What is known at one point of one way through a routine.
//!
//! Every register still holds its value, so a fact can be forgotten at any time.

use super::effects::{disturbs_endings, rewrites_list};
use super::graph::Node;
use super::registers::{Access, RegisterSet};
use crate::instr::{Instr, Reg, SINK};

#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// By rising register.
    registers: Vec<Fact>,
    pub phase: Option<i64>,
    /// Whether nothing has happened since the endings were last tested.
    pub are_endings_tested: bool,
    /// Whether set-up is over and no ending has come.
    pub can_end: bool,
    /// Whether a side has had to act since the last loop began its round.
    pub has_acted: bool,
}

#[derive(Clone, Copy, Debug)]
struct Fact {
    register: Reg,
    value: Option<Known>,
    /// The register that it is a copy of.
    twin: Option<Reg>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    Const(i64),
    /// One of `Code::constants`, without its first `skipped` items.
    Items {
        list: u32,
        skipped: usize,
    },
}

impl Facts {
    fn about(&self, register: Reg) -> Option<&Fact> {
        self.registers.iter().find(|fact| fact.register == register)
    }

    pub fn value(&self, register: Reg) -> Option<Known> {
        self.about(register)?.value
    }

    pub fn constant(&self, register: Reg) -> Option<i64> {
        if let Known::Const(value) = self.value(register)? { Some(value) } else { None }
    }

    /// The register that has held this one's value the longest.
    pub fn original(&self, register: Reg) -> Reg {
        self.about(register).and_then(|fact| fact.twin).unwrap_or(register)
    }

    /// Takes in a node, and its value if that is known.
    pub fn learn(&mut self, node: &Node, value: Option<Known>, twin: Option<Reg>) {
        self.forget(Access::of(node).writes);
        if rewrites_list(&node.instr) {
            self.registers.retain(|fact| !matches!(fact.value, Some(Known::Items { .. })));
        }
        let (register, twin) = (node.dst, twin.filter(|&twin| twin != node.dst));
        if register != SINK && (value.is_some() || twin.is_some()) {
            let index = self.registers.partition_point(|fact| fact.register < register);
            self.registers.insert(index, Fact { register, value, twin });
        }
        self.are_endings_tested &= !disturbs_endings(&node.instr);
        self.has_acted |= matches!(node.instr, Instr::Decide { may_pass: false, .. });
    }

    /// For registers that have been written.
    pub fn forget(&mut self, written: RegisterSet) {
        self.registers.retain_mut(|fact| {
            fact.twin.take_if(|twin| written.contains(*twin));
            !written.contains(fact.register) && (fact.value.is_some() || fact.twin.is_some())
        });
    }

    /// Drops what is known of the registers from `base` on that are not `live` in the frame there.
    pub fn keep_live(&mut self, live: RegisterSet, base: Reg) {
        self.registers
            .retain(|fact| fact.register.checked_sub(base).is_none_or(|it| live.contains(it)));
    }

    pub fn has_same_values(&self, other: &Self) -> bool {
        let value = |fact: &Fact| Some((fact.register, fact.value?));
        self.registers.iter().filter_map(value).eq(other.registers.iter().filter_map(value))
    }

    /// Keeps what holds on another way here too.
    pub fn meet(&mut self, other: &Self) {
        self.registers.retain_mut(|fact| {
            let theirs = other.about(fact.register);
            fact.value.take_if(|value| theirs.is_none_or(|theirs| theirs.value != Some(*value)));
            fact.twin.take_if(|twin| theirs.is_none_or(|theirs| theirs.twin != Some(*twin)));
            fact.value.is_some() || fact.twin.is_some()
        });
        self.phase.take_if(|phase| other.phase != Some(*phase));
        self.are_endings_tested &= other.are_endings_tested;
        self.can_end &= other.can_end;
        self.has_acted &= other.has_acted;
    }
}
