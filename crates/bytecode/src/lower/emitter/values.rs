//! Expressions.
//!
//! An expression that is not a list drops every list that it makes. One that is a list leaves
//! that to whatever uses it.

use scn_ir::*;

use super::{Emitter, dice, is_roll, notes};
use crate::instr::*;
use crate::lower::assembler::{intern, nth};
use crate::lower::routine::Routine;

/// A definition of at most this many nodes is lowered in place of each call.
const INLINE_SIZE: usize = 32;
const INLINE_DEPTH: usize = 3;

impl<'a> Emitter<'a> {
    pub fn constant(&self, expr: &Expr) -> Option<i64> {
        self.program.constant(expr, &self.rules.options)
    }

    /// A register with the value, which must not be written: it may be a local's own.
    pub fn value(&mut self, expr: &'a Expr) -> Reg {
        if let Op::Local(local) = &expr.op
            && let Some(&register) = self.scope.locals.get(local)
        {
            notes::after(self, expr, register);
            return register;
        }
        let dst = self.asm.register();
        self.value_into(expr, dst);
        dst
    }

    fn value_or_none(&mut self, expr: Option<&'a Expr>) -> Reg {
        match expr {
            Some(expr) => self.value(expr),
            None => self.asm.constant_into(NONE),
        }
    }

    pub fn value_into(&mut self, expr: &'a Expr, dst: Reg) {
        self.at(expr.span, |this| {
            match this.constant(expr) {
                Some(value) => this.asm.emit_into(dst, Instr::Const { value }),
                None if this.is_roll_site(expr) => return this.roll_site(expr, dst),
                None if !expr.ty.is_list() && uses_lists(expr) => {
                    this.releasing(|this| this.operation(expr, dst))
                }
                None => this.operation(expr, dst),
            }
            notes::after(this, expr, dst);
        });
    }

    /// Works out some values into a new row of registers.
    pub fn arguments(&mut self, values: impl IntoIterator<Item = &'a Expr>) -> Reg {
        let first = self.asm.free_register();
        for value in values {
            let dst = self.asm.register();
            self.value_into(value, dst);
        }
        first
    }

    pub fn bind(&mut self, local: LocalId, value: &'a Expr) {
        let register = self.asm.register();
        self.value_into(value, register);
        self.scope.locals.insert(local, register);
    }

    /// Sets a register that `value` may itself read.
    pub fn assign(&mut self, dst: Reg, value: &'a Expr) {
        // Only these write their result last of all.
        if matches!(
            value.op,
            Op::Math(..) | Op::Const(_) | Op::Local(_) | Op::Field(_) | Op::Builtin(..)
        ) {
            return self.value_into(value, dst);
        }
        self.scoped(|this| {
            let src = this.value(value);
            this.asm.copy(dst, src);
        });
    }

