//! Goes through the routines that throw dice, and takes each roll apart.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use scn_ir::*;

use super::grounds::{Ground, Grounds, Whose};
use super::labels::Label;
use super::rolls::{Columns, Formula, Handover, Note, Notes, Roll, Sort, Term};
use super::routines::{Body, Routine, heads, inner_blocks, offered_values, own_line};
use super::tracing::{Binding, Bindings, Tracer, is_piece, said};

pub fn find_rolls<'a>(
    tracer: &mut Tracer<'a>,
    routines: &[Routine<'a>],
) -> (Vec<Roll>, Vec<Handover>, Notes) {
    let mut found = Found::default();
    for &routine in routines {
        let mut throws = false;
        routine.walk(&mut |node| {
            throws |= tracer.analysis.of_node(tracer.program, node).contains(Effects::THROWS_DICE)
        });
        if throws {
            Walk::new(tracer, routine, &mut found).run();
        }
    }
    // Dice can stand in a few other places, such as a test or the values given to a phase.
    let mut strays = Vec::new();
    tracer.program.walk(&mut |node| match node {
        Node::Expr(expr) if is_dice(expr) => strays.push(expr),
        _ => {}
    });
    for dice in strays {
        if !found.taken.contains(&std::ptr::from_ref(dice)) {
            let routine = Routine { rule: None, parameters: &[], body: Body::Value(dice) };
            Walk::new(tracer, routine, &mut found).run();
        }
    }
    (found.rolls, found.handovers, found.notes)
}

#[derive(Default)]
struct Found {
    rolls: Vec<Roll>,
    handovers: Vec<Handover>,
    notes: Notes,
    /// The parts of the rolls that have been taken apart.
    taken: FxHashSet<*const Expr>,
}

/// One routine, part of the way through.
struct Walk<'w, 'a> {
    tracer: &'w mut Tracer<'a>,
    routine: Routine<'a>,
    found: &'w mut Found,
    locals: Bindings,
    /// The locals that hold lists, and those that hold what some dice came to.
    lists: BTreeSet<LocalId>,
    rolled: BTreeSet<LocalId>,
    /// What anything in the routine could rest on.
    everything: Grounds,
    /// What it rests on that the rules have come to this line.
    way: Grounds,
    /// How many `secretly` blocks it is in.
    secrecy: usize,
    /// How often each sort of dice is thrown in the routine, and each function called.
    pools: FxHashMap<Option<&'a Pool>, usize>,
    calls: FxHashMap<FunctionId, usize>,
}

/// A roll that is being taken apart: its terms, and for each the expressions that give it.
#[derive(Default)]
struct Parts<'a> {
    terms: Vec<Term>,
    sources: Vec<Vec<&'a Expr>>,
    inner: Vec<&'a Expr>,
}

impl<'w, 'a> Walk<'w, 'a> {
    fn new(tracer: &'w mut Tracer<'a>, routine: Routine<'a>, found: &'w mut Found) -> Self {
        let (mut pools, mut calls) = (FxHashMap::default(), FxHashMap::default());
        routine.walk(&mut |node| match node {
            Node::Expr(Expr { op: Op::Call(id, _), .. }) => *calls.entry(*id).or_insert(0) += 1,
            Node::Expr(expr) if is_dice(expr) => *pools.entry(pool_of(expr)).or_insert(0) += 1,
            _ => {}
        });
        let everything = tracer.of_routine(routine);
        let (locals, lists, rolled, way, secrecy) = Default::default();
        Self {
            tracer,
            routine,
            found,
            locals,
            lists,
            rolled,
            everything,
            way,
            secrecy,
            pools,
            calls,
        }
    }

    fn run(mut self) {
        self.bind_parameters();
        match self.routine.body {
            Body::Function(_, Function { body: FunctionBody::Table(table), result, .. }) => {
                let results = table.rows.iter().map(|row| &row.result).collect();
                self.look_up(table, None, results, result);
            }
            Body::Function(_, Function { body: FunctionBody::Matrix(matrix), result, .. }) => {
                let results = matrix.rows.rows.iter().flat_map(|row| &row.result).collect();
                self.look_up(&matrix.rows, Some(matrix), results, result);
            }
            _ => {}
        }
        if !matches!(
            self.routine.body,
            Body::Function(_, Function { body: FunctionBody::Value(_), .. })
        ) && !matches!(self.routine.body, Body::Action(_))
            && self.routine.expressions().len() > 1
        {
            // The rows of a table are ways too.
            self.way.clone_from(&self.everything);
        }
        self.routine.expressions().into_iter().for_each(|expr| self.search(expr));
        self.routine.blocks().into_iter().for_each(|block| self.block(block));
    }

