//! Has Cranelift compile routines, and owns the memory that their code lies in and points to.

use std::mem::ManuallyDrop;
use std::ops::Range;
use std::sync::atomic::{AtomicPtr, Ordering};

use cranelift_codegen::Context;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use scn_bytecode::Rules;
use scn_bytecode::instr::Pc;

use crate::bridge::{Entry, Routine};
use crate::heat::Heat;
use crate::layout::Vectors;
use crate::tables::Tables;
use crate::translate::{Surroundings, translate};

/// The translation leaves Cranelift's optimiser little to gain for its time.
const SETTINGS: [(&str, &str); 3] = [
    ("opt_level", "none"),
    ("enable_verifier", if cfg!(test) { "true" } else { "false" }),
    ("unwind_info", "false"),
];

pub struct Compiler {
    module: ManuallyDrop<JITModule>,
    function: Context,
    building: FunctionBuilderContext,
    vectors: Vectors,
    tables: Tables,
    /// Those of every compilation, since another thread may still be in a routine's earlier code.
    entries: Vec<Vec<Entry>>,
}

impl Compiler {
    pub fn new() -> Option<Self> {
        let module =
            JITModule::new(JITBuilder::with_flags(&SETTINGS, default_libcall_names()).ok()?);
        Some(Self {
            function: module.make_context(),
            module: ManuallyDrop::new(module),
            building: FunctionBuilderContext::new(),
            vectors: Vectors::find()?,
            tables: Tables::default(),
            entries: Vec::new(),
        })
    }

    /// Compiles the marked packets of a routine, and puts its ways in among `entries`, which is by
    /// packet. None if it cannot, as where the system gives no memory that may be executed.
    pub fn compile(
        &mut self,
        rules: &Rules,
        routine: Range<Pc>,
        heat: &Heat,
        entries: &[AtomicPtr<Entry>],
    ) -> Option<()> {
        let Self { module, function, building, vectors, tables, .. } = self;
        module.clear_context(function);
        let builder = FunctionBuilder::new(&mut function.func, building);
        let around = Surroundings { rules, vectors: *vectors, tables, entries };
        let ways_in = translate(builder, module.target_config(), around, routine, heat);
        let id = module.declare_anonymous_function(&function.func.signature).ok()?;
        module.define_function(id, function).ok()?;
        module.finalize_definitions().ok()?;
        let code = module.get_finalized_function(id);
        // SAFETY: `translate` gives the function this signature, in the system's C convention.
        let routine = unsafe { std::mem::transmute::<*const u8, Routine>(code) };
        let made = ways_in.iter().map(|&(_, index)| Entry { routine, index });
        self.entries.push(made.collect());
        for (&(pc, _), entry) in ways_in.iter().zip(self.entries.last()?) {
            entries[pc as usize].store(std::ptr::from_ref(entry).cast_mut(), Ordering::Release);
        }
        Some(())
    }
}

impl Drop for Compiler {
    fn drop(&mut self) {
        // SAFETY: the code runs only in a call on the driver that owns this, and that is going too.
        unsafe { ManuallyDrop::take(&mut self.module).free_memory() }
    }
}
