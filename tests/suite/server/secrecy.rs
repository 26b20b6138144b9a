//! Every byte that is sent to one seat. Each search is also run where it must find something.

use std::thread::{self, JoinHandle};

use scn_engine::Stream;
use scn_playtest::dice_stream;

use super::*;

const LAST_WORDS: &str = "That is all.";
const WHISPER: &str = "Meet me behind the mill.";

/// Keeps all that is sent down one link: its events, and the replies to its requests.
struct Tap {
    link: Link,
    events: JoinHandle<String>,
    replies: String,
}

impl Tap {
    fn on(link: Link) -> Self {
        let (mut events, first) = link.follow().unwrap();
        let events = thread::spawn(move || first + "\n" + &events.until(has_heard(LAST_WORDS)));
        let mut tap = Self { replies: String::new(), link, events };
        tap.keep(&tap.link.get(""));
        tap
    }

    fn keep(&mut self, reply: &Reply) {
        self.replies.extend(reply.head.lines().filter(|line| !line.starts_with("date:")));
        self.replies += &format!("{}\n", reply.body);
    }

    /// Asks for everything that a link can ask for, whether or not it may have it.
    fn pry(&mut self, seats: &[&str], guess: &str) {
        let mut queries = vec![
            json!({ "ask": "next_pick", "action": guess }),
            json!({ "ask": "preview", "choice": { "action": [guess, []] } }),
        ];
        for through in seats.iter().chain(&["referee", "spectator"]) {
            queries.push(json!({ "ask": "log", "through": through }));
            queries.push(json!({ "ask": "moment", "through": through, "lines": 1_000_000 }));
        }
        for query in queries {
            self.keep(&self.link.post("/query", query));
        }
        self.replies += &self.link.follow().unwrap().1;
    }
}

/// A game between people, with taps on one of them and on the referee.
struct Sitting {
    server: Served,
    folder: Folder,
    seed: u64,
    seat: &'static str,
    taps: [Tap; 2],
}

struct Bytes {
    seat: String,
    referee: String,
}

impl Sitting {
    fn new(scenario: &str, seed: u64, seat: &'static str) -> Self {
        let folder = Folder::new();
        let server = serve_in(&folder, &format!("{scenario} --seed {seed} --save it.game"));
        let taps = [seat, "referee"].map(|name| Tap::on(server.link(name)));
        Self { server, folder, seed, seat, taps }
    }

    /// Makes moves while `pick` gives one, and gives how many.
    fn play(&mut self, mut pick: impl FnMut(&Value) -> Option<Value>) -> usize {
        let mut moves = 0;
        while let Some((seat, state)) = asked(&self.server)
            && let Some(choice) = pick(&state)
        {
            let link = self.server.link(seat);
            let preview = link.post("/query", json!({ "ask": "preview", "choice": choice }));
            let reply = link.post("/command", choosing(&state, &choice));
            reply.json();
            if seat == self.seat {
                self.taps[0].replies += &state.to_string();
                [preview, reply].iter().for_each(|reply| self.taps[0].keep(reply));
            }
            moves += 1;
        }
        moves
    }

    /// Checks for what no link is ever sent: the seed, the source, and the other links.
    fn finish(mut self, guess: &str, source: &str) -> Bytes {
        assert!(self.server.link("referee").state()["result"].is_null());
        self.taps.iter_mut().for_each(|tap| tap.pry(&self.server.seats(), guess));
        self.server.link("referee").say(&[], LAST_WORDS);
        let [seat, referee] = self.taps.map(|tap| tap.events.join().unwrap() + &tap.replies);

        let on_disk = self.folder.read("it.game") + &self.folder.read("it.game.links");
        let links = self.server.seats().into_iter().chain(["spectator", "referee"]);
        let tokens = links.map(|name| self.server.link(name).path.replace("/game/", ""));
        for secret in tokens.chain([self.seed.to_string(), source.to_owned()]) {
            assert!(on_disk.contains(&secret) && !seat.contains(&secret), "{secret}");
        }
        Bytes { seat, referee }
    }
}