    fn bind_parameters(&mut self) {
        let private = self.tracer.has_secrets.then_some(Ground::Private);
        let is_open = |ty: &Type| is_piece(ty) || *ty == Type::Side;
        for (local, Parameter { ty, .. }) in (0..).map(LocalId).zip(self.routine.parameters) {
            let ground = match self.routine.body {
                _ if is_piece(ty) => None,
                Body::Function(id, _) => private.and(Some(Ground::Parameter(id, local))),
                _ => private.filter(|_| !is_open(ty)),
            };
            self.everything.extend(ground);
            self.bind(local, ty, ground.into_iter().collect());
        }
        let Body::Action(action) = self.routine.body else { return };
        self.bind(ACTOR, &Type::Side, Grounds::new());
        self.bind(SUBJECT, &Type::Unit, Grounds::new());
        for Pick { local, parameter: Parameter { ty, .. }, .. } in action.picks() {
            let ground = private.filter(|_| action.is_quiet && !is_piece(ty));
            self.everything.extend(ground);
            self.bind(*local, ty, ground.into_iter().collect());
        }
        for (local, value) in offered_values(action) {
            let grounds = self.grounds(value);
            self.bind(local, &value.ty, grounds);
        }
    }

    fn bind(&mut self, local: LocalId, ty: &Type, grounds: Grounds) {
        let grounds = if is_piece(ty) { Grounds::new() } else { grounds };
        self.locals.insert(local, Binding::held(local, grounds));
        self.rolled.remove(&local);
        if ty.is_list() {
            self.lists.insert(local)
        } else {
            self.lists.remove(&local)
        };
    }

    fn grounds(&mut self, expr: &'a Expr) -> Grounds {
        let mut grounds = self.tracer.of_expr(expr, &self.locals);
        // A local that is neither in scope nor its own is a timer's, or an enclosing selection's.
        let (mut binders, mut is_untraced) = (BTreeSet::new(), false);
        expr.walk(&mut |node| match node {
            Node::Expr(Expr { op: Op::Select(selection), .. }) => {
                binders.insert(selection.binder);
            }
            Node::Expr(Expr { op: Op::Local(local), .. }) => {
                is_untraced |= !self.locals.contains_key(local) && !binders.contains(local);
            }
            _ => {}
        });
        if is_untraced && self.tracer.has_secrets {
            grounds.insert(Ground::Private);
        }
        grounds
    }

    fn block(&mut self, block: &'a Block) {
        let (mut bound, outer) = (Vec::new(), self.way.clone());
        for (index, stmt) in block.iter().enumerate() {
            match &stmt.act {
                Act::Let(local, value) if !self.locals.contains_key(local) => {
                    self.declare(*local, value, stmt, &block[index + 1..]);
                    bound.push(local);
                }
                _ => self.statement(stmt),
            }
        }
        for local in bound {
            self.locals.remove(local);
        }
        self.way = outer;
    }

    /// What has been said in the open is no secret.
    fn publish(&mut self, local: LocalId) {
        let Some(binding) = self.locals.get_mut(&local) else { return };
        // One that is given other values may have been by the time of a roll.
        if binding.whose == Whose::Any || self.secrecy > 0 {
            return;
        }
        let grounds = std::mem::take(&mut binding.grounds);
        let is_own =
            |it: &Ground| matches!(it, Ground::Parameter(_, parameter) if *parameter == local);
        if grounds.iter().any(is_own) {
            self.locals.values_mut().for_each(|other| other.grounds.retain(|it| !is_own(it)));
        }
    }

    fn declare(&mut self, local: LocalId, value: &'a Expr, stmt: &Stmt, rest: &[Stmt]) {
        let line = self.tracer.program.source_words(stmt.span);
        let name = line.split([' ', ':', '=']).nth(1).and_then(Label::of_name);
        let is_rolled = self.take_apart(value, name, false);
        self.search(value);
        let mut changes = false;
        rest.iter().for_each(|stmt| {
            stmt.walk(&mut |node| {
                changes |=
                    matches!(node, Node::Stmt(Stmt { act: Act::Let(set, _), .. }) if *set == local)
            })
        });
        let grounds = if changes { self.everything.clone() } else { self.grounds(value) };
        self.bind(local, &value.ty, grounds);
        if changes {
            self.locals.entry(local).and_modify(|binding| binding.whose = Whose::Any);
        } else if is_rolled {
            self.rolled.insert(local);
        }
    }

