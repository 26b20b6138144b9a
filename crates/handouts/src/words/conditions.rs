//! Conditions as clauses.

use scn_ir::*;

use super::{Words, listed, spaced, unbracketed, with_article};

impl Words<'_> {
    /// Says that `expr` holds, or that it does not.
    pub(super) fn condition(&self, expr: &Expr, holds: bool) -> String {
        if let Some(value) = self.fold(expr) {
            return if (value != 0) == holds { "yes" } else { "no" }.to_owned();
        }
        let is = if holds { "is" } else { "is not" };
        let not = if holds { "" } else { "not " };
        match &expr.op {
            Op::Not(inner) => self.condition(inner, !holds),
            Op::Quietly(inner) => self.condition(inner, holds),
            Op::And(_) | Op::Or(_) => self.junction(expr, holds),
            Op::Compare(comparison, both) => {
                self.comparison(if holds { *comparison } else { comparison.negated() }, both)
            }
            Op::Is(thing, kind) => {
                let noun = self.kind(*kind);
                let noun = if self.program[*kind].unique { noun } else { with_article(&noun) };
                format!("{} {is} {noun}", self.operand(thing))
            }
            Op::Field(Slot { field, of: Some(owner) }) | Op::KindValue(field, owner) => {
                let name = self.term(self.program[*field].rule);
                format!("{} {is} marked {name}", self.operand(owner))
            }
            Op::Known(slot) => format!("{} {is} known", self.slot(slot)),
            Op::Reduce(Reduction::Any, list) if matches!(list.op, Op::Local(_) | Op::Field(_)) => {
                format!("{} {} empty", self.value(list), if holds { "is not" } else { "is" })
            }
            Op::Reduce(Reduction::Any, list) => {
                let noun = self.noun(list);
                let some =
                    if holds { with_article(&noun.one()) } else { format!("no {}", noun.one()) };
                format!("there is {some}")
            }
            Op::Reduce(Reduction::All, list) if holds => self.value(list),
            Op::Reduce(Reduction::All, list) => format!("it is not so that {}", self.value(list)),
            Op::Contains(both) => {
                format!("{} {is} {}", self.operand(&both[0]), self.one_of(&both[1]))
            }
            Op::Viewed(both) => {
                let claim = self.condition(&both[1], holds);
                format!("as far as {} can tell, {claim}", self.value(&both[0]))
            }
            Op::If(parts) => match self.fold(&parts[0]) {
                Some(taken) => self.condition(&parts[if taken != 0 { 1 } else { 2 }], holds),
                None => {
                    let [yes, no] = [1, 2].map(|index| self.condition(&parts[index], holds));
                    format!("(if {}: {yes}; otherwise: {no})", self.condition(&parts[0], true))
                }
            },
            Op::Call(function, arguments) => {
                let spelt_out = self.inlined(expr, |words, body| words.part(body, holds));
                spelt_out.unwrap_or_else(|| self.claim(*function, arguments, holds))
            }
            Op::Builtin(builtin, arguments) => self.test(*builtin, arguments, holds),
            Op::Choose(choose) => {
                let (side, answer) = (self.value(&choose.side), if holds { "yes" } else { "no" });
                format!("{side} says {answer} to “{}”", self.program[choose.question].prompt)
            }
            Op::Local(id) => {
                let name = self.local(*id, expr);
                format!("{not}`{}`", name.trim_start_matches("the ").trim_matches('`'))
            }
            Op::Field(slot) | Op::Unmodified(slot) => format!("{not}{}", self.slot(slot)),
            _ => format!("{not}`{}`", self.program.source_words(expr.span)),
        }
    }

    /// The parts of a run of `and`s, or of `or`s, that the options do not settle.
    fn parts<'e>(&self, expr: &'e Expr, is_and: bool, parts: &mut Vec<&'e Expr>) {
        match (&expr.op, is_and) {
            _ if self.fold(expr).is_some() => {}
            (Op::And(both), true) | (Op::Or(both), false) => {
                both.iter().for_each(|part| self.parts(part, is_and, parts))
            }
            _ => parts.push(expr),
        }
    }

    fn open_parts<'e>(&self, expr: &'e Expr) -> Vec<&'e Expr> {
        let mut parts = Vec::new();
        self.parts(expr, matches!(expr.op, Op::And(_)), &mut parts);
        parts
    }

    fn junction(&self, expr: &Expr, holds: bool) -> String {
        let joint = if matches!(expr.op, Op::And(_)) == holds { " and " } else { " or " };
        match self.open_parts(expr)[..] {
            [only] => self.condition(only, holds),
            ref parts => {
                let words = parts.iter().enumerate().map(|(index, part)| {
                    let text = self.part(part, holds);
                    // What follows would seem to belong to the selection's own condition.
                    let runs_on = index + 1 < parts.len() && unbracketed(&text).contains(" where ");
                    if runs_on { format!("({text})") } else { text }
                });
                words.collect::<Vec<_>>().join(joint)
            }
        }
    }

    /// A condition that can stand beside others.
    fn part(&self, expr: &Expr, holds: bool) -> String {
        match &expr.op {
            Op::Not(inner) => self.part(inner, !holds),
            Op::And(_) | Op::Or(_) if self.fold(expr).is_none() => {
                match self.open_parts(expr)[..] {
                    [only] => self.part(only, holds),
                    _ => format!("({})", self.condition(expr, holds)),
                }
            }
            _ => self.condition(expr, holds),
        }
    }

    fn comparison(&self, comparison: Comparison, [left, right]: &[Expr; 2]) -> String {
        let is_equal = comparison == Comparison::Equal;
        if left.ty == Type::Bool {
            let [left, right] = [left, right].map(|it| self.condition(it, true));
            let how_many = if is_equal { "both or neither" } else { "just one" };
            return format!("{how_many} of these is so: {left}; {right}");
        }
        if left.ty.is_optional() && self.fold(right) == Some(NONE) {
            return match &left.op {
                Op::Builtin(Builtin::PlaceOf | Builtin::Table(Geometry::Centre), unit)
                    if unit.len() == 1 =>
                {
                    let whereabouts = if is_equal { "off" } else { "on" };
                    format!("{} is {whereabouts} the map", self.operand(&unit[0]))
                }
                Op::Field(Slot { field, of: Some(owner) }) => {
                    let (owner, name) = (self.operand(owner), self.term(self.program[*field].rule));
                    format!("{owner} has {} {name}", if is_equal { "no" } else { "some" })
                }
                _ if is_equal => format!("{} does not exist", self.operand(left)),
                _ => format!("{} exists", self.operand(left)),
            };
        }
        let relation = match comparison {
            Comparison::Less => "is less than",
            Comparison::Equal => "is",
            Comparison::LessOrEqual => "is at most",
            Comparison::Greater => "is more than",
            Comparison::NotEqual => "is not",
            Comparison::GreaterOrEqual => "is at least",
        };
        let limit = self.value(right);
        let limit = limit.trim_end_matches('+');
        match &left.op {
            Op::Builtin(Builtin::Distance | Builtin::Table(Geometry::Gap(..)), ends)
                if ends.len() == 2 =>
            {
                let [from, to] = [0, 1].map(|end| self.operand(&ends[end]));
                format!("{from} {relation} {limit} from {to}")
            }
            _ => format!("{} {relation} {limit}", self.operand(left)),
        }
    }

    /// A definition whose name starts with a verb reads as a sentence about its first value.
    fn claim(&self, function: FunctionId, arguments: &[Expr], holds: bool) -> String {
        let rule = self.program[function].rule;
        let name = self.term(rule).replace('`', "");
        let mut values = arguments.iter().map(|it| self.operand(it));
        if let Some((verb @ ("is" | "can" | "may" | "has"), rest)) = name.split_once(' ')
            && let Some(subject) = values.next()
        {
            let not = if holds { "" } else { " not" };
            let verb = format!("{verb}{not}").replace("can not", "cannot");
            let others = listed(values, "and");
            let others = if others.is_empty() { others } else { format!(" ({others})") };
            return format!("{subject} `{verb} {rest}`{others}");
        }
        format!("{}{}", if holds { "" } else { "not " }, self.call(rule, arguments))
    }

    fn test(&self, builtin: Builtin, arguments: &[Expr], holds: bool) -> String {
        let is = if holds { "is" } else { "is not" };
        let pattern = match builtin {
            Builtin::IsOver => format!("the game {is} over"),
            Builtin::EndedBy(id) => {
                format!("the ending {is} “{}”", self.program.name(self.program[id].rule))
            }
            Builtin::KnowsSecret(id) => format!("`{}` {is} known", spaced(&self.program[id].name)),
            Builtin::IsRemoved => format!("#0 {is} out of play"),
            Builtin::IsMasked => format!("#0 {is} masked"),
            Builtin::IsHidden => format!("#0 {is} hidden"),
            Builtin::IsKnown => format!("#0 {is} identified"),
            Builtin::Sees | Builtin::Table(Geometry::Sees) => format!("#1 {is} in sight of #0"),
            Builtin::Table(Geometry::Inside) => format!("#0 {is} in #1"),
            Builtin::Table(Geometry::InArc) => format!("#2 {is} in the front #1° of #0"),
            Builtin::Table(Geometry::CanStand(_)) => format!("#0 {is} able to stand at #1"),
            _ => format!("{} {is} so", self.builtin(builtin, arguments)),
        };
        self.filled(&pattern, arguments)
    }
}
