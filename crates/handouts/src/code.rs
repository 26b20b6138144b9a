//! Looks through the code of the rules for what a table must be ready for.

use std::collections::BTreeSet;

use scn_ir::*;
use scn_rulebook::{Folder, Live, without_dead};

/// A range of turns that is longer than this is not gone through.
const MOST_TURNS: i64 = 1000;

/// Every expression and statement, but for those of tests.
pub fn rules(program: &Program) -> Vec<Node<'_>> {
    let (mut nodes, mut in_tests) = (Vec::new(), BTreeSet::new());
    for stmt in program.tests.iter().flat_map(|test| &test.body) {
        stmt.walk(&mut |node| in_tests.extend([node.span()]));
    }
    program.walk(&mut |node| nodes.push(node));
    nodes.retain(|node| !in_tests.contains(&node.span()));
    nodes
}

/// What can run from the first turn on, other than the schedules.
pub fn in_play<'a>(program: &'a Program, options: &'a [i64], live: &'a Live) -> Vec<Node<'a>> {
    Reach::new(program, options, live).with_turns().finish()
}

/// What can run before the first turn, but for the handlers that it sets off.
pub fn in_set_up<'a>(program: &'a Program, options: &'a [i64], live: &'a Live) -> Vec<Node<'a>> {
    let mut reach = Reach::new(program, options, live);
    program.setup.iter().for_each(|block| reach.block(block));
    reach.finish()
}

/// All that can run with these options.
pub fn in_game<'a>(program: &'a Program, options: &'a [i64], live: &'a Live) -> Vec<Node<'a>> {
    let mut reach = Reach::new(program, options, live).with_turns();
    program.setup.iter().for_each(|block| reach.block(block));
    let schedules = program.handlers.iter().filter(|it| is_schedule(program, it));
    schedules.for_each(|handler| reach.handler(handler));
    reach.finish()
}

fn is_schedule(program: &Program, handler: &Handler) -> bool {
    program[handler.rule].class == RuleClass::Schedule
}

struct Reach<'a> {
    program: &'a Program,
    folder: Folder<'a>,
    live: &'a Live,
    nodes: Vec<Node<'a>>,
    /// The functions, phases, timers and actions whose code is among the nodes.
    entered: BTreeSet<RuleId>,
    /// Whether any of it asks a side to act.
    gives_orders: bool,
}

impl<'a> Reach<'a> {
    fn new(program: &'a Program, options: &'a [i64], live: &'a Live) -> Self {
        let folder = Folder::new(program, options, live);
        Self {
            program,
            folder,
            live,
            nodes: Vec::new(),
            entered: BTreeSet::new(),
            gives_orders: false,
        }
    }

    fn with_turns(mut self) -> Self {
        let (program, live) = (self.program, self.live);
        program.turn.iter().for_each(|call| self.phase(call.phase));
        for event in program.events.iter().filter(|it| live.rules.contains(&it.rule)) {
            self.block(&event.body);
        }
        for handler in program.handlers.iter().filter(|it| !is_schedule(program, it)) {
            self.handler(handler);
        }
        self
    }

    fn enters(&mut self, rule: RuleId) -> bool {
        self.live.rules.contains(&rule) && self.entered.insert(rule)
    }

    fn phase(&mut self, id: PhaseId) {
        let phase = &self.program[id];
        if self.enters(phase.rule) {
            self.block(&phase.body);
        }
    }

    fn handler(&mut self, handler: &'a Handler) {
        match &handler.reaction {
            _ if !self.live.rules.contains(&handler.rule) => {}
            Reaction::Block(block) => self.block(block),
            Reaction::RandomEvent(table) => {
                table.by.iter().for_each(|by| self.expr(by));
                table.rows.iter().for_each(|row| self.block(&row.result));
            }
            Reaction::Points { table, .. } => {
                table.by.iter().for_each(|by| self.expr(by));
                table.rows.iter().for_each(|row| self.expr(&row.result.points));
            }
            Reaction::Interrupt(_) => self.gives_orders = true,
        }
    }

    /// Takes in what a walk meets, but for the branches that the options close.
    fn add(&mut self, walk: impl FnOnce(&mut dyn FnMut(Node<'a>))) {
        let mut met = Vec::new();
        walk(&mut |node| met.push(node));
        self.nodes.extend(without_dead(self.program, &self.folder, met));
    }

    fn expr(&mut self, expr: &'a Expr) {
        self.add(|visit| expr.walk(visit));
    }

    fn block(&mut self, block: &'a Block) {
        self.add(|visit| block.iter().for_each(|stmt| stmt.walk(visit)));
    }

    fn follow(&mut self, node: Node<'a>) {
        let program = self.program;
        match node {
            Node::Expr(Expr { op: Op::Call(id, _), .. }) if self.enters(program[*id].rule) => {
                self.add(|visit| program[*id].walk(visit))
            }
            Node::Stmt(Stmt { act: Act::Play(call), .. }) => self.phase(call.phase),
            Node::Stmt(Stmt { act: Act::Acts { .. }, .. }) => self.gives_orders = true,
            Node::Stmt(Stmt { act: Act::After { timer, .. }, .. })
                if self.enters(program[*timer].rule) =>
            {
                self.block(&program[*timer].closure.body)
            }
            _ => {}
        }
    }

    fn finish(mut self) -> Vec<Node<'a>> {
        let (program, mut next) = (self.program, 0);
        loop {
            while let Some(&node) = self.nodes.get(next) {
                next += 1;
                self.follow(node);
            }
            for action in &program.actions {
                let is_reached = |id: &PhaseId| self.entered.contains(&program[*id].rule);
                let is_offered = action.phases.is_empty() || action.phases.iter().any(is_reached);
                if self.gives_orders && is_offered && self.enters(action.rule) {
                    self.block(&action.body);
                }
            }
            if next == self.nodes.len() {
                return self.nodes;
            }
        }
    }
}

/// The kind that an expression names outright.
pub fn written_kind(expr: &Expr) -> Option<KindId> {
    match (&expr.op, &expr.ty) {
        (Op::Const(kind), Type::Kind) => (*kind).try_into().ok().map(KindId),
        _ => None,
    }
}

/// The turns that a line of a schedule names, if they are settled before play.
pub fn turns(program: &Program, options: &[i64], turn: &Expr) -> Option<Vec<i64>> {
    match &turn.op {
        _ if turn.ty == Type::Target => None,
        Op::Select(selection) if selection.filter.is_none() && selection.mapped.is_none() => {
            let Source::Range(limits) = &selection.source else { return None };
            let low = program.constant(&limits[0], options)?;
            let high = program.constant(&limits[1], options)?;
            (high.saturating_sub(low) <= MOST_TURNS).then(|| (low..=high).collect())
        }
        Op::List(_) => program.constant_list(turn, options),
        _ => program.constant(turn, options).map(|turn| vec![turn]),
    }
}
