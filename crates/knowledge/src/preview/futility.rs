//! Whether an order would come to nothing, however the dice fell.

use std::collections::BTreeSet;

use scn_ir::*;
use scn_machine::state::{Lists, Observer, World};

use super::effects::{Change, Subject};
use super::prospects::Prospects;
use super::rehearsal::Rehearsal;
use super::witness::Doubts;

/// The sentence that says so. The prospects must be of every branch, the last of which the
/// rehearsal is at the end of.
pub fn of(rehearsal: &Rehearsal, prospects: &Prospects) -> Option<String> {
    let (order, is_settled) = (&rehearsal.order, prospects.branches() == 1);
    if prospects.cut.branches > 0 || prospects.leads_to_orders {
        return None;
    }
    // The mover's own marks, such as having acted, are the price of an order and not its point.
    let effects = || {
        prospects.effects.keys().filter(|effect| match (&effect.change, effect.subject) {
            (_, Subject::UnitsOf(_)) | (Change::Becomes(..), Subject::Game | Subject::Side(_)) => {
                false
            }
            (Change::Shifts(..) | Change::Becomes(..), Subject::Unit(side, _)) => {
                side != order.side
            }
            _ => true,
        })
    };
    let is_grave = |change: &Change| {
        matches!(
            change,
            Change::Ends(..) | Change::Removed(_) | Change::Scores(_) | Change::Joins(_)
        )
    };
    let is_sure = rehearsal.witness.doubts == Doubts::default();
    if let Some(target) = order.target.filter(|_| !prospects.touches_target)
        && prospects.has_sought_way
        && !effects().any(|effect| is_grave(&effect.change))
        && can_throw_dice(rehearsal)
    {
        return Some(falls_short(rehearsal, target, is_settled));
    }
    if prospects.has_sought_way && effects().next().is_none() && is_same_but_for_units(rehearsal) {
        return Some("This order would achieve nothing: nobody moves".to_owned());
    }
    let is_idle = is_settled
        && prospects.effects.is_empty()
        && rehearsal.said.is_empty()
        && World { decisions: order.world.decisions, ..rehearsal.world().clone() } == order.world;
    // An action with no rules is meant as a pass, and an interrupt can do its work on its event.
    let program = rehearsal.known(&order.world, &Lists::default()).program();
    let action = &program[order.action?];
    let is_nothing = |stmt: &Stmt| matches!(&stmt.act, Act::If { branches, otherwise } if branches.is_empty() && otherwise.is_empty());
    let could_do_more = !action.body.iter().all(is_nothing) && action.interrupts.is_none();
    (is_idle && is_sure && could_do_more).then(|| "This order would achieve nothing".to_owned())
}

fn is_same_but_for_units(rehearsal: &Rehearsal) -> bool {
    let (was, is) = (&rehearsal.order.world, rehearsal.world());
    let places = rehearsal.game.rules.layout.places.base..rehearsal.game.rules.layout.units.base;
    was.timers == is.timers && was.store.cells[places.clone()] == is.store.cells[places]
}

fn falls_short(rehearsal: &Rehearsal, target: i64, is_settled: bool) -> String {
    let (rules, before, world) =
        (&*rehearsal.game.rules, &rehearsal.order.world, rehearsal.world());
    let (lists, viewpoint) = (&Lists::default(), rehearsal.order.seat);
    let (namer, seat) =
        (rehearsal.known(before, lists).namer(), Observer { rules, world, viewpoint });
    let movers = before.numbering(viewpoint).roster.iter().map(|&id| id as usize);
    let movers = movers.filter(|&id| before.units[id].at != world.units[id].at);
    let gaps = movers.map(|id| seat.gap_between_units(id as i64, target, Gauge::Ruler));
    let start = format!("This order would achieve nothing against {}", namer.unit(target));
    match gaps.min().filter(|&gap| is_settled && rules.program.is_on_table() && gap > 0) {
        Some(gap) => format!("{start}: it falls {} short", namer.show(&Type::Length, gap)),
        None => start,
    }
}

/// Whether the action's own rules, as the seat knows them, have dice in them. Triggers do not count.
fn can_throw_dice(rehearsal: &Rehearsal) -> bool {
    let Some(action) = rehearsal.order.action else { return false };
    let program = rehearsal.known(&rehearsal.order.world, &Lists::default()).program();
    let (mut waiting, mut functions, mut events) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    program[action].body.iter().for_each(|stmt| stmt.walk(&mut |node| waiting.push(node)));
    while let Some(node) = waiting.pop() {
        match node {
            Node::Expr(Expr { op: Op::Dice(_) | Op::Throw(_), .. }) => return true,
            Node::Expr(Expr { op: Op::Call(id, _), .. }) if functions.insert(*id) => {
                program[*id].walk(&mut |node| waiting.push(node))
            }
            Node::Stmt(Stmt { act: Act::Raise(id, _), .. }) if events.insert(*id) => {
                program[*id].body.iter().for_each(|stmt| stmt.walk(&mut |node| waiting.push(node)))
            }
            _ => {}
        }
    }
    false
}
