//! Statements that hold no others.

use scn_ir::*;

use super::{Words, capitalised, spaced};

impl Words<'_> {
    pub(super) fn instruction(&self, act: &Act) -> Option<String> {
        let (program, value) = (self.program, |expr: &Expr| self.value(expr));
        let tail = |joint: &str, expr: &Option<Expr>| {
            expr.iter().map(|it| format!(" {joint} {}", value(it))).collect::<String>()
        };
        Some(match act {
            Act::Set(slot, new) => self.assignment(slot, new),
            Act::SetSide { unit, side } => format!("hand {} over to {}", value(unit), value(side)),
            Act::SetPlayer { side, seat } => format!("give {} to {}", value(side), value(seat)),
            Act::Evaluate(Expr { op: Op::Call(function, arguments), .. }) => {
                format!("do {}", self.call(program[*function].rule, arguments))
            }
            Act::Evaluate(unit @ Expr { op: Op::Create(_), .. }) => {
                format!("bring on {}", value(unit))
            }
            Act::Evaluate(Expr { op: Op::Cards(act, values), .. }) => self.transfer(*act, values),
            Act::Evaluate(other) => format!("work out {}", value(other)),
            Act::Stop => "stop repeating".to_owned(),
            Act::Return(None) => "stop here".to_owned(),
            Act::Return(Some(result)) => format!("the result is {}", value(result)),
            Act::Acts { side, how, with, .. } => {
                let verb = match how {
                    Acting::Must => "must take an action",
                    Acting::May => "may take an action",
                    Acting::Repeatedly => "may take any number of actions",
                };
                format!("{} {verb}{}", value(side), tail("with", with))
            }
            Act::Say { to: Some(to), parts } => {
                format!("tell {}: “{}”", value(to), self.speech(parts))
            }
            Act::Say { to: None, parts } => format!("“{}”", self.speech(parts)),
            Act::Raise(event, values) => {
                format!("resolve {}", self.call(program[*event].rule, values))
            }
            Act::CancelEvent => "it does not happen".to_owned(),
            Act::CancelTimers(label) => format!("call off `{}`", spaced(label)),
            Act::Remove(unit) => format!("remove {}", value(unit)),
            Act::Move { unit, to, .. } if self.fold(to) == Some(NONE) => {
                format!("take {} off the map", value(unit))
            }
            Act::Move { unit, to, by: None, .. } => format!("put {} at {}", value(unit), value(to)),
            Act::Move { unit, to, by: Some(by), allowance } => {
                let (way, limit) = (self.term(program[*by].rule), tail("up to", allowance));
                format!("move {}{limit} to {}, by {way}", value(unit), value(to))
            }
            Act::Face { unit, bearing } => format!("turn {} to {}", value(unit), value(bearing)),
            Act::Reveal { what, to } => format!("reveal {}{}", self.secreted(what), tail("to", to)),
            Act::Hide(what) => format!("hide {}", self.secreted(what)),
            Act::Mask(unit) => format!("mask {}", value(unit)),
            Act::Shuffle(units) => format!("shuffle {}", value(units)),
            Act::Award { rule, points, to } => {
                format!("award {} to {} for “{}”", value(points), value(to), program.name(*rule))
            }
            Act::End(id) => format!("the game ends: “{}”", program.name(program[*id].rule)),
            Act::EndTurn => "the turn ends".to_owned(),
            Act::Play(call) if self.sheet.is_live(program[call.phase].rule) => {
                format!("play {}", self.phase(call))
            }
            Act::UseMap(map) => format!("lay out {}", value(map)),
            _ => return None,
        })
    }

    pub fn phase(&self, call: &PhaseCall) -> String {
        let title = capitalised(&spaced(&self.program[call.phase].title));
        let values: Vec<String> = call.arguments.iter().map(|it| self.of(it)).collect();
        if values.is_empty() { title } else { format!("{title} ({})", values.join(", ")) }
    }

    fn assignment(&self, slot: &Slot, new: &Expr) -> String {
        let is_old = |part: &Expr| matches!(&part.op, Op::Unmodified(it) if it.field == slot.field && it.of == slot.of);
        let (target, name) = (self.slot(slot), self.term(self.program[slot.field].rule));
        match (&new.op, &slot.of, self.fold(new)) {
            (_, Some(owner), Some(is_set)) if new.ty == Type::Bool => match is_set {
                0 => format!("clear {target} mark"),
                _ => format!("mark {} {name}", self.operand(owner)),
            },
            (Op::Math(Math::Add | Math::AddFractions, both), ..) if is_old(&both[0]) => {
                format!("add {} to {target}", self.operand(&both[1]))
            }
            (Op::Math(Math::Subtract | Math::SubtractFractions, both), ..) if is_old(&both[0]) => {
                format!("take {} from {target}", self.operand(&both[1]))
            }
            _ => format!("set {target} to {}", self.value(new)),
        }
    }

    fn secreted(&self, what: &Secreted) -> String {
        match what {
            Secreted::Unit(unit) => self.value(unit),
            Secreted::Value(slot) => self.slot(slot),
            Secreted::Rules(id) => format!("the rules of `{}`", spaced(&self.program[*id].name)),
        }
    }

    fn speech(&self, parts: &[TextPart]) -> String {
        let part = |part: &TextPart| match part {
            TextPart::Words(words) => words.clone(),
            TextPart::Value(value) if self.fold(value).is_some() => self.value(value),
            TextPart::Value(value) => format!("[{}]", self.value(value)),
        };
        parts.iter().map(part).collect()
    }
}
