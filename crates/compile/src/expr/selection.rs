//! Selections: the one way to say "these things".

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Name};

use super::{ExprChecker, ItemName, item_names, subsets};
use crate::errors::Checked;
use crate::scope::{InScope, Purpose};
use crate::symbols::Global;
use crate::types::{
    Ty, Typed, all_of, builtin, compare, constants, for_ranking, geometry, is_ordered,
};

impl ExprChecker<'_, '_> {
    pub fn selection(
        &mut self,
        written: &ast::Selection,
        want: Option<&Ty>,
        span: Span,
    ) -> Checked<Typed> {
        let is_bare_if = matches!(written.source.kind, ExprKind::If(_))
            && self.draft.sources.text(written.source.span).starts_with("if");
        if is_bare_if
            && (written.filter.is_some()
                || written.of.is_some()
                || written.at.is_some()
                || written.within.is_some())
        {
            if let Some(regrouped) = in_last_branch(written, span) {
                return self.selection(&regrouped, want, span);
            }
            let message = "it is not clear whether this selects from both branches of the `if`, or only the last";
            let hint = "put brackets round the whole `if`, or round the selection after `else`";
            return self.errors.refuse(Code::Syntax, span, message, hint);
        }
        let is_loop_head = self.scope.loop_head == Some(span);
        let lists_kinds = matches!(&written.source.kind, ExprKind::Name(name) if name == "kinds" && !self.scope.has_local(name));
        let all = if lists_kinds {
            self.kinds_of(written.of.as_ref(), span)?
        } else {
            let context = want.and_then(Ty::element).filter(|_| written.mapped.is_none());
            let source = source(self, written, context)?;
            self.as_list(source)?
        };
        let (list, item) = match &written.binder {
            Some(name) => item_names::those_named(self, name, all),
            None => all,
        };
        let mut selection = self.selection_over(list);
        let each = Typed::new(Op::Local(selection.binder), item.clone(), span);
        let narrowing = self.with_purpose(Purpose::Condition, |this| {
            this.narrow(
                &mut selection.source,
                written,
                written.of.as_ref().filter(|_| !lists_kinds),
                &each,
            )
        });

        self.scoped(|this| {
            let name = ItemName::bind(this, written.binder.as_ref(), selection.binder, Some(&item));
            let filter = this.optional_condition(written.filter.as_ref());
            let order = written.order.as_ref().map(|order| this.sort_key(order)).transpose();
            let context = want.and_then(Ty::element);
            let mapped = written
                .mapped
                .as_ref()
                .map(|mapped| this.expr(mapped, context.as_ref()))
                .transpose()?;
            let ty = mapped.as_ref().map_or(item, Typed::ty).list();
            selection.filter = all_of(narrowing?.into_iter().chain(filter?));
            selection.order = order?;
            name.refuse_if_used_both_ways(this);
            if !is_loop_head && mapped.is_none() {
                name.refuse_if_idle(this, written.source.span);
            }
            selection.mapped = mapped.map(|mapped| mapped.expr);
            Ok(Typed::new(Op::Select(Box::new(selection)), ty, span))
        })
    }

    /// A selection of everything in `list`, to which a filter, an order and a mapping can be added.
    pub fn selection_over(&mut self, list: Expr) -> Selection {
        let source = match list.op {
            Op::Select(inner)
                if inner.filter.is_none() && inner.order.is_none() && inner.mapped.is_none() =>
            {
                inner.source
            }
            _ => Source::List(Box::new(list)),
        };
        Selection::all(source, self.scope.unnamed_local())
    }

    /// `kinds of Infantry`: the kinds that nothing else inherits from.
    fn kinds_of(&mut self, of: Option<&ast::Expr>, span: Span) -> Checked<(Expr, Ty)> {
        let Some(ast::Expr { kind: ExprKind::Name(text), span }) = of else {
            let hint = "write `kinds of` and the name of a unit, trait or terrain";
            return self.errors.refuse(Code::Incomplete, span, "kinds of what?", hint);
        };
        let family = self.lookup().kind_named(&Name { text: text.clone(), span: *span })?;
        let kinds = &self.draft.program.kinds;
        let is_leaf = |id: usize| {
            kinds.iter().filter(|kind| kind.lineage.contains(&KindId::new(id))).count() == 1
        };
        let members = (0..kinds.len()).filter(|&id| {
            kinds[id].class != KindClass::Trait
                && kinds[id].lineage.contains(&family)
                && is_leaf(id)
        });
        let ty = Ty { base: Type::Kind, kind: Some(family) };
        Ok((constants(members, ty.clone(), *span).expr, ty))
    }