    fn operation(&mut self, expr: &'a Expr, dst: Reg) {
        match &expr.op {
            Op::Const(value) => self.asm.emit_into(dst, Instr::Const { value: *value }),
            Op::Option(_) => self.asm.emit_into(dst, Instr::Const { value: 0 }),
            Op::Local(local) if let Some(list) = self.deferred_list(*local) => {
                self.across_the_call(|this| this.value_into(list, dst))
            }
            Op::Local(local) => {
                self.asm.copy(dst, self.scope.locals.get(local).copied().unwrap_or(dst))
            }
            Op::Field(slot) if self.rules.analysis.is_modified(slot.field) => {
                let args = self.arguments(slot.of.as_deref());
                self.asm.call_into(Routine::Modified(slot.field), args, dst);
            }
            Op::Field(slot) if self.may_be_open_ground(slot) => self.skipping(|this, done| {
                let place = this.owner(slot);
                this.skipping(|this, is_terrain| {
                    this.asm.jump_if_const(place, Comparison::NotEqual, NONE, is_terrain);
                    this.asm.emit_into(dst, Instr::Const { value: expr.ty.blank() });
                    this.asm.jump(done);
                });
                this.load(slot.field, place, dst);
            }),
            Op::Field(slot) | Op::Unmodified(slot) => {
                let owner = self.owner(slot);
                self.load(slot.field, owner, dst);
            }
            Op::Known(slot) => {
                let owner = self.owner(slot);
                self.asm.emit_into(dst, Read::Known { field: slot.field, owner });
            }
            Op::KindValue(field, kind) => {
                let kind = self.value(kind);
                self.asm.emit_into(dst, Read::KindValue { field: *field, kind });
            }
            Op::NamedPlace(name) => self.locate(dst, &self.program[*name]),
            Op::Coordinate(name) => self.locate(dst, &name.to_string()),
            Op::Compare(test, pair) if pair[0].ty.is_list() => {
                let (a, b) = (self.value(&pair[0]), self.value(&pair[1]));
                self.asm.emit_into(dst, Read::ListsEqual { a, b });
                if *test != Comparison::Equal {
                    self.asm.emit_into(dst, Instr::MultiplyConst { a: dst, value: -1 });
                    self.asm.emit_into(dst, Instr::AddConst { a: dst, value: 1 });
                }
            }
            Op::Not(_) | Op::And(_) | Op::Or(_) | Op::Compare(..) | Op::Is(..) => self.either(
                expr,
                |this| this.asm.emit_into(dst, Instr::Const { value: 1 }),
                |this| this.asm.emit_into(dst, Instr::Const { value: 0 }),
            ),
            Op::If(parts) => self.either(
                &parts[0],
                |this| this.value_into(&parts[1], dst),
                |this| this.value_into(&parts[2], dst),
            ),
            Op::Otherwise(pair) => self.otherwise(&pair[0], &pair[1], dst),
            Op::Math(op, pair) => self.math(*op, &pair[0], &pair[1], dst),
            Op::Call(function, arguments) if self.is_remembered(*function) => {
                self.remembered_call(*function, arguments, dst)
            }
            Op::Call(function, arguments) => {
                if !self.inline_with_deferred_list(expr, dst)
                    && !self.inline(expr, |this, body| this.value_into(body, dst))
                {
                    let args = self.arguments(arguments);
                    notes::before_call(self, expr, args);
                    self.asm.call_into(Routine::Function(*function), args, dst);
                }
            }
            Op::Builtin(builtin, arguments) => self.builtin_call(*builtin, arguments, dst),
            Op::List(_) | Op::Select(_) => self.build_list(expr, dst),
            Op::Reduce(how, list) => self.reduce(*how, list, dst, None),
            Op::Contains(pair) => {
                let (item, list) = (self.value(&pair[0]), self.value(&pair[1]));
                self.asm.emit_into(dst, Read::Contains { item, list });
            }
            Op::Viewed(pair) => {
                let side = self.value(&pair[0]);
                self.looking_as(side, |this| this.value_into(&pair[1], dst));
            }
            Op::Quietly(value) => self.in_manner(
                |this| this.asm.emit(Change::SetQuiet(true)),
                |this| this.value_into(value, dst),
            ),
            Op::Dice(written) => dice::written(self, written, dst),
            Op::Throw(kept) => dice::kept(self, kept, dst),
            Op::Random(list) => {
                let (list, ty) = (self.value(list), self.asm.type_index(&expr.ty));
                self.asm.emit_into(dst, Control::Draw { list, ty, live: self.asm.free_register() });
            }
            Op::Shuffled(list) => {
                self.build_list(list, dst);
                let nobody = self.asm.constant_into(0);
                self.stir(dst, nobody);
            }
            Op::Choose(choose) => self.ask(choose, dst),
            Op::Create(parts) => {
                let [kind, side, at] = parts.each_ref().map(|part| self.value(part));
                self.asm.emit_into(dst, Instr::Create { kind, side, at });
                self.announce(Happening::Created.id(), [dst]);
            }
            Op::Cards(act, values) => {
                let (args, act) =
                    (self.arguments(values.iter()), intern(&mut self.asm.code.card_acts, act));
                self.asm.emit_into(dst, Control::Cards { act, args });
            }
            Op::Probe(probe, arguments) => {
                let args = self.arguments(arguments);
                self.request(TestRequest::Probe(*probe), args, dst);
            }
        }
    }

