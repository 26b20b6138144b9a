//! Decisions: offering actions, checking an order, carrying it out, and asking questions.

use scn_ir::*;

use super::emit::nth;
use super::{Lowerer, Routine};
use crate::bytecode::*;

const ACTOR_REGISTER: Reg = ACTOR.0 as Reg;
const SUBJECT_REGISTER: Reg = SUBJECT.0 as Reg;

impl<'a> Lowerer<'a> {
    pub(super) fn acts(&mut self, side: &'a Expr, how: Acting, with: Option<&'a Expr>) {
        let side = self.arguments([side]);
        let subject = match with {
            Some(unit) => self.arguments([unit]),
            None => self.constant_into(NONE),
        };
        self.skipping(|this, done| {
            let again = this.here();
            if with.is_some() {
                this.jump_if_const(subject, Comparison::Equal, NONE, done);
                this.jump_if_removed(subject, done);
            }
            this.emit(Instr::BeginOptions);
            this.scoped(|this| {
                this.looking_as(side, |this| {
                    this.run(Routine::Offers(with.is_some()), [side, subject])
                })
            });
            this.releasing(|this| {
                let offered = this.actions_on_offer(with.is_some());
                this.decide(
                    &offered,
                    side,
                    with.map(|_| subject),
                    how != Acting::Must,
                    done,
                    again,
                );
            });
            this.test_endings();
            if how == Acting::Repeatedly {
                this.jump(again);
            }
        });
    }

    /// Has a side choose among the options, and gives the register of what its action gives. Jumps
    /// if it takes none.
    fn decide(
        &mut self,
        offered: &[ActionId],
        side: Reg,
        subject: Option<Reg>,
        may_pass: bool,
        done: Pc,
        again: Pc,
    ) -> Reg {
        let (result, action) = (self.register(), self.register());
        let picks = nth(self.free_register(), 2);
        self.emit_into(action, Instr::Decide { side, subject, picks, may_pass, again });
        self.exit(Band::of(Comparison::Equal, NONE).filter(|_| may_pass), done);
        let args = self.row_of([side]);
        self.compute(subject.map_or(Instr::Const { value: NONE }, |src| Instr::Copy { src }));
        if !self.perform_by_name(offered, action, args, result) {
            self.emit_into(result, Instr::Perform { action, args });
        }
        result
    }

    /// The actions that have a subject, or that have none.
    fn actions_on_offer(&self, with_subject: bool) -> Vec<ActionId> {
        let is_offered = |&id: &ActionId| {
            let action = &self.program[id];
            action.subject.is_some() == with_subject
                && action.interrupts.is_none()
                && !self.program.is_switched_off(action, self.options)
        };
        (0..self.program.actions.len()).map(ActionId::new).filter(is_offered).collect()
    }

    /// Takes the actor and the subject.
    pub(super) fn offers(&mut self, with_subject: bool) {
        self.registers(2);
        let phase = self.compute(Read::Phase);
        for id in self.actions_on_offer(with_subject) {
            self.skipping(|this, elsewhere| {
                this.jump_unless_in_phase(&this.program[id], phase, elsewhere);
                this.run(Routine::Offer(id), [ACTOR_REGISTER, SUBJECT_REGISTER]);
            });
        }
    }

    /// In a handler: offers an action to each side in turn, until one cancels the event.
    pub(super) fn interrupt(&mut self, id: ActionId, event: EventId) {
        let (action, count) = (&self.program[id], self.program[event].parameters.len());
        if self.program.is_switched_off(action, self.options) {
            return;
        }
        self.skipping(|this, elsewhere| {
            let phase = this.compute(Read::Phase);
            this.jump_unless_in_phase(action, phase, elsewhere);
            let (sides, nobody) = (this.builtin(Builtin::Sides), this.constant_into(NONE));
            this.for_each_in(sides, &mut |this, side, next| {
                let again = this.here();
                this.scoped(|this| {
                    let values = (0..count).map(|index| nth(0, index));
                    let args = this.row_of([side].into_iter().chain(values));
                    let count = this.count_from(args);
                    this.jump_on(Control::BeginInterrupt { action: id, args, count }, false, next);
                    this.looking_as(side, |this| this.run(Routine::Offer(id), [side, nobody]));
                });
                let cancels = this.decide(&[id], side, None, true, next, again);
                this.jump_if(cancels, false, next);
                this.return_const(1);
            });
        });
    }

