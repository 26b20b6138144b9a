//! A scenario's phases, events and triggers, and what sets off what.

mod dot;
mod outline;
mod svg;

use std::collections::BTreeSet;

use scn_ir::*;

use crate::scenario::Scenario;
use crate::settings::Switches;
use crate::survey::{Facts, survey};

/// Only what a game may reach is in it, so the unused parts of a pack are not.
pub struct Chart {
    title: String,
    /// Set-up, the turn and the phases, in the order of play.
    phases: Vec<Card>,
    /// The events and the endings.
    events: Vec<Card>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Topic {
    Setup,
    Turn,
    Phase(PhaseId),
    Event(EventId),
    Endings,
}

struct Card {
    topic: Topic,
    /// The first is its heading.
    rows: Vec<Line>,
}

struct Line {
    /// What sort of rule it is, such as `action`.
    word: &'static str,
    name: String,
    /// The cards that it sets off, each with a name.
    leads: Vec<(Topic, String)>,
}

impl Chart {
    /// With the options in `fixed` at those values, and the others at any.
    pub fn of(program: &Program, fixed: &[(OptionId, i64)]) -> Self {
        let no_files = BTreeSet::new();
        let scenario = Scenario::new(program, &no_files);
        let survey = survey(&scenario, Switches::new(program, fixed).ranges(None), None);
        let charter = Charter { scenario: &scenario, program, facts: &survey.facts };
        Self { title: program.title.clone(), phases: charter.phases(), events: charter.events() }
    }

    fn cards(&self) -> impl Iterator<Item = &Card> {
        self.phases.iter().chain(&self.events)
    }
}

struct Charter<'a> {
    scenario: &'a Scenario<'a>,
    program: &'a Program,
    facts: &'a Facts,
}

impl<'a> Charter<'a> {
    fn is_live(&self, rule: RuleId) -> bool {
        self.facts.live.contains(&rule)
    }

    fn title(&self, rule: RuleId) -> String {
        format!("\"{}\"", self.program.name(rule))
    }

    fn phases(&self) -> Vec<Card> {
        let program = self.program;
        let setup = self.line("", "Set-up", program.setup.iter().flatten());
        let steps = program.turn.iter().map(|call| Link::Plays(call.phase));
        let [start, end] =
            [Happening::TurnStart, Happening::TurnEnd].map(|it| Link::Raises(it.id()));
        let steps = [start].into_iter().chain(steps).chain([end]).filter_map(|it| self.lead(it));
        let step = |lead| Line { word: "", name: String::new(), leads: vec![lead] };
        let turn = [self.line("", "Each turn", [])].into_iter().chain(steps.map(step));
        // Each phase stands after the card that first plays it.
        let mut waiting = vec![
            Card { topic: Topic::Turn, rows: turn.collect() },
            Card { topic: Topic::Setup, rows: vec![setup] },
        ];
        let (mut cards, mut seen) = (Vec::new(), BTreeSet::new());
        let mut rest = (0..program.phases.len())
            .map(PhaseId::new)
            .filter(|&it| self.is_live(program[it].rule));
        loop {
            let other = || rest.find(|&phase| seen.insert(phase)).map(|phase| self.phase(phase));
            let Some(card) = waiting.pop().or_else(other) else { return cards };
            let played =
                card.rows.iter().flat_map(|row| &row.leads).filter_map(|lead| match lead.0 {
                    Topic::Phase(phase) if seen.insert(phase) => Some(self.phase(phase)),
                    _ => None,
                });
            waiting.extend(played.collect::<Vec<_>>().into_iter().rev());
            cards.push(card);
        }
    }

    fn phase(&self, id: PhaseId) -> Card {
        let (program, phase) = (self.program, &self.program[id]);
        let is_offered = |action: &&Action| {
            let mut offers = self.facts.offers.iter();
            let is_here = |phase| phase == Some(id) || action.phases.contains(&id);
            self.is_live(action.rule)
                && !program.is_switched_off(action, &[])
                && offers.any(|offer| is_here(offer.phase) && offer.includes(action, self.scenario))
        };
        let actions = program.actions.iter().filter(is_offered);
        let actions = actions.map(|it| self.line("action", &self.title(it.rule), &it.body));
        let heading = self.line("phase", program.name(phase.rule), &phase.body);
        Card { topic: Topic::Phase(id), rows: [heading].into_iter().chain(actions).collect() }
    }