impl Bytes {
    #[track_caller]
    fn keep_secret(&self, secrets: &[&str]) {
        for secret in secrets {
            assert!(self.referee.contains(secret), "even the referee was not sent {secret:?}");
            assert!(!self.seat.contains(secret), "{secret:?} has leaked");
        }
    }

    #[track_caller]
    fn is_twin_of(&self, other: &Bytes) {
        let same = self.seat.bytes().zip(other.seat.bytes()).take_while(|(a, b)| a == b).count();
        let near = |text: &str| -> String {
            text[text.floor_char_boundary(same.saturating_sub(300))..].chars().take(600).collect()
        };
        assert!(self.seat == other.seat, "{}\n\n{}", near(&self.seat), near(&other.seat));
        assert!(self.referee != other.referee);
    }
}

/// Long enough not to turn up by chance.
fn long_seeds() -> impl Iterator<Item = u64> {
    4_815_162_342_108..
}

fn at_random(moves: usize) -> impl FnMut(&Value) -> Option<Value> {
    let (mut stream, mut left) = (Stream::new(1), 0..moves);
    move |state| {
        left.next().map(|_| options(state)[stream.below(options(state).len())]["choice"].clone())
    }
}

/// A pass, or else the first option.
fn idly(state: &Value) -> Value {
    let pass = options(state).iter().find(|option| option["choice"] == "pass");
    pass.unwrap_or(&options(state)[0])["choice"].clone()
}

const PAPERS: &[&str] = &[
    "deeds",
    "found a buyer",
    "\"cache\"",
    "\"recovered\"",
    "Quiet kills",
    "Rook behind bars",
    "Keep your constables",
    "leaders_delivered",
    "No lives lost",
    "Leaders brought in",
];

fn raiders_bytes(sitting: Sitting) -> Bytes {
    // A near miss of a secret action must not be corrected.
    let bytes = sitting.finish("Take the dees", "cache = random(Building)");
    bytes.keep_secret(PAPERS);
    assert!(bytes.seat.contains("Ashby had your brother hanged"));
    bytes
}

#[test]
fn the_raider_is_sent_nothing_of_the_others_papers() {
    let mut sitting = Sitting::new("peace-keeping", long_seeds().next().unwrap(), "Raider");
    sitting.server.link("Owner").say(&["Warden"], WHISPER);
    assert_eq!(sitting.play(at_random(60)), 60);
    raiders_bytes(sitting).keep_secret(&[WHISPER]);
}

/// Ashby is put into the barn, where he takes the deeds if they are there. Everyone else waits.
fn visit_to_the_barn(seed: u64) -> (Bytes, bool) {
    let mut sitting = Sitting::new("peace-keeping --set command=false", seed, "Raider");
    sitting.play(|state| (state["turn"] == 0).then(|| idly(state)));
    let referee = sitting.server.link("referee");
    let state = referee.state();
    let mut units = state["units"].as_array().unwrap().iter();
    let man = units.find(|unit| unit["kind"] == "Ashby").unwrap()["handle"].clone();
    let ruling = json!({ "move": { "unit": man, "to": [48, 26] } });
    referee
        .post("/command", json!({ "do": "rule", "ticket": state["ticket"], "ruling": ruling }))
        .json();

    let mut has_deeds = false;
    sitting.play(|state| {
        let named = |action| options(state).iter().find(|it| it["choice"]["action"][0] == action);
        has_deeds |= named("Take the deeds").is_some();
        let is_ashby = state["decision"]["prompt"].to_string().contains("Ashby");
        let option = named(if is_ashby { "Take the deeds" } else { "Wait" });
        (state["turn"] != 3).then(|| option.map_or(idly(state), |it| it["choice"].clone()))
    });
    if has_deeds {
        sitting.server.link("Owner").say(&["Warden"], WHISPER);
    }
    (raiders_bytes(sitting), has_deeds)
}

