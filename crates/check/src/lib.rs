//! Finds the holes in a scenario that compiles.
//!
//! Internal to `scn`: nothing here is a stable API.

mod silent;

use scn_compile::Compilation;
use scn_diagnostic::Diagnostic;

/// What the design checks find, in source order. Nothing unless a scenario compiled.
pub fn check(compilation: &Compilation) -> Vec<Diagnostic> {
    let Some(program) = &compilation.program else { return Vec::new() };
    let mut findings = silent::check(program, &compilation.own_files);
    findings.sort_by_key(Diagnostic::span);
    findings
}
