//! Variables and fields marked `each turn`, which go back to their starting values.

use scn_diagnostic::Span;
use scn_ir::*;

use crate::checker::Checker;
use crate::types::builtin;

impl Checker<'_> {
    pub fn reset_each_turn(&mut self, field: FieldId, span: Span) {
        if matches!(self.program[field].owner, Owner::Game | Owner::Unit) {
            self.resets.push(field);
        } else {
            let message = "only a variable or a unit's field can start afresh each turn";
            self.misplaced(span, message, "set it in `on turn_start { ... }`");
        }
    }

    /// Each becomes a handler that runs before all others as a turn starts.
    pub fn define_resets(&mut self) {
        for field in std::mem::take(&mut self.resets) {
            let rule = self.program[field].rule;
            let span = self.program[rule].span;
            let reaction = Reaction::Block(vec![Stmt { act: self.reset(field, span), span }]);
            self.program.handlers.push(Handler {
                rule,
                event: Happening::TurnStart.id(),
                before: false,
                once: false,
                priority: i64::MAX,
                when: None,
                reaction,
            });
        }
    }

    fn reset(&self, field: FieldId, span: Span) -> Act {
        let Field { owner, ty, default, .. } = self.program[field].clone();
        if owner == Owner::Game {
            return Act::Set(Slot { field, of: None }, default.unwrap_or(Expr::blank(ty, span)));
        }
        let binder = LocalId(0);
        let unit = Expr::new(Op::Local(binder), Type::Unit, span);
        let kind = builtin(Builtin::KindOf, vec![unit.clone()], Type::Kind, span);
        let start = Expr::new(Op::KindValue(field, Box::new(kind)), ty, span);
        let body =
            vec![Stmt { act: Act::Set(Slot { field, of: Some(Box::new(unit)) }, start), span }];
        let all = Selection::all(Source::Units(Box::default()), binder);
        let list = Expr::new(Op::Select(Box::new(all)), Type::Unit.list(), span);
        Act::For { binder, list, order: None, body }
    }
}
