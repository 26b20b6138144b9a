//! Finds the holes in a scenario that compiles.
//!
//! Internal to `scn`: nothing here is a stable API.

mod allow;
pub mod chart;

mod holes;
mod play;
mod rivals;
mod scenario;
mod settings;
mod survey;
mod values;

use std::sync::Arc;

use scn_compile::Compilation;
use scn_diagnostic::Diagnostic;
use scn_engine::Rules;
use scn_ir::OptionId;

use crate::allow::Allowances;
use crate::scenario::Scenario;
use crate::settings::Switches;

#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// Options that have only this value.
    pub fixed: &'a [(OptionId, i64)],
    /// How many games to play as well.
    pub games: u64,
    /// With it, bots that have taught themselves play some of those games where doctrines are lacking.
    pub teacher: Option<&'a dyn Teacher>,
}

/// Gives bots their lessons.
pub trait Teacher {
    /// The same rules with a lesson attached, and the flag by which `scn run` has that lesson.
    fn attach(&self, rules: &Arc<Rules>) -> Option<(Arc<Rules>, String)>;
}

/// What the design checks find, in source order. Nothing unless there is a program.
pub fn check(compilation: &Compilation) -> Vec<Diagnostic> {
    check_with(compilation, Request::default())
}

/// Like [`check`]. What goes wrong in the games comes last.
pub fn check_with(compilation: &Compilation, request: Request<'_>) -> Vec<Diagnostic> {
    let Some(program) = &compilation.program else { return Vec::new() };
    let scenario = Scenario::new(program, &compilation.own_files);
    let switches = Switches::new(program, request.fixed);
    let mut allowances = Allowances::read(&program.sources);
    let mut findings = holes::find(&scenario, &switches, &mut allowances);
    let is_own = |span: scn_diagnostic::Span| span.file == 0 || scenario.owns(span);
    let unfilled = compilation.unfilled.iter().filter(|it| it.span().is_some_and(is_own));
    findings.extend(unfilled.filter(|warning| !allowances.allows(warning)).cloned());
    let mut faults = play::faults(&scenario, &switches, request);
    faults.retain(|fault| !allowances.allows(fault));
    // With an option fixed, an allow may be meant for another of its values.
    findings.extend(allowances.mistakes(|span| scenario.owns(span) && request.fixed.is_empty()));
    findings.sort_by_key(Diagnostic::span);
    findings.append(&mut faults);
    findings
}
