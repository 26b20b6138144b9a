//! Which types fit together, and the conversions between them.

use scn_diagnostic::{Code, Diagnostic};
use scn_ir::*;

use crate::errors::{Checked, Errors, Reported};
use crate::types::{Ty, Typed, builtin, geometry, int, math};

#[derive(Clone, Copy)]
pub struct TypeRules<'c> {
    /// For its kinds and the names of its types.
    pub program: &'c Program,
    pub is_table: bool,
    pub errors: &'c Errors,
}

impl TypeRules<'_> {
    pub fn describe(self, ty: &Ty) -> String {
        ty.describe(self.program)
    }

    pub fn field_owner(self, kind: KindId) -> Owner {
        match self.program[kind].class {
            KindClass::Terrain => Owner::Place,
            KindClass::Record => Owner::Record,
            _ => Owner::Unit,
        }
    }

    /// The type of where a unit stands.
    pub fn position_type(self) -> Ty {
        if self.is_table { Type::Point } else { Type::Place }.into()
    }

    pub fn distance_type(self) -> Ty {
        if self.is_table { Type::Length } else { Type::Int }.into()
    }

    pub fn as_site(self, value: Typed) -> Checked<Expr> {
        match Site::of(&value.expr.ty) {
            Some(_) if self.is_table => Ok(value.expr),
            _ => self.convert(value, self.position_type()),
        }
    }

    /// The distance between two sites.
    pub fn distance(self, a: Expr, b: Expr) -> Expr {
        let span = b.span;
        match (Site::of(&a.ty), Site::of(&b.ty)) {
            (Some(one), Some(other)) if self.is_table => geometry(
                Geometry::Gap(one, other, self.program.gauge()),
                vec![a, b],
                Type::Length,
                span,
            ),
            _ => builtin(Builtin::Distance, vec![a, b], Type::Int, span),
        }
    }

    /// The type for something that will be given other values: any unit, not just this kind.
    pub fn widened(self, ty: Ty) -> Ty {
        Ty { kind: ty.kind.and_then(|kind| self.program[kind].lineage.first().copied()), ..ty }
    }

    /// The type of a unit, place or record of this kind.
    pub fn instance_of(self, kind: KindId) -> Ty {
        let base = match self.field_owner(kind) {
            Owner::Place => Type::Place,
            Owner::Record => Type::Kind,
            _ => Type::Unit,
        };
        Ty { base, kind: Some(kind) }
    }

    /// Whether anything could be of both kinds.
    pub fn kinds_overlap(self, a: Option<KindId>, b: Option<KindId>) -> bool {
        let (Some(a), Some(b)) = (a, b) else { return true };
        let program = &self.program;
        // A trait of a pack may have no unit yet, and still be asked about.
        let is_open = |kind: KindId| program[kind].class == KindClass::Trait;
        let same_family = self.instance_of(a).base == self.instance_of(b).base;
        (same_family && (is_open(a) || is_open(b)))
            || program
                .kinds
                .iter()
                .any(|kind| kind.lineage.contains(&a) && kind.lineage.contains(&b))
    }

    /// The value of the type `region` that has this name.
    pub fn region_value(self, name: &str) -> Option<(EnumId, usize)> {
        let id = self.program.region_type?;
        Some((id, self.program[id].variants.iter().position(|it| it == name)?))
    }

    /// The places of a value of the type `region`. Any other value stays as it is.
    pub fn region_as_places(self, value: Typed) -> Typed {
        if self.program.region_type.is_none_or(|id| !value.is(&Type::Enum(id))) {
            return value;
        }
        let span = value.expr.span;
        Typed::new(Op::Builtin(Builtin::CellsOf, vec![value.expr]), Type::Place.list(), span)
    }

    /// Converts `value` to the type `want`, where that loses nothing.
    pub fn convert(self, value: Typed, want: impl Into<Ty>) -> Checked<Expr> {
        let (want, span) = (&want.into(), value.expr.span);
        let value = if want.base.is_list() { self.region_as_places(value) } else { value };
        let is_zero = value.expr.op == Op::Const(0);
        match (&value.expr.ty, &want.base) {
            (have, base) if have == base && self.kinds_overlap(value.kind, want.kind) => {
                Ok(value.expr)
            }
            (Type::Int, Type::Target | Type::Dice) | (Type::Target, Type::Int) => {
                Ok(Expr { ty: want.base.clone(), ..value.expr })
            }
            (Type::Int, Type::Length) if is_zero => Ok(Expr { ty: Type::Length, ..value.expr }),
            (Type::Int | Type::Target, Type::Fraction) => {
                Ok(math(Math::Ratio, value.expr, int(1, span), Type::Fraction))
            }
            (Type::Unit, Type::Point) => {
                Ok(builtin(Builtin::PlaceOf, vec![value.expr], Type::Point, span))
            }
            (Type::Place, Type::Point) => {
                Ok(builtin(Builtin::Table(Geometry::Centre), vec![value.expr], Type::Point, span))
            }
            (Type::Unit, Type::Place) if !self.is_table => {
                Ok(builtin(Builtin::PlaceOf, vec![value.expr], Type::Place, span))
            }
            _ => Err(self.wrong_type(&value, want)),
        }
    }

    fn wrong_type(self, value: &Typed, want: &Ty) -> Reported {
        let hint = match (&value.expr.ty, &want.base) {
            (Type::Fraction, Type::Int) => {
                "follow it with `rounded up` or `rounded down`, or put it in `round(...)`"
            }
            (Type::Int | Type::Fraction, Type::Length) => {
                "a length has a unit, as in `8in` or `20cm`; or multiply by `1in`"
            }
            (Type::Length, Type::Int | Type::Fraction) => {
                "divide by `1in` for the number of inches"
            }
            (Type::List(element), Type::Kind) if **element == Type::Unit => {
                "a kind's bare name selects its units; to keep the kind itself, write `let k: kind = ...`"
            }
            (Type::List(element), Type::List(_)) if **element == want.base => {
                "a selection is a list already, so put it in round brackets, not square ones"
            }
            (Type::List(element), Type::Int) if matches!(**element, Type::Enum(_)) => {
                "to count some of them, write `count(... where it == VALUE)`"
            }
            (Type::List(_), Type::Bool) => "to ask whether there are any, write `any(...)`",
            (Type::List(_), Type::Int) => "to ask how many there are, write `count(...)`",
            (Type::List(element), base) if **element == *base => {
                "take one of them with `first(...)`, or go through them with `for`"
            }
            (Type::Int, Type::Place) => {
                "a hex's number is a place only where one is expected, as in `define goal: place = 1012`"
            }
            (Type::Int, Type::Bool) => "compare it with something, as in `... >= 4`",
            (Type::Enum(_) | Type::Side | Type::Kind, Type::Bool) => {
                "say what to ask of it, as in `... is VALUE` or `... is not none`"
            }
            (optional, Type::Bool) if optional.is_optional() => {
                "to ask whether there is one, write `... is not none`"
            }
            (Type::Unit, Type::Side) => "a unit's side is `.side`",
            (Type::Unit | Type::Point, Type::Place) => "the terrain that it stands in is `.place`",
            (Type::Unit, Type::Kind) => "a unit's kind is `.kind`",
            (have, Type::List(element)) if *have == **element => "a list of one is written `[...]`",
            (Type::Nothing, _) => "this procedure has no `return` with a value",
            _ => "",
        };
        self.expected(&self.describe(want), value, hint)
    }

    pub fn expected(self, wanted: &str, found: &Typed, hint: &str) -> Reported {
        let found_words = self.describe(&found.ty());
        let error = Diagnostic::error(
            Code::WrongType,
            format!("expected {wanted}, but this is {found_words}"),
        )
        .at(found.expr.span);
        self.errors.report(if hint.is_empty() {
            error.hint(format!("put {wanted} here"))
        } else {
            error.hint(hint)
        })
    }

    /// The type that both values can be converted to, if there is one; else the first's.
    pub fn common_type(self, a: &Typed, b: &Typed) -> Ty {
        match (&a.expr.ty, &b.expr.ty) {
            (Type::Int | Type::Target, Type::Fraction) | (Type::Int, Type::Length | Type::Dice) => {
                b.ty()
            }
            (Type::Target, Type::Int) => Type::Int.into(),
            (one, other) if one != other && Site::of(one).and(Site::of(other)).is_some() => {
                self.position_type()
            }
            (same, other) if same == other => {
                let shared = a.kind.zip(b.kind).and_then(|(a, b)| {
                    self.program[a].lineage.iter().rev().copied().find(|&k| self.program.is_a(b, k))
                });
                Ty { base: same.clone(), kind: shared }
            }
            _ => a.ty(),
        }
    }
}
