//! Runs the tests that are written in the language.

use std::collections::VecDeque;
use std::sync::Arc;

use scn_diagnostic::{Code, Diagnostic, join_and};
use scn_engine::{Fault, Game, Journal, Request, Rules, Script, Step, Stream, Wanted};
use scn_ir::Program;

use crate::{Bots, Lineup};

/// Shuffles, lots, `dice random` and `autoplay` in a test all start from this.
const SEED: u64 = 1;

const LOG_LINES_SHOWN: usize = 8;
const OPTIONS_SHOWN: usize = 12;

/// Runs tests, lowering the program once for each set of options that they use.
pub struct Tester {
    program: Arc<Program>,
    lowered: Vec<Arc<Rules>>,
    optimises: bool,
}

impl Tester {
    pub fn new(program: Arc<Program>) -> Self {
        Self { program, lowered: Vec::new(), optimises: true }
    }

    /// Runs the code just as it is written, which makes the tests a check of the optimiser.
    #[must_use]
    pub fn unoptimised(self) -> Self {
        Self { optimises: false, ..self }
    }

    /// Runs the test with this index. It passes only if it expects something.
    pub fn run(&mut self, index: usize) -> Result<(), Fault> {
        let test = &self.program.tests[index];
        let mut options = self.program.default_options();
        test.options.iter().for_each(|(option, value)| options[option.index()] = *value);
        let rules = match self.lowered.iter().find(|rules| rules.options == options) {
            Some(rules) => rules.clone(),
            None => Rules::new(self.program.clone(), options)
                .inspect(|rules| self.lowered.push(rules.clone()))?,
        };
        let rules = if self.optimises { rules } else { rules.unoptimised()? };
        let game = Game::new(rules.clone(), Journal::unabridged());
        let mut run = Run {
            script: Script::new(&game, index),
            game,
            bots: Bots::new(Lineup::standard(rules)?, SEED),
            forced: VecDeque::new(),
            dice_are_random: false,
            stream: Stream::new(SEED),
            expectations: 0,
        };
        if let Err(fault) = run.steps() {
            return Err(run.with_context(*fault).into());
        }
        let fail =
            |message: String, hint: &str| Err(failure(message).at(test.span).hint(hint).into());
        if run.expectations == 0 {
            return fail(
                "this test expects nothing".to_owned(),
                "add a line such as `expect Red.gold == 2`",
            );
        }
        if !run.forced.is_empty() {
            let faces = join_and(run.forced.iter().map(i64::to_string));
            return fail(
                format!("this test gives dice that were never thrown: {faces}"),
                "the rules threw fewer dice than it supposes",
            );
        }
        Ok(())
    }
}

struct Run {
    script: Script,
    game: Game,
    bots: Bots,
    forced: VecDeque<i64>,
    dice_are_random: bool,
    stream: Stream,
    expectations: usize,
}

impl Run {
    fn steps(&mut self) -> Result<(), Fault> {
        let mut answer = None;
        loop {
            let request = self.script.advance(&mut self.game, answer)?;
            answer = Some(0);
            match request {
                Request::Finished => return Ok(()),
                Request::Chance { outcomes } => {
                    let die = self.script.die_showing(&self.game, self.next_face());
                    answer =
                        Some(self.outcome(die.clone(), outcomes)?.ok_or_else(|| needs_dice(die))?
                            as i64);
                }
                Request::Decision => {
                    let hint = "put it inside `play { ... }`, and answer on the lines after";
                    return Err(failure("this line asks a player something").hint(hint).into());
                }
                Request::Dice(faces) => self.forced.extend(faces),
                Request::RandomDice => self.dice_are_random = true,
                Request::SetTurn => self.script.set_turn(&mut self.game)?,
                Request::Play => self.script.play(&mut self.game)?,
                Request::Autoplay => self.autoplay()?,
                Request::Answer(wanted) => {
                    let index = self.find(&wanted)?.map_err(|why| {
                        self.with_options(failure(format!("this cannot be done: {why}")))
                    })?;
                    self.game.advance(index)?;
                }
                Request::ExpectOffered(wanted, expected) => {
                    match self.expecting()?.find(&wanted)? {
                        Ok(_) if !expected => {
                            return Err(failure("this is allowed, and should not be").into());
                        }
                        Err(why) if expected => {
                            return Err(
                                self.with_options(failure(format!("this is not allowed: {why}")))
                            );
                        }
                        _ => {}
                    }
                }
                Request::Expect(held, sides) => {
                    self.expecting()?;
                    match sides {
                        _ if held => {}
                        Some([left, right]) => {
                            return Err(failure(format!(
                                "this is not so: the left side is {left}, and the right is {right}"
                            ))
                            .into());
                        }
                        None => return Err(failure("this is not so").into()),
                    }
                }
                Request::Probe(truth) => answer = Some(truth.into()),
            }
            self.throw_dice()?;
        }
    }

