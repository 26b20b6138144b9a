//! Calls of built-in functions, typed from their rows in the table of built-ins.

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::builtins::{Composed, Definition, Form, Ground, Meaning, TypeSpec};
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Name};

use super::ExprChecker;
use super::arithmetic;
use super::cards;
use super::in_play;
use super::write_back;
use crate::errors::{Checked, Reported};
use crate::lookup::Lookup;
use crate::scope::{InScope, Purpose};
use crate::symbols::Global;
use crate::types::{Ty, Typed, applied, for_ranking, int, is_ordered, math};

pub fn call(
    exprs: &mut ExprChecker<'_, '_>,
    name: &Name,
    written: &[ast::Expr],
    want: Option<&Ty>,
    span: Span,
) -> Checked<Typed> {
    let mut rows =
        builtins::available(Form::Function, exprs.draft.is_table).filter(|it| it.name == name.text);
    rows.clone().take(1).for_each(|row| exprs.draft.notes().row(row, name.span));
    let Some(row) = rows.find(|it| it.parameters.len() == written.len()) else {
        return Err(no_such_function(exprs.lookup(), name, written.len()));
    };
    exprs.scope.needs(exprs.errors, row.effects, span)?;
    let builtin = match (row.meaning, written) {
        (Meaning::Plain(Builtin::Rival), _) if exprs.draft.program.rivals().is_none() => {
            let message = "`rival` is for a scenario in which two sides are played";
            let hint = "say which sides it is among, as in `first([Red, Blue] - [army])`";
            return exprs.errors.refuse(Code::Ambiguous, name.span, message, hint);
        }
        (Meaning::Plain(builtin), _) => builtin,
        (Meaning::ByMovement(by), [.., movement]) => by(named_movement(exprs, movement)?),
        (Meaning::ByEnding(by), [.., ending]) => by(quoted_ending(exprs.lookup(), ending)?),
        (Meaning::Composed(what), _) => return composed(exprs, what, written, want, span),
        _ => return Err(Reported),
    };
    match (builtin, written) {
        (Builtin::Reach(movement), [unit, allowance, _]) => {
            let ty = exprs.draft.allowance_type(movement, span);
            let (unit, allowance) = (exprs.expr_as(unit, Type::Unit), exprs.expr_as(allowance, ty));
            Ok(Typed::new(Op::Builtin(builtin, vec![unit?, allowance?]), Type::Place.list(), span))
        }
        (Builtin::Travel(movement), _) => {
            let cost = applied(builtin, values_for(exprs, row, written, want)?, span);
            Ok(Typed::new(cost.expr.op, exprs.draft.allowance_type(movement, span), span))
        }
        (Builtin::Item | Builtin::Take, _) => {
            let values = values_for(exprs, row, written, want)?;
            values.iter().try_for_each(|value| cards::refuse_position(exprs, &value.expr))?;
            Ok(applied(builtin, values, span))
        }
        _ => Ok(applied(builtin, values_for(exprs, row, written, want)?, span)),
    }
}

/// The arguments that are values in play, each of the type that the row asks for.
fn values_for(
    exprs: &mut ExprChecker<'_, '_>,
    row: &Definition,
    written: &[ast::Expr],
    want: Option<&Ty>,
) -> Checked<Vec<Typed>> {
    let item = want.filter(|_| row.result == TypeSpec::Item);
    let given = row.parameters.iter().zip(written).filter(|((_, ty), _)| !ty.is_a_name());
    let checked = given.map(|((_, ty), written)| match ty.fixed() {
        Some(ty) => exprs.expr_as(written, ty).map(|expr| Typed { expr, kind: None }),
        None => exprs.list(written, item).map(|(expr, item)| Typed { expr, kind: item.kind }),
    });
    checked.collect::<Vec<_>>().into_iter().collect()
}

