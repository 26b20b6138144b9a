//! What each sort of node does by itself.
//!
//! No match here has a wildcard, so a new node does not compile until it is classified.
#![deny(clippy::wildcard_enum_match_arm)]

use crate::*;

/// A declaration that a node uses or sets off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Link {
    Calls(FunctionId),
    Reads(FieldId),
    /// Reads a field, and runs its modifiers.
    ReadsModified(FieldId),
    /// Setting a track raises its event instead.
    Sets(FieldId),
    Raises(EventId),
    Plays(PhaseId),
    Ends(EndingId),
    SetsTimer(TimerId),
    /// Cancels its event, or ends the turn.
    BreaksOff,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FieldUse {
    pub is_written: bool,
    pub is_modified: bool,
}

impl FieldUse {
    /// By field.
    pub fn of(program: &Program) -> Vec<Self> {
        let mut fields = vec![Self::default(); program.fields.len()];
        program.piles().for_each(|(pile, _)| fields[pile.index()].is_written = true);
        program.walk(&mut |node| {
            if let Node::Stmt(Stmt { act: Act::Set(slot, _), .. }) = node {
                fields[slot.field.index()].is_written = true;
            }
        });
        for (field, _) in program.modifiers.iter().flat_map(|modifier| &modifier.changes) {
            fields[field.index()].is_modified = true;
        }
        fields
    }
}

const NO_EFFECTS: Effects = Effects::empty();
/// Any change can meet a limit or a missing unit.
const CHANGES: Effects = Effects::CHANGES.union(Effects::FAILS);

pub fn classify(program: &Program, fields: &[FieldUse], node: Node<'_>) -> (Effects, Option<Link>) {
    match node {
        Node::Expr(expr) => of_op(program, fields, &expr.op),
        Node::Stmt(stmt) => of_act(program, &stmt.act),
    }
}

/// What calling a function does, apart from the nodes of its body.
pub fn of_entering(program: &Program, function: &Function) -> Effects {
    match function.body {
        FunctionBody::Table(_) | FunctionBody::Matrix(_) => Effects::COUNTS | Effects::FAILS,
        FunctionBody::Value(_) | FunctionBody::Block(_)
            if program[function.rule].class == RuleClass::Definition =>
        {
            NO_EFFECTS
        }
        FunctionBody::Value(_) | FunctionBody::Block(_) => Effects::COUNTS,
    }
}

