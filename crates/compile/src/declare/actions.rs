//! Actions: what is offered, then what happens.

use scn_diagnostic::{Code, Diagnostic, Span, closest};
use scn_ir::*;
use scn_syntax::ast::{self, Name, StmtKind};

use super::several;
use super::triggers::bind_narrowed;
use crate::draft::Draft;
use crate::entries::Entry;
use crate::errors::{Checked, Errors, Reported};
use crate::expr::{ExprChecker, in_play};
use crate::index::Sort;
use crate::lookup::Lookup;
use crate::scope::{InScope, Purpose, Scope};
use crate::stmt::StmtChecker;
use crate::types::{Signature, Ty, all_of};

const MAX_PICKS: usize = 8;

/// A declaration or an extension that an action is made of, and the secret that it stands in.
type Part<'a> = (&'a ast::Action, Option<SecretId>);

pub fn define_actions(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    let parts = || each!(entries, Action).filter(|(_, part)| part.is_part);
    let names: Vec<String> = parts().map(|(_, part)| part.name.text.clone()).collect();
    let shared: Vec<&Entry<'_>> = parts().map(|(entry, _)| entry).collect();
    for (entry, syntax) in each!(entries, Action).filter(|(_, syntax)| !syntax.is_part) {
        let parts = action_parts(draft.lookup(), (&shared, &names), entry, syntax);
        let actor = vec![("actor".to_owned(), Some(Type::Side.into()))];
        let action = StmtChecker::in_rule(draft, Purpose::Play, entry.secret, &actor, |code| {
            check_action(code, entry, syntax, &parts)
        });
        for parent in &syntax.parents {
            let Some(index) = names.iter().position(|name| *name == parent.text) else { continue };
            draft.described.add_entry(action.rule, shared[index], draft.sources);
        }
        draft.program.actions.push(action);
    }
    refuse_stray_occasions(draft.errors, entries);
    refuse_lone_parts(draft, entries);
    let actions = each!(entries, Action).filter(|(_, syntax)| !syntax.is_part);
    for ((entry, syntax), action) in actions.zip(&mut draft.program.actions) {
        // A spin-off brings an action back by overriding it.
        let stands = |name: &&Name| !draft.sources.is_base_of(name.span, entry.declaration.span);
        let mut idle = draft.symbols.dropped.idle_actions.iter().filter(stands);
        let Some(name) = idle.find(|name| name.text == syntax.name.text) else { continue };
        let (condition, reason) = (
            Expr::blank(Type::Bool, name.span),
            vec![TextPart::Words("it is not part of this scenario".to_owned())],
        );
        action.offer.insert(0, Clause::Requires { condition, reason });
    }
}

/// What an action inherits, then itself, then its extensions.
fn action_parts<'a>(
    lookup: Lookup<'_>,
    (shared, names): (&[&Entry<'a>], &[String]),
    entry: &Entry<'a>,
    syntax: &ast::Action,
) -> Vec<Part<'a>> {
    let parents: Vec<usize> = (syntax.parents.iter())
        .filter_map(|name| lookup.find("action part", name, names).ok())
        .collect();
    let lineage = parents.into_iter().map(|index| shared[index]).chain([entry]);
    let parts = lineage.flat_map(|whole| {
        each!(whole.parts(), Action).map(|(part, syntax)| (syntax, whole.secret_of(part)))
    });
    parts.collect()
}

/// Only an action's own first line can make it an interrupt, or give it parents.
fn refuse_stray_occasions(errors: &Errors, entries: &[Entry<'_>]) {
    for (entry, syntax) in each!(entries, Action) {
        let added = each!(entry.parts(), Action).skip(usize::from(!syntax.is_part));
        for (_, part) in added {
            let event = part.occasion.as_ref().map(|occasion| &occasion.trigger.event);
            if let Some(name) = event.or(part.parents.first()) {
                let hint = "write it where the action is declared, or `override` the action";
                errors.misplaced(name.span, "this cannot be added to an action", hint);
            }
        }
    }
}

/// Outside a pack, a part that nothing inherits is most likely an action without its quotes.
fn refuse_lone_parts(draft: &Draft<'_>, entries: &[Entry<'_>]) {
    let actions = || each!(entries, Action).map(|(_, action)| action);
    let parents: Vec<&Name> = actions().flat_map(|action| &action.parents).collect();
    for Name { text, span } in actions().filter(|it| it.is_part).map(|part| &part.name) {
        let is_meant = |parent: &&Name| closest(&parent.text, [text.as_str()]).is_some();
        if !parents.iter().any(|parent| parent.text == *text || is_meant(parent))
            && !draft.sources.is_in_pack(*span)
            && !draft.sources.is_inherited(*span)
            && draft.errors.is_all_read()
        {
            let message = "a name with no quotes makes a part for actions, but none inherits it";
            let hint = format!("to offer it to players, write `action \"{text}\"`");
            draft.errors.error(Code::Incomplete, *span, message, &hint);
        }
    }
}

