//! A field reads with its modifiers and is set underneath them, so storing what was read would
//! make them count twice. This follows such reads through sums, names and definitions.

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::*;
use scn_syntax::ast;

use super::ExprChecker;
use crate::draft::Draft;
use crate::errors::Checked;
use crate::types::{ModifiedRead, Typed};

/// Following more than this many in one value would only take time.
const MAX_READS: usize = 16;

/// `unmodified(unit.field)`, or `modified(unit.field)`.
pub fn read(
    exprs: &mut ExprChecker<'_, '_>,
    written: &ast::Expr,
    is_modified: bool,
    span: Span,
) -> Checked<Typed> {
    let value = exprs.unthrown(written)?;
    match &value.expr.op {
        Op::Field(slot) if exprs.draft.program[slot.field].owner == Owner::Unit => {
            exprs.scope.meant_reads.push(span);
            Ok(if is_modified {
                value
            } else {
                Typed::new(Op::Unmodified(slot.clone()), value.ty(), span)
            })
        }
        _ => Err(exprs.types().expected("a unit's field", &value, "only those have modifiers")),
    }
}

/// The reads of modified fields whose values go into a value. What only decides does not.
pub fn reads_in(exprs: &ExprChecker<'_, '_>, value: &Expr) -> Vec<ModifiedRead> {
    let (symbols, scope) = (&exprs.draft.symbols, &*exprs.scope);
    let all = |parts: &[Expr]| {
        parts.iter().flat_map(|part| reads_in(exprs, part)).take(MAX_READS).collect::<Vec<_>>()
    };
    match &value.op {
        _ if symbols.fields.modified.is_empty() => Vec::new(),
        Op::Field(Slot { field, of: Some(unit) })
            if symbols.fields.modified.contains(field)
                && !scope.meant_reads.contains(&value.span) =>
        {
            vec![ModifiedRead { field: *field, unit: (**unit).clone(), span: value.span }]
        }
        Op::Local(local) => scope.modified_reads.get(local).cloned().unwrap_or_default(),
        Op::Not(one) | Op::Quietly(one) | Op::Random(one) | Op::Shuffled(one) => {
            reads_in(exprs, one)
        }
        Op::Reduce(how, list)
            if !matches!(how, Reduction::Count | Reduction::Any | Reduction::All) =>
        {
            reads_in(exprs, list)
        }
        Op::Math(_, two) | Op::And(two) | Op::Or(two) | Op::Otherwise(two) => all(&two[..]),
        Op::If(parts) => all(&parts[1..]),
        Op::List(items)
        | Op::Builtin(Builtin::Join | Builtin::Without | Builtin::Distinct, items) => all(items),
        Op::Select(selection) => match (&selection.source, &selection.mapped) {
            (_, Some(mapped)) => reads_in(exprs, mapped),
            (Source::List(list), None) => reads_in(exprs, list),
            _ => Vec::new(),
        },
        Op::Call(function, arguments) => {
            // The function's own reads count where they are of a unit that it was given.
            let of_argument = |read: &ModifiedRead| match read.unit.op {
                Op::Local(local) => {
                    Some(ModifiedRead { unit: arguments.get(local.0 as usize)?.clone(), ..*read })
                }
                _ => None,
            };
            let own =
                symbols.functions[function.index()].modified_reads.iter().filter_map(of_argument);
            let given = arguments.iter().filter(|it| it.ty.is_list() == value.ty.is_list());
            own.chain(given.flat_map(|it| reads_in(exprs, it))).take(MAX_READS).collect()
        }
        _ => Vec::new(),
    }
}

/// Notes what goes into a local.
pub fn follow(exprs: &mut ExprChecker<'_, '_>, local: LocalId, value: &Expr) {
    let mut reads = reads_in(exprs, value);
    let known = exprs.scope.modified_reads.entry(local).or_default();
    reads.truncate(MAX_READS - known.len());
    known.extend(reads);
}

/// Refuses `slot = value` if the value holds the slot's own modifiers.
pub fn check(exprs: &ExprChecker<'_, '_>, slot: &Slot, value: &Expr, target: Span) {
    if let Some(unit) = &slot.of {
        refuse_own(exprs.draft, &reads_in(exprs, value), (slot.field, unit), target);
    }
}

/// Notes a call of a procedure that is given modified values. Its body may not be known yet.
pub fn note_call(exprs: &mut ExprChecker<'_, '_>, function: FunctionId, arguments: &[Expr]) {
    let reads: Vec<_> = arguments.iter().map(|argument| reads_in(exprs, argument)).collect();
    if exprs.draft.symbols.is_procedure(function) && reads.iter().any(|reads| !reads.is_empty()) {
        exprs
            .draft
            .symbols
            .handed_reads
            .push((function, arguments.iter().cloned().zip(reads).collect()));
    }
}

/// Refuses the calls whose procedure stores such a value back in the unit that it was read from.
pub fn check_calls(draft: &Draft<'_>) {
    for (function, arguments) in &draft.symbols.handed_reads {
        let given = |expr: &Expr| match expr.op {
            Op::Local(local) => arguments.get(local.0 as usize),
            _ => None,
        };
        draft.program[*function].walk(&mut |node| {
            if let Node::Stmt(Stmt { act: Act::Set(Slot { field, of: Some(unit) }, value), span }) =
                node
                && let Some((unit, _)) = given(unit)
                && !terms(value).iter().any(|term| matches!(term.op, Op::Unmodified(_)))
                && let Some((_, reads)) =
                    terms(value).into_iter().filter_map(given).find(|it| !it.1.is_empty())
            {
                refuse_own(draft, reads, (*field, unit), *span);
            }
        });
    }
}

/// The parts of a sum.
fn terms(value: &Expr) -> Vec<&Expr> {
    match &value.op {
        Op::Math(_, two) => two.iter().flat_map(terms).collect(),
        Op::If(three) => three[1..].iter().flat_map(terms).collect(),
        _ => vec![value],
    }
}

fn refuse_own(
    draft: &Draft<'_>,
    reads: &[ModifiedRead],
    (field, unit): (FieldId, &Expr),
    target: Span,
) {
    let (program, sources) = (&draft.program, draft.sources);
    let is_own = |read: &&ModifiedRead| match (&read.unit.op, &unit.op) {
        _ if read.field != field => false,
        (Op::Local(a), Op::Local(b)) => a == b,
        _ => sources.text(read.unit.span) == sources.text(unit.span),
    };
    let Some(read) = reads.iter().find(is_own) else { return };
    let (name, written) = (program.name(program[field].rule), sources.text(read.span));
    let message = format!(
        "this would store what modifiers have made of `{name}`, and they would apply again"
    );
    let error = Diagnostic::error(Code::Ambiguous, message)
        .label(target, "set underneath its modifiers")
        .label(read.span, "read with its modifiers")
        .hint(format!(
            "to leave the modifiers out, write `unmodified({written})`, or use `+=` or `-=`"
        ))
        .hint(format!("to keep for good what they add now, write `modified({written})`"));
    draft.errors.report_new(error.fix(read.span, format!("unmodified({written})")));
}
