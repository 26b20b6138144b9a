//! For playouts: finds the nearest units on a table by looking outward, so that the time taken
//! does not grow with the number of units that are farther off.

use scn_ir::*;

use super::Lowerer;
use super::lists::Body;
use crate::bytecode::*;

/// How many definitions deep a selection is followed, and its conditions are looked into.
const MAX_DEPTH: usize = 8;

impl<'a> Lowerer<'a> {
    /// Lowers `first` of a selection sorted by distance, if it is one. Jumps if there is any.
    pub(super) fn find_nearest(&mut self, list: &'a Expr, dst: Reg, found: Pc) -> bool {
        let Some(centre) = self.centre_of(list) else { return false };
        self.each_outward(list, centre, &mut |this, unit, _| {
            this.copy(dst, unit);
            this.jump(found);
        });
        true
    }

    /// Lowers the first few of a selection sorted by distance, if it is one.
    pub(super) fn take_nearest(&mut self, count: &'a Expr, list: &'a Expr, dst: Reg) -> bool {
        let Some(centre) = self.centre_of(list) else { return false };
        let (wanted, mark) = (self.arguments([count]), self.compute(Instr::BeginList));
        self.skipping(|this, enough| {
            this.jump_if_const(wanted, Comparison::LessOrEqual, 0, enough);
            this.each_outward(list, centre, &mut |this, src, _| {
                this.emit(Instr::Push { src });
                this.emit_into(wanted, Instr::AddConst { a: wanted, value: -1 });
                this.jump_if(wanted, false, enough);
            });
        });
        self.emit_into(dst, Instr::EndList { mark });
        true
    }

    /// What a selection is sorted by the distance from, if it can be gone through in that order.
    fn centre_of(&self, list: &'a Expr) -> Option<(Site, Reg)> {
        let Op::Select(selection) = &list.op else { return None };
        let Op::Builtin(Builtin::Table(Geometry::Gap(one, other)), pair) =
            &selection.order.as_ref()?.op
        else {
            return None;
        };
        let [Expr { op: Op::Local(a), .. }, Expr { op: Op::Local(b), .. }] = pair[..] else {
            return None;
        };
        let (site, centre) = match (a == selection.binder, b == selection.binder) {
            (true, false) if *one == Site::Unit => (*other, b),
            (false, true) if *other == Site::Unit => (*one, a),
            _ => return None,
        };
        let applies =
            self.takes_shortcuts() && site != Site::Place && self.sifts_units(selection, 0);
        Some((site, *self.frame.locals.get(&centre)?)).filter(|_| applies)
    }

    /// Whether it is the units from anywhere, less those that fail some plain conditions.
    fn sifts_units(&self, selection: &'a Selection, depth: usize) -> bool {
        let has_plain_source = match &selection.source {
            Source::Units(units) => units.at.is_none() && units.within.is_none(),
            Source::List(list) => self.is_sifted_units(list, depth + 1),
            _ => false,
        };
        has_plain_source
            && selection.mapped.is_none()
            && selection.filter.iter().all(|filter| self.leaves_no_trace(filter))
    }

    fn is_sifted_units(&self, list: &'a Expr, depth: usize) -> bool {
        depth < MAX_DEPTH
            && match &list.op {
                Op::Select(selection) => {
                    selection.order.is_none() && self.sifts_units(selection, depth)
                }
                Op::Call(id, _) => {
                    self.definition(*id).is_some_and(|body| self.is_sifted_units(body, depth + 1))
                }
                _ => false,
            }
    }

    fn definition(&self, id: FunctionId) -> Option<&'a Expr> {
        let function = &self.program[id];
        let FunctionBody::Value(body) = &function.body else { return None };
        (self.program[function.rule].class == RuleClass::Definition).then_some(body)
    }

    /// Whether a condition throws no dice and uses no table, whose rows are counted.
    fn leaves_no_trace(&self, condition: &'a Expr) -> bool {
        let (mut functions, mut fields, mut waiting) = (Vec::new(), Vec::new(), vec![condition]);
        let mut is_plain = true;
        while let Some(expr) = waiting.pop() {
            expr.walk(&mut |node| {
                let Node::Expr(expr) = node else { return };
                match &expr.op {
                    Op::Call(id, _) if !functions.contains(id) => {
                        functions.push(*id);
                        is_plain &= self.definition(*id).map(|body| waiting.push(body)).is_some();
                    }
                    Op::Field(slot) if !fields.contains(&slot.field) => {
                        fields.push(slot.field);
                        for modifier in &self.program.modifiers {
                            for (_, value) in
                                modifier.changes.iter().filter(|it| it.0 == slot.field)
                            {
                                waiting.extend(modifier.when.iter().chain([value]));
                            }
                        }
                    }
                    Op::Dice(_)
                    | Op::Random(_)
                    | Op::Shuffled(_)
                    | Op::Choose(_)
                    | Op::Create(_)
                    | Op::Probe(..) => is_plain = false,
                    _ => {}
                }
            });
        }
        is_plain
    }

    /// Loops over some sifted units, the nearest first.
    fn each_outward(&mut self, list: &'a Expr, centre: (Site, Reg), body: Body<'_, 'a>) {
        self.at(list.span, |this| match &list.op {
            Op::Select(selection) => {
                let body: Body<'_, 'a> = &mut |this, unit, next| {
                    this.frame.locals.insert(selection.binder, unit);
                    this.jump_unless(selection.filter.as_ref(), next);
                    body(this, unit, next);
                };
                match &selection.source {
                    Source::List(inner) => this.each_outward(inner, centre, body),
                    Source::Units(units) => this.each_in_rings(units, centre, body),
                    _ => {}
                }
            }
            Op::Call(id, arguments) => {
                let Some(inner) = this.definition(*id) else { return };
                let bound = (0..)
                    .map(LocalId)
                    .zip(arguments)
                    .map(|(id, it)| (id, this.value(it)))
                    .collect();
                let mut others = std::mem::replace(&mut this.frame.locals, bound);
                this.each_outward(inner, centre, &mut |this, unit, next| {
                    std::mem::swap(&mut this.frame.locals, &mut others);
                    body(this, unit, next);
                    std::mem::swap(&mut this.frame.locals, &mut others);
                });
                this.frame.locals = others;
            }
            _ => {}
        });
    }

    fn each_in_rings(
        &mut self,
        units: &'a UnitSource,
        (site, centre): (Site, Reg),
        body: Body<'_, 'a>,
    ) {
        let (kind, side) = (units.kind, units.side.as_ref().map(|side| self.value(side)));
        let (ring, last) = (self.constant_into(-1), self.constant_into(LAST_RING));
        self.counting(ring, last, &mut |this, ring, _| {
            let cursor = this.compute(Read::Ring { ring, centre, site, side, kind });
            this.for_each_in(cursor, body);
        });
    }
}
