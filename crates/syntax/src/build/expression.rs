use scn_diagnostic::{Code, Diagnostic, Span};
use scn_grammar::Rule;

use super::{Builder, Parts};
use crate::ast::*;
use crate::tree::Node;

/// Every later walk over an expression recurses, so its depth is capped here.
const MAX_DEPTH: usize = 120;

/// The operators, from those that bind most loosely. All between two values group to the left.
const PRECEDENCE: [&[Rule]; 10] = [
    &[Rule::k_or],
    &[Rule::k_and],
    &[Rule::k_not],
    &[Rule::comparison, Rule::is_test],
    &[Rule::k_otherwise],
    &[Rule::p_range],
    &[Rule::plus, Rule::minus],
    &[Rule::times, Rule::divided, Rule::k_mod],
    &[Rule::negate],
    &[Rule::access],
];

impl Builder {
    /// The next part, which is a value, a query or a mapped query.
    pub(super) fn expr(&mut self, parts: &mut Parts<'_>) -> Expr {
        match parts.next() {
            Some(node) => self.expr_of(node),
            None => Expr { kind: ExprKind::Error, span: Span::default() },
        }
    }

    /// The expression after `keyword`, if the keyword is there.
    pub(super) fn after(&mut self, parts: &mut Parts<'_>, keyword: Rule) -> Option<Expr> {
        parts.has(keyword).then(|| self.expr(parts))
    }

    /// The comma-separated values after `keyword`, if the keyword is there.
    pub(super) fn values_after(
        &mut self,
        parts: &mut Parts<'_>,
        keyword: Rule,
    ) -> Option<Vec<Expr>> {
        parts.has(keyword).then(|| self.exprs(parts.take(Rule::values)))
    }

    pub(super) fn arguments(&mut self, parts: &mut Parts<'_>) -> Vec<Expr> {
        self.exprs(parts.take(Rule::arguments))
    }

    pub(super) fn exprs(&mut self, list: Option<Node<'_>>) -> Vec<Expr> {
        let Some(mut parts) = list.map(Parts::of) else { return Vec::new() };
        std::iter::from_fn(|| parts.next()).map(|node| self.expr_of(node)).collect()
    }

    pub(super) fn expr_of(&mut self, node: Node<'_>) -> Expr {
        match node.rule() {
            Rule::value | Rule::last_value | Rule::term => self.value(node),
            Rule::query => self.query(node),
            Rule::leader => {
                let pairs = node.children().zip(node.children().skip(1));
                let merits =
                    pairs.filter(|(_, key)| key.rule() == Rule::value).map(|(word, key)| Merit {
                        key: self.value(key),
                        is_most: word.rule() == Rule::k_most,
                    });
                Expr { kind: ExprKind::Leader(merits.collect()), span: node.span() }
            }
            Rule::mapped => self.mapped(node),
            Rule::drawing => {
                let draw = Box::new(super::cards::transfer(self, node));
                Expr { kind: ExprKind::Draw(draw), span: node.span() }
            }
            _ => self.expr(&mut Parts::of(node)),
        }
    }

