//! Looks for secrets that reach a seat.
//!
//! A game is forked at a step that the seat does not see, and the twin takes another option or
//! outcome. From there both take the same visible steps. Until a rule reveals something, the seat
//! must get the same view, log, rulebook, options, refusals and previews from both, up to the final state.
//! Both must wait for players at the same moments, and the seat's bot must move alike.

mod course;
mod findings;
mod lookalikes;
mod screen;
mod twins;

use scn_engine::{Fault, Game, Journal, Reader, Stream};
use scn_ir::{SecretId, SideId};

use self::course::Move;
pub use self::findings::{Findings, Leak};
use self::screen::shown;
use self::twins::Twins;
use crate::lineup::Lineup;
use crate::play::Match;

/// Plays the game with this seed, and tries up to `twins` twins of it against each seat.
pub fn hunt(lineup: &Lineup, seed: u64, twins: usize) -> Result<Findings, Fault> {
    let mut table = Match::new(lineup, Journal::full());
    let mut findings = Findings::default();
    let seats: Vec<SideId> = lineup.rules().seats().collect();
    let (mut course, mut forks) = (Vec::new(), vec![Vec::new(); seats.len()]);
    table.start(seed)?;
    let mut turn = None;
    loop {
        let listed = table.game.step().branches();
        let Some(index) = table.choose()? else { break };
        let is_new_turn = turn.replace(table.game.turn()) != Some(table.game.turn());
        for (&seat, forks) in seats.iter().zip(&mut forks) {
            let look = |index| table.game.appearance(Reader::Seat(seat), index);
            let alike = (0..listed).filter(|&other| other != index && look(other) == look(index));
            forks.extend(alike.map(|other| (course.len(), other)));
            if is_new_turn {
                search_for_secret_words(&table.game, seat, &mut findings);
            }
        }
        course.push(Move::new(&table.game, index, listed));
        table.game.advance(index)?;
    }

    let mut stream = Stream::new(seed);
    for (&seat, forks) in seats.iter().zip(&mut forks) {
        search_for_secret_words(&table.game, seat, &mut findings);
        lookalikes::check(lineup.rules(), seat, &course, &mut stream, &mut findings)?;
        for _ in 0..twins.min(forks.len()) {
            let (fork, other) = forks.swap_remove(stream.below(forks.len()));
            let mut twins = Twins::fork(lineup, seat, &course[..fork], &course[fork], other)?;
            twins.follow(&course[fork + 1..], &mut stream, &mut findings)?;
        }
    }
    Ok(findings)
}

/// Whether a seat has been given the name of a secret that it does not know, or a doc comment
/// from inside one.
fn search_for_secret_words(game: &Game, seat: SideId, findings: &mut Findings) {
    let program = &game.rules().program;
    let known = game.known_state(Reader::Seat(seat));
    let secrets = (0..program.secrets.len()).map(SecretId::new);
    let unknown: Vec<_> = secrets.filter(|&secret| known.secret_name(secret).is_none()).collect();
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
