//! Set-up, the turn sequence and phases.

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::*;
use scn_syntax::ast::{DeclarationKind as D, Name};

use crate::draft::Draft;
use crate::entries::Entry;
use crate::index::Sort;
use crate::scope::Purpose;
use crate::stmt::StmtChecker;
use crate::symbols::{MovementState, Progress};
use crate::types::{all_of, int, parameters};

pub fn declare_phases_and_movements<'a>(draft: &mut Draft<'a>, entries: &[Entry<'a>]) {
    for (entry, phase) in each!(entries, Phase) {
        let rule = draft.rule(RuleClass::Phase, &phase.name, entry);
        let signature = draft.lookup().signature(&phase.parameters);
        let title = phase.title.as_ref().map_or_else(
            || capitalised(&phase.name.text.replace('_', " ")),
            |title| title.text.clone(),
        );
        draft.program.phases.push(Phase {
            rule,
            title,
            parameters: parameters(&signature),
            when: None,
            body: Vec::new(),
        });
        draft.symbols.phases.push(signature);
    }
    for (entry, movement) in each!(entries, Movement) {
        let rule = draft.rule(RuleClass::Movement, &movement.name, entry);
        let cost = int(1, movement.name.span);
        draft.program.movements.push(Movement {
            rule,
            cost,
            tolls: Vec::new(),
            blocked: Vec::new(),
            stops: Vec::new(),
        });
        let (entry, progress) = (entry.clone(), Progress::Waiting);
        draft.symbols.movements.push(MovementState { entry, progress, scopes: Vec::new() });
    }
}

pub fn define_turn(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for (entry, setup) in each!(entries, Setup) {
        if !entry.doc().is_empty() {
            let text = setup.name.as_ref().map_or("Set-up", |name| &name.text).to_owned();
            draft.rule(RuleClass::Setup, &Name { text, span: entry.declaration.extent }, entry);
        }
        let block = StmtChecker::in_rule(draft, Purpose::Play, entry.secret, &[], |code| {
            code.block(&setup.body)
        });
        draft.program.setup.push(as_setup(&draft.program, entry, block));
    }
    for (index, (entry, _)) in each!(entries, Phase).enumerate() {
        define_phase(draft, PhaseId::new(index), entry);
    }
    for (_, calls) in each!(entries, Turn) {
        let calls = draft.still_played(calls);
        draft.program.turn = StmtChecker::in_rule(draft, Purpose::Condition, None, &[], |code| {
            calls.iter().filter_map(|call| code.exprs().phase_call(call).ok()).collect()
        });
    }
    require_essentials(draft, entries);
}

/// What a secret adds to the set-up is seen only by those who know it.
pub fn as_setup(program: &Program, entry: &Entry<'_>, body: Block) -> Block {
    let Some(secret) = entry.secret else { return body };
    let span = entry.declaration.span;
    vec![Stmt { act: Act::Secretly { to: first_knowers(program, secret, span), body }, span }]
}

fn first_knowers(program: &Program, secret: SecretId, span: Span) -> Expr {
    let side = |side: &SideId| Expr::new(Op::Const(side.0.into()), Type::Side, span);
    Expr::new(
        Op::List(program[secret].known_to.iter().map(side).collect()),
        Type::Side.list(),
        span,
    )
}

fn define_phase(draft: &mut Draft<'_>, id: PhaseId, entry: &Entry<'_>) {
    let signature = draft.symbols.phases[id.index()].clone();
    let (when, body) =
        StmtChecker::in_rule(draft, Purpose::Play, entry.secret, &signature, |code| {
            code.draft.notes().parameters_of(code.scope, Sort::Phase, code.draft.program[id].rule);
            let (mut when, mut body) = (Vec::new(), Vec::new());
            for (written, part) in each!(entry.parts(), Phase) {
                code.scope.secret = entry.secret_of(written);
                let names = part.parameters.iter().map(|parameter| &parameter.name);
                let renamed = names
                    .enumerate()
                    .find(|(at, name)| signature.get(*at).is_none_or(|it| it.0 != name.text));
                if let Some((_, name)) = renamed {
                    let error = Diagnostic::error(
                        Code::WrongArguments,
                        "`extend` cannot change a phase's parameters",
                    );
                    code.errors.report_new(
                        error.at(name.span).hint("write them as the phase does, or leave them out"),
                    );
                }
                when.extend(code.exprs().optional_condition(part.when.as_ref()).ok().flatten());
                body.extend(code.block(&part.body));
            }
            (all_of(when), body)
        });
    let phase = &mut draft.program.phases[id.index()];
    (phase.when, phase.body) = (when, body);
}

fn require_essentials(draft: &Draft<'_>, entries: &[Entry<'_>]) {
    let heading =
        entries.iter().find(|entry| matches!(entry.kind(), D::Title { is_pack: false, .. }));
    let Some(span) = heading.map(|entry| entry.declaration.span) else { return };
    if draft.program.sides.is_empty() && !draft.errors.was_broken("side") {
        let hint = "add a line such as `side Red, Blue`";
        draft.errors.error(Code::Incomplete, span, "this scenario has no sides", hint);
    }
    if each!(entries, Turn).all(|(_, calls)| draft.still_played(calls).is_empty())
        && !draft.errors.was_broken("turn")
    {
        let hint = "list its phases in order, as in `turn { moving, fighting }`";
        draft.errors.error(Code::Incomplete, span, "this scenario has no turn sequence", hint);
    }
}
