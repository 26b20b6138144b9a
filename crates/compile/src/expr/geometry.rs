//! Positions and distances, which differ between grids and open tables.

use scn_diagnostic::Span;
use scn_ir::*;
use scn_syntax::ast;

use crate::checker::{Checked, Checker};
use crate::types::{Ty, Typed, builtin};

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
}
