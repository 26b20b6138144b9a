//! Why a game came out as it did.

use schemars::JsonSchema;
use scn_diagnostic::join_and;
use scn_ir::*;
use scn_machine::Outcome;
use serde::Serialize;
use ts_rs::TS;

use crate::gate::{KnownCourse, KnownState};
use crate::progress::{SourceView, measure, sources};

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema, TS)]
pub struct Account {
    /// Why the game ended, and then how its winners were found. Each is a sentence or a few.
    pub reasons: Vec<String>,
    /// For each player, in the order of the result's scores. Empty where no rule gives points.
    pub sources: Vec<PlayerSources>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct PlayerSources {
    pub player: String,
    pub sources: Vec<SourceView>,
}

/// None until the game is over.
pub fn account(state: &KnownState<'_>) -> Option<Account> {
    let (outcome, program) = (state.outcome()?, state.program());
    let ending = &program[outcome.ending];
    let goals = &KnownCourse::of(state).commentary().goals.goals;
    let verdicts = |decides_winner: bool| {
        let own = goals.iter().filter(move |it| {
            it.decides_winner == decides_winner && it.endings.contains(&outcome.ending)
        });
        own.flat_map(|goal| measure(state, goal, Some(state))).filter_map(|it| it.verdict(state))
    };
    let mut reasons = Vec::new();
    if ending.after_turns.is_some() {
        reasons.push(format!("Turn {} was the last.", outcome.turns()));
    }
    reasons.extend(words_of(&program, ending.rule));
    reasons.extend(verdicts(false));
    if reasons.is_empty() {
        reasons.push(format!("It ended in turn {}.", outcome.turns()));
    }
    let decided = reasons.len();
    reasons.extend(verdicts(true));
    if program.knows(ending.rule) {
        let is_explained = reasons.len() > decided;
        // The author's words for the ending often say who wins it.
        let is_said = |it: &String| {
            it.split(|c: char| !c.is_alphabetic()).any(|word| word == "win" || word == "wins")
        };
        if !reasons.iter().any(is_said) {
            reasons.extend(how_it_was_decided(&program, outcome, is_explained));
        }
    }
    let of_player = |side: SideId| {
        let own = outcome.credits().filter(|credit| credit.0 == side);
        sources(state, own.map(|(_, rule, points)| (rule, points)).collect(), false)
    };
    let players =
        outcome.standings().filter(|_| program.keeps_score() || outcome.credits().next().is_some());
    let sources =
        players.map(|it| PlayerSources { player: it.name.to_owned(), sources: of_player(it.side) });
    Some(Account { reasons, sources: sources.collect() })
}

/// The first paragraph of a rule's words, on one line.
fn words_of(program: &KnownProgram, rule: RuleId) -> Option<String> {
    let first = program[rule].doc.split("\n\n").next().unwrap_or_default().replace('`', "");
    Some(first.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|it| !it.is_empty())
}

fn how_it_was_decided(
    program: &KnownProgram,
    outcome: Outcome<'_>,
    is_explained: bool,
) -> Vec<String> {
    let winners = join_and(outcome.standings().filter(|it| it.won).map(|it| it.title));
    let of_class = |class: RuleClass| {
        let rules = (0..program.rules.len()).map(RuleId::new);
        rules.filter(move |&it| program[it].class == class && program.knows(it))
    };
    let words =
        |class| of_class(class).filter_map(|rule| words_of(program, rule)).collect::<Vec<_>>();
    let by_the_rule = |what: &str| match winners.is_empty() {
        true => vec![format!("By {what}, nobody wins.")],
        false => vec![format!("By {what}, the win goes to {winners}.")],
    };
    // The reader may not know the rule that decides, so the result itself must bear each claim out.
    let best = outcome.standings().map(|it| it.score).max();
    let is_by_points = outcome.standings().all(|it| it.won == (Some(it.score) == best));
    let is_level = outcome.standings().all(|it| Some(it.score) == best && !it.won);
    match (&program[outcome.ending].won_by, &program.winner) {
        (Some(_), _) if is_explained => Vec::new(),
        (Some(Expr { op: Op::List(sides), .. }), _) if sides.is_empty() => {
            vec!["This ending is a draw.".to_owned()]
        }
        (Some(_), _) => by_the_rule("this ending"),
        (None, Some(_)) if !words(RuleClass::Winner).is_empty() => words(RuleClass::Winner),
        (None, Some(_)) => by_the_rule("the rule for winning"),
        (None, None) if !program.grades.is_empty() => {
            [words(RuleClass::Grades), by_the_rule("the grades")].concat()
        }
        (None, None) if !program.keeps_score() => by_the_rule("this ending"),
        (None, None) if is_level => vec!["The points are level, so it is a draw.".to_owned()],
        (None, None) if is_by_points => vec!["The most points win.".to_owned()],
        (None, None) => by_the_rule("a secret rule"),
    }
}
