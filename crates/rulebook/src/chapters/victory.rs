//! How to win: who wins, the endings, the points and the grades.

use scn_ir::*;

use super::tables;
use crate::book::{Chapter, Entry, Paragraph, Subject, Tabulation};
use crate::reading::Reading;
use crate::survey::About;

pub fn chapter(reading: Reading<'_>) -> Chapter {
    let program = reading.program;
    let endings = program.endings.iter().filter(|ending| reading.shows(ending.rule));
    let grades = program.grades.iter().filter(|grades| reading.shows(grades.rule));
    let mut entries = Vec::from_iter(winner(reading));
    entries.extend(endings.map(|it| ending(reading, it)));
    entries.extend(points(reading));
    entries.extend(grades.map(|it| graded(reading, it)));
    let text = reading.of_class(RuleClass::Victory).flat_map(|rule| reading.text(rule)).collect();
    Chapter { text, ..Chapter::new(Subject::Victory, "How to win", entries) }
}

/// Who wins where an ending does not say.
fn winner(reading: Reading<'_>) -> Option<Entry> {
    let program = reading.program;
    program.endings.iter().find(|it| it.won_by.is_none() && reading.shows(it.rule))?;
    if let Some(rule) = reading.of_class(RuleClass::Winner).next() {
        let sides = program.winner.iter().filter_map(|sides| won_by(reading, sides));
        let notes = sides
            .chain(numbers(reading, program.winner.iter().filter(|_| !reading.has_words(rule))));
        return Some(reading.entry(rule, notes)).filter(Entry::says_something);
    }
    let decides = |rule: &Rule| matches!(rule.class, RuleClass::Winner | RuleClass::Grades);
    let words = match program.rules.iter().any(decides) {
        true if !program.grades.is_empty() => {
            "Unless an ending names the winner, the grades below say who has won."
        }
        true => "Unless an ending names the winner, the referee says who has won.",
        false if program.keeps_score() => {
            "Unless an ending names the winner, the most points win. If all have the same, it is a draw."
        }
        false => "An ending that names no winner is a draw.",
    };
    Some(Entry {
        title: "Who wins".into(),
        text: vec![Paragraph::plain(words)],
        ..Entry::default()
    })
}

fn ending<'a>(reading: Reading<'a>, ending: &'a Ending) -> Entry {
    let turns =
        ending.after_turns.as_ref().and_then(|turns| reading.program.settler().number(turns));
    let limit = turns
        .map(|turns| format!("after {}", scn_diagnostic::plural(turns.max(0) as usize, "turn")));
    let limit = limit.or(ending.at_turn_end.then(|| "only as a turn ends".to_owned()));
    // Silence would leave the reader to think that the points decide.
    let winner = (ending.won_by.as_ref())
        .map(|sides| won_by(reading, sides).unwrap_or("has its own rule for who wins".to_owned()));
    // The author's words can give these themselves.
    let decisive =
        ending.when.iter().chain(&ending.won_by).filter(|_| !reading.has_words(ending.rule));
    let notes = ["ends the game".to_owned()].into_iter().filter(|_| limit.is_none());
    let limit = limit.clone().map(|limit| format!("ends the game {limit}"));
    reading.entry(ending.rule, notes.chain(limit).chain(winner).chain(numbers(reading, decisive)))
}

fn won_by(reading: Reading<'_>, sides: &Expr) -> Option<String> {
    Some(match reading.sides(sides).as_deref() {
        None => format!("won by {}", leader(reading, sides)?),
        Some([]) => "a draw".to_owned(),
        Some(sides) => format!("won by {}", reading.names(sides)),
    })
}

/// Reads `the side with most loot, then fewest losses` back, if its merits have names.
fn leader(reading: Reading<'_>, sides: &Expr) -> Option<String> {
    let words = |Merit { key, is_most }: Merit<'_>| {
        let merit = match &key.op {
            Op::Field(slot) if reading.shows_field(slot.field) => {
                reading.title(reading.program[slot.field].rule).to_lowercase()
            }
            Op::Builtin(Builtin::Score, _) => "points".to_owned(),
            _ => return None,
        };
        Some(format!("the {} {merit}", if is_most { "most" } else { "lowest" }))
    };
    let merits: Vec<String> = sides.merits()?.into_iter().map(words).collect::<Option<_>>()?;
    Some(format!("the side with {}", merits.join(", then ")))
}

/// The options that are numbers, such as a par, among what some rules read.
fn numbers<'a>(reading: Reading<'a>, read: impl IntoIterator<Item = &'a Expr>) -> Vec<String> {
    let program = reading.program;
    let options = reading.nodes(read).into_iter().filter_map(|node| match node {
        Node::Expr(Expr { op: Op::Option(id), ty: Type::Int | Type::Fraction, .. }) => Some(*id),
        _ => None,
    });
    let options: std::collections::BTreeSet<_> = options.collect();
    let words = |id: OptionId| {
        let value = program.in_words(&program[id].ty, program.option_values()[id.index()]);
        format!("{}: {value}", reading.title(program[id].rule))
    };
    options.into_iter().filter(|&id| reading.may_show(program[id].rule)).map(words).collect()
}

