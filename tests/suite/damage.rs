//! Damaged sources, compiled files and records give an error or a game, never a panic or a hang.
//!
//! `SCN_MUTATIONS=20` makes each test try twenty times as many.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use scn::internal::{error_in, program_of, reopen};
use scn_engine::{Fault, Game, Journal, Reader, Record, Rules, Stream};
use scn_ir::Program;
use scn_playtest::testing::Tester;
use scn_playtest::{Lineup, Match};
use serde_json::{Value, json};

use crate::diagnostics::jargon;
use crate::docs;
use crate::support::*;

/// A mutant may well play for ever within the engine's limits, which take too long to reach.
const MAX_STEPS: usize = 150;

/// The manual's examples are short, and use nearly all of the language.
fn originals() -> Vec<(String, String)> {
    let files = files_in("tests/language", "scn").into_iter().map(|file| (read(&file), file));
    let files = files.filter(|(text, _)| text.contains("scenario \"") && !text.contains("\nuse "));
    (docs::examples().into_iter().chain(files.map(|(text, file)| (file, text))))
        .map(|(path, text)| (path.file_name().unwrap().display().to_string(), text))
        .collect()
}

/// Tries `count` mutants of each original. `attempt` says whether one was accepted, and some must
/// be, or the damage would never get past the first check.
fn mutate<T>(count: u64, prepare: impl Fn(&str) -> T, attempt: impl Fn(&T, &mut Stream) -> bool) {
    let scale = std::env::var("SCN_MUTATIONS").map_or(1, |scale| scale.parse().unwrap());
    let (mut accepted, mut refused, mut panicked) = (0, 0, Vec::new());
    for (index, (name, source)) in (0..).zip(originals()) {
        let original = prepare(&source);
        for seed in 0..count * scale {
            let mut stream = Stream::new(index << 32 | seed);
            match catch_unwind(AssertUnwindSafe(|| attempt(&original, &mut stream))) {
                Ok(true) => accepted += 1,
                Ok(false) => refused += 1,
                Err(_) => panicked.push(format!("{name}, mutant {seed}")),
            }
        }
    }
    assert!(panicked.is_empty(), "{panicked:#?}");
    assert!(accepted > 20 && refused > 20, "{accepted} accepted, {refused} refused");
}

#[test]
fn sources() {
    mutate(60, str::to_owned, |source, stream| {
        let mutant = damaged_text(source, stream);
        match scn::Scenario::compile(&mutant) {
            Ok(scenario) => {
                let program = program_of(scenario);
                let loaded = Program::from_json(&program.to_json());
                assert!(loaded.is_ok(), "the compiler's own output is refused: {loaded:?}");
                exercise(program, stream)
            }
            Err(error) => {
                assert_eq!(jargon(&error.to_string(), &mutant), None, "{error}");
                false
            }
        }
    });
}

#[test]
fn compiled_files() {
    let build = |source: &str| serde_json::from_str(&compile(source).program.to_json()).unwrap();
    mutate(60, build, |file: &Value, stream| {
        Program::from_json(&damaged_json(file, stream).to_string())
            .is_ok_and(|program| exercise(Arc::new(program), stream))
    });
}

#[test]
fn records() {
    let record = |source: &str| -> Value {
        let mut table = Match::new(&lineup(&compile(source), "random"), Journal::full());
        table.start(1).and_then(|()| play_a_while(&mut table)).ok();
        let text = table.game.record(1).to_text();
        text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect()
    };
    mutate(25, record, |lines, stream| {
        let mut lines = lines.as_array().unwrap().clone();
        // A game resumes from its last checkpoint, so damage there goes deepest.
        let last = lines.iter().rposition(|line| line.get("checkpoint").is_some());
        let at = last.filter(|_| stream.below(3) > 0).unwrap_or(stream.below(lines.len()));
        lines[at] = damaged_json(&lines[at], stream);
        let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
        let Ok(record) = Record::parse(&text) else { return false };
        let Ok((game, _)) = reopen(&record) else { return false };
        let mut table = Match::new(&lineup(game.rules(), "doctrine"), Journal::full());
        table.game = game;
        play_a_while(&mut table).ok();
        show(&table.game);
        true
    });
}

/// Does all that the commands do with a program. False if it cannot even be started.
fn exercise(program: Arc<Program>, stream: &mut Stream) -> bool {
    let render = |fault: Fault| drop(error_in(&program.sources, [*fault]).to_string());
    let rules = Rules::new(program.clone(), program.default_options());
    let Ok(lineup) = rules.and_then(Lineup::standard).map_err(render) else { return false };
    let mut table = Match::new(&lineup, Journal::full());
    table.start(stream.seed()).and_then(|()| play_a_while(&mut table)).unwrap_or_else(render);
    show(&table.game);
    let mut tester = Tester::new(program.clone());
    (0..program.tests.len()).for_each(|test| tester.run(test).unwrap_or_else(render));
    true
}

