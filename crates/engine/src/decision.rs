//! The pending decision: its options by name, and who sees it made.

use scn_diagnostic::plural;
use scn_ir::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::game::Game;
use crate::naming::{Namer, with_values};
use crate::rules::Rules;
use crate::state::{Context, Eyes, Pending, Question, REFEREE, World};
use crate::values::{Codec, type_word};

/// An option by name and value. A unit is given by the deciding seat's handle for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    Pass,
    /// The action's name, and a value for each of its picks.
    Action(String, Vec<Value>),
    Answer(Value),
}

/// A decision as the seat that makes it is shown it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Decision {
    pub side: String,
    pub prompt: String,
    /// The unit that acts, or that the question is about.
    pub unit: Option<u32>,
    /// For a question, the type of its answers.
    pub answer: Option<String>,
    /// For an interrupt, its action's name.
    pub interrupt: Option<String>,
    /// An open pick also takes values that are not listed.
    pub options: Vec<Offer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Offer {
    pub label: String,
    pub choice: Choice,
}

#[derive(Clone, Copy)]
pub(crate) struct Asked<'a> {
    pub rules: &'a Rules,
    pub world: &'a World,
    pub context: &'a Context,
    pub question: Question,
}

impl<'a> Asked<'a> {
    pub fn side_name(self) -> &'a str {
        self.rules.program.side_name(SideId(self.question.side.into()))
    }

    /// The deciding seat's.
    pub fn eyes(self) -> Eyes {
        self.world.seat_eyes(self.world.players[usize::from(self.question.side)].into())
    }

    pub fn topic(self, index: usize) -> Topic {
        self.context.options.get(index).map_or(Topic::Pass, |(topic, _)| topic)
    }

    pub fn values(self, index: usize) -> impl Iterator<Item = (&'a Type, i64)> {
        let (topic, values) = self.context.options.get(index).unwrap_or((Topic::Pass, &[]));
        self.rules.program.argument_types(topic).zip(values.iter().copied())
    }

    /// The unit that acts, or what the question is about.
    pub fn subject(self) -> Option<(&'a Type, i64)> {
        let ty = match self.question.asked {
            Some(question) => self.rules.program[question].about.as_ref(),
            None => (self.question.subject != NONE).then_some(&Type::Unit),
        };
        ty.map(|ty| (ty, self.question.subject))
    }

    /// Whether a reader would see this option being taken. Nobody else sees a pass, a secret
    /// action, or an order that names a unit which they cannot see.
    pub fn is_witnessed(self, index: usize, eyes: Eyes) -> bool {
        if eyes.mask & (REFEREE | 1 << self.question.side) != 0 {
            return true;
        }
        let program = &self.rules.program;
        let audience = match self.topic(index) {
            Topic::Pass => 0,
            Topic::Action(action) if program[action].is_secret => 0,
            Topic::Action(action) => program[program[action].rule]
                .secret
                .map_or(!0, |secret| self.world.knowers[secret.index()]),
            Topic::Answer(_) => !0,
        };
        let sees = |unit: &i64| *unit == NONE || self.world.handle(eyes, *unit).is_some();
        let is_seen = |(ty, value): (&Type, i64)| match ty {
            Type::Unit => sees(&value),
            Type::List(element) if **element == Type::Unit => {
                self.context.options.lists.get(value).iter().all(sees)
            }
            _ => true,
        };
        eyes.mask & audience & self.context.manner.audience != 0
            && self.values(index).chain(self.subject()).all(is_seen)
    }

    pub fn is_narrated(self, index: usize) -> bool {
        match self.topic(index) {
            Topic::Pass => false,
            Topic::Action(action) => !self.rules.program[action].is_quiet,
            Topic::Answer(question) => !self.rules.program[question].quiet,
        }
    }

    /// "Red, Archer #3: Shoot (Spearman #7)".
    pub fn narrate(self, index: usize, namer: &Namer<'_>) -> String {
        let order = match self.topic(index) {
            Topic::Answer(question) => with_values(
                &self.rules.program[question].prompt,
                [self.label(index, namer)].into_iter(),
            ),
            _ => self.label(index, namer),
        };
        format!("{}: {order}", self.who(namer))
    }

    fn who(self, namer: &Namer<'_>) -> String {
        let side = namer.show(&Type::Side, self.question.side.into());
        self.subject()
            .map_or(side.clone(), |(ty, subject)| format!("{side}, {}", namer.show(ty, subject)))
    }

    pub fn label(self, index: usize, namer: &Namer<'_>) -> String {
        let action = match self.topic(index) {
            Topic::Pass => return "Pass".to_owned(),
            Topic::Answer(_) => {
                return self.values(index).map(|(ty, value)| namer.show(ty, value)).collect();
            }
            Topic::Action(action) => &self.rules.program[action],
        };
        let (mut words, mut followers) = (Vec::new(), 0);
        for (pick, (ty, value)) in action.picks().zip(self.values(index)) {
            let group = (ty.element() == Some(&Type::Unit)).then(|| namer.lists.get(value));
            match group {
                // A group that the subject leads is told by its size.
                Some(group) if group.contains(&self.question.subject) => {
                    followers += group.len() - 1
                }
                // A name says what it is, but a number or a yes does not.
                _ if ty.is_optional() || ty.is_list() => words.push(namer.show(ty, value)),
                _ => words.push(format!(
                    "{} {}",
                    pick.parameter.name.replace('_', " "),
                    namer.show(ty, value)
                )),
            }
        }
        let order = with_values(self.rules.program.name(action.rule), words.into_iter());
        if followers == 0 { order } else { format!("{order}, with {}", plural(followers, "other")) }
    }

    pub fn encoded(self, index: usize, codec: Codec<'a>) -> impl Iterator<Item = Value> {
        self.values(index).map(move |(ty, value)| match ty.element() {
            Some(element) => codec.encode_list(
                self.world,
                element,
                self.context.options.lists.get(value).iter().copied(),
            ),
            None => codec.encode(self.world, ty, value),
        })
    }

    pub fn choice(self, index: usize) -> Choice {
        let (program, codec) =
            (&self.rules.program, Codec { rules: self.rules, eyes: Some(self.eyes()) });
        let mut values = self.encoded(index, codec);
        match self.topic(index) {
            Topic::Pass => Choice::Pass,
            Topic::Action(action) => {
                Choice::Action(program.name(program[action].rule).to_owned(), values.collect())
            }
            Topic::Answer(_) => Choice::Answer(values.next().unwrap_or_default()),
        }
    }

    /// The event that an interrupt is offered at, in words.
    fn occasion(self, namer: &Namer<'_>) -> Option<String> {
        let (program, options) = (&self.rules.program, &self.context.options);
        let event = &program[program[options.interrupt?].interrupts?];
        let values = event.parameters.iter().zip(&options.occasion);
        let words = values.map(|(parameter, &value)| namer.show(&parameter.ty, value));
        Some(with_values(&program.name(event.rule).replace('_', " "), words))
    }

    pub fn describe(self) -> Decision {
        let namer = Namer::new(self.rules, self.world, self.eyes(), &self.context.options.lists);
        let what = match (self.question.asked, self.occasion(&namer)) {
            (Some(question), _) => self.rules.program[question].prompt.clone(),
            (None, Some(occasion)) => format!("You may interrupt: {occasion}"),
            (None, None) => "Your move".to_owned(),
        };
        let options = (0..self.context.options.entries.len())
            .map(|index| Offer { label: self.label(index, &namer), choice: self.choice(index) });
        let program = &self.rules.program;
        let unit = self.subject().filter(|(ty, _)| **ty == Type::Unit);
        Decision {
            unit: unit.and_then(|(_, unit)| self.world.handle(self.eyes(), unit)),
            answer: self.question.asked.map(|question| type_word(&program[question].answer)),
            interrupt: (self.context.options.interrupt)
                .map(|action| program.name(program[action].rule).to_owned()),
            side: self.side_name().to_owned(),
            prompt: format!("{}: {what}", self.who(&namer)),
            options: options.collect(),
        }
    }
}