    /// The open ground of a table is no place, and reads as a terrain with no fields.
    fn may_be_open_ground(&self, slot: &Slot) -> bool {
        let is_unnamed = |of: &Expr| of.ty == Type::Place && !matches!(of.op, Op::NamedPlace(_));
        self.program.is_on_table()
            && self.program.edition > Edition::FIRST
            && slot.of.as_deref().is_some_and(is_unnamed)
    }

    pub fn owner(&mut self, slot: &'a Slot) -> Reg {
        slot.of.as_deref().map_or(0, |owner| self.value(owner))
    }

    pub fn load(&mut self, field: FieldId, owner: Reg, dst: Reg) {
        let placed = &self.rules.layout.fields[field.index()];
        self.asm.emit_into(
            dst,
            match (placed.owner, placed.offset) {
                _ if !placed.is_plain() => Read::Field { field, owner }.into(),
                (Owner::Game, Some(offset)) => Instr::LoadCell { cell: offset.into() },
                (Owner::Side, Some(offset)) => Instr::LoadRow { owner, rows: Rows::Sides, offset },
                (Owner::Place, Some(offset)) => {
                    Instr::LoadRow { owner, rows: Rows::Places, offset }
                }
                (Owner::Place, None) => Instr::LoadGround { place: owner, field },
                (Owner::Unit, offset) => Instr::LoadUnit { unit: owner, offset, field },
                _ => Read::Field { field, owner }.into(),
            },
        );
    }

    pub fn store(&mut self, field: FieldId, owner: Reg, src: Reg) {
        let placed = &self.rules.layout.fields[field.index()];
        self.asm.emit(match (placed.owner, placed.offset.filter(|_| !placed.is_list)) {
            (Owner::Game, Some(offset)) => Instr::StoreCell { src, cell: offset.into() },
            (Owner::Side, Some(offset)) => {
                Instr::StoreRow { src, owner, rows: Rows::Sides, offset }
            }
            (Owner::Place, Some(offset)) => {
                Instr::StoreRow { src, owner, rows: Rows::Places, offset }
            }
            _ => Change::Field { src, field, owner }.into(),
        });
        if self.remembered.rests_on(field) {
            self.asm.emit(Instr::ForgetAnswers);
        }
    }

    fn locate(&mut self, dst: Reg, name: &str) {
        let places: Vec<i64> =
            self.rules.boards.iter().map(|board| board.place_named(name).unwrap_or(NONE)).collect();
        if let [value] = places[..] {
            return self.asm.emit_into(dst, Instr::Const { value });
        }
        let location = intern(&mut self.asm.code.locations, &places);
        self.asm.emit_into(dst, Read::Locate { location });
    }

    fn otherwise(&mut self, first: &'a Expr, fallback: &'a Expr, dst: Reg) {
        self.skipping(|this, done| {
            let missing = this.asm.label();
            if let Op::Reduce(how, list) = &first.op {
                this.scoped(|this| this.reduce(*how, list, dst, Some(missing)));
            } else {
                this.value_into(first, dst);
            }
            if first.ty.is_optional() {
                this.asm.jump_if_const(dst, Comparison::NotEqual, NONE, done);
            } else {
                this.asm.jump(done);
            }
            this.asm.place(missing);
            this.value_into(fallback, dst);
        });
    }

    fn math(&mut self, op: Math, left: &'a Expr, right: &'a Expr, dst: Reg) {
        let (left, right) = match op {
            Math::Add | Math::Multiply if self.constant(left).is_some() => (right, left),
            _ => (left, right),
        };
        let a = self.value(left);
        let instr = match (op, self.constant(right)) {
            (Math::Add, Some(value)) => Instr::AddConst { a, value },
            (Math::Subtract, Some(value)) if value != i64::MIN => {
                Instr::AddConst { a, value: -value }
            }
            (Math::Multiply, Some(value)) => Instr::MultiplyConst { a, value },
            (Math::Add, None) => Instr::Add { a, b: self.value(right) },
            _ => Instr::Math { op, a, b: self.value(right) },
        };
        self.asm.emit_into(dst, instr);
    }

