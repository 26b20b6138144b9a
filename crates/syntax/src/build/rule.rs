//! The declarations that hold rules: functions, events, phases, actions, victory and doctrines.

use scn_grammar::Rule;

use super::{Builder, Parts, doc};
use crate::ast::*;
use crate::tree::Node;

impl Builder {
    pub(super) fn when(&mut self, parts: &mut Parts<'_>) -> Option<Expr> {
        parts.take(Rule::when).map(|node| self.expr(Parts::of(node).skip()))
    }

    fn priority(&mut self, parts: &mut Parts<'_>) -> i64 {
        parts.take(Rule::priority).map_or(0, |node| self.whole(Parts::of(node).skip()))
    }

    pub(super) fn function(&mut self, parts: &mut Parts<'_>, keyword: Rule) -> Function {
        Function {
            class: match keyword {
                Rule::k_define => FunctionClass::Define,
                Rule::k_roll => FunctionClass::Roll,
                Rule::k_table => FunctionClass::Table,
                _ => FunctionClass::Procedure,
            },
            name: parts.name(),
            parameters: parts.parameters().unwrap_or_default(),
            result: parts.past_title().annotation(),
            body: if let Some(value) = self.after(parts, Rule::p_equals) {
                FunctionBody::Value(value)
            } else if let Some(by) = self.after(parts, Rule::k_by) {
                match parts.has(Rule::k_across) {
                    true => FunctionBody::Matrix(Box::new(super::matrix::matrix(self, by, parts))),
                    false => FunctionBody::Table { by: Some(by), rows: self.value_rows(parts) },
                }
            } else if keyword == Rule::k_table {
                FunctionBody::Table { by: None, rows: self.value_rows(parts) }
            } else {
                FunctionBody::Block(self.block(parts))
            },
        }
    }

    fn value_rows(&mut self, parts: &mut Parts<'_>) -> Vec<Row<Expr>> {
        let rows = parts.all(Rule::value_row).into_iter();
        rows.filter_map(|node| self.row(node, Self::expr)).collect()
    }

