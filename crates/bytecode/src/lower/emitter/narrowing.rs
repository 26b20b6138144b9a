//! Finds what a selection's condition asks first of each unit, if an index can answer that.

use scn_ir::*;

use super::Emitter;
use super::nearest::{MAX_DEPTH, definition};
use crate::instr::*;

/// What a local in a condition stands for.
#[derive(Clone, Copy)]
enum Meaning {
    Item,
    Register(Reg),
}

impl<'a> Emitter<'a> {
    /// Some units among which are all that the condition holds for, or has a fault for.
    pub fn narrowing(&self, selection: &'a Selection) -> Among {
        let meaning = |local: LocalId| match local == selection.binder {
            true => Some(Meaning::Item),
            false => self.scope.locals.get(&local).copied().map(Meaning::Register),
        };
        let filter = selection.filter.as_ref().filter(|_| self.takes_shortcuts);
        filter
            .and_then(|filter| first_term(self.program, filter, &meaning, 0))
            .filter(|_| !self.scope.in_acting_selection)
            .unwrap_or(Among::All)
    }

    /// Whether a list is a definition's selection of units, none of which can be removed before the
    /// loop over it has ended.
    pub fn is_all_in_play(&self, list: &'a Expr) -> bool {
        let Op::Call(id, _) = list.op else { return false };
        let is_selection = |body: &Expr| matches!(&body.op, Op::Select(it) if it.mapped.is_none());
        self.takes_shortcuts
            && !self.scope.in_acting_selection
            && definition(self.program, id).is_some_and(is_selection)
            && !self.rules.analysis.of_function(id).intersects(Effects::ACTS)
    }

    /// Whether going through a selection could change the game, and so what holds of a later item.
    pub fn acts(&self, selection: &'a Selection) -> bool {
        let mut parts =
            [&selection.filter, &selection.mapped, &selection.order].into_iter().flatten();
        parts.any(|part| self.rules.analysis.of_expr(self.program, part).intersects(Effects::ACTS))
    }
}

/// Whether the first thing that a condition asks is that two units are of different sides.
pub fn needs_other_side(program: &Program, condition: &Expr, one: LocalId, other: LocalId) -> bool {
    let meaning = |local: LocalId| match local == one {
        true => Some(Meaning::Item),
        false => (local == other).then_some(Meaning::Register(SINK)),
    };
    matches!(first_term(program, condition, &meaning, 0), Some(Among::OtherSidesThan(_)))
}

fn first_term(
    program: &Program,
    condition: &Expr,
    meaning: &dyn Fn(LocalId) -> Option<Meaning>,
    depth: usize,
) -> Option<Among> {
    let of = |value: &Expr| if let Op::Local(local) = value.op { meaning(local) } else { None };
    let side_of = |value: &Expr| match &value.op {
        Op::Builtin(Builtin::SideOf, unit) => of(unit.first()?),
        _ => None,
    };
    match &condition.op {
        Op::And(pair) => first_term(program, &pair[0], meaning, depth),
        Op::Builtin(Builtin::IsHidden, unit) => {
            matches!(of(unit.first()?)?, Meaning::Item).then_some(Among::Hidden)
        }
        Op::Compare(Comparison::NotEqual, pair) => match (side_of(&pair[0])?, side_of(&pair[1])?) {
            (Meaning::Item, Meaning::Register(other))
            | (Meaning::Register(other), Meaning::Item) => Some(Among::OtherSidesThan(other)),
            _ => None,
        },
        Op::Call(id, arguments) if depth < MAX_DEPTH => {
            let given: Vec<Meaning> = arguments.iter().map(of).collect::<Option<_>>()?;
            first_term(
                program,
                definition(program, *id)?,
                &|local| given.get(local.0 as usize).copied(),
                depth + 1,
            )
        }
        _ => None,
    }
}
