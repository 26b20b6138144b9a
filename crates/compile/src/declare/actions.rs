//! Actions: what is offered, then what happens.

use scn_diagnostic::Code;
use scn_ir::*;
use scn_syntax::ast::{self, Name, StmtKind};

use crate::checker::{Checked, Checker, Reported, Signature};
use crate::entries::Entry;
use crate::scope::Setting;
use crate::types::Ty;

const MAX_PICKS: usize = 8;

impl<'a> Checker<'a> {
    pub fn action_named(&mut self, name: &Name) -> Checked<ActionId> {
        let rules = self.program.actions.iter().map(|action| action.rule).collect();
        self.find_rule("action", name, rules).map(ActionId::new)
    }

    pub fn define_actions(&mut self, entries: &[Entry<'a>]) {
        for (entry, syntax) in each!(entries, Action) {
            let actor = vec![("actor".to_owned(), Some(Type::Side.into()))];
            let action = self
                .in_rule(Setting::Play, entry.secret, &actor, |this| this.action(entry, syntax));
            self.program.actions.push(action);
        }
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

    fn action(&mut self, entry: &Entry<'a>, syntax: &ast::Action) -> Action {
        self.body.has_actor = true;
        let parts: Vec<&ast::Action> = each!(entry.parts(), Action).map(|(_, part)| part).collect();
        let by = parts.iter().rev().find_map(|part| part.by.as_ref());
        let by = by.and_then(|by| self.in_setting(Setting::Condition, |this| this.sides(by)).ok());

        let mut subject_signature = Signature::new();
        let subject = syntax.subject.as_ref().map(|subject| {
            let ty = self.narrowed(subject, Some(&Type::Unit.into())).ok().map(|(ty, _)| ty);
            subject_signature.push((subject.name.text.clone(), ty.clone()));
            Subject { name: subject.name.text.clone(), kind: ty.and_then(|ty| ty.kind) }
        });
        self.body.next_local = SUBJECT.0 + 1;

        let halves: Vec<_> = parts.iter().map(|part| split_offer(&part.body)).collect();
        let mut picks = Signature::new();
        let offer = self.in_setting(Setting::Condition, |this| {
            let clauses = halves.iter().flat_map(|(offer, _)| *offer);
            clauses.filter_map(|stmt| this.clause(stmt, &mut picks).ok()).collect()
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
        self.action_signatures.push((subject_signature, picks));
        Action {
            rule: self.rule(RuleClass::Action, &syntax.name, entry),
            by,
            subject,
            phases: parts
                .iter()
                .flat_map(|part| &part.phases)
                .filter_map(|name| self.phase_named(name).ok())
                .collect(),
            is_secret: parts.iter().any(|part| part.secretly),
            is_quiet: parts.iter().any(|part| part.quietly),
            offer,
            body: halves.iter().flat_map(|(_, body)| self.block(body)).collect(),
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
                (name, self.list(from, None).map(|(list, ty)| (ty, list)))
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
        picks.push((name.text.clone(), ty));
        let (ty, candidates) = checked?;
        let valid = match &stmt.kind {
            StmtKind::PickAny { valid, .. } => {
                let anything = Expr::new(Op::Const(1), Type::Bool, stmt.span);
                Some(self.optional_condition(valid.as_ref())?.unwrap_or(anything))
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
