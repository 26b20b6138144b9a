//! Finds the rules that a player will meet, and that have no words.

use scn_diagnostic::Span;
use scn_ir::*;

use crate::chapters::tables::what_is_said;
use crate::reading::Reading;
use crate::survey::Survey;

#[derive(Clone, Debug, PartialEq)]
pub struct Wordless {
    /// Such as "action".
    pub what: &'static str,
    pub title: String,
    pub span: Span,
    /// Some players do not know of it.
    pub is_secret: bool,
}

/// In the order of the sources.
pub fn wordless(survey: &Survey) -> Vec<Wordless> {
    let (whole, common) =
        (survey.known_to(Clearance::referee()), survey.known_to(Clearance::default()));
    let reading = Reading { program: &whole, facts: &survey.facts };
    let mut found = needs(reading);
    found.retain(|&(_, rule)| reading.may_show(rule) && !survey.is_worded(rule));
    found.sort_by_key(|&(_, rule)| whole[rule].span);
    found.dedup();
    let wordless = |(what, rule): (&'static str, RuleId)| Wordless {
        what,
        title: reading.title(rule),
        span: whole[rule].span,
        is_secret: !common.knows(rule),
    };
    found.into_iter().map(wordless).collect()
}

/// The rules that their data alone does not explain.
fn needs(reading: Reading<'_>) -> Vec<(&'static str, RuleId)> {
    let program = reading.program;
    let is_settled = |value: &Expr| program.settler().settle(value, &Vec::new()).is_some();
    let mut all = Vec::from_iter(program.actions.iter().map(|it| ("action", it.rule)));
    all.extend(program.turn.iter().map(|call| ("phase", program[call.phase].rule)));
    all.extend(program.modifiers.iter().map(|it| ("modifier", it.rule)));
    all.extend(program.options.iter().map(|it| ("option", it.rule)));
    let is_plain =
        |it: &Ending| it.after_turns.is_some() && it.when.iter().chain(&it.won_by).all(is_settled);
    all.extend(program.endings.iter().filter(|it| !is_plain(it)).map(|it| ("ending", it.rule)));
    for Function { rule, parameters, body, .. } in &program.functions {
        let FunctionBody::Table(table) = body else { continue };
        let labeller = reading.labeller(parameters);
        let is_plain =
            |row: &Row<Expr>| labeller.heading(row).and(labeller.value(&row.result)).is_some();
        // A table's own words may explain all its rows.
        if reading.may_show(*rule) && !reading.has_words(*rule) {
            all.extend(table.rows.iter().filter(|row| !is_plain(row)).map(|row| ("row", row.rule)));
        }
    }
    for handler in program.handlers.iter().filter(|handler| reading.may_show(handler.rule)) {
        let rule = &program[handler.rule];
        match &handler.reaction {
            Reaction::Block(_) if rule.class == RuleClass::Trigger && rule.name == rule.title => {
                all.push(("handler", handler.rule));
            }
            Reaction::Points { .. } => all.push(("points", handler.rule)),
            Reaction::RandomEvent(table) => {
                let silent =
                    table.rows.iter().filter(|row| what_is_said(reading, &row.result).is_none());
                all.extend(silent.map(|row| ("row", row.rule)));
            }
            Reaction::Block(_) | Reaction::Interrupt(_) => {}
        }
    }
    all.retain(|&(_, rule)| reading.is_live(rule));
    all.extend(reading.of_class(RuleClass::Winner).map(|rule| ("rule", rule)));
    all
}
