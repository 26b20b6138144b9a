//! Types as the compiler knows them, and shorthands for making typed expressions.

use scn_diagnostic::Span;
use scn_ir::builtins::{Definition, Form, TypeSpec};
use scn_ir::*;
use scn_syntax::ast;

/// Named parameters. One whose type could not be worked out has none.
pub type Signature = Vec<(String, Option<Ty>)>;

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

/// A unit's field that is read with modifiers applied.
#[derive(Clone, Debug)]
pub struct ModifiedRead {
    pub field: FieldId,
    pub unit: Expr,
    pub span: Span,
}

impl From<Type> for Ty {
    fn from(base: Type) -> Self {
        Self { base, kind: None }
    }
}

impl From<&Ty> for Ty {
    fn from(ty: &Ty) -> Self {
        ty.clone()
    }
}

impl Ty {
    pub fn list(self) -> Self {
        Self { base: self.base.list(), ..self }
    }

    /// "a whole number", "a list of units".
    pub fn describe(&self, program: &Program) -> String {
        let kind = self.kind.map(|kind| program.name(program[kind].rule));
        let is_record = self.kind.is_some_and(|kind| program[kind].class == KindClass::Record);
        let card = self.kind.filter(|kind| program.card(kind.0.into()).is_some());
        let words = match (&self.base, kind) {
            (Type::Nothing, _) => "no value",
            (Type::Bool, _) => "true or false",
            (Type::Int, _) => "a whole number",
            (Type::Target, _) => "a target such as 4+",
            (Type::Fraction, _) => "a fraction",
            (Type::Length, _) => "a length",
            (Type::Dice, _) => "dice such as d3",
            (Type::Text, _) => "a text",
            (Type::Side, _) => "a side",
            (Type::Map, _) => "a map",
            (Type::Point, _) => "a point",
            (Type::Kind, None) => "a kind of unit or terrain",
            (Type::Unit, None) => "a unit",
            (Type::Place, None) => "a place",
            (Type::Kind, Some(kind)) if let Some(card) = card => {
                return format!("a {} of kind {kind}", program.card_word(card));
            }
            (Type::Kind, Some(kind)) if is_record => return format!("a record of kind {kind}"),
            (Type::Kind, Some(kind)) => return format!("a kind of {kind}"),
            (Type::Unit, Some(kind)) => return format!("a unit of kind {kind}"),
            (Type::Place, Some(kind)) => return format!("a place of terrain {kind}"),
            (Type::Enum(id), _) => return format!("a value of `{}`", program[*id].name),
            (Type::List(element), _) => match **element {
                Type::Unit => "a list of units",
                Type::Place => "a list of places",
                Type::Point => "a list of points",
                Type::Side => "a list of sides",
                Type::Kind if card.is_some() => "a list of cards",
                Type::Kind if is_record => "a list of records",
                Type::Kind => "a list of kinds",
                Type::Int => "a list of whole numbers",
                _ => {
                    return format!(
                        "a list (each {})",
                        Ty::from((**element).clone()).describe(program)
                    );
                }
            },
        };
        words.to_owned()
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

pub fn kind_value(kind: KindId, span: Span) -> Typed {
    Typed::new(Op::Const(kind.0.into()), Ty { base: Type::Kind, kind: Some(kind) }, span)
}

pub fn constants(values: impl Iterator<Item = usize>, ty: Ty, span: Span) -> Typed {
    let items =
        values.map(|value| Expr::new(Op::Const(value as i64), ty.base.clone(), span)).collect();
    Typed::new(Op::List(items), ty.list(), span)
}

pub fn comparison(written: ast::Comparison) -> Comparison {
    match written {
        ast::Comparison::Equal => Comparison::Equal,
        ast::Comparison::NotEqual => Comparison::NotEqual,
        ast::Comparison::Less => Comparison::Less,
        ast::Comparison::LessOrEqual => Comparison::LessOrEqual,
        ast::Comparison::Greater => Comparison::Greater,
        ast::Comparison::GreaterOrEqual => Comparison::GreaterOrEqual,
    }
}

pub fn is_ordered(ty: &Type) -> bool {
    matches!(ty, Type::Int | Type::Target | Type::Fraction | Type::Length | Type::Enum(_))
}

pub fn compare(comparison: Comparison, left: Expr, right: Expr) -> Expr {
    let span = right.span;
    Expr::new(Op::Compare(comparison, Box::new([left, right])), Type::Bool, span)
}

/// Whether a unit, a place or a kind is of a kind that is not known until play.
pub fn is_of_kind(thing: Expr, kind: Expr) -> Expr {
    let span = kind.span;
    let own = match thing.ty {
        Type::Unit => builtin(Builtin::KindOf, vec![thing], Type::Kind, span),
        Type::Place => builtin(Builtin::TerrainOf, vec![thing], Type::Kind, span),
        _ => thing,
    };
    builtin(Builtin::Inherits, vec![own, kind], Type::Bool, span)
}

pub fn geometry(operation: Geometry, arguments: Vec<Expr>, ty: Type, span: Span) -> Expr {
    builtin(Builtin::Table(operation), arguments, ty, span)
}

/// An operation on some values, with the type that its row gives it.
pub fn applied(builtin: Builtin, values: Vec<Typed>, span: Span) -> Typed {
    let list = values.iter().map(Typed::ty).find(|ty| ty.base.is_list());
    let ty = match builtin.definition().result {
        TypeSpec::Kind => Some(Ty { base: Type::Kind, kind: values[0].kind }),
        TypeSpec::List => list,
        TypeSpec::Item => list.and_then(|list| list.element()),
        other => other.fixed().map(Ty::from),
    };
    let values = values.into_iter().map(|value| value.expr).collect();
    Typed::new(Op::Builtin(builtin, values), ty.unwrap_or(Type::Nothing.into()), span)
}

/// What a thing of this type has without its being declared.
pub fn properties(ty: &Type, is_table: bool) -> impl Iterator<Item = &'static Definition> {
    builtins::available(Form::Property, is_table).filter(move |row| match row.parameters[0].1 {
        TypeSpec::UnitOrPoint => matches!(ty, Type::Unit | Type::Point),
        owner => owner.fixed().as_ref() == Some(ty),
    })
}

/// A number that serves only to put things in order. The distances that it adds up are exact.
pub fn for_ranking(mut key: Expr) -> Expr {
    fn refine(part: &mut Expr) {
        match &mut part.op {
            Op::Builtin(Builtin::Table(Geometry::Gap(_, _, gauge)), _) => *gauge = Gauge::Exact,
            Op::Math(_, two) => two.iter_mut().for_each(refine),
            Op::If(three) => three[1..].iter_mut().for_each(refine),
            _ => {}
        }
    }
    refine(&mut key);
    key
}
