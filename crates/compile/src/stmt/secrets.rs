//! `secretly`, `reveal` and `hide`.

use scn_diagnostic::Span;
use scn_ir::*;
use scn_syntax::ast;

use super::StmtChecker;
use crate::errors::Checked;

impl StmtChecker<'_, '_> {
    pub fn secretly(
        &mut self,
        to: Option<&[ast::Expr]>,
        body: &[ast::Stmt],
        span: Span,
    ) -> Checked<Act> {
        let (to, body) = (self.exprs().sides(to.unwrap_or_default()), self.block(body));
        Ok(Act::Secretly { to: Expr { span, ..to? }, body })
    }

    /// Applies `act` to one secret, or to each of a list of units.
    pub fn for_secrets(
        &mut self,
        written: &ast::Expr,
        act: impl FnOnce(Secreted) -> Act,
    ) -> Checked<Act> {
        Ok(match self.exprs().secreted(written)? {
            Ok(one) => act(one),
            Err(units) => self.for_each_unit(units, |unit| act(Secreted::Unit(unit))),
        })
    }
}
