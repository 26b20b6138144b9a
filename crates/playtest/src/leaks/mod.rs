//! Looks for secrets that reach a seat.
//!
//! A game is forked at a step that the seat does not see, and the twin takes another option or
//! outcome. From there both take the same visible steps. Until a rule reveals something, the seat
//! must get the same view, log, rulebook and options from both, and its bot must move alike.

mod lookalikes;

use scn_engine::{Fault, Game, Journal, Reader, Step, Stream};
use scn_ir::SideId;
use serde_json::{Value, json};

use crate::{Bots, Lineup, Match};

/// How many visible steps a twin is followed for.
const HORIZON: usize = 40;

#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// How many times two different states were compared.
    pub comparisons: usize,
    /// How many times a seat's texts were searched for the words of a secret rule.
    pub searches: usize,
    pub leaks: Vec<Leak>,
}

#[derive(Clone, Debug)]
pub struct Leak {
    pub seat: SideId,
    pub turn: i64,
    pub what: String,
}

/// Plays the game with this seed, and tries up to `twins` twins of it against each seat.
pub fn hunt(lineup: &Lineup, seed: u64, twins: usize) -> Result<Findings, Fault> {
    let mut table = Match::new(lineup, Journal::full());
    let mut findings = Findings::default();
    let seats: Vec<SideId> = lineup.rules().seats().collect();
    let (mut course, mut forks) = (Vec::new(), vec![Vec::new(); seats.len()]);
    table.start(seed)?;
    let mut turn = None;
    while let Some(index) = table.choose()? {
        let is_new_turn = turn.replace(table.game.turn()) != Some(table.game.turn());
        for (&seat, forks) in seats.iter().zip(&mut forks) {
            let look = |index| table.game.appearance(Reader::Seat(seat), index);
            let alike = (0..table.game.step().branches())
                .filter(|&other| other != index && look(other) == look(index));
            forks.extend(alike.map(|other| (course.len(), other)));
            if is_new_turn {
                search_for_secret_words(&table.game, seat, &mut findings);
            }
        }
        course.push(index);
        table.game.advance(index)?;
    }

    let mut stream = Stream::new(seed);
    for (&seat, forks) in seats.iter().zip(&mut forks) {
        search_for_secret_words(&table.game, seat, &mut findings);
        lookalikes::check(lineup.rules(), seat, &course, &mut stream, &mut findings)?;
        for _ in 0..twins.min(forks.len()) {
            let (fork, other) = forks.swap_remove(stream.below(forks.len()));
            let mut pair = Pair::fork(lineup, seat, &course[..fork])?;
            pair.real.advance(course[fork])?;
            pair.twin.advance(other)?;
            pair.follow(&course[fork + 1..], &mut stream, &mut findings)?;
        }
    }
    Ok(findings)
}

/// All that a seat is given.
fn shown(game: &Game, seat: SideId) -> [(&'static str, Value); 3] {
    let reader = Reader::Seat(seat);
    let log: Vec<&str> = game
        .journal()
        .entries()
        .filter_map(|entry| entry.text_for(game.seat_name(reader)))
        .collect();
    [
        ("log", json!(log)),
        ("view", json!(game.view(reader))),
        ("rulebook", json!(game.rulebook(reader))),
    ]
}

/// Whether a seat has been given the name of a secret that it does not know, or a doc comment
/// from inside one.
fn search_for_secret_words(game: &Game, seat: SideId, findings: &mut Findings) {
    let program = &game.rules().program;
    let unknown = game.unknown_secrets(Reader::Seat(seat)).collect::<Vec<_>>();
    let names = unknown.iter().map(|&secret| program[secret].name.replace('_', " "));
    let rules = program
        .rules
        .iter()
        .filter(|rule| rule.secret.is_some_and(|secret| unknown.contains(&secret)));
    let docs = rules.filter_map(|rule| rule.doc.lines().next()).map(String::from);
    let words: Vec<String> = names.chain(docs).collect();
    if words.is_empty() {
        return;
    }
    findings.searches += 1;
    findings.leaks.extend(shown(game, seat).iter().find_map(|(part, given)| {
        let text = given.to_string().to_lowercase().replace('_', " ");
        let word = words.iter().find(|word| text.contains(&word.to_lowercase()))?;
        Some(Leak {
            seat,
            turn: game.turn(),
            what: format!("its {part} has the secret words \"{word}\""),
        })
    }));
}

/// Where two unequal values first differ, as the names that lead there, and what each has there.
fn first_difference(a: &Value, b: &Value, path: &mut Vec<String>) -> [String; 2] {
    let keys = [a, b].into_iter().filter_map(Value::as_object).flat_map(|fields| fields.keys());
    if let Some(key) = keys.into_iter().find(|&key| a[key] != b[key]) {
        path.extend((key != "fields").then(|| key.clone()));
        return first_difference(&a[key], &b[key], path);
    }
    if let (Value::Array(these), Value::Array(those)) = (a, b) {
        let at = these.iter().zip(those).take_while(|(this, that)| this == that).count();
        path.extend(a[at]["name"].as_str().or(b[at]["name"].as_str()).map(String::from));
        return first_difference(&a[at], &b[at], path);
    }
    [a, b].map(|value| if value.is_null() { "nothing".to_owned() } else { value.to_string() })
}

struct Pair<'a> {
    lineup: &'a Lineup,
    seat: SideId,
    real: Game,
    twin: Game,
}