    pub(super) fn row<T>(
        &mut self,
        node: Node<'_>,
        result: impl FnOnce(&mut Self, &mut Parts<'_>) -> T,
    ) -> Option<Row<T>> {
        let parts = &mut Parts::of(node);
        let head = &mut Parts::of(parts.next()?);
        let doc = doc::comment(head);
        let start = head.peek_node()?.range().start;
        head.has(Rule::k_else);
        let patterns = head.all(Rule::pattern).into_iter().map(|node| self.pattern(node)).collect();
        let when = self.when(head);
        let heading = node.tree().text()[start..head.next()?.range().start].trim_end();
        let span = node.tree().span(start..start + heading.len());
        let result = result(self, parts);
        Some(Row { doc, patterns, when, result, secrecy: self.secrecy(parts), span })
    }

    pub(super) fn pattern(&mut self, node: Node<'_>) -> Pattern {
        let parts = &mut Parts::of(node);
        if let Some(limit) = self.after(parts, Rule::p_range) {
            return Pattern::UpTo(limit);
        }
        let value = self.expr(parts);
        if parts.has(Rule::p_range) { Pattern::From(value) } else { Pattern::Value(value) }
    }

    pub(super) fn random_event(&mut self, parts: &mut Parts<'_>) -> RandomEvent {
        let name = parts.skip().name();
        let each_turn = parts.has(Rule::k_each) && parts.has(Rule::k_turn);
        let on = (!each_turn).then(|| parts.skip().name());
        let (when, by) = (self.when(parts), self.expr(parts.skip()));
        let rows = parts.all(Rule::event_row).into_iter().filter_map(|node| {
            self.row(node, |this, parts| match parts.take(Rule::statement) {
                Some(statement) => vec![this.statement(statement)],
                None => this.block(parts),
            })
        });
        RandomEvent { name, on, when, by, rows: rows.collect() }
    }

    pub(super) fn event(&mut self, parts: &mut Parts<'_>) -> Event {
        Event {
            name: parts.name(),
            parameters: parts.parameters().unwrap_or_default(),
            body: parts.past_title().peek().map(|_| self.block(parts)),
        }
    }

    pub(super) fn handler(&mut self, parts: &mut Parts<'_>, before: bool) -> Handler {
        let (event, parameters) = (parts.name(), parts.parameters());
        Handler {
            before,
            name: parts.optional_name(Rule::plain_text),
            once: parts.has(Rule::k_once),
            priority: self.priority(parts),
            trigger: Trigger { event, parameters, when: self.when(parts) },
            body: self.block(parts),
        }
    }

    pub(super) fn modifier(&mut self, parts: &mut Parts<'_>) -> Option<Modifier> {
        Some(Modifier {
            name: parts.name(),
            subject: parts.skip().parameter()?,
            priority: self.priority(parts),
            when: self.when(parts),
            changes: (parts.all(Rule::change).into_iter().map(Parts::of))
                .map(|mut p| (p.name(), p.assigner(), self.expr(&mut p)))
                .collect(),
        })
    }

    pub(super) fn movement(&mut self, parts: &mut Parts<'_>) -> Movement {
        let mut movement = Movement {
            name: parts.name(),
            parameters: parts.parameters().unwrap_or_default(),
            docs: Vec::new(),
            costs: Vec::new(),
            blocked: Vec::new(),
            tolls: Vec::new(),
            stops: Vec::new(),
        };
        for rule in parts.past_title().all(Rule::movement_rule) {
            let parts = &mut Parts::of(rule);
            movement.docs.push(doc::comment(parts));
            if parts.has(Rule::k_blocked) {
                movement.blocked.extend(self.when(parts));
            } else if parts.has(Rule::k_stop) {
                let met = parts.has(Rule::k_at).then(|| parts.name());
                movement.stops.extend(self.when(parts).map(|when| (met, when)));
            } else if parts.has(Rule::k_toll) {
                movement.tolls.push(self.expr(parts));
            } else {
                movement.costs.push(self.expr(parts.skip()));
            }
        }
        movement
    }

    pub(super) fn phase(&mut self, parts: &mut Parts<'_>) -> Phase {
        Phase {
            name: parts.name(),
            parameters: parts.parameters().unwrap_or_default(),
            title: parts.optional_name(Rule::plain_text),
            when: self.when(parts),
            body: self.block(parts),
        }
    }

    pub(super) fn action(&mut self, parts: &mut Parts<'_>) -> Action {
        Action {
            is_part: parts.peek() == Some(Rule::name),
            name: parts.name(),
            parents: parts.take(Rule::p_colon).map(|_| parts.names()).unwrap_or_default(),
            by: self.values_after(parts, Rule::k_by),
            occasion: self.occasion(parts),
            subject: parts.take(Rule::k_with).and_then(|_| parts.parameter()),
            phases: parts.take(Rule::k_in).map(|_| parts.names()).unwrap_or_default(),
            secretly: parts.has(Rule::k_secretly),
            quietly: parts.has(Rule::k_quietly),
            body: self.block(parts),
        }
    }

    fn occasion(&mut self, parts: &mut Parts<'_>) -> Option<Occasion> {
        let before = parts.has(Rule::k_before);
        (before || parts.has(Rule::k_on)).then(|| {
            let (event, parameters) = (parts.name(), parts.parameters());
            Occasion { before, trigger: Trigger { event, parameters, when: None } }
        })
    }

    pub(super) fn points(&mut self, parts: &mut Parts<'_>) -> Points {
        let (name, to) = (parts.name(), self.expr(parts.skip()));
        let trigger = Trigger {
            event: parts.skip().name(),
            parameters: parts.parameters(),
            when: self.when(parts),
        };
        let by = self.after(parts, Rule::k_by);
        let rows = match self.after(parts, Rule::p_colon) {
            Some(result) => vec![Row {
                doc: Doc::default(),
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

    pub(super) fn grades(&mut self, parts: &mut Parts<'_>) -> Grades {
        let grade = |_: &mut Self, parts: &mut Parts<'_>| (parts.name(), parts.has(Rule::k_won));
        Grades {
            name: parts.name(),
            sides: self.values_after(parts, Rule::k_for).unwrap_or_default(),
            by: self.expr(parts.skip()),
            rows: parts
                .all(Rule::grade)
                .into_iter()
                .filter_map(|node| self.row(node, grade))
                .collect(),
        }
    }

    pub(super) fn ending(&mut self, parts: &mut Parts<'_>) -> Ending {
        let (name, after_turns) = (parts.name(), self.after(parts, Rule::k_after));
        parts.has(Rule::k_turns);
        Ending {
            name,
            after_turns,
            at_turn_end: parts.has(Rule::at_turn_end),
            when: self.when(parts),
            won_by: parts.has(Rule::k_won).then(|| self.expr(parts.skip())),
            drawn: parts.has(Rule::k_drawn),
        }
    }

    pub(super) fn doctrine(&mut self, parts: &mut Parts<'_>) -> Doctrine {
        // The first word has been read, so this one is left only after `learned`.
        let is_learned = parts.has(Rule::k_doctrine);
        let mut doctrine = Doctrine {
            is_learned,
            name: parts.name(),
            parents: parts.parents(),
            sides: self.values_after(parts, Rule::k_for),
            memory: Vec::new(),
            plans: Vec::new(),
            proposals: Vec::new(),
            preferences: Vec::new(),
        };
        loop {
            let doc = doc::comment(parts);
            let Some(node) = parts.next() else { return doctrine };
            let (rule, span) = (node.rule(), node.span());
            let mut parts = Parts::of(node);
            let parts = parts.skip();
            match rule {
                Rule::memory => doctrine.memory.extend(self.field(parts, doc)),
                Rule::plan => {
                    let each_decision = parts.skip().has(Rule::k_decision);
                    parts.has(Rule::k_turn);
                    doctrine.plans.push(Plan { each_decision, body: self.block(parts), span });
                }
                Rule::proposal => doctrine.proposals.push(Proposal {
                    action: parts.name(),
                    pick: parts.skip().name(),
                    from: self.expr(parts.skip()),
                }),
                _ => doctrine.preferences.push(Preference {
                    subject: (!parts.has(Rule::k_passing)).then(|| parts.name()),
                    by: self.expr(parts.skip()),
                    when: self.when(parts),
                }),
            }
        }
    }

    pub(super) fn test(&mut self, parts: &mut Parts<'_>) -> Test {
        let name = parts.name();
        parts.has(Rule::k_with);
        let options = (parts.all(Rule::option_value).into_iter().map(Parts::of))
            .map(|mut parts| (parts.name(), self.expr(parts.skip())))
            .collect();
        Test { name, options, body: self.block(parts) }
    }
}