    fn builtin_call(&mut self, builtin: Builtin, arguments: &'a [Expr], dst: Reg) {
        let instr = match (builtin, arguments) {
            (Builtin::Take, [count, list]) if self.take_nearest(count, list, dst) => return,
            (Builtin::Rival, [side]) if let Some(pair) = self.program.rivals() => {
                return self.rival(side, pair.map(|side| side.0.into()), dst);
            }
            (Builtin::SideOf, [unit]) => Instr::SideOf { unit: self.value(unit) },
            (Builtin::PlaceOf, [unit]) => Instr::PlaceOf { unit: self.value(unit) },
            (Builtin::Distance, [a, b]) => Instr::Distance { a: self.value(a), b: self.value(b) },
            (Builtin::Neighbour, [place, direction]) => {
                Instr::Neighbour { place: self.value(place), direction: self.value(direction) }
            }
            (Builtin::Table(Geometry::Gap(one, other, gauge)), [a, b]) => {
                Instr::Gap { a: self.value(a), b: self.value(b), sites: (one, other), gauge }
            }
            (Builtin::Column, [place]) => Instr::Column { place: self.value(place) },
            (Builtin::Row, [place]) => Instr::Row { place: self.value(place) },
            (Builtin::IsRemoved, [unit]) => Instr::IsRemoved { unit: self.value(unit) },
            _ => {
                let value =
                    |index: usize| arguments.get(index).map_or(0, |value| self.value(value));
                Read::Builtin { builtin, args: std::array::from_fn(value) }.into()
            }
        };
        self.asm.emit_into(dst, instr);
    }

    /// In line, so that it folds where the side is known.
    fn rival(&mut self, side: &'a Expr, [one, other]: [i64; 2], dst: Reg) {
        let side = self.value(side);
        self.skipping(|this, done| {
            for (asked, answer) in [(Some(one), other), (Some(other), one), (None, NONE)] {
                this.skipping(|this, next| {
                    if let Some(asked) = asked {
                        this.asm.jump_if_const(side, Comparison::NotEqual, asked, next);
                    }
                    let answer = this.asm.constant_into(answer);
                    this.asm.copy(dst, answer);
                    this.asm.jump(done);
                });
            }
        });
    }

    pub fn is_remembered(&self, function: FunctionId) -> bool {
        self.takes_shortcuts && self.remembered.has(function)
    }

    fn remembered_call(&mut self, function: FunctionId, arguments: &'a [Expr], dst: Reg) {
        let (args, count) = (self.arguments(arguments), arguments.len() as u8);
        let row = || (0..arguments.len()).map(|index| nth(args, index));
        self.skipping(|this, known| {
            let began = this.asm.compute(Instr::Recollect { function, args, count, answer: dst });
            this.asm.exit(Band::of(Comparison::Equal, NONE), known);
            match this.body_to_inline(function) {
                Some(body) => this.with_arguments(row(), |this| this.value_into(body, dst)),
                None => this.scoped(|this| {
                    // The callee may change its parameters.
                    let copies = this.asm.row_of(row());
                    this.asm.call_into(Routine::Function(function), copies, dst);
                }),
            }
            this.asm.emit(Instr::Remember { function, args, count, answer: dst, began });
        });
    }