    fn jump_unless_in_phase(&mut self, action: &Action, phase: Reg, elsewhere: Pc) {
        let Some((last, others)) = action.phases.split_last() else { return };
        self.skipping(|this, inside| {
            for other in others {
                this.jump_if_const(phase, Comparison::Equal, other.0.into(), inside);
            }
            this.jump_if_const(phase, Comparison::NotEqual, last.0.into(), elsewhere);
        });
    }

    /// Jumps unless the action is one for this side and this unit.
    fn jump_unless_theirs(&mut self, action: &'a Action, to: Pc) {
        self.frame.span = self.program[action.rule].span;
        self.jump_unless_known(action.rule, to);
        if let Some(kind) = action.subject.as_ref().and_then(|subject| subject.kind) {
            self.test_kind(SUBJECT_REGISTER, &Type::Unit, kind, false, to);
        }
        let Some(sides) = &action.by else { return };
        self.scoped(|this| match &sides.op {
            Op::List(one) if one.len() == 1 => {
                let b = this.value(&one[0]);
                this.jump_if_compared(ACTOR_REGISTER, Comparison::NotEqual, b, to);
            }
            _ => this.jump_unless_among(ACTOR_REGISTER, sides, to),
        });
    }

    fn jump_unless_among(&mut self, item: Reg, list: &'a Expr, to: Pc) {
        let list = self.value(list);
        self.jump_on(Read::Contains { item, list }, false, to);
    }

    pub(super) fn offer(&mut self, id: ActionId) {
        let action = &self.program[id];
        self.numbered_parameters(2);
        self.skipping(|this, done| {
            this.jump_unless_theirs(action, done);
            this.clauses(id, &action.offer, done);
        });
    }

    /// Each pick is a loop around the clauses after it. `refused` goes on to the next candidate.
    fn clauses(&mut self, id: ActionId, clauses: &'a [Clause], refused: Pc) {
        for (index, clause) in clauses.iter().enumerate() {
            match clause {
                Clause::Let(local, value) => self.bind(*local, value),
                Clause::Requires { condition, .. } => self.branch(condition, false, refused),
                Clause::Pick(pick) if index + 1 == clauses.len() && self.offer_each(id, pick) => {
                    return;
                }
                Clause::Pick(pick) => {
                    if pick.valid.is_some() {
                        self.emit(Control::OpenPick);
                    }
                    return self.for_each(&pick.candidates, &mut |this, item, next| {
                        this.frame.locals.insert(pick.local, item);
                        this.jump_unless(pick.valid.as_ref(), next);
                        this.clauses(id, &clauses[index + 1..], next);
                    });
                }
            }
        }
        let picks = || self.program[id].picks();
        let registers: Vec<Reg> =
            picks().map(|pick| self.frame.locals.get(&pick.local).copied().unwrap_or(0)).collect();
        let (count, has_lists) =
            (registers.len() as u8, picks().any(|pick| pick.parameter.ty.is_list()));
        let args = if let [only] = registers[..] { only } else { self.row_of(registers) };
        self.emit(Instr::Offer { action: id, args, count, has_lists });
    }

    fn order_parameters(&mut self, action: &Action) {
        self.parameters([ACTOR, SUBJECT].into_iter().chain(action.picks().map(|pick| pick.local)));
    }

    pub(super) fn validate(&mut self, id: ActionId) {
        let action = &self.program[id];
        self.order_parameters(action);
        let (given, mut picks) = (self.register(), 0);
        self.refusing(NOT_OFFERED, &[], |this, refused| {
            let phase = this.compute(Read::Phase);
            this.jump_unless_in_phase(action, phase, refused);
            this.jump_unless_theirs(action, refused);
        });
        for (index, clause) in (0..).zip(&action.offer) {
            match clause {
                Clause::Let(local, value) => self.bind(*local, value),
                Clause::Requires { condition, reason } => {
                    self.refusing(index, reason, |this, refused| {
                        this.branch(condition, false, refused)
                    })
                }
                Clause::Pick(pick) => {
                    self.skipping(|this, is_given| {
                        let (test, value) = (Comparison::Greater, picks as i64);
                        this.jump_if_const(given, test, value, is_given);
                        this.scoped(|this| this.offer_candidates(id, pick, picks));
                        this.return_const(index);
                    });
                    picks += 1;
                    self.refusing(index, &[], |this, refused| this.check_pick(pick, refused))
                }
            }
        }
        self.return_const(NONE);
    }

    /// Makes an option of the picks so far with each candidate for this one.
    fn offer_candidates(&mut self, action: ActionId, pick: &'a Pick, earlier: usize) {
        self.for_each(&pick.candidates, &mut |this, item, _| {
            let args = this.row_of((0..earlier).map(|index| nth(2, index)).chain([item]));
            this.emit(Instr::Offer { action, args, count: earlier as u8 + 1, has_lists: true });
        });
    }

