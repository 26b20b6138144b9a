//! Calls of a scenario's own functions and phases.

use std::collections::BTreeSet;

use scn_diagnostic::{Code, Span, join_or};
use scn_ir::*;
use scn_syntax::ast::{self, FunctionClass, Name};

use super::ExprChecker;
use super::builtins;
use super::stand_ins;
use super::write_back;
use crate::errors::{Checked, Reported};
use crate::index::Sort;
use crate::symbols::Global;
use crate::types::{Signature, Ty, Typed};

/// What an `override` calls the definition that it replaces.
const PREVIOUS: &str = "previous";

impl ExprChecker<'_, '_> {
    /// The result type of a function that is called at `span`, if it may be called there.
    fn called(&mut self, id: FunctionId, span: Span) -> Checked<Ty> {
        let syntax = self.draft.symbols.functions[id.index()].syntax;
        if syntax.class == FunctionClass::Procedure && self.scope.is_lone_expression {
            let message = format!("`{}` changes the game, so it has no odds", syntax.name.text);
            return self.errors.refuse(Code::NotPure, span, &message, &self.rolls_on_offer());
        }
        if syntax.class == FunctionClass::Procedure {
            self.scope.needs(self.errors, Effects::CHANGES, span)?;
        }
        if syntax.class != FunctionClass::Procedure
            || self.draft.symbols.functions[id.index()].result.is_none()
            || self.scope.previous == Some(id)
        {
            (self.draft.define_function)(self.draft, id);
        }
        if self.draft.symbols.functions[id.index()].throws_dice {
            self.scope.needs(self.errors, Effects::THROWS_DICE, span)?;
        }
        self.draft.symbols.functions[id.index()].result.clone().unwrap_or_else(|| {
            let name = &syntax.name.text;
            let hint = format!("write its type after the brackets, as in `{name}(...): int`");
            let message = format!("`{name}` uses itself, so its type must be written");
            self.errors.refuse(Code::Circular, span, &message, &hint)
        })
    }

    fn rolls_on_offer(&self) -> String {
        let all = self.draft.symbols.functions.iter().map(|it| it.syntax);
        let rolls = all.filter(|it| matches!(it.class, FunctionClass::Roll | FunctionClass::Table));
        let call = |it: &ast::Function| {
            let names: Vec<&str> = it.parameters.iter().map(|it| it.name.text.as_str()).collect();
            format!("`{}({})`", it.name.text, names.join(", "))
        };
        let calls: BTreeSet<String> = rolls.map(call).take(10).collect();
        match calls.is_empty() {
            true => "put its dice in a `roll`, and ask about that".to_owned(),
            false => format!("ask about a roll or a table: {}", join_or(calls)),
        }
    }

    /// A function's result. The first one fixes the type, unless that was written.
    pub fn returned(&mut self, value: &ast::Expr) -> Checked<Expr> {
        let value = match self.scope.result.clone() {
            Some(ty) => self.expr_as(value, ty)?,
            None => {
                let value = self.expr(value, None)?;
                self.scope.result = Some(self.types().widened(value.ty()));
                value.expr
            }
        };
        let reads = write_back::reads_in(self, &value);
        self.scope.returned_reads.extend(reads);
        Ok(value)
    }

    pub fn phase_call(&mut self, call: &ast::Invocation) -> Checked<PhaseCall> {
        let phase = self.lookup().phase_named(&call.name)?;
        let signature = self.draft.symbols.phases[phase.index()].clone();
        Ok(PhaseCall { phase, arguments: self.arguments(&call.name, &signature, &call.arguments)? })
    }

    pub fn call(
        &mut self,
        name: &Name,
        written: &[ast::Expr],
        want: Option<&Ty>,
        span: Span,
    ) -> Checked<Typed> {
        let replaced = self.scope.previous.filter(|_| name.text == PREVIOUS).map(Global::Function);
        let Some(Global::Function(id)) = replaced.or(self.draft.symbols.global(&name.text)) else {
            self.draft.notes().offer_values(&name.text, &self.draft.symbols, self.scope);
            return builtins::call(self, name, written, want, span);
        };
        match replaced {
            Some(_) => self.draft.notes().built_in(Sort::Function, PREVIOUS, name.span),
            None => self.draft.notes().global(&name.text, name.span),
        }
        let signature = self.draft.symbols.functions[id.index()].signature.clone();
        let (arguments, result) =
            (self.arguments(name, &signature, written), self.called(id, span));
        let arguments = arguments?;
        write_back::note_call(self, id, &arguments);
        Ok(Typed::new(Op::Call(id, arguments), result?, span))
    }

    pub fn arguments(
        &mut self,
        name: &Name,
        signature: &Signature,
        written: &[ast::Expr],
    ) -> Checked<Vec<Expr>> {
        if written.len() != signature.len() {
            let names: Vec<&str> = signature.iter().map(|(name, _)| name.as_str()).collect();
            return Err(self.errors.wrong_count(name, &names, written.len()));
        }
        let checked: Vec<_> = (written.iter().zip(signature))
            .map(|(written, (_, ty))| match (ty, self.scope.is_lone_expression) {
                (Some(ty), true) => stand_ins::argument(self, written, ty),
                (Some(ty), false) => self.expr_as(written, ty),
                (None, _) => Err(Reported),
            })
            .collect();
        checked.into_iter().collect()
    }
}
