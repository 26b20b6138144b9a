//! The page's own tests are in `tests/browser/studio`.

use scn_testing::{Declarations, edited};
use serde_json::{Value, json};
use ts_rs::TypeVisitor as _;

use crate::Core;
use crate::easel::{Overview, TextChange};
use crate::questions::{Handout, OddsChart, TestResult};
use crate::requests::CoreRequest;
use crate::starting::{Gallery, ImportedMap};
use crate::studies::{Findings, Study};
use crate::table::{Seated, TableNews};

const DUEL: &str = r#"scenario "Duel"
// 🎲
option rounds: int in 1..9 = 5
side Red
var total: int
turn { throw }
phase throw { Red acts }
action "Throw" { total += d6 }
action "Rest" { nothing }
victory { ending "Dusk" after rounds turns }
"#;

fn ask(core: &mut Core, request: Value) -> Result<Value, Value> {
    let read = |text: String| serde_json::from_str(&text).unwrap();
    core.ask(&request.to_string()).map(read).map_err(read)
}

fn subject(options: Value) -> Value {
    json!({ "files": ["notes.scn"], "options": options })
}

fn with(text: &str) -> Core {
    let core = Core::default();
    core.put("duel.scn", Some(text.as_bytes()));
    core
}

fn play(text: &str, steps: &Value) -> (Core, Value) {
    let mut core = with(text);
    let game = json!({ "subject": subject(json!({})), "bots": [], "seed": 1, "lesson": null, "steps": steps });
    let seated = ask(&mut core, json!({ "ask": "play", "game": game, "number": 1 })).unwrap();
    (core, seated)
}

fn news(core: &mut Core) -> Value {
    ask(core, json!({ "ask": "join", "reader": "Red" })).unwrap();
    let news = ask(core, json!({ "ask": "play_on", "pace": "fast" })).unwrap();
    serde_json::from_str(news["updates"]["Red"].as_str().unwrap()).unwrap()
}

#[test]
fn a_game_goes_on_under_new_rules_as_far_as_its_moves_fit() {
    let (mut core, _) = play(DUEL, &Value::Null);
    for option in [0, 0, 1, 0] {
        let now = news(&mut core);
        let choice = &now["decision"]["options"][option]["choice"];
        let body = json!({ "do": "choose", "ticket": now["ticket"], "choice": choice });
        ask(&mut core, json!({ "ask": "command", "reader": "Red", "body": body })).unwrap();
    }
    let total = news(&mut core)["variables"]["total"].as_i64().unwrap();
    let steps = ask(&mut core, json!({ "ask": "steps" })).unwrap();
    let after = |from, to| {
        let (mut core, seated) = play(&edited(DUEL, from, to), &steps);
        assert_eq!(seated["moves"], 4);
        (
            seated["kept_moves"].as_u64().unwrap(),
            news(&mut core)["variables"]["total"].as_i64().unwrap(),
        )
    };
    assert_eq!(after("+= d6", "+= 10 * d6"), (4, 10 * total));
    assert_eq!(after("+= d6", "+= 1"), (4, 3));
    assert_eq!(after("+= d6", "+= d6 + 0 * d8"), (4, total));
    assert_eq!(after("\"Rest\"", "\"Sleep\"").0, 2);
}

#[test]
fn passages_are_counted_as_an_editor_counts() {
    let mut core = with(DUEL);
    let viewpoint = json!({ "seat": null, "map": null, "seed": 1 });
    let tried = subject(json!({ "rounds": "7", "gone": "1" }));
    ask(&mut core, json!({ "ask": "overview", "subject": tried, "viewpoint": viewpoint })).unwrap();
    let changes = ask(&mut core, json!({ "ask": "keep_options" })).unwrap();
    let from = DUEL[..DUEL.find("5\n").unwrap()].encode_utf16().count();
    let passage = json!({ "file": "duel.scn", "line": 3, "from": from, "to": from + 1 });
    assert_eq!(changes, json!([{ "passage": passage, "text": "7" }]));

    core.put("duel.scn", Some(edited(DUEL, "total +=", "totl +=").as_bytes()));
    assert!(ask(&mut core, json!({ "ask": "keep_options" })).is_err());
    let problems = ask(&mut core, json!({ "ask": "tests", "subject": tried })).unwrap_err();
    assert_eq!(problems[0]["passage"]["line"], 8);
}

#[test]
fn the_pages_types_are_current() {
    let mut all = Declarations::default();
    all.visit::<CoreRequest>();
    all.visit::<Study>();
    all.visit::<Gallery>();
    all.visit::<ImportedMap>();
    all.visit::<Overview>();
    all.visit::<TextChange>();
    all.visit::<TestResult>();
    all.visit::<OddsChart>();
    all.visit::<Handout>();
    all.visit::<Seated>();
    all.visit::<TableNews>();
    all.visit::<Findings>();
    all.leave_out(&scn_testing::read("crates/server/page/protocol.d.ts"));
    all.assert_generated("crates/studio/page/core.d.ts", "What the core takes and gives");
}
