//! Endings with different winners that come true at the same moment, so that only the order in
//! which they are written decides the game.

use scn_diagnostic::{Code, Diagnostic};
use scn_engine::{Evaluation, Game, Progress};
use scn_ir::*;

/// An ending that is tested after each action, with functions that give its condition and winners.
struct Tested {
    rule: RuleId,
    holds: FunctionId,
    winners: FunctionId,
}

pub struct Rivals(Vec<Tested>);

impl Rivals {
    /// Adds to a program what is needed to ask a finished game about its endings.
    pub fn add_to(program: &mut Program, analysis: &Analysis) -> Self {
        let has_last_points = program.handlers.iter().any(|it| it.event == Happening::GameEnd.id());
        let mut tested = Vec::new();
        for ending in program.endings.clone().into_iter().filter(Ending::is_sudden) {
            let (Some(when), Some(won_by)) = (ending.when, ending.won_by) else { continue };
            // Points that are given as the game ends could make it true too late to count.
            if has_last_points && analysis.of_expr(program, &when).contains(Effects::READS_SCORES) {
                continue;
            }
            let rule = RuleId::new(program.rules.len());
            program
                .rules
                .push(Rule { class: RuleClass::Definition, ..program[ending.rule].clone() });
            let [holds, winners] = [when, won_by].map(|value| {
                let (result, body) = (value.ty.clone(), FunctionBody::Value(value));
                program.functions.push(Function { rule, parameters: Vec::new(), result, body });
                FunctionId::new(program.functions.len() - 1)
            });
            tested.push(Tested { rule: ending.rule, holds, winners });
        }
        Self(tested)
    }

    /// A warning if a later ending would have given this finished game to someone else.
    pub fn check(&self, game: &mut Game) -> Option<Diagnostic> {
        let program = game.rules.program.clone();
        let ended = program[game.state.world.ending?].rule;
        let mut from_it = self.0.iter().skip_while(|ending| ending.rule != ended);
        let mut winners = |ending: &Tested| {
            let mut value = |function| match Evaluation::start(game, function) {
                Ok((_, Progress::Done { text, rank, .. })) => Some((text, rank)),
                _ => None,
            };
            value(ending.holds).filter(|(_, holds)| *holds != 0)?;
            value(ending.winners).map(|(names, _)| names)
        };
        let is_drawn = |it: &Tested| matches!(&program[it.winners].body, FunctionBody::Value(Expr { op: Op::List(sides), .. }) if sides.is_empty());
        let first = winners(from_it.next().filter(|it| !is_drawn(it))?)?;
        let rival =
            from_it.find(|it| !is_drawn(it) && winners(it).is_some_and(|other| other != first))?;
        let message = format!(
            "\"{}\" and \"{}\" come true at once, and only their order decides who wins",
            program.name(ended),
            program.name(rival.rule)
        );
        let warning = Diagnostic::warning(Code::RivalEndings, message)
            .label(program[ended].span, "this one counts")
            .label(program[rival.rule].span, "this one holds too");
        Some(warning.hint(
            "put an ending for that case before them, or make one condition rule out the other",
        ))
    }
}
