//! Conditions and tables, as jumps.

use scn_ir::*;

use super::Emitter;
use crate::instr::*;

impl<'a> Emitter<'a> {
    /// Jumps if the condition comes out as `truth`.
    pub fn branch(&mut self, condition: &'a Expr, truth: bool, to: Pc) {
        if let Some(value) = self.constant(condition) {
            if (value != 0) == truth {
                self.asm.jump(to);
            }
            return;
        }
        self.at(condition.span, |this| match &condition.op {
            _ if this.is_roll_site(condition) => {
                let value = this.value(condition);
                this.asm.jump_if(value, truth, to);
            }
            Op::Not(inner) => this.branch(inner, !truth, to),
            Op::And(pair) | Op::Or(pair) => {
                let decisive = matches!(condition.op, Op::Or(_));
                this.skipping(|this, undecided| {
                    this.branch(&pair[0], decisive, if decisive == truth { to } else { undecided });
                    this.branch(&pair[1], truth, to);
                });
            }
            Op::Compare(test, pair) if !pair[0].ty.is_list() => {
                let a = this.value(&pair[0]);
                this.compare(a, if truth { *test } else { test.negated() }, &pair[1], to);
            }
            Op::Is(value, kind) => {
                let register = this.value(value);
                this.test_kind(register, &value.ty, *kind, truth, to);
            }
            Op::Call(_, arguments)
                if !arguments.iter().any(|value| value.ty.is_list())
                    && this.inline(condition, |this, body| this.branch(body, truth, to)) => {}
            _ => {
                let value = this.value(condition);
                this.asm.jump_if(value, truth, to);
            }
        });
    }

    pub fn jump_unless(&mut self, condition: Option<&'a Expr>, to: Pc) {
        if let Some(condition) = condition {
            self.branch(condition, false, to);
        }
    }

    pub fn either(
        &mut self,
        condition: &'a Expr,
        yes: impl FnOnce(&mut Self),
        no: impl FnOnce(&mut Self),
    ) {
        match self.constant(condition) {
            Some(0) => no(self),
            Some(_) => yes(self),
            None => self.skipping(|this, done| {
                this.skipping(|this, otherwise| {
                    this.branch(condition, false, otherwise);
                    yes(this);
                    this.asm.jump(done);
                });
                no(this);
            }),
        }
    }

    fn compare(&mut self, a: Reg, test: Comparison, right: &'a Expr, to: Pc) {
        self.scoped(|this| match this.constant(right).filter(|_| right.ty != Type::Fraction) {
            Some(value) => this.asm.jump_if_const(a, test, value, to),
            None => {
                let b = this.value(right);
                this.compare_registers(a, test, b, &right.ty, to);
            }
        });
    }

    pub fn compare_registers(&mut self, a: Reg, test: Comparison, b: Reg, ty: &Type, to: Pc) {
        if *ty != Type::Fraction {
            return self.asm.jump_if_compared(a, test, b, to);
        }
        self.asm.emit(Instr::Math { op: Math::CompareFractions, a, b });
        self.asm.exit(Band::of(test, 0), to);
    }

    pub fn test_kind(&mut self, value: Reg, ty: &Type, kind: KindId, is: bool, to: Pc) {
        let family = match ty {
            Type::Unit => Family::Unit,
            Type::Place => Family::Place,
            _ => Family::Kind,
        };
        self.asm.jump_on(Instr::IsKind { family, value, kind }, is, to);
    }

    /// Lowers `apply` for the first row that matches. If `must_match`, none doing so is a fault.
    pub fn table<T>(
        &mut self,
        table: &'a Table<T>,
        must_match: bool,
        mut apply: impl FnMut(&mut Self, &'a Row<T>),
    ) {
        let (by, ty) = match &table.by {
            Some(by) => (self.value(by), &by.ty),
            None => (0, &Type::Nothing),
        };
        self.skipping(|this, done| {
            for row in &table.rows {
                this.skipping(|this, next_row| {
                    this.match_any(&row.patterns, by, ty, next_row);
                    this.jump_unless(row.when.as_ref(), next_row);
                    this.asm.emit(Instr::Fire { rule: row.rule });
                    this.scoped(|this| apply(this, row));
                    this.asm.jump(done);
                });
            }
            if must_match {
                let ty = this.asm.type_index(ty);
                this.asm.emit(Read::Fail { why: Failure::NoRow(ty), value: by });
            }
        });
    }

    fn match_any(&mut self, patterns: &'a [Pattern], by: Reg, ty: &Type, fail: Pc) {
        let Some((last, others)) = patterns.split_last() else { return };
        self.skipping(|this, matched| {
            for pattern in others {
                this.skipping(|this, next| {
                    this.match_one(pattern, by, ty, next);
                    this.asm.jump(matched);
                });
            }
            this.match_one(last, by, ty, fail);
        });
    }

    fn match_one(&mut self, pattern: &'a Pattern, by: Reg, ty: &Type, fail: Pc) {
        match pattern {
            Pattern::Equal(value) => self.compare(by, Comparison::NotEqual, value, fail),
            Pattern::Kind(kind) => self.test_kind(by, ty, *kind, false, fail),
            Pattern::Between(low, high) => {
                for (limit, beyond) in [(low, Comparison::Less), (high, Comparison::Greater)] {
                    if let Some(limit) = limit {
                        self.compare(by, beyond, limit, fail);
                    }
                }
            }
        }
    }
}
