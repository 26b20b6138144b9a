//! Set-up, the turn sequence and phases.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, DeclarationKind as D, Name};

use crate::checker::{Checked, Checker};
use crate::entries::Entry;
use crate::index::Sort;
use crate::scope::Setting;
use crate::types::{all_of, int, parameters};

impl<'a> Checker<'a> {
    pub fn declare_phases_and_movements(&mut self, entries: &[Entry<'a>]) {
        for (entry, phase) in each!(entries, Phase) {
            let rule = self.rule(RuleClass::Phase, &phase.name, entry);
            let signature = self.signature(&phase.parameters);
            let title = phase
                .title
                .as_ref()
                .map_or_else(|| title_of(&phase.name.text), |title| title.text.clone());
            self.program.phases.push(Phase {
                rule,
                title,
                parameters: parameters(&signature),
                when: None,
                body: Vec::new(),
            });
            self.phase_signatures.push(signature);
        }
        for (entry, movement) in each!(entries, Movement) {
            let rule = self.rule(RuleClass::Movement, &movement.name, entry);
            let cost = int(1, movement.name.span);
            self.program.movements.push(Movement {
                rule,
                cost,
                tolls: Vec::new(),
                blocked: Vec::new(),
                stops: Vec::new(),
            });
        }
    }

    pub fn phase_named(&mut self, name: &Name) -> Checked<PhaseId> {
        let rules = self.program.phases.iter().map(|phase| phase.rule).collect();
        self.find_rule("phase", name, rules).map(PhaseId::new)
    }

    pub fn phase_call(&mut self, call: &ast::Invocation) -> Checked<PhaseCall> {
        let phase = self.phase_named(&call.name)?;
        let signature = self.phase_signatures[phase.index()].clone();
        Ok(PhaseCall { phase, arguments: self.arguments(&call.name, &signature, &call.arguments)? })
    }

    pub fn define_turn(&mut self, entries: &[Entry<'a>]) {
        for (entry, block) in each!(entries, Setup) {
            if !entry.doc.is_empty() {
                self.rule(
                    RuleClass::Setup,
                    &Name { text: "Set-up".to_owned(), span: entry.declaration.span },
                    entry,
                );
            }
            let block =
                self.in_rule(Setting::Play, entry.secret, &Vec::new(), |this| this.block(block));
            let span = entry.declaration.span;
            self.program.setup.push(match entry.secret {
                None => block,
                Some(secret) => vec![Stmt {
                    act: Act::Secretly { to: self.first_knowers(secret, span), body: block },
                    span,
                }],
            });
        }
        for (index, (entry, _)) in each!(entries, Phase).enumerate() {
            self.define_phase(PhaseId::new(index), entry);
        }
        for (_, calls) in each!(entries, Turn) {
            self.program.turn = self.in_rule(Setting::Condition, None, &Vec::new(), |this| {
                calls.iter().filter_map(|call| this.phase_call(call).ok()).collect()
            });
        }
        self.require_essentials(entries);
    }

    fn first_knowers(&self, secret: SecretId, span: Span) -> Expr {
        let side = |side: &SideId| Expr::new(Op::Const(side.0.into()), Type::Side, span);
        Expr::new(
            Op::List(self.program[secret].known_to.iter().map(side).collect()),
            Type::Side.list(),
            span,
        )
    }

    fn define_phase(&mut self, id: PhaseId, entry: &Entry<'a>) {
        let signature = self.phase_signatures[id.index()].clone();
        let (when, body) = self.in_rule(Setting::Play, entry.secret, &signature, |this| {
            this.note_parameters_of(Sort::Phase, this.program[id].rule);
            let (mut when, mut body) = (Vec::new(), Vec::new());
            for (written, part) in each!(entry.parts(), Phase) {
                this.body.secret = entry.secret_of(written);
                when.extend(this.optional_condition(part.when.as_ref()).ok().flatten());
                body.extend(this.block(&part.body));
            }
            (all_of(when), body)
        });
        let phase = &mut self.program.phases[id.index()];
        (phase.when, phase.body) = (when, body);
    }

    fn require_essentials(&mut self, entries: &[Entry<'a>]) {
        let heading =
            entries.iter().find(|entry| matches!(entry.kind(), D::Title { is_pack: false, .. }));
        let Some(span) = heading.map(|entry| entry.declaration.span) else { return };
        if self.program.sides.is_empty() && !self.was_broken("side") {
            self.error(
                Code::Incomplete,
                span,
                "this scenario has no sides",
                "add a line such as `side Red, Blue`",
            );
        }
        if each!(entries, Turn).all(|(_, calls)| calls.is_empty()) && !self.was_broken("turn") {
            let hint = "list its phases in order, as in `turn { moving, fighting }`";
            self.error(Code::Incomplete, span, "this scenario has no turn sequence", hint);
        }
    }
}

/// `red_moves` reads as "Red moves".
fn title_of(name: &str) -> String {
    let mut words = name.chars().map(|c| if c == '_' { ' ' } else { c });
    words.next().into_iter().flat_map(char::to_uppercase).chain(words).collect()
}
