use std::cell::RefCell;
use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};
use scn_diagnostic::{Code, Diagnostic, Span};
use scn_grammar::Rule;

use super::{Builder, Pair, Parts, unescape};
use crate::ast::*;
use crate::normalised;

/// Every later walk over an expression recurses, so its depth is capped here.
const MAX_DEPTH: usize = 120;

static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let left = |rule| Op::infix(rule, Assoc::Left);
    PrattParser::new()
        .op(left(Rule::k_or))
        .op(left(Rule::k_and))
        .op(Op::prefix(Rule::k_not))
        .op(left(Rule::comparison) | left(Rule::is_test))
        .op(left(Rule::k_otherwise))
        .op(left(Rule::p_range))
        .op(left(Rule::plus) | left(Rule::minus))
        .op(left(Rule::times) | left(Rule::divided) | left(Rule::k_mod))
        .op(Op::prefix(Rule::negate))
        .op(Op::postfix(Rule::access))
});

impl<'a> Builder<'a> {
    /// The next part, which is a value, a query or a mapped query.
    pub(super) fn expr(&mut self, parts: &mut Parts<'a>) -> Expr {
        match parts.next() {
            Some(pair) => self.expr_of(pair),
            None => Expr { kind: ExprKind::Error, span: Span::new(self.file, 0, 0) },
        }
    }

    /// The expression after `keyword`, if the keyword is there.
    pub(super) fn after(&mut self, parts: &mut Parts<'a>, keyword: Rule) -> Option<Expr> {
        parts.has(keyword).then(|| self.expr(parts))
    }

    /// The comma-separated values after `keyword`, if the keyword is there.
    pub(super) fn values_after(
        &mut self,
        parts: &mut Parts<'a>,
        keyword: Rule,
    ) -> Option<Vec<Expr>> {
        parts.has(keyword).then(|| self.exprs(parts.take(Rule::values)))
    }

    pub(super) fn arguments(&mut self, parts: &mut Parts<'a>) -> Vec<Expr> {
        self.exprs(parts.take(Rule::arguments))
    }

    pub(super) fn exprs(&mut self, list: Option<Pair<'a>>) -> Vec<Expr> {
        let Some(mut parts) = list.map(Parts::of) else { return Vec::new() };
        std::iter::from_fn(|| parts.next()).map(|pair| self.expr_of(pair)).collect()
    }

    pub(super) fn expr_of(&mut self, pair: Pair<'a>) -> Expr {
        match pair.as_rule() {
            Rule::value => self.value(pair),
            Rule::query => self.query(pair),
            Rule::mapped => self.mapped(pair),
            _ => self.expr(&mut Parts::of(pair)),
        }
    }

    fn mapped(&mut self, pair: Pair<'a>) -> Expr {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let value = self.expr(&mut parts);
        if let Some(condition) = self.when(&mut parts) {
            return Expr { kind: ExprKind::When(Box::new(value), Box::new(condition)), span };
        }
        let Some(over) = self.after(&mut parts, Rule::k_for) else { return value };
        let mut selection = match over.kind {
            ExprKind::Select(selection) if selection.mapped.is_none() => selection,
            _ => Box::new(Selection::all(over)),
        };
        selection.mapped = Some(value);
        Expr { kind: ExprKind::Select(selection), span }
    }

    fn query(&mut self, pair: Pair<'a>) -> Expr {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let binder = self.optional_name(&mut parts, Rule::name);
        parts.has(Rule::k_in);
        let source = self.expr(&mut parts);
        if binder.is_none() && parts.peek().is_none() {
            return source;
        }
        let selection = Selection {
            binder,
            of: self.after(&mut parts, Rule::k_of),
            at: self.after(&mut parts, Rule::k_at),
            within: self.after(&mut parts, Rule::k_within).map(|r| (r, self.expr(parts.skip()))),
            filter: self.after(&mut parts, Rule::k_where),
            order: parts.has(Rule::k_sorted).then(|| self.expr(parts.skip())),
            ..Selection::all(source)
        };
        Expr { kind: ExprKind::Select(Box::new(selection)), span }
    }

