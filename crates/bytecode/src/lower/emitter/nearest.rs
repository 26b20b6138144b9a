//! Finds the nearest units on a table by looking outward, so that the time taken does not grow
//! with the number of units that are farther off.

use scn_ir::*;

use super::{Body, Emitter};
use crate::instr::*;

/// How many definitions deep a selection is followed.
pub(super) const MAX_DEPTH: usize = 8;

/// A selection that is sorted by the distance of its items from one thing.
struct DistanceOrder<'a> {
    selection: &'a Selection,
    centre: Reg,
    /// What the items are, and what the centre is.
    sites: (Site, Site),
    gauge: Gauge,
}

impl<'a> Emitter<'a> {
    /// Lowers `first` of a selection sorted by distance, if it is one. Jumps if there is any.
    pub fn find_nearest(&mut self, list: &'a Expr, dst: Reg, found: Pc) -> bool {
        let Some(centre) = self.centre_of(list) else {
            return self.sorting_by_distance(list).is_some()
                && self.scoped(|this| {
                    let (one, cursor) = (this.asm.constant_into(1), this.asm.register());
                    this.sort_by_distance(list, Some(one), cursor);
                    this.asm.jump_on(Instr::Next { item: dst, cursor }, true, found);
                    true
                });
        };
        self.meet_faults_on_none(list);
        self.each_outward(list, centre, &mut |this, unit, _| {
            this.asm.copy(dst, unit);
            this.asm.jump(found);
        });
        true
    }

    /// Lowers the first few of a selection sorted by distance, if it is one.
    pub fn take_nearest(&mut self, count: &'a Expr, list: &'a Expr, dst: Reg) -> bool {
        let Some(centre) = self.centre_of(list) else {
            return self.sorting_by_distance(list).is_some() && {
                let count = self.arguments([count]);
                self.sort_by_distance(list, Some(count), dst)
            };
        };
        let (wanted, mark) = (self.arguments([count]), self.asm.compute(Instr::BeginList));
        self.meet_faults_on_none(list);
        self.skipping(|this, enough| {
            this.asm.jump_if_const(wanted, Comparison::LessOrEqual, 0, enough);
            this.each_outward(list, centre, &mut |this, src, _| {
                this.asm.emit(Instr::Push { src });
                this.asm.emit_into(wanted, Instr::AddConst { a: wanted, value: -1 });
                this.asm.jump_if(wanted, false, enough);
            });
        });
        self.asm.emit_into(dst, Instr::EndList { mark });
        true
    }

    /// Lists a selection that is sorted by distance, if it is one: all of it, or so many items.
    pub fn sort_by_distance(&mut self, list: &'a Expr, count: Option<Reg>, dst: Reg) -> bool {
        let Some(DistanceOrder { selection, centre, sites, gauge }) =
            self.sorting_by_distance(list)
        else {
            return false;
        };
        self.at(list.span, |this| {
            let (mark, list) = (this.asm.compute(Instr::BeginList), this.asm.register());
            this.for_each_match(selection, &mut |this, src, _| this.asm.emit(Instr::Push { src }));
            this.asm.emit_into(list, Instr::EndList { mark });
            let count = count.unwrap_or_else(|| this.asm.constant_into(i64::MAX));
            this.asm.emit_into(dst, Read::KeepNearest { list, count, centre, sites, gauge });
        });
        true
    }

