//! The exact odds of the dice under the cursor.

use std::sync::Arc;

use num_rational::BigRational;
use num_traits::ToPrimitive as _;
use scn_compile::Request;
use scn_compile::index::{Mention, Sort};
use scn_diagnostic::{Code, Diagnostic, Span};
use scn_engine::Rules;
use scn_ir::MAX_EXPLOSIONS;
use scn_playtest::odds::{self, Odds};

use super::markup::Paragraph;
use crate::workspace::File;

/// A longer chart is cut down to its likeliest stretch.
const MAX_ROWS: usize = 24;
const MAX_FRACTION_WIDTH: usize = 20;
const BAR_WIDTH: f64 = 16.0;

/// Of the whole expression round the cursor, as far as it is constant, and then of its dice alone.
pub fn around(file: &File, offset: usize) -> Option<(Span, Vec<Paragraph>)> {
    let mut spans = file.index().throws.clone();
    spans.retain(|span| span.file == file.id && (span.start..span.end).contains(&(offset as u32)));
    spans.retain(|&span| is_constant(file, span));
    spans.sort_by_key(|span| span.end - span.start);
    let (&inner, outer) = spans.split_first()?;
    let mut paragraphs = match odds_of(file, inner) {
        Ok(paragraphs) => paragraphs?,
        // Whatever holds these dice would take longer still.
        Err(why) => return Some((inner, vec![why])),
    };
    let is_wider = |span: &&Span| bare(file, **span) != bare(file, inner);
    let Some(&whole) = outer.last().filter(is_wider) else { return Some((inner, paragraphs)) };
    let wider = odds_of(file, whole).unwrap_or_else(|why| Some(vec![why]));
    paragraphs.splice(..0, wider.into_iter().flatten());
    Some((whole, paragraphs))
}

/// Of a roll or a table that takes no values, where it is declared.
pub fn of_declared(file: &File, name: Span) -> Vec<Paragraph> {
    odds_of(file, name).unwrap_or_else(|why| Some(vec![why])).unwrap_or_default()
}

fn names_in(file: &File, span: Span) -> impl Iterator<Item = &Mention> {
    let mentions = file.index().mentions.iter().filter(move |m| m.span.file == span.file);
    mentions.filter(move |mention| (span.start..span.end).contains(&mention.span.start))
}

fn is_constant(file: &File, span: Span) -> bool {
    names_in(file, span).all(|mention| {
        let sort = file.index().symbols[mention.symbol].sort;
        !matches!(sort, Sort::Local | Sort::Variable | Sort::Track)
    })
}

fn text(file: &File, span: Span) -> &str {
    file.analysis.compilation.sources[span.file as usize].slice(span)
}

fn bare(file: &File, span: Span) -> &str {
    text(file, span).trim_matches(['(', ')'])
}

/// None if it has no odds by itself, and an error if they are too much work.
fn odds_of(file: &File, span: Span) -> Result<Option<Vec<Paragraph>>, Paragraph> {
    // Plain dice need no scenario, so they have odds even while it has errors.
    let has_names = names_in(file, span).next().is_some();
    let (odds, assumed) = match work_out(file, text(file, span), has_names) {
        Some(Ok(found)) if found.0.outcomes.len() > 1 || file.index().throws.contains(&span) => {
            found
        }
        Some(Err(fault)) if fault.code == Code::TooBig => {
            return Err(Paragraph::Prose(format!("No odds: {}.", fault.message)));
        }
        _ => return Ok(None),
    };
    let written: Vec<&str> = text(file, span).split_whitespace().collect();
    let mut lines = vec![written.join(" ")];
    lines.extend(chart(&odds));
    let notes = [
        odds.explodes.then(|| format!("A die explodes at most {MAX_EXPLOSIONS} times.")),
        has_names.then(|| "With the default options.".to_owned()),
        odds::assuming(&assumed),
    ];
    let chart = Paragraph::Chart(lines.join("\n"));
    Ok(Some([chart].into_iter().chain(notes.into_iter().flatten().map(Paragraph::Prose)).collect()))
}

/// Odds, and what they assume.
type Found = (Odds, Vec<String>);

fn work_out(file: &File, text: &str, in_scenario: bool) -> Option<Result<Found, Box<Diagnostic>>> {
    let entry = in_scenario.then(|| file.analysis.name(0));
    let with_tests = in_scenario && scn_compile::test_stem(file.name()).is_some();
    let request = Request { entry, with_tests, expression: Some(text), ..Request::default() };
    let compiled = scn_compile::compile(request, &file.analysis.compilation.sources);
    let (program, function) = compiled.program.zip(compiled.expression)?;
    let options = program.default_options();
    Some(
        Rules::for_brief_use(Arc::new(program), options)
            .and_then(|rules| odds::after_setup(rules, function)),
    )
}

fn chart(odds: &Odds) -> Vec<String> {
    let number = |ratio: &BigRational| ratio.to_f64().unwrap_or(0.0);
    let chances: Vec<f64> = odds.outcomes.iter().map(|outcome| number(&outcome.chance)).collect();
    let peak = chances.iter().copied().fold(0.0, f64::max);
    let likeliest = chances.iter().position(|&chance| chance == peak).unwrap_or(0);
    let first = likeliest.saturating_sub(MAX_ROWS / 2).min(chances.len().saturating_sub(MAX_ROWS));
    let shown = first..chances.len().min(first + MAX_ROWS);

    let outcomes = &odds.outcomes[shown.clone()];
    let has_order = odds.has_order();
    let fractions: Vec<String> =
        outcomes.iter().map(|outcome| outcome.chance.to_string()).collect();
    let exact = fractions.iter().map(String::len).max().filter(|&most| most <= MAX_FRACTION_WIDTH);
    let width = outcomes.iter().map(|outcome| outcome.value.chars().count()).max().unwrap_or(0);
    let mut rows = Vec::new();
    for ((outcome, fraction), at) in outcomes.iter().zip(fractions).zip(shown) {
        let mut row = format!("  {:>width$}", outcome.value);
        row.extend(exact.map(|width| format!("  {fraction:>width$}")));
        row += &format!("  {:>7}", odds::percent(chances[at]));
        if has_order {
            row += &format!("  {:>7} or more", odds::percent(chances[at..].iter().sum()));
        }
        let bar = "█".repeat((chances[at] / peak * BAR_WIDTH).round() as usize);
        rows.push(format!("{row}  {bar}").trim_end().to_owned());
    }
    if let [low, .., high] = odds.outcomes.as_slice()
        && chances.len() > MAX_ROWS
    {
        let (count, low, high) = (chances.len(), &low.value, &high.value);
        rows.push(format!("{MAX_ROWS} of the {count} results from {low} to {high}"));
    }
    rows.extend(
        odds.mean.as_ref().filter(|_| has_order).map(|mean| format!("Mean {:.2}", number(mean))),
    );
    rows
}
