//! Who may take an action, and on what terms.

use scn_ir::*;

use super::{Step, Words, capitalised, listed, local_words, spaced, type_noun, with_article};

impl Words<'_> {
    #[must_use]
    pub fn in_action(&self, action: &Action) -> Self {
        let mut words = self.naming(ACTOR, "the acting side");
        if let Some(Subject { name, kind }) = &action.subject {
            let name = match kind {
                _ if name.len() > 1 => local_words(name, &Type::Unit),
                Some(kind) => format!("the {}", self.kind(*kind).trim_start_matches("the ")),
                None => "the unit".to_owned(),
            };
            words = words.naming(SUBJECT, name);
        }
        for Pick { local, parameter: Parameter { name, ty }, .. } in action.picks() {
            let is_only_thing = action.subject.is_none() && action.picks().count() == 1;
            words = match name.len() == 1 && is_only_thing {
                true => words.naming(*local, format!("the {}", type_noun(self.program, ty))),
                false => words.naming(*local, local_words(name, ty)),
            };
        }
        words
    }

    /// Such as "Warden only · with a figure · in Orders".
    pub fn availability(&self, action: &Action) -> String {
        let (program, sheet) = (self.program, self.sheet);
        let phases = action.phases.iter().map(|&id| &program[id]);
        let phases = phases.filter(|it| sheet.is_live(it.rule) && sheet.knows(it.rule));
        let phases = listed(phases.map(|phase| capitalised(&spaced(&phase.title))), "or");
        let interrupt = (program.handlers.iter().filter(|_| action.interrupts.is_some())).find(
            |it| matches!(it.reaction, Reaction::Interrupt(id) if program[id].rule == action.rule),
        );
        let subject = action.subject.as_ref().map(|subject| match subject.kind {
            Some(kind) if program[kind].unique => self.kind(kind),
            Some(kind) => with_article(&self.kind(kind)),
            None => "a unit".to_owned(),
        });
        let parts = [
            action.by.as_ref().map(|sides| format!("{} only", self.of(sides))),
            subject.map(|subject| match self.names.get(&SUBJECT) {
                Some(name) if name.rsplit(' ').next() != subject.rsplit(' ').next() => {
                    format!("with {subject} ({name})")
                }
                _ => format!("with {subject}"),
            }),
            (!phases.is_empty()).then(|| format!("in {phases}")),
            interrupt.map(|handler| self.occasion(handler).0),
            action.is_secret.then(|| "ordered in secret".to_owned()),
        ];
        capitalised(&parts.into_iter().flatten().collect::<Vec<_>>().join(" · "))
    }

    pub fn offer(&self, action: &Action) -> Vec<Step> {
        let read = |clause: &Clause| {
            let (Clause::Let(_, expr) | Clause::Requires { condition: expr, .. }) = clause else {
                return None;
            };
            Some(Stmt { act: Act::Evaluate(expr.clone()), span: expr.span })
        };
        let picked = action.picks().flat_map(|pick| pick.valid.iter().chain([&pick.candidates]));
        let picked = picked.map(|it| Stmt { act: Act::Evaluate(it.clone()), span: it.span });
        let code: Vec<Stmt> =
            action.offer.iter().filter_map(read).chain(picked).chain(action.body.clone()).collect();
        let line = |clause: &Clause| match clause {
            Clause::Let(_, Expr { op: Op::Builtin(Builtin::Occasion(_), _), .. }) => None,
            Clause::Let(local, value) => {
                let name = local_words(&self.written_name(*local, &code)?, &value.ty);
                Some(format!("take {name} to be {}", self.of(value)))
            }
            Clause::Requires { condition, .. } => {
                Some(format!("only if {}", self.proviso(condition)?))
            }
            Clause::Pick(pick) => {
                Some(format!("choose {}: {}", self.names.get(&pick.local)?, self.pick(pick)))
            }
        };
        action.offer.iter().filter_map(line).map(Step::plain).collect()
    }

    pub fn changes(&self, modifier: &Modifier) -> String {
        let words = self.naming(LocalId(0), "the unit");
        let change = |(field, new): &(FieldId, Expr)| {
            let name = self.term(self.program[*field].rule);
            format!("its {name} counts as {}", words.naming(LocalId(1), name.clone()).of(new))
        };
        let changes = listed(modifier.changes.iter().map(change), "and");
        match words.proviso(&modifier.when) {
            Some(when) => format!("While {when}, {changes}"),
            None => format!("For every unit, {changes}"),
        }
    }

    pub fn movement(&self, movement: &Movement) -> Vec<Step> {
        let names = match self.program.is_on_table() {
            true => ["the unit", "the ground", "the other unit"],
            false => ["the unit", "the origin", "the destination"],
        };
        let words =
            (0..).zip(names).fold(self.clone(), |it, (id, name)| it.naming(LocalId(id), name));
        let cost = match self.program.is_on_table() {
            true => format!(
                "in an area, count this percentage of the distance: {}",
                words.of(&movement.cost)
            ),
            false if movement.pricing() == Pricing::Fractional => {
                format!("a step costs {}", words.of(&movement.cost))
            }
            false => format!("a step costs {}, and at least 1", words.of(&movement.cost)),
        };
        let lines = [
            ("crossing a line costs", &movement.tolls),
            ("the way is blocked if", &movement.blocked),
            ("the move ends if", &movement.stops),
        ];
        let words = &words;
        let lines = lines.into_iter().flat_map(|(lead, exprs)| {
            let possible = exprs.iter().filter(|it| words.fold(it) != Some(0));
            possible.map(move |it| format!("{lead} {}", words.of(it)))
        });
        [cost].into_iter().chain(lines).map(Step::plain).collect()
    }
}
