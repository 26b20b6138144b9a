//! The program that is being built.

use std::cell::RefCell;

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::*;
use scn_syntax::ast::{Invocation, Name};

use crate::described::Described;
use crate::entries::Entry;
use crate::errors::{Checked, Errors};
use crate::index::{Notes, Recorder};
use crate::lookup::Lookup;
use crate::sources::Sources;
use crate::symbols::{Global, Progress, Symbols};
use crate::type_rules::TypeRules;
use crate::types::Ty;

pub struct Draft<'a> {
    pub program: Program,
    pub symbols: Symbols<'a>,
    pub described: Described,
    /// Whether it is played on open tables, where units stand at points and distances are lengths.
    pub is_table: bool,
    pub sources: &'a Sources<'a>,
    pub errors: &'a Errors,
    /// Some if an index was asked for.
    pub recorder: Option<&'a RefCell<Recorder>>,
    /// Checks a function's body, unless that has begun already. An expression needs this for the
    /// type of a call, and is handed it so that it need know nothing of statements.
    pub define_function: fn(&mut Self, FunctionId),
    /// Checks a movement's costs in the same way.
    pub define_costs: fn(&mut Self, MovementId),
    /// How deeply expressions are nested, through all the functions that are being checked.
    pub depth: usize,
}

impl Draft<'_> {
    pub fn lookup(&self) -> Lookup<'_> {
        let Self { program, symbols, errors, is_table, .. } = self;
        Lookup { program, symbols, is_table: *is_table, errors, notes: self.notes() }
    }

    pub fn types(&self) -> TypeRules<'_> {
        self.lookup().types()
    }

    pub fn notes(&self) -> Notes<'_> {
        Notes { recorder: self.recorder, program: &self.program, is_table: self.is_table }
    }

    /// Whether this names a phase that a later file has taken out.
    pub fn skips_phase(&self, name: &Name) -> bool {
        self.symbols.dropped.phase_skipped(name, self.sources).is_some()
    }

    pub fn still_played<'c>(&self, calls: &'c [Invocation]) -> Vec<&'c Invocation> {
        calls.iter().filter(|call| !self.skips_phase(&call.name)).collect()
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
            let message = "a question is about one thing, and has one answer";
            let hint = "ask in a loop, or `pick` a list in an action";
            return self.errors.refuse(Code::WrongType, prompt.span, message, hint);
        }
        match self.program.questions.iter().position(|asked| asked.prompt == prompt.text) {
            Some(index) if self.program.questions[index] == question => {
                let known = &mut self.symbols.questions[index];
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
                let hint = "word one of the two differently";
                self.errors.refuse(Code::DuplicateName, prompt.span, message, hint)
            }
            None => {
                self.program.questions.push(question);
                self.symbols.questions.push((answer.clone(), about));
                Ok(QuestionId::new(self.program.questions.len() - 1))
            }
        }
    }

    /// The type of a movement's allowances and of what its ways cost, for a use of it at `span`.
    pub fn allowance_type(&mut self, movement: MovementId, span: Span) -> Ty {
        if self.is_table {
            return Type::Length.into();
        }
        (self.define_costs)(self, movement);
        let state = &mut self.symbols.movements[movement.index()];
        if state.progress == Progress::Begun {
            state.progress = Progress::NeededAt(span);
        }
        self.program[movement].pricing().ty().into()
    }

    /// Whether working it out a second time would do nothing, and give the same.
    pub fn is_repeatable(&self, value: &Expr) -> bool {
        let mut is_repeatable = true;
        value.walk(&mut |node| {
            let Node::Expr(Expr { op, .. }) = node else { return };
            is_repeatable &= match op {
                Op::Call(id, _) => {
                    !self.symbols.is_procedure(*id)
                        && !self.symbols.functions[id.index()].throws_dice
                }
                Op::Dice(_) | Op::Throw(_) | Op::Random(_) | Op::Shuffled(_) => false,
                Op::Choose(_) | Op::Create(_) | Op::Cards(..) => false,
                _ => true,
            };
        });
        is_repeatable
    }

    /// The value of a text.
    pub fn intern(&mut self, text: &str) -> u32 {
        let texts = &mut self.program.texts;
        texts.iter().position(|known| known == text).unwrap_or_else(|| {
            texts.push(text.to_owned());
            texts.len() - 1
        }) as u32
    }

    /// The one that is written, or else one made from the name.
    pub fn title(&self, written: Option<&Name>, name: &Name) -> String {
        written.map_or_else(|| self.program.default_title(&name.text), |title| title.text.clone())
    }

    /// Enters a declaration in the rulebook.
    pub fn rule(&mut self, class: RuleClass, name: &Name, entry: &Entry<'_>) -> RuleId {
        let rule = self.add_rule(class, name, entry.secret);
        self.describe(rule, entry);
        rule
    }

    /// Gives a rule what a declaration has for players.
    pub fn describe(&mut self, id: RuleId, entry: &Entry<'_>) {
        self.described.add_entry(id, entry, self.sources);
        let rule = &mut self.program.rules[id.index()];
        entry.title().inspect(|title| rule.title.clone_from(&title.text));
        rule.is_listed &= !entry.parts().any(|part| part.declaration.is_unlisted);
    }

    /// Enters a rule that has no words or title yet.
    pub fn add_rule(&mut self, class: RuleClass, name: &Name, secret: Option<SecretId>) -> RuleId {
        let (name, span) = (name.text.clone(), name.span);
        let (title, doc, section) = Default::default();
        let rule = Rule { class, name, title, doc, is_listed: true, section, span, secret };
        self.program.rules.push(rule);
        RuleId::new(self.program.rules.len() - 1)
    }

    pub fn declare(&mut self, name: &Name, global: Global) {
        if let Some(&(_, first)) = self.symbols.globals.get(&name.text) {
            self.errors.report(
                Diagnostic::error(
                    Code::DuplicateName,
                    format!("two things are called `{}`", name.text),
                )
                .label(name.span, "again here")
                .label(first, "first here")
                .hint("give one of them another name"),
            );
        } else {
            self.symbols.globals.insert(name.text.clone(), (global, name.span));
        }
    }
}
