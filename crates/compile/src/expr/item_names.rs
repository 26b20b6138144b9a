//! The name in `NAME in LIST`. A new name stands for each item. One that an item could be, as in
//! `count(blade in faces)`, selects those that are.

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::*;
use scn_syntax::ast::Name;

use super::{ExprChecker, subsets};
use crate::symbols::Global;
use crate::types::{Ty, Typed, compare};

/// What a declared name picks out of a list.
enum Sought {
    Value(Op),
    Kind(KindId),
    /// Among places, a kind of unit stands for those that are there.
    Occupants(KindId),
}

fn sought(exprs: &mut ExprChecker<'_, '_>, name: &Name, item: &Ty) -> Option<Sought> {
    if exprs.draft.program.edition == Edition::FIRST || exprs.scope.has_local(&name.text) {
        return None;
    }
    if let Some((id, value)) = exprs.names().wanted_variant(&name.text, Some(item)) {
        exprs.draft.notes().value(id, &name.text, name.span);
        return Some(Sought::Value(Op::Const(value)));
    }
    if let Some(record) = exprs.lookup().namesake(name, item) {
        return Some(Sought::Kind(record));
    }
    let sought = match (exprs.draft.symbols.global(&name.text)?, &item.base) {
        (Global::Side(id), Type::Side) => Sought::Value(Op::Const(id.0.into())),
        (Global::Place(id), Type::Place) => Sought::Value(Op::NamedPlace(id)),
        (Global::Kind(kind), Type::Kind) => Sought::Kind(kind),
        (Global::Kind(kind), base) => match (exprs.types().instance_of(kind).base, base) {
            (own, base) if own == *base => Sought::Kind(kind),
            (Type::Unit, Type::Place) => Sought::Occupants(kind),
            _ => return None,
        },
        _ => return None,
    };
    exprs.draft.notes().global(&name.text, name.span);
    Some(sought)
}

/// The items that a name picks out of a list, and their type. A new name leaves them all.
pub fn those_named(
    exprs: &mut ExprChecker<'_, '_>,
    name: &Name,
    (list, item): (Expr, Ty),
) -> (Expr, Ty) {
    let Some(sought) = sought(exprs, name, &item) else { return (list, item) };
    let (span, whole) = (name.span.to(list.span), item.clone());
    let is_of = |kind, each| Expr::new(Op::Is(Box::new(each), kind), Type::Bool, span);
    let some = match sought {
        Sought::Value(op) => {
            subsets::those_where(exprs, Typed::new(list.op, whole.list(), span), |_, each| {
                compare(Comparison::Equal, each, Expr::new(op, item.base.clone(), name.span))
            })
        }
        Sought::Kind(kind) => {
            let narrow = Ty { kind: Some(kind), ..whole }.list();
            subsets::those_where(exprs, Typed::new(list.op, narrow, span), |_, each| {
                is_of(kind, each)
            })
        }
        Sought::Occupants(_) if !exprs.draft.is_repeatable(&list) => return (list, item),
        Sought::Occupants(kind) => {
            let ty = exprs.types().instance_of(kind);
            let units = exprs.names().everything_of(ty, span);
            subsets::those_where(exprs, units, |exprs, unit| {
                let position = exprs.types().position_type().base;
                let at = Expr::new(Op::Builtin(Builtin::PlaceOf, vec![unit]), position, span);
                subsets::is_among(exprs, at, list)
            })
        }
    };
    let item = some.ty().element().unwrap_or(item);
    (some.expr, item)
}

/// The name that a selection or a loop has given its items.
pub struct ItemName<'w> {
    written: Option<&'w Name>,
    /// Its position among the locals.
    position: usize,
    /// It picks some items out, and those are called `it`.
    is_sought: bool,
    /// It hides a value that had this name already.
    is_taken: bool,
}

impl<'w> ItemName<'w> {
    pub fn bind(
        exprs: &mut ExprChecker<'_, '_>,
        written: Option<&'w Name>,
        local: LocalId,
        item: Option<&Ty>,
    ) -> Self {
        let is_sought = written.zip(item).is_some_and(|(name, item)| {
            matches!(sought(exprs, name, item), Some(Sought::Value(_) | Sought::Kind(_)))
        });
        let is_taken = written.is_some_and(|name| names_a_value(exprs, &name.text));
        if written.is_none() || is_sought {
            exprs.scope.bind_as("it", local, item.cloned());
        }
        if let Some(name) = written {
            exprs.scope.bind_as(&name.text, local, item.cloned());
            if !is_sought {
                exprs.note_binding(name);
            }
        }
        Self { written, position: exprs.scope.locals.len() - 1, is_sought, is_taken }
    }

    /// Call once all that could use it has been checked.
    pub fn refuse_if_used_both_ways(&self, exprs: &ExprChecker<'_, '_>) {
        if let Some(Name { text, span }) = self.written
            && self.is_sought
            && exprs.scope.locals[self.position].is_read
        {
            let message = format!("`{text}` is declared already, so it cannot also name each item");
            let error = Diagnostic::error(Code::Ambiguous, message).at(*span);
            let error = error.hint(format!("for only those that are `{text}`, call each one `it`"));
            exprs.errors.report(error.hint("to go through them all, give them a new name"));
        }
    }

    /// The same for a selection from `list`, where an unused name was most likely meant as a value.
    pub fn refuse_if_idle(&self, exprs: &ExprChecker<'_, '_>, list: Span) {
        if let Some(Name { text, span }) = self.written
            && self.is_taken
            && !self.is_sought
            && !exprs.scope.locals[self.position].is_read
        {
            let list = exprs.draft.sources.text(list);
            let message = format!("this would call each item `{text}`, and not look for `{text}`");
            let error = (Diagnostic::error(Code::Ambiguous, message).at(*span))
                .hint(format!("to ask whether it is there, write `{text} is in {list}`"))
                .hint(format!("for its copies, write `{list} where it == {text}`"));
            exprs
                .errors
                .report_new(error.hint(format!("for all the items, leave out `{text} in`")));
        }
    }
}

fn names_a_value(exprs: &ExprChecker<'_, '_>, name: &str) -> bool {
    let symbols = &exprs.draft.symbols;
    let is_global = match symbols.global(name) {
        Some(Global::Function(id)) => symbols.functions[id.index()].signature.is_empty(),
        other => other.is_some(),
    };
    is_global || exprs.scope.has_local(name) || symbols.variants.contains_key(name)
}
