//! Branches, loops and `return`.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Name};

use super::StmtChecker;
use crate::errors::Checked;
use crate::expr::{ItemName, in_play};
use crate::scope::InScope;
use crate::types::int;

/// What a player is asked in a loop whose order they choose.
const NEXT_UNIT: &str = "Next unit";

impl StmtChecker<'_, '_> {
    pub fn branches(
        &mut self,
        written: &[(ast::Expr, ast::Block)],
        otherwise: &[ast::Stmt],
    ) -> Checked<Act> {
        let branches: Vec<_> = (written.iter())
            .map(|(condition, body)| {
                let (condition, body) =
                    (self.exprs().expr_as(condition, Type::Bool), self.block(body));
                Ok((condition?, body))
            })
            .collect();
        let otherwise = self.block(otherwise);
        Ok(Act::If { branches: branches.into_iter().collect::<Checked<_>>()?, otherwise })
    }

    pub fn each(
        &mut self,
        over: &ast::Expr,
        chosen_by: Option<&ast::Expr>,
        body: &[ast::Stmt],
    ) -> Checked<Act> {
        let written = match &over.kind {
            ExprKind::Select(selection) => selection.binder.as_ref(),
            _ => None,
        };
        let list = self.exprs().loop_items(over);
        let order = chosen_by.map(|side| {
            self.scope.needs(self.errors, Effects::ASKS, side.span)?;
            let unit = Type::Unit.into();
            if list.as_ref().is_ok_and(|(_, item)| item.base != Type::Unit) {
                let message = "`chosen by` puts units in order";
                let hint = "for anything else, use `choose` in a `while` loop";
                return self.errors.refuse(Code::WrongType, over.span, message, hint);
            }
            let question = self.draft.question(
                &Name { text: NEXT_UNIT.to_owned(), span: side.span },
                &unit,
                None,
                true,
            )?;
            Ok((question, self.exprs().expr_as(side, Type::Side)?))
        });
        self.scoped(|this| {
            let (binder, item) = (this.scope.unnamed_local(), list.as_ref().ok().map(|it| &it.1));
            let name = ItemName::bind(&mut this.exprs(), written, binder, item);
            let body = this.loop_body(body);
            name.refuse_if_used_both_ways(&this.exprs());
            Ok(Act::For { binder, list: list?.0, order: order.transpose()?, body })
        })
    }

    /// Each side's round is hidden from the others, so none can act on what another has chosen.
    /// The rounds have no order, so none can change a name from outside or cut the others short.
    pub fn each_in_secret(&mut self, over: &ast::Expr, body: &[ast::Stmt]) -> Checked<Act> {
        let span = over.span;
        self.scope.needs(self.errors, Effects::ASKS, span)?;
        let outside = self.scope.locals.len();
        let outer = self.scope.round.replace(outside);
        let each = self.each(over, None, body);
        self.scope.round = outer;
        match each? {
            Act::For { binder, list, body, .. } if list.ty == Type::Side.list() => {
                let side = Expr::new(Op::Local(binder), Type::Side, span);
                let to = Expr::new(Op::List(vec![side]), list.ty.clone(), span);
                self.keep_to_the_round(&body)?;
                let body = vec![Stmt { act: Act::Secretly { to, body }, span }];
                Ok(Act::Simultaneously { binder, sides: list, body })
            }
            _ => self.errors.refuse(
                Code::WrongType,
                span,
                "only sides can act simultaneously",
                "write `for army in sides simultaneously`",
            ),
        }
    }

    fn keep_to_the_round(&mut self, body: &[Stmt]) -> Checked<()> {
        let Some(exit) = first_exit(body, false) else { return Ok(()) };
        let message = "one side's round cannot cut the others short";
        Err(self.errors.misplaced(exit, message, "put the rest of the round inside an `if`"))
    }

    pub fn repeat(&mut self, times: &ast::Expr, body: &[ast::Stmt]) -> Checked<Act> {
        let (times, body) = (self.exprs().expr_as(times, Type::Int), self.loop_body(body));
        Ok(self.repeated(times?, body))
    }

    pub fn repeat_while(&mut self, condition: &ast::Expr, body: &[ast::Stmt]) -> Checked<Act> {
        let (outer, watched) =
            (self.scope.dwindling.len(), in_play::lists_watched(&self.exprs(), condition));
        self.scope.dwindling.extend(watched);
        let (condition, body) = (self.exprs().expr_as(condition, Type::Bool), self.loop_body(body));
        self.scope.dwindling.truncate(outer);
        Ok(Act::While { condition: condition?, body })
    }

    pub fn repeated(&mut self, times: Expr, body: Block) -> Act {
        let span = times.span;
        let source = Source::Range(Box::new([int(1, span), times]));
        let range = Selection::all(source, self.scope.unnamed_local());
        let list = Expr::new(Op::Select(Box::new(range)), Type::Int.list(), span);
        Act::For { binder: self.scope.unnamed_local(), list, order: None, body }
    }

    pub fn loop_body(&mut self, body: &[ast::Stmt]) -> Block {
        let outer = std::mem::replace(&mut self.scope.in_loop, true);
        let body = self.block(body);
        self.scope.in_loop = outer;
        body
    }

    pub fn leave(&mut self, value: Option<&ast::Expr>, span: Span) -> Checked<Act> {
        let gives_value = self.scope.can_return_value
            && self.scope.result.as_ref().is_none_or(|ty| ty.base != Type::Nothing);
        match value {
            Some(value) if gives_value => Ok(Act::Return(Some(self.exprs().returned(value)?))),
            Some(value) => Err(self.errors.misplaced(
                value.span,
                "nothing takes this result",
                "write `return` by itself",
            )),
            None if gives_value => self.errors.refuse(
                Code::Incomplete,
                span,
                "this `return` needs a result",
                "write the value after it",
            ),
            None => Ok(Act::Return(None)),
        }
    }
}

/// The first statement that would leave a block early.
fn first_exit(block: &[Stmt], in_inner_loop: bool) -> Option<Span> {
    block.iter().find_map(|stmt| match &stmt.act {
        Act::Return(_) | Act::CancelEvent => Some(stmt.span),
        Act::Stop => Some(stmt.span).filter(|_| !in_inner_loop),
        Act::If { branches, otherwise } => (branches.iter().map(|(_, body)| body))
            .chain([otherwise])
            .find_map(|body| first_exit(body, in_inner_loop)),
        Act::Secretly { body, .. } | Act::Quietly(body) => first_exit(body, in_inner_loop),
        Act::For { body, .. } | Act::While { body, .. } => first_exit(body, true),
        _ => None,
    })
}
