//! Types as the checker knows them, their names in an author's words, and conversions.

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::*;
use scn_syntax::ast::{self, Name, TypeName};

use crate::checker::{Checked, Checker, Reported, Signature};
use crate::index::Sort;
use crate::scope::Global;

/// An IR type, and for units, places, kinds and lists of them, what kind they are known to be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ty {
    pub base: Type,
    pub kind: Option<KindId>,
}

#[derive(Clone, Debug)]
pub struct Typed {
    pub expr: Expr,
    pub kind: Option<KindId>,
}

const BUILT_IN: [(&str, Type); 12] = [
    ("bool", Type::Bool),
    ("int", Type::Int),
    ("target", Type::Target),
    ("fraction", Type::Fraction),
    ("length", Type::Length),
    ("text", Type::Text),
    ("side", Type::Side),
    ("unit", Type::Unit),
    ("kind", Type::Kind),
    ("place", Type::Place),
    ("point", Type::Point),
    ("map", Type::Map),
];

impl From<Type> for Ty {
    fn from(base: Type) -> Self {
        Self { base, kind: None }
    }
}

impl Ty {
    pub fn list(self) -> Self {
        Self { base: self.base.list(), ..self }
    }

    pub fn element(&self) -> Option<Self> {
        self.base.element().map(|base| Self { base: base.clone(), kind: self.kind })
    }
}

impl Typed {
    pub fn new(op: Op, ty: impl Into<Ty>, span: Span) -> Self {
        let Ty { base, kind } = ty.into();
        Self { expr: Expr::new(op, base, span), kind }
    }

    pub fn ty(&self) -> Ty {
        Ty { base: self.expr.ty.clone(), kind: self.kind }
    }

    pub fn is(&self, base: &Type) -> bool {
        self.expr.ty == *base
    }
}

/// `left math right`, spanning both.
pub fn math(math: Math, left: Expr, right: Expr, ty: Type) -> Expr {
    let span = left.span.to(right.span);
    Expr::new(Op::Math(math, Box::new([left, right])), ty, span)
}

pub fn int(value: i64, span: Span) -> Expr {
    Expr::new(Op::Const(value), Type::Int, span)
}

pub fn builtin(builtin: Builtin, arguments: Vec<Expr>, ty: Type, span: Span) -> Expr {
    Expr::new(Op::Builtin(builtin, arguments), ty, span)
}

/// All of the conditions; none if there are none.
pub fn all_of(conditions: impl IntoIterator<Item = Expr>) -> Option<Expr> {
    conditions.into_iter().reduce(|left, right| {
        let span = right.span;
        Expr::new(Op::And(Box::new([left, right])), Type::Bool, span)
    })
}

pub fn parameters(signature: &Signature) -> Vec<Parameter> {
    let parameter = |(name, ty): &(String, Option<Ty>)| Parameter {
        name: name.clone(),
        ty: ty.as_ref().map_or(Type::Nothing, |ty| ty.base.clone()),
    };
    signature.iter().map(parameter).collect()
}

