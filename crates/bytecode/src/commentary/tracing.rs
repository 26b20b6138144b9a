//! Traces a value back to its [`Grounds`]. Where in doubt, it finds more of them than there are.

use rustc_hash::{FxHashMap, FxHashSet};
use scn_ir::*;

use super::grounds::{Ground, Grounds, ModifierGrounds, Whose};
use super::routines::{self, Body, Routine, inner_blocks, own_line};

/// A value that comes through more definitions than this is taken to be private.
const MAX_DEPTH: usize = 32;

pub struct Tracer<'a> {
    pub program: &'a Program,
    pub analysis: &'a Analysis,
    pub options: &'a [i64],
    /// Whether anything in play can be kept from a seat.
    pub has_secrets: bool,
    /// What the result of each function rests on, with its parameters as locals.
    results: FxHashMap<FunctionId, Grounds>,
    /// The fields that some rule sets under these options.
    written: FxHashSet<FieldId>,
    depth: usize,
}

/// What a local rests on, and whom it stands for if it holds a unit, a side or a place.
#[derive(Clone)]
pub struct Binding {
    pub grounds: Grounds,
    pub whose: Whose,
}

pub type Bindings = FxHashMap<LocalId, Binding>;

impl Binding {
    /// For a local whose value will be at hand when its grounds are judged.
    pub fn held(local: LocalId, grounds: Grounds) -> Self {
        Self { grounds, whose: Whose::Local(local) }
    }
}

/// Units are judged by whether they are known, and not by how they came to be picked.
pub fn is_piece(ty: &Type) -> bool {
    matches!(ty.element().unwrap_or(ty), Type::Unit)
}

