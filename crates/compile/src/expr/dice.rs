//! Dice as people type them.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Faces};

use super::{ExprChecker, symbol_dice};
use crate::errors::{Checked, Errors, Reported};
use crate::types::{Ty, Typed, comparison, int};

pub fn check_dice(
    exprs: &mut ExprChecker<'_, '_>,
    written: &ast::Dice,
    want: Option<&Ty>,
    span: Span,
) -> Checked<Typed> {
    if let Some(name) = &written.coordinate
        && want.is_some_and(|ty| ty.base == Type::Place)
        && let Some(place) = exprs.names().coordinate(name, span)
    {
        return place;
    }
    exprs.scope.needs(exprs.errors, Effects::THROWS_DICE, span)?;
    let count = match &written.count {
        Some(count) => exprs.expr_as(count, Type::Int)?,
        None => int(1, span),
    };
    let is_current = exprs.draft.program.edition > Edition::FIRST;
    let die = match &written.faces {
        Faces::Percent => Die::Numbered(100),
        Faces::Numbered(66) => Die::TensAndUnits,
        Faces::Numbered(sides) if is_current && let Some(digits) = as_digits(*sides) => {
            let message = format!("`d{sides}` could be one die, or a die for each digit");
            let hint = format!(
                "for a number from 1 to {sides}, write `random(1..{sides})`\nfor digits, write `{digits}`"
            );
            return Err(bad_dice(exprs.errors, span, &message, &hint));
        }
        Faces::Numbered(sides) => Die::Numbered((*sides).try_into().unwrap_or(u32::MAX)),
        Faces::Listed(faces) if faces.iter().all(|face| face.abs() <= 1_000_000) => {
            Die::Listed(faces.iter().map(|&face| face as i32).collect())
        }
        Faces::Symbols(faces) => symbol_dice::die(exprs, faces, want, span)?,
        Faces::Listed(_) => {
            return Err(bad_dice(
                exprs.errors,
                span,
                "a face is at most 1000000",
                "multiply the result instead",
            ));
        }
    };
    let mut dice = Dice { count, pool: Pool::plain(die), threshold: None, rerolled: None };
    for rule in &written.rules {
        dice_rule(exprs, &mut dice, rule, span)?;
    }
    let ty = match face_type(&dice.pool.die) {
        _ if dice.pool.successes.is_some() => Type::Int,
        symbol @ Type::Enum(_) if written.count.is_some() => symbol.list(),
        ty => ty,
    };
    dice.pool.is_tallied = ty.is_list();
    let most = dice.pool.most_dice();
    if matches!(dice.count.op, Op::Const(count) if count > most) {
        let message = format!("one throw has at most {most} dice");
        return Err(bad_dice(exprs.errors, span, &message, "add up several throws"));
    }
    if let Some(flaw) = dice.pool.flaw() {
        return Err(bad_dice(
            exprs.errors,
            span,
            &flaw,
            "dice look like `2d6`, `4d6kh3`, `2d6ro1` or `5d6cs>=4`",
        ));
    }
    Ok(Typed::new(Op::Dice(Box::new(dice)), ty, span))
}

fn face_type(die: &Die) -> Type {
    if let Die::Symbols { of, .. } = die { Type::Enum(*of) } else { Type::Int }
}

/// What each die is compared with.
fn target(
    exprs: &mut ExprChecker<'_, '_>,
    die: &Die,
    written: &ast::Expr,
    is_rolled_under: bool,
) -> Checked<Expr> {
    let ty = face_type(die).into();
    let mut target = exprs.expr(written, Some(&ty))?;
    if is_rolled_under && exprs.draft.program.edition >= Edition::CONCISE_LOG {
        exprs.roll_under(&mut target);
    }
    exprs.types().convert(target, ty)
}