impl Checker<'_> {
    pub fn resolve_type(&mut self, written: &TypeName) -> Checked<Ty> {
        let ty = if written.kind {
            Ty { base: Type::Kind, kind: Some(self.kind_named(&written.name)?) }
        } else {
            self.named_type(&written.name)?
        };
        Ok(if written.list { ty.list() } else { ty })
    }

    fn named_type(&mut self, name: &Name) -> Checked<Ty> {
        let declared = match self.global(&name.text) {
            Some(Global::Kind(kind)) => Some(self.instance_of(kind)),
            Some(Global::Enum(id)) => Some(Type::Enum(id).into()),
            _ => None,
        };
        if let Some(ty) = declared {
            self.note_global(&name.text, name.span);
            return Ok(ty);
        }
        let mut types: Vec<(String, Type)> =
            BUILT_IN.map(|(name, ty)| (name.to_owned(), ty)).into();
        types.push((self.program[DIRECTION].name.clone(), Type::Enum(DIRECTION)));
        if let Some((_, ty)) = types.iter().find(|(known, _)| *known == name.text) {
            self.note_built_in(Sort::Type, &name.text, name.span);
            return Ok(ty.clone().into());
        }
        self.offer_types(&name.text, types.iter().map(|(name, _)| name));
        if self.was_broken(&name.text) {
            return Err(Reported);
        }
        let declared = self
            .globals
            .iter()
            .filter(|(_, (g, _))| matches!(g, Global::Kind(_) | Global::Enum(_)));
        let known = types.iter().map(|(name, _)| name).chain(declared.map(|(name, _)| name));
        let error =
            Diagnostic::error(Code::UnknownName, format!("there is no type `{}`", name.text))
                .at(name.span)
                .suggest(&name.text, known.map(String::as_str))
                .or_hint("the usual types are int, bool, fraction, length, side, unit and place");
        Err(self.report(error))
    }

    /// The type of a unit or place of this kind.
    pub fn instance_of(&self, kind: KindId) -> Ty {
        let terrain = self.program[kind].class == KindClass::Terrain;
        Ty { base: if terrain { Type::Place } else { Type::Unit }, kind: Some(kind) }
    }

    pub fn kind_named(&mut self, name: &Name) -> Checked<KindId> {
        if let Some(Global::Kind(kind)) = self.global(&name.text) {
            self.note_global(&name.text, name.span);
            return Ok(kind);
        }
        let rules = self.program.kinds.iter().map(|kind| kind.rule).collect();
        self.find_rule("unit, trait or terrain", name, rules).map(KindId::new)
    }

    pub fn signature(&mut self, written: &[ast::Parameter]) -> Signature {
        let mut signature = Signature::new();
        for ast::Parameter { name, ty } in written {
            if signature.iter().any(|(earlier, _)| *earlier == name.text) {
                let message = format!("two parameters are called `{}`", name.text);
                self.error(
                    Code::DuplicateName,
                    name.span,
                    &message,
                    "give one of them another name",
                );
            }
            let ty = match ty {
                Some(ty) => self.resolve_type(ty),
                None => {
                    let hint = format!("write it after a colon, as in `{}: int`", name.text);
                    Err(self.error(
                        Code::Incomplete,
                        name.span,
                        "this parameter needs a type",
                        &hint,
                    ))
                }
            };
            signature.push((name.text.clone(), ty.ok()));
        }
        signature
    }

    /// "a whole number", "a list of units".
    pub fn describe(&self, ty: &Ty) -> String {
        let kind = ty.kind.map(|kind| self.program.name(self.program[kind].rule));
        let words = match (&ty.base, kind) {
            (Type::Nothing, _) => "no value",
            (Type::Bool, _) => "true or false",
            (Type::Int, _) => "a whole number",
            (Type::Target, _) => "a target such as 4+",
            (Type::Fraction, _) => "a fraction",
            (Type::Length, _) => "a length",
            (Type::Text, _) => "a text",
            (Type::Side, _) => "a side",
            (Type::Map, _) => "a map",
            (Type::Point, _) => "a point",
            (Type::Kind, None) => "a kind of unit or terrain",
            (Type::Unit, None) => "a unit",
            (Type::Place, None) => "a place",
            (Type::Kind, Some(kind)) => return format!("a kind of {kind}"),
            (Type::Unit, Some(kind)) => return format!("a unit of kind {kind}"),
            (Type::Place, Some(kind)) => return format!("a place of terrain {kind}"),
            (Type::Enum(id), _) => return format!("a value of `{}`", self.program[*id].name),
            (Type::List(element), _) => match **element {
                Type::Unit => "a list of units",
                Type::Place => "a list of places",
                Type::Point => "a list of points",
                Type::Side => "a list of sides",
                Type::Kind => "a list of kinds",
                Type::Int => "a list of whole numbers",
                _ => {
                    return format!("a list (each {})", self.describe(&(**element).clone().into()));
                }
            },
        };
        words.to_owned()
    }

    /// Whether anything could be of both kinds.
    pub fn kinds_overlap(&self, a: Option<KindId>, b: Option<KindId>) -> bool {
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

    /// Converts `value` to the type `want`, where that loses nothing.
    pub fn convert(&mut self, value: Typed, want: &Ty) -> Checked<Expr> {
        let span = value.expr.span;
        let is_zero = value.expr.op == Op::Const(0);
        match (&value.expr.ty, &want.base) {
            (have, base) if have == base && self.kinds_overlap(value.kind, want.kind) => {
                Ok(value.expr)
            }
            (Type::Int, Type::Target) | (Type::Target, Type::Int) => {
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

    fn wrong_type(&mut self, value: &Typed, want: &Ty) -> Reported {
        let hint = match (&value.expr.ty, &want.base) {
            (Type::Fraction, Type::Int) => {
                "say how to round it, with `round_down(...)`, `round_up(...)` or `round(...)`"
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
            (Type::List(_), Type::Bool) => "to ask whether there are any, write `any(...)`",
            (Type::List(_), Type::Int) => "to ask how many there are, write `count(...)`",
            (Type::List(element), base) if **element == *base => {
                "take one of them with `first(...)`, or go through them with `for`"
            }
            (Type::Int, Type::Bool) => "compare it with something, as in `... >= 4`",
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

    pub fn expected(&mut self, wanted: &str, found: &Typed, hint: &str) -> Reported {
        let found_words = self.describe(&found.ty());
        let error = Diagnostic::error(
            Code::WrongType,
            format!("expected {wanted}, but this is {found_words}"),
        )
        .at(found.expr.span);
        self.report(if hint.is_empty() {
            error.hint(format!("put {wanted} here"))
        } else {
            error.hint(hint)
        })
    }

    /// The type that both values can be converted to, if there is one; else the first's.
    pub fn common_type(&self, a: &Typed, b: &Typed) -> Ty {
        match (&a.expr.ty, &b.expr.ty) {
            (Type::Int | Type::Target, Type::Fraction) | (Type::Int, Type::Length) => b.ty(),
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