impl<'a> Tracer<'a> {
    pub fn new(
        program: &'a Program,
        analysis: &'a Analysis,
        options: &'a [i64],
        routines: &[Routine<'a>],
    ) -> Self {
        let (results, mut written) = (FxHashMap::default(), FxHashSet::default());
        let mut blocks: Vec<_> = routines.iter().flat_map(|routine| routine.blocks()).collect();
        while let Some(block) = blocks.pop() {
            for stmt in block {
                match &stmt.act {
                    Act::Set(slot, _) => drop(written.insert(slot.field)),
                    // Which way a secret option has sent the rules must not show.
                    Act::If { branches, otherwise } if program.secrets.is_empty() => {
                        let is_live =
                            |it: &&(Expr, Block)| program.constant(&it.0, options) != Some(0);
                        blocks.extend(
                            branches.iter().filter(is_live).map(|it| &it.1).chain([otherwise]),
                        );
                    }
                    _ => blocks.extend(inner_blocks(stmt)),
                }
            }
        }
        let has_secrets = has_secrets_in_play(program, analysis);
        Self { program, analysis, options, has_secrets, results, written, depth: 0 }
    }

    pub fn constant(&self, expr: &Expr) -> Option<i64> {
        self.program.constant(expr, self.options)
    }

    pub fn has(&self, expr: &Expr, effects: Effects) -> bool {
        self.analysis.of_expr(self.program, expr).intersects(effects)
    }

    /// A local that is not among `locals` rests on nothing, and could stand for anyone.
    pub fn of_expr(&mut self, expr: &'a Expr, locals: &Bindings) -> Grounds {
        let (binders, passed_over, found) = Default::default();
        let mut trace = Trace { locals, binders, passed_over, found };
        if self.has_secrets {
            let mut in_sight = FxHashSet::default();
            expr.walk(&mut |node| {
                let Node::Expr(expr) = node else { return };
                let is_in_sight = narrow_to_sight(expr, &mut in_sight);
                if !trace.passed_over.contains(&std::ptr::from_ref(expr)) {
                    self.visit(expr, is_in_sight, &mut trace);
                }
            });
        }
        trace.found
    }

    /// All that bears on a routine's locals, on the way that it takes, on its points and its result.
    /// Its parameters are left to the caller.
    pub fn of_routine(&mut self, routine: Routine<'a>) -> Grounds {
        let count = if let Body::Action(_) = routine.body { 2 } else { routine.parameters.len() };
        let held = |local| (local, Binding::held(local, Grounds::new()));
        let locals: Bindings = (0..count as u32).map(LocalId).map(held).collect();
        let (mut found, mut exprs) = (Grounds::new(), routine.expressions());
        routine.walk(&mut |node| {
            let Node::Stmt(stmt) = node else { return };
            exprs.extend(own_line(stmt));
            match &stmt.act {
                Act::Let(_, value) | Act::Return(Some(value)) => exprs.push(value),
                Act::Award { points, to, .. } => exprs.extend([points, to]),
                Act::Secretly { .. } | Act::Simultaneously { .. } if self.learns(stmt) => {
                    found.insert(Ground::Private);
                }
                _ => {}
            }
        });
        exprs.into_iter().for_each(|expr| found.extend(self.of_expr(expr, &locals)));
        found
    }

    /// Whether a statement keeps a value that comes from chance, a choice or words said within it.
    fn learns(&self, stmt: &Stmt) -> bool {
        let mut learns = false;
        stmt.walk(&mut |node| {
            if let Node::Stmt(Stmt { act: Act::Let(..) | Act::Return(Some(_)), .. }) = node {
                learns = true;
            }
        });
        let mut is_open_ended = false;
        stmt.walk(&mut |node| {
            let effects = self.analysis.of_node(self.program, node);
            is_open_ended |= effects.intersects(Effects::CHANCE | Effects::ASKS)
                || matches!(node, Node::Expr(_)) && effects.contains(Effects::TELLS);
        });
        learns && is_open_ended
    }

    fn visit(&mut self, expr: &'a Expr, is_in_sight: bool, trace: &mut Trace<'_>) {
        let program = self.program;
        trace.found.extend(program.secret_at(expr.span).map(Ground::Rules));
        let secret_of = |rule: RuleId| program[rule].secret.map(Ground::Rules);
        let could_be_unseen =
            (is_piece(&expr.ty) && !is_in_sight).then_some(Ground::NoneHidden(None));
        match &expr.op {
            Op::Option(option) => trace.found.extend(secret_of(program[*option].rule)),
            Op::KindValue(field, _) => {
                trace.found.extend(secret_of(program[*field].rule));
                trace.found.extend(program[*field].secret_to.as_ref().map(|_| Ground::Private));
            }
            Op::Local(local) => {
                let outer = trace.locals.get(local).filter(|_| !trace.binders.contains_key(local));
                trace.found.extend(outer.into_iter().flat_map(|it| &it.grounds));
                if is_piece(&expr.ty) && !is_in_sight {
                    trace.found.insert(Ground::Presence(trace.whose(expr)));
                }
            }
            Op::Field(slot) | Op::Unmodified(slot) | Op::Known(slot) => {
                let whose = slot.of.as_deref().map_or(Whose::Fixed(0), |of| trace.whose(of));
                let Field { owner, default, pile, .. } = &program[slot.field];
                let is_ever_set =
                    self.written.contains(&slot.field) || default.is_some() || pile.is_some();
                if *owner != Owner::Game || is_ever_set {
                    trace.found.insert(Ground::Field(slot.field, whose));
                }
                trace.found.extend(could_be_unseen);
                if matches!(expr.op, Op::Field(_)) && self.analysis.is_modified(slot.field) {
                    let changes = |it: &Modifier| it.changes.iter().any(|it| it.0 == slot.field);
                    let all = program.modifiers.iter().enumerate().filter(|it| changes(it.1));
                    trace.found.extend(all.map(|(index, _)| Ground::Modifier(index, whose)));
                }
            }
            Op::Is(value, kind) if value.ty == Type::Unit => {
                trace.found.insert(Ground::Identity(Some(*kind), trace.whose(value)));
            }
            Op::Call(function, arguments) => {
                if says_its_result(&program[*function]) {
                    for value in arguments {
                        value.walk(&mut |node| trace.passed_over.extend(address(node)));
                    }
                }
                let owners: Vec<_> = arguments.iter().map(|it| trace.whose(it)).collect();
                let matters = |it: &Ground| !(is_in_sight && matches!(it, Ground::NoneHidden(_)));
                let grounds = self.of_result(*function).into_iter().filter(matters);
                trace.found.extend(grounds.map(|it| handed_on(it, &owners)));
                trace.found.extend(secret_of(program[*function].rule));
            }
            Op::Builtin(Builtin::KindOf, unit) => {
                trace.found.extend(
                    unit.iter()
                        .map(|it| Ground::Identity(None, trace.whose(it)))
                        .collect::<Vec<_>>(),
                );
            }
            Op::Builtin(Builtin::Occasion(_), _) if !is_piece(&expr.ty) => {
                trace.found.insert(Ground::Private);
            }
            Op::Builtin(builtin, _) => trace.found.extend(self.of_builtin(*builtin)),
            Op::Select(selection) => {
                let whose = match &selection.source {
                    Source::List(list) => trace.whose(list),
                    _ => Whose::Any,
                };
                trace.binders.insert(selection.binder, whose);
                if let Source::Units(units) = &selection.source {
                    trace.found.extend(units.kind.map(|_| Ground::Identity(units.kind, whose)));
                    trace.found.extend((!is_in_sight).then_some(Ground::NoneHidden(units.kind)));
                }
            }
            Op::Shuffled(_) | Op::Cards(..) => drop(trace.found.insert(Ground::Private)),
            Op::Quietly(value) if self.has(value, Effects::ASKS) => {
                trace.found.insert(Ground::Private);
            }
            _ => {}
        }
    }

    fn of_builtin(&self, builtin: Builtin) -> Vec<Ground> {
        let (program, has) = (self.program, |effects| builtin.effects().intersects(effects));
        let mut found = Vec::new();
        if has(Effects::READS_UNITS | Effects::USES_MOVEMENT) {
            found.extend([Ground::NoneHidden(None), Ground::Identity(None, Whose::Any)]);
        }
        if has(Effects::USES_SIGHT | Effects::USES_MOVEMENT) {
            let of_places = (0..).map(FieldId).zip(&program.fields);
            let of_places = of_places.filter(|(_, field)| field.owner == Owner::Place);
            found.extend(of_places.map(|(id, _)| Ground::Field(id, Whose::Any)));
            let secrets = program.sight_blockers.iter().filter_map(|it| program.secret_at(it.span));
            found.extend(secrets.map(Ground::Rules));
        }
        found.extend(has(Effects::READS_SCORES).then_some(Ground::Scores));
        found.extend(matches!(builtin, Builtin::DrawChance(_)).then_some(Ground::Private));
        found
    }

    fn of_result(&mut self, id: FunctionId) -> Grounds {
        if let Some(known) = self.results.get(&id) {
            return known.clone();
        }
        if says_its_result(&self.program[id]) {
            return Grounds::new();
        }
        // A function that uses itself meets this.
        self.results.insert(id, Grounds::from([Ground::Private]));
        let found = self.deeper(|this| this.of_routine(routines::function(this.program, id)));
        self.results.insert(id, found.clone());
        found
    }

    pub fn of_modifier(&mut self, modifier: &'a Modifier) -> ModifierGrounds {
        let unit = Bindings::from_iter([(LocalId(0), Binding::held(LocalId(0), Grounds::new()))]);
        let exprs = modifier.when.iter().chain(modifier.changes.iter().map(|(_, value)| value));
        let grounds = exprs.flat_map(|expr| self.of_expr(expr, &unit)).collect();
        ModifierGrounds { kind: modifier.when.as_ref().and_then(required_kind), grounds }
    }

    fn deeper(&mut self, trace: impl FnOnce(&mut Self) -> Grounds) -> Grounds {
        if self.depth == MAX_DEPTH {
            return Grounds::from([Ground::Private]);
        }
        self.depth += 1;
        let found = trace(self);
        self.depth -= 1;
        found
    }
}

/// One expression, part of the way through.
struct Trace<'t> {
    locals: &'t Bindings,
    /// Those of the selections met so far.
    binders: FxHashMap<LocalId, Whose>,
    /// The values given to a function that says its result, on which that no longer rests.
    passed_over: FxHashSet<*const Expr>,
    found: Grounds,
}

