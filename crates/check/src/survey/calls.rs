//! Calls of functions, phases and timers.

use scn_ir::*;

use super::*;

/// After so many different calls of a function, its parameters are taken to be anything.
const MAX_VARIANTS: usize = 48;

/// Deeper calls are put off, so that a long chain of them cannot overflow the stack.
const MAX_DEPTH: usize = 40;

impl<'a> Survey<'a> {
    /// Goes through a callee whose arguments are the locals.
    fn enter(&mut self, callee: Callee) {
        let program = self.program;
        match callee {
            Callee::Function(id) => {
                self.facts.live.insert(program[id].rule);
                match &program[id].body {
                    FunctionBody::Value(value) => self.give(value),
                    FunctionBody::Block(block) => drop(self.block(block)),
                    FunctionBody::Matrix(matrix) => {
                        let across = self.table(&matrix.columns, |_, _| {});
                        let shift = matrix.shift.as_ref().map(|shift| self.known(shift).trace);
                        let down = self.table(&matrix.rows, |this, results| {
                            results.iter().for_each(|result| this.give(result))
                        });
                        for trace in shift.into_iter().chain([across, down]) {
                            self.returned.trace.add(Trace { is_rolled: false, ..trace });
                        }
                    }
                    FunctionBody::Table(table) => {
                        let trace = self.table(table, Self::give);
                        self.returned.trace.add(Trace { is_rolled: false, ..trace });
                    }
                }
            }
            Callee::Phase(id) if self.passes(program[id].when.as_ref()) => {
                self.context.phase = Some(id);
                self.begin(program[id].rule);
                self.block(&program[id].body);
            }
            Callee::Phase(_) => {}
            Callee::Timer(id) => {
                let (closure, values) = (&program[id].closure, std::mem::take(&mut self.locals));
                for ((local, _), known) in closure.captures.iter().zip(values) {
                    self.bind(*local, known);
                }
                self.begin(program[id].rule);
                self.block(&closure.body);
            }
        }
    }

    pub(super) fn begin(&mut self, rule: RuleId) {
        self.facts.live.insert(rule);
        if self.program[rule].secret.is_some() {
            self.context.audience = self.context.audience.narrowed();
        }
    }

    pub(super) fn play(&mut self, call: &'a PhaseCall) {
        let arguments = call.arguments.iter().map(|argument| self.known(argument)).collect();
        self.call(Callee::Phase(call.phase), arguments);
    }

    pub(super) fn raise(&mut self, event: EventId) {
        self.put_off(Task::Event(event));
    }

    pub(super) fn put_off(&mut self, task: Task) {
        let task = (task, self.context.audience);
        if self.begun.insert(task) {
            self.waiting.push(task);
        }
    }

    /// What a call gives. Each is followed once, and a call inside itself gives anything.
    pub(super) fn call(&mut self, callee: Callee, mut arguments: Vec<Known>) -> Known {
        let mut context = self.context;
        let anything = match callee {
            Callee::Function(id) => self.anything(&self.program[id].result).into(),
            Callee::Phase(_) | Callee::Timer(_) => Known::default(),
        };
        if self.depth == MAX_DEPTH {
            self.put_off(Task::Call(callee));
            return anything;
        }
        if !matches!(callee, Callee::Function(id) if self.program[id].result == Type::Nothing) {
            context.phase = None;
        }
        if self.variants.get(&callee).is_some_and(|&count| count >= MAX_VARIANTS) {
            arguments = callee.unknown_arguments(self.program);
        }
        let key = (callee, context, arguments);
        if let Some(result) = self.calls.get(&key) {
            return result.clone();
        }
        *self.variants.entry(callee).or_default() += 1;
        self.calls.insert(key.clone(), anything);
        let locals = std::mem::replace(&mut self.locals, key.2.clone());
        let (returned, trace) = (std::mem::take(&mut self.returned), self.trace);
        self.depth += 1;
        self.within(context, |this| this.enter(callee));
        self.depth -= 1;
        (self.locals, self.trace) = (locals, trace);
        let result = std::mem::replace(&mut self.returned, returned);
        self.calls.insert(key, result.clone());
        result
    }
}
