//! Selections and lists. A selection that is only counted or searched is never built.

use scn_ir::*;

use super::{Body, Emitter};
use crate::instr::*;

/// A loop over fewer places than this may be written out by the optimiser.
const MIN_RUN: usize = 32;

impl<'a> Emitter<'a> {
    /// Lowers a loop over the items of a list.
    pub fn for_each(&mut self, list: &'a Expr, body: Body<'_, 'a>) {
        match &list.op {
            Op::Select(selection) if selection.order.is_none() => {
                self.at(list.span, |this| {
                    this.for_each_match(selection, &mut |this, item, next| {
                        let item =
                            selection.mapped.as_ref().map_or(item, |mapped| this.value(mapped));
                        body(this, item, next);
                    });
                });
            }
            _ => self.scoped(|this| {
                let cursor = this.asm.register();
                this.value_into(list, cursor);
                this.for_each_in(cursor, body);
            }),
        }
    }

    /// Loops over the list in `cursor`, and uses it up.
    pub fn for_each_in(&mut self, cursor: Reg, body: Body<'_, 'a>) {
        self.looping(|item| Instr::Next { item, cursor }, body);
    }

    fn looping(&mut self, head: impl FnOnce(Reg) -> Instr, body: Body<'_, 'a>) {
        self.scoped(|this| {
            let item = this.asm.register();
            this.skipping(|this, done| {
                let next = this.asm.here();
                this.asm.jump_on(head(item), false, done);
                body(this, item, next);
                this.asm.jump(next);
            });
        });
    }

    /// Loops from one more than the value in `counter` up to the value in `last`.
    pub fn counting(&mut self, counter: Reg, last: Reg, body: Body<'_, 'a>) {
        self.looping(|_| Instr::Count { counter, last }, &mut |this, _, next| {
            body(this, counter, next)
        });
    }

    /// Loops over what passes a selection's filter, before any order or mapping.
    pub fn for_each_match(&mut self, selection: &'a Selection, body: Body<'_, 'a>) {
        let body: Body<'_, 'a> = &mut |this, item, next| {
            this.scope.locals.insert(selection.binder, item);
            this.jump_unless(selection.filter.as_ref(), next);
            body(this, item, next);
        };
        let outer = self.scope.in_acting_selection;
        self.scope.in_acting_selection = outer || self.acts(selection);
        self.scoped(|this| match &selection.source {
            Source::List(list)
                if list.ty.element() == Some(&Type::Unit)
                    && !matches!(list.op, Op::Select(_))
                    && !this.is_all_in_play(list)
                    && !seeks_the_removed(this.program, selection) =>
            {
                this.for_each(list, &mut |this, unit, next| {
                    this.asm.jump_if_removed(unit, next);
                    body(this, unit, next);
                });
            }
            Source::List(list) => this.for_each(list, body),
            Source::Range(limits) => {
                let (counter, last) = (this.arguments([&limits[0]]), this.arguments([&limits[1]]));
                this.asm.emit_into(counter, Instr::AddConst { a: counter, value: -1 });
                this.counting(counter, last, body);
            }
            Source::Places(None) => {
                let (counter, last) = (this.asm.constant_into(-1), this.asm.register());
                this.asm.emit_into(last, Read::LastCell);
                this.counting(counter, last, body);
            }
            &Source::Places(Some(terrain)) if let Some((first, last)) = this.run_of(terrain) => {
                let (counter, last) =
                    (this.asm.constant_into(first - 1), this.asm.constant_into(last));
                this.counting(counter, last, body);
            }
            source => {
                let cursor = this.asm.register();
                this.look_up(source, this.narrowing(selection), cursor);
                this.for_each_in(cursor, body);
            }
        });
        self.scope.in_acting_selection = outer;
    }

    /// The first and last places of a terrain, if it has many and they are all those in between.
    fn run_of(&self, terrain: KindId) -> Option<(i64, i64)> {
        let [board] = &self.rules.boards[..] else { return None };
        let places @ &[first, .., last] = board.places_of(terrain) else { return None };
        let is_run = places.len() >= MIN_RUN && (last - first) as usize + 1 == places.len();
        (self.takes_shortcuts && is_run).then_some((first.into(), last.into()))
    }