    fn next_face(&self) -> i64 {
        self.forced.front().copied().unwrap_or(0)
    }

    /// The outcome of a chance step, or none if it is a die that the test has not given yet.
    fn outcome(
        &mut self,
        die: Option<(String, Option<usize>)>,
        outcomes: usize,
    ) -> Result<Option<usize>, Fault> {
        let Some((name, side)) = die else { return Ok(Some(self.stream.below(outcomes))) };
        match self.forced.pop_front() {
            Some(face) => side.map(Some).ok_or_else(|| {
                failure(format!("a {name} is thrown, which cannot show {face}")).into()
            }),
            None => Ok(self.dice_are_random.then(|| self.stream.below(outcomes))),
        }
    }

    /// Lets the game run on as far as the dice given allow.
    fn throw_dice(&mut self) -> Result<(), Fault> {
        while let Step::Chance { outcomes } = self.game.step() {
            let Some(index) = self.outcome(self.game.die_showing(self.next_face()), outcomes)?
            else {
                break;
            };
            self.game.advance(index)?;
        }
        Ok(())
    }

    fn autoplay(&mut self) -> Result<(), Fault> {
        let were_random = std::mem::replace(&mut self.dice_are_random, true);
        self.throw_dice()?;
        while self.game.step() != Step::Over {
            let index = self.bots.decide(&mut self.game)?;
            self.game.advance(index)?;
            self.throw_dice()?;
        }
        self.dice_are_random = were_random;
        Ok(())
    }

    /// A rule that is stuck at a die has not finished, so nothing can be concluded about it.
    fn settled(&self) -> Result<(), Fault> {
        self.game
            .die_showing(0)
            .filter(|_| self.game.step() != Step::Over)
            .map_or(Ok(()), |die| Err(needs_dice(Some(die))))
    }

    fn expecting(&mut self) -> Result<&mut Self, Fault> {
        self.expectations += 1;
        self.settled().map(|()| self)
    }

    fn find(&mut self, wanted: &Wanted) -> Result<Result<usize, String>, Fault> {
        self.settled()?;
        if wanted.is_asked(&self.game) {
            wanted.find(&mut self.game)
        } else {
            Ok(Err("that side has no decision to make".to_owned()))
        }
    }

    fn with_options(&self, diagnostic: Diagnostic) -> Fault {
        let Some(decision) = self.game.decision() else {
            let ended = self
                .game
                .outcome()
                .map(|outcome| format!("the game is over: \"{}\"", outcome.ending_name()));
            return diagnostic
                .hint(
                    ended.unwrap_or("nothing is being played, or it has run to its end".to_owned()),
                )
                .into();
        };
        let mut labels: Vec<&str> =
            decision.options.iter().map(|offer| offer.label.as_str()).collect();
        if labels.len() > OPTIONS_SHOWN {
            labels.splice(OPTIONS_SHOWN.., ["..."]);
        }
        diagnostic
            .hint(format!("the game is asking \"{}\": {}", decision.prompt, labels.join("; ")))
            .into()
    }

    fn with_context(&self, fault: Diagnostic) -> Diagnostic {
        let step = self.script.span(&self.game);
        let log: Vec<_> = self.game.journal().entries().map(|entry| entry.text.as_str()).collect();
        let log = &log[log.len().saturating_sub(LOG_LINES_SHOWN)..];
        let fault = match fault.span() {
            None => fault.at(step),
            Some(_)
                if fault.labels.iter().any(|(span, _)| {
                    span.file == step.file && (step.start..step.end).contains(&span.start)
                }) =>
            {
                fault
            }
            Some(_) => fault.label(step, "during this step of the test"),
        };
        if log.is_empty() {
            fault
        } else {
            fault.hint(format!("the log ends with:\n  {}", log.join("\n  ")))
        }
    }
}

fn failure(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::TestFailed, message)
}

fn needs_dice(die: Option<(String, Option<usize>)>) -> Fault {
    let name = die.map_or("die".to_owned(), |(name, _)| name);
    failure(format!("a {name} is waiting to be thrown"))
        .hint("give its face with `dice 3` before this line, or write `dice random`")
        .into()
}
