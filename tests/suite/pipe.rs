//! `scn pipe`. Every line of every session is checked against the schema.

use std::collections::BTreeMap;
use std::io::{BufRead as _, BufReader, Write as _};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use scn_engine::Stream;
use serde_json::{Value, json};

use crate::play::typed;
use crate::support::*;

const AMBUSH: &str = include_str!("../../crates/umpire/tests/umpire/ambush.scn");

struct Session {
    child: Child,
    output: BufReader<ChildStdout>,
    schemas: boon::Schemas,
    request_schema: boon::SchemaIndex,
    output_schema: boon::SchemaIndex,
    scenes: BTreeMap<String, Value>,
    received: Vec<Value>,
}

impl Session {
    fn start(folder: &Folder, arguments: &str) -> Self {
        let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
        let schema = serde_json::from_str(&read("docs/pipe.schema.json")).unwrap();
        compiler.add_resource("file:///pipe.json", schema).unwrap();
        let [request_schema, output_schema] = ["request", "output"].map(|part| {
            compiler.compile(&format!("file:///pipe.json#/$defs/{part}"), &mut schemas).unwrap()
        });
        let mut command = folder.command(&["pipe"]);
        command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (scenes, received) = Default::default();
        let mut session =
            Self { child, output, schemas, request_schema, output_schema, scenes, received };
        for _ in session.receive()["seats"].as_array().unwrap() {
            assert_eq!(session.receive()["type"], "update");
        }
        session
    }

    fn receive(&mut self) -> Value {
        let mut text = String::new();
        self.output.read_line(&mut text).unwrap();
        let line: Value = serde_json::from_str(&text).unwrap();
        self.schemas.validate(&line, self.output_schema).unwrap_or_else(|why| panic!("{why:#}"));
        if line["type"] == "update" {
            self.scenes.insert(line["to"].as_str().unwrap().to_owned(), line["scene"].clone());
        }
        self.received.push(line.clone());
        line
    }

    fn send_bytes(&mut self, line: &[u8]) -> Value {
        self.child.stdin.as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
        std::iter::repeat_with(|| self.receive()).find(|line| line["type"] != "update").unwrap()
    }

    /// Adds the seat, and to a command that needs one the ticket.
    #[track_caller]
    fn send(&mut self, seat: &str, mut request: Value) -> Value {
        request["seat"] = seat.into();
        if request.get("do").is_some_and(|command| command != "stand" && command != "always") {
            request["ticket"] = self.scenes[seat]["ticket"].clone();
        }
        self.schemas
            .validate(&request, self.request_schema)
            .unwrap_or_else(|why| panic!("{why:#}"));
        let reply = self.send_bytes(request.to_string().as_bytes());
        assert_ne!(reply["type"], "refused", "{request}: {reply}");
        reply
    }

    fn act(&mut self, seat: &str, action: &str, picks: Value) {
        self.send(seat, json!({ "do": "choose", "choice": { "action": [action, picks] } }));
    }

    fn asked(&self) -> Vec<String> {
        let asked = self.scenes.iter().filter(|(_, scene)| scene["view"]["decision"].is_object());
        asked.map(|(seat, _)| seat.clone()).collect()
    }

