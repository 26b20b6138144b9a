//! Saving, loading, replaying and resuming, in every bundled scenario.

use scn::internal::reopen;
use scn_engine::{Game, Journal, Line, Reader, Record, State, Stream, Tone};

use crate::support::*;

#[test]
fn a_state_saved_at_any_step_goes_on_the_same() {
    for (name, rules) in scenarios() {
        for seed in seeds(rules, 1000) {
            let course = course(&lineup(rules, "doctrine"), seed);
            let mut stream = Stream::new(seed);
            let mut saved = after(rules, &[]);
            for &index in &course {
                if stream.below(course.len()) < 20 {
                    let text = serde_json::to_string(saved.state()).unwrap();
                    let state: State = serde_json::from_str(&text).unwrap();
                    // A new game has none of the old one's caches.
                    let mut loaded = Game::new(rules.clone(), Journal::full());
                    loaded.restore(&state, saved.journal());
                    saved = loaded;
                }
                saved.advance(index).or_explain(rules);
            }
            assert!(saved.record(seed) == after(rules, &course).record(seed), "{name}, {seed}");
        }
    }
}

#[test]
fn a_record_saved_at_a_random_decision_goes_on_with_the_same_dice() {
    for (name, rules) in scenarios() {
        for seed in seeds(rules, 1000).take(3) {
            let whole = played(&lineup(rules, "doctrine"), seed).record(seed);
            let choices: Vec<scn::Choice> = (whole.lines.iter())
                .filter_map(|line| match line {
                    Line::Choice { choice, .. } => Some(serde_json::json!(choice)),
                    _ => None,
                })
                .map(|choice| serde_json::from_value(choice).unwrap())
                .collect();
            let (before, later) = choices.split_at(Stream::new(seed).below(choices.len()));

            let mut game = scn::Scenario::open(name).unwrap().start(seed, &[]).unwrap();
            before.iter().for_each(|choice| game.choose(choice).unwrap());
            let saved = game.save();
            let mut loaded = scn::Game::load(&saved).unwrap();
            assert!(loaded.divergence().is_none(), "{name}, seed {seed}");
            assert_eq!(loaded.step(), game.step(), "{name}, seed {seed}");
            later.iter().for_each(|choice| loaded.choose(choice).unwrap());
            assert!(loaded.save() == whole.to_text(), "{name}, seed {seed}");
            assert!(loaded.save().starts_with(&saved), "{name}: a record only grows");
        }
    }
}

#[test]
fn a_replay_gives_the_same_digest_and_other_games_do_not() {
    for (name, rules) in scenarios() {
        let mut games = Vec::new();
        for (seed, lineup) in (0..2).zip(lineups(rules).iter().cycle()) {
            let record = played(lineup, seed).record(seed);
            let (game, divergence) = reopen(&Record::parse(&record.to_text()).unwrap()).unwrap();
            assert_eq!(divergence, None, "{name}, seed {seed}");
            assert_eq!(game.summary(seed).as_ref(), record.summary(), "{name}, seed {seed}");
            games.push((course(lineup, seed), game.summary(seed).unwrap().digest));
        }
        assert_eq!(games[0].0 == games[1].0, games[0].1 == games[1].1, "{name}");
    }
}

#[test]
fn a_game_resumed_from_a_checkpoint_goes_on_the_same() {
    for (name, rules) in scenarios() {
        for seed in seeds(rules, 1000) {
            let course = course(&lineup(rules, "doctrine"), seed);
            let whole = after(rules, &course).record(seed);
            let checkpoints = checkpoints(&whole);
            let last = checkpoints[Stream::new(seed).below(checkpoints.len())];
            let cut = Record {
                header: whole.header.clone(),
                lines: whole.lines[..=last].to_vec(),
                undone_by: Vec::new(),
            };
            let is_step = |line: &&Line| line.is_chance() || matches!(line, Line::Choice { .. });
            let (before, later) = course.split_at(cut.lines.iter().filter(is_step).count());

            let mut resumed = Game::new(rules.clone(), Journal::full());
            resumed.resume(&Record::parse(&cut.to_text()).unwrap().lines).or_explain(rules);
            let original = after(rules, before);
            for reader in rules.seats().map(Reader::Seat).chain([Reader::Referee]) {
                assert_eq!(resumed.view(reader), original.view(reader), "{name}, seed {seed}");
            }
            follow(&mut resumed, later);
            assert!(resumed.record(seed) == whole, "{name}, seed {seed}");
        }
    }
}

#[test]
fn a_record_whose_replay_diverges_still_displays_and_resumes() {
    for (name, rules) in scenarios() {
        let game = played(&lineup(rules, "doctrine"), 1);
        let mut record = game.record(1);
        // As if a later release no longer allowed the first move.
        let first = record.lines.iter_mut().find_map(|line| match line {
            Line::Choice { choice, .. } => Some(choice),
            _ => None,
        });
        *first.unwrap() = scn_engine::Choice::Action("A move of old".to_owned(), Vec::new());

        let shown =
            Folder::new().with("old.game", record.to_text()).run("replay old.game").exits(1);
        assert!(shown.stderr.contains("parts from the record"), "{name}: {}", shown.stderr);
        let story = shown.stdout.to_lowercase();
        let mut rest = story.as_str();
        // A phase in which nothing happens is not named.
        for entry in game.journal().entries().filter(|entry| entry.tone != Tone::Phase) {
            let line = entry.text.to_lowercase();
            rest = rest.split_once(line.trim()).unwrap_or_else(|| panic!("{name}: {line}")).1;
        }

        let Line::Checkpoint(last) = &record.lines[*checkpoints(&record).last().unwrap()] else {
            unreachable!()
        };
        let turn = game.at(last).unwrap().turn() + 1;
        // The last turn's moves fit as far as they go, which is not to the end.
        let last_choice = record.lines.iter().rposition(|line| matches!(line, Line::Choice { .. }));
        record.lines.truncate(last_choice.unwrap().max(checkpoints(&record).last().unwrap() + 1));
        let mut loaded = scn::Game::load(&record.to_text()).unwrap();
        assert!(loaded.divergence().unwrap().to_string().contains("parts from"), "{name}");
        assert_eq!(loaded.view(None).unwrap()["turn"], turn, "{name}");
        let mut stream = Stream::new(1);
        while let scn::Step::Decision { options, .. } = loaded.step() {
            loaded.choose(&options[stream.below(options.len())].choice).unwrap();
        }
        assert!(Record::parse(&loaded.save()).unwrap().summary().is_some(), "{name}");
    }
}

#[test]
fn a_game_that_lacks_an_ending_does_not_keep_a_checkpoint_for_every_turn() {
    let rules = compile("scenario \"Endless\"\nside Red\nturn { idle }\nphase idle { nothing }");
    let mut game = Game::new(rules, Journal::full());
    assert!(game.start().is_err());
    assert!(checkpoints(&game.record(0)).len() < game.turn() as usize / 10);
}

fn checkpoints(record: &Record) -> Vec<usize> {
    (0..record.lines.len()).filter(|&at| matches!(record.lines[at], Line::Checkpoint(_))).collect()
}