/// Binds the unit that acts, under each name that a part has for it.
fn bind_subject(
    code: &mut StmtChecker<'_, '_>,
    parts: &[&ast::Action],
) -> (Option<Subject>, Signature) {
    let mut written = parts.iter().filter_map(|part| part.subject.as_ref());
    let Some(own) = written.next_back() else { return (None, Signature::new()) };
    let ty = bind_narrowed(&mut code.exprs(), own, Some(&Type::Unit.into())).ok().map(|(ty, _)| ty);
    for other in written.filter(|other| other.name.text != own.name.text) {
        code.scope.bind_as(&other.name.text, SUBJECT, ty.clone());
    }
    let kind = ty.as_ref().and_then(|ty| ty.kind);
    (Some(Subject { name: own.name.text.clone(), kind }), vec![(own.name.text.clone(), ty)])
}

/// The clauses that name an event's values in an interrupt, and test their kinds.
fn check_occasion(
    code: &mut StmtChecker<'_, '_>,
    event: EventId,
    written: &ast::Trigger,
) -> (Vec<Clause>, Signature) {
    let (mut clauses, mut named) = (Vec::new(), Signature::new());
    let (span, parameters) = (written.event.span, written.parameters.as_deref());
    for (index, (name, ty)) in code.draft.symbols.events[event.index()].clone().iter().enumerate() {
        let local = LocalId(code.scope.next_local);
        let (name, (narrow, test)) = match parameters.unwrap_or_default().get(index) {
            Some(own) => {
                (&own.name.text, bind_narrowed(&mut code.exprs(), own, ty.as_ref()).ok().unzip())
            }
            None => {
                code.scope.bind(name, ty.clone());
                (name, (ty.clone(), None))
            }
        };
        named.push((name.clone(), narrow));
        let Some(ty) = ty else { continue };
        let value = Op::Builtin(Builtin::Occasion(index as u8), Vec::new());
        clauses.push(Clause::Let(local, Expr::new(value, ty.base.clone(), span)));
        let reason = vec![TextPart::Words("this is not an occasion for it".to_owned())];
        clauses.extend(test.flatten().map(|condition| Clause::Requires { condition, reason }));
    }
    code.draft.notes().parameters_of(code.scope, Sort::Event, code.draft.program[event].rule);
    (clauses, named)
}

