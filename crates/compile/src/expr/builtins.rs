//! The built-in functions.

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Name};

use super::geometry::TABLE_FUNCTIONS;
use super::operators::is_ordered;
use crate::checker::{Checked, Checker, Reported};
use crate::scope::{Effect, Global, Setting};
use crate::types::{Ty, Typed, int, math};

/// Each function, with names for its parameters. Two entries of one name differ in their count.
const FUNCTIONS: &[(&str, &[&str])] = &[
    ("count", &["list"]),
    ("any", &["list"]),
    ("no", &["list"]),
    ("all", &["condition for ..."]),
    ("sum", &["list"]),
    ("min", &["list"]),
    ("min", &["a", "b"]),
    ("max", &["list"]),
    ("max", &["a", "b"]),
    ("first", &["list"]),
    ("first", &["how many", "list"]),
    ("item", &["list", "position"]),
    ("distinct", &["list"]),
    ("nearest", &["list", "place"]),
    ("nearest", &["how many", "list", "place"]),
    ("random", &["list"]),
    ("shuffled", &["list"]),
    ("abs", &["number"]),
    ("round", &["number"]),
    ("round_up", &["number"]),
    ("round_down", &["number"]),
    ("distance", &["from", "to"]),
    ("neighbours", &["place"]),
    ("neighbour", &["place", "direction"]),
    ("hexside", &["from", "to"]),
    ("edge", &["direction"]),
    ("sees", &["from", "to"]),
    ("reach", &["unit", "allowance", "movement"]),
    ("path", &["unit", "goal", "movement"]),
    ("travel", &["unit", "from", "to", "movement"]),
    ("score", &["side"]),
    ("grade", &["side"]),
    ("known", &["secret"]),
    ("ended", &[]),
    ("ended", &["\"ending\""]),
    ("asked", &["side"]),
    ("told", &["side", "text"]),
];

pub fn built_in_functions(is_table: bool) -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().chain(TABLE_FUNCTIONS.iter().filter(move |_| is_table)).map(|(name, _)| *name)
}

