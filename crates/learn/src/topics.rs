//! The things that a decision can be about, numbered as the bytecode numbers them.

use scn_ir::{ActionId, Program, QuestionId, Topic};

pub fn all(program: &Program) -> impl Iterator<Item = Topic> + use<> {
    let actions = (0..program.actions.len()).map(ActionId::new).map(Topic::Action);
    let questions = (0..program.questions.len()).map(QuestionId::new).map(Topic::Answer);
    [Topic::Pass].into_iter().chain(actions).chain(questions)
}

pub fn count(program: &Program) -> usize {
    1 + program.actions.len() + program.questions.len()
}

/// As a `prefer` line names it.
pub fn written(program: &Program, topic: Topic) -> String {
    let name = match topic {
        Topic::Pass => return "passing".to_owned(),
        Topic::Action(action) => program.name(program[action].rule),
        Topic::Answer(question) => &program[question].prompt,
    };
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
}

/// What a `prefer` line calls the unit that acts.
pub fn subject_name(program: &Program, topic: Topic) -> &str {
    match topic {
        Topic::Action(action) => program[action].subject.as_ref().map_or("subject", |it| &it.name),
        Topic::Pass | Topic::Answer(_) => "subject",
    }
}
