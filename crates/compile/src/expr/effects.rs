//! The expressions that do something: `choose` and `create`.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, Name};

use super::names::constants;
use crate::checker::{Checked, Checker};
use crate::index::Sort;
use crate::scope::Effect;
use crate::types::{Ty, Typed};

impl Checker<'_> {
    pub fn choose(
        &mut self,
        choose: &ast::Choose,
        want: Option<&Ty>,
        span: Span,
    ) -> Checked<Typed> {
        self.prompts.insert(choose.prompt.text.clone());
        self.note_declared(Sort::Question, &choose.prompt);
        self.needs(Effect::Choice, span)?;
        let side = self.side_or_actor(
            choose.by.as_ref(),
            span,
            "nobody is named to make this choice",
            "add `by SIDE` after the question",
        );
        let about = choose.about.as_ref().map(|about| self.expr(about, None)).transpose();
        let (from, answer) = match &choose.from {
            // The options are what the chooser knows, so working them out must not do anything.
            Some(from) => {
                self.in_setting(crate::scope::Setting::Condition, |this| this.list(from, want))?
            }
            None => {
                (constants([1, 0].into_iter(), Type::Bool.into(), span).expr, Type::Bool.into())
            }
        };
        let about = about?;
        let question =
            self.question(&choose.prompt, &answer, about.as_ref().map(Typed::ty), false)?;
        let choose = Choose { question, side: side?, about: about.map(|about| about.expr), from };
        Ok(Typed::new(Op::Choose(Box::new(choose)), answer, span))
    }

    /// Doctrines know a question by its words, so the same words must always ask the same thing.
    pub fn question(
        &mut self,
        prompt: &Name,
        answer: &Ty,
        about: Option<Ty>,
        quiet: bool,
    ) -> Checked<QuestionId> {
        let question = Question {
            prompt: prompt.text.clone(),
            answer: answer.base.clone(),
            about: about.as_ref().map(|about| about.base.clone()),
            quiet,
        };
        if question.answer.is_list() || question.about.as_ref().is_some_and(Type::is_list) {
            return Err(self.error(
                Code::WrongType,
                prompt.span,
                "a question is about one thing, and has one answer",
                "ask in a loop, or `pick` a list in an action",
            ));
        }
        match self.program.questions.iter().position(|asked| asked.prompt == prompt.text) {
            Some(index) if self.program.questions[index] == question => {
                let known = &mut self.question_types[index];
                if known.0 != *answer {
                    known.0.kind = None;
                }
                if known.1 != about {
                    known.1 = question.about.map(Ty::from);
                }
                Ok(QuestionId::new(index))
            }
            Some(_) => {
                let message = "this question is asked elsewhere with another type of answer";
                Err(self.error(
                    Code::DuplicateName,
                    prompt.span,
                    message,
                    "word one of the two differently",
                ))
            }
            None => {
                self.program.questions.push(question);
                self.question_types.push((answer.clone(), about));
                Ok(QuestionId::new(self.program.questions.len() - 1))
            }
        }
    }

    /// The side written, or inside an action the side that is taking it.
    pub fn side_or_actor(
        &mut self,
        written: Option<&ast::Expr>,
        span: Span,
        message: &str,
        hint: &str,
    ) -> Checked<Expr> {
        match written {
            Some(side) => self.expr_as(side, &Type::Side.into()),
            None if self.body.has_actor => {
                let actor = self.name("actor", None, span)?;
                self.convert(actor, &Type::Side.into())
            }
            None => Err(self.error(Code::Incomplete, span, message, hint)),
        }
    }

    pub fn create(&mut self, create: &ast::Create, span: Span) -> Checked<Typed> {
        self.needs(Effect::Change, span)?;
        let kind = self.expr(&create.kind, Some(&Type::Kind.into()));
        let side = self.side_or_actor(
            create.side.as_ref(),
            span,
            "this unit has no side",
            "add `for SIDE`, or `for none`",
        );
        let at = match &create.at {
            Some(at) => self.expr_as(at, &self.position_type()),
            None => Ok(Expr::blank(self.position_type().base, span)),
        };
        let kind = kind?;
        let ty = Ty { base: Type::Unit, kind: kind.kind };
        let is_named = matches!(kind.expr.op, Op::Const(_));
        if kind.kind.is_some_and(|id| {
            self.field_owner(id) != Owner::Unit
                || (is_named && self.program[id].class != KindClass::Unit)
        }) {
            return Err(self.error(
                Code::WrongType,
                create.kind.span,
                "only a unit can be created",
                "name something declared with `unit`",
            ));
        }
        let kind = self.convert(kind, &Type::Kind.into())?;
        Ok(Typed::new(Op::Create(Box::new([kind, side?, at?])), ty, span))
    }
}