fn check_action(
    code: &mut StmtChecker<'_, '_>,
    entry: &Entry<'_>,
    syntax: &ast::Action,
    parts: &[Part<'_>],
) -> Action {
    let (parts, secrets): (Vec<_>, Vec<_>) = parts.iter().copied().unzip();
    code.scope.has_actor = true;
    let by = parts.iter().rev().find_map(|part| part.by.as_ref());
    let by =
        by.and_then(|by| code.with_purpose(Purpose::Condition, |code| code.exprs().sides(by)).ok());

    let (subject, subject_signature) = bind_subject(code, &parts);
    code.scope.next_local = SUBJECT.0 + 1;

    let offers_this = Reaction::Interrupt(ActionId::new(code.draft.program.actions.len()));
    let handler =
        code.draft.program.handlers.iter().find(|handler| handler.reaction == offers_this);
    let (rule, interrupts) = handler.map(|handler| (handler.rule, handler.event)).unzip();
    let (mut offer, occasion) = match (&syntax.occasion, interrupts) {
        (Some(occasion), Some(event)) => check_occasion(code, event, &occasion.trigger),
        // Its event had an error, so what its lines name is unknown for that one reason.
        (Some(_), None) => return unchecked_action(code.draft, entry, syntax),
        (None, _) => Default::default(),
    };
    code.scope.can_cancel = syntax.occasion.as_ref().is_some_and(|occasion| occasion.before);
    let values = code.scope.locals.iter_mut().filter(|local| local.id.0 > SUBJECT.0);
    values.for_each(|value| value.mutable = code.scope.can_cancel);
    if subject.is_some() && interrupts.is_some() {
        let hint = "start it with a line such as `pick f from Figure of actor`";
        code.errors.misplaced(syntax.name.span, "an interrupt is not taken `with` a unit", hint);
    }

    let halves: Vec<_> = parts.iter().map(|part| split_offer(&part.body)).collect();
    let mut picks = Signature::new();
    code.with_purpose(Purpose::Condition, |code| {
        for (part, (clauses, _)) in parts.iter().zip(&halves) {
            note_subject(code, part);
            offer.extend(
                clauses.iter().filter_map(|stmt| check_clause(code, stmt, &mut picks).ok()),
            );
        }
    });
    for ((clauses, _), secret) in halves.iter().zip(&secrets) {
        let is_pick = |it: &&ast::Stmt| {
            matches!(it.kind, StmtKind::PickFrom { .. } | StmtKind::PickAny { .. })
        };
        if let Some(pick) =
            clauses.iter().find(is_pick).filter(|_| secret.is_some() && *secret != entry.secret)
        {
            let message = "a secret cannot add a `pick` to an action that others know";
            let hint = "every order would show it; ask with `choose` in the body, or make this an action of its own";
            code.errors
                .report_new(Diagnostic::error(Code::Misplaced, message).at(pick.span).hint(hint));
        }
    }
    if picks.len() > MAX_PICKS {
        let message = format!("an action has at most {MAX_PICKS} picks");
        let hint = "ask for the rest with `choose` in its body";
        code.errors.error(Code::TooBig, syntax.name.span, &message, hint);
    }
    code.draft.symbols.actions.push((subject_signature, picks, occasion));
    let (mut phases, mut secret_phases) = (Vec::new(), Vec::new());
    for (part, secret) in parts.iter().zip(&secrets) {
        let written = part.phases.iter().filter(|name| !code.draft.skips_phase(name));
        for phase in written.filter_map(|name| code.lookup().phase_named(name).ok()) {
            phases.push(phase);
            secret_phases.extend(secret.map(|secret| (secret, phase)));
        }
    }
    Action {
        rule: rule.unwrap_or_else(|| code.draft.rule(RuleClass::Action, &syntax.name, entry)),
        by,
        subject,
        interrupts,
        phases,
        secret_phases,
        is_secret: parts.iter().any(|part| part.secretly),
        is_quiet: parts.iter().any(|part| part.quietly),
        offer,
        body: (parts.iter().zip(&halves).zip(secrets))
            .flat_map(|((part, (_, body)), secret)| {
                code.scope.secret = secret.or(entry.secret);
                note_subject(code, part);
                code.block(body)
            })
            .collect(),
    }
}

/// Each part has its own name for the unit that acts.
fn note_subject(code: &mut StmtChecker<'_, '_>, part: &ast::Action) {
    part.subject.iter().for_each(|subject| code.exprs().note_binding(&subject.name));
}

fn unchecked_action(draft: &mut Draft<'_>, entry: &Entry<'_>, syntax: &ast::Action) -> Action {
    draft.symbols.actions.push(Default::default());
    Action {
        rule: draft.rule(RuleClass::Action, &syntax.name, entry),
        by: None,
        subject: None,
        interrupts: None,
        phases: Vec::new(),
        secret_phases: Vec::new(),
        is_secret: false,
        is_quiet: false,
        offer: Vec::new(),
        body: Vec::new(),
    }
}

fn check_clause(
    code: &mut StmtChecker<'_, '_>,
    stmt: &ast::Stmt,
    picks: &mut Signature,
) -> Checked<Clause> {
    let (name, checked) = match &stmt.kind {
        StmtKind::Let { name, ty, value } => {
            let (local, value) = code.binding(name, ty.as_ref(), value, false)?;
            return Ok(Clause::Let(local, value));
        }
        StmtKind::Requires { condition, reason } => {
            let words: Vec<_> =
                code.draft.sources.text(condition.span).split_whitespace().collect();
            let unexplained = vec![TextPart::Words(format!("it requires `{}`", words.join(" ")))];
            let reason = reason.as_ref().map_or(Ok(unexplained), |reason| code.message(reason));
            return Ok(Clause::Requires {
                condition: code.exprs().condition(condition)?,
                reason: reason?,
            });
        }
        StmtKind::PickFrom { name, several: Some(several), from } => {
            (name, groups(&mut code.exprs(), several::Writer { several, from, span: stmt.span }))
        }
        StmtKind::PickFrom { name, several: None, from } => {
            let from = with_own_name(&code.exprs(), name, from);
            (name, code.exprs().options(&from, None).map(|(list, ty)| (ty, list)))
        }
        StmtKind::PickAny { name, ty, suggest, .. } => {
            (name, suggestions(&mut code.exprs(), name, ty, suggest.as_ref()))
        }
        StmtKind::Error => return Err(Reported),
        _ => {
            let hint = "an action starts with its `pick`, `requires` and `let` lines; what it does comes after the last of them";
            let message = "this comes too early in the action";
            return Err(code.errors.misplaced(stmt.span, message, hint));
        }
    };
    let ty = checked.as_ref().ok().map(|(ty, _)| ty.clone());
    let local = code.scope.bind(&name.text, ty.clone());
    code.exprs().note_binding(name);
    picks.push((name.text.clone(), ty));
    let (ty, candidates) = checked?;
    let candidates = crate::expr::cards::without_copies(&code.draft.program, candidates, &ty);
    let valid = match &stmt.kind {
        StmtKind::PickAny { valid, .. } => {
            let anything = Expr::new(Op::Const(1), Type::Bool, stmt.span);
            let (kind, written) = (kind_test(code.scope, local, &ty, stmt.span), valid.as_ref());
            let tests = kind.into_iter().chain(code.exprs().optional_condition(written)?);
            Some(all_of(tests).unwrap_or(anything))
        }
        StmtKind::PickFrom { several: Some(several), from, .. } => {
            let written = several::Writer { several, from, span: stmt.span }.condition(name);
            Some(code.exprs().condition(&written)?)
        }
        _ => None,
    };
    Ok(Clause::Pick(Pick {
        local,
        parameter: Parameter { name: name.text.clone(), ty: ty.base },
        candidates,
        valid,
    }))
}

/// In a pick's selection, its own name can stand for `it`.
fn with_own_name(exprs: &ExprChecker<'_, '_>, name: &Name, from: &ast::Expr) -> ast::Expr {
    let mut from = from.clone();
    let is_free =
        !exprs.scope.has_local(&name.text) && exprs.draft.symbols.global(&name.text).is_none();
    if let ast::ExprKind::Select(selection) = &mut from.kind
        && is_free
        && selection.binder.is_none()
    {
        let uses = |word: &str| {
            let texts = selection.filter.iter().chain(&selection.order);
            let mut texts = texts.map(|part| exprs.draft.sources.text(part.span));
            texts.any(|text| {
                text.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c))
                    .any(|it| it.split('.').next() == Some(word))
            })
        };
        if uses(&name.text) && !uses("it") {
            selection.binder = Some(name.clone());
        }
    }
    from
}

