//! `secretly`, `reveal` and `hide`.

use scn_diagnostic::Span;
use scn_ir::*;
use scn_syntax::ast;

use super::{StmtChecker, sequence};
use crate::errors::Checked;
use crate::expr::nones;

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
        act: impl Fn(Secreted) -> Act,
    ) -> Checked<Act> {
        Ok(match self.exprs().secreted(written)? {
            Ok(Secreted::Value(slot)) if let Some(field) = self.draft.program[slot.field].given => {
                nones::require_repeatable(self.draft, slot.of.as_deref())?;
                let stmt = |act| Stmt { act, span: written.span };
                let flag = stmt(act(Secreted::Value(Slot { field, ..slot.clone() })));
                sequence(vec![stmt(Act::Quietly(vec![flag])), stmt(act(Secreted::Value(slot)))])
            }
            Ok(one) => act(one),
            Err(units) => self.for_each_unit(units, |unit| act(Secreted::Unit(unit))),
        })
    }
}
