//! The declarations that hold rules: functions, events, phases, actions, victory and doctrines.

use scn_diagnostic::Span;
use scn_grammar::Rule;

use super::{Builder, Pair, Parts};
use crate::ast::*;

impl<'a> Builder<'a> {
    pub(super) fn when(&mut self, parts: &mut Parts<'a>) -> Option<Expr> {
        parts.take(Rule::when).map(|pair| self.expr(Parts::of(pair).skip()))
    }

    fn priority(&mut self, parts: &mut Parts<'a>) -> i64 {
        parts.take(Rule::priority).map_or(0, |pair| self.whole(Parts::of(pair).skip()))
    }

    pub(super) fn function(&mut self, parts: &mut Parts<'a>, keyword: Rule) -> Function {
        Function {
            class: match keyword {
                Rule::k_define => FunctionClass::Define,
                Rule::k_roll => FunctionClass::Roll,
                Rule::k_table => FunctionClass::Table,
                _ => FunctionClass::Procedure,
            },
            name: self.name(parts),
            parameters: self.parameters(parts).unwrap_or_default(),
            result: self.annotation(parts),
            body: if let Some(value) = self.after(parts, Rule::p_equals) {
                FunctionBody::Value(value)
            } else if let Some(by) = self.after(parts, Rule::k_by) {
                FunctionBody::Table { by, rows: self.value_rows(parts) }
            } else {
                FunctionBody::Block(self.block(parts))
            },
        }
    }

    fn value_rows(&mut self, parts: &mut Parts<'a>) -> Vec<Row<Expr>> {
        let rows = parts.all(Rule::value_row).into_iter();
        rows.filter_map(|pair| self.row(pair, Self::expr)).collect()
    }

