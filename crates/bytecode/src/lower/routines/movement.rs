//! The rules of movement and sight, as routines that a search can ask.

use rustc_hash::FxHashMap;
use scn_ir::*;

use crate::instr::*;
use crate::lower::emitter::{Emitter, needs_other_side};
use crate::lower::routine::Routine;
use crate::rules::Rules;

/// How many definitions deep a condition is looked into.
const MAX_CALL_DEPTH: usize = 6;

/// The first parameter of a movement rule.
const MOVER: LocalId = LocalId(0);
/// The third. On a table, it is the figure that is met.
const TO: LocalId = LocalId(2);

/// Whether an expression depends only on the map as drawn and the kinds of units.
pub fn is_fixed(rules: &Rules, expr: &Expr) -> bool {
    let mut fixed = Effects::FIXED_READS;
    // What a table remembers is dropped whenever a place changes.
    fixed.set(Effects::READS_PLACE_FIELDS, rules.program.is_on_table());
    // Through a place that holds a unit, it could tell two units of one kind apart.
    let holds_units = |field: FieldId| {
        let ty = &rules.program[field].ty;
        *ty.element().unwrap_or(ty) == Type::Unit
    };
    !(rules.analysis.of_expr(&rules.program, expr).reads_beyond(fixed)
        || rules.program.is_on_table() && place_fields(rules, expr).any(holds_units))
}

/// The fields of places that an expression reads, itself or through what it calls.
fn place_fields(rules: &Rules, expr: &Expr) -> impl Iterator<Item = FieldId> {
    let links = rules.analysis.links_of(&rules.program, expr);
    links.into_iter().filter_map(|(link, _)| match link {
        Link::Reads(field) if rules.program[field].owner == Owner::Place => Some(field),
        _ => None,
    })
}

pub fn terrain_fields(rules: &Rules) -> Vec<FieldId> {
    let program = &rules.program;
    let lines = program
        .movements
        .iter()
        .flat_map(|it| it.blocked.iter().chain(&it.tolls).chain([&it.cost]));
    let mut fields: Vec<_> =
        lines.chain(&program.sight_blockers).flat_map(|line| place_fields(rules, line)).collect();
    fields.sort_unstable_by_key(|field| field.0);
    fields.dedup();
    fields
}

pub fn has_fixed_ground(rules: &Rules, id: MovementId) -> bool {
    let movement = &rules.program[id];
    let blocked = movement.blocked.iter().filter(|_| rules.program.is_on_table());
    blocked.chain(&movement.tolls).chain([&movement.cost]).all(|expr| is_fixed(rules, expr))
}

pub fn has_traffic(rules: &Rules, id: MovementId) -> bool {
    let movement = &rules.program[id];
    if rules.program.is_on_table() {
        return !movement.stops.is_empty();
    }
    movement.blocked.iter().chain(&movement.stops).any(|condition| !is_fixed(rules, condition))
}

/// Whether each `stop at` asks if the other figure is of another side, before anything that could
/// have a fault or be noticed.
pub fn passes_own_side(rules: &Rules, id: MovementId) -> bool {
    let program = &*rules.program;
    let compares = |term: &Expr| needs_other_side(program, term, TO, MOVER);
    let only_reads = |term: &Expr| Effects::READS.contains(rules.analysis.of_expr(program, term));
    let is_for_others = |stop| {
        terms(stop).into_iter().find(|it| compares(it) || !only_reads(it)).is_some_and(compares)
    };
    program[id].stops.iter().all(is_for_others)
}

/// What `travel` must heed of the `blocked` lines that `ground` leaves out.
pub fn barriers(rules: &Rules, id: MovementId) -> Vec<Certainty<'_>> {
    let program = &*rules.program;
    if program.is_on_table() || program.edition == Edition::FIRST {
        return Vec::new();
    }
    let changing = program[id].blocked.iter().filter(|condition| !is_fixed(rules, condition));
    changing.filter_map(|condition| rules.analysis.apart_from_units(program, condition)).collect()
}

