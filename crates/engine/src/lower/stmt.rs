//! Statements.

use scn_ir::*;

use super::{Lowerer, Routine};
use crate::bytecode::*;
use crate::state::EVERYONE;

impl<'a> Lowerer<'a> {
    /// A routine that is just some statements.
    pub(super) fn body(&mut self, parameters: usize, block: &'a [Stmt]) {
        self.numbered_parameters(parameters);
        self.block(block);
    }

    pub(super) fn block(&mut self, block: &'a [Stmt]) {
        let mut bound = Vec::new();
        self.scoped(|this| {
            for stmt in block {
                match &stmt.act {
                    Act::Let(local, value) if !this.frame.locals.contains_key(local) => {
                        this.bind(*local, value);
                        bound.push(local);
                    }
                    act => this.at(stmt.span, |this| this.act(act)),
                }
            }
        });
        for local in bound {
            self.frame.locals.remove(local);
        }
    }

    pub(super) fn bind(&mut self, local: LocalId, value: &'a Expr) {
        let register = self.register();
        self.value_into(value, register);
        self.frame.locals.insert(local, register);
    }

    fn act(&mut self, act: &'a Act) {
        match act {
            _ if self.ends_rehearsal(act) => self.emit(Control::Halt),
            Act::Reveal { .. } if self.is_rehearsal() => {}
            Act::Let(local, value) => {
                self.assign(self.frame.locals.get(local).copied().unwrap_or(0), value)
            }
            Act::Set(slot, value) if value.ty.is_list() => {
                self.releasing(|this| this.set(slot, value))
            }
            Act::Set(slot, value) => self.set(slot, value),
            Act::SetSide { unit, side } => {
                let (unit, side) = (self.value(unit), self.value(side));
                self.emit(Change::SetSide { unit, side });
            }
            Act::SetPlayer { side, seat } => {
                let (side, seat) = (self.value(side), self.value(seat));
                self.emit(Change::SetPlayer { side, seat });
            }
            Act::Evaluate(value) => drop(self.value(value)),
            Act::If { branches, otherwise } => self.branches(branches, otherwise),
            Act::For { binder, list, order: None, body } => self.each(*binder, list, body),
            Act::For { binder, list, order: Some((question, side)), body } => {
                self.each_as_chosen(*binder, list, *question, side, body);
            }
            Act::Simultaneously { binder, sides, body } => self.rounds(*binder, sides, body),
            Act::While { condition, body } => self.skipping(|this, done| {
                let again = this.here();
                this.emit(Instr::Tick);
                this.branch(condition, false, done);
                this.loop_body(body, done);
                this.jump(again);
            }),
            Act::Stop => {
                let Some((exit, manners)) = self.frame.loop_exit else { return };
                if let Some(&saved) = self.frame.manners.get(manners) {
                    self.emit(Change::RestoreManner { saved });
                }
                self.jump(exit);
            }
            Act::Return(Some(value)) => {
                let src = self.value(value);
                self.return_register(src);
            }
            Act::Return(None) => self.return_const(0),
            Act::CancelEvent => self.return_const(1),
            Act::Secretly { to, body } => self.told_to(Some(to), |this| this.block(body)),
            Act::Quietly(body) => {
                self.in_manner(|this| this.emit(Change::Hush(true)), |this| this.block(body))
            }
            Act::Acts { side, how, with } => self.acts(side, *how, with.as_ref()),
            Act::Say { to, parts } => self.say(to.as_ref(), parts),
            Act::Raise(event, arguments) => {
                let args = self.arguments(arguments);
                self.raise(Routine::Dispatch(*event), args, arguments.len());
            }
            Act::After { timer, turns, owner } => self.set_timer(*timer, turns, owner.as_ref()),
            Act::CancelTimers(label) => {
                let timers = self.program.timers.iter().enumerate();
                for (index, _) in timers.filter(|(_, timer)| timer.label.as_ref() == Some(label)) {
                    self.emit(Change::CancelTimer { timer: TimerId::new(index) });
                }
            }
            Act::Remove(unit) => {
                let unit = self.value(unit);
                self.run(Routine::Remove, [unit]);
            }
            Act::Move { unit, to, by, allowance } => {
                self.move_unit(unit, to, *by, allowance.as_ref())
            }
            Act::Face { unit, bearing } => {
                let (unit, bearing) = (self.value(unit), self.value(bearing));
                self.emit(Change::Face { unit, bearing });
            }
            Act::Reveal { what, to } => self.reveal(what, to.as_ref()),
            Act::Hide(what) => self.hide(what),
            Act::Mask(unit) => {
                let unit = self.value(unit);
                self.emit(Change::Conceal { unit, wholly: false });
            }
            Act::Shuffle(list) => self.releasing(|this| {
                let (units, insiders) = (this.register(), this.register());
                this.build_list(list, units);
                this.emit_into(insiders, Change::Insiders { units });
                this.stir(units, insiders);
                this.emit(Change::DealHandles { units });
            }),
            Act::Award { rule, points, to } => {
                self.emit(Instr::Fire { rule: *rule });
                self.award(*rule, points, to, None);
            }
            Act::End(ending) => self.end(*ending),
            Act::EndTurn => {
                let drain = self.routine(Routine::Drain);
                self.emit(Control::EndTurn { drain });
            }
            Act::Play(call) => self.play(call),
            Act::UseMap(map) => {
                let map = self.value(map);
                self.emit(Change::UseMap { map });
            }
            Act::Test(step) => self.releasing(|this| this.test_step(step)),
        }
    }

