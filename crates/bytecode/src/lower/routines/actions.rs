//! Actions: listing their options, checking an order, and carrying one out.

use scn_ir::*;

use super::shared_picks::{SharedPicks, first_pick};

use crate::instr::*;
use crate::lower::assembler::nth;
use crate::lower::emitter::Emitter;
use crate::lower::routine::Routine;
use crate::lower::statements;
use crate::lower::statements::deciding;

/// With more actions than this, a decision does not ask each whether it belongs to the phase.
const MAX_TESTED_IN_TURN: usize = 32;

const ACTOR_REGISTER: Reg = ACTOR.0 as Reg;
const SUBJECT_REGISTER: Reg = SUBJECT.0 as Reg;

/// Takes the actor and the subject.
pub fn offers(out: &mut Emitter<'_>, with_subject: bool) {
    out.numbered_parameters(2);
    let phase = out.asm.compute(Read::Phase);
    let shared = SharedPicks::among(out, out.index.actions_on_offer(with_subject));
    let program = out.program;
    let is_anywhere = |id: &ActionId| program[*id].phases.is_empty();
    // The options keep the order of the source, so only neighbours are sorted by phase.
    for run in
        out.index.actions_on_offer(with_subject).chunk_by(|a, b| is_anywhere(a) == is_anywhere(b))
    {
        if run.len() > MAX_TESTED_IN_TURN && !is_anywhere(&run[0]) {
            let mut by_phase: Vec<_> = run
                .iter()
                .flat_map(|&id| program[id].phases.iter().map(move |it| (it.0, id.0)))
                .collect();
            by_phase.sort_unstable();
            by_phase.dedup();
            let groups: Vec<_> = by_phase.chunk_by(|a, b| a.0 == b.0).collect();
            offer_by_phase(out, phase, &groups, &shared);
            continue;
        }
        for &id in run {
            out.skipping(|out, elsewhere| {
                deciding::jump_unless_in_phase(out, &program[id], phase, elsewhere);
                call_offer(out, id, &shared);
            });
        }
    }
}

/// Finds the current phase's group by halving. Each group pairs one phase with each of its actions.
fn offer_by_phase(
    out: &mut Emitter<'_>,
    phase: Reg,
    groups: &[&[(u32, u32)]],
    shared: &SharedPicks,
) {
    let (lower, upper) = groups.split_at(groups.len() / 2);
    let first_upper = i64::from(upper[0][0].0);
    out.skipping(|out, done| {
        if lower.is_empty() {
            out.asm.jump_if_const(phase, Comparison::NotEqual, first_upper, done);
            for &(_, action) in upper[0] {
                call_offer(out, ActionId(action), shared);
            }
            return;
        }
        out.skipping(|out, is_upper| {
            out.asm.jump_if_const(phase, Comparison::GreaterOrEqual, first_upper, is_upper);
            offer_by_phase(out, phase, lower, shared);
            out.asm.jump(done);
        });
        offer_by_phase(out, phase, upper, shared);
    });
}

fn call_offer(out: &mut Emitter<'_>, id: ActionId, shared: &SharedPicks) {
    let Some((leader, list)) = shared.of(id) else {
        return out.asm.run(Routine::Offer(id), [ACTOR_REGISTER, SUBJECT_REGISTER]);
    };
    out.skipping(|out, done| {
        out.at(out.asm.span, |out| jump_unless_theirs(out, &out.program[id], done));
        out.skipping(|out, is_listed| {
            out.asm.jump_if_const(list, Comparison::NotEqual, NONE, is_listed);
            out.scoped(|out| {
                let found =
                    out.asm.call(Routine::FirstPicks(leader), [ACTOR_REGISTER, SUBJECT_REGISTER]);
                out.asm.copy(list, found);
            });
        });
        out.asm.run(Routine::OfferWith(id), [ACTOR_REGISTER, SUBJECT_REGISTER, list]);
    });
}

