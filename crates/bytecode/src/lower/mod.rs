//! Lowers the IR to bytecode, with the options folded in.
//!
//! Each layer uses only those after it: `routines`, `statements`, the `emitter` of expressions, and
//! the `assembler`. A routine is lowered the first time that something refers to it.

mod assembler;
mod emitter;
mod index;
mod remembered;
mod routine;
mod routines;
mod statements;

use std::sync::Arc;

use scn_diagnostic::Code as ErrorCode;

use self::assembler::Assembler;
use self::emitter::{Emitter, Scope};
use self::index::Index;
use self::remembered::Remembered;
use crate::commentary::Commentary;
use crate::fault::{Fault, fault};
use crate::instr::Code;
use crate::rules::Rules;

/// Whether common shapes get the instructions that do the work of a whole loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shortcuts {
    Taken,
    Avoided,
}

pub fn lower(rules: &Rules, shortcuts: Shortcuts) -> Result<Code, Fault> {
    let (commentary, hooks) = Commentary::of(&rules.program, &rules.analysis, &rules.options);
    let mut out = Emitter {
        rules,
        program: &rules.program,
        index: &Index::new(&rules.program, &rules.options),
        remembered: &Remembered::new(&rules.program, &rules.analysis),
        hooks: &hooks,
        takes_shortcuts: shortcuts == Shortcuts::Taken,
        asm: Assembler::default(),
        scope: Scope::default(),
        deferred: None,
        closures: Vec::new(),
    };
    // The first pass asks for the entries, and the second reads off where they came to stand.
    routines::entries(&mut out, Assembler::routine);
    while let Some(routine) = out.asm.begin_routine() {
        out.scope = Scope::default();
        routines::lower(&mut out, routine);
    }
    let entries = routines::entries(&mut out, Assembler::start_of);
    if let Some(span) = out.asm.too_big {
        let hint = "move a part of it into a `procedure` or a `define`";
        let error = fault(ErrorCode::TooBig, "this rule keeps too many values at once", hint);
        return Err(error.at(span).into());
    }
    out.asm.resolve_labels();
    Ok(Code {
        as_written: entries.clone(),
        entries,
        commentary: Arc::new(commentary),
        ..out.asm.code
    })
}
