//! Finds the nearest units on a table by looking outward, so that the time taken does not grow
//! with the number of units that are farther off.

use rustc_hash::FxHashMap;
use scn_ir::*;

use super::{Body, Emitter};
use crate::instr::*;

/// How many definitions deep a selection is followed.
pub(super) const MAX_DEPTH: usize = 8;
/// Each batch of the nearest units makes so many times as many in all.
const BATCH_GROWTH: i64 = 6;

/// A selection that is sorted by the distance of its items from one thing.
struct DistanceOrder<'a> {
    selection: &'a Selection,
    centre: Reg,
    /// What the items are, and what the centre is.
    sites: (Site, Site),
    gauge: Gauge,
}

/// How to go through some units, the nearest first.
#[derive(Clone, Copy)]
struct Outward {
    centre: (Site, Reg),
    /// How many to look for at first.
    batch: Reg,
}

/// An argument of an inlined definition that is lowered where the definition uses it, so that only
/// its nearest units need be found.
pub struct DeferredList<'a> {
    parameter: LocalId,
    list: &'a Expr,
    /// Those of the caller.
    locals: FxHashMap<LocalId, Reg>,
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
        let one = self.asm.constant_into(1);
        self.each_outward(list, Outward { centre, batch: one }, &mut |this, unit, _| {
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
            this.each_outward(list, Outward { centre, batch: wanted }, &mut |this, src, _| {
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

    /// Lowers a call in place, if it hands some sifted units to a definition that only sorts them.
    pub fn inline_with_deferred_list(&mut self, call: &'a Expr, dst: Reg) -> bool {
        let Op::Call(id, arguments) = &call.op else { return false };
        let parameters = || (0..).map(LocalId).zip(arguments);
        let body =
            self.body_to_inline(*id).filter(|_| self.takes_shortcuts && self.deferred.is_none());
        let Some((body, parameter)) = body.and_then(|body| Some((body, sorted_local(body)?)))
        else {
            return false;
        };
        let Some((_, list)) =
            parameters().find(|&(id, list)| id == parameter && self.is_sifted_units(list, 0))
        else {
            return false;
        };
        if uses(body, parameter) > 1
            || self.rules.analysis.of_expr(self.program, call).intersects(Effects::ACTS)
        {
            return false;
        }
        self.scoped(|this| {
            let mut bound = FxHashMap::default();
            for (id, value) in parameters() {
                if id == parameter {
                    this.meet_faults_on_none(list);
                } else {
                    bound.insert(id, this.value(value));
                }
            }
            let locals = std::mem::replace(&mut this.scope.locals, bound);
            this.deferred = Some(DeferredList { parameter, list, locals });
            this.scope.inlined += 1;
            this.value_into(body, dst);
            this.scope.inlined -= 1;
            this.scope.locals = this.deferred.take().map(|it| it.locals).unwrap_or_default();
        });
        true
    }

    /// The argument that a local stands for, if that has been deferred.
    pub fn deferred_list(&self, local: LocalId) -> Option<&'a Expr> {
        let deferred = self.deferred.as_ref().filter(|it| it.parameter == local);
        deferred.filter(|_| !self.scope.locals.contains_key(&local)).map(|it| it.list)
    }

    /// Lowers `inner` with the locals of the caller that deferred a list, or from within that with
    /// those of the callee again.
    pub fn across_the_call(&mut self, inner: impl FnOnce(&mut Self)) {
        let swap = |this: &mut Self| {
            if let Some(deferred) = &mut this.deferred {
                std::mem::swap(&mut this.scope.locals, &mut deferred.locals);
            }
        };
        swap(self);
        inner(self);
        swap(self);
    }

    /// Looking outward skips the condition for far units, and with it any fault. It can have one
    /// only if a local is none, and then the whole selection is gone through first.
    fn meet_faults_on_none(&mut self, list: &'a Expr) {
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
            this.at(list.span, |this| match &list.op {
                Op::Select(selection) => this.for_each_match(selection, &mut |_, _, _| {}),
                _ => _ = this.value(list),
            });
        });
    }

    /// What a selection is sorted by the distance from, if it can be gone through in that order.
    fn centre_of(&self, list: &'a Expr) -> Option<(Site, Reg)> {
        let DistanceOrder { selection, centre, sites, gauge } = self.sorting_by_distance(list)?;
        let applies = gauge == Gauge::Exact && sites.0 == Site::Unit && sites.1 != Site::Place;
        (applies && self.sifts_units(selection, 0)).then_some((sites.1, centre))
    }

    /// Whether it is the units from anywhere or within some reach, less those that fail some plain conditions.
    fn sifts_units(&self, selection: &'a Selection, depth: usize) -> bool {
        let has_plain_source = match &selection.source {
            Source::Units(units) => {
                let mut parts = units.side.iter().chain(units.within.iter().flatten());
                units.at.is_none() && parts.all(|part| self.leaves_no_trace(part))
            }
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
                Op::Local(local) => depth == 1 && self.deferred_list(*local).is_some(),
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
    fn each_outward(&mut self, list: &'a Expr, outward: Outward, body: Body<'_, 'a>) {
        self.at(list.span, |this| match &list.op {
            Op::Select(selection) => {
                let body: Body<'_, 'a> = &mut |this, unit, next| {
                    this.scope.locals.insert(selection.binder, unit);
                    this.jump_unless(selection.filter.as_ref(), next);
                    body(this, unit, next);
                };
                match &selection.source {
                    Source::List(inner) => this.each_outward(inner, outward, body),
                    Source::Units(units) => {
                        this.each_in_batches(units, this.narrowing(selection), outward, body)
                    }
                    _ => {}
                }
            }
            Op::Local(local) if let Some(list) = this.deferred_list(*local) => this
                .across_the_call(|this| {
                    this.each_outward(list, outward, &mut |this, unit, next| {
                        this.across_the_call(|this| body(this, unit, next))
                    })
                }),
            Op::Call(id, arguments) => {
                let Some(inner) = definition(this.program, *id) else { return };
                let bound = (0..)
                    .map(LocalId)
                    .zip(arguments)
                    .map(|(id, it)| (id, this.value(it)))
                    .collect();
                let mut others = std::mem::replace(&mut this.scope.locals, bound);
                this.each_outward(inner, outward, &mut |this, unit, next| {
                    std::mem::swap(&mut this.scope.locals, &mut others);
                    body(this, unit, next);
                    std::mem::swap(&mut this.scope.locals, &mut others);
                });
                this.scope.locals = others;
            }
            _ => {}
        });
    }

    /// Asks for the nearest few, and then for more each time that the loop comes to their end.
    fn each_in_batches(
        &mut self,
        units: &'a UnitSource,
        narrowing: Among,
        Outward { centre: (site, centre), batch }: Outward,
        body: Body<'_, 'a>,
    ) {
        let among = units.side.as_ref().map_or(narrowing, |side| Among::Side(self.value(side)));
        let (kind, within) = (units.kind, units.within.as_ref());
        let [reach, middle] = match within {
            Some(pair) => pair.each_ref().map(|value| self.value(value)),
            None => [self.asm.constant_into(ANY_REACH), centre],
        };
        if let Some([_, other]) = within.filter(|_| middle != centre) {
            let (reach, sites) = (Some(reach), (Site::Unit, site));
            let site = Site::of(&other.ty).unwrap_or(Site::Place);
            let list =
                self.asm.compute(Read::UnitsNear { kind, among, reach, centre: middle, site });
            let count = self.asm.constant_into(i64::MAX);
            self.asm.emit_into(
                list,
                Read::KeepNearest { list, count, centre, sites, gauge: Gauge::Exact },
            );
            return self.for_each_in(list, body);
        }
        let args = self.asm.constant_into(0);
        let (end, limit) = (self.asm.row_of([batch, centre]), self.asm.row_of([reach]));
        if within.is_some() {
            // However long it is, a reach leaves out the units that are off the table.
            self.asm.emit_into(
                limit,
                Instr::MathConst { op: Math::Min, a: limit, value: ANY_REACH - 1 },
            );
        }
        self.skipping(|this, done| {
            let again = this.asm.here();
            this.asm.emit(Instr::Tick);
            let cursor = this.asm.compute(Read::Nearest { args, site, among, kind });
            let count = this.asm.compute(Read::Length { list: cursor });
            this.for_each_in(cursor, body);
            this.asm.emit_into(args, Instr::Add { a: args, b: count });
            this.asm.jump_if_compared(args, Comparison::Less, end, done);
            this.asm.emit_into(end, Instr::MultiplyConst { a: end, value: BATCH_GROWTH });
            this.asm.jump(again);
        });
    }
}

/// The local whose items an expression sorts, if it does so once and before anything else.
fn sorted_local(expr: &Expr) -> Option<LocalId> {
    match &expr.op {
        Op::Select(selection) => match &selection.source {
            Source::List(list) if let Op::Local(local) = list.op => {
                selection.order.as_ref().map(|_| local)
            }
            Source::List(list) => sorted_local(list),
            _ => None,
        },
        Op::Builtin(Builtin::Take, arguments) => sorted_local(arguments.get(1)?),
        Op::Reduce(_, list) => sorted_local(list),
        Op::Otherwise(pair) => sorted_local(&pair[0]),
        _ => None,
    }
}

fn uses(expr: &Expr, local: LocalId) -> usize {
    let mut count = 0;
    expr.walk(&mut |node| {
        count += usize::from(matches!(node, Node::Expr(it) if it.op == Op::Local(local)))
    });
    count
}

pub(super) fn definition(program: &Program, id: FunctionId) -> Option<&Expr> {
    let function = &program[id];
    let FunctionBody::Value(body) = &function.body else { return None };
    (program[function.rule].class == RuleClass::Definition).then_some(body)
}

/// Whether a local is the item of a selection inside `expr`.
pub fn is_bound_in(expr: &Expr, local: LocalId) -> bool {
    let mut is_bound = false;
    expr.walk(&mut |node| {
        is_bound |=
            matches!(node, Node::Expr(Expr { op: Op::Select(inner), .. }) if inner.binder == local);
    });
    is_bound
}
