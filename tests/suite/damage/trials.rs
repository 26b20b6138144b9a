//! Does all that the commands do with an input. Each trial says whether it was accepted.
//!
//! The fuzz targets use these too.

use std::sync::Arc;

use scn::Scenario;
use scn::internal::{error_in, open_compiled, program_of, reopen};
use scn_diagnostic::Code;
use scn_engine::{Fault, Game, Journal, Reader, Record, Rules};
use scn_ir::Program;
use scn_playtest::testing::Tester;
use scn_playtest::{Lineup, Match};

/// A mutant may well play for ever within the engine's limits, which take too long to reach.
const MAX_STEPS: usize = 150;

/// The error is the message that its author would read.
pub fn compile_source(text: &str) -> Result<Arc<Program>, String> {
    let program = program_of(Scenario::compile(text).map_err(|error| error.to_string())?);
    let loaded = program.validate();
    assert!(loaded.is_ok(), "the compiler's own output is refused: {loaded:?}");
    assert_same_when_optimised(&program);
    Ok(program)
}

fn assert_same_when_optimised(program: &Arc<Program>) {
    let rules = Rules::new(program.clone(), program.default_options());
    let Ok(lineup) = rules.and_then(Lineup::standard) else { return };
    let play = |lineup: &Lineup| {
        let mut table = Match::new(lineup, Journal::full());
        let fault = table.start(1).and_then(|()| play_a_while(&mut table)).err();
        match fault {
            // Optimised code takes fewer steps, so it gets further before it is stopped.
            Some(fault) if fault.code == Code::Runaway => None,
            fault => Some((table.game.record(1), fault)),
        }
    };
    if let Some(plain) = play(&lineup.unoptimised().unwrap()) {
        assert!(play(&lineup) == Some(plain), "optimising changes the game");
    }
}

pub fn compiled_file(text: &str, seed: u64) -> bool {
    let opened = open_compiled(text, None).map_err(|error| error.to_string());
    opened.is_ok_and(|(program, _)| exercise(Arc::new(program), seed))
}

/// Damage spoils the key of a compiled file's cache, but one who means harm can mend the key.
pub fn cache(text: &str, seed: u64) -> bool {
    let cached = || {
        let mut file: serde_json::Value = serde_json::from_str(text).ok()?;
        let program: Program = serde_json::from_value(file.get_mut("cache")?.take()).ok()?;
        program.validate().is_ok().then_some(program)
    };
    cached().is_some_and(|program| exercise(Arc::new(program), seed))
}

pub fn record(text: &str) -> bool {
    let Ok(record) = Record::parse(text) else { return false };
    let Ok((game, _)) = reopen(&record).map_err(|error| error.to_string()) else { return false };
    let Ok(lineup) = Lineup::standard(game.rules().clone()) else { return false };
    let mut table = Match::new(&lineup, Journal::full());
    table.game = game;
    play_a_while(&mut table).ok();
    show(&table.game);
    true
}

/// False if the program cannot even be started.
pub fn exercise(program: Arc<Program>, seed: u64) -> bool {
    let render = |fault: Fault| drop(error_in(&program.sources, [*fault]).to_string());
    let rules = Rules::new(program.clone(), program.default_options());
    let Ok(lineup) = rules.and_then(Lineup::standard).map_err(render) else { return false };

    let mut table = Match::new(&lineup, Journal::full());
    table.start(seed).and_then(|()| play_a_while(&mut table)).unwrap_or_else(render);
    show(&table.game);
    let mut tester = Tester::new(program.clone());
    (0..program.tests.len()).for_each(|test| tester.run(test).unwrap_or_else(render));
    true
}

/// The record of the first steps of a random game.
pub fn short_record(program: Arc<Program>) -> Result<String, Fault> {
    let rules = Rules::new(program.clone(), program.default_options())?;
    let lineup = Lineup::new(rules, &["random"])?;
    let mut table = Match::new(&lineup, Journal::full());
    table.start(1).and_then(|()| play_a_while(&mut table)).ok();
    Ok(table.game.record(1).to_text())
}

fn play_a_while(table: &mut Match) -> Result<(), Fault> {
    for _ in 0..MAX_STEPS {
        let Some(index) = table.choose()? else { break };
        table.game.advance(index)?;
    }
    Ok(())
}

fn show(game: &Game) {
    let shelf = scn_rulebook::Shelf::default();
    for reader in game.rules().seats().map(Reader::Seat).chain([Reader::Referee]) {
        scn_render::text::draw(&game.view(reader));
        shelf.rulebook(game, reader);
    }
    game.record(0).to_text();
}
