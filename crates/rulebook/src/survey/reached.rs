//! Finds the rules that can come into play with these options.
//!
//! It starts from the set-up, the turn and the endings, takes everything else to be unused, and
//! adds what those reach until nothing more turns up.

use scn_engine::Rules;
use scn_ir::*;

use super::dead::{Dead, always_returns, prune_expr, prune_stmt};
use super::fold::Folder;
use super::live::Live;

pub fn search(rules: &Rules) -> Live {
    let mut live = Live::default();
    loop {
        let folder = Folder::new(&rules.program, &rules.options, &live);
        let mut search = Search {
            rules,
            program: &rules.program,
            folder,
            found: live.clone(),
            has_acted: false,
            created: Vec::new(),
        };
        search.roots();
        search.reached();
        let found = search.found;
        if found == live {
            return without_the_idle(&rules.program, live);
        }
        live = found;
    }
}

/// A rule that is called, but whose every deed is switched off, is not in play.
fn without_the_idle(program: &Program, mut live: Live) -> Live {
    let procedures = program.functions.iter().filter_map(|function| match &function.body {
        FunctionBody::Block(block) if function.result == Type::Nothing => {
            Some((function.rule, block))
        }
        _ => None,
    });
    let handlers = program.handlers.iter().filter_map(|handler| match &handler.reaction {
        Reaction::Block(block) => Some((handler.rule, block)),
        _ => None,
    });
    let phases = program.phases.iter().map(|phase| (phase.rule, &phase.body));
    for (rule, block) in procedures.chain(handlers).chain(phases) {
        if !block.is_empty() && !live.acting.contains(&rule) {
            live.rules.remove(&rule);
        }
    }
    live
}

struct Search<'a> {
    rules: &'a Rules,
    program: &'a Program,
    folder: Folder<'a>,
    found: Live,
    /// In the body that is being looked at.
    has_acted: bool,
    /// The locals of that body which hold a unit that it has created.
    created: Vec<(LocalId, KindId)>,
}