pub fn has_fixed_travel(rules: &Rules, id: MovementId) -> bool {
    let barriers = barriers(rules, id);
    let mut parts = barriers.iter().flat_map(Certainty::parts);
    has_fixed_ground(rules, id)
        && parts.all(|part| !matches!(part, Certainty::Is(it, _) if !is_fixed(rules, it)))
}

/// Visits the lines of a grid's movement rule, and the functions that they call.
fn walk_rule<'a>(rules: &'a Rules, id: MovementId, mut visit: impl FnMut(Node<'a>)) {
    let (program, movement) = (&*rules.program, &rules.program[id]);
    for line in movement.blocked.iter().chain(&movement.stops).chain([&movement.cost]) {
        line.walk(&mut visit);
        for (link, _) in rules.analysis.links_of(program, line) {
            if let Link::Calls(function) = link {
                program[function].walk(&mut visit);
            }
        }
    }
}

pub fn minds_hexsides(rules: &Rules, id: MovementId) -> bool {
    let mut asks = false;
    walk_rule(rules, id, |node| {
        asks |= matches!(node, Node::Expr(Expr { op: Op::Builtin(Builtin::Hexside, _), .. }))
    });
    asks
}

/// By kind: the first that the fixed parts of a grid's movement rule cannot tell from it.
pub fn likenesses(rules: &Rules, id: MovementId, takes_shortcuts: bool) -> Vec<KindId> {
    let program = &*rules.program;
    let (mut fields, mut tested) = (Vec::new(), Vec::new());
    let mut tells_all_apart =
        !takes_shortcuts || program.is_on_table() || !program[id].tolls.is_empty();
    walk_rule(rules, id, |node| {
        let Node::Expr(expr) = node else { return };
        match &expr.op {
            Op::Field(slot) | Op::Unmodified(slot) => fields.push(slot.field),
            Op::Is(_, kind) => tested.push(*kind),
            Op::Builtin(builtin, _) => {
                tells_all_apart |= builtin.effects().contains(Effects::READS_KIND)
            }
            // The rows of a table may go by kind.
            Op::Call(function, _) => {
                tells_all_apart |= !matches!(program[*function].body, FunctionBody::Value(_))
            }
            _ => {}
        }
    });
    fields.retain(|&field| !rules.analysis.is_written(field));
    let mut firsts = FxHashMap::default();
    let first_like = |kind: KindId| {
        let values = fields.iter().map(|&field| rules.layout.kind_value(kind.0.into(), field));
        let tests = tested.iter().map(|&other| rules.is_a(kind.0.into(), other).into());
        let traits: Vec<i64> = values.chain(tests).collect();
        *firsts.entry((program[kind].mask, traits)).or_insert(kind)
    };
    let kinds = (0..program.kinds.len()).map(KindId::new);
    if tells_all_apart { kinds.collect() } else { kinds.map(first_like).collect() }
}

pub fn barrier(out: &mut Emitter<'_>, id: MovementId) {
    out.numbered_parameters(3);
    for barrier in barriers(out.rules, id) {
        out.skipping(|out, open| {
            jump_unless_certain(out, &barrier, open);
            out.return_const(1);
        });
    }
}

fn jump_unless_certain<'a>(out: &mut Emitter<'a>, certainty: &Certainty<'a>, to: Pc) {
    match certainty {
        Certainty::Is(condition, holds) => out.branch(condition, !holds, to),
        Certainty::Both(two) => two.iter().for_each(|part| jump_unless_certain(out, part, to)),
        Certainty::Either(two) => out.skipping(|out, certain| {
            out.skipping(|out, second| {
                jump_unless_certain(out, &two[0], second);
                out.asm.jump(certain);
            });
            jump_unless_certain(out, &two[1], to);
        }),
        Certainty::Buried(_) => out.asm.jump(to),
    }
}

/// Gives `answer` if one of the fixed conditions holds, or one of the others.
fn answer_if_any<'a>(
    out: &mut Emitter<'a>,
    conditions: &'a [Expr],
    fixed: bool,
    answer: impl Fn(&mut Emitter<'a>),
) {
    for condition in conditions {
        if is_fixed(out.rules, condition) == fixed {
            out.either(condition, &answer, |_| {});
        }
    }
}

