//! Events, and everything that waits for one.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, DeclarationKind as D, Name};

use super::{cards, constants, tables, triggers, victory};
use crate::draft::Draft;
use crate::entries::Entry;
use crate::errors::{Checked, Errors};
use crate::index::Sort;
use crate::scope::Purpose;
use crate::stmt::StmtChecker;
use crate::types::{Signature, all_of, parameters};

pub fn declare_events(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    let signature = |parameters: &[(&str, Type)]| -> Signature {
        parameters.iter().map(|(name, ty)| ((*name).to_owned(), Some(ty.clone().into()))).collect()
    };
    for happening in Happening::ALL {
        let (name, parameters) = happening.signature();
        let mut signature = signature(parameters);
        for (_, ty) in signature.iter_mut().filter(|(_, ty)| *ty == Some(Type::Place.into())) {
            *ty = Some(draft.types().position_type());
        }
        add_event(draft, &Name { text: name.to_owned(), span: Span::default() }, None, signature);
    }
    for entry in entries {
        match entry.kind() {
            D::Event(event) => {
                let signature = draft.lookup().signature(&event.parameters);
                let rule = add_event(draft, &event.name, entry.secret, signature);
                draft.describe(rule, entry);
            }
            D::Track(track) => {
                add_event(
                    draft,
                    &track.name,
                    entry.secret,
                    signature(&[("from", Type::Int), ("to", Type::Int)]),
                );
            }
            _ => {}
        }
    }
    // A scenario's own event of this name keeps its meaning.
    let is_free =
        draft.program.events.iter().all(|it| draft.program.name(it.rule) != cards::PLAYED);
    if let Some(signature) = cards::played_signature(&draft.program).filter(|_| is_free) {
        draft.symbols.played = Some(EventId::new(draft.program.events.len()));
        let name = Name { text: cards::PLAYED.to_owned(), span: Span::default() };
        add_event(draft, &name, None, signature);
    }
}

fn add_event(
    draft: &mut Draft<'_>,
    name: &Name,
    secret: Option<SecretId>,
    signature: Signature,
) -> RuleId {
    if draft.program.events.iter().any(|event| draft.program.name(event.rule) == name.text) {
        let message = format!("there is already an event `{}`", name.text);
        draft.errors.error(Code::DuplicateName, name.span, &message, "give this another name");
    }
    if signature.iter().any(|(_, ty)| ty.as_ref().is_some_and(|ty| ty.base.is_list())) {
        let hint = "raise it once for each item, or keep the list in a `var`";
        draft.errors.error(Code::WrongType, name.span, "an event cannot carry a list", hint);
    }
    let rule = draft.add_rule(RuleClass::Event, name, secret);
    draft.program.events.push(Event { rule, parameters: parameters(&signature), body: Vec::new() });
    draft.symbols.events.push(signature);
    rule
}

pub fn define_events(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    let mut actions = 0;
    for entry in entries {
        let handlers = match entry.kind() {
            D::Event(event) => {
                define_event(draft, event, entry).ok();
                continue;
            }
            D::Handler(handler) => vec![check_handler(draft, handler, entry)],
            D::RandomEvent(event) => vec![check_random_event(draft, event, entry)],
            D::Action(action) if !action.is_part => {
                let id = ActionId::new(actions);
                actions += 1;
                let Some(occasion) = &action.occasion else { continue };
                vec![check_interrupt(draft, id, action, occasion, entry)]
            }
            D::Points(points) => vec![victory::check_points(draft, points, entry)],
            D::Track(track) => {
                track.thresholds.iter().map(|it| check_threshold(draft, track, it, entry)).collect()
            }
            _ => continue,
        };
        draft.program.handlers.extend(handlers.into_iter().flatten());
    }
}

fn define_event(draft: &mut Draft<'_>, event: &ast::Event, entry: &Entry<'_>) -> Checked<()> {
    let id = draft.lookup().event_named(&event.name)?;
    if let Some(body) = &event.body {
        let signature = draft.symbols.events[id.index()].clone();
        let body = StmtChecker::in_rule(draft, Purpose::Play, entry.secret, &signature, |code| {
            code.draft.notes().parameters_of(code.scope, Sort::Event, code.draft.program[id].rule);
            code.block(body)
        });
        draft.program.events[id.index()].body = body;
    }
    Ok(())
}

fn require_preventable(errors: &Errors, id: EventId, event: &Name) -> Checked<()> {
    if Happening::of(id).is_none_or(Happening::can_be_prevented) {
        return Ok(());
    }
    let message = format!("nothing can step in before `{}`", event.text);
    Err(errors.misplaced(event.span, &message, "write `on` in place of `before`"))
}