/// Takes the actor and the subject.
pub fn first_picks(out: &mut Emitter<'_>, id: ActionId) {
    let Some(pick) = first_pick(&out.program[id]) else { return };
    out.numbered_parameters(2);
    (out.asm.span, out.scope.returns_list) = (out.program[out.program[id].rule].span, true);
    if pick.valid.is_some() || reads_unseen_cards(out, &pick.candidates) {
        out.asm.emit(Control::OpenPick);
    }
    let mark = out.asm.compute(Instr::BeginList);
    out.for_each(&pick.candidates, &mut |out, src, next| {
        out.scope.locals.insert(pick.local, src);
        out.jump_unless(pick.valid.as_ref(), next);
        out.asm.emit(Instr::Push { src });
    });
    let list = out.asm.compute(Instr::EndList { mark });
    out.return_register(list);
}

/// Takes the actor, the subject and what `first_picks` gave.
pub fn offer_with(out: &mut Emitter<'_>, id: ActionId) {
    let action = &out.program[id];
    let Some(pick) = first_pick(action) else { return };
    out.numbered_parameters(2);
    out.asm.span = out.program[action.rule].span;
    let cursor = out.asm.register();
    out.for_each_in(cursor, &mut |out, item, next| {
        out.scope.locals.insert(pick.local, item);
        offer_clauses(out, id, &action.offer[1..], None, next);
    });
}

pub fn offer(out: &mut Emitter<'_>, id: ActionId) {
    let action = &out.program[id];
    out.numbered_parameters(2);
    out.skipping(|out, done| {
        jump_unless_theirs(out, action, done);
        offer_clauses(out, id, &action.offer, None, done);
    });
}

/// Takes the actor and the subject, and offers the action with a doctrine's values for one pick.
pub fn propose<'a>(out: &mut Emitter<'a>, proposal: &'a Proposal) {
    let action = &out.program[proposal.action];
    out.numbered_parameters(2);
    out.skipping(|out, done| {
        let without =
            if action.subject.is_some() { Comparison::Equal } else { Comparison::NotEqual };
        out.asm.jump_if_const(SUBJECT_REGISTER, without, NONE, done);
        let phase = out.asm.compute(Read::Phase);
        deciding::jump_unless_in_phase(out, action, phase, done);
        jump_unless_theirs(out, action, done);
        let values = out.value(&proposal.candidates);
        offer_clauses(out, proposal.action, &action.offer, Some((proposal.pick, values)), done);
    });
}

/// Jumps unless the action is one for this side and this unit.
fn jump_unless_theirs<'a>(out: &mut Emitter<'a>, action: &'a Action, to: Pc) {
    out.asm.span = out.program[action.rule].span;
    out.jump_unless_known(action.rule, to);
    if let Some(kind) = action.subject.as_ref().and_then(|subject| subject.kind) {
        out.test_kind(SUBJECT_REGISTER, &Type::Unit, kind, false, to);
    }
    let Some(sides) = &action.by else { return };
    out.scoped(|out| match &sides.op {
        Op::List(one) if one.len() == 1 => {
            let b = out.value(&one[0]);
            out.asm.jump_if_compared(ACTOR_REGISTER, Comparison::NotEqual, b, to);
        }
        _ => jump_unless_among(out, ACTOR_REGISTER, sides, to),
    });
}

fn jump_unless_among<'a>(out: &mut Emitter<'a>, item: Reg, list: &'a Expr, to: Pc) {
    let list = out.value(list);
    out.asm.jump_on(Read::Contains { item, list }, false, to);
}

/// A side is asked whatever cards it holds, or the pause would tell the others.
fn reads_unseen_cards(out: &Emitter<'_>, expr: &Expr) -> bool {
    let is_unseen = |(link, _): (Link, _)| {
        let Link::Reads(field) = link else { return false };
        out.program[field].pile.as_ref().is_some_and(|pile| pile.face != PileFace::Up)
    };
    !out.program.cards.is_empty()
        && out.rules.analysis.links_of(out.program, expr).into_iter().any(is_unseen)
}

