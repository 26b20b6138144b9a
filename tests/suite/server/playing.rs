//! Seats, moves and what is pushed.

use super::*;

#[test]
fn every_bundled_scenario_is_served_and_takes_a_move() {
    for (name, _) in scenarios() {
        let server = serve(&format!("{name} --seed 1"));
        // A side that nobody plays may have to go first.
        server.link("referee").follow().unwrap().0.until(|_| asked(&server).is_some());
        let (seat, before) = asked(&server).unwrap();
        server.link(seat).choose_first().json();
        let after = server.link(seat).state();
        assert!(after["ticket"] != before["ticket"] && after["stopped"] == false, "{name}");
    }
}

#[test]
fn events_hold_only_what_changed_and_add_up_to_a_fresh_page() {
    let server = serve("classics/tic-tac-toe");
    let (seat, _) = asked(&server).unwrap();
    let link = server.link(seat);
    let (mut events, _) = link.follow().unwrap();
    let before = events.state.clone();
    assert_eq!((&before["role"], before.get("problems")), (&json!("player"), None));

    link.choose_first().json();
    let event = events.until(|state| state["can_undo"] == true);
    assert!(event.contains("\"log\"") && !event.contains("\"rulebook\""), "{event}");
    assert_eq!(events.state, link.state());

    link.post("/command", json!({ "do": "undo", "ticket": events.state["ticket"] })).json();
    events.until(|state| state["can_undo"] == false);
    assert_eq!(events.state, link.state());
    assert_eq!((&events.state["log"], &events.state["units"]), (&before["log"], &before["units"]));

    let past = link.post("/query", json!({ "ask": "moment", "lines": 0 })).json();
    assert_eq!((&past["map"], &past["ground"]), (&before["map"], &before["ground"]));
    assert!(past["ground"].is_object() && past["lines"].is_u64());
}

#[test]
fn a_stale_repeated_or_illegal_move_is_refused_and_changes_nothing() {
    let folder = Folder::new();
    let server = serve_in(&folder, "classics/pig --seed 1 --save pig.game");
    let (first, second) = (server.link("First"), server.link("Second"));
    let stop = json!({ "action": ["Stop", []] });
    let command = choosing(&first.state(), &stop);
    first.post("/command", command.clone()).json();

    let before = (server.link("referee").state(), folder.read("pig.game"));
    let try_to =
        |link: &Link, choice: &Value| link.post("/command", choosing(&link.state(), choice));
    first.post("/command", command).is_refused(409, "sent twice");
    try_to(&first, &stop).is_refused(409, "not your move");
    try_to(&second, &json!("pass")).is_refused(409, "passing is not allowed");
    try_to(&server.link("spectator"), &stop).is_refused(409, "only a player");
    let award = json!({ "award": { "side": "Second", "points": "5" } });
    let ruling = json!({ "do": "rule", "ticket": second.state()["ticket"], "ruling": award });
    second.post("/command", ruling).is_refused(409, "only the referee");
    second.post("/command", json!({ "do": "win" })).is_refused(400, "unknown variant");
    assert_eq!((server.link("referee").state(), folder.read("pig.game")), before);
}

#[test]
fn a_bot_takes_the_seat_or_the_side_that_it_is_given() {
    let seats = |line: &str| serve(line).seats().join(" ");
    assert_eq!(seats("thief --bot random"), "North South");
    assert_eq!(seats("thief --bot north=random"), "South");
    assert_eq!(seats("thief --bot Thief=Burglar"), "Empire");
    assert_eq!(seats("divided-loyalties --bot Godric=random"), "Ranulf");
    let refused = scn(&["serve", "divided-loyalties", "--bot", "Column=random"]).exits(1);
    assert!(refused.stderr.contains("whoever plays Godric"), "{}", refused.stderr);

    let server = serve("thief --bot Thief=Burglar");
    let (mut events, _) = server.link("Empire").follow().unwrap();
    events.until(|state| !options(state).is_empty());
    assert_eq!(events.state["decision"]["side"], "Empire");
    for seat in events.state["seats"].as_array().unwrap() {
        assert_eq!(seat["bot"], seat["name"] != events.state["seat"]);
    }
}