impl Checker<'_> {
    pub fn builtin_call(
        &mut self,
        name: &Name,
        written: &[ast::Expr],
        want: Option<&Ty>,
        span: Span,
    ) -> Checked<Typed> {
        use Type::{Bool, Int, Place, Side, Text, Unit};
        if self.is_table
            && let Some(value) = self.table_call(name, written, span)?
        {
            return Ok(value);
        }
        let direction = Type::Enum(DIRECTION);
        let (operation, parameters, result) = match (name.text.as_str(), written) {
            ("distance", [a, b]) => {
                let (a, b) = (self.site(a), self.site(b));
                return Ok(Typed { expr: self.distance(a?, b?), kind: None });
            }
            ("neighbours", [_]) => (Builtin::Neighbours, vec![Place], Place.list()),
            ("neighbour", [_, _]) => (Builtin::Neighbour, vec![Place, direction], Place),
            ("hexside", [_, _]) => (Builtin::Hexside, vec![Place, Place], Place),
            ("edge", [_]) => (Builtin::Edge, vec![direction], Place.list()),
            ("sees", [_, _]) => (Builtin::Sees, vec![Place, Place], Bool),
            ("reach", [_, _, by]) => {
                (Builtin::Reach(self.movement(by)?), vec![Unit, Int], Place.list())
            }
            ("path", [_, _, by]) => {
                (Builtin::Path(self.movement(by)?), vec![Unit, Place], Place.list())
            }
            ("travel", [_, _, _, by]) => {
                (Builtin::Travel(self.movement(by)?), vec![Unit, Place, Place], Int)
            }
            ("score", [_]) => (Builtin::Score, vec![Side], Type::Fraction),
            ("grade", [_]) => (Builtin::GradeOf, vec![Side], Text),
            ("ended", []) => (Builtin::IsOver, vec![], Bool),
            ("ended", [ending]) => (Builtin::EndedBy(self.quoted_ending(ending)?), vec![], Bool),
            ("asked", [_]) => return self.probe(Probe::Asked, written, vec![Side], span),
            ("told", [_, _]) => return self.probe(Probe::Told, written, vec![Side, Text], span),
            ("nearest", [count, list, centre]) => {
                let (count, (list, item)) =
                    (self.expr_as(count, &Int.into()), self.list(list, None)?);
                let sorted = self.by_distance(list, &item, centre)?;
                return Ok(Typed::new(
                    Op::Builtin(Builtin::Take, vec![count?, sorted]),
                    item.list(),
                    span,
                ));
            }
            ("known", [secret]) => return self.known(secret),
            (function @ ("abs" | "round" | "round_up" | "round_down"), [number]) => {
                return self.rounded(function, number);
            }
            (function @ ("min" | "max"), [a, b]) => return self.extreme(function == "min", a, b),
            _ => return self.list_function(name, written, want, span),
        };
        Ok(Typed::new(Op::Builtin(operation, self.each_as(written, parameters)?), result, span))
    }

    pub(super) fn each_as(
        &mut self,
        written: &[ast::Expr],
        types: Vec<Type>,
    ) -> Checked<Vec<Expr>> {
        let checked: Vec<_> =
            written.iter().zip(types).map(|(value, ty)| self.expr_as(value, &ty.into())).collect();
        checked.into_iter().collect()
    }

    fn list_function(
        &mut self,
        name: &Name,
        written: &[ast::Expr],
        want: Option<&Ty>,
        span: Span,
    ) -> Checked<Typed> {
        let function = name.text.as_str();
        if !FUNCTIONS
            .iter()
            .any(|(known, parameters)| *known == function && parameters.len() == written.len())
        {
            return Err(self.no_such_function(name, written.len()));
        }
        let (list_at, other) = if function == "first" { (written.len() - 1, 0) } else { (0, 1) };
        let context = want.filter(|_| {
            matches!(function, "random" | "item") || (function == "first" && list_at == 0)
        });
        let (list, item) = self.list(&written[list_at], context)?;
        let reduce = |how, list, ty: Ty| Ok(Typed::new(Op::Reduce(how, Box::new(list)), ty, span));
        let unfit = |this: &mut Self, list: Expr, wanted: &str| {
            let hint = format!("say what to take from each, as in `{function}(it.FIELD for ...)`");
            Err(this.expected(wanted, &Typed { expr: list, kind: None }, &hint))
        };
        match function {
            "count" | "any" | "no" if item.base == Type::Bool => {
                let hint =
                    format!("put the condition after `where`, as in `{function}(units where ...)`");
                Err(self.error(
                    Code::WrongType,
                    list.span,
                    &format!("`{function}` takes a selection, not a list of answers"),
                    &hint,
                ))
            }
            "count" => reduce(Reduction::Count, list, Type::Int.into()),
            "any" => reduce(Reduction::Any, list, Type::Bool.into()),
            "no" => Ok(Typed::new(
                Op::Not(Box::new(reduce(Reduction::Any, list, Type::Bool.into())?.expr)),
                Type::Bool,
                span,
            )),
            "all" if item.base == Type::Bool => reduce(Reduction::All, list, item),
            "all" => unfit(self, list, "a condition for each item"),
            "sum" if matches!(item.base, Type::Int | Type::Fraction | Type::Length) => {
                reduce(Reduction::Sum, list, item)
            }
            "min" if is_ordered(&item.base) => reduce(Reduction::Min, list, item),
            "max" if is_ordered(&item.base) => reduce(Reduction::Max, list, item),
            "sum" | "min" | "max" => unfit(self, list, "a list of numbers"),
            "first" if list_at == 0 => reduce(Reduction::First, list, item),
            "first" => {
                let count = self.expr_as(&written[other], &Type::Int.into())?;
                Ok(Typed::new(Op::Builtin(Builtin::Take, vec![count, list]), item.list(), span))
            }
            "item" => {
                let position = self.expr_as(&written[other], &Type::Int.into())?;
                Ok(Typed::new(Op::Builtin(Builtin::Item, vec![list, position]), item, span))
            }
            "distinct" => {
                Ok(Typed::new(Op::Builtin(Builtin::Distinct, vec![list]), item.list(), span))
            }
            "nearest" => {
                let sorted = self.by_distance(list, &item, &written[other])?;
                reduce(Reduction::First, sorted, item)
            }
            "random" => self
                .needs(Effect::Dice, span)
                .map(|()| Typed::new(Op::Random(Box::new(list)), item, span)),
            _ => self
                .needs(Effect::Dice, span)
                .map(|()| Typed::new(Op::Shuffled(Box::new(list)), item.list(), span)),
        }
    }

    fn by_distance(&mut self, list: Expr, item: &Ty, centre: &ast::Expr) -> Checked<Expr> {
        let (ty, span) = (list.ty.clone(), list.span);
        let mut selection = match list.op {
            Op::Select(inner) if inner.order.is_none() && inner.mapped.is_none() => *inner,
            _ => self.selection_over(list),
        };
        let each = self.as_site(Typed::new(Op::Local(selection.binder), item.clone(), span))?;
        let centre = self.in_setting(Setting::Condition, |this| this.site(centre))?;
        selection.order = Some(self.distance(each, centre));
        Ok(Expr::new(Op::Select(Box::new(selection)), ty, span))
    }

    fn no_such_function(&mut self, name: &Name, given: usize) -> Reported {
        if !self.is_table && TABLE_FUNCTIONS.iter().any(|(known, _)| *known == name.text) {
            let hint = "an open table is declared as in `map Field of 6ft by 4ft { ... }`";
            return self.misplaced(name.span, &format!("`{}` is for open tables", name.text), hint);
        }
        if let Some((_, parameters)) =
            FUNCTIONS.iter().chain(TABLE_FUNCTIONS).find(|(known, _)| *known == name.text)
        {
            return self.wrong_count(name, parameters, given);
        }
        if self.was_broken(&name.text) || self.global(&name.text) == Some(Global::Broken) {
            return Reported;
        }
        let named = |rule: RuleId| self.program.name(rule) == name.text;
        let error = Diagnostic::error(
            Code::UnknownName,
            format!("there is no definition, roll or procedure `{}`", name.text),
        );
        let error = if self.program.events.iter().any(|event| named(event.rule)) {
            error.hint(format!("it is an event: write `raise {}(...)`", name.text))
        } else if self.program.phases.iter().any(|phase| named(phase.rule)) {
            error.hint(format!("it is a phase: write `play {}`", name.text))
        } else {
            let own = self
                .globals
                .iter()
                .filter(|(_, (global, _))| matches!(global, Global::Function(_)));
            let known = own
                .map(|(name, _)| name.as_str())
                .chain(FUNCTIONS.iter().chain(TABLE_FUNCTIONS).map(|(name, _)| *name));
            error
                .suggest(&name.text, known)
                .or_hint("check the spelling, or declare it with `define`")
        };
        self.report(error.at(name.span))
    }

    fn rounded(&mut self, function: &str, written: &ast::Expr) -> Checked<Typed> {
        let value = self.expr(written, None)?;
        let (operation, ty) = match (function, &value.expr.ty) {
            ("abs", Type::Fraction) => (Math::AbsFraction, Type::Fraction),
            ("abs", ty @ (Type::Int | Type::Length)) => (Math::Abs, ty.clone()),
            (_, Type::Int) => return Ok(value),
            ("round_down", Type::Fraction) => (Math::RoundDown, Type::Int),
            ("round_up", Type::Fraction) => (Math::RoundUp, Type::Int),
            (_, Type::Fraction) => (Math::Round, Type::Int),
            (_, Type::Length) => {
                return Err(self.expected(
                    "a plain number",
                    &value,
                    "to round to whole inches, write `round(... / 1in) * 1in`",
                ));
            }
            _ => return Err(self.not_a_number(&value)),
        };
        Ok(match value.expr.op {
            Op::Math(Math::Ratio, pair) if operation == Math::RoundDown => {
                Typed::new(Op::Math(Math::Quotient, pair), ty, written.span)
            }
            _ => Typed { expr: math(operation, value.expr, int(0, written.span), ty), kind: None },
        })
    }

    fn extreme(&mut self, least: bool, a: &ast::Expr, b: &ast::Expr) -> Checked<Typed> {
        let ([a, b], ty) = self.alike(a, b, None)?;
        let operation = match (&ty.base, least) {
            (Type::Fraction, true) => Math::MinFraction,
            (Type::Fraction, false) => Math::MaxFraction,
            (base, _) if !is_ordered(base) => {
                return Err(self.not_a_number(&Typed { expr: a, kind: ty.kind }));
            }
            (_, true) => Math::Min,
            (_, false) => Math::Max,
        };
        Ok(Typed { expr: math(operation, a, b, ty.base), kind: None })
    }

    pub(super) fn movement(&mut self, written: &ast::Expr) -> Checked<MovementId> {
        self.movement_named(&Name {
            text: self.source_text(written.span).to_owned(),
            span: written.span,
        })
    }

    fn quoted_ending(&mut self, written: &ast::Expr) -> Checked<EndingId> {
        let text = match &written.kind {
            ExprKind::Text(parts) if let [ast::TextPart::Words(words)] = parts.as_slice() => {
                words.clone()
            }
            _ => {
                return Err(self.error(
                    Code::WrongType,
                    written.span,
                    "expected an ending's name",
                    "write it in quotes",
                ));
            }
        };
        self.ending_named(&Name { text, span: written.span })
    }

    fn probe(
        &mut self,
        probe: Probe,
        written: &[ast::Expr],
        types: Vec<Type>,
        span: Span,
    ) -> Checked<Typed> {
        self.only_in_tests(span)?;
        Ok(Typed::new(Op::Probe(probe, self.each_as(written, types)?), Type::Bool, span))
    }

    /// Whether the one who is looking knows a secret value, a secret's rules, or what a unit is.
    fn known(&mut self, written: &ast::Expr) -> Checked<Typed> {
        let op = match self.secreted(written)? {
            Ok(Secreted::Rules(secret)) => Op::Builtin(Builtin::KnowsSecret(secret), Vec::new()),
            Ok(Secreted::Value(slot)) => Op::Known(slot),
            Ok(Secreted::Unit(unit)) => Op::Builtin(Builtin::IsKnown, vec![unit]),
            Err(list) => {
                return Err(self.expected(
                    "one unit",
                    &Typed { expr: list, kind: None },
                    "write `all(known(it) for ...)`",
                ));
            }
        };
        Ok(Typed::new(op, Type::Bool, written.span))
    }
}
