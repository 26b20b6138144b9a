//! Schedules. Each stays data for the rulebook, and is also made into set-up and a handler.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, DeclarationKind as D, ExprKind, Name, Operator};

use super::{fields, maps, turn};
use crate::draft::Draft;
use crate::entries::Entry;
use crate::errors::{Checked, Reported};
use crate::expr::ExprChecker;
use crate::index::Sort;
use crate::scope::{InScope, Purpose};
use crate::symbols::Global;
use crate::types::{Ty, Typed, all_of, builtin, compare, int, kind_value};

/// A procedure of this name is handed each new unit, off the map, with the places that it may take.
const USHER: &str = "bring_on";

/// What a side is asked where it has a choice of places.
const QUESTION: &str = "Bring it on at";

/// Comes after the `setup` blocks have been checked, since it puts its own among them.
pub fn define_schedules(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    let mut setups_before = 0;
    for entry in entries {
        match entry.kind() {
            D::Setup(_) => setups_before += 1,
            D::Schedule(written) => {
                if let Ok(start) = define_schedule(draft, written, entry)
                    && !start.is_empty()
                {
                    let block = turn::as_setup(&draft.program, entry, start);
                    draft.program.setup.insert(setups_before, block);
                    setups_before += 1;
                }
            }
            _ => {}
        }
    }
}

/// Gives the statements that belong to the set-up.
fn define_schedule(
    draft: &mut Draft<'_>,
    written: &ast::Schedule,
    entry: &Entry<'_>,
) -> Checked<Block> {
    let rule = draft.rule(RuleClass::Schedule, &written.name, entry);
    let (side, usher) = (draft.lookup().side_named(&written.side)?, usher(draft)?);
    let (mut start, mut later, mut arrivals) = (Vec::new(), Vec::new(), Vec::new());
    let flag = |line: &ast::Arrival| line.is_once.then(|| has_come(draft, line, entry));
    let flags = all(written.arrivals.iter().map(flag).map(Option::transpose).collect())?;
    ExprChecker::in_rule(draft, Purpose::Play, entry.secret, &[], |exprs| {
        for (line, has_come) in written.arrivals.iter().zip(flags) {
            let Ok(groups) = check_line(exprs, line) else { continue };
            let mut writer = Writer { exprs, side, usher, span: line.span };
            let block = if line.turns.is_empty() { &mut start } else { &mut later };
            block.extend(writer.line(&groups, has_come).unwrap_or_default());
            arrivals.extend(groups);
        }
    });
    draft.program.schedules.push(Schedule { rule, side, arrivals });
    draft.program.handlers.push(Handler {
        rule,
        event: Happening::TurnStart.id(),
        before: false,
        once: false,
        priority: 0,
        when: None,
        reaction: Reaction::Block(later),
    });
    Ok(start)
}

/// A variable that no text can name, for a line that says `once`.
fn has_come(draft: &mut Draft<'_>, line: &ast::Arrival, entry: &Entry<'_>) -> Checked<FieldId> {
    let name = |text: String| Name { text, span: line.span };
    let field = ast::Field {
        doc: ast::Doc::default(),
        title: None,
        is_unlisted: true,
        name: name(format!("has_come_{}", draft.program.fields.len())),
        ty: ast::TypeName { list: false, kind: false, name: name("bool".to_owned()) },
        default: None,
        each_turn: false,
        secrecy: None,
        shown: false,
    };
    fields::add_field(draft, Owner::Game, &field, entry.secret)
}

/// The scenario's procedure for new units, and the kind that it takes if not all.
fn usher(draft: &Draft<'_>) -> Checked<Option<(FunctionId, Option<KindId>)>> {
    let Some(Global::Function(id)) = draft.symbols.global(USHER) else { return Ok(None) };
    let state = &draft.symbols.functions[id.index()];
    match &state.signature[..] {
        [(_, Some(unit)), (_, Some(places))]
            if unit.base == Type::Unit
                && places.base == Type::Place.list()
                && draft.symbols.is_procedure(id) =>
        {
            Ok(Some((id, unit.kind)))
        }
        _ => {
            let message =
                format!("schedules hand their units to `{USHER}`, which cannot take them");
            let hint = format!("write `procedure {USHER}(newcomer: unit, entries: list of place)`");
            draft.errors.refuse(Code::WrongArguments, state.syntax.name.span, &message, &hint)
        }
    }
}

