//! What machine code shares with the Rust that calls it, and the Rust that it calls.

use std::hint::unreachable_unchecked;

use scn_bytecode::fault::Fault;
use scn_bytecode::instr::{Change, Control, FRAME, Instr, Read};
use scn_ir::Builtin;
use scn_machine::state::{Context, Registers, World};
use scn_machine::{Flow, Machine, Transfer};

/// Takes the pointers of `layout::Base` and the index of a way in. Gives [`RETURNED`],
/// [`RETURNED_A_LIST`], or the packet at which it stopped, which may be in a routine that it called.
pub type Routine =
    unsafe extern "C" fn(*mut Bridge, *mut i64, *mut World, *mut Context, usize) -> i64;

/// The routine's frame is still to be popped, and its value is in the bridge.
pub const RETURNED: i64 = -1;
pub const RETURNED_A_LIST: i64 = -2;

/// A way in to a compiled routine. The one at its start has the index 0.
pub struct Entry {
    pub routine: Routine,
    pub index: usize,
}

pub struct Bridge {
    /// Its lifetime is really that of the call into machine code.
    pub machine: *mut Machine<'static>,
    /// The last address at which a whole frame of registers can start.
    pub last_frame: *mut i64,
    /// The counts of the log.
    pub fired: *mut u64,
    pub rule_count: usize,
    pub value: i64,
    /// Whether there is a `departure`.
    pub must_stop: bool,
    /// Set if a helper has run the packet at which the code stopped, and that gave no value.
    pub departure: Option<Result<Transfer, Fault>>,
}

/// Runs one instruction as the interpreter does, and gives its value.
pub type Helper = unsafe extern "C" fn(&mut Bridge, &mut [i64; FRAME], &Instr) -> i64;

#[inline(always)]
unsafe fn perform(bridge: &mut Bridge, registers: &mut [i64; FRAME], instr: &Instr) -> i64 {
    // SAFETY: the driver lends the machine to the bridge for as long as machine code runs.
    let machine = unsafe { &mut *bridge.machine };
    let departure = match machine.perform(instr, &mut Registers(registers)) {
        Ok(Flow::Give(value)) => return value,
        Ok(Flow::Leave(transfer)) => Ok(transfer),
        Err(fault) => Err(fault),
    };
    depart(bridge, departure)
}

#[cold]
#[inline(never)]
fn depart(bridge: &mut Bridge, departure: Result<Transfer, Fault>) -> i64 {
    (bridge.must_stop, bridge.departure) = (true, Some(departure));
    0
}

unsafe extern "C" fn any(bridge: &mut Bridge, registers: &mut [i64; FRAME], instr: &Instr) -> i64 {
    // SAFETY: as for every helper, the bridge's machine is lent to it.
    unsafe { perform(bridge, registers, instr) }
}

/// Gives each pattern a helper of its own, in which nothing is left of choosing among instructions.
macro_rules! own_helpers {
    ($instr:expr; $($pattern:pat),* $(,)?) => {
        match $instr {
            $($pattern => {
                unsafe extern "C" fn own(
                    bridge: &mut Bridge,
                    registers: &mut [i64; FRAME],
                    instr: &Instr,
                ) -> i64 {
                    // SAFETY: it is called only with the instruction that it was chosen for.
                    unsafe {
                        let $pattern = instr else { unreachable_unchecked() };
                        perform(bridge, registers, instr)
                    }
                }
                own
            })*
            _ => any,
        }
    };
}

/// The helper for an instruction. It must be called with no other.
pub fn helper_for(instr: &Instr) -> Helper {
    own_helpers!(instr;
        Instr::Math { .. },
        Instr::MathConst { .. },
        Instr::Recollect { .. },
        Instr::Remember { .. },
        Instr::ForgetAnswers,
        Instr::StoreRow { .. },
        Instr::LoadUnit { .. },
        Instr::Gap { .. },
        Instr::Distance { .. },
        Instr::Occupant { .. },
        Instr::Units { .. },
        Instr::Roster { .. },
        Instr::CountUnits { .. },
        Instr::EndList { .. },
        Instr::Constants { .. },
        Instr::BeginOptions,
        Instr::Decide { .. },
        Instr::ThrowOne { .. },
        Instr::Create { .. },
        Instr::BeginTurn,
        Instr::CanEnd,
        Instr::Read(Read::Builtin { builtin: Builtin::Hexside, .. }),
        Instr::Read(Read::Builtin { .. }),
        Instr::Read(Read::Field { .. }),
        Instr::Read(Read::Contains { .. }),
        Instr::Read(Read::LookAs { .. }),
        Instr::Read(_),
        Instr::Change(Change::Relocate { .. }),
        Instr::Change(Change::Doom { .. }),
        Instr::Change(_),
        Instr::Control(Control::CallQueued { .. }),
        Instr::Control(_),
    )
}
