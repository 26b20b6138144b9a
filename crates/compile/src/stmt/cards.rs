//! The statements that move cards.

use scn_diagnostic::Span;
use scn_ir::*;
use scn_syntax::ast;

use super::{StmtChecker, sequence};
use crate::errors::Checked;
use crate::expr::cards;
use crate::types::compare;

/// A card that is played raises `played`, once it has been put down.
pub fn transfer(
    code: &mut StmtChecker<'_, '_>,
    written: &ast::Transfer,
    span: Span,
) -> Checked<Act> {
    let moved = cards::transfer(&mut code.exprs(), written, span)?.expr;
    let (Op::Cards(CardAct { verb: CardVerb::Play, .. }, values), Some(played)) =
        (&moved.op, code.draft.symbols.played)
    else {
        return Ok(Act::Evaluate(moved));
    };
    let side = match &values[0] {
        Expr { op: Op::Const(NONE), .. } if code.scope.has_actor => {
            code.exprs().names().value("actor", None, span)?.expr
        }
        owner => owner.clone(),
    };
    let (card, moving) = match &values[2].op {
        Op::List(one) if matches!(one[..], [Expr { op: Op::Local(_) | Op::Const(_), .. }]) => {
            (one[0].clone(), Act::Evaluate(moved))
        }
        _ => {
            let local = code.scope.unnamed_local();
            (Expr::new(Op::Local(local), Type::Kind, span), Act::Let(local, moved))
        }
    };
    let is_some = compare(Comparison::NotEqual, card.clone(), Expr::blank(Type::Kind, span));
    let raise = vec![Stmt { act: Act::Raise(played, vec![card, side]), span }];
    let raising = Act::If { branches: vec![(is_some, raise)], otherwise: Vec::new() };
    Ok(sequence([moving, raising].map(|act| Stmt { act, span }).into()))
}