fn of_op(program: &Program, fields: &[FieldUse], op: &Op) -> (Effects, Option<Link>) {
    let read = |slot: &Slot| {
        let is_memory = program[slot.field].owner == Owner::Doctrine;
        of_field(program, slot.field, fields[slot.field.index()])
            | if is_memory { Effects::READS_MEMORY | Effects::READS_FIELDS } else { NO_EFFECTS }
            | slot.of.as_deref().map_or(NO_EFFECTS, needs)
    };
    let effects = match op {
        Op::Field(slot) if fields[slot.field.index()].is_modified => {
            return (read(slot) | Effects::READS_FIELDS, Some(Link::ReadsModified(slot.field)));
        }
        Op::Field(slot) | Op::Unmodified(slot) => {
            return (read(slot), Some(Link::Reads(slot.field)));
        }
        Op::Call(function, arguments) => {
            let effects = arguments.iter().map(binds).collect();
            return (effects, Some(Link::Calls(*function)));
        }
        Op::Create(_) => return (CHANGES, raises(Happening::Created)),
        Op::Const(_) | Op::Option(_) | Op::Local(_) | Op::List(_) | Op::Contains(_) => NO_EFFECTS,
        Op::Not(_) | Op::And(_) | Op::Or(_) | Op::Compare(..) | Op::If(_) => NO_EFFECTS,
        Op::Otherwise(_) => NO_EFFECTS,
        Op::Known(slot) => read(slot) | Effects::READS_KNOWLEDGE | Effects::READS_FIELDS,
        Op::KindValue(_, kind) => needs(kind),
        Op::NamedPlace(_) | Op::Coordinate(_) => Effects::READS_MAP,
        Op::Math(math, _) => of_math(*math),
        Op::Is(value, _) if value.ty == Type::Unit => Effects::READS_KIND,
        Op::Is(..) => Effects::READS_MAP,
        Op::Builtin(builtin, arguments) => {
            let effects = builtin.effects();
            let given = arguments.iter().filter(|_| effects.contains(Effects::FAILS_ON_NONE));
            effects | given.map(binds).collect()
        }
        Op::Select(selection) => of_source(program, &selection.source),
        Op::Reduce(how, list) => of_reduction(*how, &list.ty),
        Op::Viewed(_) => Effects::READS_KNOWLEDGE | Effects::READS_FIELDS,
        Op::Quietly(_) => NO_EFFECTS,
        Op::Dice(_) | Op::Throw(_) => Effects::THROWS_DICE | Effects::FAILS,
        Op::Random(_) => Effects::DRAWS_LOTS | Effects::FAILS,
        // Nobody sees a shuffle.
        Op::Shuffled(_) => Effects::DRAWS_LOTS | Effects::KEEPS_SECRETS,
        Op::Cards(..) => CHANGES | Effects::DRAWS_LOTS | Effects::KEEPS_SECRETS,
        Op::Choose(_) => Effects::ASKS | Effects::FAILS,
        Op::Probe(..) => Effects::ASKS,
    };
    (effects, None)
}

fn of_act(program: &Program, act: &Act) -> (Effects, Option<Link>) {
    let breaks_off = CHANGES | Effects::BREAKS_OFF;
    let effects = match act {
        Act::Set(Slot { field, .. }, _) => {
            let track = program[*field].track.as_ref();
            return (CHANGES, Some(track.map_or(Link::Sets(*field), |it| Link::Raises(it.event))));
        }
        Act::Raise(event, _) => return (CHANGES, Some(Link::Raises(*event))),
        Act::Move { .. } => return (CHANGES | Effects::USES_MOVEMENT, raises(Happening::Moved)),
        Act::Remove(_) => return (CHANGES, raises(Happening::Removed)),
        Act::Reveal { what: Secreted::Unit(_), .. } => {
            return (CHANGES, raises(Happening::Revealed));
        }
        Act::Play(call) => return (CHANGES, Some(Link::Plays(call.phase))),
        Act::After { timer, .. } => return (CHANGES, Some(Link::SetsTimer(*timer))),
        Act::End(ending) => return (breaks_off, Some(Link::Ends(*ending))),
        Act::CancelEvent | Act::EndTurn => return (breaks_off, Some(Link::BreaksOff)),
        Act::Let(_, value) => binds(value),
        Act::Evaluate(_) | Act::If { .. } | Act::Stop | Act::Return(_) => NO_EFFECTS,
        Act::For { order: None, list, .. } => binds_each(list) | passes_over_removed(list),
        Act::For { order: Some(_), .. } | Act::Acts { .. } => Effects::ASKS | CHANGES,
        Act::While { .. } => Effects::FAILS,
        Act::Simultaneously { .. } => Effects::ASKS | Effects::KEEPS_SECRETS,
        Act::Secretly { .. } | Act::Say { to: Some(_), .. } => {
            Effects::TELLS | Effects::KEEPS_SECRETS
        }
        Act::Quietly(_) | Act::Say { to: None, .. } => Effects::TELLS,
        Act::Mask(_) | Act::Hide(Secreted::Unit(_)) => {
            CHANGES | Effects::KEEPS_SECRETS | Effects::CONCEALS_UNITS
        }
        Act::Hide(Secreted::Value(_) | Secreted::Rules(_)) => CHANGES | Effects::KEEPS_SECRETS,
        Act::Shuffle(_) => CHANGES | Effects::DRAWS_LOTS | Effects::KEEPS_SECRETS,
        Act::Award { .. } => CHANGES | Effects::COUNTS,
        Act::Reveal { what: Secreted::Value(_) | Secreted::Rules(_), .. }
        | Act::SetSide { .. }
        | Act::SetPlayer { .. }
        | Act::CancelTimers(_)
        | Act::Face { .. }
        | Act::UseMap(_)
        | Act::Test(_) => CHANGES,
    };
    (effects, None)
}

