//! With `--save`, nothing that was acknowledged or shown is lost.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use scn_engine::{Line, Record, Stream};

use super::*;

const PIG: &str = "classics/pig --set target=1000 --seed 3 --save pig.game";

fn saved_moves(folder: &Folder) -> Vec<Value> {
    let lines = Record::parse(&folder.read("pig.game")).unwrap().lines.into_iter();
    let choice = |line| if let Line::Choice { choice, .. } = line { Some(choice) } else { None };
    lines.filter_map(choice).map(|choice| json!(choice)).collect()
}

/// Plays until the server is gone, and reports each move that is acknowledged.
fn play_on(seats: &[Link], seed: u64, acknowledged: &mpsc::Sender<Value>) -> Option<()> {
    let mut stream = Stream::new(seed);
    for link in seats.iter().cycle().take(80) {
        let state = link.follow().ok()?.0.state;
        if let Some(option) = options(&state).get(stream.below(options(&state).len())) {
            let command = choosing(&state, &option["choice"]).to_string();
            assert_eq!(link.request("/command", "", &command).ok()?.status, 200);
            acknowledged.send(option["choice"].clone()).unwrap();
        }
    }
    None
}

/// Reads whole events until the server is gone, and gives the log that they showed.
fn last_log(mut events: Events) -> Vec<Value> {
    while let Some(line) = events.next_line().filter(|line| line.ends_with('}')) {
        events.take_in(&line);
    }
    events.state["log"].as_array().unwrap().clone()
}

#[test]
fn a_server_killed_at_random_moments_has_every_acknowledged_move() {
    let (mut folder, mut stream) = (Folder::new(), Stream::new(1));
    let mut server = serve_in(&folder, PIG);
    let mut moves = Vec::new();
    for round in 0..20 {
        let seats = ["First", "Second"].map(|seat| server.link(seat));
        let (events, _) = server.link("spectator").follow().unwrap();
        let (report, acknowledged) = mpsc::channel();
        let shown = thread::scope(|scope| {
            let seats = &seats;
            scope.spawn(move || play_on(seats, round, &report));
            let watcher = scope.spawn(|| last_log(events));
            moves.extend(acknowledged.iter().take(1 + stream.below(5)));
            thread::sleep(Duration::from_micros(stream.below(5000) as u64));
            drop(server);
            watcher.join().unwrap()
        });
        moves.extend(acknowledged);

        // A kill seldom lands inside a write, so some lines are torn here, even inside a letter.
        if round % 2 == 1 {
            let line = r#"{"message":{"from":null,"to":[],"text":"ééééééééééééééé"}}"#.as_bytes();
            let saved = folder.read("pig.game");
            let whole = &saved[..saved.rfind('\n').unwrap() + 1];
            let torn = [whole.as_bytes(), &line[..stream.below(line.len())]].concat();
            folder = folder.with("pig.game", torn);
        }
        server = serve_in(&folder, PIG);
        let saved = saved_moves(&folder);
        assert!(saved.starts_with(&moves) && saved.len() <= moves.len() + 1, "round {round}");
        moves = saved;
        let state = server.link("spectator").state();
        assert_eq!(state["variables"]["decisions"], moves.len());
        assert!(state["log"].as_array().unwrap().starts_with(&shown), "round {round}");
        assert_eq!(server.link("First").path, seats[0].path);
    }
    assert!(moves.len() >= 20);
    folder.run("replay pig.game").succeeds();
}

#[test]
fn resuming_keeps_the_port_and_the_seats_and_says_what_it_ignores() {
    let pig = read("scenarios/classics/pig.scn");
    let folder = Folder::new().with("pig.scn", &pig);
    let line = "pig.scn --seed 1 --set target=50 --bot Second=random --save pig.game";
    let links = serve_in(&folder, line).links.clone();
    let same = serve_in(&folder, line);
    let (has_same_links, said) = (same.links == links, same.kill());
    // Another test may have been given the port in between.
    assert!(has_same_links || said.contains("is taken"), "{said}");
    assert!(said.contains("Resuming Pig") && !said.contains("ignored"), "{said}");

    let folder = folder.with("pig.scn", edited(&pig, "d6", "d8"));
    let other =
        serve_in(&folder, "pig.scn --seed 2 --set target=9 --bot First=random --save pig.game");
    assert_eq!(other.seats(), ["First"]);
    let said = other.kill();
    for words in ["has changed", "has target=50", "`--seed` is ignored", "has Second=random"] {
        assert!(said.contains(words), "{words}: {said}");
    }
    assert!(serve_in(&folder, "thief --save pig.game").kill().contains("another scenario"));
}

#[test]
fn old_links_do_not_open_another_game_in_the_same_file() {
    let folder = Folder::new();
    let old = serve_in(&folder, PIG).link("referee");
    // This is what a kill before the very first write leaves.
    let folder = folder.with("pig.game", "");
    let new = serve_in(&folder, PIG).link("referee");
    assert_ne!(new.path, old.path);

    folder.run("run classics/pig --seed 9 --save pig.game").succeeds();
    let finished = serve_in(&folder, "classics/pig --save pig.game");
    assert_ne!(finished.link("referee").path, new.path);
    assert!(finished.link("First").state()["result"].is_object());
}

#[test]
fn a_file_that_is_in_use_or_is_no_record_is_left_alone() {
    let folder = Folder::new().with("notes.txt", "Bring dice").with("list.json", "[1]");
    let refused = |file: &str, words: &str| {
        let before = folder.read(file);
        let run = folder.run(&format!("serve classics/pig --save {file}")).exits(1);
        assert!(run.stderr.contains(words), "{}", run.stderr);
        assert_eq!(folder.read(file), before);
    };
    refused("notes.txt", "other than a game record");
    refused("list.json", "other than a game record");
    let server = serve_in(&folder, PIG);
    refused("pig.game", "another scn is using it");
    server.link("First").choose_first().json();
}

#[cfg(unix)]
#[test]
fn a_move_that_cannot_be_written_is_refused_and_shown_to_nobody() {
    use std::os::unix::fs::PermissionsExt as _;

    let folder = Folder::new();
    let place = folder.command(&[]).get_current_dir().unwrap().to_owned();
    // A limit on the size of files stands in for a full disk.
    let mut command = std::process::Command::new("sh");
    command.current_dir(&place).args(["-c", "trap '' XFSZ; ulimit -f 8; exec \"$0\" serve \"$@\""]);
    command.arg(env!("CARGO_BIN_EXE_scn")).args(PIG.split(' '));
    let server = Served::start(command);
    let (mut events, _) = server.link("spectator").follow().unwrap();

    let mut made = 0;
    let (refusal, before) = loop {
        let before = server.link("spectator").state();
        match server.link(asked(&server).unwrap().0).choose_first() {
            reply if reply.status == 200 => made += 1,
            reply => break (reply, before),
        }
    };
    refusal.is_refused(507, "cannot save");
    assert_eq!(server.link("spectator").state(), before);
    assert!(server.link("referee").state()["problems"].as_str().unwrap().contains("pig.game"));
    assert!(folder.read("pig.game").ends_with('\n') && saved_moves(&folder).len() == made);
    assert!(server.kill().contains("cannot save the game in pig.game"));
    while let Some(line) = events.next_line() {
        events.take_in(&line);
        assert!(events.state["variables"]["decisions"].as_u64().unwrap() <= made as u64);
    }
    for file in ["pig.game", "pig.game.links"] {
        assert_eq!(place.join(file).metadata().unwrap().permissions().mode() & 0o077, 0, "{file}");
    }
}
