//! Variables and fields marked `each turn`, which go back to their starting values.

use scn_diagnostic::Span;
use scn_ir::*;

use crate::draft::Draft;
use crate::types::builtin;

pub fn reset_each_turn(draft: &mut Draft<'_>, field: FieldId, span: Span) {
    if matches!(draft.program[field].owner, Owner::Game | Owner::Unit) {
        draft.symbols.fields.resets.push(field);
    } else {
        let message = "only a variable or a unit's field can start afresh each turn";
        draft.errors.misplaced(span, message, "set it in `on turn_start { ... }`");
    }
}

/// Each becomes a handler that runs before all others as a turn starts.
pub fn define_resets(draft: &mut Draft<'_>) {
    for field in std::mem::take(&mut draft.symbols.fields.resets) {
        let rule = draft.program[field].rule;
        let span = draft.program[rule].span;
        let reaction =
            Reaction::Block(vec![Stmt { act: reset(&draft.program, field, span), span }]);
        draft.program.handlers.push(Handler {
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

fn reset(program: &Program, field: FieldId, span: Span) -> Act {
    let Field { owner, ty, default, .. } = program[field].clone();
    if owner == Owner::Game {
        return Act::Set(Slot { field, of: None }, default.unwrap_or(program.blank_expr(ty, span)));
    }
    let binder = LocalId(0);
    let unit = Expr::new(Op::Local(binder), Type::Unit, span);
    let kind = builtin(Builtin::KindOf, vec![unit.clone()], Type::Kind, span);
    let start = Expr::new(Op::KindValue(field, Box::new(kind)), ty, span);
    let body = vec![Stmt { act: Act::Set(Slot { field, of: Some(Box::new(unit)) }, start), span }];
    let all = Selection::all(Source::Units(Box::default()), binder);
    let list = Expr::new(Op::Select(Box::new(all)), Type::Unit.list(), span);
    Act::For { binder, list, order: None, body }
}
