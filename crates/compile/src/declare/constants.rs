//! Values that are settled before a game starts.

use scn_diagnostic::Code;
use scn_ir::*;
use scn_syntax::ast;

use crate::draft::Draft;
use crate::errors::Checked;
use crate::expr::ExprChecker;
use crate::scope::Purpose;
use crate::types::Ty;

/// A value that is settled before a game starts: literals, options, and sums of them.
pub fn constant(draft: &mut Draft<'_>, written: &ast::Expr, ty: impl Into<Ty>) -> Checked<Expr> {
    let expr = ExprChecker::in_rule(draft, Purpose::Constant, None, &[], |exprs| {
        exprs.expr_as(written, ty)
    })?;
    let options = draft.program.default_options();
    if draft.program.constant(&expr, &options).is_some()
        || draft.program.constant_list(&expr, &options).is_some()
    {
        return Ok(expr);
    }
    let message = "this must be a value that can be worked out before the game starts";
    let hint = match expr.op {
        Op::Builtin(Builtin::Region(_), _) => {
            "to name a region here, give the field the type `region`"
        }
        Op::NamedPlace(_) | Op::Coordinate(_) if !draft.is_table => {
            "set it in `setup`; or make the place a `region` of the map, and give the field that type"
        }
        _ => "use numbers, names and options here, and set anything else in `setup`",
    };
    draft.errors.refuse(Code::NotConstant, written.span, message, hint)
}

pub fn range_ends<'e>(
    draft: &mut Draft<'_>,
    range: &'e ast::Expr,
) -> Checked<(&'e ast::Expr, &'e ast::Expr)> {
    match &range.kind {
        ast::ExprKind::Binary(ast::Operator::Range, low, high) => Ok((low, high)),
        _ => draft.errors.refuse(
            Code::WrongType,
            range.span,
            "expected a range",
            "write both ends, as in `1..6`",
        ),
    }
}

/// A constant that does not even depend on options.
pub fn literal(draft: &mut Draft<'_>, written: &ast::Expr, ty: impl Into<Ty>) -> Checked<i64> {
    let expr = constant(draft, written, ty)?;
    draft.program.constant(&expr, &[]).ok_or_else(|| {
        let hint = "write the value itself";
        draft.errors.error(Code::NotConstant, written.span, "this cannot depend on an option", hint)
    })
}
