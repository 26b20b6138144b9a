//! A test's script: a second thread that shares the game's world and hands over at each step.

use scn_diagnostic::Span;
use scn_ir::*;

use scn_bytecode::fault::{Fault, illegal};
use scn_bytecode::instr::{AnswerShape, TestRequest};
use scn_knowledge::order::{Audience, add_order, refusal};
use scn_machine::state::{Lists, Namer, Pending, Thread, Viewpoint};

use crate::game::{Game, listener};

pub struct Script {
    thread: Thread,
    /// The script has set the turn, and has played nothing since.
    has_set_turn: bool,
}

/// What a script wants from whoever runs it.
#[derive(Debug)]
pub enum Request {
    Finished,
    /// The script itself throws a die or draws a lot, and wants the outcome's index.
    Chance {
        outcomes: usize,
    },
    /// The script itself has reached a decision, which nobody could answer.
    Decision,
    Dice(Vec<i64>),
    RandomDice,
    /// Wants [`Script::set_turn`] to be called.
    SetTurn,
    /// Wants [`Script::play`] to be called.
    Play,
    Autoplay,
    Answer(Wanted),
    ExpectOffered(Wanted, bool),
    /// Whether it held, and for a comparison its two sides.
    Expect(bool, Option<[String; 2]>),
    /// Wants the answer that is given.
    Probe(bool),
}

/// An option that a script names.
#[derive(Debug)]
pub struct Wanted {
    side: i64,
    shape: AnswerShape,
    values: Vec<i64>,
    lists: Lists,
}

impl Script {
    pub fn new(game: &Game, test: usize) -> Self {
        let mut thread = Thread::default();
        thread.enter(game.rules.code.entries.tests[test], [], Viewpoint::default());
        thread.context.is_script = true;
        Self { thread, has_set_turn: false }
    }

    /// Runs to the next request. `answer` answers the last one, and is none at the start.
    pub fn advance(&mut self, game: &mut Game, answer: Option<i64>) -> Result<Request, Fault> {
        self.thread.context.answer = answer;
        game.runtime.run_script(&mut self.thread, listener(&mut game.journal))?;
        Ok(match self.thread.context.pending {
            Pending::Nothing => Request::Finished,
            Pending::Decision(_)
            | Pending::Round(_)
            | Pending::Roll(_)
            | Pending::UnseenCards(_) => Request::Decision,
            Pending::Chance(chance) => Request::Chance { outcomes: game.outcomes(chance) },
            Pending::Request(request, _) => {
                self.request(game, &game.rules.code.requests[request as usize])
            }
        })
    }

    /// The place in the test of the step that is waiting.
    pub fn span(&self, game: &Game) -> Span {
        let context = &self.thread.context;
        let pc = context.frames.first().map_or(context.pc, |frame| frame.pc - 1);
        game.rules.code.source_map.trail(pc).last().unwrap_or_default()
    }

    /// Like a game's `die_showing`, for a die that the script itself throws.
    pub fn die_showing(&self, game: &Game, face: i64) -> Option<(String, Option<usize>)> {
        game.die_pending(self.thread.context.pending, face)
    }

    pub fn set_turn(&mut self, game: &mut Game) -> Result<(), Fault> {
        let turn = self.values(1).first().copied().filter(|turn| (1..=MAX_TURNS).contains(turn));
        game.runtime.state.world.turn =
            turn.ok_or_else(|| illegal(format!("turns are numbered from 1 to {MAX_TURNS}")))?;
        self.has_set_turn = true;
        Ok(())
    }

    /// Starts the game on what a `play` step names. A turn that has just been set is the one that
    /// `play turn` plays.
    pub fn play(&mut self, game: &mut Game) -> Result<(), Fault> {
        let Pending::Request(request, _) = self.thread.context.pending else { return Ok(()) };
        let TestRequest::Start { closure, values, begins_turn } =
            game.rules.code.requests[request as usize]
        else {
            return Ok(());
        };
        if std::mem::take(&mut self.has_set_turn) && begins_turn {
            game.runtime.state.world.turn -= 1;
        }
        game.run_from(game.rules.code.entries.closures[closure], self.values(values))
    }

