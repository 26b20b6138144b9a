//! Keeps the search from settings under which `scn check` finds that the game breaks its own rules.

use scn_check::Request;
use scn_compile::Compilation;
use scn_diagnostic::{Code, Diagnostic};
use scn_engine::Rules;
use scn_ir::OptionId;

const HOLES: [Code; 5] =
    [Code::OverBudget, Code::Gap, Code::OffMap, Code::Impassable, Code::NoPath];

pub struct Holes<'a> {
    compilation: &'a Compilation,
    /// Those that the scenario has before anything is varied.
    known: Vec<Diagnostic>,
}

impl<'a> Holes<'a> {
    pub fn new(compilation: &'a Compilation, base: &Rules) -> Self {
        Self { compilation, known: holes(compilation, base) }
    }

    pub fn new_hole(&self, rules: &Rules) -> Option<Diagnostic> {
        let is_known = |hole: &Diagnostic| {
            self.known.iter().any(|known| (known.code, known.span()) == (hole.code, hole.span()))
        };
        holes(self.compilation, rules).into_iter().find(|hole| !is_known(hole))
    }
}

fn holes(compilation: &Compilation, rules: &Rules) -> Vec<Diagnostic> {
    let fixed: Vec<_> = (0..).map(OptionId::new).zip(rules.options.iter().copied()).collect();
    let mut found =
        scn_check::check_with(compilation, Request { fixed: &fixed, ..Request::default() });
    found.retain(|it| it.is_error() || HOLES.contains(&it.code));
    found
}
