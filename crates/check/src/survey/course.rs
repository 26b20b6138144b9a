//! The course of a game: set-up, the turn, what they set off, and the end.

use scn_ir::*;

use super::*;

impl<'a> Survey<'a> {
    pub fn whole_game(&mut self) {
        let program = self.program;
        self.last_turn = self.turn_limit();
        for block in &program.setup {
            self.block(block);
        }
        self.legends();
        for call in &program.turn {
            self.play(call);
        }
        self.raise(Happening::TurnStart.id());
        self.raise(Happening::TurnEnd.id());
        self.standing_rules();
        self.endings();
        let mut offers_seen = 0;
        while !self.waiting.is_empty() || offers_seen < self.facts.offers.len() {
            while let Some((task, audience)) = self.waiting.pop() {
                self.context = Context { audience, ..Context::default() };
                self.carry_out(task);
            }
            let news = std::mem::replace(&mut offers_seen, self.facts.offers.len())..offers_seen;
            news.for_each(|offer| self.take_offer(offer));
        }
        self.winners();
    }

    /// Goes through the tables and rolls that no game has reached, as if anything were passed to
    /// them. Neither can change the game.
    pub fn idle_rolls(&mut self) {
        let program = self.program;
        for (index, function) in program.functions.iter().enumerate() {
            let is_roll =
                matches!(program[function.rule].class, RuleClass::Roll | RuleClass::Table);
            let is_ours =
                !self.scenario.has_own_files() || self.scenario.owns(program[function.rule].span);
            if is_roll && is_ours && !self.facts.live.contains(&function.rule) {
                self.carry_out(Task::Call(Callee::Function(FunctionId::new(index))));
            }
        }
    }

    fn turn_limit(&mut self) -> i64 {
        let limits = self.program.endings.iter().filter(|ending| ending.when.is_none());
        let limits = limits.filter_map(|ending| self.value(ending.after_turns.as_ref()?).limits());
        limits.map(|(_, high)| high.max(1)).min().unwrap_or(i64::MAX)
    }

    fn carry_out(&mut self, task: Task) {
        match task {
            Task::Event(event) => self.event(event),
            Task::Action(action) => self.action(action),
            Task::Call(callee) => drop(self.call(callee, self.unknown_arguments(callee))),
        }
    }