    fn value(&mut self, pair: Pair<'a>) -> Expr {
        let (span, file) = (self.span(&pair), self.file);
        let pairs = pair.into_inner();
        let growth = pairs.len().div_ceil(2) + 1;
        if self.depth + growth > MAX_DEPTH {
            let error = Diagnostic::error(Code::TooBig, "this expression is too long");
            self.diagnostics.push(error.at(span).hint("give parts of it a name with `define`"));
            return Expr { kind: ExprKind::Error, span };
        }
        self.depth += growth;
        let span_of =
            |pair: &Pair<'a>| Span::new(file, pair.as_span().start(), pair.as_span().end());
        let builder = RefCell::new(&mut *self);
        let value = PRECEDENCE
            .map_primary(|pair| builder.borrow_mut().atom(pair))
            .map_prefix(|op, operand: Expr| {
                let span = span_of(&op).to(operand.span);
                let wrap =
                    if op.as_rule() == Rule::k_not { ExprKind::Not } else { ExprKind::Negate };
                Expr { kind: wrap(Box::new(operand)), span }
            })
            .map_postfix(|owner, access| builder.borrow().access(owner, access))
            .map_infix(binary)
            .parse(pairs);
        self.depth -= growth;
        value
    }

    fn access(&self, owner: Expr, access: Pair<'a>) -> Expr {
        let field = self.name(&mut Parts::of(access));
        Expr { span: owner.span.to(field.span), kind: ExprKind::Field(Box::new(owner), field) }
    }

    fn atom(&mut self, pair: Pair<'a>) -> Expr {
        let (span, rule, text) = (self.span(&pair), pair.as_rule(), pair.as_str());
        let parts = &mut Parts::of(pair);
        let kind = match rule {
            Rule::whole => ExprKind::Whole(self.number(text, span)),
            Rule::decimal => ExprKind::Decimal(self.decimal(text, span)),
            Rule::length => self.length(parts, span),
            Rule::target => ExprKind::Target(self.whole(parts)),
            Rule::k_true | Rule::k_false => ExprKind::Bool(rule == Rule::k_true),
            Rule::k_none => ExprKind::None,
            Rule::name => ExprKind::Name(normalised(text)),
            Rule::the => ExprKind::The(self.name(parts.skip())),
            Rule::call => ExprKind::Call(self.name(parts), self.arguments(parts)),
            Rule::text => return self.text(parts, span),
            Rule::list => self.list(parts),
            Rule::group => {
                let inner = self.expr(parts);
                if parts.peek().is_none() {
                    inner.kind
                } else {
                    self.dice(Some(inner), parts, text)
                }
            }
            Rule::dice => {
                let counted = text.starts_with(|c: char| c.is_ascii_digit());
                let count = counted.then(|| parts.next()).flatten().map(|count| self.atom(count));
                self.dice(count, parts, text)
            }
            Rule::dotted => {
                let Some(first) = parts.next().map(|name| self.atom(name)) else {
                    return Expr { kind: ExprKind::Error, span };
                };
                let accesses = parts.all(Rule::access).into_iter().take(MAX_DEPTH);
                return accesses.fold(first, |owner, access| self.access(owner, access));
            }
            Rule::conditional => ExprKind::If(Box::new([(); 3].map(|()| self.expr(parts.skip())))),
            Rule::hushed => ExprKind::Quietly(Box::new(self.expr(parts.skip()))),
            Rule::viewed => {
                let side = self.expr(parts.skip());
                ExprKind::Viewed(Box::new(side), Box::new(self.expr(parts.skip())))
            }
            Rule::choice => ExprKind::Choose(Box::new(Choose {
                prompt: self.name(parts.skip()),
                by: self.after(parts, Rule::k_by),
                about: self.after(parts, Rule::k_about),
                from: self.after(parts, Rule::k_from),
            })),
            Rule::creation => ExprKind::Create(Box::new(Create {
                kind: self.expr(parts.skip()),
                side: self.after(parts, Rule::k_for),
                at: self.after(parts, Rule::k_at),
            })),
            _ => ExprKind::Error,
        };
        Expr { kind, span }
    }

