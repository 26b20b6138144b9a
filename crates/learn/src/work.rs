//! What playing costs. It is counted from what happens in a game, and never from a clock, so that a
//! lesson is the same on every machine.

use scn_bytecode::Rules;
use scn_ir::*;

/// In what are about nanoseconds on a recent desktop processor.
pub type Work = f32;

/// The work of one unit of a budget.
pub const SECOND: Work = 1e9;

/// Entering one routine of a doctrine.
pub const CALL: Work = 30.0;

/// What the rules spend from one decision to the next.
pub fn of_step(is_on_table: bool, options: usize, units: usize, moves: usize) -> Work {
    let (step, unit, moved) =
        if is_on_table { (2500.0, 60.0, 3000.0) } else { (600.0, 30.0, 500.0) };
    step + 40.0 * options as Work + unit * units as Work + moved * moves as Work
}

/// Estimates the work of an expression.
pub struct Estimator<'a> {
    rules: &'a Rules,
    program: &'a Program,
    units: Work,
    /// By function.
    known: Vec<Option<Work>>,
}

impl<'a> Estimator<'a> {
    pub fn new(rules: &'a Rules, units: f32) -> Self {
        let program = &*rules.program;
        Self { rules, program, units, known: vec![None; program.functions.len()] }
    }

    pub fn of_expr(&mut self, expr: &Expr) -> Work {
        let mut work = 0.0;
        expr.walk(&mut |node| work += self.of_node(node));
        work
    }

    pub fn of_block(&mut self, block: &Block) -> Work {
        let mut work = 0.0;
        block.iter().for_each(|stmt| stmt.walk(&mut |node| work += self.of_node(node)));
        work
    }

    /// Of a node, with each round but one of the loop that it may be.
    fn of_node(&mut self, node: Node<'_>) -> Work {
        let expr = match node {
            Node::Expr(expr) => expr,
            Node::Stmt(Stmt { act: Act::For { body, .. } | Act::While { body, .. }, .. }) => {
                return 3.0 * self.of_block(body);
            }
            Node::Stmt(_) => return 1.0,
        };
        match &expr.op {
            Op::Call(function, _) => self.of_function(*function),
            Op::Builtin(builtin, _) => self.of_builtin(*builtin),
            Op::Math(..) if expr.ty == Type::Fraction => 25.0,
            Op::Select(selection) => {
                let parts =
                    selection.filter.iter().chain(&selection.order).chain(&selection.mapped);
                let round: Work = parts.map(|part| self.of_expr(part)).sum();
                let (search, rounds) = self.of_source(&selection.source);
                search + rounds * (2.0 + round)
            }
            _ => 1.0,
        }
    }

    fn of_source(&self, source: &Source) -> (Work, Work) {
        let board = self.rules.boards.first();
        match source {
            Source::Units(units) if units.at.is_some() && !self.program.is_on_table() => (8.0, 0.5),
            Source::Units(units) if units.at.is_some() || units.within.is_some() => (120.0, 2.0),
            Source::Units(units) => {
                let narrowed =
                    usize::from(units.kind.is_some()) + usize::from(units.side.is_some());
                (10.0, self.units * [0.7, 0.3, 0.2][narrowed])
            }
            Source::Places(Some(kind)) => {
                (5.0, board.map_or(0, |it| it.places_of(*kind).len()) as Work)
            }
            Source::Places(None) => (5.0, board.map_or(0, |it| it.listed_count()) as Work),
            Source::Range(_) | Source::List(_) => (5.0, 5.0),
        }
    }

    fn of_builtin(&self, builtin: Builtin) -> Work {
        let effects = builtin.effects();
        match builtin {
            Builtin::Travel(movement)
                if self.rules.code.entries.movements[movement.index()].has_fixed_travel =>
            {
                30.0
            }
            _ if effects.contains(Effects::USES_MOVEMENT) => 1500.0,
            _ if effects.contains(Effects::USES_SIGHT) => 200.0,
            Builtin::Table(Geometry::Between | Geometry::Along | Geometry::Spots) => 300.0,
            Builtin::Table(Geometry::X | Geometry::Y | Geometry::Level | Geometry::Centre) => 4.0,
            Builtin::Table(_) => 22.0,
            _ => 4.0,
        }
    }

    fn of_function(&mut self, function: FunctionId) -> Work {
        if let Some(work) = self.known[function.index()] {
            return work;
        }
        // This stands for a call of itself.
        self.known[function.index()] = Some(15.0);
        let (program, mut work) = (self.program, 3.0);
        program[function].walk(&mut |node| work += self.of_node(node));
        self.known[function.index()] = Some(work);
        work
    }
}