    fn statement(&mut self, stmt: &'a Stmt) {
        let blocks = inner_blocks(stmt);
        if blocks.is_empty() {
            let mut exprs = Vec::new();
            stmt.walk(&mut |node| {
                if let Node::Expr(expr) = node {
                    exprs.push(expr)
                }
            });
            let changes = exprs.iter().filter(|expr| builds_on_old_value(expr, &stmt.act));
            self.found.notes.changes.extend(changes.map(|&expr| std::ptr::from_ref(expr)));
            exprs.into_iter().for_each(|expr| self.visit(expr));
            return said(stmt).into_iter().for_each(|local| self.publish(local));
        }
        let outer = self.way.clone();
        for head in own_line(stmt) {
            self.take_apart(head, None, matches!(stmt.act, Act::If { .. }));
            self.search(head);
            let grounds = self.grounds(head);
            self.way.extend(grounds);
        }
        let is_secret = matches!(stmt.act, Act::Secretly { .. } | Act::Simultaneously { .. });
        self.secrecy += usize::from(is_secret);
        let binder = match &stmt.act {
            Act::For { binder, list, .. } | Act::Simultaneously { binder, sides: list, .. } => {
                let grounds = self.grounds(list);
                self.bind(*binder, list.ty.element().unwrap_or(&Type::Nothing), grounds);
                Some(binder)
            }
            _ => None,
        };
        for block in blocks {
            // What is said in one branch may not have been said after it.
            let locals = self.locals.clone();
            self.block(block);
            self.locals = locals;
        }
        binder.map(|binder| self.locals.remove(binder));
        self.secrecy -= usize::from(is_secret);
        let (mut leaves, mut forks) = (false, 0);
        stmt.walk(&mut |node| {
            leaves |= matches!(node, Node::Stmt(Stmt { act: Act::Return(_) | Act::Stop, .. }));
            forks += usize::from(matches!(node, Node::Stmt(it) if !inner_blocks(it).is_empty()));
        });
        match (leaves, forks) {
            (false, _) => self.way = outer,
            (true, 1) => {}
            (true, _) => self.way.extend(&self.everything),
        }
    }

    fn search(&mut self, expr: &'a Expr) {
        let mut exprs = Vec::new();
        expr.walk(&mut |node| {
            if let Node::Expr(expr) = node {
                exprs.push(expr)
            }
        });
        exprs.into_iter().for_each(|expr| self.visit(expr));
    }

    /// Outer expressions must come first.
    fn visit(&mut self, expr: &'a Expr) {
        self.take_apart(expr, None, false);
        let condition = match &expr.op {
            Op::If(parts) => Some(&parts[0]),
            Op::And(both) | Op::Or(both) | Op::Otherwise(both) => Some(&both[0]),
            _ => None,
        };
        if let Some(condition) = condition.filter(|_| self.tracer.has(expr, Effects::THROWS_DICE)) {
            let grounds = self.grounds(condition);
            self.way.extend(grounds);
        }
        let Op::Call(function, arguments) = &expr.op else { return };
        let analysis = self.tracer.analysis;
        if !self.tracer.has_secrets
            || !analysis.of_function(*function).contains(Effects::THROWS_DICE)
            || arguments.iter().all(|value| is_piece(&value.ty))
        {
            return;
        }
        let mut grounds: Vec<_> = arguments.iter().map(|value| self.grounds(value)).collect();
        if self.calls[function] > 1 {
            grounds.iter_mut().for_each(|it| it.extend(&self.way));
        }
        let handover = Note::Handover(self.found.handovers.len());
        for note in self.local_notes(grounds.iter()).into_iter().chain([handover]) {
            self.found.notes.add_before_call(expr, note);
        }
        self.found.handovers.push(Handover { function: *function, grounds });
    }

