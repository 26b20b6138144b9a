//! A decision that is waiting.

use scn_bytecode::Rules;
use scn_ir::*;

use super::thread::{Context, Question};
use super::unit::Viewpoint;
use super::world::World;

#[derive(Clone, Copy)]
pub struct Asked<'a> {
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
    pub fn viewpoint(self) -> Viewpoint {
        self.world.seat_viewpoint(self.world.players[usize::from(self.question.side)].into())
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
}