    fn events(&self) -> Vec<Card> {
        let program = self.program;
        let events = (0..program.events.len()).map(EventId::new).filter(|&it| self.is_shown(it));
        let card = |id: EventId| {
            let heading = self.line("event", program.name(program[id].rule), &program[id].body);
            let mut handlers: Vec<&Handler> = self.handlers(id).collect();
            handlers.sort_by_key(|it| (!it.before, std::cmp::Reverse(it.priority)));
            let rows = [heading].into_iter().chain(handlers.into_iter().map(|it| self.handler(it)));
            Card { topic: Topic::Event(id), rows: rows.collect() }
        };
        let endings = program.endings.iter().filter(|ending| self.is_live(ending.rule));
        let endings = endings.map(|ending| self.line("ending", &self.title(ending.rule), []));
        let mut heading = self.line("", "The end", []);
        let last = [Happening::GameEnd, Happening::Won, Happening::Lost];
        heading.leads.extend(last.iter().filter_map(|it| self.lead(Link::Raises(it.id()))));
        let endings =
            Card { topic: Topic::Endings, rows: [heading].into_iter().chain(endings).collect() };
        let (late, early): (Vec<_>, Vec<_>) =
            events.partition(|&id| last.iter().any(|it| it.id() == id));
        early.into_iter().map(card).chain([endings]).chain(late.into_iter().map(card)).collect()
    }

    fn handlers(&self, event: EventId) -> impl Iterator<Item = &'a Handler> {
        self.program.handlers.iter().filter(move |it| it.event == event && self.is_live(it.rule))
    }

    /// A built-in event or a track that nothing waits for would only crowd the chart.
    fn is_shown(&self, id: EventId) -> bool {
        let event = &self.program[id];
        self.is_live(event.rule) && (!event.body.is_empty() || self.handlers(id).next().is_some())
    }

    fn handler(&self, handler: &'a Handler) -> Line {
        let word = match handler.reaction {
            Reaction::Points { .. } => "points",
            Reaction::RandomEvent(_) => "random event",
            Reaction::Interrupt(_) => "interrupt",
            Reaction::Block(_) if handler.before => "before",
            Reaction::Block(_) => "on",
        };
        let event = self.program.name(self.program[handler.event].rule);
        let name = self.program.name(handler.rule);
        // A handler with no name is called after its event and its place.
        let is_placed = name.starts_with(&format!("{word} {event} ("));
        let name =
            if is_placed { name[word.len() + 1..].to_owned() } else { self.title(handler.rule) };
        self.line(word, &name, self.scenario.statements(handler))
    }

    fn line(
        &self,
        word: &'static str,
        name: &str,
        block: impl IntoIterator<Item = &'a Stmt>,
    ) -> Line {
        let mut links: Vec<Link> = self.scenario.links(block).collect();
        // What a timer does later is put down to the rule that sets it.
        let mut next = 0;
        while let Some(&link) = links.get(next) {
            next += 1;
            let Link::SetsTimer(timer) = link else { continue };
            for later in self.scenario.links(&self.program[timer].closure.body) {
                if !links.contains(&later) {
                    links.push(later);
                }
            }
        }
        let leads = links.into_iter().filter_map(|link| self.lead(link)).collect();
        Line { word, name: name.to_owned(), leads }
    }

    fn lead(&self, link: Link) -> Option<(Topic, String)> {
        let program = self.program;
        let (topic, rule) = match link {
            Link::Raises(id) if self.is_shown(id) => (Topic::Event(id), program[id].rule),
            Link::Plays(id) => (Topic::Phase(id), program[id].rule),
            Link::Ends(id) => (Topic::Endings, program[id].rule),
            _ => return None,
        };
        let name = program.name(rule);
        let name =
            if topic == Topic::Endings { format!("end \"{name}\"") } else { name.to_owned() };
        self.is_live(rule).then_some((topic, name))
    }
}

impl Line {
    fn label(&self) -> String {
        format!("{} {}", self.word, self.name).trim().to_owned()
    }

    /// "→ hit, removed", or nothing.
    fn sequel(&self) -> String {
        let names: Vec<&str> = self.leads.iter().map(|(_, name)| name.as_str()).collect();
        if names.is_empty() { String::new() } else { format!("→ {}", names.join(", ")) }
    }
}
