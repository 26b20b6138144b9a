//! Whether a reader could work a value out for themselves.
//!
//! The answer goes by what the reader knows, so that being refused a value tells nothing of it.

use scn_bytecode::commentary::{Ground, Grounds, ModifierGrounds, Whose};
use scn_ir::*;
use scn_machine::state::Observer;

use super::state::KnownState;

/// How many modifiers are followed, each reading a field that the next one changes.
const MAX_MODIFIERS: usize = 3;

/// What the grounds of a value refer to, at the moment when it is worked out.
pub trait Evidence {
    /// What a local holds: one value, or the items of a list.
    fn local(&self, local: LocalId) -> Option<&[i64]>;

    fn is_parameter_known(&self, function: FunctionId, parameter: LocalId) -> bool;
}

/// For a value that is given one side or unit, as local 0.
pub struct Given(pub i64);

impl Evidence for Given {
    fn local(&self, _: LocalId) -> Option<&[i64]> {
        Some(std::slice::from_ref(&self.0))
    }

    fn is_parameter_known(&self, _: FunctionId, _: LocalId) -> bool {
        false
    }
}

pub fn can_work_out(state: &KnownState<'_>, grounds: &Grounds, evidence: &dyn Evidence) -> bool {
    state.is_referee() || grounds.iter().all(|&ground| knows(state, ground, evidence, 0))
}

fn knows(state: &KnownState<'_>, ground: Ground, evidence: &dyn Evidence, depth: usize) -> bool {
    let KnownState { rules, world, viewpoint, .. } = *state;
    let all = |whose: Whose, owner: Owner, test: &dyn Fn(i64) -> bool| match whose {
        Whose::Fixed(value) => test(value),
        Whose::Local(local) => {
            evidence.local(local).is_some_and(|all| all.iter().all(|&it| it == NONE || test(it)))
        }
        Whose::Any => everyone(state, owner).into_iter().all(test),
    };
    let unit = |id: i64| world.units.get(id as usize);
    match ground {
        Ground::Rules(secret) => state.secret_name(secret).is_some(),
        Ground::Field(id, whose) => {
            let Field { rule, owner, secret_to, .. } = &rules.program[id];
            let is_known = |of: i64| {
                lacks(state, id, of) || world.knows_field(rules, viewpoint, id, of).unwrap_or(false)
            };
            let is_public = secret_to.is_none() && rules.program[id].pile.is_none();
            state.rule(*rule).is_some()
                && (is_public && *owner != Owner::Unit || all(whose, *owner, &is_known))
        }
        Ground::Identity(kind, whose) => all(whose, Owner::Unit, &|id| {
            unit(id).is_none_or(|unit| match kind {
                Some(kind) => !Observer { rules, world, viewpoint }.cannot_tell(unit, kind),
                None => viewpoint.knows(unit),
            })
        }),
        Ground::Modifier(index, whose) => all(whose, Owner::Unit, &|id| {
            let ModifierGrounds { kind, grounds } = &rules.code.commentary.modifiers[index];
            let is_exempt = unit(id).zip(*kind).is_some_and(|(unit, kind)| {
                viewpoint.knows(unit) && !rules.program.is_a(unit.kind, kind)
            });
            // A modifier that reads a field which it changes rests on nothing more for that.
            let mut others = grounds
                .iter()
                .filter(|it| !matches!(it, Ground::Modifier(own, _) if *own == index));
            is_exempt
                || others
                    .all(|&it| depth < MAX_MODIFIERS && knows(state, it, &Given(id), depth + 1))
        }),
        Ground::Presence(whose) => {
            all(whose, Owner::Unit, &|id| unit(id).is_none_or(|unit| viewpoint.sees(unit)))
        }
        Ground::NoneHidden(kind) => !could_be_hidden(state, kind),
        Ground::Parameter(function, parameter) => evidence.is_parameter_known(function, parameter),
        Ground::Scores => world.is_over || !has_secret_points(&rules.program),
        Ground::Private => false,
    }
}

/// The units that the reader sees, or all the sides or places.
fn everyone(state: &KnownState<'_>, owner: Owner) -> Vec<i64> {
    let places = || state.world.board(state.rules).map_or(0, |board| board.place_count());
    match owner {
        Owner::Unit => state.units().map(|unit| unit.id).collect(),
        Owner::Side => state.rules.sides().map(|side| side.0.into()).collect(),
        Owner::Place => (0..places() as i64).collect(),
        Owner::Game | Owner::Doctrine | Owner::Record => vec![0],
    }
}

/// Whether the reader knows that a unit or a place has no such field.
fn lacks(state: &KnownState<'_>, field: FieldId, owner: i64) -> bool {
    let KnownState { rules, world, viewpoint, .. } = *state;
    let kind = match rules.program[field].owner {
        Owner::Unit => {
            world.units.get(owner as usize).filter(|it| viewpoint.knows(it)).map(|it| it.kind)
        }
        Owner::Place => {
            world.board(rules).ok().and_then(|it| it.terrain.get(owner as usize).copied())
        }
        _ => None,
    };
    kind.is_some_and(|kind| rules.program[kind].values.iter().all(|(id, _)| *id != field))
}

/// A kind that starts hidden could be anywhere at any time. Any other unit was seen to go into
/// hiding, and for all that the reader knows it is still there.
fn could_be_hidden(state: &KnownState<'_>, kind: Option<KindId>) -> bool {
    let KnownState { rules, world, viewpoint, .. } = *state;
    let fits = |own: KindId| kind.is_none_or(|kind| rules.program.is_a(own, kind));
    let mut kinds = (0..).map(KindId).zip(&rules.program.kinds);
    kinds.any(|(id, it)| it.starts_hidden && it.class == KindClass::Unit && fits(id))
        || world.units.iter().any(|unit| !viewpoint.sees(unit) && fits(unit.kind))
}

fn has_secret_points(program: &Program) -> bool {
    let mut is_secret = !program.secrets.is_empty();
    program.walk(&mut |node| {
        is_secret |= matches!(node, Node::Stmt(Stmt { act: Act::Secretly { .. }, .. }))
            || matches!(node, Node::Stmt(Stmt { act: Act::Simultaneously { .. }, .. }));
    });
    is_secret
        || program.handlers.iter().any(|handler| match &handler.reaction {
            Reaction::Points { table, .. } => {
                table.rows.iter().any(|it| it.result.secret_to.is_some())
            }
            _ => false,
        })
}
