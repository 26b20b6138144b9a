//! The statements that drive a game from a test.

use scn_diagnostic::Span;
use scn_ir::*;
use scn_syntax::ast;

use super::StmtChecker;
use crate::errors::Checked;
use crate::expr::face_in_test;

impl StmtChecker<'_, '_> {
    pub fn test_step(&mut self, step: &ast::TestStep, span: Span) -> Checked<TestStep> {
        self.scope.only_in_tests(self.errors, span)?;
        Ok(match step {
            ast::TestStep::Dice(faces) => {
                let faces: Vec<_> =
                    faces.iter().map(|face| face_in_test(&mut self.exprs(), face)).collect();
                TestStep::Dice(faces.into_iter().collect::<Checked<_>>()?)
            }
            ast::TestStep::RandomDice => TestStep::RandomDice,
            ast::TestStep::Autoplay => TestStep::Autoplay,
            ast::TestStep::PlayBlock(body) => {
                TestStep::Start(self.closure(|this| this.block(body)))
            }
            ast::TestStep::Expect(condition) => {
                TestStep::Expect(self.exprs().expr_as(condition, Type::Bool)?)
            }
            ast::TestStep::Answer { side, answer } => {
                let (side, answer) = (self.exprs().expr_as(side, Type::Side), self.answer(answer));
                TestStep::Answer { side: side?, answer: answer? }
            }
            ast::TestStep::ExpectOffered { side, answer, offered } => {
                let (side, answer) = (self.exprs().expr_as(side, Type::Side), self.answer(answer));
                TestStep::ExpectOffered { side: side?, answer: answer?, offered: *offered }
            }
        })
    }

    /// In a test, `play` starts the game's side running, and can also name `setup`, `turn` and `on`.
    pub fn play_in_test(&mut self, calls: &[ast::Invocation], span: Span) -> Checked<Act> {
        let closure = self.closure(|this| {
            let play = |call: &ast::Invocation| {
                let act = match call.name.text.as_str() {
                    "setup" => Act::Test(TestStep::PlaySetup),
                    "turn" => Act::Test(TestStep::PlayTurn),
                    "on" => Act::Test(TestStep::PlayOn),
                    _ => Act::Play(this.exprs().phase_call(call).ok()?),
                };
                Some(Stmt { act, span })
            };
            calls.iter().filter_map(play).collect()
        });
        Ok(Act::Test(TestStep::Start(closure)))
    }

    fn answer(&mut self, answer: &ast::Answer) -> Checked<Answer> {
        Ok(match answer {
            ast::Answer::Passes => Answer::Passes,
            ast::Answer::Picks(value) => {
                let likely = self.exprs().likely_type(value).or(self.exprs().region_named(value));
                Answer::Picks(self.exprs().expr(value, likely.as_ref())?.expr)
            }
            ast::Answer::Does(name, written) => {
                let action = self.lookup().action_named(name)?;
                let mut picks = self.draft.symbols.actions[action.index()].1.clone();
                picks.truncate(written.len());
                Answer::Does(action, self.exprs().arguments(name, &picks, written)?)
            }
        })
    }
}