    fn sorting_by_distance(&self, list: &'a Expr) -> Option<DistanceOrder<'a>> {
        let Op::Select(selection) = &list.op else { return None };
        let Op::Builtin(Builtin::Table(Geometry::Gap(one, other, gauge)), pair) =
            &selection.order.as_ref()?.op
        else {
            return None;
        };
        let [Expr { op: Op::Local(a), .. }, Expr { op: Op::Local(b), .. }] = pair[..] else {
            return None;
        };
        let (sites, centre) = match (a == selection.binder, b == selection.binder) {
            (true, false) => ((*one, *other), b),
            // Between two places, the order of the two can change the rounding.
            (false, true) if (*one, *other) != (Site::Place, Site::Place) => ((*other, *one), a),
            _ => return None,
        };
        let centre = *self.scope.locals.get(&centre)?;
        let is_plain = selection.mapped.is_none()
            && !self.rules.analysis.of_expr(self.program, list).intersects(Effects::ACTS);
        (self.takes_shortcuts && is_plain).then_some(DistanceOrder {
            selection,
            centre,
            sites,
            gauge: *gauge,
        })
    }

    /// Looking outward skips the condition for far units, and with it any fault. It can have one
    /// only if a local is none, and then the whole selection is gone through first.
    fn meet_faults_on_none(&mut self, list: &'a Expr) {
        let Op::Select(selection) = &list.op else { return };
        let mut locals = Vec::new();
        list.walk(&mut |node| {
            if let Node::Expr(Expr { op: Op::Local(local), ty, .. }) = node
                && ty.is_optional()
                && !is_bound_in(list, *local)
            {
                locals.extend(
                    self.scope.locals.get(local).filter(|it| !locals.contains(*it)).copied(),
                );
            }
        });
        self.skipping(|this, all_there| {
            this.skipping(|this, missing| {
                for local in locals {
                    this.asm.jump_if_const(local, Comparison::Equal, NONE, missing);
                }
                this.asm.jump(all_there);
            });
            this.at(list.span, |this| this.for_each_match(selection, &mut |_, _, _| {}));
        });
    }

    /// What a selection is sorted by the distance from, if it can be gone through in that order.
    fn centre_of(&self, list: &'a Expr) -> Option<(Site, Reg)> {
        let DistanceOrder { selection, centre, sites, gauge } = self.sorting_by_distance(list)?;
        let applies = gauge == Gauge::Exact && sites.0 == Site::Unit && sites.1 != Site::Place;
        (applies && self.sifts_units(selection, 0)).then_some((sites.1, centre))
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
                    self.leaves_no_trace(list)
                        && definition(self.program, *id)
                            .is_some_and(|body| self.is_sifted_units(body, depth + 1))
                }
                _ => false,
            }
    }

    fn leaves_no_trace(&self, expr: &Expr) -> bool {
        self.rules.analysis.of_expr(self.program, expr).leaves_no_trace()
    }

    /// Loops over some sifted units, the nearest first.
    fn each_outward(&mut self, list: &'a Expr, centre: (Site, Reg), body: Body<'_, 'a>) {
        self.at(list.span, |this| match &list.op {
            Op::Select(selection) => {
                let body: Body<'_, 'a> = &mut |this, unit, next| {
                    this.scope.locals.insert(selection.binder, unit);
                    this.jump_unless(selection.filter.as_ref(), next);
                    body(this, unit, next);
                };
                match &selection.source {
                    Source::List(inner) => this.each_outward(inner, centre, body),
                    Source::Units(units) => {
                        this.each_in_rings(units, this.narrowing(selection), centre, body)
                    }
                    _ => {}
                }
            }
            Op::Call(id, arguments) => {
                let Some(inner) = definition(this.program, *id) else { return };
                let bound = (0..)
                    .map(LocalId)
                    .zip(arguments)
                    .map(|(id, it)| (id, this.value(it)))
                    .collect();
                let mut others = std::mem::replace(&mut this.scope.locals, bound);
                this.each_outward(inner, centre, &mut |this, unit, next| {
                    std::mem::swap(&mut this.scope.locals, &mut others);
                    body(this, unit, next);
                    std::mem::swap(&mut this.scope.locals, &mut others);
                });
                this.scope.locals = others;
            }
            _ => {}
        });
    }

    fn each_in_rings(
        &mut self,
        units: &'a UnitSource,
        narrowing: Among,
        (site, centre): (Site, Reg),
        body: Body<'_, 'a>,
    ) {
        let among = units.side.as_ref().map_or(narrowing, |side| Among::Side(self.value(side)));
        let (ring, last) = (self.asm.constant_into(-1), self.asm.constant_into(LAST_RING));
        self.counting(ring, last, &mut |this, ring, _| {
            let cursor =
                this.asm.compute(Read::Ring { ring, centre, site, among, kind: units.kind });
            this.for_each_in(cursor, body);
        });
    }
}

pub(super) fn definition(program: &Program, id: FunctionId) -> Option<&Expr> {
    let function = &program[id];
    let FunctionBody::Value(body) = &function.body else { return None };
    (program[function.rule].class == RuleClass::Definition).then_some(body)
}

/// Whether a local is the item of a selection inside `expr`.
fn is_bound_in(expr: &Expr, local: LocalId) -> bool {
    let mut is_bound = false;
    expr.walk(&mut |node| {
        is_bound |=
            matches!(node, Node::Expr(Expr { op: Op::Select(inner), .. }) if inner.binder == local);
    });
    is_bound
}
