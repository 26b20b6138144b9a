//! The steps of a test. Each hands its values to whoever is running the test.

use scn_ir::*;

use super::emit::nth;
use super::{Lowerer, Routine};
use crate::bytecode::*;

impl<'a> Lowerer<'a> {
    pub(super) fn request(&mut self, request: TestRequest, args: Reg, dst: Reg) {
        self.code.requests.push(request);
        let request = self.code.requests.len() as u32 - 1;
        self.emit_into(dst, Control::Request { request, args, count: self.count_from(args) });
    }

    pub(super) fn test_step(&mut self, step: &'a TestStep) {
        let dst = self.register();
        let args = self.free_register();
        let request = match step {
            TestStep::PlaySetup => return self.run(Routine::Setup, []),
            TestStep::PlayTurn => return self.run(Routine::Turn, []),
            TestStep::PlayOn => return self.run(Routine::Turns, []),
            TestStep::RandomDice => TestRequest::RandomDice,
            TestStep::Autoplay => TestRequest::Autoplay,
            TestStep::Dice(faces) => {
                self.arguments(faces);
                TestRequest::Dice(faces.len())
            }
            TestStep::Start(closure) => {
                self.captures(closure);
                self.closures.push(closure);
                self.routine(Routine::Closure(self.closures.len() - 1));
                TestRequest::Start(self.closures.len() - 1, closure.captures.len())
            }
            TestStep::Answer { side, answer } => self.answer(side, answer, None),
            TestStep::ExpectOffered { side, answer, offered } => {
                self.answer(side, answer, Some(*offered))
            }
            TestStep::Expect(condition) => self.expectation(condition),
        };
        self.request(request, args, dst);
    }

    fn answer(
        &mut self,
        side: &'a Expr,
        answer: &'a Answer,
        expected: Option<bool>,
    ) -> TestRequest {
        self.arguments([side]);
        let (answer, values) = match answer {
            Answer::Does(action, values) => {
                (AnswerShape::Does(*action, values.len()), values.as_slice())
            }
            Answer::Picks(value) => {
                (AnswerShape::Picks(value.ty.clone()), std::slice::from_ref(value))
            }
            Answer::Passes => (AnswerShape::Passes, [].as_slice()),
        };
        self.arguments(values);
        TestRequest::Answer { answer, expected }
    }

    /// Leaves whether it held and, for a comparison, its two sides, so that a failure can show them.
    fn expectation(&mut self, condition: &'a Expr) -> TestRequest {
        let held = self.register();
        let Op::Compare(test, pair) = &condition.op else {
            self.value_into(condition, held);
            return TestRequest::Expect(None);
        };
        let a = self.arguments(pair.iter());
        let b = nth(a, 1);
        self.skipping(|this, done| {
            this.emit_into(held, Instr::Const { value: 1 });
            if pair[0].ty.is_list() {
                let equal = this.register();
                this.emit_into(equal, Read::ListsEqual { a, b });
                this.jump_if(equal, *test == Comparison::Equal, done);
            } else {
                this.compare_registers(a, *test, b, &pair[0].ty, done);
            }
            this.emit_into(held, Instr::Const { value: 0 });
        });
        TestRequest::Expect(Some(pair[0].ty.clone()))
    }

    pub(super) fn test_closure(&mut self, index: usize) {
        let closure = self.closures[index];
        self.parameters(closure.captures.iter().map(|(local, _)| *local));
        self.emit(Control::CatchEndTurn(true));
        self.block(&closure.body);
    }
}