#[test]
fn bots_alone_are_shown_a_move_at_a_time_from_the_start() {
    let server = serve("classics/kuhn-poker --bot First=random --bot Second=random");
    let (mut events, _) = server.link("spectator").follow().unwrap();
    assert!(server.seats().is_empty() && events.state["result"].is_null());
    assert!(events.until(|state| state["result"].is_object()).lines().count() >= 2);
}

#[test]
fn a_fault_is_shown_to_the_referee_and_the_host_but_not_to_a_player() {
    let pig = edited(&read("scenarios/classics/pig.scn"), "d6", "round(6 / total)");
    let folder = Folder::new().with("pig.scn", pig);
    let server = serve_in(&folder, "pig.scn");
    let reply = server.link("First").choose_first();
    let (state, problems) = (server.link("First").state(), server.link("referee").state());
    assert_eq!(state["stopped"], true);
    assert!(!format!("{}{state}", reply.body).contains("6 / total"));
    assert!(problems["problems"].as_str().unwrap().contains("6 / total"));
    assert!(server.kill().contains("6 / total"));
}

#[test]
fn watching_restarts_the_game_with_the_same_links_and_keeps_it_through_errors() {
    let pig = read("scenarios/classics/pig.scn");
    let (scenario, part) = (format!("{pig}\nuse \"parts/extra.scn\"\n"), "parts/extra.scn");
    let folder = Folder::new().with("pig.scn", scenario).with(part, "var extra: int\n");
    let server = serve_in(&folder, "pig.scn --watch --seed 1");
    let opening = server.link("First").state();
    server.link("First").choose_first().json();
    let [mut player, mut referee] =
        ["First", "referee"].map(|name| server.link(name).follow().unwrap().0);
    let mut before = player.state.clone();
    before["is_outdated"] = true.into();

    let folder = folder.with(part, "var extra: whole\n");
    referee.until(|state| state["problems"].as_str().is_some_and(|text| text.contains("whole")));
    assert_eq!(server.link("First").state(), before);

    let _folder = folder.with(part, "var extra: int = 77\noption idle: int = 1\n");
    referee.until(|state| !state["problems"].to_string().contains("whole"));
    player.until(|state| state["game"] != before["game"]);
    assert_eq!(player.state["variables"]["extra"], 77);
    assert_eq!(player.state["variables"]["decisions"], 0);
    assert_eq!(player.state, server.link("First").state());
    let late = choosing(&opening, &options(&opening)[0]["choice"]);
    server.link("First").post("/command", late).is_refused(409, "moved on");
    referee.until(|state| state["problems"].to_string().contains("unused-option"));
    assert!(server.kill().contains("var extra: whole"));
}

#[test]
fn watching_follows_an_army_list() {
    let pig = read("scenarios/classics/pig.scn");
    let list = "record Rule { n: int }\nuse \"list.csv\" as Rule\nvar n: int\nsetup { n = A.n }";
    let folder = Folder::new().with("pig.scn", format!("{pig}\n{list}\n"));
    let folder = folder.with("list.csv", "name,n\nA,1\n");
    let server = serve_in(&folder, "pig.scn --watch --seed 1");
    let mut player = server.link("First").follow().unwrap().0;
    assert_eq!(player.state["variables"]["n"], 1);
    let _folder = folder.with("list.csv", "name;n\nA;77\n");
    player.until(|state| state["variables"]["n"] == 77);
}

#[test]
fn a_new_message_is_sent_by_itself() {
    let server = serve("classics/pig");
    let (mut events, _) = server.link("Second").follow().unwrap();
    for text in ["Well met", "Your move", "Farewell"] {
        server.link("First").say(&[], text);
        assert_eq!(events.until(has_heard(text)).matches("\"text\"").count(), 1);
    }
    assert_eq!(events.state["messages"], server.link("Second").state()["messages"]);
}