    fn values(&self, count: usize) -> &[i64] {
        let Pending::Request(_, first) = self.thread.context.pending else { return &[] };
        self.thread.stack.get(first as usize..first as usize + count).unwrap_or_default()
    }

    fn request(&self, game: &Game, request: &TestRequest) -> Request {
        let (rules, world, lists) = (&game.rules, &game.state.world, &self.thread.context.lists);
        let value = |index: usize| self.values(index + 1).last().copied().unwrap_or(NONE);
        match request {
            TestRequest::Dice(count) => Request::Dice(self.values(*count).to_vec()),
            TestRequest::RandomDice => Request::RandomDice,
            TestRequest::SetTurn => Request::SetTurn,
            TestRequest::Start { .. } => Request::Play,
            TestRequest::Autoplay => Request::Autoplay,
            TestRequest::Answer { answer, expected } => {
                let count = match answer {
                    AnswerShape::Does(_, count) => *count,
                    AnswerShape::Picks(_) => 1,
                    AnswerShape::Passes => 0,
                };
                let wanted = Wanted {
                    side: value(0),
                    shape: answer.clone(),
                    values: (1..=count).map(value).collect(),
                    lists: lists.clone(),
                };
                match expected {
                    Some(offered) => Request::ExpectOffered(wanted, *offered),
                    None => Request::Answer(wanted),
                }
            }
            TestRequest::Expect(ty) => {
                let namer = Namer::new(rules, world, Viewpoint::default(), lists);
                Request::Expect(
                    value(0) != 0,
                    ty.as_ref().map(|ty| [1, 2].map(|index| namer.show(ty, value(index)))),
                )
            }
            TestRequest::Probe(Probe::Asked) => Request::Probe(is_asked(game, value(0))),
            TestRequest::Probe(Probe::Told) => {
                let seat = world
                    .players
                    .get(value(0) as usize)
                    .map(|&seat| rules.program.side_name(SideId(seat.into())));
                let words = world.text(&rules.program, value(1)).unwrap_or("");
                Request::Probe(
                    game.journal
                        .entries()
                        .filter_map(|entry| entry.text_for(seat))
                        .any(|text| text.contains(words)),
                )
            }
        }
    }
}

fn is_asked(game: &Game, party: i64) -> bool {
    game.waiting().any(|(seat, side)| i64::from(seat.0) == party || i64::from(side.0) == party)
}

impl Wanted {
    /// Whether the side that it names has a decision to make at all.
    pub fn is_asked(&self, game: &Game) -> bool {
        is_asked(game, self.side)
    }

    /// The index of the option, or why there is none.
    pub fn find(&self, game: &mut Game) -> Result<Result<usize, String>, Fault> {
        game.attend(SideId(self.side as u32));
        let asked = game.asked().ok_or_else(|| illegal("no decision is waiting"))?;
        let same = |(ty, offered): (&Type, i64), wanted: i64| match ty {
            Type::List(_) => asked.context.options.lists.get(offered) == self.lists.get(wanted),
            _ => offered == wanted,
        };
        let fits = |&index: &usize| {
            let right_topic = match (&self.shape, asked.topic(index)) {
                (AnswerShape::Does(wanted, _), Topic::Action(action)) => *wanted == action,
                (AnswerShape::Picks(ty), Topic::Answer(question)) => {
                    *ty == game.rules.program[question].answer
                }
                (shape, topic) => matches!((shape, topic), (AnswerShape::Passes, Topic::Pass)),
            };
            right_topic
                && asked
                    .values(index)
                    .zip(&self.values)
                    .all(|(offered, &wanted)| same(offered, wanted))
        };
        if let Some(index) = (0..asked.context.options.entries.len()).find(fits) {
            return Ok(Ok(index));
        }
        match self.shape {
            AnswerShape::Does(action, count)
                if count == game.rules.program[action].picks().count() =>
            {
                match refusal(game, action, &self.values, &self.lists, Audience::Author)? {
                    Some(reason) => Ok(Err(reason)),
                    None => add_order(game, action, &self.values, &self.lists).map(Ok),
                }
            }
            _ => Ok(Err("it is not among the options".to_owned())),
        }
    }
}