    fn local_notes<'g>(&self, grounds: impl Iterator<Item = &'g Grounds>) -> Vec<Note> {
        let locals: BTreeSet<_> = grounds.flatten().filter_map(|ground| ground.local()).collect();
        let note = |local| Note::Local { local, is_list: self.lists.contains(&local) };
        locals.into_iter().map(note).collect()
    }

    /// Adds the roll that an expression is, if it is one. Gives whether it throws dice of its own.
    fn take_apart(&mut self, expr: &'a Expr, name: Option<Label>, is_condition: bool) -> bool {
        let is_test = matches!(expr.op, Op::Compare(how, _) if !matches!(how, Comparison::Equal | Comparison::NotEqual));
        let recalls = is_condition && is_test;
        let could_be = is_dice(expr)
            || is_sum(expr)
                && !self.found.notes.is_change(expr)
                && (recalls || self.tracer.has(expr, Effects::THROWS_DICE))
                // A player who is asked something in the middle of a sum must see its dice first.
                && !self.tracer.has(expr, Effects::ACTS);
        if !could_be || self.found.taken.contains(&std::ptr::from_ref(expr)) {
            return false;
        }
        let mut parts = Parts::default();
        let formula = self.formula(expr, recalls, &mut parts);
        let has =
            |sort| parts.terms.iter().filter(|it| it.sort == sort && it.constant.is_none()).count();
        let throws = has(Sort::Dice) > 0;
        // An earlier line's result gets another only where it is set against something.
        let is_news = is_test
            && has(Sort::Rolled) > 0
            && (recalls && !self.tracer.has(expr, Effects::THROWS_DICE)
                || has(Sort::Rolled) + has(Sort::Value) > 1);
        if throws || is_news {
            let name = name.or_else(|| match &expr.op {
                Op::Throw(kept) => Label::of(self.tracer.program, kept),
                _ => None,
            });
            self.add(parts, formula, name, None, None);
        }
        throws
    }

    /// A table that goes by dice is told with its result, and with its column if it has them.
    fn look_up<T>(
        &mut self,
        rows: &'a Table<T>,
        matrix: Option<&'a Matrix>,
        results: Vec<&'a Expr>,
        ty: &Type,
    ) {
        let throws = |expr: &Expr| self.tracer.has(expr, Effects::THROWS_DICE);
        let Some(by) = rows.by.as_ref().filter(|by| throws(by)) else { return };
        let across = matrix.into_iter().flat_map(|it| heads(&it.columns).chain(&it.shift));
        if across.chain(results.iter().copied()).any(throws) || ty.is_list() {
            return;
        }
        let mut parts = Parts::default();
        let everything = self.everything.clone();
        let unnamed = |ty: &Type| Term {
            sort: Sort::Value,
            ty: ty.clone(),
            constant: None,
            label: None,
            grounds: everything.clone(),
        };
        let columns = matrix.map(|matrix| {
            let by = matrix.columns.by.as_ref().map(|by| self.term(by, false, &mut parts));
            let found = parts.add(unnamed(&Type::Int), Vec::new());
            let note = Note::Term { roll: self.found.rolls.len(), term: found };
            self.found.notes.add_column(matrix, note);
            let shift = matrix.shift.as_ref().map(|shift| self.term(shift, false, &mut parts));
            let heading = |column: &Row<Column>| {
                let written =
                    || self.tracer.program.source_words(self.tracer.program[column.rule].span);
                column.result.odds.clone().unwrap_or_else(|| range_in_words(&written()))
            };
            let headings = matrix.columns_as_written().into_iter().map(heading).collect();
            Columns { by, found, shift, headings }
        });
        let formula = self.formula(by, false, &mut parts);
        let result = parts.add(unnamed(ty), results);
        self.add(parts, formula, None, Some(result), columns);
    }

    fn formula(&mut self, expr: &'a Expr, recalls: bool, parts: &mut Parts<'a>) -> Formula {
        let mut is_rolled = self.tracer.has(expr, Effects::THROWS_DICE);
        if recalls {
            expr.walk(&mut |node| {
                is_rolled |= matches!(node, Node::Expr(Expr { op: Op::Local(it), .. }) if self.rolled.contains(it))
            });
        }
        let opens = is_rolled && is_sum(expr);
        parts.inner.extend(opens.then_some(expr));
        match &expr.op {
            Op::Math(math, pair) if opens => {
                let pair = pair.each_ref().map(|it| self.formula(it, recalls, parts));
                Formula::Math(*math, expr.ty.clone(), Box::new(pair))
            }
            Op::Compare(how, pair) if opens => Formula::Compare(
                *how,
                Box::new(pair.each_ref().map(|it| self.formula(it, recalls, parts))),
            ),
            Op::If(arms)
                if is_rolled
                    && self.grounds(&arms[0]).is_empty()
                    && let Some(holds) = self.tracer.constant(&arms[0]) =>
            {
                self.formula(&arms[if holds != 0 { 1 } else { 2 }], recalls, parts)
            }
            _ => Formula::Term(self.term(expr, is_rolled, parts)),
        }
    }

    fn term(&mut self, expr: &'a Expr, is_rolled: bool, parts: &mut Parts<'a>) -> usize {
        let sort = match &expr.op {
            _ if is_dice(expr) => Sort::Dice,
            Op::Call(..) | Op::Local(_) if is_rolled => Sort::Rolled,
            _ => Sort::Value,
        };
        let grounds = match &expr.op {
            // How many dice there are is plain to see.
            Op::Dice(dice) => dice
                .threshold
                .iter()
                .chain(&dice.rerolled)
                .flat_map(|it| self.grounds(it))
                .collect(),
            _ => self.grounds(expr),
        };
        let (constant, label) = (self.tracer.constant(expr), Label::of(self.tracer.program, expr));
        parts.inner.extend((sort == Sort::Dice).then_some(expr));
        parts.add(Term { sort, ty: expr.ty.clone(), constant, label, grounds }, vec![expr])
    }

    fn add(
        &mut self,
        Parts { terms, sources, inner }: Parts<'a>,
        formula: Formula,
        name: Option<Label>,
        result: Option<usize>,
        columns: Option<Columns>,
    ) {
        let (program, roll) = (self.tracer.program, self.found.rolls.len());
        let own: Vec<_> = inner.iter().filter(|it| is_dice(it)).map(|it| pool_of(it)).collect();
        let is_alone =
            |pool: &Option<&Pool>| self.pools[pool] == own.iter().filter(|it| *it == pool).count();
        let mut grounds: Grounds =
            inner.iter().filter_map(|it| program.secret_at(it.span)).map(Ground::Rules).collect();
        if own.is_empty() || !own.iter().all(is_alone) {
            grounds.extend(&self.way);
        }
        self.found.taken.extend(inner.into_iter().map(std::ptr::from_ref));

        let reported: Vec<_> =
            (0..terms.len()).filter(|&it| terms[it].constant.is_none()).collect();
        let locals = self.local_notes(terms.iter().map(|term| &term.grounds).chain([&grounds]));
        for &term in &reported {
            let locals = if reported.last() == Some(&term) { &locals[..] } else { &[] };
            for source in &sources[term] {
                for &note in locals.iter().chain([&Note::Term { roll, term }]) {
                    self.found.notes.add_after(source, note);
                }
            }
        }
        let purpose = self.purpose();
        let roll = Roll { purpose, name, grounds, formula, terms, result, columns, reported };
        self.found.rolls.push(roll);
    }

    /// Where there are secrets, which handler or quiet order is running can be one.
    fn purpose(&self) -> Option<RuleId> {
        let (program, analysis) = (self.tracer.program, self.tracer.analysis);
        let is_open = match self.routine.body {
            Body::Function(..) | Body::Phase(_) => true,
            Body::Handler(Handler { reaction: Reaction::RandomEvent(_), .. }) => true,
            Body::Action(action) if !action.is_quiet && !analysis.conceals_units() => true,
            _ => !self.tracer.has_secrets,
        };
        self.routine.named_rule(program).filter(|_| is_open)
    }
}

