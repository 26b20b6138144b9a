//! Checks expressions. The type that the context wants is passed down, since it settles what
//! `none`, `[]`, `D6` and the name of a kind mean.

mod access;
mod alternatives;
mod arithmetic;
mod builtins;
mod calls;
pub mod cards;
mod choices;
mod columns;
pub mod coordinates;
mod dice;
mod dice_values;
pub mod in_play;
mod item_names;
mod leader;
mod names;
pub mod nones;
mod operators;
mod selection;
pub mod stand_ins;
mod subsets;
mod symbol_dice;
pub mod write_back;

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, Decimal, ExprKind, LengthUnit, Name};

pub use self::item_names::ItemName;
pub use self::symbol_dice::face_in_test;
use crate::draft::Draft;
use crate::errors::{Checked, Errors, Reported};
use crate::lookup::Lookup;
use crate::scope::{InScope, Purpose, Scope};
use crate::symbols::Global;
use crate::type_rules::TypeRules;
use crate::types::{Ty, Typed, builtin, kind_value};

/// Definitions are checked where they are first used, so depth adds up along a chain of them.
const MAX_DEPTH: usize = 300;

/// Checks the expressions of one rule.
pub struct ExprChecker<'r, 'a> {
    pub draft: &'r mut Draft<'a>,
    pub scope: &'r mut Scope,
    pub errors: &'a Errors,
}

impl InScope for ExprChecker<'_, '_> {
    fn scope(&mut self) -> &mut Scope {
        self.scope
    }
}

