//! Rows that overlap, that an earlier row hides, or that no dice reach.

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::*;

use super::bands::Scale;
use super::headings::{Heading, Headings};
use crate::scenario::Scenario;
use crate::survey::Facts;
use crate::values::Values;

pub fn check(scenario: &Scenario<'_>, tables: &[Headings<'_>], facts: &Facts) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for table in tables {
        let is_own = scenario.owns(scenario.span(table.rule));
        if !(is_own || !scenario.has_own_files() || facts.live.contains(&table.rule)) {
            continue;
        }
        let scale = Scale::of(scenario, table, facts);
        let cover = |row: &Heading<'_>| scale.matched(scenario, row, &[]);
        let rows =
            Rows { scenario, table, scale: &scale, covers: table.rows.iter().map(cover).collect() };
        let mut taken = Values::default();
        for (index, row) in table.rows.iter().enumerate() {
            let unrolled = || rows.never_rolled(index, facts).filter(|_| is_own);
            findings.extend(
                (rows.backwards(index))
                    .or_else(|| rows.hidden(index, &taken))
                    .or_else(|| rows.overlap(index, &taken))
                    .or_else(unrolled),
            );
            if let (Some(cover), None) = (&rows.covers[index], row.when) {
                taken.add(cover);
            }
        }
    }
    findings
}

struct Rows<'a> {
    scenario: &'a Scenario<'a>,
    table: &'a Headings<'a>,
    scale: &'a Scale<'a>,
    /// By row: what it matches, unless that depends on options or on play.
    covers: Vec<Option<Values>>,
}

impl Rows<'_> {
    fn span(&self, row: usize) -> Span {
        self.scenario.span(self.table.rows[row].rule)
    }

    fn backwards(&self, row: usize) -> Option<Diagnostic> {
        self.covers[row].as_ref().filter(|cover| cover.is_empty())?;
        let warning = Diagnostic::warning(Code::NeverRolled, "nothing is in this range");
        Some(warning.at(self.span(row)).hint("write the lower number first"))
    }

    /// The earlier rows that take some of these values whenever they come up.
    fn takers(&self, row: usize, values: &Values) -> impl Iterator<Item = usize> {
        (0..row).filter(move |&earlier| {
            self.table.rows[earlier].when.is_none()
                && self.covers[earlier].as_ref().is_some_and(|cover| cover.meets(values))
        })
    }

    fn hidden(&self, row: usize, taken: &Values) -> Option<Diagnostic> {
        let (rows, cover) = (&self.table.rows, self.covers[row].as_ref());
        let is_within = |other: &Values| cover.is_some_and(|it| it.without(other).is_empty());
        let hides = |&earlier: &usize| {
            let is_wider = rows[earlier].patterns.is_empty()
                || self.covers[earlier].as_ref().is_some_and(is_within);
            is_wider && rows[earlier].when.is_none_or(|when| self.follows(when, rows[row].when))
        };
        let hiders: Vec<usize> = match (0..row).find(hides) {
            Some(earlier) => vec![earlier],
            // An `else` after rows for everything does no harm.
            None if is_within(taken) && !rows[row].patterns.is_empty() => {
                self.takers(row, cover?).collect()
            }
            None => return None,
        };
        let line = self.table.axis.line();
        let warning = Diagnostic::warning(Code::HiddenRow, format!("this {line} never applies"))
            .at(self.span(row))
            .hint(format!(
                "the first {line} that matches applies, so put the narrower {line} first"
            ));
        Some(
            hiders
                .iter()
                .take(3)
                .fold(warning, |it, &row| it.label(self.span(row), "this comes first")),
        )
    }

    /// Whether a condition is sure to hold if another does.
    fn follows(&self, condition: &Expr, given: Option<&Expr>) -> bool {
        let Some(given) = given else { return false };
        let is_same = |a: &Expr, b: &Expr| is_same(self.scenario, a, b);
        match (&condition.op, &given.op) {
            (Op::And(both), _) => both.iter().all(|part| self.follows(part, Some(given))),
            (_, Op::And(both)) => both.iter().any(|part| self.follows(condition, Some(part))),
            _ if is_same(condition, given) => true,
            (Op::Or(both), _) => both.iter().any(|part| self.follows(part, Some(given))),
            (Op::Is(a, wide), Op::Is(b, narrow)) => {
                is_same(a, b) && self.scenario.program.is_a(*narrow, *wide)
            }
            (Op::Compare(wide, a), Op::Compare(narrow, b)) if a[0].ty != Type::Fraction => {
                let passing = |test: Comparison, limit: &Expr| {
                    let limit = self.scenario.program.constant(limit, &[])?;
                    Some(Values::any().that_are(test, &Values::one(limit)))
                };
                let both = passing(*wide, &a[1]).zip(passing(*narrow, &b[1]));
                is_same(&a[0], &b[0])
                    && both.is_some_and(|(wide, narrow)| narrow.without(&wide).is_empty())
            }
            _ => false,
        }
    }

    /// A limit that is written in a row, but that an earlier row takes. Rows such as `..2` and
    /// `..4` rely on their order, and bands of lengths may share an end.
    fn overlap(&self, row: usize, taken: &Values) -> Option<Diagnostic> {
        let cover = self.covers[row].as_ref()?;
        let mut shared = cover.and(taken);
        if self.scale.is_continuous {
            shared = Values::of_runs(shared.runs().filter(|(low, high)| low < high));
        }
        let limits = self.table.rows[row].limits();
        let mut limits = limits.filter_map(|it| self.scale.point(self.scenario, it, &[]));
        limits.find(|&limit| shared.contains(limit))?;
        let (line, shared_values) = (self.table.axis.line(), self.scale.listed(&shared));
        let message = format!("this {line} overlaps an earlier one at {shared_values}");
        let warning = Diagnostic::warning(Code::Overlap, message).at(self.span(row)).hint(format!(
            "only the first {line} that matches applies; give each value to one {line}"
        ));
        let takers = self.takers(row, &shared).take(3);
        Some(takers.fold(warning, |it, row| it.label(self.span(row), "this comes first")))
    }

    fn never_rolled(&self, row: usize, facts: &Facts) -> Option<Diagnostic> {
        let by = self.table.by?;
        let lookup = facts.lookups.get(&by.span).filter(|lookup| lookup.is_rolled)?;
        let possible = self.scale.domain(&lookup.possible);
        self.covers[row]
            .as_ref()
            .filter(|cover| !cover.meets(&possible) && !possible.is_empty())?;
        let line = self.table.axis.line();
        Some(
            Diagnostic::warning(Code::NeverRolled, format!("this {line} can never be rolled"))
                .at(self.span(row))
                .label(by.span, format!("this gives {}", self.scale.listed(&possible)))
                .hint(format!("change the {line} or the dice")),
        )
    }
}

/// Whether two values are written alike. A conversion has the span of what it converts.
fn is_same(scenario: &Scenario<'_>, a: &Expr, b: &Expr) -> bool {
    let words = |expr: &Expr| scenario.text(expr.span).split_whitespace();
    a.ty == b.ty
        && std::mem::discriminant(&a.op) == std::mem::discriminant(&b.op)
        && words(a).eq(words(b))
}
