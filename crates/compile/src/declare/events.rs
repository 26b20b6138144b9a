//! Events, and everything that waits for one.

use scn_diagnostic::{Code, Diagnostic, Span, closest, plural};
use scn_ir::*;
use scn_syntax::ast::{self, DeclarationKind as D, Name};

use crate::checker::{Checked, Checker, Reported, Signature};
use crate::entries::Entry;
use crate::index::Sort;
use crate::scope::Setting;
use crate::types::{Ty, all_of, parameters};

impl<'a> Checker<'a> {
    pub fn declare_events(&mut self, entries: &[Entry<'a>]) {
        let signature = |parameters: &[(&str, Type)]| -> Signature {
            parameters
                .iter()
                .map(|(name, ty)| ((*name).to_owned(), Some(ty.clone().into())))
                .collect()
        };
        for happening in Happening::ALL {
            let (name, parameters) = happening.signature();
            let mut signature = signature(parameters);
            for (_, ty) in signature.iter_mut().filter(|(_, ty)| *ty == Some(Type::Place.into())) {
                *ty = Some(self.position_type());
            }
            self.add_event(
                &Name { text: name.to_owned(), span: Span::default() },
                "",
                None,
                signature,
            );
        }
        for entry in entries {
            match entry.kind() {
                D::Event(event) => {
                    let signature = self.signature(&event.parameters);
                    self.add_event(&event.name, entry.doc, entry.secret, signature);
                }
                D::Track(track) => {
                    self.add_event(
                        &track.name,
                        "",
                        entry.secret,
                        signature(&[("from", Type::Int), ("to", Type::Int)]),
                    );
                }
                _ => {}
            }
        }
    }

    fn add_event(
        &mut self,
        name: &Name,
        doc: &str,
        secret: Option<SecretId>,
        signature: Signature,
    ) {
        if self.program.events.iter().any(|event| self.program.name(event.rule) == name.text) {
            let message = format!("there is already an event `{}`", name.text);
            self.error(Code::DuplicateName, name.span, &message, "give this another name");
        }
        if signature.iter().any(|(_, ty)| ty.as_ref().is_some_and(|ty| ty.base.is_list())) {
            let hint = "raise it once for each item, or keep the list in a `var`";
            self.error(Code::WrongType, name.span, "an event cannot carry a list", hint);
        }
        let rule = self.add_rule(RuleClass::Event, name, doc, secret);
        self.program.events.push(Event {
            rule,
            parameters: parameters(&signature),
            body: Vec::new(),
        });
        self.event_signatures.push(signature);
    }

    pub fn event_named(&mut self, name: &Name) -> Checked<EventId> {
        let rules = self.program.events.iter().map(|event| event.rule).collect();
        self.find_rule("event", name, rules).map(EventId::new)
    }

    pub fn define_events(&mut self, entries: &[Entry<'a>]) {
        let mut actions = 0;
        for entry in entries {
            let handlers = match entry.kind() {
                D::Event(event) => {
                    self.define_event(event, entry).ok();
                    continue;
                }
                D::Handler(handler) => vec![self.handler(handler, entry)],
                D::RandomEvent(event) => vec![self.random_event(event, entry)],
                D::Action(action) if !action.is_part => {
                    let id = ActionId::new(actions);
                    actions += 1;
                    let Some(occasion) = &action.occasion else { continue };
                    vec![self.interrupt(id, action, occasion, entry)]
                }
                D::Points(points) => vec![self.points(points, entry)],
                D::Track(track) => {
                    track.marks.iter().map(|mark| self.mark(track, mark, entry)).collect()
                }
                _ => continue,
            };
            self.program.handlers.extend(handlers.into_iter().flatten());
        }
    }

    fn define_event(&mut self, event: &ast::Event, entry: &Entry<'a>) -> Checked<()> {
        let id = self.event_named(&event.name)?;
        if let Some(body) = &event.body {
            let signature = self.event_signatures[id.index()].clone();
            let body = self.in_rule(Setting::Play, entry.secret, &signature, |this| {
                this.note_parameters_of(Sort::Event, this.program[id].rule);
                this.block(body)
            });
            self.program.events[id.index()].body = body;
        }
        Ok(())
    }

    /// Checks `react` with the event's parameters in scope, and makes a plain `on` handler of it.
    pub fn waiting_for(
        &mut self,
        trigger: &ast::Trigger,
        rule: RuleId,
        react: impl FnOnce(&mut Self) -> Checked<Reaction>,
    ) -> Checked<Handler> {
        let event = self.event_named(&trigger.event)?;
        let signature = self.event_signatures[event.index()].clone();
        let written = trigger.parameters.as_deref().unwrap_or_default();
        if let Some(extra) = written.get(signature.len()) {
            let message =
                format!("`{}` has {}", trigger.event.text, plural(signature.len(), "parameter"));
            return Err(self.error(
                Code::WrongArguments,
                extra.name.span,
                &message,
                "remove this one",
            ));
        }
        self.in_rule(Setting::Play, self.program[rule].secret, &Vec::new(), |this| {
            let mut conditions = Vec::new();
            for (index, (name, ty)) in signature.iter().enumerate() {
                if let Some(parameter) = written.get(index) {
                    conditions.extend(
                        this.narrowed(parameter, ty.as_ref()).ok().and_then(|(_, test)| test),
                    );
                } else {
                    this.bind(name, ty.clone());
                }
            }
            this.note_parameters_of(Sort::Event, this.program[event].rule);
            let (when, reaction) = (this.optional_condition(trigger.when.as_ref()), react(this));
            let when = all_of(conditions.into_iter().chain(when?));
            Ok(Handler {
                rule,
                event,
                before: false,
                once: false,
                priority: 0,
                when,
                reaction: reaction?,
            })
        })
    }

    /// Binds a parameter of a known type. If it is written with a narrower kind, also gives the
    /// test that a value is of that kind.
    pub fn narrowed(
        &mut self,
        parameter: &ast::Parameter,
        known: Option<&Ty>,
    ) -> Checked<(Ty, Option<Expr>)> {
        let ty = match (&parameter.ty, known) {
            (_, None) => Err(Reported),
            (None, _) if let Some(kind) = self.kind_meant_by(&parameter.name) => {
                let Name { text, span } = &parameter.name;
                let message =
                    format!("here `{text}` would only be a new name, and would match anything");
                let hint = format!("to match only that kind, write `it: {kind}`");
                let error = Diagnostic::error(Code::Incomplete, message).at(*span).hint(hint);
                Err(self.report(error.fix(*span, format!("it: {kind}"))))
            }
            (None, Some(known)) => Ok(known.clone()),
            (Some(written), Some(known)) => self.resolve_type(written).and_then(|ty| {
                if ty.base == known.base && self.kinds_overlap(ty.kind, known.kind) {
                    return Ok(ty);
                }
                let message = format!(
                    "this is always {}, never {}",
                    self.describe(known),
                    self.describe(&ty)
                );
                Err(self.error(Code::WrongType, written.name.span, &message, "leave the type out"))
            }),
        };
        let local = self.bind(&parameter.name.text, ty.clone().ok());
        self.note_binding(&parameter.name);
        let (ty, span) = (ty?, parameter.name.span);
        let test = ty.kind.filter(|_| parameter.ty.is_some()).map(|kind| {
            let value = Expr::new(Op::Local(local), ty.base.clone(), span);
            Expr::new(Op::Is(Box::new(value), kind), Type::Bool, span)
        });
        Ok((ty, test))
    }

    /// The kind that a parameter's name is, or looks like.
    fn kind_meant_by(&self, name: &Name) -> Option<String> {
        let kinds = || self.program.kinds.iter().map(|kind| self.program.name(kind.rule));
        let is_capital = name.text.starts_with(char::is_uppercase);
        let alike = || closest(&name.text, kinds()).filter(|_| is_capital && name.text.len() > 2);
        kinds().find(|kind| *kind == name.text).or_else(alike).map(String::from)
    }

    fn require_preventable(&mut self, id: EventId, event: &Name) -> Checked<()> {
        if Happening::of(id).is_none_or(Happening::can_be_prevented) {
            return Ok(());
        }
        let message = format!("nothing can step in before `{}`", event.text);
        Err(self.misplaced(event.span, &message, "write `on` in place of `before`"))
    }

    /// The handler that offers an interrupt, in its place among the event's other handlers.
    fn interrupt(
        &mut self,
        id: ActionId,
        action: &ast::Action,
        occasion: &ast::Occasion,
        entry: &Entry<'a>,
    ) -> Checked<Handler> {
        let rule = self.rule(RuleClass::Action, &action.name, entry);
        let checked = self.waiting_for(&occasion.trigger, rule, |_| Ok(Reaction::Interrupt(id)))?;
        if occasion.before {
            self.require_preventable(checked.event, &occasion.trigger.event)?;
        }
        // The action tests the kinds itself, from what the side that is asked knows.
        Ok(Handler { before: occasion.before, when: None, ..checked })
    }

    fn handler(&mut self, handler: &ast::Handler, entry: &Entry<'a>) -> Checked<Handler> {
        let event = &handler.trigger.event;
        let word = if handler.before { "before" } else { "on" };
        let name = handler
            .name
            .clone()
            .unwrap_or_else(|| self.name_by_place(&format!("{word} {}", event.text), event.span));
        let rule = self.rule(RuleClass::Trigger, &name, entry);
        let checked = self.waiting_for(&handler.trigger, rule, |this| {
            this.body.can_cancel = handler.before;
            this.body.locals.iter_mut().for_each(|parameter| parameter.mutable = handler.before);
            Ok(Reaction::Block(this.block(&handler.body)))
        })?;
        if handler.before {
            self.require_preventable(checked.event, event)?;
        }
        Ok(Handler {
            before: handler.before,
            once: handler.once,
            priority: handler.priority,
            ..checked
        })
    }

    fn random_event(&mut self, event: &ast::RandomEvent, entry: &Entry<'a>) -> Checked<Handler> {
        let each_turn =
            Name { text: Happening::TurnStart.signature().0.to_owned(), span: event.name.span };
        let trigger = ast::Trigger {
            event: event.on.clone().unwrap_or(each_turn),
            parameters: None,
            when: event.when.clone(),
        };
        let rule = self.rule(RuleClass::Trigger, &event.name, entry);
        self.waiting_for(&trigger, rule, |this| {
            let block = |this: &mut Self, row: &ast::Row<ast::Block>| Ok(this.block(&row.result));
            this.table(&event.name, RuleClass::Row, Some(&event.by), &event.rows, block)
                .map(Reaction::RandomEvent)
        })
    }

    /// `at 3 { ... }` waits for the track to rise to 3 or past it.
    fn mark(
        &mut self,
        track: &ast::Track,
        mark: &ast::Threshold,
        entry: &Entry<'a>,
    ) -> Checked<Handler> {
        let span = mark.at.span;
        let name =
            Name { text: format!("{} at {}", track.name.text, self.source_text(span)), span };
        let rule = self.add_rule(RuleClass::Trigger, &name, &mark.doc, entry.secret);
        let at = self.constant(&mark.at, &Type::Int.into());
        let trigger = ast::Trigger { event: track.name.clone(), parameters: None, when: None };
        let handler =
            self.waiting_for(&trigger, rule, |this| Ok(Reaction::Block(this.block(&mark.body))))?;
        let at = at?;
        let crossed =
            [(0, Comparison::Less), (1, Comparison::GreaterOrEqual)].map(|(local, comparison)| {
                let value = Expr::new(Op::Local(LocalId(local)), Type::Int, span);
                Expr::new(Op::Compare(comparison, Box::new([value, at.clone()])), Type::Bool, span)
            });
        Ok(Handler { when: all_of(crossed), ..handler })
    }

    pub fn check_cancelled_timers(&mut self) {
        let labels: Vec<String> =
            self.program.timers.iter().filter_map(|timer| timer.label.clone()).collect();
        for name in std::mem::take(&mut self.cancelled_timers) {
            self.find("timer", &name, &labels).ok();
        }
    }
}
