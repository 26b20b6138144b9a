//! The ways from packet to packet, and back to the interpreter.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut, Range};

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder as _, Value};
use scn_bytecode::instr::{Band, Packet, Pc, SINK};
use scn_ir::Comparison;

use crate::writer::{Known, Operand, Test, Writer, register};

/// A test is hard to predict if at least one time in so many it goes each way.
const MAX_ODDS: u64 = 12;

/// An instruction's value, in the form that is cheapest to jump on.
#[derive(Clone, Copy)]
pub enum Given {
    Const(i64),
    Value(Value),
    /// The first if the test holds, and otherwise the second.
    Either(Test, i64, i64),
    /// -1, 0 or 1, as the first is less, the same or greater.
    Order(Value, Value),
}

/// What an instruction gives that is run only for its effect.
pub const NOTHING: Given = Given::Const(0);

impl From<Test> for Given {
    fn from(test: Test) -> Self {
        Self::Either(test, 1, 0)
    }
}

impl From<Value> for Given {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

/// A writer that knows which packet it is at.
pub struct Course<'a> {
    writer: Writer<'a>,
    packets: &'a [Packet],
    /// By packet: how often it has run.
    runs: &'a [u32],
    pub pc: Pc,
    first: Pc,
    /// By packet, from the first: its block if anything jumps to it, and what all those ways know.
    labels: Vec<Option<(Block, Known)>>,
    tight_loops: Vec<Range<Pc>>,
    /// The blocks through which packets in tight loops are reached from outside.
    gates: BTreeMap<Pc, Block>,
    /// Whether the block being written still has to be ended.
    is_open: bool,
    /// The blocks that hand a packet to the interpreter.
    stops: Vec<(Pc, Block)>,
    /// The block in which a helper runs this packet.
    detour: Option<Block>,
}

impl<'a> Deref for Course<'a> {
    type Target = Writer<'a>;

    fn deref(&self) -> &Writer<'a> {
        &self.writer
    }
}

impl DerefMut for Course<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.writer
    }
}

impl<'a> Course<'a> {
    pub fn new(
        mut writer: Writer<'a>,
        packets: &'a [Packet],
        runs: &'a [u32],
        routine: Range<Pc>,
        tight_loops: Vec<Range<Pc>>,
    ) -> Self {
        writer.held.resize(tight_loops.len(), Vec::new());
        Self {
            writer,
            packets,
            runs,
            pc: routine.start,
            first: routine.start,
            labels: vec![None; routine.len()],
            tight_loops,
            gates: BTreeMap::new(),
            is_open: false,
            stops: Vec::new(),
            detour: None,
        }
    }

