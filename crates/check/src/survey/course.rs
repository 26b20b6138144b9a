//! The course of a game: set-up, the turn, what they set off, and the end.

use scn_ir::*;

use super::*;

/// Takes a survey through the rules in the order in which a game comes to them.
struct Course<'a> {
    survey: Survey<'a>,
}

/// Surveys a whole game in which the options have these values. With what an earlier survey found,
/// it knows what fields may hold, and also goes through the rolls that no game reaches.
pub fn survey<'a>(
    scenario: &'a Scenario<'a>,
    options: Vec<Values>,
    earlier: Option<&'a Facts>,
) -> Survey<'a> {
    let mut course = Course { survey: Survey::new(scenario, options, earlier) };
    course.whole_game();
    if earlier.is_some() {
        course.idle_rolls();
    }
    course.survey
}

impl<'a> Course<'a> {
    fn whole_game(&mut self) {
        let program = self.survey.program;
        self.survey.last_turn = self.turn_limit();
        for block in &program.setup {
            self.survey.block(block);
        }
        self.legends();
        for call in &program.turn {
            self.survey.play(call);
        }
        self.survey.raise(Happening::TurnStart.id());
        self.survey.raise(Happening::TurnEnd.id());
        self.standing_rules();
        self.endings();
        let mut offers_seen = 0;
        while !self.survey.waiting.is_empty() || offers_seen < self.survey.facts.offers.len() {
            while let Some((task, audience)) = self.survey.waiting.pop() {
                self.survey.context = Context { audience, ..Context::default() };
                self.carry_out(task);
            }
            let news =
                std::mem::replace(&mut offers_seen, self.survey.facts.offers.len())..offers_seen;
            news.for_each(|offer| self.take_offer(offer));
        }
        self.winners();
    }

    /// Goes through the tables and rolls that no game has reached, as if anything were passed to
    /// them. Neither can change the game.
    fn idle_rolls(&mut self) {
        let program = self.survey.program;
        for (index, function) in program.functions.iter().enumerate() {
            let is_roll =
                matches!(program[function.rule].class, RuleClass::Roll | RuleClass::Table);
            let is_ours = !self.survey.scenario.has_own_files()
                || self.survey.scenario.owns(program[function.rule].span);
            if is_roll && is_ours && !self.survey.facts.live.contains(&function.rule) {
                self.carry_out(Task::Call(Callee::Function(FunctionId::new(index))));
            }
        }
    }

    fn turn_limit(&mut self) -> i64 {
        let limits = self.survey.program.endings.iter().filter(|ending| ending.when.is_none());
        let limits =
            limits.filter_map(|ending| self.survey.value(ending.after_turns.as_ref()?).limits());
        limits.map(|(_, high)| high.max(1)).min().unwrap_or(i64::MAX)
    }

    fn carry_out(&mut self, task: Task) {
        match task {
            Task::Event(event) => self.event(event),
            Task::Action(action) => self.action(action),
            Task::Call(callee) => {
                drop(self.survey.call(callee, callee.unknown_arguments(self.survey.program)))
            }
        }
    }

    fn event(&mut self, id: EventId) {
        let (scenario, event) = (self.survey.scenario, &self.survey.program[id]);
        let mut parameters = event
            .parameters
            .iter()
            .map(|it| Known::from(self.survey.anything(&it.ty)))
            .collect::<Vec<_>>();
        if id == Happening::Moved.id() {
            parameters[2] = self.survey.spots.number(Spot::Reached).into();
        }
        self.survey.begin(event.rule);
        self.survey.locals.clone_from(&parameters);
        self.survey.block(&event.body);
        for handler in &scenario.handlers[id.index()] {
            self.survey.locals.clone_from(&parameters);
            let context = self.survey.context;
            self.handler(handler);
            self.survey.context = context;
        }
    }

    fn handler(&mut self, handler: &'a Handler) {
        let wanted = matches!(handler.reaction, Reaction::Points { .. }).then_some(true);
        // Going back to its starting value each turn is no change to a field.
        let is_reset = self.survey.program[handler.rule].class == RuleClass::Field;
        if is_reset || !self.survey.wanting(wanted, |this| this.passes(handler.when.as_ref())) {
            return;
        }
        self.survey.begin(handler.rule);
        self.survey.context.wanted = wanted;
        match &handler.reaction {
            Reaction::Block(block) => drop(self.survey.block(block)),
            Reaction::Interrupt(action) => self.survey.put_off(Task::Action(*action)),
            Reaction::RandomEvent(table) => {
                self.survey.table(table, |this, block| {
                    this.block(block);
                });
            }
            Reaction::Points { to, table } => {
                self.survey.table(table, |this, prize| {
                    this.award(&prize.points, to, prize.secret_to.is_some())
                });
            }
        }
    }

    fn take_offer(&mut self, offer: usize) {
        let actions = match self.survey.facts.offers[offer].phase {
            Some(phase) => self.survey.scenario.actions[phase.index()].clone(),
            None => (0..self.survey.program.actions.len()).map(ActionId::new).collect(),
        };
        for id in actions {
            if self.survey.facts.offers[offer]
                .includes(&self.survey.program[id], self.survey.scenario)
            {
                self.survey.context.audience = self.survey.facts.offers[offer].audience;
                self.survey.put_off(Task::Action(id));
            }
        }
    }