    fn set(&mut self, slot: &'a Slot, value: &'a Expr) {
        let (owner, src) = (self.owner(slot), self.value(value));
        if self.program[slot.field].track.is_some() {
            self.run(Routine::SetTrack(slot.field), [src]);
        } else {
            self.store(slot.field, owner, src);
        }
    }

    fn branches(&mut self, branches: &'a [(Expr, Block)], otherwise: &'a Block) {
        self.skipping(|this, done| {
            for (index, (condition, body)) in branches.iter().enumerate() {
                if this.constant(condition) == Some(0) {
                    continue;
                }
                this.skipping(|this, next| {
                    this.branch(condition, false, next);
                    this.block(body);
                    if index + 1 < branches.len() || !otherwise.is_empty() {
                        this.jump(done);
                    }
                });
            }
            this.block(otherwise);
        });
    }

    /// The list is settled before the first round, and a unit removed meanwhile is passed over.
    fn each(&mut self, binder: LocalId, list: &'a Expr, body: &'a Block) {
        let is_range = matches!(&list.op, Op::Select(selection)
            if matches!(**selection, Selection { source: Source::Range(_), filter: None, mapped: None, .. }));
        self.releasing(|this| {
            this.skipping(|this, exit| {
                let round = &mut |this: &mut Self, item: Reg, next: Pc| {
                    if list.ty.element() == Some(&Type::Unit) {
                        this.jump_if_removed(item, next);
                    }
                    this.frame.locals.insert(binder, item);
                    this.loop_body(body, exit);
                };
                if is_range {
                    this.for_each(list, round);
                } else {
                    let cursor = this.arguments([list]);
                    this.for_each_in(cursor, round);
                }
            });
        });
    }

    fn rounds(&mut self, binder: LocalId, sides: &'a Expr, body: &'a Block) {
        self.releasing(|this| {
            let cursor = this.arguments([sides]);
            this.for_each_in(cursor, &mut |this, side, next| {
                this.frame.locals.insert(binder, side);
                this.jump_on(Control::BeginRound, false, next);
                this.block(body);
                this.emit(Control::EndRound);
            });
            this.emit(Control::JoinRounds);
        });
    }

    pub(super) fn loop_body(&mut self, body: &'a Block, exit: Pc) {
        let outer = self.frame.loop_exit.replace((exit, self.frame.manners.len()));
        let mut names_lists = false;
        for stmt in body {
            stmt.walk(&mut |node| {
                names_lists |= matches!(node, Node::Stmt(Stmt { act: Act::Let(_, value), .. }) if value.ty.is_list());
            });
        }
        if names_lists {
            self.releasing(|this| this.block(body))
        } else {
            self.block(body)
        }
        self.frame.loop_exit = outer;
    }

    /// The mask of a list of sides, or of everyone.
    fn mask(&mut self, sides: Option<&'a Expr>) -> Reg {
        let Some(sides) = sides else { return self.constant_into(EVERYONE.into()) };
        let dst = self.register();
        self.releasing(|this| {
            let sides = this.value(sides);
            this.emit_into(dst, Read::MaskOf { sides });
        });
        dst
    }

    /// Lowers `inner` with `sides` as the audience, if they are given.
    fn told_to(&mut self, sides: Option<&'a Expr>, inner: impl FnOnce(&mut Self)) {
        if sides.is_none() {
            return inner(self);
        }
        let address = |this: &mut Self| {
            let mask = this.mask(sides);
            this.emit(Change::SetAudience { mask });
        };
        self.in_manner(address, inner);
    }

    fn say(&mut self, to: Option<&'a Expr>, parts: &'a [TextPart]) {
        let message = self.code.messages.len() as u32;
        self.code.messages.push(parts.to_vec());
        let values = parts.iter().filter_map(TextPart::value);
        self.skipping(|this, unread| {
            this.jump_on(Instr::IsRead, false, unread);
            this.releasing(|this| {
                this.told_to(to, |this| {
                    let args = this.arguments(values);
                    this.emit(Change::Say { message, args, count: this.count_from(args) });
                });
            });
        });
    }

    pub(super) fn award(
        &mut self,
        rule: RuleId,
        points: &'a Expr,
        to: &'a Expr,
        secret_to: Option<&'a Expr>,
    ) {
        self.releasing(|this| {
            this.told_to(secret_to, |this| {
                let (points, sides) = (this.value(points), this.value(to));
                this.emit(Change::Award { rule, points, sides });
            });
        });
    }

    fn reveal(&mut self, what: &'a Secreted, to: Option<&'a Expr>) {
        let to = self.mask(to);
        match what {
            Secreted::Unit(unit) => {
                let unit = self.value(unit);
                self.run(Routine::Reveal, [unit, to]);
            }
            Secreted::Value(slot) => {
                let owner = self.owner(slot);
                self.emit(Change::RevealField { field: slot.field, owner, to });
            }
            Secreted::Rules(secret) => self.emit(Change::RevealRules { secret: *secret, to }),
        }
    }

    fn hide(&mut self, what: &'a Secreted) {
        let change = match what {
            Secreted::Unit(unit) => Change::Conceal { unit: self.value(unit), wholly: true },
            Secreted::Value(slot) => {
                Change::HideField { field: slot.field, owner: self.owner(slot) }
            }
            Secreted::Rules(secret) => Change::HideRules { secret: *secret },
        };
        self.emit(change);
    }
}