pub fn ground(out: &mut Emitter<'_>, id: MovementId) {
    let movement = &out.program[id];
    out.numbered_parameters(3);
    answer_if_any(out, &movement.blocked, true, |out| out.return_const(-1));
    let one = if movement.pricing() == Pricing::Whole { 1 } else { Pricing::OF_ONE };
    let (cost, one) = (out.arguments([&movement.cost]), out.asm.constant_into(one));
    match movement.pricing() {
        Pricing::Whole => out.asm.emit_into(cost, Instr::Math { op: Math::Max, a: cost, b: one }),
        Pricing::Fractional => out.skipping(|out, priced| {
            out.asm.emit_into(cost, Instr::Math { op: Math::Scale, a: one, b: cost });
            out.asm.jump_if_const(cost, Comparison::Greater, 0, priced);
            out.asm.emit_into(cost, Instr::Const { value: Pricing::OF_ONE });
        }),
    }
    out.asm.emit_into(cost, Instr::MultiplyConst { a: cost, value: 2 });
    answer_if_any(out, &movement.stops, true, |out| {
        out.asm.emit_into(cost, Instr::AddConst { a: cost, value: 1 });
        out.return_register(cost);
    });
    out.return_register(cost);
}

pub fn traffic(out: &mut Emitter<'_>, id: MovementId) {
    let movement = &out.program[id];
    out.numbered_parameters(3);
    if out.program.is_on_table() {
        return movement
            .stops
            .iter()
            .for_each(|stop| out.either(stop, |out| out.return_const(1), |_| {}));
    }
    answer_if_any(out, &movement.blocked, false, |out| out.return_const(2));
    answer_if_any(out, &movement.stops, false, |out| out.return_const(1));
}

/// Tells the steps on a grid that nothing in play could hinder, so that a search need not ask.
/// A condition matters only where the fixed terms that it begins with hold.
pub fn gate(out: &mut Emitter<'_>, id: MovementId) {
    let movement = &out.program[id];
    out.numbered_parameters(3);
    for gate in [Gate::Always, Gate::IfOccupied] {
        for condition in movement.blocked.iter().chain(&movement.stops) {
            let terms = terms(condition);
            let Some(live) = terms.iter().position(|term| !is_fixed(out.rules, term)) else {
                continue;
            };
            if needs_unit_at(out.program, terms[live], TO, 0) == (gate == Gate::IfOccupied) {
                out.skipping(|out, next| {
                    terms[..live].iter().for_each(|term| out.branch(term, false, next));
                    out.return_const(gate as i64);
                });
            }
        }
    }
    out.return_const(Gate::Never as i64);
}

pub fn sight(out: &mut Emitter<'_>) {
    out.numbered_parameters(1);
    for blocker in &out.program.sight_blockers {
        out.either(blocker, |out| out.return_const(1), |_| {});
    }
}

/// Takes a unit and a piece of terrain.
pub fn going(out: &mut Emitter<'_>, id: MovementId) {
    let movement = &out.program[id];
    out.numbered_parameters(3);
    for blocked in &movement.blocked {
        out.either(blocked, |out| out.return_const(-1), |_| {});
    }
    let (cost, least) = (out.arguments([&movement.cost]), out.asm.constant_into(1));
    out.asm.emit_into(cost, Instr::Math { op: Math::Max, a: cost, b: least });
    out.return_register(cost);
}

pub fn toll(out: &mut Emitter<'_>, id: MovementId) {
    out.numbered_parameters(3);
    let total = out.asm.constant_into(0);
    for toll in &out.program[id].tolls {
        let b = out.scoped(|out| out.value(toll));
        out.asm.emit_into(total, Instr::Add { a: total, b });
    }
    out.return_register(total);
}

/// Jumps if the unit is removed, and otherwise puts where it is in `here`.
fn find_walker(out: &mut Emitter<'_>, unit: Reg, here: Reg, gone: Pc) {
    out.asm.jump_if_removed(unit, gone);
    out.asm.emit_into(here, Instr::PlaceOf { unit });
}