    /// Applies `of`, `at` and `within`: to the source where it can look them up, else as conditions.
    fn narrow(
        &mut self,
        source: &mut Source,
        written: &ast::Selection,
        of: Option<&ast::Expr>,
        each: &Typed,
    ) -> Checked<Vec<Expr>> {
        let mut conditions = Vec::new();
        let mut units = match source {
            Source::Units(units)
                if units.side.is_none() && units.at.is_none() && units.within.is_none() =>
            {
                Some(units)
            }
            _ => None,
        };
        let about_source = |ty: Type, this: &mut Self| {
            this.types().convert(
                Typed { expr: Expr { span: written.source.span, ..each.expr.clone() }, kind: None },
                ty,
            )
        };
        if let Some(of) = of {
            let side_of = builtin(
                Builtin::SideOf,
                vec![about_source(Type::Unit, self)?],
                Type::Side,
                of.span,
            );
            match (self.sides([of])?, &mut units) {
                (Expr { op: Op::List(mut one), .. }, Some(units)) if one.len() == 1 => {
                    units.side = one.pop()
                }
                (sides, _) => conditions.push(Expr::new(
                    Op::Contains(Box::new([side_of, sides])),
                    Type::Bool,
                    of.span,
                )),
            }
        }
        if let Some((reach, centre)) = &written.within {
            let (reach, centre) =
                (self.expr_as(reach, self.types().distance_type()), self.site(centre)?);
            match &mut units {
                Some(units) => units.within = Some([reach?, centre]),
                None => {
                    let each = self.types().as_site(each.clone())?;
                    conditions.push(compare(
                        Comparison::LessOrEqual,
                        self.types().distance(each, centre),
                        reach?,
                    ));
                }
            }
        }
        let Some(at) = &written.at else { return Ok(conditions) };
        let inside =
            |point, place| geometry(Geometry::Inside, vec![point, place], Type::Bool, at.span);
        if self.draft.is_table && each.is(&Type::Place) {
            let point = self.expr_as(at, Type::Point)?;
            match *source {
                Source::Places(terrain) => {
                    *source = Source::List(Box::new(geometry(
                        Geometry::PlacesAt,
                        vec![point],
                        Type::Place.list(),
                        at.span,
                    )));
                    conditions.extend(terrain.map(|kind| {
                        Expr::new(Op::Is(Box::new(each.expr.clone()), kind), Type::Bool, at.span)
                    }));
                }
                _ => conditions.push(inside(point, each.expr.clone())),
            }
            return Ok(conditions);
        }
        let place = self.expr(at, Some(&Type::Place.into()))?;
        let place = self.types().region_as_places(place);
        if place.is(&Type::Place.list()) {
            let position = about_source(self.types().position_type().base, self)?;
            conditions.push(subsets::is_among(self, position, place.expr));
            return Ok(conditions);
        }
        let place = self.types().convert(place, Type::Place)?;
        match &mut units {
            Some(units) => units.at = Some(place),
            None if self.draft.is_table => {
                conditions.push(inside(about_source(Type::Point, self)?, place))
            }
            None => {
                conditions.push(compare(Comparison::Equal, about_source(Type::Place, self)?, place))
            }
        }
        Ok(conditions)
    }

    fn sort_key(&mut self, written: &ast::Expr) -> Checked<Expr> {
        let key = self.with_purpose(Purpose::Condition, |this| this.expr(written, None))?;
        if is_ordered(&key.expr.ty) {
            return Ok(for_ranking(key.expr));
        }
        let hint = "sort by a number, a length or a named value; a minus puts the largest first";
        Err(self.types().expected("something with an order", &key, hint))
    }
}

/// What a selection selects from. `item` is the type that is wanted of each.
fn source(
    exprs: &mut ExprChecker<'_, '_>,
    written: &ast::Selection,
    item: Option<Ty>,
) -> Checked<Typed> {
    let named = written.binder.as_ref().and_then(|name| exprs.draft.symbols.global(&name.text));
    // As in `count(Foot in D4)`, where one place serves as a list.
    let seeks_kind = matches!(named, Some(Global::Kind(_)));
    let cell = exprs.likely_type(&written.source).filter(|ty| seeks_kind && ty.base == Type::Place);
    let source = exprs.expr(&written.source, cell.or(item.map(Ty::list)).as_ref())?;
    Ok(if seeks_kind && source.is(&Type::Place) {
        Typed::new(Op::List(vec![source.expr]), Type::Place.list(), written.source.span)
    } else if source.ty() == Type::Kind.into() && written.of.is_some() {
        subsets::all_of_kind(exprs, source, Type::Unit.into())
    } else {
        source
    })
}

/// `if near then Foot within 1 of f else Foot within 2 of f`. Where an earlier branch selects with
/// no brackets, the clauses at the end are the last branch's own.
fn in_last_branch(written: &ast::Selection, span: Span) -> Option<ast::Selection> {
    let mut whole = ast::Expr { span, ..written.source.clone() };
    let (mut last, mut follows_selection) = (&mut whole, false);
    let is_bare_if = |branch: &ast::Expr| match &branch.kind {
        ExprKind::If(parts) => branch.span == span || parts[2].span.end == branch.span.end,
        _ => false,
    };
    while is_bare_if(last) {
        let ExprKind::If(parts) = &mut last.kind else { return None };
        follows_selection |=
            matches!(&parts[1].kind, ExprKind::Select(it) if is_bare(it, parts[1].span));
        last = &mut parts[2];
    }
    let own = ast::Selection { source: last.clone(), mapped: None, ..written.clone() };
    *last = ast::Expr {
        kind: ExprKind::Select(Box::new(own)),
        span: last.span.to(Span { start: span.end, ..span }),
    };
    let (binder, mapped) = (written.binder.clone(), written.mapped.clone());
    follows_selection.then(|| ast::Selection { binder, mapped, ..ast::Selection::all(whole) })
}

/// Whether a selection that spans so much has no brackets round it.
fn is_bare(selection: &ast::Selection, span: Span) -> bool {
    selection.binder.as_ref().map_or(selection.source.span, |name| name.span).start == span.start
}