/// One table of all the ways to score, and then the words of each.
fn points(reading: Reading<'_>) -> Vec<Entry> {
    let (program, mut rows, mut entries) = (reading.program, Vec::new(), Vec::new());
    for handler in program.handlers.iter().filter(|handler| reading.shows(handler.rule)) {
        let Reaction::Points { to, table } = &handler.reaction else { continue };
        let scorers = reading.sides_for(About::Scorers(handler.rule), to);
        let scorers = scorers.map(|sides| reading.names(&sides));
        let scorers = scorers.or_else(|| leader(reading, to)).unwrap_or_default();
        let mut entry = reading.entry(handler.rule, []);
        let (labeller, before) = (reading.labeller(&[]), rows.len());
        for row in table.rows.iter().filter(|row| reading.shows(row.rule)) {
            let (mut reason, mut words) = (entry.title.clone(), reading.line(row.rule));
            if table.rows.len() > 1 || !row.patterns.is_empty() || row.when.is_some() {
                let heading = tables::heading(labeller, row, &mut words);
                reason = format!("{reason}: {heading}");
                let explained = format!("{}: {words}", capitalised(&heading));
                words = if words.is_empty() { words } else { explained };
            }
            entry.text.extend((!words.is_empty()).then(|| Paragraph::item(words)));
            let amount = amount(reading, &row.result.points, !entry.text.is_empty());
            rows.push(vec![reason, amount, scorers.clone(), secrecy(reading, handler, row)]);
        }
        entries.extend(Some(entry).filter(|it| it.says_something() && rows.len() > before));
    }
    let explained = awards_with_words(reading);
    program.walk(&mut |node| {
        if let Node::Stmt(Stmt { act: Act::Award { rule, points, to }, .. }) = node
            && reading.shows(*rule)
            && (program.settler().number(points).is_some() || !explained.contains(rule))
        {
            let amount = amount(reading, points, false);
            let scorers = reading.sides(to).map(|sides| reading.names(&sides));
            let knowers = reading.entry(*rule, []).secret;
            let row = vec![
                reading.title(*rule),
                amount,
                scorers.unwrap_or_default(),
                knowers.unwrap_or_default(),
            ];
            rows.extend(Some(row).filter(|row| !rows.contains(row)));
        }
    });
    let headings = ["For", "Points", "To", "Known only to"].map(String::from).into();
    let table = Tabulation::of(headings, rows, String::new());
    let all = Entry { title: "Points".to_owned(), table, ..Entry::default() };
    [all].into_iter().filter(Entry::says_something).chain(entries).collect()
}

/// The name of a definition would be only half a name here.
fn amount(reading: Reading<'_>, points: &Expr, has_words: bool) -> String {
    let mut is_plain = !has_words;
    points.walk(&mut |node| is_plain &= !matches!(node, Node::Expr(Expr { op: Op::Call(..), .. })));
    let is_settled = reading.program.settler().number(points).is_some();
    let label = reading.labeller(&[]).value(points).filter(|_| is_plain || is_settled);
    label.unwrap_or(if has_words { "see below" } else { "varies" }.to_owned())
}

/// Those in the bodies of rules that have words.
fn awards_with_words(reading: Reading<'_>) -> Vec<RuleId> {
    let (program, mut awards) = (reading.program, Vec::new());
    let handlers = program.handlers.iter().filter_map(|handler| match &handler.reaction {
        Reaction::Block(block) => Some((handler.rule, block)),
        _ => None,
    });
    let bodies = handlers
        .chain(program.actions.iter().map(|it| (it.rule, &it.body)))
        .chain(program.phases.iter().map(|it| (it.rule, &it.body)));
    for stmt in bodies.filter(|(rule, _)| reading.has_words(*rule)).flat_map(|(_, body)| body) {
        stmt.walk(&mut |node| {
            if let Node::Stmt(Stmt { act: Act::Award { rule, .. }, .. }) = node {
                awards.push(*rule);
            }
        });
    }
    awards
}

fn secrecy<'a>(reading: Reading<'a>, handler: &Handler, row: &'a Row<Prize>) -> String {
    match &row.result.secret_to {
        Some(to) => match reading.sides_for(About::Knowers(row.rule), to) {
            Some(sides) => reading.knowers(&sides),
            None => "some players".to_owned(),
        },
        None => reading.entry(handler.rule, []).secret.unwrap_or_default(),
    }
}

fn graded(reading: Reading<'_>, grades: &Grades) -> Entry {
    let sides = reading.sides(&grades.sides).map(|sides| format!("for {}", reading.names(&sides)));
    let grade = |grade: &Grade| {
        let title = capitalised(&reading.program.in_words(&Type::Text, grade.title.into()));
        Some(if grade.is_win { format!("{title} (a win)") } else { title })
    };
    let table = tables::one_axis(reading, &[], grades.rule, &grades.table, grade);
    Entry { table, ..reading.entry(grades.rule, sides) }
}
