//! What the rules use each field for, and which modifiers stand for a state that a unit is in.

use scn_ir::*;

use super::readings::{Reading, ReadingId, Readings};
use super::tracing::Tracer;

#[derive(Clone, Copy, Debug, Default)]
pub struct FieldRole {
    /// It holds the number of a turn, for the rules to compare with later.
    pub is_turn_stamp: bool,
    /// It starts afresh each turn.
    pub is_fleeting: bool,
    /// It holds what a player has picked.
    pub is_picked: bool,
}

/// A modifier that comes and goes, such as "Wounded".
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub rule: RuleId,
    /// It is given the unit.
    pub holds: ReadingId,
}

pub fn roles(program: &Program) -> Vec<FieldRole> {
    let mut uses = vec![FieldRole::default(); program.fields.len()];
    program.walk(&mut |node| {
        let Node::Stmt(Stmt { act: Act::Set(slot, value), .. }) = node else { return };
        let used = &mut uses[slot.field.index()];
        used.is_turn_stamp |= matches!(value.op, Op::Builtin(Builtin::Turn, _));
        used.is_picked |= matches!(value.op, Op::Choose(_));
    });
    for action in &program.actions {
        let is_pick = |value: &Expr| action.picks().any(|pick| value.op == Op::Local(pick.local));
        for stmt in &action.body {
            stmt.walk(&mut |node| {
                if let Node::Stmt(Stmt { act: Act::Set(slot, value), .. }) = node {
                    uses[slot.field.index()].is_picked |= is_pick(value);
                }
            });
        }
    }
    for (field, used) in program.fields.iter().zip(&mut uses) {
        used.is_fleeting = program.handlers.iter().any(|handler| handler.rule == field.rule);
    }
    uses
}

pub fn conditions<'a>(tracer: &mut Tracer<'a>, readings: &mut Readings<'a>) -> Vec<Condition> {
    let program = tracer.program;
    let condition = |modifier: &'a Modifier| {
        let when = modifier.when.as_ref().filter(|_| program[modifier.rule].is_listed)?;
        // One that only looks round the map would come and go with every move.
        let is_own = tracer.has(when, Effects::READS_FIELDS)
            && !tracer
                .has(when, Effects::READS_UNITS | Effects::USES_MOVEMENT | Effects::USES_SIGHT)
            && reads_own_state(tracer, when);
        let holds = is_own.then(|| readings.add(tracer, Reading::Value(when, Some(LocalId(0)))))?;
        Some(Condition { rule: modifier.rule, holds })
    };
    program.modifiers.iter().filter_map(condition).collect()
}

/// Whether it reads an amount that units keep. A flag or a named value is a state by itself.
fn reads_own_state(tracer: &Tracer<'_>, when: &Expr) -> bool {
    let links = tracer.analysis.links_of(tracer.program, when);
    links.into_iter().any(|(link, _)| match link {
        Link::Reads(id) | Link::ReadsModified(id) => {
            let Field { owner, ty, .. } = &tracer.program[id];
            *owner == Owner::Unit
                && tracer.analysis.is_written(id)
                && !matches!(ty, Type::Bool | Type::Enum(_))
        }
        _ => false,
    })
}
