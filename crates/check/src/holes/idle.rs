//! Rules that wait for something that never comes.

use rustc_hash::FxHashSet;
use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::*;

use crate::scenario::Scenario;
use crate::survey::{Facts, Survey};
use crate::values::Values;

/// `facts` take no field's value for granted, so that one mistake is not reported again for each
/// rule that it holds up. A scenario need not use all of a pack.
pub fn check(scenario: &Scenario<'_>, facts: &Facts, survey: &mut Survey<'_>) -> Vec<Diagnostic> {
    let idle = Idle { scenario, program: scenario.program, facts };
    let mut findings: Vec<Diagnostic> =
        idle.handlers().chain(idle.actions()).chain(idle.phases()).chain(idle.endings()).collect();
    findings.extend(idle.states(survey));
    findings
}

struct Idle<'a> {
    scenario: &'a Scenario<'a>,
    program: &'a Program,
    facts: &'a Facts,
}

impl Idle<'_> {
    fn is_idle(&self, rule: RuleId) -> bool {
        !self.facts.live.contains(&rule) && self.scenario.owns(self.scenario.span(rule))
    }

    fn warning(&self, code: Code, rule: RuleId, message: String) -> Diagnostic {
        Diagnostic::warning(code, message).at(self.scenario.span(rule))
    }

    /// Points at a line that would have this link, if it ever ran.
    fn blame(&self, warning: Diagnostic, link: Link) -> Diagnostic {
        let is_in_test = |span: Span| {
            let holds = |it: &Stmt| {
                it.span.file == span.file && (it.span.start..it.span.end).contains(&span.start)
            };
            self.program.tests.iter().any(|test| test.body.iter().any(holds))
        };
        let mut line = None;
        self.program.walk(&mut |node| {
            let is_it = self.scenario.analysis.link(self.program, node) == Some(link);
            let found = is_it.then(|| node.span());
            line = line.or(found.filter(|&span| self.scenario.owns(span) && !is_in_test(span)));
        });
        match line {
            Some(span) => warning.label(span, "this never runs"),
            None => warning,
        }
    }

    fn handlers(&self) -> impl Iterator<Item = Diagnostic> {
        let program = self.program;
        let waiting = program.handlers.iter().filter(|handler| {
            self.is_idle(handler.rule) && !self.facts.live.contains(&program[handler.event].rule)
        });
        waiting.map(move |handler| {
            let event = program.name(program[handler.event].rule);
            let is_its =
                |field: &Field| field.track.as_ref().is_some_and(|it| it.event == handler.event);
            let (fails, hint) = match Happening::of(handler.event) {
                Some(_) => ("never happens", format!("no rule in play has a unit {event}")),
                None if program.fields.iter().any(is_its) => {
                    ("nothing changes", format!("write `{event} += 1` where it should rise"))
                }
                None => ("nothing raises", format!("write `raise {event}` where it happens")),
            };
            let message = format!("this waits for `{event}`, which {fails}");
            let warning = self.warning(Code::NeverRaised, handler.rule, message).hint(hint);
            self.blame(warning, Link::Raises(handler.event))
        })
    }

    fn actions(&self) -> impl Iterator<Item = Diagnostic> {
        let is_played = |&phase: &PhaseId| self.facts.live.contains(&self.program[phase].rule);
        let unoffered = self.program.actions.iter().filter(move |action| {
            self.is_idle(action.rule)
                && action.interrupts.is_none()
                && (action.phases.is_empty() || action.phases.iter().any(is_played))
        });
        unoffered.map(|action| {
            let by = action.by.as_ref().map_or("SIDE", |by| self.scenario.text(by.span));
            let with = action.subject.as_ref().map(|subject| {
                subject
                    .kind
                    .map_or("UNIT".to_owned(), |it| self.scenario.kind_name(it).to_uppercase())
            });
            let with = with.map_or(String::new(), |unit| format!(" with {unit}"));
            self.warning(
                Code::NeverOffered,
                action.rule,
                "no player is ever offered this action".into(),
            )
            .hint(format!("its phase needs a line of the form `{by} acts{with}`"))
        })
    }

    fn phases(&self) -> impl Iterator<Item = Diagnostic> {
        let phases = self.program.phases.iter().enumerate();
        phases.filter(|(_, phase)| self.is_idle(phase.rule)).map(|(index, phase)| {
            let (id, name) = (PhaseId::new(index), self.program.name(phase.rule));
            let message = format!("the phase `{name}` is never played");
            let warning = self.warning(Code::UnreachablePhase, phase.rule, message);
            match phase.when.as_ref().filter(|_| self.program.turn.iter().any(|it| it.phase == id))
            {
                Some(when) => warning.label(when.span, "this never holds"),
                None => (self.blame(warning, Link::Plays(id))).hint(format!(
                    "list it in `turn {{ ... }}`, or write `play {name}` where it belongs"
                )),
            }
        })
    }

    fn endings(&self) -> impl Iterator<Item = Diagnostic> {
        let all = &self.program.endings;
        // If none can happen, that is said once.
        let can_end = all.iter().any(|ending| self.facts.live.contains(&ending.rule));
        let idle = all.iter().enumerate().filter(move |(_, it)| can_end && self.is_idle(it.rule));
        idle.map(|(index, ending)| {
            let name = self.program.name(ending.rule);
            let message = format!("the game can never end with \"{name}\"");
            let warning = self.warning(Code::UnreachableEnding, ending.rule, message);
            match &ending.when {
                Some(when) => warning.label(when.span, "this never holds"),
                None => (self.blame(warning, Link::Ends(EndingId::new(index))))
                    .hint(format!("give it a `when`, or write `end \"{name}\"` where it happens")),
            }
        })
    }

    fn states(&self, survey: &mut Survey<'_>) -> Vec<Diagnostic> {
        let mut held = |id: FieldId| {
            if self.program[id].pile.is_some() {
                return Values::any();
            }
            let start = survey.start(id, Values::any());
            self.facts.written.get(&id).map_or(start.clone(), |written| start.or(written))
        };
        let (mut findings, mut stuck) = (Vec::new(), FxHashSet::default());
        for (&id, &read_at) in &self.facts.read {
            let (field, values) = (&self.program[id], held(id));
            let is_written = self.facts.written.contains_key(&id);
            // A variable that keeps some number from start to end is a constant.
            let is_state =
                matches!(field.ty, Type::Bool | Type::Enum(_)) && field.owner == Owner::Game;
            let value = match values.single() {
                _ if !self.scenario.owns(self.scenario.span(field.rule)) => continue,
                _ if field.track.is_some() && (is_written || self.has_marks(field)) => continue,
                None if values.is_empty() => "empty".to_owned(),
                Some(value) if !field.ty.is_list() && (is_state || value == field.ty.blank()) => {
                    scn_engine::show_plain(self.program, &field.ty, value)
                }
                _ => continue,
            };
            stuck.insert(id);
            findings.push(self.never_set(id, read_at, format!("is always {value}")));
        }
        for &(id, value, span) in &self.facts.tested {
            let is_own = self.scenario.owns(span) && !stuck.contains(&id);
            if is_own && value != NONE && !held(id).contains(value) && stuck.insert(id) {
                let value = scn_engine::show_plain(self.program, &self.program[id].ty, value);
                findings.push(self.never_set(id, span, format!("is never `{value}`")));
            }
        }
        findings
    }

    fn has_marks(&self, field: &Field) -> bool {
        let event = field.track.as_ref().map(|track| track.event);
        self.program.handlers.iter().any(|handler| Some(handler.event) == event)
    }

    fn never_set(&self, id: FieldId, read_at: Span, how: String) -> Diagnostic {
        let rule = self.program[id].rule;
        let message = format!("`{}` is tested, but it {how}", self.program.name(rule));
        Diagnostic::warning(Code::NeverSet, message)
            .at(read_at)
            .label(self.scenario.span(rule), "declared here")
            .hint("set it where it should change, or give it another starting value")
    }
}
