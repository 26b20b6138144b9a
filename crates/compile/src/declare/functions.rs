//! Definitions, named rolls, tables and procedures.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, FunctionClass, Name};

use crate::checker::{Checked, Checker, Reported, Signature};
use crate::entries::Entry;
use crate::scope::{Effect, Global, Setting};
use crate::types::{Ty, parameters};

/// A function is checked when it is first needed, which lets its result type go unwritten.
pub struct FunctionState<'a> {
    syntax: &'a ast::Function,
    pub signature: Signature,
    result: Option<Checked<Ty>>,
    previous: Option<FunctionId>,
    started: bool,
    /// Assumed of a roll until its body has been seen.
    throws_dice: bool,
}

impl<'a> Checker<'a> {
    pub fn declare_functions(&mut self, entries: &[Entry<'a>]) {
        for (entry, syntax) in each!(entries, Function) {
            let mut previous = None;
            for replaced in &entry.replaced {
                if let ast::DeclarationKind::Function(old) = &replaced.kind {
                    // It has no name of its own any more, and no place in the rulebook.
                    let rule = self.add_rule(RuleClass::Definition, &old.name, "", entry.secret);
                    previous = Some(self.add_function(old, rule, previous));
                }
            }
            let class = match syntax.class {
                FunctionClass::Roll => RuleClass::Roll,
                FunctionClass::Table => RuleClass::Table,
                FunctionClass::Define | FunctionClass::Procedure => RuleClass::Definition,
            };
            let rule = self.rule(class, &syntax.name, entry);
            let id = self.add_function(syntax, rule, previous);
            self.declare(&syntax.name, Global::Function(id));
        }
    }

    fn add_function(
        &mut self,
        syntax: &'a ast::Function,
        rule: RuleId,
        previous: Option<FunctionId>,
    ) -> FunctionId {
        let signature = self.signature(&syntax.parameters);
        let result = match &syntax.result {
            Some(written) => Some(self.resolve_type(written)),
            None if syntax.class == FunctionClass::Procedure && !returns_value(&syntax.body) => {
                Some(Ok(Type::Nothing.into()))
            }
            None => None,
        };
        self.program.functions.push(Function {
            rule,
            parameters: parameters(&signature),
            result: Type::Nothing,
            body: FunctionBody::Block(Vec::new()),
        });
        let throws_dice = syntax.class != FunctionClass::Define;
        self.functions.push(FunctionState {
            syntax,
            signature,
            result,
            previous,
            started: false,
            throws_dice,
        });
        FunctionId::new(self.functions.len() - 1)
    }

    pub fn define_functions(&mut self) {
        // What was overridden is checked only if its replacement calls it.
        let replaced: Vec<FunctionId> =
            self.functions.iter().filter_map(|state| state.previous).collect();
        for id in (0..self.functions.len()).map(FunctionId::new).filter(|id| !replaced.contains(id))
        {
            self.define_function(id);
        }
    }

    pub fn is_procedure(&self, id: FunctionId) -> bool {
        self.functions[id.index()].syntax.class == FunctionClass::Procedure
    }

    pub fn result_of(&self, id: FunctionId) -> Option<&Ty> {
        self.functions[id.index()].result.as_ref()?.as_ref().ok()
    }

    /// The result type of a function that is called at `span`, if it may be called there.
    pub fn called(&mut self, id: FunctionId, span: Span) -> Checked<Ty> {
        let syntax = self.functions[id.index()].syntax;
        if syntax.class == FunctionClass::Procedure {
            self.needs(Effect::Change, span)?;
        }
        if syntax.class != FunctionClass::Procedure
            || self.functions[id.index()].result.is_none()
            || self.body.previous == Some(id)
        {
            self.define_function(id);
        }
        if self.functions[id.index()].throws_dice {
            self.needs(Effect::Dice, span)?;
        }
        self.functions[id.index()].result.clone().unwrap_or_else(|| {
            let name = &syntax.name.text;
            let hint = format!("write its type after the brackets, as in `{name}(...): int`");
            Err(self.error(
                Code::Circular,
                span,
                &format!("`{name}` uses itself, so its type must be written"),
                &hint,
            ))
        })
    }

    fn define_function(&mut self, id: FunctionId) {
        let state = &mut self.functions[id.index()];
        if std::mem::replace(&mut state.started, true) {
            return;
        }
        let (syntax, signature) = (state.syntax, state.signature.clone());
        let (declared, previous) = (state.result.clone(), state.previous);
        let setting = match syntax.class {
            FunctionClass::Define => Setting::Definition,
            FunctionClass::Roll | FunctionClass::Table => Setting::Roll,
            FunctionClass::Procedure => Setting::Play,
        };
        let secret = self.program[self.program[id].rule].secret;
        let (body, result, throws_dice) = self.in_rule(setting, secret, &signature, |this| {
            syntax.parameters.iter().for_each(|parameter| this.note_binding(&parameter.name));
            (this.body.can_return_value, this.body.previous) = (true, previous);
            this.body.result = declared.clone().and_then(Result::ok);
            let body = this.function_body(syntax);
            (body, this.body.result.take(), this.body.throws_dice)
        });
        let state = &mut self.functions[id.index()];
        state.throws_dice = throws_dice && syntax.class != FunctionClass::Define;
        state.result = declared.or(Some(result.clone().ok_or(Reported)));
        if let (Ok(body), Some(result)) = (body, result) {
            let function = &mut self.program.functions[id.index()];
            (function.body, function.result) = (body, result.base);
        }
    }

    fn function_body(&mut self, syntax: &ast::Function) -> Checked<FunctionBody> {
        match &syntax.body {
            ast::FunctionBody::Value(value) => self.returned(value).map(FunctionBody::Value),
            ast::FunctionBody::Table { by, rows } => {
                if rows.is_empty() {
                    return Err(self.error(
                        Code::Incomplete,
                        syntax.name.span,
                        "this table has no rows",
                        "a row looks like `1..3: VALUE`",
                    ));
                }
                let result = |this: &mut Self, row: &ast::Row<ast::Expr>| {
                    if let Some(secrecy) = &row.secrecy {
                        this.misplaced(
                            secrecy.span,
                            "only a row of points can be secret",
                            "put the table in a `secret` block",
                        );
                    }
                    this.returned(&row.result)
                };
                self.table(&syntax.name, RuleClass::Row, Some(by), rows, result)
                    .map(FunctionBody::Table)
            }
            ast::FunctionBody::Block(written) => {
                let block = self.block(written);
                let gives_value = syntax.class != FunctionClass::Procedure
                    || self.body.result.as_ref().is_none_or(|ty| ty.base != Type::Nothing);
                if gives_value && !always_returns(written) {
                    let message =
                        format!("`{}` can reach its end without a result", syntax.name.text);
                    return Err(self.error(
                        Code::Incomplete,
                        syntax.name.span,
                        &message,
                        "end it with `return VALUE`",
                    ));
                }
                Ok(FunctionBody::Block(block))
            }
        }
    }

    /// A function's result. The first one fixes the type, unless that was written.
    pub fn returned(&mut self, value: &ast::Expr) -> Checked<Expr> {
        if let Some(ty) = self.body.result.clone() {
            return self.expr_as(value, &ty);
        }
        let value = self.expr(value, None)?;
        self.body.result = Some(self.widened(value.ty()));
        Ok(value.expr)
    }

    /// Makes a function of an expression that is asked about from outside.
    pub fn lone_expression(&mut self, written: &ast::Expr) -> Option<FunctionId> {
        let value = self
            .in_rule(Setting::Roll, None, &Vec::new(), |this| this.expr(written, None))
            .ok()?
            .expr;
        let name = Name { text: self.source_text(written.span).to_owned(), span: written.span };
        let rule = self.add_rule(RuleClass::Definition, &name, "", None);
        let (parameters, result) = (Vec::new(), value.ty.clone());
        self.program.functions.push(Function {
            rule,
            parameters,
            result,
            body: FunctionBody::Value(value),
        });
        Some(FunctionId::new(self.program.functions.len() - 1))
    }
}

fn returns_value(body: &ast::FunctionBody) -> bool {
    fn within(block: &ast::Block) -> bool {
        use ast::StmtKind as S;
        block.iter().any(|stmt| match &stmt.kind {
            S::Return(value) => value.is_some(),
            S::If { branches, otherwise } => {
                branches.iter().any(|(_, body)| within(body)) || within(otherwise)
            }
            S::For { body, .. }
            | S::Repeat { body, .. }
            | S::While { body, .. }
            | S::Secretly { body, .. }
            | S::Quietly(body) => within(body),
            _ => false,
        })
    }
    match body {
        ast::FunctionBody::Block(block) => within(block),
        _ => true,
    }
}

fn always_returns(block: &ast::Block) -> bool {
    use ast::StmtKind as S;
    block.iter().any(|stmt| match &stmt.kind {
        S::Return(_) | S::End(_) | S::EndTurn | S::Error => true,
        S::If { branches, otherwise } => {
            branches.iter().all(|(_, body)| always_returns(body)) && always_returns(otherwise)
        }
        S::Secretly { body, .. } | S::Quietly(body) => always_returns(body),
        _ => false,
    })
}
