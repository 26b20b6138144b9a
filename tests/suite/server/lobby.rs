//! Picking a scenario in the browser.

use super::*;

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

#[test]
fn it_offers_the_bundled_scenarios_and_the_folders_own_and_opens_no_other() {
    let pig = read("scenarios/classics/pig.scn");
    let folder = Folder::new().with("mine.scn", &pig).with("below/other.scn", &pig);
    let folder = folder.with("part.scn", "var x: int\n").with("bad.scn", pig + "\nvar x: whole\n");
    let server = serve_in(&folder, "");
    let host = server.link("host");
    assert_eq!(host.get("/game").json(), Value::Null);

    let listed = host.get("/scenarios").json();
    assert_eq!(names(&listed)[..2], ["bad.scn", "mine.scn"]);
    assert_eq!(names(&listed).len(), 2 + scenarios().count());
    for (name, rules) in scenarios() {
        let entry = listed.as_array().unwrap().iter().find(|entry| entry["name"] == name).unwrap();
        assert_eq!(entry["title"], rules.program.title);
        let described = host.post("/describe", json!({ "scenario": name })).json();
        assert_eq!(described["picture"].is_string(), !rules.program.maps.is_empty(), "{name}");
        assert_eq!(names(&described["seats"]).len(), rules.players().count(), "{name}");
    }
    for route in ["/describe", "/start"] {
        host.post(route, json!({ "scenario": "below/other.scn" }))
            .is_refused(404, "not in the list");
        host.post(route, json!({ "scenario": "bad.scn" })).is_refused(422, "var x: whole");
    }
}

#[test]
fn options_change_the_seats_and_a_wrong_one_gets_the_reason() {
    let server = serve("");
    let describe = |players: Value| {
        let order = json!({ "scenario": "troy", "options": { "players": players } });
        server.link("host").post("/describe", order)
    };
    let described = describe(json!(2)).json();
    assert_eq!(names(&described["seats"]), ["Player1", "Player2"]);
    assert!(names(&described["seats"][0]["bots"]).contains(&"Glory"));
    let (players, dice) = (&described["options"][0], &described["options"][1]);
    assert_eq!((&players["value"], &players["range"]), (&json!("2"), &json!([1, 12])));
    assert_eq!(dice["values"], json!(["two_dice", "one_die"]));
    describe(json!("13")).is_refused(422, "1 to 12");
}

#[test]
fn another_game_has_new_links_and_the_saved_one_is_set_aside() {
    let folder = Folder::new();
    let server = serve_in(&folder, "--save club.game");
    let host = server.link("host");
    let pig = host.post("/start", json!({ "scenario": "classics/pig" })).json();
    let first = Link::new(&pig["seats"]["First"]);
    first.choose_first().json();
    let ((mut events, _), record) = (first.follow().unwrap(), folder.read("club.game"));

    let order = |bot| json!({ "scenario": "thief", "bots": { "Thief": bot, "Empire": null } });
    host.post("/start", order("Wardens")).is_refused(422, "not a doctrine for Thief");
    assert_eq!(host.get("/game").json(), pig);
    let thief = host.post("/start", order("Burglar")).json();
    assert_eq!(events.next_line(), None);
    first.get("/events").is_refused(404, "ask the host");
    assert_eq!(folder.read("club.1.game"), record);
    drop(server);

    let again = serve_in(&folder, "--save club.game");
    assert_eq!(again.link("host").path, host.path);
    assert_eq!(again.link("Empire").path, Link::new(&thief["seats"]["Empire"]).path);
    let old = serve_in(&folder, "--save club.1.game");
    assert_eq!(old.link("First").state(), events.state);
    assert_eq!(old.link("First").path, first.path);
}

#[test]
fn a_side_with_no_doctrine_is_offered_a_learned_bot_first_and_its_game_is_saved_with_it() {
    let folder = Folder::new();
    let server = serve_in(&folder, "--save pig.game");
    let (host, pig) = (server.link("host"), "classics/pig");
    let described = host.post("/describe", json!({ "scenario": pig })).json();
    assert_eq!(names(&described["seats"][1]["bots"]), ["learned", "search", "random"]);
    host.post("/start", json!({ "scenario": pig, "bots": { "Second": "learned" } })).json();
    assert!(folder.read("pig.game").contains("learned doctrine"));
}
