//! Points, grades and endings, worded from the rules so that none is missed.

use maud::{Markup, html};
use scn_ir::*;

use super::special::handler_title;
use crate::layout::{inline, paragraphs, section, table};
use crate::sheet::{Audience, Sheet};
use crate::survey::About;
use crate::words::{Words, capitalised, listed};

pub fn victory(sheet: Sheet<'_>) -> Markup {
    let program = sheet.program;
    let points = program.handlers.iter().filter_map(|handler| points(sheet, handler));
    let endings = program.endings.iter().filter(|ending| sheet.shows(ending.rule));
    let body = html! {
        (table(&["Scored for", "Points"], points.chain(awards(sheet))))
        @for grades in program.grades.iter().filter(|it| sheet.shows(it.rule)) { (graded(sheet, grades)) }
        (table(&["The game ends", "Winner"], endings.map(|it| ending(sheet, it))))
        (winner(sheet))
    };
    section(
        if sheet.audience == Audience::Everyone { "Victory" } else { "Secret points and endings" },
        body,
    )
}

/// Each table of points that the sheet shows a row of, with those rows.
pub fn prizes<'a>(sheet: Sheet<'_>, handler: &'a Handler) -> Vec<&'a Row<Prize>> {
    let Reaction::Points { table, .. } = &handler.reaction else { return Vec::new() };
    table.rows.iter().filter(|row| sheet.shows(row.rule)).collect()
}

fn points(sheet: Sheet<'_>, handler: &Handler) -> Option<Markup> {
    let Reaction::Points { to, table } = &handler.reaction else { return None };
    let (rows, answers) = (prizes(sheet, handler), &sheet.facts.answers);
    let (occasion, words) = sheet.words().occasion(handler);
    let scorers = answers.sides(About::Scorers(handler.rule)).filter(|_| sheet.knows_all(to));
    let scorers = scorers.map_or_else(|| words.of(to), |sides| sheet.names(&sides));
    let is_simple =
        matches!(&table.rows[..], [row] if row.patterns.is_empty() && row.when.is_none());
    let told = |row: &Row<Prize>| {
        let knowers = answers.sides(About::Knowers(row.rule));
        html! {
            @if let Some(to) = row.result.secret_to.as_ref().filter(|_| sheet.audience == Audience::Referee) {
                @match knowers {
                    Some(sides) => (sheet.tag(&sides)),
                    None => { " " span.tag { (inline(&words.of(to))) } },
                }
            }
        }
    };
    let first = rows.first()?;
    let amount = words.of(&first.result.points);
    let is_brief = is_simple && amount.chars().count() <= 6;
    Some(html! {
        td {
            b { (sheet.program.name(handler.rule)) } (sheet.knowers(handler.rule))
            @if is_simple { (told(first)) }
            (paragraphs(&sheet.program[handler.rule].doc))
            small { (inline(&format!("{occasion}. To {scorers}"))) @if is_simple && !is_brief { ": " b { (inline(&amount)) } } "." }
            @if !is_simple {
                table.rows { @for row in &rows { tr {
                    td { (inline(&capitalised(&words.heading(row)))) (told(row)) }
                    td.amount { (inline(&words.of(&row.result.points))) }
                } } }
            }
        }
        td.figure { @if is_brief { b { (amount) } } @else { span.faint { "varies" } } }
    })
}

/// Points that a rule gives in passing. That rule says how many.
fn awards(sheet: Sheet<'_>) -> impl Iterator<Item = Markup> {
    let mut awards = Vec::new();
    sheet.program.walk(&mut |node| {
        if let Node::Stmt(Stmt { act: Act::Award { rule, points, to }, .. }) = node
            && sheet.shows(*rule)
        {
            let words = sheet.words();
            awards.push(html! {
                td {
                    b { (capitalised(sheet.program.name(*rule))) }
                    small { (inline(&format!("A rule awards {} to {}.", words.of(points), words.of(to)))) }
                }
                td.figure { span.faint { "by rule" } }
            });
        }
    });
    awards.into_iter()
}

fn graded(sheet: Sheet<'_>, grades: &Grades) -> Markup {
    let words = sheet.words().naming(LocalId(0), "the side");
    let rows = grades.table.rows.iter().filter(|row| sheet.is_live(row.rule)).map(|row| {
        let title = sheet.program.texts.get(row.result.title as usize).map_or("", String::as_str);
        html! {
            td.key { (inline(&words.heading(row))) }
            td { (capitalised(title)) @if row.result.is_win { " " span.tag { "wins" } } }
        }
    });
    let by = grades.table.by.iter().map(|by| format!(", by {}", words.of(by)));
    let note = format!("For {}{}", words.of(&grades.sides), by.collect::<String>());
    sheet.entry(
        grades.rule,
        sheet.program.name(grades.rule),
        &note,
        &table(&["Reached", "Grade"], rows),
    )
}