#[test]
fn the_raider_is_sent_the_same_bytes_whether_or_not_the_deeds_are_taken() {
    let seed_for =
        |lot| long_seeds().find(|&seed| dice_stream(seed.into(), 0).below(3) == lot).unwrap();
    let games = [0, 1, 2].map(|lot| visit_to_the_barn(seed_for(lot)));
    assert_eq!(games.iter().filter(|(_, has_deeds)| *has_deeds).count(), 1);
    games[1..].iter().for_each(|(bytes, _)| bytes.is_twin_of(&games[0].0));
}

/// Seeds with which North wins the roll by 2 to 1, so that South picks a side.
fn thief_seeds() -> impl Iterator<Item = u64> {
    long_seeds().filter(|&seed| {
        let mut dice = dice_stream(seed.into(), 0);
        [dice.below(6), dice.below(6)] == [1, 0]
    })
}

/// A raid after its set-up. South takes the first side, so North is the Empire.
fn thief_raid(seed: u64) -> Sitting {
    let mut sitting = Sitting::new("thief", seed, "North");
    sitting.play(|state| (state["turn"] == 0).then(|| out_of_town(state)));
    sitting.server.link("South").say(&["South"], WHISPER);
    sitting
}

/// The first option that is no pass and leads to no city, if there is one.
fn out_of_town(state: &Value) -> Value {
    let places = state["map"]["places"].as_array().map_or(&[][..], Vec::as_slice);
    let is_in_town = |label: &str| {
        places
            .iter()
            .any(|it| it["is_named"] == true && label.contains(it["title"].as_str().unwrap()))
    };
    let mut moves = options(state).iter().filter(|option| option["choice"] != "pass");
    let first = moves.clone().next().unwrap_or(&options(state)[0]);
    moves.find(|it| !is_in_town(it["label"].as_str().unwrap())).unwrap_or(first)["choice"].clone()
}

fn empires_bytes(sitting: Sitting) -> Bytes {
    let log = sitting.server.link("referee").state()["log"].clone();
    let mut lines = log.as_array().unwrap().iter().map(|line| line["text"].as_str().unwrap());
    let shuffle = lines.find(|line| line.starts_with("after a shuffle")).unwrap();
    let bytes = sitting.finish("Start a figh", "shuffle Shadow");
    bytes.keep_secret(&["you have one pair of hands", shuffle, WHISPER]);
    assert!(bytes.seat.contains("Four strangers have crossed the border"));
    bytes
}

#[test]
fn the_empire_is_sent_nothing_of_the_thiefs_papers() {
    let mut sitting = thief_raid(thief_seeds().next().unwrap());
    assert_eq!(sitting.play(at_random(60)), 60);
    empires_bytes(sitting);
}

#[test]
fn the_empire_is_sent_the_same_bytes_whichever_shadow_is_the_hero() {
    let game = |seed| {
        let mut sitting = thief_raid(seed);
        let is_thief = |state: &Value| state["decision"]["side"] == "Thief";
        let pick = |state: &Value| if is_thief(state) { out_of_town(state) } else { idly(state) };
        assert!(sitting.play(|state| (state["turn"] != 3).then(|| pick(state))) >= 8);
        let state = sitting.server.link("South").state();
        let mut units = state["units"].as_array().unwrap().iter();
        let hero = units.find(|it| it["side"] == "Thief" && it["kind"] != "Decoy").unwrap();
        let bytes = empires_bytes(sitting);
        bytes.keep_secret(&[
            "\"kind\":\"Decoy\"",
            &format!("\"kind\":{}", hero["kind"]),
            "decoy #",
        ]);
        (bytes, hero["handle"].clone())
    };
    let mut games = thief_seeds().take(12).map(game);
    let (first, hero) = games.next().unwrap();
    let (second, _) = games.find(|(_, other)| *other != hero).unwrap();
    second.is_twin_of(&first);
}