fn dice_rule(
    exprs: &mut ExprChecker<'_, '_>,
    dice: &mut Dice,
    rule: &ast::DiceRule,
    whole: Span,
) -> Checked<()> {
    let (name, pool) = (rule.name.text.as_str(), &mut dice.pool);
    let number = match rule.value.as_ref().map(|value| &value.kind) {
        Some(ExprKind::Whole(number)) => Some(*number),
        _ => None,
    };
    let test = rule.comparison.map(comparison);
    let kept = u32::try_from(number.unwrap_or(1)).unwrap_or(u32::MAX);
    let repeated = match (name, &rule.value) {
        ("kh", _) => pool.keep.replace(Keep::Highest(kept)).is_some(),
        ("kl", _) => pool.keep.replace(Keep::Lowest(kept)).is_some(),
        ("dh", _) => pool.keep.replace(Keep::AllButHighest(kept)).is_some(),
        ("dl", _) => pool.keep.replace(Keep::AllButLowest(kept)).is_some(),
        ("!", None) => std::mem::replace(&mut pool.explodes, true),
        ("!", Some(_)) => {
            return Err(bad_dice(
                exprs.errors,
                whole,
                "a die explodes only on its highest face",
                "write `!` with no number",
            ));
        }
        ("ro" | "rr", Some(value)) => {
            let face = target(exprs, &pool.die, value, false)?;
            let (comparison, once) = (test.unwrap_or(Comparison::Equal), name == "ro");
            let fixed = if let Op::Const(face) = face.op { Some(face) } else { None };
            dice.rerolled = fixed.is_none().then_some(face);
            pool.reroll.replace(Reroll { comparison, face: fixed, once }).is_some()
        }
        ("cs", Some(value)) if test.is_some() => {
            let is_under = matches!(test, Some(Comparison::Less | Comparison::LessOrEqual));
            dice.threshold = Some(target(exprs, &pool.die, value, is_under)?);
            std::mem::replace(&mut pool.successes, test).is_some()
        }
        ("cs", _) => {
            let n = rule.value.as_ref().map_or("4", |value| exprs.draft.sources.text(value.span));
            return Err(ambiguous(
                exprs,
                rule,
                [
                    format!("`cs>={n}` counts the dice that show {n} or more"),
                    format!("`cs=={n}` counts those that show exactly {n}"),
                ],
            ));
        }
        ("r", _) => {
            return Err(ambiguous(
                exprs,
                rule,
                [
                    format!("`ro{kept}` rerolls a {kept} once"),
                    format!("`rr{kept}` rerolls until another face shows"),
                ],
            ));
        }
        (letter, _) => {
            let verb = if letter == "k" { "keeps" } else { "drops" };
            return Err(ambiguous(
                exprs,
                rule,
                [
                    format!("`{letter}h{kept}` {verb} the highest {kept}"),
                    format!("`{letter}l{kept}` {verb} the lowest {kept}"),
                ],
            ));
        }
    };
    if repeated {
        return Err(bad_dice(
            exprs.errors,
            rule.name.span,
            "these dice already have a rule of this sort",
            "remove one of the two",
        ));
    }
    Ok(())
}

fn ambiguous(
    exprs: &mut ExprChecker<'_, '_>,
    rule: &ast::DiceRule,
    [one, other]: [String; 2],
) -> Reported {
    let span = rule.name.span.to(rule.value.as_ref().map_or(rule.name.span, |value| value.span));
    let message = format!(
        "`{}` means different things in different dice tools",
        exprs.draft.sources.text(span)
    );
    exprs.errors.error(Code::AmbiguousDice, span, &message, &format!("{one}; {other}"))
}

/// What the likes of `d666` and `d88` mean in the rules that use them as `d66` is used.
fn as_digits(sides: i64) -> Option<String> {
    let (die, places) = (sides % 10, sides.checked_ilog10()?);
    let is_repeated = sides.to_string().bytes().all(|digit| i64::from(digit - b'0') == die);
    let higher = (1..=places).rev().map(|place| format!("d{die} * {} + ", 10_i64.pow(place)));
    (places > 0 && is_repeated && [3, 4, 6, 8].contains(&die))
        .then(|| format!("{}d{die}", higher.collect::<String>()))
}

fn bad_dice(errors: &Errors, span: Span, message: &str, hint: &str) -> Reported {
    errors.error(Code::BadDice, span, message, hint)
}