impl<'a> Parts<'a> {
    fn add(&mut self, term: Term, sources: Vec<&'a Expr>) -> usize {
        self.terms.push(term);
        self.sources.push(sources);
        self.terms.len() - 1
    }
}

fn is_dice(expr: &Expr) -> bool {
    matches!(expr.op, Op::Dice(_) | Op::Throw(_))
}

/// Whether it is a sum with the value in it that a statement is about to replace.
fn builds_on_old_value(sum: &Expr, act: &Act) -> bool {
    let is_old_value = |part: &Expr| match (act, &part.op) {
        (Act::Let(set, _), Op::Local(read)) => set == read,
        (Act::Set(set, _), Op::Field(read) | Op::Unmodified(read)) => {
            set.field == read.field
                && set.of.as_ref().map(|it| &it.op) == read.of.as_ref().map(|it| &it.op)
        }
        _ => false,
    };
    let Op::Math(_, pair) = &sum.op else { return false };
    pair.iter().any(|part| is_old_value(part) || builds_on_old_value(part, act))
}

/// None for dice that are kept in a value.
fn pool_of(expr: &Expr) -> Option<&Pool> {
    if let Op::Dice(dice) = &expr.op { Some(&dice.pool) } else { None }
}

/// Whether it works a number out of two others, or compares two.
fn is_sum(expr: &Expr) -> bool {
    match &expr.op {
        Op::Math(..) => true,
        Op::Compare(_, pair) => {
            matches!(pair[0].ty, Type::Int | Type::Fraction | Type::Length | Type::Target)
        }
        _ => false,
    }
}

/// `3..5` as "3 to 5".
fn range_in_words(written: &str) -> String {
    match written.split_once("..") {
        Some(("", high)) => format!("{high} or less"),
        Some((low, "")) => format!("{low} or more"),
        Some((low, high)) => format!("{low} to {high}"),
        None => spaced(written),
    }
}