impl<'a> ExprChecker<'_, 'a> {
    /// Runs `check` in a rule of its own, which has `parameters` as its first locals.
    pub fn in_rule<T>(
        draft: &mut Draft<'a>,
        purpose: Purpose,
        secret: Option<SecretId>,
        parameters: &[(String, Option<Ty>)],
        check: impl FnOnce(&mut ExprChecker<'_, 'a>) -> T,
    ) -> T {
        let (scope, errors) = (&mut Scope::new(purpose, secret, parameters), draft.errors);
        check(&mut ExprChecker { draft, scope, errors })
    }

    pub fn types(&self) -> TypeRules<'_> {
        self.draft.types()
    }

    pub fn lookup(&self) -> Lookup<'_> {
        self.draft.lookup()
    }

    pub fn names(&mut self) -> names::Names<'_> {
        names::Names { lookup: self.draft.lookup(), scope: self.scope }
    }

    /// The innermost local called `name` is declared where `name` is written.
    pub fn note_binding(&mut self, name: &Name) {
        self.draft.notes().binding(self.scope, name);
    }

    fn name(&mut self, name: &str, want: Option<&Ty>, span: Span) -> Checked<Typed> {
        if self.names().is_function(name, want) {
            return self.call(&Name { text: name.to_owned(), span }, &[], want, span);
        }
        self.names().value(name, want, span)
    }

    /// Something to measure from: on a grid a place, on a table a point, a unit or a place.
    pub fn site(&mut self, written: &ast::Expr) -> Checked<Expr> {
        let value = self.expr(written, Some(&self.types().position_type()))?;
        self.types().as_site(value)
    }

    pub fn expr_as(&mut self, written: &ast::Expr, want: impl Into<Ty>) -> Checked<Expr> {
        let want = want.into();
        let value = self.expr(written, Some(&want))?;
        self.types().convert(value, want)
    }

    pub fn optional(
        &mut self,
        written: Option<&ast::Expr>,
        want: impl Into<Ty>,
    ) -> Checked<Option<Expr>> {
        written.map(|written| self.expr_as(written, want)).transpose()
    }

    /// A test that may neither throw dice, ask, nor change anything.
    pub fn condition(&mut self, written: &ast::Expr) -> Checked<Expr> {
        self.with_purpose(Purpose::Condition, |this| this.expr_as(written, Type::Bool))
    }

    pub fn optional_condition(&mut self, written: Option<&ast::Expr>) -> Checked<Option<Expr>> {
        written.map(|written| self.condition(written)).transpose()
    }

    pub fn expr(&mut self, written: &ast::Expr, want: Option<&Ty>) -> Checked<Typed> {
        self.nested(written, |this| match want {
            Some(Ty { base: Type::Dice, .. }) => dice_values::kept(this, written),
            _ => {
                let value = this.expr_kind(written, want)?;
                dice_values::thrown(this, value, written.span)
            }
        })
    }

    /// Something that is to be set or revealed. If it holds dice, they are not thrown.
    pub fn unthrown(&mut self, written: &ast::Expr) -> Checked<Typed> {
        self.nested(written, |this| this.expr_kind(written, None))
    }

    fn nested(
        &mut self,
        written: &ast::Expr,
        check: impl FnOnce(&mut Self) -> Checked<Typed>,
    ) -> Checked<Typed> {
        if self.draft.depth >= MAX_DEPTH {
            let hint = "put each definition before the ones that use it";
            let message = "too many definitions depend on each other here";
            return self.errors.refuse(Code::TooBig, written.span, message, hint);
        }
        self.draft.depth += 1;
        let threw_before = std::mem::take(&mut self.scope.throws_dice);
        let value = check(self);
        if self.scope.throws_dice {
            self.draft.notes().throw(written.span);
        }
        self.scope.throws_dice |= threw_before;
        self.draft.depth -= 1;
        value.map(|value| Typed { expr: Expr { span: written.span, ..value.expr }, ..value })
    }

    fn expr_kind(&mut self, written: &ast::Expr, want: Option<&Ty>) -> Checked<Typed> {
        let span = written.span;
        let constant = |value: i64, ty: Type| Ok(Typed::new(Op::Const(value), ty, span));
        match &written.kind {
            ExprKind::Whole(value) => coordinates::numbered_cell(self.draft, want, span)
                .unwrap_or_else(|| constant(*value, Type::Int)),
            ExprKind::Target(value) => constant(*value, Type::Target),
            ExprKind::Bool(value) => constant((*value).into(), Type::Bool),
            ExprKind::Decimal(Decimal { digits, scale }) => match Fraction::new(*digits, *scale) {
                Some(fraction) => constant(fraction.pack(), Type::Fraction),
                None => Err(self.too_precise(span)),
            },
            ExprKind::Length(amount, unit) => match length(*amount, *unit) {
                Some(length) => constant(length, Type::Length),
                None => Err(self.too_precise(span)),
            },
            ExprKind::None => match want {
                Some(ty) if ty.base.is_optional() || ty.base == Type::Target => {
                    Ok(Typed::new(Op::Const(ty.base.blank()), ty.clone(), span))
                }
                Some(ty) => {
                    let message =
                        format!("expected {}, which cannot be `none`", self.types().describe(ty));
                    let hint = "units, places, sides, kinds, targets and named values can be `none`, and so can a number in a field or a `var`";
                    self.errors.refuse(Code::WrongType, span, &message, hint)
                }
                None => Err(self.needs_type(span, "`none`")),
            },
            ExprKind::Text(parts) => self.text(parts, span),
            ExprKind::Dice(dice)
                if let Some(name) = &dice.coordinate
                    && self.names().wanted_variant(name, want).is_some() =>
            {
                self.names().value(name, want, span)
            }
            ExprKind::Dice(dice) => dice::check_dice(self, dice, want, span),
            ExprKind::Name(name) => self.name(name, want, span),
            ExprKind::The(name) => self.names().the(name),
            ExprKind::List(items) => self.list_of(items, want, span),
            ExprKind::Field(owner, name) => self.access(owner, name),
            ExprKind::Call(name, arguments) => self.call(name, arguments, want, span),
            ExprKind::Not(operand) => {
                let operand = self.expr_as(operand, Type::Bool)?;
                Ok(Typed::new(Op::Not(Box::new(operand)), Type::Bool, span))
            }
            ExprKind::Negate(operand) => self.negate(operand),
            ExprKind::Binary(operator, left, right) => {
                self.binary(*operator, left, right, want, span)
            }
            ExprKind::If(parts) => {
                let condition = self.expr_as(&parts[0], Type::Bool);
                let ([yes, no], ty) = self.alike(&parts[1], &parts[2], want)?;
                Ok(Typed::new(Op::If(Box::new([condition?, yes, no])), ty, span))
            }
            ExprKind::When(value, condition) => {
                let (value, condition) =
                    (self.expr(value, want), self.expr_as(condition, Type::Bool));
                let (ty, value) = value.map(|value| (value.ty(), value.expr))?;
                Ok(Typed::new(
                    Op::If(Box::new([
                        condition?,
                        value,
                        self.draft.program.blank_expr(ty.base.clone(), span),
                    ])),
                    ty,
                    span,
                ))
            }
            ExprKind::Quietly(value) => {
                let (ty, value) = self.expr(value, want).map(|value| (value.ty(), value.expr))?;
                Ok(Typed::new(Op::Quietly(Box::new(value)), ty, span))
            }
            ExprKind::Rounded(value, is_up) => {
                let value = self.expr(value, None)?;
                arithmetic::rounded(self.types(), value, *is_up)
            }
            ExprKind::Leader(merits) => leader::check(self, merits, span),
            ExprKind::Select(selection) => self.selection(selection, want, span),
            ExprKind::Choose(choose) => self.choose(choose, want, span),
            ExprKind::Draw(draw) => cards::transfer(self, draw, span),
            ExprKind::Create(create) => self.create(create, span),
            ExprKind::Viewed(side, value) => {
                let side = self.expr_as(side, Type::Side);
                let value = self.with_purpose(Purpose::Condition, |this| this.expr(value, want))?;
                let ty = value.ty();
                Ok(Typed::new(Op::Viewed(Box::new([side?, value.expr])), ty, span))
            }
            ExprKind::Error => Err(Reported),
        }
    }

    fn too_precise(&mut self, span: Span) -> Reported {
        let message = "this number has too many digits to be kept exactly";
        let hint = "round it, or write it as a fraction such as `1/3`";
        self.errors.error(Code::TooBig, span, message, hint)
    }

    fn needs_type(&mut self, span: Span, what: &str) -> Reported {
        let message = format!("it is not clear what type {what} has here");
        let hint = "write the type, as in `let target: unit = none`";
        self.errors.error(Code::WrongType, span, &message, hint)
    }

    fn text(&mut self, parts: &[ast::TextPart], span: Span) -> Checked<Typed> {
        let text = match parts {
            [] => "",
            [ast::TextPart::Words(words)] => words,
            _ => {
                let message = "only `say` and `requires` can put values into a text";
                let hint = "for a plain brace, write `\\{`";
                return Err(self.errors.misplaced(span, message, hint));
            }
        };
        Ok(Typed::new(Op::Const(self.draft.intern(text).into()), Type::Text, span))
    }

    /// Two values that must have one type.
    pub fn alike(
        &mut self,
        a: &ast::Expr,
        b: &ast::Expr,
        want: Option<&Ty>,
    ) -> Checked<([Expr; 2], Ty)> {
        let ([a, b], ty) = self.side_by_side(a, b, want)?;
        Ok(([self.types().convert(a, &ty)?, self.types().convert(b, &ty)?], ty))
    }

    /// Two values, each of which helps to settle what the other means, and the type for both.
    pub fn side_by_side(
        &mut self,
        a: &ast::Expr,
        b: &ast::Expr,
        want: Option<&Ty>,
    ) -> Checked<([Typed; 2], Ty)> {
        let swapped = want.is_none() && self.leans_on_context(a) && !self.leans_on_context(b);
        let (lead, other) = if swapped { (b, a) } else { (a, b) };
        let lead = self.expr(lead, want);
        if lead.is_err() && self.leans_on_context(other) {
            return Err(Reported);
        }
        let context =
            want.cloned().or(lead.as_ref().ok().map(|lead| self.lookup().beside(lead.ty())));
        let (other, lead) = (self.expr(other, context.as_ref())?, lead?);
        let ty = self.types().common_type(&lead, &other);
        Ok((if swapped { [other, lead] } else { [lead, other] }, ty))
    }

    fn leans_on_context(&self, written: &ast::Expr) -> bool {
        match &written.kind {
            ExprKind::None => true,
            ExprKind::Whole(_) => coordinates::could_be_cell(self.draft, written.span),
            ExprKind::List(items) => items.is_empty(),
            ExprKind::Dice(dice) => dice.coordinate.is_some(),
            ExprKind::Name(name) if !self.scope.has_local(name) => {
                self.draft.symbols.variants.contains_key(name)
                    || matches!(self.draft.symbols.global(name), Some(Global::Kind(_)))
            }
            _ => false,
        }
    }

    /// What a value most likely is where nothing else says: `D6` a place, `Archer` a kind.
    pub fn likely_type(&self, written: &ast::Expr) -> Option<Ty> {
        match &written.kind {
            ExprKind::Whole(_) if coordinates::could_be_cell(self.draft, written.span) => {
                Some(Type::Place.into())
            }
            ExprKind::Dice(dice)
                if dice.coordinate.is_some() && !self.draft.program.maps.is_empty() =>
            {
                Some(Type::Place.into())
            }
            ExprKind::Name(name)
                if matches!(self.draft.symbols.global(name), Some(Global::Kind(_))) =>
            {
                Some(Type::Kind.into())
            }
            _ => None,
        }
    }

    /// Whether a value is an `if` with only the names of kinds for its results.
    pub fn chooses_a_kind(&self, written: &ast::Expr) -> bool {
        let ExprKind::If(parts) = &written.kind else { return false };
        parts[1..].iter().all(|branch| {
            self.chooses_a_kind(branch)
                || self.likely_type(branch).is_some_and(|ty| ty.base == Type::Kind)
        })
    }

    fn list_of(&mut self, items: &[ast::Expr], want: Option<&Ty>, span: Span) -> Checked<Typed> {
        let wanted = want.and_then(Ty::element);
        let of_record = |item: &ast::Expr| match &item.kind {
            ExprKind::Name(name)
                if let Some(Global::Kind(kind)) = self.draft.symbols.global(name) =>
            {
                Some(self.lookup().beside(kind_value(kind, span).ty()))
                    .filter(|ty| ty.kind.is_some())
            }
            _ => None,
        };
        let mut context = wanted
            .clone()
            .or_else(|| items.iter().find_map(of_record))
            .or_else(|| items.first().and_then(|first| self.likely_type(first)));
        let mut values = Vec::new();
        for item in items {
            let value = self.expr(item, context.as_ref());
            context = context.or(value.as_ref().ok().map(|value| value.expr.ty.clone().into()));
            values.push(value);
        }
        let values: Vec<Typed> = values.into_iter().collect::<Checked<_>>()?;
        let common = values
            .iter()
            .cloned()
            .reduce(|a, b| Typed::new(Op::Const(0), self.types().common_type(&a, &b), span));
        let ty = match (wanted, common.map(|common| common.ty())) {
            (Some(wanted), Some(common)) if wanted.base == common.base => common,
            (Some(ty), _) | (None, Some(ty)) => ty,
            (None, None) => return Err(self.needs_type(span, "this empty list")),
        };
        let items = values
            .into_iter()
            .map(|value| self.types().convert(value, &ty))
            .collect::<Checked<_>>()?;
        Ok(Typed::new(Op::List(items), ty.list(), span))
    }

    /// A list, and the type of its items.
    pub fn list(&mut self, written: &ast::Expr, item: Option<&Ty>) -> Checked<(Expr, Ty)> {
        let value = self.expr(written, item.map(|item| item.clone().list()).as_ref())?;
        self.as_list(value)
    }

    /// What a `for` goes through.
    pub fn loop_items(&mut self, written: &ast::Expr) -> Checked<(Expr, Ty)> {
        self.scope.loop_head = Some(written.span);
        self.list(written, None)
    }

    fn as_list(&mut self, value: Typed) -> Checked<(Expr, Ty)> {
        let value = self.types().region_as_places(value);
        let family = value.kind.filter(|_| value.is(&Type::Kind));
        let instance = family.map(|kind| self.types().instance_of(kind));
        let value = match instance.filter(|ty| ty.base != Type::Kind) {
            Some(instance) => subsets::all_of_kind(self, value, instance),
            None => value,
        };
        match value.ty().element() {
            Some(item) => Ok((value.expr, item)),
            None if let (Op::Const(_), Some(kind)) = (&value.expr.op, value.kind) => {
                let name = self.draft.program.name(self.draft.program[kind].rule);
                let hint = format!(
                    "for all of them write `kinds of {name}`, and for a list of one `[{name}]`"
                );
                Err(self.types().expected("a list", &value, &hint))
            }
            None => Err(self.types().expected(
                "a list",
                &value,
                "write a selection such as `units of Red`, a range such as `1..6`, or `[a, b]`",
            )),
        }
    }

    /// One list of sides from any number of sides, teams and lists of sides.
    pub fn sides<'e>(&mut self, written: impl IntoIterator<Item = &'e ast::Expr>) -> Checked<Expr> {
        let list = Type::Side.list();
        let mut all: Option<Expr> = None;
        for written in written {
            let want =
                if matches!(written.kind, ExprKind::List(_)) { list.clone() } else { Type::Side };
            let value = self.expr(written, Some(&want.into()))?;
            let span = written.span;
            let sides = if value.is(&list) {
                value.expr
            } else {
                Expr::new(
                    Op::List(vec![self.types().convert(value, Type::Side)?]),
                    list.clone(),
                    span,
                )
            };
            all = Some(match all {
                Some(earlier) => builtin(Builtin::Join, vec![earlier, sides], list.clone(), span),
                None => sides,
            });
        }
        Ok(all.unwrap_or(Expr::blank(list, Span::default())))
    }
}

/// None unless the length is a whole number of steps.
fn length(Decimal { digits, scale }: Decimal, unit: LengthUnit) -> Option<i64> {
    let steps = digits.checked_mul(match unit {
        LengthUnit::Inch => INCH,
        LengthUnit::Foot => 12 * INCH,
        LengthUnit::Centimetre => 10 * MILLIMETRE,
        LengthUnit::Millimetre => MILLIMETRE,
    })?;
    (steps % scale == 0).then_some(steps / scale)
}
