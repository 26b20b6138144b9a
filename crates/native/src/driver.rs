//! Takes over from the interpreter where there is machine code, and has more made where it pays.

use std::fmt;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::atomic::{AtomicPtr, AtomicU16};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use scn_bytecode::Rules;
use scn_bytecode::fault::Fault;
use scn_bytecode::instr::{FRAME, Pc};
use scn_machine::state::Registers;
use scn_machine::{Acceleration, Accelerator, Machine, Runtime, Stop, Transfer};

use crate::bridge::{Bridge, Entry, RETURNED, RETURNED_A_LIST};
use crate::compiler::Compiler;
use crate::heat::Heat;

/// A game reports on a routine when it has run one of its packets this often.
const PERIOD: u16 = 2000;

/// There is one for all the games under the same rules, on any thread.
struct Driver {
    /// The code points into these rules, and runs for no others.
    rules: Weak<Rules>,
    /// By packet: the way in there, if there is one. They belong to the workshop's compiler.
    entries: Box<[AtomicPtr<Entry>]>,
    workshop: Mutex<Workshop>,
}

struct Workshop {
    heat: Heat,
    /// Made when it is first needed, which in a single game is seldom.
    compiler: Option<Compiler>,
}

/// The same game, whose bytecode is compiled as it proves hot.
pub fn accelerated(mut runtime: Runtime) -> Runtime {
    runtime.acceleration = Driver::of(&runtime.rules).map(|driver| {
        let countdown = |pc| AtomicU16::new(driver.countdown(pc));
        let countdowns = (0..driver.entries.len()).map(countdown).collect();
        Acceleration { accelerator: driver, countdowns }
    });
    runtime
}

/// Compiles all the optimised code of some rules for the games that are made after it, to test it.
pub fn compile_everything(rules: &Arc<Rules>) {
    compile_those(rules, || true);
}

/// Asks of each packet in turn whether to compile it. The others count as having run.
pub(crate) fn compile_those(rules: &Arc<Rules>, mut is_wanted: impl FnMut() -> bool) {
    let Some(driver) = Driver::of(rules) else { return };
    let mut workshop = driver.workshop();
    for &[start, end] in rules.code.optimised.array_windows() {
        for pc in start as usize..end as usize {
            workshop.heat.is_compiled[pc] |= is_wanted();
            workshop.heat.add(pc, 1);
        }
        workshop.compile(rules, start..end, &driver.entries);
    }
}

/// How many packets of some rules are in routines that have machine code, and have some themselves.
pub fn compiled_packets(rules: &Arc<Rules>) -> usize {
    let Some(driver) = Driver::of(rules) else { return 0 };
    let workshop = driver.workshop();
    let routines = rules.code.optimised.array_windows().map(|&[a, b]| a as usize..b as usize);
    let entered = routines.filter(|routine| routine.clone().any(|pc| driver.entry(pc).is_some()));
    entered.flatten().filter(|&pc| workshop.heat.is_compiled[pc]).count()
}

impl Driver {
    /// None for rules that are not optimised, which run too briefly or are there to compare with.
    fn of(rules: &Arc<Rules>) -> Option<Arc<Self>> {
        if rules.code.optimised.is_empty() {
            return None;
        }
        let driver = rules.translation.get_or_init(|| {
            let packets = rules.code.packets.len();
            Arc::new(Self {
                rules: Arc::downgrade(rules),
                entries: (0..packets).map(|_| AtomicPtr::default()).collect(),
                workshop: Mutex::new(Workshop { heat: Heat::new(packets), compiler: None }),
            })
        });
        driver.clone().downcast().ok()
    }

    fn workshop(&self) -> MutexGuard<'_, Workshop> {
        self.workshop.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    fn entry(&self, pc: usize) -> Option<&Entry> {
        // SAFETY: the compiler keeps each entry unchanged for as long as the driver lasts.
        unsafe { self.entries.get(pc)?.load(Acquire).as_ref() }
    }

    fn countdown(&self, pc: usize) -> u16 {
        if self.entry(pc).is_some() { 0 } else { PERIOD }
    }