fn ending(sheet: Sheet<'_>, ending: &Ending) -> Markup {
    let words = sheet.words();
    let limit = ending.after_turns.as_ref().map(|turns| format!("after {} turns", words.of(turns)));
    let when = match (limit, words.proviso(&ending.when)) {
        (Some(limit), Some(when)) => format!("{limit}, if {when}"),
        (Some(limit), None) => limit,
        (None, Some(when)) => format!("when {when}"),
        (None, None) => called_by(sheet, ending),
    };
    html! {
        td {
            b { (sheet.program.name(ending.rule)) } (sheet.knowers(ending.rule))
            (paragraphs(&sheet.program[ending.rule].doc))
            p { (inline(&capitalised(&when))) "." }
        }
        td.winner { (inline(&capitalised(&won_by(sheet, &words, ending)))) }
    }
}

/// For an ending with no condition of its own, the rules that bring it about.
fn called_by(sheet: Sheet<'_>, ending: &Ending) -> String {
    let program = sheet.program;
    let triggers = program.handlers.iter().filter_map(|handler| match &handler.reaction {
        Reaction::Block(block) => Some((handler.rule, block)),
        _ => None,
    });
    let rules = triggers
        .chain(program.actions.iter().map(|it| (it.rule, &it.body)))
        .chain(program.phases.iter().map(|it| (it.rule, &it.body)))
        .filter(|&(rule, block)| sheet.shows(rule) && ends(program, block, ending, true));
    let names = listed(
        rules.filter_map(|(rule, _)| Some(format!("“{}”", handler_title(sheet, rule)?))),
        "or",
    );
    if names.is_empty() {
        "when a rule calls for it".to_owned()
    } else {
        format!("as {names} says")
    }
}

fn ends(program: &Program, block: &Block, ending: &Ending, follows_timers: bool) -> bool {
    let mut is_found = false;
    let mut visit = |node: Node<'_>| match node {
        Node::Stmt(Stmt { act: Act::End(id), .. }) => is_found |= program[*id].rule == ending.rule,
        Node::Stmt(Stmt { act: Act::After { timer, .. }, .. }) if follows_timers => {
            is_found |= ends(program, &program[*timer].closure.body, ending, false)
        }
        _ => {}
    };
    block.iter().for_each(|stmt| stmt.walk(&mut visit));
    is_found
}

fn won_by(sheet: Sheet<'_>, words: &Words<'_>, ending: &Ending) -> String {
    match &ending.won_by {
        Some(sides) if sheet.folder().is_empty(sides) => "a draw".to_owned(),
        Some(sides) => words.of(sides),
        None if sheet.program.winner.is_some() => "see below".to_owned(),
        None if has_unknown(sheet, RuleClass::Winner) => "the referee says".to_owned(),
        None if !sheet.program.grades.is_empty() => "by grade".to_owned(),
        None if has_unknown(sheet, RuleClass::Grades) => "the referee says".to_owned(),
        None => "most points".to_owned(),
    }
}

fn winner(sheet: Sheet<'_>) -> Markup {
    let program = sheet.program;
    let is_open = program.endings.iter().any(|it| it.won_by.is_none() && sheet.is_live(it.rule));
    let is_by_points = program.grades.is_empty()
        && !has_unknown(sheet, RuleClass::Grades)
        && !has_unknown(sheet, RuleClass::Winner);
    html! {
        @match &program.winner {
            Some(sides) if is_open => {
                @for rule in sheet.rules_of(RuleClass::Winner) {
                    div.entry {
                        h3 { (rule.name) }
                        (paragraphs(&rule.doc))
                        p.note { (inline(&capitalised(&sheet.words().of(sides)))) "." }
                    }
                }
            },
            None if sheet.audience == Audience::Everyone && is_open && is_by_points => {
                p { "If all players have the same points, the game is a draw." }
            },
            _ => {},
        }
    }
}

/// Whether there is a rule of this class that the reader does not know.
fn has_unknown(sheet: Sheet<'_>, class: RuleClass) -> bool {
    let mut all = (0..sheet.program.rules.len()).map(RuleId::new);
    all.any(|rule| sheet.program[rule].class == class && !sheet.knows(rule))
}
