//! The expressions that do something: `choose` and `create`.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast;

use super::ExprChecker;
use crate::errors::Checked;
use crate::index::Sort;
use crate::scope::InScope;
use crate::types::{Ty, Typed, constants};

impl ExprChecker<'_, '_> {
    pub fn choose(
        &mut self,
        choose: &ast::Choose,
        want: Option<&Ty>,
        span: Span,
    ) -> Checked<Typed> {
        self.draft.symbols.prompts.insert(choose.prompt.text.clone());
        self.draft.notes().declared(Sort::Question, &choose.prompt);
        self.scope.needs(self.errors, Effects::ASKS, span)?;
        let side = self.side_or_actor(
            choose.by.as_ref(),
            span,
            "nobody is named to make this choice",
            "add `by SIDE` after the question",
        );
        let about = choose.about.as_ref().map(|about| self.expr(about, None)).transpose();
        let (from, answer) = match &choose.from {
            // The options are what the chooser knows, so working them out must not do anything.
            Some(from) => self
                .with_purpose(crate::scope::Purpose::Condition, |this| this.options(from, want))?,
            None => {
                (constants([1, 0].into_iter(), Type::Bool.into(), span).expr, Type::Bool.into())
            }
        };
        let from = super::cards::without_copies(&self.draft.program, from, &answer);
        let about = about?;
        let question =
            self.draft.question(&choose.prompt, &answer, about.as_ref().map(Typed::ty), false)?;
        let choose = Choose { question, side: side?, about: about.map(|about| about.expr), from };
        Ok(Typed::new(Op::Choose(Box::new(choose)), answer, span))
    }

    /// What a player chooses from, and the type of each.
    pub fn options(&mut self, written: &ast::Expr, want: Option<&Ty>) -> Checked<(Expr, Ty)> {
        let region = |item| self.region_named(item);
        let of_regions = match &written.kind {
            ast::ExprKind::List(items) if items.iter().all(|it| region(it).is_some()) => {
                items.first().and_then(region)
            }
            _ => None,
        };
        let (list, item) = self.list(written, of_regions.as_ref().or(want))?;
        Ok((super::in_play::for_choice(self, list), item))
    }

    /// The type `region`, if this is the name of one. As an answer it means the region, and not its cells.
    pub fn region_named(&self, written: &ast::Expr) -> Option<Ty> {
        let ast::ExprKind::Name(name) = &written.kind else { return None };
        let (id, _) = self.types().region_value(name).filter(|_| !self.scope.has_local(name))?;
        Some(Type::Enum(id).into())
    }

    /// The side written, or inside an action the side that is taking it.
    fn side_or_actor(
        &mut self,
        written: Option<&ast::Expr>,
        span: Span,
        message: &str,
        hint: &str,
    ) -> Checked<Expr> {
        match written {
            Some(side) => self.expr_as(side, Type::Side),
            None if self.scope.has_actor => {
                let actor = self.name("actor", None, span)?;
                self.types().convert(actor, Type::Side)
            }
            None => self.errors.refuse(Code::Incomplete, span, message, hint),
        }
    }

    pub fn create(&mut self, create: &ast::Create, span: Span) -> Checked<Typed> {
        self.scope.needs(self.errors, Effects::CHANGES, span)?;
        let kind = self.expr(&create.kind, Some(&Type::Kind.into()));
        let side = self.side_or_actor(
            create.side.as_ref(),
            span,
            "this unit has no side",
            "add `for SIDE`, or `for none`",
        );
        let at = match &create.at {
            Some(at) => self.expr_as(at, self.types().position_type()),
            None => Ok(Expr::blank(self.types().position_type().base, span)),
        };
        let kind = kind?;
        let ty = Ty { base: Type::Unit, kind: kind.kind };
        let is_named = matches!(kind.expr.op, Op::Const(_));
        if kind.kind.is_some_and(|id| {
            self.types().field_owner(id) != Owner::Unit
                || (is_named && self.draft.program[id].class != KindClass::Unit)
        }) {
            let message = "only a unit can be created";
            let hint = "name something declared with `unit`";
            return self.errors.refuse(Code::WrongType, create.kind.span, message, hint);
        }
        let kind = self.types().convert(kind, Type::Kind)?;
        Ok(Typed::new(Op::Create(Box::new([kind, side?, at?])), ty, span))
    }
}