fn play_a_while(table: &mut Match) -> Result<(), Fault> {
    for _ in 0..MAX_STEPS {
        let Some(index) = table.choose()? else { break };
        table.game.advance(index)?;
    }
    Ok(())
}

fn show(game: &Game) {
    for reader in game.rules().seats().map(Reader::Seat).chain([Reader::Referee]) {
        scn_render::text::draw(&game.view(reader));
        game.rulebook(reader);
    }
    game.record(0).to_text();
}

fn any_of<'a, T>(items: &'a [T], stream: &mut Stream) -> &'a T {
    &items[stream.below(items.len())]
}

/// The slips of an author: a word, a number or a line lost, doubled or changed.
fn damaged_text(source: &str, stream: &mut Stream) -> String {
    const ODD: [&str; 12] = ["{", "}", "(", ")", "\"", "\n", "none", "[]", "é", "\0", "-", ".."];
    const NUMBERS: [&str; 7] = ["0", "-1", "255", "1/3", "d6", "3in", "999999999999999999"];
    let class = |c: char| c.is_alphanumeric() || c == '_';
    let by_lines = stream.below(4) == 0;
    let characters: Vec<char> = source.chars().collect();
    let mut parts: Vec<String> = characters
        .chunk_by(|&a, &b| if by_lines { a != '\n' } else { class(a) && class(b) })
        .map(String::from_iter)
        .collect();
    let starting = |test: fn(char) -> bool| -> Vec<usize> {
        (0..parts.len()).filter(|&at| by_lines || parts[at].starts_with(test)).collect()
    };
    let (solid, words, numbers) =
        (starting(|c| c != ' '), starting(char::is_alphabetic), starting(char::is_numeric));
    let (at, new) = match stream.below(6) {
        0 => (any_of(&solid, stream), String::new()),
        1 => (any_of(&solid, stream), (*any_of(&ODD, stream)).to_owned()),
        2 | 3 => (any_of(&numbers, stream), (*any_of(&NUMBERS, stream)).to_owned()),
        _ => (any_of(&words, stream), parts[*any_of(&words, stream)].clone()),
    };
    parts[*at] = new;
    parts.concat()
}

/// One number changed, one list cut or lengthened, or one part put in place of another.
fn damaged_json(original: &Value, stream: &mut Stream) -> Value {
    const NUMBERS: [i64; 9] = [0, 1, -1, -2, 31, 255, u32::MAX as i64, i64::MAX, i64::MIN];
    let mut paths = Vec::new();
    collect_paths(original, String::new(), &mut paths);
    let path = any_of(&paths, stream);
    // A part found under the same key is likely to have a shape that loads.
    let key =
        |path: &str| path.rsplit('/').find(|key| key.parse::<u32>().is_err()).map(String::from);
    let alike: Vec<&String> = paths.iter().filter(|other| key(other) == key(path)).collect();
    let donor = original.pointer(any_of(&alike, stream).as_str()).unwrap();

    let mut mutant = original.clone();
    let part = mutant.pointer_mut(path).unwrap();
    match (&mut *part, stream.below(3)) {
        (Value::Number(number), 0) => *part = json!(number.as_i64().unwrap_or(0) ^ 1),
        (Value::Number(_), 1) => *part = json!(any_of(&NUMBERS, stream)),
        (Value::Bool(truth), _) => *truth ^= true,
        (Value::Array(items), 0) if !items.is_empty() => {
            items.remove(stream.below(items.len()));
        }
        (Value::Array(items), 1) if !items.is_empty() => items.push(any_of(items, stream).clone()),
        (same, _) if same == donor => *part = Value::Null,
        _ => *part = donor.clone(),
    }
    mutant
}

fn collect_paths(value: &Value, path: String, paths: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        // Spans are most of the numbers, and the least interesting.
        _ if path.ends_with("/span") && !paths.len().is_multiple_of(8) => return,
        Value::Array(items) => (0..).map(|index: u32| index.to_string()).zip(items).collect(),
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), field)).collect(),
        _ => Vec::new(),
    };
    for (key, child) in children {
        let key = key.replace('~', "~0").replace('/', "~1");
        collect_paths(child, format!("{path}/{key}"), paths);
    }
    paths.push(path);
}
