//! `secretly`, `reveal` and `hide`.

use scn_diagnostic::Span;
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind};

use crate::checker::{Checked, Checker};
use crate::scope::Global;

impl Checker<'_> {
    pub fn secretly(
        &mut self,
        to: Option<&[ast::Expr]>,
        body: &[ast::Stmt],
        span: Span,
    ) -> Checked<Act> {
        let (to, body) = (self.sides(to.unwrap_or_default()), self.block(body));
        Ok(Act::Secretly { to: Expr { span, ..to? }, body })
    }

    /// Applies `act` to one secret, or to each of a list of units.
    pub fn for_secrets(
        &mut self,
        written: &ast::Expr,
        act: impl FnOnce(Secreted) -> Act,
    ) -> Checked<Act> {
        Ok(match self.secreted(written)? {
            Ok(one) => act(one),
            Err(units) => self.for_each_unit(units, |unit| act(Secreted::Unit(unit))),
        })
    }

    /// The one secret that `written` names, or else the list of units that it selects.
    ///
    /// A secret variable that holds a unit stands for the unit, which is the more common need.
    pub fn secreted(&mut self, written: &ast::Expr) -> Checked<Result<Secreted, Expr>> {
        if let ExprKind::Name(name) = &written.kind
            && let Some(Global::Secret(secret)) =
                self.global(name).filter(|_| !self.has_local(name))
        {
            self.note_global(name, written.span);
            return Ok(Ok(Secreted::Rules(secret)));
        }
        let value = self.expr(written, None)?;
        match &value.expr.op {
            _ if value.is(&Type::Unit) => Ok(Ok(Secreted::Unit(value.expr))),
            _ if value.is(&Type::Unit.list()) => Ok(Err(value.expr)),
            Op::Field(slot) if self.program[slot.field].secret_to.is_some() => {
                Ok(Ok(Secreted::Value(slot.clone())))
            }
            _ => Err(self.expected(
                "a unit, a secret value or the name of a secret",
                &value,
                "a variable or field is secret if it is declared with `secret`",
            )),
        }
    }
}
