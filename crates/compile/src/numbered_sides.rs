//! Writes `side Player numbered 1..players` out as a line for each side.

use std::collections::HashMap;

use scn_diagnostic::{Code, Span};
use scn_ir::MAX_SIDES;
use scn_syntax::ast::{
    Comparison, Declaration, DeclarationKind as D, Expr, ExprKind, Mode, Name, Operator, Sides,
};

use crate::errors::{Checked, Errors};

pub fn write_out(declarations: &mut Vec<Declaration>, errors: &Errors) {
    let mut limits = HashMap::new();
    note_limits(declarations, &mut limits);
    replace(declarations, &limits, errors);
}

/// The most that each option can be. A spin-off may narrow an option, but the rules that it
/// inherits can still name every side, so the widest range counts.
fn note_limits(declarations: &[Declaration], limits: &mut HashMap<String, i64>) {
    for declaration in declarations {
        match &declaration.kind {
            D::Secret { rules, .. } => note_limits(rules, limits),
            D::Option(option) => {
                let last = option.range.as_ref().and_then(ends).map(|(_, last)| &last.kind);
                if let Some(&ExprKind::Whole(last)) = last {
                    let most = limits.entry(option.name.text.clone()).or_default();
                    *most = last.max(*most);
                }
            }
            _ => {}
        }
    }
}

fn replace(declarations: &mut Vec<Declaration>, limits: &HashMap<String, i64>, errors: &Errors) {
    for mut declaration in std::mem::take(declarations) {
        match &mut declaration.kind {
            D::Team { sides: inner, .. } | D::Secret { rules: inner, .. } => {
                replace(inner, limits, errors);
            }
            D::Sides(Sides { numbered: Some(_), .. }) => {
                if let Ok(lines) = lines_for(&declaration, limits, errors) {
                    declarations.extend(lines);
                    continue;
                }
            }
            _ => {}
        }
        declarations.push(declaration);
    }
}

fn lines_for(
    declaration: &Declaration,
    limits: &HashMap<String, i64>,
    errors: &Errors,
) -> Checked<Vec<Declaration>> {
    let D::Sides(sides @ Sides { numbered: Some(range), .. }) = &declaration.kind else {
        return Ok(Vec::new());
    };
    let ([name], Mode::New) = (&sides.names[..], declaration.mode) else {
        let hint = "write it as in `side Player numbered 1..players`, where the sides are declared";
        return Err(errors.misplaced(range.span, "`numbered` makes new sides of one name", hint));
    };
    let (most, option) = count(range, limits, errors)?;
    let line = |sides, mode, doc: Option<&scn_syntax::ast::Doc>| Declaration {
        doc: doc.cloned().unwrap_or_default(),
        title: None,
        mode,
        kind: D::Sides(sides),
        ..*declaration
    };
    let plain = Sides { numbered: None, members: Vec::new(), ..sides.clone() };
    let title = sides.title.as_ref().unwrap_or(name);
    let (mut lines, mut names) = (Vec::new(), Vec::new());
    for number in 1..=most {
        let name = Name { text: format!("{}{number}", name.text), ..*name };
        let is_counted = option.filter(|_| number > 1).map(|it| at_least(it, number));
        let side = Sides {
            names: vec![name.clone()],
            title: Some(Name { text: format!("{} {number}", title.text), ..*title }),
            when: is_counted.into_iter().chain(sides.when.clone()).reduce(both),
            ..plain.clone()
        };
        lines.push(line(side, Mode::New, (number == 1).then_some(&declaration.doc)));
        names.push(name);
    }
    if !sides.members.is_empty() {
        let (title, when, played_by, members) = (None, None, None, sides.members.clone());
        let fields = Sides { names, title, when, played_by, members, unplayed: false, ..plain };
        lines.push(line(fields, Mode::Extend, None));
    }
    Ok(lines)
}

/// The most sides that a range gives, and the option that says how many take part.
fn count<'a>(
    range: &'a Expr,
    limits: &HashMap<String, i64>,
    errors: &Errors,
) -> Checked<(i64, Option<&'a Expr>)> {
    let last = ends(range).filter(|(first, _)| matches!(first.kind, ExprKind::Whole(1)));
    let found = last.and_then(|(_, last)| match &last.kind {
        ExprKind::Whole(most) => Some((*most, None)),
        ExprKind::Name(option) => limits.get(option).map(|most| (*most, Some(last))),
        _ => None,
    });
    match found {
        Some((most, _)) if most > MAX_SIDES as i64 => {
            let message = format!("a scenario has at most {MAX_SIDES} sides and seats");
            errors.refuse(Code::TooBig, range.span, &message, "narrow the range")
        }
        Some(found @ (1.., _)) => Ok(found),
        _ => errors.refuse(
            Code::NotConstant,
            range.span,
            "sides are numbered from 1 to a whole number, or to an option that has a range",
            "write `numbered 1..players`, with a line such as `option players: int in 2..6 = 4`",
        ),
    }
}

fn ends(range: &Expr) -> Option<(&Expr, &Expr)> {
    let ExprKind::Binary(Operator::Range, first, last) = &range.kind else { return None };
    Some((first, last))
}

fn at_least(option: &Expr, number: i64) -> Expr {
    let number = Expr { kind: ExprKind::Whole(number), span: option.span };
    joined(Operator::Compare(Comparison::GreaterOrEqual), option.clone(), number, option.span)
}

fn both(one: Expr, other: Expr) -> Expr {
    let span = other.span;
    joined(Operator::And, one, other, span)
}

fn joined(operator: Operator, one: Expr, other: Expr, span: Span) -> Expr {
    Expr { kind: ExprKind::Binary(operator, Box::new(one), Box::new(other)), span }
}