fn composed(
    exprs: &mut ExprChecker<'_, '_>,
    what: Composed,
    written: &[ast::Expr],
    want: Option<&Ty>,
    span: Span,
) -> Checked<Typed> {
    use Composed::*;
    match what {
        Count | Any | No | All | Sum | Least | Greatest => reduced(exprs, what, &written[0], span),
        First | Random => {
            let (list, item) = exprs.list(&written[0], want)?;
            if what == First {
                cards::refuse_position(exprs, &list)?;
            }
            let list =
                Box::new(if what == Random { in_play::for_choice(exprs, list) } else { list });
            let op =
                if what == First { Op::Reduce(Reduction::First, list) } else { Op::Random(list) };
            Ok(Typed::new(op, item, span))
        }
        Shuffled => {
            let (list, item) = exprs.list(&written[0], None)?;
            Ok(Typed::new(Op::Shuffled(Box::new(list)), item.list(), span))
        }
        Nearest => {
            let (sorted, item) = by_distance(exprs, &written[0], &written[1])?;
            Ok(Typed::new(Op::Reduce(Reduction::First, Box::new(sorted)), item, span))
        }
        NearestFew => {
            let count = exprs.expr_as(&written[0], Type::Int);
            let (sorted, item) = by_distance(exprs, &written[1], &written[2])?;
            Ok(Typed::new(Op::Builtin(Builtin::Take, vec![count?, sorted]), item.list(), span))
        }
        Lesser | Greater => extreme(exprs, what == Lesser, &written[0], &written[1]),
        Abs | Round | RoundUp | RoundDown => rounded(exprs, what, &written[0]),
        Distance => {
            let (a, b) = (exprs.site(&written[0]), exprs.site(&written[1]));
            Ok(Typed { expr: exprs.types().distance(a?, b?), kind: None })
        }
        GroundPoint => {
            let mut values = values_for(exprs, what.definition(), written, None)?;
            values.push(Typed { expr: int(0, span), kind: None });
            Ok(applied(Geometry::Point.into(), values, span))
        }
        Unmodified | Modified => write_back::read(exprs, &written[0], what == Modified, span),
        ColumnUsed => super::columns::column(exprs, &written[0], span),
        Chance => cards::chance(exprs, &written[0], &written[1]),
        Known => known(exprs, &written[0]),
        Asked | Told => {
            exprs.scope.only_in_tests(exprs.errors, span)?;
            let probe = if what == Asked { Probe::Asked } else { Probe::Told };
            let values = values_for(exprs, what.definition(), written, None)?;
            let values = values.into_iter().map(|value| value.expr).collect();
            Ok(Typed::new(Op::Probe(probe, values), Type::Bool, span))
        }
        // These are no functions.
        Position | Units | Places | Everyone | Maps | Directions => Err(Reported),
    }
}

/// One value from a whole list.
fn reduced(
    exprs: &mut ExprChecker<'_, '_>,
    what: Composed,
    written: &ast::Expr,
    span: Span,
) -> Checked<Typed> {
    use Composed::*;
    let ((list, item), name) = (exprs.list(written, None)?, what.definition().name);
    let (how, ty) = match (what, &item.base) {
        (Count | Any | No, Type::Bool) => {
            let message = format!("`{name}` takes a selection, not a list of answers");
            let hint = format!("put the condition after `where`, as in `{name}(units where ...)`");
            return exprs.errors.refuse(Code::WrongType, list.span, &message, &hint);
        }
        (Count, _) => (Reduction::Count, Type::Int.into()),
        (Any | No, _) => (Reduction::Any, Type::Bool.into()),
        (All, Type::Bool) => (Reduction::All, item),
        (Sum, Type::Int | Type::Fraction | Type::Length) => (Reduction::Sum, item),
        (Least, ty) if is_ordered(ty) => (Reduction::Min, item),
        (Greatest, ty) if is_ordered(ty) => (Reduction::Max, item),
        _ => {
            let wanted =
                if what == All { "a condition for each item" } else { "a list of numbers" };
            let hint = format!("say what to take from each, as in `{name}(it.FIELD for ...)`");
            return Err(exprs.types().expected(wanted, &Typed { expr: list, kind: None }, &hint));
        }
    };
    let of_pile = cards::measured(&exprs.draft.program, how, &list);
    let value = Typed::new(of_pile.map_or(Op::Reduce(how, Box::new(list)), |it| it.op), ty, span);
    Ok(if what == No { Typed::new(Op::Not(Box::new(value.expr)), Type::Bool, span) } else { value })
}

/// A list with the nearest first, and the type of its items.
fn by_distance(
    exprs: &mut ExprChecker<'_, '_>,
    list: &ast::Expr,
    centre: &ast::Expr,
) -> Checked<(Expr, Ty)> {
    let (list, item) = exprs.list(list, None)?;
    let (ty, span) = (list.ty.clone(), list.span);
    let mut selection = match list.op {
        Op::Select(inner) if inner.order.is_none() && inner.mapped.is_none() => *inner,
        _ => exprs.selection_over(list),
    };
    let each =
        exprs.types().as_site(Typed::new(Op::Local(selection.binder), item.clone(), span))?;
    let centre = exprs.with_purpose(Purpose::Condition, |exprs| exprs.site(centre))?;
    selection.order = Some(for_ranking(exprs.types().distance(each, centre)));
    Ok((Expr::new(Op::Select(Box::new(selection)), ty, span), item))
}