    fn sent_to(&self, seat: &str) -> String {
        self.received.iter().filter(|line| line["to"] == seat).map(Value::to_string).collect()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn ambush() -> Folder {
    Folder::new().with("a.scn", AMBUSH)
}

#[test]
fn sessions_on_every_kind_of_map_fit_the_schema() {
    for (name, moves) in
        [("thief", 30), ("classics/kuhn-poker", 9), ("scouting-campaign", 12), ("troy", 4)]
    {
        let mut session = Session::start(&Folder::new(), &format!("{name} --seed 1"));
        let mut stream = Stream::new(1);
        for id in 0..moves {
            let Some(seat) = session.asked().pop() else { break };
            let options = session.scenes[&seat]["view"]["decision"]["options"].as_array().unwrap();
            let choice = options[stream.below(options.len())]["choice"].clone();
            if let Some(action) = choice["action"][0].as_str() {
                session.send(&seat, json!({ "ask": "next_pick", "action": action }));
            }
            session.send(&seat, json!({ "ask": "preview", "choice": choice }));
            let reply = session.send(&seat, json!({ "id": id, "do": "choose", "choice": choice }));
            assert_eq!(reply, json!({ "type": "done", "to": seat, "id": id }));
        }
        let mut drifted = session.received[1].clone();
        drifted["scene"]["view"]["sides"][0]["mood"] = json!(1);
        assert!(session.schemas.validate(&drifted, session.output_schema).is_err());
    }
}

#[test]
fn each_request_does_what_it_says() {
    let folder = ambush();
    let mut session = Session::start(&folder, "a.scn --seed 1 --as Red --as Blue --bot random");
    let sees = session.send("Blue", json!({ "ask": "sees", "from": "A1", "to": ["C1", "E1"] }));
    assert_eq!(sees["answer"], json!([true, false]));
    let strike = json!({ "ask": "preview", "choice": { "action": ["Strike", [2]] } });
    assert_eq!(
        session.send("Red", strike)["answer"]["roll"]["secrets"],
        json!(["shape #2's armour"])
    );
    let pray = json!({ "ask": "preview", "choice": { "action": ["Pray", []] } });
    assert_eq!(session.send("Red", pray)["answer"]["roll"]["outcomes"][1]["p"], "1/12");
    let next = |picks| json!({ "ask": "next_pick", "action": "Buy", "picks": picks });
    assert_eq!(session.send("Red", next([2]))["answer"], "ready");
    assert!(session.send("Red", next([9]))["answer"]["refused"].is_string());

    let before = session.scenes["Red"]["view"].clone();
    session.act("Red", "Buy", json!([2]));
    session.send("Red", json!({ "do": "undo" }));
    assert_eq!(session.scenes["Red"]["view"], before);

    session.act("Red", "Draw", json!([]));
    session.send("Blue", json!({ "do": "stand", "action": "Jeer", "until": "game_end" }));
    session.act("Red", "Draw", json!([]));
    assert_eq!(session.asked(), ["Red"]);
    for seat in ["Red", "Blue", "Red", "Blue"] {
        session.send(seat, json!({ "do": "delegate" }));
    }
    assert_eq!(session.scenes["Red"]["result"]["ending"], "Dusk");
}

#[test]
fn a_standing_answer_is_given_in_the_same_update_as_the_order_that_asks() {
    let folder = Folder::new().with("m.scn", include_str!("../browser/market.scn"));
    let mut session = Session::start(&folder, "m.scn");
    let about = json!({ "doc": "The guard is few and dear.", "facts": ["knight ×1"], "price": ["gold 9 → 5"] });
    assert_eq!(session.scenes["Red"]["view"]["decision"]["options"][1]["about"], about);
    session.send("Red", json!({ "do": "choose", "choice": { "answer": "horde" } }));
    session.act("Red", "Knock", json!([]));
    let (question, choice) =
        (session.scenes["Blue"]["question"]["text"].clone(), json!({ "answer": "pay" }));
    session.send(
        "Blue",
        json!({ "do": "always", "question": question, "choice": choice, "until": "game_end" }),
    );
    assert_eq!(session.scenes["Blue"]["standing_answers"][0]["choice"], choice);
    session.received.clear();
    session.act("Red", "Knock", json!([]));
    assert_eq!(session.sent_to("Red").matches(r#""type":"update""#).count(), 1);
    assert!(session.sent_to("Red").contains("Blue says pay."));
    session.send("Blue", json!({ "do": "always", "question": "Toll" }));
    session.act("Red", "Knock", json!([]));
    assert_eq!(session.asked(), ["Blue"]);
}

#[test]
fn a_bad_line_is_refused_and_changes_nothing() {
    let folder = ambush();
    let mut session = Session::start(&folder, "a.scn --as Red --save a.game");
    let stale = session.scenes["Red"]["ticket"].clone();
    session.act("Red", "Buy", json!([1]));
    let (ticket, saved) = (session.scenes["Red"]["ticket"].clone(), folder.read("a.game"));
    let line = |request: Value| request.to_string().into_bytes();
    let buy = |ticket, number| {
        let choice = json!({ "action": ["Buy", [number]] });
        line(json!({ "seat": "Red", "do": "choose", "ticket": ticket, "choice": choice }))
    };
    for (bytes, reason) in [
        (b"\xff{".to_vec(), "JSON object"),
        (b"[]".to_vec(), "JSON object"),
        ("{\"a\":".repeat(9999).into_bytes(), "JSON object"),
        (vec![b'x'; 3 << 20], "at most"),
        (line(json!({ "seat": "Blue", "ask": "sees" })), "must be Red"),
        (line(json!({ "seat": "Red", "id": [] })), "`id` must be"),
        (line(json!({ "seat": "Red" })), "`do` or `ask`"),
        (line(json!({ "seat": "Red", "do": "rule" })), "`do` must be"),
        (line(json!({ "seat": "Red", "do": "undo" })), "missing field `ticket`"),
        (line(json!({ "seat": "Red", "do": "undo", "ticket": ticket, "x": 1 })), "takes no `x`"),
        (buy(&stale, 1), "moved on"),
        (buy(&ticket, 9), "do not allow"),
    ] {
        let count = session.received.len();
        let reply = session.send_bytes(&bytes);
        assert!(reply["reason"].as_str().unwrap().contains(reason), "{reply}");
        assert_eq!((session.received.len(), folder.read("a.game")), (count + 1, saved.clone()));
    }
    assert_eq!(session.send_bytes(&buy(&ticket, 1))["type"], "done");
}

#[test]
fn a_seat_is_sent_the_same_bytes_whatever_another_does_in_secret() {
    let folder = Folder::new().with("b.scn", read("tests/language/bids.scn"));
    let sent = [3, 7].map(|bid| {
        let mut session = Session::start(&folder, "b.scn");
        assert_eq!(session.asked(), ["Blue", "Red"]);
        let before = session.sent_to("Red");
        session.send("Blue", json!({ "do": "choose", "choice": { "answer": bid } }));
        assert_eq!(session.sent_to("Red"), before);
        (before, session.sent_to("Blue"))
    });
    assert!(sent[0].0 == sent[1].0 && sent[0].1 != sent[1].1);
}

#[test]
fn a_move_that_is_done_outlives_a_kill_and_a_file_has_one_game_at_a_time() {
    let folder = ambush();
    let mut session = Session::start(&folder, "a.scn --as Red --save a.game");
    session.act("Red", "Pray", json!([]));
    assert!(typed(&folder, "pipe a.game", "").exits(1).stderr.contains("is using it"));
    let scenes = session.scenes.clone();
    drop(session);
    assert_eq!(Session::start(&folder, "a.scn --as Red --save a.game").scenes, scenes);
}

#[test]
fn a_mistake_in_the_rules_stops_the_game_and_shows_no_seat_the_source() {
    let source = edited(
        AMBUSH,
        "setup {",
        "on turn_start { omen = first(deck where it > omen + 5) }\nsetup {",
    );
    let run = typed(&Folder::new().with("a.scn", source), "pipe a.scn", "").exits(1);
    assert!(run.stdout.contains("\"stopped\":true") && !run.stdout.contains("first(deck"));
    assert!(run.stderr.contains("first(deck"));
}

#[test]
fn the_examples_work() {
    let page = read("docs/programs.md");
    let requests = page.split("```json\n").nth(1).unwrap().split("```").next().unwrap();
    let output = typed(&Folder::new(), "pipe classics/pig", requests).succeeds().stdout;
    assert!(output.contains("\"percent\"") && output.contains("moved on"), "{output}");

    let here = Path::new(env!("CARGO_BIN_EXE_scn")).parent().unwrap().to_owned();
    let known = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths([here].into_iter().chain(std::env::split_paths(&known)));
    let mut client = Command::new("python3");
    client.current_dir(ROOT).env("PATH", path.unwrap());
    client.args(["docs/pipe_client.py", "thief", "--as", "Empire", "--seed", "1"]);
    let told = Run::from(client.output().expect("python3 should be installed")).succeeds().stdout;
    assert!(told.lines().last().unwrap().contains("\"winners\""), "{told}");
}

#[test]
fn a_seed_for_people_cannot_be_guessed_and_every_number_survives_javascript() {
    let hoard = edited(AMBUSH, "purse: int = 5", "purse: int = 90071992547409931");
    let folder = Folder::new().with("a.scn", hoard);
    let seed_of = |line: &str, file: &str| {
        folder.run(&format!("{line} --save {file}")).succeeds();
        folder.run(&format!("replay {file} --json")).succeeds().json()["seed"].clone()
    };
    for command in ["pipe", "play"] {
        let seeds =
            [1, 2].map(|game| seed_of(&format!("{command} a.scn"), &format!("{command}{game}")));
        let largest = seeds.iter().map(|seed| seed.as_u64().unwrap()).max().unwrap();
        assert!((1 << 32..1 << 53).contains(&largest), "{seeds:?}");
    }
    assert_eq!(
        seed_of("run a.scn --bot random --seed 9007199254740993", "big"),
        "9007199254740993"
    );
    let session = Session::start(&folder, "a.scn");
    assert_eq!(session.scenes["Red"]["view"]["sides"][0]["fields"]["purse"], "90071992547409931");
}
