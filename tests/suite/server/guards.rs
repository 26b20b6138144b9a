//! What is turned away at the door.

use std::net::TcpListener;

use super::*;

#[test]
fn links_do_not_follow_from_the_seed_and_only_whole_ones_work() {
    let (server, twin) = (serve("classics/pig --seed 1"), serve("classics/pig --seed 1"));
    let link = server.link("First");
    assert_eq!(link.path.len(), "/game/".len() + 32);
    let near_miss = format!("{}x", &link.path[..link.path.len() - 1]);
    let as_host = server.link("referee").path.replace("game", "host");
    for path in [twin.link("First").path, near_miss, link.path[..20].to_owned(), as_host] {
        let wrong = Link { path, ..link.clone() };
        for route in ["", "/events", "/scenarios"] {
            wrong.get(route).is_refused(404, "ask the host");
        }
        wrong.post("/query", json!({ "ask": "log" })).is_refused(404, "ask the host");
    }
}

#[test]
fn a_seed_that_is_made_up_is_too_long_to_guess() {
    let folder = Folder::new();
    serve_in(&folder, "classics/pig --save pig.game");
    let record = scn_engine::Record::parse(&folder.read("pig.game")).unwrap();
    assert!(record.header.seed.0 > u32::MAX.into());
}

#[test]
fn another_sites_name_or_page_is_refused() {
    let link = &serve("classics/pig");
    let ask = |headers| link.link("First").request("/query", headers, r#"{"ask":"log"}"#).unwrap();
    ask("Host: localhost:81\r\nOrigin: http://localhost:81\r\n").json();
    ask("Host: other.example\r\n").is_refused(403, "--url");
    ask("Host: other.example\r\nOrigin: http://other.example\r\n").is_refused(403, "name");
    ask("Origin: http://other.example\r\n").is_refused(403, "another site");
    ask("Origin: http://localhost:82\r\n").is_refused(403, "another site");
    ask("Origin: null\r\n").is_refused(403, "another site");
}

#[test]
fn a_reverse_proxy_is_let_in_by_its_name() {
    let folder = Folder::new();
    let server = serve_in(&folder, "classics/pig --url https://games.example --save pig.game");
    let ledger: Value = serde_json::from_str(&folder.read("pig.game.links")).unwrap();
    let path = server.links["referee"].as_str().unwrap().strip_prefix("https://games.example");
    let link = Link::new(&json!(format!("http://127.0.0.1:{}{}", ledger["port"], path.unwrap())));
    let ask = |headers| link.request("/query", headers, r#"{"ask":"log"}"#).unwrap();
    ask("Host: games.example\r\nOrigin: https://games.example\r\n").json();
    // Some proxies put their own target in `Host`.
    ask("Origin: https://games.example\r\n").json();
    ask("Host: games.example\r\nOrigin: https://other.example\r\n").is_refused(403, "another");
}

#[test]
fn every_reply_keeps_the_link_and_the_page_to_themselves() {
    let server = serve("classics/pig");
    let (link, root) = (server.link("First"), Link { path: "/".into(), ..server.link("First") });
    for reply in [link.get(""), link.get("/command"), root.get("")] {
        for header in ["default-src 'none'", "referrer-policy: no-referrer", "no-store", "nosniff"]
        {
            assert!(reply.head.contains(header) && !reply.head.contains("unsafe"), "{header}");
        }
    }
    for name in ["..%2F..%2FCargo.toml", "../../Cargo.toml", ".."] {
        assert_eq!(root.get(&format!("page/{name}")).status, 404, "{name}");
    }
}

#[test]
fn a_request_that_is_too_large_or_too_deep_is_refused() {
    let server = serve("classics/pig");
    let send = |body: String| server.link("First").request("/command", "", &body).unwrap();
    send(" ".repeat((256 << 10) + 1)).is_refused(413, "at most 256 kB");
    let deep = format!(r#"{{"do":"choose","choice":{{"answer":{}"#, "[".repeat(100_000));
    send(deep).is_refused(400, "cannot be read");
    server.link("First").choose_first().json();
}

#[test]
fn a_link_can_be_open_only_so_many_times() {
    let server = serve("classics/pig");
    let _open: Vec<_> = (0..32).map(|_| server.link("spectator").follow().unwrap()).collect();
    server.link("spectator").get("/events").is_refused(429, "already open");
    server.link("First").choose_first().json();
}

#[test]
fn a_port_that_is_taken_is_an_error() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let run = scn(&["serve", "classics/pig", "--port", &port]).exits(1);
    assert!(run.stderr.contains(&format!("cannot listen on 127.0.0.1:{port}")), "{}", run.stderr);
}