/// Whether a value that a person has named, or each of a list, is of the pick's kind.
fn kind_test(scope: &mut Scope, local: LocalId, ty: &Ty, span: Span) -> Option<Expr> {
    let (kind, value) = (ty.kind?, Expr::new(Op::Local(local), ty.base.clone(), span));
    let is_of_kind = |value| Expr::new(Op::Is(Box::new(value), kind), Type::Bool, span);
    let Some(element) = ty.base.element() else { return Some(is_of_kind(value)) };
    let binder = scope.unnamed_local();
    let mapped = Some(is_of_kind(Expr::new(Op::Local(binder), element.clone(), span)));
    let each = Selection { mapped, ..Selection::all(Source::List(Box::new(value)), binder) };
    let answers = Expr::new(Op::Select(Box::new(each)), Type::Bool.list(), span);
    Some(Expr::new(Op::Reduce(Reduction::All, Box::new(answers)), Type::Bool, span))
}

fn groups(exprs: &mut ExprChecker<'_, '_>, pick: several::Writer<'_>) -> Checked<(Ty, Expr)> {
    // The author's own parts come first, so that a mistake in one is told once and in its own terms.
    let count = exprs.expr_as(&pick.several.count, Type::Int);
    let (list, item) = exprs.list(pick.from, None)?;
    let (ty, span) = (item.list(), pick.from.span);
    let selected = ast::ExprKind::Select(Box::new(ast::Selection::all(pick.from.clone())));
    let selected = ast::Expr { kind: selected, span };
    let pick = match in_play::may_hold_the_removed(&exprs.draft.program, &list) {
        true => several::Writer { from: &selected, ..pick },
        false => pick,
    };
    let candidates = count.and_then(|_| exprs.expr_as(&pick.suggestions(), ty.clone().list()))?;
    Ok((ty, candidates))
}

fn suggestions(
    exprs: &mut ExprChecker<'_, '_>,
    name: &Name,
    ty: &ast::TypeName,
    suggest: Option<&ast::Expr>,
) -> Checked<(Ty, Expr)> {
    let ty = exprs.lookup().resolve_type(ty)?;
    let Some(suggest) = suggest else {
        let hint = "add `suggest [...]` with a few good values for bots and menus, or write `pick NAME from LIST`";
        let message = "this pick has nothing to suggest";
        return exprs.errors.refuse(Code::Incomplete, name.span, message, hint);
    };
    let candidates = exprs.expr_as(suggest, ty.clone().list())?;
    Ok((ty, in_play::for_choice(exprs, candidates)))
}

/// The offer runs up to the last `pick` or `requires`.
fn split_offer(body: &[ast::Stmt]) -> (&[ast::Stmt], &[ast::Stmt]) {
    let offers = |stmt: &ast::Stmt| {
        matches!(
            stmt.kind,
            StmtKind::PickFrom { .. } | StmtKind::PickAny { .. } | StmtKind::Requires { .. }
        )
    };
    body.split_at(body.iter().rposition(offers).map_or(0, |last| last + 1))
}