/// An arrival for each place that a line names.
fn check_line(exprs: &mut ExprChecker<'_, '_>, line: &ast::Arrival) -> Checked<Vec<Arrival>> {
    let turns: Vec<_> = line.turns.iter().map(|turn| check_turn(exprs, turn)).collect();
    let (turns, when) = (all(turns), exprs.optional(line.when.as_ref(), Type::Bool));
    let groups = line.contingents.split_inclusive(|it| it.at.is_some()).map(|group| {
        let units = all(group.iter().map(|it| check_contingent(exprs, it)).collect());
        let at = group.last().and_then(|last| last.at.as_ref());
        let place = at.map(|at| check_place(exprs, at)).transpose()?;
        Ok(Arrival {
            turns: turns.clone()?,
            is_once: line.is_once,
            when: when.clone()?,
            units: units?,
            place,
        })
    });
    all(groups.collect())
}

/// Everything has been checked by now, so that one mistake does not hide the next.
fn all<T>(checked: Vec<Checked<T>>) -> Checked<Vec<T>> {
    checked.into_iter().collect()
}

fn check_turn(exprs: &mut ExprChecker<'_, '_>, written: &ast::Expr) -> Checked<Expr> {
    let turn = exprs.with_purpose(Purpose::Condition, |exprs| exprs.expr(written, None))?;
    if matches!(turn.expr.op, Op::Const(..=0)) && turn.is(&Type::Int) {
        let hint = "for the units that are there at first, write `start:`";
        return exprs.errors.refuse(Code::Misplaced, written.span, "turns count from 1", hint);
    }
    if turn.is(&Type::Int.list()) || turn.is(&Type::Target) {
        Ok(turn.expr)
    } else {
        exprs.types().convert(turn, Type::Int)
    }
}

fn check_contingent(
    exprs: &mut ExprChecker<'_, '_>,
    written: &ast::Contingent,
) -> Checked<(Expr, KindId)> {
    let count = exprs.optional(written.count.as_ref(), Type::Int);
    let kind = maps::kind_of_class(exprs.lookup(), &written.kind, KindClass::Unit)?;
    Ok((count?.unwrap_or(int(1, written.kind.span)), kind))
}

fn check_place(exprs: &mut ExprChecker<'_, '_>, written: &ast::Expr) -> Checked<Expr> {
    if let ExprKind::Binary(Operator::Or, one, other) = &written.kind {
        let (one, other) = (check_place(exprs, one), check_place(exprs, other));
        return either_place(exprs, one?, other?, written.span);
    }
    let is_list = matches!(written.kind, ExprKind::List(_));
    let want = if is_list { Type::Place.list().into() } else { exprs.types().position_type() };
    let place = exprs.expr(written, Some(&want))?;
    let place = exprs.types().region_as_places(place);
    if place.is(&Type::Place.list()) || place.is(&Type::Place) {
        return Ok(place.expr);
    }
    exprs.types().convert(place, want)
}

/// One list of all the places in `one or other`.
fn either_place(exprs: &ExprChecker<'_, '_>, one: Expr, other: Expr, span: Span) -> Checked<Expr> {
    let ty = Type::Place.list();
    let as_list = |places: Expr| match places.ty {
        Type::Place => Ok(Expr::new(Op::List(vec![places]), ty.clone(), span)),
        Type::List(_) => Ok(places),
        _ => {
            let hint = "a side chooses among named pieces of terrain, so declare a zone there";
            Err(exprs.types().expected("a place", &Typed { expr: places, kind: None }, hint))
        }
    };
    Ok(match (as_list(one)?, as_list(other)?) {
        (Expr { op: Op::List(some), .. }, Expr { op: Op::List(more), .. }) => {
            Expr::new(Op::List([some, more].concat()), ty, span)
        }
        (some, more) => builtin(Builtin::Join, vec![some, more], ty, span),
    })
}

/// Writes the statements that carry out one line of a schedule.
struct Writer<'w, 'r, 'a> {
    exprs: &'w mut ExprChecker<'r, 'a>,
    side: SideId,
    usher: Option<(FunctionId, Option<KindId>)>,
    span: Span,
}

