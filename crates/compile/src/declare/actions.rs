//! Actions: what is offered, then what happens.

use scn_diagnostic::{Code, Span, closest};
use scn_ir::*;
use scn_syntax::ast::{self, Name, StmtKind};

use crate::checker::{Checked, Checker, Reported, Signature};
use crate::entries::Entry;
use crate::index::Sort;
use crate::scope::Setting;
use crate::types::{Ty, all_of};

const MAX_PICKS: usize = 8;

/// A declaration or an extension that an action is made of, and the secret that it stands in.
type Part<'a> = (&'a ast::Action, Option<SecretId>);

impl<'a> Checker<'a> {
    pub fn action_named(&mut self, name: &Name) -> Checked<ActionId> {
        let rules = self.program.actions.iter().map(|action| action.rule).collect();
        self.find_rule("action", name, rules).map(ActionId::new)
    }

    pub fn define_actions(&mut self, entries: &[Entry<'a>]) {
        for (entry, syntax) in each!(entries, Action).filter(|(_, syntax)| !syntax.is_part) {
            let parts = self.action_parts(entries, entry, syntax);
            let actor = vec![("actor".to_owned(), Some(Type::Side.into()))];
            let action = self.in_rule(Setting::Play, entry.secret, &actor, |this| {
                this.action(entry, syntax, &parts)
            });
            self.program.actions.push(action);
        }
        self.refuse_stray_occasions(entries);
        self.refuse_lone_parts(entries);
        for name in each!(entries, Without).flat_map(|(_, names)| names) {
            let Ok(id) = self.action_named(name) else { continue };
            let (condition, reason) = (
                Expr::blank(Type::Bool, name.span),
                vec![TextPart::Words("it is not part of this scenario".to_owned())],
            );
            self.program.actions[id.index()]
                .offer
                .insert(0, Clause::Requires { condition, reason });
        }
    }

    /// What an action inherits, then itself, then its extensions.
    fn action_parts(
        &mut self,
        entries: &[Entry<'a>],
        entry: &Entry<'a>,
        syntax: &ast::Action,
    ) -> Vec<Part<'a>> {
        let shared: Vec<_> = each!(entries, Action).filter(|(_, part)| part.is_part).collect();
        let names: Vec<String> = shared.iter().map(|(_, part)| part.name.text.clone()).collect();
        let parents: Vec<usize> = (syntax.parents.iter())
            .filter_map(|name| self.find("action part", name, &names).ok())
            .collect();
        let lineage = parents.into_iter().map(|index| shared[index].0).chain([entry]);
        let parts = lineage.flat_map(|whole| {
            each!(whole.parts(), Action).map(|(part, syntax)| (syntax, whole.secret_of(part)))
        });
        parts.collect()
    }

    /// Only an action's own first line can make it an interrupt, or give it parents.
    fn refuse_stray_occasions(&mut self, entries: &[Entry<'a>]) {
        for (entry, syntax) in each!(entries, Action) {
            let added = each!(entry.parts(), Action).skip(usize::from(!syntax.is_part));
            for (_, part) in added {
                let event = part.occasion.as_ref().map(|occasion| &occasion.trigger.event);
                if let Some(name) = event.or(part.parents.first()) {
                    let hint = "write it where the action is declared, or `override` the action";
                    self.misplaced(name.span, "this cannot be added to an action", hint);
                }
            }
        }
    }

    /// Outside a pack, a part that nothing inherits is most likely an action without its quotes.
    fn refuse_lone_parts(&mut self, entries: &[Entry<'a>]) {
        let actions = || each!(entries, Action).map(|(_, action)| action);
        let parents: Vec<&Name> = actions().flat_map(|action| &action.parents).collect();
        for Name { text, span } in actions().filter(|it| it.is_part).map(|part| &part.name) {
            let is_meant = |parent: &&Name| closest(&parent.text, [text.as_str()]).is_some();
            if !parents.iter().any(|parent| parent.text == *text || is_meant(parent))
                && !self.loaded.pack_files.contains(&span.file)
                && self.loaded.broken_words.is_empty()
            {
                let message =
                    "a name with no quotes makes a part for actions, but none inherits it";
                let hint = format!("to offer it to players, write `action \"{text}\"`");
                self.error(Code::Incomplete, *span, message, &hint);
            }
        }
    }

    /// Binds the unit that acts, under each name that a part has for it.
    fn subject(&mut self, parts: &[&ast::Action]) -> (Option<Subject>, Signature) {
        let mut written = parts.iter().filter_map(|part| part.subject.as_ref());
        let Some(own) = written.next_back() else { return (None, Signature::new()) };
        let ty = self.narrowed(own, Some(&Type::Unit.into())).ok().map(|(ty, _)| ty);
        for other in written.filter(|other| other.name.text != own.name.text) {
            self.bind_as(&other.name.text, SUBJECT, ty.clone());
        }
        let kind = ty.as_ref().and_then(|ty| ty.kind);
        (Some(Subject { name: own.name.text.clone(), kind }), vec![(own.name.text.clone(), ty)])
    }

    /// The clauses that name an event's values in an interrupt, and test their kinds.
    fn occasion(&mut self, event: EventId, written: &ast::Trigger) -> (Vec<Clause>, Signature) {
        let (mut clauses, mut named) = (Vec::new(), Signature::new());
        let (span, parameters) = (written.event.span, written.parameters.as_deref());
        for (index, (name, ty)) in self.event_signatures[event.index()].clone().iter().enumerate() {
            let local = LocalId(self.body.next_local);
            let (name, (narrow, test)) = match parameters.unwrap_or_default().get(index) {
                Some(own) => (&own.name.text, self.narrowed(own, ty.as_ref()).ok().unzip()),
                None => {
                    self.bind(name, ty.clone());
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
        self.note_parameters_of(Sort::Event, self.program[event].rule);
        (clauses, named)
    }

    fn action(&mut self, entry: &Entry<'a>, syntax: &ast::Action, parts: &[Part<'a>]) -> Action {
        let (parts, secrets): (Vec<_>, Vec<_>) = parts.iter().copied().unzip();
        self.body.has_actor = true;
        let by = parts.iter().rev().find_map(|part| part.by.as_ref());
        let by = by.and_then(|by| self.in_setting(Setting::Condition, |this| this.sides(by)).ok());

        let (subject, subject_signature) = self.subject(&parts);
        self.body.next_local = SUBJECT.0 + 1;

        let offers_this = Reaction::Interrupt(ActionId::new(self.program.actions.len()));
        let handler = self.program.handlers.iter().find(|handler| handler.reaction == offers_this);
        let (rule, interrupts) = handler.map(|handler| (handler.rule, handler.event)).unzip();
        let (mut offer, occasion) = match (&syntax.occasion, interrupts) {
            (Some(occasion), Some(event)) => self.occasion(event, &occasion.trigger),
            // Its event had an error, so what its lines name is unknown for that one reason.
            (Some(_), None) => return self.unchecked_action(entry, syntax),
            (None, _) => Default::default(),
        };
        self.body.can_cancel = syntax.occasion.as_ref().is_some_and(|occasion| occasion.before);
        if subject.is_some() && interrupts.is_some() {
            let hint = "start it with a line such as `pick f from Figure of actor`";
            self.misplaced(syntax.name.span, "an interrupt is not taken `with` a unit", hint);
        }

        let halves: Vec<_> = parts.iter().map(|part| split_offer(&part.body)).collect();
        let mut picks = Signature::new();
        self.in_setting(Setting::Condition, |this| {
            for (part, (clauses, _)) in parts.iter().zip(&halves) {
                this.note_subject(part);
                offer.extend(clauses.iter().filter_map(|stmt| this.clause(stmt, &mut picks).ok()));
            }
        });
        if picks.len() > MAX_PICKS {
            let message = format!("an action has at most {MAX_PICKS} picks");
            self.error(
                Code::TooBig,
                syntax.name.span,
                &message,
                "ask for the rest with `choose` in its body",
            );
        }
        self.action_signatures.push((subject_signature, picks, occasion));
        let (mut phases, mut secret_phases) = (Vec::new(), Vec::new());
        for (part, secret) in parts.iter().zip(&secrets) {
            for phase in part.phases.iter().filter_map(|name| self.phase_named(name).ok()) {
                phases.push(phase);
                secret_phases.extend(secret.map(|secret| (secret, phase)));
            }
        }
        Action {
            rule: rule.unwrap_or_else(|| self.rule(RuleClass::Action, &syntax.name, entry)),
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
                    self.body.secret = secret.or(entry.secret);
                    self.note_subject(part);
                    self.block(body)
                })
                .collect(),
        }
    }

    /// Each part has its own name for the unit that acts.
    fn note_subject(&mut self, part: &ast::Action) {
        part.subject.iter().for_each(|subject| self.note_binding(&subject.name));
    }

    fn unchecked_action(&mut self, entry: &Entry<'a>, syntax: &ast::Action) -> Action {
        self.action_signatures.push(Default::default());
        Action {
            rule: self.rule(RuleClass::Action, &syntax.name, entry),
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

    fn clause(&mut self, stmt: &ast::Stmt, picks: &mut Signature) -> Checked<Clause> {
        let (name, checked) = match &stmt.kind {
            StmtKind::Let { name, ty, value } => {
                let (local, value) = self.binding(name, ty.as_ref(), value, false)?;
                return Ok(Clause::Let(local, value));
            }
            StmtKind::Requires { condition, reason } => {
                let written = self
                    .source_text(condition.span)
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ");
                let unexplained = vec![TextPart::Words(format!("it requires `{written}`"))];
                let reason = reason.as_ref().map_or(Ok(unexplained), |reason| self.message(reason));
                return Ok(Clause::Requires {
                    condition: self.condition(condition)?,
                    reason: reason?,
                });
            }
            StmtKind::PickFrom { name, from } => {
                let from = self.with_own_name(name, from);
                (name, self.list(&from, None).map(|(list, ty)| (ty, list)))
            }
            StmtKind::PickAny { name, ty, suggest, .. } => {
                (name, self.suggestions(name, ty, suggest.as_ref()))
            }
            StmtKind::Error => return Err(Reported),
            _ => {
                let hint = "an action starts with its `pick`, `requires` and `let` lines; what it does comes after the last of them";
                return Err(self.misplaced(stmt.span, "this comes too early in the action", hint));
            }
        };
        let ty = checked.as_ref().ok().map(|(ty, _)| ty.clone());
        let local = self.bind(&name.text, ty.clone());
        self.note_binding(name);
        picks.push((name.text.clone(), ty));
        let (ty, candidates) = checked?;
        let valid = match &stmt.kind {
            StmtKind::PickAny { valid, .. } => {
                let anything = Expr::new(Op::Const(1), Type::Bool, stmt.span);
                let (kind, written) = (self.kind_test(local, &ty, stmt.span), valid.as_ref());
                let tests = kind.into_iter().chain(self.optional_condition(written)?);
                Some(all_of(tests).unwrap_or(anything))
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
    fn with_own_name(&self, name: &Name, from: &ast::Expr) -> ast::Expr {
        let mut from = from.clone();
        let is_free = !self.has_local(&name.text) && self.global(&name.text).is_none();
        if let ast::ExprKind::Select(selection) = &mut from.kind
            && is_free
            && selection.binder.is_none()
        {
            let uses = |word: &str| {
                let texts = selection.filter.iter().chain(&selection.order);
                let mut texts = texts.map(|part| self.source_text(part.span));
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
    fn kind_test(&mut self, local: LocalId, ty: &Ty, span: Span) -> Option<Expr> {
        let (kind, value) = (ty.kind?, Expr::new(Op::Local(local), ty.base.clone(), span));
        let is_of_kind = |value| Expr::new(Op::Is(Box::new(value), kind), Type::Bool, span);
        let Some(element) = ty.base.element() else { return Some(is_of_kind(value)) };
        let binder = self.unnamed_local();
        let mapped = Some(is_of_kind(Expr::new(Op::Local(binder), element.clone(), span)));
        let each = Selection { mapped, ..Selection::all(Source::List(Box::new(value)), binder) };
        let answers = Expr::new(Op::Select(Box::new(each)), Type::Bool.list(), span);
        Some(Expr::new(Op::Reduce(Reduction::All, Box::new(answers)), Type::Bool, span))
    }

    fn suggestions(
        &mut self,
        name: &Name,
        ty: &ast::TypeName,
        suggest: Option<&ast::Expr>,
    ) -> Checked<(Ty, Expr)> {
        let ty = self.resolve_type(ty)?;
        let Some(suggest) = suggest else {
            let hint = "add `suggest [...]` with a few good values for bots and menus, or write `pick NAME from LIST`";
            return Err(self.error(
                Code::Incomplete,
                name.span,
                "this pick has nothing to suggest",
                hint,
            ));
        };
        let candidates = self.expr_as(suggest, &ty.clone().list())?;
        Ok((ty, candidates))
    }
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
