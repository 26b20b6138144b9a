//! Doctrines: named ways of playing.

use scn_diagnostic::Code;
use scn_ir::*;
use scn_syntax::ast::{self, Name};

use super::{fields, inheritance};
use crate::draft::Draft;
use crate::entries::Entry;
use crate::errors::{Checked, Reported};
use crate::expr::ExprChecker;
use crate::index::Sort;
use crate::lookup::Lookup;
use crate::scope::Purpose;
use crate::stmt::StmtChecker;
use crate::types::{Signature, for_ranking, int, math};

pub fn define_doctrines(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    let names: Vec<&Name> = each!(entries, Doctrine).map(|(_, doctrine)| &doctrine.name).collect();
    let known: Vec<String> = names.iter().map(|name| name.text.clone()).collect();
    let (mut parents, mut memories) = (Vec::new(), Vec::new());
    for (entry, _) in each!(entries, Doctrine) {
        let parts = || each!(entry.parts(), Doctrine).map(|(_, part)| part);
        let written = parts().flat_map(|part| &part.parents);
        parents.push(
            written.filter_map(|name| draft.lookup().find("doctrine", name, &known).ok()).collect(),
        );
        let memory = each!(entry.parts(), Doctrine).flat_map(|(part, syntax)| {
            syntax.memory.iter().map(|field| (field, entry.secret_of(part)))
        });
        let memory = memory.filter_map(|(field, secret)| {
            let id = fields::add_field(draft, Owner::Doctrine, field, secret).ok()?;
            fields::define_default(draft, id, field.default.as_ref());
            Some(id)
        });
        memories.push(memory.collect::<Vec<_>>());
    }
    let lineages = inheritance::lineages(draft.errors, &names, &parents);
    let is_learned = |entry: &Entry<'_>| each!(entry.parts(), Doctrine).any(|it| it.1.is_learned);
    let learned: Vec<bool> = each!(entries, Doctrine).map(|(entry, _)| is_learned(entry)).collect();
    for ((entry, syntax), lineage) in each!(entries, Doctrine).zip(lineages) {
        let memory: Vec<FieldId> =
            lineage.iter().flat_map(|&part| &memories[part]).copied().collect();
        let mut doctrine = Doctrine {
            name: syntax.name.text.clone(),
            doc: entry.doc().text.clone(),
            secret: entry.secret,
            sides: Vec::new(),
            span: syntax.name.span,
            is_learned: lineage.iter().any(|&part| learned[part]),
            lineage: lineage.into_iter().map(DoctrineId::new).collect(),
            plans: Vec::new(),
            proposals: Vec::new(),
            preferences: Vec::new(),
        };
        for (_, part) in each!(entry.parts(), Doctrine) {
            doctrine.sides.extend(draft.lookup().named_sides(part.sides.iter().flatten()));
            doctrine.plans.extend(part.plans.iter().map(|plan| check_plan(draft, plan, &memory)));
            for proposal in &part.proposals {
                if !has_lapsed(draft, &proposal.action) {
                    doctrine.proposals.extend(check_proposal(draft, proposal, &memory));
                }
            }
            for preference in &part.preferences {
                if !preference.subject.as_ref().is_some_and(|name| has_lapsed(draft, name)) {
                    doctrine.preferences.extend(check_preference(draft, preference, &memory));
                }
            }
        }
        draft.program.doctrines.push(doctrine);
    }
}

/// Whether an inherited line is about an action or a question that a spin-off no longer has.
fn has_lapsed(draft: &Draft<'_>, topic: &Name) -> bool {
    let program = &draft.program;
    draft.sources.is_inherited(topic.span)
        && !draft.symbols.prompts.contains(&topic.text)
        && program.questions.iter().all(|question| question.prompt != topic.text)
        && program.actions.iter().all(|action| program.name(action.rule) != topic.text)
}

/// Checks `check` with the actor, `subject`, `picks` and the memory in scope.
fn in_doctrine<T>(
    draft: &mut Draft<'_>,
    subject: Signature,
    picks: Signature,
    memory: &[FieldId],
    check: impl FnOnce(&mut StmtChecker<'_, '_>) -> T,
) -> T {
    let mut parameters = vec![("actor".to_owned(), Some(Type::Side.into()))];
    parameters.push(
        subject.into_iter().next().unwrap_or(("subject".to_owned(), Some(Type::Unit.into()))),
    );
    parameters.extend(picks);
    StmtChecker::in_rule(draft, Purpose::Doctrine, None, &parameters, |code| {
        code.scope.memory = memory.to_vec();
        check(code)
    })
}

