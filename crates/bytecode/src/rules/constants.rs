//! Works out a program's constants under the chosen options.

use scn_diagnostic::Code;
use scn_ir::{Expr, Program};

use crate::fault::{Fault, fault};

#[derive(Clone, Copy)]
pub struct Constants<'a> {
    pub program: &'a Program,
    pub options: &'a [i64],
}

impl Constants<'_> {
    pub fn value(self, expr: &Expr) -> Result<i64, Fault> {
        self.program.constant(expr, self.options).ok_or_else(|| Self::failed(expr))
    }

    pub fn list(self, expr: &Expr) -> Result<Vec<i64>, Fault> {
        self.program.constant_list(expr, self.options).ok_or_else(|| Self::failed(expr))
    }

    fn failed(expr: &Expr) -> Fault {
        let hint = "it divides by zero or grows too big";
        fault(Code::Arithmetic, "this cannot be worked out with these options", hint)
            .at(expr.span)
            .into()
    }
}