    /// What the code takes for granted and does not test: no instruction can make it false.
    #[inline]
    fn suits(&self, machine: &Machine<'_>) -> bool {
        let (rules, world) = (machine.env.rules, &machine.env.world);
        std::ptr::eq(rules, self.rules.as_ptr())
            && world.store.cells.len() >= rules.layout.units.base
            && match &rules.boards[..] {
                [only] => world.map == 0 && world.occupants.len() == only.grid.cell_count(),
                _ => true,
            }
    }

    /// Takes in how often one game has run the packets of the routine at `pc`.
    #[cold]
    fn report(&self, rules: &Rules, pc: Pc, countdowns: &[AtomicU16]) {
        let Some(routine) = rules.code.optimised_at(pc) else {
            return countdowns[pc as usize].store(u16::MAX, Relaxed);
        };
        // While another thread is compiling, playing on is better than waiting.
        let Ok(mut workshop) = self.workshop.try_lock() else {
            return countdowns[pc as usize].store(PERIOD, Relaxed);
        };
        let packets = routine.start as usize..routine.end as usize;
        for pc in packets.clone() {
            workshop.heat.add(pc, PERIOD.saturating_sub(countdowns[pc].load(Relaxed)));
        }
        if workshop.heat.promote(packets.clone()) {
            workshop.compile(rules, routine, &self.entries);
        }
        packets.for_each(|pc| countdowns[pc].store(self.countdown(pc), Relaxed));
    }
}

impl Workshop {
    /// What cannot be compiled stays with the interpreter.
    fn compile(&mut self, rules: &Rules, routine: Range<Pc>, entries: &[AtomicPtr<Entry>]) {
        if self.compiler.is_none() {
            self.compiler = Compiler::new();
        }
        if let Some(compiler) = &mut self.compiler {
            compiler.compile(rules, routine, &self.heat, entries);
        }
    }
}

impl Accelerator for Driver {
    fn take_over(
        &self,
        machine: &mut Machine<'_>,
        stack: &mut Vec<i64>,
        countdowns: &[AtomicU16],
    ) -> Result<Stop, Fault> {
        if !self.suits(machine) {
            return Ok(Stop::Paused);
        }
        while let Some(entry) = self.entry(machine.env.context.pc as usize) {
            let base = machine.env.context.base;
            Registers::at(stack, base)?;
            let (last_frame, start) = (stack.len() - FRAME, stack.as_mut_ptr());
            let (world, context) = (&raw mut *machine.env.world, &raw mut *machine.env.context);
            let mut bridge = Bridge {
                last_frame: start.wrapping_add(last_frame),
                fired: machine.log.fired.as_mut_ptr(),
                rule_count: machine.log.fired.len(),
                machine: std::ptr::from_mut(machine).cast(),
                value: 0,
                must_stop: false,
                departure: None,
            };
            // SAFETY: the machine suits the code, and the stack holds a whole frame from `base`. The
            // code tests every other index that it uses, and keeps no pointer past a helper's call.
            let status = unsafe {
                (entry.routine)(&mut bridge, start.add(base as usize), world, context, entry.index)
            };
            let (pc, value) = (status as Pc, bridge.value);
            let stop = match (status, bridge.departure) {
                (RETURNED | RETURNED_A_LIST, _) => {
                    let keeps_lists = status == RETURNED_A_LIST;
                    machine.follow(Transfer::Return { value, keeps_lists }, pc, stack)?
                }
                (_, Some(departure)) => depart(machine, departure, pc, stack)?,
                (_, None) => {
                    machine.env.context.pc = pc;
                    return Ok(Stop::Paused);
                }
            };
            match stop {
                Stop::Paused => {}
                stop => return Ok(stop),
            }
        }
        let pc = machine.env.context.pc;
        if countdowns[pc as usize].load(Relaxed) == 0 {
            self.report(machine.env.rules, pc, countdowns);
        }
        Ok(Stop::Paused)
    }
}

#[inline(never)]
fn depart(
    machine: &mut Machine<'_>,
    departure: Result<Transfer, Fault>,
    pc: Pc,
    stack: &mut Vec<i64>,
) -> Result<Stop, Fault> {
    let transfer = departure.map_err(|fault| machine.blame(fault, pc))?;
    machine.follow(transfer, pc, stack)
}

impl fmt::Debug for Driver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Driver").finish_non_exhaustive()
    }
}