    /// Lists a source that the state has an index for. False for any other.
    fn look_up(&mut self, source: &'a Source, narrowing: Among, dst: Reg) -> bool {
        match source {
            Source::Places(Some(terrain)) => {
                self.asm.emit_into(dst, Read::PlacesOf { terrain: *terrain })
            }
            Source::Units(units) => self.scoped(|this| {
                let side = units.side.as_ref().map(|side| this.value(side));
                let at = units.at.as_ref().map(|at| this.value(at));
                let within = units
                    .within
                    .as_ref()
                    .map(|pair| pair.each_ref().map(|value| this.value(value)));
                if let Some(centre) =
                    within.map(|[_, centre]| centre).or(at).filter(|_| this.program.is_on_table())
                {
                    let site = units
                        .within
                        .as_ref()
                        .and_then(|[_, centre]| Site::of(&centre.ty))
                        .unwrap_or(Site::Place);
                    return this.asm.emit_into(
                        dst,
                        Read::UnitsNear {
                            kind: units.kind,
                            among: side.map_or(narrowing, Among::Side),
                            reach: within.map(|[reach, _]| reach),
                            centre,
                            site,
                        },
                    );
                }
                this.asm.emit_into(dst, Instr::Units { kind: units.kind, side, at });
                if let Some([reach, centre]) = within {
                    this.asm.emit_into(dst, Read::KeepWithin { list: dst, reach, centre });
                }
            }),
            _ => return false,
        }
        true
    }

    /// Makes a new list with the items of `list`.
    pub fn build_list(&mut self, list: &'a Expr, dst: Reg) {
        if let Op::Select(selection) = &list.op
            && let Selection { source, filter: None, order: None, mapped: None, .. } = &**selection
            && self.look_up(source, Among::All, dst)
        {
            return;
        }
        if self.sort_by_distance(list, None, dst) {
            return;
        }
        if let Some(items) = self.program.constant_list(list, &self.rules.options) {
            self.asm.code.constants.push(items);
            return self.asm.emit_into(
                dst,
                Instr::Constants { list: self.asm.code.constants.len() as u32 - 1 },
            );
        }
        let mark = self.asm.compute(Instr::BeginList);
        match &list.op {
            Op::List(items) => {
                for item in items {
                    let src = self.scoped(|this| this.value(item));
                    self.asm.emit(Instr::Push { src });
                }
            }
            Op::Select(selection) if let Some(key) = &selection.order => {
                self.for_each_match(selection, &mut |this, item, _| {
                    let item = selection.mapped.as_ref().map_or(item, |mapped| this.value(mapped));
                    let key = this.value(key);
                    this.asm.emit(Instr::Push { src: item });
                    this.asm.emit(Instr::Push { src: key });
                });
                return self.asm.emit_into(
                    dst,
                    Read::EndSorted { mark, by_fraction: key.ty == Type::Fraction },
                );
            }
            _ => self.for_each(list, &mut |this, src, _| this.asm.emit(Instr::Push { src })),
        }
        self.asm.emit_into(dst, Instr::EndList { mark });
    }

    /// Replaces the list in `list` with those of its items that meet a condition. It drops all the
    /// lists from `floor` on, the old one among them.
    pub fn keep_where(&mut self, list: Reg, floor: Reg, binder: LocalId, condition: &'a Expr) {
        let mark = self.asm.compute(Instr::BeginList);
        self.for_each_in(list, &mut |this, src, next| {
            this.scope.locals.insert(binder, src);
            this.branch(condition, false, next);
            this.asm.emit(Instr::Push { src });
        });
        self.asm.emit(Instr::Release { mark: floor });
        self.asm.emit_into(list, Instr::EndList { mark });
    }

    /// `if_empty` is where to go when there is no first, least or greatest.
    pub fn reduce(&mut self, how: Reduction, list: &'a Expr, dst: Reg, if_empty: Option<Pc>) {
        if self.reduce_by_index(how, list, dst) {
            return;
        }
        let ty = list.ty.element().unwrap_or(&Type::Nothing);
        let is_listed = match &list.op {
            Op::Select(s) => {
                let is_indexed = matches!(s.source, Source::Units(_) | Source::Places(Some(_)));
                s.filter.is_none() && s.mapped.is_none() && is_indexed
            }
            _ => true,
        };
        let set = |this: &mut Self, value| this.asm.emit_into(dst, Instr::Const { value });
        self.skipping(|this, done| match how {
            Reduction::Count if is_listed => {
                let list = this.value(list);
                this.asm.emit_into(dst, Read::Length { list });
            }
            Reduction::Count => {
                set(this, 0);
                this.for_each(list, &mut |this, _, _| {
                    this.asm.emit_into(dst, Instr::AddConst { a: dst, value: 1 })
                });
            }
            Reduction::Sum => {
                set(this, ty.blank());
                let op = if *ty == Type::Fraction { Math::AddFractions } else { Math::Add };
                this.for_each(list, &mut |this, b, _| {
                    this.asm.emit_into(dst, Instr::Math { op, a: dst, b })
                });
            }
            Reduction::Any => {
                set(this, 1);
                this.for_each(list, &mut |this, _, _| this.asm.jump(done));
                set(this, 0);
            }
            Reduction::All => {
                set(this, 0);
                this.for_each(list, &mut |this, item, _| this.asm.jump_if(item, false, done));
                set(this, 1);
            }
            Reduction::First | Reduction::Min | Reduction::Max => {
                this.extreme(how, list, dst, done);
                match if_empty {
                    Some(label) => this.asm.jump(label),
                    None if ty.is_optional() => set(this, NONE),
                    None => this.asm.emit(Read::Fail { why: Failure::EmptyList, value: dst }),
                }
            }
        });
    }