    pub fn packet(&self) -> &'a Packet {
        &self.packets[self.pc as usize]
    }

    /// The block of a packet, for a jump from here. One that is jumped back to must have been
    /// asked for before anything was known.
    pub fn label(&mut self, pc: Pc) -> Block {
        let tight_loop = self.tight_loop_at(pc);
        let is_way_in = tight_loop.is_some() && tight_loop != self.tight_loop;
        let Writer { builder, known, .. } = &mut self.writer;
        let label = &mut self.labels[(pc - self.first) as usize];
        let (block, agreed) = label.get_or_insert_with(|| (builder.create_block(), known.clone()));
        agreed.retain(|fact| known.contains(fact) && !is_way_in);
        match is_way_in {
            true => *self.gates.entry(pc).or_insert_with(|| builder.create_block()),
            false => *block,
        }
    }

    fn tight_loop_at(&self, pc: Pc) -> Option<usize> {
        let index = self.tight_loops.partition_point(|body| body.end <= pc);
        self.tight_loops.get(index)?.contains(&pc).then_some(index)
    }

    /// Moves on to a packet. Gives false if nothing leads there.
    pub fn begin(&mut self, pc: Pc) -> bool {
        let (index, tight_loop) = ((pc - self.first) as usize, self.tight_loop_at(pc));
        if self.labels[index].is_some() || tight_loop != self.tight_loop {
            self.jump(pc);
        }
        (self.pc, self.writer.tight_loop) = (pc, tight_loop);
        if let Some((block, known)) = self.labels[index].clone() {
            self.open(block, known);
        }
        self.is_open
    }

    /// For when other code has run. That leaves a tight loop, which is then entered anew.
    pub fn forget(&mut self) {
        self.known.clear();
        self.tight_loop = None;
    }

    fn open(&mut self, block: Block, known: Known) {
        self.builder.switch_to_block(block);
        (self.known, self.is_open) = (known, true);
    }

    pub fn jump(&mut self, to: Pc) {
        if std::mem::take(&mut self.is_open) {
            let block = self.label(to);
            self.builder.ins().jump(block, &[]);
        }
    }

    /// Ends the call of the compiled routine.
    pub fn leave(&mut self, status: impl Operand) {
        let status = self.get(status);
        self.builder.ins().return_(&[status]);
        self.is_open = false;
    }

    /// Writes another way through this packet, for when a test holds.
    pub fn when(&mut self, test: Test, is_rare: bool, way: impl FnOnce(&mut Self)) {
        let Test(how, a, b) = test;
        let [aside, onward] = [(); 2].map(|()| self.builder.create_block());
        let (flag, known) = (self.builder.ins().icmp(how, a, b), self.known.clone());
        self.builder.ins().brif(flag, aside, &[], onward, &[]);
        if is_rare {
            self.builder.set_cold_block(aside);
        }
        [aside, onward].into_iter().for_each(|block| self.builder.seal_block(block));
        self.open(aside, known.clone());
        way(self);
        self.jump(self.pc + 1);
        self.open(onward, known);
    }

    /// The block that has the interpreter run this packet.
    pub fn stop(&mut self) -> Block {
        if let Some(&(_, block)) = self.stops.last().filter(|(pc, _)| *pc == self.pc) {
            return block;
        }
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        self.stops.push((self.pc, block));
        block
    }

    /// For what seldom happens. The packet must have had no effect yet.
    pub fn stop_if(&mut self, test: Test) {
        let stop = self.stop();
        self.branch(test, stop, false);
    }

    pub fn stop_if_outside(&mut self, index: impl Operand, len: impl Operand) {
        let test = self.is_outside(index, len);
        self.stop_if(test);
    }

    /// For what may often happen, and is left to a helper. The packet must have had no effect yet.
    pub fn detour_if(&mut self, test: Test) {
        let detour = *self.detour.get_or_insert_with(|| self.writer.builder.create_block());
        self.branch(test, detour, false);
    }

    /// Moves on to this packet's detour, if it has one.
    pub fn begin_detour(&mut self) -> bool {
        let Some(block) = self.detour.take() else { return false };
        self.jump(self.pc + 1);
        self.builder.set_cold_block(block);
        self.open(block, Known::new());
        self.forget();
        true
    }

    /// Ends the packet with this value if a test holds.
    pub fn give_if(&mut self, test: Test, value: i64) {
        if self.packet().dst != SINK {
            return self.when(test, false, |course| course.give(Given::Const(value)));
        }
        let packet = self.packet();
        self.jump_if(test, if packet.band.holds(value) { packet.to } else { self.pc + 1 });
    }

    fn runs(&self, pc: Pc) -> u64 {
        self.runs.get(pc as usize).map_or(0, |&runs| runs.into())
    }

    /// Whether this packet has often gone each way, as far as the runs of its successors show.
    pub fn is_hard_to_predict(&self) -> bool {
        let (all, rarer) =
            (self.runs(self.pc), self.runs(self.pc + 1).min(self.runs(self.packet().to)));
        MAX_ODDS * rarer.min(all.saturating_sub(rarer)) >= all
    }

    fn jump_if(&mut self, test: Test, to: Pc) {
        let is_likely = to != self.pc + 1 && 2 * self.runs(self.pc + 1) < self.runs(self.pc);
        let block = self.label(to);
        self.branch(test, block, is_likely);
    }

    /// Keeps the packet's value, and takes its exit if that value says so.
    pub fn give(&mut self, given: Given) {
        let to = self.packet().to;
        match self.keep(given) {
            Ok(test) => self.jump_if(test, to),
            Err(true) => self.jump(to),
            Err(false) => {}
        }
    }

    /// Keeps the packet's value. Gives a test of whether it jumps, or else the answer itself.
    pub fn keep(&mut self, given: Given) -> Result<Test, bool> {
        let &Packet { dst, band, to, .. } = self.packet();
        if dst != SINK {
            let value = self.number(given);
            self.set(register(dst), value);
        }
        if to == self.pc + 1 { Err(false) } else { self.is_in(given, band) }
    }

    fn number(&mut self, given: Given) -> Value {
        match given {
            Given::Const(value) => self.get(value),
            Given::Value(value) => value,
            Given::Either(test, 1, 0) => self.truth(test),
            Given::Either(test, yes, no) => self.select(test, yes, no),
            Given::Order(a, b) => {
                let is_more = self.truth(Test(IntCC::SignedGreaterThan, a, b));
                let is_less = self.truth(Test(IntCC::SignedLessThan, a, b));
                self.subtract(is_more, is_less)
            }
        }
    }

    /// A test of whether a value is in a band, or else the answer itself.
    fn is_in(&mut self, given: Given, band: Band) -> Result<Test, bool> {
        let others = band.others().ok_or(true)?;
        Ok(match given {
            Given::Const(value) => return Err(band.holds(value)),
            Given::Either(test, yes, no) => match (band.holds(no), band.holds(yes)) {
                (false, true) => test,
                (true, false) => !test,
                (always, _) => return Err(always),
            },
            Given::Order(a, b) => {
                let fits = |(how, _): &(Comparison, _)| {
                    (-1..=1).all(|sign| how.holds(sign, 0) == band.holds(sign))
                };
                Test(CONDITIONS.into_iter().find(fits).ok_or(band.holds(0))?.1, a, b)
            }
            Given::Value(value) => match (band.ends(), others.ends()) {
                ((first, last), _) if first == last => self.test(value, IntCC::Equal, first),
                (_, (first, last)) if first == last => self.test(value, IntCC::NotEqual, first),
                ((i64::MIN, last), _) => self.test(value, IntCC::SignedLessThanOrEqual, last),
                ((first, i64::MAX), _) => self.test(value, IntCC::SignedGreaterThanOrEqual, first),
                ((first, last), _) => {
                    let past_first = self.subtract(value, first);
                    self.test(past_first, IntCC::UnsignedLessThanOrEqual, last.wrapping_sub(first))
                }
            },
        })
    }

    pub fn finish(mut self) -> Writer<'a> {
        self.forget();
        for (pc, gate) in std::mem::take(&mut self.gates) {
            self.open(gate, Known::new());
            self.tight_loop = self.tight_loop_at(pc);
            self.tight_loop.into_iter().for_each(|index| self.enter_tight_loop(index));
            self.jump(pc);
        }
        for (pc, block) in std::mem::take(&mut self.stops) {
            self.open(block, Known::new());
            self.leave(i64::from(pc));
        }
        self.writer
    }
}

const CONDITIONS: [(Comparison, IntCC); 6] = [
    (Comparison::Less, IntCC::SignedLessThan),
    (Comparison::Equal, IntCC::Equal),
    (Comparison::LessOrEqual, IntCC::SignedLessThanOrEqual),
    (Comparison::Greater, IntCC::SignedGreaterThan),
    (Comparison::NotEqual, IntCC::NotEqual),
    (Comparison::GreaterOrEqual, IntCC::SignedGreaterThanOrEqual),
];
