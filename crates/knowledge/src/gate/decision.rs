//! A decision as one reader knows it: all of it if it is theirs, and otherwise what they see taken.

use scn_bytecode::sides::{REFEREE, Reader};
use scn_ir::*;
use scn_machine::Runtime;
use scn_machine::state::{Asked, Viewpoint};

use super::state::KnownState;

pub struct KnownDecision<'a> {
    asked: Asked<'a>,
    /// With the lists that the options hold.
    pub state: KnownState<'a>,
}

/// An option that the reader may take, or sees taken.
pub struct KnownOption<'a> {
    pub order: Order<'a>,
    pub values: Vec<(&'a Type, i64)>,
    pub is_narrated: bool,
}

pub enum Order<'a> {
    Pass,
    /// Its name, and the name of each pick.
    Action(&'a str, Vec<&'a str>),
    /// To this question.
    Answer(&'a str),
}

impl<'a> KnownDecision<'a> {
    /// As the seat that makes it knows it.
    pub fn own(asked: Asked<'a>) -> Self {
        Self::seen_from(asked, asked.viewpoint())
    }

    pub fn seen_from(asked: Asked<'a>, viewpoint: Viewpoint) -> Self {
        let lists = &asked.context.options.lists;
        Self { asked, state: KnownState::new(asked.rules, asked.world, viewpoint, lists) }
    }

    /// The first decision that waits for a reader, and the phase that the reader takes the game to
    /// be in. The referee reads anyone's decision.
    pub fn waiting_for(game: &'a Runtime, reader: Reader) -> (Option<Self>, Option<PhaseId>) {
        let (world, program) = (&game.state.world, &game.rules.program);
        let viewpoint = world.viewpoint(reader);
        let is_theirs =
            |asked: &Asked<'_>| reader == Reader::Referee || asked.viewpoint() == viewpoint;
        let (asked, phase) = game.all_asked().find(|(asked, _)| is_theirs(asked)).unzip();
        let index = phase.unwrap_or(world.phase) as usize;
        let phase = program
            .phases
            .get(index)
            .filter(|it| world.knows_rule(&game.rules, viewpoint, it.rule));
        (asked.map(Self::own), phase.map(|_| PhaseId::new(index)))
    }

    pub fn side(&self) -> SideId {
        SideId(self.asked.question.side.into())
    }

    /// The unit that acts, or what the question is about.
    pub fn subject(&self) -> Option<(&'a Type, i64)> {
        self.asked.subject().filter(|&it| !is_veiled(self.asked, it, self.state.viewpoint))
    }

    fn is_own(&self) -> bool {
        self.state.viewpoint.mask & (REFEREE | 1 << self.asked.question.side) != 0
    }

    /// What is asked, if this is the reader's own question.
    pub fn question(&self) -> Option<&'a Question> {
        self.asked.question.asked.filter(|_| self.is_own()).map(|id| &self.asked.rules.program[id])
    }

    /// If the reader is offered an interrupt: its name, that of the event, and the event's values.
    pub fn interrupt(&self) -> Option<(&'a str, &'a str, impl Iterator<Item = (&'a Type, i64)>)> {
        let (program, options) = (&self.asked.rules.program, &self.asked.context.options);
        let action = &program[options.interrupt.filter(|_| self.is_own())?];
        let event = &program[action.interrupts?];
        let values = event.parameters.iter().zip(&options.occasion).map(|(it, &raw)| (&it.ty, raw));
        Some((program.name(action.rule), program.name(event.rule), values))
    }

    pub fn options(&self) -> impl Iterator<Item = KnownOption<'a>> {
        (0..self.asked.context.options.entries.len()).filter_map(|index| self.option(index))
    }

    pub fn option(&self, index: usize) -> Option<KnownOption<'a>> {
        let (asked, program) = (self.asked, &self.asked.rules.program);
        is_witnessed(asked, index, self.state.viewpoint).then_some(())?;
        let is_told = |value: &(&Type, i64)| !is_veiled(asked, *value, self.state.viewpoint);
        let (order, is_quiet) = match asked.topic(index) {
            Topic::Pass => (Order::Pass, true),
            Topic::Action(id) => {
                let picks =
                    program[id].picks().zip(asked.values(index)).filter(|it| is_told(&it.1));
                let picks = picks.map(|(pick, _)| pick.parameter.name.as_str());
                (
                    Order::Action(program.name(program[id].rule), picks.collect()),
                    program[id].is_quiet,
                )
            }
            Topic::Answer(id) => (Order::Answer(&program[id].prompt), program[id].quiet),
        };
        Some(KnownOption {
            order,
            values: asked.values(index).filter(is_told).collect(),
            is_narrated: !is_quiet,
        })
    }
}

/// Whether a value of an order is kept from a reader who sees the order. Only its own side knows
/// which cards an order names; the others learn that from what is done with them.
pub fn is_veiled(asked: Asked<'_>, (ty, value): (&Type, i64), viewpoint: Viewpoint) -> bool {
    let is_card = |kind: &i64| asked.rules.program.card(*kind).is_some();
    let names_cards = match ty.element() {
        Some(element) => {
            *element == Type::Kind && asked.context.options.lists.get(value).iter().any(is_card)
        }
        None => *ty == Type::Kind && is_card(&value),
    };
    names_cards && viewpoint.mask & (REFEREE | 1 << asked.question.side) == 0
}

/// Whether a reader would see this option being taken. Nobody else sees a pass, a secret
/// action, or an order that names a unit which they cannot see.
pub fn is_witnessed(asked: Asked<'_>, index: usize, viewpoint: Viewpoint) -> bool {
    if viewpoint.mask & (REFEREE | 1 << asked.question.side) != 0 {
        return true;
    }
    let program = &asked.rules.program;
    let audience = match asked.topic(index) {
        Topic::Pass => 0,
        Topic::Action(action) if program[action].is_secret => 0,
        Topic::Action(action) => program[program[action].rule]
            .secret
            .map_or(!0, |secret| asked.world.knowers[secret.index()]),
        Topic::Answer(_) => !0,
    };
    let sees = |unit: &i64| *unit == NONE || asked.world.handle(viewpoint, *unit).is_some();
    let is_seen = |(ty, value): (&Type, i64)| match ty {
        Type::Unit => sees(&value),
        Type::List(element) if **element == Type::Unit => {
            asked.context.options.lists.get(value).iter().all(sees)
        }
        _ => true,
    };
    viewpoint.mask & audience & asked.context.manner.audience != 0
        && asked.values(index).chain(asked.subject()).all(is_seen)
}
