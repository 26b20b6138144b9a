//! The steps of a test. Each hands its values to whoever is running the test.

use scn_ir::*;

use crate::instr::*;
use crate::lower::assembler::nth;
use crate::lower::emitter::Emitter;
use crate::lower::routine::Routine;
use crate::lower::statements::course;

pub fn test_step<'a>(out: &mut Emitter<'a>, step: &'a TestStep) {
    let dst = out.asm.register();
    let args = out.asm.free_register();
    let request = match step {
        TestStep::PlaySetup => return out.asm.run(Routine::Setup, []),
        TestStep::PlayTurn => return out.asm.run(Routine::Turn, []),
        TestStep::PlayOn => return out.asm.run(Routine::Turns, []),
        TestStep::RandomDice => TestRequest::RandomDice,
        TestStep::Autoplay => TestRequest::Autoplay,
        TestStep::Dice(faces) => {
            out.arguments(faces);
            TestRequest::Dice(faces.len())
        }
        TestStep::Start(closure) => {
            course::captures(out, closure);
            out.closures.push(closure);
            out.asm.routine(Routine::Closure(out.closures.len() - 1));
            let first = closure.body.first().map(|stmt| &stmt.act);
            TestRequest::Start {
                closure: out.closures.len() - 1,
                values: closure.captures.len(),
                begins_turn: matches!(
                    first,
                    Some(Act::Test(TestStep::PlayTurn | TestStep::PlayOn))
                ),
            }
        }
        TestStep::SetTurn(turn) => {
            out.arguments([turn]);
            TestRequest::SetTurn
        }
        TestStep::Answer { side, answer } => answer_request(out, side, answer, None),
        TestStep::ExpectOffered { side, answer, offered } => {
            answer_request(out, side, answer, Some(*offered))
        }
        TestStep::Expect(condition) => expectation(out, condition),
    };
    out.request(request, args, dst);
}

fn answer_request<'a>(
    out: &mut Emitter<'a>,
    side: &'a Expr,
    answer: &'a Answer,
    expected: Option<bool>,
) -> TestRequest {
    out.arguments([side]);
    let (answer, values) = match answer {
        Answer::Does(action, values) => {
            (AnswerShape::Does(*action, values.len()), values.as_slice())
        }
        Answer::Picks(value) => (AnswerShape::Picks(value.ty.clone()), std::slice::from_ref(value)),
        Answer::Passes => (AnswerShape::Passes, [].as_slice()),
    };
    out.arguments(values);
    TestRequest::Answer { answer, expected }
}

/// Leaves whether it held and, for a comparison, its two sides, so that a failure can show them.
fn expectation<'a>(out: &mut Emitter<'a>, condition: &'a Expr) -> TestRequest {
    let held = out.asm.register();
    let Op::Compare(test, pair) = &condition.op else {
        out.value_into(condition, held);
        return TestRequest::Expect(None);
    };
    let a = out.arguments(pair.iter());
    let b = nth(a, 1);
    out.skipping(|out, done| {
        out.asm.emit_into(held, Instr::Const { value: 1 });
        if pair[0].ty.is_list() {
            let equal = out.asm.register();
            out.asm.emit_into(equal, Read::ListsEqual { a, b });
            out.asm.jump_if(equal, *test == Comparison::Equal, done);
        } else {
            out.compare_registers(a, *test, b, &pair[0].ty, done);
        }
        out.asm.emit_into(held, Instr::Const { value: 0 });
    });
    TestRequest::Expect(Some(pair[0].ty.clone()))
}
