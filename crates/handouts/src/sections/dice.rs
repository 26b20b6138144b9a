//! Rolls, tables and random events, with their exact chances where play has no bearing on them.

use maud::{Markup, html};
use num_rational::BigRational;
use num_traits::ToPrimitive as _;
use scn_ir::*;
use scn_playtest::odds::Odds;

use super::details::function_steps;
use super::tabulated;
use crate::layout::{inline, section, steps, table};
use crate::sheet::Sheet;
use crate::survey::About;
use crate::words::{Words, capitalised, spaced};

/// A roll with more results than this is not worth a table.
const MOST_RESULTS: usize = 24;
/// A longer fraction means nothing to a reader.
const LONGEST_FRACTION: usize = 11;

pub fn tables(sheet: Sheet<'_>) -> Markup {
    let program = sheet.program;
    let functions = program.functions.iter().filter(|function| {
        matches!(program[function.rule].class, RuleClass::Roll | RuleClass::Table)
            && sheet.shows(function.rule)
    });
    let body = html! {
        @for function in functions { (roll(sheet, function)) }
        @for handler in program.handlers.iter().filter(|handler| sheet.shows(handler.rule)) {
            @if let Reaction::RandomEvent(events) = &handler.reaction {
                @let (occasion, words) = sheet.words().occasion(handler);
                @let result = |block: &Block| match &words.steps(block, true)[..] {
                    [] => html! { "Nothing happens" },
                    list => steps(list),
                };
                @let rows = rows(sheet, &words, handler.rule, events, result);
                (sheet.entry(handler.rule, &sheet.title(handler.rule), &occasion, &rows))
            }
        }
    };
    section("Dice and tables", body)
}

fn roll(sheet: Sheet<'_>, function: &Function) -> Markup {
    let (rule, words) = (function.rule, sheet.words().with_parameters(&function.parameters));
    let body = match &function.body {
        FunctionBody::Table(results) => {
            rows(sheet, &words, rule, results, |value| inline(&capitalised(&words.of(value))))
        }
        FunctionBody::Matrix(matrix) => {
            let odds = row_odds(sheet, rule, &matrix.rows);
            let of_row = odds.map(|odds| move |index| chance_of_row(odds, index));
            tabulated::matrix(sheet, rule, of_row.as_ref().map(|it| it as _))
        }
        _ => html! { (steps(&function_steps(&words, function))) (spread(sheet, function)) },
    };
    sheet.entry(rule, &sheet.title(rule), &super::details::given(&words), &body)
}

/// The odds of a roll that leans on a secret rule would give that rule away.
fn is_understood<'a>(sheet: Sheet<'a>, mut unread: Vec<Node<'a>>) -> bool {
    let mut called = Vec::new();
    while let Some(node) = unread.pop() {
        if !sheet.program.vocabulary().has_node(node) {
            return false;
        }
        if let Node::Expr(Expr { op: Op::Call(function, _), .. }) = node
            && !called.contains(function)
        {
            called.push(*function);
            sheet.program[*function].walk(&mut |node| unread.push(node));
        }
    }
    true
}

fn spread(sheet: Sheet<'_>, function: &Function) -> Markup {
    let mut nodes = Vec::new();
    function.walk(&mut |node| nodes.push(node));
    let odds = sheet.facts.answers.odds(About::Roll(function.rule));
    let odds = odds.filter(|it| it.outcomes.len() <= MOST_RESULTS && is_understood(sheet, nodes));
    let rows = odds.iter().flat_map(|odds| &odds.outcomes).map(|outcome| {
        let value = match outcome.value.as_str() {
            "true" => "yes".to_owned(),
            "false" => "no".to_owned(),
            value => spaced(value),
        };
        html! { td { (value) } (chance(Some(&outcome.chance))) }
    });
    table(&["Result", "Chance"], rows)
}

fn rows<T>(
    sheet: Sheet<'_>,
    words: &Words<'_>,
    rule: RuleId,
    results: &Table<T>,
    result: impl Fn(&T) -> Markup,
) -> Markup {
    let odds = row_odds(sheet, rule, results);
    let live = results.rows.iter().enumerate().filter(|(_, row)| sheet.is_live(row.rule));
    let rows = live.map(|(index, row)| {
        html! {
            td.key { (inline(&words.heading(row))) }
            td { (result(&row.result)) }
            @if let Some(odds) = odds { (chance_of_row(odds, index)) }
        }
    });
    let by = results.by.as_ref().map_or("Case".to_owned(), |by| words.of(by));
    let by = by.strip_prefix("the ").map_or(by.clone(), capitalised);
    let headings = [by.as_str(), "Result", "Chance"];
    table(&headings[..if odds.is_some() { 3 } else { 2 }], rows)
}

/// Which row applies, if play has no bearing on that.
fn row_odds<'a, T>(sheet: Sheet<'a>, rule: RuleId, table: &Table<T>) -> Option<&'a Odds> {
    let mut nodes = Vec::new();
    let inputs = table.by.iter().chain(table.rows.iter().flat_map(|row| &row.when));
    inputs.for_each(|expr| expr.walk(&mut |node| nodes.push(node)));
    sheet.facts.answers.odds(About::Row(rule)).filter(|_| is_understood(sheet, nodes))
}

fn chance_of_row(odds: &Odds, index: usize) -> Markup {
    let outcome = odds.outcomes.iter().find(|it| it.value == index.to_string());
    chance(outcome.map(|outcome| &outcome.chance))
}

fn chance(chance: Option<&BigRational>) -> Markup {
    let exact = chance.map(BigRational::to_string).filter(|it| it.len() <= LONGEST_FRACTION);
    let percent = match chance.map(|it| 100.0 * it.to_f64().unwrap_or(0.0)) {
        None => "never".to_owned(),
        Some(tiny) if tiny < 0.05 => "<0.1%".to_owned(),
        Some(share) => format!("{share:.1}%"),
    };
    html! { td.figure { @if let Some(exact) = exact { (exact) " " } span.faint { (percent) } } }
}
