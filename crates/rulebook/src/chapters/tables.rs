//! Rolls, tables and random events, with their exact chances where play has no bearing on them.

use num_traits::ToPrimitive as _;
use scn_ir::*;
use scn_playtest::odds::{Odds, Outcome};

use crate::book::{Entry, Tabulation};
use crate::reading::Reading;
use crate::survey::About;

/// A roll with more results than this is not worth a table.
const MOST_RESULTS: usize = 24;

pub fn entries(reading: Reading<'_>) -> Vec<Entry> {
    let program = reading.program;
    let functions = (0..program.functions.len()).map(FunctionId::new).filter(|&id| {
        let rule = program[id].rule;
        matches!(program[rule].class, RuleClass::Roll | RuleClass::Table) && reading.shows(rule)
    });
    let mut entries: Vec<Entry> = functions.map(|id| function(reading, id)).collect();
    for handler in program.handlers.iter().filter(|handler| reading.shows(handler.rule)) {
        let Reaction::RandomEvent(events) = &handler.reaction else { continue };
        let is_each_turn = handler.event == Happening::TurnStart.id()
            && handler.when.iter().all(|when| reading.folder().value(when) == Some(1));
        let note = is_each_turn.then(|| "at the start of each turn".to_owned());
        let table =
            one_axis(reading, &[], handler.rule, events, |block| what_is_said(reading, block));
        entries.push(Entry { table, ..reading.entry(handler.rule, note) });
    }
    entries.retain(Entry::says_something);
    entries
}

fn function(reading: Reading<'_>, id: FunctionId) -> Entry {
    let Function { rule, parameters, body, .. } = &reading.program[id];
    let labeller = reading.labeller(parameters);
    let table = match body {
        FunctionBody::Table(table) => {
            one_axis(reading, parameters, *rule, table, |it| labeller.value(it))
        }
        FunctionBody::Matrix(matrix) => two_axes(reading, labeller, *rule, matrix),
        FunctionBody::Value(_) | FunctionBody::Block(_) => spread(reading, id),
    };
    let formula = match body {
        FunctionBody::Value(value) if !reading.has_words(*rule) => {
            labeller.value(value).or_else(|| labeller.condition(value))
        }
        _ => None,
    };
    Entry { table, ..reading.entry(*rule, formula.map(|formula| format!("Roll: {formula}"))) }
}

/// A random event's row that has no words of its own may still tell the table what happens.
pub fn what_is_said(reading: Reading<'_>, block: &Block) -> Option<String> {
    let part = |part: &TextPart| match part {
        TextPart::Words(words) => Some(words.clone()),
        TextPart::Value(value) => {
            Some(reading.program.in_words(&value.ty, reading.program.settler().number(value)?))
        }
    };
    let said = block.iter().find_map(|stmt| match &stmt.act {
        Act::Say { to: None, parts } => parts.iter().map(part).collect(),
        _ => None,
    });
    let is_nothing = |stmt: &Stmt| stmt.act == Act::If { branches: vec![], otherwise: vec![] };
    said.or(block.iter().all(is_nothing).then(|| "Nothing happens.".to_owned()))
}

/// What a row is for. If only its words can say, they are taken.
pub fn heading<T>(labeller: Labeller<'_>, row: &Row<T>, words: &mut String) -> String {
    let settler = labeller.program.settler();
    let is_conditional = row.when.as_ref().is_some_and(|when| settler.number(when).is_none());
    let labelled = labeller.heading(row).filter(|_| !is_conditional || words.is_empty());
    labelled.unwrap_or_else(|| {
        let case =
            if words.is_empty() { "a special case".to_owned() } else { std::mem::take(words) };
        match settler.patterns_in_words(&row.patterns).filter(|it| !it.is_empty()) {
            Some(patterns) => format!("{patterns}: {}", case.trim_end_matches('.')),
            None => case.trim_end_matches('.').to_owned(),
        }
    })
}

pub fn one_axis<'a, T>(
    reading: Reading<'a>,
    parameters: &'a [Parameter],
    rule: RuleId,
    table: &'a Table<T>,
    result: impl Fn(&T) -> Option<String>,
) -> Option<Tabulation> {
    let (labeller, odds) = (reading.labeller(parameters), row_odds(reading, rule, table));
    let is_event = reading.program[rule].class == RuleClass::Trigger;
    let live = table.rows.iter().enumerate().filter(|(_, row)| reading.shows(row.rule));
    let mut is_any_known = false;
    let row = |(index, row): (usize, &Row<T>)| {
        let mut words = reading.line(row.rule);
        let heading = heading(labeller, row, &mut words);
        let result = result(&row.result).filter(|_| !is_event || words.is_empty());
        is_any_known |= result.is_some() || !words.is_empty();
        let result = result.unwrap_or_else(|| match std::mem::take(&mut words) {
            words if words.is_empty() => "varies".to_owned(),
            words => words,
        });
        vec![cell(&heading), cell(&result), words, chance_of_row(odds, index)]
    };
    let rows = live.map(row).collect();
    let by = table.by.as_ref().and_then(|by| labeller.value(by));
    let by = by.map_or(if odds.is_some() { "Roll" } else { "Case" }.to_owned(), |by| cell(&by));
    let headings = vec![by, "Result".to_owned(), "Meaning".to_owned(), "Chance".to_owned()];
    Tabulation::of(headings, rows, String::new()).filter(|_| is_any_known)
}

