//! Gaps between the rows of a table.

use scn_diagnostic::{Code, Diagnostic, join_or};
use scn_ir::*;

use super::headings::{Axis, Heading, Headings};
use crate::scenario::Scenario;
use crate::survey::{Facts, Lookup};
use crate::values::Values;

/// Fractions are measured in steps of which all the usual ones are a whole number.
const STEPS_IN_ONE: i64 = 720_720_000;

const MAX_LISTED: usize = 6;

pub fn check(
    scenario: &Scenario<'_>,
    tables: &[Headings<'_>],
    facts: &Facts,
    options: &[i64],
) -> Vec<Diagnostic> {
    let gap = |table: &Headings<'_>| {
        let by = table.by?;
        let (lookup, scale) = (facts.lookups.get(&by.span)?, Scale::of(scenario, table, facts));
        let rows = table.rows.iter().filter(|row| {
            row.when.is_none_or(|when| scenario.program.constant(when, options) != Some(0))
        });
        let (bands, others): (Vec<_>, Vec<_>) = rows.partition(|row| !row.patterns.is_empty());
        let mut covered = Values::default();
        for row in &bands {
            covered.add(&scale.matched(scenario, row, options)?);
        }
        let has_ranges = (bands.iter().flat_map(|row| row.patterns))
            .any(|pattern| matches!(pattern, Pattern::Between(..)));
        let missed = match (others.is_empty(), table.must_match) {
            // Modifiers take a die beyond its faces, by more than a survey can be sure of.
            (true, true) if table.axis != Axis::Only && lookup.is_rolled && scale.is_number() => {
                scale.domain(&lookup.possible).without(&covered)
            }
            (true, true) => scale.unmatched(&covered, lookup),
            (true, false) if has_ranges && scale.is_continuous => scale.between(&covered, lookup),
            (false, _) if has_ranges => scale.slivers(&covered, lookup),
            _ => return None,
        };
        let (name, values) = (scenario.program.name(table.rule), scale.listed(&missed));
        let line = table.axis.line();
        let (message, hint) = match others.is_empty() {
            true => (
                format!("`{name}` has no {line} for {values}"),
                format!("widen a {line}, or add one"),
            ),
            false => (
                format!("no band of `{name}` takes {values}"),
                format!("it falls to the last {line}"),
            ),
        };
        let is_open_ended = missed.contains(i64::MIN) || missed.contains(i64::MAX);
        let hint = match is_open_ended {
            true => format!("let the outermost {line}s take all beyond them, as in `..1` and `6+`"),
            false => hint,
        };
        let warning = Diagnostic::warning(Code::Gap, message).at(by.span);
        let (low, _) = missed.limits()?;
        let edge = bands.iter().find(|row| {
            scale
                .matched(scenario, row, options)
                .is_some_and(|it| it.contains(low.saturating_sub(1)))
        });
        let warning =
            edge.into_iter().filter(|_| scale.is_number()).fold(warning, |warning, row| {
                warning.label(scenario.span(row.rule), "the gap starts after this")
            });
        Some(match scale.is_continuous {
            true => warning
                .hint("write each band by its upper limit alone, as in `..6in` and then `..12in`"),
            false => warning.hint(hint),
        })
    };
    tables.iter().filter_map(gap).collect()
}

/// The line on which a table's rows lie.
pub struct Scale<'a> {
    program: &'a Program,
    ty: &'a Type,
    /// There are values between any two that can be written.
    pub is_continuous: bool,
}

impl<'a> Scale<'a> {
    pub fn of(scenario: &Scenario<'a>, table: &Headings<'a>, facts: &Facts) -> Self {
        let (program, ty) = (scenario.program, table.by.map_or(&Type::Nothing, |by| &by.ty));
        let is_continuous = match table.by {
            Some(by) if *ty == Type::Fraction => {
                let limits = table.rows.iter().flat_map(Heading::limits);
                limits.chain([by]).any(|expr| divides(program, facts, expr, 0))
            }
            _ => *ty == Type::Length,
        };
        Self { program, ty, is_continuous }
    }

    fn is_number(&self) -> bool {
        matches!(self.ty, Type::Int | Type::Target | Type::Length | Type::Fraction)
    }

    fn steps(&self) -> i64 {
        if self.is_continuous { STEPS_IN_ONE } else { 1 }
    }

    fn place(&self, value: i64) -> i64 {
        if *self.ty != Type::Fraction {
            return value;
        }
        let (numerator, denominator) = Fraction::unpack(value).parts();
        numerator * self.steps() / denominator
    }

    pub fn point(&self, scenario: &Scenario<'_>, limit: &Expr, options: &[i64]) -> Option<i64> {
        scenario.program.constant(limit, options).map(|value| self.place(value))
    }

