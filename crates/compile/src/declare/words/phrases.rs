//! The values in doc comments and briefs. A slip in one is only a warning, and leaves it as written.

use std::collections::HashMap;

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::*;
use scn_syntax::ast::{self, Braced, ExprKind, Stretch};

use crate::draft::Draft;
use crate::errors::{Checked, Reported};
use crate::expr::ExprChecker;
use crate::scope::{InScope, Purpose};
use crate::types::Ty;

pub fn check_all(draft: &mut Draft<'_>) -> Vec<Diagnostic> {
    let program = &draft.program;
    let kinds: HashMap<RuleId, KindId> =
        (0..).zip(&program.kinds).map(|(index, kind)| (kind.rule, KindId(index))).collect();
    let open = program.rules.iter().filter(|rule| rule.secret.is_none());
    let terms: HashMap<String, String> = open.map(|it| (it.name.clone(), it.term())).collect();
    let mut warnings = Vec::new();
    for (about, secret, written) in std::mem::take(&mut draft.described.words) {
        let kind = if let Worded::Rule(rule) = about { kinds.get(&rule).copied() } else { None };
        let has_braces = written.iter().any(|passage| passage.stretches.len() > 1);
        let of_kind = |kind: KindId| draft.program[kind].values.iter().map(|(field, _)| *field);
        let fields: Vec<_> = kind.filter(|_| has_braces).into_iter().flat_map(of_kind).collect();
        let passages = ExprChecker::in_rule(draft, Purpose::Words, secret, &[], |exprs| {
            let mut locals = SettledLocals::new();
            for (&field, kind) in fields.iter().zip(kind.iter().cycle()) {
                let (program, types) = (&exprs.draft.program, &exprs.draft.symbols.fields.types);
                let name = program.name(program[field].rule);
                let local = exprs.scope.bind(name, Some(types[field.index()].clone()));
                exprs.draft.notes().stands_for_field(exprs.scope, field);
                let start =
                    Settler::new(program, &program.default_options(), None).start(*kind, field);
                locals.extend(start.map(|value| (local, value)));
            }
            let mut phraser = Phraser { exprs, terms: &terms, locals, warnings: &mut warnings };
            written.iter().map(|passage| phraser.passage(passage)).collect()
        });
        let own_fields = kind.map(|kind| (kind, fields));
        draft.program.wordings.push(Wording { about, secret, own_fields, passages });
    }
    warnings.sort_by_key(Diagnostic::span);
    warnings.dedup();
    warnings
}

struct Phraser<'p, 'r, 'a> {
    exprs: &'p mut ExprChecker<'r, 'a>,
    /// The title for each name.
    terms: &'p HashMap<String, String>,
    /// Values to try the locals with.
    locals: SettledLocals,
    warnings: &'p mut Vec<Diagnostic>,
}