fn check_plan(draft: &mut Draft<'_>, plan: &ast::Plan, memory: &[FieldId]) -> Plan {
    let body = in_doctrine(draft, Vec::new(), Vec::new(), memory, |code| code.block(&plan.body));
    Plan { each_decision: plan.each_decision, body }
}

fn check_proposal(
    draft: &mut Draft<'_>,
    proposal: &ast::Proposal,
    memory: &[FieldId],
) -> Checked<Proposal> {
    let action = draft.lookup().action_named(&proposal.action)?;
    let (subject, picks, _) = draft.symbols.actions[action.index()].clone();
    let names: Vec<String> = picks.iter().map(|(name, _)| name.clone()).collect();
    let position = draft.lookup().find("pick", &proposal.pick, &names)?;
    let ty = picks[position].1.clone().ok_or(Reported)?;
    let pick = draft.program[action].picks().find(|it| it.parameter.name == proposal.pick.text);
    let (pick, is_open) = pick.map(|pick| (pick.local, pick.valid.is_some())).ok_or(Reported)?;
    let refusal = if !is_open {
        Some(("this pick is from a list", "a bot tries all of that list, so this line can go"))
    } else if draft.program[action].interrupts.is_some() || ty.base.is_list() {
        let message = "`consider` is not for an interrupt, or for a pick of a list";
        Some((message, "add the values to its `suggest`"))
    } else {
        None
    };
    if let Some((message, hint)) = refusal {
        return Err(draft.errors.misplaced(proposal.pick.span, message, hint));
    }
    let candidates = in_doctrine(draft, subject, Vec::new(), memory, |code| {
        code.exprs().expr_as(&proposal.from, ty.list())
    })?;
    Ok(Proposal { action, pick, candidates })
}

fn check_preference(
    draft: &mut Draft<'_>,
    preference: &ast::Preference,
    memory: &[FieldId],
) -> Checked<Preference> {
    let topic =
        preference.subject.as_ref().map_or(Ok(Topic::Pass), |name| topic(draft.lookup(), name))?;
    let (subject, picks) = match topic {
        Topic::Pass => Default::default(),
        Topic::Action(action) => {
            let (subject, picks, occasion) = draft.symbols.actions[action.index()].clone();
            (subject, [picks, occasion].concat())
        }
        Topic::Answer(question) => {
            let (answer, about) = draft.symbols.questions[question.index()].clone();
            let about = about.map(|about| ("subject".to_owned(), Some(about)));
            (about.into_iter().collect(), vec![("choice".to_owned(), Some(answer))])
        }
    };
    in_doctrine(draft, subject, picks, memory, |code| {
        if let Topic::Action(action) = topic {
            code.draft.notes().parameters_of(
                code.scope,
                Sort::Action,
                code.draft.program[action].rule,
            );
        }
        let (weight, when) = (
            weight(&mut code.exprs(), &preference.by),
            code.exprs().optional_condition(preference.when.as_ref()),
        );
        Ok(Preference { topic, when: when?, weight: weight? })
    })
}

fn topic(lookup: Lookup<'_>, name: &Name) -> Checked<Topic> {
    let program = &lookup.program;
    let actions = program.actions.iter().map(|action| program.name(action.rule).to_owned());
    let known: Vec<String> =
        actions.chain(program.questions.iter().map(|q| q.prompt.clone())).collect();
    // A question in code that had an error may never have been entered.
    if !known.contains(&name.text) && lookup.symbols.prompts.contains(&name.text) {
        return Err(Reported);
    }
    let index = lookup.find("action or question", name, &known)?;
    Ok(match index.checked_sub(lookup.program.actions.len()) {
        Some(question) => Topic::Answer(QuestionId::new(question)),
        None => Topic::Action(ActionId::new(index)),
    })
}

fn weight(exprs: &mut ExprChecker<'_, '_>, written: &ast::Expr) -> Checked<Expr> {
    let value = exprs.expr(written, None)?;
    let (inch, span) = (int(INCH, written.span), written.span);
    let scaled = match value.expr.ty {
        Type::Length => value.expr,
        Type::Int | Type::Target => math(Math::Multiply, value.expr, inch, Type::Length),
        Type::Fraction => math(Math::Scale, inch, value.expr, Type::Length),
        _ => {
            let message = "a preference is weighed by a number or a length";
            let hint = "a condition goes after `when`";
            return exprs.errors.refuse(Code::WrongType, span, message, hint);
        }
    };
    Ok(for_ranking(scaled))
}