    /// If `test` jumps, gives `verdict`, and leaves the values of `reason` as an unfinished list.
    fn refusing(&mut self, verdict: i64, reason: &'a [TextPart], test: impl FnOnce(&mut Self, Pc)) {
        self.skipping(|this, passed| {
            this.skipping(|this, refused| {
                this.scoped(|this| test(this, refused));
                this.jump(passed);
            });
            for value in reason.iter().filter_map(TextPart::value) {
                let src = this.scoped(|this| this.value(value));
                this.emit(Instr::Push { src });
            }
            this.return_const(verdict);
        });
    }

    fn check_pick(&mut self, pick: &'a Pick, refused: Pc) {
        let value = self.frame.locals.get(&pick.local).copied().unwrap_or(0);
        let ty = self.type_index(&pick.parameter.ty);
        if let Some(valid) = &pick.valid {
            self.jump_on(Read::Nameable { value, ty }, false, refused);
            return self.branch(valid, false, refused);
        }
        if !pick.parameter.ty.is_list() {
            return self.jump_unless_among(value, &pick.candidates, refused);
        }
        self.skipping(|this, found| {
            this.for_each(&pick.candidates, &mut |this, b, _| {
                this.jump_on(Read::ListsEqual { a: value, b }, true, found);
            });
            this.jump(refused);
        });
    }

    pub(super) fn perform(&mut self, id: ActionId) {
        let action = &self.program[id];
        self.order_parameters(action);
        self.frame.span = self.program[action.rule].span;
        self.emit(Instr::Fire { rule: action.rule });
        let body =
            |this: &mut Self| this.among_knowers(action.rule, |this| this.action_body(action));
        if !action.is_secret {
            return body(self);
        }
        let to_actor_alone = |this: &mut Self| {
            let (sides, mark) = (this.register(), this.register());
            this.emit_into(mark, Instr::BeginList);
            this.emit(Instr::Push { src: ACTOR_REGISTER });
            this.emit_into(sides, Instr::EndList { mark });
            this.emit_into(mark, Read::MaskOf { sides });
            this.emit(Change::SetAudience { mask: mark });
        };
        self.in_manner(to_actor_alone, body);
    }

    fn action_body(&mut self, action: &'a Action) {
        let lets = action.offer.iter().filter_map(|clause| match clause {
            Clause::Let(local, value) => Some((*local, value)),
            _ => None,
        });
        // The names given in the offer keep the values that the actor saw.
        if lets.clone().next().is_some() {
            self.looking_as(ACTOR_REGISTER, |this| {
                lets.for_each(|(local, value)| this.bind(local, value))
            });
        }
        self.block(&action.body);
    }

    pub(super) fn ask(&mut self, choose: &'a Choose, dst: Reg) {
        let (side, question) = (self.value(&choose.side), choose.question);
        let subject = self.value_or_none(choose.about.as_ref());
        let (answers, again) = (self.register(), self.here());
        self.looking_as(side, |this| this.value_into(&choose.from, answers));
        self.emit_into(dst, Control::Ask { question, side, subject, answers, again });
    }

    /// A loop over units in the order that a side chooses. It is offered the units that it sees,
    /// for as long as they meet the selection's condition.
    pub(super) fn each_as_chosen(
        &mut self,
        binder: LocalId,
        list: &'a Expr,
        question: QuestionId,
        side: &'a Expr,
        body: &'a Block,
    ) {
        self.releasing(|this| {
            let (unit, side) = (this.register(), this.arguments([side]));
            let subject = this.constant_into(NONE);
            let remaining = this.register();
            this.looking_as(side, |this| this.build_list(list, remaining));
            this.frame.locals.insert(binder, unit);
            this.skipping(|this, done| {
                let again = this.here();
                this.emit_into(remaining, Read::KeepOthers { list: remaining, unit: None });
                if let Op::Select(selection) = &list.op
                    && selection.mapped.is_none()
                    && let Some(filter) = &selection.filter
                {
                    this.scoped(|this| {
                        this.looking_as(side, |this| {
                            this.keep_where(remaining, selection.binder, filter)
                        })
                    });
                }
                this.jump_on(Read::Length { list: remaining }, false, done);
                this.emit_into(
                    unit,
                    Control::Ask { question, side, subject, answers: remaining, again },
                );
                this.emit_into(remaining, Read::KeepOthers { list: remaining, unit: Some(unit) });
                this.loop_body(body, done);
                this.jump(again);
            });
        });
    }
}