impl Phraser<'_, '_, '_> {
    fn passage(&mut self, written: &ast::Passage) -> Passage {
        let (mut when, mut phrases) = (Vec::new(), Vec::new());
        for stretch in &written.stretches {
            let (written, span, content) = match stretch {
                Stretch::Words(words) => {
                    phrases.push(Phrase::Words(self.with_titles(words)));
                    continue;
                }
                Stretch::Braces { written, span, content } => (written, *span, content),
            };
            let errors = self.exprs.errors;
            let (done, slips) = errors.set_aside(|| match content {
                Braced::Value(value) => self.phrases(value).map(|more| phrases.extend(more)),
                Braced::When(condition) => self.condition(condition).map(|it| when.push(it)),
                Braced::Previous => Err(errors.misplaced(
                    span,
                    "this replaces no other words",
                    "`{previous}` belongs above an `override`",
                )),
                Braced::Unreadable(error) => Err(errors.report(Diagnostic::clone(error))),
            });
            if done.is_err() {
                phrases.push(Phrase::Words(written.clone()));
            }
            self.warnings.extend(slips.into_iter().take(1).map(as_warning));
        }
        Passage { is_set_off: written.is_set_off, when, phrases }
    }

    /// Gives each name in backticks as its title.
    fn with_titles(&self, words: &str) -> String {
        if words.matches('`').count() % 2 == 1 {
            return words.to_owned();
        }
        let term = |name: &str| self.terms.get(name).cloned().unwrap_or_else(|| spaced(name));
        let piece = |(index, it): (usize, &str)| if index % 2 == 1 { term(it) } else { it.into() };
        words.split('`').enumerate().map(piece).collect()
    }

    fn phrases(&mut self, written: &ast::Expr) -> Checked<Vec<Phrase>> {
        Ok(vec![match &written.kind {
            ExprKind::Text(parts) => {
                let part = |part: &ast::TextPart| match part {
                    ast::TextPart::Words(words) => Ok(vec![Phrase::Words(words.clone())]),
                    ast::TextPart::Value(value) => self.phrases(value),
                };
                return Ok(parts.iter().map(part).collect::<Checked<Vec<_>>>()?.concat());
            }
            ExprKind::If(parts) => Phrase::Either {
                condition: self.condition(&parts[0])?,
                yes: self.phrases(&parts[1])?,
                no: self.phrases(&parts[2])?,
            },
            ExprKind::When(value, condition) if is_words(value) => Phrase::Either {
                condition: self.condition(condition)?,
                yes: self.phrases(value)?,
                no: Vec::new(),
            },
            ExprKind::Select(selection)
                if let Some(words) = &selection.mapped
                    && is_words(words) =>
            {
                self.each(selection, words, written.span)?
            }
            _ => {
                let kind = self.exprs.likely_type(written).filter(|ty| ty.base == Type::Kind);
                let value = match kind {
                    Some(kind) => self.exprs.expr(written, Some(&kind))?.expr,
                    None => self.exprs.unthrown(written)?.expr,
                };
                match value.op {
                    Op::NamedPlace(name) | Op::Builtin(Builtin::Region(name), _) => {
                        Phrase::Words(self.exprs.draft.program.place_title(name).to_owned())
                    }
                    _ => self.tried(&value).map(|_| Phrase::Value(value))?,
                }
            }
        }])
    }

    fn each(&mut self, over: &ast::Selection, words: &ast::Expr, span: Span) -> Checked<Phrase> {
        let items = ExprKind::Select(Box::new(ast::Selection { mapped: None, ..over.clone() }));
        let (list, item): (_, Ty) = self.exprs.loop_items(&ast::Expr { kind: items, span })?;
        let sample = self.tried(&list)?.items().first().copied().unwrap_or(item.base.blank());
        let outer = self.exprs.scope().locals.len();
        let name = over.binder.as_ref().map_or("it", |name| &name.text);
        let binder = self.exprs.scope.bind(name, Some(item));
        self.locals.push((binder, Settled::One(sample)));
        let phrases = self.phrases(words);
        self.exprs.scope.locals.truncate(outer);
        Ok(Phrase::Each { binder, list, phrases: phrases? })
    }

    fn condition(&mut self, written: &ast::Expr) -> Checked<Expr> {
        let condition = self.exprs.expr_as(written, Type::Bool)?;
        self.tried(&condition).map(|_| condition)
    }

    /// Its value under the default options.
    fn tried(&self, value: &Expr) -> Checked<Settled> {
        let (program, errors) = (&self.exprs.draft.program, self.exprs.errors);
        if !errors.is_empty() {
            return Err(Reported);
        }
        let options = program.default_options();
        Settler::new(program, &options, None).for_words().settle(value, &self.locals).ok_or_else(|| {
            let message = "this is not settled before the game starts";
            let hint = "use options, starting values such as `Archer.speed`, and definitions made of those";
            errors.error(Code::NotConstant, value.span, message, hint)
        })
    }
}

fn is_words(written: &ast::Expr) -> bool {
    match &written.kind {
        ExprKind::If(parts) => parts[1..].iter().any(is_words),
        kind => matches!(kind, ExprKind::Text(_)),
    }
}

fn as_warning(error: Diagnostic) -> Diagnostic {
    let message = format!("players will see these braces as they are: {}", error.message);
    let Diagnostic { code, severity, .. } = Diagnostic::warning(Code::Unfilled, "");
    Diagnostic { code, severity, message, ..error }.hint("for a plain brace, write `\\{`")
}