fn raises(happening: Happening) -> Option<Link> {
    Some(Link::Raises(happening.id()))
}

fn of_field(program: &Program, id: FieldId, used: FieldUse) -> Effects {
    let field = &program[id];
    let varies =
        used.is_written || field.secret_to.is_some() || program[field.rule].secret.is_some();
    match (field.owner, varies) {
        (Owner::Record, _) => NO_EFFECTS,
        (Owner::Unit, false) => Effects::READS_KIND,
        (Owner::Place, false) => Effects::READS_MAP,
        (Owner::Place, true) => Effects::READS_PLACE_FIELDS,
        (Owner::Unit | Owner::Game | Owner::Side | Owner::Doctrine, _) => Effects::READS_FIELDS,
    }
}

fn of_source(program: &Program, source: &Source) -> Effects {
    match source {
        // A grid measures only from a hex or square.
        Source::Units(units) if units.within.is_some() && !program.is_on_table() => {
            Effects::READS_UNITS | Effects::FAILS
        }
        Source::Units(_) => Effects::READS_UNITS,
        Source::Places(_) => Effects::READS_MAP,
        // It may be too long.
        Source::Range(_) => Effects::FAILS,
        Source::List(list) => binds_each(list) | passes_over_removed(list),
    }
}

fn passes_over_removed(list: &Expr) -> Effects {
    if list.ty.element() == Some(&Type::Unit) { Effects::READS_UNIT } else { NO_EFFECTS }
}

fn of_reduction(how: Reduction, list: &Type) -> Effects {
    match how {
        Reduction::Count | Reduction::Any | Reduction::All => NO_EFFECTS,
        Reduction::First | Reduction::Min | Reduction::Max
            if list.element().is_some_and(Type::is_optional) =>
        {
            NO_EFFECTS
        }
        Reduction::First | Reduction::Min | Reduction::Max | Reduction::Sum => Effects::FAILS,
    }
}

fn of_math(math: Math) -> Effects {
    use Math::*;
    match math {
        Min | Max | MinFraction | MaxFraction | CompareFractions => NO_EFFECTS,
        RoundDown | RoundUp | Round => NO_EFFECTS,
        Add | Subtract | Multiply | Modulo | Abs | Quotient | Ratio | Scale => Effects::FAILS,
        AddFractions | SubtractFractions | MultiplyFractions | DivideFractions | AbsFraction => {
            Effects::FAILS
        }
    }
}

/// For a value that must not be none.
fn needs(value: &Expr) -> Effects {
    Effects::FAILS_ON_NONE | binds(value)
}

/// For a value that something else will take as given. `FAILS_ON_NONE` speaks only of the locals
/// that code starts with, so a none from anywhere else counts as a fault outright.
fn binds(value: &Expr) -> Effects {
    let is_accounted_for = !value.ty.is_optional()
        || matches!(value.op, Op::Local(_))
        || matches!(value.op, Op::Const(constant) if constant != NONE);
    if is_accounted_for { NO_EFFECTS } else { Effects::FAILS }
}

/// The same, for each item of a list. A selection's own items are classified where it is.
fn binds_each(list: &Expr) -> Effects {
    let is_accounted_for = !list.ty.element().is_some_and(Type::is_optional)
        || matches!(&list.op, Op::Select(selection) if selection.mapped.is_none());
    if is_accounted_for { NO_EFFECTS } else { Effects::FAILS }
}
