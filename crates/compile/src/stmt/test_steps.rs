//! The statements that drive a game from a test.

use scn_diagnostic::Span;
use scn_ir::*;
use scn_syntax::ast;

use crate::checker::{Checked, Checker};
use crate::scope::Setting;

impl Checker<'_> {
    pub fn only_in_tests(&mut self, span: Span) -> Checked<()> {
        if self.body.setting == Setting::Test {
            return Ok(());
        }
        Err(self.misplaced(
            span,
            "only a test can do this",
            "put it directly inside `test \"...\" { ... }`",
        ))
    }

    pub fn test_step(&mut self, step: &ast::TestStep, span: Span) -> Checked<TestStep> {
        self.only_in_tests(span)?;
        Ok(match step {
            ast::TestStep::Dice(faces) => {
                let faces: Vec<_> =
                    faces.iter().map(|face| self.expr_as(face, &Type::Int.into())).collect();
                TestStep::Dice(faces.into_iter().collect::<Checked<_>>()?)
            }
            ast::TestStep::RandomDice => TestStep::RandomDice,
            ast::TestStep::Autoplay => TestStep::Autoplay,
            ast::TestStep::PlayBlock(body) => {
                TestStep::Start(self.closure(|this| this.block(body)))
            }
            ast::TestStep::Expect(condition) => {
                TestStep::Expect(self.expr_as(condition, &Type::Bool.into())?)
            }
            ast::TestStep::Answer { side, answer } => {
                let (side, answer) = (self.expr_as(side, &Type::Side.into()), self.answer(answer));
                TestStep::Answer { side: side?, answer: answer? }
            }
            ast::TestStep::ExpectOffered { side, answer, offered } => {
                let (side, answer) = (self.expr_as(side, &Type::Side.into()), self.answer(answer));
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
                    _ => Act::Play(this.phase_call(call).ok()?),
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
                Answer::Picks(self.expr(value, self.likely_type(value).as_ref())?.expr)
            }
            ast::Answer::Does(name, written) => {
                let action = self.action_named(name)?;
                let mut picks = self.action_signatures[action.index()].1.clone();
                picks.truncate(written.len());
                Answer::Does(action, self.arguments(name, &picks, written)?)
            }
        })
    }
}