    /// Goes through a callee whose arguments are the locals.
    pub(super) fn enter(&mut self, callee: Callee) {
        let program = self.program;
        match callee {
            Callee::Function(id) => {
                self.facts.live.insert(program[id].rule);
                match &program[id].body {
                    FunctionBody::Value(value) => self.give(value),
                    FunctionBody::Block(block) => drop(self.block(block)),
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

    fn begin(&mut self, rule: RuleId) {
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

    fn event(&mut self, id: EventId) {
        let (scenario, event) = (self.scenario, &self.program[id]);
        let mut parameters = self.unknown(&event.parameters);
        if id == Happening::Moved.id() {
            parameters[2] = self.spot(Spot::Reached).into();
        }
        self.begin(event.rule);
        self.locals.clone_from(&parameters);
        self.block(&event.body);
        for handler in &scenario.handlers[id.index()] {
            self.locals.clone_from(&parameters);
            self.within(self.context, |this| this.handler(handler));
        }
    }

    fn handler(&mut self, handler: &'a Handler) {
        let wanted = matches!(handler.reaction, Reaction::Points { .. }).then_some(true);
        // Going back to its starting value each turn is no change to a field.
        let is_reset = self.program[handler.rule].class == RuleClass::Field;
        if is_reset || !self.wanting(wanted, |this| this.passes(handler.when.as_ref())) {
            return;
        }
        self.begin(handler.rule);
        self.context.wanted = wanted;
        match &handler.reaction {
            Reaction::Block(block) => drop(self.block(block)),
            Reaction::Interrupt(action) => self.put_off(Task::Action(*action)),
            Reaction::RandomEvent(table) => {
                self.table(table, |this, block| {
                    this.block(block);
                });
            }
            Reaction::Points { to, table } => {
                self.table(table, |this, prize| {
                    this.award(&prize.points, to, prize.secret_to.is_some())
                });
            }
        }
    }

    fn take_offer(&mut self, offer: usize) {
        let actions = match self.facts.offers[offer].phase {
            Some(phase) => self.scenario.actions[phase.index()].clone(),
            None => (0..self.program.actions.len()).map(ActionId::new).collect(),
        };
        for id in actions {
            if self.facts.offers[offer].includes(&self.program[id], self.scenario) {
                self.context.audience = self.facts.offers[offer].audience;
                self.put_off(Task::Action(id));
            }
        }
    }

    fn action(&mut self, id: ActionId) {
        let action = &self.program[id];
        self.locals = vec![self.anything(&Type::Side).into()];
        let actor = action.by.as_ref().map_or(self.anything(&Type::Side), |by| self.value(by));
        let kind = action.subject.as_ref().and_then(|subject| subject.kind);
        self.locals = vec![actor.into(), self.units(kind).into()];
        self.begin(action.rule);
        let mut is_wary = false;
        for clause in &action.offer {
            let (asked, known) = match clause {
                Clause::Let(_, value) => (value, self.known(value)),
                Clause::Pick(pick) => (&pick.candidates, self.known(&pick.candidates)),
                Clause::Requires { condition, .. } => {
                    (condition, self.wanting(Some(true), |this| this.known(condition)))
                }
            };
            is_wary |= known.trace.is_wary;
            if let Some(secret) = known.trace.secret.filter(|_| !is_wary) {
                let way = Way::Required(id, self.locals[0].values.clone());
                self.facts.escapes.push(Escape { secret, at: asked.span, way });
            }
            if !self.clause(clause, known) {
                return;
            }
        }
        if action.is_secret {
            self.context.audience = self.context.audience.narrowed();
        }
        self.block(&action.body);
    }

    /// Whether the offer may go on past it.
    fn clause(&mut self, clause: &'a Clause, known: Known) -> bool {
        match clause {
            Clause::Let(local, _) => self.bind(*local, known),
            Clause::Requires { condition, .. } => {
                self.assume(condition, true);
                return known.values.may_hold();
            }
            Clause::Pick(Pick { local, valid: None, .. }) => self.bind(*local, known.values.into()),
            Clause::Pick(Pick { local, valid, parameter, .. }) => {
                self.bind(*local, self.anything(&parameter.ty).into());
                return self.passes(valid.as_ref());
            }
        }
        true
    }

    /// Modifiers, movement and sight, which apply whenever they are asked.
    fn standing_rules(&mut self) {
        let program = self.program;
        for modifier in &program.modifiers {
            self.locals = vec![self.units(None).into(), Values::any().into()];
            if !self.passes(modifier.when.as_ref()) {
                continue;
            }
            for (field, value) in &modifier.changes {
                self.locals[1] = self.anything(&program[*field].ty).into();
                let values = self.value(value);
                self.write(*field, &values);
            }
        }
        let movements = program.movements.iter().flat_map(|movement| {
            let conditions = movement.blocked.iter().chain(&movement.stops);
            conditions.chain(&movement.tolls).chain([&movement.cost])
        });
        for expr in movements.chain(&program.sight_blockers) {
            self.locals.clear();
            self.value(expr);
        }
    }

    fn endings(&mut self) {
        let program = self.program;
        self.locals.clear();
        for ending in &program.endings {
            let is_tested = ending.when.is_some() || ending.after_turns.is_some();
            if is_tested && self.wanting(Some(true), |this| this.passes(ending.when.as_ref())) {
                self.facts.live.insert(ending.rule);
            }
        }
        self.context.audience = Audience::Afterwards;
        for happening in [Happening::GameEnd, Happening::Won, Happening::Lost] {
            self.raise(happening.id());
        }
    }

    fn winners(&mut self) {
        let program = self.program;
        self.context = Context { audience: Audience::Afterwards, ..Context::default() };
        for (index, ending) in program.endings.iter().enumerate() {
            if let Some(won_by) = &ending.won_by {
                let sides = self.value(won_by);
                self.facts.winners.insert(EndingId::new(index), sides);
            }
        }
        let mut judged = Values::default();
        for grades in &program.grades {
            let sides = self.value(&grades.sides);
            self.locals = vec![sides.clone().into()];
            self.table(&grades.table, |_, grade| {
                if grade.is_win {
                    judged.add(&sides);
                }
            });
        }
        self.facts.judged_winners = program.winner.as_ref().map_or(judged, |w| self.value(w));
        for measure in &program.measures {
            self.value(&measure.value);
        }
    }
}

impl Offer {
    pub fn includes(&self, action: &Action, scenario: &Scenario<'_>) -> bool {
        let is_in_phase = self.phase.is_none_or(|phase| action.phases.contains(&phase));
        if action.interrupts.is_some() || !(is_in_phase || action.phases.is_empty()) {
            return false;
        }
        let fits = match (&self.with, &action.subject) {
            (Some(units), Some(subject)) => {
                subject.kind.is_none_or(|kind| units.meets(scenario.lookalikes(kind)))
            }
            (with, subject) => with.is_none() && subject.is_none(),
        };
        let by = action.by.as_ref().and_then(|by| scenario.program.constant_list(by, &[]));
        let is_theirs = by.is_none_or(|by| by.iter().any(|&side| self.sides.contains(side)));
        fits && is_theirs
    }
}

impl Audience {
    pub(super) fn narrowed(self) -> Self {
        if self == Self::Everyone { Self::Some } else { self }
    }
}