    fn row<T>(
        &mut self,
        pair: Pair<'a>,
        result: impl FnOnce(&mut Self, &mut Parts<'a>) -> T,
    ) -> Option<Row<T>> {
        let parts = &mut Parts::of(pair);
        let head = &mut Parts::of(parts.next()?);
        let doc = Self::doc(head);
        let start = head.0.peek()?.as_span().start();
        head.has(Rule::k_else);
        let patterns = head.all(Rule::pattern).into_iter().map(|pair| self.pattern(pair)).collect();
        let when = self.when(head);
        let heading = self.text[start..head.next()?.as_span().start()].trim_end();
        let span = Span::new(self.file, start, start + heading.len());
        let result = result(self, parts);
        Some(Row { doc, patterns, when, result, secrecy: self.secrecy(parts), span })
    }

    fn pattern(&mut self, pair: Pair<'a>) -> Pattern {
        let parts = &mut Parts::of(pair);
        if let Some(limit) = self.after(parts, Rule::p_range) {
            return Pattern::UpTo(limit);
        }
        let value = self.expr(parts);
        if parts.has(Rule::p_range) { Pattern::From(value) } else { Pattern::Value(value) }
    }

    pub(super) fn random_event(&mut self, parts: &mut Parts<'a>) -> RandomEvent {
        let name = self.name(parts.skip());
        let each_turn = parts.has(Rule::k_each) && parts.has(Rule::k_turn);
        let on = (!each_turn).then(|| self.name(parts.skip()));
        let (when, by) = (self.when(parts), self.expr(parts.skip()));
        let rows = parts.all(Rule::event_row).into_iter().filter_map(|pair| {
            self.row(pair, |this, parts| match parts.take(Rule::statement) {
                Some(statement) => vec![this.statement(statement)],
                None => this.block(parts),
            })
        });
        RandomEvent { name, on, when, by, rows: rows.collect() }
    }

    pub(super) fn event(&mut self, parts: &mut Parts<'a>) -> Event {
        Event {
            name: self.name(parts),
            parameters: self.parameters(parts).unwrap_or_default(),
            body: parts.peek().map(|_| self.block(parts)),
        }
    }

    pub(super) fn handler(&mut self, parts: &mut Parts<'a>, before: bool) -> Handler {
        let (event, parameters) = (self.name(parts), self.parameters(parts));
        Handler {
            before,
            name: self.optional_name(parts, Rule::plain_text),
            once: parts.has(Rule::k_once),
            priority: self.priority(parts),
            trigger: Trigger { event, parameters, when: self.when(parts) },
            body: self.block(parts),
        }
    }

    pub(super) fn modifier(&mut self, parts: &mut Parts<'a>) -> Option<Modifier> {
        Some(Modifier {
            name: self.name(parts),
            subject: self.parameter(parts.skip())?,
            priority: self.priority(parts),
            when: self.when(parts),
            changes: (parts.all(Rule::change).into_iter().map(Parts::of))
                .map(|mut p| (self.name(&mut p), Self::assigner(&mut p), self.expr(&mut p)))
                .collect(),
        })
    }

    pub(super) fn movement(&mut self, parts: &mut Parts<'a>) -> Movement {
        let mut movement = Movement {
            name: self.name(parts),
            parameters: self.parameters(parts).unwrap_or_default(),
            costs: Vec::new(),
            blocked: Vec::new(),
            tolls: Vec::new(),
            stops: Vec::new(),
        };
        for rule in parts.all(Rule::movement_rule) {
            let parts = &mut Parts::of(rule);
            Self::doc(parts);
            if parts.has(Rule::k_blocked) {
                movement.blocked.extend(self.when(parts));
            } else if parts.has(Rule::k_stop) {
                let met = parts.has(Rule::k_at).then(|| self.name(parts));
                movement.stops.extend(self.when(parts).map(|when| (met, when)));
            } else if parts.has(Rule::k_toll) {
                movement.tolls.push(self.expr(parts));
            } else {
                movement.costs.push(self.expr(parts.skip()));
            }
        }
        movement
    }

    pub(super) fn phase(&mut self, parts: &mut Parts<'a>) -> Phase {
        Phase {
            name: self.name(parts),
            parameters: self.parameters(parts).unwrap_or_default(),
            title: self.optional_name(parts, Rule::plain_text),
            when: self.when(parts),
            body: self.block(parts),
        }
    }

    pub(super) fn action(&mut self, parts: &mut Parts<'a>) -> Action {
        Action {
            is_part: parts.peek() == Some(Rule::name),
            name: self.name(parts),
            parents: parts.take(Rule::p_colon).map(|_| self.names(parts)).unwrap_or_default(),
            by: self.values_after(parts, Rule::k_by),
            occasion: self.occasion(parts),
            subject: parts.take(Rule::k_with).and_then(|_| self.parameter(parts)),
            phases: parts.take(Rule::k_in).map(|_| self.names(parts)).unwrap_or_default(),
            secretly: parts.has(Rule::k_secretly),
            quietly: parts.has(Rule::k_quietly),
            body: self.block(parts),
        }
    }

    fn occasion(&mut self, parts: &mut Parts<'a>) -> Option<Occasion> {
        let before = parts.has(Rule::k_before);
        (before || parts.has(Rule::k_on)).then(|| {
            let (event, parameters) = (self.name(parts), self.parameters(parts));
            Occasion { before, trigger: Trigger { event, parameters, when: None } }
        })
    }

    pub(super) fn points(&mut self, parts: &mut Parts<'a>) -> Points {
        let (name, to) = (self.name(parts), self.expr(parts.skip()));
        let trigger = Trigger {
            event: self.name(parts.skip()),
            parameters: self.parameters(parts),
            when: self.when(parts),
        };
        let by = self.after(parts, Rule::k_by);
        let rows = match self.after(parts, Rule::p_colon) {
            Some(result) => vec![Row {
                doc: String::new(),
                patterns: Vec::new(),
                when: None,
                result,
                secrecy: self.secrecy(parts),
                span: name.span,
            }],
            None => self.value_rows(parts),
        };
        Points { name, to, trigger, by, rows }
    }

    pub(super) fn grades(&mut self, parts: &mut Parts<'a>) -> Grades {
        let grade =
            |this: &mut Self, parts: &mut Parts<'a>| (this.name(parts), parts.has(Rule::k_won));
        Grades {
            name: self.name(parts),
            sides: self.values_after(parts, Rule::k_for).unwrap_or_default(),
            by: self.expr(parts.skip()),
            rows: parts
                .all(Rule::grade)
                .into_iter()
                .filter_map(|pair| self.row(pair, grade))
                .collect(),
        }
    }

    pub(super) fn ending(&mut self, parts: &mut Parts<'a>) -> Ending {
        let (name, after_turns) = (self.name(parts), self.after(parts, Rule::k_after));
        parts.has(Rule::k_turns);
        Ending {
            name,
            after_turns,
            when: self.when(parts),
            won_by: parts.has(Rule::k_won).then(|| self.expr(parts.skip())),
            drawn: parts.has(Rule::k_drawn),
        }
    }

    pub(super) fn doctrine(&mut self, parts: &mut Parts<'a>) -> Doctrine {
        let mut doctrine = Doctrine {
            name: self.name(parts),
            parents: self.parents(parts),
            sides: self.values_after(parts, Rule::k_for),
            memory: Vec::new(),
            plans: Vec::new(),
            preferences: Vec::new(),
        };
        loop {
            let doc = Self::doc(parts);
            let Some(pair) = parts.next() else { return doctrine };
            let (rule, span) = (pair.as_rule(), self.span(&pair));
            let mut parts = Parts::of(pair);
            let parts = parts.skip();
            match rule {
                Rule::memory => doctrine.memory.extend(self.field(parts, doc)),
                Rule::plan => {
                    let each_decision = parts.skip().has(Rule::k_decision);
                    parts.has(Rule::k_turn);
                    doctrine.plans.push(Plan { each_decision, body: self.block(parts), span });
                }
                _ => doctrine.preferences.push(Preference {
                    subject: (!parts.has(Rule::k_passing)).then(|| self.name(parts)),
                    by: self.expr(parts.skip()),
                    when: self.when(parts),
                }),
            }
        }
    }

    pub(super) fn test(&mut self, parts: &mut Parts<'a>) -> Test {
        let name = self.name(parts);
        parts.has(Rule::k_with);
        let options = (parts.all(Rule::option_value).into_iter().map(Parts::of))
            .map(|mut parts| (self.name(&mut parts), self.expr(parts.skip())))
            .collect();
        Test { name, options, body: self.block(parts) }
    }
}