impl Search<'_> {
    fn has(&self, rule: RuleId) -> bool {
        self.found.rules.contains(&rule)
    }

    fn add(&mut self, rule: RuleId) {
        self.found.rules.insert(rule);
    }

    fn roots(&mut self) {
        let program = self.program;
        program.events.iter().take(Happening::ALL.len()).for_each(|event| self.add(event.rule));
        program.setup.iter().for_each(|block| self.block(block));
        program.turn.iter().for_each(|call| self.play(call));
        self.exprs(program.turn.iter().flat_map(|call| &call.arguments));
        self.exprs(program.sight_blockers.iter().chain(&program.winner));
        self.exprs(program.sides.iter().flat_map(|side| &side.when));
        if !program.setup.iter().flatten().any(|stmt| matches!(stmt.act, Act::UseMap(_))) {
            self.mention(&Type::Map, 0);
        }
        // A card may be dealt though no rule names it.
        program.cards.iter().for_each(|card| self.mention(&Type::Kind, card.kind.0.into()));
        for side in self.rules.parties() {
            self.add(program[side].rule);
            program[side].values.iter().for_each(|(field, value)| self.start(*field, value));
        }
        for (index, field) in program.fields.iter().enumerate() {
            if let (Owner::Game | Owner::Side, Some(value)) = (field.owner, &field.default) {
                self.start(FieldId::new(index), value);
            }
        }
        for ending in &program.endings {
            let is_tested = ending.when.is_some() || ending.after_turns.is_some();
            if self.has(ending.rule) || (is_tested && self.folder.may_hold(&ending.when)) {
                self.add(ending.rule);
                self.exprs(ending.when.iter().chain(&ending.after_turns).chain(&ending.won_by));
            }
        }
        for grades in &program.grades {
            self.add(grades.rule);
            self.table(&grades.table, |_, _| {});
        }
        for modifier in &program.modifiers {
            if self.folder.may_hold(&modifier.when) {
                self.add(modifier.rule);
                self.found.varied.extend(modifier.changes.iter().map(|(field, _)| field));
                self.exprs(modifier.when.iter().chain(modifier.changes.iter().map(|it| &it.1)));
            }
        }
        program.handlers.iter().for_each(|handler| self.handler(handler));
        program.actions.iter().for_each(|action| self.action(action));
    }

    /// Looks inside all that has been found so far.
    fn reached(&mut self) {
        let program = self.program;
        for function in &program.functions {
            match &function.body {
                _ if !self.has(function.rule) => {}
                FunctionBody::Value(value) => self.exprs([value]),
                FunctionBody::Block(block) => self.body(function.rule, block),
                FunctionBody::Table(table) => self.table(table, |this, it| this.exprs([it])),
                FunctionBody::Matrix(matrix) => {
                    self.table(&matrix.columns, |_, _| {});
                    self.exprs(&matrix.shift);
                    self.table(&matrix.rows, |this, results| this.exprs(results));
                }
            }
        }
        let bodies = (program.events.iter().map(|it| (it.rule, &None, &it.body)))
            .chain(program.timers.iter().map(|it| (it.rule, &None, &it.closure.body)))
            .chain(program.phases.iter().map(|it| (it.rule, &it.when, &it.body)));
        for (rule, when, body) in bodies {
            if self.has(rule) {
                self.exprs(when);
                self.body(rule, body);
            }
        }
        for Movement { rule, cost, tolls, blocked, stops } in &program.movements {
            if self.has(*rule) {
                self.exprs([cost].into_iter().chain(tolls).chain(blocked).chain(stops));
            }
        }
    }

    fn handler(&mut self, handler: &Handler) {
        if !self.has(self.program[handler.event].rule) || !self.folder.may_hold(&handler.when) {
            return;
        }
        self.add(handler.rule);
        self.exprs(&handler.when);
        match &handler.reaction {
            Reaction::Block(block) => self.body(handler.rule, block),
            Reaction::RandomEvent(table) => self.table(table, Self::block),
            Reaction::Interrupt(_) => {}
            Reaction::Points { to, table } => {
                self.exprs([to]);
                self.table(table, |this, prize| this.exprs([&prize.points]));
            }
        }
    }

    fn action(&mut self, action: &Action) {
        let (program, folder) = (self.program, &self.folder);
        let can_be_met = |clause: &Clause| match clause {
            Clause::Requires { condition, .. } => folder.may_hold(condition),
            Clause::Pick(Pick { valid: Some(valid), .. }) => folder.may_hold(valid),
            Clause::Pick(pick) => !folder.is_empty(&pick.candidates),
            Clause::Let(..) => true,
        };
        let phases = &action.phases;
        let is_offered = (phases.is_empty() || phases.iter().any(|&it| self.has(program[it].rule)))
            && action.interrupts.is_none_or(|event| self.has(program[event].rule))
            && action.subject.iter().flat_map(|it| it.kind).all(|kind| folder.occurs(kind))
            && action.offer.iter().all(can_be_met);
        if !is_offered {
            return;
        }
        self.add(action.rule);
        self.exprs(action.offer.iter().map(|clause| match clause {
            Clause::Let(_, value) | Clause::Requires { condition: value, .. } => value,
            // What an open pick suggests is for bots and menus, and is no rule.
            Clause::Pick(pick) => pick.valid.as_ref().unwrap_or(&pick.candidates),
        }));
        let kinds = action.picks().filter(|pick| pick.parameter.ty == Type::Kind);
        self.exprs(kinds.map(|pick| &pick.candidates));
        self.block(&action.body);
    }

    fn table<T>(&mut self, table: &Table<T>, result: impl Fn(&mut Self, &T)) {
        self.exprs(&table.by);
        for row in &table.rows {
            if self.folder.may_apply(row) {
                self.add(row.rule);
                self.exprs(&row.when);
                result(self, &row.result);
            }
        }
    }

    fn play(&mut self, call: &PhaseCall) {
        let phase = &self.program[call.phase];
        if self.folder.may_hold(&phase.when) {
            self.add(phase.rule);
        }
    }

    fn start(&mut self, field: FieldId, value: &Expr) {
        if !self.folder.is_empty(value) && self.folder.value(value) != Some(value.ty.blank()) {
            self.found.varied.insert(field);
            self.exprs([value]);
        }
    }

    fn kind(&mut self, id: KindId) {
        let (program, kind) = (self.program, &self.program[id]);
        if self.found.kinds.insert(id) {
            self.found.rules.extend(kind.lineage.iter().map(|&ancestor| program[ancestor].rule));
            kind.values.iter().for_each(|(field, value)| self.start(*field, value));
            kind.mask.iter().for_each(|&mask| self.kind(mask));
        }
    }

    /// A kind or a map that a rule names can be put in play.
    fn mention(&mut self, ty: &Type, value: i64) {
        let (program, index) = (self.program, value as usize);
        if *ty == Type::Kind && index < program.kinds.len() {
            self.found.named.insert(KindId::new(index));
            self.kind(KindId::new(index));
        }
        if let (Type::Map, Some(map)) = (ty, program.maps.get(index))
            && self.found.rules.insert(map.rule)
        {
            for entry in &map.legend {
                let kinds = [entry.terrain].into_iter().chain(entry.unit.map(|(kind, _)| kind));
                kinds.for_each(|kind| self.mention(&Type::Kind, kind.0.into()));
                entry.values.iter().for_each(|(field, value)| self.start(*field, value));
            }
        }
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        let mut dead = Dead::default();
        exprs.into_iter().for_each(|expr| expr.walk(&mut |node| self.node(node, &mut dead)));
    }

    fn body(&mut self, rule: RuleId, block: &Block) {
        self.has_acted = false;
        self.block(block);
        self.found.acting.extend(self.has_acted.then_some(rule));
    }

    fn block(&mut self, block: &Block) {
        self.created.clear();
        let mut dead = Dead::default();
        for stmt in block {
            stmt.walk(&mut |node| self.node(node, &mut dead));
            if always_returns(&self.folder, stmt) {
                break;
            }
        }
    }

    /// Whether a node does more than to read, and to steer its rule.
    fn acts(&self, node: Node<'_>) -> bool {
        let is_acting = |rule: RuleId| self.found.acting.contains(&rule);
        match node {
            Node::Expr(Expr { op: Op::Call(id, _), .. }) => is_acting(self.program[*id].rule),
            Node::Expr(Expr { op, .. }) => {
                matches!(op, Op::Choose(_) | Op::Create(_) | Op::Cards(..))
            }
            Node::Stmt(Stmt { act: Act::Play(call), .. }) => {
                is_acting(self.program[call.phase].rule)
            }
            Node::Stmt(Stmt { act, .. }) => !matches!(
                act,
                Act::Let(..)
                    | Act::Evaluate(_)
                    | Act::If { .. }
                    | Act::For { .. }
                    | Act::While { .. }
                    | Act::Secretly { .. }
                    | Act::Quietly(_)
                    | Act::Return(_)
                    | Act::Stop
            ),
        }
    }

    fn node(&mut self, node: Node<'_>, dead: &mut Dead) {
        if dead.holds(node) {
            return;
        }
        self.has_acted |= self.acts(node);
        match node {
            Node::Expr(expr) => {
                prune_expr(self.program, &self.folder, expr, dead);
                self.expr(expr);
            }
            Node::Stmt(stmt) => {
                prune_stmt(&self.folder, stmt, dead);
                self.stmt(stmt);
            }
        }
    }

    fn expr(&mut self, expr: &Expr) {
        let program = self.program;
        if let Type::Enum(id) = expr.ty {
            self.found.types.insert(id);
        }
        match &expr.op {
            Op::Const(value) => self.mention(&expr.ty, *value),
            Op::Option(id) => {
                self.add(program[*id].rule);
                self.mention(&expr.ty, self.rules.options[id.index()]);
            }
            Op::Field(Slot { field, .. }) | Op::KindValue(field, _) => {
                self.add(program[*field].rule)
            }
            Op::Call(function, _) => self.add(program[*function].rule),
            Op::Builtin(Builtin::Reach(id) | Builtin::Path(id) | Builtin::Travel(id), _) => {
                self.add(program[*id].rule)
            }
            _ => {}
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let program = self.program;
        match &stmt.act {
            Act::Let(local, Expr { op: Op::Create(parts), .. })
                if let Op::Const(kind) = parts[0].op =>
            {
                self.created.push((*local, KindId(kind as u32)));
            }
            Act::Set(Slot { field, of }, value) => {
                let is_open = program.secret_at(stmt.span).is_none();
                let is_owner =
                    |local| is_open && of.as_ref().is_some_and(|of| of.op == Op::Local(local));
                let new = self.created.iter().filter(|(local, _)| is_owner(*local));
                self.found.set_at_creation.extend(new.map(|(_, kind)| (*kind, *field)));
                self.found.changed.insert(*field);
                if self.folder.value(value) != Some(value.ty.blank()) {
                    self.found.varied.insert(*field);
                }
                program[*field].track.iter().for_each(|it| self.add(program[it.event].rule));
            }
            Act::SetPlayer { .. } => self.found.hands_over = true,
            Act::Raise(event, _) => self.add(program[*event].rule),
            Act::After { timer, .. } => self.add(program[*timer].rule),
            Act::Move { by: Some(movement), .. } => self.add(program[*movement].rule),
            Act::Award { rule, .. } => self.add(*rule),
            Act::End(ending) => self.add(program[*ending].rule),
            Act::Play(call) => self.play(call),
            _ => {}
        }
    }
}