/// Takes a unit, a goal and an allowance. The way is chosen by what its side knows; each step
/// is then tried against the truth, so something unseen interrupts the move.
pub fn walk(out: &mut Emitter<'_>, id: MovementId) {
    let [unit, goal, allowance, here, way, side] = [(); 6].map(|()| out.asm.register());
    out.skipping(|out, done| {
        find_walker(out, unit, here, done);
        out.asm.jump_if_compared(here, Comparison::Equal, goal, done);
        out.asm.emit_into(side, Instr::SideOf { unit });
        out.looking_as(side, |out| {
            out.asm.emit_into(
                way,
                Read::Way { movement: id, site: Site::Place, args: [unit, goal, allowance] },
            )
        });
        out.for_each_in(way, &mut |out, next, _| {
            let verdict = out.asm.call(Routine::Traffic(id), [unit, here, next]);
            out.asm.jump_if_const(verdict, Comparison::Equal, 2, done);
            out.asm.run(Routine::Step, [unit, next]);
            find_walker(out, unit, here, done);
            out.asm.jump_if_compared(here, Comparison::NotEqual, next, done);
            out.asm.jump_if(verdict, true, done);
        });
    });
}

/// Takes a unit, a goal and an allowance. A figure may pass through others, but one that is
/// interrupted on top of another is set down beside it.
pub fn cross(out: &mut Emitter<'_>, id: MovementId, site: Site) {
    let [unit, goal, allowance, way, here, bearing] = [(); 6].map(|()| out.asm.register());
    out.skipping(|out, done| {
        find_walker(out, unit, here, done);
        out.asm.emit_into(way, Read::Way { movement: id, site, args: [unit, goal, allowance] });
        out.skipping(|out, interrupted| {
            out.for_each_in(way, &mut |out, next, _| {
                let args = [here, next, 0];
                out.asm.emit_into(
                    bearing,
                    Read::Builtin { builtin: Builtin::Table(Geometry::Bearing), args },
                );
                out.asm.emit(Change::Face { unit, bearing });
                out.asm.run(Routine::Step, [unit, next]);
                find_walker(out, unit, here, done);
                out.asm.jump_if_compared(here, Comparison::NotEqual, next, interrupted);
            });
            // A hidden figure may have come into view on the spot where the way ends.
            if out.rules.analysis.conceals_units() && out.program.edition > Edition::FIRST {
                out.asm.jump_on(Read::IsCovered { unit }, true, interrupted);
            }
            out.asm.jump(done);
        });
        out.asm.emit_into(here, Read::Room { spot: here, unit, movement: Some(id) });
        out.asm.emit(Change::Relocate { unit, to: here });
    });
}

/// Whether a condition is false, or a list empty, unless some unit is in that place.
fn needs_unit_at(program: &Program, expr: &Expr, place: LocalId, depth: usize) -> bool {
    let is_place = |value: &Expr| value.op == Op::Local(place);
    match &expr.op {
        Op::Reduce(Reduction::Any, list) => needs_unit_at(program, list, place, depth),
        Op::And(pair) => needs_unit_at(program, &pair[0], place, depth),
        Op::Select(selection) => match &selection.source {
            Source::Units(units) => units.at.as_ref().is_some_and(is_place),
            Source::List(list) => needs_unit_at(program, list, place, depth),
            _ => false,
        },
        Op::Call(id, arguments) if depth < MAX_CALL_DEPTH => {
            let FunctionBody::Value(body) = &program[*id].body else { return false };
            let parameter = arguments.iter().position(is_place);
            parameter.is_some_and(|at| needs_unit_at(program, body, LocalId(at as u32), depth + 1))
        }
        _ => false,
    }
}

/// The parts of a condition that `and` joins, in order.
fn terms(condition: &Expr) -> Vec<&Expr> {
    match &condition.op {
        Op::And(pair) => pair.iter().flat_map(terms).collect(),
        _ => vec![condition],
    }
}