impl Writer<'_, '_, '_> {
    fn stmt(&self, act: Act) -> Stmt {
        Stmt { act, span: self.span }
    }

    fn expr(&self, op: Op, ty: Type) -> Expr {
        Expr::new(op, ty, self.span)
    }

    fn side(&self) -> Expr {
        self.expr(Op::Const(self.side.0.into()), Type::Side)
    }

    fn line(&mut self, groups: &[Arrival], has_come: Option<FieldId>) -> Checked<Block> {
        let Arrival { turns, when, .. } = groups.first().ok_or(Reported)?;
        let is_now = turns.iter().map(|turn| {
            let now = builtin(Builtin::Turn, Vec::new(), Type::Int, turn.span);
            match turn.ty.is_list() {
                true => {
                    Expr::new(Op::Contains(Box::new([now, turn.clone()])), Type::Bool, turn.span)
                }
                false if turn.ty == Type::Target => {
                    let first = Expr { ty: Type::Int, ..turn.clone() };
                    compare(Comparison::GreaterOrEqual, now, first)
                }
                false => compare(Comparison::Equal, now, turn.clone()),
            }
        });
        let is_now = is_now.reduce(|a, b| self.expr(Op::Or(Box::new([a, b])), Type::Bool));
        let mut body = all(groups.iter().map(|group| self.group(group)).collect())?.concat();
        let has_come = has_come.map(|field| Slot { field, of: None });
        let [no, yes] = [0, 1].map(|value| self.expr(Op::Const(value), Type::Bool));
        let is_awaited = has_come
            .clone()
            .map(|slot| compare(Comparison::Equal, self.expr(Op::Field(slot), Type::Bool), no));
        body.extend(has_come.map(|slot| self.stmt(Act::Set(slot, yes))));
        Ok(match all_of(is_now.into_iter().chain(is_awaited).chain(when.clone())) {
            Some(is_due) => {
                vec![self.stmt(Act::If { branches: vec![(is_due, body)], otherwise: Vec::new() })]
            }
            None => body,
        })
    }

    fn group(&mut self, group: &Arrival) -> Checked<Block> {
        let (mut block, mut place) = (Vec::new(), group.place.clone());
        // Where a place is left to chance, the whole group comes to the same one.
        let is_fixed = |it: &Expr| matches!(it.op, Op::Coordinate(_) | Op::NamedPlace(_));
        if let Some(place) = place.as_mut().filter(|it| !it.ty.is_list() && !is_fixed(it)) {
            let local = self.exprs.scope.unnamed_local();
            let held = Expr { op: Op::Local(local), ..place.clone() };
            block.push(self.stmt(Act::Let(local, std::mem::replace(place, held))));
        }
        for (count, kind) in &group.units {
            let arrival = self.unit(*kind, place.clone())?;
            block.push(self.repeated(count, self.stmt(Act::Evaluate(arrival))));
        }
        if group.units.iter().any(|(_, kind)| self.exprs.draft.program[*kind].starts_hidden) {
            let to = self.expr(Op::List(vec![self.side()]), Type::Side.list());
            block = vec![self.stmt(Act::Secretly { to, body: block })];
        }
        Ok(block)
    }

    fn repeated(&mut self, count: &Expr, stmt: Stmt) -> Stmt {
        if count.op == Op::Const(1) {
            return stmt;
        }
        let source = Source::Range(Box::new([int(1, count.span), count.clone()]));
        let range = Selection::all(source, self.exprs.scope.unnamed_local());
        let list = Expr::new(Op::Select(Box::new(range)), Type::Int.list(), count.span);
        let binder = self.exprs.scope.unnamed_local();
        self.stmt(Act::For { binder, list, order: None, body: vec![stmt] })
    }

    fn unit(&mut self, kind: KindId, place: Option<Expr>) -> Checked<Expr> {
        let position = self.exprs.types().position_type().base;
        let off_map = Expr::blank(position.clone(), self.span);
        let Some(place) = place else { return Ok(self.creation(kind, off_map)) };
        let program = &self.exprs.draft.program;
        if let Some((usher, takes)) = self.usher
            && takes.is_none_or(|family| program.is_a(kind, family))
            && place.ty != Type::Point
        {
            let entries = match place.ty.is_list() {
                true => place,
                false => self.expr(Op::List(vec![place]), Type::Place.list()),
            };
            let call = Op::Call(usher, vec![self.creation(kind, off_map), entries]);
            return Ok(self.expr(call, program[usher].result.clone()));
        }
        let place = if place.ty.is_list() { self.choice(kind, place)? } else { place };
        let at = self.exprs.types().convert(Typed { expr: place, kind: None }, position)?;
        Ok(self.creation(kind, at))
    }

    fn creation(&self, kind: KindId, at: Expr) -> Expr {
        let parts = [kind_value(kind, self.span).expr, self.side(), at];
        self.expr(Op::Create(Box::new(parts)), Type::Unit)
    }

    fn choice(&mut self, kind: KindId, from: Expr) -> Checked<Expr> {
        let (draft, prompt) =
            (&mut *self.exprs.draft, Name { text: QUESTION.into(), span: from.span });
        draft.symbols.prompts.insert(prompt.text.clone());
        draft.notes().declared(Sort::Question, &prompt);
        let (answer, subject) = (Ty::from(Type::Place), Ty::from(Type::Kind));
        let question = draft.question(&prompt, &answer, Some(subject), false)?;
        let about = Some(kind_value(kind, self.span).expr);
        let choose = Choose { question, side: self.side(), about, from };
        Ok(Expr::new(Op::Choose(Box::new(choose)), Type::Place, prompt.span))
    }
}