    /// If `expr` calls a small definition, hands its body to `lower` with the parameters bound.
    pub fn inline(&mut self, expr: &'a Expr, lower: impl FnOnce(&mut Self, &'a Expr)) -> bool {
        let Op::Call(id, arguments) = &expr.op else { return false };
        let Some(body) = self.body_to_inline(*id).filter(|_| !self.is_remembered(*id)) else {
            return false;
        };
        self.scoped(|this| {
            let values: Vec<Reg> = arguments.iter().map(|value| this.value(value)).collect();
            this.with_arguments(values, |this| lower(this, body));
        });
        true
    }

    pub(super) fn body_to_inline(&self, id: FunctionId) -> Option<&'a Expr> {
        let function = &self.program[id];
        let FunctionBody::Value(body) = &function.body else { return None };
        let mut size = 0;
        body.walk(&mut |_| size += 1);
        let fits = size <= INLINE_SIZE
            && self.program[function.rule].class == RuleClass::Definition
            && self.scope.inlined < INLINE_DEPTH
            && self.asm.top <= FRAME / 3;
        fits.then_some(body)
    }

    /// Lowers a definition's body in place, with its parameters in these registers.
    fn with_arguments(
        &mut self,
        registers: impl IntoIterator<Item = Reg>,
        body: impl FnOnce(&mut Self),
    ) {
        let bound = (0..).map(LocalId).zip(registers).collect();
        let outer = std::mem::replace(&mut self.scope.locals, bound);
        self.scope.inlined += 1;
        self.scoped(body);
        self.scope.inlined -= 1;
        self.scope.locals = outer;
    }

    /// Whether a preview stops before this: a named roll, or a sum or a test of dice.
    pub fn is_roll_site(&self, expr: &Expr) -> bool {
        let could_be = match expr.op {
            Op::Call(function, _) => is_roll(self.program, function),
            Op::Dice(_) | Op::Throw(_) | Op::Reduce(Reduction::Count, _) => true,
            Op::Math(..) => !self.hooks.notes.is_change(expr),
            Op::Compare(..) | Op::Contains(_) => true,
            _ => false,
        };
        could_be && !self.scope.in_roll && {
            let effects = self.rules.analysis.of_expr(self.program, expr);
            effects.intersects(Effects::CHANCE) && !effects.intersects(Effects::ACTS)
        }
    }

    /// Brackets a roll, so that a preview can stop at it and work out its odds.
    fn roll_site(&mut self, expr: &'a Expr, dst: Reg) {
        let rule = match expr.op {
            Op::Call(function, _) => Some(self.program[function].rule),
            _ => None,
        };
        let site = self.asm.code.rolls.len() as u32;
        self.asm.code.rolls.push(RollSite { rule, span: expr.span, ty: expr.ty.clone() });
        self.scope.in_roll = true;
        self.asm.emit(Control::BeginRoll { site });
        self.value_into(expr, dst);
        self.asm.emit(Control::EndRoll { src: dst });
        self.scope.in_roll = false;
    }

    fn ask(&mut self, choose: &'a Choose, dst: Reg) {
        let (side, question) = (self.value(&choose.side), choose.question);
        let subject = self.value_or_none(choose.about.as_ref());
        let (answers, again) = (self.asm.register(), self.asm.here());
        self.looking_as(side, |this| this.value_into(&choose.from, answers));
        self.asm.jump_on(
            Control::Ask { question, side, subject, answers, answer: dst },
            false,
            again,
        );
    }

    /// Tells the `on` handlers of something that has just happened.
    pub fn announce<const N: usize>(&mut self, event: EventId, values: [Reg; N]) {
        if !self.index.handlers(event, false).is_empty() {
            self.scoped(|this| {
                let args = this.asm.row_of(values);
                this.asm.raise(Routine::Notify(event), args, N);
            });
        }
    }

    pub fn request(&mut self, request: TestRequest, args: Reg, dst: Reg) {
        self.asm.code.requests.push(request);
        let request = self.asm.code.requests.len() as u32 - 1;
        self.asm
            .emit_into(dst, Control::Request { request, args, count: self.asm.count_from(args) });
    }
}

/// Whether one of an expression's own operands is a list.
fn uses_lists(expr: &Expr) -> bool {
    match &expr.op {
        Op::Reduce(..) | Op::Contains(_) | Op::Random(_) | Op::Choose(_) | Op::Cards(..) => true,
        Op::Otherwise(pair) => matches!(pair[0].op, Op::Reduce(..)),
        Op::Compare(_, pair) => pair[0].ty.is_list(),
        Op::Call(_, values) | Op::Builtin(_, values) => {
            values.iter().any(|value| value.ty.is_list())
        }
        _ => false,
    }
}