fn no_such_function(lookup: Lookup<'_>, name: &Name, given: usize) -> Reported {
    let functions = builtins::all().filter(|row| row.form == Form::Function);
    let rows = functions.clone().filter(|row| row.name == name.text);
    let here = rows.clone().filter(|row| row.ground.includes(lookup.is_table));
    if let Some(row) = here.min_by_key(|row| row.parameters.len().abs_diff(given)) {
        let names: Vec<&str> = row.parameters.iter().map(|(name, _)| *name).collect();
        return lookup.errors.wrong_count(name, &names, given);
    }
    if let Some(row) = rows.last() {
        let (maps, hint) = if row.ground == Ground::Table {
            ("open tables", "an open table is declared as in `map Field of 6ft by 4ft { ... }`")
        } else {
            (
                "hex and square maps",
                "on an open table, measure with `distance` and `travel`, and declare zones as terrain",
            )
        };
        return lookup.errors.misplaced(name.span, &format!("`{}` is for {maps}", name.text), hint);
    }
    if lookup.errors.was_broken(&name.text)
        || lookup.symbols.global(&name.text) == Some(Global::Broken)
    {
        return Reported;
    }
    let named = |rule: RuleId| lookup.program.name(rule) == name.text;
    let error = Diagnostic::error(
        Code::UnknownName,
        format!("there is no definition, roll or procedure `{}`", name.text),
    );
    let error = if lookup.program.events.iter().any(|event| named(event.rule)) {
        error.hint(format!("it is an event: write `raise {}(...)`", name.text))
    } else if lookup.program.phases.iter().any(|phase| named(phase.rule)) {
        error.hint(format!("it is a phase: write `play {}`", name.text))
    } else {
        let own = lookup
            .symbols
            .globals
            .iter()
            .filter(|(_, (global, _))| matches!(global, Global::Function(_)));
        let known = own.map(|(name, _)| name.as_str()).chain(functions.map(|row| row.name));
        error.suggest(&name.text, known).or_hint("check the spelling, or declare it with `define`")
    };
    lookup.errors.report(error.at(name.span))
}

fn rounded(exprs: &mut ExprChecker<'_, '_>, what: Composed, written: &ast::Expr) -> Checked<Typed> {
    let value = exprs.expr(written, None)?;
    let (operation, ty) = match (what, &value.expr.ty) {
        (Composed::Abs, Type::Fraction) => (Math::AbsFraction, Type::Fraction),
        (Composed::Abs, ty @ (Type::Int | Type::Length)) => (Math::Abs, ty.clone()),
        (_, Type::Int) => return Ok(value),
        (Composed::RoundDown, Type::Fraction) => (Math::RoundDown, Type::Int),
        (Composed::RoundUp, Type::Fraction) => (Math::RoundUp, Type::Int),
        (_, Type::Fraction) => (Math::Round, Type::Int),
        (_, Type::Length) => {
            let hint = "to round to whole inches, write `round(... / 1in) * 1in`";
            return Err(exprs.types().expected("a plain number", &value, hint));
        }
        _ => return Err(arithmetic::not_a_number(exprs.types(), &value)),
    };
    Ok(match value.expr.op {
        Op::Math(Math::Ratio, pair) if operation == Math::RoundDown => {
            Typed::new(Op::Math(Math::Quotient, pair), ty, written.span)
        }
        _ => Typed { expr: math(operation, value.expr, int(0, written.span), ty), kind: None },
    })
}

fn extreme(
    exprs: &mut ExprChecker<'_, '_>,
    least: bool,
    a: &ast::Expr,
    b: &ast::Expr,
) -> Checked<Typed> {
    let ([a, b], ty) = exprs.alike(a, b, None)?;
    let operation = match (&ty.base, least) {
        (Type::Fraction, true) => Math::MinFraction,
        (Type::Fraction, false) => Math::MaxFraction,
        (base, _) if !is_ordered(base) => {
            return Err(arithmetic::not_a_number(exprs.types(), &Typed { expr: a, kind: ty.kind }));
        }
        (_, true) => Math::Min,
        (_, false) => Math::Max,
    };
    Ok(Typed { expr: math(operation, a, b, ty.base), kind: None })
}

fn named_movement(exprs: &mut ExprChecker<'_, '_>, written: &ast::Expr) -> Checked<MovementId> {
    exprs.lookup().movement_named(&Name {
        text: exprs.draft.sources.text(written.span).to_owned(),
        span: written.span,
    })
}

fn quoted_ending(lookup: Lookup<'_>, written: &ast::Expr) -> Checked<EndingId> {
    let text = match &written.kind {
        ExprKind::Text(parts) if let [ast::TextPart::Words(words)] = parts.as_slice() => {
            words.clone()
        }
        _ => {
            let message = "expected an ending's name";
            let hint = "write it in quotes";
            return lookup.errors.refuse(Code::WrongType, written.span, message, hint);
        }
    };
    lookup.ending_named(&Name { text, span: written.span })
}

/// Whether the one who is looking knows a secret value, a secret's rules, or what a unit is.
fn known(exprs: &mut ExprChecker<'_, '_>, written: &ast::Expr) -> Checked<Typed> {
    let op = match exprs.secreted(written)? {
        Ok(Secreted::Rules(secret)) => Op::Builtin(Builtin::KnowsSecret(secret), Vec::new()),
        Ok(Secreted::Value(slot)) => Op::Known(slot),
        Ok(Secreted::Unit(unit)) => Op::Builtin(Builtin::IsKnown, vec![unit]),
        Err(list) => {
            let hint = "write `all(known(it) for ...)`";
            return Err(exprs.types().expected(
                "one unit",
                &Typed { expr: list, kind: None },
                hint,
            ));
        }
    };
    Ok(Typed::new(op, Type::Bool, written.span))
}