/// The handler that offers an interrupt, in its place among the event's other handlers.
fn check_interrupt(
    draft: &mut Draft<'_>,
    id: ActionId,
    action: &ast::Action,
    occasion: &ast::Occasion,
    entry: &Entry<'_>,
) -> Checked<Handler> {
    let rule = draft.rule(RuleClass::Action, &action.name, entry);
    let checked =
        triggers::waiting_for(draft, &occasion.trigger, rule, |_| Ok(Reaction::Interrupt(id)))?;
    if occasion.before {
        require_preventable(draft.errors, checked.event, &occasion.trigger.event)?;
    }
    // The action tests the kinds itself, from what the side that is asked knows.
    Ok(Handler { before: occasion.before, when: None, ..checked })
}

fn check_handler(
    draft: &mut Draft<'_>,
    handler: &ast::Handler,
    entry: &Entry<'_>,
) -> Checked<Handler> {
    let event = &handler.trigger.event;
    let word = if handler.before { "before" } else { "on" };
    let name = handler.name.clone().unwrap_or_else(|| {
        draft.sources.name_by_place(&format!("{word} {}", event.text), event.span)
    });
    let rule = draft.rule(RuleClass::Trigger, &name, entry);
    handler.name.iter().for_each(|it| draft.program.rules[rule.index()].title.clone_from(&it.text));
    let checked = triggers::waiting_for(draft, &handler.trigger, rule, |code| {
        code.scope.can_cancel = handler.before;
        code.scope.locals.iter_mut().for_each(|parameter| parameter.mutable = handler.before);
        Ok(Reaction::Block(code.block(&handler.body)))
    })?;
    if handler.before {
        require_preventable(draft.errors, checked.event, event)?;
    }
    Ok(Handler {
        before: handler.before,
        once: handler.once,
        priority: handler.priority,
        ..checked
    })
}

fn check_random_event(
    draft: &mut Draft<'_>,
    event: &ast::RandomEvent,
    entry: &Entry<'_>,
) -> Checked<Handler> {
    let each_turn =
        Name { text: Happening::TurnStart.signature().0.to_owned(), span: event.name.span };
    let trigger = ast::Trigger {
        event: event.on.clone().unwrap_or(each_turn),
        parameters: None,
        when: event.when.clone(),
    };
    let rule = draft.rule(RuleClass::Trigger, &event.name, entry);
    draft.program.rules[rule.index()].title.clone_from(&event.name.text);
    triggers::waiting_for(draft, &trigger, rule, |code| {
        let block = |code: &mut StmtChecker<'_, '_>, row: &ast::Row<ast::Block>| {
            Ok(code.block(&row.result))
        };
        tables::check_table(code, &event.name, RuleClass::Row, Some(&event.by), &event.rows, block)
            .map(Reaction::RandomEvent)
    })
}

/// `at 3 { ... }` waits for the track to rise to 3 or past it.
fn check_threshold(
    draft: &mut Draft<'_>,
    track: &ast::Track,
    mark: &ast::Threshold,
    entry: &Entry<'_>,
) -> Checked<Handler> {
    let span = mark.at.span;
    let name = Name { text: format!("{} at {}", track.name.text, draft.sources.text(span)), span };
    let rule = draft.add_rule(RuleClass::Trigger, &name, entry.secret);
    draft.described.add(Worded::Rule(rule), entry.secret, &mark.doc);
    let at = constants::constant(draft, &mark.at, Type::Int);
    let trigger = ast::Trigger { event: track.name.clone(), parameters: None, when: None };
    let handler = triggers::waiting_for(draft, &trigger, rule, |code| {
        Ok(Reaction::Block(code.block(&mark.body)))
    })?;
    let at = at?;
    let crossed =
        [(0, Comparison::Less), (1, Comparison::GreaterOrEqual)].map(|(local, comparison)| {
            let value = Expr::new(Op::Local(LocalId(local)), Type::Int, span);
            Expr::new(Op::Compare(comparison, Box::new([value, at.clone()])), Type::Bool, span)
        });
    Ok(Handler { when: all_of(crossed), ..handler })
}

pub fn check_cancelled_timers(draft: &mut Draft<'_>) {
    let labels: Vec<String> =
        draft.program.timers.iter().filter_map(|timer| timer.label.clone()).collect();
    for name in std::mem::take(&mut draft.symbols.cancelled_timers) {
        draft.lookup().find("timer", &name, &labels).ok();
    }
}
