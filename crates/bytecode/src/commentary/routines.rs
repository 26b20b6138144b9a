//! The pieces of a program that run by themselves, each with locals of its own.

use scn_ir::*;

#[derive(Clone, Copy)]
pub struct Routine<'a> {
    /// None for a part of set-up, and for a value that stands by itself.
    pub rule: Option<RuleId>,
    pub parameters: &'a [Parameter],
    pub body: Body<'a>,
}

#[derive(Clone, Copy)]
pub enum Body<'a> {
    Function(FunctionId, &'a Function),
    Handler(&'a Handler),
    Action(&'a Action),
    Setup(&'a Block),
    Phase(&'a Block),
    /// That of an event or a timer.
    Block(&'a Block),
    Value(&'a Expr),
}

pub fn all(program: &Program) -> Vec<Routine<'_>> {
    let mut all: Vec<_> =
        (0..program.functions.len()).map(|id| function(program, FunctionId::new(id))).collect();
    let mut add = |rule, parameters, body| all.push(Routine { rule, parameters, body });
    for it in &program.handlers {
        add(Some(it.rule), &program[it.event].parameters, Body::Handler(it));
    }
    program.events.iter().for_each(|it| add(Some(it.rule), &it.parameters, Body::Block(&it.body)));
    program.phases.iter().for_each(|it| add(Some(it.rule), &it.parameters, Body::Phase(&it.body)));
    program.actions.iter().for_each(|it| add(Some(it.rule), &[], Body::Action(it)));
    program.timers.iter().for_each(|it| add(Some(it.rule), &[], Body::Block(&it.closure.body)));
    program.setup.iter().for_each(|block| add(None, &[], Body::Setup(block)));
    all
}

pub fn function(program: &Program, id: FunctionId) -> Routine<'_> {
    let function = &program[id];
    let body = Body::Function(id, function);
    Routine { rule: Some(function.rule), parameters: &function.parameters, body }
}

impl<'a> Routine<'a> {
    /// Its outermost blocks of statements.
    pub fn blocks(self) -> Vec<&'a Block> {
        match self.body {
            Body::Function(_, Function { body: FunctionBody::Block(block), .. })
            | Body::Handler(Handler { reaction: Reaction::Block(block), .. })
            | Body::Action(Action { body: block, .. })
            | Body::Setup(block)
            | Body::Phase(block)
            | Body::Block(block) => vec![block],
            Body::Handler(Handler { reaction: Reaction::RandomEvent(table), .. }) => {
                table.rows.iter().map(|row| &row.result).collect()
            }
            Body::Function(..) | Body::Handler(_) | Body::Value(_) => Vec::new(),
        }
    }

    /// The expressions that stand outside its blocks.
    pub fn expressions(self) -> Vec<&'a Expr> {
        let mut all = Vec::new();
        match self.body {
            Body::Function(_, function) => match &function.body {
                FunctionBody::Value(value) => all.push(value),
                FunctionBody::Table(table) => {
                    all.extend(heads(table).chain(table.rows.iter().map(|row| &row.result)))
                }
                FunctionBody::Matrix(matrix) => {
                    all.extend(heads(&matrix.columns).chain(&matrix.shift));
                    all.extend(heads(&matrix.rows));
                    all.extend(matrix.rows.rows.iter().flat_map(|row| &row.result));
                }
                FunctionBody::Block(_) => {}
            },
            Body::Handler(handler) => {
                all.extend(&handler.when);
                match &handler.reaction {
                    Reaction::RandomEvent(table) => all.extend(heads(table)),
                    Reaction::Points { to, table } => {
                        let points = table.rows.iter().map(|row| &row.result.points);
                        all.extend(heads(table).chain(points).chain([to]));
                    }
                    Reaction::Block(_) | Reaction::Interrupt(_) => {}
                }
            }
            Body::Action(action) => all.extend(offered_values(action).map(|(_, value)| value)),
            Body::Value(value) => all.push(value),
            Body::Setup(_) | Body::Phase(_) | Body::Block(_) => {}
        }
        all
    }

    pub fn walk(self, visit: &mut dyn FnMut(Node<'a>)) {
        self.expressions().into_iter().for_each(|expr| expr.walk(visit));
        self.blocks().into_iter().flatten().for_each(|stmt| stmt.walk(visit));
    }

    /// Its rule, unless that is a handler or a timer to which the author gave no name.
    pub fn named_rule(self, program: &Program) -> Option<RuleId> {
        let is_named_by_place = |rule: &Rule| {
            matches!(rule.class, RuleClass::Trigger | RuleClass::Timer) && rule.name.ends_with(')')
        };
        self.rule.filter(|&rule| !is_named_by_place(&program[rule]))
    }
}

/// The `let` lines of an action's offer.
pub fn offered_values(action: &Action) -> impl Iterator<Item = (LocalId, &Expr)> {
    action.offer.iter().filter_map(|clause| match clause {
        Clause::Let(local, value) => Some((*local, value)),
        Clause::Requires { .. } | Clause::Pick(_) => None,
    })
}

/// All that decides which row of a table applies.
pub fn heads<T>(table: &Table<T>) -> impl Iterator<Item = &Expr> {
    let limits =
        table.rows.iter().flat_map(|row| &row.patterns).flat_map(|pattern| match pattern {
            Pattern::Equal(value) => [Some(value), None],
            Pattern::Between(low, high) => [low.as_ref(), high.as_ref()],
            Pattern::Kind(_) => [None, None],
        });
    table.by.iter().chain(limits.flatten()).chain(table.rows.iter().flat_map(|row| &row.when))
}

/// The blocks that stand directly inside a statement.
pub fn inner_blocks(stmt: &Stmt) -> Vec<&Block> {
    match &stmt.act {
        Act::If { branches, otherwise } => {
            branches.iter().map(|(_, body)| body).chain([otherwise]).collect()
        }
        Act::For { body, .. }
        | Act::Simultaneously { body, .. }
        | Act::While { body, .. }
        | Act::Secretly { body, .. }
        | Act::Quietly(body) => vec![body],
        _ => Vec::new(),
    }
}

/// What a statement with blocks works out on its own line.
pub fn own_line(stmt: &Stmt) -> Vec<&Expr> {
    match &stmt.act {
        Act::If { branches, .. } => branches.iter().map(|(condition, _)| condition).collect(),
        Act::For { list: head, .. }
        | Act::Simultaneously { sides: head, .. }
        | Act::While { condition: head, .. }
        | Act::Secretly { to: head, .. } => vec![head],
        _ => Vec::new(),
    }
}