    /// Finds the first, least or greatest item and jumps to `found`; goes on if there is none.
    fn extreme(&mut self, how: Reduction, list: &'a Expr, dst: Reg, found: Pc) {
        if how == Reduction::First && self.find_nearest(list, dst, found) {
            return;
        }
        let sorted = match &list.op {
            Op::Select(selection) if how == Reduction::First => {
                selection.order.as_ref().map(|key| (selection, key))
            }
            _ => None,
        };
        if how == Reduction::First && sorted.is_none() {
            return self.for_each(list, &mut |this, item, _| {
                this.asm.copy(dst, item);
                this.asm.jump(found);
            });
        }
        let (any, best) = (self.asm.constant_into(0), self.asm.register());
        let no_better = if how == Reduction::Max {
            Comparison::LessOrEqual
        } else {
            Comparison::GreaterOrEqual
        };
        let keep_if_better = |this: &mut Self, key: Reg, ty: &Type, next: Pc| {
            this.skipping(|this, better| {
                this.asm.jump_if(any, false, better);
                this.compare_registers(key, no_better, best, ty, next);
            });
            this.asm.emit_into(any, Instr::Const { value: 1 });
            this.asm.copy(best, key);
        };
        match sorted {
            Some((selection, key)) => self.for_each_match(selection, &mut |this, item, next| {
                let item = selection.mapped.as_ref().map_or(item, |mapped| this.value(mapped));
                let register = this.value(key);
                keep_if_better(this, register, &key.ty, next);
                this.asm.copy(dst, item);
            }),
            None => self.for_each(list, &mut |this, item, next| {
                keep_if_better(this, item, list.ty.element().unwrap_or(&Type::Nothing), next);
                this.asm.copy(dst, item);
            }),
        }
        self.asm.jump_if(any, true, found);
    }

    /// Shuffles the list in `list` in place, watched by the sides in `audience`.
    pub fn stir(&mut self, list: Reg, audience: Reg) {
        let watch = |this: &mut Self| this.asm.emit(Change::NarrowAudience { mask: audience });
        self.in_manner(watch, |this| {
            let cursor = this.asm.row_of([list]);
            this.skipping(|this, done| {
                let again = this.asm.here();
                this.asm.jump_on(Control::Stir { cursor }, false, done);
                this.asm.jump(again);
            });
        });
    }

    /// The source of a selection that is just some units, from anywhere or from one cell.
    pub fn bare_units(&self, list: &'a Expr) -> Option<&'a UnitSource> {
        let Op::Select(selection) = &list.op else { return None };
        match &**selection {
            Selection {
                source: Source::Units(units),
                filter: None,
                order: None,
                mapped: None,
                ..
            } => {
                let is_measured =
                    units.within.is_some() || units.at.is_some() && self.program.is_on_table();
                (self.takes_shortcuts && !is_measured).then_some(&**units)
            }
            _ => None,
        }
    }

    /// Counts some units or finds the first, without listing them.
    fn reduce_by_index(&mut self, how: Reduction, list: &'a Expr, dst: Reg) -> bool {
        let Some(units @ &UnitSource { kind, .. }) = self.bare_units(list) else { return false };
        match how {
            Reduction::Count if units.at.is_none() => {}
            Reduction::Any | Reduction::First => {}
            _ => return false,
        }
        let [side, at] = [&units.side, &units.at].map(|it| it.as_ref().map(|it| self.value(it)));
        let first = match at {
            Some(at) => Instr::Occupant { at, side, kind },
            None => Read::FirstUnit { side, kind }.into(),
        };
        match how {
            Reduction::Count => self.asm.emit_into(dst, Instr::CountUnits { side, kind }),
            Reduction::First => self.asm.emit_into(dst, first),
            _ => self.skipping(|this, found| {
                this.asm.emit_into(dst, Instr::Const { value: 1 });
                this.asm.emit(first);
                this.asm.exit(Band::of(Comparison::NotEqual, NONE), found);
                this.asm.emit_into(dst, Instr::Const { value: 0 });
            }),
        }
        true
    }
}

/// Whether a selection's condition says `it is removed`. Any other passes over such units.
pub fn seeks_the_removed(program: &Program, selection: &Selection) -> bool {
    fn says_so(condition: &Expr, unit: LocalId) -> bool {
        match &condition.op {
            Op::And(both) | Op::Or(both) => both.iter().any(|part| says_so(part, unit)),
            Op::Builtin(Builtin::IsRemoved, of) => of.iter().all(|it| it.op == Op::Local(unit)),
            _ => false,
        }
    }
    program.edition > Edition::FIRST
        && selection.filter.as_ref().is_some_and(|filter| says_so(filter, selection.binder))
}
