//! Doctrines: named ways of playing.

use scn_diagnostic::Code;
use scn_ir::*;
use scn_syntax::ast::{self, Name};

use crate::checker::{Checked, Checker, Reported, Signature};
use crate::entries::Entry;
use crate::index::Sort;
use crate::scope::Setting;
use crate::types::{int, math};

impl<'a> Checker<'a> {
    pub fn define_doctrines(&mut self, entries: &[Entry<'a>]) {
        let names: Vec<&Name> =
            each!(entries, Doctrine).map(|(_, doctrine)| &doctrine.name).collect();
        let known: Vec<String> = names.iter().map(|name| name.text.clone()).collect();
        let (mut parents, mut memories) = (Vec::new(), Vec::new());
        for (entry, _) in each!(entries, Doctrine) {
            let parts = || each!(entry.parts(), Doctrine).map(|(_, part)| part);
            let written = parts().flat_map(|part| &part.parents);
            parents.push(
                written.filter_map(|name| self.find("doctrine", name, &known).ok()).collect(),
            );
            let memory = each!(entry.parts(), Doctrine).flat_map(|(part, syntax)| {
                syntax.memory.iter().map(|field| (field, entry.secret_of(part)))
            });
            let memory = memory.filter_map(|(field, secret)| {
                let id = self.add_field(Owner::Doctrine, field, secret).ok()?;
                self.define_default(id, field.default.as_ref());
                Some(id)
            });
            memories.push(memory.collect::<Vec<_>>());
        }
        let lineages = self.lineages(&names, &parents);
        for ((entry, syntax), lineage) in each!(entries, Doctrine).zip(lineages) {
            let memory: Vec<FieldId> =
                lineage.iter().flat_map(|&part| &memories[part]).copied().collect();
            let mut doctrine = Doctrine {
                name: syntax.name.text.clone(),
                doc: entry.doc.to_owned(),
                secret: entry.secret,
                sides: Vec::new(),
                lineage: lineage.into_iter().map(DoctrineId::new).collect(),
                plans: Vec::new(),
                preferences: Vec::new(),
            };
            for (_, part) in each!(entry.parts(), Doctrine) {
                doctrine.sides.extend(self.named_sides(part.sides.iter().flatten()));
                doctrine.plans.extend(part.plans.iter().map(|plan| self.plan(plan, &memory)));
                doctrine.preferences.extend(
                    part.preferences.iter().filter_map(|p| self.preference(p, &memory).ok()),
                );
            }
            self.program.doctrines.push(doctrine);
        }
    }

    /// Checks `check` with the actor, `subject`, `picks` and the memory in scope.
    fn in_doctrine<T>(
        &mut self,
        subject: Signature,
        picks: Signature,
        memory: &[FieldId],
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mut parameters = vec![("actor".to_owned(), Some(Type::Side.into()))];
        parameters.push(
            subject.into_iter().next().unwrap_or(("subject".to_owned(), Some(Type::Unit.into()))),
        );
        parameters.extend(picks);
        self.in_rule(Setting::Doctrine, None, &parameters, |this| {
            this.body.memory = memory.to_vec();
            check(this)
        })
    }

    fn plan(&mut self, plan: &ast::Plan, memory: &[FieldId]) -> Plan {
        let body = self.in_doctrine(Vec::new(), Vec::new(), memory, |this| this.block(&plan.body));
        Plan { each_decision: plan.each_decision, body }
    }

    fn preference(
        &mut self,
        preference: &ast::Preference,
        memory: &[FieldId],
    ) -> Checked<Preference> {
        let topic = preference.subject.as_ref().map_or(Ok(Topic::Pass), |name| self.topic(name))?;
        let (subject, picks) = match topic {
            Topic::Pass => Default::default(),
            Topic::Action(action) => {
                let (subject, picks, occasion) = self.action_signatures[action.index()].clone();
                (subject, [picks, occasion].concat())
            }
            Topic::Answer(question) => {
                let (answer, about) = self.question_types[question.index()].clone();
                let about = about.map(|about| ("subject".to_owned(), Some(about)));
                (about.into_iter().collect(), vec![("choice".to_owned(), Some(answer))])
            }
        };
        self.in_doctrine(subject, picks, memory, |this| {
            if let Topic::Action(action) = topic {
                this.note_parameters_of(Sort::Action, this.program[action].rule);
            }
            let (weight, when) =
                (this.weight(&preference.by), this.optional_condition(preference.when.as_ref()));
            Ok(Preference { topic, when: when?, weight: weight? })
        })
    }

    fn topic(&mut self, name: &Name) -> Checked<Topic> {
        let program = &self.program;
        let actions = program.actions.iter().map(|action| program.name(action.rule).to_owned());
        let known: Vec<String> =
            actions.chain(program.questions.iter().map(|q| q.prompt.clone())).collect();
        // A question in code that had an error may never have been entered.
        if !known.contains(&name.text) && self.prompts.contains(&name.text) {
            return Err(Reported);
        }
        let index = self.find("action or question", name, &known)?;
        Ok(match index.checked_sub(self.program.actions.len()) {
            Some(question) => Topic::Answer(QuestionId::new(question)),
            None => Topic::Action(ActionId::new(index)),
        })
    }

    fn weight(&mut self, written: &ast::Expr) -> Checked<Expr> {
        let value = self.expr(written, None)?;
        let (inch, span) = (int(INCH, written.span), written.span);
        let scaled = match value.expr.ty {
            Type::Length => value.expr,
            Type::Int | Type::Target => math(Math::Multiply, value.expr, inch, Type::Length),
            Type::Fraction => math(Math::Scale, inch, value.expr, Type::Length),
            _ => {
                return Err(self.error(
                    Code::WrongType,
                    span,
                    "a preference is weighed by a number or a length",
                    "a condition goes after `when`",
                ));
            }
        };
        Ok(scaled)
    }
}
