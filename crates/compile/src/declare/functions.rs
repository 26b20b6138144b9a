//! Definitions, named rolls, tables and procedures.

use scn_diagnostic::Code;
use scn_ir::*;
use scn_syntax::ast::{self, FunctionClass, Name};

use super::{matrices, tables};
use crate::draft::Draft;
use crate::entries::Entry;
use crate::errors::{Checked, Reported};
use crate::expr::{ExprChecker, stand_ins};
use crate::scope::Purpose;
use crate::stmt::StmtChecker;
use crate::symbols::{FunctionState, Global};
use crate::types::parameters;

pub fn declare_functions<'a>(draft: &mut Draft<'a>, entries: &[Entry<'a>]) {
    for (entry, syntax) in each!(entries, Function) {
        let mut previous = None;
        for replaced in &entry.replaced {
            if let ast::DeclarationKind::Function(old) = &replaced.kind {
                // It has no name of its own any more, and no place in the rulebook.
                let rule = draft.add_rule(RuleClass::Definition, &old.name, entry.secret);
                previous = Some(add_function(draft, old, rule, previous));
            }
        }
        let class = match syntax.class {
            FunctionClass::Roll => RuleClass::Roll,
            FunctionClass::Table => RuleClass::Table,
            FunctionClass::Define | FunctionClass::Procedure => RuleClass::Definition,
        };
        let rule = draft.rule(class, &syntax.name, entry);
        let id = add_function(draft, syntax, rule, previous);
        draft.declare(&syntax.name, Global::Function(id));
    }
}

fn add_function<'a>(
    draft: &mut Draft<'a>,
    syntax: &'a ast::Function,
    rule: RuleId,
    previous: Option<FunctionId>,
) -> FunctionId {
    let signature = draft.lookup().signature(&syntax.parameters);
    let result = match &syntax.result {
        Some(written) => Some(draft.lookup().resolve_type(written)),
        None if syntax.class == FunctionClass::Procedure && !returns_value(&syntax.body) => {
            Some(Ok(Type::Nothing.into()))
        }
        None => None,
    };
    draft.program.functions.push(Function {
        rule,
        parameters: parameters(&signature),
        result: Type::Nothing,
        body: FunctionBody::Block(Vec::new()),
    });
    let throws_dice = syntax.class != FunctionClass::Define;
    draft.symbols.functions.push(FunctionState {
        syntax,
        signature,
        result,
        previous,
        started: false,
        throws_dice,
        modified_reads: Vec::new(),
        column_finder: None,
    });
    FunctionId::new(draft.symbols.functions.len() - 1)
}

pub fn define_functions(draft: &mut Draft<'_>) {
    // What was overridden is checked only if its replacement calls it.
    let replaced: Vec<FunctionId> =
        draft.symbols.functions.iter().filter_map(|state| state.previous).collect();
    for id in
        (0..draft.symbols.functions.len()).map(FunctionId::new).filter(|id| !replaced.contains(id))
    {
        define_function(draft, id);
    }
}

pub fn define_function(draft: &mut Draft<'_>, id: FunctionId) {
    let state = &mut draft.symbols.functions[id.index()];
    if std::mem::replace(&mut state.started, true) {
        return;
    }
    let (syntax, signature) = (state.syntax, state.signature.clone());
    let (declared, previous) = (state.result.clone(), state.previous);
    let purpose = match syntax.class {
        FunctionClass::Define => Purpose::Definition,
        FunctionClass::Roll | FunctionClass::Table => Purpose::Roll,
        FunctionClass::Procedure => Purpose::Play,
    };
    let secret = draft.program[draft.program[id].rule].secret;
    let (body, result, throws_dice) =
        StmtChecker::in_rule(draft, purpose, secret, &signature, |code| {
            syntax
                .parameters
                .iter()
                .for_each(|parameter| code.exprs().note_binding(&parameter.name));
            (code.scope.can_return_value, code.scope.previous) = (true, previous);
            code.scope.result = declared.clone().and_then(Result::ok);
            let body = function_body(code, syntax);
            code.draft.symbols.functions[id.index()].modified_reads =
                std::mem::take(&mut code.scope.returned_reads);
            (body, code.scope.result.take(), code.scope.throws_dice)
        });
    let state = &mut draft.symbols.functions[id.index()];
    state.throws_dice = throws_dice && syntax.class != FunctionClass::Define;
    state.result = declared.or(Some(result.clone().ok_or(Reported)));
    if let (Ok(body), Some(result)) = (body, result) {
        let function = &mut draft.program.functions[id.index()];
        (function.body, function.result) = (body, result.base);
    }
}

fn function_body(code: &mut StmtChecker<'_, '_>, syntax: &ast::Function) -> Checked<FunctionBody> {
    match &syntax.body {
        ast::FunctionBody::Value(value) => code.exprs().returned(value).map(FunctionBody::Value),
        ast::FunctionBody::Table { by, rows } => {
            if rows.is_empty() {
                let message = "this table has no rows";
                let hint = "a row looks like `1..3: VALUE`";
                return code.errors.refuse(Code::Incomplete, syntax.name.span, message, hint);
            }
            let result = |code: &mut StmtChecker<'_, '_>, row: &ast::Row<ast::Expr>| {
                if let Some(secrecy) = &row.secrecy {
                    let hint = "put the table in a `secret` block";
                    code.errors.misplaced(secrecy.span, "only a row of points can be secret", hint);
                }
                code.exprs().returned(&row.result)
            };
            tables::check_table(code, &syntax.name, RuleClass::Row, by.as_ref(), rows, result)
                .map(FunctionBody::Table)
        }
        ast::FunctionBody::Matrix(written) => matrices::check_matrix(code, &syntax.name, written)
            .map(|matrix| FunctionBody::Matrix(Box::new(matrix))),
        ast::FunctionBody::Block(written) => {
            let block = code.block(written);
            let gives_value = syntax.class != FunctionClass::Procedure
                || code.scope.result.as_ref().is_none_or(|ty| ty.base != Type::Nothing);
            if gives_value && !always_returns(written) {
                let message = format!("`{}` can reach its end without a result", syntax.name.text);
                let hint = "end it with `return VALUE`";
                return code.errors.refuse(Code::Incomplete, syntax.name.span, &message, hint);
            }
            Ok(FunctionBody::Block(block))
        }
    }
}

/// Makes a function of an expression that is asked about from outside.
pub fn lone_expression(draft: &mut Draft<'_>, written: &ast::Expr) -> Option<FunctionId> {
    let (value, mut block) = ExprChecker::in_rule(draft, Purpose::Roll, None, &[], |exprs| {
        exprs.scope.is_lone_expression = true;
        (exprs.expr(written, None), stand_ins::creations(exprs))
    });
    let value = value.ok()?.expr;
    let name = Name { text: draft.sources.text(written.span).to_owned(), span: written.span };
    let rule = draft.add_rule(RuleClass::Definition, &name, None);
    let (parameters, result) = (Vec::new(), value.ty.clone());
    let body = if block.is_empty() {
        FunctionBody::Value(value)
    } else {
        block.push(Stmt { act: Act::Return(Some(value)), span: written.span });
        FunctionBody::Block(block)
    };
    draft.program.functions.push(Function { rule, parameters, result, body });
    Some(FunctionId::new(draft.program.functions.len() - 1))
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