/// Each pick is a loop around the clauses after it. `refused` goes on to the next candidate.
/// `proposed` is a pick, and a list to take the place of its suggestions.
fn offer_clauses<'a>(
    out: &mut Emitter<'a>,
    id: ActionId,
    clauses: &'a [Clause],
    proposed: Option<(LocalId, Reg)>,
    refused: Pc,
) {
    for (index, clause) in clauses.iter().enumerate() {
        let (Clause::Let(_, read)
        | Clause::Requires { condition: read, .. }
        | Clause::Pick(Pick { candidates: read, .. })) = clause;
        if reads_unseen_cards(out, read) {
            out.asm.emit(Control::OpenPick);
        }
        match clause {
            Clause::Let(local, value) => out.bind(*local, value),
            Clause::Requires { condition, .. } => out.branch(condition, false, refused),
            Clause::Pick(pick)
                if let Some((_, values)) = proposed.filter(|it| it.0 == pick.local) =>
            {
                let cursor = out.asm.row_of([values]);
                return out.for_each_in(cursor, &mut |out, item, next| {
                    out.scope.locals.insert(pick.local, item);
                    if pick.parameter.ty.is_optional() {
                        out.asm.jump_if_const(item, Comparison::Equal, NONE, next);
                    }
                    check_pick(out, pick, next);
                    offer_clauses(out, id, &clauses[index + 1..], None, next);
                });
            }
            Clause::Pick(pick) if index + 1 == clauses.len() && offer_each(out, id, pick) => {
                return;
            }
            Clause::Pick(pick) => {
                if pick.valid.is_some() {
                    out.asm.emit(Control::OpenPick);
                }
                return out.for_each(&pick.candidates, &mut |out, item, next| {
                    out.scope.locals.insert(pick.local, item);
                    out.jump_unless(pick.valid.as_ref(), next);
                    offer_clauses(out, id, &clauses[index + 1..], proposed, next);
                });
            }
        }
    }
    let picks = || out.program[id].picks();
    let registers: Vec<Reg> =
        picks().map(|pick| out.scope.locals.get(&pick.local).copied().unwrap_or(0)).collect();
    let (count, has_lists) =
        (registers.len() as u8, picks().any(|pick| pick.parameter.ty.is_list()));
    let args = if let [only] = registers[..] { only } else { out.asm.row_of(registers) };
    out.asm.emit(Instr::Offer { action: id, args, count, has_lists });
}

/// Offers all the candidates at once, for the only pick of an action that asks no more of them.
fn offer_each<'a>(out: &mut Emitter<'a>, action: ActionId, pick: &'a Pick) -> bool {
    let is_simple = pick.valid.is_none()
        && !pick.parameter.ty.is_list()
        && out.program[action].picks().count() == 1;
    // A selection is offered as it is gone through, and never built.
    if !out.takes_shortcuts || !is_simple || matches!(pick.candidates.op, Op::Select(_)) {
        return false;
    }
    out.scoped(|out| {
        let list = out.value(&pick.candidates);
        out.asm.emit(Instr::OfferEach { list, action });
    });
    true
}

fn order_parameters(out: &mut Emitter<'_>, action: &Action) {
    out.parameters([ACTOR, SUBJECT].into_iter().chain(action.picks().map(|pick| pick.local)));
}

pub fn validate(out: &mut Emitter<'_>, id: ActionId) {
    let action = &out.program[id];
    order_parameters(out, action);
    let (given, mut picks) = (out.asm.register(), 0);
    refusing(out, NOT_OFFERED, &[], |out, refused| {
        let phase = out.asm.compute(Read::Phase);
        deciding::jump_unless_in_phase(out, action, phase, refused);
        jump_unless_theirs(out, action, refused);
    });
    for (index, clause) in (0..).zip(&action.offer) {
        match clause {
            Clause::Let(local, value) => out.bind(*local, value),
            Clause::Requires { condition, reason } => {
                refusing(out, index, reason, |out, refused| out.branch(condition, false, refused))
            }
            Clause::Pick(pick) => {
                out.skipping(|out, is_given| {
                    let (test, value) = (Comparison::Greater, picks as i64);
                    out.asm.jump_if_const(given, test, value, is_given);
                    out.scoped(|out| offer_candidates(out, id, pick, picks));
                    out.return_const(index);
                });
                picks += 1;
                refusing(out, index, &[], |out, refused| check_pick(out, pick, refused))
            }
        }
    }
    out.return_const(NONE);
}

