//! A game that cannot end, and sides that cannot score or win.

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::*;

use crate::scenario::Scenario;
use crate::survey::{Facts, Survey};
use crate::values::Values;

pub fn check<'a>(
    scenario: &Scenario<'a>,
    survey: &mut Survey<'a>,
    options: &[i64],
) -> Vec<Diagnostic> {
    let program = scenario.program;
    let mut takes_part = |side: &'a Side| {
        let plays = !matches!(side.role, SideRole::Unplayed | SideRole::Seat);
        plays && side.when.as_ref().is_none_or(|when| survey.truth(when, &[]).may_hold())
    };
    let players = (0..program.sides.len()).map(SideId::new).filter(|&it| takes_part(&program[it]));
    let players: Vec<SideId> = players.collect();
    let contest = Contest { scenario, facts: &survey.facts, options };
    let endings = (0..program.endings.len()).map(EndingId::new);
    let endings: Vec<EndingId> =
        endings.filter(|&id| survey.facts.live.contains(&program[id].rule)).collect();
    match endings.is_empty() {
        true => vec![no_ending(scenario)],
        false => contest.hopeless(&players, &endings),
    }
}

fn no_ending(scenario: &Scenario<'_>) -> Diagnostic {
    let program = scenario.program;
    let (message, span) = match program.endings.first() {
        Some(ending) => ("none of the endings can happen", scenario.span(ending.rule)),
        None => ("this scenario has no ending", heading(program)),
    };
    Diagnostic::warning(Code::NoEnding, format!("{message}, so a game goes on for ever"))
        .at(span)
        .hint("give it a turn limit, as in: victory { ending \"Nightfall\" after 20 turns }")
}

/// The word `scenario`, of which the IR keeps no record.
fn heading(program: &Program) -> Span {
    let heading = program.sources.first().and_then(|source| scn_syntax::heading(&source.text));
    heading.map_or_else(Span::default, |it| Span::new(0, it.keyword.start, it.keyword.end))
}

struct Contest<'a> {
    scenario: &'a Scenario<'a>,
    facts: &'a Facts,
    options: &'a [i64],
}

impl Contest<'_> {
    fn hopeless(&self, players: &[SideId], endings: &[EndingId]) -> Vec<Diagnostic> {
        let (program, facts) = (self.scenario.program, self.facts);
        let (mut named, mut open) = (Values::default(), None);
        for &ending in endings {
            match facts.winners.get(&ending) {
                Some(sides) => named.add(sides),
                None => open = open.or(Some(ending)),
            }
        }
        // Nobody is meant to win where every ending is `drawn`.
        if open.is_none() && named.is_empty() {
            return Vec::new();
        }
        let by_points = open.is_some() && program.winner.is_none() && program.grades.is_empty();
        if open.is_some() {
            named.add(&facts.judged_winners);
        }
        let is_alone = players.iter().all(|&side| self.share_a_seat(side, players[0]));
        let may_lead = |side: SideId| {
            is_alone
                || facts.awards.iter().any(|award| {
                    (award.may_gain && self.includes(&award.to, side))
                        || (award.may_lose && award.to.single() != Some(side.0.into()))
                })
        };
        let may_win = |side: SideId| self.includes(&named, side) || (by_points && may_lead(side));
        if let Some(ending) =
            open.filter(|_| !players.iter().any(|&side| may_win(side)) && !players.is_empty())
        {
            let warning = Diagnostic::warning(Code::CannotWin, "no side can ever win")
                .at(self.scenario.span(program[ending].rule))
                .hint("give points, or say `won by SIDE`; if nobody is meant to win, say `drawn`");
            return vec![warning];
        }
        let finding = |&side: &SideId| {
            let (name, span) = (program.side_name(side), self.scenario.span(program[side].rule));
            let (code, message, hint) = if by_points && !facts.awards.is_empty() && !may_lead(side)
            {
                let hint = "the most points win; give it some, or say who each ending is `won by`";
                (Code::CannotScore, format!("{name} can never score"), hint)
            } else if !may_win(side) {
                let hint = "give it an ending that it wins, or declare it `unplayed`";
                (Code::CannotWin, format!("{name} can never win"), hint)
            } else {
                return None;
            };
            Some(Diagnostic::warning(code, message).at(span).hint(hint))
        };
        players.iter().filter_map(finding).collect()
    }

    /// Whether one of some sides may be played from the same seat as this one.
    fn includes(&self, sides: &Values, side: SideId) -> bool {
        self.scenario.sides(sides).any(|other| self.share_a_seat(side, other))
    }

    fn share_a_seat(&self, a: SideId, b: SideId) -> bool {
        let seat = |side| self.scenario.seat_of(side, self.options);
        let may_move = |side: SideId| self.facts.handed_over.contains(side.0.into());
        seat(a) == seat(b) || may_move(a) || may_move(b)
    }
}