    fn mapped(&mut self, node: Node<'_>) -> Expr {
        let span = node.span();
        let mut parts = Parts::of(node);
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

    fn query(&mut self, node: Node<'_>) -> Expr {
        let mut parts = Parts::of(node);
        let value = self.selection(&mut parts, node.span());
        let Some(rounding) = parts.take(Rule::rounding) else { return value };
        let is_up = Parts::of(rounding).skip().has(Rule::k_up);
        Expr { kind: ExprKind::Rounded(Box::new(value), is_up), span: node.span() }
    }

    fn selection(&mut self, parts: &mut Parts<'_>, span: Span) -> Expr {
        let binder = parts.optional_name(Rule::name);
        parts.has(Rule::k_in);
        let source = self.expr(parts);
        if binder.is_none() && matches!(parts.peek(), None | Some(Rule::rounding)) {
            return source;
        }
        let selection = Selection {
            binder,
            of: self.after(parts, Rule::k_of),
            at: self.after(parts, Rule::k_at),
            within: self.after(parts, Rule::k_within).map(|r| (r, self.expr(parts.skip()))),
            filter: self.after(parts, Rule::k_where),
            order: parts.has(Rule::k_sorted).then(|| self.expr(parts.skip())),
            ..Selection::all(source)
        };
        Expr { kind: ExprKind::Select(Box::new(selection)), span }
    }

    fn value(&mut self, node: Node<'_>) -> Expr {
        let growth = node.children().count().div_ceil(2) + 1;
        if self.depth + growth > MAX_DEPTH {
            let error = Diagnostic::error(Code::TooBig, "this expression is too long");
            self.errors.push(error.at(node.span()).hint("give parts of it a name with `define`"));
            return Expr { kind: ExprKind::Error, span: node.span() };
        }
        self.depth += growth;
        let value = self.operation(&mut Parts::of(node), 0);
        self.depth -= growth;
        value
    }

    /// An operand, and what follows it for as long as the operators are at least this tight.
    fn operation(&mut self, parts: &mut Parts<'_>, loosest: usize) -> Expr {
        let Some(first) = parts.next() else { return self.expr(parts) };
        let mut left = match precedence(first.rule()) {
            Some(level) => {
                let operand = Box::new(self.operation(parts, level));
                let wrap =
                    if first.rule() == Rule::k_not { ExprKind::Not } else { ExprKind::Negate };
                Expr { span: first.span().to(operand.span), kind: wrap(operand) }
            }
            None => self.atom(first),
        };
        while let Some(level) = parts.peek().and_then(precedence).filter(|&it| it >= loosest)
            && let Some(operator) = parts.next()
        {
            left = match operator.rule() {
                Rule::access => access(left, operator),
                _ => binary(left, operator, self.operation(parts, level + 1)),
            };
        }
        left
    }

    fn atom(&mut self, node: Node<'_>) -> Expr {
        let (span, rule, text) = (node.span(), node.rule(), node.text());
        let parts = &mut Parts::of(node);
        let kind = match rule {
            Rule::whole => ExprKind::Whole(self.number(text, span)),
            Rule::decimal => ExprKind::Decimal(self.decimal(text, span)),
            Rule::ratio => {
                let (above, below) = text.split_once(':').unwrap_or_default();
                let [above, below] = [above, below].map(|digits| {
                    Box::new(Expr {
                        kind: ExprKind::Decimal(self.decimal(digits.trim(), span)),
                        span,
                    })
                });
                ExprKind::Binary(Operator::Divide, above, below)
            }
            Rule::length => self.length(parts, span),
            Rule::target => ExprKind::Target(self.whole(parts)),
            Rule::k_true | Rule::k_false => ExprKind::Bool(rule == Rule::k_true),
            Rule::k_none => ExprKind::None,
            Rule::name => ExprKind::Name(normalised(text)),
            Rule::the => ExprKind::The(parts.skip().name()),
            Rule::call => ExprKind::Call(parts.name(), self.arguments(parts)),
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
            Rule::grouped => return self.expr(parts),
            Rule::die_target => {
                let Some(first) = parts.next().map(|name| self.atom(name)) else {
                    return Expr { kind: ExprKind::Error, span };
                };
                let accesses = parts.all(Rule::access).into_iter().take(MAX_DEPTH);
                return accesses.fold(first, access);
            }
            Rule::conditional => ExprKind::If(Box::new([(); 3].map(|()| self.expr(parts.skip())))),
            Rule::hushed => ExprKind::Quietly(Box::new(self.expr(parts.skip()))),
            Rule::viewed => {
                let side = self.expr(parts.skip());
                ExprKind::Viewed(Box::new(side), Box::new(self.expr(parts.skip())))
            }
            Rule::choice => ExprKind::Choose(Box::new(Choose {
                prompt: parts.skip().name(),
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

    fn list(&mut self, parts: &mut Parts<'_>) -> ExprKind {
        let items = parts.all(Rule::mapped).into_iter().map(|item| self.expr_of(item));
        ExprKind::List(items.collect())
    }

    pub(super) fn text(&mut self, parts: &mut Parts<'_>, span: Span) -> Expr {
        let pieces = std::iter::from_fn(|| parts.next()).map(|piece| match piece.rule() {
            Rule::text_piece => TextPart::Words(unescape(piece.text())),
            _ => TextPart::Value(self.expr_of(piece)),
        });
        Expr { kind: ExprKind::Text(pieces.collect()), span }
    }

    pub(super) fn decimal(&mut self, text: &str, span: Span) -> Decimal {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        Decimal {
            digits: self.number(&format!("{whole}{fraction}"), span),
            scale: self.number(&format!("1{}", "0".repeat(fraction.len())), span),
        }
    }

    fn length(&mut self, parts: &mut Parts<'_>, span: Span) -> ExprKind {
        let amount = self.decimal(parts.next().map_or("0", |node| node.text()), span);
        let unit = match parts.next().map(|node| node.text()) {
            Some("ft") => LengthUnit::Foot,
            Some("cm") => LengthUnit::Centimetre,
            Some("mm") => LengthUnit::Millimetre,
            _ => LengthUnit::Inch,
        };
        ExprKind::Length(amount, unit)
    }

    fn dice(&mut self, count: Option<Expr>, parts: &mut Parts<'_>, text: &str) -> ExprKind {
        let faces = if parts.has(Rule::percent) {
            Faces::Percent
        } else if let Some(mut listed) = parts.take(Rule::faces).map(Parts::of) {
            let symbols = listed.names();
            let faces = std::iter::from_fn(|| listed.peek().map(|_| self.whole(&mut listed)));
            if symbols.is_empty() {
                Faces::Listed(faces.collect())
            } else {
                Faces::Symbols(symbols)
            }
        } else {
            Faces::Numbered(self.whole(parts))
        };
        let rules = parts.all(Rule::dice_rule).into_iter().map(|rule| {
            let mut parts = Parts::of(rule);
            let name = parts.name();
            parts.has(Rule::equal_face);
            let comparison = parts.take(Rule::comparison).map(|node| comparison(node.text()));
            DiceRule { name, comparison, value: parts.next().map(|value| self.atom(value)) }
        });
        let rules = rules.collect();
        let is_coordinate =
            text.strip_prefix('D').is_some_and(|row| row.bytes().all(|b| b.is_ascii_digit()));
        let coordinate = is_coordinate.then(|| text.to_owned());
        ExprKind::Dice(Box::new(Dice { count, faces, rules, coordinate }))
    }
}

fn precedence(operator: Rule) -> Option<usize> {
    PRECEDENCE.iter().position(|level| level.contains(&operator))
}

fn access(owner: Expr, access: Node<'_>) -> Expr {
    let field = Parts::of(access).name();
    Expr { span: owner.span.to(field.span), kind: ExprKind::Field(Box::new(owner), field) }
}

fn binary(left: Expr, op: Node<'_>, right: Expr) -> Expr {
    let span = left.span.to(right.span);
    let has = |keyword| op.children().any(|part| part.rule() == keyword);
    let operator = match op.rule() {
        Rule::k_or => Operator::Or,
        Rule::k_and => Operator::And,
        Rule::k_otherwise => Operator::Otherwise,
        Rule::is_test if has(Rule::k_in) => Operator::IsIn,
        Rule::is_test => Operator::Is,
        Rule::comparison => Operator::Compare(comparison(op.text())),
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
