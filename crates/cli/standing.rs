//! How a game stands, and how it came out, for a terminal.

use scn_engine::{Game, ProgressView, Reader, SourceView, View};
use scn_ir::{Fraction, Type};

use crate::cli::output::{Output, Style};

/// "Turn 5 of 20, Combat".
pub fn time(view: &View) -> String {
    let turn = match (view.turn, view.progress.turn_limit) {
        (0, _) => "Set-up".to_owned(),
        (turn, Some(limit)) => format!("Turn {turn} of {limit}"),
        (turn, None) => format!("Turn {turn}"),
    };
    view.phase.as_ref().map_or(turn.clone(), |phase| format!("{turn}, {phase}"))
}

/// The timers, the tracks and the goals, each in a few words.
pub fn gauges(view: &View) -> Vec<String> {
    let ProgressView { timers, tracks, goals, .. } = &view.progress;
    let timers = timers.iter().map(|it| format!("{}: at the end of turn {}", it.title, it.due));
    let tracks = tracks.iter().map(|it| match it.low {
        0 | 1 => format!("{}: {} of {}", it.title, it.value, it.high),
        low => format!("{}: {} ({low} to {})", it.title, it.value, it.high),
    });
    timers
        .chain(tracks)
        .chain(goals.iter().map(|it| format!("{}: {}", it.title, it.words)))
        .collect()
}

/// An exact number such as "21/2" as "10 1/2".
pub fn points(game: &Game, exact: &str) -> String {
    let program = &game.rules().program;
    let value = scn_engine::parse_plain(program, &Type::Fraction, exact);
    program.in_words(&Type::Fraction, value.unwrap_or(Fraction::ZERO.pack()))
}

/// "Gold 12, Alive 8".
pub fn sources(game: &Game, sources: &[SourceView]) -> Vec<String> {
    let words = |SourceView { title, points: exact, is_due }: &SourceView| {
        let due = if *is_due { " if the game ended now" } else { "" };
        format!("{title} {}{due}", points(game, exact))
    };
    sources.iter().map(words).collect()
}

/// Why the game came out as it did, and each player's points by their sources.
pub fn result(out: &mut Output, game: &Game, reader: Reader) {
    let (Some(outcome), Some(account)) = (game.outcome(), game.account(reader)) else { return };
    account.reasons.iter().for_each(|reason| out.styled(Style::Dim, reason));
    let mut rows = Vec::new();
    for standing in outcome.standings() {
        let own = account.sources.iter().find(|it| it.player == standing.name);
        let score = own.map(|_| points(game, &standing.score.to_string()));
        let verdict = standing.grade.unwrap_or(if standing.won { "won" } else { "" });
        rows.push(vec![standing.title.to_owned(), score.unwrap_or_default(), verdict.to_owned()]);
        for source in own.iter().flat_map(|it| &it.sources) {
            rows.push(vec![
                format!("  {}", source.title),
                points(game, &source.points),
                String::new(),
            ]);
        }
    }
    rows.retain(|row| !row[1..].concat().is_empty());
    out.table(&rows, &[1]);
}
