//! Works out the expressions that are the same throughout a game.

use crate::*;

/// Definitions that each use the last one twice would otherwise take exponential time.
const MAX_STEPS: u32 = 2000;
const MAX_CALL_DEPTH: u32 = 16;

impl Program {
    /// The value of `expr` under these options, if it depends on nothing else.
    pub fn constant(&self, expr: &Expr, options: &[i64]) -> Option<i64> {
        Folder { program: self, options, steps: 0, calls: 0 }.fold(expr, &[])
    }

    /// Like [`Program::constant`], for a list of plain values.
    pub fn constant_list(&self, expr: &Expr, options: &[i64]) -> Option<Vec<i64>> {
        let Op::List(items) = &expr.op else { return None };
        items.iter().map(|item| self.constant(item, options)).collect()
    }

    /// Whether an action requires something that never holds under these options.
    pub fn is_switched_off(&self, action: &Action, options: &[i64]) -> bool {
        action.offer.iter().any(|clause| matches!(clause, Clause::Requires { condition, .. } if self.constant(condition, options) == Some(0)))
    }

    pub fn default_options(&self) -> Vec<i64> {
        self.options.iter().map(|option| option.default).collect()
    }
}

impl Expr {
    /// The value of a literal, or of an operator whose operands `fold` can work out.
    pub fn combine(&self, mut fold: impl FnMut(&Expr) -> Option<i64>) -> Option<i64> {
        match &self.op {
            Op::Const(value) => Some(*value),
            Op::Not(operand) => Some((fold(operand)? == 0).into()),
            Op::And(both) if fold(&both[0])? == 0 => Some(0),
            Op::Or(both) if fold(&both[0])? != 0 => Some(1),
            Op::And(both) | Op::Or(both) => fold(&both[1]),
            Op::Math(math, both) => math.apply(fold(&both[0])?, fold(&both[1])?),
            Op::Compare(comparison, both) => {
                let (left, right) = (fold(&both[0])?, fold(&both[1])?);
                Some(i64::from(match both[0].ty {
                    Type::Fraction => {
                        comparison.holds(Math::CompareFractions.apply(left, right)?, 0)
                    }
                    _ => comparison.holds(left, right),
                }))
            }
            Op::If(parts) => {
                let branch = if fold(&parts[0])? != 0 { &parts[1] } else { &parts[2] };
                fold(branch)
            }
            _ => None,
        }
    }
}

struct Folder<'a> {
    program: &'a Program,
    options: &'a [i64],
    steps: u32,
    calls: u32,
}

impl Folder<'_> {
    fn fold(&mut self, expr: &Expr, locals: &[i64]) -> Option<i64> {
        self.steps += 1;
        if self.steps > MAX_STEPS || expr.ty.is_list() {
            return None;
        }
        let fold = |expr: &Expr| self.fold(expr, locals);
        match &expr.op {
            Op::Option(option) => self.options.get(option.index()).copied(),
            Op::Local(local) => locals.get(local.0 as usize).copied(),
            Op::Call(function, arguments) => {
                let arguments: Vec<i64> = arguments.iter().map(fold).collect::<Option<_>>()?;
                self.call(*function, &arguments)
            }
            _ => expr.combine(fold),
        }
    }

    fn call(&mut self, function: FunctionId, arguments: &[i64]) -> Option<i64> {
        let function = self.program.functions.get(function.index())?;
        let FunctionBody::Value(body) = &function.body else { return None };
        // A named roll is always called, so that games count it.
        if self.calls == MAX_CALL_DEPTH
            || self.program[function.rule].class != RuleClass::Definition
        {
            return None;
        }
        self.calls += 1;
        let value = self.fold(body, arguments);
        self.calls -= 1;
        value
    }
}