    fn action(&mut self, id: ActionId) {
        let action = &self.survey.program[id];
        let anyone = self.survey.anything(&Type::Side);
        self.survey.locals = vec![anyone.clone().into()];
        let actors = action.by.as_ref().map_or(anyone, |by| self.survey.value(by));
        self.survey.begin(action.rule);
        let (is_offered, secrets) = self.offer(action, actors.clone());
        let locals = self.survey.locals.clone();
        // Which secret an offer reads may depend on whose offer it is.
        let mut escapes: Vec<(Confidence, Span, Values)> = Vec::new();
        for side in self.survey.scenario.sides(&actors).filter(|_| !secrets.is_empty()) {
            let side = Values::one(side.0.into());
            for (secret, at) in self.offer(action, side.clone()).1 {
                match escapes.iter_mut().find(|known| (known.0, known.1) == (secret, at)) {
                    Some((.., sides)) => sides.add(&side),
                    None => escapes.push((secret, at, side.clone())),
                }
            }
        }
        let escape = |(secret, at, sides)| Escape { secret, at, way: Way::Required(id, sides) };
        self.survey.facts.escapes.extend(escapes.into_iter().map(escape));
        if action.is_secret {
            self.survey.context.audience = self.survey.context.audience.narrowed();
        }
        if is_offered {
            self.survey.locals = locals;
            self.survey.block(&action.body);
        }
    }

    /// Whether any of these sides may get through an offer, and the secrets that it reads for them.
    fn offer(&mut self, action: &'a Action, actors: Values) -> (bool, Vec<(Confidence, Span)>) {
        let kind = action.subject.as_ref().and_then(|subject| subject.kind);
        self.survey.locals = vec![actors.into(), self.survey.scenario.units(kind).into()];
        let (mut is_wary, mut secrets) = (false, Vec::new());
        for clause in &action.offer {
            let (asked, known) = match clause {
                Clause::Let(_, value) => (value, self.survey.known(value)),
                Clause::Pick(pick) => (&pick.candidates, self.survey.known(&pick.candidates)),
                Clause::Requires { condition, .. } => {
                    (condition, self.survey.wanting(Some(true), |this| this.known(condition)))
                }
            };
            is_wary |= known.trace.is_wary;
            secrets
                .extend(known.trace.secret.filter(|_| !is_wary).map(|secret| (secret, asked.span)));
            if !self.clause(clause, known) {
                return (false, secrets);
            }
        }
        (true, secrets)
    }

    /// Whether the offer may go on past it.
    fn clause(&mut self, clause: &'a Clause, known: Known) -> bool {
        match clause {
            Clause::Let(local, _) => self.survey.bind(*local, known),
            Clause::Requires { condition, .. } => {
                self.survey.assume(condition, true);
                return known.values.may_hold();
            }
            Clause::Pick(Pick { local, valid: None, .. }) => {
                self.survey.bind(*local, known.values.into())
            }
            Clause::Pick(Pick { local, valid, parameter, .. }) => {
                self.survey.bind(*local, self.survey.anything(&parameter.ty).into());
                return self.survey.passes(valid.as_ref());
            }
        }
        true
    }

    /// Modifiers, movement and sight, which apply whenever they are asked.
    fn standing_rules(&mut self) {
        let program = self.survey.program;
        for modifier in &program.modifiers {
            self.survey.locals =
                vec![self.survey.scenario.units(None).into(), Values::any().into()];
            if !self.survey.passes(modifier.when.as_ref()) {
                continue;
            }
            for (field, value) in &modifier.changes {
                self.survey.locals[1] = self.survey.anything(&program[*field].ty).into();
                let values = self.survey.value(value);
                self.survey.write(*field, &values);
            }
        }
        let movements = program.movements.iter().flat_map(|movement| {
            let conditions = movement.blocked.iter().chain(&movement.stops);
            conditions.chain(&movement.tolls).chain([&movement.cost])
        });
        for expr in movements.chain(&program.sight_blockers) {
            self.survey.locals.clear();
            self.survey.value(expr);
        }
    }

    fn endings(&mut self) {
        let program = self.survey.program;
        self.survey.locals.clear();
        for ending in &program.endings {
            let is_tested = ending.when.is_some() || ending.after_turns.is_some();
            if is_tested
                && self.survey.wanting(Some(true), |this| this.passes(ending.when.as_ref()))
            {
                self.survey.facts.live.insert(ending.rule);
            }
        }
        self.survey.context.audience = Audience::Afterwards;
        for happening in [Happening::GameEnd, Happening::Won, Happening::Lost] {
            self.survey.raise(happening.id());
        }
    }

    fn winners(&mut self) {
        let program = self.survey.program;
        self.survey.context = Context { audience: Audience::Afterwards, ..Context::default() };
        for (index, ending) in program.endings.iter().enumerate() {
            if let Some(won_by) = &ending.won_by {
                let sides = self.survey.value(won_by);
                self.survey.facts.winners.insert(EndingId::new(index), sides);
            }
        }
        let mut judged = Values::default();
        for grades in &program.grades {
            let sides = self.survey.value(&grades.sides);
            self.survey.locals = vec![sides.clone().into()];
            self.survey.table(&grades.table, |_, grade| {
                if grade.is_win {
                    judged.add(&sides);
                }
            });
        }
        self.survey.facts.judged_winners =
            program.winner.as_ref().map_or(judged, |w| self.survey.value(w));
        for measure in &program.measures {
            self.survey.value(&measure.value);
        }
    }

    /// The units that are drawn on the maps.
    fn legends(&mut self) {
        for (map, drawn) in self.survey.program.maps.iter().enumerate() {
            for (index, entry) in drawn.legend.iter().enumerate() {
                let Some((kind, side)) = entry.unit else { continue };
                self.survey.facts.placings.push(Placing {
                    kinds: Values::one(kind.0.into()),
                    sides: Values::one(side.0.into()),
                    spots: Some(vec![Spot::Entry(MapId::new(map), index)]),
                    is_new: true,
                    span: self.survey.program[drawn.rule].span,
                });
                self.survey.raise(Happening::Created.id());
            }
        }
    }
}
