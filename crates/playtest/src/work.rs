//! The unit that search's budgets are counted in. It follows time roughly, and unlike time it is
//! the same on every machine. A die is 1.

use scn_engine::Game;
use scn_ir::{Program, Topic};

use crate::Lineup;

/// What a decision costs before its options and its units are counted.
const DECISION: u64 = 16;

/// What each step of a game costs, with these bots deciding.
#[derive(Clone, Debug)]
pub struct Tariff {
    /// By side and then by topic: how many lines its longest doctrine weighs for an option.
    lines: Vec<Vec<u64>>,
}

impl Tariff {
    pub fn new(lineup: &Lineup) -> Self {
        let program = &*lineup.rules().program;
        let topics = 1 + program.actions.len() + program.questions.len();
        let lines_of = |side| {
            let mut most = vec![0; topics];
            for &doctrine in lineup.doctrines(side) {
                let mut lines = vec![0; topics];
                let parts = program[doctrine].lineage.iter().map(|&part| &program[part]);
                for line in parts.flat_map(|part| &part.preferences) {
                    lines[index_of(program, line.topic)] += 1;
                }
                most.iter_mut().zip(lines).for_each(|(most, lines)| *most = lines.max(*most));
            }
            most
        };
        Self { lines: (0..program.sides.len()).map(scn_ir::SideId::new).map(lines_of).collect() }
    }

    /// For choosing and taking the step that the game waits for.
    pub fn of(&self, game: &Game) -> u64 {
        let Some(asked) = game.asked() else { return 1 };
        let (program, lines) =
            (&asked.rules.program, &self.lines[usize::from(asked.question.side)]);
        let options = asked.context.options.entries.iter();
        let weighing: u64 = options.map(|it| 1 + lines[index_of(program, it.topic)]).sum();
        DECISION + asked.world.numberings[0].roster.len() as u64 + weighing
    }
}

fn index_of(program: &Program, topic: Topic) -> usize {
    match topic {
        Topic::Pass => 0,
        Topic::Action(action) => 1 + action.index(),
        Topic::Answer(question) => 1 + program.actions.len() + question.index(),
    }
}