/// Makes an option of the picks so far with each candidate for this one.
fn offer_candidates<'a>(out: &mut Emitter<'a>, action: ActionId, pick: &'a Pick, earlier: usize) {
    out.for_each(&pick.candidates, &mut |out, item, _| {
        let args = out.asm.row_of((0..earlier).map(|index| nth(2, index)).chain([item]));
        out.asm.emit(Instr::Offer { action, args, count: earlier as u8 + 1, has_lists: true });
    });
}

/// If `test` jumps, gives `verdict`, and leaves the values of `reason` as an unfinished list.
fn refusing<'a>(
    out: &mut Emitter<'a>,
    verdict: i64,
    reason: &'a [TextPart],
    test: impl FnOnce(&mut Emitter<'a>, Pc),
) {
    out.skipping(|out, passed| {
        out.skipping(|out, refused| {
            out.scoped(|out| test(out, refused));
            out.asm.jump(passed);
        });
        for value in reason.iter().filter_map(TextPart::value) {
            let src = out.scoped(|out| out.value(value));
            out.asm.emit(Instr::Push { src });
        }
        out.return_const(verdict);
    });
}

fn check_pick<'a>(out: &mut Emitter<'a>, pick: &'a Pick, refused: Pc) {
    let value = out.scope.locals.get(&pick.local).copied().unwrap_or(0);
    let ty = out.asm.type_index(&pick.parameter.ty);
    if let Some(valid) = &pick.valid {
        out.asm.jump_on(Read::Nameable { value, ty }, false, refused);
        return out.branch(valid, false, refused);
    }
    if !pick.parameter.ty.is_list() {
        return jump_unless_among(out, value, &pick.candidates, refused);
    }
    out.skipping(|out, found| {
        out.for_each(&pick.candidates, &mut |out, b, _| {
            out.asm.jump_on(Read::ListsEqual { a: value, b }, true, found);
        });
        out.asm.jump(refused);
    });
}

pub fn perform<'a>(out: &mut Emitter<'a>, id: ActionId) {
    let action = &out.program[id];
    order_parameters(out, action);
    let changed = deciding::changed_event_values(action);
    if !changed.is_empty() {
        out.parameters(changed);
        out.scope.hands_back = out.asm.count_from(0);
    }
    out.asm.span = out.program[action.rule].span;
    out.asm.emit(Instr::Fire { rule: action.rule });
    let body =
        |out: &mut Emitter<'a>| out.among_knowers(action.rule, |out| action_body(out, action));
    if !action.is_secret {
        return body(out);
    }
    let to_actor_alone = |out: &mut Emitter<'a>| {
        let (sides, mark) = (out.asm.register(), out.asm.register());
        out.asm.emit_into(mark, Instr::BeginList);
        out.asm.emit(Instr::Push { src: ACTOR_REGISTER });
        out.asm.emit_into(sides, Instr::EndList { mark });
        out.asm.emit_into(mark, Read::MaskOf { sides });
        out.asm.emit(Change::SetAudience { mask: mark });
    };
    out.in_manner(to_actor_alone, body);
}

fn action_body<'a>(out: &mut Emitter<'a>, action: &'a Action) {
    let lets = action.offer.iter().filter_map(|clause| match clause {
        Clause::Let(local, value) => Some((*local, value)),
        _ => None,
    });
    // The names given in the offer keep the values that the actor saw.
    if lets.clone().next().is_some() {
        let span = out.program[action.rule].span;
        statements::previewing::guard_values(out, span, lets.clone().map(|(_, value)| value));
        out.looking_as(ACTOR_REGISTER, |out| {
            lets.for_each(|(local, value)| match out.scope.locals.get(&local) {
                Some(&handed_back) => out.assign(handed_back, value),
                None => out.bind(local, value),
            })
        });
    }
    statements::extended_body(out, action.rule, &action.body);
}
