//! What a lesson gives.

use std::sync::Arc;

use scn_engine::{Fault, Rules};
use scn_ir::Program;
use serde::{Deserialize, Serialize};

use crate::coach::Coach;
use crate::memory::Memory;
use crate::probe::{compile_with, refusal, refused_lines};
use crate::vocabulary::{Helpers, unused_name};
use crate::{describing, writing};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Learned {
    /// The doctrines, which are all that there is to the bots.
    pub source: String,
    /// One for each pupil that has anything to decide. Sides that are alike share a doctrine.
    pub plans: Vec<Plan>,
    pub games: u64,
    /// About how many games with these bots make one unit of a budget.
    pub games_per_unit: f64,
    pub curve: Vec<Stage>,
    pub levelled_off: bool,
    /// The same bots after a third of the lesson, under other names.
    pub early: Option<Box<Learned>>,
    pub(crate) memories: Vec<Memory>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub side: String,
    pub doctrine: String,
    pub sentences: Vec<String>,
}

/// A stretch of the lesson.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    /// Played by its end.
    pub games: u64,
    /// Each side that learns, and the share of the stage's games that it won.
    pub wins: Vec<(String, f64)>,
    /// The most that a side gained in it, as a share of a win, against the others as they then were.
    pub change: f64,
}

impl Learned {
    /// `stage` ends the name of each doctrine.
    pub(crate) fn write(
        program: &Program,
        helpers: &Helpers,
        coaches: &[Coach<'_>],
        stage: &str,
    ) -> Self {
        let (mut learned, mut names, mut doctrines) = (Self::default(), Vec::new(), Vec::new());
        for coach in coaches {
            let sides = &coach.book.sides;
            let team = program
                .teams
                .iter()
                .find(|team| team.secret.is_none() && team.sides.contains(&sides[0]));
            let whose = match sides[..] {
                [side] => program.side_name(side),
                _ => team.map_or("", |team| &team.name),
            };
            let name = unused_name(program, &format!("{whose}{stage}"), &names);
            let sentences = describing::sentences(program, coach);
            doctrines.push(writing::doctrine(program, coach, &name, &sentences));
            learned.plans.extend(sides.iter().map(|&side| Plan {
                side: program.side_name(side).to_owned(),
                doctrine: name.clone(),
                sentences: sentences.clone(),
            }));
            learned.memories.push(Memory::of(program, coach));
            names.push(name);
        }
        let doctrines = doctrines.join("\n");
        learned.source = sound_part(program, helpers.definitions(program, &doctrines) + &doctrines);
        learned
    }

    /// The rules with these doctrines as one more of their sources. They must be the rules that the
    /// lesson had, or those under other options.
    pub fn attach(&self, rules: &Rules) -> Result<Arc<Rules>, Fault> {
        let mut compilation = compile_with(&rules.program, &self.source);
        let program = compilation.program.take().ok_or_else(|| refusal(&compilation))?;
        Rules::new(Arc::new(program), rules.options.clone())
    }
}

/// A condition was tried on any unit, but in an action's line the unit has that action's kind, which
/// the condition may not take. Such a line is left out.
fn sound_part(program: &Program, source: String) -> String {
    let refused = refused_lines(&compile_with(program, &source));
    let is_refused =
        |index: usize, line: &str| refused.contains(&index) && line.starts_with("  prefer ");
    let lines = source.split_inclusive('\n').enumerate();
    lines.filter(|&(index, line)| !is_refused(index, line)).map(|(_, line)| line).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_line_whose_condition_does_not_fit_its_actions_unit_is_left_out() {
        let rules = scn_testing::compile(
            r#"scenario "Crews"
            side Crew
            unit Hand
            unit Ship { planks: int }
            define is_sound(ship: Ship) = ship.planks > 0
            turn { day }
            phase day { for hand in Hand { Crew may act with hand } }
            action "Row" with hand: Hand { nothing }
            victory { ending "Dusk" after 1 turns }"#,
        );
        let sound = "learned doctrine D for Crew {\n  prefer \"Row\" by 2\n";
        let source = format!("{sound}  prefer \"Row\" by 9 when is_sound(hand)\n}}\n");
        assert_eq!(super::sound_part(&rules.program, source), format!("{sound}}}\n"));
    }
}
