//! What can be told of a condition without looking for any unit.

use scn_diagnostic::Span;

use super::Analysis;
use crate::*;

/// How many definitions are looked into for one condition.
const MAX_CALLS: usize = 64;

/// A test which, if it passes, settles a condition wherever the units are.
#[derive(Debug)]
pub enum Certainty<'a> {
    /// This part comes out so.
    Is(&'a Expr, bool),
    Both(Box<[Self; 2]>),
    Either(Box<[Self; 2]>),
    /// There may be such a test inside this call, where it cannot be made by itself.
    Buried(Span),
}

impl<'a> Certainty<'a> {
    /// Those that are neither `Both` nor `Either`.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Both(two) | Self::Either(two) => two.iter().flat_map(Self::parts).collect(),
            Self::Is(..) | Self::Buried(_) => vec![self],
        }
    }

    fn both(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        Some(Self::Both(Box::new([a?, b?])))
    }

    fn either(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        match (a, b) {
            (Some(a), Some(b)) => Some(Self::Either(Box::new([a, b]))),
            (a, b) => a.or(b),
        }
    }
}

impl Analysis {
    /// When a condition is sure to hold. None if that always depends on some unit.
    pub fn apart_from_units<'a>(
        &self,
        program: &'a Program,
        condition: &'a Expr,
    ) -> Option<Certainty<'a>> {
        Splitter { analysis: self, program, calls: 0 }.split(condition, true)
    }
}

struct Splitter<'s, 'a> {
    analysis: &'s Analysis,
    program: &'a Program,
    calls: usize,
}

impl<'a> Splitter<'_, 'a> {
    fn split(&mut self, condition: &'a Expr, holds: bool) -> Option<Certainty<'a>> {
        if !self.looks_for_units(condition) {
            return Some(Certainty::Is(condition, holds));
        }
        match &condition.op {
            Op::Not(inner) => self.split(inner, !holds),
            Op::And(two) | Op::Or(two) => {
                let needs_both = matches!(condition.op, Op::And(_)) == holds;
                let join = if needs_both { Certainty::both } else { Certainty::either };
                join(self.split(&two[0], holds), self.split(&two[1], holds))
            }
            Op::If(parts) if !self.looks_for_units(&parts[0]) => {
                let [yes, no] = [(true, &parts[1]), (false, &parts[2])].map(|(is, branch)| {
                    Certainty::both(Some(Certainty::Is(&parts[0], is)), self.split(branch, holds))
                });
                Certainty::either(yes, no)
            }
            Op::Call(function, given) if !given.iter().any(|it| self.looks_for_units(it)) => {
                self.calls += 1;
                match &self.program[*function].body {
                    FunctionBody::Value(body) if self.calls <= MAX_CALLS => {
                        self.split(body, holds).map(|_| Certainty::Buried(condition.span))
                    }
                    _ => Some(Certainty::Buried(condition.span)),
                }
            }
            _ => None,
        }
    }

    /// A field is what it is, even if a modifier of it counts the units nearby.
    fn looks_for_units(&self, expr: &Expr) -> bool {
        let mut looks = false;
        expr.walk(&mut |node| {
            looks |= !matches!(node, Node::Expr(Expr { op: Op::Field(_), .. }))
                && self.analysis.of_node(self.program, node).contains(Effects::READS_UNITS);
        });
        looks
    }
}