fn address(node: Node<'_>) -> Option<*const Expr> {
    if let Node::Expr(expr) = node { Some(expr) } else { None }
}

impl Trace<'_> {
    fn whose(&self, expr: &Expr) -> Whose {
        match &expr.op {
            Op::Const(value) => Whose::Fixed(*value),
            Op::Local(local) => {
                let outer = || self.locals.get(local).map(|binding| binding.whose);
                self.binders.get(local).copied().or_else(outer).unwrap_or(Whose::Any)
            }
            Op::Reduce(Reduction::First, list) => self.whose(list),
            Op::Select(selection) => match (&selection.source, &selection.mapped) {
                (Source::List(list), None) => self.whose(list),
                _ => Whose::Any,
            },
            _ => Whose::Any,
        }
    }
}

/// A brief that only one side reads keeps no value from anyone.
fn has_secrets_in_play(program: &Program, analysis: &Analysis) -> bool {
    let has_secret_points = |handler: &Handler| {
        matches!(&handler.reaction, Reaction::Points { table, .. }
            if table.rows.iter().any(|row| row.result.secret_to.is_some()))
    };
    let mut found = !analysis.reads_alike_for_all()
        || program.actions.iter().any(|action| action.is_secret)
        || program.handlers.iter().any(has_secret_points);
    program.walk(&mut |node| {
        found |= analysis.of_node(program, node).contains(Effects::KEEPS_SECRETS)
    });
    found
}