    /// A survey's values, on this scale.
    pub fn domain(&self, values: &Values) -> Values {
        match self.ty {
            Type::Fraction => values.listed(1000).map_or(Values::any(), |all| {
                all.into_iter().map(|value| self.place(value)).collect()
            }),
            Type::Enum(_) | Type::Side | Type::Kind => values.without(&Values::one(NONE)),
            _ => values.clone(),
        }
    }

    /// What a row's patterns match, if that is the same throughout a game.
    pub fn matched(
        &self,
        scenario: &Scenario<'_>,
        row: &Heading<'_>,
        options: &[i64],
    ) -> Option<Values> {
        let limit = |limit: &Option<Expr>, open: i64| {
            limit.as_ref().map_or(Some(open), |limit| self.point(scenario, limit, options))
        };
        let mut all = if row.patterns.is_empty() { Values::any() } else { Values::default() };
        for pattern in row.patterns {
            all.add(&match pattern {
                Pattern::Equal(value) => Values::one(self.point(scenario, value, options)?),
                Pattern::Between(low, high) => {
                    Values::between(limit(low, i64::MIN)?, limit(high, i64::MAX)?)
                }
                Pattern::Kind(kind) => scenario.family(*kind).clone(),
            });
        }
        Some(all)
    }

    /// Beyond the outermost rows only what is known to come up counts, since an author often knows
    /// of limits that a survey does not.
    fn unmatched(&self, covered: &Values, lookup: &Lookup) -> Values {
        let certain = self.domain(&lookup.certain);
        let certain = if certain.is_exact { certain } else { Values::default() };
        match self.ty {
            Type::Enum(_) | Type::Bool => self.domain(&lookup.possible).without(covered),
            Type::Side | Type::Kind => certain.without(covered),
            _ if self.is_number() => certain.without(covered).or(&self.between(covered, lookup)),
            _ => Values::default(),
        }
    }

    fn between(&self, covered: &Values, lookup: &Lookup) -> Values {
        let Some((low, high)) = covered.limits() else { return Values::default() };
        Values::between(low, high).without(covered).and(&self.domain(&lookup.possible))
    }

    /// Where one band of lengths ends at 5in and the next starts at 6in, an `else` is not meant
    /// for what lies between.
    fn slivers(&self, covered: &Values, lookup: &Lookup) -> Values {
        let between = self.between(covered, lookup);
        let is_sliver = |(low, high): &(i64, i64)| (1..INCH).contains(&high.saturating_sub(*low));
        Values::of_runs(between.runs().filter(|run| *self.ty == Type::Length && is_sliver(run)))
    }

    /// "3, 5 to 7 or 12 and more".
    pub fn listed(&self, values: &Values) -> String {
        let show = |value: i64| match self.ty {
            Type::Fraction => {
                Fraction::new(value, self.steps()).unwrap_or(Fraction::ZERO).to_string()
            }
            Type::Target => value.to_string(),
            ty => scn_engine::show_plain(self.program, ty, value),
        };
        let run = |(low, high): (i64, i64)| match (low, high) {
            _ if low == high => show(low),
            (i64::MIN, _) => format!("{} or less", show(high)),
            (_, i64::MAX) => format!("{} or more", show(low)),
            // A gap starts one step past the end of a band.
            _ if self.is_continuous && low.rem_euclid(10) == 1 && high.rem_euclid(10) == 9 => {
                format!("anything between {} and {}", show(low - 1), show(high + 1))
            }
            _ => format!("{} to {}", show(low), show(high)),
        };
        let mut parts: Vec<String> = match self.is_number() {
            true => values.runs().take(MAX_LISTED + 1).map(run).collect(),
            false => (values.runs().flat_map(|(low, high)| low..=high).take(MAX_LISTED + 1))
                .map(|value| format!("`{}`", show(value)))
                .collect(),
        };
        if let Some(last) = parts.get_mut(MAX_LISTED) {
            "others".clone_into(last);
        }
        join_or(parts)
    }

    pub fn plain(program: &'a Program, ty: &'a Type) -> Self {
        Self { program, ty, is_continuous: matches!(ty, Type::Length | Type::Fraction) }
    }
}

/// Whether a fraction is seen to be more than a whole number in disguise.
fn divides(program: &Program, facts: &Facts, expr: &Expr, depth: usize) -> bool {
    let divides = |expr| divides(program, facts, expr, depth + 1);
    match &expr.op {
        _ if expr.ty != Type::Fraction || depth > 12 => false,
        Op::Const(value) => Fraction::unpack(*value).parts().1 > 1,
        Op::Math(Math::Ratio, pair) => pair[1].op != Op::Const(1),
        Op::Math(Math::DivideFractions, _) => true,
        Op::Math(_, pair) => pair.iter().any(divides),
        Op::If(parts) => parts[1..].iter().any(divides),
        Op::Builtin(Builtin::Score, _) => facts.awards.iter().any(|award| award.may_be_fraction),
        Op::Call(function, _) => {
            matches!(&program[*function].body, FunctionBody::Value(value) if divides(value))
        }
        _ => false,
    }
}
