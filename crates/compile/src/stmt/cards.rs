//! The statements that move cards.

use scn_diagnostic::Span;
use scn_ir::*;
use scn_syntax::ast;

use super::{StmtChecker, sequence};
use crate::errors::Checked;
use crate::expr::cards;
use crate::types::{compare, int};

/// A card that is played raises `played`, once it has been put down.
pub fn transfer(
    code: &mut StmtChecker<'_, '_>,
    written: &ast::Transfer,
    span: Span,
) -> Checked<Act> {
    if let (Some(ast::Selector::ChosenBy(side)), Some(pile)) =
        (written.selector.as_deref(), &written.from)
    {
        return as_chosen(code, written, side, pile, span);
    }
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

/// `discard 2 chosen by SIDE from PILE`: the side is asked for one card at a time, while there are any.
fn as_chosen(
    code: &mut StmtChecker<'_, '_>,
    written: &ast::Transfer,
    side: &ast::Expr,
    pile: &ast::Expr,
    span: Span,
) -> Checked<Act> {
    let (verb, prompt) = match written.verb {
        ast::Verb::Discard => (written.verb, "Which card is discarded?"),
        ast::Verb::Play => (written.verb, "Which card is played?"),
        ast::Verb::Draw if written.to.is_empty() => {
            (ast::Verb::Discard, "Which card is discarded?")
        }
        ast::Verb::Draw => (ast::Verb::PutIn, "Which card is taken?"),
        verb => (verb, "Which card is taken?"),
    };
    let times = code.exprs().optional(written.cards.as_ref(), Type::Int);
    let has_any = cards::has_any(&mut code.exprs(), pile)?;
    let prompt = ast::Name { text: prompt.to_owned(), span };
    let choose =
        ast::Choose { prompt, by: Some(side.clone()), about: None, from: Some(pile.clone()) };
    let cards = Some(ast::Expr { kind: ast::ExprKind::Choose(Box::new(choose)), span });
    let act =
        transfer(code, &ast::Transfer { verb, cards, selector: None, ..written.clone() }, span)?;
    let act =
        Act::If { branches: vec![(has_any, vec![Stmt { act, span }])], otherwise: Vec::new() };
    Ok(code.repeated(times?.unwrap_or(int(1, span)), vec![Stmt { act, span }]))
}
