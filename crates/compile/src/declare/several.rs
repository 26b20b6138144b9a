//! `pick up to 3 troops from LIST`, as the open pick of a list that an author could have written.

use scn_diagnostic::Span;
use scn_syntax::ast::{Comparison, Expr, ExprKind, Name, Operator, Selection, Several};

/// No name in a text has a space in it, so these hide none.
const MEMBER: &str = "a member";
const OTHER: &str = "another member";

pub struct Writer<'a> {
    pub several: &'a Several,
    pub from: &'a Expr,
    pub span: Span,
}

impl Writer<'_> {
    /// What bots and menus are offered: each item with as many of the first others as may go with it,
    /// the same with the last, and where fewer will do each item alone.
    pub fn suggestions(&self) -> Expr {
        let alone = || self.expr(ExprKind::List(vec![self.name(MEMBER)]));
        let with_some_of = |list: Expr| {
            let others = self.binary(Operator::Subtract, list, alone());
            let all = self.binary(Operator::Add, alone(), others);
            self.call("first", [self.several.count.clone(), all])
        };
        let orders = [self.from.clone(), self.call("reversed", [self.from.clone()])];
        let groups = orders.map(with_some_of).into_iter().chain(self.several.is_up_to.then(alone));
        let lists = groups.map(|group| self.for_each(self.from.clone(), group));
        let lists = lists.reduce(|some, more| self.binary(Operator::Add, some, more));
        self.call("distinct", lists)
    }

    /// That the pick is of the right size, and has nothing oftener than the list does.
    pub fn condition(&self, pick: &Name) -> Expr {
        let (pick, Several { count, is_up_to }) = (self.name(&pick.text), self.several);
        let size = if *is_up_to { Comparison::LessOrEqual } else { Comparison::Equal };
        let size = self.compare(size, self.call("count", [pick.clone()]), count.clone());
        let [taken, held] = [&pick, self.from].map(|list| self.copies_of_member(list.clone()));
        let are_held = self.compare(Comparison::LessOrEqual, taken, held);
        let are_held = self.call("all", [self.for_each(pick.clone(), are_held)]);
        let is_sized = self.binary(Operator::And, self.call("any", [pick]), size);
        self.binary(Operator::And, is_sized, are_held)
    }

    fn copies_of_member(&self, list: Expr) -> Expr {
        let filter = Some(self.compare(Comparison::Equal, self.name(OTHER), self.name(MEMBER)));
        let copies = Selection { binder: Some(self.word(OTHER)), filter, ..Selection::all(list) };
        self.call("count", [self.expr(ExprKind::Select(Box::new(copies)))])
    }

    fn for_each(&self, list: Expr, value: Expr) -> Expr {
        let (binder, mapped) = (Some(self.word(MEMBER)), Some(value));
        self.expr(ExprKind::Select(Box::new(Selection { binder, mapped, ..Selection::all(list) })))
    }

    fn compare(&self, comparison: Comparison, left: Expr, right: Expr) -> Expr {
        self.binary(Operator::Compare(comparison), left, right)
    }

    fn binary(&self, operator: Operator, left: Expr, right: Expr) -> Expr {
        self.expr(ExprKind::Binary(operator, Box::new(left), Box::new(right)))
    }

    fn call(&self, function: &str, values: impl IntoIterator<Item = Expr>) -> Expr {
        self.expr(ExprKind::Call(self.word(function), values.into_iter().collect()))
    }

    fn name(&self, text: &str) -> Expr {
        self.expr(ExprKind::Name(text.to_owned()))
    }

    fn word(&self, text: &str) -> Name {
        Name { text: text.to_owned(), span: self.span }
    }

    fn expr(&self, kind: ExprKind) -> Expr {
        Expr { kind, span: self.span }
    }
}