impl Game {
    pub(crate) fn asked(&self) -> Option<Asked<'_>> {
        let (world, context) = (&self.state.world, &self.state.thread.context);
        match context.pending {
            Pending::Decision(question) if !world.is_over => {
                Some(Asked { rules: &self.rules, world, context, question })
            }
            _ => None,
        }
    }

    /// Every decision that is waiting, and the phase that it is in. The first is the game's step.
    pub(crate) fn all_asked(&self) -> impl Iterator<Item = (Asked<'_>, i64)> {
        let others = self.state.rounds.waiting().filter_map(|(context, phase)| {
            let Pending::Decision(question) = context.pending else { return None };
            Some((Asked { context, question, ..self.asked()? }, phase))
        });
        self.asked().map(|asked| (asked, self.state.world.phase)).into_iter().chain(others)
    }

    /// The seat and the side of each decision that is waiting. There is more than one only while
    /// sides act simultaneously.
    pub fn waiting(&self) -> impl Iterator<Item = (SideId, SideId)> {
        self.all_asked().map(|(asked, _)| {
            let side = asked.question.side;
            (SideId(asked.world.players[usize::from(side)].into()), SideId(side.into()))
        })
    }

    /// Makes the first decision that waits for this side or seat the game's step, if there is one.
    pub fn attend(&mut self, party: SideId) -> bool {
        let by_side = self.waiting().position(|(_, side)| side == party);
        let found = by_side.or_else(|| self.waiting().position(|(seat, _)| seat == party));
        if let Some(index) = found.and_then(|index| index.checked_sub(1)) {
            self.state.take_up_round(index);
        }
        found.is_some()
    }

    /// The deciding seat's, or with no decision the referee's.
    pub(crate) fn deciding_eyes(&self) -> Eyes {
        self.asked().map_or_else(Eyes::default, Asked::eyes)
    }

    /// The action that an option of the pending decision takes, if it takes one.
    pub fn action_of(&self, option: usize) -> Option<ActionId> {
        match self.state.thread.context.options.get(option)? {
            (Topic::Action(action), _) => Some(action),
            _ => None,
        }
    }

    /// Whether the pending decision is only about which unit goes next.
    pub fn is_choosing_order(&self) -> bool {
        let question = self.asked().and_then(|asked| asked.question.asked);
        question.map(|id| &self.rules.program[id]).is_some_and(|question| {
            question.quiet && question.answer == Type::Unit && question.about.is_none()
        })
    }

    /// The name of the interrupt that the pending decision offers, if it is one.
    pub fn interrupt(&self) -> Option<&str> {
        let program = &self.rules.program;
        Some(program.name(program[self.asked()?.context.options.interrupt?].rule))
    }

    /// The pending decision, as its seat sees it.
    pub fn decision(&self) -> Option<Decision> {
        self.asked().map(Asked::describe)
    }

    pub(crate) fn knows_rule(&self, eyes: Eyes, rule: RuleId) -> bool {
        self.rules.program[rule]
            .secret
            .is_none_or(|secret| self.state.world.knowers[secret.index()] & eyes.mask != 0)
    }
}