/// The kind that a condition first asks local 0 to be.
fn required_kind(condition: &Expr) -> Option<KindId> {
    match &condition.op {
        Op::And(both) => required_kind(&both[0]),
        Op::Is(unit, kind) if unit.op == Op::Local(LocalId(0)) => Some(*kind),
        _ => None,
    }
}

/// The locals whose values a statement tells to all who hear it.
pub fn said(stmt: &Stmt) -> Vec<LocalId> {
    let Act::Say { to: None, parts } = &stmt.act else { return Vec::new() };
    let values = parts.iter().filter_map(TextPart::value).filter(|value| !is_piece(&value.ty));
    values.filter_map(|it| if let Op::Local(local) = it.op { Some(local) } else { None }).collect()
}

/// Whether a function ends by saying some values and giving back what is made of them alone.
fn says_its_result(function: &Function) -> bool {
    let FunctionBody::Block(block) = &function.body else { return false };
    let [earlier @ .., words, Stmt { act: Act::Return(Some(result)), .. }] = &block[..] else {
        return false;
    };
    let (said, mut is_told) = (said(words), true);
    result.walk(&mut |node| {
        is_told &= matches!(node, Node::Expr(Expr { op: Op::Math(..) | Op::Const(_), .. }))
            || matches!(node, Node::Expr(Expr { op: Op::Local(it), .. }) if said.contains(it));
    });
    for stmt in earlier {
        stmt.walk(&mut |node| {
            is_told &= !matches!(node, Node::Stmt(Stmt { act: Act::Return(_), .. }))
        });
    }
    is_told
}

/// A ground that is about a parameter, as it is for a caller who gives these values.
fn handed_on(ground: Ground, owners: &[Whose]) -> Ground {
    ground.with_owner(|whose| match whose {
        Whose::Local(local) => owners.get(local.0 as usize).copied().unwrap_or(Whose::Any),
        other => other,
    })
}

/// Whether the hidden units that an expression lists are left out by an `is not hidden`, of its own
/// or of a selection around it. Those must have been passed to this first.
fn narrow_to_sight(expr: &Expr, narrowed: &mut FxHashSet<*const Expr>) -> bool {
    let is_narrowed = narrowed.contains(&std::ptr::from_ref(expr));
    let Op::Select(selection) = &expr.op else { return is_narrowed };
    let is_narrowed =
        is_narrowed || selection.filter.iter().any(|it| bars_hidden(it, selection.binder));
    if is_narrowed && let Source::List(list) = &selection.source {
        narrowed.insert(&**list);
    }
    is_narrowed
}

fn bars_hidden(condition: &Expr, binder: LocalId) -> bool {
    match &condition.op {
        Op::And(both) => both.iter().any(|it| bars_hidden(it, binder)),
        Op::Not(inner) => {
            matches!(&inner.op, Op::Builtin(Builtin::IsHidden, unit) if unit[0].op == Op::Local(binder))
        }
        _ => false,
    }
}