/// With a capital, unless it starts with dice.
pub fn cell(words: &str) -> String {
    let is_dice = words
        .strip_prefix('d')
        .is_some_and(|rest| rest.starts_with(|it: char| !it.is_alphabetic() && it != ' '));
    if is_dice { words.to_owned() } else { capitalised(words) }
}

fn two_axes<'a>(
    reading: Reading<'a>,
    labeller: Labeller<'a>,
    rule: RuleId,
    matrix: &'a Matrix,
) -> Option<Tabulation> {
    let axis = |by: &Option<Expr>| by.as_ref().and_then(|by| labeller.value(by));
    let (columns, odds) = (matrix.columns_as_written(), row_odds(reading, rule, &matrix.rows));
    let column = |it: &&Row<Column>| {
        it.result.odds.clone().unwrap_or_else(|| cell(&heading(labeller, it, &mut String::new())))
    };
    let row = |(index, row): (usize, &Row<Vec<Expr>>)| {
        let results = row.result.iter().map(|it| labeller.value(it).unwrap_or("varies".to_owned()));
        let heading = cell(&heading(labeller, row, &mut reading.line(row.rule)));
        [heading].into_iter().chain(results).chain([chance_of_row(odds, index)]).collect()
    };
    let rows = matrix.rows.rows.iter().enumerate().filter(|(_, row)| reading.is_live(row.rule));
    let mut notes =
        Vec::from_iter(axis(&matrix.columns.by).map(|by| format!("Find the column by {by}.")));
    if columns.iter().any(|column| column.result.odds.is_some()) {
        notes.push(
            "Round odds down. Odds beyond the table use its first or last column.".to_owned(),
        );
    }
    if let Some(shift) = axis(&matrix.shift) {
        notes.push(format!("Then move right by {shift}, or left if that is negative."));
    }
    let by = cell(&axis(&matrix.rows.by).unwrap_or("Roll".to_owned()));
    let headings = [by].into_iter().chain(columns.iter().map(column)).chain(["Chance".to_owned()]);
    Tabulation::of(headings.collect(), rows.map(row).collect(), notes.join(" "))
}

/// What a roll with no parameters can give.
fn spread(reading: Reading<'_>, id: FunctionId) -> Option<Tabulation> {
    let function = &reading.program[id];
    let call = Expr::new(Op::Call(id, Vec::new()), function.result.clone(), Default::default());
    let odds = reading.facts.answers.odds(About::Roll(function.rule))?;
    (odds.outcomes.len() <= MOST_RESULTS && reading.understands([&call])).then_some(())?;
    let row = |outcome: &Outcome| {
        let value = scn_engine::parse_plain(reading.program, &function.result, &outcome.value);
        let value = value.map(|value| reading.program.in_words(&function.result, value));
        vec![cell(&value.unwrap_or_else(|| spaced(&outcome.value))), chance(Some(outcome))]
    };
    let headings = ["Result", "Chance"].map(String::from).into();
    Tabulation::of(headings, odds.outcomes.iter().map(row).collect(), String::new())
}

/// Which row applies, if play has no bearing on that.
fn row_odds<'a, T>(reading: Reading<'a>, rule: RuleId, table: &'a Table<T>) -> Option<&'a Odds> {
    let limits =
        table.rows.iter().flat_map(|row| &row.patterns).flat_map(|pattern| match pattern {
            Pattern::Equal(value) => [Some(value), None],
            Pattern::Between(low, high) => [low.as_ref(), high.as_ref()],
            Pattern::Kind(_) => [None, None],
        });
    let inputs =
        table.by.iter().chain(table.rows.iter().flat_map(|row| &row.when)).chain(limits.flatten());
    reading.facts.answers.odds(About::Row(rule)).filter(|_| reading.understands(inputs))
}

fn chance_of_row(odds: Option<&Odds>, index: usize) -> String {
    let of_row =
        |odds: &Odds| chance(odds.outcomes.iter().find(|it| it.value == index.to_string()));
    odds.map(of_row).unwrap_or_default()
}

/// It never rounds what is in doubt to never or to always.
fn chance(outcome: Option<&Outcome>) -> String {
    match outcome.map(|it| 100.0 * it.chance.to_f64().unwrap_or(0.0)) {
        None => "never".to_owned(),
        Some(tiny) if tiny < 0.5 => "under 1%".to_owned(),
        Some(nearly) if (99.5..100.0).contains(&nearly) => "over 99%".to_owned(),
        Some(half) if half.fract() == 0.5 => format!("{half}%"),
        Some(share) => format!("{}%", share.round()),
    }
}