impl<'a> Pair<'a> {
    fn fork(lineup: &'a Lineup, seat: SideId, course: &[usize]) -> Result<Self, Fault> {
        let [mut real, mut twin] =
            [(); 2].map(|()| Game::new(lineup.rules().clone(), Journal::full()));
        real.start()?;
        course.iter().try_for_each(|&index| real.advance(index))?;
        real.take_disclosure(Reader::Seat(seat));
        twin.restore(real.state(), real.journal());
        Ok(Self { lineup, seat, real, twin })
    }

    fn is_own_decision(&self, game: &Game) -> bool {
        matches!(game.step(), Step::Decision { seat, .. } if seat == self.seat)
    }

    fn follow(
        &mut self,
        course: &[usize],
        stream: &mut Stream,
        findings: &mut Findings,
    ) -> Result<(), Fault> {
        let reader = Reader::Seat(self.seat);
        let (mut compared, mut unseen, mut was_told) = (0, Vec::new(), false);
        for &index in course {
            let Some(look) = self.real.appearance(reader, index) else {
                unseen.push(self.real.appearance(Reader::Referee, index));
                self.real.advance(index)?;
                continue;
            };
            let same_step = self.catch_up(look, &mut unseen, stream)?;
            let is_own = self.is_own_decision(&self.real) && self.is_own_decision(&self.twin);
            // Another seat may simply be unable to make the same move with other secrets.
            if !is_own && (same_step.is_none() || self.twin.turn() != self.real.turn()) {
                findings.leaks.extend(self.telltale_die().filter(|_| !was_told));
                break;
            }
            was_told |= self.real.take_disclosure(reader) | self.twin.take_disclosure(reader);
            findings.comparisons += usize::from(self.real.state() != self.twin.state());
            if let Some(what) = self.difference(is_own)? {
                findings.leaks.extend((!was_told).then_some(Leak {
                    seat: self.seat,
                    turn: self.real.turn(),
                    what,
                }));
                break;
            }
            // What a reveal explains may show only after the dice that follow it.
            was_told &= matches!(self.real.step(), Step::Chance { .. });
            compared += 1;
            let Some(twin_index) = same_step.filter(|_| compared < HORIZON) else { break };
            self.real.advance(index)?;
            self.twin.advance(twin_index)?;
        }
        Ok(())
    }

    /// A die that the seat sees thrown in one game, where the other has gone on to a decision.
    fn telltale_die(&mut self) -> Option<Leak> {
        let reader = Reader::Seat(self.seat);
        let was_told = self.real.take_disclosure(reader) | self.twin.take_disclosure(reader);
        let (die, roll) = self
            .real
            .waiting_die()
            .filter(|_| !was_told && matches!(self.twin.step(), Step::Decision { .. }))?;
        let die = roll.map_or(format!("a {die}"), |roll| format!("the dice of `{roll}`"));
        let what = format!(
            "it sees {die} thrown in one game and not in another that should look the same"
        );
        Some(Leak { seat: self.seat, turn: self.real.turn(), what })
    }

    /// Takes the twin through unseen steps, the same ones as the real game where it can, until it
    /// can take a step with this look.
    fn catch_up(
        &mut self,
        look: u64,
        unseen: &mut Vec<Option<u64>>,
        stream: &mut Stream,
    ) -> Result<Option<usize>, Fault> {
        let reader = Reader::Seat(self.seat);
        loop {
            let all = 0..self.twin.step().branches();
            let hidden: Vec<usize> = all
                .clone()
                .filter(|&index| self.twin.appearance(reader, index).is_none())
                .collect();
            let as_real = hidden.iter().find(|&&index| {
                unseen.first() == Some(&self.twin.appearance(Reader::Referee, index))
            });
            let visible =
                all.clone().find(|&index| self.twin.appearance(reader, index) == Some(look));
            let next = match (as_real, visible) {
                (Some(&index), _) => index,
                (None, None) if !hidden.is_empty() => hidden[stream.below(hidden.len())],
                _ => {
                    unseen.clear();
                    return Ok(visible);
                }
            };
            unseen.drain(..unseen.len().min(1));
            self.twin.advance(next)?;
        }
    }

    fn difference(&mut self, is_own_decision: bool) -> Result<Option<String>, Fault> {
        for ((part, real), (_, twin)) in
            shown(&self.real, self.seat).iter().zip(&shown(&self.twin, self.seat))
        {
            if real != twin {
                let mut path = Vec::new();
                let [real, twin] = first_difference(real, twin, &mut path);
                let place =
                    if path.is_empty() { String::new() } else { format!(" ({})", path.join(", ")) };
                return Ok(Some(format!(
                    "its {part}{place} has {real} in one game and {twin} in another that should look the same"
                )));
            }
        }
        let bot_move = |game: &mut Game| Bots::new(self.lineup.clone(), 0).decide(game);
        let differs = is_own_decision && bot_move(&mut self.real)? != bot_move(&mut self.twin)?;
        Ok(differs.then(|| "its bot moves differently".to_owned()))
    }
}
