//! Points, distances and the built-in functions of an open table.

use scn_diagnostic::Span;
use scn_ir::*;
use scn_syntax::ast::{self, Name};

use crate::checker::{Checked, Checker};
use crate::types::{Ty, Typed, builtin, int};

/// Each function, with names for its parameters.
pub const TABLE_FUNCTIONS: &[(&str, &[&str])] = &[
    ("point", &["east", "south"]),
    ("toward", &["from", "to", "length"]),
    ("ahead", &["from", "bearing", "length"]),
    ("bearing", &["from", "to"]),
    ("in_arc", &["unit", "degrees", "target"]),
    ("between", &["from", "to"]),
    ("along", &["from", "to"]),
    ("spots", &["place", "spacing"]),
    ("closest", &["place", "point"]),
    ("straight", &["unit", "goal", "movement"]),
    ("can_stand", &["unit", "point", "movement"]),
];

pub fn geometry(operation: Geometry, arguments: Vec<Expr>, ty: Type, span: Span) -> Expr {
    builtin(Builtin::Table(operation), arguments, ty, span)
}

impl Checker<'_> {
    /// The type of where a unit stands.
    pub fn position_type(&self) -> Ty {
        if self.is_table { Type::Point } else { Type::Place }.into()
    }

    pub fn distance_type(&self) -> Ty {
        if self.is_table { Type::Length } else { Type::Int }.into()
    }

    /// Something to measure from: on a grid a place, on a table a point, a unit or a place.
    pub fn site(&mut self, written: &ast::Expr) -> Checked<Expr> {
        let value = self.expr(written, Some(&self.position_type()))?;
        self.as_site(value)
    }

    pub fn as_site(&mut self, value: Typed) -> Checked<Expr> {
        match Site::of(&value.expr.ty) {
            Some(_) if self.is_table => Ok(value.expr),
            _ => self.convert(value, &self.position_type()),
        }
    }

    /// The distance between two sites.
    pub fn distance(&self, a: Expr, b: Expr) -> Expr {
        let span = b.span;
        match (Site::of(&a.ty), Site::of(&b.ty)) {
            (Some(one), Some(other)) if self.is_table => {
                geometry(Geometry::Gap(one, other), vec![a, b], Type::Length, span)
            }
            _ => builtin(Builtin::Distance, vec![a, b], Type::Int, span),
        }
    }

    /// None if `name` is not a table's function with so many values.
    pub fn table_call(
        &mut self,
        name: &Name,
        written: &[ast::Expr],
        span: Span,
    ) -> Checked<Option<Typed>> {
        use Type::{Bool, Int, Length, Place, Point, Unit};
        let (operation, parameters, result) = match (name.text.as_str(), written) {
            ("point", [_, _] | [_, _, _]) => (Geometry::Point, vec![Length, Length, Int], Point),
            ("toward", [_, _, _]) => (Geometry::Toward, vec![Point, Point, Length], Point),
            ("ahead", [_, _, _]) => (Geometry::Ahead, vec![Point, Int, Length], Point),
            ("bearing", [_, _]) => (Geometry::Bearing, vec![Point, Point], Int),
            ("in_arc", [_, _, _]) => (Geometry::InArc, vec![Unit, Int, Point], Bool),
            ("sees", [_, _]) => (Geometry::Sees, vec![Point, Point], Bool),
            ("between", [_, _]) => (Geometry::Between, vec![Point, Point], Place.list()),
            ("along", [_, _]) => (Geometry::Along, vec![Point, Point], Unit.list()),
            ("spots", [_, _]) => (Geometry::Spots, vec![Place, Length], Point.list()),
            ("closest", [_, _]) => (Geometry::Closest, vec![Place, Point], Point),
            ("path", [_, _, by]) => {
                (Geometry::Route(self.movement(by)?), vec![Unit, Point], Point.list())
            }
            ("straight", [_, _, by]) => {
                (Geometry::Straight(self.movement(by)?), vec![Unit, Point], Point)
            }
            ("can_stand", [_, _, by]) => {
                (Geometry::CanStand(self.movement(by)?), vec![Unit, Point], Bool)
            }
            ("travel", [_, _, _, by]) => {
                (Geometry::Travel(self.movement(by)?), vec![Unit, Point, Point], Length)
            }
            ("neighbours" | "neighbour" | "hexside" | "edge" | "reach", _) => {
                let hint = "on an open table, measure with `distance` and `travel`, and declare zones as terrain";
                return Err(self.misplaced(
                    name.span,
                    &format!("`{}` is for hex and square maps", name.text),
                    hint,
                ));
            }
            _ => return Ok(None),
        };
        let mut arguments = self.each_as(written, parameters)?;
        arguments.resize(operation.arity(), int(0, span));
        Ok(Some(Typed { expr: geometry(operation, arguments, result, span), kind: None }))
    }

    /// What a unit, point or place has on a table without its being declared.
    pub fn table_property(
        &mut self,
        thing: &Typed,
        name: &str,
        span: Span,
    ) -> Checked<Option<Typed>> {
        let (operation, from, result) = match (&thing.expr.ty, name) {
            (Type::Unit | Type::Place, "position") => {
                return Ok(Some(Typed {
                    expr: self.convert(thing.clone(), &Type::Point.into())?,
                    kind: None,
                }));
            }
            (Type::Unit | Type::Point, "place") => (Geometry::Under, Type::Point, Type::Place),
            (Type::Unit | Type::Point, "level") => (Geometry::Level, Type::Point, Type::Int),
            (Type::Point, "x") => (Geometry::X, Type::Point, Type::Length),
            (Type::Point, "y") => (Geometry::Y, Type::Point, Type::Length),
            (Type::Unit, "facing") => (Geometry::Facing, Type::Unit, Type::Int),
            (Type::Place, "part_of") => (Geometry::PartOf, Type::Place, Type::Place),
            (Type::Point, _) => {
                return Err(self.expected(
                    "a unit, a place or a side",
                    thing,
                    "a point has only `x`, `y`, `level` and `place`",
                ));
            }
            _ => return Ok(None),
        };
        let argument = self.convert(thing.clone(), &from.into())?;
        Ok(Some(Typed { expr: geometry(operation, vec![argument], result, span), kind: None }))
    }
}