    fn list(&mut self, parts: &mut Parts<'a>) -> ExprKind {
        let items = parts.all(Rule::mapped).into_iter().map(|item| self.expr_of(item));
        ExprKind::List(items.collect())
    }

    pub(super) fn text(&mut self, parts: &mut Parts<'a>, span: Span) -> Expr {
        let pieces = std::iter::from_fn(|| parts.next()).map(|piece| match piece.as_rule() {
            Rule::text_piece => TextPart::Words(unescape(piece.as_str())),
            _ => TextPart::Value(self.expr_of(piece)),
        });
        Expr { kind: ExprKind::Text(pieces.collect()), span }
    }

    fn decimal(&mut self, text: &str, span: Span) -> Decimal {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        Decimal {
            digits: self.number(&format!("{whole}{fraction}"), span),
            scale: self.number(&format!("1{}", "0".repeat(fraction.len())), span),
        }
    }

    fn length(&mut self, parts: &mut Parts<'a>, span: Span) -> ExprKind {
        let amount = self.decimal(parts.next().map_or("0", |pair| pair.as_str()), span);
        let unit = match parts.next().map(|pair| pair.as_str()) {
            Some("ft") => LengthUnit::Foot,
            Some("cm") => LengthUnit::Centimetre,
            Some("mm") => LengthUnit::Millimetre,
            _ => LengthUnit::Inch,
        };
        ExprKind::Length(amount, unit)
    }

    fn dice(&mut self, count: Option<Expr>, parts: &mut Parts<'a>, text: &str) -> ExprKind {
        let faces = if parts.has(Rule::percent) {
            Faces::Percent
        } else if let Some(mut listed) = parts.take(Rule::faces).map(Parts::of) {
            let faces = std::iter::from_fn(|| listed.peek().map(|_| self.whole(&mut listed)));
            Faces::Listed(faces.collect())
        } else {
            Faces::Numbered(self.whole(parts))
        };
        let rules = parts.all(Rule::dice_rule).into_iter().map(|rule| {
            let mut parts = Parts::of(rule);
            let name = self.name(&mut parts);
            parts.has(Rule::equal_face);
            let comparison = parts.take(Rule::comparison).map(|pair| comparison(pair.as_str()));
            DiceRule { name, comparison, value: parts.next().map(|value| self.atom(value)) }
        });
        let rules = rules.collect();
        let is_coordinate =
            text.strip_prefix('D').is_some_and(|row| row.bytes().all(|b| b.is_ascii_digit()));
        let coordinate = is_coordinate.then(|| text.to_owned());
        ExprKind::Dice(Box::new(Dice { count, faces, rules, coordinate }))
    }
}

fn binary(left: Expr, op: Pair<'_>, right: Expr) -> Expr {
    let span = left.span.to(right.span);
    let has = |keyword| op.clone().into_inner().any(|part| part.as_rule() == keyword);
    let operator = match op.as_rule() {
        Rule::k_or => Operator::Or,
        Rule::k_and => Operator::And,
        Rule::k_otherwise => Operator::Otherwise,
        Rule::is_test if has(Rule::k_in) => Operator::IsIn,
        Rule::is_test => Operator::Is,
        Rule::comparison => Operator::Compare(comparison(op.as_str())),
        Rule::p_range => Operator::Range,
        Rule::plus => Operator::Add,
        Rule::minus => Operator::Subtract,
        Rule::times => Operator::Multiply,
        Rule::divided => Operator::Divide,
        _ => Operator::Modulo,
    };
    let expr = Expr { kind: ExprKind::Binary(operator, Box::new(left), Box::new(right)), span };
    if has(Rule::k_not) { Expr { kind: ExprKind::Not(Box::new(expr)), span } } else { expr }
}

fn comparison(symbol: &str) -> Comparison {
    match symbol {
        "!=" => Comparison::NotEqual,
        "<" => Comparison::Less,
        "<=" => Comparison::LessOrEqual,
        ">" => Comparison::Greater,
        ">=" => Comparison::GreaterOrEqual,
        _ => Comparison::Equal,
    }
}
